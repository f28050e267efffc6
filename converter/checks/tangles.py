"""Checks on edges against each other: shared stretches, crossings and bends.

Level and upright stretches are swept, so the time does not grow with the number of crossings.
"""

import math
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Final, NamedTuple

from converter.checks.findings import Finding
from converter.checks.meter import TooDenseError
from converter.checks.scene import Scene, Stretch, Wire
from formats.diagnostics import counted
from formats.drawio.document import ROLE_KEY, Role

_SHARED_WITHIN_PX: Final = 2
_SHARED_LENGTH_PX: Final = 10
_PARALLEL_SLOPE: Final = 0.05
_SLANT_PX: Final = 0.5  # a stretch that strays less than this is level or upright
_BUNDLE_NEIGHBOURS: Final = 16  # comparing all the lines of a thick bundle would add time but no news
_OPEN, _PROBE, _CLOSE = 2, 1, 0  # at one x, so that ends that only touch do not cross


class _Run(NamedTuple):
    """A level stretch, or an upright one with x and y swapped."""

    low: float
    high: float
    across: float
    wire: Wire


class _Crossings(NamedTuple):
    total: int
    example: tuple[Wire, Wire] | None
    is_complete: bool = True  # else `total` is only a lower bound


def shared_stretches(scene: Scene) -> Iterator[Finding]:
    level, upright, slanted = _by_direction(scene.stretches)
    lengths: dict[tuple[Wire, Wire], float] = defaultdict(float)
    for a, b, length_px in (*_shared_runs(level), *_shared_runs(upright), *_shared_slants(scene, slanted)):
        if _bundle(a) is not _bundle(b):
            lengths[(a, b) if a.order < b.order else (b, a)] += length_px
    for (a, b), length_px in sorted(lengths.items(), key=lambda item: (item[0][0].order, item[0][1].order)):
        if length_px > _SHARED_LENGTH_PX and not _is_fork(a, b):
            message = "{0} cannot be told from {1} for {length_px} px"
            yield Finding(message, (b.edge.cell, a.edge.cell), {"length_px": round(length_px)})


def describe_crossings(scene: Scene) -> str:
    total, _, is_complete = _crossings(scene)
    return ("" if is_complete else "at least ") + counted(total, "crossing")


def crossings_over_budget(scene: Scene) -> Iterator[Finding]:
    total, example, _ = _crossings(scene)
    if example and total > (most := scene.budgets.crossings):
        message = (
            f"the page has {counted(total, 'crossing')}, over the budget of {{most}}: {{0}} crosses {{1}}"
        )
        cells = tuple(wire.edge.cell for wire in example)
        yield Finding(message, cells, {"crossings": total, "most": most}, weight=total - most)


def describe_bends(scene: Scene) -> str:
    bends = [wire.bends for wire in scene.wires.values()]
    return f"{counted(sum(bends), 'bend')} on {counted(len(bends), 'edge')}, at most {max(bends)} on one"


def bends_over_budget(scene: Scene) -> Iterator[Finding]:
    wires, budgets = scene.wires.values(), scene.budgets
    if (total := sum(wire.bends for wire in wires)) > budgets.bends:
        message = "the page has {bends} bends, over the budget of {most}; {0} has the most"
        cells = (max(wires, key=lambda wire: wire.bends).edge.cell,)
        yield Finding(message, cells, {"bends": total, "most": budgets.bends}, weight=total - budgets.bends)
    for wire in wires:
        if wire.bends > budgets.bends_per_edge:
            evidence = {"bends": wire.bends, "most": budgets.bends_per_edge}
            yield Finding("{0} has {bends} bends, over the budget of {most}", (wire.edge.cell,), evidence)


def _crossings(scene: Scene) -> _Crossings:
    level, upright, slanted = _by_direction(scene.stretches)
    total, example = _sweep(level, upright)
    if total:
        for wire, stretches in groupby(scene.stretches, lambda stretch: stretch.wire):
            if len(wire.points) > 4:  # with fewer it cannot cross itself
                total -= _sweep(*_by_direction(list(stretches))[:2])[0]
    scene.meter.refill()
    try:
        for a, b in _slanted_pairs(scene, slanted):
            if _straddles(a, b) and _straddles(b, a):
                total, example = total + 1, example or (a.wire, b.wire)
    except TooDenseError:
        return _Crossings(total, example, is_complete=False)
    return _Crossings(total, example)


def _is_fork(a: Wire, b: Wire) -> bool:
    """Whether they branch from one shape, or join into one, as people draw trees and buses."""
    return not (a.is_generated and b.is_generated) and (a.source is b.source) != (a.target is b.target)


