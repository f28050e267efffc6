"""Places items across the flow: long strands and the main path straight, and forks centred.

The content of an elastic container is placed first and alone. It then stays in the same programme while the
level outside is placed, so that the container may stretch where that straightens the lines through it.
"""

from bisect import bisect_left
from itertools import pairwise
from math import isqrt
from typing import Final

from converter.geometry import Side, even
from converter.layout.layered.containers import pad_height, pad_width, title_indent
from converter.layout.layered.graph import Item, Kind, Part, Step, Strand
from converter.layout.layered.lanes import centre_in_lanes, lane_breadths, lane_gaps, lane_padding
from converter.layout.layered.sides import reach_out
from converter.layout.layered.sizes import measure
from converter.layout.layered.solver import Solver, least_positions
from converter.layout.layered.wishes import (
    BRANCH_WEIGHT,
    CHAIN_WEIGHT,
    bundle_offsets,
    forks,
    straight_runs,
    weight_of,
)
from converter.layout.model import CLEARANCE_PX, LINE_GAP_PX, TITLE_INDENT_PX, Size

_PAGE_PX: Final = 1200
_RUNS_TO_LOOSEN: Final = range(200, 4000)
_LOOSENING: Final = 6
_LABEL_GAP_PX: Final = 8
_OFF_CENTRE_PX: Final = 60
_CENTRING_WEIGHT: Final = 12
_STRETCH_WEIGHT: Final = 10

Anchor = tuple[int, int]
"""A position in the solver, and an offset from it."""


def place_across(part: Part, node_gap_px: int) -> None:
    """Ensures: each item has its x, clear of its neighbours, and each part its breadth from 0."""
    if len(part.items) == 1 and not part.level.lanes:
        item = part.items[0]
        item.x, part.breadth = item.before, item.before + item.after
        return
    placement = _Placement(node_gap_px)
    placement.place(part)
    placement.squeeze(part)
    placement.read_out(part)


