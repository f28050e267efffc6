"""Searches for an order with fewer crossings, within a work budget."""

from random import Random

from converter.layout.layered.graph import number
from converter.layout.layered.sweep import Stack, crossings_below


def reduce_crossings(stack: Stack, seed: int) -> None:
    stacks = list(stack.walk())
    layers = [layer for each in stacks for layer in each.layers]
    for each in stacks:
        each.publish_gates()
    best = sum(map(crossings_below, layers))
    if not best:
        return
    saved = [layer[:] for layer in layers]
    draw = Random(seed).random
    for attempt in range(20):
        down = attempt % 2 == 0
        last = 1 << 30
        for _ in range(12):
            stack.sweep_all(down)
            down = not down
            count = sum(map(crossings_below, layers))
            if count < best:
                best, saved = count, [layer[:] for layer in layers]
            if not count or (count >= last and _ > 1):
                break
            last = count
        if not best:
            break
        for layer in layers:
            layer.sort(key=lambda item: (item.band, draw()))
            number(layer)
    for layer, kept in zip(layers, saved, strict=True):
        layer[:] = kept
        number(layer)
    for each in stacks:
        each.publish_gates()
