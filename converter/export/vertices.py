"""Shapes, and the images in them."""

from collections.abc import Iterable
from typing import Final

from converter.export import paint
from converter.export.canvas import Canvas
from converter.export.omissions import Omission
from converter.export.syntax import number
from converter.export.tables import table_lines
from converter.shapes import figure_of
from converter.view import VertexView
from formats.drawio.document import Style, parse_style

_KEYS_NOT_DRAWN: Final = (
    *("indicatorShape", "indicatorImage"),
    *("shadowBlur", "shadowColor", "shadowOffsetX", "shadowOffsetY", "shadowOpacity"),
)
_IMAGE_FRAME: Final = parse_style("shape=label;rounded=0;glass=0;gradientColor=none;strokeColor=none")


class VertexPainter:
    """Most shapes of a page share their style and size with others, and are worked out once."""

    def __init__(self, canvas: Canvas, vertices: Iterable[VertexView]) -> None:
        self._canvas = canvas
        self._table_lines = table_lines(vertices)
        self._elements_by_look: dict[tuple[object, ...], list[str]] = {}

    def draw(self, vertex: VertexView) -> None:
        canvas, style, (x, y, width, height) = self._canvas, vertex.style, vertex.rect
        look = (width, height, *style.items())
        if (elements := self._elements_by_look.get(look)) is None:
            elements = self._elements_by_look[look] = _figure(canvas, style, width, height)
        if lines := self._table_lines.get(vertex):
            elements = [*elements, *paint.path_elements(canvas, style, [lines])]
        if style.get("image"):
            from converter.export.images import image_elements

            elements = [*elements, *image_elements(canvas, vertex), *_image_border(canvas, vertex)]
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
        style = style | _IMAGE_FRAME | {"fillColor": style.get("imageBackground", "none")}
    for key in _KEYS_NOT_DRAWN:
        if key in style and (paint.has_shadow(style) or not key.startswith("shadow")):
            canvas.omit(Omission.EFFECT, key)
    figure = figure_of(style, width, height)
    if figure.unknown_shape:
        from converter.icons.drawing import shape_elements  # most pages have no icons

        if (elements := shape_elements(canvas, style, width, height)) is not None:
            return elements
        canvas.omit(Omission.SHAPE, figure.unknown_shape)
    for part in figure.simplified:
        canvas.omit(Omission.DETAIL, part)
    return paint.path_elements(canvas, style, figure.paths)


def _image_border(canvas: Canvas, vertex: VertexView) -> list[str]:
    style, (_, _, width, height) = vertex.style, vertex.rect
    if style.get("shape") != "image" or "imageBorder" not in style:
        return []
    border = {"strokeColor": style["imageBorder"], "fillColor": "none", "shadow": "0"}
    return _figure(canvas, style | _IMAGE_FRAME | border, width, height)
