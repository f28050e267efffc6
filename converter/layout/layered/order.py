"""Orders each layer for few crossings."""

from itertools import pairwise

from converter.layout.layered.graph import LOW_FLANK, Item, Kind, Level, Part, Step, keep_order, number
from converter.layout.layered.satellites import join_hosts
from converter.layout.layered.sweep import Stack, crossings_below, outer_key, publish, tied_part


def order_layers(page: Level, seed: int) -> None:
    """Ensures: every layer is numbered and sorted by band."""
    levels = list(page.walk())
    tied = {tied_part(item) for level in levels for item in level.items}
    for level in reversed(levels):
        for part in level.parts:
            _start_in_source_order(part)
            _follow_guides(part)
            if part.strands and part not in tied:
                _untangle(Stack(part), seed)
        _publish_flanks(level)
    for level in levels:
        join_hosts(level)
        _settle_flanks(level)


def _untangle(top: Stack, seed: int) -> None:
    stacks = list(top.walk())
    for stack in stacks:
        stack.publish_gates()
    if any(crossings_below(layer) for stack in stacks for layer in stack.layers):
        from converter.layout.layered.search import reduce_crossings  # most diagrams need neither
        from converter.layout.layered.tidy import restore_source_order

        reduce_crossings(top, seed)
        if not any(stack.has_guides for stack in stacks):
            restore_source_order(top)


def _branches(downs: list[Step]) -> list[Step]:
    """In source order, but the strands that run back or far go outside, shared between both sides."""
    near: list[Step] = []
    far: list[Step] = []
    for step in sorted(downs, key=lambda step: (step.strand.is_reversed, step.strand.lower.index)):
        strand = step.strand
        (far if strand.is_reversed or (len(strand.steps) > 1 and not strand.leads_down) else near).append(
            step
        )
    half = len(far) // 2 if near else 0
    return far[:half] + near + far[half:]


def _start_in_source_order(part: Part) -> None:
    """Depth first, which draws a tree without crossings."""
    seen: dict[Item, int] = {}
    roots = [item for item in part.items if item.box and not any(step.strand.upper.box for step in item.ups)]
    todo = roots[::-1]
    while todo:
        item = todo.pop()
        if item not in seen:
            seen[item] = len(seen)
            downs = _branches(item.downs) if len(item.downs) > 1 else item.downs
            todo += [step.lower for step in reversed(downs)]
    for layer in reversed(part.layers):
        for item in layer:
            if item not in seen:  # it only leads from a gate
                seen[item] = seen[item.downs[0].lower]
        layer.sort(key=lambda item: (item.band, seen[item]))
        number(layer)


def _follow_guides(part: Part) -> None:
    """Start from the order of an earlier drawing. Its boxes keep that order; its lines may change sides."""
    across = int(part.level.frame.is_sideways)
    boxes = [(item, item.box.previous) for item in part.items if item.box and item.box.previous]
    for item, centre in boxes:
        item.guide = centre[across]

    def guide_of(item: Item) -> float | None:
        if item.box or item.kind is Kind.GHOST:
            return item.guide
        strand = (item.ups or item.downs)[0].strand
        if not (route := strand.link.previous):
            return None
        if len(strand.steps) == 1:
            return route.points[0 if (item is strand.lower) != strand.is_reversed else -1][across]
        return max(pairwise(route.points), key=lambda ends: abs(ends[0][1 - across] - ends[1][1 - across]))[
            0
        ][across]

    for layer in part.layers if boxes else ():
        keep_order(layer, guide_of)
        number(layer)


def _inner_key(flank: Item) -> float:
    if flank.downs:
        return flank.downs[0].lower.pos + flank.downs[0].lower_shift
    return flank.ups[0].upper.pos + flank.ups[0].upper_shift


def _outermost_is_latest(flank: Item) -> int:
    """1 if, of two nested flank strands, the one at the higher position lies later in the flow; else -1."""
    return -1 if (flank.band == LOW_FLANK) == bool(flank.downs) else 1


def _publish_flanks(level: Level) -> None:
    """Flanks lie along their side in the order of their channels. Those of one node may yet change places."""
    places = {
        gate: (gate.rank - bool(gate.ups), bool(gate.downs), _outermost_is_latest(gate) * _inner_key(gate))
        for gate in level.gates
        if gate.kind is Kind.FLANK
    }
    in_order = sorted(set(places.values()), reverse=level.frame.is_backwards)
    fractions = {place: (at + 1) / (len(in_order) + 1) for at, place in enumerate(in_order)}
    for gate, place in places.items():
        publish(gate, fractions[place])


def _settle_flanks(level: Level) -> None:
    if not level.wired or all(gate.kind is Kind.GATE for gate in level.gates):
        return
    flow = -1 if level.frame.is_backwards else 1

    def key(item: Item) -> tuple[int, float, float]:
        if item.kind is Kind.FLANK:
            return item.band, _inner_key(item), flow * _outermost_is_latest(item) * outer_key(item)
        return item.band, item.pos, 0

    for layer in level.wired.layers:
        layer.sort(key=key)
        number(layer)
