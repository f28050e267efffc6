"""GIF: a loop of PNG frames in which the dashes of the edges move on by one cycle."""

from dataclasses import replace
from io import BytesIO
from math import sqrt
from typing import Final

from PIL import ImageChops
from PIL.Image import Dither, Image

from converter.export.picture import Picture
from converter.export.png import export_png, frame_of
from converter.export.raster import pixels_of
from converter.export.svg import export_svg
from converter.view import view_page
from formats.drawio.document import Page

FRAME_COUNT: Final = 8
_FRAME_MS: Final = 60
_SHARPEST_SCALE: Final = 2
_USUAL_PIXELS: Final = 1_500_000  # a larger diagram gives up sharpness, down to its own size
_MAX_PIXELS: Final = 4_000_000
_COLOURS: Final = 255  # one more stands for "as in the frame before"
_FLOW_KEY: Final = "flowAnimation"


def export_gif(page: Page) -> Picture:
    """If no edge is animated, all are."""
    edges = view_page(page).edges.values()
    if not any(edge.style.get(_FLOW_KEY) == "1" for edge in edges):
        flowing = {
            edge.cell.id: replace(edge.cell, style=edge.cell.style | {_FLOW_KEY: "1"}) for edge in edges
        }
        page = replace(page, cells=page.cells | flowing)
    first, diagnostics = _frame(page, 0)
    still = pixels_of(first).convert("RGB")
    base = still.quantize(_COLOURS, dither=Dither.NONE)
    later = (_frame(page, step / FRAME_COUNT) for step in range(1, FRAME_COUNT if edges else 0))
    frames = [_in_colours_of(base, still, pixels_of(frame.content).convert("RGB")) for frame in later]
    content = BytesIO()
    base.save(content, "GIF", save_all=True, append_images=frames, duration=_FRAME_MS, loop=0)
    return Picture(content.getvalue(), diagnostics)


def _frame(page: Page, phase: float) -> Picture:
    drawn = export_svg(page, phase=phase)
    svg = drawn.content.decode()
    frame = frame_of(svg)
    scale = max(1, min(_SHARPEST_SCALE, sqrt(_USUAL_PIXELS / (frame.width * frame.height))))
    png = export_png(svg, scale, name="GIF", max_pixels=_MAX_PIXELS)
    return Picture(png.content, drawn.diagnostics + png.diagnostics)


def _in_colours_of(base: Image, still: Image, frame: Image) -> Image:
    """`base` is `still` with a palette. What does not move keeps its very colour, so nothing flickers."""
    moved = ImageChops.difference(still, frame).convert("L").point(lambda change: 255 * (change > 0))
    result = base.copy()
    result.paste(frame.quantize(palette=base, dither=Dither.NONE), mask=moved)
    return result
