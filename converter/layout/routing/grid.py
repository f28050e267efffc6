"""A visibility grid kept as bit sets, so that a whole wave of a search is a few integer operations."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from typing import Final

ALONG_X: Final = 0
ALONG_Y: Final = 1

State = int  # twice a node's number, plus the axis that it is travelled on
Wave = tuple[int, int]  # a set of nodes for each axis


class Grid:
    """Nodes lie where `xs` and `ys` meet. A step to the next node along an axis has its start's number."""

    def __init__(self, xs: list[float], ys: list[float]) -> None:
        self.xs, self.ys = xs, ys
        self.stride = len(xs) + -len(xs) % 8  # so that each row is whole bytes
        self.byte_count = self.stride // 8 * len(ys)
        self._closed = ([0] * len(ys), [0] * len(ys))
        self._tolled = ([0] * len(ys), [0] * len(ys))

    def state(self, x: float, y: float, axis: int) -> State:
        return 2 * (bisect_left(self.ys, y) * self.stride + bisect_left(self.xs, x)) + axis

    def close(self, axis: int, left: float, top: float, right: float, bottom: float) -> None:
        """Forbid the steps along the axis that enter the inside of the area."""
        self._mark(self._closed[axis], axis, left, top, right, bottom)

    def toll(self, axis: int, left: float, top: float, right: float, bottom: float) -> None:
        """Charge a crossing for the steps along the axis that enter the inside of the area."""
        self._mark(self._tolled[axis], axis, left, top, right, bottom)

    def steps(self) -> tuple[Wave, Wave]:
        """The steps that are free, and those that cost a crossing."""
        row = (1 << len(self.xs)) - 1
        existing = self._joined([row >> 1] * len(self.ys)), self._joined([row] * (len(self.ys) - 1))
        open_x, open_y = (existing[axis] & ~self._joined(self._closed[axis]) for axis in (ALONG_X, ALONG_Y))
        toll_x, toll_y = map(self._joined, self._tolled)
        return (open_x & ~toll_x, open_y & ~toll_y), (open_x & toll_x, open_y & toll_y)

    def waves(self, free: Wave, tolled: Wave, goals: Mapping[State, int], toll: int) -> Iterator[Wave]:
        """The states that reach a goal for a price of 0, of at most 1, and so on, until there are no more.

        A bend costs 1, a crossing `toll`, and each goal what `goals` says.
        """
        strides = 1, self.stride
        leaps = [_leaps(free[axis], strides[axis]) for axis in (ALONG_X, ALONG_Y)]
        seeds = [[0, 0] for _ in range(max(goals.values()) + 1)]
        for state, price in goals.items():
            seeds[price][state & 1] |= 1 << (state >> 1)
        history: list[Wave] = [(0, 0)] * (toll + 1)
        price = 0
        while price < len(seeds) or history[-1] != history[-1 - toll]:
            last = history[-1]
            wave = [0, 0]
            for axis, stride in enumerate(strides):
                paid, gates = history[-toll][axis], tolled[axis]
                nodes = last[0] | last[1] | (paid & gates) << stride | (paid >> stride) & gates
                if price < len(seeds):
                    nodes |= seeds[price][axis]
                if nodes != last[axis]:
                    for shift, runs in leaps[axis]:
                        nodes |= (nodes & runs) << shift | (nodes >> shift) & runs
                wave[axis] = nodes
            history.append((wave[0], wave[1]))
            price += 1
            yield history[-1]

    def _mark(self, rows: list[int], axis: int, left: float, top: float, right: float, bottom: float) -> None:
        first_column, first_row = bisect_right(self.xs, left), bisect_right(self.ys, top)
        if axis == ALONG_X and first_column:
            first_column -= 1
        elif axis == ALONG_Y and first_row:
            first_row -= 1
        end_column = bisect_left(self.xs, right)
        if first_column < end_column:
            columns = (1 << end_column) - (1 << first_column)
            for row in range(first_row, bisect_left(self.ys, bottom)):
                rows[row] |= columns

    def _joined(self, rows: list[int]) -> int:
        size = self.stride // 8
        return int.from_bytes(b"".join([row.to_bytes(size, "little") for row in rows]), "little")


def _leaps(steps: int, stride: int) -> list[tuple[int, int]]:
    """For 1, 2, 4... steps in a row: how far they lead and where they start (Kogge and Stone)."""
    leaps = []
    while steps:
        leaps.append((stride, steps))
        steps &= steps >> stride
        stride *= 2
    return leaps
