"""Rectangles, sides and polylines. The y axis points down."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from math import ceil, dist
from typing import Final, NamedTuple

from formats.drawio.document import Point

__all__ = [
    "RECTANGULAR",
    "Outline",
    "Point",
    "Rect",
    "Side",
    "bounds",
    "corners_of",
    "distance_to_stretch",
    "even",
]


class Side(IntEnum):
    TOP = 0
    RIGHT = 1
    BOTTOM = 2
    LEFT = 3


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return Point(self.x + self.width / 2, self.y + self.height / 2)

    def moved(self, dx: float, dy: float) -> "Rect":
        return Rect(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, by: float) -> "Rect":
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def overlaps(self, other: "Rect") -> bool:
        """Whether the insides meet; touching does not count."""
        return (
            self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom
        )


class Outline(NamedTuple):
    """Where lines may meet a shape, whatever its size."""

    inset: Callable[[Side, float, float, float], float]
    """(side, fraction along it from the left or top, width, height) -> px from the bounds to the shape."""
    spans: tuple[tuple[float, float], ...]
    """For each `Side`, the range of fractions that suits ports. Its middle is the place for a lone port."""
    has_tips: bool = False
    """A diamond, circle or the like, which looks best with one line at the middle of each side."""
    keeps_aspect: bool = False
    """Whether width and height must grow together when ports need more room."""


RECTANGULAR: Final = Outline(lambda side, fraction, width, height: 0.0, ((0.0, 1.0),) * 4)


def bounds(rects: Iterable[Rect]) -> Rect:
    """The least rectangle around all of them, or an empty one if there are none."""
    edges = [(rect.x, rect.y, rect.x + rect.width, rect.y + rect.height) for rect in rects]
    if not edges:
        return Rect(0, 0, 0, 0)
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    left, top = min(lefts), min(tops)
    return Rect(left, top, max(rights) - left, max(bottoms) - top)


def corners_of(points: Iterable[Point]) -> list[Point]:
    """An orthogonal polyline without its repeated points and those on a straight stretch."""
    kept: list[Point] = []
    for point in points:
        if len(kept) > 1 and (kept[-2].x == kept[-1].x == point.x or kept[-2].y == kept[-1].y == point.y):
            kept.pop()
        if not kept or kept[-1] != point:
            kept.append(point)
    return kept


def distance_to_stretch(point: Point, a: Point, b: Point) -> float:
    dx, dy = b.x - a.x, b.y - a.y
    along = min(1, max(0, ((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy or 1)))
    return dist(point, (a.x + along * dx, a.y + along * dy))


def even(length: float, step: int = 2) -> int:
    """Rounded up, so that its half is a whole number too."""
    return step * ceil(length / step)
