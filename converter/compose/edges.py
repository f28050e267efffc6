"""Styles edges and their labels. Layout adds ports and corners."""

from collections.abc import Iterator, Mapping
from typing import Final

from converter.compose.cells import cell_data, cell_value, node_id
from converter.compose.colouring import LINE_CONTRAST, looks_style, overlaid, readable
from converter.compose.setting import Setting
from converter.compose.themes import Theme
from converter.compose.wrapping import wrap_keys
from converter.shapes import resolve_style, style_number
from formats.diagram import Edge, Head, Line
from formats.drawio.document import (
    RANKS_KEY,
    ROLE_KEY,
    Cell,
    Geometry,
    Point,
    Role,
    Style,
    format_number,
    parse_style,
)

_ROUTED: Final = parse_style("edgeStyle=orthogonalEdgeStyle;orthogonalLoop=1;jettySize=auto")
_LINES: Final[Mapping[Line, Style]] = {
    Line.SOLID: {},
    Line.DASHED: parse_style("dashed=1;dashPattern=6 4"),
    Line.DOTTED: parse_style("dashed=1;dashPattern=3 3"),
    Line.INVISIBLE: parse_style("strokeColor=none"),
}
_HEADS: Final[Mapping[Head, Style]] = {  # each key follows `start` or `end`
    Head.NONE: {"Arrow": "none"},
    Head.CIRCLE: {"Arrow": "oval", "Size": "7"},
    Head.CROSS: {"Arrow": "cross", "Size": "6"},
    Head.OPEN_ARROW: {"Arrow": "open", "Fill": "0", "Size": "9"},
    Head.HOLLOW_TRIANGLE: {"Arrow": "block", "Fill": "0", "Size": "12"},
    Head.HOLLOW_DIAMOND: {"Arrow": "diamondThin", "Fill": "0", "Size": "16"},
    Head.FILLED_DIAMOND: {"Arrow": "diamondThin", "Fill": "1", "Size": "16"},
    Head.LOLLIPOP: {"Arrow": "circle", "Fill": "0", "Size": "5"},
    Head.CONTAINMENT: {"Arrow": "circlePlus", "Fill": "0", "Size": "5"},
    Head.EXACTLY_ONE: {"Arrow": "ERmandOne", "Fill": "0", "Size": "9"},
    Head.ZERO_OR_ONE: {"Arrow": "ERzeroToOne", "Fill": "0", "Size": "9"},
    Head.ONE_OR_MORE: {"Arrow": "ERoneToMany", "Fill": "0", "Size": "9"},
    Head.ZERO_OR_MORE: {"Arrow": "ERzeroToMany", "Fill": "0", "Size": "9"},
}
_EXTRA_LABEL: Final = parse_style("edgeLabel;html=1;align=center;verticalAlign=middle;resizable=0")
_TEXT_KEYS: Final = ("fontColor", "fontFamily", "fontSize", "fontStyle", "labelBackgroundColor")
_VERTEX_KEYS: Final = (
    "textOpacity",
    "fillColor",
    "fillOpacity",
    "align",
    "rounded",
    "absoluteArcSize",
    "arcSize",
)
_LABEL_WRAP_EM: Final = 14
_LABEL_PX: Final = 11
_THICKER_PX: Final = 1.5


def edge_cells(edge: Edge, cell_id: str, setting: Setting) -> Iterator[Cell]:
    """The edge, then a cell for each further label. `setting` is the container of both its ends."""
    chosen = parse_style(edge.style)
    if edge.themed:
        line = _line(edge.line, setting.theme)
        looks = looks_style(
            setting.graph.edge_look, edge.look, stroke_width_px=style_number(line, "strokeWidth", 1)
        )
        chosen = overlaid({key: value for key, value in looks.items() if key not in _VERTEX_KEYS}, chosen)
        hidden = line if edge.line is Line.INVISIBLE else {}  # no colour for all edges brings it back
        style = overlaid(_themed(edge, setting), line, chosen, hidden)
    else:
        style = chosen | {key: value for key, value in _ROUTED.items() if key not in chosen}
    if edge.min_ranks != 1:
        style[RANKS_KEY] = str(edge.min_ranks)
    cell = Cell(cell_id, setting.cell_id, style=style, is_edge=True, data=cell_data(edge))
    cell.source, cell.target, cell.geometry = (
        node_id(edge.source),
        node_id(edge.target),
        Geometry(relative=True),
    )
    cell.value = cell_value(edge.label, style)
    resolved = resolve_style(cell)
    style |= _legible(resolved, chosen, setting.colour, setting.theme.label_fill if edge.themed else None)
    style |= wrap_keys(cell.value, resolved, _LABEL_WRAP_EM) if edge.themed else {}
    yield cell
    for number, extra in enumerate(edge.extra_labels, 1):
        place = Geometry(extra.along, extra.across_px, relative=True, offset=Point(*extra.offset_px))
        yield _label_cell(cell, f"label{number}", extra.text, place)
    for name, along, text in zip(("start", "end"), (-1, 1), edge.end_labels, strict=True):
        if text:
            label = _label_cell(cell, name, text, Geometry(along, relative=True))
            label.style[ROLE_KEY] = str(Role.END_LABEL)
            yield label


def _label_cell(edge: Cell, name: str, text: str, place: Geometry) -> Cell:
    style = _EXTRA_LABEL | {key: edge.style[key] for key in _TEXT_KEYS if key in edge.style}
    attributes = {"connectable": "0"}
    return Cell(
        f"{edge.id}#{name}", edge.id, text, style, is_vertex=True, geometry=place, attributes=attributes
    )


def _themed(edge: Edge, setting: Setting) -> Style:
    theme = setting.theme
    arc_px = 2 * theme.edges.corner_radius
    corners: Style = {"rounded": "1", "arcSize": format_number(arc_px)} if arc_px else {"rounded": "0"}
    style = _ROUTED | corners | {"html": "1", "strokeColor": theme.line, "fontColor": theme.line_text}
    style |= theme.font.lettering(_LABEL_PX) | ({"fontStyle": "2"} if theme.edges.italic else {})
    if edge.tail is not Head.NONE:
        style |= {f"start{key}": value for key, value in _head(edge.tail, theme).items()}
    style |= {f"end{key}": value for key, value in _head(edge.head, theme).items()}
    return style | {"flowAnimation": "1"} if edge.animated else style


def _line(line: Line, theme: Theme) -> Style:
    if line is Line.THICK:
        return {"strokeWidth": format_number(max(theme.edges.width + _THICKER_PX, 2 * theme.edges.width))}
    return theme.edges.weight | _LINES[line]


def _head(head: Head, theme: Theme) -> Style:
    """Only the plain arrow is the theme's to shape: the others have a meaning in their notations."""
    if head is Head.ARROW:
        return {"Arrow": theme.edges.arrow, "Size": format_number(theme.edges.arrow_size)}
    return _HEADS[head]


def _legible(resolved: Style, chosen: Style, behind: str, label_fill: str | None) -> Style:
    """The colours to change so that line and label show on what is behind them, and the label blends in."""
    stroke, ink = resolved["strokeColor"] or "none", resolved["fontColor"] or "none"
    wanted: Style = {"strokeColor": stroke if stroke == "none" else readable(stroke, behind, LINE_CONTRAST)}
    if "labelBackgroundColor" not in chosen:
        ground = label_fill or behind
        wanted |= {"labelBackgroundColor": ground, "fontColor": readable(ink, ground)}
    return {key: value for key, value in wanted.items() if key not in chosen and value != resolved[key]}
