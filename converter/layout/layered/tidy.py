"""Brings boxes back into source order wherever that costs no crossing."""

from itertools import pairwise
from typing import Final

from converter.layout.layered.graph import Item, Layer, number
from converter.layout.layered.sweep import Stack, crossings_below, inversions, restore

_WORK: Final = 30_000  # in items visited


def restore_source_order(top: Stack) -> None:
    _Tidier(top).run()


def _disorder(layer: Layer) -> int:
    return inversions(item.index for item in layer if item.box) if len(layer) > 1 else 0


class _Tidier:
    def __init__(self, top: Stack) -> None:
        self.stacks = list(top.walk())
        self.layers = [layer for stack in self.stacks for layer in stack.layers]
        self.crossings = self._count()
        self.work_left = _WORK
        self.size = sum(map(len, self.layers))

    def _count(self) -> dict[int, int]:
        return {id(layer): crossings_below(layer) for layer in self.layers}

    def run(self) -> None:
        for stack in self.stacks:
            self._try_mirror(stack)
        is_progressing = True
        while is_progressing:
            is_progressing = False
            for stack in self.stacks:
                for layer in stack.layers:
                    for a, b in pairwise([item for item in layer if item.box]):
                        if a.index > b.index and a.pos < b.pos and a.band == b.band and self.work_left > 0:
                            is_progressing |= self._try_swap(stack, a, b)

    def _try_mirror(self, stack: Stack) -> None:
        stacks = list(stack.walk())
        layers = [layer for each in stacks for layer in each.layers]
        if self.work_left > 0 and not any(each.has_bands for each in stacks):
            disorder = sum(map(_disorder, layers))
            if disorder > sum(_disorder(layer[::-1]) for layer in layers):
                saved = self._save()
                restore((layer, layer[::-1]) for layer in layers)
                self._mend_and_judge(stack, 0, len(stack.layers) - 1, saved)

    def _try_swap(self, stack: Stack, a: Item, b: Item) -> bool:
        saved = self._save()
        layer = stack.layers[a.rank]
        layer[a.pos], layer[b.pos] = b, a
        number(layer)
        return self._mend_and_judge(stack, a.rank, a.rank, saved)

    def _save(self) -> list[tuple[Layer, Layer]]:
        self.work_left -= 3 * self.size
        return [(layer, layer[:]) for layer in self.layers]

    def _mend_and_judge(self, stack: Stack, first: int, last: int, saved: list[tuple[Layer, Layer]]) -> bool:
        self._publish()
        self._mend_outwards(stack, last, down=True)
        self._mend_outwards(stack, first, down=False)
        crossings = self._count()
        is_better = sum(crossings.values()) <= sum(self.crossings.values()) and (
            sum(_disorder(layer) - _disorder(old) for layer, old in saved if layer != old) < 0
        )
        if is_better:
            self.crossings = crossings
        else:
            restore(saved)
            self._publish()
        return is_better

    def _publish(self) -> None:
        for stack in self.stacks:
            stack.publish_gates()

    def _mend_outwards(self, stack: Stack, rank: int, down: bool) -> None:
        while self._mend(stack, rank, down) and stack.outer:
            outer, container = stack.outer
            stack, rank, down = outer, container.rank, down == stack.flows_like(outer)

    def _mend(self, stack: Stack, rank: int, down: bool) -> bool:
        """Sort the layers beyond `rank` while they have gained crossings; True if that is all of them."""
        for onward in range(rank + 1, len(stack.layers)) if down else range(rank - 1, -1, -1):
            channel = stack.layers[onward - down]
            if crossings_below(channel) <= self.crossings[id(channel)]:
                return False
            stack.sort(stack.layers[onward], down)
            for item in stack.layers[onward]:
                if inner := stack.inner.get(item):
                    inner_down = down == inner.flows_like(stack)
                    entry = 0 if inner_down else len(inner.layers) - 1
                    inner.sweep(range(entry, entry + 1), inner_down)
                    self._mend(inner, entry, inner_down)
        stack.publish_gates()
        return True
