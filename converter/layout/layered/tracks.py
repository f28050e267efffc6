"""Gives each step that is not straight a track across its channel, apart from all others."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from typing import Final

from converter.layout.layered.graph import Item, Kind, Step
from converter.layout.model import LINE_GAP_PX

_TOO_NEAR_PX: Final = 5  # upright lines this close must not run side by side


class _Run:
    """A step's way across the channel: down at `start`, along a track, and on down at `stop`."""

    __slots__ = ("below", "start", "step", "stop", "waiting")

    def __init__(self, step: Step, start: int, stop: int) -> None:
        self.step = step
        self.start = start
        self.stop = stop
        self.below: list[int] = []  # runs that must take a lower track
        self.waiting = 0

    def priority(self) -> tuple[int, bool, int]:
        """Two runs that head the same way do not cross if the one that starts further on goes above."""
        flank = (self.step.upper.kind is Kind.FLANK) - (self.step.lower.kind is Kind.FLANK)
        rising = self.start < self.stop
        if flank < 0:  # it has no stop that others could cross
            return flank, rising, self.stop if not rising else -self.stop
        return flank, rising, -self.start if rising else self.start


def assign_tracks(steps: list[Step]) -> int:
    """Fill in `turns`, and return the number of tracks."""
    runs = [_Run(step, step.top_x, step.bottom_x) for step in steps if step.top_x != step.bottom_x]
    if len(runs) < 2:
        for run in runs:
            run.step.turns = ((0, run.stop),)
        return len(runs)
    while len(ordered := _top_down(runs)) < len(runs):
        runs = _break_swaps(runs, steps)
    xs = sorted({x for run in runs for x in (run.start, run.stop)})
    skyline = [0] * len(xs)
    for run in ordered:
        low, high = sorted((run.start, run.stop))
        track = max(skyline[bisect_right(xs, low - LINE_GAP_PX) : bisect_left(xs, high + LINE_GAP_PX)])
        first, last = bisect_left(xs, low), bisect_right(xs, high)
        skyline[first:last] = [track + 1] * (last - first)
        run.step.turns += ((track, run.stop),)
    return max(skyline)


def _top_down(runs: list[_Run]) -> list[_Run]:
    """By priority, but a run goes above any that stops where it starts. Runs in a cycle are left out."""
    by_stop = sorted((run.stop, at) for at, run in enumerate(runs))
    for run in runs:
        run.waiting = 0
    for run in runs:
        first, last = (bisect_left(by_stop, (run.start + by, -1)) for by in (-_TOO_NEAR_PX, _TOO_NEAR_PX + 1))
        run.below = [at for _, at in by_stop[first:last] if runs[at].step is not run.step]
    for run, (at, after) in zip(runs, list(enumerate(runs))[1:], strict=False):
        if run.step is after.step:
            run.below.append(at)
    for run in runs:
        for at in run.below:
            runs[at].waiting += 1
    ready = [(run.priority(), at) for at, run in enumerate(runs) if not run.waiting]
    heapify(ready)
    ordered = []
    while ready:
        ordered.append(run := runs[heappop(ready)[1]])
        for at in run.below:
            runs[at].waiting -= 1
            if not runs[at].waiting:
                heappush(ready, (runs[at].priority(), at))
    return ordered


def _break_swaps(runs: list[_Run], steps: list[Step]) -> list[_Run]:
    """Runs that swap places each want to be on top. Move one's port aside, or else take it across in two."""
    taken = sorted({x for step in steps for x in (step.top_x, step.bottom_x)} | {run.stop for run in runs})
    halves: dict[_Run, tuple[_Run, _Run]] = {}
    for cycle in _cycles(runs):
        if not any(_move_a_port(run, taken) for run in cycle):
            run = max(cycle, key=lambda run: abs(run.stop - run.start))
            middle = (run.start + run.stop) // 2
            while not _is_free(middle, taken):
                middle += 1
            insort(taken, middle)
            halves[run] = _Run(run.step, run.start, middle), _Run(run.step, middle, run.stop)
    return [piece for run in runs for piece in halves.get(run, (run,))]


def _cycles(runs: list[_Run]) -> Iterator[list[_Run]]:
    """Some that share no run; at least one, if any run is still waiting."""
    held_by = {runs[at]: run for run in runs if run.waiting for at in run.below}
    seen: set[_Run] = set()
    for run in (run for run in runs if run.waiting):
        trail = []
        while run not in seen:
            seen.add(run)
            trail.append(run)
            run = held_by[run]
        if run in trail:
            yield trail[trail.index(run) :]


def _move_a_port(run: _Run, taken: list[int]) -> bool:
    step = run.step
    if run.stop == step.bottom_x and not step.lower_gate and (x := _aside(step.lower, run.stop, taken)):
        run.stop = step.bottom_x = x
    elif run.start == step.top_x and not step.upper_gate and (x := _aside(step.upper, run.start, taken)):
        run.start = step.top_x = x
    else:
        return False
    insort(taken, x)
    return True


def _aside(item: Item, x: int, taken: list[int]) -> int | None:
    """A free place for a box's port, a little nearer its middle."""
    if not item.box or (item.box.outline.has_tips and x == item.x):
        return None
    towards = 1 if x < item.x else -1
    ports = [step.bottom_x for step in item.ups] + [step.top_x for step in item.downs]
    for by in (LINE_GAP_PX, _TOO_NEAR_PX + 1):
        moved = x + towards * by
        if (
            _is_free(moved, taken)
            and by <= item.before // 2
            and not any(0 < (p - x) * towards < by for p in ports)
        ):
            return moved
    return None


def _is_free(x: int, taken: list[int]) -> bool:
    return bisect_left(taken, x - _TOO_NEAR_PX) == bisect_right(taken, x + _TOO_NEAR_PX)
