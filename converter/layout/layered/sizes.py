"""Grows nodes until their ports fit, and works out the room that each box takes in its layer."""

from typing import Final

from converter.geometry import Outline, Side, even
from converter.layout.layered.frame import Frame
from converter.layout.layered.graph import Item, Kind, Part
from converter.layout.model import LINE_GAP_PX, Size

_CORNER_PX: Final = 8
_MOST_BESIDE_MAIN: Final = 2
_MOST_STRETCH: Final = 1.6


def port_span(item: Item, side: Side) -> tuple[float, float]:
    """The stretch of a real side that suits ports, from the side's middle."""
    assert item.box is not None
    length = item.size.height if side % 2 else item.size.width
    start, stop = item.box.outline.spans[side]
    return (start - 0.5) * length, (stop - 0.5) * length


def spread(start: float, stop: float, count: int, gap_px: int) -> list[int]:
    """Evenly within the stretch, yet never crowded."""
    pitch = max((stop - start) / (count + 1), gap_px)
    first = (start + stop - pitch * (count - 1)) / 2
    return [round(first + pitch * at) for at in range(count)]


def size_boxes(part: Part) -> None:
    frame = part.level.frame
    rows = [[item for item in layer if item.kind is Kind.NODE] for layer in part.layers]
    for row in rows:
        for item in row:
            _grow_for_ports(item, frame)
        _match(row, int(not frame.is_sideways))
    alone = [
        row[0]
        for row, layer in zip(rows, part.layers, strict=True)
        if sum(bool(i.box) for i in layer) == 1 and row
    ]
    _match(alone, int(frame.is_sideways))
    for item in part.items:
        if item.box:
            measure(item, frame)
            item.entry_px, item.exit_px = (
                round(sum(port_span(item, side)) / 2) for side in (frame.start, frame.end)
            )
        if item.elbows:
            _place_side_ports(item, frame)


def measure(item: Item, frame: Frame) -> None:
    assert item.box is not None
    breadth, depth = frame.turn(item.size)
    margins = item.box.margins
    item.before = breadth // 2 + margins[frame.low]
    item.after = breadth // 2 + margins[frame.high] + item.loop_px
    item.above = depth // 2 + margins[frame.start]
    item.below = depth // 2 + margins[frame.end]


def _match(nodes: list[Item], axis: int) -> None:
    """Give like shapes of nearly one width (axis 0) or height the same, where that takes no more room."""
    if len(nodes) < 2:
        return
    longest: dict[Outline, int] = {}
    for item in sorted(nodes, key=lambda item: -item.size[axis]):
        if item.box and item.box.is_stretchable:
            length = longest.get(item.box.outline, 0)
            if not length or length > item.size[axis] * _MOST_STRETCH:
                length = longest[item.box.outline] = item.size[axis]
            item.size = Size(item.size.width, length) if axis else Size(length, item.size.height)


def length_for_ports(count: int, gap_px: int = LINE_GAP_PX) -> int:
    return even((count - 1) * gap_px + 2 * corner_px(gap_px))


def corner_px(gap_px: int) -> int:
    """How near to a corner a port may be."""
    return max(_CORNER_PX, gap_px // 2)


def _places_needed(leads: list[bool]) -> int:
    """The main path takes the middle of a face, even if the other ports then all lie to one side of it."""
    if len(leads) > _MOST_BESIDE_MAIN + 1 or True not in leads:
        return len(leads)
    return 2 * max(leads.index(True), leads[::-1].index(True)) + 1


def _grow_for_ports(item: Item, frame: Frame) -> None:
    if len(item.ups) < 2 and len(item.downs) < 2 and len(item.elbows) < 2:
        return
    assert item.box is not None
    counts = [
        (frame.start, _places_needed([step.strand.leads_up for step in item.ups])),
        (frame.end, _places_needed([step.strand.leads_down for step in item.downs])),
    ]
    if item.elbows:
        counts += [
            (side, sum(elbow.side is side for elbow in item.elbows)) for side in (frame.low, frame.high)
        ]
    for side, count in counts:
        if count < 2:
            continue
        start, stop = item.box.outline.spans[side]
        gap_px = item.end_room(side).gap_px
        needed = even((count - 1) * gap_px / max(stop - start, 0.2))
        if not (item.box.outline.has_tips and item.box.outline.keeps_aspect):  # a dot has no corners
            needed = max(needed, length_for_ports(count, gap_px))
        width, height = item.size
        growth = needed / max(height if side % 2 else width, 1)
        if growth > 1 and item.box.outline.keeps_aspect:
            item.size = Size(even(width * growth), even(height * growth))
        elif growth > 1:
            item.size = Size(width, needed) if side % 2 else Size(needed, height)


def _place_side_ports(item: Item, frame: Frame) -> None:
    """`elbows` run from the outside in, and outer strands must pass round inner ones."""
    for side in (frame.low, frame.high):
        arriving = [elbow for elbow in reversed(item.elbows) if elbow.side is side and _comes_down(elbow)]
        leaving = [elbow for elbow in item.elbows if elbow.side is side and not _comes_down(elbow)]
        start, stop = port_span(item, side)
        if frame.is_backwards:
            start, stop = -stop, -start
        offsets = spread(start, stop, len(arriving + leaving), item.end_room(side).gap_px)
        for elbow, offset in zip(arriving + leaving, offsets, strict=True):
            elbow.offset = offset


def _comes_down(elbow: Item) -> bool:
    """Whether the strand of an elbow or flank ends at the host from above."""
    step = (elbow.ups or elbow.downs)[0]
    return step.strand.lower is elbow.host
