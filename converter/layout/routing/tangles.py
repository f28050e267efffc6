"""Finds the routes that are worth a second look."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Final

from converter.geometry import Point
from converter.layout.model import Drawing, Link
from converter.layout.routing.areas import segment_areas

_KINK_PX: Final = 10  # a smaller step in a line looks like a mistake
_WINDING_BENDS: Final = 4
_HOOK_PX: Final = 80


def count_crossings(links: list[Link], drawing: Drawing) -> Counter[str]:
    """Without an index, which most drawings never need."""
    segments = [(*area, link.id) for link in links for area in segment_areas(drawing.routes[link.id].points)]
    uprights = sorted(segment for segment in segments if segment[0] == segment[2])
    xs = [segment[0] for segment in uprights]
    counts: Counter[str] = Counter()
    for left, y, right, _, key in segments:
        if left < right:
            for _, top, _, bottom, other in uprights[bisect_right(xs, left) : bisect_left(xs, right)]:
                if top < y < bottom:
                    counts.update((key, other))
    return counts


def is_winding(points: Sequence[Point]) -> bool:
    return len(points) - 2 >= _WINDING_BENDS or has_kink(points) or has_hook(points) or _is_staircase(points)


def _is_staircase(points: Sequence[Point]) -> bool:
    """Whether three bends lead where one could."""
    if len(points) != 5:
        return False
    return all(sorted(values) in (list(values), list(values[::-1])) for values in zip(*points, strict=True))


def has_hook(points: Sequence[Point]) -> bool:
    """Whether a line steps out to one side, as from a decision's tip, only to come a little way back."""
    if len(points) != 5:
        return False
    legs = [(q.x - p.x) + (q.y - p.y) for p, q in pairwise(points)]
    return any(
        out * back < 0 < along * onward and abs(back) < _HOOK_PX
        for out, along, back, onward in (legs, legs[::-1])
    )


def has_kink(points: Sequence[Point]) -> bool:
    return len(points) > 2 and any(abs(p.x - q.x) + abs(p.y - q.y) < _KINK_PX for p, q in pairwise(points))
