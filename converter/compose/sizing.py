"""The least shape that holds a label."""

from collections.abc import Sequence
from math import ceil
from typing import Final, NamedTuple

from converter.compose.moulds import Mould
from converter.compose.wrapping import (
    WRAP_ALLOWANCE_PX,
    WRAP_SLACK_PX,
    balanced_block,
    blocks_near,
    label_width,
)
from converter.geometry import Rect
from converter.shapes import Contour, figure_of, style_number
from converter.text import TextBlock, label_block
from formats.drawio.document import Style

GRID_PX: Final = 10
_EDITOR_SPACING_PX: Final = 2  # on every side, unless the style has `spacing`
_PADDING_PX: Final = {Contour.BOX: (10, 7), Contour.OVAL: (7, 1), Contour.DIAMOND: (7, 0)}  # across, down
_LEAST_PADDING_PX: Final = (3, 2)
_ASPECTS: Final = {Contour.OVAL: 1.7, Contour.DIAMOND: 2.0}
_COST_PER_LINE: Final = 0.06  # a further line must make a diamond or oval this much smaller
_MOST_STEPS: Final = 60  # a raw style can describe a shape that never has room

Extent = tuple[float, float]
"""The width and height of a box about the label's centre."""


class Request(NamedTuple):
    """What the source says about a node's size."""

    width: float | None = None
    height: float | None = None
    padding: float = 0


class Fit(NamedTuple):
    width: float
    height: float
    keys: Style  # those that make the editor wrap and centre the label as it was measured


def on_grid(length: float) -> int:
    return ceil(length / GRID_PX - 1e-6) * GRID_PX


def fit_label(value: str, style: Style, mould: Mould, request: Request) -> Fit:
    """Size a shape for the label inside it. `style` is resolved. A requested size grows only if it must."""
    is_square = style.get("aspect") == "fixed" and not (request.width and request.height)
    width, height = request.width or mould.least[0], request.height or mould.least[1]
    if is_square:
        width = height = request.width or height
    if not value:
        return Fit(width, height, {})
    room, contour = _room(style, mould, width, height)
    padding = _padding(style, contour, request)
    aspect = 1 if is_square else _ASPECTS.get(contour, 1)
    if contour is not Contour.BOX:
        block = _compact_block(value, style, padding, room, contour, aspect)
    elif request.width:
        widest_word = label_block(value, style, None).widest_word
        block = label_block(value, style, max(room.width - padding[0], widest_word))
    else:
        block = balanced_block(value, style, mould.wrap_em, mould.authored_em)

    extents = _extents(block, style, padding, contour)
    start = width, height
    for _ in range(_MOST_STEPS):
        lack_x, lack_y = (round(lack, 2) for lack in _lack(extents, room, contour, aspect))
        if is_square:
            lack_x = lack_y = max(lack_x, lack_y)
        if max(lack_x, lack_y) <= 0:
            area = figure_of(style, width, height).text_area
            if contour is Contour.BOX:
                keys = _side_spacings(area, room, room.width - padding[0] + WRAP_SLACK_PX)
            else:
                keys = _held_wrapping(block, label_block(value, style, None), area, room, width)
            return Fit(width, height, keys | _vertical_spacing(area, room))
        width = on_grid(width + lack_x) if lack_x > 0 else width
        height = on_grid(height + lack_y) if lack_y > 0 else height
        room, _ = _room(style, mould, width, height)
    return Fit(max(start[0], on_grid(block.width + padding[0])), max(start[1], on_grid(block.height)), {})


def _room(style: Style, mould: Mould, width: float, height: float) -> tuple[Rect, Contour]:
    figure = figure_of(style, width, height)
    (x, y, across, down), (top, right, bottom, left) = figure.room, mould.margins
    room = Rect(x + left, y + top, across - left - right, down - top - bottom)
    return room, mould.contour or figure.contour


