"""Lifts a tree of items out of its layers and puts it back where it crosses the rest least.

A long strand is such a tree, and so is a node with its strands and the branches that hang from it. Sweeps
and swaps cannot move those past an obstacle, because every step of the way is worse. Here the best places
for the whole tree are found at once, by dynamic programming from its leaves in.
"""

from collections.abc import Callable
from itertools import accumulate
from operator import or_
from typing import Final

from converter.layout.layered.graph import Item, Kind, Layer, Step, number
from converter.layout.layered.sweep import outer_key

_REACH: Final = 16  # how many items one move may pass; in a wide layer, a look at all would be too slow

Tree = dict[Item, Step | None]
"""Items with the step to their parent, parents first. No other step joins two of them."""


def grow_tree(root: Item, spread: float, most: int, draw: Callable[[], float]) -> Tree:
    """Takes whole strands and loose ends, no guided box, and a fork with the chance `spread`."""
    if root.guide is not None:
        return {}
    tree: Tree = {root: None}
    todo = [root]
    for item in todo:
        for step in item.ups + item.downs:
            other = step.upper if step.lower is item else step.lower
            if other in tree or other.guide is not None or len(tree) >= most:
                continue
            steps = other.ups + other.downs
            if len(steps) > 2 and draw() >= spread:
                continue
            if sum(each.upper in tree or each.lower in tree for each in steps) == 1:
                tree[other] = step
                todo.append(other)
    return tree


