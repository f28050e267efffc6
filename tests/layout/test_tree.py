import pytest

from converter.geometry import Side, bounds
from converter.layout.forests import first_stray_link
from converter.layout.model import Box, Port, Problem, Size
from converter.layout.tree import draw_tree
from formats.diagram import Direction
from tests.support.drawing import crossings, defects
from tests.support.problems import TIPPED, links_of, random_problem


def tree_of(pairs, **options):
    keys = dict.fromkeys(key for pair in pairs for key in pair)
    return Problem({key: Box(key, Size(120, 40)) for key in keys}, links_of(pairs), **options)


def organisation(*fan_outs):
    pairs, level = [], ["p"]
    for count in fan_outs:
        reports = [(manager, f"{manager}.{number}") for manager in level for number in range(count)]
        pairs += reports
        level = [report for _, report in reports]
    return pairs


def drawn(problem):
    drawing = draw_tree(problem)
    assert defects(problem, drawing) == []
    assert crossings(drawing) == 0
    return drawing


@pytest.mark.parametrize(
    ("direction", "axis", "sign"),
    [(Direction.DOWN, 1, 1), (Direction.UP, 1, -1), (Direction.RIGHT, 0, 1), (Direction.LEFT, 0, -1)],
)
def test_a_small_tree_is_one_row_in_source_order_with_the_parent_centred(direction, axis, sign):
    rects = drawn(tree_of(["ra", "rb", "rc", "rd"], direction=direction)).rects
    root, *children = (rects[key].centre for key in "rabcd")
    (row,) = {child[axis] for child in children}
    assert sign * (row - root[axis]) > 0
    assert children == sorted(children)
    assert 2 * root[1 - axis] == children[0][1 - axis] + children[-1][1 - axis]


def test_links_may_all_point_to_the_parent():
    assert drawn(tree_of(["ar", "br", "ca"])).rects == drawn(tree_of(["ra", "rb", "ac"])).rects


@pytest.mark.parametrize(
    ("pairs", "stray"),
    [
        (["ab", "bc", "ca"], 2),
        (["ab", "ab"], 1),
        (["ab", "bb"], 1),
        (["ab", "cb", "cd", "de"], 2),
        (["ab", "ac", "xz", "yz", "cx"], 4),
        (["ab", "ac", "xz", "yz"], None),
    ],
)
def test_the_link_is_found_with_which_a_graph_is_no_forest(pairs, stray):
    assert first_stray_link(pairs) == stray


def rows_of(rects, keys):
    return {rects[key].y for key in keys}


def test_leaves_are_stacked_before_any_manager_leaves_the_row():
    rects = drawn(tree_of(organisation(10, 8))).rects
    assert len(rows_of(rects, (f"p.{n}" for n in range(10)))) == 1
    assert len(rows_of(rects, (f"p.0.{n}" for n in range(8)))) > 1


def test_a_large_chart_wraps_at_its_top_and_peers_below_stand_level():
    pairs = organisation(4, 7, 6) + [("p.0", f"assistant{n}") for n in range(5)]
    drawing = drawn(tree_of(pairs))
    assert len(rows_of(drawing.rects, (f"p.{n}" for n in range(4)))) > 1
    for head in range(4):
        assert len(rows_of(drawing.rects, (f"p.{head}.{n}" for n in range(7)))) == 1
    assert all(len(drawing.routes[f"e{len(pairs) - n - 1}"].points) == 3 for n in range(5))


def test_wrapped_branches_share_their_rows():
    pairs = organisation(24) + [(f"p.{n}", f"r{n}.{m}") for n in range(24) for m in range(3 + n * 5 % 9)]
    assert len(rows_of(drawn(tree_of(pairs)).rects, (f"p.{n}" for n in range(24)))) <= 4


def test_a_decision_forks_at_its_tips():
    problem = tree_of(["da", "db"])
    problem.boxes["d"] = Box("d", Size(240, 80), outline=TIPPED)
    drawing = drawn(problem)
    rect = drawing.rects["d"]
    starts = [route.points[0] for route in drawing.routes.values()]
    assert starts == [(rect.x, rect.centre.y), (rect.right, rect.centre.y)]


def test_a_fixed_port_is_used():
    problem = tree_of(["ra", "rb"])
    problem.links[0].source_port = Port(Side.LEFT, 0.5)
    drawing = drawn(problem)
    assert drawing.routes["e0"].points[0] == (drawing.rects["r"].x, drawing.rects["r"].centre.y)


@pytest.mark.parametrize("direction", list(Direction))
@pytest.mark.parametrize("fan_outs", [(6, 5, 6), (14, 14), (200,), (3, 3, 4, 5)])
def test_two_hundred_people_make_a_page(fan_outs, direction):
    problem = tree_of(organisation(*fan_outs), direction=direction)
    for link in problem.links[::7]:
        link.label = Size(50, 14)
    _, _, width, height = bounds(drawn(problem).rects.values())
    assert max(width, height) < 3 * min(width, height)


def test_a_forest_is_packed():
    _, _, width, height = bounds(drawn(tree_of([(f"r{n // 2}", f"c{n}") for n in range(60)])).rects.values())
    assert max(width, height) < 2.5 * min(width, height)


def test_a_very_deep_tree_is_drawn():
    assert len(draw_tree(tree_of([(f"n{n}", f"n{n + 1}") for n in range(2000)])).routes) == 2000


@pytest.mark.parametrize("seed", range(40))
def test_random_trees_have_no_defect_and_no_crossing(seed):
    problem = random_problem(seed, 1 + 3 * seed, direction=list(Direction)[seed % 4])
    for number, link in enumerate(problem.links if seed % 3 else ()):  # bushy, so that it is stacked
        link.source = f"n{number // (2 + seed % 7)}"
    drawn(problem)
