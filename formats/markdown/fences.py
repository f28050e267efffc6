"""Finds the `mermaid` fences of a Markdown text, by the rules of CommonMark."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from formats.diagnostics import Diagnostic, Span, error, slips, warning
from formats.limits import DEFAULT_LIMITS, Limits, raise_limit

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_LANGUAGE: Final = r"(?i:[ \t]*+\{?[ \t]*+\.?mermaid(?![\w.-]))"
_SLIPS: Final = "|".join(slips("mermaid")).replace(".", "[a-z]")
_MISSPELT: Final = rf"(?i:[ \t]*+({_SLIPS}|mmd|mermaid[.-]?js)(?!\S))"
_OPENING: Final = rf"(?:```|~~~){_LANGUAGE}"
_COLON_OPENING: Final = rf":::{_LANGUAGE}"
_TAB_OR_ADMONITION: Final = r"(?:===|!!!|\?\?\?)[+!]{0,2} ++[\w\"]"
_FRONT_MATTER: Final = r"(?s)(?:---[ \t]*+\n(?!\n).*?\n(?:---|\.\.\.)|\+\+\+[ \t]*+\n.*?\n\+\+\+)[ \t]*+\n"
_LITERAL_HTML: Final = r"(?i)\s*+<(?:!--|pre\b|script\b|style\b|textarea\b)"
_HEADING_ANCHOR: Final = r"\{:? ?#[^{}]*\}$"
_MAX_HEADING_CHARACTERS: Final = 1000  # as written, links included
_SHOWN_BY_TYPE: Final = {"softbreak": " ", "hardbreak": " ", "html_inline": ""}


class Fence(NamedTuple):
    lines: range  # counted from 0, with the opening and the closing one
    column: int  # of the opening marker, from 0
    text: str  # without the marks and the indentation of the lists and quotes around it
    heading: str  # the nearest above it, as plain text
    is_closed: bool


class Outline(NamedTuple):
    lines: list[str]
    fences: list[Fence]
    blocks: list[range]  # the lines of each outermost block
    diagnostics: list[Diagnostic]


def may_hold_fences(text: str) -> bool:
    """A quick look, which never misses one."""
    return re.search(f"{_OPENING}|{_COLON_OPENING}|(?:```|~~~){_MISSPELT}", text) is not None


def outline_of(text: str, limits: Limits = DEFAULT_LIMITS) -> Outline:
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n") + "\n"
    outline = Outline(text.split("\n")[:-1], [], [], [])
    front = re.match(_FRONT_MATTER, text)
    if front and not re.search(r"\n(?:```|~~~)", front[0]):  # else it is text between two rules
        text = "\n" * front[0].count("\n") + text[front.end() :]
        outline.blocks.append(range(front[0].count("\n")))
    references: dict[str, Any] = {}
    tokens = _parser(limits.nesting, inline=False).parse(text, references)
    heading = ""
    texts: list[range] = []
    for index, token in enumerate(tokens):
        if not token.map:
            continue
        lines = range(*token.map)
        if token.level == 0:
            outline.blocks.append(lines)
        if token.type == "heading_open":
            heading = tokens[index + 1].content or heading
        elif token.type == "fence" and re.match(_LANGUAGE, token.info):
            column = outline.lines[lines.start].index(token.markup)
            is_closed = len(lines) == token.content.count("\n") + 2 and not _runs_into_another(token)
            outline.fences.append(Fence(lines, column, token.content, _plain(heading, references), is_closed))
        elif token.type == "fence" and (tag := re.match(_MISSPELT, token.info)):
            span = Span(lines.start + 1, outline.lines[lines.start].find(tag[1]) + 1 or 1)
            message = f"this fence is tagged `{tag[1]}`, so it is not drawn"
            outline.diagnostics.append(warning("markdown.misspelt-tag", message, span, "write `mermaid`"))
        elif token.type == "html_block" and not re.match(_LITERAL_HTML, token.content):
            outline.diagnostics.extend(_fences_in_html(lines, outline.lines))
        elif token.level > limits.nesting:
            message = f"lists and quotes are nested more than {limits.nesting} levels deep here"
            outline.diagnostics.append(
                error(
                    "markdown.too-deep",
                    message,
                    Span(lines.start + 1),
                    "nest them less",
                    raise_limit("nesting"),
                )
            )
            break
        elif token.type in ("paragraph_open", "code_block"):
            texts.append(lines)
    outline.diagnostics.extend(_fences_of_extensions(texts, outline.lines))
    return outline


def _runs_into_another(fence: "Token") -> bool:
    """Then its closing line is that one's. A line of a flowchart may start with `~~~`, an invisible link."""
    return re.search(rf"(?m)^ *+{fence.markup}(?:{_LANGUAGE}|(?<=`)\w)", fence.content) is not None


def _fences_in_html(block: range, lines: list[str]) -> list[Diagnostic]:
    message = "this fence is part of the HTML above it, so Markdown shows it as text and it is not drawn"
    openings = ((number, re.search(_OPENING, lines[number])) for number in block)
    return [
        warning(
            "markdown.fence-in-html", message, Span(number + 1, len(before) + 1), "add a blank line above"
        )
        for number, opening in openings
        if opening and not (before := lines[number][: opening.start()].rstrip("`~")).strip("> \t")
    ]


def _fences_of_extensions(texts: list[range], lines: list[str]) -> Iterator[Diagnostic]:
    """Those that some site generators draw, and that CommonMark takes for a paragraph or indented code."""
    numbers = {number for text in texts for number in text}
    holder_indent: int | None = None  # of the outermost tab or admonition that is open
    marker = ""  # of the fence that is open in it
    for number, line in enumerate(lines):
        content = line.lstrip("> \t")
        span = Span(number + 1, len(line) - len(content) + 1)
        indent = len(line[: span.column - 1].expandtabs(4))
        if content and holder_indent is not None and indent <= holder_indent:
            holder_indent, marker = None, ""
        if number not in numbers:
            continue
        if marker:
            marker = "" if content.startswith(marker) else marker
        elif re.match(f":*?{_COLON_OPENING}", content):
            message = "CommonMark shows a `:::` block as text, so it is not drawn"
            yield warning("markdown.not-commonmark", message, span, "write ``` for each `:::`")
        elif holder_indent is None:
            holder_indent = indent if re.match(_TAB_OR_ADMONITION, content) else None
        elif opening := re.match(r"`{3,}+(?!.*`)|~{3,}+", content):
            marker = opening[0]
            if re.match(_LANGUAGE, content[opening.end() :]):
                message = (
                    "CommonMark shows a fence indented in a tab or an admonition as text, so it is not drawn"
                )
                yield warning(
                    "markdown.not-commonmark", message, span, "move it out, and remove its indentation"
                )


def _plain(heading: str, references: dict[str, Any]) -> str:
    written = re.sub(_HEADING_ANCHOR, "", heading[:_MAX_HEADING_CHARACTERS])
    return " ".join(
        _shown(_parser(DEFAULT_LIMITS.nesting, inline=True).parseInline(written, references)[0]).split()
    )


def _shown(token: "Token") -> str:
    """An image is left out: in a heading it is a logo or a badge."""
    children = (child for child in token.children or () if child.type != "image")
    return "".join(_SHOWN_BY_TYPE.get(child.type, child.content) for child in children)


@cache
def _parser(nesting: int, *, inline: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Past its own limit the parser passes over the text in silence, so ours must come first.
    parser = MarkdownIt("commonmark", {"maxNesting": nesting + 4}).enable("strikethrough")
    return parser if inline else parser.disable(["inline", "text_join"])
