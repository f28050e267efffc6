"""Finds whole-number positions on a line that keep given gaps and stretch given springs least.

Ranks and coordinates are both this linear programme (Gansner and others, "A Technique for Drawing Directed
Graphs", 1993). It is solved as its dual, a minimum-cost flow, by successive shortest paths. Unlike network
simplex, that keeps the gaps at every moment, so it can stop at a work budget and resume after new springs.
"""

from collections.abc import Iterable
from heapq import heappop, heappush
from typing import Final

_UNBOUNDED: Final = 1 << 40
_FIRST_VISITS: Final = 32
_GROWTH: Final = 8
_BASE_VISITS: Final = 200_000
_VISITS_PER_POSITION: Final = 500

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
    def __init__(self) -> None:
        self.positions: list[int] = []
        self._arcs: list[list[tuple[int, int, int]]] = []  # for each position: (far end, gap, arc)
        self._room: list[int] = []  # for more flow; arcs 2k and 2k + 1 are each other's reverse
        self._excess: list[int] = []
        self._unbalanced: list[int] = []
        self._visits_left = _BASE_VISITS

    def add_positions(self, positions: list[int]) -> int:
        """Return the number of the first. Requires: they keep every gap that will be added."""
        first = len(self.positions)
        self.positions += positions
        self._arcs += [[] for _ in positions]
        self._excess += [0] * len(positions)
        self._visits_left += _VISITS_PER_POSITION * len(positions)
        return first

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
        if flow:
            self._excess[a] -= flow
            self._excess[b] += flow
            self._unbalanced += (a, b)

    def solve(self) -> None:
        """Forces that balance nearby go first, so that few are left that have to move much."""
        excess = self._excess
        most_visits = _FIRST_VISITS
        while self._unbalanced and self._visits_left > 0:
            waiting, self._unbalanced = dict.fromkeys(self._unbalanced), []
            for start in waiting:
                while excess[start] and self._visits_left > 0:
                    if not self._drain(start, most_visits):
                        self._unbalanced.append(start)
                        break
            most_visits *= _GROWTH

    def _drain(self, start: int, most_visits: int) -> bool:
        """Move `start`, and all it pushes or drags, until its force meets an opposite one."""
        positions, room, excess, arcs = self.positions, self._room, self._excess, self._arcs
        sign = 1 if excess[start] > 0 else -1
        reverse = sign < 0
        distance = {start: 0}
        came_by: dict[int, tuple[int, int]] = {}
        settled: list[int] = []
        tight, later = [start], list[tuple[int, int]]()
        reach, end = 0, -1
        while end < 0:
            for here in tight:
                if excess[here] * sign < 0:
                    end = here
                    break
                settled.append(here)
                if len(settled) > most_visits:
                    self._visits_left -= most_visits
                    return False
                position = positions[here]
                for there, gap, arc in arcs[here]:
                    if room[arc ^ reverse]:
                        further = reach + (positions[there] - position - gap) * sign
                        if further < distance.get(there, _UNBOUNDED):
                            distance[there] = further
                            came_by[there] = (here, arc ^ reverse)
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
                positions[here] += (reach - distance[here]) * sign
        path, here = [], end
        while here != start:
            here, arc = came_by[here]
            path.append(arc)
        amount = min(excess[start] * sign, -excess[end] * sign, *[room[arc] for arc in path])
        for arc in path:
            room[arc] -= amount
            room[arc ^ 1] += amount
        excess[start] -= amount * sign
        excess[end] += amount * sign
        return True
