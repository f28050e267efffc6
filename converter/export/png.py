"""PNG, rendered from our SVG by resvg."""

import re
from math import sqrt
from typing import Final

from converter.export.omissions import Omission
from converter.export.picture import Picture
from formats.diagnostics import Diagnostic, Severity, warning

MAX_PIXELS: Final = 32_000_000
MAX_SIDE_PX: Final = 32_000  # browsers and viewers refuse more

_LEAST_LEGIBLE_ZOOM: Final = 0.2
_LONGEST_LINE: Final = 10_000  # characters, tags included; resvg takes time by the square of it


def export_png(svg: str, scale: float) -> Picture:
    """`svg` must come from `export_svg`: resvg would read the files that any other SVG names."""
    from converter.export import raster

    size = re.search(r'<svg [^>]*?(width="(\d+)" height="(\d+)")', svg)
    if not size:
        raise ValueError("not an SVG picture made by drawd")
    width, height = int(size[2]), int(size[3])
    zoom = min(scale, sqrt(MAX_PIXELS / (width * height)), MAX_SIDE_PX / max(width, height))
    diagnostics = [_scaled_down(width, height, scale, zoom)] if zoom < scale else []
    across, down = (max(1, round(side * zoom)) for side in (width, height))
    resized = svg.replace(size[1], f'width="{across}" height="{down}" preserveAspectRatio="none"', 1)
    is_illegible = zoom < min(scale, _LEAST_LEGIBLE_ZOOM)
    longest = 0 if is_illegible else _LONGEST_LINE
    lettered, resized = (
        resized,
        re.sub(r"(?s)<text .*?</text>", lambda line: line[0] * (len(line[0]) <= longest), resized),
    )
    if len(resized) < len(lettered):
        diagnostics.append(_text_left_out(is_illegible))
    ready, foreign = raster.with_fallback_fonts(resized)
    if missing := raster.missing_characters(foreign):
        diagnostics.append(Omission.CHARACTER.warning(missing))
    return Picture(raster.render(ready, with_system_fonts=bool(foreign)), tuple(diagnostics))


def _text_left_out(is_illegible: bool) -> Diagnostic:
    what = "its text, which would be too small to read" if is_illegible else "a line of text that is too long"
    return warning("export.png-text-left-out", f"the PNG lacks {what}", None, "use the SVG, which has it")


def _scaled_down(width: int, height: int, scale: float, zoom: float) -> Diagnostic:
    return Diagnostic(
        "export.png-scaled-down",
        f"the picture is {width} x {height} px, so the PNG has a scale of {zoom:.2g}, not {scale:g}",
        severity=Severity.NOTE,
        evidence={"max_pixels": MAX_PIXELS, "max_side_px": MAX_SIDE_PX},
        fixes=("use the SVG, which is sharp at any size",),
    )
