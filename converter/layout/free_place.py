"""Finds the free place nearest to where a box would like to be."""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Final

from converter.geometry import Point, Side
from converter.layout.routing.areas import Area

_MAX_PLACES_TRIED: Final = 150
_DODGE_COSTS: Final = (2, 1, 5, 1)  # per pixel, by quarter turns from the side that faces with the flow


def nearest_free_place(
    wanted: Point,
    reach: Area,
    downstream: Side,
    obstacle_in: Callable[[Area, Point], Area | None],
    confined: Callable[[float, float], Point],
) -> Point | None:
    """Looks past whatever is in the way, across the flow first. `reach` is the box's area at (0, 0)."""
    start = confined(*wanted)
    heap, seen = [(0.0, start)], {start}
    for _ in range(_MAX_PLACES_TRIED):
        if not heap:
            break
        cost, at = heappop(heap)
        left, top, right, bottom = area = (reach[0] + at.x, reach[1] + at.y, reach[2] + at.x, reach[3] + at.y)
        blocked = obstacle_in(area, at)
        if blocked is None:
            return at
        steps = (
            (0, blocked[1] - bottom),
            (blocked[2] - left, 0),
            (0, blocked[3] - top),
            (blocked[0] - right, 0),
        )
        for side, (dx, dy) in enumerate(steps):
            if (place := confined(at.x + dx, at.y + dy)) not in seen:
                seen.add(place)
                heappush(heap, (cost + abs(dx + dy) * _DODGE_COSTS[(side - downstream) % 4], place))
    return None
