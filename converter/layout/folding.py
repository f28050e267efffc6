"""Containers that the source folds. Each is a shape on the page, and holds its content laid out."""

from collections.abc import Callable
from dataclasses import replace

from converter.layout.constraints import Constraints
from formats.drawio.document import Page, format_number
from formats.drawio.normalize import in_document_order

LayOut = Callable[[Page, Constraints], None]


def lay_out_folded(page: Page, constraints: Constraints, lay_out: LayOut) -> None:
    folded = {key for key in constraints.folded if key in page.cells and _is_folded(page, key)}
    plain = replace(constraints, folded=set())
    shown_as = _shown_as(page, folded)
    opened = page.copy()
    for key in folded:
        del opened.cells[key].attributes["collapsed"]
    lay_out(opened, replace(plain, earlier=None, resized=plain.resized - folded))
    shown = _lifted(page, shown_as)
    earlier = plain.earlier and _lifted(plain.earlier, _shown_as(plain.earlier, folded))
    lay_out(shown, replace(plain, earlier=earlier))
    for key, cell in page.cells.items():
        drawn = shown.cells.get(key) or opened.cells[key]
        cell.geometry, cell.style = drawn.geometry, drawn.style
        if key in folded and cell.geometry and (full := opened.cells[key].geometry):
            width, height = format_number(full.width), format_number(full.height)
            unfolded = f'<mxRectangle width="{width}" height="{height}" as="alternateBounds"/>'
            cell.geometry = replace(cell.geometry, other_xml=(unfolded,))


def _is_folded(page: Page, key: str) -> bool:
    return page.cells[key].attributes.get("collapsed") == "1"


def _shown_as(page: Page, folded: set[str]) -> dict[str, str]:
    """For each hidden cell, the outermost folded container around it."""
    shown_as: dict[str, str] = {}
    for cell in in_document_order(page.cells.values()):
        if cell.parent and (
            cell.parent in shown_as or (cell.parent in folded and _is_folded(page, cell.parent))
        ):
            shown_as[cell.id] = shown_as.get(cell.parent, cell.parent)
    return shown_as


def _lifted(page: Page, shown_as: dict[str, str]) -> Page:
    """Without what is hidden, and with edges that end where the editor shows them to."""
    shown = page.copy()
    shown.cells = {key: cell for key, cell in shown.cells.items() if key not in shown_as}
    for cell in shown.cells.values():
        cell.source, cell.target = (shown_as.get(end or "", end) for end in (cell.source, cell.target))
    return shown
