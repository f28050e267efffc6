"""A page as SVG. It holds the picture, its links and its tooltips, and nothing else of the document."""

from math import ceil, floor
from typing import Final

from converter.export.backdrop import draw_backdrop
from converter.export.canvas import Canvas
from converter.export.edges import draw_edge
from converter.export.jumps import find_jumps
from converter.export.labels import SANS_FAMILIES, draw_label
from converter.export.omissions import Omission
from converter.export.picture import Picture
from converter.export.summary import summary_of, title_of
from converter.export.syntax import escaped, number, rect_attributes
from converter.export.vertices import VertexPainter
from converter.geometry import Rect, bounds
from converter.text import Font, lay_out_text
from converter.view import EdgeView, VertexView, view_page
from converter.view.placeholders import clock_placeholders, shown_datum
from formats.drawio.document import Cell, Page
from formats.drawio.standalone import BACKGROUND_KEY

MARGIN_PX: Final = 16
TRANSPARENT: Final = "transparent"
_MAX_COORDINATE_PX: Final = 1e9
_EFFECTS_NOT_DRAWN: Final = ("sketch", "comic", "textShadow")
_EFFECT_IS_OFF: Final = (None, "", "0", "none")
_FORMULA_STARTS: Final = ("$$", "\\(", "`")


def export_svg(
    page: Page, *, phase: float | None = None, background: str | None = None, marks: bool = False
) -> Picture:
    """Draw a page.

    `phase`, from 0 to 1, stops animated edges at that point of their cycle. `background` is a colour or
    `transparent`, in place of the page's own. `marks` puts each cell in a `<g data-cell="N">`, where N is
    its index in `view_page(page).items`.
    """
    is_transparent = background == TRANSPARENT
    paper = background if background and not is_transparent else page.model_attributes.get("background")
    view, canvas = view_page(page), Canvas(paper)
    vertices, jumps = VertexPainter(canvas, view.vertices.values()), find_jumps(view)
    if page.model_attributes.get(BACKGROUND_KEY):
        draw_backdrop(canvas, page)
    texts = {}
    for index, item in enumerate(view.items):
        start = len(canvas.elements)
        if isinstance(item, EdgeView):
            draw_edge(canvas, item, jumps.get(item.cell.id), phase)
        else:
            vertices.draw(item)
        if item.label and (text := draw_label(canvas, item.label, item.style, item.cell.id)):
            texts[item.cell.id] = text
        for effect in _effects_not_drawn(page, item):
            canvas.omit(Omission.EFFECT, effect)
        if item.cell.data and len(canvas.elements) > start:
            _add_link_and_tooltip(canvas, start, page, item.cell)
        if marks:
            canvas.elements.insert(start, f'<g data-cell="{index}">')
            canvas.elements.append("</g>")
    if page.model_attributes.get("shadow") == "1":
        canvas.omit(Omission.EFFECT, "shadow")
    frame = _frame(bounds([view.bounds, *canvas.covered]))
    description = page.root.data.get("description") or summary_of(view, texts)
    rows = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{frame.width}" height="{frame.height}"'
        f' viewBox="{" ".join(map(number, frame))}" role="graphics-document" font-family="{SANS_FAMILIES}"'
        f' font-size="{Font().size}" text-anchor="middle" stroke-miterlimit="10">',
        f"<title>{escaped(title_of(view, texts))}</title>",
        f"<desc>{escaped(description)}</desc>",
        f"<defs>{''.join(canvas.definitions.values())}</defs>" if canvas.definitions else "",
        "" if is_transparent else f'<rect {rect_attributes(*frame.grown(1))} fill="{canvas.paper}"/>',
        *canvas.elements,
        "</svg>\n",
    ]
    return Picture("\n".join(filter(None, rows)).encode(), canvas.warnings())


def _effects_not_drawn(page: Page, item: VertexView | EdgeView) -> list[str]:
    effects = [effect for effect in _EFFECTS_NOT_DRAWN if item.style.get(effect) not in _EFFECT_IS_OFF]
    if item.label:
        effects += clock_placeholders(item.cell)
        if item.style.get("textDirection") not in (None, "", "ltr", "auto"):
            effects.append("textDirection")
        if page.model_attributes.get("math") == "1" and any(
            map(item.label.value.__contains__, _FORMULA_STARTS)
        ):
            effects.append("math")
    return effects


def _add_link_and_tooltip(canvas: Canvas, start: int, page: Page, cell: Cell) -> None:
    """Around the elements from `start` on."""
    link = canvas.link_tag(shown_datum(page, cell, "link"), cell.id)
    tooltip = lay_out_text(shown_datum(page, cell, "tooltip"), Font()).text
    if link or tooltip:
        title = f"<title>{escaped(tooltip)}</title>" if tooltip else ""
        canvas.elements.insert(start, (link or "<g>") + title)
        canvas.elements.append("</a>" if link else "</g>")


def _frame(ink: Rect) -> Rect:
    """Whole pixels with a margin, shifted by half of one so that thin lines are crisp."""
    left, top, right, bottom = (
        max(-_MAX_COORDINATE_PX, min(_MAX_COORDINATE_PX, edge))
        for edge in (ink.x, ink.y, ink.right, ink.bottom)
    )
    x, y = floor(left), floor(top)
    return Rect(x - 0.5, y - 0.5, max(ceil(right) - x, 0), max(ceil(bottom) - y, 0)).grown(MARGIN_PX)