def _bundle(wire: Wire) -> object:
    """The branches of one topic of a mind map grow from one stem, and count as one line."""
    return (wire.edge.style.get(ROLE_KEY) == Role.BRANCH and wire.source) or wire


def _by_direction(stretches: list[Stretch]) -> tuple[list[_Run], list[_Run], list[Stretch]]:
    level, upright, slanted = [], [], []
    for stretch in stretches:
        x, y, width, height = stretch.rect
        if height <= _SLANT_PX:
            level.append(_Run(x, x + width, y, stretch.wire))
        elif width <= _SLANT_PX:
            upright.append(_Run(y, y + height, x, stretch.wire))
        else:
            slanted.append(stretch)
    return level, upright, slanted


def _shared_runs(runs: list[_Run]) -> Iterator[tuple[Wire, Wire, float]]:
    """Runs that are close lie in one band, or in two that adjoin."""
    bands: dict[float, list[_Run]] = defaultdict(list)
    for run in runs:
        bands[run.across // _SHARED_WITHIN_PX].append(run)
    for band, own in bands.items():
        near = own + bands[band + 1] if band + 1 in bands else own
        if len(near) < 2:
            continue
        open_runs: list[_Run] = []
        for run in sorted(near, key=lambda run: run.low):
            open_runs = [other for other in open_runs[-_BUNDLE_NEIGHBOURS:] if other.high > run.low]
            for other in open_runs:
                is_close = abs(other.across - run.across) < _SHARED_WITHIN_PX
                if is_close and min(other.across, run.across) // _SHARED_WITHIN_PX == band:
                    yield other.wire, run.wire, min(other.high, run.high) - run.low
            open_runs.append(run)


def _shared_slants(scene: Scene, slanted: list[Stretch]) -> Iterator[tuple[Wire, Wire, float]]:
    for a, b in _slanted_pairs(scene, slanted):
        (along0, off0), (along1, off1) = _seen_from(a, b)
        if abs(off1 - off0) < _PARALLEL_SLOPE * abs(along1 - along0):
            low, high = max(0, min(along0, along1)), min(math.dist(a.start, a.stop), max(along0, along1))
            off_px = off0 + (off1 - off0) * ((low + high) / 2 - along0) / (along1 - along0)
            if high > low and abs(off_px) < _SHARED_WITHIN_PX:
                yield a.wire, b.wire, high - low


def _slanted_pairs(scene: Scene, slanted: list[Stretch]) -> Iterator[tuple[Stretch, Stretch]]:
    """Each slanted stretch with each neighbour from another wire, once."""
    if not slanted:
        return
    index = scene.index(scene.stretches)
    for stretch in slanted:
        own = _bundle(stretch.wire)
        for other in index.meeting(stretch.rect.grown(_SHARED_WITHIN_PX)):
            is_slanted = min(other.rect.width, other.rect.height) > _SLANT_PX
            is_other = _bundle(other.wire) is not own
            if is_other and (other.wire.order > stretch.wire.order or not is_slanted):
                yield stretch, other


def _seen_from(a: Stretch, b: Stretch) -> list[tuple[float, float]]:
    """Each end of `b`, as its distances along `a` and off it."""
    (x0, y0), length = a.start, math.dist(a.start, a.stop)
    dx, dy = (a.stop.x - x0) / length, (a.stop.y - y0) / length
    return [((x - x0) * dx + (y - y0) * dy, (y - y0) * dx - (x - x0) * dy) for x, y in (b.start, b.stop)]


def _straddles(a: Stretch, b: Stretch) -> bool:
    (_, first), (_, second) = _seen_from(a, b)
    return min(first, second) < -1e-6 and max(first, second) > 1e-6


def _sweep(level: list[_Run], upright: list[_Run]) -> tuple[int, tuple[Wire, Wire] | None]:
    """How often the two sets cross, and one place where different wires do."""
    events = [(run.across, _PROBE, number) for number, run in enumerate(upright)]
    for number, run in enumerate(level):
        if run.low < run.high:
            events += (run.low, _OPEN, number), (run.high, _CLOSE, number)
    total, example = 0, None
    open_runs: list[tuple[float, float]] = []  # y and number of the level runs at the sweep line
    for _, event, number in sorted(events):
        if event == _OPEN:
            insort(open_runs, (level[number].across, number))
        elif event == _CLOSE:
            del open_runs[bisect_left(open_runs, (level[number].across, number))]
        else:
            low, high, _, wire = upright[number]
            first, last = bisect_left(open_runs, (low, math.inf)), bisect_left(open_runs, (high, -1))
            total += last - first
            if example is None and first < last:
                crossed = (level[int(other)].wire for _, other in open_runs[first:last])
                example = next(((wire, other) for other in crossed if other is not wire), None)
    return total, example
