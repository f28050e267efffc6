"""Lanes: bands of one level that share its ranks."""

from itertools import pairwise

from converter.geometry import Rect
from converter.layout.layered.graph import Item, Level, Part
from converter.layout.layered.solver import Gap
from converter.layout.model import CONTAINER_PADDING_PX, LINE_GAP_PX, TITLE_INDENT_PX, Size


def lane_breadths(part: Part) -> list[int]:
    frame = part.level.frame
    return [
        max(lane.title.width + 2 * TITLE_INDENT_PX, frame.turn(lane.size).width) for lane in part.level.lanes
    ]


def lane_padding(item: Item) -> int:
    return CONTAINER_PADDING_PX if item.box else LINE_GAP_PX


def lane_gaps(part: Part, runs: dict[Item, int], first_edge: int) -> list[Gap]:
    gaps = [(first_edge + band, first_edge + band + 1, px) for band, px in enumerate(lane_breadths(part))]
    for item, run in runs.items() if gaps else ():
        gaps.append((first_edge + item.band, run, lane_padding(item) + item.before))
        if item.band < len(part.level.lanes):
            gaps.append((run, first_edge + item.band + 1, lane_padding(item) + item.after))
    return gaps


def centre_in_lanes(items: list[Item], edges: list[int]) -> None:
    for band, (low, high) in enumerate(pairwise(edges)):
        if own := [item for item in items if item.band == band]:
            spare_before = min(item.x - item.before - lane_padding(item) for item in own) - low
            spare_after = high - max(item.x + item.after + lane_padding(item) for item in own)
            for item in own:
                item.x += (spare_after - spare_before) // 2


def lane_borders(level: Level) -> tuple[int, int, int, int]:
    """What lanes add around their content at the left, top, right and bottom."""
    if not level.lanes:
        return 0, 0, 0, 0
    head = max(lane.header_px for lane in level.lanes) + CONTAINER_PADDING_PX
    return (
        (head, 0, CONTAINER_PADDING_PX, 0) if level.frame.is_sideways else (0, head, 0, CONTAINER_PADDING_PX)
    )


def outer_size(part: Part) -> Size:
    left, top, right, bottom = lane_borders(part.level)
    return Size(left + part.size.width + right, top + part.size.height + bottom)


def lane_rects(level: Level) -> list[Rect]:
    """From the container's top left corner."""
    if not level.lanes:
        return []
    part = level.parts[0]
    left, top, _, _ = lane_borders(level)
    x, y, (width, height) = part.origin.x - left, part.origin.y - top, outer_size(part)
    return [
        Rect(x, y + low, width, high - low)
        if level.frame.is_sideways
        else Rect(x + low, y, high - low, height)
        for low, high in pairwise(part.lane_edges)
    ]
