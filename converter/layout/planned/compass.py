"""Sets each node where the sides of its links point: what leaves by the right leads to the right.

Wishes are granted in order of weight, and one that contradicts earlier ones is passed over: its link
still uses the sides that it asks for, and goes the long way round.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise
from typing import Final

from converter.geometry import Rect, Side, bounds
from converter.layout.model import LINE_GAP_PX, TITLE_INDENT_PX, Box, Drawing, Link, Port, Problem, Size
from converter.layout.planned.facing import port_at
from converter.layout.planned.family import Family, Rects
from converter.layout.planned.stations import BADGE_PX, Stations, X, Y
from converter.layout.routing import route_links
from converter.spatial import SpatialIndex
from formats.plans import Bearing, Compass

_PULL: Final = 8  # of a straight link, against 2 for the borders of a container
_MOST_ROUNDS: Final = 30  # of parting boxes, before nodes in different containers are no longer lined up
_LABEL_LEGS_PX: Final = 40
_CORNER_PX: Final = 8  # that the router keeps free of ports
_CORRIDOR_PX: Final = 12  # to either side of a straight link


def place_compass(problem: Problem, plan: Compass) -> Rects:
    linked = {end for bearing in plan.bearings for end in (bearing.source, bearing.target)}
    family = Family(problem, lambda box: bool(box.pin and box.has_exact_size and box.id not in linked))
    rects = _Placing(problem, plan, family, is_cautious=False).settle()
    if rects is None:
        rects = _Placing(problem, plan, family, is_cautious=True).settle()
    assert rects is not None, "siblings that are only ordered among themselves can always be parted"
    return rects


def route_compass(problem: Problem, plan: Compass, drawing: Drawing) -> None:
    """Lines keep clear of icons, and meet a container in line with the node that they mean."""
    badged = [problem.boxes[key] for key in plan.badged if key in problem.boxes]
    boxes = problem.boxes | {
        box.id: replace(box, title=Size(box.title.width + BADGE_PX, box.title.height)) for box in badged
    }
    bearings = {bearing.edge: bearing for bearing in plan.bearings}
    links = [_aimed(link, bearings.get(link.id), drawing.rects) for link in problem.links]
    wanted = [link for link in links if not link.is_untouched]
    route_links(replace(problem, boxes=boxes, links=links), drawing, wanted)
    drawing.title_indents |= {box.id: TITLE_INDENT_PX + BADGE_PX for box in badged}


def _aimed(link: Link, bearing: Bearing | None, rects: Rects) -> Link:
    def aimed(port: Port | None, end: str, meant: str) -> Port | None:
        if not port or port.fraction != 0.5 or end == meant or meant not in rects:
            return port
        in_line = port_at(rects[end], port.side, rects[meant].centre[port.side % 2])
        return in_line if 0 < in_line.fraction < 1 else port

    if bearing is None:
        return link
    return replace(
        link,
        source_port=aimed(link.source_port, link.source, bearing.source),
        target_port=aimed(link.target_port, link.target, bearing.target),
    )


def _axis_of(side: int) -> int:
    """The axis that a line leaves this side along."""
    return 1 - side % 2


def _is_straight(bearing: Bearing) -> bool:
    return abs(bearing.source_side - bearing.target_side) == 2


def _ends(bearing: Bearing) -> tuple[tuple[str, int, str], tuple[str, int, str]]:
    """Each node, its side, and the other node."""
    return (bearing.source, bearing.source_side, bearing.target), (
        bearing.target,
        bearing.target_side,
        bearing.source,
    )


class _Placing:
    """If `is_cautious`, only siblings are ordered and lined up, which can never trap a box in another."""

    def __init__(self, problem: Problem, plan: Compass, family: Family, is_cautious: bool) -> None:
        self._family, self._is_cautious = family, is_cautious
        self._labels = {link.id: link.label for link in problem.links if link.label}
        self._bearings = [each for each in plan.bearings if family.siblings_around(each.source, each.target)]
        self._alignments = [
            (X if is_row else Y, pair)
            for is_row, nodes in plan.alignments
            for pair in pairwise(key for key in nodes if key in family.paths)
            if family.siblings_around(*pair)
        ]
        fans: defaultdict[tuple[str, int], dict[str, None]] = defaultdict(dict)
        self._port_counts: defaultdict[tuple[str, int], int] = defaultdict(int)
        for bearing in self._bearings:
            for key, side, other in _ends(bearing):
                self._port_counts[key, side] += 1
                if _is_straight(bearing):
                    fans[key, side][other] = None
        self._fans = {place: list(others) for place, others in fans.items()}
        boxes = {key: self._with_room_for_ports(box) for key, box in problem.boxes.items()}
        self._stations = Stations(replace(problem, boxes=boxes), family, plan.badged)
        self._lined_up: list[Bearing] = []
        self._parting = self._parting_edges(problem)

    def settle(self) -> Rects | None:
        """None if some boxes cannot be parted."""
        stations = self._stations
        self._grant_wishes()
        for parts in self._unlinked_parts():
            stations.shelve(parts)
        for rounds in count():
            rects, rooms = stations.solve()
            if clashes := stations.clashes(rooms):
                is_parted = [stations.part(*pair, rooms) for pair in clashes]
                if not all(is_parted) or (rounds >= _MOST_ROUNDS and not self._is_cautious):
                    return None
            elif self._is_cautious or 2 * rounds >= _MOST_ROUNDS or not self._clear_corridors(rects, rooms):
                break
        return rects

    def _parting_edges(self, problem: Problem) -> set[str]:
        """The links that set whole containers apart: the first between any two, and all that end on one."""
        firsts = {
            frozenset(self._family.siblings_around(each.source, each.target) or ()): each.edge
            for each in reversed(self._bearings)
            if _is_straight(each)
        }
        boxes = problem.boxes
        on_groups = (
            k.id for k in problem.links if boxes[k.source].is_container or boxes[k.target].is_container
        )
        return {*firsts.values(), *on_groups}

    def _with_room_for_ports(self, box: Box) -> Box:
        if box.is_container or box.has_exact_size:
            return box
        lengths = []
        for length, sides in zip(box.size, ((Side.TOP, Side.BOTTOM), (Side.LEFT, Side.RIGHT)), strict=True):
            beside_middle = max(self._port_counts.get((box.id, side), 0) for side in sides) // 2
            lengths.append(max(length, beside_middle and 2 * (LINE_GAP_PX * beside_middle + _CORNER_PX)))
        return replace(box, size=Size(*lengths))

    def _grant_wishes(self) -> None:
        stations = self._stations
        unmet = set[str]()
        for axis in (Y, X):
            for key in self._family.paths:  # two nodes may share a row or a column, but not both
                row = stations.axes[Y].leader(stations.mark(Y, key))
                stations.axes[axis].tag(stations.mark(axis, key), row)
            for along, pair in self._alignments:
                if along != axis:
                    self._join(axis, *pair)
            for along, pair in self._alignments:
                if along == axis:
                    self._order(axis, *pair, pull=1)
            for bearing in sorted(self._bearings, key=_is_straight, reverse=True):
                if bearing.source_side != bearing.target_side and not self._point(axis, bearing):
                    unmet.add(bearing.edge)
            self._line_up(axis)
        paths = self._family.paths
        for key, side, other in (end for bearing in self._bearings for end in _ends(bearing)):
            for container in paths[key][:-1] if side == Side.TOP else ():
                if container not in paths[other]:
                    stations.keep_from_title(key, container)
        self._lined_up = [bearing for bearing in self._lined_up if bearing.edge not in unmet]

    def _point(self, axis: int, bearing: Bearing) -> bool:
        """Put each node beyond the other's side, if that side is on this axis."""
        for key, side, other in _ends(bearing):
            if _axis_of(side) == axis:
                pair = (key, other) if side in (Side.RIGHT, Side.BOTTOM) else (other, key)
                lanes = max(self._port_counts[end[:2]] for end in _ends(bearing)) // 2
                label_px = self._labels[bearing.edge][axis] if bearing.edge in self._labels else 0
                lanes_px = lanes * (LINE_GAP_PX + min(label_px, LINE_GAP_PX))
                extra_px = max(0, label_px + _LABEL_LEGS_PX - self._stations.gap_px) + lanes_px
                around = self._family.siblings_around(*pair)
                if around and around != pair and bearing.edge in self._parting:
                    self._stations.order(axis, *around, extra_px)
                if not _is_straight(bearing):
                    return self._order(axis, *pair, extra_px // 2, _PULL // 2)
                return self._order(axis, *pair, extra_px, _PULL)
        return True

    def _line_up(self, axis: int) -> None:
        """Of the links that share a side, the middle one runs straight, and the others fan out in order."""
        stations = self._stations
        for bearing in self._bearings:
            pair = bearing.source, bearing.target
            if _is_straight(bearing) and _axis_of(bearing.source_side) != axis:
                fans = ((self._fans[key, side], other) for key, side, other in _ends(bearing))
                if all(fan[(len(fan) - 1) // 2] == other for fan, other in fans) and self._join(axis, *pair):
                    self._lined_up.append(bearing)
                stations.axes[axis].attract(*(stations.mark(axis, key) for key in pair))
        for bearing in self._bearings:
            pair = bearing.source, bearing.target
            if bearing.source_side == bearing.target_side:
                if _axis_of(bearing.source_side) == axis:
                    self._join(axis, *pair)
                stations.axes[axis].attract(*(stations.mark(axis, key) for key in pair))
        for (_, side), fan in self._fans.items():
            for pair in pairwise(fan) if _axis_of(side) != axis else ():
                self._order(axis, *pair, pull=1)

    def _order(self, axis: int, first: str, second: str, extra_px: int = 0, pull: int = 0) -> bool:
        pair = self._family.siblings_around(first, second) if self._is_cautious else (first, second)
        return pair is not None and self._stations.order(axis, *pair, extra_px, pull)

    def _join(self, axis: int, one: str, other: str) -> bool:
        boxes = self._stations.problem.boxes
        if boxes[one].is_container or boxes[other].is_container:
            return False
        is_allowed = not self._is_cautious or boxes[one].parent == boxes[other].parent
        return is_allowed and self._stations.join(axis, one, other)

    def _unlinked_parts(self) -> Iterator[Sequence[Sequence[str]]]:
        """For each container that has several: its content in parts that nothing links.

        All that is linked to the outside counts as one part, as the outside decides where it stands.
        """
        family = self._family
        neighbours: defaultdict[str, list[str]] = defaultdict(list)
        outward: dict[str | None, str] = {}
        pairs = [(each.source, each.target) for each in self._bearings] + [
            pair for _, pair in self._alignments
        ]
        for pair in pairs:
            around = family.siblings_around(*pair)
            assert around, "others were left out"
            ties = [around]
            for key, outermost in zip(pair, around, strict=True):
                path = family.paths[key]
                inside = pairwise(path[path.index(outermost) :])
                ties += ((outward.setdefault(holder, member), member) for holder, member in inside)
            for one, other in ties:
                neighbours[one].append(other)
                neighbours[other].append(one)
        seen: set[str] = set()
        for members in family.members.values():
            parts = []
            for start in members:
                if start not in seen:
                    seen.add(start)
                    parts.append(part := [start])
                    for key in part:
                        part += (new := [each for each in dict.fromkeys(neighbours[key]) if each not in seen])
                        seen.update(new)
            if len(parts) > 1:
                yield parts

    def _clear_corridors(self, rects: Rects, rooms: Rects) -> bool:
        """Move aside what stands on a straight link. Says whether anything will move."""
        index = SpatialIndex((rooms[key], key) for key in self._family.paths)
        has_moved = False
        for bearing in self._lined_up:
            ends = bearing.source, bearing.target
            own = {key for end in ends for key in self._family.paths[end]}
            corridor = bounds(Rect(*rects[end].centre, 0, 0) for end in ends).grown(_CORRIDOR_PX)
            if blocker := next((key for key in index.meeting(corridor) if key not in own), None):
                across = 1 - _axis_of(bearing.source_side)
                has_moved |= self._stations.part(bearing.source, blocker, rooms, (across,))
        return has_moved
