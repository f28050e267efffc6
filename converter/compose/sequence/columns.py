"""Where the lifelines stand: as close as their heads and all the texts between them allow."""

from collections import Counter
from itertools import accumulate, pairwise
from typing import Final

from converter.compose.cells import node_id
from converter.compose.sequence.nudges import Nudges
from converter.compose.sequence.plot import Piece, Plot
from converter.compose.sequence.sizes import BAR_PX, FRAME_PAD_PX, LOOP_PX, NOTE_OVERHANG_PX, Head, Sizes
from converter.compose.sizing import on_grid
from converter.merge.ordering import in_saved_order
from formats.sequence import Activation, Closing, Divider, Message, Note, Opening, Placement

BOX_PAD_PX: Final = 10
_HEAD_GAP_PX: Final = 40
_LEAST_HEAD_GAP_PX: Final = 20
_LEAST_GAP_PX: Final = 100
_CLEAR_PX: Final = 12  # between a lifeline and a text that belongs to its neighbour

_Needs = dict[tuple[int, int], float]
"""The least distance between two columns, by their numbers."""


def place_columns(plot: Plot, heads: dict[str, Head], sizes: Sizes, nudges: Nudges) -> dict[str, float]:
    """The x of each participant's line, from left to right."""
    saved = {name: rect.centre.x for name in heads if (rect := nudges.saved_rect(node_id(name)))}
    pinned = {name for name in saved if nudges.dragged(node_id(name))}
    order = _order(list(heads), saved, pinned)
    extents = _extents(plot, heads, sizes)
    asked_px = plot.diagram.head_gap_px
    gap_px = (
        _HEAD_GAP_PX
        if asked_px is None
        else max(asked_px, _LEAST_HEAD_GAP_PX + 2 * BOX_PAD_PX * bool(plot.boxes))
    )
    gaps = [max(_LEAST_GAP_PX, extents[a][1] + extents[b][0] + gap_px) for a, b in pairwise(order)]
    _widen(gaps, _needs(plot, {name: number for number, name in enumerate(order)}, heads, sizes))
    gaps = [on_grid(gap) for gap in gaps]
    if pinned:
        return _around_pins(order, gaps, heads, saved, pinned)
    first_x = on_grid(extents[order[0]][0] + 2 * BOX_PAD_PX) if order else 0
    return dict(zip(order, accumulate(gaps, initial=first_x), strict=False))


def _order(names: list[str], saved: dict[str, float], pinned: set[str]) -> list[str]:
    """Those that were dragged keep their turn, and the others fill the rest as the source says."""
    others = (name for name in names if name not in pinned)
    slots = in_saved_order(dict.fromkeys(names), sorted(saved, key=saved.__getitem__))
    return [name if name in pinned else next(others) for name in slots]


def _extents(plot: Plot, heads: dict[str, Head], sizes: Sizes) -> dict[str, list[float]]:
    """How far each head reaches to the left and the right, with its share of a box's long title."""
    extents = {name: [head.extent, head.extent] for name, head in heads.items()}
    for cell_id, box in plot.boxes.items():
        spare_px = max(
            0, sizes.text(cell_id, box).width - sum(2 * heads[name].extent for name in box.members)
        )
        extents[box.members[0]][0] += spare_px / 2
        extents[box.members[-1]][1] += spare_px / 2
    return extents


def _needs(plot: Plot, column: dict[str, int], heads: dict[str, Head], sizes: Sizes) -> _Needs:
    needs: _Needs = {}
    depths: Counter[int] = Counter()
    frames: list[tuple[list[int], list[float]]] = []  # the columns in each, and the widths of its conditions

    def need(left: int, right: int, px: float) -> None:
        if left >= 0 and right < len(column):
            bars_px = BAR_PX / 2 * (depths[left] + 2)  # one may start with this very step
            needs[left, right] = max(needs.get((left, right), 0), px + bars_px)

    for cell_id, step in plot.steps:
        touched: list[int] = []
        clear_px = _CLEAR_PX + FRAME_PAD_PX * len(frames)
        match step:
            case Message():
                touched = left, right = sorted((column[step.source], column[step.target]))
                width = sizes.text(cell_id, step).width
                if left == right:
                    need(left, left + 1, LOOP_PX + width + 6 + clear_px)
                else:
                    head_px = heads[step.target].extent if step.creates else 0
                    need(left, right, width + 2 * sizes.label_pad_px(cell_id) + head_px)
            case Note():
                touched = sorted(column[name] for name in step.participants)
                left, right, width = touched[0], touched[-1], sizes.note(cell_id, step)[0]
                if left < right:
                    need(left, right, width - 2 * NOTE_OVERHANG_PX)
                reach_px = width / 2 if step.placement is Placement.OVER else width + _CLEAR_PX
                if left == right and step.placement is not Placement.RIGHT:
                    need(left - 1, left, reach_px + clear_px)
                if left == right and step.placement is not Placement.LEFT:
                    need(left, left + 1, reach_px + clear_px)
            case Activation():
                depths[column[step.participant]] += 1 if step.starts else -1
            case Opening():
                frames.append(([], [sizes.text(Piece.GUARD.of(cell_id), step).width]))
            case Divider():
                frames[-1][1].append(sizes.text(cell_id, step).width)
            case Closing():
                inside, widths = frames.pop()
                if inside:
                    touched = left, right = [min(inside), max(inside)]
                    width = sizes.tab(cell_id)[0] + max(widths)
                    need(left, max(right, left + 1), width - 2 * NOTE_OVERHANG_PX if left < right else width)
        if frames:
            frames[-1][0].extend(touched)
    return needs


def _widen(gaps: list[float], needs: _Needs) -> None:
    """Short spans come first, as what they take often serves the long ones. A shortfall is shared evenly."""
    for (left, right), px in sorted(needs.items(), key=lambda need: (need[0][1] - need[0][0], need[0])):
        count = right - left
        if px > count * _LEAST_GAP_PX and (short_px := px - sum(gaps[left:right])) > 0:
            gaps[left:right] = [gap + short_px / count for gap in gaps[left:right]]


def _around_pins(
    order: list[str], gaps: list[float], heads: dict[str, Head], saved: dict[str, float], pinned: set[str]
) -> dict[str, float]:
    """The others stay where they were, unless they need more room. A pin gives way only to a new head."""
    pairs = list(pairwise(order))
    least = [heads[a].extent + heads[b].extent + _LEAST_HEAD_GAP_PX for a, b in pairs]
    for number, (a, b) in enumerate(pairs):
        if pinned & {a, b} and a in saved and b in saved and saved[a] <= saved[b]:
            gaps[number] = min(gaps[number], saved[b] - saved[a])  # texts wrap to what a person left them
            least[number] = min(least[number], gaps[number])
    xs = {order[0]: saved.get(order[0], min(saved.values()))}
    for (a, b), gap in zip(pairs, gaps, strict=True):
        xs[b] = saved[b] if b in pinned else max(xs[a] + gap, saved.get(b, xs[a]))
    for (a, b), gap in zip(reversed(pairs), reversed(gaps), strict=True):
        if a not in pinned:
            xs[a] = min(xs[a], xs[b] - gap)
    for (a, b), gap in zip(pairs, least, strict=True):
        xs[b] = max(xs[b], xs[a] + gap)
    return xs
