"""Finds the rectangles near a given one without looking at them all."""

from collections.abc import Iterable, Iterator
from math import ceil, sqrt
from typing import Any, Final, Generic, TypeVar

from converter.geometry import Rect

T = TypeVar("T")
_Entry = tuple[float, float, float, float, object]  # left, top, right, bottom; a position or entries
_FAN_OUT: Final = 10


class SpatialIndex(Generic[T]):
    """A fixed R-tree, packed by sort-tile-recursive (Leutenegger and others).

    Unlike a grid's, its cost does not depend on how large or far apart the rectangles are.
    Touching counts as meeting, so lines and points work too. Results keep the order of the input.
    """

    def __init__(self, items: Iterable[tuple[Rect, T]]) -> None:
        self._values: list[T] = []
        level: list[_Entry] = []
        for (x, y, width, height), value in items:
            level.append((x, y, x + width, y + height, len(level)))
            self._values.append(value)
        self._height = 0
        while len(level) > 3 * _FAN_OUT:
            level = list(_packed(level))
            self._height += 1
        self._top = level

    def __len__(self) -> int:
        return len(self._values)

    def meeting(self, rect: Rect) -> list[T]:
        left, top, width, height = rect
        right, bottom = left + width, top + height
        found: list[Any] = [self._top]
        for _ in range(self._height + 1):
            found = [
                inner
                for entries in found
                for x0, y0, x1, y1, inner in entries
                if x0 <= right and left <= x1 and y0 <= bottom and top <= y1
            ]
        found.sort()
        return [self._values[position] for position in found]


def _packed(entries: list[_Entry]) -> Iterator[_Entry]:
    """Groups of neighbours, each under the rectangle around it."""
    per_column = _FAN_OUT * ceil(sqrt(len(entries) / _FAN_OUT))
    entries.sort(key=lambda entry: entry[0] + entry[2])
    for start in range(0, len(entries), per_column):
        column = sorted(entries[start : start + per_column], key=lambda entry: entry[1] + entry[3])
        for first in range(0, len(column), _FAN_OUT):
            group = column[first : first + _FAN_OUT]
            lefts, tops, rights, bottoms, _ = zip(*group, strict=True)
            yield min(lefts), min(tops), max(rights), max(bottoms), group
