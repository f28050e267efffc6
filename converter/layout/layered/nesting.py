"""Builds the levels of a problem, and cuts each link into strands that run with their level's flow."""

from collections import defaultdict
from dataclasses import dataclass, field

from converter.geometry import Side
from converter.layout.layered.cycles import backward_pairs
from converter.layout.layered.frame import FRAMES
from converter.layout.layered.graph import HIGH_FLANK, LOW_FLANK, Item, Kind, Level, Strand
from converter.layout.layered.groups import Groups
from converter.layout.loops import loop_side, loops_by_box, make_room
from converter.layout.model import Link, Problem
from formats.diagram import Direction


@dataclass(slots=True)
class Nesting:
    page: Level
    strands: dict[Link, list[Strand]] = field(default_factory=dict)  # from source to target
    loops: dict[str, list[Link]] = field(default_factory=dict)  # by box id
    left_over: list[Link] = field(default_factory=list)  # links that layers cannot carry


@dataclass(slots=True)
class _Crossing:
    """A link between two items of one level, with the items that lead down to its ends."""

    link: Link
    index: int
    to_source: list[Item]
    to_target: list[Item]


def nest(problem: Problem) -> Nesting:
    """Ensures: in each level the strands form no cycle, with the items of a row taken as one."""
    page = Level(FRAMES[problem.direction])
    nesting = Nesting(page)
    paths = _build_levels(problem, page)
    between: dict[Level, list[_Crossing]] = defaultdict(list)
    inward: list[_Crossing] = []
    loops: list[Link] = []
    for index, link in enumerate(problem.links):
        if link.source not in paths or link.target not in paths:
            nesting.left_over.append(link)
        elif link.source == link.target:
            loops.append(link)
        else:
            source, target = paths[link.source], paths[link.target]
            depth, level = 0, page
            while depth < min(len(source), len(target)) and source[depth] is target[depth]:
                level = source[depth].inner or level
                depth += 1
            if depth < min(len(source), len(target)):
                between[level].append(_Crossing(link, index, source[depth:], target[depth:]))
            elif link.is_visible:
                inward.append(_Crossing(link, index, source[depth - 1 :], target[depth - 1 :]))
    _choose_frames(page, between)
    for key, own in loops_by_box(loops).items():
        _add_loops(nesting, paths[key], own, problem.links)
    for row in problem.same_rows:
        _add_row(page, [paths[box_id] for box_id in row if box_id in paths])
    ways_back = _ways_back(problem) if len(between) > 1 else set()
    for level in page.walk():
        if level in between:
            _add_strands(level, between[level], ways_back, nesting)
    for crossing in inward:
        nesting.strands[crossing.link] = _from_own_border(crossing)
    return nesting


def _build_levels(problem: Problem, page: Level) -> dict[str, list[Item]]:
    """For each box but the lanes, the items from the page's level down to its own."""
    paths: dict[str, list[Item]] = {}
    homes: dict[str | None, tuple[Level, list[Item], int | None]] = {None: (page, [], None)}
    for index, box in enumerate(problem.boxes.values()):
        level, path, lane = homes[box.parent]
        if box.is_lane and lane is None:
            homes[box.id] = (level, path, len(level.lanes))
            level.lanes.append(box)
            continue
        item = Item(
            Kind.CONTAINER if box.is_container else Kind.NODE, index, -1 if lane is None else lane, box
        )
        level.items.append(item)
        paths[box.id] = [*path, item]
        if box.is_container:
            item.inner = Level(level.frame)
            homes[box.id] = (item.inner, paths[box.id], None)
    for level in page.walk():
        for item in level.items:
            if item.band < 0:
                item.band = len(level.lanes)  # beside the last lane
    return paths


def _choose_frames(page: Level, between: dict[Level, list[_Crossing]]) -> None:
    """A direction says how links run. Without links inside, the content stands across the outer flow."""
    for level in page.walk():
        for item in level.items:
            if item.inner and item.box:
                own = item.box.direction if item.inner in between or item.inner.lanes else None
                item.inner.frame = FRAMES[own] if own else level.frame


def _add_loops(nesting: Nesting, path: list[Item], loops: list[Link], links: list[Link]) -> None:
    item, level = path[-1], (path[-2].inner if len(path) > 1 else None) or nesting.page
    assert item.box is not None
    side = loop_side(item.box, Direction.RIGHT if level.frame.is_sideways else Direction.DOWN)
    item.size, reach_px = make_room(item.box, loops, side)
    if side is level.frame.high:
        item.loop_px = reach_px
        nesting.loops[item.box.id] = loops
    else:  # a caption is in the way, so the loops take a face, and its other links must make way
        item.end_loop_px = reach_px
        nesting.left_over += (link for link in links if item.box.id in (link.source, link.target))


