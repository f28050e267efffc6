"""How a message is written, up to its text."""

import re
from collections.abc import Mapping
from typing import Final

from formats.mermaid.statements import BLANK
from formats.sequence import Tip

# The tail and the head. Two dashes in place of one make the line dashed.
TIPS: Final[Mapping[str, tuple[Tip, Tip]]] = {
    "<<->>": (Tip.FILLED, Tip.FILLED),
    "->>": (Tip.NONE, Tip.FILLED),
    "->": (Tip.NONE, Tip.NONE),
    "-x": (Tip.NONE, Tip.CROSS),
    "-)": (Tip.NONE, Tip.OPEN),
    "-|\\": (Tip.NONE, Tip.UPPER_HALF),
    "-|/": (Tip.NONE, Tip.LOWER_HALF),
    "-\\\\": (Tip.NONE, Tip.UPPER_BARB),
    "-//": (Tip.NONE, Tip.LOWER_BARB),
    "/|-": (Tip.UPPER_HALF, Tip.NONE),
    "\\|-": (Tip.LOWER_HALF, Tip.NONE),
    "//-": (Tip.UPPER_BARB, Tip.NONE),
    "\\\\-": (Tip.LOWER_BARB, Tip.NONE),
}
ARROW: Final = "(?i:" + "|".join(re.escape(arrow).replace(r"\-", "--?+") for arrow in TIPS) + ")"
MAX_NAME_CHARACTERS: Final = 200

_NAME: Final = rf"[^-/\\+()<>:,;\s](?:[^-+<>:\n,;]|-(?![-\s])|(?<=\s)-(?!-)){{0,{MAX_NAME_CHARACTERS}}}"
MESSAGE: Final = re.compile(
    rf"""(?x) (?P<source>{_NAME}?) {BLANK}*+ (?P<source_dot>\(\))?+ {BLANK}*+ (?P<arrow>{ARROW})
    {BLANK}*+ (?P<sign>[-+])?+ {BLANK}*+ (?P<target_dot>\(\))?+ {BLANK}*+ (?P<target>{_NAME}+)
    (?: (?P<colon>:) | (?=[;\n]|\Z) )"""
)
