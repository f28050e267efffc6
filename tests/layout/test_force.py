import os
import subprocess
import sys
from pathlib import Path

import pytest

from converter.layout.force import draw_force
from converter.layout.model import Problem
from formats.diagram import Arrangement
from tests.support.drawing import bends, crossings, defects
from tests.support.problems import placed, random_problem


def drawn(pairs):
    rects = {key: (0, 0, 100, 40) for pair in pairs for key in pair}
    problem, _ = placed(rects, pairs, arrangement=Arrangement.FORCE)
    drawing = draw_force(problem)
    assert defects(problem, drawing) == []
    return drawing


def test_a_mesh_comes_out_as_a_mesh():
    pairs = [(f"{x} {y}", f"{x + 1} {y}") for x in range(4) for y in range(5)]
    pairs += [(f"{x} {y}", f"{x} {y + 1}") for x in range(5) for y in range(4)]
    drawing = drawn(pairs)
    assert (bends(drawing), crossings(drawing)) == (0, 0)


def test_separate_parts_and_a_busy_hub_find_room():
    assert len(drawn([*(("hub", f"n{number}") for number in range(40)), "ab", "cc"]).rects) == 44


def test_nothing():
    assert draw_force(Problem({}, [])).rects == {}


@pytest.mark.parametrize("count", [*range(1, 40, 3), 200])
def test_random_graphs_have_no_defect_and_mostly_straight_lines(count):
    problem = random_problem(count, count, extra_links=count // 3, arrangement=Arrangement.FORCE)
    drawing = draw_force(problem)
    assert defects(problem, drawing) == []
    assert bends(drawing) <= len(problem.links)


def test_every_process_draws_the_same():
    script = (
        "from converter.layout.force import draw_force; from tests.support.problems import random_problem;"
        "print(draw_force(random_problem(3, 25, 15)))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    )
    assert first == second
