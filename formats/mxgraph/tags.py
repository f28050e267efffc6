"""Text to a tree of tags, mending what XML's parsers reject and refusing what was cut off."""

import re
from collections import Counter, defaultdict
from typing import Final
from xml.etree.ElementTree import Element

from formats.diagnostics import Span
from formats.findings import Findings, Refusal, quoted
from formats.graphs import refuse_past
from formats.limits import raise_limit
from formats.mxgraph.attributes import NAME, attribute_value, decoded, read_attributes
from formats.mxgraph.surroundings import Found, doctype_refusal, warn_of_prose

WRAPPERS: Final = ("mxfile", "diagram", "mxGraphModel", "root")
HOLDERS: Final = ("object", "UserObject")  # of a cell's data
CELL: Final = "mxCell"

_GEOMETRY: Final = ("mxGeometry", "Array", "mxPoint", "mxRectangle")
_OUR_NAMES: Final = {name.lower(): name for name in (*WRAPPERS, *HOLDERS, CELL, *_GEOMETRY)}
_CLEAN_VALUE: Final = r'"(?:[^"<&\n]++|&(?:amp|lt|gt|quot|apos|#\d++|#x[\da-fA-F]++);)*+"'
_TAG: Final = re.compile(
    rf"<(?:/\s*+(?P<closes>{NAME})\s*+>|(?P<opens>{NAME})"
    rf"(?:(?P<clean>(?:\s++{NAME}={_CLEAN_VALUE}){{0,50}}+)\s*+(?P<slash>/?)>)?|(?P<other>!--|!\[CDATA\[|!|\?))"
)
_CLEAN_ATTRIBUTE: Final = re.compile(r'\s([^\s=]++)="([^"]*+)"')
_ENDINGS: Final = {"!--": "-->", "![CDATA[": "]]>", "?": ">"}
_ELLIPSIS: Final = re.compile(r"(?m)^[\s(\[/]*+(?:\.\.\.|…)")
_MOST_UNKNOWN_DEPTH: Final = 32
_BYTES_PER_PART: Final = 30  # a tag or an attribute takes about as long as that much text


class Tag(Element):
    span = Span(1)
    is_closed = True  # False: what seems to be inside it may only follow it


def new_tag(name: str, attributes: dict[str, str], span: Span) -> Tag:
    tag = Tag(name, attributes)
    tag.span = span
    return tag


def inside(tag: Element) -> list[Tag]:
    return [child for child in tag if isinstance(child, Tag)]


class Allowance:
    """How many more tags and attributes a file may have, its compressed pages included."""

    def __init__(self, findings: Findings) -> None:
        self._most = self._left = findings.limits.expanded_bytes // _BYTES_PER_PART

    def spend(self, count: int, span: Span) -> None:
        self._left -= count
        if self._left < 0:
            message = f"the file has over {self._most:,} tags and attributes"
            raise Refusal("too-large", message, span, "split it", raise_limit("expanded_mb"))


def read_tags(found: Found, findings: Findings, allowance: Allowance, span: Span | None = None) -> Tag:
    """A nameless tag around all others. `span` stands for every position, if the text was compressed."""
    return _Scanner(found, findings, allowance, span).scan()


