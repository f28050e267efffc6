"""Reads the attributes of a tag, also where quotes and escapes are not as XML wants them."""

import html
import re
from collections.abc import Callable
from typing import Final

from formats.diagnostics import Span
from formats.drawio.write import legal_text
from formats.findings import Findings, Refusal, quoted

NAME: Final = r"[^\W\d][\w.:-]*+"
TAG_END: Final = re.compile(r"\s*+(/?)\s*+>")

_MOST_ATTRIBUTES: Final = 1000
_START: Final = re.compile(rf"""([\s,;]*+)({NAME})\s*+=\s*+(["'“”]?)""")
_FOLLOWS: Final = rf"""(?:[\s,;]*+{NAME}\s*+=\s*+(?:["'“”]|[\w.-]++[\s/>])|\s*+/\s*+>|\s*+>)"""
_INNER_TAG: Final = r"""<[a-zA-Z]\w*+(?:\s++[\w-]++=(?:"[^"<>]*+"|'[^'<>]*+'))++\s*+/?>"""
# A value ends at the first quote that the tag can go on from. The quotes of a label's own tags do not count.
_VALUE_BY_QUOTE: Final = {
    opening: re.compile(rf"((?:[^{closing}<]++|{_INNER_TAG}|<|[{closing}](?!{_FOLLOWS}))*+)[{closing}]")
    for opening, closing in (('"', '"'), ("'", "'"), ("“", '”“"'), ("”", '”“"'))
} | {"": re.compile(r"((?:[^\s/>]|/(?!>))++)")}
_SWALLOWED: Final = re.compile(
    r"""(?i)</?mx(?:Cell|Geometry)[\s>]|\s(?:id|value|style|vertex|edge|parent|source|target|as|x|y|width|height)=["']"""
)
_ENTITY: Final = re.compile(r"&(?:#\d{1,7}+|#[xX][\da-fA-F]{1,6}+|[a-zA-Z][a-zA-Z\d]{1,31}+);")
_NOT_XML: Final = re.compile(r"<|&(?!(?:amp|lt|gt|quot|apos|#\d++|#x[\da-fA-F]++);)")
_XML_ENTITIES: Final = (("&lt;", "<"), ("&gt;", ">"), ("&quot;", '"'), ("&apos;", "'"), ("&#10;", "\n"))


def decoded(written: str) -> str:
    """With XML's entities and HTML's; any other `&` is itself."""
    if "&" not in written:
        return written
    for entity, character in _XML_ENTITIES:  # the usual ones, without a call for each
        written = written.replace(entity, character)
    if written.count("&") == written.count("&amp;"):
        return written.replace("&amp;", "&")
    return legal_text(_ENTITY.sub(_character, written))


def attribute_value(written: str) -> str:
    """XML reads a line end or a tab in an attribute as a space."""
    return decoded(written.replace("\n", " ").replace("\t", " "))


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(entity[0])
    return character if len(character) <= 2 and not character[1:].endswith(";") else entity[0]


def read_attributes(
    text: str, at: int, end: int, findings: Findings, span_at: Callable[[int], Span]
) -> tuple[dict[str, str], re.Match[str] | None]:
    """From `at` to the tag's end, which is None if the text stops first."""
    attributes: dict[str, str] = {}
    for _ in range(_MOST_ATTRIBUTES):
        if tag_end := TAG_END.match(text, at, end):
            return attributes, tag_end
        start = _START.match(text, at, end)
        value = start and _VALUE_BY_QUOTE[start[3]].match(text, start.end(), end)
        if not (start and value):
            if text.find("<" if start else ">", at, end) < 0 or (start and text.find(">", at, end) < 0):
                return attributes, None
            raise _malformed(text, start.start(2) if start else at, span_at)
        name, span = start[2], span_at(start.start(2))
        _report(start, value[1], span, findings)
        meant = attribute_value(value[1])
        if name in ("value", "label") and "\n" in value[1].strip() and not re.search("</|<br", meant):
            meant = "\n".join(attribute_value(line.strip()) for line in value[1].strip().split("\n"))
            message = f"the line ends in {quoted(name)} are read as line breaks"
            findings.warn("repaired-label", message, span, "write `&#10;` for each")
        if name in attributes and attributes[name] != meant:
            raise Refusal(
                "duplicate-attribute", f"{quoted(name)} is given twice", span, "keep one of the two"
            )
        if name in attributes:
            findings.warn("repaired-attribute", f"{quoted(name)} is given twice", span, "remove one")
        attributes[name], at = meant, value.end()
    raise Refusal(
        "too-large", f"this tag has over {_MOST_ATTRIBUTES:,} attributes", span_at(at), "remove some"
    )


def _report(start: re.Match[str], written: str, span: Span, findings: Findings) -> None:
    gap, name, quote = start.groups()
    has_quotes = bool(quote) and quote in written
    if _SWALLOWED.search(re.sub(_INNER_TAG, "", written) if "<" in written else written) and has_quotes:
        raise Refusal(
            "unclosed", f"the value of {quoted(name)} is not closed", span, f"end it with `{quote}`"
        )
    if quote not in ('"', "'") or not gap.isspace():
        fix = f'write `{name}="…"`, with a space before it'
        findings.warn("repaired-attribute", f"{quoted(name)} is not set off as XML wants", span, fix)
    if has_quotes or _NOT_XML.search(written):
        fix = 'write `&amp;`, `&lt;` and `&quot;` for `&`, `<` and `"`, and no other named entity'
        findings.warn("repaired-escaping", f"the value of {quoted(name)} is not escaped", span, fix)


def _malformed(text: str, at: int, span_at: Callable[[int], Span]) -> Refusal:
    rest = text[at : at + 200]
    at += len(rest) - len(rest.lstrip())
    seen = quoted(text[at : at + 30].partition("\n")[0])
    fix = 'write each attribute as `name="value"`, and end the tag with `>` or `/>`'
    return Refusal("syntax", f"expected an attribute or the end of the tag, not {seen}", span_at(at), fix)
