"""When two cells say the same."""

import unicodedata
from typing import Final

_MAX_FOLDED_CHARACTERS: Final = 1000
_MAX_NORMALIZED_CHARACTERS: Final = 100  # ordering accents takes quadratic time
_LONGEST_LIGATURE: Final = "\ufdfa"  # of 18 letters, which would multiply the size of a table
# What autocorrect makes of keys, and what comes along unseen with pasted text.
_AS_TYPED: Final = {
    **dict.fromkeys(map(ord, "‘’‚ʼ"), "'"),
    **dict.fromkeys(map(ord, "“”„"), '"'),
    **dict.fromkeys(map(ord, "‐‑–—−"), "-"),
    **dict.fromkeys((0xAD, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), 0x2060, 0xFEFF)),
}


def folded(text: str) -> str:
    """A name without letter case, spacing, a closing full stop, and the way its letters are stored."""
    if len(text) > _MAX_FOLDED_CHARACTERS:
        return text
    plain = text
    if not text.isascii() and len(text) <= _MAX_NORMALIZED_CHARACTERS and _LONGEST_LIGATURE not in text:
        plain = unicodedata.normalize("NFKD", text.translate(_AS_TYPED))
    return " ".join(plain.casefold().split()).removesuffix(".") or text
