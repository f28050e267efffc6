"""A uniform grid of buckets: an index by place that, unlike a packed tree, takes changes."""

from collections import defaultdict
from collections.abc import Collection
from math import isqrt
from typing import Final

from converter.geometry import Rect, bounds
from converter.layout.routing.areas import Area, Item

_MIN_CELL_PX: Final = 160
_MAX_CELLS_ACROSS: Final = 100


class Buckets:
    def __init__(self, expected: Collection[Rect]) -> None:
        """Starts empty, with cells of a size that suits rectangles spread as these are."""
        _, _, width, height = bounds(expected)
        self._cell_px = max(
            _MIN_CELL_PX,
            isqrt(int(width * height) // max(len(expected), 1)),
            int(width + height) // _MAX_CELLS_ACROSS,
        )
        self._cells: defaultdict[tuple[int, int], dict[Item, None]] = defaultdict(dict)

    def add(self, item: Item) -> None:
        for cell in self._cells_of(item):
            self._cells[cell][item] = None

    def remove(self, item: Item) -> None:
        for cell in self._cells_of(item):
            self._cells[cell].pop(item, None)

    def near(self, area: Area) -> list[Item]:
        """The items that meet or touch the area."""
        left, top, right, bottom = area
        found: dict[Item, None] = {}
        for cell in self._cells_of(area):
            if cell in self._cells:
                found.update(self._cells[cell])
        return [i for i in found if i[0] <= right and left <= i[2] and i[1] <= bottom and top <= i[3]]

    def _cells_of(self, area: Area | Item) -> list[tuple[int, int]]:
        size = self._cell_px
        rows = range(int(area[1] // size), int(area[3] // size) + 1)
        return [(x, y) for x in range(int(area[0] // size), int(area[2] // size) + 1) for y in rows]
