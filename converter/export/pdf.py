"""PDF: each page's SVG as vectors and text by svg2pdf, bound into one file by pypdf."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import unescape
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from pypdf import PdfReader, PdfWriter
from svg2pdf_py import FontDatabase, svg_to_pdf

from converter.export.picture import Picture
from converter.export.png import frame_of, lettered, resized
from converter.export.raster import FONT_FAMILY, FONT_FILES
from converter.export.svg import export_svg
from formats.diagnostics import Diagnostic
from formats.drawio.document import Document

MAX_SIDE_PT: Final = 14_400  # Acrobat shows no larger page
_PT_PER_PX: Final = 0.75
_BOLD_WEIGHT: Final = 700
_POSTSCRIPT_NAME: Final = 6  # its id in a font's table of names
_ASCII: Final = frozenset(map(chr, range(0x20, 0x7F)))


def export_pdf(document: Document, title: str) -> Picture:
    """Each page has the size of its picture, and a bookmark if there are several."""
    found: list[Diagnostic] = []
    sheets = []
    for page in document.pages:
        drawn = export_svg(page)
        sheets.append(lettered(_on_paper(drawn.content.decode()), "PDF"))
        found += drawn.diagnostics + sheets[-1].diagnostics
    writer = PdfWriter()
    writer.pdf_header = "%PDF-1.7"
    with TemporaryDirectory(prefix="drawd-") as folder:  # svg2pdf takes fonts only as files
        fonts = FontDatabase()
        for file in (*FONT_FILES, *_bold_files([sheet.svg for sheet in sheets], Path(folder))):
            fonts.load_font_file(file)
        if any(sheet.needs_system_fonts for sheet in sheets):
            fonts.load_system_fonts()
        for sheet in sheets:
            writer.add_page(PdfReader(BytesIO(svg_to_pdf(_with_last_resort(sheet.svg), fonts))).pages[0])
    for index, page in enumerate(document.pages if len(sheets) > 1 else ()):
        writer.add_outline_item(page.name, index)
    writer.metadata = {"/Title": title.encode(errors="replace").decode(), "/Producer": "drawd"}
    content = BytesIO()
    writer.write(content)
    return Picture(content.getvalue(), tuple(found))


def _on_paper(svg: str) -> str:
    frame = frame_of(svg)
    zoom = min(_PT_PER_PX, MAX_SIDE_PT / max(frame.width, frame.height))
    return resized(svg, max(1, frame.width * zoom), max(1, frame.height * zoom))


def _with_last_resort(svg: str) -> str:
    """Text none of whose families is loaded would vanish without a word."""
    return re.sub(r'( font-family="[^"]*)"', rf'\1,{FONT_FAMILY}"', svg)


def _bold_files(svgs: Sequence[str], folder: Path) -> Iterator[str]:
    """The bundled font is variable, and svg2pdf would draw its bold as regular."""
    lines = [
        line for svg in svgs for line in re.findall(r"(?s)<text .*?</text>", svg) if " font-weight=" in line
    ]
    for face, file in enumerate(FONT_FILES):
        fitting = [line for line in lines if not face or " font-style=" in line]
        if fitting:
            path = folder / f"bold-{face}.ttf"
            path.write_bytes(_bold_font(file, frozenset(unescape("".join(fitting))) - _ASCII))
            yield str(path)


@lru_cache(maxsize=8)
def _bold_font(file: str, beyond_ascii: frozenset[str]) -> bytes:
    """With only the characters that are needed, as the whole font takes seconds."""
    from fontTools.subset import Subsetter  # type: ignore[import-untyped]
    from fontTools.ttLib import TTFont  # type: ignore[import-untyped]
    from fontTools.varLib.instancer import instantiateVariableFont  # type: ignore[import-untyped]

    font, subsetter, content = TTFont(file, recalcTimestamp=False), Subsetter(), BytesIO()
    subsetter.populate(text="".join(_ASCII | beyond_ascii))
    subsetter.subset(font)
    instantiateVariableFont(font, {"wght": _BOLD_WEIGHT}, inplace=True)
    for name in font["name"].names:
        if name.nameID == _POSTSCRIPT_NAME:
            name.string = str(name).replace("-", "-Bold").replace("Regular", "")
    font.save(content)
    return content.getvalue()
