"""Walks down the steps, and gives each its row."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import inf
from typing import Final

from converter.compose.cells import node_id
from converter.compose.sequence.messages import draw_message
from converter.compose.sequence.plot import DOTS, Piece, Plot
from converter.compose.sequence.sheet import Sheet
from converter.compose.sequence.sizes import BAR_PX, FRAME_PAD_PX, NOTE_OVERHANG_PX
from converter.geometry import Rect, even
from converter.text import TextBlock
from formats.sequence import Activation, Closing, Divider, Message, Note, Opening, Placement

_GAP_PX: Final = 14
_TEXT_ROW_PX: Final = 18  # what a row takes besides the gap above it
_LEAST_GAP_PX: Final = 10
_LEAST_BAR_PX: Final = 16
_BELOW_LOOP_PX: Final = 8  # of a bar, so that the arrowhead does not meet its corner
_CROSS_PX: Final = 16
_BESIDE_PX: Final = 10  # between a note and its lifeline
_LINE_PAD_PX: Final = 14  # what a frame leaves around a lifeline, besides its own padding
_GUARD_PAD_PX: Final = 4


@dataclass(slots=True)
class _Frame:
    opening: Opening
    top: float
    sections: list[tuple[str, float, float, TextBlock]] = field(default_factory=list)  # id, y, height, text
    left: float = inf
    right: float = -inf
    name: str | None = None  # of the first participant in it


class Rows:
    def __init__(self, sheet: Sheet, plot: Plot, top: float) -> None:
        self.y = top  # the bottom of all that is drawn
        self.ends: dict[str, float] = {}  # of the lines of those that were destroyed, and not used again
        self._sheet, self._plot = sheet, plot
        asked_px = plot.diagram.row_gap_px
        self._gap_px = _GAP_PX if asked_px is None else max(_LEAST_GAP_PX, asked_px - _TEXT_ROW_PX)
        self._level = top + _LEAST_GAP_PX  # where a bar starts or ends
        self._loop: tuple[str, float] | None = None  # the bar that the latest step, a loop, left; and where
        self._bar_bottoms: dict[str, float] = {}  # of the bar that ended last, by participant
        self._bars: defaultdict[str, list[tuple[str, float]]] = defaultdict(
            list
        )  # open ones, with their tops
        self._frames: list[_Frame] = []
        self._bar_xs = self._find_bar_xs()
        self._reached: dict[str, tuple[float, float]] = {}  # the first and last y of what ends on each cell

    def draw(self) -> None:
        for cell_id, step in self._plot.steps:
            match step:
                case Message():
                    self._message(cell_id, step)
                case Note():
                    self._note(cell_id, step)
                case Activation():
                    self._activation(cell_id, step.participant, step.starts)
                case Opening():
                    self._open(cell_id, step)
                case Divider():
                    self._section(cell_id, step, self.y + self._gap_px)
                case Closing():
                    self._close(cell_id)
        self._level = self.y + _LEAST_GAP_PX
        for name, bars in self._bars.items():
            while bars:
                self._activation(bars[-1][0], name, starts=False)

    def _find_bar_xs(self) -> dict[str, float]:
        """The middle of each bar. One on top of another stands half a bar to its right."""
        depths: defaultdict[str, int] = defaultdict(int)
        xs = {}
        for cell_id, step in self._plot.steps:
            if isinstance(step, Activation):
                if step.starts:
                    xs[cell_id] = self._sheet.xs[step.participant] + depths[step.participant] * BAR_PX / 2
                depths[step.participant] += 1 if step.starts else -1
        return xs

    def _message(self, cell_id: str, message: Message) -> None:
        sheet, cell = self._sheet, self._sheet.page.cells.get(cell_id)
        names = (message.source, message.target)
        ids = (cell.source, cell.target) if cell else (None, None)
        xs = []
        for name, other, end, dot in zip(names, names[::-1], ids, DOTS, strict=True):
            side = 1 if sheet.xs[other] >= sheet.xs[name] else -1
            is_wide = end in self._bar_xs or end == dot.of(cell_id)
            half_px = sheet.heads[name].width / 2 if message.creates and name == message.target else 0
            xs.append(
                self._bar_xs.get(end or "", sheet.xs[name]) + side * (BAR_PX / 2 if is_wide else half_px)
            )
            self.ends.pop(name, None)
        drawn = draw_message(sheet, cell_id, message, (xs[0], xs[1]), self.y + self._gap_px)
        for end, y in zip(ids, (drawn.start_y, drawn.end_y), strict=True):
            first, last = self._reached.get(end or "", (y, y))
            self._reached[end or ""] = min(first, y), max(last, y)
        self.y, self._level = drawn.bottom, drawn.end_y
        self._loop = (ids[0], drawn.start_y) if ids[0] and message.source == message.target else None
        if message.creates:
            sheet.tops[message.target] = drawn.end_y - sheet.heads[message.target].height / 2
        for name in message.destroys:
            cross = Rect(sheet.xs[name] - _CROSS_PX / 2, self.y + 8, _CROSS_PX, _CROSS_PX)
            self.ends[name] = sheet.put(Piece.CROSS.of(f"{cell_id}-{node_id(name)}"), cross, name).centre.y
        self.y += _CROSS_PX + 4 if message.destroys else 0
        self._enclose(drawn.left - _LINE_PAD_PX, max(drawn.right + 2, max(xs) + _LINE_PAD_PX), message.source)

    def _note(self, cell_id: str, note: Note) -> None:
        sheet, name = self._sheet, note.participants[0]
        left, right = (pick(sheet.xs[each] for each in note.participants) for pick in (min, max))
        width, height = sheet.sizes.note(cell_id, note, right - left and right - left + 2 * NOTE_OVERHANG_PX)
        x = {
            Placement.LEFT: left - BAR_PX / 2 - _BESIDE_PX - width,
            Placement.RIGHT: right + BAR_PX / 2 * max(1, len(self._bars[name])) + _BESIDE_PX,
            Placement.OVER: (left + right - width) // 2,
        }[note.placement]
        top = self.y + self._gap_px
        sheet.nudges.give_row(cell_id, top)
        sheet.put(cell_id, Rect(x, top, width, height), name, stretches=False)
        self._advance(top + height)
        self._enclose(min(x, left - _LINE_PAD_PX), max(x + width, right + _LINE_PAD_PX), name)

    def _activation(self, cell_id: str, name: str, starts: bool) -> None:
        sheet, floor = self._sheet, self._bar_bottoms.get(name, -inf)
        if starts:
            below_head = sheet.tops.get(name, -inf) + sheet.heads[name].depth
            self._bars[name].append((cell_id, max(self._level, below_head, floor)))
            return
        _, top = self._bars[name].pop()
        first, last = self._reached.get(cell_id, (top, top))
        top, level = min(top, first), self._level
        if self._loop and self._loop[0] == cell_id:
            level = last + _BELOW_LOOP_PX if last > self._loop[1] else self._loop[1]
        bottom = max(min(level, self.ends.get(name, inf) - _CROSS_PX), last, top + _LEAST_BAR_PX, floor)
        self._bar_bottoms[name] = bottom
        sheet.put(cell_id, Rect(self._bar_xs[cell_id] - BAR_PX / 2, top, BAR_PX, bottom - top), name)
        if bottom > max(self._level, last):  # what no message fills takes room of its own
            self.y = max(self.y, bottom)

    def _open(self, cell_id: str, opening: Opening) -> None:
        top = self.y + self._gap_px
        self._frames.append(_Frame(opening, top))
        if opening.operator:
            self._section(Piece.GUARD.of(cell_id), opening, top, self._sheet.sizes.tab(cell_id)[1])
        else:
            band = self._sheet.page.cells.get(cell_id)
            self._sheet.bands.append(band.style if band else {})
            self._advance(top - 4)

    def _section(self, cell_id: str, step: Opening | Divider, top: float, least_px: float = 0) -> None:
        block = self._sheet.sizes.text(cell_id, step)
        self._sheet.sizes.wrap(cell_id, block)
        height = max(least_px, even(block.height + 2 * _GUARD_PAD_PX))
        self._frames[-1].sections.append((cell_id, top, height, block))
        self._advance(top + height - _GUARD_PAD_PX)

    def _close(self, cell_id: str) -> None:
        sheet, frame = self._sheet, self._frames.pop()
        if frame.left == inf:  # with nothing in it, it stands on the first lifeline
            x = next(iter(sheet.xs.values()), 0)
            frame.left, frame.right = x - _LINE_PAD_PX, x + _LINE_PAD_PX
        tab_width, tab_height = sheet.sizes.tab(cell_id)
        indent_px = tab_width + _GUARD_PAD_PX
        texts_px = max(
            (indent_px + block.width + 3 * _GUARD_PAD_PX for *_, block in frame.sections), default=0
        )
        left = frame.left // 1 - FRAME_PAD_PX
        width = even(max(frame.right + FRAME_PAD_PX - left, texts_px))
        bottom = self.y + self._gap_px
        rect = sheet.put(cell_id, Rect(left, frame.top, width, bottom - frame.top), frame.name)
        if frame.opening.operator:
            sheet.restyle(cell_id, width=tab_width, height=tab_height)
        else:
            sheet.bands.pop()
        for number, (section_id, top, height, block) in enumerate(frame.sections):
            x = rect.x + indent_px
            sheet.shield(section_id, x, x + block.width)
            if number:
                sheet.restyle(section_id, spacingLeft=indent_px)
                sheet.put(section_id, Rect(rect.x, top, rect.width, height), frame.name)
            else:
                sheet.put(
                    section_id, Rect(x, rect.y, even(block.width + 2 * _GUARD_PAD_PX), height), frame.name
                )
        self._advance(bottom)
        self._enclose(left, left + width, frame.name)

    def _advance(self, y: float) -> None:
        self.y, self._level, self._loop = y, y + _LEAST_GAP_PX / 2 + 1, None

    def _enclose(self, left: float, right: float, name: str | None) -> None:
        if self._frames:
            frame = self._frames[-1]
            frame.left, frame.right = min(frame.left, left), max(frame.right, right)
            frame.name = frame.name or name
