"""How a label wraps, and the least shape that holds it."""

from bisect import bisect_left
from math import ceil, inf, sqrt
from typing import Final, NamedTuple

from converter.compose.moulds import Mould
from converter.geometry import Rect
from converter.shapes import Contour, figure_of, style_number
from converter.text import TextBlock, label_block, label_font
from formats.drawio.document import Style

GRID_PX: Final = 10
WRAP_SLACK_PX: Final = 4  # browsers differ by a pixel or two; with this to spare, no word drops a line
_EDITOR_INSET_PX: Final = 2  # the editor wraps at the text area's width less this and the spacings
_BOX_WRAP_EM: Final = 15
_AUTHORED_LINE_EM: Final = 22  # lines that the author broke are left whole up to this width
_LONG_TEXT_ASPECT: Final = 3  # paragraphs grow wider too, instead of only taller
_PADDING_PX: Final = {Contour.BOX: (10, 5), Contour.OVAL: (4, 2), Contour.DIAMOND: (4, 2)}  # across, down
_ASPECTS: Final = {Contour.OVAL: 1.7, Contour.DIAMOND: 2.0}
_MOST_STEPS: Final = 60  # a raw style can describe a shape that never has room


class Request(NamedTuple):
    """What the source says about a node's size."""

    width: float | None = None
    height: float | None = None
    padding: float = 0


class Fit(NamedTuple):
    width: float
    height: float
    spacings: Style  # the keys that make the editor wrap and centre the label as it was measured


def on_grid(length: float) -> int:
    return ceil(length / GRID_PX - 1e-6) * GRID_PX


