"""A key to the kinds that a graph uses. Layout sets it below the drawing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import ceil
from typing import Final

from converter.compose.cells import node_id
from converter.compose.colouring import cornered, readable, seen_colour, tone_style
from converter.compose.moulds import MOULDS
from converter.compose.sizing import on_grid
from converter.compose.themes import Theme
from converter.compose.theming import kind_of
from converter.compose.tracings import polygon_corners
from converter.shapes import resolve_style, style_number
from converter.text import label_block
from converter.view.labels import is_caption
from formats.diagram import Graph, Kind, Shape
from formats.drawio.document import (
    LAYER_ID,
    ROLE_KEY,
    Cell,
    Geometry,
    Page,
    Point,
    Role,
    Style,
    format_number,
    parse_style,
)

LEGEND_ID: Final = "legend"
_FRAME: Final = parse_style(
    f"rounded=1;absoluteArcSize=1;arcSize=16;html=1;connectable=0;collapsible=0;{ROLE_KEY}={Role.LEGEND}"
)
# `part` makes a click on an entry select the whole legend.
_ENTRY: Final = parse_style(
    "html=1;labelPosition=right;align=left;verticalAlign=middle;spacingLeft=5;fontSize=11;"
    f"part=1;connectable=0;movable=0;resizable=0;rotatable=0;{ROLE_KEY}={Role.LEGEND}"
)
_PAINT_KEYS: Final = (
    *("fillColor", "gradientColor", "fillOpacity", "opacity"),
    *("strokeColor", "strokeWidth", "dashed", "dashPattern"),
)
_NAMES: Final[Mapping[Kind, str]] = {Kind.FRONTEND: "Front end"}
_SWATCH_PX: Final = (32, 22)
_DETAIL_SCALE: Final = 0.5  # of corners, lids and folds
_PADDING_PX: Final = 12
_AFTER_SWATCH_PX: Final = 7
_GAP_PX: Final = (18, 10)  # between columns, and between rows
_MOST_COLUMNS: Final = 5

_Sample = tuple[Shape, tuple[tuple[str, str | None], ...]]  # a shape and its paint


def legend_cells(graph: Graph, page: Page, theme: Theme) -> Iterator[Cell]:
    """The frame and then its entries; nothing if no node has a kind."""
    samples = _samples(graph, page, theme)
    if not samples:
        return
    tone = theme.containers[0]
    paint = {key: value for key, value in tone_style(tone).items() if key in ("fillColor", "strokeColor")}
    frame = Cell(LEGEND_ID, LAYER_ID, "", cornered(_FRAME, tone) | paint, is_vertex=True)
    ink = readable(theme.line_text, seen_colour(paint, "fillColor", theme.background))
    entries = [_entry(kind, samples[kind], theme, ink) for kind in Kind if kind in samples]
    texts = [label_block(entry.value, resolve_style(entry), None) for entry in entries]
    columns = ceil(len(entries) / ceil(len(entries) / _MOST_COLUMNS))
    row_px = ceil(max(_SWATCH_PX[1], *(text.height for text in texts)))
    x = _PADDING_PX
    for column in range(columns):
        for row, entry in enumerate(entries[column::columns]):
            assert entry.geometry is not None
            top = _PADDING_PX + row * (row_px + _GAP_PX[1]) + (row_px - _SWATCH_PX[1]) // 2
            entry.geometry.offset = Point(x + _SWATCH_PX[0] - entry.geometry.width, top)
        widest = ceil(max(text.width for text in texts[column::columns]))
        x += _SWATCH_PX[0] + _AFTER_SWATCH_PX + widest + _GAP_PX[0]
    height = ceil(len(entries) / columns) * (row_px + _GAP_PX[1]) - _GAP_PX[1] + 2 * _PADDING_PX
    frame.geometry = Geometry(0, 0, on_grid(x - _GAP_PX[0] + _PADDING_PX), height)
    yield frame
    yield from entries


def _samples(graph: Graph, page: Page, theme: Theme) -> dict[Kind, _Sample]:
    """How most nodes of each kind look, so that the key is true where a source chose shapes or colours."""
    seen: defaultdict[Kind, Counter[_Sample]] = defaultdict(Counter)
    for node in graph.nodes.values():
        style = page.cells[node_id(node.id)].style
        is_pictured = node.icon and is_caption(style)  # in the icon's colours, not its kind's
        if (kind := kind_of(node)) and style.get("container") != "1" and not (node.record or is_pictured):
            shape = node.shape or (theme.kinds[kind][0] if node.kind else Shape.BOX)
            seen[kind][shape, tuple((key, style[key]) for key in _PAINT_KEYS if key in style)] += 1
    return {kind: samples.most_common(1)[0][0] for kind, samples in seen.items()}


def _entry(kind: Kind, sample: _Sample, theme: Theme, ink: str) -> Cell:
    shape, paint = sample
    mould = MOULDS[shape]
    style: Style = cornered(parse_style(mould.style), theme.kinds[kind][1])
    style.pop("fontFamily", None)
    for key in ("size", "dx", "dy", "tabWidth", "tabHeight", *["arcSize"] * ("absoluteArcSize" in style)):
        if style_number(style, key) >= 1:  # less is a share of the shape
            style[key] = format_number(style_number(style, key) * _DETAIL_SCALE)
    if mould.tracing:
        style["polyCoords"] = polygon_corners(mould.tracing, *mould.least)
    style |= dict(paint) | _ENTRY | theme.font.lettering(11) | {"fontColor": ink}
    is_upright = shape is Shape.PERSON or mould.is_symbol or "aspect" in style
    geometry = Geometry(0, 0, _SWATCH_PX[is_upright], _SWATCH_PX[1], relative=True)
    name = _NAMES.get(kind, kind.capitalize())
    return Cell(f"{LEGEND_ID}-{kind}", LEGEND_ID, name, style, is_vertex=True, geometry=geometry)
