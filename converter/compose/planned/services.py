"""Services as coloured tiles with a caption. Their icons are small shapes of the editor's, fixed on them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Final, NamedTuple

from converter.compose.colouring import readable
from converter.compose.sizing import on_grid
from converter.compose.themes import Theme
from converter.compose.wrapping import WRAP_SLACK_PX
from converter.layout.model import TITLE_INDENT_PX
from converter.shapes import resolve_style
from converter.text import label_block
from formats.diagram import Edge, Emblem, Glyph, Look, Node, Shape
from formats.drawio.document import Cell, Geometry, Point, Style, format_number, parse_style
from formats.plans import Bearing


class _Piece(NamedTuple):
    """A part of an icon, on a square of `_GLYPH_PX`."""

    style: str
    x: float
    y: float
    width: float
    height: float


_TILE_PX: Final = 60
_JUNCTION_PX: Final = 10
_GLYPH_PX: Final = 40
_BADGE_SCALE: Final = 0.45
_BADGE_MIDDLE_PX: Final = 15  # below a group's top
_TEXT_PADDING_PX: Final = 4
_TILE: Final = "verticalLabelPosition=bottom;verticalAlign=top;collapsible=0"
# `part` makes a click on the icon select the service.
_PART: Final = parse_style("html=1;fillColor=none;part=1;connectable=0;movable=0;resizable=0;rotatable=0")
_INSCRIPTION: Final = _PART | parse_style(
    "whiteSpace=wrap;strokeColor=none;fontSize=11;fontStyle=1;spacing=0"
)
_CASE: Final = "rounded=1;absoluteArcSize=1;arcSize=5"
_PIECES: Final[Mapping[Glyph | None, tuple[_Piece, ...]]] = {
    Glyph.CLOUD: (_Piece("shape=cloud", -4, 3, 46, 33),),
    Glyph.DATABASE: (_Piece("shape=cylinder", 5, 2, 30, 36),),
    Glyph.DISK: (
        _Piece(_CASE, 5, 2, 30, 36),
        _Piece("ellipse", 10, 7, 20, 20),
        _Piece("ellipse", 18, 15, 4, 4),
        _Piece("shape=line", 11, 30, 18, 5),
    ),
    Glyph.INTERNET: (_Piece("ellipse;shape=orEllipse", 2, 2, 36, 36), _Piece("ellipse", 10, 2, 20, 36)),
    Glyph.SERVER: tuple(
        piece
        for y in (3, 15, 27)
        for piece in (_Piece(_CASE, 3, y, 34, 10), _Piece("shape=line", 8, y + 3, 8, 4))
    ),
    None: (_Piece(_CASE, 4, 4, 32, 32),),
}
_ACCENTS: Final[Mapping[Glyph | None, int]] = {
    Glyph.SERVER: 0,
    Glyph.DATABASE: 1,
    Glyph.DISK: 2,
    Glyph.INTERNET: 3,
    Glyph.CLOUD: 5,
    None: -1,
}
_PORTS: Final = ((0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5))  # by side


def dressed(node: Node, theme: Theme) -> Node:
    if node.is_container or (node.emblem is None and node.shape is not Shape.JUNCTION):
        return node  # a group, or one of draw.io's icons
    if node.emblem is None:
        # A dot, which becomes a bar if several edges share a side.
        look, style = Look(fill=theme.line, stroke=theme.line), f"arcSize={_JUNCTION_PX};{node.style}"
        return replace(
            node, shape=Shape.FORK, look=look, style=style, width_px=_JUNCTION_PX, height_px=_JUNCTION_PX
        )
    colour = theme.accent(_ACCENTS[node.emblem.glyph])
    lettering = resolve_style(Cell("", style=_inscription(theme)))
    widest_word = label_block(node.emblem.text, lettering, None).widest_word
    width = max(_TILE_PX, on_grid(widest_word + 2 * _TEXT_PADDING_PX + WRAP_SLACK_PX))
    text_px = label_block(node.emblem.text, lettering, width - 2 * _TEXT_PADDING_PX - WRAP_SLACK_PX).height
    return replace(
        node,
        shape=Shape.ROUNDED,
        look=Look(fill=colour, stroke=colour),
        style=f"{_TILE};{node.style}",
        width_px=width,
        height_px=max(_TILE_PX, on_grid(text_px + 2 * _TEXT_PADDING_PX)),
    )


def _inscription(theme: Theme) -> Style:
    return _INSCRIPTION | theme.font.lettering(11)


def with_ports(edge: Edge, bearing: Bearing) -> Edge:
    (exit_x, exit_y), (entry_x, entry_y) = _PORTS[bearing.source_side], _PORTS[bearing.target_side]
    ports = f"exitX={exit_x};exitY={exit_y};entryX={entry_x};entryY={entry_y}"
    return replace(edge, style=f"{ports};strokeWidth=1.5;{edge.style}")


def emblem_cells(emblem: Emblem, holder: Cell, is_badge: bool, theme: Theme) -> Iterator[Cell]:
    """In the middle of a tile, or small and before the title of a group."""
    assert holder.geometry is not None
    colour = theme.accent(_ACCENTS[emblem.glyph])
    ink = colour if is_badge else readable(theme.background, colour)
    if emblem.glyph or is_badge:
        scale = _BADGE_SCALE if is_badge else 1
        half = scale * _GLYPH_PX / 2
        left, top = (TITLE_INDENT_PX, _BADGE_MIDDLE_PX - half) if is_badge else (-half, -half)
        paint: Style = {"strokeColor": ink, "strokeWidth": format_number(1 if is_badge else 2)}
        for number, (shape, x, y, width, height) in enumerate(_PIECES[emblem.glyph], 1):
            anchor, offset = (
                0 if is_badge else 0.5,
                Point(round(left + scale * x, 1), round(top + scale * y, 1)),
            )
            size = round(scale * width, 1), round(scale * height, 1)
            geometry = Geometry(anchor, anchor, *size, relative=True, offset=offset)
            name = f"{holder.id}#{emblem.glyph or 'icon'}{number}"
            yield Cell(name, holder.id, "", parse_style(shape) | _PART | paint, True, geometry=geometry)
    elif emblem.text:
        width, height = (px - 2 * _TEXT_PADDING_PX for px in (holder.geometry.width, holder.geometry.height))
        geometry = Geometry(0.5, 0.5, width, height, relative=True, offset=Point(-width / 2, -height / 2))
        style = _inscription(theme) | {"fontColor": ink}
        yield Cell(f"{holder.id}#text", holder.id, emblem.text, style, True, geometry=geometry)
