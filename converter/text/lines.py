"""Paragraphs into lines: greedy wrapping and CSS line boxes."""

from collections.abc import Iterator
from itertools import groupby
from math import inf
from operator import itemgetter
from typing import Final, NamedTuple

from converter.text.breaks import split_words
from converter.text.metrics import kerning_between, text_width
from converter.text.model import Font, Line, Run, TextBlock
from converter.text.paragraphs import Flow, Paragraph

# Half of Helvetica's ascent less its descent: how far the baseline lies below the middle of a line.
BASELINE_BELOW_MIDDLE_EM: Final = 0.3465
_RULE_PX: Final = 2
_SLACK_PX: Final = 0.01  # so that text wrapped at its own width stays as it is

_Span = tuple[str, Font]


class _Word(NamedTuple):
    spans: list[_Span]
    width: float
    advance: float  # with the space after it


def set_lines(flow: Flow, wrap_px: float | None) -> TextBlock:
    worded = [(paragraph, list(_words(paragraph.spans))) for paragraph in flow.paragraphs]
    widest_word = max((p.box.indent + word.width for p, words in worded for word in words), default=0)
    # A word that does not fit widens the label, and all other lines may then be as wide.
    room_px = inf if wrap_px is None else max(wrap_px, widest_word)
    lines: list[Line] = []
    top = 0.0
    for paragraph, words in worded:
        box, marker = paragraph.box, paragraph.marker
        top += paragraph.gap_above
        if paragraph.is_rule:
            lines.append(Line((), 0, top + _RULE_PX / 2, box.indent, is_rule=True))
            top += _RULE_PX
            continue
        for spans in _fill(words, room_px - box.indent + _SLACK_PX):
            runs = _runs(spans)
            above, below = _extent(paragraph, spans)
            width = sum(run.width for run in runs)
            lines.append(Line(runs, width, top + above, box.indent, box.align, marker))
            top += above + below
            marker = ""
    width = max((line.indent + line.width for line in lines), default=0)
    if len(lines) > len(worded) and any(line.align or line.marker for line in lines):
        width = room_px  # wrapped text takes all the room, which shows once lines keep to its sides
    return TextBlock(width, top + flow.gap_below, tuple(lines), widest_word, flow.approximated)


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
