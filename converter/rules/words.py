"""How rules compare names and values."""

import re
import unicodedata
from typing import Final

_SEPARATORS: Final = r"[\s_-]+"
_SHORTEST_MISSPELLABLE: Final = 4
_LONGEST_MISSPELLABLE: Final = 100


def word_of(text: str) -> str:
    """`Cost Center`, `cost_center` and `costCenter` are one word."""
    return "".join(_parts(text))


def is_slip(written: str, meant: str) -> bool:
    """Whether two letters are swapped, or one is dropped, added or changed.

    `zone-1` is no slip for `zone-2`, nor `team-a` for `team-b`.
    """
    if max(len(written), len(meant)) > _LONGEST_MISSPELLABLE:
        return False
    one, other = word_of(written), word_of(meant)
    if one == other or abs(len(one) - len(other)) > 1:
        return False
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    while one and other and one[-1] == other[-1]:
        one, other = one[:-1], other[:-1]
    if not (one + other).isalpha():
        return False
    if len(one) == 2 and one == other[::-1]:
        return True
    differing = set(_parts(written)) ^ set(_parts(meant))
    return max(len(one), len(other)) == 1 and any(len(part) >= _SHORTEST_MISSPELLABLE for part in differing)


def _parts(text: str) -> list[str]:
    return re.split(_SEPARATORS, unicodedata.normalize("NFKC", text).casefold())
