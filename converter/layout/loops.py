"""Self-loops. On a straight side they take the one form that follows a dragged node: no waypoints.

draw.io draws that form as a loop only on the right or at the bottom. It sticks out `jettySize` from the
shape's bounds, goes flat if that is over half the ports' distance, and needs the side named in the style.

Ports so far apart would meet a round or pointed side at a shallow angle. There a loop has waypoints, and is
narrow; or, at a sharp tip, it leaves from the tip and comes down on the slope beside it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import ceil, dist
from typing import Final

from converter.geometry import Point, Rect, Side
from converter.layout.model import LINE_GAP_PX, Box, Link, Route, Size
from formats.diagram import Direction

_REACH_PX: Final = 16  # room for an arrowhead and as much line again
_ROOMY_REACH_PX: Final = 20
_PAST_MARKER_PX: Final = 8
_SLACK_PX: Final = 2  # ports are written as rounded fractions, which must not bring them too close
_CORNER_PX: Final = 7
_LABEL_GAP_PX: Final = 4
_NARROW_PX: Final = 20  # between the ports of a narrow loop
_STRAIGHT_PX: Final = 3  # how far inside its bounds a straight side may lie
_SHARP_SLOPE: Final = (
    1.2  # by how much the outline falls away from a sharp tip, for each pixel along the side
)
_OVER_SLOPE_PX: Final = 8  # outside the bounds, yet short of where other lines pass
_PAST_PORTS_PX: Final = 4


def loops_by_box(links: Iterable[Link]) -> defaultdict[str, list[Link]]:
    loops: defaultdict[str, list[Link]] = defaultdict(list)
    for link in links:
        if link.is_visible and link.source == link.target:
            loops[link.source].append(link)
    return loops


def loop_side(box: Box, direction: Direction) -> Side:
    """The side for a box's loops: across the flow, unless a caption is set there."""
    top, right, bottom, left = box.margins
    if bottom > top or right > left:
        return Side.RIGHT if bottom - top > right - left else Side.BOTTOM
    return Side.RIGHT if direction in (Direction.DOWN, Direction.UP) else Side.BOTTOM