def _padding(style: Style, contour: Contour, request: Request) -> Extent:
    """Opposite sides together. A requested size is not exceeded just for comfort."""
    border = max(0, style_number(style, "strokeWidth") - 2)
    spacing = 2 * max(0, style_number(style, "spacing") - _EDITOR_SPACING_PX)

    def both(sides: tuple[str, str], axis: int) -> float:
        written = sum(max(0, style_number(style, side)) for side in sides if side in style)
        comfort = 0 if request[axis] else 2 * _PADDING_PX[contour][axis] + request.padding
        return border + spacing + written + max(comfort, 2 * _LEAST_PADDING_PX[axis])

    return both(("spacingLeft", "spacingRight"), 0), both(("spacingTop", "spacingBottom"), 1)


def _extents(block: TextBlock, style: Style, padding: Extent, contour: Contour) -> list[Extent]:
    """What must lie within the contour. A short first or last line may reach further into a tip."""
    boxes = [(block.width, block.height)]
    if contour is not Contour.BOX and block.lines and _is_plainly_centred(block, style):
        pitch = block.height / len(block.lines)
        last = len(block.lines) - 1
        boxes = [(line.width, (abs(2 * row - last) + 1) * pitch) for row, line in enumerate(block.lines)]
    step = -1 if style.get("horizontal") == "0" else 1
    return [(box[::step][0] + padding[0], box[::step][1] + padding[1]) for box in boxes]


def _is_plainly_centred(block: TextBlock, style: Style) -> bool:
    sizes = {run.font.size for line in block.lines for run in line.runs}
    is_moved = any(line.align or line.indent for line in block.lines)
    return style.get("align") == "center" and len(sizes) == 1 and not is_moved


def _reach(extents: Sequence[Extent], contour: Contour, aspect: float) -> float:
    """The width of the least diamond or oval of this aspect around the extents."""
    power = contour.value
    return float(max(across**power + (aspect * down) ** power for across, down in extents) ** (1 / power))


def _compact_block(
    value: str, style: Style, padding: Extent, room: Rect, contour: Contour, aspect: float
) -> TextBlock:
    """The fewest lines that fit the room as it is, else the wrapping that needs the smallest shape."""

    def cost(block: TextBlock) -> float:
        extents = _extents(block, style, padding, contour)
        if max(_lack(extents, room, contour, aspect)) <= 0:
            return -1 / (len(block.lines) + 1)
        return _reach(extents, contour, aspect) * (1 + _COST_PER_LINE * len(block.lines))

    whole = label_block(value, style, None)
    return whole if cost(whole) < 0 else min(blocks_near(value, style, aspect), key=cost)


def _lack(extents: Sequence[Extent], room: Rect, contour: Contour, aspect: float) -> Extent:
    """How much wider and taller the room must get, at least. Height is settled first."""
    if contour is Contour.BOX:
        return extents[0][0] - room.width, extents[0][1] - room.height
    power = contour.value
    width = _reach(extents, contour, aspect)
    tallest = max(down for _, down in extents)
    if room.height <= tallest:
        return 0, max(tallest + 1, width / aspect - GRID_PX / 2) - room.height
    needed = max(across / (1 - (down / room.height) ** power) ** (1 / power) for across, down in extents)
    if needed <= room.width:
        return 0, 0
    lack_y = width / aspect - room.height - (GRID_PX / 2 if aspect > 1 else 0)
    return (0, lack_y) if lack_y > 0 else (needed - room.width, 0)


def _held_wrapping(block: TextBlock, whole: TextBlock, area: Rect, room: Rect, width: float) -> Style:
    """A set width keeps the lines as they are when layout grows the shape for its ports."""
    if block == whole:
        return {}
    if area.width == width:  # the editor sets it off centre in an area that is inset
        return {"labelWidth": str(label_width(block))}
    return _side_spacings(area, room, label_width(block) + WRAP_ALLOWANCE_PX)


def _side_spacings(area: Rect, room: Rect, wrap_px: float) -> Style:
    half = (wrap_px - WRAP_ALLOWANCE_PX) / 2 + _EDITOR_SPACING_PX
    return _spacings(
        spacingLeft=room.centre.x - half - area.x, spacingRight=area.right - room.centre.x - half
    )


def _vertical_spacing(area: Rect, room: Rect) -> Style:
    drop = 2 * (room.centre.y - area.centre.y)
    return _spacings(spacingTop=drop, spacingBottom=-drop)


def _spacings(**lengths: float) -> Style:
    return {key: str(int(length)) for key, length in lengths.items() if length >= 1}
