"""Stacks layers and channels along the flow, and traces each strand through them."""

from typing import Final

from converter.geometry import Side
from converter.layout.layered.frame import Frame
from converter.layout.layered.graph import Item, Kind, Layer, Part, Step, Strand
from converter.layout.layered.ports import assign_ports
from converter.layout.layered.tracks import assign_tracks
from converter.layout.model import CLEARANCE_PX

_TRACK_GAP_PX: Final = 10
_LABEL_CLEARANCE_PX: Final = 10
_BARE_LINE_PX: Final = 16  # that shows between a label and a box


def stack_layers(part: Part, rank_gap_px: int) -> None:
    """Requires: items have their x. Ensures: they have their y, strands points, and the part a depth."""
    track_ys: dict[Step, int] = {}
    y = 0
    none: Layer = []
    for upper, lower in zip([none, *part.layers], [*part.layers, none], strict=True):
        steps = assign_ports(upper, lower, part.level.frame)
        first_track, height = _channel(upper, lower, assign_tracks(steps), rank_gap_px, part.level.frame.end)
        track_ys.update(dict.fromkeys(steps, y + first_track))
        y = _place_layer(lower, y + height, part.level.frame)
        if lower and all(item.kind is Kind.LINE for item in lower):  # links were asked to be longer
            y += rank_gap_px
    part.depth = y
    for strand in part.strands:
        strand.points = _trace(strand, track_ys, part.level.frame)


def _clearance(layer: Layer, side: Side) -> int:
    """Between a layer and the nearest track. Beyond a part's first and last boxes lies padding."""
    if legs_px := [item.end_room(side).leg_px for item in layer if item.box]:
        return max(legs_px)
    return 0 if all(item.kind is Kind.GATE for item in layer) else _LABEL_CLEARANCE_PX


def _channel(upper: Layer, lower: Layer, tracks: int, rank_gap_px: int, side: Side) -> tuple[int, int]:
    """The distance to a channel's first track, and its height."""
    above, below = _clearance(upper, side), _clearance(lower, side)
    needed = above + (tracks - 1) * _TRACK_GAP_PX + below if tracks else 0
    if min(above, below) >= CLEARANCE_PX:
        usual = rank_gap_px
    else:
        usual = max(_BARE_LINE_PX, rank_gap_px // 2) if above and below else 0
    if upper and lower:
        usual += max(above - CLEARANCE_PX, 0) + max(below - CLEARANCE_PX, 0)
    height = max(needed, usual)
    return above + (height - needed) // 2, height


def _place_layer(layer: Layer, top: int, frame: Frame) -> int:
    """Nodes share a centre line. Beside taller containers, it moves to the end where they are linked."""
    row = [item for item in layer if not item.inner]
    above, below = max((item.above for item in row), default=0), max((item.below for item in row), default=0)
    depth = max([above + below] + [item.above + item.below for item in layer if item.inner])
    loops_px = max((item.end_loop_px for item in row), default=0)
    top += loops_px * frame.is_backwards
    y = top + above
    if spare := depth - above - below:
        ups = sum(len(item.ups) for item in row if item.box)
        downs = sum(len(item.downs) for item in row if item.box)
        y += 0 if ups and not downs else spare if downs and not ups else spare // 2
    for item in layer:
        item.y = top + item.above if item.inner else y
    return top + depth + loops_px * (not frame.is_backwards)


def _trace(strand: Strand, track_ys: dict[Step, int], frame: Frame) -> list[tuple[int, int]]:
    if not strand.steps:
        return [_side_port(end, frame) for end in (strand.upper, strand.lower) if end.host]
    first, last = strand.steps[0], strand.steps[-1]
    points = _end(first.upper, first.top_x, first.upper.y + first.upper.below, frame)
    for step in strand.steps:
        x = step.top_x
        for track, stop in step.turns:
            y = track_ys[step] + track * _TRACK_GAP_PX
            points += ((x, y), (stop, y))
            x = stop
    points += _end(last.lower, last.bottom_x, last.lower.y - last.lower.above, frame)[::-1]
    return points[first.upper.kind is Kind.FLANK : len(points) - (last.lower.kind is Kind.FLANK)]


def _end(item: Item, x: int, y: int, frame: Frame) -> list[tuple[int, int]]:
    if item.kind is Kind.ELBOW:
        port = _side_port(item, frame)
        return [port, (x, port[1])]
    return [] if item.kind is Kind.FLANK else [(x, y)]


def _side_port(elbow: Item, frame: Frame) -> tuple[int, int]:
    host = elbow.host
    assert host is not None
    return host.x - host.before if elbow.side is frame.low else host.x + host.after, host.y + elbow.offset
