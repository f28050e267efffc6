"""Searches for an order with fewer crossings: seeded, and within a budget of work, never of time."""

from random import Random
from typing import Final

from converter.layout.layered.graph import Layer, Step
from converter.layout.layered.reinsertion import Reinserter, grow_tree
from converter.layout.layered.sweep import Stack, crossings_below, restore

_RESTARTS: Final = 4
_MOST_SWEEPS: Final = 8
_PATIENCE: Final = 8  # rounds without progress
_MOVES_PER_CHANNEL: Final = 3
_SHAKE_SHARE: Final = 0.5  # of the moves; the others are reinsertions
_SHAKE_RADIUS: Final = 4  # in layers
_CLIMB_CHANCE: Final = 0.6  # that a shake takes in the level outside
_LARGEST_TREE: Final = 30
_BASE_WORK: Final = 60_000  # in items visited
_WORK_PER_ITEM: Final = 1_500
_AMPLE_WORK: Final = 400_000  # beyond which a large drawing gets less for each item
_LEAST_WORK_PER_ITEM: Final = 150
_WORK_PER_LAYER: Final = 4


def reduce_crossings(top: Stack, seed: int) -> None:
    """Ensures: no more crossings than before."""
    _Search(top, seed).run()


class _Search:
    def __init__(self, top: Stack, seed: int) -> None:
        self.top = top
        self.stacks = list(top.walk())
        self.draw = Random(seed).random  # the one method whose sequence no Python version changes
        self.reinserters: dict[Stack, Reinserter] = {}
        count = sum(len(stack.part.items) for stack in self.stacks)
        self.work_left = _BASE_WORK + min(_WORK_PER_ITEM * count, _AMPLE_WORK + _LEAST_WORK_PER_ITEM * count)

    def run(self) -> None:
        for attempt in range(_RESTARTS):
            if self.work_left <= 0 or not self._shake(
                self.top, range(len(self.top.layers)), attempt > 0, down=attempt % 2 == 0
            ):
                return
        fewest, patience = None, _PATIENCE
        while patience and self.work_left > 0:
            sites = [
                (stack, rank, count)
                for stack in self.stacks
                for rank, layer in enumerate(stack.layers)
                if (count := crossings_below(layer))
            ]
            total = sum(count for _, _, count in sites)
            if not total:
                return
            fewest, patience = (
                (total, _PATIENCE) if fewest is None or total < fewest else (fewest, patience - 1)
            )
            for stack, rank, count in sites:
                for _ in range(min(count, _MOVES_PER_CHANNEL) * (self.work_left > 0)):
                    if self.draw() < _SHAKE_SHARE:
                        self._shake_around(stack, rank)
                    else:
                        self._reinsert_at(stack, rank)

    def _pick(self, count: int) -> int:
        return int(self.draw() * count)

    def _count(self, stack: Stack, layers: list[Layer]) -> int:
        self.work_left -= sum(map(len, layers)) + _WORK_PER_LAYER * len(layers)
        return sum(map(crossings_below, layers)) + stack.crossings_outside()

    def _shake_around(self, stack: Stack, rank: int) -> None:
        while stack.outer and self.draw() < _CLIMB_CHANCE:
            stack, container = stack.outer
            rank = container.rank - self._pick(2)
        first, stop = rank - self._pick(_SHAKE_RADIUS), rank + 2 + self._pick(_SHAKE_RADIUS)
        self._shake(stack, range(max(0, first), min(len(stack.layers), stop)), True, down=self.draw() < 0.5)

    def _shake(self, stack: Stack, ranks: range, scramble: bool, down: bool) -> int:
        """Sweep these layers to and fro, keep the best order seen, and return its crossings."""
        nested = stack.within(ranks)
        layers = stack.layers[ranks.start : ranks.stop] + [layer for each in nested for layer in each.layers]
        counted = layers + stack.layers[max(ranks.start - 1, 0) : ranks.start]
        fewest, best = self._count(stack, counted), [layer[:] for layer in layers]
        if scramble:
            for each in (stack, *nested):
                for layer in each.layers[ranks.start : ranks.stop] if each is stack else each.layers:
                    layer.sort(key=lambda item: (item.band, self.draw()))
                    each.settle(layer)
            for each in nested:
                each.publish_gates()
        # An equally good order of a window is taken too, as it may open a way for the next move.
        allowance = len(ranks) < len(stack.layers)
        before = 0
        for sweeps in range(_MOST_SWEEPS):
            stack.sweep(ranks, down == (sweeps % 2 == 0))
            count = self._count(stack, counted)
            if count < fewest + allowance:
                fewest, best = count, [layer[:] for layer in layers]
            if not count or (sweeps > 1 and count >= before):
                break
            before = count
        restore(zip(layers, best, strict=True))
        for each in (stack, *nested):
            each.publish_gates()
        return fewest

    def _reinsert_at(self, stack: Stack, rank: int) -> None:
        if not (crossed := _crossed_steps(stack.layers[rank])):
            return
        step = crossed[self._pick(len(crossed))]
        tree = grow_tree(
            step.upper if self.draw() < 0.5 else step.lower, self.draw(), _LARGEST_TREE, self.draw
        )
        if not tree:
            return
        first, last = min(item.rank for item in tree), max(item.rank for item in tree)
        counted = stack.layers[max(first - 1, 0) : last + 1]
        before, saved = self._count(stack, counted), [(layer, layer[:]) for layer in counted]
        if stack not in self.reinserters:
            self.reinserters[stack] = Reinserter(stack.layers)
        self.reinserters[stack].reinsert(tree, self.draw)
        self.work_left -= sum(len(stack.layers[item.rank]) for item in tree)
        if self._count(stack, counted) > before:
            restore(saved)
        stack.publish_gates()


def _crossed_steps(layer: Layer) -> list[Step]:
    steps = [step for item in layer for step in item.downs]
    by_top = sorted(steps, key=lambda s: (s.upper.pos + s.upper_shift, s.lower.pos + s.lower_shift))
    by_bottom = sorted(by_top, key=lambda s: s.lower.pos + s.lower_shift)
    return [a for a, b in zip(by_top, by_bottom, strict=True) if a is not b]
