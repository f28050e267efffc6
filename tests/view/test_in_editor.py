"""The view against the real editor, on seeded random cells."""

import math
import random
from itertools import product

import pytest

from converter.checks.measure import straightened
from converter.geometry import Point
from converter.view import view_page
from formats.drawio.document import Document
from formats.drawio.write import write_document
from tests.support.cells import ORTHOGONAL, edge, page_of, ports, vertex

CASES = 120
SIDES = [(0, 0.5), (1, 0.5), (0.5, 0), (0.5, 1), (0, 0.25), (0.75, 1)]
SHAPES = ["", "ellipse", "rhombus", "shape=hexagon;perimeter=hexagonPerimeter2;fixedSize=1"]
LABEL_STYLES = [
    ["", "swimlane", "text"],
    ["html=1", "whiteSpace=wrap;html=1"],
    ["", "align=left", "align=right"],
    ["", "verticalAlign=top", "verticalAlign=bottom"],
    ["", "spacing=8", "spacingLeft=12;spacingTop=9"],
    ["", "", "labelPosition=left", "verticalLabelPosition=bottom"],
    ["", "", "horizontal=0", "rotation=90", "labelWidth=70"],
]


def drawn_by(editor, page):
    opened = editor.load(write_document(Document([page])))
    assert opened.errors == []
    return opened.pages[0]


def agree(ours, theirs, within_px):
    ours, theirs = straightened(ours), straightened(Point(*point) for point in theirs)
    return len(ours) == len(theirs) and all(
        math.dist(a, b) <= within_px for a, b in zip(ours, theirs, strict=True)
    )


@pytest.mark.parametrize(
    ("style", "has_ports", "waypoints", "least_share"),
    [
        (ORTHOGONAL, True, 2, 1),
        (ORTHOGONAL, False, 3, 1),
        (ORTHOGONAL, True, 0, 0.97),
        (ORTHOGONAL, False, 0, 0.97),
        ("edgeStyle=elbowEdgeStyle", False, 1, 0.97),
        ("edgeStyle=entityRelationEdgeStyle", False, 0, 1),
        ("edgeStyle=none", False, 0, 1),
    ],
)
def test_routes_are_the_editors(editor, style, has_ports, waypoints, least_share):
    pick, cells = random.Random(7), []
    for n in range(CASES):
        x, y = pick.choice([-1, 1]) * pick.randrange(150, 400, 10), pick.randrange(-300, 300, 10)
        if n % 2:
            x, y = y, x
        points = [(pick.randrange(505, 900, 10), pick.randrange(505, 900, 10)) for _ in range(waypoints)]
        own_style = ports(pick.choice(SIDES), pick.choice(SIDES)) if has_ports else style
        cells += [
            vertex(f"a{n}", 0, 0, 120, 60, style=pick.choice(SHAPES)),
            vertex(f"b{n}", x, y, 80, 80),
            edge(f"e{n}", f"a{n}", f"b{n}", *points, style=own_style),
        ]
    page = page_of(*cells)
    routes = drawn_by(editor, page).routes
    wrong = [key for key, line in view_page(page).edges.items() if not agree(line.points, routes[key], 1)]
    assert len(wrong) <= (1 - least_share) * CASES, wrong


def test_self_loops_are_exactly_the_editors(editor):
    cells = []
    sides = [("east", lambda along: (1, along)), ("south", lambda along: (along, 1))]
    cases = product(sides, [(0.2, 0.8), (0.7, 0.3)], [1, 0.9], [16, 20, 50])
    for n, ((side, port), ends, depth, jetty_px) in enumerate(cases):
        fractions = [[depth if value == 1 else value for value in port(along)] for along in ends]
        style = (
            ports(*fractions)
            + f"jettySize={jetty_px};sourcePortConstraint={side};targetPortConstraint={side}"
        )
        cells += [vertex(f"v{n}", 0, 0, 160, 120), edge(f"e{n}", f"v{n}", f"v{n}", style=style)]
    page = page_of(*cells)
    routes = drawn_by(editor, page).routes
    assert [
        key for key, line in view_page(page).edges.items() if not agree(line.points, routes[key], 0.1)
    ] == []


def test_labels_are_where_the_editor_sets_them(editor):
    pick = random.Random(7)
    styles = [";".join(map(pick.choice, LABEL_STYLES)) for _ in range(CASES)]
    page = page_of(
        *(
            vertex(f"v{n}", 300, 300, 140, 80, "Words enough to wrap in a box", style)
            for n, style in enumerate(styles)
        )
    )
    boxes = drawn_by(editor, page).text_boxes
    for key, shape in view_page(page).vertices.items():
        assert shape.label.bounds == pytest.approx(boxes[key], abs=4), shape.cell.style
