"""Puts the fences of an earlier text into the present one, whose prose stays."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from formats.markdown.fences import Fence, Outline, outline_of
from formats.markdown.pairing import pair_fences, trace_of

_LINE: Final = r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]++"
_NO_PROSE: Final = "> \t\r\n"


def with_fences_of(earlier: str, present: str) -> str | None:
    """None if prose would be lost, or would not read as before, as behind a fence that is not closed."""
    old, new = outline_of(earlier), outline_of(present)
    if _prose(old) == _prose(new) and ("\r" in earlier) == ("\r" in present):
        return present if new.fences == old.fences else earlier
    if not all(fence.is_closed for fence in (*old.fences, *new.fences)):
        return None
    pairs = pair_fences(*([trace_of(f.text, f.heading) for f in each.fences] for each in (new, old)))
    pieces = re.findall(_LINE, present) or [""]
    line_end = next((end for end in ("\r\n", "\r") if pieces[0].endswith(end)), "\n")
    for index, fence in enumerate(new.fences):
        former = old.fences[pairs[index]] if index in pairs else None
        if former and former.text == fence.text:
            continue
        before = new.lines[fence.lines.start][: fence.column]
        lines = _written(former, old, before) if former else [before.rstrip()] * bool(before.strip(_NO_PROSE))
        pieces[fence.lines.start : fence.lines.stop] = [""] * len(fence.lines)
        pieces[fence.lines.start] = "".join(line + line_end for line in lines)
        above, below = fence.lines.start - 1, fence.lines.stop
        if not lines and above >= 0 and not "".join([pieces[above], *new.lines[below : below + 1]]).strip():
            pieces[above] = ""  # the blank line that set it apart
    for last_line, fences in _homes_of_missing(old, new, pairs).items():
        lines = [line for fence in fences for line in ("", *_written(fence, old, ""))]
        if pieces[last_line] and not pieces[last_line].endswith(("\n", "\r")):
            lines.insert(0, "")
        pieces[last_line] += "".join(line + line_end for line in lines)
    spliced = "".join(pieces)
    return spliced if _texts(outline_of(spliced)) == _texts(old) else None


def _written(fence: Fence, outline: Outline, before: str) -> list[str]:
    """`before` leads the opening line: indentation, and the marks of quotes and list items."""
    opening = outline.lines[fence.lines.start][fence.column :]
    closing = opening[0] * (len(opening) - len(opening.lstrip(opening[0])))
    indent = re.sub(r"[^>\s]", " ", before)
    if indent.endswith(">"):  # a quote's mark takes one space of what follows
        before, indent = f"{before} ", f"{indent} "
    inner = (indent + line if line else indent.rstrip() for line in fence.text.split("\n")[:-1])
    return [before + opening, *inner, indent + closing]


def _homes_of_missing(old: Outline, new: Outline, pairs: dict[int, int]) -> dict[int, list[Fence]]:
    """By the present line that they go behind: the end of the nearest earlier block that is still there."""
    ends: defaultdict[str, list[int]] = defaultdict(list)
    for block in new.blocks:
        ends[_text_of(block, new)].append(block.stop - 1)
    end_by_line = {line: block.stop - 1 for block in new.blocks for line in block}
    paired = {old.fences[former].lines.start: new.fences[index] for index, former in pairs.items()}
    by_start = {fence.lines.start: fence for fence in old.fences}
    homes: defaultdict[int, list[Fence]] = defaultdict(list)
    home = len(new.lines) - 1
    for block in old.blocks:
        if len(alike := ends[_text_of(block, old)]) == 1:
            home = alike[0]
        for line in block:
            if line in paired:
                home = end_by_line[paired[line].lines.start]
            elif line in by_start:
                homes[home].append(by_start[line])
    return homes


def _text_of(block: range, outline: Outline) -> str:
    return "\n".join(outline.lines[block.start : block.stop]).strip()


def _prose(outline: Outline) -> list[str]:
    """With one blank line for several, as a fence that comes or goes leaves some."""

    def around_fences() -> Iterator[str]:
        start = 0
        for fence in outline.fences:
            if fence.is_closed:
                yield from outline.lines[start : fence.lines.start]
                start = fence.lines.stop
        yield from outline.lines[start:]

    lines = ["", *around_fences(), ""]
    return [line for above, line in pairwise(lines) if (above + line).strip(_NO_PROSE)]


def _texts(outline: Outline) -> Counter[str]:
    return Counter(fence.text for fence in outline.fences)
