"""What a person moved or resized, kept as a difference from the place that the cell was given.

A row moves down whenever one is inserted above it, so a position on the page would soon be stale.
Each cell therefore has an attribute that tells the place and height it was given, and the top of the
lifelines at that time, which moves if the whole diagram is dragged.
"""

import re
from bisect import bisect_left
from collections.abc import Collection
from typing import Final, NamedTuple

from converter.geometry import Rect
from converter.layout.constraints import Constraints
from formats.drawio.document import Cell, Page, Point, format_number
from formats.drawio.normalize import origin_of

GIVEN_KEY: Final = "drawdGiven"
_GIVEN: Final = r"y(-?\d+\.?\d*) h(-?\d+\.?\d*) top(-?\d+\.?\d*)"
_REACH_PX: Final = 20  # a shape of a person's own belongs to the row that is this far below its top


class _Given(NamedTuple):
    y: float
    height: float
    top: float


class Nudges:
    def __init__(self, constraints: Constraints, lifelines: Collection[str]) -> None:
        self._constraints = constraints
        self._saved = constraints.earlier or Page("", "", {})
        self._saved_top = min((rect.y for rect in map(self.saved_rect, lifelines) if rect), default=0)
        self._given: dict[str, tuple[float, float]] = {}
        self._shifts: list[tuple[float, float]] = []  # where a row was, and how far down it has gone

    def saved_rect(self, cell_id: str) -> Rect | None:
        cell = self._saved.cells.get(cell_id)
        if cell is None or cell.geometry is None:
            return None
        return Rect(*origin_of(self._saved, cell_id), cell.geometry.width, cell.geometry.height)

    def dragged(self, cell_id: str) -> Rect | None:
        """Where it was saved, if a person put it there."""
        return self.saved_rect(cell_id) if cell_id in self._constraints.pinned else None

    def resized(self, cell_id: str) -> Rect | None:
        return self.saved_rect(cell_id) if cell_id in self._constraints.resized else None

    def drop_px(self, cell_id: str) -> float:
        """How far below its given place a person dragged a vertex."""
        saved, given = self.dragged(cell_id), self._given_before(cell_id)
        return saved.y - self._saved_y(given) if saved and given else 0

    def head_drop_px(self, cell_id: str) -> float | None:
        """The same for a lifeline, which may also have joined others that were dragged. None if it is new."""
        saved, given = self.saved_rect(cell_id), self._given_before(cell_id)
        return saved.y - given.y if saved and given else None

    def stretch_px(self, cell_id: str) -> float:
        saved, given = self.resized(cell_id), self._given_before(cell_id)
        return saved.height - given.height if saved and given else 0

    def give(self, cell_id: str, y: float, height: float = 0) -> None:
        self._given[cell_id] = y, height

    def given_y(self, cell_id: str) -> float | None:
        return self._given[cell_id][0] if cell_id in self._given else None

    def give_row(self, cell_id: str, y: float) -> None:
        self.give(cell_id, y)
        if given := self._given_before(cell_id):
            self._shifts.append((self._saved_y(given), y - self._saved_y(given)))

    def bends(self, cell_id: str, y: float) -> list[Point]:
        """Those that a person gave a message, in the row at `y`."""
        given = cell_id in self._constraints.untouched and self._given_before(cell_id)
        edge = self._saved.cells.get(cell_id)
        if not (given and edge and edge.geometry):
            return []
        left, top = origin_of(self._saved, edge.parent or "")
        return [Point(left + at.x, top + at.y + y - self._saved_y(given)) for at in edge.geometry.points]

    def carry_added(self, cells: list[Cell]) -> None:
        """Move a person's own cells along with the row that each is nearest to."""
        self._shifts.sort()
        for cell in cells:
            saved, geometry = self.saved_rect(cell.id), cell.geometry
            if saved and geometry and cell.is_edge:  # its `saved` is the corner of its parent
                geometry.points = tuple(self._carried(point, saved.y) for point in geometry.points)
                geometry.source_point = geometry.source_point and self._carried(
                    geometry.source_point, saved.y
                )
                geometry.target_point = geometry.target_point and self._carried(
                    geometry.target_point, saved.y
                )
            elif saved and geometry and not geometry.relative:
                geometry.y += self._shift_at(saved.y + min(saved.height / 2, _REACH_PX))

    def write(self, page: Page, top: float) -> None:
        for cell_id, (y, height) in self._given.items():
            if cell := page.cells.get(cell_id):
                cell.attributes[GIVEN_KEY] = "y{} h{} top{}".format(*map(format_number, (y, height, top)))

    def _carried(self, point: Point, origin_y: float) -> Point:
        return Point(point.x, point.y + self._shift_at(origin_y + point.y))

    def _shift_at(self, y: float) -> float:
        shifts = self._shifts
        if not shifts or y < shifts[0][0] - 2 * _REACH_PX:  # beside the heads, or above them
            return 0
        index = bisect_left(shifts, (y,))
        return min(shifts[max(0, index - 1) : index + 1], key=lambda shift: abs(shift[0] - y))[1]

    def _saved_y(self, given: _Given) -> float:
        return given.y + self._saved_top - given.top

    def _given_before(self, cell_id: str) -> _Given | None:
        cell = self._saved.cells.get(cell_id)
        found = cell and re.fullmatch(_GIVEN, cell.attributes.get(GIVEN_KEY, ""))
        return _Given(*map(float, found.groups())) if found else None
