"""Label HTML as paragraphs of styled text. It reads whatever the editor or a person wrote, however broken."""

import re
from dataclasses import dataclass
from typing import Final

from converter.text.css import BLOCK_TAGS, Box, Frame, box_of, declarations_of, font_of, frame_of
from converter.text.flow import Boundary, Flow, Paragraph
from converter.text.model import Font
from converter.text.tables import TableReader
from formats.markup import decode_entities

_TOKEN: Final = (
    r"(?s)<!--.*?(?:-->|\Z)|<[!?][^>]*+>?"
    r"""|<(/?)([A-Za-z][^\s/>]*+)((?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+)>?"""
    r"|((?:[^<]++|<(?![A-Za-z!?]|/[A-Za-z]))++)"
)
_ATTRIBUTE: Final = r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*)"|'([^']*)'|(\S*)))?"""
_VOID_TAGS: Final = frozenset({"br", "hr", "img", "wbr", "input", "meta", "link", "col", "source", "embed"})
_UNSHOWN_TAGS: Final = frozenset({"script", "style", "title", "template", "iframe", "noscript", "desc"})
_APPROXIMATED_TAGS: Final = frozenset({"img", "svg", "math", "video", "input", "button", "select"})
_CELL_TAGS: Final = ("td", "th")
_CLOSED_BY_SIBLING: Final = frozenset({"p", "li"})
_BULLETS: Final = "•◦▪"
_MAX_DEPTH: Final = 64  # deeper tags keep their text and lose their look


@dataclass(slots=True)
class _Element:
    tag: str
    font: Font
    block_font: Font
    box: Box
    flow: Flow  # that its content goes into: the label's, or a table cell's
    table: TableReader | None = None  # the nearest around it
    frame: Frame | None = None  # of a block whose top is in the flow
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
    return reader.finish()


class _Reader:
    def __init__(self, font: Font) -> None:
        self._approximated: dict[str, None] = {}
        self._stack = [_Element("", font, font, Box(), Flow())]
        self._open: Paragraph | None = None
        self._marker = ""

    def finish(self) -> Flow:
        self._close_from(1)
        flow = self._stack[0].flow
        flow.approximated = tuple(self._approximated)
        return flow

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
        if tag in ("tr", *_CELL_TAGS):
            if not self._stack[-1].table:
                return
            holders = ("table", "tbody", "thead", "tfoot", "tr" if tag in _CELL_TAGS else "table")
            self._close_from(1 + max(n for n, held in enumerate(self._stack) if held.tag in holders))
        parent = self._stack[-1]
        attributes = {
            name.lower(): decode_entities("".join(value))
            for name, *value in (re.findall(_ATTRIBUTE, written_attributes) if written_attributes else ())
        }
        css = declarations_of(tag, attributes)
        if parent.table and tag in _CELL_TAGS:
            css = parent.table.cell_css | parent.table.row_css | css
        is_block = tag in BLOCK_TAGS and not css.get("display", "").startswith("inline")
        font = font_of(parent.font, css, attributes.get("href") if tag == "a" else None, is_block)
        box = box_of(parent.box, css, font.size, is_block)
        element = _Element(tag, font, font if is_block else parent.block_font, box, parent.flow, parent.table)
        element.is_shown = parent.is_shown and tag not in _UNSHOWN_TAGS and css.get("display") != "none"
        element.list_depth = parent.list_depth + (tag in ("ul", "ol"))
        if element.is_shown:
            self._begin(element, parent, attributes)
            if is_block:
                self._begin_block(element, parent, css, attributes)
        if len(self._stack) < _MAX_DEPTH or parent.is_shown != element.is_shown:
            self._stack.append(element)
            if tag == "hr" and element.is_shown:
                self._paragraph().is_rule = True
            if tag in _VOID_TAGS:
                self.close(tag)

    def close(self, tag: str) -> None:
        for depth in range(len(self._stack) - 1, 0, -1):
            if self._stack[depth].tag == tag:
                self._close_from(depth)
                return
            if self._stack[depth].tag == "table":  # nothing inside a table closes what is around it
                return

    def _close_from(self, depth: int) -> None:
        while len(self._stack) > depth:
            element = self._stack.pop()
            if element.frame:
                flow = element.flow
                flow.blocks.append(Boundary(element.frame, element.box, self._take_gap(flow), is_top=False))
            if element.is_block:
                self._end_block(self._stack[-1].flow, element.box.margin_bottom)

    def _begin_block(
        self, element: _Element, parent: _Element, css: dict[str, str], attributes: dict[str, str]
    ) -> None:
        tag, flow, element.is_block = element.tag, element.flow, True
        if tag in ("ul", "ol") and parent.list_depth:
            element.box = element.box._replace(margin_top=0, margin_bottom=0)
        self._end_block(flow, element.box.margin_top)
        if len(self._stack) >= _MAX_DEPTH or tag == "hr":
            return
        frame = frame_of(css, element.font.size)
        if tag == "table":
            box = element.box
            box = box._replace(indent=box.indent - frame.left, outdent=box.outdent - frame.right)
            element.table = TableReader(frame, box, self._take_gap(flow), css, attributes)
            flow.blocks.append(element.table.table)
        elif element.table and tag == "tr":
            element.table.start_row(css)
        elif element.table and tag in _CELL_TAGS:
            element.flow = element.table.start_cell(frame, css, attributes)
            align = element.box.align or ("center" if tag == "th" else None)
            element.box = element.box._replace(indent=0, outdent=0, align=align)
        elif frame.top or frame.bottom or frame.background or frame.height:
            element.frame = frame
            flow.blocks.append(Boundary(frame, element.box, self._take_gap(flow), is_top=True))

    def _begin(self, element: _Element, parent: _Element, attributes: dict[str, str]) -> None:
        tag = element.tag
        if tag in _APPROXIMATED_TAGS:
            self._approximated[tag] = None
        if tag == "wbr":
            self._add_span("\u200b")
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
        if not self._open or self._open.spans[-1][0].endswith(" "):
            text = text.lstrip(" ")
        if not element.box.wraps:
            text = re.sub(r" (?=.)", "\xa0", text)
        if text and element.is_shown:
            self._paragraph().spans.append((text, element.font))

    def _paragraph(self) -> Paragraph:
        if not self._open:
            element = self._stack[-1]
            gap = self._take_gap(element.flow)
            self._open, self._marker = Paragraph(element.block_font, [], element.box, gap, self._marker), ""
            element.flow.blocks.append(self._open)
        return self._open

    def _break_line(self) -> None:
        if self._stack[-1].is_shown:
            self._paragraph().spans.append(("", self._stack[-1].font))  # an empty line has its font's height
            self._open = None

    def _end_block(self, flow: Flow, margin: float) -> None:
        self._open = None
        flow.gap_below = max(flow.gap_below, margin)

    @staticmethod
    def _take_gap(flow: Flow) -> float:
        gap, flow.gap_below = flow.gap_below, 0
        return gap
