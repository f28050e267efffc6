"""Respells one line: its quotes, a comment at its end, and then whatever the rules of its type find."""

import re
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from formats.diagnostics import spelling_fixes
from formats.findings import quoted
from formats.mermaid.labels import plain_text
from formats.mermaid.mending.strings import TEXT, pieces_of
from formats.mermaid.statements import COMMENT_FIX

_TITLE: Final = r"(?i)\s*+(title)(?:\s*+:\s*+|\s++)(?!.*(?:--|->|==))([\w\"].*)"
_FIRST_WORD: Final = r"\s*+([A-Za-z]{3,30}+)(?=[ \t]++[\w\"])(?!.*(?:--|->|==))"


class Rule(NamedTuple):
    """`pattern` sees `TEXT` for all that is no syntax. Its groups give the real text to `replacement`."""

    kind: str  # the warning's code, without `repaired-`
    pattern: str
    replacement: str | Callable[[Sequence[str]], str]  # a template with `\1`, or a function of the groups
    sees_text: bool = False


class Notation(NamedTuple):
    rules: Sequence[Rule]
    keywords: Sequence[str] = ()  # that start a statement
    brackets: str = ""  # that open a label
    prose: str = ""  # a pattern, after which the rest of the line is text
    inner: str = ""  # a pattern for a text that no quotes or paired brackets mark
    has_title: bool = False


class Repair(NamedTuple):
    kind: str
    column: int  # from 0
    message: str
    fix: str


class Mended(NamedTuple):
    written: str
    text: str
    repairs: list[Repair]
    title: str = ""

    @property
    def fix(self) -> str:
        return self.repairs[0].fix if not self.repairs[1:] else f"write {quoted(self.text.strip())}"


def respelled(written: str, notation: Notation) -> Mended | None:
    """None if there is nothing to change."""
    if not notation.has_title and (title := re.fullmatch(_TITLE, written)):
        fix = "put `title: text` between two `---` lines at the top of the diagram"
        repair = Repair("statement", title.start(1), "this line is read as the diagram's title", fix)
        return Mended(written, "", [repair], plain_text(title[2].strip().strip('"')))
    repairs: list[Repair] = []
    line, mask = _requoted(written, notation, repairs)
    if (word := re.match(_FIRST_WORD, mask)) and word[1] not in notation.keywords:
        for keyword in (each for each in notation.keywords if each.lower() == word[1].lower()):
            repairs.append(_repair("letter-case", word.start(1), word[1], keyword))
            line, mask = (text.replace(word[1], keyword, 1) for text in (line, mask))
    for rule in notation.rules:
        if (changed := _applied(rule, line, mask, repairs)) != line:
            line, mask = _requoted(changed, notation, repairs)
    last = len(written.rstrip())
    first_by_message = {repair.message: repair for repair in reversed(repairs)}
    repairs = [each._replace(column=min(each.column, last)) for each in reversed(first_by_message.values())]
    return Mended(written, line, repairs) if repairs else None


def keyword_fixes(line: str, notation: Notation) -> tuple[str, ...]:
    """For a line that starts with a misspelled keyword."""
    found = re.match(_FIRST_WORD, line)
    if not found or found[1].lower() in map(str.lower, notation.keywords):
        return ()
    word = found[1].lower()
    alike = (each for each in notation.keywords if each[0] == word[0] and len({*word} ^ {*each.lower()}) < 3)
    return spelling_fixes(word, alike)


def _repair(kind: str, column: int, before: str, after: str) -> Repair:
    column += len(before) - len(before.lstrip())
    if kind == "comment":
        return Repair(kind, column, "the rest of the line is read as a comment", COMMENT_FIX)
    before, after = before.strip(), after.strip()
    if not after:
        shown = quoted(before) if before.isprintable() else f"the invisible character U+{ord(before[0]):04X}"
        return Repair(kind, column, f"{shown} is passed over", "remove it")
    return Repair(kind, column, f"{quoted(before)} is read as {quoted(after)}", f"write `{after}`")


def _requoted(line: str, notation: Notation, repairs: list[Repair]) -> tuple[str, str]:
    """The line with Mermaid's quotes and without a comment; and the same with its texts masked."""
    new = mask = ""
    position = 0
    for piece in pieces_of(line, notation.brackets, notation.prose, notation.inner):
        if isinstance(piece, int):
            repairs.append(_repair("comment", piece, "", ""))
            line = line[:piece].rstrip()
            break
        syntax, text = line[position : piece.start], line[piece.start : piece.end]
        if piece.string and piece.string != text:
            repairs.append(_repair("label", piece.start, text, piece.string))
        new += syntax + (piece.string or text)
        mask += syntax + (f'"{TEXT * (len(piece.string) - 2)}"' if piece.string else TEXT * len(text))
        position = piece.end
    return new + line[position:], mask + line[position:]


def _applied(rule: Rule, line: str, mask: str, repairs: list[Repair]) -> str:
    new, position = "", 0
    for found in re.finditer(rule.pattern, line if rule.sees_text else mask):
        groups = [line[slice(*found.span(number))] for number in range(found.re.groups + 1)]
        after = rule.replacement(groups) if callable(rule.replacement) else _filled(rule.replacement, groups)
        if after != groups[0]:
            repairs.append(_repair(rule.kind, found.start(), groups[0], after))
            new, position = new + line[position : found.start()] + after, found.end()
    return new + line[position:]


def _filled(template: str, groups: Sequence[str]) -> str:
    return re.sub(r"\\(\d)", lambda number: groups[int(number[1])].strip(), template)
