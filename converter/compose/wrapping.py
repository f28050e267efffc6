"""Where a label's lines break."""

from bisect import bisect_left
from math import ceil, sqrt
from typing import Final

from converter.text import TextBlock, label_block, label_font, text_width
from formats.drawio.document import Style

WRAP_SLACK_PX: Final = 4  # browsers differ by a pixel or two; with this to spare, no word drops a line
WRAP_ALLOWANCE_PX: Final = 2  # the editor wraps this far beyond the width that it is given
AUTHORED_LINE_EM: Final = 22  # lines that the author broke are left whole up to this width
_LONG_TEXT_ASPECT: Final = 3  # paragraphs grow wider too, instead of only taller
_LONGEST_WHOLE_WORD_EM: Final = 26
_SEARCH_STEP_PX: Final = 5


def balanced_block(
    value: str, style: Style, most_em: float, authored_em: float = AUTHORED_LINE_EM
) -> TextBlock:
    """A label in as few lines as fit a width, and those lines as even as they can be."""
    whole, em = label_block(value, style, None), label_font(style).size
    most_px = max(most_em * em, sqrt(_LONG_TEXT_ASPECT * whole.width * em), whole.widest_word)
    if whole.width <= most_px or (len(whole.lines) > 1 and whole.width <= authored_em * em):
        return whole
    # Browsers also break at hyphens and brackets, but a name or a path reads best whole.
    words = (text_width(word, label_font(style)) for word in whole.text.split() if word.isascii())
    least_px = max(whole.widest_word, min(max(words, default=0), _LONGEST_WHOLE_WORD_EM * em))
    most_px = max(most_px, least_px)
    line_count = len(label_block(value, style, most_px).lines)

    def is_wide_enough(width: int) -> bool:
        return len(label_block(value, style, width).lines) <= line_count

    widths = range(ceil(max(least_px, most_px / 3)), ceil(most_px) + _SEARCH_STEP_PX, _SEARCH_STEP_PX)
    return label_block(value, style, widths[bisect_left(widths[:-1], True, key=is_wide_enough)])


def blocks_near(value: str, style: Style, aspect: float) -> list[TextBlock]:
    """The label unwrapped, then wrappings near an aspect that `label_width` reproduces."""
    whole = label_block(value, style, None)
    even_px = sqrt(whole.width * whole.height * aspect)
    widths = {ceil(max(whole.widest_word, even_px * fifths / 5)) for fifths in range(4, 11)}
    blocks = (label_block(value, style, width) for width in sorted(widths) if width < whole.width)
    return [whole, *(block for block in blocks if _is_stable(block, value, style))]


def label_width(block: TextBlock) -> int:
    """The width to give the editor, so that it breaks the lines as they are in `block`."""
    return ceil(block.width + WRAP_SLACK_PX - WRAP_ALLOWANCE_PX)


def wrap_keys(value: str, style: Style, most_em: float) -> Style:
    """The keys that wrap a label which has no shape around it; none if it is short enough."""
    if not value or "labelWidth" in style:
        return {}
    wrapping = style | {"whiteSpace": "wrap"}
    block = balanced_block(value, wrapping, most_em)
    if "whiteSpace" not in style and block == label_block(value, wrapping, None):
        return {}
    return {"whiteSpace": "wrap", "labelWidth": str(label_width(block))}


def _is_stable(block: TextBlock, value: str, style: Style) -> bool:
    return block == label_block(value, style, label_width(block) + 2 * WRAP_ALLOWANCE_PX)
