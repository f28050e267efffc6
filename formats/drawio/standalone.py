"""A page together with what it shows of the rest of its file, so that a picture needs nothing else."""

import json
from dataclasses import replace
from typing import Any, Final

from formats.drawio.document import Cell, Document, Page

BACKGROUND_KEY: Final = "backgroundImage"
_PAGE_LINK: Final = "data:page/id,"


def standalone_page(document: Document, page: Page) -> Page:
    """With its background page as lowest layers, and the file's placeholders that it uses as its own data.

    A page that needs neither is returned as it is.
    """
    source = json_object(page.model_attributes.get(BACKGROUND_KEY)).get("src")
    behind = next((other for other in document.pages if source == _PAGE_LINK + other.id), None)
    if behind and behind.id != page.id:
        page = _laid_over(page, behind)
    templates = "".join(
        cell.value + "".join(cell.data.values())
        for cell in page.cells.values()
        if cell.data.get("placeholders") == "1"
    )
    if not templates:
        return page
    number = next((n for n, other in enumerate(document.pages, 1) if other.id == page.id), 1)
    known = json_object(document.attributes.get("vars"))
    known |= {"page": page.name, "pagenumber": number, "pagecount": len(document.pages)}
    used = {name: str(value) for name, value in known.items() if f"%{name}%" in templates}
    root = replace(page.root, data=used | page.root.data)
    return replace(page, cells=page.cells | {root.id: root})


def json_object(written: str | None) -> dict[str, Any]:
    """Empty for anything but a JSON object, which the editor ignores too."""
    try:
        value = json.loads(written or "{}")
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _laid_over(page: Page, behind: Page) -> Page:
    prefix = "behind-"
    while any(cell_id.startswith(prefix) for cell_id in page.cells):
        prefix += prefix
    root = page.root

    def moved(cell: Cell) -> Cell:
        parent, source, target = (key and prefix + key for key in (cell.parent, cell.source, cell.target))
        return replace(cell, id=prefix + cell.id, parent=parent or root.id, source=source, target=target)

    cells = {root.id: root} | {prefix + key: moved(cell) for key, cell in behind.cells.items()} | page.cells
    attributes = {key: value for key, value in page.model_attributes.items() if key != BACKGROUND_KEY}
    return replace(page, cells=cells, model_attributes=attributes)
