"""What the layouts for graphs without nesting share: neighbours, parts, and room for ports."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil
from typing import Final, NamedTuple

from converter.geometry import Point, Rect, Side
from converter.layout.loops import loop_side, loops_by_box, make_room
from converter.layout.model import Box, Drawing, Problem, Route, Size
from converter.layout.packing import pack
from converter.layout.routing.footing import firm_span

PORT_PITCH_PX: Final = 10
_CORNER_PX: Final = 8
_SHARES: Final = {False: (0.4, 1.0), True: (0.4, 0.44)}  # of a side that ports may use, by `has_tips`


class Footprint(NamedTuple):
    """A shape's size, and how far it reaches from its centre with its caption and loops."""

    size: Size
    half_width: int
    half_height: int

    def at(self, x: float, y: float) -> Rect:
        return Rect(x - self.size.width // 2, y - self.size.height // 2, *self.size)


def neighbours_of(problem: Problem) -> list[list[int]]:
    """For each box by its number, the others that it is linked with either way, once each."""
    numbers = {key: number for number, key in enumerate(problem.boxes)}
    found: list[dict[int, None]] = [{} for _ in numbers]
    for link in problem.links:
        source, target = numbers[link.source], numbers[link.target]
        if source != target:
            found[source][target] = found[target][source] = None
    return [list(others) for others in found]


def parts_of(problem: Problem) -> list[Problem]:
    """The connected parts, in source order."""
    neighbours = neighbours_of(problem)
    part_of: dict[int, int] = {}
    parts: list[Problem] = []
    for first in range(len(neighbours)):
        if first not in part_of:
            part_of[first] = len(parts)
            queue = [first]
            for node in queue:
                fresh = [other for other in neighbours[node] if other not in part_of]
                part_of.update(dict.fromkeys(fresh, len(parts)))
                queue += fresh
            parts.append(replace(problem, boxes={}, links=[]))
    part_by_key = {key: parts[part_of[number]] for number, key in enumerate(problem.boxes)}
    for key, box in problem.boxes.items():
        part_by_key[key].boxes[key] = box
    for link in problem.links:
        part_by_key[link.source].links.append(link)
    return parts


def draw_parts(parts: Sequence[Problem], draw: Callable[[Problem], Drawing]) -> Drawing:
    """Each part drawn by itself, and all packed into one drawing that starts at (0, 0)."""
    drawings = [draw(part) for part in parts]
    extents = [drawing.extent(part) for part, drawing in zip(parts, drawings, strict=True)]
    gap_px = max((part.node_gap_px for part in parts), default=0)
    origins = pack([Size(int(extent.width), int(extent.height)) for extent in extents], gap_px)
    whole = Drawing()
    for drawing, extent, origin in zip(drawings, extents, origins, strict=True):
        add_moved(whole, drawing, origin.x - extent.x, origin.y - extent.y)
    return whole


def add_moved(whole: Drawing, part: Drawing, dx: float, dy: float) -> None:
    whole.rects.update((key, rect.moved(dx, dy)) for key, rect in part.rects.items())
    whole.routes.update((key, moved_route(route, dx, dy)) for key, route in part.routes.items())


def moved_route(route: Route, dx: float, dy: float) -> Route:
    label_at = route.label_at and Point(route.label_at.x + dx, route.label_at.y + dy)
    return Route([Point(x + dx, y + dy) for x, y in route.points], label_at)


def footprints(problem: Problem) -> list[Footprint]:
    """Each box grown for its loops and for lines on all four sides."""
    loops = loops_by_box(problem.links)
    degrees: defaultdict[str, int] = defaultdict(int)
    for link in problem.links:
        if link.is_visible and link.source != link.target:
            degrees[link.source] += 1
            degrees[link.target] += 1
    found = []
    for key, box in problem.boxes.items():
        side = loop_side(box, problem.direction)
        size, loop_px = make_room(box, loops[key], side)
        per_side = ceil(degrees[key] / (2 if loop_px or any(box.margins) else 3))
        size = with_ports(box, with_ports(box, size, Side.BOTTOM, per_side), Side.RIGHT, per_side)
        margins = [max(margin, loop_px * (other == side)) for other, margin in enumerate(box.margins)]
        found.append(
            Footprint(
                size, ceil(size.width / 2) + max(margins[1::2]), ceil(size.height / 2) + max(margins[::2])
            )
        )
    return found


def port_reach_px(box: Box, side: Side, length_px: int) -> int:
    """How far from the middle of a side ports may lie."""
    size = Size(box.size.width, length_px) if side % 2 else Size(length_px, box.size.height)
    first, last = firm_span(box.outline, side, *size)
    share = min(_port_share(box, side), last - first)
    return max(0, min(int(length_px * share / 2), length_px // 2 - _CORNER_PX))


def with_ports(box: Box, size: Size, side: Side, count: int) -> Size:
    """The size, grown until the side has room for so many ports."""
    spread_px = (count - 1) * PORT_PITCH_PX
    needed_px = max(spread_px + 2 * _CORNER_PX, 2 * ceil(spread_px / _port_share(box, side) / 2))
    along = side % 2
    if count < 2 or needed_px <= size[along]:
        return size
    other_px = size[1 - along]
    if box.outline.keeps_aspect:
        other_px = 2 * ceil(other_px * needed_px / max(size[along], 1) / 2)
    return Size(other_px, needed_px) if along else Size(needed_px, other_px)


def _port_share(box: Box, side: Side) -> float:
    first, last = box.outline.spans[side]
    least, most = _SHARES[box.outline.has_tips]
    return min(max(2 * min(0.5 - first, last - 0.5), least), most)
