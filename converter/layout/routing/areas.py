"""Rectangles as plain tuples of their edges, which the router's inner loops read fastest."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from converter.geometry import Point, Rect
from converter.layout.model import Size

Area = tuple[float, float, float, float]  # left, top, right, bottom; `area[axis]` and `area[axis + 2]`
Item = tuple[float, float, float, float, int, str]  # an area, its kind, and the id of its box or link


def area_of(rect: Rect) -> Area:
    x, y, width, height = rect
    return x, y, x + width, y + height


def label_area(size: Size, centre: Point) -> Area:
    half_width, half_height = (size.width + 1) // 2, (size.height + 1) // 2
    return centre.x - half_width, centre.y - half_height, centre.x + half_width, centre.y + half_height


def segment_areas(points: Sequence[Point]) -> list[Area]:
    return [(*p, *q) if p < q else (*q, *p) for p, q in pairwise(points)]


def around(areas: Iterable[Area], margin_px: float) -> Area:
    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    return min(lefts) - margin_px, min(tops) - margin_px, max(rights) + margin_px, max(bottoms) + margin_px


def overlap(one: Area | Item, other: Area | Item) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def length_of(points: Sequence[Point]) -> float:
    return sum(abs(p.x - q.x) + abs(p.y - q.y) for p, q in pairwise(points))
