"""Shapes, and the images in them."""

import re
from typing import Final

from converter.export import paint
from converter.export.canvas import Canvas
from converter.export.omissions import Omission
from converter.export.syntax import number, rect_attributes
from converter.geometry import Rect
from converter.shapes import figure_of
from converter.view import VertexView
from formats.drawio.document import Style

# A style cannot hold `;`, so draw.io leaves out `;base64`. An embedded SVG could name files and hosts.
_EMBEDDED_RASTER: Final = r"data:image/(png|jpe?g|gif|webp)(?:;base64)?,([A-Za-z0-9+/=]+)"
_ICON_PX: Final = 24
_ICON_INSET_PX: Final = 5
_SHARE_BY_ALIGN: Final[dict[str | None, float]] = {"center": 0.5, "right": 1, "top": 0, "bottom": 1}
_MISSING_IMAGE: Final = 'fill="#f5f5f5" stroke="#b3b3b3" stroke-dasharray="3 3"'


class VertexPainter:
    """Most shapes of a page share their style and size with others, and are worked out once."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._elements_by_look: dict[tuple[object, ...], list[str]] = {}

    def draw(self, vertex: VertexView) -> None:
        canvas, style, (x, y, width, height) = self._canvas, vertex.style, vertex.rect
        look = (width, height, *style.items())
        if (elements := self._elements_by_look.get(look)) is None:
            elements = self._elements_by_look[look] = _figure(canvas, style, width, height)
        if style.get("image"):
            elements = [*elements, *_image(canvas, vertex)]
        if not elements:
            return
        place = f"translate({number(x)} {number(y)})"
        if vertex.rotation_deg:
            place += f"rotate({number(vertex.rotation_deg)} {number(width / 2)} {number(height / 2)})"
        if len(elements) == 1 and "transform" not in elements[0]:
            canvas.elements.append(f'{elements[0].removesuffix("/>")} transform="{place}"/>')
        else:
            canvas.elements.append(f'<g transform="{place}">{"".join(elements)}</g>')
        if "strokeWidth" in style:
            canvas.covered.append(vertex.bounds.grown(paint.stroke_width(style) / 2))


def _figure(canvas: Canvas, style: Style, width: float, height: float) -> list[str]:
    if style.get("shape") == "image":
        frame = style | {"shape": "label", "strokeColor": style.get("imageBorder", "none")}
        style = frame | {"fillColor": style.get("imageBackground", "none"), "gradientColor": "none"}
    figure = figure_of(style, width, height)
    if figure.unknown_shape:
        canvas.omit(Omission.SHAPE, figure.unknown_shape)
    stroke = paint.stroke(canvas, style)
    elements: list[str] = []
    silhouette: list[str] = []
    for path in figure.paths:
        fill = paint.fill(canvas, style, path.fill_key)
        is_filled, is_stroked = fill != paint.NO_FILL, bool(stroke) and path.is_stroked
        if is_filled or is_stroked:
            data = path.svg_data()
            if is_filled or not elements:
                silhouette.append(paint.silhouette(style, data, is_filled, is_stroked))
            dashes = paint.dashes(
                style if path.is_dashed is None else style | {"dashed": f"{path.is_dashed:d}"}
            )
            elements.append(f'<path d="{data}"{fill}{stroke + dashes if is_stroked else ""}/>')
    return (
        [paint.shadow("".join(silhouette)), *elements] if elements and paint.has_shadow(style) else elements
    )


def _image(canvas: Canvas, vertex: VertexView) -> list[str]:
    """Images are never fetched or referred to: a picture must not call a host or read a file."""
    style, (_, _, width, height) = vertex.style, vertex.rect
    is_whole_shape = style.get("shape") == "image"
    place = rect_attributes(
        *(Rect(0, 0, width, height) if is_whole_shape else _icon_rect(style, width, height))
    )
    embedded = re.fullmatch(_EMBEDDED_RASTER, style["image"] or "")
    if not embedded:
        canvas.omit(Omission.IMAGE, vertex.cell.id)
        return [f"<rect {place} {_MISSING_IMAGE}/>"]
    if style.get("imageAspect") == "0" or not is_whole_shape:
        place += ' preserveAspectRatio="none"'
    if (alpha := paint.opacity(style, "opacity")) < 1:
        place += f' opacity="{number(alpha)}"'
    flips_x, flips_y = (style.get(key) == "1" and is_whole_shape for key in ("flipH", "flipV"))
    if flips_x or flips_y:
        shift = f"{number(width * flips_x)} {number(height * flips_y)}"
        place += f' transform="matrix({1 - 2 * flips_x} 0 0 {1 - 2 * flips_y} {shift})"'
    return [f'<image {place} href="data:image/{embedded[1]};base64,{embedded[2]}"/>']


def _icon_rect(style: Style, width: float, height: float) -> Rect:
    """Where an image sits beside the text of its shape."""
    icon_width, icon_height = (
        paint.style_length(style, key, _ICON_PX) for key in ("imageWidth", "imageHeight")
    )
    inset = paint.style_length(style, "spacing", 2) + _ICON_INSET_PX
    x = inset + (width - icon_width - 2 * inset) * _SHARE_BY_ALIGN.get(style.get("imageAlign"), 0)
    y = inset + (height - icon_height - 2 * inset) * _SHARE_BY_ALIGN.get(style.get("imageVerticalAlign"), 0.5)
    return Rect(x, y, icon_width, icon_height)
