"""Measures and wraps labels as the draw.io editor does, with the same numbers on every machine."""

from functools import lru_cache
from typing import Final

from converter.text.breaks import split_words
from converter.text.css import MAX_FONT_PX, Box
from converter.text.lines import BASELINE_BELOW_MIDDLE_EM, Room, set_lines
from converter.text.metrics import has_stand_in, is_monospace, own_tables, text_width
from converter.text.model import Font, Line, Panel, Run, TextBlock
from converter.text.paragraphs import collapse_spaces, read_paragraphs
from formats.drawio.document import Style

__all__ = [
    "Font",
    "Line",
    "Panel",
    "Run",
    "TextBlock",
    "has_stand_in",
    "is_monospace",
    "label_block",
    "label_font",
    "lay_out_text",
    "own_tables",
    "text_width",
]

_EMPTY: Final = TextBlock(0, 0, (), 0)
_LINE_HEIGHT_EM: Final = Box().line_height
_FONT_STYLE_BITS: Final = (1, 2, 4, 8)  # bold, italic, underline, strike


@lru_cache(maxsize=8192)
def lay_out_text(
    markup: str, font: Font, wrap_px: float | None = None, room: Room | None = None
) -> TextBlock:
    """Lay out an HTML label in lines of at most `wrap_px`, which only an unbreakable word exceeds."""
    if not room and "<" not in markup and "&" not in markup and "\n" not in markup:
        block = _unwrapped(markup, font, font.size * _LINE_HEIGHT_EM)
        if wrap_px is None or block.width <= wrap_px:
            return block
    # The editor shows a line for a final newline, which a final <br> does not give.
    return set_lines(read_paragraphs(markup + "<br>" * markup.endswith("\n"), font), wrap_px, room)


def label_block(
    value: str, resolved_style: Style, wrap_px: float | None, room: Room | None = None
) -> TextBlock:
    """Lay out a cell's label. It is HTML, and wraps at `wrap_px`, only if the style says so.

    HTML that is given a `room` fills its width, and measures percentages against it.
    """
    if not value:
        return _EMPTY
    font = label_font(resolved_style)
    if resolved_style.get("whiteSpace") == "wrap":
        return lay_out_text(value, font, wrap_px, room)
    if resolved_style.get("html") == "1":
        return lay_out_text(value, font, None, room)
    return _unwrapped(value, font, int(font.size * _LINE_HEIGHT_EM + 0.5))


def label_font(resolved_style: Style) -> Font:
    """The font that a cell's label starts in. Its colour is left to whoever draws it."""
    get = resolved_style.get
    return _font(get("fontSize") or "", get("fontStyle") or "", get("fontFamily") or Font().family)


@lru_cache(maxsize=256)
def _font(written_size: str, written_bits: str, family: str) -> Font:
    size = written_size.removesuffix("px")
    bits = int(written_bits[-4:]) if written_bits.isdecimal() else 0
    bold, italic, underline, strike = (bool(bits & bit) for bit in _FONT_STYLE_BITS)
    size_px = min(float(size), MAX_FONT_PX) if size.replace(".", "", 1).isdecimal() else Font().size
    return Font(size_px, bold, italic, underline, strike, family)


@lru_cache(maxsize=8192)
def _unwrapped(text: str, font: Font, line_px: float) -> TextBlock:
    """Plain text, a line for each newline."""
    rows = [collapse_spaces(row).strip(" ") for row in text.split("\n")]
    if rows == [""]:
        return _EMPTY
    baseline = line_px / 2 + font.size * BASELINE_BELOW_MIDDLE_EM
    lines = []
    for number, row in enumerate(rows):
        width = text_width(row, font)
        lines.append(Line((Run(row, font, width),) if row else (), width, baseline + number * line_px))
    widest_word = max(text_width(word.rstrip(" "), font) for row in rows for word in split_words(row))
    return TextBlock(max(line.width for line in lines), len(rows) * line_px, tuple(lines), widest_word)
