"""Finds whole-number positions on a line that keep given gaps and stretch given springs least.

Ranks and coordinates are both this linear programme (Gansner and others, "A Technique for Drawing Directed
Graphs", 1993). It is solved as its dual, a minimum-cost flow, by successive shortest paths. Unlike network
simplex, that keeps the gaps at every moment, so it can stop at a work budget and resume after new springs.
"""

from collections.abc import Iterable
from heapq import heappop, heappush
from typing import Final

_UNBOUNDED: Final = 1 << 40
_VISITS_PER_POSITION: Final = 400

Gap = tuple[int, int, int]
"""(a, b, gap): position b is at least `gap` beyond position a."""


def least_positions(count: int, gaps: Iterable[Gap]) -> list[int]:
    """The smallest positions from 0 that keep the gaps. Requires: the gaps form no cycle."""
    onward: list[list[tuple[int, int]]] = [[] for _ in range(count)]
    waiting = [0] * count
    for a, b, gap in gaps:
        onward[a].append((b, gap))
        waiting[b] += 1
    positions = [0] * count
    ready = [a for a in range(count) if not waiting[a]]
    for a in ready:
        for b, gap in onward[a]:
            if positions[b] < positions[a] + gap:
                positions[b] = positions[a] + gap
            waiting[b] -= 1
            if not waiting[b]:
                ready.append(b)
    return positions


class Solver:
    def __init__(self, positions: list[int]) -> None:
        """Requires: `positions` keep every gap that will be added. They are changed in place."""
        self.positions = positions
        self._arcs: list[list[tuple[int, int, int]]] = [[] for _ in positions]  # (far end, gap, arc)
        self._room: list[int] = []  # for more flow; arcs 2k and 2k + 1 are each other's reverse
        self._excess = [0] * len(positions)
        self._visits_left = _VISITS_PER_POSITION * max(len(positions), 500)

    def keep_apart(self, a: int, b: int, gap: int, pull: int = 0) -> None:
        """Keep b at least `gap` beyond a; each unit further costs `pull`."""
        self._add(a, b, gap, _UNBOUNDED, pull)

    def spring(self, a: int, b: int, gap: int, weight: int) -> None:
        """Wish b exactly `gap` beyond a; each unit off costs `weight`."""
        self._add(a, b, gap, weight, weight)

    def _add(self, a: int, b: int, gap: int, push: int, pull: int) -> None:
        slack = self.positions[b] - self.positions[a] - gap
        flow = -pull if slack > 0 else push if slack < 0 else 0
        arc = len(self._room)
        self._room += (push - flow, pull + flow)
        self._arcs[a].append((b, gap, arc))
        self._arcs[b].append((a, -gap, arc + 1))
        self._excess[a] -= flow
        self._excess[b] += flow

    def solve(self) -> None:
        excess = self._excess
        for start in range(len(excess)):
            while excess[start] > 0 and self._visits_left > 0:
                self._drain(start)

    def _drain(self, start: int) -> None:
        """Move `start`, and all it pushes or drags, until its force meets an opposite one."""
        positions, room, excess, arcs = self.positions, self._room, self._excess, self._arcs
        distance = {start: 0}
        came_by: dict[int, tuple[int, int]] = {}
        settled: list[int] = []
        tight, later = [start], list[tuple[int, int]]()
        reach, end = 0, -1
        while end < 0:
            for here in tight:
                if excess[here] < 0:
                    end = here
                    break
                settled.append(here)
                base = reach - positions[here]
                for there, gap, arc in arcs[here]:
                    if room[arc]:
                        further = base + positions[there] - gap
                        if further < distance.get(there, _UNBOUNDED):
                            distance[there] = further
                            came_by[there] = (here, arc)
                            if further == reach:
                                tight.append(there)
                            else:
                                heappush(later, (further, there))
            else:
                reach, nearest = heappop(later)
                tight = [nearest] if distance[nearest] == reach else []
        self._visits_left -= len(settled)
        if reach:
            for here in settled:
                positions[here] += reach - distance[here]
        path, here = [], end
        while here != start:
            here, arc = came_by[here]
            path.append(arc)
        amount = min(excess[start], -excess[end], *[room[arc] for arc in path])
        for arc in path:
            room[arc] -= amount
            room[arc ^ 1] += amount
        excess[start] -= amount
        excess[end] += amount
