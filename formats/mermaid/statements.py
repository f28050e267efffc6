"""The parts of statements that many diagram types write alike. Each is read from the cursor."""

import re
from collections.abc import Callable
from typing import Final, NamedTuple

from formats.diagram import Direction
from formats.findings import quoted
from formats.markup import is_safe_link
from formats.mermaid.labels import plain_text
from formats.mermaid.source import STATEMENT_MARKS, Mistake, Refusal, Source
from formats.mermaid.styles import PROPERTY_NAMES, Appearance, read_styles

BLANK: Final = r"[^\S\n]"
STATEMENT_END: Final = re.compile(rf"{BLANK}*+(?=[;\n]|%%|\Z)")
ACCESSIBLE_KEYWORD: Final = rf"accTitle(?={BLANK}*+:)|accDescr(?=\s*+[:{{])"

COMMENT_FIX: Final = "put the comment on a line of its own, after `%%`"
ANY_COMMENT: Final = r"%%|//|#(?!\S)"

_DIRECTIONS: Final = {
    **dict.fromkeys(("TD", "TB", "BR", "v"), Direction.DOWN),
    **dict.fromkeys(("LR", ">"), Direction.RIGHT),
    **dict.fromkeys(("BT", "^"), Direction.UP),
    **dict.fromkeys(("RL", "<"), Direction.LEFT),
}
_DIRECTION: Final = re.compile(rf"{BLANK}*+(\w++|[<>^])")
# Patterns that many files do without are compiled when first used.
_GAP: Final = r"(?:[\s;]++|%%.*+)*+"
_NAMES: Final = rf"{BLANK}++((?:[^\s;,]++|,{BLANK}*+)++)"
_STYLES: Final = rf"{BLANK}++((?:[^;\n%]|%(?!%)|;(?={BLANK}*+(?:{'|'.join(PROPERTY_NAMES)}):))++)"
_CLICK_ACTION: Final = rf"""(?x) {BLANK}++
    (?: (?:href{BLANK}++)? "(?P<url>[^"\n]*+)" | call{BLANK}++[^(\n]++\([^)\n]*+\) | (?!href\b)[\w.$]++ )
    (?: {BLANK}++ "(?P<tooltip>[^"]*+)" )? (?: {BLANK}++ _(?:self|blank|parent|top) )?"""
_ACCESSIBLE_TEXT: Final = r"\s*+(?::(.*+)|\{([^}]*+)\})"


class Click(NamedTuple):
    url: str | None
    tooltip: str | None


def read_each(source: Source, read_one: Callable[[int], None], rejected: tuple[str, ...] = ()) -> None:
    """Call `read_one` at the start of every statement. A mistake costs the rest of its line, not the file.

    `rejected` has `;` or `%%` if Mermaid takes none after a statement of this type.
    """
    while gap := source.take(re.compile(_GAP)):
        if rejected and (ending := gap[0].partition("\n")[0].lstrip()).startswith(rejected):
            repair_ending(source, gap.start() + gap[0].index(ending[0]))
        if source.position == len(source.text):
            return
        at = source.position
        source.spend(at)
        try:
            read_one(at)
        except Mistake as mistake:
            source.error(mistake.code, mistake.message, mistake.at, *mistake.fixes)
            source.position = source.line_end(max(source.position, mistake.at))
            source.passed_over.add(source.text[at : source.position])


def repair_ending(source: Source, at: int) -> None:
    """Tell of the `;` or the comment at `at`, which Mermaid rejects there."""
    if source.text[at] == ";":
        source.repair("semicolon", "this `;` is read as a line end", at, "end each statement with its line")
    else:
        source.repair("comment", "the rest of the line is read as a comment", at, COMMENT_FIX)


def doubt_comment(source: Source, written: str, at: int, marks: str = "%%") -> None:
    """For text that starts at `at` and that Mermaid draws whole. `marks` is a pattern."""
    if ("%%" in written or marks != "%%") and (found := re.search(rf"(?<!\S)(?:{marks})", written)):
        message = f"as in Mermaid, `{found[0]}` starts no comment here, and what follows is drawn"
        source.doubt("misread", message, at + found.start(), COMMENT_FIX)


def unexpected(source: Source, expected: str, *fixes: str) -> Mistake:
    rest = source.text[source.position : source.line_end(source.position)].lstrip()
    at = source.line_end(source.position) - len(rest)
    seen = (
        quoted(rest.rstrip()) if rest[:1].isprintable() else f"the invisible character U+{ord(rest[0]):04X}"
    )
    return Mistake(
        "syntax", f"expected {expected}, not {seen if rest else 'the end of the line'}", at, *fixes
    )


def expect(source: Source, pattern: str, expected: str, example: str) -> re.Match[str]:
    if found := source.take(re.compile(pattern)):
        return found
    raise unexpected(source, expected, f"write it as `{example}`")


def expect_end(source: Source, *fixes: str) -> None:
    if not source.take(STATEMENT_END):
        raise unexpected(source, "the end of the statement", *fixes)


def read_direction_word(source: Source) -> Direction:
    found = source.peek(_DIRECTION)
    if not found or not (direction := _DIRECTIONS.get(found[1]) or _DIRECTIONS.get(found[1].upper())):
        raise unexpected(source, "a direction", "write `TD`, `LR`, `BT` or `RL`")
    source.position = found.end()
    if found[1] not in _DIRECTIONS:
        word = found[1].upper()
        source.repair("letter-case", f"`{found[1]}` is read as `{word}`", found.start(1), f"write `{word}`")
    return direction


def read_names(source: Source, expected: str, example: str, may_space: bool = True) -> tuple[list[str], int]:
    """A list with commas, and where it starts. `may_space`: Mermaid allows spaces after the commas."""
    found = expect(source, _NAMES, expected, example)
    source.spend(found.start(1), found[1].count(",") * STATEMENT_MARKS)
    if not may_space and len(found[1].split()) > 1:
        source.repair("spacing", "the space after a comma is passed over", found.start(1), "remove it")
    return found[1].replace(",", " ").split(), found.start(1)


def read_appearance(source: Source, example: str) -> Appearance:
    found = expect(source, _STYLES, "styles", example)
    return read_styles(source, found[1], found.start(1))


def read_click(source: Source, at: int, example: str) -> Click:
    """What follows the id in the `click` statement that starts at `at`."""
    action = expect(source, _CLICK_ACTION, "an address in double quotes", example)
    expect_end(source, f"write it as `{example}`")
    if action["url"] is None:
        source.note("not-drawn", "a draw.io file runs no callbacks", at, "give a link instead")
    url = safe_link(source, action["url"] or "", action.start("url"))
    return Click(url, plain_text(action["tooltip"] or "") or None)


def safe_link(source: Source, written: str, at: int) -> str | None:
    url = written.strip()
    if url and not is_safe_link(url):
        fix = "use an `http`, `https`, `mailto` or relative link"
        source.warn("left-out", f"the link {quoted(url)} is left out", at, fix)
        return None
    return url or None


def read_accessible_text(source: Source, at: int) -> str:
    """What follows `accTitle` or `accDescr`."""
    found = source.take(re.compile(_ACCESSIBLE_TEXT))
    if not found:
        raise Refusal("unclosed", "the description is not closed", at, "add `}` below it")
    return plain_text(found[1] or found[2] or "")
