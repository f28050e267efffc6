"""Mind maps, from the text to the page."""

import random

import pytest

from formats.diagram import Shape
from tests.support.mermaid import findings, links, page_of
from tests.support.planned import drawn, random_mindmap, rects

TRIP = "mindmap\n  Trip\n    Food\n      Tea\n      Jam\n    Gear\n      Tea\n    Route\n      North\n"


def test_a_topic_belongs_to_the_nearest_that_is_indented_less():
    graph = page_of("mindmap\nR\n    A\n        B\n      C\n\n  %% aside\n  D\n   E").diagram
    assert links(graph) == [("R", "A"), ("A", "A/B"), ("A", "A/C"), ("R", "D"), ("D", "D/E")]


def test_shapes_and_markdown():
    lines = ["a[A]", "b(B)", "c((C))", "d))D((", "e)E(", "f{{F}}", '["`**G** (1)`"]', "*H*", "i[\n I\n]"]
    page = page_of("mindmap\nR\n" + "".join(f"  {line}\n" for line in lines))
    assert page.diagnostics == ()
    assert [(node.label, node.shape) for node in page.diagram.nodes.values()][1:] == [
        *zip("ABC", (Shape.BOX, Shape.ROUNDED, Shape.CIRCLE), strict=True),
        *zip("DEF", (Shape.BANG, Shape.CLOUD, Shape.HEXAGON), strict=True),
        ("<b>G</b> (1)", Shape.BOX),
        ("<i>H</i>", None),
        ("I", Shape.BOX),
    ]


def test_ids_outlast_new_topics_and_namesakes():
    before = page_of(TRIP).diagram.nodes
    after = page_of(TRIP.replace("    Food", "    Drink\n      Tea\n      Tea\n    Food")).diagram.nodes
    assert after.keys() - before.keys() == {"Drink", "Drink/Tea", "Drink/Tea#2"}
    assert before.keys() <= after.keys()


@pytest.mark.parametrize(
    ("line", "code", "severity"),
    [
        ("Second\n  Below it\n  And more", "second-root", "error"),
        ("  a[open\n    Below it", "unclosed", "error"),
        ("  Costs (net) per head", "repaired-label", "warning"),
        ("  a[f(x)]", "repaired-label", "warning"),
        ("  Two words (aside)", "left-out", "warning"),
        ("  Python (3.11)", "left-out", "warning"),
        ("  ::icon(fa fa-book)", "not-drawn", "note"),
        ("  :::urgent", "not-drawn", "note"),
    ],
)
def test_one_mistake_gives_one_finding(line, code, severity):
    assert [found[:3] for found in findings("mindmap\nRoot\n" + line)] == [(code, severity, 3)]


def test_branches_go_to_both_sides_each_in_its_colour(folder):
    view = drawn(folder, TRIP)
    at = rects(view)
    assert (
        at["Gear/Tea"].x < at["Gear"].x < at["Trip"].x < at["Food"].x < at["Food/Tea"].x == at["Food/Jam"].x
    )
    stroke = {key.removeprefix("n-"): vertex.style["strokeColor"] for key, vertex in view.vertices.items()}
    assert stroke["Food"] == stroke["Food/Jam"] == view.edges["e-Food:Food/Jam"].style["strokeColor"]
    assert len({stroke[key] for key in ("Trip", "Food", "Gear", "Route")}) == 4
    assert {(edge.style["curved"], edge.style["endArrow"]) for edge in view.edges.values()} == {("1", "none")}


def test_colours_by_depth_reach_an_existing_drawing(folder):
    drawn(folder, TRIP)
    view = drawn(folder, "---\nconfig:\n  mindmap:\n    colorBy: depth\n---\n" + TRIP)
    food, gear, tea = (view.vertices[key].style["strokeColor"] for key in ("n-Food", "n-Gear", "n-Gear/Tea"))
    assert food == gear != tea


@pytest.mark.parametrize("seed", range(6))
def test_random_maps_have_no_defect_and_no_crossing(folder, seed):
    theme = "%%{init: {'theme': 'dark'}}%%\n" * (seed % 2)
    drawn(folder, theme + random_mindmap(random.Random(seed), 40))
    assert [check.detail for check in folder.build("x.mmd").checks if "0 crossings" in check.detail] != []


def test_a_markdown_string_needs_no_brackets():
    page = page_of('mindmap\nR\n  "`**Tea** (hot)`" %% aside\n  "`a\n  b`"\n  "c"\n')
    assert page.diagnostics == ()
    assert [node.label for node in page.diagram.nodes.values()] == ["R", "<b>Tea</b> (hot)", "a<br>b", '"c"']
