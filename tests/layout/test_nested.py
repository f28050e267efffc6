from math import dist

import pytest

from converter.geometry import bounds
from converter.layout.engine import draw
from converter.layout.model import Box, Problem, Size
from formats.diagram import Arrangement, Direction
from tests.support.drawing import crossings, defects
from tests.support.problems import links_of, nested_problem, random_problem


def grouped(pairs, homes, arrangement, **options):
    """`homes` gives the container of some of the nodes."""
    boxes = {
        key: Box(key, Size(120, 70), is_container=True, title=Size(130, 14), header_px=30)
        for key in homes.values()
    }
    boxes |= {key: Box(key, Size(120, 40), homes.get(key)) for pair in pairs for key in pair}
    return Problem(boxes, links_of(pairs), arrangement=arrangement, **options)


def departments(count, managers, reports, **options):
    pairs = [("top", f"{d}") for d in range(count)]
    pairs += [(f"{d}", f"{d}.{m}") for d in range(count) for m in range(managers)]
    pairs += [(manager, f"{manager}.{r}") for _, manager in pairs[count:] for r in range(reports)]
    homes = {key: "department " + key.split(".")[0] for _, key in pairs}
    return grouped(pairs, homes, Arrangement.TREE, **options)


def drawn(problem):
    drawing = draw(problem)
    assert defects(problem, drawing) == []
    return drawing


@pytest.mark.parametrize("direction", list(Direction))
@pytest.mark.parametrize("shape", [(4, 7, 6), (12, 4, 3), (4, 49, 0)])
def test_two_hundred_people_in_departments_make_a_page(shape, direction):
    drawing = drawn(departments(*shape, direction=direction))
    _, _, width, height = bounds(drawing.rects.values())
    assert max(width, height) < 3.2 * min(width, height)
    assert crossings(drawing) == 0


def test_the_lines_to_many_departments_do_not_cross():
    assert crossings(drawn(departments(40, 2, 3))) == 0


@pytest.mark.parametrize("reports", [0, 3])
def test_a_few_departments_stand_level_and_are_entered_from_above(reports):
    drawing = drawn(departments(3, 1 + reports // 3, reports))
    heads = [drawing.rects[key] for key in "012"]
    assert len({head.y for head in heads}) == 1
    for number, head in enumerate(heads):
        start, *_, end = drawing.routes[f"e{number}"].points
        assert (start.y, end) == (drawing.rects["top"].bottom, (head.centre.x, head.y))


@pytest.mark.parametrize("direction", list(Direction))
@pytest.mark.parametrize("size", [1, 3, 9, 49])
def test_heads_may_stand_outside_the_containers_of_their_teams(size, direction):
    pairs = [("top", head) for head in "abcd"] + [
        (head, f"{head}{n}") for head in "abcd" for n in range(size)
    ]
    homes = {member: f"team {head}" for head, member in pairs[4:]}
    drawing = drawn(grouped(pairs, homes, Arrangement.TREE, direction=direction))
    assert crossings(drawing) == 0
    assert all(len(route.points) <= 5 for route in drawing.routes.values())


def test_groups_that_cut_across_a_tree_are_drawn_in_layers():
    pairs = [(f"n{(number - 1) // 4}", f"n{number}") for number in range(1, 30)]
    homes = {f"n{number}": f"site {number % 3}" for number in range(30)}
    assert drawn(grouped(pairs, homes, Arrangement.TREE)) == draw(grouped(pairs, homes, Arrangement.LAYERED))


def test_a_container_stands_on_the_ring_and_holds_a_ring():
    pairs = ["wx", "xy", "yz", "zw", "za", "ab", "bc", "cw"]
    rects = drawn(grouped(pairs, dict.fromkeys("wxyz", "g"), Arrangement.CIRCLE)).rects
    for ring in ("gabc", "wxyz"):
        top, right, bottom, left = (rects[key].centre for key in ring)
        assert top.y < right.y == left.y < bottom.y
        assert left.x < top.x == bottom.x < right.x
        assert dist(top, bottom) == dist(left, right)


def test_the_force_layout_keeps_a_square_square_in_a_container():
    rects = drawn(
        grouped(["ab", "bc", "cd", "da", "de"], dict.fromkeys("abcd", "g"), Arrangement.FORCE)
    ).rects
    assert [len({rects[key].centre[axis] for key in "abcd"}) for axis in (0, 1)] == [2, 2]


@pytest.mark.parametrize("arrangement", [Arrangement.CIRCLE, Arrangement.FORCE])
@pytest.mark.parametrize("seed", range(25))
def test_random_nested_graphs_have_no_defect(seed, arrangement):
    problem = nested_problem(seed, 3 + seed % 16)
    problem.arrangement, problem.same_rows = arrangement, []
    drawn(problem)


@pytest.mark.parametrize("seed", range(80))
def test_random_nested_trees_have_no_defect(seed):
    problem = nested_problem(seed, 3 + seed % 16)
    keys = [key for key, box in problem.boxes.items() if not box.is_lane]
    problem.arrangement, problem.same_rows = Arrangement.TREE, []
    problem.links = random_problem(seed, len(keys)).links
    for link in problem.links:
        link.source, link.target = keys[int(link.source[1:])], keys[int(link.target[1:])]
    drawn(problem)
