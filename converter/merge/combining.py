"""Lays a person's edits over the source's cells."""

from converter.merge.blueprint import Blueprint
from converter.merge.edits import Edits
from converter.merge.ordering import in_saved_order
from converter.merge.properties import DATA, PAGE_NAME, SETTING, copy_properties, mixed
from converter.merge.stranded import is_stranded, set_free
from formats.drawio.document import Cell, Geometry, Page
from formats.drawio.stamps import DRAWN_MODEL_ATTRIBUTES, STAMP_KEY


def combined_page(blueprint: Blueprint, edits: Edits) -> Page:
    """Positions and edges are still as they were saved, whatever their parents are now."""
    saved = edits.saved
    page = blueprint.page.copy()
    for cell_id in edits.deleted:
        del page.cells[cell_id]
    for cell_id, cell in page.cells.items():
        if before := saved.cells.get(cell_id):
            _take_uninterpreted(before, cell, is_edited=bool(edits.of(cell_id)))
            if names := edits.of(cell_id):
                copy_properties(names, before, cell)
    for cell_id in edits.added:
        page.cells[cell_id] = cell = saved.cells[cell_id].copy()
        if not is_stranded(cell):  # with a baseline, a copy could later pass for its original
            cell.attributes.pop(STAMP_KEY, None)
    set_free(edits, page)
    if edits.added or edits.is_reordered:
        order = in_saved_order({cell.id: cell.parent for cell in page.cells.values()}, [*saved.cells])
        page.cells = {cell_id: page.cells[cell_id] for cell_id in order}
    _take_page_properties(edits.kept_on_page, saved, page)
    return page


def _take_uninterpreted(saved: Cell, cell: Cell, *, is_edited: bool) -> None:
    """An XML source may have its own, which holds for a cell that nobody edited."""
    geometry = cell.geometry or Geometry()
    if not is_edited and (cell.other_xml or cell.data_xml or geometry.other_xml or geometry.other_attributes):
        return
    cell.other_xml, cell.data_xml, cell.data_tag = saved.other_xml, saved.data_xml, saved.data_tag
    if cell.geometry and saved.geometry:
        cell.geometry.other_xml = saved.geometry.other_xml
        cell.geometry.other_attributes = saved.geometry.other_attributes


def _take_page_properties(names: frozenset[str], saved: Page, page: Page) -> None:
    """The paper size, the grid and the like are no edit, and stay unless the source has its own."""
    unsaid = saved.model_attributes.keys() - page.model_attributes.keys()
    view = {SETTING.format(key) for key in unsaid if key not in DRAWN_MODEL_ATTRIBUTES}
    page.model_attributes = mixed(names | view, SETTING.format, saved.model_attributes, page.model_attributes)
    page.attributes = saved.attributes | page.attributes
    page.name = saved.name if PAGE_NAME in names else page.name
    root = page.root
    root.data = mixed(names, DATA.format, saved.root.data, root.data)
    root.value = root.value or saved.root.value
