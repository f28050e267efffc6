"""Finds whole-number positions on a line that keep given gaps and stretch given springs least.

Ranks and coordinates are both this linear programme (Gansner and others, "A Technique for Drawing Directed
Graphs", 1993). It is solved as its dual, a minimum-cost flow, by successive shortest paths. Unlike network
simplex, that keeps the gaps at every moment, so it can stop at a work budget and resume after new springs.
"""

from collections.abc import Iterable
from heapq import heappop, heappush
from itertools import chain
from typing import Final

_UNBOUNDED: Final = 1 << 40
_NO_ARC: Final = -1
_LOCAL_VISITS: Final = 32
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
        self._tails: list[int] = []  # where each arc starts
        self._excess: list[int] = []
        self._distance: list[int] = []  # unbounded between searches
        self._came_by: list[int] = []
        self._unbalanced: list[int] = []
        self._visits_left = _BASE_VISITS

    def add_positions(self, positions: list[int]) -> int:
        """Return the number of the first. Requires: they keep every gap that will be added."""
        first = len(self.positions)
        self.positions += positions
        self._arcs += [[] for _ in positions]
        self._excess += [0] * len(positions)
        self._distance += [_UNBOUNDED] * len(positions)
        self._came_by += [_NO_ARC] * len(positions)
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
        self._tails += (a, b)
        self._arcs[a].append((b, gap, arc))
        self._arcs[b].append((a, -gap, arc + 1))
        if flow:
            self._excess[a] -= flow
            self._excess[b] += flow
            self._unbalanced += (a, b)

    def solve(self) -> None:
        """Forces that balance nearby go first, one by one. The rest must move much, and do so together."""
        excess = self._excess
        waiting = list(dict.fromkeys(self._unbalanced))
        for start in waiting:
            while excess[start] and self._visits_left > 0 and self._drain([start], 1, _LOCAL_VISITS):
                pass
        sign = 1
        while (waiting := [start for start in waiting if excess[start]]) and self._visits_left > 0:
            starts = [start for start in waiting if excess[start] * sign > 0]
            self._drain(starts, len(waiting) - len(starts), _UNBOUNDED)
            sign = -sign
        self._unbalanced = waiting

    def _drain(self, starts: list[int], end_count: int, most_visits: int) -> bool:
        """Move `starts`, and all they push or drag, until their forces meet so many opposite ones."""
        positions, room, excess, arcs = self.positions, self._room, self._excess, self._arcs
        distance, came_by = self._distance, self._came_by
        sign = 1 if excess[starts[0]] > 0 else -1
        reverse = int(sign < 0)
        for start in starts:
            distance[start], came_by[start] = 0, _NO_ARC
        ends: list[int] = []
        settled: list[int] = []
        tight, later = list(starts), list[tuple[int, int]]()
        reach, is_too_far = 0, False
        while True:
            for here in tight:
                if excess[here] * sign < 0:
                    ends.append(here)
                    if len(ends) == end_count:
                        break
                settled.append(here)
                if is_too_far := len(settled) > most_visits:
                    break
                position = positions[here]
                for there, gap, arc in arcs[here]:
                    if distance[there] > reach and room[arc ^ reverse]:
                        further = reach + (positions[there] - position - gap) * sign
                        if further < distance[there]:
                            distance[there] = further
                            came_by[there] = arc
                            if further == reach:
                                tight.append(there)
                            else:
                                heappush(later, (further, there))
            else:
                if later:
                    reach, nearest = heappop(later)
                    tight = [nearest] if distance[nearest] == reach else []
                    continue
            break
        self._visits_left -= len(settled)
        shift = 0 if is_too_far else sign
        for here in settled:
            positions[here] += (reach - distance[here]) * shift
        for here in chain(settled, tight, [there for _, there in later]):
            distance[here] = _UNBOUNDED
        for end in ends:
            self._send(end, sign)
        return not is_too_far

    def _send(self, end: int, sign: int) -> None:
        """Cancel as much of the force at `end` as the path that led there still has room for."""
        room, excess, came_by, tails = self._room, self._excess, self._came_by, self._tails
        reverse = int(sign < 0)
        path, start = [], end
        while (arc := came_by[start]) != _NO_ARC:
            if not room[arc ^ reverse]:
                return
            path.append(arc ^ reverse)
            start = tails[arc]
        amount = min(-excess[end] * sign, excess[start] * sign, *[room[arc] for arc in path])
        for arc in path:
            room[arc] -= amount
            room[arc ^ 1] += amount
        excess[start] -= amount * sign
        excess[end] += amount * sign
