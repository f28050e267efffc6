"""The PDF as PDFium, the reader in Chromium, shows it."""

from io import BytesIO

import pypdfium2
import pytest
from PIL import ImageChops, ImageFilter
from pypdf import PdfReader

from converter.export.pdf import MAX_SIDE_PT, export_pdf
from converter.workspace.export_stamps import ExportStamp, add_stamp
from formats.drawio.document import Document
from tests.support.pictures import HTML, image_of, ink_box, line, page_of, shape

BARE = f"{HTML}strokeColor=none;fillColor=none;"


def pdf_of(*pages):
    return add_stamp(export_pdf(Document(list(pages)), "Shop").content, ExportStamp("a", "b", "c"))


def rendered(page):
    return pypdfium2.PdfDocument(pdf_of(page))[0].render(scale=8 / 3).to_pil().convert("RGB")


def test_all_pages_are_vectors_and_text_with_a_bookmark_each():
    pages = [page_of(shape("Größe <b>bold</b>"), name="One"), page_of(shape("Привет"), name="Zwei")]
    reader = PdfReader(BytesIO(pdf_of(*pages)), strict=True)
    assert [page.extract_text().split() for page in reader.pages] == [["Größe", "bold"], ["Привет"]]
    assert [item.title for item in reader.outline] == ["One", "Zwei"]
    assert not any(page.images for page in reader.pages)
    assert dict(reader.metadata) == {"/Title": "Shop", "/Producer": "drawd"}


def test_it_looks_like_the_png():
    page = page_of(shape("Plain <i>words</i>"), line("Calls", "dashed=1", ((0, 80), (120, 80))))
    expected = image_of(page)
    blurred = (image.convert("L").filter(ImageFilter.BoxBlur(3)) for image in (rendered(page), expected))
    assert ImageChops.difference(*blurred).getextrema()[1] < 50


@pytest.mark.parametrize(
    ("label", "style"),
    [("<b>Heavy lifting, Ж</b>", ""), ("<b><i>Heavy lifting</i></b>", ""), ("Code", "fontFamily=monospace")],
)
def test_text_is_as_wide_as_in_the_png(label, style):
    page = page_of(shape(label, BARE + style))
    assert ink_box(rendered(page)) == pytest.approx(ink_box(image_of(page)), abs=2)


def test_characters_that_no_font_has_are_named():
    [warning] = export_pdf(Document([page_of(shape("a\U00050000"))]), "x").diagnostics
    assert (warning.code, warning.evidence["names"]) == ("export.missing-font", ["\U00050000"])


def test_text_beside_emoji_can_still_be_selected():
    page = page_of(shape("Ship 🚀 <b>now</b>"))
    content = pdf_of(page)
    assert {"Ship", "now"} <= set(pypdfium2.PdfDocument(content)[0].get_textpage().get_text_range().split())
    assert content == pdf_of(page)


def test_a_single_row_of_shapes_reads_as_words():
    words = ["Receive", "Wave (AVA)", "Ship"]
    page = page_of(*(shape(word, rect=(300 * n, 0, 120, 40), id=word) for n, word in enumerate(words)))
    assert pypdfium2.PdfDocument(pdf_of(page))[0].get_textpage().get_text_range() == " ".join(words)


def test_the_bytes_do_not_vary():
    faint = shape(
        "<b>a</b> <i>b</i> <b><i>c</i></b> d", f"{HTML}gradientColor=#ff0000;opacity=50;textOpacity=70"
    )
    page = page_of(faint, shape("<b>a</b> <i>b</i> c", f"{HTML}shadow=1", (0, 80, 120, 40), id="b"))
    assert len({pdf_of(page) for _ in range(6)}) == 1


def test_no_page_is_larger_than_readers_take():
    [page] = PdfReader(BytesIO(pdf_of(page_of(shape(rect=(0, 0, 100_000, 400)))))).pages
    assert page.mediabox.width == MAX_SIDE_PT


def test_safe_links_and_links_to_pages_can_be_clicked():
    links = ["https://example.com/a", "javascript:alert(1)", "data:page/id,second", "data:page/id,gone"]
    cells = (
        shape("x", rect=(200 * n, 0, 120, 40), id=f"n{n}", data={"link": to}) for n, to in enumerate(links)
    )
    second = page_of(shape())
    second.id = "second"
    reader = PdfReader(BytesIO(pdf_of(page_of(*cells), second)), strict=True)
    web, inner = (each.get_object() for each in reader.pages[0].annotations)
    assert web["/A"]["/URI"] == links[0]
    assert web["/Rect"] == pytest.approx([12, 12, 102, 42], abs=1)
    assert reader.get_page_number(inner["/Dest"][0].get_object()) == 1