def make_room(box: Box, loops: Sequence[Link], side: Side) -> tuple[Size, int]:
    """The size that the box needs for its loops, and how far they and their labels stick out of it."""
    if not loops:
        return box.size, 0
    length_px, depth_px = _along_and_across(box.size, side)
    is_straight = _is_straight(box, side, len(loops))
    reach_px, roomy_px = _reaches(loops)
    span_px = 2 * reach_px + _SLACK_PX if is_straight else _NARROW_PX
    needed_px = sum(_widths(loops, side, span_px)) + LINE_GAP_PX * (len(loops) - 1)
    first, last = box.outline.spans[side]
    least_px = 0 if is_straight else ceil((needed_px + _CORNER_PX) / (last - first))
    needed_px = max(needed_px + 2 * _CORNER_PX, least_px)
    if len(loops) > 1 and _is_sharp(box, box.size, side):
        needed_px = max(needed_px, depth_px)
    if needed_px > length_px:
        needed_px += needed_px % 2
        if box.outline.keeps_aspect:
            depth_px = 2 * -(-depth_px * needed_px // (2 * max(length_px, 1)))
        length_px = needed_px
    labels_px = [_along_and_across(loop.label, side)[1] + _LABEL_GAP_PX + 1 for loop in loops if loop.label]
    size = Size(*_along_and_across(Size(length_px, depth_px), side))
    ends_px = [across + 2 * _LABEL_GAP_PX for loop in loops for _, across in _end_labels(loop, side)]
    return size, max([roomy_px + max(labels_px, default=0), *ends_px])


def draw_loops(box: Box, rect: Rect, loops: Sequence[Link], side: Side) -> dict[str, Route]:
    """The loops next to each other, where the side suits ports. They shrink if it is too short."""
    if not loops:
        return {}
    if len(loops) == 1 and _is_sharp(box, Size(int(rect.width), int(rect.height)), side):
        return {loops[0].id: _round_the_corner(box, rect, loops[0], side)}
    is_upright = side in (Side.LEFT, Side.RIGHT)
    start, length_px = (rect.y, rect.height) if is_upright else (rect.x, rect.width)
    border = (rect.y, rect.right, rect.bottom, rect.x)[side]
    outward = 1 if side in (Side.RIGHT, Side.BOTTOM) else -1

    def at(along: float, out_px: float) -> Point:
        across = border + outward * out_px
        return Point(across, along) if is_upright else Point(along, across)

    gaps_px = LINE_GAP_PX * (len(loops) - 1)
    room_px = int(length_px) - 2 * _CORNER_PX - gaps_px
    is_straight = _is_straight(box, side, len(loops))
    least_px, reach_px = _reaches(loops)
    while (
        is_straight and reach_px > least_px and sum(_widths(loops, side, 2 * reach_px + _SLACK_PX)) > room_px
    ):
        reach_px -= 1
    span_px = 2 * reach_px + _SLACK_PX if is_straight else _NARROW_PX
    widths = _widths(loops, side, span_px)
    if sum(widths) > room_px:
        widths = [max(room_px // len(loops), 4)] * len(loops)
        span_px = min(span_px, widths[0])
        reach_px = min(reach_px, (span_px - _SLACK_PX) // 2) if is_straight else reach_px

    routes: dict[str, Route] = {}
    spare_px = room_px - sum(widths)
    off_middle_px = 0 if is_straight else round(length_px * (sum(box.outline.spans[side]) - 1) / 2)
    cursor = start + _CORNER_PX + min(max(spare_px // 2 + off_middle_px, 0), spare_px)
    for loop, width_px in zip(loops, widths, strict=True):
        middle = cursor + width_px // 2
        first, last = middle - span_px // 2, middle + span_px // 2
        route = routes[loop.id] = Route([at(first, 0), at(first, reach_px), at(last, reach_px), at(last, 0)])
        if loop.label:
            label_px = _along_and_across(loop.label, side)[1]
            route.label_at = at(middle, reach_px + _LABEL_GAP_PX + (label_px + 1) // 2)
        cursor += width_px + LINE_GAP_PX
    return routes


def needs_no_waypoints(route: Route, ports: Sequence[Point]) -> bool:
    """Whether the editor draws this loop by itself. `ports` are its ends, carried on to the outline."""
    if len(route.points) != 4:
        return False
    start, corner, _, end = route.points
    is_at_bounds = all(dist(*pair) <= _STRAIGHT_PX for pair in zip((start, end), ports, strict=True))
    is_level = min(abs(ports[0].x - ports[1].x), abs(ports[0].y - ports[1].y)) <= 1
    return is_at_bounds and is_level and 2 * dist(start, corner) < dist(start, end)


def _is_straight(box: Box, side: Side, loop_count: int) -> bool:
    """As far out as the ports of so many loops lie."""
    end = 0.15 if loop_count == 1 else 0.05
    return all(box.outline.inset(side, along, *box.size) <= _STRAIGHT_PX for along in (end, 1 - end))


def _is_sharp(box: Box, size: Size, side: Side) -> bool:
    if not box.outline.has_tips or any(box.margins) or box.outline.inset(side, 0.5, *size) > _STRAIGHT_PX:
        return False
    length_px = _along_and_across(size, side)[0]
    return box.outline.inset(side, 0.3, *size) > _SHARP_SLOPE * 0.2 * length_px


def _round_the_corner(box: Box, rect: Rect, loop: Link, side: Side) -> Route:
    """Out of the right tip and down on the top, or the same mirrored for the bottom tip and the left."""
    step = 1 if side is Side.RIGHT else -1
    (left, top), (width, height) = rect[:2][::step], rect[2:][::step]
    right, middle = left + width, top + height // 2
    last_port = box.outline.spans[Side.TOP if side is Side.RIGHT else Side.LEFT][1]
    landing = min(left + int(width * last_port) + _PAST_PORTS_PX, right - _CORNER_PX)
    out, over = right + _ROOMY_REACH_PX, top - _OVER_SLOPE_PX
    points = (right, middle), (out, middle), (out, over), (landing, over), (landing, top)
    route = Route([Point(*point[::step]) for point in points])
    if loop.label:
        along_px, across_px = _along_and_across(loop.label, side)
        centre = out + _LABEL_GAP_PX + (across_px + 1) // 2, max((over + middle) // 2, top + along_px // 2)
        route.label_at = Point(*centre[::step])
    return route


def _widths(loops: Sequence[Link], side: Side, span_px: int) -> list[int]:
    """How much of the side each loop takes, with its markers and labels."""
    return [
        max(
            span_px + 2 * _beside_ends(loop, side),
            _along_and_across(loop.label, side)[0] if loop.label else 0,
        )
        for loop in loops
    ]


def _reaches(loops: Sequence[Link]) -> tuple[int, int]:
    """The least and the best. A large marker must end before the corner."""
    marked_px = max((end.marker.height + _PAST_MARKER_PX for loop in loops for end in loop.ends), default=0)
    return max(_REACH_PX, marked_px), max(_ROOMY_REACH_PX, marked_px)


def _end_labels(loop: Link, side: Side) -> list[tuple[int, int]]:
    return [_along_and_across(end.label, side) for end in loop.ends if end.label]


def _beside_ends(loop: Link, side: Side) -> int:
    """Outside a loop's legs, beyond the gap that it keeps anyway."""
    labels_px = (along + _LABEL_GAP_PX for along, _ in _end_labels(loop, side))
    return max([0, *labels_px, *((end.marker.width - _LABEL_GAP_PX) // 2 for end in loop.ends)])


def _along_and_across(size: Size, side: Side) -> tuple[int, int]:
    return (size.height, size.width) if side in (Side.LEFT, Side.RIGHT) else (size.width, size.height)
