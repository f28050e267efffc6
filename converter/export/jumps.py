"""Line jumps: where an edge with a `jumpStyle` hops over the edges that were drawn before it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from math import dist, floor
from typing import Final

from converter.geometry import Point, Rect, bounds, distance_to_stretch
from converter.view import EdgeView, PageView

_CLEAR_OF_ENDS_PX: Final = 0.5
_STRAIGHT_PX: Final = 1
_SQUARES_PER_SIDE: Final = 32

_Stretch = tuple[Point, Point]
Stop = tuple[Point, bool]  # a point of a line, and whether it is a crossing and not a corner


def find_jumps(view: PageView) -> dict[str, list[Stop]]:
    """For each edge that jumps, its corners and crossings in order."""
    if not any(map(_jumps, view.edges.values())):
        return {}
    drawn = _Stretches(bounds(Rect(x, y, 0, 0) for edge in view.edges.values() for x, y in edge.points))
    found = {}
    for cell_id, edge in view.edges.items():
        if edge.style.get("curved") == "1":
            continue
        stretches = list(pairwise(_without_straight_corners(edge.points)))
        if _jumps(edge):
            stops = [(edge.points[0], False)]
            for start, end in stretches:
                crossings = {at for other in drawn.near(start, end) if (at := _crossing((start, end), other))}
                stops += [(at, True) for _, at in sorted((dist(start, at), at) for at in crossings)]
                stops.append((end, False))
            found[cell_id] = stops
        if edge.style.get("noJump") != "1":
            for stretch in stretches:
                drawn.add(stretch)
    return found


class _Stretches:
    """Filed under the squares of a grid, so that a stretch is compared only with its neighbours."""

    def __init__(self, area: Rect) -> None:
        self._side_px = max(area.width, area.height, 1) / _SQUARES_PER_SIDE
        self._by_square: dict[tuple[int, ...], list[_Stretch]] = defaultdict(list)

    def add(self, stretch: _Stretch) -> None:
        for square in self._squares(*stretch):
            self._by_square[square].append(stretch)

    def near(self, start: Point, end: Point) -> set[_Stretch]:
        return {other for square in self._squares(start, end) for other in self._by_square.get(square, ())}

    def _squares(self, start: Point, end: Point) -> Iterator[tuple[int, ...]]:
        spans = (sorted(floor(at / self._side_px) for at in axis) for axis in zip(start, end, strict=True))
        return product(*(range(low, high + 1) for low, high in spans))


def _jumps(edge: EdgeView) -> bool:
    return edge.style.get("jumpStyle") not in (None, "", "none")


def _without_straight_corners(points: list[Point]) -> list[Point]:
    kept = [points[0]]
    for corner, following in pairwise(points[1:]):
        if distance_to_stretch(corner, kept[-1], following) >= _STRAIGHT_PX:
            kept.append(corner)
    return [*kept, points[-1]]


def _crossing(own: _Stretch, other: _Stretch) -> Point | None:
    (a, b), (c, d) = own, other
    slant = (b.x - a.x) * (d.y - c.y) - (b.y - a.y) * (d.x - c.x)
    if not slant:
        return None
    along_own = ((c.x - a.x) * (d.y - c.y) - (c.y - a.y) * (d.x - c.x)) / slant
    along_other = ((c.x - a.x) * (b.y - a.y) - (c.y - a.y) * (b.x - a.x)) / slant
    if not (0 <= along_own <= 1 and 0 <= along_other <= 1):
        return None
    at = Point(a.x + (b.x - a.x) * along_own, a.y + (b.y - a.y) * along_own)
    is_clear = all(max(abs(at.x - x), abs(at.y - y)) > _CLEAR_OF_ENDS_PX for x, y in (*own, *other))
    return at if is_clear else None
