"""`drawio.svg` and `drawio.png`: a picture that holds its page, and that page once a person has edited it."""

from dataclasses import replace

from converter.export.picture import Picture
from formats.drawio.document import Cell, Document, Page
from formats.drawio.editable import with_diagram
from formats.drawio.link import published
from formats.drawio.normalize import in_document_order
from formats.drawio.stamps import STAMP_KEY
from formats.drawio.write import write_document


def export_editable(picture: Picture, page: Page, stamp: str) -> Picture:
    """The page goes in as it does into a link. `stamp` goes on its root cell, where the editor keeps it."""
    shown = published(page)
    shown.cells[shown.root.id] = _stamped(shown.root, stamp)
    return picture._replace(content=with_diagram(picture.content, write_document(Document([shown]))))


def completed(edited: Page, page: Page) -> Page | None:
    """`edited` comes from a picture of `page`, and gets back what that left out.

    None if that no longer fits, as when a hidden edge has lost its end.
    """
    shown = published(page).cells
    ranks = {key: rank for rank, key in enumerate(edited.cells)}
    cells = {
        key: _stamped(cell, page.cells[key].attributes.get(STAMP_KEY) if key in page.cells else None)
        for key, cell in edited.cells.items()
    }
    last_ranks: dict[str | None, int] = {}  # by parent: a hidden cell follows the sibling that it followed
    for key, cell in page.cells.items():
        if key not in shown:
            if key in cells:
                return None
            cells[key], ranks[key] = cell, last_ranks.get(cell.parent, -1)
        elif key in ranks:
            last_ranks[cell.parent] = ranks[key]
    known = {None, *cells}
    if not all(known.issuperset((cell.parent, cell.source, cell.target)) for cell in cells.values()):
        return None
    ordered = in_document_order(sorted(cells.values(), key=lambda cell: ranks[cell.id]))
    return replace(edited, cells={cell.id: cell for cell in ordered})


def _stamped(cell: Cell, stamp: str | None) -> Cell:
    return replace(cell, attributes=cell.attributes | {STAMP_KEY: stamp}) if stamp else cell
