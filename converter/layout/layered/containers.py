"""Arranges the parts of a level, and fits a container around them with its title clear of lines."""

from itertools import pairwise
from typing import Final

from converter.geometry import Point, Side, even
from converter.layout.layered.graph import Item, Kind, Level
from converter.layout.layered.lanes import lane_borders, outer_size
from converter.layout.layered.sizes import length_for_ports
from converter.layout.model import CONTAINER_PADDING_PX, TITLE_INDENT_PX, Box, Size
from converter.layout.packing import extent, line_up, pack
from formats.diagram import Direction

_TITLE_CLEARANCE_PX: Final = 8
_MOST_IN_LINE: Final = 3
_MOST_IN_ASKED_LINE: Final = 8
_OUT_OF_PLACE_PX: Final = 60  # a container widens this much more to keep its title at the left
_MOST_FOR_SYMMETRY_PX: Final = 50


def pack_loose_parts(level: Level, gap_px: int, container: Box | None) -> None:
    """Set the origins, from (0, 0), of the parts that have no gates."""
    loose = [part for part in level.parts if part is not level.wired]
    sizes = [outer_size(part) for part in loose]
    if container and container.direction and len(loose) <= _MOST_IN_ASKED_LINE and not level.strands:
        origins = line_up(sizes, gap_px, container.direction)
    elif container and len(loose) <= _MOST_IN_LINE:
        origins = line_up(sizes, gap_px, Direction.DOWN if level.frame.is_sideways else Direction.RIGHT)
    else:
        origins = pack(sizes, gap_px)
    left, top, _, _ = lane_borders(level)
    for part, origin in zip(loose, origins, strict=True):
        part.origin = Point(origin.x + left, origin.y + top)
    level.loose_size = extent(sizes, origins)


def _set_beside_wired(level: Level, gap_px: int) -> Size:
    """Move the loose parts out of the gates' way, and return the size of the whole content."""
    loose = level.loose_size
    if not (wired := level.wired):
        return loose
    size = outer_size(wired)
    dx, dy = (0, size.height + gap_px) if level.gates[0].side % 2 else (size.width + gap_px, 0)
    for part in level.parts:
        part.origin = Point(part.origin.x + dx, part.origin.y + dy)
    wired.origin = Point(*lane_borders(level)[:2])
    return extent([size, loose], [Point(0, 0), Point(dx, dy)]) if len(level.parts) > 1 else size


def fit_container(item: Item, gap_px: int, is_in_sideways_flow: bool) -> int:
    """Size the container, place its parts and gates in it, and return its title's indent."""
    box, level = item.box, item.inner
    assert box is not None and level is not None
    content = _set_beside_wired(level, gap_px)
    _locate_gates(level)
    lines = sorted(gate.offset for gate in level.gates if gate.side is Side.TOP)
    if level.is_elastic and not level.frame.is_sideways:
        left, width = level.lead_px, item.size.width
    else:
        left, width = pad_width(item, content.width, lines, not is_in_sideways_flow)
    if level.is_elastic and level.frame.is_sideways:
        top, height = level.lead_px, item.size.height
    else:
        top, height = pad_height(item, content.height, is_in_sideways_flow)
    for part in level.parts:
        part.origin = Point(part.origin.x + left, part.origin.y + top)
    for gate in level.gates:
        gate.offset += top if gate.side % 2 else left
    item.size = Size(width, height)
    return title_indent(box.title.width, [left + x for x in lines], width)


def pad_height(item: Item, content_px: int, has_ports_along: bool) -> tuple[int, int]:
    """The room above a container's content, and its height."""
    assert item.box is not None
    header = item.box.header_px
    height = even(
        max(
            content_px + 2 * CONTAINER_PADDING_PX + header,
            item.size.height,
            _for_ports(item) * has_ports_along,
        )
    )
    return (header + height - content_px) // 2, height


def pad_width(item: Item, content_px: int, lines: list[int], has_ports_along: bool) -> tuple[int, int]:
    """The room left of a container's content, and its width. `lines` enter the content from above."""
    assert item.box is not None
    title_px = item.box.title.width
    least = max(title_px + 2 * TITLE_INDENT_PX, item.size.width, _for_ports(item) * has_ports_along)
    left = right = max(CONTAINER_PADDING_PX, (least - content_px + 1) // 2)
    if lines and title_px:
        needed = TITLE_INDENT_PX + title_px + _TITLE_CLEARANCE_PX
        more_left, more_right = needed - left - lines[0], needed - right - (content_px - lines[-1])
        fits_between = _gap_for_title(title_px, lines) is not None
        if more_left <= _OUT_OF_PLACE_PX + (0 if fits_between else max(more_right, 0)):
            left += max(more_left, 0)
            # Content that is only a little off centre looks like a mistake.
            is_slight = left - CONTAINER_PADDING_PX <= _MOST_FOR_SYMMETRY_PX
            right = left if is_slight else max(CONTAINER_PADDING_PX, least - left - content_px)
        elif not fits_between:
            right += max(more_right, 0)
    return left, even(left + content_px + right)


def _for_ports(item: Item) -> int:
    return length_for_ports(max(len(item.ups), len(item.downs)))


def title_indent(title_px: int, lines: list[int], width: int) -> int:
    """At the left if it fits there; else between two lines, or at the right."""
    if not lines or lines[0] >= TITLE_INDENT_PX + title_px + _TITLE_CLEARANCE_PX or not title_px:
        return TITLE_INDENT_PX
    return _gap_for_title(title_px, lines) or width - TITLE_INDENT_PX - title_px


def _gap_for_title(title_px: int, lines: list[int]) -> int | None:
    roomy = ((low, high) for low, high in pairwise(lines) if high - low >= title_px + 2 * _TITLE_CLEARANCE_PX)
    return next(((low + high - title_px) // 2 for low, high in roomy), None)


def _locate_gates(level: Level) -> None:
    if not (part := level.wired):
        return
    for strand in part.strands:
        for gate, end in ((strand.upper, 0), (strand.lower, -1)):
            if gate.kind is Kind.GATE or gate.kind is Kind.FLANK:
                gate.offset = int(part.to_real(*strand.points[end])[gate.side % 2])
