"""Where a browser may start a new line: the part of Unicode's annex 14 that labels meet."""

import re
from functools import cache
from typing import Final

from converter.text.metrics import PICTOGRAPHS

_ASCII_BREAK: Final = (
    r"(?<= )(?=[^ ])"
    r"|(?<=-)(?=[^ !$),./0-9:;?\]}])|(?<=[0-9A-Za-z]-)(?=[0-9])"
    r"""|(?<=\?)(?=[^ !"'),./:;?\]}])"""
    r"""|(?<=[!"#%&)*+,.:;=>\\\]|}~])(?=[(<\[{])"""
)
_IDEOGRAPHS: Final = (
    "\u2014\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe4f\uff01-\uff9f\U00020000-\U0003ffff"
    + PICTOGRAPHS
)
_BREAK_AFTER: Final = "\u2002-\u2006\u2008-\u200b\u2010\u2012\u2013\u2026|/!}"
_JOINERS: Final = "\xa0\u200d\u2060"
_MODIFIERS: Final = "\u0300-\u036f\u20e3\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"
_CLOSING: Final = r""" !"'),\-./:;?\]|}%»‐–’”‥…、。〉》」』】〕〗・！％），．：；？］｝｡｣､""" + "\u200b\u3000"
_NON_STARTERS: Final = "ゝゞヽヾ々〜\u3099-\u309c"
_OPENING: Final = r"""("'\[{$+\\«‘“〈《「『【〔〖（［｛｢"""
_FLAG_HALF: Final = "[\U0001f1e6-\U0001f1ff]"


@cache
def _ascii_breaks() -> re.Pattern[str]:
    return re.compile(_ASCII_BREAK)


@cache
def _unicode_breaks() -> re.Pattern[str]:
    return re.compile(
        f"(?<![{_OPENING}{_JOINERS}])(?![{_CLOSING}{_JOINERS}{_MODIFIERS}{_NON_STARTERS}])"
        f"(?!(?<={_FLAG_HALF}){_FLAG_HALF})(?<=.)(?=.)"
        f"(?:(?<=[{_IDEOGRAPHS}\ufe0f])|(?=[{_IDEOGRAPHS}])|(?<=[{_BREAK_AFTER}])(?!(?<=[ -~])[ -~]))"
        f"|{_ASCII_BREAK}"
    )


def split_words(text: str) -> list[str]:
    """The unbreakable pieces of `text`, each with the spaces that follow it."""
    return (_ascii_breaks() if text.isascii() or max(text) < "\u2000" else _unicode_breaks()).split(text)
