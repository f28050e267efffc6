"""Finds new boxes a place in a drawing that otherwise stays: in the flow, beside their neighbours."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from statistics import median_low
from typing import Final, NamedTuple

from converter.geometry import Point, Rect, Side, bounds
from converter.layout.continuity.floor import LEAST_GAP_PX, Floor, gaps
from converter.layout.model import Box, Drawing, Link, Problem
from converter.layout.routing.areas import area_of, around, overlap, segment_areas
from converter.layout.routing.ports import DOWNSTREAM_SIDE

_LINE_IN_THE_WAY_PX: Final = 200
_OUT_OF_ROW_WEIGHT: Final = 5  # a box in another row reads as another rank
_DIRECTION_BY_SIDE: Final = {side: direction for direction, side in DOWNSTREAM_SIDE.items()}

Draw = Callable[[Problem], Drawing]


class _Tie(NamedTuple):
    """A link between a new box and one that has its place."""

    link: Link
    own: str
    other: str
    is_before: bool  # the other comes first in the flow


class Inserter:
    def __init__(self, floor: Floor, earlier: Drawing, draw: Draw) -> None:
        self.floor, self.draw = floor, draw
        self.rects, self.problem = floor.rects, floor.problem
        self.links: defaultdict[str, list[Link]] = defaultdict(list)  # those that leave each box's content
        for link in self.problem.links:
            for key in {*floor.lineages[link.source]} ^ {*floor.lineages[link.target]}:
                self.links[key].append(link)
        self.lines = [
            (link, area)
            for link in self.problem.links
            if (route := earlier.routes.get(link.id))
            for area in segment_areas(route.points)
        ]

    def insert_all(self, parent: str | None) -> None:
        """New boxes that are linked with each other are laid out, and then set down, as one block."""
        waiting = {box.id: box for box in self.floor.members[parent] if box.id not in self.rects}
        while waiting:
            block = [waiting.pop(next(iter(waiting)))]
            for box in block:
                ends = (end for link in self.links[box.id] for end in (link.source, link.target))
                outers = (outer for end in ends for outer in self.floor.lineages[end])
                block += [waiting.pop(key) for key in dict.fromkeys(outers) if key in waiting]
            self._insert(block, parent)

    def _insert(self, block: list[Box], parent: str | None) -> None:
        floor, downstream = self.floor, self.floor.downstream(parent)
        ties = self._ties(block)
        self.rects |= self._laid_out(block, downstream)
        floor.shift(block, self._way_to_wish(block, ties, parent))
        self._open_flow(block, ties, downstream)
        across = downstream % 2
        stride = self._bounds(block)[2 + across] + self.problem.node_gap_px
        wishes = [Point(0, n * stride) if across else Point(n * stride, 0) for n in (0, 1, -1, 2, -2)]
        ways = [
            floor.way_to_room(block, wish, self.problem.node_gap_px, in_row=in_row)
            for wish in wishes
            for in_row in (True, False)
        ]
        floor.shift(block, min(ways, key=lambda way: self._awkwardness(block, ties, way, 1 - across)))

    def _bounds(self, block: list[Box]) -> Rect:
        return bounds(self.rects[box.id] for box in block)

    def _ties(self, block: list[Box]) -> list[_Tie]:
        ties = []
        for box in block:
            for link in self.links[box.id]:
                is_before = box.id in self.floor.lineages[link.target]
                own, other = (link.target, link.source) if is_before else (link.source, link.target)
                if other in self.rects:
                    ties.append(_Tie(link, own, other, is_before))
        return ties

    def _laid_out(self, block: list[Box], downstream: Side) -> dict[str, Rect]:
        keys = {key for box in block for key in self.floor.subtree(box.id)}
        boxes = {key: box for key, box in self.problem.boxes.items() if key in keys}
        boxes |= {box.id: replace(box, parent=None, pin=None) for box in block}
        links = [link for link in self.problem.links if link.source in keys and link.target in keys]
        rows = [row for row in self.problem.same_rows if keys.issuperset(row)]
        direction = _DIRECTION_BY_SIDE[downstream]
        return self.draw(
            replace(self.problem, boxes=boxes, links=links, direction=direction, same_rows=rows)
        ).rects

    def _gap_for(self, ties: list[_Tie], along: int) -> int:
        return self.problem.rank_gap_px + max(tie.link.label[along] if tie.link.label else 0 for tie in ties)

    def _way_to_wish(self, block: list[Box], ties: list[_Tie], parent: str | None) -> Point:
        """After what leads to it, or else before what it leads to, or else beside its last sibling."""
        rects, whole, downstream = self.rects, self._bounds(block), self.floor.downstream(parent)
        across = downstream % 2
        along = 1 - across
        corner = [0.0, 0.0]
        if ties and not block[0].is_lane:
            is_after = any(tie.is_before for tie in ties)
            chosen = [tie for tie in ties if tie.is_before == is_after]
            others, gap_px = bounds(rects[tie.other] for tie in chosen), self._gap_for(chosen, along)
            corner[across] = whole[across] + median_low(
                rects[tie.other].centre[across] - rects[tie.own].centre[across] for tie in chosen
            )
            if is_after == (downstream in (Side.RIGHT, Side.BOTTOM)):
                corner[along] = others[along] + others[2 + along] + gap_px
            else:
                corner[along] = others[along] - gap_px - whole[2 + along]
        elif placed := [rects[box.id] for box in self.floor.placed_in(parent) if box not in block]:
            corner = list(placed[-1][:2])
            corner[across] += placed[-1][2 + across] + self.problem.node_gap_px * (not block[0].is_lane)
        if parent in rects and not any(parent in self.floor.lineages[tie.other] for tie in ties):
            inner = self.floor.inner(parent or "")
            for axis in (0, 1):
                corner[axis] = max(min(corner[axis], inner[2 + axis] - whole[2 + axis]), inner[axis])
        return Point(round(corner[0] - whole.x), round(corner[1] - whole.y))

    def _open_flow(self, block: list[Box], ties: list[_Tie], downstream: Side) -> None:
        """For steps between others, move what follows further on, unless a person placed any of it."""
        floor, whole, along = self.floor, self._bounds(block), 1 - downstream % 2
        before = bounds(self.rects[tie.other] for tie in ties if tie.is_before)
        onward = [
            tie for tie in ties if not tie.is_before and gaps(before, self.rects[tie.other])[downstream] >= 0
        ]
        if not onward or not any(tie.is_before for tie in ties):
            return
        siblings = [box for box in floor.placed_in(block[0].parent) if box not in block]
        beyond = [box for box in siblings if gaps(before, self.rects[box.id])[downstream] >= 0]
        needed_px = self._gap_for(onward, along) - min(
            (gaps(whole, self.rects[box.id])[downstream] for box in beyond), default=0
        )
        if needed_px > 0 and not any(box.id in floor.fixed and self.links[box.id] for box in beyond):
            free = [box for box in beyond if box.id not in floor.fixed]
            by = needed_px if downstream in (Side.RIGHT, Side.BOTTOM) else -needed_px
            floor.shift(free, (0, by) if along else (by, 0))
            floor.dodge(free)

    def _awkwardness(self, block: list[Box], ties: list[_Tie], way: Point, along: int) -> float:
        """Its distance from where it should be, and the lines that it would cover or have to cross."""
        covered = [around([area_of(self.rects[box.id].moved(*way))], LEAST_GAP_PX) for box in block]
        lines = [(link, line) for link, line in self.lines if self.floor.is_at_rest(link)]
        count = sum(overlap(line, area) for _, line in lines for area in covered)
        for tie in ties:
            ends = self.rects[tie.own].moved(*way).centre, self.rects[tie.other].centre
            between = around(((*end, *end) for end in ends), 1)
            count += sum(
                tie.other not in (link.source, link.target) and overlap(line, between) for link, line in lines
            )
        return abs(way[1 - along]) + _OUT_OF_ROW_WEIGHT * abs(way[along]) + _LINE_IN_THE_WAY_PX * count
