"""What people draw on purpose raises no alarm; their mistakes still do."""

import pytest

from converter.checks import check_page
from converter.geometry import Point
from converter.options import CheckOptions
from converter.view import view_page
from tests.support.cells import ORTHOGONAL, edge, page_of, vertex

LIFELINE = "shape=umlLifeline;perimeter=lifelinePerimeter;size=40"
DOWNWARD = ORTHOGONAL + "exitX=0.5;exitY=1;entryX=0.5;entryY=0"


def shape(name, x, y, width=120, height=40, style="", parent="1"):
    return vertex(name, x, y, width, height, name, style, parent)


def line_past(*between, style=ORTHOGONAL):
    return [*between, shape("a", 0, 0), shape("b", 0, 400), edge("e", "a", "b", style=style)]


DELIBERATE = {
    "text on a shape": [vertex("box", 0, 0, 200, 100), shape("note", 20, 20, style="text")],
    "shapes on a backdrop": line_past(shape("zone", -50, -50, 400, 600, "verticalAlign=top")),
    "a line across a band": line_past(shape("tier", -50, 150, 600, 120, "align=right"), shape("c", 200, 190)),
    "a badge on a corner": [shape("service", 0, 0), shape("2", 110, -10, 20, 20, "ellipse")],
    "a port on a border": [
        shape("part", 0, 0),
        vertex("port", 1, 0.5, 10, 10, parent="part", relative=True, offset=Point(-5, -5)),
        shape("b", 300, 0),
        edge("e", "port", "b"),
    ],
    "a stack with a line from a row": [
        shape("User", 0, 0, 120, 78, "swimlane;startSize=26;childLayout=stackLayout"),
        shape("id", 0, 26, 120, 26, parent="User"),
        shape("name", 0, 52, 120, 26, parent="User"),
        shape("b", 300, 0),
        edge("e", "id", "b"),
    ],
    "a table": [
        vertex("table", 0, 0, 200, 30, style="shape=table;childLayout=tableLayout;startSize=0"),
        vertex("row", 0, 0, 200, 30, style="shape=tableRow;fillColor=none", parent="table"),
        shape("left", 0, 0, 100, 30, parent="row"),
        shape("right", 100, 0, 100, 30, parent="row"),
    ],
    "a message across a lifeline": [
        *(shape(name, x, 0, 100, 300, LIFELINE) for name, x in (("a", 0), ("b", 150), ("c", 300))),
        vertex("busy", 45, 80, 10, 100, style="perimeter=orthogonalPerimeter", parent="b"),
        edge("e", "a", "c", (200, 120), style="edgeStyle=elbowEdgeStyle;elbow=vertical"),
    ],
    "a line across a lane": [
        *(shape(f"lane{n}", 0, 100 * n, 400, 100, "swimlane;horizontal=0") for n in range(3)),
        *(shape(f"v{n}", 50 + 200 * (n % 2), 30, parent=f"lane{n}") for n in range(3)),
        edge("e", "v0", "v2"),
    ],
    "a group that makes one picture": [
        vertex("group", 0, 0, 130, 50, style="group"),
        shape("back", 0, 0, parent="group"),
        shape("front", 10, 10, parent="group"),
    ],
    "circles that intersect": [
        shape(n, x, 0, 200, 200, "ellipse;opacity=50") for n, x in (("a", 0), ("b", 130))
    ],
    "a bracket round a shape": [
        shape("a", 0, 0),
        vertex("bracket", 110, -20, 20, 80, style="shape=partialRectangle;left=0;fillColor=none"),
        shape("b", 300, 0),
        edge("e", "bracket", "b"),
    ],
    "tiles": [shape(f"v{n}", 125 * n, 0) for n in range(3)],
    "a tree with one trunk": [
        shape("a", 200, 0),
        *(shape(name, x, 200) for name, x in (("b", 0), ("c", 400))),
        *(edge(f"to-{name}", "a", name, style=DOWNWARD) for name in "bc"),
    ],
    "an invisible link": line_past(shape("c", 0, 200), style="strokeColor=none"),
    "a rule drawn across": [shape("a", 0, 0), edge("rule", (-50, 30), (300, 30), style="endArrow=none")],
    "a curve round a node": [
        *line_past(shape("c", 250, 200))[:-1],
        edge("e", "a", "b", (310, 220), style="curved=1"),
    ],
}
MISTAKES = {
    "overlap": [shape("a", 0, 0), shape("b", 90, 30)],
    "container-overlap": [
        shape("box", 0, 0, 200, 200, "swimlane"),
        shape("a", 20, 50, parent="box"),
        shape("b", 150, 130),
    ],
    "edge-through-node": line_past(shape("c", 0, 200)),
    "node-spacing": [shape("a", 0, 0), shape("b", 130, 0), edge("e", "a", "b")],
    "shared-stretch": [*line_past(), edge("back", "b", "a")],
    "label-on-node": [shape("service", 0, 0), shape("a note", 30, 5, style="text")],
    "edge-through-label": line_past(shape("a note", 50, 200, style="text")),
    "text-fit": [shape("far too long for its shape", 0, 0, 60)],
}


def codes_of(cells):
    return [found.code for found in check_page(view_page(page_of(*cells)), {}, CheckOptions()).diagnostics]


@pytest.mark.parametrize("name", DELIBERATE)
def test_deliberate_drawing_is_left_alone(name):
    assert codes_of(DELIBERATE[name]) == []


@pytest.mark.parametrize("name", MISTAKES)
def test_mistakes_are_found(name):
    assert codes_of(MISTAKES[name]) == [f"check.{name}"]


def test_a_shape_that_hides_the_text_of_a_larger_one_is_a_mistake():
    assert codes_of([shape("large", 0, 0, 300, 200), shape("small", 100, 80)]) == ["check.overlap"]
