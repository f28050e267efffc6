"""Leaves boxes where they were, finds the new ones a place beside their neighbours, and grows containers."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import inf
from statistics import median_low
from typing import Final

from converter.geometry import Point, Rect, Side, bounds
from converter.layout.continuity.earlier import Earlier
from converter.layout.free_place import nearest_free_place
from converter.layout.loops import loop_side, loops_by_box, make_room
from converter.layout.model import CONTAINER_PADDING_PX, TITLE_INDENT_PX, Box, Drawing, Link, Problem, Size
from converter.layout.routing.areas import Area, area_of, around, label_area, overlap, segment_areas
from converter.layout.routing.ports import DOWNSTREAM_SIDE
from converter.layout.routing.scene import header_size

_LEAST_GAP_PX: Final = 20
_LINE_IN_THE_WAY_PX: Final = 200
_ANYWHERE: Final = (-inf, -inf, inf, inf)

Draw = Callable[[Problem], Drawing]


def keep_boxes(problem: Problem, earlier: Earlier, draw: Draw) -> dict[str, Rect]:
    """`draw` lays out the inside of a container that is new as a whole."""
    return _Keeper(problem, earlier, draw).settle()


def kept_sizes(problem: Problem, earlier: Earlier) -> dict[str, Size]:
    """Of the boxes that were there. None shrinks for a shorter label, so that its lines stay as they are."""
    loops, sizes = loops_by_box(problem.links), {}
    for key, (_, _, width, height) in earlier.drawing.rects.items():
        box, was = problem.boxes[key], Size(int(width), int(height))
        has_new_loop = any(loop.id not in earlier.drawing.routes for loop in loops[key])
        needs_room = has_new_loop or box.has_chosen_size
        needed = make_room(box, loops[key] * needs_room, loop_side(box, problem.direction))[0]
        larger = Size(max(was.width, needed.width), max(was.height, needed.height))
        if box.is_container:
            sizes[key] = Size(
                max(was.width, (box.title.width + 2 * TITLE_INDENT_PX) * (not box.is_lane)), was.height
            )
        elif box.has_exact_size:
            sizes[key] = box.size
        elif box.has_chosen_size or key in earlier.reshaped:
            sizes[key] = needed
        else:
            sizes[key] = larger if box.is_stretchable or larger == was else needed
    return sizes


class _Keeper:
    def __init__(self, problem: Problem, earlier: Earlier, draw: Draw) -> None:
        self.problem, self.earlier, self.draw = problem, earlier, draw
        self.boxes = problem.boxes
        self.rects: dict[str, Rect] = {}
        self.members: defaultdict[str | None, list[Box]] = defaultdict(list)
        self.lineages: dict[str, tuple[str, ...]] = {}
        for key, box in self.boxes.items():
            self.members[box.parent].append(box)
            self.lineages[key] = (key, *self.lineages[box.parent]) if box.parent else (key,)
        self.links: defaultdict[str, list[Link]] = defaultdict(list)  # those that leave each box's content
        for link in problem.links:
            for key in {*self.lineages[link.source]} ^ {*self.lineages[link.target]}:
                self.links[key].append(link)
        self.sizes = kept_sizes(problem, earlier)
        self.loops = loops_by_box(problem.links)
        bent = [link for link in problem.links if link.is_untouched]
        held = [key for key, box in self.boxes.items() if box.pin] + [
            end for k in bent for end in (k.source, k.target)
        ]
        self.fixed = {outer for key in held for outer in self.lineages[key]}
        routes = (earlier.drawing.routes.get(link.id) for link in bent)
        self.keep_clear = [area for route in routes if route for area in segment_areas(route.points)]
        self.keep_clear += (
            label_area(link.label, route.label_at)
            for link in problem.links
            if link.label and (route := earlier.drawing.routes.get(link.id)) and route.label_at
        )
        self.lines = [
            ({link.source, link.target}, area)
            for link in problem.links
            if (route := earlier.drawing.routes.get(link.id))
            for area in segment_areas(route.points)
        ]
        self.before: dict[str, Rect] = {}  # where the boxes that stay were

    def settle(self) -> dict[str, Rect]:
        for box in self.boxes.values():
            self._stay(box)
        self._settle_inside(None)
        return self.rects

    def _stay(self, box: Box) -> None:
        was = self.earlier.drawing.rects.get(box.id)
        holder = self.rects.get(box.parent or "", None if box.parent else Rect(0, 0, 0, 0))
        is_held = any(key in self.fixed for key in self.lineages[box.id][:2]) and not holder
        if box.pin and holder:
            size = self.sizes.get(box.id, box.size)
            self.rects[box.id] = Rect(holder.x + box.pin.x, holder.y + box.pin.y, *size)
        elif was and (is_held or box.id in self.fixed or (holder and box.id not in self.earlier.regrouped)):
            width, height = self.sizes[box.id]
            share = not (box.is_container or box.pin)  # a node grows about its middle, to stay in line
            x, y = was.x + share * (was.width - width) // 2, was.y + share * (was.height - height) // 2
            self.rects[box.id] = Rect(x, y, width, height)
        if was and box.id in self.rects and box.id not in self.earlier.regrouped:
            self.before[box.id] = was

    def _settle_inside(self, parent: Box | None) -> None:
        members = self.members[parent.id if parent else None]
        for box in members:
            if box.is_container and (box.id in self.rects or self._holds_placed(box)):
                self._settle_inside(box)
        for box in members:
            if box.id in self.rects and self.rects[box.id] != self.before.get(box.id):
                self._make_room(box, members)
        waiting = [box for box in members if box.id not in self.rects]
        while waiting:
            box = next((box for box in waiting if any(self._neighbours(box))), waiting[0])
            waiting.remove(box)
            self._insert(box, members)
        _level_lanes([box for box in members if box.is_lane], self.rects, self._downstream(parent))
        if parent:
            self._grow(parent, members)

    def _holds_placed(self, box: Box) -> bool:
        return any(key in self.rects for key in self._subtree(box.id))

    def _subtree(self, key: str) -> Iterator[str]:
        yield key
        for box in self.members[key]:
            yield from self._subtree(box.id)

    def _downstream(self, parent: Box | None) -> Side:
        own = (self.boxes[key].direction for key in (self.lineages[parent.id] if parent else ()))
        return DOWNSTREAM_SIDE[next(filter(None, own), self.problem.direction)]

    def _area(self, box: Box, rect: Rect | None = None) -> Area:
        left, top, right, bottom = area_of(box.with_margins(rect or self.rects[box.id]))
        if loops := self.loops.get(box.id):
            right += make_room(box, loops, Side.RIGHT)[1]
            bottom += make_room(box, loops, Side.BOTTOM)[1]
        return left, top, right, bottom

    def _shift(self, box: Box, dx: float, dy: float) -> None:
        for key in self._subtree(box.id):
            self.rects[key] = self.rects[key].moved(dx, dy)

    def _hits(self, box: Box, siblings: list[Box]) -> list[Box]:
        """The siblings that it is too near to, and was not before: a person may have wanted that."""
        area = around([self._area(box)], 0 if box.is_lane else _LEAST_GAP_PX)
        was = self.before.get(box.id)
        return [
            other
            for other in siblings
            if other is not box
            and other.id in self.rects
            and overlap(area, self._area(other))
            and not (was and other.id in self.before and was.overlaps(self.before[other.id]))
        ]

    def _make_room(self, box: Box, siblings: list[Box]) -> None:
        """Push aside all that lies beyond a side that grew, so that the order of things stays."""
        free = [other for other in siblings if other.id in self.rects and other.id not in self.fixed]
        pushed: list[Box] = []
        if was := self.before.get(box.id):
            now = self.rects[box.id]
            pushes = (
                (0, now.y - was.y),
                (now.right - was.right, 0),
                (0, now.bottom - was.bottom),
                (now.x - was.x, 0),
            )
            for side, push in zip(Side, pushes, strict=True):
                beyond = [o for o in free if o is not box and _gaps(was, self.rects[o.id])[side] >= 0]
                if any(push) and self._hits(box, beyond):
                    for other in beyond:
                        self._shift(other, *push)
                    pushed += beyond
        for other in dict.fromkeys([*self._hits(box, free), *pushed, box]):
            if other.id not in self.fixed and self._hits(other, siblings):
                self._move(
                    other, self._free_place(other, Point(*self.rects[other.id][:2]), siblings, _LEAST_GAP_PX)
                )

    def _neighbours(self, box: Box) -> Iterator[tuple[Link, Rect, bool]]:
        """Each link to something placed, with that, and whether it comes before the box in the flow."""
        for link in self.links[box.id]:
            is_before = box.id in self.lineages[link.target]
            if rect := self.rects.get(link.source if is_before else link.target):
                yield link, rect, is_before

    def _insert(self, box: Box, siblings: list[Box]) -> None:
        inside = {key: replace(self.boxes[key], previous=None) for key in self._subtree(box.id)}
        inside[box.id] = replace(inside[box.id], parent=None, pin=None)
        links = [link for link in self.problem.links if link.source in inside and link.target in inside]
        block = self.draw(replace(self.problem, boxes=inside, links=links, same_rows=[])).rects
        wanted = self._wanted_corner(box, block[box.id], siblings)
        self.rects |= block
        rect = block[box.id]
        across = self._downstream(self.boxes.get(box.parent or "")) % 2
        stride = rect[2 + across] + self.problem.node_gap_px
        tries = (wanted._replace(**{"xy"[across]: wanted[across] + n * stride}) for n in (0, 1, -1, 2, -2))
        places = [self._free_place(box, at, siblings, self.problem.node_gap_px) for at in tries]
        self._move(
            box,
            min(
                places,
                key=lambda at: self._awkwardness(box, rect.moved(at.x - rect.x, at.y - rect.y), wanted),
            ),
        )

    def _awkwardness(self, box: Box, rect: Rect, wanted: Point) -> float:
        """Its distance from where it should be, and the lines that it would cover or cut itself off with."""
        ways = [
            area_of(bounds(Rect(*r.centre, 0, 0) for r in (rect, other)))
            for _, other, _ in self._neighbours(box)
        ]
        areas = [around([area_of(rect)], _LEAST_GAP_PX), *(around([way], 1) for way in ways)]
        ends = {end for link in self.links[box.id] for end in (link.source, link.target)}
        in_the_way = sum(
            overlap(line, area) and (not number or not ends & line_ends)
            for line_ends, line in self.lines
            for number, area in enumerate(areas)
        )
        return abs(rect.x - wanted.x) + abs(rect.y - wanted.y) + _LINE_IN_THE_WAY_PX * in_the_way

    def _move(self, box: Box, to: Point) -> None:
        self._shift(box, to.x - self.rects[box.id].x, to.y - self.rects[box.id].y)

    def _wanted_corner(self, box: Box, rect: Rect, siblings: list[Box]) -> Point:
        """After what leads to it, or else before what it leads to, or else beside its last sibling."""
        downstream = self._downstream(self.boxes.get(box.parent or ""))
        along = 1 - downstream % 2
        across = 1 - along
        neighbours = list(self._neighbours(box))
        corner = [0.0, 0.0]
        if neighbours and not box.is_lane:
            is_after = any(is_before for _, _, is_before in neighbours)
            chosen = [(link, other) for link, other, is_before in neighbours if is_before == is_after]
            gap_px = self.problem.rank_gap_px + max(
                link.label[along] if link.label else 0 for link, _ in chosen
            )
            corner[across] = median_low(other.centre[across] for _, other in chosen) - rect[2 + across] / 2
            if is_after == (downstream in (Side.RIGHT, Side.BOTTOM)):
                corner[along] = max(other[along] + other[2 + along] for _, other in chosen) + gap_px
            else:
                corner[along] = min(other[along] for _, other in chosen) - gap_px - rect[2 + along]
        elif placed := [self.rects[other.id] for other in siblings if other.id in self.rects]:
            corner = list(placed[-1][:2])
            corner[across] += placed[-1][2 + across] + self.problem.node_gap_px * (not box.is_lane)
        if holder := self.rects.get(box.parent or ""):
            inner = self._inner(self.boxes[box.parent or ""], holder)
            is_tied_inside = any(holder.overlaps(other) for _, other, _ in neighbours)
            for axis in () if is_tied_inside else (0, 1):
                corner[axis] = max(min(corner[axis], inner[2 + axis] - rect[2 + axis]), inner[axis])
        return Point(round(corner[0]), round(corner[1]))

    def _inner(self, container: Box, rect: Rect) -> Area:
        left_px, top_px = header_size(self.problem, container)
        left, top, right, bottom = around([area_of(rect)], -CONTAINER_PADDING_PX)
        return left + left_px, top + top_px, right, bottom

    def _limits(self, parent: str | None) -> Area:
        """How far a container's content can reach before the container, growing, meets something fixed."""
        if parent is None or parent not in self.rects:
            return _ANYWHERE
        box, own = self.boxes[parent], self.rects[parent]
        left, top, right, bottom = self._limits(box.parent)
        room = [own.y - top, right - own.right, bottom - own.bottom, own.x - left]  # by Side
        for other in self.members[box.parent]:
            if other is not box and other.id in self.fixed and other.id in self.rects:
                gap_px, side = max(zip(_gaps(own, self.rects[other.id]), Side, strict=True))
                if gap_px >= 0:
                    room[side] = min(room[side], max(0, gap_px - _LEAST_GAP_PX))
        if box.pin or any(member.pin for member in self.members[parent]):  # pins count from this corner
            room[Side.TOP] = room[Side.LEFT] = 0
        left, top, right, bottom = self._inner(box, own)
        return (
            left - room[Side.LEFT],
            top - room[Side.TOP],
            right + room[Side.RIGHT],
            bottom + room[Side.BOTTOM],
        )

    def _free_place(self, box: Box, wanted: Point, siblings: list[Box], gap_px: int) -> Point:
        rect = self.rects[box.id]
        gap_px = 0 if box.is_lane else gap_px
        others = [self._area(other) for other in siblings if other is not box and other.id in self.rects]
        taken = [around([area], gap_px) for area in others] + [
            around([a], _LEAST_GAP_PX) for a in self.keep_clear
        ]
        reach = self._area(box, Rect(0, 0, rect.width, rect.height))
        downstream = self._downstream(self.boxes.get(box.parent or ""))
        limits = self._limits(box.parent)

        def obstacle_in(area: Area, _: Point) -> Area | None:
            return next((other for other in taken if overlap(other, area)), None)

        def place_within(left: float, top: float, right: float, bottom: float) -> Point | None:
            def confined(x: float, y: float) -> Point:
                return Point(
                    max(min(x, right - reach[2]), left - reach[0]),
                    max(min(y, bottom - reach[3]), top - reach[1]),
                )

            return nearest_free_place(wanted, reach, downstream, obstacle_in, confined)

        at = place_within(*limits) or place_within(*limits[:2], inf, inf)
        return at or Point(around(taken, 0)[2] - reach[0], wanted.y)

    def _grow(self, container: Box, members: list[Box]) -> None:
        """Round the members that are new or changed. How near the others are to the border was settled."""
        left_px, top_px = header_size(self.problem, container)
        rects = [self.rects[container.id]] if container.id in self.rects else []
        for box in members:
            if self.rects[box.id] != self.before.get(box.id):
                left, top, right, bottom = around(
                    [self._area(box)], 0 if box.is_lane else CONTAINER_PADDING_PX
                )
                if box.pin and container.id in self.rects:
                    left, top = rects[0].x + left_px, rects[0].y + top_px
                rects.append(
                    Rect(left - left_px, top - top_px, right - left + left_px, bottom - top + top_px)
                )
        x, y, width, height = bounds(rects)
        title_px = 0 if container.is_lane else container.title.width + 2 * TITLE_INDENT_PX
        self.rects[container.id] = Rect(x, y, max(width, title_px), height)


def _gaps(rect: Rect, other: Rect) -> tuple[float, float, float, float]:
    """How far the other lies beyond each Side; negative if it does not."""
    return rect.y - other.bottom, other.x - rect.right, other.y - rect.bottom, rect.x - other.right


def _level_lanes(lanes: list[Box], rects: dict[str, Rect], downstream: Side) -> None:
    """Lanes are all as long as the longest."""
    whole = bounds(rects[lane.id] for lane in lanes)
    for lane in lanes:
        if not (lane.pin or lane.has_exact_size):
            x, y, width, height = rects[lane.id]
            rects[lane.id] = (
                Rect(whole.x, y, whole.width, height)
                if downstream % 2
                else Rect(x, whole.y, width, whole.height)
            )