class _Placement:
    def __init__(self, node_gap_px: int) -> None:
        self.node_gap_px = node_gap_px
        self.solver = Solver()
        self.positions = self.solver.positions
        self.slots: dict[Item, int] = {}  # an elastic container's is its low side, and the next its high side
        self.contents: dict[Item, range] = {}  # the slots in and of each elastic container
        self.lane_edges = range(0)
        self.bundles: dict[Strand, int] = {}

    def place(self, part: Part) -> None:
        for item in part.items:
            if item.inner and item.inner.is_elastic and item.inner.wired:
                first = len(self.positions)
                self.place(item.inner.wired)
                self._enclose(item, item.inner.wired)
                self.contents[item] = range(first, len(self.positions))
        self.bundles |= bundle_offsets(part)
        self._add_gaps(part)
        self._add_springs(part)
        self.solver.solve()
        # From the leaves in, as a tidy tree is built: each fork keeps the spread that its branches need.
        for down, layers in ((True, part.layers[::-1]), (False, part.layers)):
            for layer in layers:
                for item in layer:
                    for steps in forks(item, down) if item.box else ():
                        self._centre(steps, down)
                self.solver.solve()

    def read_out(self, part: Part) -> int:
        """Give the items their x from the part's low side, and return where that side is."""
        items = [item for layer in part.layers for item in layer]
        for item in items:
            item.x = self.positions[self.slots[item]]
            if item.inner and item.inner.wired and item in self.contents:
                item.inner.lead_px = self.read_out(item.inner.wired) - item.x
                _set_breadth(item, part, even(self.positions[self.slots[item] + 1] - item.x))
                item.x += item.before
        edges = [self.positions[slot] for slot in self.lane_edges] if part.level.lanes else []
        centre_in_lanes(items, edges)
        low = min([item.x - item.before for item in items] + edges)
        for item in items:
            item.x -= low
        for layer in part.layers:
            reach_out(layer)
        part.lane_edges = [x - low for x in edges]
        part.breadth = max([item.x + item.after for item in items] + part.lane_edges)
        return low

    def _low(self, item: Item) -> Anchor:
        return self.slots[item], 0 if item in self.contents else -item.before

    def _high(self, item: Item) -> Anchor:
        return (
            (self.slots[item] + 1, item.loop_px) if item in self.contents else (self.slots[item], item.after)
        )

    def _middle(self, item: Item) -> Anchor:
        return self.slots[item], item.before if item in self.contents else 0

    def _at(self, anchor: Anchor) -> int:
        return self.positions[anchor[0]] + anchor[1]

    def _keep(self, a: Anchor, b: Anchor, gap: int, pull: int = 0) -> None:
        self.solver.keep_apart(a[0], b[0], gap + a[1] - b[1], pull)

    def _spring(self, a: Anchor, b: Anchor, gap: int, weight: int) -> None:
        if a[0] != b[0]:
            self.solver.spring(a[0], b[0], gap + a[1] - b[1], weight)

    def _enclose(self, item: Item, part: Part) -> None:
        """Put the container's sides around its placed content, with room for the title among the gates."""
        assert item.box is not None
        level = part.level
        layers = [layer for layer in part.layers if layer]
        if not layers:  # it has only empty lanes
            return
        lows, highs = [self._low(layer[0]) for layer in layers], [self._high(layer[-1]) for layer in layers]
        low, high = min(map(self._at, lows)), max(map(self._at, highs))
        content_px = high - low
        if len(level.parts) > 1:
            content_px += self.node_gap_px + level.frame.turn(level.loose_size).width
        gates = sorted((self._middle(gate) for gate in level.gates if gate.side is Side.TOP), key=self._at)
        if level.frame.is_sideways:
            lead, breadth = pad_height(item, content_px, True)
        else:
            lead, breadth = pad_width(item, content_px, [self._at(gate) - low for gate in gates], True)
        slot = self.slots[item] = self.solver.add_positions([low - lead, low - lead + breadth])
        sides = (slot, 0), (slot + 1, 0)
        for anchor in lows:
            self._keep(sides[0], anchor, lead)
        for anchor in highs:
            self._keep(anchor, sides[1], breadth - lead - (high - low))
        _, least = pad_height(item, 0, True) if level.frame.is_sideways else pad_width(item, 0, [], True)
        self._keep(*sides, least, _STRETCH_WEIGHT)
        if gates and (title_px := item.box.title.width):
            lines = [self._at(gate) - self._at(sides[0]) for gate in gates]
            before = bisect_left(lines, title_indent(title_px, lines, breadth))
            a, b = [sides[0], *gates, sides[1]][before : before + 2]
            self._keep(a, b, min(self._at(b) - self._at(a), title_px + 2 * TITLE_INDENT_PX))
        _set_breadth(item, part, breadth)

    def squeeze(self, part: Part) -> None:
        """A drawing that outgrows a page gives up some straightness and symmetry to stay compact."""
        layers = [layer for layer in part.layers if layer]
        if not layers:  # it has only empty lanes
            return
        lows, highs = [self._low(layer[0]) for layer in layers], [self._high(layer[-1]) for layer in layers]
        low, high = min(map(self._at, lows)), max(map(self._at, highs))
        if high - low <= _PAGE_PX:
            return
        slot = self.solver.add_positions([low, high])
        for anchor in lows:
            self._keep((slot, 0), anchor, 0)
        for anchor in highs:
            self._keep(anchor, (slot + 1, 0), 0)
        self.solver.keep_apart(slot, slot + 1, _PAGE_PX, 2 * isqrt(len(self.slots)))
        self.solver.solve()

    def _add_gaps(self, part: Part) -> None:
        """Start midway between the tightest packings to either side, with containers as they are."""
        runs, count = straight_runs(part.layers, len(part.items))
        linked = {
            pair: max(self.node_gap_px, part.level.frame.turn(link.label).width + 2 * CLEARANCE_PX)
            for link, a, b in part.level.flat_links
            if link.label
            for pair in ((a, b), (b, a))
        }
        # Two lines that run side by side for many layers need their gap only once.
        pairs = {
            (runs[a], runs[b], a.after, b.before, a.kind is Kind.LINE, b.kind is Kind.LINE): (a, b)
            for layer in part.layers
            for a, b in pairwise(layer)
        }
        neighbours = [
            (a, b, linked.get((a, b)) or self._clearance(a, b, part.level.frame.low))
            for a, b in pairs.values()
        ]
        gaps = [(runs[a], runs[b], a.after + gap + b.before) for a, b, gap in neighbours] + lane_gaps(
            part, runs, count
        )
        total = count + len(part.level.lanes) + bool(part.level.lanes)
        packed = least_positions(total, gaps), least_positions(total, [(b, a, gap) for a, b, gap in gaps])
        loosening = _loosening(part, count)
        first = self.solver.add_positions(
            [loosening * (low - high) // 2 for low, high in zip(*packed, strict=True)]
        )
        for item, run in runs.items():
            if slots := self.contents.get(item):
                by = self.positions[first + run] - self._at(self._middle(item))
                self.positions[slots.start : slots.stop] = [
                    x + by for x in self.positions[slots.start : slots.stop]
                ]
            else:
                self.slots[item] = first + run
        for a, b, gap in neighbours:
            self._keep(self._high(a), self._low(b), gap)
            is_unlinked = a.box and b.box and not ((a.ups or a.downs) and (b.ups or b.downs))
            if a.host is b or b.host is a or is_unlinked:
                self._spring(self._high(a), self._low(b), 0, 1)
        if part.level.lanes:
            self._add_lanes(part, range(first + count, first + total))

    def _add_lanes(self, part: Part, edges: range) -> None:
        self.lane_edges = edges
        latest: dict[int, Item] = {}
        for edge, breadth in zip(edges, lane_breadths(part), strict=False):
            self.solver.keep_apart(edge, edge + 1, breadth, CHAIN_WEIGHT)
        for item in (item for layer in part.layers for item in layer):
            self._keep((edges[item.band], 0), self._low(item), lane_padding(item))
            if item.box:  # without a better reason, the boxes of a lane stand in one line
                if above := latest.get(item.band):
                    self._spring(self._middle(above), self._middle(item), 0, BRANCH_WEIGHT - 1)
                latest[item.band] = item
            if item.band + 1 < len(edges):
                self._keep(self._high(item), (edges[item.band + 1], 0), lane_padding(item))

    def _clearance(self, a: Item, b: Item, side: Side) -> int:
        if a.box and b.box:
            return self.node_gap_px
        if a.box or b.box:
            box = a if a.box else b
            return box.end_room(side).leg_px if box.elbows else CLEARANCE_PX
        if a.kind is Kind.LABEL or b.kind is Kind.LABEL:
            return max(_LABEL_GAP_PX, LINE_GAP_PX - a.after - b.before)
        return LINE_GAP_PX

    def _end(self, step: Step, at_top: bool) -> Anchor:
        item, gate, other = (
            (step.upper, step.upper_gate, step.lower) if at_top else (step.lower, step.lower_gate, step.upper)
        )
        if gate:
            return (
                (self.slots[gate], 0)
                if item in self.contents
                else (self.slots[item], gate.offset - item.before)
            )
        if item.kind is Kind.NODE:
            port = item.exit_px if at_top else item.entry_px
            return self.slots[item], port if other.box else port + self.bundles.get(step.strand, 0)
        return self._middle(item)

    def _add_springs(self, part: Part) -> None:
        slots = self.slots
        for strand in part.strands:
            if not strand.link.is_visible and strand.lower.box:
                self._spring(self._middle(strand.upper), self._middle(strand.lower), 0, BRANCH_WEIGHT)
            for step in strand.steps:
                if step.upper in slots and step.lower in slots and slots[step.upper] != slots[step.lower]:
                    self._spring(self._end(step, True), self._end(step, False), 0, weight_of(step))

    def _centre(self, steps: list[Step], down: bool) -> None:
        """On the middle branches, which keeps their lines straight, unless that is far off centre."""
        xs = [self._at(self._end(step, not down)) for step in steps]
        low, high = (len(steps) - 1) // 2, len(steps) // 2
        if abs(xs[0] + xs[-1] - xs[low] - xs[high]) > 2 * _OFF_CENTRE_PX:
            low, high = 0, -1
        near, far = [], []
        for step in (steps[low], steps[high]):
            host = (step.upper if down else step.lower).host
            near.append(self._middle(host) if host else self._end(step, down))
            far.append(self._end(step, not down))
        half = (xs[high] - xs[low] - self._at(near[1]) + self._at(near[0]) + 1) // 2
        self._spring(far[0], near[0], half, _CENTRING_WEIGHT)
        self._spring(near[1], far[1], half, _CENTRING_WEIGHT)


def _loosening(part: Part, run_count: int) -> int:
    """The solver is quicker if nothing touches at the start.

    But the gaps close only in a connected part, and only if the solver finishes within its budget.
    """
    is_sparse = 2 * len(part.strands) <= 3 * len(part.items)
    return _LOOSENING if run_count in _RUNS_TO_LOOSEN and is_sparse and part is not part.level.wired else 1


def _set_breadth(item: Item, part: Part, breadth: int) -> None:
    frame = part.level.frame
    item.size = frame.turn(Size(breadth, frame.turn(item.size).height))
    measure(item, frame)
