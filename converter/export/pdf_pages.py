"""One SVG as a PDF page: by svg2pdf, and then mended where its output would not serve."""

import re
from collections.abc import Mapping
from functools import lru_cache, partial
from io import BytesIO
from typing import Any, Final

from pypdf import PageObject, PdfReader
from pypdf.generic import ArrayObject, DictionaryObject, read_object
from svg2pdf_py import ConversionOptions, FontDatabase, svg_to_pdf  # type: ignore[import-untyped]

from converter.export.raster import FONT_FAMILY, MONOSPACE_FAMILY

_GLYPH: Final = rb"q\nBT\n1 0 0 -1 (\S+) (\S+) Tm\n(/\w+) (\S+) Tf\n(.+) Tj\nET\nQ\n"
_UNITS_PER_EM: Final = 1000

Widths = Mapping[bytes, Mapping[int, float]]  # by a font's name, then by glyph


def pdf_page(svg: str, fonts: FontDatabase, *, as_text: bool = True) -> PageObject:
    """Raises RuntimeError for a font that cannot be embedded."""
    svg = re.sub(r'( font-family="[^"]*,)monospace"', rf'\1{MONOSPACE_FAMILY}"', svg)
    # Text none of whose families is loaded would vanish without a word.
    svg = re.sub(r'( font-family="[^"]*)"', rf'\1,{FONT_FAMILY}"', svg)
    [page] = PdfReader(BytesIO(svg_to_pdf(svg, fonts, ConversionOptions(embed_text=as_text)))).pages
    _sort_keys(page["/Resources"])
    _join_glyphs(page)
    return page


def _sort_keys(value: Any) -> None:
    """svg2pdf lists resources in an order that differs from run to run."""
    value = value.get_object()
    if isinstance(value, DictionaryObject):
        for key in sorted(value):
            value[key] = value.pop(key)
            _sort_keys(value[key])
    elif isinstance(value, ArrayObject):
        for item in value:
            _sort_keys(item)


def _join_glyphs(page: Any) -> None:
    """svg2pdf shows each glyph apart, and readers may then take a wide page for vertical writing."""
    fonts = page["/Resources"].get("/Font", {})
    widths = {name.encode(): _widths_of(font.get_object()) for name, font in fonts.items()}
    stream = page["/Contents"]
    stream.set_data(re.sub(b"(?:%b){2,}" % _GLYPH, partial(_joined, widths), stream.get_data()))


def _joined(widths: Widths, glyphs: re.Match[bytes]) -> bytes:
    parts, line, reached = [], None, 0.0
    for x, y, font, size, glyph in re.findall(_GLYPH, glyphs[0]):
        px_per_unit = float(size) / _UNITS_PER_EM
        if line == (y, font, size):
            parts.append(b"%.1f%b" % ((reached - float(x)) / px_per_unit, glyph))
        else:
            parts.append(
                b"] TJ\n" * bool(line) + b"1 0 0 -1 %b %b Tm %b %b Tf [%b" % (x, y, font, size, glyph)
            )
        line, reached = (y, font, size), float(x) + widths[font].get(_number_of(glyph), 0) * px_per_unit
    return b"q\nBT\n%b] TJ\nET\nQ\n" % b"".join(parts)


def _widths_of(font: Any) -> dict[int, float]:
    """svg2pdf gives each as a first glyph, a last glyph and their width."""
    listed = font["/DescendantFonts"][0].get_object()["/W"]
    ranges = zip(listed[::3], listed[1::3], listed[2::3], strict=True)
    return {glyph: float(width) for first, last, width in ranges for glyph in range(first, last + 1)}


@lru_cache(maxsize=1024)
def _number_of(glyph: bytes) -> int:
    string: Any = read_object(BytesIO(glyph), None)
    return int.from_bytes(string.original_bytes)
