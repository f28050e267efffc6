"""Barycentre sweeps that pass through containers, and the crossing count that judges them."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from converter.layout.layered.graph import Item, Kind, Layer, Part, keep_order, number


def inversions(keys: Iterable[float]) -> int:
    seen: list[float] = []
    count = 0
    for key in keys:
        if not seen or seen[-1] <= key:
            seen.append(key)
        else:
            at = bisect_right(seen, key)
            count += len(seen) - at
            seen.insert(at, key)
    return count


def crossings_below(layer: Layer) -> int:
    if len(layer) == 1 and not layer[0].inner:
        return 0
    keys: list[float] = []
    for item in layer:
        downs = item.downs
        if len(downs) == 1:
            keys.append(downs[0].lower.pos + downs[0].lower_shift)
        elif item.inner:
            keys += [key for _, key in sorted([(s.upper_shift, s.lower.pos + s.lower_shift) for s in downs])]
        elif downs:
            keys += sorted([step.lower.pos + step.lower_shift for step in downs])
    return inversions(keys)


def tied_part(item: Item) -> Part | None:
    """The part inside a container whose order depends on the order outside, as it flows on the same axis."""
    inner = item.inner
    if inner and any(gate.kind is Kind.GATE and gate.outer for gate in inner.gates):
        return inner.wired
    return None


def outer_key(gate: Item) -> float:
    """Where the strand that passes a gate goes next, one level up."""
    step = gate.outer
    if not step:
        return gate.pos
    return step.lower.pos + step.lower_shift if step.upper_gate is gate else step.upper.pos + step.upper_shift


def publish(gate: Item, fraction: float) -> None:
    """Tell the outer level how far along its side a gate lies."""
    if step := gate.outer:
        if step.upper_gate is gate:
            step.upper_shift = fraction - 0.5
        else:
            step.lower_shift = fraction - 0.5


def restore(orders: Iterable[tuple[Layer, Layer]]) -> None:
    for layer, order in orders:
        layer[:] = order
        number(layer)


class Stack:
    """A part with the parts that are tied to it, which are ordered as one."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self.layers = part.layers
        self.inner = {item: Stack(tied) for item in part.items if (tied := tied_part(item))}
        self.gate_layers = [
            layer
            for layer in (part.layers[0], part.layers[-1])
            if any(item.kind is Kind.GATE and item.outer for item in layer)
        ]
        self.has_guides = any(item.guide is not None for item in part.items)
        self.has_bands = any(item.band for item in part.items)
        self.outer: tuple[Stack, Item] | None = None  # with the container that holds this one
        for item, stack in self.inner.items():
            stack.outer = (self, item)

    def walk(self) -> Iterator["Stack"]:
        yield self
        for stack in self.inner.values():
            yield from stack.walk()

    def within(self, ranks: range) -> list["Stack"]:
        """The stacks at any depth inside the containers of these layers."""
        return [deeper for item, stack in self.inner.items() if item.rank in ranks for deeper in stack.walk()]

    def flows_like(self, other: "Stack") -> bool:
        return self.part.level.frame is other.part.level.frame

    def crossings_outside(self) -> int:
        """One level up, among the strands that pass the gates."""
        return sum(inversions(outer_key(gate) for gate in layer if gate.outer) for layer in self.gate_layers)

    def publish_gates(self) -> None:
        for layer in self.gate_layers:
            for gate in layer:
                publish(gate, (gate.pos + 1) / (len(layer) + 1))

    def sweep(self, ranks: range, down: bool) -> None:
        """Sort each of these layers by the one before it, and carry the sweep through its containers."""
        entry = self.layers[0 if down else -1]
        for rank in ranks if down else reversed(ranks):
            layer = self.layers[rank]
            if len(layer) > 1 and layer is not entry:
                self.sort(layer, down)
            elif len(layer) > 1 and layer[0].kind is Kind.GATE:
                layer.sort(key=lambda gate: (gate.band, outer_key(gate)))
                number(layer)
            if self.inner:
                for item in layer:
                    if stack := self.inner.get(item):
                        stack.sweep(range(len(stack.layers)), down == stack.flows_like(self))
        self.publish_gates()

    def sort(self, layer: Layer, down: bool) -> None:
        keyed: list[tuple[float, int, Item]] = []
        loose: list[Item] = []
        for item in layer:
            steps = item.ups if down else item.downs
            if not steps:
                loose.append(item)
                continue
            total = 0.0
            if down:
                for step in steps:
                    total += step.upper.pos + step.upper_shift
            else:
                for step in steps:
                    total += step.lower.pos + step.lower_shift
            keyed.append((total / len(steps), item.pos, item))
        keyed.sort()
        layer[:] = [item for _, _, item in keyed]
        for item in loose:
            layer.insert(item.pos, item)
        if self.has_bands:
            layer.sort(key=lambda item: item.band)
        self.settle(layer)

    def settle(self, layer: Layer) -> None:
        """Number a layer that is sorted by band, with the guided boxes put back in their order."""
        if self.has_guides:
            keep_order(layer, lambda item: item.guide)
        number(layer)
