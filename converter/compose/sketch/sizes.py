"""Sizes the shapes that have no size, and stacks the rows that have no place."""

from collections.abc import Set
from math import ceil
from typing import Final

from converter.compose.moulds import Mould
from converter.compose.nodes import picture_size
from converter.compose.sizing import Request, fit_label, on_grid
from converter.compose.sketch.family import Family, geometry_of, is_lifeline, rect_of, title_bar
from converter.geometry import bounds
from converter.layout.model import CONTAINER_PADDING_PX, TITLE_INDENT_PX
from converter.shapes import resolve_style, style_number
from converter.text import label_block
from converter.view.labels import is_caption
from formats.drawio.document import Cell
from formats.drawio.normalize import in_document_order
from formats.drawio.rows import is_stacking

_SHAPE: Final = Mould("", (120, 40))
_ROW: Final = Mould("", (40, 26), wrap_em=40)
_DRUM: Final = Mould("", (100, 80))  # high enough for the label to clear the lid
_DOT_PX: Final = 30
_DIVIDER_PX: Final = 8
_LIFELINE: Final = Mould("", (100, 300))


def give_sizes(family: Family, unsized: Set[str], unplaced: Set[str]) -> None:
    for cell in reversed(in_document_order(family.page.cells.values())):
        members = family.members[cell.id]
        is_whole = bool(members) and cell.is_placed and cell.id not in family.containers
        if cell.id in unsized:
            geometry = geometry_of(cell)
            width, height = least_size(family, cell)
            geometry.width = geometry.width if geometry.width > 0 else width
            geometry.height = geometry.height if geometry.height > 0 else height
        if is_whole and not is_lifeline(cell) and any(each.id in unplaced for each in members):
            _stack(family, cell)
        elif is_whole and cell.id in unsized:
            content = bounds(map(rect_of, members))
            geometry.width = max(geometry.width, content.right)
            geometry.height = content.bottom if is_stacking(cell) else max(geometry.height, content.bottom)


def least_size(family: Family, cell: Cell) -> tuple[float, float]:
    style, geometry = resolve_style(cell), geometry_of(cell)
    if cell.id in family.containers:
        title, bar = label_block(cell.value, style, None), title_bar(cell)
        length = max(_SHAPE.least[0], on_grid(title.width + 2 * TITLE_INDENT_PX))
        depth = on_grid((max(bar) or title.height) + 2 * CONTAINER_PADDING_PX)
        return (depth, length) if bar.x else (length, depth)
    if is_caption(style) or style["shape"] == "umlActor":
        return picture_size(style)
    if style["shape"] == "line":
        return _ROW.least[0], _DIVIDER_PX
    if not cell.value and style["shape"] in ("ellipse", "rhombus", "startState", "endState", "doubleEllipse"):
        return _DOT_PX, _DOT_PX
    mould = _LIFELINE if is_lifeline(cell) else _SHAPE if cell.id in family.units else _ROW
    if str(style["shape"]).startswith("cylinder") and style.get("boundedLbl") != "1":
        mould = _DRUM
    request = Request(max(geometry.width, 0) or None, max(geometry.height, 0) or None)
    fit = fit_label(cell.value, style, mould, request)
    return ceil(fit.width), ceil(fit.height)


def _stack(family: Family, whole: Cell) -> None:
    """As the editor would at its next edit. The cells of a table's row lie side by side."""
    rows, outer, bar = family.members[whole.id], geometry_of(whole), title_bar(whole)
    is_table = whole.style.get("childLayout") == "tableLayout"
    is_across = whole.style.get("shape") == "tableRow" or (
        is_stacking(whole) and not is_table and whole.style.get("horizontalStack", "1") == "1" and not bar.y
    )
    if is_across:
        outer.height = max(geometry_of(row).height for row in rows)
        outer.width = _line_up(rows, [geometry_of(row).width for row in rows], outer.height)
        return
    columns = [family.members[row.id] for row in rows] if is_table else []
    widths = [
        max(geometry_of(cells[index]).width for cells in columns if index < len(cells))
        for index in range(max(map(len, columns), default=0))
    ]
    outer.width = max(outer.width, sum(widths), *(geometry_of(row).width for row in rows if not widths))
    y = style_number(whole.style, "startSize") if is_table else bar.y
    for row in rows:
        own = geometry_of(row)
        own.x, own.y, own.width = 0, y, outer.width
        y += own.height
        if is_table and widths:
            _line_up(family.members[row.id], [*widths[:-1], outer.width - sum(widths[:-1])], own.height)
    outer.height = y


def _line_up(cells: list[Cell], widths: list[float], height: float) -> float:
    x: float = 0
    for cell, width in zip(cells, widths, strict=False):
        geometry = geometry_of(cell)
        geometry.x, geometry.y, geometry.width, geometry.height = x, 0, width, height
        x += width
    return x