def _add_row(page: Level, paths: list[list[Item]]) -> None:
    """Boxes in different containers put those containers in one row."""
    level, depth = page, 0
    while len(paths) > 1:
        items = list(dict.fromkeys(path[depth] for path in paths))
        if len(items) > 1:
            level.rows.append(items)
            return
        level, depth = items[0].inner or level, depth + 1
        paths = [path for path in paths if len(path) > depth]


def row_leaders(level: Level) -> dict[Item, int]:
    """A number for each item, shared by the items of a row."""
    numbers = {item: at for at, item in enumerate(level.items)}
    if not level.rows:
        return numbers
    groups = Groups(len(numbers))
    for first, *rest in level.rows:
        for item in rest:
            groups.unite(numbers[first], numbers[item])
    return {item: groups.find(at) for item, at in numbers.items()}


def _ways_back(problem: Problem) -> set[Link]:
    """The links that close a cycle. One level alone may not see it, if the cycle leaves its container."""
    numbers = {key: at for at, key in enumerate(problem.boxes)}
    pairs = {
        link: (numbers[link.source], numbers[link.target])
        for link in problem.links
        if link.source != link.target
    }
    backward = backward_pairs(len(numbers), list(pairs.values()))
    return {link for link, pair in pairs.items() if pair in backward}


def _add_strands(level: Level, crossings: list[_Crossing], ways_back: set[Link], nesting: Nesting) -> None:
    leaders = row_leaders(level)
    pairs = [(leaders[crossing.to_source[0]], leaders[crossing.to_target[0]]) for crossing in crossings]
    turned = [
        crossing.link in ways_back and len(crossing.to_source) == len(crossing.to_target) == 1
        for crossing in crossings
    ]
    pairs = [(b, a) if is_turned else (a, b) for (a, b), is_turned in zip(pairs, turned, strict=True)]
    backward = backward_pairs(len(level.items), [pair for pair in pairs if pair[0] != pair[1]])
    for crossing, pair, is_turned in zip(crossings, pairs, turned, strict=True):
        link, source, target = crossing.link, crossing.to_source[0], crossing.to_target[0]
        if pair[0] == pair[1]:
            level.flat_links.append((link, source, target))
            nesting.left_over.append(link)
            continue
        strand = _strand(level, crossing, source, target, (pair in backward) != is_turned)
        strand.min_ranks, strand.label = link.min_ranks, link.label
        if link.is_visible:
            outward = _descend(level, crossing, strand, crossing.to_source, is_source=True)
            inward = _descend(level, crossing, strand, crossing.to_target, is_source=False)
            nesting.strands[link] = [*reversed(outward), strand, *inward]


def _strand(level: Level, crossing: _Crossing, source: Item, target: Item, is_reversed: bool) -> Strand:
    upper, lower = (target, source) if is_reversed else (source, target)
    strand = Strand(crossing.link, crossing.index, upper, lower, is_reversed)
    level.strands.append(strand)
    return strand


def _descend(
    level: Level, crossing: _Crossing, strand: Strand, path: list[Item], is_source: bool
) -> list[Strand]:
    """Carry a strand that ends at the container `path[0]` on to the last item of the path."""
    if len(path) == 1 or not (inner := path[0].inner):
        return []
    is_upper = strand.upper is path[0]
    gate, onward = _through_gate(
        inner, crossing, level.frame.end if is_upper else level.frame.start, path[1], is_source
    )
    if is_upper:
        strand.upper_gate = gate
    else:
        strand.lower_gate = gate
    return [onward, *_descend(inner, crossing, onward, path[1:], is_source)]


def _through_gate(
    level: Level, crossing: _Crossing, side: Side, item: Item, is_source: bool
) -> tuple[Item, Strand]:
    """A gate in the level's border, and the strand between it and `item`."""
    frame = level.frame
    if side in (frame.start, frame.end):
        gate = Item(Kind.GATE, crossing.index, item.band)
        is_reversed = is_source == (side is frame.start)
    else:
        gate = Item(Kind.FLANK, crossing.index, LOW_FLANK if side is frame.low else HIGH_FLANK)
        is_reversed = False
    gate.side = side
    level.gates.append(gate)
    source, target = (item, gate) if is_source else (gate, item)
    return gate, _strand(level, crossing, source, target, is_reversed)


def _from_own_border(crossing: _Crossing) -> list[Strand]:
    """A link between a container and something inside it."""
    is_source = len(crossing.to_source) > 1
    container, *path = crossing.to_source if is_source else crossing.to_target
    level = container.inner
    assert level is not None
    _, strand = _through_gate(
        level, crossing, level.frame.end if is_source else level.frame.start, path[0], is_source
    )
    strand.label = crossing.link.label
    strands = [strand, *_descend(level, crossing, strand, path, is_source)]
    return strands[::-1] if is_source else strands
