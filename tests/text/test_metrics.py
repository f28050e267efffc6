import runpy
from pathlib import Path

import fontpkg_arimo
import pytest
from PIL import ImageFont

from converter.text import Font, text_width

TABLES = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "font_tables.py"))
EM = Font(100)


@pytest.mark.parametrize("face", TABLES["FILE_AND_WEIGHT_BY_FACE"])
def test_the_shipped_table_is_what_the_font_gives(face):
    assert (TABLES["FACES_FOLDER"] / f"{face}.txt").read_text() == TABLES["table_of"](face)


@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize("character", "aW.0éßЖλ→")
def test_advances_agree_with_freetype(character, bold):
    font = ImageFont.truetype(fontpkg_arimo.ROOT / "files" / "Arimo[wght].ttf", 2048)
    font.set_variation_by_axes([700 if bold else 400])
    assert text_width(character, Font(2048, bold)) == pytest.approx(font.getlength(character), abs=1)


def test_pairs_are_kerned():
    assert text_width("AV", EM) < text_width("A", EM) + text_width("V", EM) - 5


@pytest.mark.parametrize("emoji", ["✅", "⚠️", "1️⃣", "🇩🇪", "👍🏽", "👨‍👩‍👧", "❤️‍🔥"])
def test_an_emoji_sequence_is_one_picture(emoji):
    assert text_width(emoji, EM) == text_width("🚀", EM) == pytest.approx(125, abs=1)


@pytest.mark.parametrize(
    ("text", "ems"), [("漢字", 2), ("かな。", 3), ("한", 1), ("Ａ", 1), ("ｱ", 0.5), ("𠮷", 1)]
)
def test_east_asian_characters_are_square(text, ems):
    assert text_width(text, EM) == 100 * ems


@pytest.mark.parametrize("text", ["e\u0301", "e\u200b", "e\xad", "e\u0e31"])
def test_marks_and_invisible_characters_take_no_room(text):
    assert text_width(text, EM) == text_width("e", EM)


@pytest.mark.parametrize("family", ["monospace", "Courier New", "'JetBrains Mono', serif"])
def test_code_has_one_width_for_all_letters(family):
    code = Font(100, family=family)
    assert text_width("iiié", code) == text_width("AVAW", code) == pytest.approx(240, abs=0.1)


def test_times_has_widths_of_its_own_and_helveticas_for_what_its_table_lacks():
    times = Font(size=1000, family="'Times New Roman', serif")
    assert text_width("Hello", times) == pytest.approx(722 + 444 + 278 + 278 + 500, abs=2)  # Adobe's metrics
    assert text_width("Ж", times) == text_width("Ж", Font(size=1000))
