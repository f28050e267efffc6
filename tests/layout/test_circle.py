from math import dist

import pytest

from converter.layout.circle import draw_circle
from converter.layout.model import Problem
from formats.diagram import Arrangement
from tests.support.drawing import crossings, defects
from tests.support.problems import placed, random_problem


def ring_of(keys, pairs):
    problem, _ = placed(dict.fromkeys(keys, (0, 0, 100, 40)), pairs, arrangement=Arrangement.CIRCLE)
    return draw_circle(problem)


def test_boxes_stand_on_one_ring_clockwise_from_the_top():
    a, b, c, d = (rect.centre for rect in ring_of("abcd", []).rects.values())
    assert a.y < b.y == d.y < c.y
    assert d.x < a.x == c.x < b.x
    assert dist(a, c) == dist(b, d)


def test_the_order_follows_the_links_and_not_the_source():
    drawing = ring_of("adgbehcf", ["ab", "bc", "cd", "de", "ef", "fg", "gh", "ha", "ad", "eh"])
    assert "".join(drawing.rects) in ("abcdefgh", "ahgfedcb")
    assert crossings(drawing) == 0


@pytest.mark.parametrize("chords", [[], ["ac", "be"], ["ad"], ["fb", "ec"]])
@pytest.mark.parametrize("cycle", ["abcdef", "afedcb"])
def test_a_cycle_runs_clockwise(cycle, chords):
    pairs = list(zip(cycle, cycle[1:] + cycle[0], strict=True))
    assert "".join(ring_of("abcdef", pairs + chords).rects)[:2] == cycle[:2]


def test_nothing():
    assert draw_circle(Problem({}, [])).rects == {}


@pytest.mark.parametrize("seed", range(20))
def test_random_rings_have_no_defect(seed):
    problem = random_problem(seed, 1 + seed, extra_links=seed // 2, arrangement=Arrangement.CIRCLE)
    assert defects(problem, draw_circle(problem)) == []
