import random
from copy import deepcopy

import pytest

from converter.geometry import Point, Rect
from converter.layout.engine import draw
from converter.layout.model import CONTAINER_PADDING_PX, Box, Problem, Size
from converter.layout.pins import apply_pins
from converter.layout.routing import route_links
from tests.support.drawing import defects
from tests.support.problems import links_of, random_problem, scattered


def assert_pinned(problem, drawing):
    assert defects(problem, drawing) == []
    for key, box in problem.boxes.items():
        if box.pin:
            x, y, _, _ = drawing.rects[box.parent] if box.parent else (0, 0, 0, 0)
            assert drawing.rects[key][:2] == (x + box.pin.x, y + box.pin.y)


def test_one_pin_moves_the_whole_drawing_as_it_is():
    problem = random_problem(1, 10, extra_links=3)
    drawing = draw(problem)
    before = deepcopy(drawing)
    problem.boxes["n4"].pin = Point(*before.rects["n4"].moved(500, -70)[:2])
    apply_pins(problem, drawing)
    assert drawing.rects == {key: rect.moved(500, -70) for key, rect in before.rects.items()}
    for key, route in before.routes.items():
        assert drawing.routes[key].points == [(x + 500, y - 70) for x, y in route.points]


def test_a_free_box_follows_its_neighbour_and_steps_aside_across_the_flow():
    boxes = {key: Box(key, Size(100, 40)) for key in "abc"}
    boxes["a"].pin, boxes["c"].pin = Point(0, 0), Point(0, 80)
    problem = Problem(boxes, links_of(["ab"]))
    drawing = draw(problem)
    assert_pinned(problem, drawing)
    assert drawing.rects["b"].y >= 80
    assert abs(drawing.rects["b"].x) == 140


def test_a_container_is_fitted_around_its_pinned_content():
    boxes = {"g": Box("g", Size(0, 0), is_container=True, header_px=24, pin=Point(30, 30))}
    boxes |= {
        key: Box(key, Size(100, 40), "g", pin=pin)
        for key, pin in (("a", Point(20, 50)), ("b", Point(300, 200)))
    }
    problem = Problem(boxes, links_of(["ab"]))
    drawing = draw(problem)
    assert_pinned(problem, drawing)
    assert drawing.rects["g"] == Rect(30, 30, 400 + CONTAINER_PADDING_PX, 240 + CONTAINER_PADDING_PX)


def test_lanes_stay_side_by_side_and_equally_long():
    boxes = {key: Box(key, Size(0, 0), is_container=True, is_lane=True, header_px=24) for key in "xyz"}
    boxes |= {key: Box(key, Size(100, 40), lane) for key, lane in zip("abc", "xyz", strict=True)}
    boxes["a"].pin = Point(300, 600)
    problem = Problem(boxes, links_of(["ab", "bc", "ac"]))
    drawing = draw(problem)
    assert_pinned(problem, drawing)
    x, y, z = (drawing.rects[key] for key in "xyz")
    assert (x.right, y.right) == (y.x, z.x)
    assert x[1::2] == y[1::2] == z[1::2]


def test_a_pin_high_in_a_container_does_not_crush_the_ranks_before_it():
    boxes = {"g": Box("g", Size(0, 0), is_container=True, header_px=24)}
    boxes |= {key: Box(key, Size(100, 40), "g") for key in "abcd"}
    boxes["d"].pin = Point(300, 50)
    problem = Problem(boxes, links_of(["ab", "bc", "cd"]))
    drawing = draw(problem)
    assert_pinned(problem, drawing)
    assert drawing.rects["a"].y < drawing.rects["b"].y < drawing.rects["c"].y


@pytest.mark.parametrize("seed", range(15))
def test_boxes_that_are_all_pinned_keep_their_sizes(seed):
    problem = random_problem(seed, 4 + seed, extra_links=seed // 2)
    for number, box in enumerate(problem.boxes.values()):
        box.pin = Point(number % 4 * 200, number // 4 * 120)
    drawing = draw(problem)
    assert_pinned(problem, drawing)
    assert all(drawing.rects[key][2:] == box.size for key, box in problem.boxes.items())


@pytest.mark.parametrize("seed", range(25))
def test_random_pins_cause_no_defect(seed):
    rng = random.Random(seed)
    problem, drawing = scattered(seed, 5 + seed % 10)
    route_links(problem, drawing, problem.links)
    for number, key in enumerate(rng.sample(list(problem.boxes), rng.randint(1, 3))):
        problem.boxes[key].pin = Point(40 + 1500 * number + rng.randrange(60), 50 + rng.randrange(300))
    apply_pins(problem, drawing)
    assert_pinned(problem, drawing)