class Reinserter:
    """Sets of steps are bit masks, so the crossings of a new step are one `bit_count`."""

    def __init__(self, layers: list[Layer]) -> None:
        self.layers = layers
        self.bits: dict[Step, int] = {}
        for layer in layers:
            steps = [step for item in layer for step in item.downs]
            self.bits.update((step, 1 << at) for at, step in enumerate(steps))
        bit = self.bits.__getitem__
        self.up_masks = {item: sum(map(bit, item.ups)) for layer in layers for item in layer}
        self.down_masks = {item: sum(map(bit, item.downs)) for layer in layers for item in layer}

    def reinsert(self, tree: Tree, draw: Callable[[], float]) -> None:
        """Crossings within the tree are not seen, so the caller must count to know that nothing got worse."""
        ranks = {item.rank for item in tree}
        windows = {rank: _window([item.pos for item in tree if item.rank == rank]) for rank in ranks}
        rests = {
            rank: [item for item in self.layers[rank][windows[rank]] if item not in tree] for rank in ranks
        }
        lifted = dict.fromkeys(range(min(ranks) - 1, max(ranks) + 1), 0)  # by channel
        for item in tree:
            lifted[item.rank - 1] |= self.up_masks[item]
            lifted[item.rank] |= self.down_masks[item]
        # For each gap in a layer, the remaining steps that end before it.
        ups, downs = {}, {}
        for rank, rest in rests.items():
            passed = self.layers[rank][: windows[rank].start]
            ups[rank] = _running(self.up_masks, passed, rest, lifted[rank - 1])
            downs[rank] = _running(self.down_masks, passed, rest, lifted[rank])

        costs = {item: self._fixed_costs(item, tree, rests[item.rank], ups, downs, lifted) for item in tree}
        options: dict[Item, list[tuple[int, int, int]]] = {}
        for item, step in reversed(tree.items()):
            if step:
                is_below = step.lower is item
                parent = step.upper if is_below else step.lower
                own, theirs = (
                    (ups[item.rank], downs[parent.rank]) if is_below else (downs[item.rank], ups[parent.rank])
                )
                options[item] = choices = _worth_trying(costs[item], own)
                reach = [[cost + (mask ^ other).bit_count() for other in theirs] for cost, mask, _ in choices]
                best = map(min, *reach) if len(reach) > 1 else reach[0]
                costs[parent] = [a + b for a, b in zip(costs[parent], best, strict=True)]

        gaps: dict[Item, int] = {}
        for item, step in tree.items():
            if step:
                is_below = step.lower is item
                parent = step.upper if is_below else step.lower
                other = (downs if is_below else ups)[parent.rank][gaps[parent]]
                totals = [cost + (mask ^ other).bit_count() for cost, mask, _ in options[item]]
                gaps[item] = options[item][_any_least(totals, draw)][2]
            else:
                gaps[item] = _any_least(costs[item], draw)
        mirror = -1 if draw() < 0.3 else 1
        for item in sorted(tree, key=lambda item: (-gaps[item], -mirror * item.pos)):
            rests[item.rank].insert(gaps[item], item)
        for rank, layer in rests.items():
            layer.sort(key=lambda item: item.band)
            self.layers[rank][windows[rank]] = layer
            number(self.layers[rank])

    def _fixed_costs(
        self,
        item: Item,
        tree: Tree,
        rest: Layer,
        ups: dict[int, list[int]],
        downs: dict[int, list[int]],
        lifted: dict[int, int],
    ) -> list[int]:
        """For each gap of its layer, the crossings of the item's steps to what is not lifted."""
        costs = [0] * (len(rest) + 1)
        for step in item.ups:
            if step.upper not in tree:
                before, beside = self._around_top(step)
                keep = ~(beside | lifted[item.rank - 1])
                costs = [
                    c + ((before ^ m) & keep).bit_count() for c, m in zip(costs, ups[item.rank], strict=True)
                ]
        for step in item.downs:
            if step.lower not in tree:
                before, beside = self._around_bottom(step)
                keep = ~(beside | lifted[item.rank])
                costs = [
                    c + ((before ^ m) & keep).bit_count()
                    for c, m in zip(costs, downs[item.rank], strict=True)
                ]
        if item.kind is Kind.GATE and item.outer:
            key = outer_key(item)
            signs = [(outer_key(gate) > key) - (outer_key(gate) < key) for gate in rest]
            costs = [a + b for a, b in zip(costs, accumulate(signs, initial=signs.count(-1)), strict=True)]
        if rest and not rest[0].band == item.band == rest[-1].band:
            first = sum(other.band < item.band for other in rest)
            last = sum(other.band <= item.band for other in rest)
            costs = [cost if first <= gap <= last else cost + 1000 for gap, cost in enumerate(costs)]
        return costs

    def _around_top(self, step: Step) -> tuple[int, int]:
        """The steps that start before this one, and those that start in the same place."""
        upper = step.upper
        before = sum(map(self.down_masks.__getitem__, self.layers[upper.rank][: upper.pos]))
        if not upper.inner:
            return before, self.down_masks[upper]
        before += sum(self.bits[other] for other in upper.downs if other.upper_shift < step.upper_shift)
        return before, sum(self.bits[other] for other in upper.downs if other.upper_shift == step.upper_shift)

    def _around_bottom(self, step: Step) -> tuple[int, int]:
        lower = step.lower
        before = sum(map(self.up_masks.__getitem__, self.layers[lower.rank][: lower.pos]))
        if not lower.inner:
            return before, self.up_masks[lower]
        before += sum(self.bits[other] for other in lower.ups if other.lower_shift < step.lower_shift)
        return before, sum(self.bits[other] for other in lower.ups if other.lower_shift == step.lower_shift)


def _window(positions: list[int]) -> slice:
    return slice(max(0, min(positions) - _REACH), max(positions) + _REACH + 1)


def _running(masks: dict[Item, int], passed: Layer, rest: Layer, lifted: int) -> list[int]:
    first, kept = sum(map(masks.__getitem__, passed)), ~lifted
    return [mask & kept for mask in accumulate(map(masks.__getitem__, rest), or_, initial=first)]


def _worth_trying(costs: list[int], masks: list[int]) -> list[tuple[int, int, int]]:
    """(cost, mask, gap), without the gaps that the best one beats wherever the parent goes."""
    least = min(costs)
    best = masks[costs.index(least)]
    return [
        (cost, mask, gap)
        for gap, (cost, mask) in enumerate(zip(costs, masks, strict=True))
        if cost == least or cost < least + (mask ^ best).bit_count()
    ]


def _any_least(costs: list[int], draw: Callable[[], float]) -> int:
    least = min(costs)
    ties = [at for at, cost in enumerate(costs) if cost == least]
    return ties[int(draw() * len(ties))]
