"""How wide text is. Helvetica's numbers come from tables of Arimo, which has the same advances."""

import re
from collections import Counter
from functools import cache, lru_cache
from itertools import count, repeat
from operator import add
from pathlib import Path
from typing import Final, NamedTuple
from unicodedata import ucd_3_2_0 as unicode  # frozen, so every Python gives the same answers

from converter.text.model import Font

UNITS_PER_EM: Final = 2048
MONOSPACE_UNITS: Final = 1229
EMOJI_UNITS: Final = 2550
ARABIC_UNITS: Final = 1000
UNKNOWN_LETTER_UNITS: Final = 1300
UNKNOWN_SYMBOL_UNITS: Final = 1840
_SOFT_HYPHEN: Final = "\xad"  # in the font, but not shown within a line
_FACE_NAMES: Final = ("regular", "bold", "italic", "bold-italic")
_LIKE_HELVETICA: Final = ("", "helvetica", "arial", "arimo", "liberation sans", "nimbus sans", "sans-serif")
_TABLES_BY_FAMILY: Final = {
    **dict.fromkeys(("times new roman", "times", "liberation serif", "tinos", "serif"), "times-{}"),
    "architects daughter": "architects-daughter",  # of the editor's sketch style; it has one face
}
_MONOSPACE_WORDS: Final = ("mono", "courier", "consol", "menlo", "monaco", "code")

# Characters that are pictures even without a variation selector.
PICTOGRAPHS: Final = (
    "\u231a\u231b\u23e9-\u23ec\u23f0\u23f3\u25fd\u25fe\u2614\u2615\u2648-\u2653\u267f\u2693\u26a1\u26aa\u26ab"
    "\u26bd\u26be\u26c4\u26c5\u26ce\u26d4\u26ea\u26f2\u26f3\u26f5\u26fa\u26fd\u2705\u270a\u270b\u2728\u274c"
    "\u274e\u2753-\u2755\u2757\u2795-\u2797\u27b0\u27bf\u2b1b\u2b1c\u2b50\u2b55\U0001f000-\U0001faff"
)
EMOJI: Final = (
    "[\U0001f1e6-\U0001f1ff]{2}"  # a flag
    f"|(?:[{PICTOGRAPHS}]|[#*0-9\xa9\xae\u203c-\u3299](?=[\ufe0f\u20e3\U0001f3fb-\U0001f3ff]))"
    "(?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]|\u200d[\u2190-\u2bff\U0001f000-\U0001faff])*"
)


class Face(NamedTuple):
    advances: dict[str, int]
    kerning: dict[str, int]  # by pair of characters


@cache
def load_face(bold: bool, italic: bool, ascii_only: bool, tables: str = "") -> Face:
    """Most diagrams need only ASCII, which takes a fraction of the time to load."""
    face = Face({}, {})
    if tables:  # they hold only Latin letters
        face.advances.update(load_face(bold, italic, ascii_only).advances)
    table = (
        Path(__file__).with_name("faces") / f"{(tables or '{}').format(_FACE_NAMES[bold + 2 * italic])}.txt"
    )
    rows = table.read_text(encoding="ascii").splitlines()
    wanted = (row for row in rows if not ascii_only or row.startswith(("A 32 ", "K")))
    for kind, first, *numbers in map(str.split, wanted):
        if kind == "A":
            face.advances.update(zip(map(chr, count(int(first))), map(int, numbers), strict=False))
        elif kind == "K":
            face.kerning[chr(int(first)) + chr(int(numbers[0]))] = int(numbers[1])
    return face


@lru_cache(maxsize=64)
def is_monospace(family: str) -> bool:
    return any(word in _first_choice(family) for word in _MONOSPACE_WORDS)


@lru_cache(maxsize=64)
def has_stand_in(family: str) -> bool:
    """Whether a bundled font looks like it, and is as wide."""
    return _first_choice(family) in _LIKE_HELVETICA or is_monospace(family)


@lru_cache(maxsize=64)
def own_tables(family: str) -> str:
    """The name of its tables of widths, if it is not measured as Helvetica or as monospace."""
    return _TABLES_BY_FAMILY.get(_first_choice(family), "")


def _first_choice(family: str) -> str:
    return family.partition(",")[0].strip(" '\"").lower()


def text_width(text: str, font: Font) -> float:
    """The width of one line in one font. A family whose widths are unknown is measured as Helvetica."""
    return _units(text, font.bold, font.italic, font.family) * font.size / UNITS_PER_EM


def kerning_between(left: str, right: str, font: Font) -> float:
    """What the two characters add to their separate widths when they stand side by side."""
    if is_monospace(font.family) or own_tables(font.family):
        return 0
    return load_face(font.bold, font.italic, True).kerning.get(left + right, 0) * font.size / UNITS_PER_EM


@lru_cache(maxsize=16384)
def _units(text: str, bold: bool, italic: bool, family: str) -> int:
    advances, kerning = load_face(bold, italic, text.isascii(), own_tables(family))
    monospace = is_monospace(family)
    total = 0 if monospace else sum(map(kerning.get, map(add, text, text[1:]), repeat(0)))
    if text.isascii():
        return total + (len(text) * MONOSPACE_UNITS if monospace else sum(map(advances.get, text, repeat(0))))
    if max(text) >= "\u203c":  # spares most European text the cost of compiling the pattern
        text, emoji_count = re.subn(EMOJI, "", text)
        total += emoji_count * EMOJI_UNITS
    for character, times in Counter(text.replace(_SOFT_HYPHEN, "")).items():
        units = advances.get(character)
        if units is None:
            units = _fallback_units(character)
        elif monospace and units:
            units = MONOSPACE_UNITS
        total += units * times
    return total


def is_in_font(character: str) -> bool:
    return character in load_face(False, False, False).advances


def _fallback_units(character: str) -> int:
    """The usual advance of a character that the reader's browser takes from some other font."""
    if unicode.category(character) in ("Mn", "Me", "Cf", "Cc"):
        return 0
    breadth = unicode.east_asian_width(character)
    if breadth in ("W", "F") or character >= "\U0001f000":
        return UNITS_PER_EM
    if breadth == "H":
        return UNITS_PER_EM // 2
    if unicode.bidirectional(character) == "AL":
        return ARABIC_UNITS
    return UNKNOWN_SYMBOL_UNITS if "\u2100" <= character <= "\u2bff" else UNKNOWN_LETTER_UNITS
