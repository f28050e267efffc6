"""PNG, rendered from our SVG by resvg."""

import re
from math import sqrt
from typing import Final, NamedTuple

from converter.export.omissions import Omission
from converter.export.picture import Picture
from converter.export.syntax import number
from converter.geometry import Rect
from formats.diagnostics import Diagnostic, Severity, warning

MAX_PIXELS: Final = 32_000_000
MAX_SIDE_PX: Final = 32_000  # browsers and viewers refuse more

_LEAST_LEGIBLE_ZOOM: Final = 0.2
_LONGEST_LINE: Final = 10_000  # characters, tags included; resvg takes time by the square of it


class Lettered(NamedTuple):
    svg: str
    needs_system_fonts: bool
    diagnostics: tuple[Diagnostic, ...]


def export_png(svg: str, scale: float, *, name: str = "PNG", max_pixels: int | None = None) -> Picture:
    """`svg` must come from `export_svg`: resvg would read the files that any other SVG names.

    `name` is for messages, and `max_pixels` for a format that bears fewer than PNG.
    """
    from converter.export import raster

    frame, max_pixels = frame_of(svg), max_pixels or MAX_PIXELS
    width, height = frame.width, frame.height
    zoom = min(scale, sqrt(max_pixels / (width * height)), MAX_SIDE_PX / max(width, height))
    diagnostics = [_scaled_down(name, frame, scale, zoom, max_pixels)] if zoom < scale else []
    is_illegible = zoom < min(scale, _LEAST_LEGIBLE_ZOOM)
    sized = resized(svg, max(1, round(width * zoom)), max(1, round(height * zoom)))
    ready, needs_system_fonts, found = lettered(sized, name, is_illegible=is_illegible)
    return Picture(raster.render(ready, needs_system_fonts), (*diagnostics, *found))


def lettered(svg: str, name: str, *, is_illegible: bool = False) -> Lettered:
    """`svg` with its text made ready for a renderer."""
    from converter.export import raster

    longest = 0 if is_illegible else _LONGEST_LINE
    kept = re.sub(r"(?s)<text .*?</text>", lambda line: line[0] * (len(line[0]) <= longest), svg)
    diagnostics = [_text_left_out(name, is_illegible)] if len(kept) < len(svg) else []
    ready, foreign = raster.with_fallback_fonts(kept)
    if missing := raster.missing_characters(foreign):
        diagnostics.append(Omission.CHARACTER.warning(missing))
    return Lettered(ready, bool(foreign), tuple(diagnostics))


def frame_of(svg: str) -> Rect:
    """The part of the page that one of our SVG pictures shows."""
    frame = re.search(r'<svg [^>]*?viewBox="([^"]+)"', svg)
    if not frame:
        raise ValueError("not an SVG picture made by drawd")
    return Rect(*map(float, frame[1].split()))


def resized(svg: str, width: float, height: float) -> str:
    size = f'width="{number(width)}" height="{number(height)}" preserveAspectRatio="none"'
    return re.sub(r'width="[^"]*" height="[^"]*"', size, svg, count=1)


def _text_left_out(name: str, is_illegible: bool) -> Diagnostic:
    what = "its text, which would be too small to read" if is_illegible else "a line of text that is too long"
    return warning("export.png-text-left-out", f"the {name} lacks {what}", None, "use the SVG, which has it")


def _scaled_down(name: str, frame: Rect, scale: float, zoom: float, max_pixels: int) -> Diagnostic:
    size = f"{frame.width:.0f} x {frame.height:.0f} px"
    return Diagnostic(
        "export.png-scaled-down",
        f"the picture is {size}, so the {name} has a scale of {zoom:.2g}, not {scale:g}",
        severity=Severity.NOTE,
        evidence={"max_pixels": max_pixels, "max_side_px": MAX_SIDE_PX},
        fixes=("use the SVG, which is sharp at any size",),
    )
