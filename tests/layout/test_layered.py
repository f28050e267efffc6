"""What the layered layout promises: no defects, and the looks that no count sees."""

from itertools import pairwise

import pytest

from converter.compose import compose
from converter.layout.engine import draw
from converter.layout.from_page import problem_of
from converter.layout.layered import draw_layered
from converter.options import DrawOptions
from formats.mermaid import read_mermaid
from formats.structured import read_yaml
from tests.support.drawing import crossings, defects
from tests.support.problems import nested_problem, random_problem


class Picture:
    def __init__(self, text, read=read_mermaid):
        composition = compose(read(text).pages[0].diagram, "page", "page", DrawOptions())
        self.problem = problem_of(composition.page, composition.constraints)
        self.drawing = draw(self.problem)
        assert defects(self.problem, self.drawing) == []

    def __getitem__(self, name):
        return self.drawing.rects[f"n-{name}"]

    def xs(self, names):
        return [self[name].centre.x for name in names.split()]

    def ys(self, names):
        return [self[name].centre.y for name in names.split()]

    def route(self, source, target):
        return self.drawing.routes[f"e-{source}:{target}"]

    def line(self, source, target):
        return self.route(source, target).points


def is_rising(values):
    return all(a < b for a, b in pairwise(values))


@pytest.mark.parametrize("seed", range(300))
def test_random_nested_graphs_have_no_defect(seed):
    problem = nested_problem(seed, 2 + seed % 24)
    assert defects(problem, draw(problem)) == []


@pytest.mark.parametrize("seed", range(10))
def test_trees_have_no_crossing(seed):
    drawing, _ = draw_layered(random_problem(seed, 60))
    assert crossings(drawing) == 0


def test_the_same_problem_gives_the_same_drawing():
    first, second = (draw(random_problem(7, 20, extra_links=45)) for _ in range(2))
    assert crossings(first) > 0
    assert first == second


@pytest.mark.parametrize(
    ("direction", "axis", "sign"), [("TB", 1, 1), ("BT", 1, -1), ("LR", 0, 1), ("RL", 0, -1)]
)
def test_a_chain_runs_straight_in_its_direction(direction, axis, sign):
    picture = Picture(f"flowchart {direction}\na --> b[A much longer label] --> c")
    centres = [picture[name].centre for name in "abc"]
    assert is_rising([sign * centre[axis] for centre in centres])
    assert len({centre[1 - axis] for centre in centres}) == 1


def test_the_main_path_stays_straight_past_its_side_branches():
    picture = Picture("flowchart TB\na --> log\na --> b --> c --> d --> e\nb --> mail")
    assert len(set(picture.xs("a b c d e"))) == 1
    assert all(len(picture.line(*pair)) == 2 for pair in pairwise("abcde"))


@pytest.mark.parametrize("children", ["a b", "a b c", "a b c d"])
def test_a_parent_is_centred_over_its_children_in_source_order(children):
    picture = Picture("flowchart TB\nroot --> parent --> " + children.replace(" ", " & "))
    xs = picture.xs(children)
    assert is_rising(xs)
    assert picture.xs("root parent") == [(xs[0] + xs[-1]) / 2] * 2


def test_ports_are_spread_evenly():
    picture = Picture("flowchart TB\nhub --> a & b & c & d & e")
    ports = [picture["hub"].x, *(picture.line("hub", name)[0].x for name in "abcde"), picture["hub"].right]
    assert len({b - a for a, b in pairwise(ports)}) == 1


def test_a_decision_is_left_by_its_tips_with_the_main_path_straight_on():
    picture = Picture("flowchart TB\nq{Which?} -->|on| a --> b --> c\nq -->|left| l\nq -->|right| r")
    (x, y), diamond = picture["q"].centre, picture["q"]
    assert picture.line("q", "a")[0] == (x, diamond.bottom)
    assert {picture.line("q", name)[0] for name in "lr"} == {(diamond.x, y), (diamond.right, y)}


def test_a_way_back_goes_round_the_side():
    picture = Picture("flowchart TB\na --> b --> c --> a")
    start, out, up, end = picture.line("c", "a")
    assert (start.x, end.x) == (picture["c"].right, picture["a"].right)
    assert out.x == up.x > picture["b"].right


def test_two_way_links_are_straight_with_their_labels_outside():
    picture = Picture("flowchart TB\na -->|a long request| b\nb -->|a long answer| a")
    there, back = picture.route("a", "b"), picture.route("b", "a")
    assert len(there.points) == len(back.points) == 2
    assert there.label_at.x < there.points[0].x < back.points[0].x < back.label_at.x


def test_a_longer_link_spans_more_ranks():
    picture = Picture("flowchart TB\na --> b --> c\na ---> d")
    assert picture["d"].y == picture["c"].y


def test_an_invisible_link_places_but_is_not_routed():
    picture = Picture("flowchart TB\na ~~~ b")
    assert picture["a"].bottom < picture["b"].y
    assert picture.drawing.routes == {}


def test_unconnected_parts_fill_a_page_and_not_a_row():
    picture = Picture("flowchart TB\n" + "\n".join(f"a{n} --> b{n}" for n in range(24)))
    rects = picture.drawing.rects.values()
    assert 1 < max(rect.right for rect in rects) / max(rect.bottom for rect in rects) < 2.5


def test_a_container_keeps_its_own_direction_when_links_reach_into_it():
    picture = Picture("flowchart TB\nsubgraph s\ndirection LR\na --> b --> c\nend\ntop --> b --> bottom")
    assert is_rising(picture.xs("a b c"))
    assert len(set(picture.ys("a b c"))) == 1
    assert is_rising(picture.ys("top b bottom"))


def test_links_end_on_containers():
    picture = Picture("flowchart TB\nsubgraph s\na\nend\ntop --> s --> bottom")
    assert picture.line("top", "s")[-1].y == picture["s"].y
    assert picture.line("s", "bottom")[0].y == picture["s"].bottom


def test_a_container_stretches_to_keep_lines_straight():
    picture = Picture(
        "flowchart TB\nsubgraph top\na\nb\nend\n"
        "subgraph low\nc[A label that is rather wide]\nd[Another wide label]\nend\na --> c\nb --> d"
    )
    assert len(picture.line("a", "c")) == len(picture.line("b", "d")) == 2


def test_lanes_share_their_ranks_and_lie_side_by_side():
    picture = Picture(
        "lanes:\n  one: {children: {a: A, c: C}}\n  two: {children: {b: B}}\nedges: [a -> b, b -> c]",
        read_yaml,
    )
    assert is_rising(picture.ys("a b c"))
    assert picture["one"].right == picture["two"].x
    assert (picture["one"].y, picture["one"].height) == (picture["two"].y, picture["two"].height)


def test_a_row_is_level_and_its_link_straight():
    picture = Picture("edges: [top -> a, 'a -> b: syncs with', b -> c]\nsame_row: [[a, b]]", read_yaml)
    assert len(set(picture.ys("a b"))) == 1
    assert len(picture.line("a", "b")) == 2


def test_a_fixed_position_is_kept():
    picture = Picture("nodes: {a: A, b: {position: [500, 20]}, c: C}\nedges: [a -> b, b -> c]", read_yaml)
    assert picture["b"][:2] == (500, 20)
