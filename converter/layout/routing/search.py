"""A* over a grid, for the line that costs least in length, bends and crossings."""

from collections.abc import Mapping
from heapq import heapify, heappop, heappush
from typing import Final

from converter.geometry import Point, corners_of
from converter.layout.routing.areas import Area
from converter.layout.routing.grid import Grid, State

BEND_PX: Final = 40  # the length that a bend is worth
_SPARE_BENDS: Final = 1  # how much dearer than the least bent line a shorter one may be
_GREED: Final = 1.3  # overrating the distance left spares the search the many lines of equal cost
_EARLY_BEND: Final = 0.02  # bends are put off, which nests the lines that fan out from one box
_ARRIVED: Final = -1


class Search:
    """Waves from the goals first tell how many bends and crossings each state is away from them.

    That settles quickly whether there is a line at all, and leaves A* only the length to guess.
    Prices count bends, a crossing being worth `toll` of them; costs count pixels.
    """

    def __init__(
        self, grid: Grid, starts: Mapping[State, int], goals: Mapping[State, int], toll: int
    ) -> None:
        self.work = 0
        self._grid, self._starts, self._goals, self._toll = grid, starts, goals, toll
        self._free, self._tolled = grid.steps()
        self._waves: tuple[list[bytes], list[bytes]] = [], []

    def run(self, goal_area: Area, max_price: int | None) -> list[Point] | None:
        limit = self._flood(max_price)
        return None if limit is None else self._cheapest(goal_area, limit)

    def _flood(self, max_price: int | None) -> int | None:
        """Fill the waves, and return the highest price worth looking at."""
        grid = self._grid
        starts_by_price: dict[int, list[int]] = {}
        for state, cost in self._starts.items():
            starts_by_price.setdefault(cost // BEND_PX, [0, 0])[state & 1] |= 1 << (state >> 1)
        goal_prices = {state: cost // BEND_PX for state, cost in self._goals.items()}
        waves = []
        least: int | None = None
        for price, wave in enumerate(grid.waves(self._free, self._tolled, goal_prices, self._toll)):
            waves.append(wave)
            self.work += 8 + grid.byte_count // 20
            for start_price, (along_x, along_y) in starts_by_price.items():
                if along_x & wave[0] or along_y & wave[1]:
                    least = price + start_price if least is None else min(least, price + start_price)
            if price == max_price or (least is not None and price >= least + _SPARE_BENDS):
                break
        if least is None or (max_price is not None and least > max_price):
            return None
        for axis, packed in enumerate(self._waves):
            packed += [wave[axis].to_bytes(grid.byte_count, "little") for wave in waves]
        return least + _SPARE_BENDS if max_price is None else min(least + _SPARE_BENDS, max_price)

    def _price(self, state: State, at_least: int, at_most: int) -> int:
        """What the rest of the way costs from this state, or -1 if more than `at_most`."""
        waves, byte, bit = self._waves[state & 1], state >> 4, 1 << (state >> 1 & 7)
        at_most = min(at_most, len(waves) - 1)
        if at_most < 0 or not waves[at_most][byte] & bit:
            return -1
        while at_most > max(at_least, 0) and waves[at_most - 1][byte] & bit:
            at_most -= 1
        return at_most

    def _cheapest(self, goal_area: Area, limit: int) -> list[Point]:
        grid, toll, goals, price_of = self._grid, self._toll, self._goals, self._price
        xs, ys, stride = grid.xs, grid.ys, grid.stride
        left, top, right, bottom = goal_area
        far_x = [_GREED * (left - x if x < left else x - right if x > right else 0) for x in xs]
        far_y = [_GREED * (top - y if y < top else y - bottom if y > bottom else 0) for y in ys]
        free = [steps.to_bytes(grid.byte_count, "little") for steps in self._free]
        tolled = [steps.to_bytes(grid.byte_count, "little") for steps in self._tolled]

        # Entries: estimate, state, cost so far, price so far, price to come, previous state.
        heap: list[tuple[float, State, float, int, int, State]] = []
        for state, port_cost in self._starts.items():
            paid = port_cost // BEND_PX
            if (price := price_of(state, 0, limit - paid)) >= 0:
                row, column = divmod(state >> 1, stride)
                estimate = port_cost + price * BEND_PX + far_x[column] + far_y[row]
                heap.append((estimate, state, port_cost, paid, price, _ARRIVED))
        heapify(heap)

        previous: dict[State, State] = {}
        while _ARRIVED not in previous:
            _, state, cost, paid, price, before = heappop(heap)
            if state in previous:
                continue
            previous[state] = before
            if state == _ARRIVED:
                break
            if state in goals:
                heappush(heap, (cost + goals[state], _ARRIVED, 0, 0, 0, state))
            node, axis = state >> 1, state & 1
            row, column = divmod(node, stride)
            far = far_x[column] + far_y[row]
            if state ^ 1 not in previous and (rest := price_of(state ^ 1, price - 1, limit - paid - 1)) >= 0:
                turned = cost + BEND_PX + far * _EARLY_BEND
                heappush(heap, (turned + rest * BEND_PX + far, state ^ 1, turned, paid + 1, rest, state))
            leap = stride if axis else 1
            for sign, step in ((1, node), (-1, node - leap)):
                after = state + 2 * sign * leap
                if step < 0 or after in previous:
                    continue
                if free[axis][step >> 3] >> (step & 7) & 1:
                    fee, rest = 0, price
                elif tolled[axis][step >> 3] >> (step & 7) & 1:
                    fee, rest = toll, price_of(after, price - toll, limit - paid - toll)
                    if rest < 0:
                        continue
                else:
                    continue
                if axis:
                    length, far = sign * (ys[row + sign] - ys[row]), far_x[column] + far_y[row + sign]
                else:
                    length, far = sign * (xs[column + sign] - xs[column]), far_x[column + sign] + far_y[row]
                moved = cost + length + fee * BEND_PX
                heappush(heap, (moved + rest * BEND_PX + far, after, moved, paid + fee, rest, state))
        self.work += 3 * len(previous)

        points = []
        state = _ARRIVED
        while (state := previous[state]) != _ARRIVED:
            row, column = divmod(state >> 1, stride)
            points.append(Point(xs[column], ys[row]))
        return corners_of(reversed(points))
