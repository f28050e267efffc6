"""Styles and sizes the nodes that hold no others."""

from dataclasses import replace
from functools import cache
from math import ceil
from typing import Final

from converter.compose.cells import cell_data, cell_value, node_id
from converter.compose.colouring import cornered, looks_style, overlaid, paint_for, tone_style
from converter.compose.moulds import MOULDS, Mould
from converter.compose.setting import Setting
from converter.compose.sizing import Fit, Request, fit_label
from converter.compose.themes import Theme, Tone
from converter.compose.tracings import polygon_corners
from converter.compose.wrapping import wrap_keys
from converter.shapes import Contour, figure_of, resolve_style
from converter.view.labels import is_caption
from formats.diagram import Node, Shape
from formats.drawio.document import Cell, Geometry, Style, parse_style
from formats.markup import from_text

_TEXT_KEYS: Final[Style] = {"whiteSpace": "wrap", "html": "1"}
_CAPTION: Final = parse_style("html=1")
_BELOW: Final = parse_style("verticalLabelPosition=bottom;verticalAlign=top")
_POSITION_KEYS: Final = (*_BELOW, "labelPosition")
_BESIDE: Final = parse_style("labelPosition=right;align=left;spacingLeft=4")
_CAPTION_WRAP_EM: Final = 12
_OWN_SHAPE: Final = Mould("")  # for a raw style that names its shape
_AS_WRITTEN: Final = Mould("", (80, 40))
_PICTURE_SIZES: Final[dict[str | None, tuple[int, int]]] = {"umlActor": (30, 60), "actor": (40, 60)}
_PICTURE_SIZE: Final = (50, 50)
_TIER_SIZE: Final = (200, 80)  # C4 elements look best all of one width
_TIER_SIZES: Final = {Shape.PERSON: (200, 120), Shape.DATABASE: (200, 100)}
_CORNER_KEYS: Final = ("rounded", "absoluteArcSize", "arcSize")


def node_cell(node: Node, setting: Setting) -> Cell:
    node = stand_in(node) if node.icon or node.image else node
    written = parse_style(node.style)
    if node.themed:
        mould, style, chosen = _themed(node, written, setting)
    else:
        mould, style, chosen = _AS_WRITTEN, dict(written), written
    if style.get("shape") == "umlActor" and style.keys().isdisjoint(_POSITION_KEYS):
        style |= _BELOW  # a stick figure has no inside
    cell = Cell(node_id(node.id), setting.cell_id, style=style, is_vertex=True, data=cell_data(node))
    cell.value = cell_value(node.label, style)
    resolved = resolve_style(cell)
    has_caption = is_caption(resolved)
    theme = setting.theme if node.themed else None
    style |= paint_for(resolved, chosen, setting.colour, None if has_caption else "fillColor", theme)
    if has_caption or mould.is_symbol:
        fit = _beside_caption(node, mould, resolved, setting)
        if node.themed or style.get("whiteSpace") == "wrap":
            style |= wrap_keys(cell.value, resolved, _CAPTION_WRAP_EM)
    else:
        padding = 0 if node.themed else setting.graph.padding_px or 0
        fit = fit_label(cell.value, resolved, mould, Request(node.width_px, node.height_px, padding))
    if node.themed or _is_shaped(resolved, fit):
        is_spaced = any(key.startswith("spacing") for key in resolved)
        for key, value in fit.keys.items():
            if not (is_spaced and key.startswith("spacing")):
                style.setdefault(key, value)
    if mould.tracing:
        style["polyCoords"] = polygon_corners(mould.tracing, fit.width, fit.height)
    x, y = node.position or (0, 0)
    cell.geometry = Geometry(x, y, ceil(fit.width), ceil(fit.height))
    return cell


def _themed(node: Node, written: Style, setting: Setting) -> tuple[Mould, Style, Style]:
    """The mould, the whole style, and the part of the style that the source chose."""
    shape, tone = _shape_and_tone(node, setting.theme)
    mould = _OWN_SHAPE if written and _names_shape(written) else MOULDS[shape]
    if node.tier:
        mould = mould._replace(least=_TIER_SIZES.get(shape, _TIER_SIZE), authored_em=mould.wrap_em)
    if node.least_size_px:
        width, height = node.least_size_px
        is_plain = mould.least == MOULDS[Shape.BOX].least
        mould = mould._replace(least=(min(width, mould.least[0]), height if is_plain else mould.least[1]))
    looks = looks_style(setting.graph.node_look, node.look)
    if shape not in (Shape.BOX, Shape.ROUNDED):  # as in CSS, a corner radius bears only on rectangles
        looks = {key: value for key, value in looks.items() if key not in _CORNER_KEYS}
    base = _base_style(mould, tone)
    if "polyline" in base:  # an open line has no inside to fill
        looks.pop("fillColor", None)
    chosen = overlaid(looks, written)
    if not mould.is_symbol:
        text_keys = _CAPTION if is_caption(written) else _TEXT_KEYS
    else:
        text_keys = _CAPTION | (_BELOW if setting.flows_sideways else _BESIDE)
    return mould, overlaid(base, text_keys, chosen), chosen


def _names_shape(style: Style) -> bool:
    return "shape" in style or resolve_style(Cell("", style=style))["shape"] != "label"


@cache
def _base_style(mould: Mould, tone: Tone) -> Style:
    shape = cornered(parse_style(mould.style), tone)
    paint = tone_style(tone if mould.is_painted else tone._replace(fill="none"))
    return shape | {key: value for key, value in paint.items() if key not in shape}


def _shape_and_tone(node: Node, theme: Theme) -> tuple[Shape, Tone]:
    if node.kind:
        shape, tone = theme.kinds[node.kind]
        return node.shape or shape, tone
    shape = node.shape or Shape.BOX
    return shape, theme.tones[f"c4-{node.tier}"] if node.tier else theme.shapes.get(shape, theme.plain)


def stand_in(node: Node) -> Node:
    """For an icon or an image that drawd does not have."""
    label = node.label or from_text((node.icon or "").replace(":", "/").rpartition("/")[2])
    return replace(node, label=label, shape=node.shape or (None if node.kind else Shape.ROUNDED))


def picture_size(resolved: Style) -> tuple[int, int]:
    return _PICTURE_SIZES.get(resolved["shape"], _PICTURE_SIZE)


def _beside_caption(node: Node, mould: Mould, resolved: Style, setting: Setting) -> Fit:
    width, height = mould.least if mould.style else picture_size(resolved)
    if mould is MOULDS[Shape.FORK] and setting.flows_sideways:
        width, height = height, width
    return Fit(node.width_px or width, node.height_px or height, {})


def _is_shaped(resolved: Style, fit: Fit) -> bool:
    """Whether the editor, left to itself, could run text over the shape's lines."""
    figure = figure_of(resolved, fit.width, fit.height)
    return figure.contour is not Contour.BOX or figure.room != figure.text_area
