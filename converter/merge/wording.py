"""How cells and values are named in the merge's diagnostics."""

from collections.abc import Sequence
from typing import Final

from formats.drawio.document import ROLE_KEY, Cell, Page, Role, known_as
from formats.markup import Markup, from_text, printable, to_text

_LONGEST_VALUE: Final = 60
_NODE_PREFIX: Final = "n-"


def label_markup(cell: Cell) -> Markup:
    is_html = cell.style.get("html") == "1" or cell.style.get("whiteSpace") == "wrap"
    return Markup(cell.value) if is_html else from_text(cell.value)


def label_text(cell: Cell) -> str:
    """What a reader sees, however it is formatted and broken into lines."""
    return " ".join(to_text(label_markup(cell)).split())


def quoted(text: str | None) -> str:
    if not text:
        return "nothing"
    line = " ".join(printable(text).split())
    return f"`{line if len(line) <= _LONGEST_VALUE else line[: _LONGEST_VALUE - 1] + '…'}`"


def name_cell(page: Page, cell_id: str) -> str:
    """A generated node by its id in the source, an edge by its ends, and another cell by its text."""
    cell = page.cells[cell_id]
    if cell.is_edge:
        return f"edge {quoted(' -> '.join(_short_name(page, end) for end in (cell.source, cell.target)))}"
    if cell.style.get(ROLE_KEY) == Role.TITLE:
        return "the title"
    if not cell.is_vertex and not cell.value:
        return "the background layer"
    return quoted(_short_name(page, cell_id))


def name_cells(page: Page, cell_ids: Sequence[str]) -> str:
    more = f" and {len(cell_ids) - 1:,} more" if len(cell_ids) > 1 else ""
    return name_cell(page, cell_ids[0]) + more


def _short_name(page: Page, cell_id: str | None) -> str:
    if cell_id is None:
        return "(loose end)"
    cell_id = known_as(page.cells[cell_id]) if cell_id in page.cells else cell_id
    if cell_id.startswith(_NODE_PREFIX):
        return cell_id.removeprefix(_NODE_PREFIX)
    return label_text(page.cells[cell_id]) or cell_id
