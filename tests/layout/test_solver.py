import random
from itertools import product

import pytest

from converter.layout.layered.cycles import backward_pairs
from converter.layout.layered.solver import Solver, least_positions


def stretch(positions, springs):
    return sum(weight * abs(positions[b] - positions[a] - gap) for a, b, gap, weight in springs)


@pytest.mark.parametrize("seed", range(30))
def test_the_solver_finds_what_trying_everything_finds_even_when_resumed(seed):
    rng = random.Random(seed)
    gaps = [(*sorted(rng.sample(range(4), 2)), rng.randint(0, 2)) for _ in range(3)]
    springs = [(*rng.sample(range(4), 2), rng.randint(-2, 2), rng.randint(1, 5)) for _ in range(6)]
    solver = Solver()
    solver.add_positions(least_positions(4, gaps))
    for gap in gaps:
        solver.keep_apart(*gap)
    for number, spring in enumerate(springs):
        solver.spring(*spring)
        if number % 2:
            solver.solve()

    def is_allowed(positions):
        return all(positions[b] - positions[a] >= gap for a, b, gap in gaps)

    everything = ((0, *rest) for rest in product(range(-7, 8), repeat=3))
    assert is_allowed(solver.positions)
    assert stretch(solver.positions, springs) == min(stretch(p, springs) for p in everything if is_allowed(p))


def test_the_link_that_closes_a_cycle_is_the_one_reversed():
    assert backward_pairs(3, [(1, 2), (2, 0), (0, 1)]) == {(0, 1)}


def test_two_ways_back_do_not_outvote_the_main_path():
    assert backward_pairs(4, [(0, 1), (1, 2), (1, 3), (2, 0), (3, 0)]) == {(2, 0), (3, 0)}


def test_the_direction_that_more_links_take_wins():
    assert backward_pairs(2, [(0, 1), (1, 0), (1, 0)]) == {(0, 1)}


@pytest.mark.parametrize("seed", range(30))
def test_no_cycle_is_left(seed):
    rng = random.Random(seed)
    pairs = [tuple(rng.sample(range(12), 2)) for _ in range(30)]
    backward = backward_pairs(12, pairs)
    gaps = [(*(pair[::-1] if pair in backward else pair), 1) for pair in pairs]
    ranks = least_positions(12, gaps)
    assert all(ranks[a] < ranks[b] for a, b, _ in gaps)
