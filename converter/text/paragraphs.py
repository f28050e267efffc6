"""Label HTML as paragraphs of styled text. It reads whatever the editor or a person wrote, however broken."""

import re
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from converter.text.css import BLOCK_TAGS, Box, box_of, declarations_of, font_of
from converter.text.model import Font
from formats.markup import decode_entities

_TOKEN: Final = (
    r"(?s)<!--.*?(?:-->|\Z)|<[!?][^>]*+>?"
    r"""|<(/?)([A-Za-z][^\s/>]*+)((?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+)>?"""
    r"|((?:[^<]++|<(?![A-Za-z!?]|/[A-Za-z]))++)"
)
_ATTRIBUTE: Final = r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*)"|'([^']*)'|(\S*)))?"""
_VOID_TAGS: Final = frozenset({"br", "hr", "img", "wbr", "input", "meta", "link", "col", "source", "embed"})
_UNSHOWN_TAGS: Final = frozenset({"script", "style", "title", "template", "iframe", "noscript", "desc"})
_APPROXIMATED_TAGS: Final = frozenset({"img", "table", "svg", "math", "video", "input", "button", "select"})
_CLOSED_BY_SIBLING: Final = frozenset({"p", "li", "tr", "td", "th"})
_TEXT_BEFORE: Final = {"td": " ", "th": " ", "wbr": "\u200b"}
_BULLETS: Final = "•◦▪"
_MAX_DEPTH: Final = 64  # deeper tags keep their text and lose their look


@dataclass(slots=True)
class Paragraph:
    """Text up to a forced break."""

    font: Font  # of the enclosing block; no line is lower than it
    spans: list[tuple[str, Font]] = field(default_factory=list)
    box: Box = field(default_factory=Box)
    gap_above: float = 0
    marker: str = ""
    is_rule: bool = False


class Flow(NamedTuple):
    paragraphs: list[Paragraph]
    gap_below: float = 0
    approximated: tuple[str, ...] = ()


@dataclass(slots=True)
class _Element:
    tag: str
    font: Font
    block_font: Font
    box: Box
    is_block: bool = False
    is_shown: bool = True
    list_depth: int = 0
    next_number: int | None = None  # in a numbered list


def collapse_spaces(text: str) -> str:
    return text if text.isprintable() and "  " not in text else re.sub(r"[ \t\r\n\f]+", " ", text)


def read_paragraphs(markup: str, font: Font) -> Flow:
    reader = _Reader(font)
    for slash, tag, attributes, text in re.findall(_TOKEN, markup):
        if text:
            reader.add_text(text)
        elif slash and tag.lower() != "br":
            reader.close(tag.lower())
        elif tag:
            reader.open(tag.lower(), attributes)
    return Flow(reader.paragraphs, reader.gap, tuple(reader.approximated))


class _Reader:
    def __init__(self, font: Font) -> None:
        self.paragraphs: list[Paragraph] = []
        self.approximated: dict[str, None] = {}
        self.gap = 0.0  # margins that meet collapse into the largest
        self._stack = [_Element("", font, font, Box())]
        self._is_open = False
        self._marker = ""

    def add_text(self, written: str) -> None:
        for number, line in enumerate(written.split("\n")):  # the editor turns each newline into <br>
            if number:
                self._break_line()
            self._add_span(decode_entities(line))

    def open(self, tag: str, written_attributes: str) -> None:
        if tag == "br":
            self._break_line()
            return
        if tag in _CLOSED_BY_SIBLING and self._stack[-1].tag == tag:
            self.close(tag)
        parent = self._stack[-1]
        attributes = {
            name.lower(): decode_entities("".join(value))
            for name, *value in (re.findall(_ATTRIBUTE, written_attributes) if written_attributes else ())
        }
        css = declarations_of(tag, attributes)
        font = font_of(parent.font, css, attributes.get("href") if tag == "a" else None)
        element = _Element(
            tag, font, parent.block_font, box_of(parent.box, css, font.size, tag in BLOCK_TAGS)
        )
        element.is_shown = parent.is_shown and tag not in _UNSHOWN_TAGS and css.get("display") != "none"
        element.list_depth = parent.list_depth + (tag in ("ul", "ol"))
        if element.is_shown:
            self._begin(element, parent, attributes)
        if len(self._stack) < _MAX_DEPTH or parent.is_shown != element.is_shown:
            self._stack.append(element)
            if tag == "hr" and element.is_shown:
                self._paragraph().is_rule = True
            if tag in _VOID_TAGS:
                self.close(tag)

    def close(self, tag: str) -> None:
        if any(element.tag == tag for element in self._stack):
            while True:
                element = self._stack.pop()
                if element.is_block:
                    self._end_block(element.box.margin_bottom)
                if element.tag == tag:
                    return

    def _begin(self, element: _Element, parent: _Element, attributes: dict[str, str]) -> None:
        tag = element.tag
        if tag in _APPROXIMATED_TAGS:
            self.approximated[tag] = None
        self._add_span(_TEXT_BEFORE.get(tag, ""))
        if tag in BLOCK_TAGS:
            element.is_block, element.block_font = True, element.font
            if tag in ("ul", "ol") and parent.list_depth:
                element.box = element.box._replace(margin_top=0, margin_bottom=0)
            self._end_block(element.box.margin_top)
        if tag == "ol":
            start = attributes.get("start", "")
            element.next_number = int(start) if start.isdecimal() and len(start) < 10 else 1
        elif tag == "li" and parent.next_number is not None:
            self._marker = f"{parent.next_number}."
            parent.next_number += 1
        elif tag == "li":
            self._marker = _BULLETS[min(max(parent.list_depth, 1), len(_BULLETS)) - 1]

    def _add_span(self, text: str) -> None:
        element = self._stack[-1]
        if element.box.keeps_spaces:
            text = text.expandtabs().replace(" ", "\xa0")
        text = collapse_spaces(text)
        if not self._is_open or self.paragraphs[-1].spans[-1][0].endswith(" "):
            text = text.lstrip(" ")
        if text and element.is_shown:
            self._paragraph().spans.append((text, element.font))

    def _paragraph(self) -> Paragraph:
        if not self._is_open:
            element = self._stack[-1]
            self.paragraphs.append(Paragraph(element.block_font, [], element.box, self.gap, self._marker))
            self._is_open, self.gap, self._marker = True, 0, ""
        return self.paragraphs[-1]

    def _break_line(self) -> None:
        if self._stack[-1].is_shown:
            self._paragraph().spans.append(("", self._stack[-1].font))  # an empty line has its font's height
            self._is_open = False

    def _end_block(self, margin: float) -> None:
        self._is_open = False
        self.gap = max(self.gap, margin)
