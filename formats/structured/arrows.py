"""Edges that are written as text, such as `a -> b`, also with the arrows of other languages."""

import re
from functools import lru_cache
from typing import Final, NamedTuple

from formats.diagnostics import Span
from formats.diagram import Head, Line
from formats.structured.values import Scalar

ARROW_PATTERN: Final = r"(<--?>|--?>|<--?| -- )"
# Mermaid's, with its `|label|`, and those of PlantUML, of programming languages and of prose.
_ANY_ARROW: Final = (
    r"(?=[-<=. –—→⟶➔➜⇒←⟵↔⟷⇄])"  # lets the search skip ahead
    r"(<?(?:-{1,4}|-\.{1,3}-|={1,3}|\.\.|[–—])>>?(?: ?\|[^|]{1,500}\|)?|<-{1,4}| -{2,3} |[→⟶➔➜⇒←⟵↔⟷⇄])"
)


class Arrow(NamedTuple):
    written: str
    is_own: bool
    own: str  # drawd's arrow for it
    keys: dict[str, object]  # what it says of its edge, besides the direction


@lru_cache(maxsize=64)
def _arrow(written: str) -> Arrow:
    shaft, _, label = written.partition("|")
    to_left, to_right = (not {*heads}.isdisjoint(shaft) for heads in ("<←⟵↔⟷⇄", ">→⟶➔➜⇒↔⟷⇄"))
    keys: dict[str, object] = {"label": label[:-1].strip().strip('"')} if label else {}
    if to_left == to_right:
        keys["head"] = keys["tail"] = Head.ARROW if to_left else Head.NONE
    if "." in shaft or "==" in shaft:
        keys["line"] = Line.DOTTED if "." in shaft else Line.THICK
    own = f"{'<' * to_left}-{'>' * to_right}" if to_left or to_right else "--"
    return Arrow(written, re.fullmatch(ARROW_PATTERN, written) is not None, own, keys)


def has_arrow(text: str) -> bool:
    return _may_hold_arrow(text) and re.search(_ANY_ARROW, text) is not None


def _may_hold_arrow(text: str) -> bool:
    """Spares the search through a long row of dashes."""
    return not text.isascii() or any(sign in text for sign in (">", "<-", "-- "))


def split_at_arrows(text: Scalar, most: int, *, only_own: bool) -> tuple[list[Scalar], list[Arrow]]:
    """The ids and the arrows between them, up to the first arrow that is past `most`."""
    if not _may_hold_arrow(text.text):
        return [text], []
    ends, pieces = [], re.split(ARROW_PATTERN if only_own else _ANY_ARROW, text.text, maxsplit=most + 1)
    line, column = text.span.line, text.span.column + (not text.is_plain)
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            ends.append(Scalar(piece.strip(), Span(line, column + len(piece) - len(piece.lstrip()))))
        column += len(piece)
    return ends, [_arrow(piece) for piece in pieces[1::2]]
