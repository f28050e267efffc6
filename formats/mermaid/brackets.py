"""Labels between brackets or pipes: Mermaid's rule, then the repairs for what it rejects."""

import re
from collections.abc import Mapping
from typing import Final

from formats.diagram import Shape
from formats.findings import quoted
from formats.mermaid.labels import Text, from_string
from formats.mermaid.source import Mistake, Source

# Longer openers come first, as they are tried in this order.
SHAPE_BY_BRACKETS: Final[Mapping[tuple[str, str], Shape]] = {
    ("(((", ")))"): Shape.DOUBLE_CIRCLE,
    ("((", "))"): Shape.CIRCLE,
    ("([", "])"): Shape.STADIUM,
    ("(-", "-)"): Shape.ELLIPSE,
    ("[[", "]]"): Shape.SUBROUTINE,
    ("[(", ")]"): Shape.DATABASE,
    ("[/", "/]"): Shape.LEAN_RIGHT,
    ("[/", "\\]"): Shape.TRAPEZOID,
    ("[\\", "\\]"): Shape.LEAN_LEFT,
    ("[\\", "/]"): Shape.INVERTED_TRAPEZOID,
    ("{{", "}}"): Shape.HEXAGON,
    ("(", ")"): Shape.ROUNDED,
    ("[", "]"): Shape.BOX,
    ("{", "}"): Shape.DECISION,
    (">", "]"): Shape.BANNER,
}

# A label is a string, bare text, or the one and then the other.
_LABEL: Final = re.compile(r'(?:"([^"]*+)")?+([^\[\](){}|"]*+)')
_LEANING_LABEL: Final = re.compile(r'(?:"([^"]*+)")?+((?!")(?:[^\[\](){}/\\]|[/\\](?!\]))*+)')
_ELLIPSE_LABEL: Final = re.compile(r'(?:"([^"]*+)")?+((?:[^\[\](){}"-]|-(?!\)))*+)')
_LABEL_BY_OPENER: Final = {"[/": _LEANING_LABEL, "[\\": _LEANING_LABEL, "(-": _ELLIPSE_LABEL}
_PAIRS_BY_BRACKET: Final = {
    bracket: [pair for pair in SHAPE_BY_BRACKETS if pair[0][0] == bracket] for bracket in "([{>"
}
_CLOSING: Final = {"(": ")", "[": "]", "{": "}", ">": "]", "|": "|"}
_BORDERS: Final = r"\[\|\w+:\w+\|"
_LINK: Final = r"--[->]|==[=>]|\.->"
_MAX_FIX_CHARACTERS: Final = 120
_MAX_REPAIRED_CHARACTERS: Final = 1000


def read_shape(source: Source) -> tuple[Shape, Text]:
    """Read from an opening bracket to its closing one."""
    text, at = source.text, source.position
    if text.startswith("[|", at) and (borders := re.compile(_BORDERS).match(text, at)):
        source.note("not-drawn", "all four borders of this box are drawn", at)
        return Shape.BOX, _read_label(source, [(borders[0], "]")])[1]
    pairs = [pair for pair in _PAIRS_BY_BRACKET[text[at]] if text.startswith(pair[0], at)]
    pair, label = _read_label(source, pairs)
    return SHAPE_BY_BRACKETS[pair], label


def read_between(source: Source, opener: str, closer: str) -> Text:
    return _read_label(source, [(opener, closer)])[1]


def _read_label(source: Source, pairs: list[tuple[str, str]]) -> tuple[tuple[str, str], Text]:
    text, at = source.text, source.position
    for opener, closer in pairs:
        if opener != pairs[0][0]:  # Mermaid commits to the longest opener
            break
        found = _LABEL_BY_OPENER.get(opener, _LABEL).match(text, at + len(opener))
        if found and text.startswith(closer, found.end()):
            source.position = found.end() + len(closer)
            string = from_string(found[1] or "", at)
            if not found[1] and not found[2]:
                source.repair("label", "this label is empty", at, 'write `" "` for a label with no text')
            return (opener, closer), Text(string.written + found[2], at, string.is_markdown)
    return _repair(source, pairs)


