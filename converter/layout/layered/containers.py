"""Arranges the parts of a level, and fits a container around them with its title clear of lines."""

from itertools import pairwise
from typing import Final

from converter.geometry import Point, Rect, Side, even
from converter.layout.layered.graph import Item, Kind, Level, Part
from converter.layout.layered.sizes import length_for_ports
from converter.layout.model import CONTAINER_PADDING_PX, TITLE_INDENT_PX, Size
from converter.layout.packing import extent, line_up, pack
from formats.diagram import Direction

_TITLE_CLEARANCE_PX: Final = 8
_MOST_IN_LINE: Final = 3
_MOST_IN_ASKED_LINE: Final = 8
_OUT_OF_PLACE_PX: Final = 60  # a container widens this much more to keep its title at the left
_MOST_FOR_SYMMETRY_PX: Final = 50


def arrange_parts(level: Level, gap_px: int, direction: Direction | None, is_page: bool) -> Size:
    """Set the parts' origins from (0, 0), and return the size of them all."""
    loose = [part for part in level.parts if part is not level.wired]
    sizes = [_outer_size(part) for part in loose]
    if direction and len(loose) <= _MOST_IN_ASKED_LINE and not level.strands:
        origins = line_up(sizes, gap_px, direction)
    elif not is_page and len(loose) <= _MOST_IN_LINE:
        origins = line_up(sizes, gap_px, Direction.DOWN if level.frame.is_sideways else Direction.RIGHT)
    else:
        origins = pack(sizes, gap_px)
    if wired := level.wired:
        size = _outer_size(wired)
        dx, dy = (0, size.height + gap_px) if level.gates[0].side % 2 else (size.width + gap_px, 0)
        loose, sizes = [wired, *loose], [size, *sizes]
        origins = [Point(0, 0), *(Point(x + dx, y + dy) for x, y in origins)]
    for part, origin in zip(loose, origins, strict=True):
        left, top, _, _ = _lane_borders(level)
        part.origin = Point(origin.x + left, origin.y + top)
    return extent(sizes, origins)


def _lane_borders(level: Level) -> tuple[int, int, int, int]:
    """What lanes add around their content at the left, top, right and bottom."""
    if not level.lanes:
        return 0, 0, 0, 0
    head = max(lane.header_px for lane in level.lanes) + CONTAINER_PADDING_PX
    return (head, 0, CONTAINER_PADDING_PX, 0) if level.frame.is_sideways else (0, head, 0, CONTAINER_PADDING_PX)


def _outer_size(part: Part) -> Size:
    left, top, right, bottom = _lane_borders(part.level)
    return Size(left + part.size.width + right, top + part.size.height + bottom)


def lane_rects(level: Level) -> list[Rect]:
    """From the container's top left corner."""
    if not level.lanes:
        return []
    part = level.parts[0]
    left, top, _, _ = _lane_borders(level)
    x, y, (width, height) = part.origin.x - left, part.origin.y - top, _outer_size(part)
    return [
        Rect(x, y + low, width, high - low) if level.frame.is_sideways else Rect(x + low, y, high - low, height)
        for low, high in pairwise(part.lane_edges)
    ]


def fit_container(item: Item, content: Size, is_in_sideways_flow: bool) -> int:
    """Size the container, place its parts and gates in it, and return its title's indent."""
    box, level = item.box, item.inner
    assert box is not None and level is not None
    ports_px = length_for_ports(max(len(item.ups), len(item.downs)))
    width = max(content.width + 2 * CONTAINER_PADDING_PX, box.title.width + 2 * TITLE_INDENT_PX, item.size.width)
    height = max(content.height + 2 * CONTAINER_PADDING_PX + box.header_px, item.size.height)
    width, height = (width, max(height, ports_px)) if is_in_sideways_flow else (max(width, ports_px), height)
    left, top = (width - content.width) // 2, (box.header_px + height - content.height) // 2
    _locate_gates(level)
    lines = sorted(left + gate.offset for gate in level.gates if gate.side is Side.TOP)
    indent = TITLE_INDENT_PX
    if lines and box.title.width:
        indent, more_left, more_right = _dodge(box.title.width, lines, width)
        right = width - left - content.width
        left += more_left
        width = left + content.width + right + more_right
        if more_left or more_right:
            width, left = _balanced(left, content.width, width, more_left > 0)
    for part in level.parts:
        part.origin = Point(part.origin.x + left, part.origin.y + top)
    for gate in level.gates:
        gate.offset += top if gate.side % 2 else left
    item.size = Size(even(width), even(height))
    return indent


def _locate_gates(level: Level) -> None:
    if not (part := level.wired):
        return
    for strand in part.strands:
        for gate, end in ((strand.upper, 0), (strand.lower, -1)):
            if gate.kind is Kind.GATE or gate.kind is Kind.FLANK:
                gate.offset = int(part.to_real(*strand.points[end])[gate.side % 2])


def _dodge(title_px: int, lines: list[int], width: int) -> tuple[int, int, int]:
    """The title's indent, and how much the container must widen at the left and at the right for it."""
    needed = title_px + _TITLE_CLEARANCE_PX
    more_left = max(0, TITLE_INDENT_PX + needed - lines[0])
    more_right = max(0, lines[-1] + needed + TITLE_INDENT_PX - width)
    if more_left <= _OUT_OF_PLACE_PX:
        return TITLE_INDENT_PX, more_left, 0
    for low, high in pairwise(lines):
        if high - low >= needed + _TITLE_CLEARANCE_PX:
            return (low + high - title_px) // 2, 0, 0
    if more_left <= more_right + _OUT_OF_PLACE_PX:
        return TITLE_INDENT_PX, more_left, 0
    return width + more_right - TITLE_INDENT_PX - title_px, 0, more_right


def _balanced(left: int, content_px: int, width: int, is_title_left: bool) -> tuple[int, int]:
    """Width and left padding. Content that is only a little off centre looks like a mistake."""
    right = width - left - content_px
    if not is_title_left:
        return width, left
    if left - CONTAINER_PADDING_PX <= _MOST_FOR_SYMMETRY_PX:
        return left + content_px + max(left, right), left
    return left + content_px + CONTAINER_PADDING_PX, left
