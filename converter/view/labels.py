"""Where the editor sets a cell's text."""

from typing import Final

from converter.geometry import Point, Rect
from converter.shapes import figure_of
from converter.text import label_block
from converter.view.model import Label
from converter.view.numbers import setting
from converter.view.turning import centred, turned_point
from formats.drawio.document import Style

NO_OFFSET: Final = Point(0, 0)

_SPACING_PX: Final = 2  # on every side, unless the style has `spacing`
_EXTRA_TOP_PX: Final = 5  # the editor adds these two to text that is set at the top or the bottom
_EXTRA_BOTTOM_PX: Final = 1
_WRAP_ALLOWANCE_PX: Final = 2
_BORDERS_PX: Final = 2
_FILLING_OVERFLOWS: Final = ("fill", "width", "block")
# How much of the spare room lies before the text, and how many shape sizes away a caption is.
_SHARE_ACROSS: Final[dict[str | None, float]] = {"left": 0, "right": 1}
_SHARE_DOWN: Final[dict[str | None, float]] = {"top": 0, "bottom": 1}
_STEP_ACROSS: Final[dict[str | None, int]] = {"left": -1, "right": 1}
_STEP_DOWN: Final[dict[str | None, int]] = {"top": -1, "bottom": 1}


def is_caption(style: Style) -> bool:
    """Whether the label is set beside its shape and not in it."""
    return style.get("labelPosition") in _STEP_ACROSS or style.get("verticalLabelPosition") in _STEP_DOWN


def vertex_label(value: str, style: Style, rect: Rect, offset: Point = NO_OFFSET) -> Label | None:
    """The label of a vertex at `rect`, if it shows one. `style` is resolved and `value` filled."""
    if not value or style.get("noLabel") == "1":
        return None
    area = _label_area(style, rect).moved(*offset)
    runs_up = style.get("horizontal") == "0"
    frame = centred(area.centre, area.height, area.width) if runs_up else area
    if label_width := setting(style, "labelWidth"):
        step = _STEP_ACROSS.get(style.get("labelPosition"))
        share = _SHARE_ACROSS.get(style.get("align"), 0.5) if step is None else step < 0
        frame = Rect(frame.x - (label_width - frame.width) * share, frame.y, label_width, frame.height)
    label = _set_in(frame, value, style, keeps_width=bool(label_width), on_edge=False)
    if runs_up:
        _turn(label, -90, area.centre)
    if rotation_deg := setting(style, "rotation"):
        _turn(label, rotation_deg, rect.centre)
    return label


def edge_label(value: str, style: Style, anchor: Point, width: float = 0) -> Label | None:
    """The label of an edge at its place on the line. `width` is that of the edge's geometry."""
    if not value or style.get("noLabel") == "1":
        return None
    width = setting(style, "labelWidth", width)
    frame = Rect(anchor.x - width * _SHARE_ACROSS.get(style.get("align"), 0.5), anchor.y, width, 0)
    label = _set_in(frame, value, style, keeps_width=True, on_edge=True)
    if style.get("horizontal") == "0":
        _turn(label, -90, anchor)
    return label


def _label_area(style: Style, rect: Rect) -> Rect:
    if not is_caption(style):
        return figure_of(style, rect.width, rect.height).text_area.moved(rect.x, rect.y)
    across = _STEP_ACROSS.get(style.get("labelPosition"), 0)
    down = _STEP_DOWN.get(style.get("verticalLabelPosition"), 0)
    if style.get("horizontal") == "0":
        down = -down  # the editor swaps top and bottom for text that runs up
    return rect.moved(across * rect.width, down * rect.height)


def _set_in(frame: Rect, value: str, style: Style, *, keeps_width: bool, on_edge: bool) -> Label:
    """Spacing moves the point that the text is aligned to, and narrows the room around that point."""
    across = _SHARE_ACROSS.get(style.get("align"), 0.5)
    down = _SHARE_DOWN.get(style.get("verticalAlign"), 0.5)
    x, y, width, height = frame
    x += width * across
    y += height * down
    overflow = style.get("overflow")
    has_block_spacing = overflow == "block" and style.get("blockSpacing") == "1"
    if on_edge or overflow not in _FILLING_OVERFLOWS or has_block_spacing:
        left, top, right, bottom = _spacings(style)
        x += left * (1 - across) - right * across
        y += top * (1 - down) - bottom * down
        if not has_block_spacing:
            y += _EXTRA_TOP_PX if down == 0 else -_EXTRA_BOTTOM_PX if down == 1 else 0
        if not keeps_width and style.get("labelPosition") not in _STEP_ACROSS:
            width = max(0, width - left - right)
        if style.get("verticalLabelPosition") not in _STEP_DOWN:
            height = max(0, height - top - bottom)
    wraps = style.get("whiteSpace") == "wrap"
    is_html = wraps or style.get("html") == "1"
    filled = (width, height if overflow == "fill" else None)
    fills = is_html and overflow in _FILLING_OVERFLOWS and width > 0
    if wraps and not fills:
        width += _WRAP_ALLOWANCE_PX
    wrap_px = width - _BORDERS_PX * (style.get("labelBorderColor", "none") != "none")
    block = label_block(value, style, wrap_px if wraps else None, filled if fills else None)
    room = Rect(x - width * across, y - height * down, width, height)
    box = Rect(x - block.width * across, y - block.height * down, block.width, block.height)
    # Text that is cut off keeps its start, and loses its end.
    is_capped = overflow == "hidden" or (fills and (overflow == "width" or down == 0.5))
    if overflow == "fill" or (is_capped and 0 < height < block.height):
        box = box._replace(y=room.y)
    if overflow == "hidden" and is_html and 0 < width < block.width:
        box = box._replace(x=room.x)
    return Label(value, block, box, room)


def _spacings(style: Style) -> list[int]:
    """Left, top, right and bottom, in whole pixels as the editor reads them."""
    all_round = int(setting(style, "spacing", _SPACING_PX))
    keys = ("spacingLeft", "spacingTop", "spacingRight", "spacingBottom")
    return [all_round + int(setting(style, key)) if key in style else all_round for key in keys]


def _turn(label: Label, degrees: float, pivot: Point) -> None:
    before = label.box.centre
    after = turned_point(before, degrees, pivot)
    label.box = label.box.moved(after.x - before.x, after.y - before.y)
    label.room = label.room.moved(after.x - before.x, after.y - before.y)
    label.rotation_deg += degrees
