"""Reads a layout problem off a page: its boxes with their measured text, and its links."""

from math import ceil
from typing import Final

from converter.geometry import Point, Rect, Side, even
from converter.layout.constraints import Constraints
from converter.layout.model import Box, Link, Margins, Port, Problem, Size
from converter.shapes import outline_of, resolve_style, style_number
from converter.view import edge_label, vertex_label
from converter.view.labels import is_caption
from formats.drawio.document import ROLE_KEY, Cell, Page, Role, Style
from formats.drawio.normalize import in_document_order

_LABEL_PADDING_PX: Final = Size(4, 2)
_TITLE_PADDING_PX: Final = 10
_UNWRAPPED_PX: Final = 100_000


def problem_of(page: Page, constraints: Constraints) -> Problem:
    cells = in_document_order(page.cells.values())
    parents = {cell.parent for cell in cells if cell.is_vertex}
    boxes: dict[str, Box] = {}
    for cell in cells:
        if (
            cell.is_vertex
            and cell.style.get(ROLE_KEY) != Role.TITLE
            and not page.cells[cell.parent or ""].is_edge
        ):
            parent = cell.parent if cell.parent in boxes else None
            boxes[cell.id] = _box(cell, parent, cell.id in parents, constraints)
    edges = (cell for cell in page.cells.values() if cell.source in boxes and cell.target in boxes)
    return Problem(
        boxes,
        [_link(cell, constraints) for cell in edges],
        constraints.direction,
        constraints.arrangement,
        constraints.node_gap_px,
        constraints.rank_gap_px,
        constraints.same_rows,
        constraints.seed,
    )


def _box(cell: Cell, parent: str | None, has_children: bool, constraints: Constraints) -> Box:
    assert cell.geometry is not None
    style, geometry = resolve_style(cell), cell.geometry
    box = Box(cell.id, Size(even(geometry.width), even(geometry.height)), parent, outline_of(style))
    box.is_stretchable = not (
        cell.id in constraints.sized or box.outline.has_tips or box.outline.keeps_aspect or is_caption(style)
    )
    if cell.id in constraints.pinned:
        box.pin = Point(round(geometry.x), round(geometry.y))
    if has_children or style.get("container") == "1":
        box.is_container, box.is_lane = True, style.get(ROLE_KEY) == Role.LANE
        box.direction = constraints.directions.get(cell.id)
        _measure_title(box, cell.value, style)
    elif is_caption(style) and (caption := vertex_label(cell.value, style, Rect(0, 0, *box.size))):
        text, (width, height) = caption.bounds, box.size
        box.margins = Margins(
            *(max(0, ceil(px)) for px in (-text.y, text.right - width, text.bottom - height, -text.x))
        )
    return box


def _measure_title(box: Box, value: str, style: Style) -> None:
    if title := vertex_label(value, style, Rect(0, 0, _UNWRAPPED_PX, _UNWRAPPED_PX)):
        box.title = Size(ceil(title.block.width), ceil(title.block.height))
    if style.get("shape") == "swimlane":
        box.header_px = round(style_number(style, "startSize", 40))
    elif title:
        box.header_px = box.title.height + _TITLE_PADDING_PX


def _link(cell: Cell, constraints: Constraints) -> Link:
    style = resolve_style(cell)
    link = Link(
        cell.id, cell.source or "", cell.target or "", min_ranks=constraints.min_ranks.get(cell.id, 1)
    )
    if label := edge_label(cell.value, style, Point(0, 0)):
        _, _, width, height = label.bounds
        link.label = Size(even(width + _LABEL_PADDING_PX.width), even(height + _LABEL_PADDING_PX.height))
    link.is_visible = style.get("strokeColor") != "none" or label is not None
    link.source_port, link.target_port = _port(style, "exit"), _port(style, "entry")
    return link


def _port(style: Style, prefix: str) -> Port | None:
    """A port that the author wrote into the style, taken to the nearest side."""
    if f"{prefix}X" not in style or f"{prefix}Y" not in style:
        return None
    x, y = (min(max(style_number(style, prefix + axis), 0), 1) for axis in "XY")
    _, side = min((y, Side.TOP), (1 - x, Side.RIGHT), (1 - y, Side.BOTTOM), (x, Side.LEFT))
    return Port(side, y if side % 2 else x)
