"""Distances and intersections of lines and shapes."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Final

from converter.geometry import Point, Rect, distance_to_stretch
from converter.shapes import Contour

SLACK_PX: Final = 1  # things that meet by less than this only touch
_KINK_PX: Final = 0.5
_PIECES_PER_CURVE: Final = 8


def gaps(a: Rect, b: Rect) -> tuple[float, float]:
    """Across and down; negative by as much as they overlap."""
    ax, ay, a_width, a_height = a
    bx, by, b_width, b_height = b
    return max(ax, bx) - min(ax + a_width, bx + b_width), max(ay, by) - min(ay + a_height, by + b_height)


def distance(a: Rect, b: Rect) -> float:
    across, down = gaps(a, b)
    return math.hypot(max(across, 0), max(down, 0))


def overhang(inner: Rect, outer: Rect) -> float:
    """How far `inner` sticks out; zero or less if it does not."""
    return max(outer.x - inner.x, outer.y - inner.y, inner.right - outer.right, inner.bottom - outer.bottom)


def reach(point: Point, rect: Rect, contour: Contour) -> float:
    """Below 1 inside the contour that is inscribed in `rect`, and above 1 outside."""
    x, y, width, height = rect
    if width <= 0 or height <= 0:
        return math.inf
    u, v = abs(2 * (point.x - x) / width - 1), abs(2 * (point.y - y) / height - 1)
    return max(u, v) if contour is Contour.BOX else u + v if contour is Contour.DIAMOND else math.hypot(u, v)


def covers(rect: Rect, shape: Rect, contour: Contour = Contour.BOX) -> bool:
    """Whether a rectangle reaches into a shape by more than the slack."""
    if max(gaps(rect, shape)) >= -SLACK_PX:
        return False
    x, y = shape.centre
    nearest = Point(min(max(x, rect.x), rect.right), min(max(y, rect.y), rect.bottom))
    return reach(nearest, shape.grown(-SLACK_PX), contour) < 1


def length_inside(a: Point, b: Point, rect: Rect, contour: Contour = Contour.BOX) -> float:
    """How much of the line from `a` to `b` lies strictly inside the contour."""
    x, y, width, height = rect
    if width <= 0 or height <= 0:
        return 0
    u, v = 2 * (a.x - x) / width - 1, 2 * (a.y - y) / height - 1
    du, dv = 2 * (b.x - a.x) / width, 2 * (b.y - a.y) / height
    first, last = 0.0, 1.0
    if contour is Contour.OVAL:
        square = du * du + dv * dv or 1
        middle = -(u * du + v * dv) / square
        half = math.sqrt(max(0, middle * middle - (u * u + v * v - 1) / square))
        first, last = max(first, middle - half), min(last, middle + half)
    else:  # a diamond is a box, seen along its diagonals
        for start, step in (
            ((u, du), (v, dv)) if contour is Contour.BOX else ((u + v, du + dv), (u - v, du - dv))
        ):
            if step:
                low, high = sorted(((-1 - start) / step, (1 - start) / step))
                first, last = max(first, low), min(last, high)
            elif abs(start) >= 1:
                return 0
    return max(0, last - first) * math.dist(a, b)


def distance_to_line(rect: Rect, a: Point, b: Point) -> float:
    if length_inside(a, b, rect):
        return 0
    corners = [Point(x, y) for x in (rect.x, rect.right) for y in (rect.y, rect.bottom)]
    from_ends = (distance(rect, Rect(*end, 0, 0)) for end in (a, b))
    return min(*from_ends, *(distance_to_stretch(corner, a, b) for corner in corners))


def straightened(points: Iterable[Point]) -> list[Point]:
    """A line's ends and the bends that one can see: no kinks below a pixel."""
    kept: list[Point] = []
    for point in points:
        if len(kept) > 1:
            (ax, ay), (bx, by) = kept[-2:]
            twice_area = abs((bx - ax) * (point.y - ay) - (by - ay) * (point.x - ax))
            goes_on = (bx - ax) * (point.x - bx) + (by - ay) * (point.y - by) >= 0
            if goes_on and twice_area <= _KINK_PX * math.dist(kept[-2], point):
                kept.pop()
        if not kept or math.dist(kept[-1], point) > _KINK_PX:
            kept.append(point)
    return kept


def along_curve(points: list[Point]) -> Iterator[Point]:
    """Points on a curved edge: it rounds each corner from the middle of one stretch to the next's."""
    first, *corners, last = points
    joints = [first, *(Point((a.x + b.x) / 2, (a.y + b.y) / 2) for a, b in pairwise(corners)), last]
    for corner, (start, stop) in zip(corners, pairwise(joints), strict=False):
        for piece in range(_PIECES_PER_CURVE):
            t = piece / _PIECES_PER_CURVE
            yield Point(
                *(
                    (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t * t * c
                    for a, b, c in zip(start, corner, stop, strict=True)
                )
            )
    yield from (last,) if corners else points
