"""Keeps lines off the places where an outline falls away, such as beside a person's head."""

from functools import lru_cache
from typing import Final

from converter.geometry import RECTANGULAR, Outline, Point, Side
from converter.layout.model import Drawing, Link, Problem

_DEEPEST_SHARE: Final = 0.3  # of a shape's shorter side: how far inside its bounds a line may end
_HALF_HEAD_PX: Final = 5  # an arrowhead needs footing too
_STEP_PX: Final = 2


@lru_cache(maxsize=4096)
def firm_span(outline: Outline, side: Side, width: float, height: float) -> tuple[float, float]:
    """The part of a side's span for ports that has footing."""
    first, last = outline.spans[side]
    middle, step = (first + last) / 2, _STEP_PX / max(height if side % 2 else width, 1)
    while first < middle and _slips(outline, side, first, width, height):
        first = min(first + step, middle)
    while last > middle and _slips(outline, side, last, width, height):
        last = max(last - step, middle)
    return first, last


def slipping_links(problem: Problem, drawing: Drawing) -> list[Link]:
    """The routed links with an end that has no footing."""

    def slips_at(link: Link, key: str, end: int, before: int) -> bool:
        outline, (x, y, width, height) = problem.boxes[key].outline, drawing.rects[key]
        point, other = (drawing.routes[link.id].points[at] for at in (end, before))
        side = side_met(point, other)
        along = (point.y - y) / (height or 1) if side % 2 else (point.x - x) / (width or 1)
        return _slips(outline, side, along, width, height)

    return [
        link
        for link in problem.links
        if link.id in drawing.routes
        and link.source != link.target
        and (slips_at(link, link.source, 0, 1) or slips_at(link, link.target, -1, -2))
    ]


def side_met(end: Point, before: Point) -> Side:
    """The side of a box that a line from outside ends on."""
    if end.x == before.x:
        return Side.TOP if before.y < end.y else Side.BOTTOM
    return Side.LEFT if before.x < end.x else Side.RIGHT


def _slips(outline: Outline, side: Side, along: float, width: float, height: float) -> bool:
    """A shape with tips slopes everywhere, and a side that is deep in its middle has no better place."""
    middle, length_px = sum(outline.spans[side]) / 2, max(height if side % 2 else width, 1)
    if outline.inset is RECTANGULAR.inset or outline.has_tips or abs(along - middle) * length_px <= 1:
        return False
    outer = along + (_HALF_HEAD_PX if along > middle else -_HALF_HEAD_PX) / length_px
    limit_px = _DEEPEST_SHARE * min(width, height)
    deepest_px = max(outline.inset(side, at, width, height) for at in (along, outer))
    return deepest_px >= limit_px > outline.inset(side, middle, width, height)
