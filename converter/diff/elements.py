"""A page's cells as things that a reader would name, hidden ones included."""

from dataclasses import dataclass, replace
from typing import Final

from converter.diff.changes import Sort
from converter.geometry import Point, Rect
from converter.view.placeholders import shown_value
from formats.drawio.document import ROLE_KEY, Cell, Geometry, Page, Role, format_style, known_as
from formats.drawio.normalize import in_document_order
from formats.drawio.rows import depth_in_record
from formats.markup import to_text

_NO_GEOMETRY: Final = Geometry()


@dataclass(slots=True)
class Element:
    cell: Cell
    sort: Sort
    text: str  # the label as it reads, on one line
    geometry: Geometry
    rect: Rect  # on the page; for what has no place of its own, its parent's corner
    record: str | None = None  # the class or table that it is a row or a cell of
    is_table_cell: bool = False  # its row reads as all of its cells, and speaks for them

    @property
    def is_placed(self) -> bool:
        """Whether it has a place of its own, unlike a port or a label on an edge."""
        return self.sort is Sort.NODE and not self.geometry.relative

    @property
    def corner(self) -> Point:
        return Point(self.rect.x, self.rect.y)

    @property
    def looks(self) -> tuple[str, float, float]:
        return format_style(self.cell.style), self.rect.width, self.rect.height


Elements = dict[str, Element]  # by id; each comes after its parent


def elements_of(page: Page) -> Elements:
    found: Elements = {}
    for cell in in_document_order(page.cells.values()):
        if cell.parent is None:
            continue
        parent = found.get(cell.parent)
        if cell.style.get(ROLE_KEY) == Role.MESSAGE:  # it joins participants, whatever bars it ends on
            ends = (
                known_as(page.cells[end]) if end in page.cells else end for end in (cell.source, cell.target)
            )
            cell = replace(cell, source=next(ends), target=next(ends))
        geometry = cell.geometry or _NO_GEOMETRY
        x, y = parent.corner if parent else (0, 0)
        sort = _sort(cell, parent)
        if sort is Sort.NODE and not geometry.relative:
            x, y = x + geometry.x, y + geometry.y
        rect = Rect(x, y, geometry.width, geometry.height)
        element = found[cell.id] = Element(cell, sort, _text(page, cell), geometry, rect)
        if parent and (depth := depth_in_record(page, cell)):
            element.record, element.is_table_cell = parent.record or parent.cell.id, depth == 2
            if element.is_table_cell:
                parent.text = f"{parent.text} {element.text}".strip()
    return found


def name_of(elements: Elements, cell_id: str | None) -> str | None:
    """None for the loose end of an edge."""
    element = elements.get(cell_id or "")
    if element is None:
        return None
    if (owner := known_as(element.cell)) != cell_id:
        return f"mark on {name_of(elements, owner)}"
    if element.sort is not Sort.EDGE:
        return element.text or f"#{cell_id}"
    ends = (elements.get(end or "") for end in (element.cell.source, element.cell.target))
    return " -> ".join((end.text or f"#{end.cell.id}") if end else "(loose)" for end in ends)


def _sort(cell: Cell, parent: Element | None) -> Sort:
    if cell.is_edge:
        return Sort.EDGE
    if not cell.is_vertex:
        return Sort.LAYER
    return Sort.LABEL if parent and parent.sort is Sort.EDGE else Sort.NODE


def _text(page: Page, cell: Cell) -> str:
    value = shown_value(page, cell)
    is_html = cell.style.get("html") == "1" or cell.style.get("whiteSpace") == "wrap"
    return " ".join((to_text(value) if is_html else value).split())
