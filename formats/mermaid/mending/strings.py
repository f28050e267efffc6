"""Tells the texts of one line from its syntax, and sets their quotes right on the way."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from formats.mermaid.brackets import balanced_end

TEXT: Final = "\ue000"  # stands for each character of a label, a string or prose


class Piece(NamedTuple):
    """A text, with its quotes if it has any."""

    start: int
    end: int
    string: str | None  # as Mermaid wants it; None for bare text


_CURLY: Final = "[“”„‟＂]"
_QUOTE: Final = rf"""\\?"|&quot;|{_CURLY}|['‘]"""
_ANY_DOUBLE: Final = rf'\\?"|{_CURLY}'
_END_OF_A_STRING: Final = r'[^"“„]*+"(?=[\])}|])'  # that opened on a line above
_COMMENT: Final = (
    r"(?<![^\s;\])}\"])(?://(?!-)|%%|/\*.*\*/\s*+$|<!--.*-->\s*+$)"
    r"|(?<![^\s;])#(?=\s++\D)(?!.*(?:--|->|==))|(?<=^)\s*+(?:#++|%)(?=[\s!]|$)"
)


def pieces_of(line: str, brackets: str, prose: str, inner: str) -> Iterator[Piece | int]:
    """The texts in order, and last the offset of a comment, if there is one. The rest is as in `Notation`."""
    openers = f"[{re.escape(brackets)}]" if brackets else "(?!)"
    token = re.compile(
        rf"(?P<comment>{_COMMENT})|(?P<prose>{prose or '(?!)'})|(?P<inner>{inner or '(?!)'})"
        rf"|(?<!\w)(?P<quote>{_QUOTE})|{openers}"
    )
    position = 0
    if rest := re.match(_END_OF_A_STRING, line):
        yield Piece(0, rest.end(), None)
        position = rest.end()
    while found := token.search(line, position):
        at = found.start()
        if found["comment"] is not None:
            yield found.end() - len(found[0].lstrip())
            return
        if found["prose"] is not None:
            yield Piece(found.end(), len(line), None)
            return
        if found["inner"]:
            yield Piece(at, position := found.end(), None)
            continue
        piece, position = _string(line, at) if found["quote"] else _label(line, at)
        yield piece


def _label(line: str, at: int) -> tuple[Piece, int]:
    """What the bracket at `at` holds, and the offset after its end."""
    if opening := re.compile(rf"(\||[\[({{][\[({{/]{{0,2}}+)\s*+(?={_QUOTE})").match(line, at):
        piece, end = _string(line, opening.end())
        closing = re.compile(rf"\s*+[\])}}/\\|]{{{len(opening[1])}}}").match(line, end)
        if piece.string and closing:
            return piece, closing.end()
    length = line.find("|", at + 1) + 1 - at if line[at] == "|" else balanced_end(line[at:])
    if length <= 0:
        return Piece(at + 1, len(line), None), len(line)
    return Piece(at + 1, at + length - 1, None), at + length


def _string(line: str, at: int) -> tuple[Piece, int]:
    opening = re.compile(_QUOTE).match(line, at)
    assert opening, "the caller saw a quote"
    mark, start = opening[0], opening.end()
    if mark in "'‘":
        closing = re.compile(r"['’](?!\w)").search(line, start)
    else:
        own = _CURLY if re.match(_CURLY, mark) else r'\\?"' if mark == '"' else re.escape(mark)
        closing = _closing(line, start, own, mark) or _closing(line, start, _ANY_DOUBLE, mark)
    if not closing:
        return Piece(start, len(line), None), len(line)
    content = re.sub(r'\\?"', "#quot;", line[start : closing.start()])
    return Piece(at, closing.end(), f'"{content}"'), closing.end()


def _closing(line: str, start: int, quotes: str, opener: str) -> re.Match[str] | None:
    """A quote between a gap and a word opens an inner quotation, and any other closes one."""
    depth = 1
    for quote in re.compile(quotes).finditer(line, start):
        if quote[0] == '\\"' != opener:
            continue
        follows_gap = quote.start() == start or line[quote.start() - 1] in " ([{=:"
        depth += 1 if follows_gap and re.compile(r"[\w/$#@*]").match(line, quote.end()) else -1
        if not depth:
            return quote
    return None
