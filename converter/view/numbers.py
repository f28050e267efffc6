"""Limits on a file's numbers, which keep every sum and quotient finite."""

from typing import Final

from converter.shapes import style_number
from formats.drawio.document import Geometry, Style

SMALLEST_PX: Final = 0.001
_FARTHEST_PX: Final = 1e9
_LARGEST_SETTING: Final = 1e6


def setting(style: Style, key: str, default: float = 0) -> float:
    """A style's number; `default` if it is absent, no number or absurd."""
    if key not in style:
        return default
    number = style_number(style, key, default)
    return number if abs(number) <= _LARGEST_SETTING else default


def is_drawable(geometry: Geometry) -> bool:
    total = abs(geometry.x) + abs(geometry.y) + abs(geometry.width) + abs(geometry.height)
    points = (*geometry.points, geometry.source_point, geometry.target_point, geometry.offset)
    return total < _FARTHEST_PX and all(abs(x) + abs(y) < _FARTHEST_PX for x, y in filter(None, points))
