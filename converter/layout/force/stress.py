"""Stress minimisation by stochastic gradient descent (Zheng, Pawar and Goodman), with pivots on large graphs.

It uses only arithmetic and square roots, which give the same bits on every machine.
"""

from collections import Counter
from math import fsum, sqrt
from random import Random
from typing import Final

from converter.geometry import Point

_NEAR_NODES: Final = 14
_PIVOTS: Final = 16
_HALVINGS: Final = 4  # there are 2 ** this many steps from the largest step size to the smallest
_LAST_STEP: Final = 0.1
_TURNS: Final = ((1, 0), (12, 5), (4, 3), (1, 1), (3, 4), (5, 12), (5, 1), (1, 5))  # directions to try as x

_Term = tuple[
    int, int, int, float
]  # the node that moves, the node that it looks at, their distance, a weight


def spread_out(neighbours: list[list[int]], rng: Random) -> list[Point]:
    """Places for a connected graph whose distances are near those along its links, a link being 1 long."""
    count = len(neighbours)
    terms = sorted(_terms(neighbours), key=lambda _: rng.random())
    xs, ys = ([rng.random() for _ in range(count)] for _ in "xy")
    step = 1 / min((weight for *_, weight in terms), default=1)
    cooling = _LAST_STEP / step
    for _ in range(_HALVINGS):
        cooling = sqrt(cooling)
    for _ in range(2**_HALVINGS + 1):
        for node, other, distance, weight in terms:
            dx, dy = xs[node] - xs[other], ys[node] - ys[other]
            pull = weight * step
            pull = (pull if pull < 1 else 1) * (1 - distance / (sqrt(dx * dx + dy * dy) or 1))
            xs[node] -= pull * dx
            ys[node] -= pull * dy
        step *= cooling
        terms.reverse()
    return _squared_up(neighbours, xs, ys)


def _terms(neighbours: list[list[int]]) -> list[_Term]:
    """Each node looks at those nearest to it, and at pivots that stand for the rest (Ortmann and others)."""
    count = len(neighbours)
    is_small = count <= 2 * (_NEAR_NODES + _PIVOTS)
    terms = [
        (node, other, distance, 1 / (distance * distance))
        for node in range(count)
        for other, distance in _distances(neighbours, node, count if is_small else _NEAR_NODES).items()
        if distance
    ]
    if is_small:
        return terms
    nearest = dict.fromkeys(range(count), (count, 0))
    distances_by_pivot = {}
    for _ in range(_PIVOTS):
        pivot = max(nearest, key=lambda node: nearest[node][0])
        distances_by_pivot[pivot] = _distances(neighbours, pivot, count)
        for node, distance in distances_by_pivot[pivot].items():
            nearest[node] = min(nearest[node], (distance, pivot))
    regions = Counter(pivot for _, pivot in nearest.values())
    for pivot, distances in distances_by_pivot.items():
        terms += [(node, pivot, d, min(regions[pivot], d) / (d * d)) for node, d in distances.items() if d]
    return terms


def _distances(neighbours: list[list[int]], start: int, enough: int) -> dict[int, int]:
    """To all of the start's neighbours, then breadth first until there are enough."""
    distances = {start: 0} | dict.fromkeys(neighbours[start], 1)
    queue = list(neighbours[start])
    for node in queue:
        for other in neighbours[node]:
            if len(distances) > enough:
                return distances
            if other not in distances:
                distances[other] = distances[node] + 1
                queue.append(other)
    return distances


def _squared_up(neighbours: list[list[int]], xs: list[float], ys: list[float]) -> list[Point]:
    """Turned so that the links and the whole lie along the axes, with the first node towards the top left."""
    steps = [(xs[a] - xs[b], ys[a] - ys[b]) for a, others in enumerate(neighbours) for b in others if a < b]
    steps += [(x - xs[0], y - ys[0]) for x, y in zip(xs, ys, strict=True)][:: max(1, len(xs) // 6)]
    turns = [(x / sqrt(x * x + y * y), y / sqrt(x * x + y * y)) for x, y in _TURNS]
    c, s = min(
        turns, key=lambda t: fsum(abs(x * t[0] + y * t[1]) + abs(y * t[0] - x * t[1]) for x, y in steps)
    )
    axes = [
        [x * c + y * s for x, y in zip(xs, ys, strict=True)],
        [y * c - x * s for x, y in zip(xs, ys, strict=True)],
    ]
    axes.sort(key=lambda values: max(values) - min(values))  # cells are wide, so the long way is down
    axes = [[-v for v in values] if 2 * values[0] > min(values) + max(values) else values for values in axes]
    return list(map(Point, *axes))
