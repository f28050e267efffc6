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
from converter.layout.layered.graph import Item, Kind, Layer, Part, Step, Strand
from converter.layout.layered.sizes import measure
from converter.layout.layered.solver import Gap, Solver, least_positions
from converter.layout.layered.wishes import BRANCH_WEIGHT, CHAIN_WEIGHT, bundle_offsets, forks, weight_of
from converter.layout.model import CLEARANCE_PX, CONTAINER_PADDING_PX, LINE_GAP_PX, TITLE_INDENT_PX, Size

_PAGE_PX: Final = 1200
_LONGEST_RUN: Final = 5  # layers; in a deep drawing, unbendable lines would make it a staircase
_MANY_RUNS: Final = 200
_LOOSENING: Final = 6
_LABEL_GAP_PX: Final = 8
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
                    for pair in forks(item, down) if item.box else ():
                        self._centre(pair, down)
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
        low = min([item.x - item.before for item in items] + edges)
        for item in items:
            item.x -= low
        for layer in part.layers:
            _reach_out(layer)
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
        lows, highs = (
            [self._low(layer[0]) for layer in part.layers],
            [self._high(layer[-1]) for layer in part.layers],
        )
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
        self._keep(*sides, breadth, _STRETCH_WEIGHT)
        if gates and (title_px := item.box.title.width):
            lines = [self._at(gate) - self._at(sides[0]) for gate in gates]
            before = bisect_left(lines, title_indent(title_px, lines, breadth))
            a, b = [sides[0], *gates, sides[1]][before : before + 2]
            self._keep(a, b, min(self._at(b) - self._at(a), title_px + 2 * TITLE_INDENT_PX))
        _set_breadth(item, part, breadth)

    def squeeze(self, part: Part) -> None:
        """A drawing that outgrows a page gives up some straightness and symmetry to stay compact."""
        lows, highs = (
            [self._low(layer[0]) for layer in part.layers],
            [self._high(layer[-1]) for layer in part.layers],
        )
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
        runs, count = _straight_runs(part.layers, len(part.items))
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
        neighbours = [(a, b, linked.get((a, b)) or self._clearance(a, b)) for a, b in pairs.values()]
        lane_gaps = _lane_gaps(part, runs, count)
        gaps = [(runs[a], runs[b], a.after + gap + b.before) for a, b, gap in neighbours] + lane_gaps
        total = count + len(part.level.lanes) + bool(part.level.lanes)
        packed = least_positions(total, gaps), least_positions(total, [(b, a, gap) for a, b, gap in gaps])
        # The solver is quicker if nothing touches at the start, but only a connected part closes up again.
        loosening = _LOOSENING if count > _MANY_RUNS and part is not part.level.wired else 1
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
        for edge, breadth in zip(edges, _lane_breadths(part), strict=False):
            self.solver.keep_apart(edge, edge + 1, breadth, CHAIN_WEIGHT)
        for item in (item for layer in part.layers for item in layer):
            self._keep((edges[item.band], 0), self._low(item), _lane_padding(item))
            if item.box:  # without a better reason, the boxes of a lane stand in one line
                if above := latest.get(item.band):
                    self._spring(self._middle(above), self._middle(item), 0, BRANCH_WEIGHT - 1)
                latest[item.band] = item
            if item.band + 1 < len(edges):
                self._keep(self._high(item), (edges[item.band + 1], 0), _lane_padding(item))

    def _clearance(self, a: Item, b: Item) -> int:
        if a.box and b.box:
            return self.node_gap_px
        if a.box or b.box:
            return CLEARANCE_PX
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

    def _centre(self, pair: tuple[Step, Step], down: bool) -> None:
        near = [
            self._middle(host)
            if (host := (step.upper if down else step.lower).host)
            else self._end(step, down)
            for step in pair
        ]
        far = [self._end(step, not down) for step in pair]
        half = (self._at(far[1]) - self._at(far[0]) - self._at(near[1]) + self._at(near[0]) + 1) // 2
        self._spring(far[0], near[0], half, _CENTRING_WEIGHT)
        self._spring(near[1], far[1], half, _CENTRING_WEIGHT)


def _reach_out(layer: Layer) -> None:
    """Where nothing is in the way, an elbow moves out to its strand, even into another lane."""
    for pos, elbow in enumerate(layer):
        if elbow.kind is Kind.ELBOW and elbow.host:
            step = (elbow.ups or elbow.downs)[0]
            far = step.upper if elbow.ups else step.lower
            outward = 1 if elbow.x > elbow.host.x else -1
            if far.inner or (far.x - elbow.x) * outward <= 0:
                continue
            other = layer[pos + outward] if 0 <= pos + outward < len(layer) else None
            if (
                not other
                or (other.x - far.x) * outward
                >= (other.before if outward > 0 else other.after) + CLEARANCE_PX
            ):
                elbow.x = far.x


def _set_breadth(item: Item, part: Part, breadth: int) -> None:
    frame = part.level.frame
    item.size = frame.turn(Size(breadth, frame.turn(item.size).height))
    measure(item, frame)


def _lane_breadths(part: Part) -> list[int]:
    frame = part.level.frame
    return [
        max(lane.title.width + 2 * TITLE_INDENT_PX, frame.turn(lane.size).width) for lane in part.level.lanes
    ]


def _lane_padding(item: Item) -> int:
    return CONTAINER_PADDING_PX if item.box else LINE_GAP_PX


def _lane_gaps(part: Part, runs: dict[Item, int], first_edge: int) -> list[Gap]:
    gaps = [(first_edge + band, first_edge + band + 1, px) for band, px in enumerate(_lane_breadths(part))]
    for item, run in runs.items() if gaps else ():
        gaps.append((first_edge + item.band, run, _lane_padding(item) + item.before))
        if item.band < len(part.level.lanes):
            gaps.append((run, first_edge + item.band + 1, _lane_padding(item) + item.after))
    return gaps


def _straight_runs(layers: list[Layer], box_count: int) -> tuple[dict[Item, int], int]:
    """A number for each item, shared down a strand for as long as it crosses no other such run."""
    runs: dict[Item, int] = {}
    count = 0
    longest = max(
        _LONGEST_RUN, sum(map(len, layers)) // max(box_count, 1)
    )  # so that runs stay about as few as boxes
    longest = longest if len(layers) > 3 * _LONGEST_RUN else len(layers)
    for layer in layers:
        last_pos = -1
        for item in layer:
            above = item.ups[0].upper if item.ups and not item.box else None
            if (
                above
                and not above.box
                and item.rank % longest
                and above.band == item.band
                and above.pos > last_pos
            ):
                last_pos = above.pos
                runs[item] = runs[above]
            else:
                runs[item] = count
                count += 1
    return runs, count
