"""Sizes a record, its rows and its columns for their text."""

from collections.abc import Mapping
from itertools import zip_longest
from math import ceil
from types import MappingProxyType
from typing import Final

from converter.compose.sizing import on_grid
from converter.compose.wrapping import WRAP_ALLOWANCE_PX, WRAP_SLACK_PX, balanced_block
from converter.layout.records import restack
from converter.shapes import resolve_style
from converter.text import label_block
from formats.drawio.document import Cell, Geometry
from formats.drawio.rows import Stack

_INDENT_PX: Final = 8  # before a row's text
_AFTER_TEXT_PX: Final = 6
_LEAST_WIDTH_PX: Final = 120
_HEADING_PADDING_PX: Final = (24, 14)  # across and down, opposite sides together
_MEMBER_PADDING_PX: Final = 5
_TABLE_PADDING_PX: Final = 9
_DIVIDER_PX: Final = 8
_HEADING_WRAP_EM: Final = 24
_MEMBER_WRAP_EM: Final = 60  # a broken member could be taken for two
_COLUMN_WRAP_EM: Final = 20
_NONE_CHOSEN: Final[Mapping[str, float]] = MappingProxyType({})


def size_stack(stack: Stack, chosen: Mapping[str, float] = _NONE_CHOSEN, *, keeps_bar: bool = False) -> None:
    """`chosen` has lengths to keep, by cell id: the height of a row, and the width of anything else."""
    record = stack.record
    assert record.geometry is not None
    columns = [
        max((chosen[cell.id] for cell in cells if stack.is_table and cell.id in chosen), default=0) or needed
        for cells, needed in zip(_columns(stack), column_widths(stack), strict=True)
    ]
    width = chosen.get(record.id) or least_width(record, columns)
    if not keeps_bar:
        heading = label_block(record.value, resolve_style(record), width - WRAP_ALLOWANCE_PX)
        record.style["startSize"] = str(2 * ceil((heading.height + _HEADING_PADDING_PX[1]) / 2))
    padding = _TABLE_PADDING_PX if stack.is_table else _MEMBER_PADDING_PX
    for row in stack.rows:
        texts = stack.texts_of(row)
        widths = columns[: max(len(texts) - 1, 0)]
        widths.append(width - sum(widths))
        heights = [_text_height(cell, across) for cell, across in zip(texts, widths, strict=False)]
        for cell, across in zip(texts, widths, strict=False):
            cell.geometry = Geometry(width=across)
        natural = 2 * ceil((max(heights) + padding) / 2) if any(heights) else _DIVIDER_PX
        row.geometry = Geometry(height=chosen.get(row.id, natural))
    record.geometry.width, record.geometry.height = width, 0
    restack(stack)


def column_widths(stack: Stack) -> list[float]:
    """What the text needs. A stack of members is one column."""
    most_em = _COLUMN_WRAP_EM if stack.is_table else _MEMBER_WRAP_EM
    widest = (max(_text_width(cell, most_em) for cell in cells) for cells in _columns(stack))
    return [ceil(width) + _INDENT_PX + _AFTER_TEXT_PX + WRAP_SLACK_PX for width in widest]


def least_width(record: Cell, columns: list[float]) -> int:
    heading = _text_width(record, _HEADING_WRAP_EM) + _HEADING_PADDING_PX[0]
    return on_grid(max(_LEAST_WIDTH_PX, heading, sum(columns)))


def _columns(stack: Stack) -> list[list[Cell]]:
    return [list(filter(None, cells)) for cells in zip_longest(*map(stack.texts_of, stack.rows))]


def _text_width(cell: Cell, most_em: float) -> float:
    style = resolve_style(cell)
    wraps = style.get("whiteSpace") == "wrap"
    return (
        balanced_block(cell.value, style, most_em) if wraps else label_block(cell.value, style, None)
    ).width


def _text_height(cell: Cell, width: float) -> float:
    wrap_px = max(width - _INDENT_PX - _AFTER_TEXT_PX + WRAP_ALLOWANCE_PX, 1)
    return label_block(cell.value, resolve_style(cell), wrap_px).height if cell.value else 0