def balanced_block(value: str, style: Style, most_em: float) -> TextBlock:
    """A label in as few lines as fit a width, and those lines as even as they can be."""
    whole = label_block(value, style, None)
    em = label_font(style).size
    most_px = max(most_em * em, sqrt(_LONG_TEXT_ASPECT * whole.width * em))
    if whole.width <= (max(most_px, _AUTHORED_LINE_EM * em) if len(whole.lines) > 1 else most_px):
        return whole
    most_px = max(most_px, whole.widest_word)
    line_count = len(label_block(value, style, most_px).lines)
    widths = range(ceil(max(whole.widest_word, most_px / 3)), ceil(most_px) + GRID_PX, GRID_PX // 2)
    index = bisect_left(
        widths, True, key=lambda width: len(label_block(value, style, width).lines) <= line_count
    )
    return label_block(value, style, widths[min(index, len(widths) - 1)])


def fit_label(value: str, style: Style, mould: Mould, request: Request) -> Fit:
    """Size a shape for the label inside it. `style` is resolved; a requested size is only ever exceeded."""
    width, height = request.width or mould.least[0], request.height or mould.least[1]
    if not value:
        return Fit(width, height, {})
    room, contour = _room(style, mould, width, height)
    is_round = style.get("aspect") == "fixed" and width == height
    pad_x, pad_y = _padding(style, contour, request)
    if request.width:
        share = 1 if contour is Contour.BOX else 0.5 ** (1 / contour.value)
        block = label_block(
            value, style, max(room.width * share - pad_x, label_block(value, style, None).widest_word)
        )
    elif contour is Contour.BOX:
        block = balanced_block(value, style, _BOX_WRAP_EM)
    else:
        block = _compact_block(value, style, contour, 1 if is_round else _ASPECTS[contour])
    text = (block.height, block.width) if style.get("horizontal") == "0" else (block.width, block.height)
    need_x, need_y = text[0] + pad_x, text[1] + pad_y
    for _ in range(_MOST_STEPS):
        lack_x, lack_y = _lack(need_x, need_y, room, contour, is_round)
        if max(lack_x, lack_y) <= 0:
            break
        width = on_grid(width + lack_x) if lack_x > 0 else width
        height = on_grid(height + lack_y) if lack_y > 0 else height
        room, _ = _room(style, mould, width, height)
    else:
        return Fit(max(request.width or 0, on_grid(need_x)), max(request.height or 0, on_grid(need_y)), {})
    wrap_px = room.width - pad_x + WRAP_SLACK_PX if contour is Contour.BOX else block.width + WRAP_SLACK_PX
    return Fit(width, height, _spacings(figure_of(style, width, height).text_area, room, wrap_px))


def _room(style: Style, mould: Mould, width: float, height: float) -> tuple[Rect, Contour]:
    figure = figure_of(style, width, height)
    (x, y, across, down), (top, right, bottom, left) = figure.room, mould.margins
    return Rect(
        x + left, y + top, across - left - right, down - top - bottom
    ), mould.contour or figure.contour


def _padding(style: Style, contour: Contour, request: Request) -> tuple[float, float]:
    """Both sides together. A requested size is not exceeded just for comfort."""
    across, down = _PADDING_PX[contour]
    border = max(0, style_number(style, "strokeWidth", 1) - 2) + 2 * max(
        0, style_number(style, "spacing") - 2
    )
    left, right, top, bottom = (
        max(0, style_number(style, f"spacing{side}")) for side in ("Left", "Right", "Top", "Bottom")
    )
    least_x, least_y = WRAP_SLACK_PX + _EDITOR_INSET_PX, 4
    return (
        border + left + right + (least_x if request.width else max(least_x, 2 * across + request.padding)),
        border + top + bottom + (least_y if request.height else max(least_y, 2 * down + request.padding)),
    )


def _compact_block(value: str, style: Style, contour: Contour, aspect: float) -> TextBlock:
    """The wrapping that needs the smallest diamond or oval of this aspect."""

    def reach(block: TextBlock) -> float:
        power = contour.value
        return float((block.width**power + (aspect * block.height) ** power) ** (1 / power))

    whole = label_block(value, style, None)
    em = label_font(style).size
    if whole.width <= 4 * em * aspect:
        return whole
    even_px = sqrt(whole.width * whole.height * aspect)  # the width of a block of that aspect, without rags
    widths = (max(whole.widest_word, round(even_px * tenths / 10)) for tenths in range(8, 18))
    return min((whole, *(label_block(value, style, width) for width in widths)), key=reach)


def _lack(need_x: float, need_y: float, room: Rect, contour: Contour, is_round: bool) -> tuple[float, float]:
    """How much wider and taller the room must get, at least."""
    power = contour.value
    if power == inf:
        lacks = (need_x - room.width, need_y - room.height)
        return (max(lacks),) * 2 if is_round else lacks
    aspect = 1 if is_round else _ASPECTS[contour]
    reach = (need_x**power + (aspect * need_y) ** power) ** (1 / power)
    if is_round:
        return (reach - min(room.width, room.height),) * 2
    if (
        min(room.width, room.height) > 0
        and (need_x / room.width) ** power + (need_y / room.height) ** power <= 1
    ):
        return 0, 0
    if room.height < reach / aspect - GRID_PX / 2 or room.height <= need_y:
        return 0, max(1, reach / aspect - GRID_PX / 2 - room.height)
    return max(1, need_x / (1 - (need_y / room.height) ** power) ** (1 / power) - room.width), 0


def _spacings(area: Rect, room: Rect, wrap_px: float) -> Style:
    half = (wrap_px + _EDITOR_INSET_PX) / 2
    drop = 2 * (room.centre.y - area.centre.y)
    lengths = {
        "spacingLeft": room.centre.x - half - area.x,
        "spacingRight": area.right - room.centre.x - half,
        "spacingTop": drop,
        "spacingBottom": -drop,
    }
    return {key: str(int(length)) for key, length in lengths.items() if length >= 1}


def wrap_keys(value: str, style: Style, most_em: float) -> Style:
    """The keys that wrap a label which has no shape around it; none if it is short enough."""
    if not value or "labelWidth" in style:
        return {}
    wrapping = style | {"whiteSpace": "wrap"}
    block = balanced_block(value, wrapping, most_em)
    if "whiteSpace" not in style and len(block.lines) == len(label_block(value, wrapping, None).lines):
        return {}
    return {"whiteSpace": "wrap", "labelWidth": str(ceil(block.width + WRAP_SLACK_PX))}
