"""Gives each node a cell of a grid, then moves nodes between cells to shorten and straighten their links."""

from math import ceil, sqrt
from typing import Final

from converter.geometry import Point

Cell = tuple[int, int]

_MIN_SCALE: Final = 0.85  # cells for each link's length, which stress leaves a little over 1
_MAX_LINKS_TO_CROSS: Final = 120  # more would take too long to compare in pairs
_NEARBY: Final = tuple((dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy)

# What a link costs, beside 2 for each cell of its length.
_BEND_COST: Final = 1
_BLOCKED_COST: Final = 4
_CROSSING_COST: Final = 7


def snap(points: list[Point], max_share: float) -> list[Cell]:
    """A cell for each point, near it and in the same order, found by halving the grid again and again.

    Where there is a choice, at most `max_share` of a region's cells are filled.
    """
    axes = [
        [point[axis] - low for point in points]
        for axis, low in enumerate(map(min, zip(*points, strict=True)))
    ]
    width, height = (max(values) + 1 for values in axes)
    scale = max(_MIN_SCALE, sqrt(len(points) / (width * height)) / max_share)
    cells = [(0, 0)] * len(points)
    regions = [(list(range(len(points))), [0, 0], [ceil(width * scale), ceil(height * scale)])]
    while regions:
        nodes, start, size = regions.pop()
        if size == [1, 1]:
            cells[nodes[0]] = start[0], start[1]
            continue
        axis = int(size[1] > size[0])
        values, half = axes[axis], size[axis] // 2
        nodes.sort(key=values.__getitem__)
        share = max(max_share, len(nodes) / (size[0] * size[1]))
        before, after = (
            min(n, ceil(n * share)) for n in (half * size[1 - axis], (size[axis] - half) * size[1 - axis])
        )
        cut = sum((values[node] + 0.5) * scale < start[axis] + half for node in nodes)
        cut = min(max(cut, len(nodes) - after), before)
        for members, offset, length in ((nodes[:cut], 0, half), (nodes[cut:], half, size[axis] - half)):
            if members:
                part_start, part_size = list(start), list(size)
                part_start[axis] += offset
                part_size[axis] = length
                regions.append((members, part_start, part_size))
    return cells


class Board:
    def __init__(self, neighbours: list[list[int]], cells: list[Cell]) -> None:
        self.cells = cells
        self._neighbours = neighbours
        self._nodes = {cell: node for node, cell in enumerate(cells)}
        links = [(a, b) for a, others in enumerate(neighbours) for b in others if a < b]
        self._crossable = links if len(links) <= _MAX_LINKS_TO_CROSS else []
        self._work = 0

    def cost(self) -> int:
        return sum(self._length_cost(node) + self._crossing_cost(node) for node in range(len(self.cells)))

    def improve(self, work: int) -> None:
        """Move or swap nodes, each into a cell beside it or beside a neighbour, for as long as that helps."""
        restless = dict.fromkeys(range(len(self.cells)))
        while restless and self._work < work:
            node = next(iter(restless))
            del restless[node]
            anchors = [self.cells[other] for other in (node, *self._neighbours[node][:3])]
            for cell in dict.fromkeys((x + dx, y + dy) for x, y in anchors for dx, dy in _NEARBY):
                for moved in self._try_move(node, cell):
                    restless.update(dict.fromkeys((moved, *self._neighbours[moved])))

    def _try_move(self, node: int, cell: Cell) -> tuple[int, ...]:
        """Returns the nodes that moved."""
        home, other = self.cells[node], self._nodes.get(cell)
        movers = (node,) if other is None else (node, other)
        if cell == home or (
            other is not None and len(self._neighbours[other]) > 3 * len(self._neighbours[node]) + 3
        ):
            return ()
        gain = sum(map(self._length_cost, movers)) + self._blocking_cost(home)
        self._exchange(home, cell)
        gain -= sum(map(self._length_cost, movers)) + self._blocking_cost(cell)
        if self._crossable and gain > -_CROSSING_COST:
            self._exchange(home, cell)
            gain += sum(map(self._crossing_cost, movers))
            self._exchange(home, cell)
            if gain > 0:
                gain -= sum(map(self._crossing_cost, movers))
        if gain > 0:
            return movers
        self._exchange(home, cell)
        return ()

    def _exchange(self, one: Cell, other: Cell) -> None:
        for node, cell in (self._nodes.pop(one, None), other), (self._nodes.pop(other, None), one):
            if node is not None:
                self._nodes[cell], self.cells[node] = node, cell

    def _length_cost(self, node: int) -> int:
        x, y = self.cells[node]
        cost = 0
        for other in self._neighbours[node]:
            u, v = self.cells[other]
            length = abs(x - u) + abs(y - v)
            cost += 2 * length
            if x != u and y != v:
                is_walled_in = (x, v) in self._nodes and (u, y) in self._nodes
                cost += _BEND_COST * (1 + is_walled_in)
            elif length > 1:
                self._work += length // 3
                dx, dy = (u - x) // length, (v - y) // length
                cost += _BLOCKED_COST * any((x + dx * n, y + dy * n) in self._nodes for n in range(1, length))
        self._work += 2 + len(self._neighbours[node])
        return cost

    def _blocking_cost(self, cell: Cell) -> int:
        """For standing between two linked nodes."""
        x, y = cell
        cost = 0
        for dx, dy in (1, 0), (0, 1):
            before = self._nodes.get((x - dx, y - dy))
            if before is not None and self._nodes.get((x + dx, y + dy)) in self._neighbours[before]:
                cost += _BLOCKED_COST
        return cost

    def _crossing_cost(self, node: int) -> int:
        """Judged as if links were straight."""
        cells = self.cells
        x, y = cells[node]
        count = 0
        for other in self._neighbours[node]:
            dx, dy = cells[other][0] - x, cells[other][1] - y
            sides = [dx * (v - y) - dy * (u - x) for u, v in cells] if self._crossable else []
            for a, b in self._crossable:
                if sides[a] * sides[b] < 0:
                    (ax, ay), (bx, by) = cells[a], cells[b]
                    start = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
                    count += start * (start + (bx - ax) * dy - (by - ay) * dx) < 0
            self._work += len(self._crossable) // 5
        return _CROSSING_COST * count
