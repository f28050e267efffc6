"""PDF: each page's SVG as vectors and text by svg2pdf, bound into one file by pypdf."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from html import unescape
from io import BytesIO
from pathlib import Path
from string import punctuation
from tempfile import TemporaryDirectory
from typing import Final
from urllib.parse import quote

from pypdf import PdfWriter
from pypdf.annotations import Link
from svg2pdf_py import FontDatabase  # type: ignore[import-untyped]

from converter.export.pdf_pages import pdf_page
from converter.export.picture import Picture
from converter.export.png import frame_of, lettered, resized
from converter.export.raster import FONT_FILES
from converter.export.svg import export_svg
from converter.geometry import Rect
from converter.text.metrics import EMOJI
from converter.view import view_page
from converter.view.placeholders import shown_datum
from formats.diagnostics import Diagnostic
from formats.drawio.document import Document, Page

MAX_SIDE_PT: Final = 14_400  # Acrobat shows no larger page
_PT_PER_PX: Final = 0.75
_BOLD_WEIGHT: Final = 700
_POSTSCRIPT_NAME: Final = 6  # its id in a font's table of names
_WEB_LINK: Final = r"(?i)https?://|mailto:"
_ASCII: Final = frozenset(map(chr, range(0x20, 0x7F)))


def export_pdf(document: Document, title: str) -> Picture:
    """Each page has the size of its picture, and a bookmark if there are several."""
    found: list[Diagnostic] = []
    svgs, sheets = [], []
    for page in document.pages:
        drawn = export_svg(page)
        svgs.append(_on_paper(drawn.content.decode()))
        sheets.append(lettered(svgs[-1], "PDF"))
        found += drawn.diagnostics + sheets[-1].diagnostics
    writer = PdfWriter()
    writer.pdf_header = "%PDF-1.7"
    with TemporaryDirectory(prefix="drawd-") as folder:  # svg2pdf takes fonts only as files
        fonts = FontDatabase()
        for file in (*FONT_FILES, *_bold_files([sheet.svg for sheet in sheets], Path(folder))):
            fonts.load_font_file(file)
        if any(sheet.needs_system_fonts for sheet in sheets):
            fonts.load_system_fonts()
        for svg, sheet in zip(svgs, sheets, strict=True):
            try:
                writer.add_page(pdf_page(sheet.svg, fonts))
            except RuntimeError:  # a font without outlines, as for emoji, cannot be embedded
                _add_outlined(writer, svg, sheet.svg, fonts)
    targets = {f"data:page/id,{page.id}": index for index, page in enumerate(document.pages)}
    for index, page in enumerate(document.pages):
        _add_links(writer, index, page, frame_of(sheets[index].svg), targets)
        if len(sheets) > 1:
            writer.add_outline_item(title=page.name, page_number=index)
    writer.metadata = {"/Title": title.encode(errors="replace").decode(), "/Producer": "drawd"}
    content = BytesIO()
    writer.write(content)
    return Picture(content.getvalue(), tuple(found))


def _add_outlined(writer: PdfWriter, svg: str, ready: str, fonts: FontDatabase) -> None:
    """Its letters are mere shapes, and its paper covers a copy without emoji, whose text can be selected."""
    outlined = pdf_page(ready, fonts, as_text=False)
    try:
        hidden = pdf_page(lettered(re.sub(EMOJI, "\N{EM SPACE}", svg), "PDF").svg, fonts)
    except RuntimeError:
        writer.add_page(outlined)
        return
    page = writer.add_page(hidden)
    page.merge_page(outlined)
    page.compress_content_streams()


def _add_links(writer: PdfWriter, index: int, page: Page, frame: Rect, targets: Mapping[str, int]) -> None:
    """Those of shapes, to the web and to other pages. svg2pdf drops all links."""
    if not any("link" in cell.data for cell in page.cells.values()):
        return
    zoom = writer.pages[index].mediabox.width / frame.width
    for vertex in view_page(page).vertices.values():
        url, box = shown_datum(page, vertex.cell, "link"), vertex.bounds.moved(-frame.x, -frame.bottom)
        corners = (box.x * zoom, -box.bottom * zoom, box.right * zoom, -box.y * zoom)  # y runs upwards
        if url in targets:
            writer.add_annotation(index, Link(rect=corners, target_page_index=targets[url]))
        elif re.match(_WEB_LINK, url):
            writer.add_annotation(index, Link(rect=corners, url=quote(url, safe=punctuation)))


def _on_paper(svg: str) -> str:
    frame = frame_of(svg)
    zoom = min(_PT_PER_PX, MAX_SIDE_PT / max(frame.width, frame.height))
    return resized(svg, max(1, frame.width * zoom), max(1, frame.height * zoom))


def _bold_files(svgs: Sequence[str], folder: Path) -> Iterator[str]:
    """The bundled font is variable, and svg2pdf would draw its bold as regular."""
    lines = [
        line for svg in svgs for line in re.findall(r"(?s)<text .*?</text>", svg) if " font-weight=" in line
    ]
    for face, file in enumerate(FONT_FILES):
        signs = [
            sign
            for sign, part in ((" font-style=", "Italic"), ("monospace", "Mono"))
            if part in Path(file).name
        ]
        fitting = [line for line in lines if all(sign in line for sign in signs)]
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
