"""Stretches the rows of classes and tables to the size that layout gave them."""

from collections import defaultdict
from dataclasses import replace

from formats.drawio.document import Cell, Page


def fit_rows(page: Page, records: list[Cell]) -> None:
    """As the editor would at the next edit: the last row, and a row's last cell, take what is spare."""
    children: defaultdict[str | None, list[Cell]] = defaultdict(list)
    for cell in page.cells.values():
        if cell.is_vertex:
            children[cell.parent].append(cell)
    for record in records:
        rows = children[record.id]
        for row in rows:
            _reach(row, record, across=True, down=row is rows[-1])
            for cell in children[row.id]:
                _reach(cell, row, across=cell is children[row.id][-1], down=True)


def _reach(cell: Cell, parent: Cell, *, across: bool, down: bool) -> None:
    if (own := cell.geometry) and (outer := parent.geometry):
        width = outer.width - own.x if across else own.width
        height = outer.height - own.y if down else own.height
        cell.geometry = replace(own, width=max(width, 1), height=max(height, 1))
