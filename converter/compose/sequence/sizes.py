"""How much room the texts of a sequence diagram take. They are read from the cells, hand edits and all."""

from math import ceil, inf
from typing import Final, NamedTuple

from converter.compose.sequence.nudges import Nudges
from converter.compose.sequence.palette import FIGURES
from converter.compose.sequence.plot import Piece
from converter.compose.wrapping import WRAP_SLACK_PX, balanced_block, label_width
from converter.geometry import even
from converter.shapes import resolve_style
from converter.text import TextBlock, label_block, label_font
from formats.drawio.document import Page
from formats.sequence import Participant, SequenceDiagram, Worded

BAR_PX: Final = 10
LOOP_PX: Final = 30  # how far a message to its own sender sticks out
FRAME_PAD_PX: Final = 10
NOTE_OVERHANG_PX: Final = 24  # beyond the lifelines that it spans

_USUAL_EM: Final = 22
_EARLY_EM: Final = 13  # where the source asks for wrapping
_MOST_EM: Final = 50  # even where there is room for more
_NAME_EM: Final = 13
_NOTE_PAD: Final = (24, 14)
_HEAD_PAD: Final = (24, 16)
_LEAST_HEAD: Final = (100, 40)
_NUMBER_PX: Final = 16
_NOTHING: Final = TextBlock(0, 0, (), 0)


class Head(NamedTuple):
    width: float  # of the cell and its figure
    height: float
    extent: float  # from the line to either side, with a name below the figure
    depth: float  # with that name


class Sizes:
    def __init__(self, page: Page, diagram: SequenceDiagram, nudges: Nudges) -> None:
        self._cells, self._diagram, self._nudges = page.cells, diagram, nudges

    def text(self, cell_id: str, element: Worded, room_px: float | None = None) -> TextBlock:
        """Wrapped to the usual width, or to the room that it has. It is empty if the cell was deleted."""
        cell = self._cells.get(cell_id)
        if cell is None or not cell.value:
            return _NOTHING
        style = resolve_style(cell) | {"whiteSpace": "wrap"}
        wraps = self._diagram.wraps if element.wraps is None else element.wraps
        if wraps is False:
            most_em = inf
        elif isinstance(element, Participant):
            most_em = _NAME_EM
        elif room_px is None or wraps:
            most_em = _EARLY_EM if wraps else _USUAL_EM
        else:
            most_em = min(_MOST_EM, room_px / (label_font(style).size or 1))
        return balanced_block(cell.value, style, most_em)

    def wrap(self, cell_id: str, block: TextBlock) -> None:
        """Have the editor break a label that no shape bounds as in `block`."""
        if cell := self._cells.get(cell_id):
            style = resolve_style(cell)
            if "whiteSpace" in style or block.height > label_block(cell.value, style, None).height:
                cell.style |= {"whiteSpace": "wrap", "labelWidth": str(label_width(block))}

    def head(self, cell_id: str, participant: Participant) -> Head:
        block, chosen = self.text(cell_id, participant), self._nudges.resized(cell_id)
        if size := FIGURES[participant.kind].size:
            self.wrap(cell_id, block)
            width = chosen.width if chosen else size[0]
            return Head(
                width, size[1], even(max(width, block.width + 8)) / 2, size[1] + ceil(block.height) + 8
            )
        least = self._diagram.head_width_px or _LEAST_HEAD[0]
        width = chosen.width if chosen else even(max(least, block.width + _HEAD_PAD[0]), 10)
        block = self._wrapped(cell_id, width - 2) if chosen else block
        height = even(max(self._diagram.head_height_px or _LEAST_HEAD[1], block.height + _HEAD_PAD[1]))
        return Head(width, height, width / 2, height)

    def note(self, cell_id: str, note: Worded, least_px: float = 0) -> tuple[float, float]:
        if chosen := self._nudges.resized(cell_id):
            return chosen.width, chosen.height
        block = self.text(cell_id, note)
        width = even(max(least_px, 2 * _NOTE_PAD[0], block.width + _NOTE_PAD[0]))
        if least_px:  # the editor fills the lines of a note that is wider than it need be
            block = self._wrapped(cell_id, width - 10 - WRAP_SLACK_PX)
        return width, even(max(block.height, 12) + _NOTE_PAD[1])

    def tab(self, frame_id: str) -> tuple[float, float]:
        block = self._wrapped(frame_id, None)
        return even(max(40, block.width + 22)), even(max(20, block.height + 6))

    def number(self, message_id: str) -> tuple[float, float]:
        block = self._wrapped(Piece.NUMBER.of(message_id), None)
        height = even(max(_NUMBER_PX, block.height + 4))
        return (even(max(height, block.width + 6)), height) if block.width else (0, 0)

    def label_pad_px(self, message_id: str) -> float:
        """Between a message's text and the lifelines at its ends."""
        return 12 + self.number(message_id)[0] / 4

    def _wrapped(self, cell_id: str, width: float | None) -> TextBlock:
        cell = self._cells.get(cell_id)
        return label_block(cell.value, resolve_style(cell), width) if cell else _NOTHING
