"""Sets unconnected parts next to each other, in their order."""

from collections.abc import Sequence
from math import sqrt
from typing import Final

from converter.geometry import Point
from converter.layout.model import Size
from formats.diagram import Direction

_PAGE_ASPECT: Final = 1.6
_WIDTHS_TRIED: Final = (0.5, 0.65, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.8, 2.2, 3.0)  # as shares of the ideal


def pack(sizes: Sequence[Size], gap_px: int) -> list[Point]:
    """Top left corners that fill a page-like rectangle with little waste."""
    if len(sizes) < 2:
        return [Point(0, 0)] * len(sizes)
    ideal = sqrt(_PAGE_ASPECT * sum((width + gap_px) * (height + gap_px) for width, height in sizes))
    widest = max(width for width, _ in sizes)
    tries = [_shelve(sizes, gap_px, max(widest, ideal * share)) for share in _WIDTHS_TRIED]

    def cost(origins: list[Point]) -> float:
        width, height = (length + gap_px for length in extent(sizes, origins))
        aspect = width / height / _PAGE_ASPECT
        return width * height * sqrt(max(aspect, 1 / aspect))

    return min(tries, key=cost)


def _shelve(sizes: Sequence[Size], gap_px: int, limit: float) -> list[Point]:
    """Rows from the top. Low parts stack up in columns beside the tall ones of their row."""
    origins: list[Point] = []
    top = bottom = left = right = stacked_to = 0
    for width, height in sizes:
        if origins and stacked_to + gap_px + height <= bottom and left + width <= limit:
            y = stacked_to + gap_px
        elif origins and right + gap_px + width <= limit:
            left, y = right + gap_px, top
        else:
            top = y = bottom + gap_px * bool(origins)
            left = right = 0
        origins.append(Point(left, y))
        right, stacked_to = max(right, left + width), y + height
        bottom = max(bottom, stacked_to)
    return origins


def line_up(sizes: Sequence[Size], gap_px: int, direction: Direction) -> list[Point]:
    """Top left corners in one line: a row level at its top, or a centred column."""
    is_row = direction in (Direction.RIGHT, Direction.LEFT)
    step = -1 if direction in (Direction.LEFT, Direction.UP) else 1
    widest = max((size.width for size in sizes), default=0)
    origins, at = [], 0
    for width, height in list(sizes)[::step]:
        origins.append(Point(at, 0) if is_row else Point((widest - width) // 2, at))
        at += (width if is_row else height) + gap_px
    return origins[::step]


def extent(sizes: Sequence[Size], origins: Sequence[Point]) -> Size:
    """The size of all the parts together, from (0, 0)."""
    corners = [(x + width, y + height) for (width, height), (x, y) in zip(sizes, origins, strict=True)]
    return Size(int(max((x for x, _ in corners), default=0)), int(max((y for _, y in corners), default=0)))
