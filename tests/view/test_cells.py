import math
import random

import pytest

from converter.checks import check_page
from converter.geometry import Point, Rect
from converter.options import CheckOptions, Profile
from converter.view import view_page
from formats.drawio.document import Cell
from tests.support.cells import edge, page_of, vertex


def ids_of(view):
    return [item.cell.id for item in view.items]


def test_cells_are_painted_layer_by_layer_with_children_after_their_parent():
    page = page_of(
        Cell("upper", "0"),
        vertex("on-top", 0, 0, parent="upper"),
        vertex("child", 0, 0, parent="box"),
        edge("line", "box", "last"),
        vertex("box", 0, 0),
        vertex("last", 0, 100),
    )
    assert ids_of(view_page(page)) == ["line", "box", "child", "last", "on-top"]


def test_hidden_cells_take_their_children_and_edges_with_them():
    hidden = Cell("hidden", "0", attributes={"visible": "0"})
    page = page_of(
        hidden, vertex("secret", 0, 0, parent="hidden"), vertex("a", 0, 99), edge("e", "a", "secret")
    )
    assert ids_of(view_page(page)) == ["a"]


def test_an_edge_into_a_collapsed_container_ends_on_the_container():
    box = vertex("box", 0, 200, style="swimlane")
    box.attributes["collapsed"] = "1"
    view = view_page(
        page_of(vertex("a", 0, 0), box, vertex("b", 500, 500, parent="box"), edge("e", "a", "b"))
    )
    assert ids_of(view) == ["a", "box", "e"]
    assert view.edges["e"].target is view.vertices["box"]
    assert view.edges["e"].points[-1] == (60, 200)


def test_children_are_placed_from_their_parent():
    view = view_page(
        page_of(
            vertex("outer", 100, 200, 400, 300),
            vertex("inner", 10, 20, 200, 100, parent="outer"),
            vertex("port", 1, 0.5, 10, 10, parent="inner", relative=True, offset=Point(-5, -5)),
            edge("e", (0, 0), (0, 50), (30, 0), style="", parent="inner"),
        )
    )
    assert view.vertices["inner"].rect == Rect(110, 220, 200, 100)
    assert view.vertices["port"].rect == Rect(305, 265, 10, 10)
    assert view.edges["e"].points == [(110, 220), (140, 220), (110, 270)]


def test_colours_are_inherited():
    view = view_page(
        page_of(
            vertex("lane", 0, 0, style="swimlane;fillColor=#112233;strokeColor=#445566"),
            vertex("row", 0, 0, style="strokeColor=inherit", parent="lane"),
            vertex("card", 0, 0, style="fillColor=swimlane;strokeColor=inherit", parent="row"),
        )
    )
    style = view.vertices["card"].style
    assert (style["fillColor"], style["strokeColor"]) == ("#112233", "#445566")


def test_bounds_cover_turned_shapes_lines_and_labels():
    turned = vertex("a", 0, 0, 100, 20, style="rotation=90")
    caption = vertex("b", 200, 0, 40, 40, "Name", "verticalLabelPosition=bottom;verticalAlign=top")
    bounds = view_page(page_of(turned, caption, edge("e", (50, 0), (300, 0), style=""))).bounds
    assert (bounds.x, bounds.y, bounds.right, bounds.bottom) == (40, -40, 300, 61)


@pytest.mark.parametrize(
    ("template", "shown"),
    [
        ("%name% of %team%", "Ada of Core"),
        ("%id% on %page%", "person on Overview"),
        ("%unknown% and 50% or 60%", "%unknown% and 50% or 60%"),
        ("%%name%", "%name%"),
    ],
)
def test_placeholders_are_filled(template, shown):
    team, person = vertex("team", 0, 0), vertex("person", 0, 0, value=template, parent="team")
    team.data = {"team": "Core", "name": "hidden by the person's own"}
    person.data = {"placeholders": "1", "name": "Ada"}
    assert view_page(page_of(team, person)).vertices["person"].label.value == shown


def test_placeholders_stay_unless_they_are_switched_on():
    cell = vertex("a", 0, 0, value="%name%")
    cell.data = {"name": "Ada"}
    assert view_page(page_of(cell)).vertices["a"].label.value == "%name%"


def test_cells_that_cannot_be_drawn_are_left_out():
    page = page_of(
        vertex("fine", 0, 0),
        Cell("bare", "1", is_vertex=True),
        vertex("far", math.inf, 0),
        vertex("ring-a", 0, 0, parent="ring-b"),
        vertex("ring-b", 0, 0, parent="ring-a"),
        edge("dangling", "fine", "nowhere"),
        edge("knot-a", "fine", "knot-b"),
        edge("knot-b", "fine", "knot-a"),
    )
    assert ids_of(view_page(page)) == ["fine"]


def test_deep_nesting_needs_no_deep_stack():
    cells = [vertex(f"v{n}", 1, 0, parent=f"v{n - 1}" if n else "1") for n in range(3000)]
    assert view_page(page_of(*cells)).vertices["v2999"].rect.x == 3000


NUMBER_KEYS = """exitX exitY entryX entryY exitDx entryDy jettySize endSize segment rotation spacing
    spacingLeft labelWidth perimeterSpacing sourcePerimeterSpacing routingCenterX size startSize strokeWidth
    fontSize opacity textOpacity fontColor fillColor gradientColor"""
ODD_VALUES = [
    "",
    "x",
    "nan",
    "inf",
    "-inf",
    "1e308",
    "-1e308",
    "1e-320",
    "-5",
    "0",
    "0.5",
    "1",
    "auto",
    "none",
]
STYLES = """swimlane ellipse rhombus triangle text group curved=1 horizontal=0 whiteSpace=wrap flipH=1
    fixedSize=1 direction=north labelPosition=left orthogonalLoop=1 exitPerimeter=0 portConstraint=east
    childLayout=stackLayout perimeter=lifelinePerimeter perimeter=stepPerimeter perimeter=none
    edgeStyle=orthogonalEdgeStyle edgeStyle=elbowEdgeStyle edgeStyle=entityRelationEdgeStyle
    edgeStyle=segmentEdgeStyle"""


@pytest.mark.parametrize("seed", range(5))
def test_odd_pages_are_viewed_and_checked_with_finite_results(seed):
    pick = random.Random(seed)

    def style():
        numbers = [f"{key}={pick.choice(ODD_VALUES)}" for key in pick.sample(NUMBER_KEYS.split(), 9)]
        return ";".join(pick.sample(STYLES.split(), 4) + numbers)

    def numbers(count):
        return [pick.choice([0, 0, 1e-320, 1, 40, 100, -30, 1e8]) for _ in range(count)]

    for _ in range(40):
        cells = []
        for number in range(10):
            earlier = [cell.id for cell in cells]
            shared = {
                "value": "Some text",
                "style": style(),
                "parent": pick.choice(["1", "1", *earlier[-2:]]),
            }
            if number < 4 or pick.random() < 0.3:
                cell_id = pick.choice(["n-", "v"]) + str(number)
                cells.append(vertex(cell_id, *numbers(4), relative=pick.random() < 0.2, **shared))
            else:
                ends = [pick.choice([*earlier, numbers(2)]) for _ in range(2)]
                cells.append(edge(f"e{number}", *ends, *(numbers(2) for _ in range(number % 3)), **shared))
        view = view_page(page_of(*cells))
        assert len(view.items) == len(cells)
        assert all(math.isfinite(size) for size in view.bounds)
        assert check_page(view, {}, CheckOptions(Profile.SHOWCASE)).results
