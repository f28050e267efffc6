"""The rows of classes and tables, which the editor places by itself."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from formats.drawio.document import ROLE_KEY, Cell, Page, Role


class Stack(NamedTuple):
    """A record with its rows, from the top."""

    record: Cell
    rows: list[Cell]
    cells: Mapping[str, list[Cell]]  # of each row of a table, from the left

    @property
    def is_table(self) -> bool:
        return is_table(self.record)

    def texts_of(self, row: Cell) -> list[Cell]:
        return self.cells[row.id] if self.is_table else [row]


def is_record(cell: Cell) -> bool:
    return cell.style.get(ROLE_KEY) == Role.RECORD


def is_table(cell: Cell) -> bool:
    return cell.style.get("childLayout") == "tableLayout"


def is_stacking(cell: Cell) -> bool:
    """Whether the editor places the cell's children by itself."""
    return (
        cell.style.get("childLayout") in ("stackLayout", "tableLayout")
        or cell.style.get("shape") == "tableRow"
    )


def depth_in_record(page: Page, cell: Cell) -> int:
    """1 for a row, 2 for a cell of a table's row, and 0 for anything else."""
    parent = page.cells.get(cell.parent or "")
    if not (parent and parent.is_vertex and cell.is_placed):
        return 0
    if is_record(parent):
        return 1
    table = page.cells.get(parent.parent or "")
    return 2 if table and is_record(table) and is_table(table) else 0


def stacks_of(page: Page) -> Iterator[Stack]:
    records = [cell for cell in page.cells.values() if is_record(cell)]
    children: defaultdict[str, list[Cell]] = defaultdict(list)
    for cell in page.cells.values() if records else ():
        if cell.is_placed:
            children[cell.parent or ""].append(cell)
    return (Stack(record, children[record.id], children) for record in records)
