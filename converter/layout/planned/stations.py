"""Nested boxes as marks on two axes: a node has one for its centre, a container one for each border."""

from collections.abc import Iterable, Sequence
from math import ceil, sqrt
from typing import Final, NamedTuple

from converter.geometry import Rect
from converter.layout.model import CONTAINER_PADDING_PX, TITLE_INDENT_PX, Box, Problem
from converter.layout.planned.axis import Axis
from converter.layout.planned.family import Family, Rects, title_bar_px
from converter.spatial import SpatialIndex

X, Y = 0, 1
BADGE_PX: Final = 24  # that an icon takes before a container's title
_LEAST_HALVES_PX: Final = (44, 30)  # small nodes take as much room as usual ones, so that ranks line up
_WAY_ROUND_PX: Final = 10  # further padding, in which a line can pass between a node and a border
_BORDER_PULL: Final = 2  # against 1 towards the corner of a shelf
_MOST_IN_ONE_ROW: Final = 4
_SHELF_ASPECT: Final = 1.6
_CLASHES_AT_ONCE: Final = 3  # of one box; settling these settles most others


class _Reach(NamedTuple):
    """Where a box starts and stops along an axis: marks, and how far it stands out beyond them."""

    near: int
    far: int
    before_px: int = 0
    after_px: int = 0


class Stations:
    def __init__(self, problem: Problem, family: Family, badged: Iterable[str]) -> None:
        self.problem, self.family = problem, family
        self.axes = (Axis(), Axis())
        self.gap_px = max(problem.node_gap_px, 2 * CONTAINER_PADDING_PX)
        self._badged = set(badged)
        self._reaches = [
            {key: self._reach(axis, problem.boxes[key]) for key in family.paths} for axis in (X, Y)
        ]
        for key in family.paths:
            if problem.boxes[key].is_container:
                self._enclose(problem.boxes[key])

    def mark(self, axis: int, key: str) -> int:
        return self._reaches[axis][key].near

    def order(self, axis: int, first: str, second: str, extra_px: int = 0, pull: int = 0) -> bool:
        """Keep the first box wholly before the second, if that can be."""
        a, b = self._reaches[axis][first], self._reaches[axis][second]
        return self.axes[axis].order(a.far, b.near, a.after_px + self.gap_px + extra_px + b.before_px, pull)

    def join(self, axis: int, one: str, other: str) -> bool:
        return self.axes[axis].join(self.mark(axis, one), self.mark(axis, other))

    def keep_from_title(self, key: str, container: str) -> None:
        """A line from the node's top must pass beside the container's title."""
        if self.problem.boxes[container].title.width or container in self._badged:
            gap_px = self._title_px(self.problem.boxes[container]) + _WAY_ROUND_PX // 2
            self.axes[X].order(self.mark(X, container), self.mark(X, key), gap_px)

    def shelve(self, parts: Sequence[Sequence[str]]) -> None:
        """Set groups of siblings that nothing links in rows, in their order."""
        across, down = self.axes
        count = max(_MOST_IN_ONE_ROW, ceil(sqrt(_SHELF_ASPECT * len(parts))))
        count = ceil(len(parts) / ceil(len(parts) / count))
        lefts = [across.add_mark() for _ in range(count + 1)]
        tops = [down.add_mark() for _ in range(ceil(len(parts) / count) + 1)]
        for number, part in enumerate(parts):
            for axis, lines, at in ((X, lefts, number % count), (Y, tops, number // count)):
                for place, reach in enumerate(map(self._reaches[axis].__getitem__, part)):
                    self.axes[axis].order(lines[at], reach.near, reach.before_px, int(place == 0))
                    self.axes[axis].order(reach.far, lines[at + 1], reach.after_px + self.gap_px)
                self.axes[axis].order(lines[at], lines[at + 1], 0, 1)

    def solve(self) -> tuple[Rects, Rects]:
        """The boxes, and the room that each takes."""
        positions = [axis.positions() for axis in self.axes]
        rects, rooms = {}, {}
        for key in self.family.paths:
            (left, right), (top, bottom) = (
                (at[reach.near] - reach.before_px, at[reach.far] + reach.after_px)
                for at, reach in zip(positions, (each[key] for each in self._reaches), strict=True)
            )
            rects[key] = rooms[key] = Rect(left, top, right - left, bottom - top)
            if not self.problem.boxes[key].is_container:
                x, y = (positions[axis][self.mark(axis, key)] for axis in (X, Y))
                width, height = self.problem.boxes[key].size
                rects[key] = Rect(x - width // 2, y - height // 2, width, height)
        return rects, rooms

    def clashes(self, rooms: Rects) -> list[tuple[str, str]]:
        """Siblings that stand too close, the earlier first."""
        found = []
        for members in self.family.members.values():
            index = SpatialIndex((rooms[key], number) for number, key in enumerate(members))
            for number, key in enumerate(members):
                later = [
                    other for other in index.meeting(rooms[key].grown(self.gap_px - 1)) if other > number
                ]
                found += [(key, members[other]) for other in later[:_CLASHES_AT_ONCE]]
        return found

    def part(self, one: str, other: str, rooms: Rects, axes: Sequence[int] = (X, Y)) -> bool:
        """Order two boxes in the way that moves them least, of those that are still open."""
        ways = [(axis, a, b) for axis in axes for a, b in ((one, other), (other, one))]
        ways.sort(key=lambda way: rooms[way[1]][way[0]] + rooms[way[1]][way[0] + 2] - rooms[way[2]][way[0]])
        return any(self.order(*way) for way in ways)

    def _reach(self, axis: int, box: Box) -> _Reach:
        near = self.axes[axis].add_mark()
        if box.is_container:
            return _Reach(near, self.axes[axis].add_mark())
        half_px = box.size[axis] // 2
        margins = (
            (box.margins.left, box.margins.right) if axis == X else (box.margins.top, box.margins.bottom)
        )
        return _Reach(near, near, *(max(half_px + px, _LEAST_HALVES_PX[axis]) for px in margins))

    def _title_px(self, box: Box) -> int:
        return box.title.width + 2 * TITLE_INDENT_PX + BADGE_PX * (box.id in self._badged)

    def _enclose(self, box: Box) -> None:
        is_badged, members = box.id in self._badged, self.family.members[box.id]
        least = max(box.size.width, self._title_px(box)), box.size.height
        padding_px = self.gap_px // 2 + _WAY_ROUND_PX
        bar_px = max(title_bar_px(box), BADGE_PX * is_badged, _WAY_ROUND_PX) - _WAY_ROUND_PX
        for axis, reaches in enumerate(self._reaches):
            outer = reaches[box.id]
            self.axes[axis].order(outer.near, outer.far, least[axis], _BORDER_PULL)
            for inner in map(reaches.__getitem__, members):
                before_px, after_px = (
                    inner.before_px + padding_px + bar_px * axis,
                    inner.after_px + padding_px,
                )
                if axis == X and len(members) == 1 and inner.near == inner.far:  # under a long title
                    before_px, after_px = (max(px, least[X] // 2) for px in (before_px, after_px))
                self.axes[axis].order(outer.near, inner.near, before_px)
                self.axes[axis].order(inner.far, outer.far, after_px)
