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
_NEVER_BEFORE: Final = (
    " !\"'),\\-./:;?\\]|}%\xa0\xbb\u0300-\u036f\u200b\u200d\u2010\u2013\u2019\u201d\u2025\u2026\u2060\u20e3\u3000-\u3002"
    "\u3005\u3009\u300b\u300d\u300f\u3011\u3015\u3017\u3099-\u309e\u30fb\u30fd\u30fe\ufe00-\ufe0f\uff01\uff05\uff09"
    "\uff0c\uff0e\uff1a\uff1b\uff1f\uff3d\uff5d\uff61\uff63\uff64\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"
)
_NEVER_AFTER: Final = "\"'(\\[{$+\\\\\xa0\xab\u200d\u2018\u201c\u2060\u3008\u300a\u300c\u300e\u3010\u3014\u3016\uff08\uff3b\uff5b\uff62"
_FLAG_HALF: Final = "[\U0001f1e6-\U0001f1ff]"


@cache
def _ascii_breaks() -> re.Pattern[str]:
    return re.compile(_ASCII_BREAK)


@cache
def _unicode_breaks() -> re.Pattern[str]:
    return re.compile(
        f"(?<![{_NEVER_AFTER}])(?![{_NEVER_BEFORE}])(?!(?<={_FLAG_HALF}){_FLAG_HALF})(?<=.)(?=.)"
        f"(?:(?<=[{_IDEOGRAPHS}\ufe0f])|(?=[{_IDEOGRAPHS}])|(?<=[{_BREAK_AFTER}])(?!(?<=[ -~])[ -~]))"
        f"|{_ASCII_BREAK}"
    )


def split_words(text: str) -> list[str]:
    """The unbreakable pieces of `text`, each with the spaces that follow it."""
    return (_ascii_breaks() if text.isascii() else _unicode_breaks()).split(text)
