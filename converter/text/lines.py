"""Paragraphs into lines: greedy wrapping and CSS line boxes."""

from collections.abc import Iterator
from itertools import groupby
from math import inf
from operator import itemgetter
from typing import Final, NamedTuple

from converter.text.breaks import split_words
from converter.text.css import size_px
from converter.text.flow import Flow, Paragraph, Table
from converter.text.metrics import kerning_between, text_width
from converter.text.model import Font, Line, Panel, Run, TextBlock
from converter.text.tables import Widths, moved, panels_of, set_table, table_widths

# Half of Helvetica's ascent less its descent: how far the baseline lies below the middle of a line.
BASELINE_BELOW_MIDDLE_EM: Final = 0.3465
_RULE_PX: Final = 2
_SLACK_PX: Final = 0.01  # so that text wrapped at its own width stays as it is

Room = tuple[float, float | None]  # a width and, if it is fixed, a height
_Span = tuple[str, Font]


class _Word(NamedTuple):
    spans: list[_Span]
    width: float
    advance: float  # with the space after it


def set_lines(flow: Flow, wrap_px: float | None, room: Room | None = None) -> TextBlock:
    """The text is as wide as it needs, up to `wrap_px`, unless it is given a `room` to fill."""
    return _Setter(wraps=wrap_px is not None).set(flow, wrap_px, room)


class _Setter:
    def __init__(self, wraps: bool) -> None:
        self._wraps = wraps
        self._words_by_paragraph: dict[int, list[_Word]] = {}

    def set(self, flow: Flow, wrap_px: float | None, room: Room | None) -> TextBlock:
        least, most = self._widths(flow)
        # A word that does not fit widens the label, and all other lines may then be as wide.
        width = room[0] if room else min(most, inf if wrap_px is None else max(wrap_px, least))
        block = self._stack(flow, width, room and room[1])
        is_plain = all(
            isinstance(part, Paragraph) and not (part.box.align or part.marker) for part in flow.blocks
        )
        if is_plain and not room:  # wrapped text takes all the room, but that shows only at its sides
            width = max((line.indent + line.width + line.outdent for line in block.lines), default=0)
        return block._replace(
            width=width, widest_word=self._widest_word(flow), approximated=flow.approximated
        )

    def _stack(self, flow: Flow, width: float, height: float | None = None) -> TextBlock:
        lines: list[Line] = []
        panels: list[Panel] = []
        opened: list[tuple[float, int]] = []  # the top of each block, and its place among the panels
        top = 0.0
        for part in flow.blocks:
            box = part.box
            top += part.gap_above
            inner_px = width - box.indent - box.outdent
            if isinstance(part, Paragraph):
                top = self._add_paragraph(lines, part, top, inner_px)
            elif isinstance(part, Table):
                table = set_table(part, (inner_px, height), self._widths, self._stack)
                left = box.indent + max(inner_px - table.width, 0) * part.share_before
                table = moved(table, left, top, width - left - table.width)
                lines += table.lines
                panels += table.panels
                top += table.height
            elif part.is_top:
                opened.append((top, len(panels)))
                top += part.frame.top
            else:
                frame, (start, place) = part.frame, opened.pop()
                if (fixed_px := size_px(frame.height, height)) is not None:
                    top = start + frame.top + max(fixed_px, 0)
                top += frame.bottom
                outer_px = inner_px + frame.left + frame.right
                panels[place:place] = panels_of(frame, box.indent - frame.left, start, outer_px, top - start)
        return TextBlock(width, top + flow.gap_below, tuple(lines), 0, panels=tuple(panels))

    def _add_paragraph(self, lines: list[Line], paragraph: Paragraph, top: float, room_px: float) -> float:
        box, marker = paragraph.box, paragraph.marker
        if paragraph.is_rule:
            lines.append(Line((), 0, top + _RULE_PX / 2, box.indent, is_rule=True, outdent=box.outdent))
            return top + _RULE_PX
        for spans in _fill(self._words(paragraph), room_px + _SLACK_PX if self._wraps else inf):
            runs = _runs(spans)
            above, below = _extent(paragraph, spans)
            width = sum(run.width for run in runs)
            lines.append(Line(runs, width, top + above, box.indent, box.align, marker, outdent=box.outdent))
            top += above + below
            marker = ""
        return top

    def _widths(self, flow: Flow) -> Widths:
        most = 0.0
        for part in flow.blocks:
            if isinstance(part, Table):
                most = max(most, _sides(part) + table_widths(part, self._widths)[1])
            elif isinstance(part, Paragraph) and not part.is_rule:
                (spans,) = _fill(self._words(part), inf)
                most = max(most, _sides(part) + sum(run.width for run in _runs(spans)))
        least = self._widest_word(flow)
        return least if self._wraps else most, max(least, most)

    def _widest_word(self, flow: Flow) -> float:
        widest = 0.0
        for part in flow.blocks:
            if isinstance(part, Table):
                widest = max(widest, _sides(part) + table_widths(part, self._widths)[0])
            elif isinstance(part, Paragraph):
                widest = max([widest, *(_sides(part) + word.width for word in self._words(part))])
        return widest

    def _words(self, paragraph: Paragraph) -> list[_Word]:
        if (words := self._words_by_paragraph.get(id(paragraph))) is None:
            words = self._words_by_paragraph[id(paragraph)] = list(_words(paragraph.spans))
        return words


def _sides(part: Paragraph | Table) -> float:
    return part.box.indent + part.box.outdent


def _words(spans: list[_Span]) -> Iterator[_Word]:
    """A word may change font on the way, so breaks are found in the whole text and mapped back."""
    index = offset = 0
    for word in split_words("".join(text for text, _ in spans)) if spans else ():
        parts, missing = [], len(word)
        while missing:
            text, font = spans[index]
            part = text[offset : offset + missing]
            parts.append((part, font))
            missing -= len(part)
            index, offset = (index, offset + len(part)) if offset + len(part) < len(text) else (index + 1, 0)
        *before, (last, font) = parts = parts or spans
        before_px = sum(text_width(*part) for part in before)
        yield _Word(parts, before_px + text_width(last.rstrip(" "), font), before_px + text_width(last, font))


def _fill(words: list[_Word], room_px: float) -> Iterator[list[_Span]]:
    spans: list[_Span] = []
    used_px = 0.0
    for word in words:
        if spans:
            text, font = word.spans[0]
            if font == spans[-1][1]:
                used_px += kerning_between(spans[-1][0][-1:], text[:1], font)
            if used_px + word.width > room_px:
                yield spans
                spans, used_px = [], 0
        spans += word.spans
        used_px += word.advance
    yield spans


def _runs(spans: list[_Span]) -> tuple[Run, ...]:
    merged = [("".join(text for text, _ in group), font) for font, group in groupby(spans, itemgetter(1))]
    merged[-1] = merged[-1][0].rstrip(" "), merged[-1][1]
    return tuple(Run(text, font, text_width(text, font)) for text, font in merged if text)


def _extent(paragraph: Paragraph, spans: list[_Span]) -> tuple[float, float]:
    """How far the line reaches above and below its baseline."""
    fonts = {paragraph.font, *(font for _, font in spans)}
    half = paragraph.box.line_height / 2
    return (
        max(font.size * (half + BASELINE_BELOW_MIDDLE_EM) + font.rise for font in fonts),
        max(font.size * (half - BASELINE_BELOW_MIDDLE_EM) - font.rise for font in fonts),
    )
