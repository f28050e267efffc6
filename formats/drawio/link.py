"""Links that open a copy of a Document in the editor. It travels after the `#`, so no server sees it."""

import re
import zlib
from binascii import b2a_base64
from dataclasses import replace
from typing import Final
from urllib.parse import quote, urlencode, urlsplit

from formats.drawio.document import LAYER_ID, Cell, Document, Page
from formats.drawio.normalize import in_document_order
from formats.drawio.stamps import STAMP_KEY
from formats.drawio.write import write_document

MAX_LINK_CHARACTERS: Final = 2_000_000  # Chromium refuses more

# The editor percent-decodes the text that it inflates, and reads that byte by byte.
_NEEDS_QUOTING: Final = re.compile(r"[^\x00-$&-\x7f]+")  # `%` and all but ASCII


def editor_link(
    document: Document,
    title: str,
    editor: str,
    *,
    lightbox: bool = False,
    dark: bool = False,
    page_id: str | None = None,
) -> str:
    """The link holds neither stamps nor hidden layers."""
    xml = write_document(Document([published(page) for page in document.pages], document.attributes))
    quoted = _NEEDS_QUOTING.sub(lambda found: quote(found[0]), xml)
    packed = b2a_base64(zlib.compress(quoted.encode(), wbits=-zlib.MAX_WBITS), newline=False).decode()
    fragment = "R" + packed.replace("+", "%2B").replace("/", "%2F").replace("=", "%3D")
    options = {"title": title, "lightbox": lightbox and "1", "dark": dark and "1", "page-id": page_id}
    query = urlencode(
        {key: value for key, value in options.items() if value}, errors="replace", quote_via=quote
    )
    address = urlsplit(editor)
    return address._replace(query="&".join(filter(None, (address.query, query))), fragment=fragment).geturl()


def published(page: Page) -> Page:
    """A copy without stamps and hidden layers."""
    root = page.root
    shown = (cell for cell in page.cells.values() if cell.parent != root.id or not _is_hidden(cell))
    cells = {cell.id: cell for cell in in_document_order(shown)}
    if len(cells) < len(page.cells):
        cells = _without_loose_edges(cells)
    if len(cells) == 1:  # the editor needs a layer
        layer_id = LAYER_ID if root.id != LAYER_ID else "layer"
        cells[layer_id] = Cell(layer_id, root.id)
    return replace(page, cells={cell_id: _unstamped(cell) for cell_id, cell in cells.items()})


def _is_hidden(cell: Cell) -> bool:
    return cell.attributes.get("visible") == "0"


def _without_loose_edges(cells: dict[str, Cell]) -> dict[str, Cell]:
    """The editor does not draw an edge that ends on a hidden layer, nor its labels."""
    attached = {None, *cells}
    kept = (cell for cell in cells.values() if cell.source in attached and cell.target in attached)
    return {cell.id: cell for cell in in_document_order(kept)}


def _unstamped(cell: Cell) -> Cell:
    if STAMP_KEY not in cell.attributes:
        return cell
    return replace(cell, attributes={key: text for key, text in cell.attributes.items() if key != STAMP_KEY})
