"""A person's cells that were in or on a cell which the source removed. They stay where they were drawn."""

from dataclasses import replace
from typing import Final

from converter.geometry import Rect
from converter.merge.edits import Edits
from converter.merge.properties import format_points
from converter.merge.structure import surviving_parent
from converter.view import view_page
from formats.drawio.document import Cell, Geometry, Page, Point
from formats.drawio.normalize import origin_of, shift_points
from formats.drawio.stamps import FORMAT_VERSION, STAMP_KEY, mark_of

_ENDS: Final = (("source", "source_point", 0), ("target", "target_point", -1))


def set_free(edits: Edits, page: Page) -> None:
    """Take the added cells of `page` off whatever is no longer there, and mark them."""
    saved, removed = edits.saved, edits.removed.keys()
    added = (page.cells[cell_id] for cell_id in edits.added)
    stranded = [cell for cell in added if removed & {cell.parent, cell.source, cell.target}]
    if not stranded:
        return
    view = view_page(saved)
    for cell in stranded:
        cell.geometry = geometry = cell.geometry or Geometry(relative=cell.is_edge)
        old = origin_of(saved, cell.parent or "")
        cell.parent = surviving_parent(edits, cell.id)
        new = origin_of(saved, cell.parent or "")
        if cell.is_edge:
            shift_points(geometry, old, new)
            for end_field, point_field, index in _ENDS:
                if (end := getattr(cell, end_field)) in removed:
                    x, y = (
                        view.edges[cell.id].points[index] if cell.id in view.edges else origin_of(saved, end)
                    )
                    setattr(cell, end_field, None)
                    setattr(geometry, point_field, Point(x - new.x, y - new.y))
        else:
            drawn = view.vertices.get(cell.id)
            rect = drawn.rect if drawn else Rect(*origin_of(saved, cell.id), geometry.width, geometry.height)
            cell.geometry = replace(geometry, x=rect.x - new.x, y=rect.y - new.y, relative=False, offset=None)
        is_whole = cell.is_edge and cell.source and cell.target
        if not is_whole:
            cell.attributes[STAMP_KEY] = _mark(cell)


def is_stranded(cell: Cell) -> bool:
    """Whether it is still as `set_free` left it. Once a person moves or attaches it, they have seen to it."""
    return STAMP_KEY in cell.attributes and cell.attributes[STAMP_KEY] == _mark(cell)


def _mark(cell: Cell) -> str:
    geometry = cell.geometry or Geometry()
    ends = ((cell.source, geometry.source_point), (cell.target, geometry.target_point))
    loose = (point for end, point in ends if point and not end)
    place = format_points(Point(geometry.x, geometry.y), *loose)
    return f"v{FORMAT_VERSION} stranded={mark_of(f'{cell.id} {place}')}"