class _Scanner:
    def __init__(self, found: Found, findings: Findings, allowance: Allowance, span: Span | None) -> None:
        self._text, self._at, self._end, self._is_whole = found
        self._findings, self._allowance, self._fixed_span = findings, allowance, span
        self._open = [new_tag("", {}, span or Span(1))]
        self._open_counts: Counter[str] = Counter()
        self._cells_on_page = 0
        self._texts: defaultdict[tuple[Element, str], list[str]] = defaultdict(list)
        self._counted, self._line, self._line_start = 0, 1, 0

    def scan(self) -> Tag:
        text = self._text
        # Paid in advance, so that a flood of tags is refused unread.
        tags, attributes = (text.count(mark, self._at, self._end) for mark in ("<", '="'))
        self._allowance.spend(2 * tags + attributes, self._span(self._at))
        while tag := _TAG.search(text, self._at, self._end):
            if tag.start() > self._at:
                self._take_text(text[self._at : tag.start()])
            self._at = tag.end()
            if tag["opens"]:
                self._opening(tag)
            elif tag["closes"]:
                self._closing(tag)
            else:
                self._other(tag)
        rest = text[self._at : self._end]
        if "<" in rest[-20:] and re.search(r"</?\w*+\s*+\Z", rest):
            raise self._cut_off("in the middle of a tag")
        self._finish()
        self._take_text(rest)
        for (holder, field), pieces in self._texts.items():
            setattr(holder, field, "".join(pieces))
        return self._open[0]

    def _span(self, at: int) -> Span:
        """Asked for in the order of the text."""
        if lines := self._text.count("\n", self._counted, at):
            self._line += lines
            self._line_start = self._text.rfind("\n", self._counted, at) + 1
        self._counted = max(at, self._counted)
        return self._fixed_span or Span(self._line, max(at - self._line_start, 0) + 1)

    def _cut_off(self, where: str) -> Refusal:
        span = self._span(len(self._text[: self._end].rstrip()))
        fix = "write the rest of the diagram, or close its open tags if it is whole"
        return Refusal("cut-off", f"the text stops {where}, so the diagram is cut short", span, fix)

    def _take_text(self, written: str, *, is_literal: bool = False) -> None:
        if not written or written.isspace():
            return
        holder = self._open[-1]
        if holder.tag not in ("", *WRAPPERS) or (holder.tag == "diagram" and not len(holder)):
            place = (holder[-1], "tail") if len(holder) else (holder, "text")
            self._texts[place].append(written if is_literal else decoded(written))
            return
        span = self._span(self._at + len(written) - len(written.lstrip()))
        if _ELLIPSIS.match(written.lstrip()):
            raise Refusal("cut-off", "cells are left out here", span, "write them out, or remove the dots")
        if written.strip() != "]]>":
            warn_of_prose(self._findings, span)

    def _other(self, tag: re.Match[str]) -> None:
        if tag["other"] == "!":
            raise doctype_refusal(self._span(tag.start()))
        is_data = tag["other"] == "![CDATA["
        if is_data and self._open[-1].tag in ("", *WRAPPERS):
            return  # it wraps the XML itself
        ending = _ENDINGS[tag["other"]]
        end = self._text.find(ending, self._at, self._end)
        if end < 0:
            fix = f"end it with `{ending}`"
            raise Refusal("unclosed", f"{quoted(tag[0])} is not closed", self._span(tag.start()), fix)
        if is_data:
            self._take_text(self._text[self._at : end], is_literal=True)
        self._at = end + len(ending)

    def _opening(self, found: re.Match[str]) -> None:
        span = self._span(found.start())
        name = self._proper(found["opens"], span)
        if len(self._open) == 1 and len(self._open[0]) and _is_mention(found, name):
            return warn_of_prose(self._findings, span)
        pairs = _CLEAN_ATTRIBUTE.findall(found["clean"] or "")
        attributes = {key: attribute_value(value) for key, value in pairs}
        is_empty = bool(found["slash"])
        if found["clean"] is None or len(attributes) < len(pairs):
            attributes, end = read_attributes(
                self._text, found.end("opens"), self._end, self._findings, self._span
            )
            if end is None:
                raise self._cut_off(f"inside `<{name}`")
            is_empty, self._at = bool(end[1]), end.end()
            self._allowance.spend(6 * len(attributes), span)  # mending takes longer
        self._count(name, span)
        attributes.pop("xmlns", None)
        while _cannot_hold(self._open[-1].tag, name) or (name == "diagram" and self._open_counts[name]):
            self._close_unclosed()
        tag = new_tag(name, attributes, span)
        self._open[-1].append(tag)
        if not is_empty:
            self._open.append(tag)
            self._open_counts[name] += 1
            depth = len(self._open) - sum(self._open_counts[each] for each in (CELL, *HOLDERS))
            if depth > _MOST_UNKNOWN_DEPTH:
                raise Refusal(
                    "too-large", f"tags are nested over {_MOST_UNKNOWN_DEPTH} deep", span, "close them"
                )
        return None

    def _count(self, name: str, span: Span) -> None:
        """Only to stop early: which cells are nodes and which edges is told later."""
        limits = self._findings.limits
        self._cells_on_page = 0 if name == "diagram" else self._cells_on_page + (name == CELL)
        refuse_past(
            self._cells_on_page, limits.nodes + limits.edges + limits.rows + 2, "cells", span, "nodes"
        )

    def _proper(self, written: str, span: Span) -> str:
        name = _OUR_NAMES.get(written.lower(), written)
        if written == "Object":  # the editor's own tag for a value
            return written
        if name != written:
            self._findings.warn(
                "repaired-tag", f"{quoted(written)} is read as `{name}`", span, f"write `{name}`"
            )
        return name

    def _closing(self, found: re.Match[str]) -> None:
        written = found["closes"]
        name = written if self._open_counts[written] else _OUR_NAMES.get(written.lower(), written)
        innermost = self._open[-1].tag
        if self._open_counts[name]:
            while self._open[-1].tag != name:
                self._close_unclosed()
            self._close()
            return
        span = self._span(found.start())
        if name not in _OUR_NAMES.values() and innermost not in ("", *WRAPPERS):
            message = f"{quoted(found[0])} is read as `</{innermost}>`"
            self._findings.warn("repaired-tag", message, span, f"write `</{innermost}>`")
            self._close()
        else:
            self._findings.warn("repaired-tag", f"{quoted(found[0])} closes nothing", span, "remove it")

    def _close(self) -> Tag:
        tag = self._open.pop()
        self._open_counts[tag.tag] -= 1
        return tag

    def _close_unclosed(self) -> None:
        tag = self._close()
        tag.is_closed = False
        fix = f"add `</{tag.tag}>`" if tag.tag in WRAPPERS else f"end it with `/>`, or add `</{tag.tag}>`"
        self._findings.warn("repaired-tag", f"{quoted(f'<{tag.tag}>')} is not closed", tag.span, fix)

    def _finish(self) -> None:
        """Once the cells' `<root>` is closed, only an open `<mxfile>` can still have lost something."""
        innermost = self._open[-1]
        is_page_whole = not self._open_counts["mxfile"] and (
            innermost.tag in ("diagram", "mxGraphModel") and innermost.find(".//root") is not None
        )
        if innermost.tag and not (self._is_whole or is_page_whole):
            raise self._cut_off(f"before `</{innermost.tag}>`")
        while len(self._open) > 1:
            self._close_unclosed()


def _is_mention(found: re.Match[str], name: str) -> bool:
    """Whether prose after the diagram only speaks of a tag."""
    if name not in _OUR_NAMES.values():
        return found["clean"] is None or not found["clean"]
    return found["clean"] == "" and not re.match(r"\s*+<", found.string[found.end() : found.end() + 200])


def _cannot_hold(outer: str, inner: str) -> bool:
    if outer in ("mxPoint", "mxRectangle"):
        return True
    return (outer in _GEOMETRY and inner in (CELL, *HOLDERS)) or (outer == inner == "mxGeometry")
