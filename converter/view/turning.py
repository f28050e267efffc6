"""Rotation, clockwise in degrees."""

import math
from typing import Final

from converter.geometry import Point, Rect

_QUARTER_TURNS: Final[dict[float, tuple[int, int]]] = {0: (1, 0), 90: (0, 1), 180: (-1, 0), 270: (0, -1)}


def _cos_sin(degrees: float) -> tuple[float, float]:
    """Exact for quarter turns, so that level lines stay level."""
    radians = math.radians(degrees)
    return _QUARTER_TURNS.get(degrees % 360) or (math.cos(radians), math.sin(radians))


def turned_point(point: Point, degrees: float, pivot: Point) -> Point:
    if not degrees:
        return point
    cos, sin = _cos_sin(degrees)
    dx, dy = point.x - pivot.x, point.y - pivot.y
    return Point(pivot.x + dx * cos - dy * sin, pivot.y + dx * sin + dy * cos)


def centred(centre: Point, width: float, height: float) -> Rect:
    return Rect(centre.x - width / 2, centre.y - height / 2, width, height)


def turned_bounds(rect: Rect, degrees: float) -> Rect:
    """The upright rectangle around `rect` once that is turned about its middle."""
    if not degrees:
        return rect
    cos, sin = map(abs, _cos_sin(degrees))
    return centred(rect.centre, rect.width * cos + rect.height * sin, rect.width * sin + rect.height * cos)
