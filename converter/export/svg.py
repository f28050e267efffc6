"""A page as SVG. It holds the picture, its links and its tooltips, and nothing else of the document."""

from math import ceil, floor
from typing import Final

from converter.export.canvas import NO_PAINT, PAPER, Canvas
from converter.export.edges import draw_edge
from converter.export.labels import SANS_FAMILIES, draw_label
from converter.export.omissions import Omission
from converter.export.picture import Picture
from converter.export.syntax import escaped, number, rect_attributes
from converter.export.vertices import VertexPainter
from converter.geometry import Rect, bounds
from converter.text import Font, lay_out_text
from converter.view import EdgeView, VertexView, view_page
from formats.drawio.document import Page

MARGIN_PX: Final = 16
_MAX_COORDINATE_PX: Final = 1e9
_EFFECTS_NOT_DRAWN: Final = ("sketch", "comic", "glass", "jumpStyle", "textShadow", "clipPath")
_EFFECT_IS_OFF: Final = (None, "", "0", "none")


def export_svg(page: Page) -> Picture:
    view, canvas = view_page(page), Canvas()
    vertices = VertexPainter(canvas)
    for item in view.items:
        _draw(canvas, vertices, item)
    if page.model_attributes.get("backgroundImage"):
        canvas.omit(Omission.EFFECT, "backgroundImage")
    frame = _frame(bounds([view.bounds, *canvas.covered]))
    # Always opaque: on a dark page, black lines and text would otherwise vanish.
    paper, _ = canvas.colour(page.model_attributes.get("background"), PAPER)
    description = page.root.data.get("description")
    rows = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{frame.width}" height="{frame.height}"'
        f' viewBox="{" ".join(map(number, frame))}" role="graphics-document" font-family="{SANS_FAMILIES}"'
        f' font-size="{Font().size}" text-anchor="middle" stroke-miterlimit="10">',
        f"<title>{escaped(page.name)}</title>",
        f"<desc>{escaped(description)}</desc>" if description else "",
        f"<defs>{''.join(canvas.definitions.values())}</defs>" if canvas.definitions else "",
        f'<rect {rect_attributes(*frame.grown(1))} fill="{PAPER if paper == NO_PAINT else paper}"/>',
        *canvas.elements,
        "</svg>\n",
    ]
    return Picture("\n".join(filter(None, rows)).encode(), canvas.warnings())


def _draw(canvas: Canvas, vertices: VertexPainter, item: VertexView | EdgeView) -> None:
    cell, elements = item.cell, canvas.elements
    start = len(elements)
    if isinstance(item, EdgeView):
        draw_edge(canvas, item)
    else:
        vertices.draw(item)
    if item.label:
        draw_label(canvas, item.label, item.style, cell.id)
    for effect in _EFFECTS_NOT_DRAWN:
        if item.style.get(effect) not in _EFFECT_IS_OFF:
            canvas.omit(Omission.EFFECT, effect)
    if not cell.data or len(elements) == start:
        return
    link = canvas.link_tag(cell.data.get("link"), cell.id)
    tooltip = lay_out_text(cell.data.get("tooltip", ""), Font()).text
    if link or tooltip:
        elements.insert(start, (link or "<g>") + (f"<title>{escaped(tooltip)}</title>" if tooltip else ""))
        elements.append("</a>" if link else "</g>")


def _frame(ink: Rect) -> Rect:
    """Whole pixels with a margin, shifted by half of one so that thin lines are crisp."""
    left, top, right, bottom = (
        max(-_MAX_COORDINATE_PX, min(_MAX_COORDINATE_PX, edge))
        for edge in (ink.x, ink.y, ink.right, ink.bottom)
    )
    x, y = floor(left), floor(top)
    return Rect(x - 0.5, y - 0.5, max(ceil(right) - x, 0), max(ceil(bottom) - y, 0)).grown(MARGIN_PX)
