"""Blocks, which the grid stretches to their cells, and block arrows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Final

from converter.compose.cells import node_id
from converter.compose.tracings import polygon_corners
from converter.shapes.pen import Stroke
from formats.diagram import Direction, Graph, Kind, Node
from formats.drawio.document import Cell, Geometry, Page, Style, format_number, parse_style
from formats.plans import Grid

_LEAST_BLOCK: Final = (80, 40)
_LEAST_SHAFT: Final = (20, 20)
_HEAD_PX: Final = 20
_BARB_PX: Final = 10  # how far a head stands out beside the shaft
_NECK_PX: Final = 12  # keeps heads at right angles apart
_HALF_NECK_PX: Final = 7
_COLUMN_PX: Final = 100  # a usual column with its gap
_CLOCKWISE: Final = (Direction.UP, Direction.RIGHT, Direction.DOWN, Direction.LEFT)
_SPACING_KEYS: Final = ("spacingTop", "spacingRight", "spacingBottom", "spacingLeft")
_BOX_KEYS: Final = ("rounded", "absoluteArcSize", "arcSize")
_STRAIGHT_ARROWS: Final[Mapping[frozenset[Direction], str]] = {
    frozenset({Direction.RIGHT}): "shape=singleArrow",
    frozenset({Direction.LEFT}): "shape=singleArrow;direction=west",
    frozenset({Direction.UP}): "shape=singleArrow;direction=north;aspect=fixed",
    frozenset({Direction.DOWN}): "shape=singleArrow;direction=south;aspect=fixed",
    frozenset({Direction.LEFT, Direction.RIGHT}): "shape=doubleArrow",
    frozenset({Direction.UP, Direction.DOWN}): "shape=doubleArrow;direction=south;aspect=fixed",
}


def dressed(node: Node) -> Node:
    """An arrow is first composed as its shaft: a box around its text."""
    if node.tips:
        return replace(node, kind=Kind.INFRASTRUCTURE, least_size_px=_LEAST_SHAFT)
    return replace(node, least_size_px=_LEAST_BLOCK)


def shape_arrows(graph: Graph, plan: Grid, page: Page) -> None:
    for table in plan.tables:
        for slot in table.slots:
            if tips := graph.nodes[slot.node].tips:
                _add_heads(page.cells[node_id(slot.node)], frozenset(tips), slot.span)


def _add_heads(cell: Cell, tips: frozenset[Direction], span: int) -> None:
    assert cell.geometry is not None
    straight = _STRAIGHT_ARROWS.get(tips)
    has_tip = [direction in tips for direction in _CLOCKWISE]
    reach_px = _HEAD_PX if straight else _HEAD_PX + _NECK_PX
    margins = [
        reach_px if has_tip[side] else _BARB_PX * (has_tip[side - 1] or has_tip[side - 3])
        for side in range(4)
    ]
    shaft = cell.geometry.width, cell.geometry.height
    width, height = shaft[0] + margins[1] + margins[3], shaft[1] + margins[0] + margins[2]
    style: Style = {key: str(px) for key, px in zip(_SPACING_KEYS, margins, strict=True) if px}
    if straight:
        is_level = has_tip[1] or has_tip[3]
        width = max(width, _COLUMN_PX * (span - 0.4)) if is_level else width
        length, breadth = (width, height) if is_level else (height, width)
        shares = {"arrowWidth": 1 - 2 * _BARB_PX / breadth, "arrowSize": _HEAD_PX / length}
        style |= parse_style(straight) | {key: format_number(share) for key, share in shares.items()}
    else:
        corners = polygon_corners(lambda w, h: _outline(has_tip, margins, w, h), width, height)
        style |= {"shape": "mxgraph.basic.polygon", "aspect": "fixed", "polyCoords": corners}
    cell.style = {key: value for key, value in cell.style.items() if key not in _BOX_KEYS} | style
    cell.geometry = Geometry(0, 0, round(width), height)


def _outline(has_tip: list[bool], margins: list[int], width: float, height: float) -> list[Stroke]:
    """Clockwise round the shaft, with a neck and a head on each side that has a tip."""
    top, right, bottom, left = margins[0], width - margins[1], height - margins[2], margins[3]
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))
    strokes: list[Stroke] = []
    for side, (dx, dy) in enumerate(((1, 0), (0, 1), (-1, 0), (0, -1))):
        (x0, y0), (x1, y1) = corners[side], corners[side - 3]
        length = abs(x1 - x0) + abs(y1 - y0)
        half = [(_HALF_NECK_PX, 0), (_HALF_NECK_PX, _NECK_PX), (_HALF_NECK_PX + _BARB_PX, _NECK_PX)]
        head = [
            *((length / 2 - aside, out) for aside, out in half),
            (length / 2, _NECK_PX + _HEAD_PX),
            *((length / 2 + aside, out) for aside, out in reversed(half)),
        ]
        steps = [(0, 0), *head] if has_tip[side] else [(0, 0)]
        strokes += ((x0 + along * dx + out * dy, y0 + along * dy - out * dx) for along, out in steps)
    return strokes
