"""Self-loops, in the one form that follows its node when that is dragged: two ports and no waypoints.

What draw.io makes of that form:

- It is drawn as a loop only on the right or at the bottom. On the other sides it cuts through the node.
- It sticks out `jettySize` from the shape's bounds, and goes flat if that is over half the ports' distance.
- Where the ports lie inside the bounds, as on a diamond or an ellipse, the style must name their side:
  `sourcePortConstraint` and `targetPortConstraint`, both `east` or both `south`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Final

from converter.geometry import Point, Rect, Side
from converter.layout.model import LINE_GAP_PX, Box, Link, Route, Size
from formats.diagram import Direction

_REACH_PX: Final = 16  # room for an arrowhead and as much line again
_ROOMY_REACH_PX: Final = 20
_SLACK_PX: Final = 2  # ports are written as rounded fractions, which must not bring them too close
_CORNER_PX: Final = 7
_LABEL_GAP_PX: Final = 4


def loops_by_box(links: Iterable[Link]) -> defaultdict[str, list[Link]]:
    loops: defaultdict[str, list[Link]] = defaultdict(list)
    for link in links:
        if link.is_visible and link.source == link.target:
            loops[link.source].append(link)
    return loops


def loop_side(box: Box, direction: Direction) -> Side:
    """The side for a box's loops: across the flow, unless a caption is set there."""
    if box.margins.bottom != box.margins.right:
        return Side.RIGHT if box.margins.bottom > box.margins.right else Side.BOTTOM
    return Side.RIGHT if direction in (Direction.DOWN, Direction.UP) else Side.BOTTOM


def make_room(box: Box, loops: Sequence[Link], side: Side) -> tuple[Size, int]:
    """The size that the box needs for its loops, and how far they and their labels stick out of it."""
    if not loops:
        return box.size, 0
    needed_px = sum(_widths(loops, side, _REACH_PX)) + LINE_GAP_PX * (len(loops) - 1) + 2 * _CORNER_PX
    length_px, depth_px = _along_and_across(box.size, side)
    if needed_px > length_px:
        needed_px += needed_px % 2
        if box.outline.keeps_aspect:
            depth_px = 2 * -(-depth_px * needed_px // (2 * max(length_px, 1)))
        length_px = needed_px
    labels_px = [_along_and_across(loop.label, side)[1] + _LABEL_GAP_PX + 1 for loop in loops if loop.label]
    size = Size(*_along_and_across(Size(length_px, depth_px), side))
    return size, _ROOMY_REACH_PX + max(labels_px, default=0)


def draw_loops(box: Box, rect: Rect, loops: Sequence[Link], side: Side) -> dict[str, Route]:
    """The loops next to each other, around the middle of the side. They shrink if the side is too short."""
    if not loops:
        return {}
    is_upright = side in (Side.LEFT, Side.RIGHT)
    start, length_px = (rect.y, rect.height) if is_upright else (rect.x, rect.width)
    border = (rect.y, rect.right, rect.bottom, rect.x)[side]
    outward = 1 if side in (Side.RIGHT, Side.BOTTOM) else -1

    def at(along: float, out_px: float) -> Point:
        across = border + outward * out_px
        return Point(across, along) if is_upright else Point(along, across)

    gaps_px = LINE_GAP_PX * (len(loops) - 1)
    room_px = int(length_px) - 2 * _CORNER_PX - gaps_px
    reach_px = _ROOMY_REACH_PX
    while reach_px > _REACH_PX and sum(_widths(loops, side, reach_px)) > room_px:
        reach_px -= 1
    widths = _widths(loops, side, reach_px)
    if sum(widths) > room_px:
        widths = [max(room_px // len(loops), 4)] * len(loops)
        reach_px = min(reach_px, (widths[0] - _SLACK_PX) // 2)

    routes: dict[str, Route] = {}
    cursor = start + (length_px - sum(widths) - gaps_px) // 2
    for loop, width_px in zip(loops, widths, strict=True):
        middle = cursor + width_px // 2
        first, last = middle - reach_px - _SLACK_PX // 2, middle + reach_px + _SLACK_PX // 2
        route = routes[loop.id] = Route([at(first, 0), at(first, reach_px), at(last, reach_px), at(last, 0)])
        if loop.label:
            label_px = _along_and_across(loop.label, side)[1]
            route.label_at = at(middle, reach_px + _LABEL_GAP_PX + (label_px + 1) // 2)
        cursor += width_px + LINE_GAP_PX
    return routes


def _widths(loops: Sequence[Link], side: Side, reach_px: int) -> list[int]:
    """How much of the side each loop takes, with its label."""
    span_px = 2 * reach_px + _SLACK_PX
    return [max(span_px, _along_and_across(loop.label, side)[0] if loop.label else 0) for loop in loops]


def _along_and_across(size: Size, side: Side) -> tuple[int, int]:
    return (size.height, size.width) if side in (Side.LEFT, Side.RIGHT) else (size.width, size.height)
