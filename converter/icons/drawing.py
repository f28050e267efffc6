"""Icons in pictures: the installed artwork, or tiles in its place."""

import re
from base64 import b64encode
from typing import Final

from converter.export.canvas import Canvas
from converter.export.omissions import Omission
from converter.export.syntax import number
from converter.geometry import Point, Rect
from converter.icons import store
from converter.icons.layers import Layer, is_group, layers_of, left_out_keys, library_image
from converter.icons.stencils import Element, StencilPainter, parse_stencil
from converter.icons.tiles import tile_elements
from converter.shapes.figures import Pose
from converter.view.labels import is_caption
from formats.drawio.compressed import Expander, ExpansionError
from formats.drawio.document import Style
from formats.drawio.stamps import text_hash
from formats.limits import Limits

_ICON_SETS: Final = (
    r"mxgraph\.(aws|azure|mscae|gcp|kubernetes|networks|cisco|citrix|veeam|vvd|ibm|office|web)"
)
_AZURE_BLUE: Final = "#0072c6"
_OF_INLINE_STENCILS: Final = Limits(expanded_mb=2)


def shape_elements(canvas: Canvas, style: Style, width: float, height: float) -> list[str] | None:
    """A shape that drawd has no figure for, from the vertex's corner. None if it is no icon or stencil."""
    pose = Pose.of(style)
    layers = layers_of(style, *((height, width) if pose.turns % 2 else (width, height)))
    stencils = [_stencil(layer.stencil) if layer.stencil else None for layer in layers]
    painter = StencilPainter(canvas, style, _stencil)
    for key in left_out_keys(style):
        canvas.omit(Omission.DETAIL, f"{style['shape']} with {key}")
    if all(not layer.stencil or each is not None for layer, each in zip(layers, stencils, strict=True)):
        for layer, stencil in zip(layers, stencils, strict=True):
            painter.draw(stencil, layer.box, layer.paint)
        return _shared(canvas, "".join(painter.elements), _turning(pose, width, height))
    if not re.match(_ICON_SETS, style["shape"] or ""):
        return None
    return _stand_in(canvas, painter, style, layers[-1], Rect(0, 0, width, height))


def installed_image(style: Style) -> str | None:
    """The editor's own image that the style names, as a `data:` URI that has yet to be made safe."""
    content = store.load(path) if (path := library_image(style)) else None
    return f"data:image/any,{b64encode(content).decode()}" if content else None


def image_stand_in(canvas: Canvas, style: Style, place: Rect) -> list[str]:
    """Nothing, unless the image is one of the editor's own."""
    if (path := library_image(style)) is None:
        return []
    canvas.omit(Omission.ICON, path)
    colour = _AZURE_BLUE if path.startswith(("img/lib/azure", "img/lib/mscae")) else None
    return tile_elements(canvas, path, place, colour)


def _stand_in(canvas: Canvas, painter: StencilPainter, style: Style, icon: Layer, box: Rect) -> list[str]:
    name = icon.stencil or ""
    canvas.omit(Omission.ICON, name)
    if is_group(style):
        frame, *_, badge = layers_of(style, box.width, box.height)
        painter.draw(None, box, frame.paint)
        tile = tile_elements(canvas, "", badge.box, style.get("strokeColor"))
        return [*painter.elements, *tile]
    if is_caption(style):
        return tile_elements(canvas, name, box, style.get("fillColor"))
    painter.draw(None, box, {})  # the label lies on it, and was written to suit its fill
    return painter.elements


def _stencil(name: str) -> Element | None:
    if not name.startswith("stencil("):
        content = store.load(name.lower())
        return parse_stencil(content) if content else None
    try:
        return parse_stencil(Expander(_OF_INLINE_STENCILS).expand(name.removeprefix("stencil(")[:-1]))
    except ExpansionError:
        return None


def _turning(pose: Pose, width: float, height: float) -> str:
    if not any(pose):
        return ""
    origin, across, down = (pose.place(Point(*each), width, height) for each in ((0, 0), (1, 0), (0, 1)))
    matrix = (across.x - origin.x, across.y - origin.y, down.x - origin.x, down.y - origin.y, *origin)
    return f' transform="matrix({" ".join(map(number, matrix))})"'


def _shared(canvas: Canvas, elements: str, attributes: str) -> list[str]:
    """An icon may take kilobytes, so a picture holds it once however often it shows it."""
    name = f"icon{text_hash(elements)}"
    canvas.definitions[name] = f'<g id="{name}">{elements}</g>'
    return [f'<use href="#{name}"{attributes}/>']
