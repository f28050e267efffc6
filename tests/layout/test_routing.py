from copy import deepcopy
from itertools import pairwise

import pytest

from converter.geometry import Point, Side
from converter.layout.model import Port, Route, Size
from converter.layout.routing import route_links, router
from formats.diagram import Direction
from tests.support.drawing import bends, crossings, defects
from tests.support.problems import TIPPED, placed, scattered

ROW = {"a": (0, 0, 100, 40), "b": (200, 0, 100, 40), "c": (400, 0, 100, 40)}


def routed(problem, drawing):
    route_links(problem, drawing, problem.links)
    assert defects(problem, drawing) == []
    return [drawing.routes[link.id].points for link in problem.links]


def contain(problem, container, *members):
    box = problem.boxes[container]
    box.is_container, box.header_px, box.title = True, 24, Size(120, 14)
    for key in members:
        problem.boxes[key].parent = container


def test_boxes_that_face_each_other_get_a_straight_line():
    assert routed(*placed(ROW, ["ab"])) == [[(100, 20), (200, 20)]]
    (offset,) = routed(*placed({"a": (0, 0, 100, 40), "b": (30, 100, 100, 40)}, ["ab"]))
    assert len(offset) == 2


def test_a_line_goes_round_a_box_at_a_distance():
    (points,) = routed(*placed(ROW, ["ac"]))
    assert len(points) == 4
    assert points[1].y in (-20, 60)


def test_a_step_lies_in_the_middle_of_its_channel():
    problem, drawing = placed({"a": (0, 0, 100, 40), "b": (200, 140, 100, 40)}, ["ab"])
    problem.links[0].source_port, problem.links[0].target_port = Port(Side.BOTTOM, 0.25), Port(Side.TOP, 0.5)
    assert routed(problem, drawing) == [[(25, 40), (25, 90), (250, 90), (250, 140)]]


def test_parallel_links_spread_evenly():
    lines = routed(*placed({"a": (0, 0, 120, 40), "b": (0, 100, 120, 40)}, ["ab", "ba", "ab"]))
    assert sorted(points[0].x for points in lines) == [30, 60, 90]


def test_a_decision_is_left_by_its_tips():
    rects = {
        "a": (200, 0, 100, 60),
        "b": (0, 120, 100, 40),
        "c": (200, 120, 100, 40),
        "d": (400, 120, 100, 40),
    }
    problem, drawing = placed(rects, ["ab", "ac", "ad"])
    problem.boxes["a"].outline = TIPPED
    assert [points[0] for points in routed(problem, drawing)] == [(200, 30), (250, 60), (300, 30)]


def test_links_that_name_one_port_leave_side_by_side():
    problem, drawing = placed(ROW | {"d": (200, -120, 100, 40)}, ["da", "db", "dc"])
    for link in problem.links:
        link.source_port = Port(Side.BOTTOM, 0.5)
    starts = [points[0] for points in routed(problem, drawing)]
    assert {y for _, y in starts} == {-80}
    assert starts[0].x < starts[1].x == 250 < starts[2].x
    assert crossings(drawing) == 0


def test_a_line_minds_titles_and_foreign_containers():
    rects = {
        "a": (20, -300, 100, 40),
        "f": (0, -200, 160, 100),
        "g": (0, 0, 200, 120),
        "b": (20, 50, 100, 40),
    }
    problem, drawing = placed(rects, ["ab"])
    contain(problem, "f")
    contain(problem, "g", "b")
    routed(problem, drawing)
    assert bends(drawing) == 2


def test_a_container_is_linked_with_its_own_content_on_the_inside():
    problem, drawing = placed({"g": (0, 0, 200, 130), "a": (50, 50, 100, 40)}, ["ga", "ag", "gg"])
    contain(problem, "g", "a")
    inward, outward, _ = routed(problem, drawing)
    assert len(inward) == len(outward) == 2
    assert all(0 <= x <= 200 and 24 < y <= 130 for x, y in inward + outward)


def test_a_label_too_large_for_the_gap_gets_a_longer_line():
    problem, drawing = placed({"a": (0, 0, 100, 80), "b": (130, 0, 100, 80)}, ["ab"])
    problem.links[0].label = Size(90, 30)
    assert len(routed(problem, drawing)[0]) > 2


def test_other_routes_and_their_labels_stay_as_they_are():
    problem, drawing = placed(ROW, ["ab", "ba"])
    problem.links[0].label = Size(40, 30)
    drawing.routes["e0"] = Route([Point(100, 20), Point(200, 20)], Point(150, 20))
    kept = deepcopy(drawing.routes["e0"])
    route_links(problem, drawing, problem.links[1:])
    assert drawing.routes["e0"] == kept
    assert defects(problem, drawing) == []


def test_an_invisible_link_gets_no_route():
    problem, drawing = placed(ROW, ["ab", "bc"])
    problem.links[0].is_visible = False
    route_links(problem, drawing, problem.links)
    assert list(drawing.routes) == ["e1"]


@pytest.mark.parametrize("other", [(0, 0, 100, 40), (100, 0, 100, 40), (20, 10, 30, 20), (50, 20, 0, 0)])
def test_boxes_that_touch_or_overlap_still_get_a_line(other):
    problem, drawing = placed({"a": (0, 0, 100, 40), "b": other}, ["ab", "ba"] * 3)
    route_links(problem, drawing, problem.links)
    for link in problem.links:
        steps = list(pairwise(drawing.routes[link.id].points))
        assert steps
        assert all((p.x == q.x) != (p.y == q.y) for p, q in steps)


@pytest.mark.parametrize("seed", range(30))
def test_random_scenes_have_no_defect(seed):
    routed(*scattered(seed, 4 + seed % 18))


@pytest.mark.parametrize("seed", range(5))
def test_haste_causes_no_defect(seed, monkeypatch):
    monkeypatch.setattr(router, "_CAREFUL_WORK", 0)
    problem, drawing = scattered(seed, 36)
    for number, link in enumerate(problem.links[:6]):
        link.target = f"n{35 - number}"
    routed(problem, drawing)


def test_lines_cross_lanes_but_keep_out_of_their_bars():
    rects = {key: (0, 100 * number, 400, 100) for number, key in enumerate("xyz")}
    rects |= {"a": (60, 30, 100, 40), "b": (44, 130, 130, 40), "c": (60, 230, 100, 40)}
    problem, drawing = placed(rects, ["ac"], direction=Direction.RIGHT)
    for lane, member in zip("xyz", "abc", strict=True):
        contain(problem, lane, member)
        problem.boxes[lane].is_lane = True
    (points,) = routed(problem, drawing)
    assert all(24 < x < 400 for x, _ in points)
