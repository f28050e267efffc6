"""Where lines meet real shapes."""

from math import dist

import pytest

from converter.checks import check_page
from converter.layout.page import lay_out
from converter.options import CheckOptions
from converter.view import view_page
from formats.diagram import Arrangement, Direction, Shape
from tests.support.composing import composed, edge, node
from tests.support.folder import Folder


def laid_out(*elements, **fields):
    page, constraints, spans, *_ = composed(*elements, **fields)
    lay_out(page, constraints)
    view = view_page(page)
    assert [found.message for found in check_page(view, spans, CheckOptions()).diagnostics] == []
    return view


@pytest.mark.parametrize("direction", [Direction.DOWN, Direction.RIGHT])
@pytest.mark.parametrize("count", [1, 2])
def test_loops_on_every_shape_pass_the_checks(count, direction):
    for shape in Shape:
        if shape is Shape.BANG and count > 1:
            continue  # its spikes leave room for one
        loops = [edge("b", "b", "retry") for _ in range(count)]
        nodes = node("a"), node("b", "Is it done?", shape=shape), node("c")
        laid_out(*nodes, edge("a", "b"), edge("b", "c"), *loops, direction=direction)


def test_a_loop_leaves_a_decision_at_its_tip_and_comes_down_on_its_slope():
    view = laid_out(node("a", "Done?", shape=Shape.DECISION), edge("a", "a"))
    (loop,), rect = view.edges.values(), view.vertices["n-a"].rect
    start, *_, before, end = loop.points
    assert start == (rect.right, rect.centre.y)
    assert rect.centre.x < before.x == end.x < rect.right
    assert before.y + 16 < end.y < rect.centre.y


@pytest.mark.parametrize(("shape", "has_waypoints"), [(Shape.ROUNDED, False), (Shape.CIRCLE, True)])
def test_a_loop_on_a_straight_side_follows_its_node(shape, has_waypoints):
    (loop,) = laid_out(node("a", shape=shape), edge("a", "a")).edges.values()
    assert bool(loop.cell.geometry.points) == has_waypoints


def test_the_editor_draws_loops_as_we_do(editor, tmp_path):
    folder = Folder(tmp_path)
    shapes = ("{Done?}", "((Round))", "([Stadium])", "[/Slant/]", "[(Store)]", "[Box]")
    lines = (f"n{number}{shape} -->|again| n{number}" for number, shape in enumerate(shapes))
    folder.build("loops.mmd", "\n".join(("flowchart TD", *lines)))
    (theirs,) = editor.load(folder.text("loops.drawio")).pages
    (page,) = folder.pages("loops.drawio").values()
    ours = view_page(page).edges
    assert len(ours) == len(shapes)
    for key, loop in ours.items():
        assert max(dist(*pair) for pair in zip(loop.points, theirs.routes[key], strict=True)) <= 1


@pytest.mark.parametrize("arrangement", list(Arrangement))
@pytest.mark.parametrize("name", ["Jo", "A person with quite a long name"])
@pytest.mark.parametrize("count", [2, 4, 7])
def test_lines_meet_a_person_on_the_crown_or_the_body_but_not_beside_the_head(count, name, arrangement):
    others = [element for n in range(count) for element in (node(f"n{n}"), edge(f"n{n}", "p"))]
    view = laid_out(node("p", name, shape=Shape.PERSON), *others, arrangement=arrangement)
    rect = view.vertices["n-p"].rect
    for line in view.edges.values():
        before, end = line.points[-2:]
        assert before.y >= end.y or end.y - rect.y < 0.15 * rect.height
