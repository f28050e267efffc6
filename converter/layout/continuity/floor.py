"""The boxes of a drawing that is being patched: where they are, which may move, and where there is room."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import inf
from typing import Final

from converter.geometry import Point, Rect, Side
from converter.layout.free_place import nearest_free_place
from converter.layout.loops import loops_by_box, make_room
from converter.layout.model import CONTAINER_PADDING_PX, Box, Drawing, Link, Problem
from converter.layout.routing.areas import Area, area_of, around, label_area, overlap, segment_areas
from converter.layout.routing.ports import DOWNSTREAM_SIDE
from converter.layout.routing.scene import header_size

LEAST_GAP_PX: Final = 20
_ANYWHERE: Final = (-inf, -inf, inf, inf)


def gaps(rect: Rect, other: Rect) -> tuple[float, float, float, float]:
    """How far the other lies beyond each Side; negative if it does not."""
    return rect.y - other.bottom, other.x - rect.right, other.y - rect.bottom, rect.x - other.right


class Floor:
    def __init__(self, problem: Problem, earlier: Drawing) -> None:
        self.problem = problem
        self.rects: dict[str, Rect] = {}  # of the boxes that have a place by now
        self.before: dict[str, Rect] = {}  # where those that stay were
        self.members: defaultdict[str | None, list[Box]] = defaultdict(list)
        self.lineages: dict[str, tuple[str, ...]] = {}
        for key, box in problem.boxes.items():
            self.members[box.parent].append(box)
            self.lineages[key] = (key, *self.lineages[box.parent]) if box.parent else (key,)
        self._loops = loops_by_box(problem.links)
        held = [key for key, box in problem.boxes.items() if box.pin]
        self._earlier = earlier
        self._keep_clear: list[tuple[Link, Area]] = []
        for link in problem.links:
            route = earlier.routes.get(link.id)
            if link.is_untouched:
                held += (link.source, link.target)
                self._keep_clear += ((link, area) for area in segment_areas(route.points if route else []))
            if route and route.label_at and link.label:
                self._keep_clear.append((link, label_area(link.label, route.label_at)))
        # If nothing else helps, a lane makes way for its neighbour, and takes its content along.
        lanes = {key for key, box in problem.boxes.items() if box.is_lane and not box.pin}
        self._holding = {outer for key in held for outer in self.lineages[key]}
        self.fixed = self._holding - lanes

    def subtree(self, key: str) -> Iterator[str]:
        yield key
        for box in self.members[key]:
            yield from self.subtree(box.id)

    def placed_in(self, parent: str | None) -> list[Box]:
        return [box for box in self.members[parent] if box.id in self.rects]

    def is_at_rest(self, link: Link) -> bool:
        """Whether both its ends are where they were, so that its earlier line may still hold."""
        return all(self.rects.get(end) == self._earlier.rects.get(end) for end in (link.source, link.target))

    def downstream(self, parent: str | None) -> Side:
        own = (self.problem.boxes[key].direction for key in (self.lineages[parent] if parent else ()))
        return DOWNSTREAM_SIDE[next(filter(None, own), self.problem.direction)]

    def area(self, box: Box) -> Area:
        """With its caption, and room for its loops."""
        left, top, right, bottom = area_of(box.with_margins(self.rects[box.id]))
        if loops := self._loops.get(box.id):
            right += make_room(box, loops, Side.RIGHT)[1]
            bottom += make_room(box, loops, Side.BOTTOM)[1]
        return left, top, right, bottom

    def inner(self, key: str) -> Area:
        """What a container leaves to its content."""
        left_px, top_px = header_size(self.problem, self.problem.boxes[key])
        left, top, right, bottom = around([area_of(self.rects[key])], -CONTAINER_PADDING_PX)
        return left + left_px, top + top_px, right, bottom

    def shift(self, boxes: Iterable[Box], by: tuple[float, float]) -> None:
        for box in boxes:
            for key in self.subtree(box.id):
                if key in self.rects:
                    self.rects[key] = self.rects[key].moved(*by)

    def hits(self, box: Box, siblings: Iterable[Box]) -> list[Box]:
        """Those that it is too near to, and did not overlap before: a person may have wanted that."""
        area, was = around([self.area(box)], 0 if box.is_lane else LEAST_GAP_PX), self.before.get(box.id)
        return [
            other
            for other in siblings
            if other is not box
            and overlap(area, self.area(other))
            and not (was and other.id in self.before and was.overlaps(self.before[other.id]))
        ]

    def make_room(self, box: Box) -> None:
        """Push aside all that lies beyond a side that grew, so that the order of things stays."""
        free = [other for other in self.placed_in(box.parent) if other.id not in self.fixed]
        pushed: list[Box] = []
        if was := self.before.get(box.id):
            now = self.rects[box.id]
            growth = (now.y - was.y, now.right - was.right, now.bottom - was.bottom, now.x - was.x)
            for side, by in zip(Side, growth, strict=True):
                beyond = [o for o in free if o is not box and gaps(was, self.rects[o.id])[side] >= 0]
                if by and self.hits(box, beyond):
                    self.shift(beyond, (by, 0) if side % 2 else (0, by))
                    pushed += beyond
        self.dodge([*self.hits(box, free), *pushed, box])

    def dodge(self, boxes: list[Box]) -> None:
        """Move those of these siblings that are free, and in another's way, to the nearest free place."""
        siblings = self.placed_in(boxes[0].parent) if boxes else []
        for box in dict.fromkeys(boxes):
            if box.id not in self.fixed and self.hits(box, siblings):
                self.shift([box], self.way_to_room([box], Point(0, 0), LEAST_GAP_PX))

    def way_to_room(self, block: list[Box], wanted: Point, gap_px: int, *, in_row: bool = False) -> Point:
        """The shift nearest to `wanted` that sets these siblings, as one, clear of the others."""
        parent, gap_px = block[0].parent, 0 if block[0].is_lane else gap_px
        taken = [around([self.area(other)], gap_px) for other in self.placed_in(parent) if other not in block]
        if not block[0].is_lane:
            taken += [
                around([area], LEAST_GAP_PX // 2) for link, area in self._keep_clear if self.is_at_rest(link)
            ]
        reach, downstream = around(map(self.area, block), 0), self.downstream(parent)

        def obstacle_in(area: Area, _: Point) -> Area | None:
            return next((other for other in taken if overlap(other, area)), None)

        def within(limits: Area, *, keeps_row: bool = False) -> Point | None:
            def confined(x: float, y: float) -> Point:
                if keeps_row:
                    x, y = (wanted.x, y) if downstream % 2 else (x, wanted.y)
                left, top, right, bottom = (limit - own for limit, own in zip(limits, reach, strict=True))
                return Point(max(min(x, right), left), max(min(y, bottom), top))

            at = nearest_free_place(wanted, reach, downstream, obstacle_in, confined)
            is_inside = at and reach[2] + at.x <= limits[2] and reach[3] + at.y <= limits[3]
            return at if is_inside else None

        tight, roomy = (self._limits(parent, keeps_corners=keeps) for keeps in (True, False))
        onward = (*roomy[:2], inf, roomy[3]) if downstream % 2 else (*roomy[:3], inf)
        found = within(tight, keeps_row=True) if in_row else None
        found = found or next(filter(None, map(within, (tight, roomy, onward, (*roomy[:2], inf, inf)))), None)
        return found or Point(around(taken, 0)[2] - reach[0], wanted.y)

    def _limits(self, parent: str | None, *, keeps_corners: bool) -> Area:
        """How far a container's content can reach before the container, growing, meets something fixed."""
        if parent is None or parent not in self.rects:
            return _ANYWHERE
        box, own = self.problem.boxes[parent], self.rects[parent]
        left, top, right, bottom = self._limits(box.parent, keeps_corners=keeps_corners)
        room = [own.y - top, right - own.right, bottom - own.bottom, own.x - left]  # by Side
        for other in self.placed_in(box.parent):
            if other is not box and other.id in self._holding:
                gap_px, side = max(zip(gaps(own, self.rects[other.id]), Side, strict=True))
                if gap_px >= 0:
                    room[side] = min(room[side], max(0, gap_px - LEAST_GAP_PX))
        # Positions count from this corner, so it moves only if nothing else helps.
        if box.is_lane or (keeps_corners and (box.pin or any(each.pin for each in self.members[parent]))):
            room[Side.TOP] = room[Side.LEFT] = 0
        left, top, right, bottom = self.inner(parent)
        return (
            left - room[Side.LEFT],
            top - room[Side.TOP],
            right + room[Side.RIGHT],
            bottom + room[Side.BOTTOM],
        )
