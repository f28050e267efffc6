"""Text beside an arrow that is more likely another tool's syntax than the id of a node."""

import re
from typing import Final, NamedTuple

from formats.diagnostics import Severity


class Oddity(NamedTuple):
    pattern: str
    guess: str
    fix: str
    severity: Severity  # a warning where ordinary names are written so too


_SEVERAL: Final = "write an edge for each node: `- a -> b` and `- a -> c`"
_LABEL: Final = "write a label after a colon and a space: `a -> b: label`"
_ODDITIES: Final = (
    Oddity(r"""\s["'“].*["'”]$|^["“|]|\|$""", "an id and a label", _LABEL, Severity.ERROR),
    Oddity(r",(?!\d{3})", "several nodes", _SEVERAL, Severity.ERROR),
    Oddity(
        r"^(>|-+\s)|(-\.*|\s[<=.]+)$", "part of an arrow", "write `->`, `<-`, `<->` or ` -- `", Severity.ERROR
    ),
    Oddity(r";", "an id and a `;`", "write each edge on a line of its own, without `;`", Severity.ERROR),
    Oddity(r"\s&\s", "several nodes", _SEVERAL, Severity.WARNING),
    Oddity(r":[^\W\d]|\s--\w", "an id and a label", _LABEL, Severity.WARNING),
    Oddity(
        r"\w\s?[\[{].*[\]}]$",
        "an id and a label",
        "label nodes under `nodes:`, and edges as `a -> b: label`",
        Severity.WARNING,
    ),
)
_MAX_SEARCHED_CHARACTERS: Final = 200


def oddity_of(name: str) -> Oddity | None:
    if name.isidentifier():
        return None
    return next((odd for odd in _ODDITIES if re.search(odd.pattern, name[:_MAX_SEARCHED_CHARACTERS])), None)
