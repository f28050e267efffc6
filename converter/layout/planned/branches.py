"""Spreads a tree to both sides of its root.

Each subtree has a level band of its own, and a node's children stand in one column. So the gap between
a node and its children holds only its own branches, which can neither cross nor touch anything else.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import Final, NamedTuple

from converter.geometry import Rect, Side
from converter.layout.model import Problem
from converter.layout.planned.family import Rects
from formats.plans import Branches

_LEAST_GAP_PX: Final = 20
_MAIN_GAP_PX: Final = 10  # more between main branches
_REACH_PER_RISE: Final = 0.16  # branches that climb far need a wider gap, or they would run together
_MOST_EXTRA_REACH_PX: Final = 160
_CLOUD_CLEARANCE: Final = 0.025  # of the height of all its siblings


class _Band(NamedTuple):
    """How far something reaches above and below its middle line."""

    above: int
    below: int


def place_branches(problem: Problem, plan: Branches) -> Rects:
    children = _children(problem, plan)
    if not children[None]:
        return {}
    # If the root was deleted by hand, the first main branch stands in for it.
    root, *orphans = children.pop(None)
    children[root] += orphans
    gap_px = max(_LEAST_GAP_PX, problem.node_gap_px // 2)
    bands: dict[str, _Band] = {}
    offsets: dict[str, list[int]] = {}
    for key, _ in reversed(plan.parents):
        if key in problem.boxes and key != root:
            half = (problem.boxes[key].size.height + 1) // 2
            offsets[key], band = _stacked(_cleared(problem, children[key], bands, gap_px), gap_px)
            bands[key] = _Band(max(half, band.above), max(half, band.below))

    width, height = problem.boxes[root].size
    rects = {root: Rect(-(width // 2), -(height // 2), width, height)}
    for way, mains in zip((1, -1), _sides(problem, root, children[root], bands, gap_px), strict=True):
        wider_px = gap_px + _MAIN_GAP_PX
        waiting = [(root, mains, _stacked(_cleared(problem, mains, bands, wider_px), wider_px)[0])]
        for parent, keys, rises in waiting:
            home = rects[parent]
            extra_px = min(_MOST_EXTRA_REACH_PX, _REACH_PER_RISE * max(map(abs, rises), default=0))
            reach_px = (
                max(problem.rank_gap_px, 2 * _LEAST_GAP_PX)
                + round(extra_px)
                + _MAIN_GAP_PX * (parent == root)
            )
            for key, rise in zip(keys, rises, strict=True):
                width, height = problem.boxes[key].size
                x = home.right + reach_px if way > 0 else home.x - reach_px - width
                rects[key] = Rect(x, home.y + home.height // 2 + rise - height // 2, width, height)
                waiting.append((key, children[key], offsets[key]))
    return {key: rect for key, rect in rects.items() if not problem.boxes[key].parent}


def _children(problem: Problem, plan: Branches) -> defaultdict[str | None, list[str]]:
    """Those of a node that was deleted by hand pass to its parent."""
    children: defaultdict[str | None, list[str]] = defaultdict(list)
    heirs: dict[str | None, str | None] = {None: None}
    for key, parent in plan.parents:
        heirs[key] = key if key in problem.boxes else heirs[parent]
        if key in problem.boxes:
            children[heirs[parent]].append(key)
    return children


def _cleared(problem: Problem, siblings: Sequence[str], bands: dict[str, _Band], gap_px: int) -> list[_Band]:
    """A branch runs on into the bounds of a cloud. If it is steep, it gets there well above or below it."""
    clear_px = round(_CLOUD_CLEARANCE * sum(sum(bands[key]) + gap_px for key in siblings))
    boxes = map(problem.boxes.__getitem__, siblings)
    return [
        _Band(*(max(px, clear_px) for px in bands[box.id]))
        if box.outline.inset(Side.LEFT, 0.5, *box.size) > 1
        else bands[box.id]
        for box in boxes
    ]


def _stacked(bands: Sequence[_Band], gap_px: int) -> tuple[list[int], _Band]:
    """The middle line of each, from midway between the first and the last; and the band of them all."""
    if not bands:
        return [], _Band(0, 0)
    bottoms = accumulate(above + below + gap_px for above, below in bands)
    middles = [bottom - gap_px - band.below for bottom, band in zip(bottoms, bands, strict=True)]
    centre = (middles[0] + middles[-1]) // 2
    return [middle - centre for middle in middles], _Band(centre, middles[-1] + bands[-1].below - centre)


def _sides(
    problem: Problem, root: str, mains: Sequence[str], bands: dict[str, _Band], gap_px: int
) -> tuple[list[str], list[str]]:
    """The first branches go right and the rest left, so that both sides are about as tall.

    Once a person has placed anything, each branch keeps its side.
    """
    heights = {key: sum(bands[key]) + gap_px for key in mains}
    centre = problem.boxes[root].previous
    if centre and any(box.pin for box in problem.boxes.values()):
        was_left = {key: at.x < centre.x for key in mains if (at := problem.boxes[key].previous)}
        totals = [
            sum(heights[key] for key, side in was_left.items() if side == left) for left in (False, True)
        ]
        sides: tuple[list[str], list[str]] = [], []
        for key in mains:
            sides[was_left.get(key, totals[1] < totals[0])].append(key)
        return sides
    running = list(accumulate(heights.values(), initial=0))
    count = min(reversed(range(len(running))), key=lambda count: abs(2 * running[count] - running[-1]))
    return list(mains[:count]), list(mains[count:])
