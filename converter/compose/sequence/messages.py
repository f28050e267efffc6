"""Draws a message in its row: the line, its text and its number."""

from itertools import chain, pairwise
from typing import Final, NamedTuple

from converter.compose.sequence.plot import DOTS, Piece
from converter.compose.sequence.sheet import Sheet
from converter.compose.sequence.sizes import LOOP_PX
from converter.geometry import Rect, even
from formats.drawio.document import Geometry, Point
from formats.sequence import Message, Tip

_DOT_PX: Final = 10
_LEAST_TEXT_PX: Final = 14
_LEAST_LOOP_PX: Final = 20
_UPPER_TIPS: Final = {Tip.UPPER_HALF, Tip.UPPER_BARB}
_LOWER_TIPS: Final = {Tip.LOWER_HALF, Tip.LOWER_BARB}


class Drawn(NamedTuple):
    start_y: float
    end_y: float
    bottom: float  # of the row, wherever a person dragged the line
    left: float
    right: float


def draw_message(
    sheet: Sheet, cell_id: str, message: Message, ends: tuple[float, float], top: float
) -> Drawn:
    """`ends` are the x at which the line starts and ends."""
    draw = _loop if message.source == message.target else _line
    drawn = draw(sheet, cell_id, message, *ends, top)
    places = ((message.source, drawn.start_y), (message.target, drawn.end_y))
    for has_dot, piece, (name, y) in zip(message.dots, DOTS, places, strict=True):
        if has_dot:
            sheet.put(piece.of(cell_id), Rect(sheet.xs[name], y, 0, 0).grown(_DOT_PX / 2), name)
    _place_number(sheet, cell_id, message, goes_right=ends[0] <= ends[1])
    return drawn


def _line(sheet: Sheet, cell_id: str, message: Message, start: float, end: float, top: float) -> Drawn:
    left, right = sorted((start, end))
    pad_px = sheet.sizes.label_pad_px(cell_id)
    block = sheet.sizes.text(cell_id, message, right - left - 2 * pad_px)
    sheet.sizes.wrap(cell_id, block)
    y = top + even(max(block.height, _LEAST_TEXT_PX) + 3)
    bottom = y
    if message.creates:
        head = sheet.heads[message.target]
        y = max(y, top + head.height / 2)
        bottom = y - head.height / 2 + head.depth
        port = {"entryX": int(end < start), "entryY": 0, "entryDy": head.height / 2, "entryPerimeter": 0}
        sheet.restyle(cell_id, **port)
    sheet.nudges.give_row(cell_id, y)
    middle = (left + right) // 2
    bends = sheet.nudges.bends(cell_id, y)
    if len(bends) <= 1:  # the one handle of a level line says no more than how far down it is
        bends = [Point(middle, bends[0].y if bends else y)]
    sheet.routes[cell_id] = [Point(start, bends[0].y), *bends, Point(end, bends[-1].y)]

    x = _text_x(sheet, start, end, block.width + 2 * pad_px)
    if block.width:
        sheet.shield(cell_id, x - block.width / 2, x + block.width / 2)
    if (cell := sheet.page.cells.get(cell_id)) and cell.geometry and block.width and start != end:
        cell.geometry.x = round(2 * (x - start) / (end - start) - 1, 4)
    tips = {message.tail, message.head}
    if tips & (_LOWER_TIPS if start < end else _UPPER_TIPS):  # the editor puts the barb on the left hand
        sheet.restyle(cell_id, flipV=1)
    reach_px = sheet.heads[message.target].extent if message.creates else 0
    xs = (sheet.xs[message.source], sheet.xs[message.target] - reach_px, sheet.xs[message.target] + reach_px)
    return Drawn(bends[0].y, bends[-1].y, bottom, min(xs), max(xs))


def _text_x(sheet: Sheet, start: float, end: float, width: float) -> float:
    """In the gap between lifelines that is nearest to the sender and wide enough, or else in the middle."""
    lines = sheet.lines_within(min(start, end) + 1, max(start, end) - 1)
    crossed = map(sheet.line_x, lines if start < end else reversed(lines))
    for a, b in pairwise(chain((start,), crossed, (end,))):
        if abs(b - a) >= width:
            return (a + b) / 2
    return (start + end) / 2


def _loop(sheet: Sheet, cell_id: str, message: Message, start: float, end: float, top: float) -> Drawn:
    block = sheet.sizes.text(cell_id, message)
    sheet.sizes.wrap(cell_id, block)
    x, y = max(start, end) + LOOP_PX, top + 6
    bottom = y + even(max(block.height, _LEAST_LOOP_PX))
    sheet.nudges.give_row(cell_id, y)
    bends = [Point(sheet.carried_x(at.x, message.source), at.y) for at in sheet.nudges.bends(cell_id, y)]
    bends = bends or [Point(x, y), Point(x, bottom)]
    sheet.routes[cell_id] = [Point(start, bends[0].y), *bends, Point(end, bends[-1].y)]
    right = x + (block.width and block.width + 8)
    sheet.shield(cell_id, x, right)
    return Drawn(bends[0].y, bends[-1].y, bottom, sheet.xs[message.source], right)


def _place_number(sheet: Sheet, cell_id: str, message: Message, goes_right: bool) -> None:
    """On the end that has no arrowhead; behind it, if it has one too."""
    cell = sheet.page.cells.get(Piece.NUMBER.of(cell_id))
    if cell is None:
        return
    width, height = sheet.sizes.number(cell_id)
    is_at_target = message.head is Tip.NONE and message.tail is not Tip.NONE
    is_taken = message.dots[is_at_target] or Tip.NONE not in (message.tail, message.head)
    is_left_end = message.source == message.target or goes_right != is_at_target
    aside_px = (width / 2 + (_DOT_PX + 2 if message.dots[is_at_target] else 2)) * is_taken
    offset = Point(-width / 2 + (-aside_px if is_left_end else aside_px), -height / 2)
    cell.geometry = Geometry(1 if is_at_target else -1, 0, width, height, relative=True, offset=offset)
