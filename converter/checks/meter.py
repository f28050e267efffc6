"""A bound on each check's work, since things piled on one spot make a quadratic number of neighbours."""

from collections.abc import Iterable
from typing import Final, TypeVar

from converter.geometry import Rect
from converter.spatial import SpatialIndex

T = TypeVar("T")
_NEIGHBOURS_ON_ANY_PAGE: Final = 100_000
_NEIGHBOURS_PER_CELL: Final = 20


class TooDenseError(Exception):
    """A check has looked at more neighbours than any legible page has."""


class Meter:
    def __init__(self, cell_count: int) -> None:
        self._allowance = self._left = _NEIGHBOURS_ON_ANY_PAGE + _NEIGHBOURS_PER_CELL * cell_count

    def refill(self) -> None:
        self._left = self._allowance

    def spend(self, neighbours: int) -> None:
        self._left -= neighbours
        if self._left < 0:
            raise TooDenseError


class MeteredIndex(SpatialIndex[T]):
    def __init__(self, items: Iterable[tuple[Rect, T]], meter: Meter) -> None:
        super().__init__(items)
        self._meter = meter

    def meeting(self, rect: Rect) -> list[T]:
        found = super().meeting(rect)
        self._meter.spend(len(found))
        return found
