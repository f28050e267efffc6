"""Words libyaml's complaints, at the line of the mistake and with a fix."""

import re
from collections.abc import Callable
from typing import Any, Final

import yaml

from formats.diagnostics import Span
from formats.findings import Refusal

QUOTE: Final = "put the text in quotes"
TAB_CAUSE: Final = "a tab stands where only a space may"
TAB_FIX: Final = "indent with spaces"
_ALIGN: Final = "indent the line like the others at its level"
_FIX_BY_PROBLEM: Final = {
    "mapping values are not allowed": f"{QUOTE} if it holds `: `, or else {_ALIGN}",
    "sequence entries are not allowed": f"start the list on a line of its own, or {QUOTE}",
    "could not find expected ':'": "write `key: value`, with a space after the colon",
    "expected ',' or ']'": "close the list with `]`, and quote text that holds brackets or braces",
    "expected ',' or '}'": "close the map with `}`, and quote text that holds brackets or braces",
    "unexpected end of stream": "close the quote",
    "cannot start any token": f"{QUOTE} if it starts with `@`, `%` or a backtick",
    "escape": "write `\\\\` for a backslash, or use single quotes",
    "hexdecimal": "write `\\\\` for a backslash, or use single quotes",
    "expected key": f"{_ALIGN}; if it has quotes or brackets, put all of its text in quotes",
    "expected '-'": f"start the line with `- `, or {_ALIGN}",
    "expected <document start>": _ALIGN,
    "nesting depth": "flatten it",
}
# Each pattern ends at the character that is at fault.
_SLIPS: Final = (
    (r" *+\t", TAB_CAUSE, TAB_FIX),
    (r" *+\xa0|[^:]*+:\xa0", "a no-break space stands where only a space may", "write plain spaces"),
    (r" *+\u3000", "a full-width space stands where only a space may", "write plain spaces"),
    (r" *+[^\s:#-][^:：]*+：(?!.*:(?: |$))", "a full-width colon follows the key", "write `: `"),
    (r" *+/(?=/)", "`//` starts no comment", "start a comment with `#`"),
    (r"`(?=``)", "a code fence stands in the text", "remove the fences, and write `---` between diagrams"),
    (r" ++(?:\.(?=\.\.\s*$)|…)", "dots stand for something that is left out", "write it out, or remove them"),
)


def syntax_refusal(mistake: yaml.MarkedYAMLError, text: str, place: Callable[[Any], Span]) -> Refusal:
    """`place` gives the span in the file of a mark in `text`."""
    problem, context = mistake.problem or "", mistake.context or ""
    fix = next((fix for words, fix in _FIX_BY_PROBLEM.items() if words in problem), QUOTE)
    # What is left open is only noticed further down; the mistake is where it opens.
    is_open = any(word in context for word in ("flow sequence", "flow mapping", "quoted", "simple key"))
    mark: Any = mistake.context_mark if is_open else mistake.problem_mark
    span = place(mark)
    start = text.rfind("\n", 0, mark.index) + 1
    here = text[start:].partition("\n")[0]
    # A line that is misread as text is only noticed on the next that is not empty.
    end_above = len(text[:start].rstrip())
    above = text[text.rfind("\n", 0, end_above) + 1 : end_above]
    line_above = span.line - text.count("\n", end_above, start)
    for line, written in ((line_above, above), (span.line, here)):
        for pattern, cause, remedy in _SLIPS:
            if slip := re.match(pattern, written):
                return Refusal("syntax", f"this is not valid YAML: {cause}", Span(line, slip.end()), remedy)
    if "mapping values" in problem and (bare := re.fullmatch(r"( *+)[^\s#-](?!.*:(?:\s|$)).*", above)):
        span, fix = Span(line_above, len(bare[1]) + 1), _FIX_BY_PROBLEM["could not find expected ':'"]
    elif mark.index >= len(text.rstrip()):
        span = Span(span.line - text.count("\n", len(text.rstrip()), mark.index))
        problem, context, fix = "the text is cut short", "", "complete it, and close every `[` and `{`"
    return Refusal("syntax", f"this is not valid YAML: {problem} {context}".rstrip(), span, fix)
