"""Markdown sources: each `mermaid` fence is a page. Of the prose, only headings are used, as names."""

import re
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Final

from formats.diagnostics import Diagnostic, Span, error
from formats.diagram import Reading, SourcePage
from formats.limits import Limits, raise_limit
from formats.markdown.fences import Fence, may_hold_fences, outline_of
from formats.mermaid import read_mermaid
from formats.mermaid.source import most_statements
from formats.options import DEFAULT_READING, ReadOptions

_UNNAMED: Final = "Diagram"
_MAX_NAME_CHARACTERS: Final = 100
_NODES_PER_FENCE: Final = 10
_MIN_MOST_FENCES: Final = 1000
_LINES_PER_MARK: Final = 2
_HOLDERS: Final = r"(?m)^(?:[ \t]*+(?:>|(?:[-*+]|\d{1,9}[.)])[ \t])){1,200}+"
_NO_FENCE: Final = error(
    "markdown.no-diagram",
    "the file has no `mermaid` fence",
    None,
    "put each diagram between a line ```mermaid and a line ```",
)
# Where Mermaid's own words speak of a file.
_REWORDINGS: Final = {
    "mermaid.empty": ("the fence holds no diagram", "write a diagram in it, or remove it"),
    "mermaid.second-diagram": (None, "move it to a fence of its own"),
    "mermaid.unsupported-type": (None, "draw it as a `flowchart`, or move it to a file that is no source"),
}


def read_markdown(text: str, options: ReadOptions = DEFAULT_READING) -> Reading:
    if not may_hold_fences(text):
        return Reading(diagnostics=(_NO_FENCE,), unrecognised=True)
    if refusal := _too_long(text, options.limits):
        return Reading(diagnostics=(refusal,))
    lines, fences, _, found = outline_of(text, options.limits)
    if len(fences) > (most := max(options.limits.nodes // _NODES_PER_FENCE, _MIN_MOST_FENCES)):
        message, span = f"the file has over {most:,} diagrams", Span(fences[most].lines.start + 1)
        return Reading(
            diagnostics=(error("markdown.too-large", message, span, "split it", raise_limit("nodes")),)
        )
    if not fences and not any(each.code == "markdown.too-deep" for each in found):
        # The first fence that is nearly one is the likeliest cause.
        none = (
            replace(_NO_FENCE, span=found[0].span, fixes=found[0].fixes + _NO_FENCE.fixes)
            if found
            else _NO_FENCE
        )
        return Reading(diagnostics=(none, *found), unrecognised=True)
    return Reading(tuple(_page(fence, lines, options) for fence in fences), tuple(found))


def _too_long(text: str, limits: Limits) -> Diagnostic | None:
    """The parser takes its time over each line, and longer over each list item and level of quotes."""
    most = most_statements(limits)
    lines = max(text.count("\n"), text.count("\r"))
    marks = (mark for start in re.finditer(_HOLDERS, text) for mark in start[0] if mark in ">-*+.)")
    if lines <= most and lines + _LINES_PER_MARK * sum(1 for _ in islice(marks, most)) <= most:
        return None
    message = f"the file has over {most:,} lines, with each list item and level of quotes counted as three"
    return error("markdown.too-large", message, Span(1), "split it", raise_limit("edges"))


def _page(fence: Fence, lines: list[str], options: ReadOptions) -> SourcePage:
    opening = Span(fence.lines.start + 1, fence.column + 1)
    place = partial(_place, fence.lines.start + 1, fence.text.split("\n")[:-1], lines)
    [page] = read_mermaid(fence.text, options, place).pages
    found = []
    for each in page.diagnostics:
        if each.code in _REWORDINGS:
            message, fix = _REWORDINGS[each.code]
            each = replace(each, message=message or each.message, fixes=(fix,))
        found.append(replace(each, span=opening) if each.code == "mermaid.empty" else each)
    if not fence.is_closed:  # whatever else is wrong may be the prose that follows
        message = "this fence is not closed, so the diagram may be cut short"
        found = [
            error("markdown.unclosed", message, opening, "end it with a line like the one that opens it")
        ]
    name = " ".join(page.diagram.title.split()) or fence.heading or _UNNAMED
    return replace(page, name=name[:_MAX_NAME_CHARACTERS].strip(), diagnostics=tuple(found), is_fence=True)


def _place(lines_above: int, inner: list[str], outer: list[str], span: Span) -> Span:
    """From the fence's text to the file. A line of the one ends as that of the other does."""
    line = lines_above + span.line
    if span.line > len(inner):
        return Span(min(line, len(outer)))
    return Span(line, max(span.column + len(outer[line - 1]) - len(inner[span.line - 1]), 1))
