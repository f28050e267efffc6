"""Lengthens the bars of forks and joins, so that their lines run straight."""

from typing import Final

from converter.geometry import even
from converter.layout.layered.graph import Item, Part
from converter.layout.layered.lanes import lane_padding
from converter.layout.layered.sizes import measure
from converter.layout.model import CLEARANCE_PX, Size

_OVERHANG_PX: Final = 20


def lengthen_bars(part: Part) -> None:
    """Requires: the part is placed across. A bar takes only room that is free, so nothing else moves."""
    frame = part.level.frame
    for layer in part.layers:
        for pos, bar in enumerate(layer):
            if not bar.is_bar:
                continue
            breadth, depth = frame.turn(bar.size)
            if breadth < depth or bar.loop_px:
                continue
            lowest, highest = _free_stretch(part, layer, pos)
            ends = [*(step.upper.x for step in bar.ups), *(step.lower.x for step in bar.downs)]
            low = min(bar.x - breadth // 2, max(min(ends, default=bar.x) - _OVERHANG_PX, lowest))
            high = max(bar.x + breadth // 2, min(max(ends, default=bar.x) + _OVERHANG_PX, highest))
            length = even(high - low - 1)
            bar.x, bar.size = low + length // 2, frame.turn(Size(length, depth))
            measure(bar, frame)


def _free_stretch(part: Part, layer: list[Item], pos: int) -> tuple[int, int]:
    bar, frame = layer[pos], part.level.frame
    assert bar.box is not None
    low = min(item.x - item.before for item in part.items)
    high = max(item.x + item.after for item in part.items)
    if pos:
        low = layer[pos - 1].x + layer[pos - 1].after + CLEARANCE_PX
    if layer[pos + 1 :]:
        high = layer[pos + 1].x - layer[pos + 1].before - CLEARANCE_PX
    if part.level.lanes:
        low = max(low, part.lane_edges[bar.band] + lane_padding(bar))
        if bar.band < len(part.level.lanes):
            high = min(high, part.lane_edges[bar.band + 1] - lane_padding(bar))
    return low + bar.box.margins[frame.low], high - bar.box.margins[frame.high]