def _repair(source: Source, pairs: list[tuple[str, str]]) -> tuple[tuple[str, str], Text]:
    at = source.position
    line = source.text[at : min(source.line_end(at), at + _MAX_REPAIRED_CHARACTERS)]
    lines = source.text[at : at + _MAX_REPAIRED_CHARACTERS]
    source.spend(at)
    for find_content, text in (
        (_quoted_content, line),
        (_bracketed_content, line),
        (_bracketed_content, lines),
    ):
        for opener, closer in pairs:
            content = find_content(text, opener, closer)
            if content is not None:
                source.position += len(opener) + len(content) + len(closer)
                label = _unquoted(content.strip(), at)
                fix = f"write `{opener}{_in_quotes(label)}{closer}`"
                source.repair("label", f"the label is read as {quoted(label.written)}", at, fix)
                return (opener, closer), label
    raise _unclosed(line, pairs[0], at)


def _quoted_content(line: str, opener: str, closer: str) -> str | None:
    """A string with spaces around it, or with quotes inside it."""
    found = re.compile(rf'(\s*+"(.*?)"\s*+){re.escape(closer)}').match(line, len(opener))
    if not found or found[2].replace('\\"', "").count('"') % 2:
        return None
    return None if '"' in found[2] and re.search(rf"[\])}}|]\s*+(?:{_LINK})", found[2]) else found[1]


def _bracketed_content(line: str, opener: str, closer: str) -> str | None:
    """Bare text whose own brackets pair up. If it looks like statements, a bracket is more likely missing."""
    end = line.find("|", 1) + 1 if opener == "|" else balanced_end(line)
    if end < len(opener) + len(closer) or not line.endswith(closer, 0, end):
        return None
    content = line[len(opener) : end - len(closer)]
    if content.lstrip().startswith('"') and (content.count('"') % 2 or "\n" in content):
        return None
    is_broken, has_link = "\n" in content, re.search(_LINK, content)
    if (is_broken or has_link) and (opener == "|" or (is_broken and has_link) or not _is_nested(content)):
        return None
    if content.startswith(("(", "[", "{")) and not balanced_end(content):  # `[(a]` may be a cylinder
        return None
    # In `[(a) or (b)]` the parentheses are text, and the shape is no cylinder.
    inner = range(1, len(opener))
    is_paired = all(balanced_end(line[i:]) == end - 2 * i for i in inner if opener[i] in "([{")
    return content if is_paired else None


def _is_nested(text: str) -> bool:
    """Whether each bracket of any kind is closed in turn."""
    expected = [""]
    for bracket in re.findall(r"[\[\](){}]", text):
        if bracket in _CLOSING:
            expected.append(_CLOSING[bracket])
        elif expected.pop() != bracket:
            return False
    return len(expected) == 1


def balanced_end(line: str) -> int:
    """The offset after the bracket that closes the first one, or 0."""
    opening, closing = line[0].replace(">", "["), _CLOSING[line[0]]
    depth = 1
    for bracket in re.compile(f"[\\{opening}\\{closing}]").finditer(line, 1):
        depth += 1 if bracket[0] == opening else -1
        if not depth:
            return bracket.end()
    return 0


def _in_quotes(label: Text) -> str:
    """For a fix, which is no place for a long text."""
    is_long = len(label.written) > _MAX_FIX_CHARACTERS or "\n" in label.written
    text = "…" if is_long else label.written.replace('"', "#quot;")
    return f'"`{text}`"' if label.is_markdown else f'"{text}"'


def _unquoted(content: str, at: int) -> Text:
    """Also without the backslashes that other languages put before a sign."""
    is_string = len(content) > 1 and content[0] + content[-1] in ('""', "“”")
    text = re.sub(r'\\(["()\[\]{}|])', r"\1", content[1:-1] if is_string else content)
    if is_string and '"' not in text.replace('""', ""):  # doubled, as in CSV and SQL
        text = text.replace('""', '"') if re.search(r'""\w', text) else text
    return from_string(text, at) if is_string else Text(text, at)


def _unclosed(line: str, pair: tuple[str, str], at: int) -> Mistake:
    opener, closer = pair
    if line[len(opener) :].lstrip().startswith('"') and line.count('"') % 2:
        fixes = ('add the closing `"`', "write `#quot;` for a quote inside a label")
        return Mistake("unclosed", "this quote is not closed", at + line.index('"'), *fixes)
    fixes = (f"end the label with `{closer}`", "put a label that holds brackets in double quotes")
    return Mistake("unclosed", f"this `{opener}` is not closed", at, *fixes)
