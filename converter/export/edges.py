"""Edges: the line, straight, rounded or curved, and its arrowheads."""

from itertools import groupby, pairwise
from math import atan2, degrees, dist
from typing import Final

from converter.export import paint
from converter.export.arrowheads import DESIGNS, arrowhead
from converter.export.canvas import INK, Canvas
from converter.export.motion import flowing_dashes, is_animated
from converter.export.omissions import Omission
from converter.export.syntax import number
from converter.geometry import Point, Rect
from converter.view import EdgeView
from formats.drawio.document import Style

_ARROW_SIZE_PX: Final = 6
_ARC_SIZE_PX: Final = 20


def draw_edge(canvas: Canvas, edge: EdgeView, phase: float | None = None) -> None:
    style = edge.style
    if style.get("shape") != "connector":
        canvas.omit(Omission.SHAPE, style.get("shape") or "")
    points = [point for point, _ in groupby(edge.points)]
    stroke = paint.stroke(canvas, style)
    if len(points) < 2 or not stroke:
        return
    start_head, start = _end_of(canvas, style, "start", points[0], points[1], stroke)
    end_head, end = _end_of(canvas, style, "end", points[-1], points[-2], stroke)
    data = _line_data([start, *points[1:-1], end], style)
    if paint.has_shadow(style):
        canvas.elements.append(paint.shadow(paint.silhouette(style, data, is_filled=False, is_stroked=True)))
    dashes = flowing_dashes(canvas, style, phase) if is_animated(style) else paint.dashes(style)
    line = f'<path d="{data}" fill="none"{stroke}{dashes}/>'
    canvas.elements.append(line + start_head + end_head)
    if (width := paint.stroke_width(style)) > 1:
        canvas.covered += [Rect(x, y, 0, 0).grown(width / 2) for x, y in points]


def _end_of(
    canvas: Canvas, style: Style, side: str, end: Point, before: Point, stroke: str
) -> tuple[str, Point]:
    """The arrowhead at the `start` or `end` side, and the point at which the line then stops."""
    name = style.get(f"{side}Arrow") or "none"
    if name not in DESIGNS:
        if name != "none":
            canvas.omit(Omission.ARROWHEAD, name)
        return "", end
    size = paint.style_length(style, f"{side}Size", _ARROW_SIZE_PX)
    head = arrowhead(name, size, paint.stroke_width(style), (side == "start") != (style.get("flipV") == "1"))
    canvas.covered.append(Rect(end.x, end.y, 0, 0).grown(head.reach_px))
    angle = degrees(atan2(end.y - before.y, end.x - before.x))
    ending = f'{stroke} transform="translate({_pair(end)}){f"rotate({number(angle)})" if angle else ""}"/>'
    drawn = f'<path d="{head.body}"{_head_fill(canvas, style, side, name)}{ending}' if head.body else ""
    if head.lines:
        drawn += f'<path d="{head.lines}" fill="none"{ending}'
    return drawn, _towards(end, before, head.retreat_px)


def _head_fill(canvas: Canvas, style: Style, side: str, name: str) -> str:
    if DESIGNS[name].is_hollow:
        return paint.paint("fill", (canvas.paper, 1))
    if style.get(f"{side}Fill") == "0":
        return paint.NO_FILL
    colour = canvas.colour(style.get(f"{side}FillColor") or style.get("strokeColor"), INK)
    return paint.paint("fill", colour, paint.opacity(style, "opacity", "fillOpacity"))


def _line_data(points: list[Point], style: Style) -> str:
    first, *corners, last = points
    steps = [f"M{_pair(first)}"]
    if corners and style.get("curved") == "1":
        joints = [Point((a.x + b.x) / 2, (a.y + b.y) / 2) for a, b in pairwise(corners)]
        steps += (
            f"Q{_pair(corner)} {_pair(to)}" for corner, to in zip(corners, [*joints, last], strict=True)
        )
        return "".join(steps)
    if style.get("rounded") == "1":
        radius = paint.style_length(style, "arcSize", _ARC_SIZE_PX) / 2
        reached = first
        for corner, following in pairwise(points[1:]):
            entry = _towards(corner, reached, min(radius, dist(corner, reached) / 2))
            reached = _towards(corner, following, min(radius, dist(corner, following) / 2))
            steps.append(f"L{_pair(entry)}Q{_pair(corner)} {_pair(reached)}")
    else:
        steps += (f"L{_pair(corner)}" for corner in corners)
    return f"{''.join(steps)}L{_pair(last)}"


def _towards(start: Point, goal: Point, distance: float) -> Point:
    share = distance / (dist(start, goal) or 1)
    return Point(start.x + (goal.x - start.x) * share, start.y + (goal.y - start.y) * share)


def _pair(point: Point) -> str:
    return f"{number(point.x)} {number(point.y)}"
