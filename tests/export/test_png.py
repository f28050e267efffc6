import os
import subprocess
import sys
from io import BytesIO

import pytest
from PIL import Image

from converter.export import export_png, export_svg, png, raster
from converter.export.svg import MARGIN_PX
from converter.text import Font, lay_out_text
from tests.support.pictures import HTML, image_of, ink_box, page_of, shape

BARE = f"{HTML}strokeColor=none;fillColor=none;"
UNASSIGNED = "\U00050000"


def label_image(label, style=""):
    return image_of(page_of(shape(label, BARE + style, (0, 0, 200, 40))))


def png_of(page, scale=1):
    return export_png(export_svg(page).content.decode(), scale)


@pytest.fixture
def system_font_uses(monkeypatch):
    uses, render = [], raster.resvg_py.svg_to_bytes

    def recording(svg, **options):
        uses.append(not options["skip_system_fonts"])
        return render(svg, **options)

    monkeypatch.setattr(raster.resvg_py, "svg_to_bytes", recording)
    return uses


@pytest.mark.parametrize(
    ("label", "style"),
    [
        ("Hello World", ""),
        ("<b>Hello World</b>", ""),
        ("<i>Hello</i> <b><i>World</i></b>", ""),
        ("Größe Привет Ελλάς", ""),
        ("Hello World", "fontFamily=No Such Font"),
    ],
)
def test_text_has_ink_where_it_was_measured_without_system_fonts(label, style, system_font_uses):
    left, top, right, bottom = (edge / 2 - MARGIN_PX for edge in ink_box(label_image(label, style)))
    half_width = lay_out_text(label, Font()).width / 2
    assert (left, right) == pytest.approx((100 - half_width, 100 + half_width), abs=1.5)
    assert 13 < top < 17 and 23 < bottom < 28
    assert system_font_uses == [False]


@pytest.mark.parametrize("family", ["monospace", "Courier New", "serif", "cursive", "3 of 9", "'"])
def test_no_family_makes_text_vanish(family):
    assert ink_box(label_image("Hello", f"fontFamily={family}"))


def test_bold_and_italic_are_drawn():
    labels = ("Hi", "<b>Hi</b>", "<i>Hi</i>", "<b><i>Hi</i></b>")
    assert len({label_image(label).tobytes() for label in labels}) == 4


def test_a_tooltip_does_not_call_for_system_fonts(system_font_uses):
    png_of(page_of(shape("x", data={"tooltip": "日本"}), name="日本"))
    assert system_font_uses == [False]


@pytest.mark.parametrize("neighbour", ["⚙️", "👨‍👩‍👧", "⇒", "日本", UNASSIGNED])
def test_other_scripts_leave_the_rest_of_the_line_as_it_is(neighbour):
    alone, mixed = (label_image(f"<b>Set</b> up {end}", "align=left") for end in ("", neighbour))
    box = ink_box(alone)
    assert mixed.crop(box).tobytes() == alone.crop(box).tobytes()
    assert ink_box(mixed)[2] > box[2] + 10


def test_characters_that_no_font_has_are_named():
    (warning,) = png_of(page_of(shape(f"é{UNASSIGNED}\ufe0f\U00050001"))).diagnostics
    assert (warning.code, warning.evidence["names"]) == ("export.missing-font", [UNASSIGNED, "\U00050001"])


def test_the_probe_tells_glyphs_from_boxes():
    assert raster.missing_characters(["g", UNASSIGNED, "Ж", " "]) == [UNASSIGNED]


@pytest.mark.skipif(sys.platform != "linux", reason="fontconfig decides what is installed only on Linux")
def test_a_machine_with_no_fonts_keeps_latin_text_and_names_the_rest(tmp_path):
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><dir>{tmp_path}</dir></fontconfig>")
    script = (
        "import sys; from converter.export import export_png;"
        "picture = export_png(sys.stdin.buffer.read().decode(), 2); sys.stdout.buffer.write(picture.content);"
        "print(ascii(picture.diagnostics[0].evidence['names']), file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=export_svg(page_of(shape("Hello 日", f"{BARE}align=left", (0, 0, 200, 40)))).content,
        env=os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")},
        capture_output=True,
        check=True,
    )
    expected = label_image("Hello", "align=left")
    box = ink_box(expected)
    assert Image.open(BytesIO(done.stdout)).convert("RGB").crop(box).tobytes() == expected.crop(box).tobytes()
    assert done.stderr.decode().strip() == ascii(["日"])


@pytest.mark.parametrize("scale", [0.5, 1, 2, 3])
def test_the_scale_sets_the_size(scale):
    assert image_of(page_of(shape()), scale).size == (152 * scale, 72 * scale)


def test_a_huge_diagram_is_scaled_down_with_a_note(monkeypatch):
    monkeypatch.setattr(png, "MAX_PIXELS", 250_000)
    picture = png_of(page_of(shape(rect=(0, 0, 4968, 4968))), 2)
    assert Image.open(BytesIO(picture.content)).size == (500, 500)
    assert [(found.code, found.severity) for found in picture.diagnostics] == [
        ("export.png-scaled-down", "note")
    ]


def test_no_side_is_longer_than_viewers_take():
    assert image_of(page_of(shape(rect=(0, 0, 100_000, 1)))).width == png.MAX_SIDE_PX


def test_the_same_svg_gives_the_same_bytes():
    page = page_of(shape("a <b>b</b> 日"))
    assert png_of(page) == png_of(page)


def test_text_too_small_to_read_is_left_out_with_a_warning():
    picture = png_of(page_of(shape("Lost", BARE, (0, 0, 400_000, 40))))
    assert [found.code for found in picture.diagnostics] == [
        "export.png-scaled-down",
        "export.png-text-left-out",
    ]
