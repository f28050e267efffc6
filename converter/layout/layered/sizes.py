"""Grows nodes until their ports fit, and works out the room that each box takes in its layer."""

from typing import Final

from converter.geometry import Side, even
from converter.layout.layered.frame import Frame
from converter.layout.layered.graph import Item, Part
from converter.layout.model import LINE_GAP_PX, Size

CORNER_PX: Final = 8  # no port is nearer to a corner


def port_span(item: Item, side: Side) -> tuple[float, float]:
    """The stretch of a real side that suits ports, from the side's middle."""
    assert item.box is not None
    length = item.size.height if side % 2 else item.size.width
    start, stop = item.box.outline.spans[side]
    return (start - 0.5) * length, (stop - 0.5) * length


def spread(start: float, stop: float, count: int) -> list[int]:
    """Evenly within the stretch, yet never crowded."""
    pitch = max((stop - start) / (count + 1), LINE_GAP_PX)
    first = (start + stop - pitch * (count - 1)) / 2
    return [round(first + pitch * at) for at in range(count)]


def size_boxes(part: Part) -> None:
    frame = part.level.frame
    for item in part.items:
        if not (box := item.box):
            continue
        if not item.inner:
            _grow_for_ports(item, frame)
        breadth, depth = frame.turn(item.size)
        item.before = breadth // 2 + box.margins[frame.low]
        item.after = breadth // 2 + box.margins[frame.high] + item.loop_px
        item.above = depth // 2 + box.margins[frame.start]
        item.below = depth // 2 + box.margins[frame.end]
        if item.elbows:
            _place_side_ports(item, frame)


def length_for_ports(count: int) -> int:
    return even((count - 1) * LINE_GAP_PX + 2 * CORNER_PX)


def _grow_for_ports(item: Item, frame: Frame) -> None:
    assert item.box is not None
    counts = [(frame.start, len(item.ups)), (frame.end, len(item.downs))]
    if item.elbows:
        counts += [(side, sum(elbow.side is side for elbow in item.elbows)) for side in (frame.low, frame.high)]
    for side, count in counts:
        if count < 2:
            continue
        start, stop = item.box.outline.spans[side]
        needed = max(length_for_ports(count), even((count - 1) * LINE_GAP_PX / max(stop - start, 0.2)))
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
        for elbow, offset in zip(arriving + leaving, spread(start, stop, len(arriving + leaving)), strict=True):
            elbow.offset = offset


def _comes_down(elbow: Item) -> bool:
    """Whether the strand of an elbow or flank ends at the host from above."""
    step = (elbow.ups or elbow.downs)[0]
    return step.strand.lower is elbow.host
