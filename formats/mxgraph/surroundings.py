"""Finds the XML in what was pasted with it: prose, a code fence, or the escapes of another language."""

import html
import re
from typing import Final, NamedTuple

from formats.diagnostics import Span
from formats.drawio.write import legal_text
from formats.findings import Findings, Refusal

_TELLING_TAG: Final = re.compile(r"(?i)<(?:mxfile|mxGraphModel|mxCell)[\s/>]")
_ESCAPED_TAG: Final = re.compile(r"(?i)&lt;(?:mxfile|mxGraphModel|mxCell)(?:\s|&gt;)")
_OUR_NAMES: Final = "mxfile|diagram|mxGraphModel|root|mxCell|object|UserObject"
# Prose may name a tag, but then neither an attribute nor another tag follows it.
_FIRST_TAG: Final = re.compile(rf"(?i)<(?:{_OUR_NAMES})(?:\s++[\w:]++\s*+=|\s*+/>|\s*+>\s*+(?:<|\Z))|<!--")
_PROLOGUE: Final = re.compile(r"(?:\s++|<\?[^>]*+>|<!--(?:(?!-->)[\s\S])*+-->|<!\[CDATA\[)*+")
_ENVELOPE: Final = re.compile(rf"(?i)(?:<(?!{_OUR_NAMES})[\w-]++>\s*+){{0,2}}")
_FENCE: Final = re.compile(r"(?m)^[ \t]*+(?:`{3,}+|~{3,}+)[\w -]*+(?=<|$)|`{3,}+[ \t]*+$")
_JSON_ESCAPES: Final = {'\\"': '"', "\\n": "  ", "\\t": "  ", "\\r": "  ", "\\/": "/", "\\\\": "\\"}


class Found(NamedTuple):
    text: str  # with every line under its number in the file
    start: int
    end: int
    is_whole: bool  # a closing fence shows that nothing was cut off


def holds_cells(text: str) -> bool:
    """Whether it is meant as a diagram. Another program's file may well have a model somewhere in it."""
    if not (_TELLING_TAG.search(text) or _ESCAPED_TAG.search(text)):
        return False
    start = _after_prologue(text, 0)
    if not text.startswith("<", start) or text.startswith("<!DOCTYPE mx", start):
        return True
    if text.startswith("<!DOCTYPE", start):
        return "<svg" not in text and "<html" not in text
    envelope = _ENVELOPE.match(text, start)
    return bool(envelope and _FIRST_TAG.match(text, _after_prologue(text, envelope.end())))


def find_xml(text: str, findings: Findings) -> Found:
    text = _unescaped(text, findings)
    if (legal := legal_text(text)) != text:
        span = span_at(text, legal.index("\ufffd"))
        findings.warn("repaired-character", "control characters are replaced", span, "remove them")
        text = legal
    start, end, is_whole = _fenced(text, findings) or (0, len(text), False)
    first = _FIRST_TAG.search(text, start, end) or _TELLING_TAG.search(text, start, end)
    at = first.start() if first else start
    if (doctype := text.find("<!DOCTYPE", start, at)) >= 0:
        raise doctype_refusal(span_at(text, doctype))
    if (prose := _after_prologue(text, start)) < at:
        warn_of_prose(findings, span_at(text, prose))
    return Found(text, at, end, is_whole)


def span_at(text: str, at: int) -> Span:
    return Span(text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))


def doctype_refusal(span: Span) -> Refusal:
    return Refusal("doctype", "entities are never resolved, so `<!DOCTYPE>` is refused", span, "remove it")


def warn_of_prose(findings: Findings, span: Span) -> None:
    message = "text that is no part of the diagram is passed over"
    findings.warn("repaired-prose", message, span, "keep only the XML in the file")


def _after_prologue(text: str, start: int) -> int:
    found = _PROLOGUE.match(text, start)
    return found.end() if found else start


def _unescaped(text: str, findings: Findings) -> str:
    first = _TELLING_TAG.search(text)
    if not first and (escaped := _ESCAPED_TAG.search(text)):
        span = span_at(text, escaped.start())
        findings.warn("repaired-escapes", "the XML is escaped as a whole", span, "write `<` for `&lt;`")
        return html.unescape(text)
    quote = text.find('"', first.start()) if first else -1
    if quote > 0 and text[quote - 2 : quote] == "=\\":
        span = span_at(text, quote - 1)
        findings.warn("repaired-escapes", "the XML is escaped as a string", span, 'write `"` for `\\"`')
        return re.sub(r'\\["ntr/\\]', lambda escape: _JSON_ESCAPES[escape[0]], text)
    return text


def _fenced(text: str, findings: Findings) -> tuple[int, int, bool] | None:
    """Where the one fence with cells in it starts and ends, and whether it is closed."""
    if "```" not in text and "~~~" not in text:
        return None
    marks = _FENCE.finditer(text)
    chosen = None
    for opening in marks:
        closing = next(marks, None)
        end = closing.start() if closing else len(text)
        if not _TELLING_TAG.search(text, opening.end(), end):
            continue
        span = span_at(text, opening.start())
        if chosen:
            fix = "keep one, or make each a `<diagram>` of one `<mxfile>`"
            raise Refusal("second-diagram", "a second fence with cells starts here", span, fix)
        if (first := _FIRST_TAG.search(text, 0, opening.start())) and first[0] != "<!--":
            return None  # the fence is in a label
        what = "the code fence and any text around it are passed over"
        findings.warn("repaired-fence", what, span, "keep only the XML in the file")
        if not closing and not re.search(r"(?i)</(?:root|mxfile)", text[opening.end() :]):
            message = "this code fence is not closed, so the diagram may be cut short"
            raise Refusal(
                "cut-off", message, span, "add the rest, or remove the line if the diagram is whole"
            )
        chosen = opening.end(), end, closing is not None
    return chosen
