"""Positions along one axis, from wishes that are granted in turn unless earlier ones rule them out."""

from collections.abc import Hashable, Iterator
from itertools import zip_longest

from converter.layout.layered.solver import Solver, least_positions


class Axis:
    """Marks are numbered from 0. Those that are joined have one position."""

    def __init__(self) -> None:
        self._leaders: list[int] = []
        self._later: list[list[int]] = []
        self._earlier: list[list[int]] = []
        self._tags: list[set[Hashable]] = []
        self._gaps: list[tuple[int, int, int, int]] = []
        self._springs: list[tuple[int, int]] = []

    def add_mark(self) -> int:
        self._leaders.append(len(self._leaders))
        self._later.append([])
        self._earlier.append([])
        self._tags.append(set())
        return len(self._leaders) - 1

    def tag(self, mark: int, tag: Hashable) -> None:
        """Marks with the same tag are never joined. Requires: nothing is joined yet."""
        self._tags[mark].add(tag)

    def leader(self, mark: int) -> int:
        while self._leaders[mark] != mark:
            mark = self._leaders[mark]
        return mark

    def order(self, first: int, second: int, gap: int, pull: int = 0) -> bool:
        """Keep the second at least `gap` beyond the first, if that can be. `pull` draws it that close."""
        first, second = self.leader(first), self.leader(second)
        if self._leads_to(second, first):
            return False
        self._later[first].append(second)
        self._earlier[second].append(first)
        self._gaps.append((first, second, gap, pull))
        return True

    def join(self, one: int, other: int) -> bool:
        small, large = sorted(map(self.leader, (one, other)), key=lambda mark: len(self._tags[mark]))
        if small == large:
            return True
        if (
            self._tags[small] & self._tags[large]
            or self._leads_to(small, large)
            or self._leads_to(large, small)
        ):
            return False
        self._leaders[small] = large
        self._tags[large] |= self._tags[small]
        self._later[large] += self._later[small]
        self._earlier[large] += self._earlier[small]
        return True

    def attract(self, one: int, other: int) -> None:
        self._springs.append((one, other))

    def positions(self) -> list[int]:
        leaders = [self.leader(mark) for mark in range(len(self._leaders))]
        gaps = [(leaders[a], leaders[b], gap, pull) for a, b, gap, pull in self._gaps]
        solver = Solver()
        solver.add_positions(least_positions(len(leaders), (each[:3] for each in gaps)))
        for each in gaps:
            solver.keep_apart(*each)
        for one, other in self._springs:
            if leaders[one] != leaders[other]:
                solver.spring(leaders[one], leaders[other], 0, 1)
        solver.solve()
        return [solver.positions[leader] for leader in leaders]

    def _leads_to(self, start: int, goal: int) -> bool:
        """Searches from both ends by turns, so the smaller side decides how long it takes."""
        for ahead, behind in zip_longest(self._walk(start, self._later), self._walk(goal, self._earlier)):
            if ahead == goal or behind == start:
                return True
            if ahead is None or behind is None:
                break
        return False

    def _walk(self, start: int, arcs: list[list[int]]) -> Iterator[int]:
        yield start
        queue, seen = [start], {start}
        for mark in queue:
            for other in map(self.leader, arcs[mark]):
                if other not in seen:
                    seen.add(other)
                    queue.append(other)
                    yield other
