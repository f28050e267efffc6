"""What pictures show for an icon whose artwork is not installed: a tile in its colour, with its name."""

import re
from itertools import count
from typing import Final

from converter.export import paint
from converter.export.canvas import INK, NO_PAINT, PAPER, Canvas
from converter.export.syntax import escaped, number, rect_attributes
from converter.geometry import Rect
from converter.text import Font, lay_out_text
from formats.colours import contrast_ratio

_LARGEST_PX: Final = 13
_SMALLEST_PX: Final = 7  # below this, the initials stand for the name
_LINE_EM: Final = 1.15
_MAX_LINES: Final = 3
_MAX_WORDS: Final = 8
_ROOM_SHARE: Final = 0.86
_NEUTRAL: Final = "#5a6c86"
_VISIBLE_CONTRAST: Final = 1.3
_DARKENED_CONTRAST: Final = 3
_TEXT_CONTRAST: Final = 4.5
_SHORT_WORDS: Final = "and|app|bus|for|hub|job|key|of|on|pod|run|web"  # others so short are initials
_UNSAID: Final = ("aws", "azure", "alt")


def tile_elements(canvas: Canvas, name: str, box: Rect, colour: str | None) -> list[str]:
    """`name` is that of a stencil, the path of an image, or empty."""
    fill = canvas.colour(colour)[0]
    if fill == NO_PAINT or contrast_ratio(fill, canvas.paper) < _VISIBLE_CONTRAST:
        fill = _NEUTRAL
    while _DARKENED_CONTRAST <= contrast_ratio(PAPER, fill) < _TEXT_CONTRAST:  # for white letters
        fill = "#" + bytes(channel * 19 // 20 for channel in bytes.fromhex(fill[1:])).hex()
    radius = number(max(0, min(box.width, box.height)) / 10)
    tile = f'<rect {rect_attributes(*box)} rx="{radius}" fill="{fill}"/>'
    lines, size = _lettering(_words(name), box.width * _ROOM_SHARE, box.height * _ROOM_SHARE)
    if not name or size < _SMALLEST_PX:
        return [tile]
    ink = paint.paint("fill", (PAPER if contrast_ratio(PAPER, fill) >= _TEXT_CONTRAST else INK, 1))
    top = box.centre.y + size * (0.35 - _LINE_EM * (len(lines) - 1) / 2)
    font = f'font-size="{number(size)}" font-weight="bold" text-anchor="middle"{ink}'
    places = (f'x="{number(box.centre.x)}" y="{number(top + row * size * _LINE_EM)}"' for row in count())
    texts = (
        f"<text {place} {font}>{escaped(line)}</text>" for line, place in zip(lines, places, strict=False)
    )
    return [tile, *texts]


def _words(name: str) -> list[str]:
    last = name.rpartition("/")[2].partition(".")[0] if "/" in name else name.rpartition(".")[2]
    words = re.findall(r"[A-Za-z0-9]+", re.sub(r"_\d$", "", last))[:_MAX_WORDS]
    said = [word for word in words if word.lower() not in _UNSAID] or words or ["?"]
    return [
        word.upper()
        if len(word) < 4 and not re.fullmatch(_SHORT_WORDS, word.lower())
        else word[0].upper() + word[1:]
        for word in said
    ]


def _lettering(words: list[str], width: float, height: float) -> tuple[list[str], float]:
    """The lines that can be set largest, and their size."""

    def sized(lines: list[str]) -> tuple[list[str], float]:
        widest_em = max(lay_out_text(line, Font(size=100, bold=True)).width for line in lines) / 100
        return lines, min(_LARGEST_PX, width / widest_em, height / (_LINE_EM * len(lines)))

    def in_lines(rows: int) -> list[str]:
        step = -(-len(words) // rows)
        return [" ".join(words[start : start + step]) for start in range(0, len(words), step)]

    best = max((sized(in_lines(row + 1)) for row in range(_MAX_LINES)), key=lambda pair: pair[1])
    return best if best[1] >= _SMALLEST_PX else sized(["".join(word[0] for word in words[:3])])
