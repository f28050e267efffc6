from copy import deepcopy

import pytest

from converter.geometry import Point, bounds
from converter.layout.engine import draw
from converter.layout.layered import draw_layered
from converter.layout.model import Box, Route, Size
from converter.layout.routing import route_links, untangle
from formats.diagram import Direction
from tests.support.drawing import bends, crossings, defects
from tests.support.problems import TIPPED, placed, random_problem


def with_routes(rects, lines):
    problem, drawing = placed(rects, lines)
    for link, points in zip(problem.links, lines.values(), strict=True):
        drawing.routes[link.id] = Route([Point(*point) for point in points])
    assert defects(problem, drawing) == []
    return problem, drawing


def plus_sign(arm_px):
    rects = {"n": (0, -arm_px - 40, 40, 40), "s": (0, arm_px + 40, 40, 40)}
    rects |= {"w": (-arm_px - 40, 0, 40, 40), "e": (arm_px + 40, 0, 40, 40)}
    lines = {"ns": [(20, -arm_px), (20, arm_px + 40)], "we": [(-arm_px, 20), (arm_px + 40, 20)]}
    return with_routes(rects, lines)


def test_a_short_detour_removes_a_crossing_and_takes_its_label_along():
    problem, drawing = plus_sign(60)
    for link, at in zip(problem.links, [Point(20, -30), Point(-30, 20)], strict=True):
        link.label, drawing.routes[link.id].label_at = Size(30, 14), at
    untangle(problem, drawing)
    assert (crossings(drawing), bends(drawing), defects(problem, drawing)) == (0, 2, [])


def test_a_crossing_is_better_than_a_long_way_round():
    problem, drawing = plus_sign(600)
    before = deepcopy(drawing)
    untangle(problem, drawing)
    assert drawing == before


@pytest.mark.parametrize(
    "points",
    [
        [(50, 40), (50, 60), (200, 60), (200, 180), (50, 180), (50, 200)],
        [(50, 40), (50, 90), (54, 90), (54, 200)],
    ],
)
def test_needless_bends_go(points):
    problem, drawing = with_routes({"a": (0, 0, 100, 40), "b": (0, 200, 100, 40)}, {"ab": points})
    untangle(problem, drawing)
    assert drawing.routes["e0"].points == [(50, 40), (50, 200)]


def test_random_layered_drawings_lose_crossings_and_gain_no_defect():
    saved = 0
    for seed in range(30):
        problem = random_problem(seed, 8 + seed % 10, extra_links=10, direction=list(Direction)[seed % 4])
        drawing, left_over = draw_layered(problem)
        route_links(problem, drawing, left_over)
        before = deepcopy(drawing)
        untangle(problem, drawing)
        assert set(defects(problem, drawing)) <= set(defects(problem, before)), seed
        assert crossings(drawing) <= crossings(before), seed
        assert drawing.rects == before.rects
        saved += crossings(before) - crossings(drawing)
    assert saved > 0


def test_a_line_from_a_tip_does_not_hook_back_to_a_box_nearly_below():
    hook = [(200, 40), (220, 40), (220, 100), (190, 100), (190, 120)]
    problem, drawing = with_routes({"d": (0, 0, 200, 80), "a": (130, 120, 120, 40)}, {"da": hook})
    problem.boxes["d"].outline = TIPPED
    untangle(problem, drawing)
    start, _, end = drawing.routes["e0"].points
    assert (start, end.y) == (hook[0], 120)


@pytest.mark.parametrize("seed", range(30))
def test_lines_stay_inside_a_pool_of_lanes(seed):
    problem = random_problem(seed, 10, extra_links=6, direction=list(Direction)[seed % 4])
    lanes = [Box(f"lane{n}", Size(0, 0), is_container=True, is_lane=True, header_px=30) for n in range(3)]
    for number, box in enumerate(problem.boxes.values()):
        box.parent = lanes[(number * number + seed) // 2 % 3].id
    problem.boxes = {lane.id: lane for lane in lanes} | problem.boxes
    drawing = draw(problem)
    assert drawing.extent(problem) == bounds(drawing.rects[lane.id] for lane in lanes)
