"""Places items across the flow: long strands and the main path straight, and forks centred."""

from bisect import bisect_left, insort
from collections import defaultdict
from itertools import pairwise
from typing import Final

from converter.geometry import even
from converter.layout.layered.graph import Item, Kind, Layer, Part, Step, Strand
from converter.layout.layered.sizes import port_span
from converter.layout.layered.solver import Gap, Solver, least_positions
from converter.layout.model import CLEARANCE_PX, CONTAINER_PADDING_PX, LINE_GAP_PX, TITLE_INDENT_PX

_LABEL_GAP_PX: Final = 8
_CONTAINER_GAP_PX: Final = 30

_FAN_WEIGHT: Final = 2  # a step among others at both its ends
_BRANCH_WEIGHT: Final = 4  # alone, or leading, at one end
_CHAIN_WEIGHT: Final = 16  # at both
_CENTRING_WEIGHT: Final = 12

Anchor = tuple[int, int]
"""A position in the solver, and an offset from it."""


def place_across(part: Part, node_gap_px: int) -> None:
    """Ensures: each item has its x, clear of its neighbours, and the part its breadth from 0."""
    items = [item for layer in part.layers for item in layer]
    if len(items) > 1 or part.level.lanes:
        _Placement(part, node_gap_px).solve()
    left = min([item.x - item.before for item in items] + part.lane_edges)
    for item in items:
        item.x -= left
    part.lane_edges = [x - left for x in part.lane_edges]
    part.breadth = max([item.x + item.after for item in items] + part.lane_edges)


