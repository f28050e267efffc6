"""Generic types, headings and the Markdown that needs no backticks."""

import re
from collections.abc import Iterable
from itertools import pairwise

from formats.markup import Markup
from formats.mermaid.labels import Text, from_string, read_label
from formats.mermaid.source import Source


def with_generics(written: str) -> str:
    """`List~int~` as HTML for `List<int>`."""
    if written.count("~") < 2:
        return written
    pieces = written.split("~")
    brackets = _nested(pieces) or _from_outside_in(len(pieces) - 1)
    return "".join(piece + bracket for piece, bracket in zip(pieces, [*brackets, ""], strict=True))


def _nested(pieces: list[str]) -> list[str] | None:
    """A tilde between two names opens, and any other closes. None if that does not balance."""
    brackets, depth = [], 0
    for before, after in pairwise(pieces):
        opens = depth == 0 or bool(re.match(r"\w", before[-1:]) and re.match(r"[\w(?]", after))
        depth += 1 if opens else -1
        brackets.append("&lt;" if opens else "&gt;")
    return None if depth else brackets


def _from_outside_in(count: int) -> list[str]:
    return ["&lt;"] * (count // 2) + ["~"] * (count % 2) + ["&gt;"] * (count // 2)


def heading(stereotypes: Iterable[str], name: str) -> Markup:
    """Of texts that are markup already. The name is set in bold by the style."""
    above = (f'<span style="font-weight:normal">«{stereotype}»</span><br>' for stereotype in stereotypes)
    return Markup("".join(above) + name)


def read_markdown(source: Source, written: str, at: int) -> Markup:
    text = from_string(written, at)
    return read_label(source, Text(text.written, at, text.is_markdown or "*" in written or "_" in written))