class _Placement:
    def __init__(self, part: Part, node_gap_px: int) -> None:
        self.part = part
        self.node_gap_px = node_gap_px
        self.slots, self.count = _straight_runs(part.layers)
        self.first_lane_edge = self.count
        self.count += len(part.level.lanes) + bool(part.level.lanes)
        self.bundles = _bundle_offsets(part)

    def solve(self) -> None:
        gaps = self._gaps()
        packed_low = least_positions(self.count, gaps)
        packed_high = least_positions(self.count, [(b, a, gap) for a, b, gap in gaps])
        solver = Solver([(low - high) // 2 for low, high in zip(packed_low, packed_high, strict=True)])
        for a, b, gap in gaps:
            solver.keep_apart(a, b, gap)
        self._add_springs(solver)
        solver.solve()
        self._centre_forks(solver)
        for item, slot in self.slots.items():
            item.x = solver.positions[slot]
        self.part.lane_edges = solver.positions[self.first_lane_edge :]

    def _gaps(self) -> list[Gap]:
        level, slots = self.part.level, self.slots
        linked = {
            pair: max(self.node_gap_px, level.frame.turn(link.label).width + 2 * CLEARANCE_PX)
            for link, a, b in level.flat_links
            if link.label
            for pair in ((a, b), (b, a))
        }
        gaps = [
            (slots[a], slots[b], a.after + (linked.get((a, b)) or self._clearance(a, b)) + b.before)
            for layer in self.part.layers
            for a, b in pairwise(layer)
        ]
        for band, lane in enumerate(level.lanes):
            edge = self.first_lane_edge + band
            breadth = max(lane.title.width + 2 * TITLE_INDENT_PX, level.frame.turn(lane.size).width)
            gaps.append((edge, edge + 1, breadth))
        for item, slot in slots.items() if level.lanes else ():
            edge = self.first_lane_edge + item.band
            padding = CONTAINER_PADDING_PX if item.box else LINE_GAP_PX
            gaps.append((edge, slot, padding + item.before))
            if item.band < len(level.lanes):
                gaps.append((slot, edge + 1, padding + item.after))
        return gaps

    def _clearance(self, a: Item, b: Item) -> int:
        if a.box and b.box:
            return max(self.node_gap_px, _CONTAINER_GAP_PX) if a.inner or b.inner else self.node_gap_px
        if a.box or b.box:
            return CLEARANCE_PX
        if a.kind is Kind.LABEL or b.kind is Kind.LABEL:
            return max(_LABEL_GAP_PX, LINE_GAP_PX - a.after - b.before)
        return LINE_GAP_PX

    def _top(self, step: Step) -> Anchor:
        if gate := step.upper_gate:
            return self.slots[step.upper], gate.offset - self.part.level.frame.turn(step.upper.size).width // 2
        is_bundled = step.upper.box and (step.lower_gate or not step.lower.box)
        return self.slots[step.upper], self.bundles.get(step.strand, 0) if is_bundled else 0

    def _bottom(self, step: Step) -> Anchor:
        if gate := step.lower_gate:
            return self.slots[step.lower], gate.offset - self.part.level.frame.turn(step.lower.size).width // 2
        is_bundled = step.lower.box and (step.upper_gate or not step.upper.box)
        return self.slots[step.lower], self.bundles.get(step.strand, 0) if is_bundled else 0

    def _add_springs(self, solver: Solver) -> None:
        slots = self.slots
        for strand in self.part.strands:
            if not strand.link.is_visible and strand.lower.box:
                solver.spring(slots[strand.upper], slots[strand.lower], 0, _BRANCH_WEIGHT)
            for step in strand.steps:
                if step.upper in slots and step.lower in slots and slots[step.upper] != slots[step.lower]:
                    _align(solver, self._top(step), self._bottom(step), 0, _weight(step))
        for layer in self.part.layers:
            for a, b in pairwise(layer):
                if a.host is b or b.host is a:
                    solver.spring(slots[a], slots[b], 0, 1)
                elif a.box and b.box and not ((a.ups or a.downs) and (b.ups or b.downs)):
                    solver.spring(slots[a], slots[b], 0, 1)
        for edge in range(self.first_lane_edge, self.count - 1):
            solver.spring(edge, edge + 1, 0, _CHAIN_WEIGHT)

    def _centre_forks(self, solver: Solver) -> None:
        """From the leaves in, as a tidy tree is built: each fork keeps the spread that its branches need."""
        for down, layers in ((True, self.part.layers[::-1]), (False, self.part.layers)):
            for layer in layers:
                forks = [(item, pair) for item in layer if item.box and (pair := _middle_branches(item, down))]
                for item, pair in forks:
                    self._centre(solver, item, pair, down)
                if forks:
                    solver.solve()

    def _centre(self, solver: Solver, item: Item, pair: tuple[Step, Step], down: bool) -> None:
        near, far = (self._top, self._bottom) if down else (self._bottom, self._top)
        middle = (self.slots[item], sum(near(step)[1] for step in pair) // 2 if item.inner else 0)
        low, high = far(pair[0]), far(pair[1])
        half = even(solver.positions[high[0]] + high[1] - solver.positions[low[0]] - low[1]) // 2
        _align(solver, low, middle, half, _CENTRING_WEIGHT)
        _align(solver, middle, high, half, _CENTRING_WEIGHT)


def _align(solver: Solver, a: Anchor, b: Anchor, gap: int, weight: int) -> None:
    solver.spring(a[0], b[0], gap + a[1] - b[1], weight)


def _weight(step: Step) -> int:
    strand = step.strand
    leads_down = len(step.upper.downs) == 1 or (strand.leads_down and not step.upper.inner)
    leads_up = len(step.lower.ups) == 1 or (strand.leads_up and not step.lower.inner)
    weight = (_FAN_WEIGHT, _BRANCH_WEIGHT, _CHAIN_WEIGHT)[leads_down + leads_up]
    if strand.is_reversed or strand.steps[0].upper.host or strand.steps[-1].lower.host:
        weight //= 2
    # A line between two equal pulls would stop halfway, and bend twice as often.
    return weight + (step.upper.box is None and step.lower.box is not None)


def _middle_branches(item: Item, down: bool) -> tuple[Step, Step] | None:
    """The two middle steps of an even fork with no main branch, if they lead to what nothing else does."""
    steps = item.downs if down else item.ups
    if not steps and len(item.elbows) == 2:
        steps = [step for elbow in item.elbows for step in (elbow.downs if down else elbow.ups)]
    if len(steps) < 2 or len(steps) % 2:
        return None
    for step in steps:
        if step.strand.is_reversed or (step.strand.leads_down if down else step.strand.leads_up):
            return None
    pair = steps[len(steps) // 2 - 1], steps[len(steps) // 2]
    for step in pair:
        far = step.strand.lower if down else step.strand.upper
        rivals = [other.strand for other in (far.ups if down else far.downs) if not other.strand.is_reversed]
        if Kind.FLANK in (step.upper.kind, step.lower.kind) or far.band != item.band:
            return None
        if any((rival.upper if down else rival.lower) is not item for rival in rivals):
            return None
    return pair


def _straight_runs(layers: list[Layer]) -> tuple[dict[Item, int], int]:
    """A solver position for each item, shared down a strand for as long as it crosses no other such run."""
    slots: dict[Item, int] = {}
    count = 0
    for layer in layers:
        taken: list[int] = []
        for item in layer:
            above = item.ups[0].upper if item.ups and not item.box else None
            is_run = above is not None and not above.box and above.band == item.band and above in slots
            if above and is_run and bisect_left(taken, above.pos) == len(taken):
                insort(taken, above.pos)
                slots[item] = slots[above]
            else:
                slots[item] = count
                count += 1
    return slots, count


def _bundle_offsets(part: Part) -> dict[Strand, int]:
    """Strands between the same two ends, or from one node to the border, spread around the middle."""
    frame = part.level.frame
    bundles: dict[tuple[Item | None, Item | None], list[Strand]] = defaultdict(list)
    for item in part.items:
        for step in item.downs if item.box else ():
            last = step.strand.steps[-1].lower
            bundles[item, last if last.kind is not Kind.GATE else None].append(step.strand)
        for step in item.ups if item.box else ():
            if step.strand.upper.kind is Kind.GATE:
                bundles[None, item].append(step.strand)
    offsets = {}
    for (upper, lower), strands in bundles.items():
        if len(strands) > 1:
            spans = [port_span(end, side) for end, side in ((upper, frame.end), (lower, frame.start)) if end and end.box]
            pitch = max(min(stop - start for start, stop in spans) / (len(strands) + 1), LINE_GAP_PX)
            for at, strand in enumerate(strands):
                offsets[strand] = round((at - (len(strands) - 1) / 2) * pitch)
    return offsets
