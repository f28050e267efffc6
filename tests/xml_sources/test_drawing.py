import random

import pytest

from converter.geometry import Rect, bounds
from converter.options import DrawOptions, Options
from formats.diagnostics import has_errors
from formats.diagram import XmlLayout
from formats.drawio.read import read_document
from formats.drawio.stamps import STAMP_KEY
from formats.drawio.write import write_document
from tests.support.mxgraph import BOX, LANE, converted, drawn, edge, model, shape

ROW = [shape(name, (40 + 200 * at, 40, 120, 40)) for at, name in enumerate("abc")]
SIDEWAYS = LANE + "horizontal=0;"
POOL = SIDEWAYS + "childLayout=stackLayout;horizontalStack=0;"
CLASS = "swimlane;startSize=26;childLayout=stackLayout;horizontalStack=0;html=1;"
MEMBER = "text;align=left;portConstraint=eastwest;html=1;"
WHOLE = """<mxfile host="drawd" vars="{}" xmlns:my="urn:my" my:note="x">
<diagram id="one" name="One" owner="me">
<mxGraphModel grid="0" pageWidth="300" own="1"><root>
<object id="r" label="" topic="t"><mxCell/></object>
<mxCell id="l" value="Front" parent="r" mine="1"/><mxCell id="h" value="Back" parent="r" visible="0"/>
<UserObject id="a" label="&lt;table&gt;&lt;tr&gt;&lt;td&gt;A&lt;/td&gt;&lt;/tr&gt;&lt;/table&gt;"
 link="data:page/id,two">
<mxCell style="html=1;odd=1;" vertex="1" parent="l" mine="2">
<mxGeometry width="80.5" height="40" own="3" as="geometry">
<mxRectangle width="9" height="9" as="alternateBounds"/></mxGeometry><Object as="more" k="v"/>
</mxCell></UserObject>
<mxCell id="b" value="B" vertex="1" parent="h">
<mxGeometry x="200" width="80" height="40" as="geometry"/></mxCell>
<mxCell id="e" style="curved=1;" edge="1" parent="l" source="a"><mxGeometry relative="1" as="geometry">
<mxPoint x="300" y="90" as="targetPoint"/></mxGeometry></mxCell>
</root></mxGraphModel></diagram><diagram id="two" name="Two"/></mxfile>"""


def holds(outer, inner):
    return bounds([outer.rect, inner.rect]) == outer.rect


def test_a_well_formed_file_loses_nothing():
    written = write_document(converted(WHOLE).drawing.document)
    document = read_document(written.encode()).document
    for cell in (cell for page in document.pages for cell in page.cells.values()):
        cell.attributes.pop(STAMP_KEY, None)
    assert document == read_document(WHOLE.encode()).document


def test_a_clear_line_stays_as_written_and_an_obstructed_one_goes_round():
    view = drawn(
        model(*ROW, edge("a", "b", style="curved=1;"), edge("a", "c", style="curved=1;", label="far"))
    )
    assert view.edges["a-b"].cell.style == {"curved": "1"}
    assert len(view.edges["a-c"].points) > 2
    assert [vertex.rect.x for vertex in view.vertices.values()] == [40, 240, 440]


def test_waypoints_are_the_authors_until_asked():
    cells = (*ROW, edge("a", "c", (300, 60)))
    assert drawn(model(*cells), "check.edge-through-node").edges["a-c"].cell.geometry.points == ((300, 60),)
    assert len(drawn(model(*cells, layout="reroute")).edges["a-c"].points) > 2
    assert not converted(model(*cells), Options(draw=DrawOptions(xml=XmlLayout.REROUTE))).diagnostics


def test_edges_there_and_back_do_not_hide_each_other():
    view = drawn(model(*ROW[:2], edge("a", "b"), edge("b", "a")))
    assert {*view.edges["a-b"].points}.isdisjoint(view.edges["b-a"].points)


def test_an_edge_is_filed_with_its_ends_and_keeps_its_course():
    inner = [shape(name, (x, 50, 80, 40), parent="g") for name, x in (("a", 20), ("b", 200))]
    line = drawn(
        model(shape("g", (100, 100, 320, 160), LANE), *inner, edge("a", "b", (160, 230), (340, 230)))
    )
    assert line.edges["a-b"].cell.parent == "g"
    assert line.edges["a-b"].points[1] == (160, 230)


def test_a_container_grows_and_its_neighbour_makes_way():
    cells = (shape("g", (40, 40, 200, 120), LANE), shape("a", (150, 50, 120, 40), parent="g"))
    seen = drawn(model(*cells, shape("b", (280, 40, 120, 40))), "xml.repaired-container").vertices
    assert holds(seen["g"], seen["a"])
    assert seen["b"].rect.x - seen["g"].rect.right == 40


def test_a_small_shape_may_sit_on_a_border():
    cells = (shape("g", (40, 40, 200, 120), LANE), shape("a", (185, 50, 30, 30), parent="g", label=""))
    assert converted(model(*cells)).drawing.document.pages[0].cells["g"].geometry.width == 200


def test_content_placed_from_the_pages_corner_stays_where_it_was_meant():
    cells = (shape("g", (300, 200, 200, 120), LANE), shape("a", (320, 250, 120, 40), parent="g"))
    assert drawn(model(*cells), "xml.repaired-coordinates").vertices["a"].rect == Rect(320, 250, 120, 40)


@pytest.mark.parametrize("rect", [None, (0, 0, 120, 40), (0, 0, 0, 0), (50, 50, 120, 40)])
def test_shapes_without_places_are_laid_out(rect):
    seen = drawn(
        model(*(shape(n, rect) for n in "abc"), edge("a", "b"), edge("b", "c")), "xml.no-geometry"
    ).vertices
    assert seen["a"].rect.bottom < seen["b"].rect.y < seen["c"].rect.y


def test_new_shapes_join_placed_ones():
    cells = (shape("g", (40, 140, 160, 110), LANE), shape("d", (20, 50, 120, 40), parent="g"))
    links = (edge("a", "b"), edge("d", "e"), edge("c", "f"))
    seen = drawn(model(*ROW, *cells, shape("e", parent="g"), shape("f"), *links), "xml.no-geometry").vertices
    assert [seen[name].rect[:2] for name in "abcd"] == [(40, 40), (240, 40), (440, 40), (60, 190)]
    assert holds(seen["g"], seen["e"])
    assert seen["f"].rect.x > seen["c"].rect.right


def test_a_new_layout_takes_what_lies_on_a_shape_for_its_content():
    zone = shape("zone", (20, 0, 380, 120), BOX + "verticalAlign=top;")
    seen = drawn(model(zone, *ROW, edge("a", "b"), edge("b", "c"), layout="relayout")).vertices
    assert [seen[name].cell.parent for name in "abc"] == ["zone", "zone", "1"]
    assert seen["a"].rect.right < seen["b"].rect.x < seen["c"].rect.x


def test_lanes_fill_their_pool():
    lanes = [shape(name, style=SIDEWAYS, parent="pool") for name in ("top", "low")]
    steps = (shape("a", parent="top"), shape("b", parent="low"), edge("a", "b"))
    seen = drawn(model(shape("pool", style=POOL), *lanes, *steps, layout="relayout")).vertices
    x, y, width, height = seen["pool"].rect
    assert bounds([seen["top"].rect, seen["low"].rect]) == (x + 30, y, width - 30, height)


def test_rows_are_stacked_and_a_line_meets_its_row():
    classes = [
        cell
        for name in "ab"
        for cell in (
            shape(name, style=CLASS),
            *(shape(f"{name}{n}", style=MEMBER, parent=name) for n in (1, 2)),
        )
    ]
    view = drawn(model(*classes, edge("a2", "b1"), layout="relayout"))
    row = view.vertices["a2"].rect
    assert (row.y, row.bottom) == (view.vertices["a1"].rect.bottom, view.vertices["a"].rect.bottom)
    assert row.y < view.edges["a2-b1"].points[0].y < row.bottom


def test_a_label_cell_gets_room_as_an_edges_own_would():
    rider = shape("says", style="edgeLabel;html=1;", parent="a-b", label="a long label in a cell of its own")
    view = drawn(model(*ROW[:2], edge("a", "b"), rider, layout="relayout"))
    assert view.vertices["a"].rect.right < view.vertices["says"].label.bounds.x


def test_a_picture_without_edges_is_not_shuffled():
    assert drawn(model(*ROW, layout="relayout"), "xml.layout-kept").vertices["c"].rect.x == 440


@pytest.mark.parametrize("tops", [(0, 0, 0), (26, 52, 78)])
def test_rows_end_up_inside_their_class_and_apart(tops):
    rows = [shape(f"r{at}", (0, y, 160, 26), MEMBER, "a") for at, y in enumerate(tops)]
    (page,) = converted(model(shape("a", (40, 40, 160, 80), CLASS), *rows)).drawing.document.pages
    assert [page.cells[f"r{at}"].geometry.y for at in range(3)] == [26, 52, 78]
    assert page.cells["a"].geometry.height == 104


def test_a_zone_written_last_hides_nothing():
    zone = shape("zone", (20, 0, 380, 120), BOX + "verticalAlign=top;")
    assert [*drawn(model(*ROW[:2], edge("a", "b"), zone), "xml.repaired-order").vertices] == [
        "zone",
        "a",
        "b",
    ]


def test_a_line_goes_round_the_caption_of_its_own_icon():
    icon = "verticalLabelPosition=bottom;verticalAlign=top;html=1;"
    view = drawn(
        model(shape("a", (40, 40, 60, 60), icon), shape("b", (40, 200, 60, 60), icon), edge("a", "b"))
    )
    assert view.edges["a-b"].points[0] != (70, 100)


@pytest.mark.parametrize("is_placed", [True, False])
def test_messages_without_heights_follow_each_other(is_placed):
    rects = [(x, 40, 100, 100) if is_placed else None for x in (40, 300)]
    lifelines = [
        shape(name, rect, "shape=umlLifeline;html=1;") for name, rect in zip("ab", rects, strict=True)
    ]
    messages = [
        edge(*ends, label=f"step {at}", name=f"m{at}") for at, ends in enumerate(("ab", "bb", "ba", "ab"))
    ]
    view = drawn(
        model(*lifelines, *messages), "xml.repaired-geometry", *["xml.no-geometry"] * (not is_placed)
    )
    heights = [line.points[0].y for line in view.edges.values()]
    assert heights == sorted(set(heights))
    assert heights[-1] < view.vertices["a"].rect.bottom


def test_a_title_that_alone_has_a_place_goes_above():
    cells = (shape("t", (300, 10, 200, 30), "text;"), shape("a"), shape("b"), edge("a", "b"))
    seen = drawn(model(*cells), "xml.no-geometry").vertices
    assert seen["t"].rect.bottom < seen["a"].rect.y


def test_an_empty_lane_without_a_place_joins_its_pool():
    pool = (shape("pool", (40, 40, 400, 100), POOL), shape("top", (30, 0, 370, 100), SIDEWAYS, "pool"))
    cells = (*pool, shape("a", (60, 30, 120, 40), parent="top"), shape("low", None, SIDEWAYS, "pool"))
    seen = drawn(model(*cells), "xml.no-geometry").vertices
    assert holds(seen["pool"], seen["low"])


def random_cells(chance):
    holders, shapes, cells = ["1"], [], []
    share = chance.choice((0, 0.5, 1))
    for number in range(chance.randint(2, 12)):
        style = chance.choice((BOX, BOX, BOX, LANE, SIDEWAYS, POOL, CLASS, MEMBER, "group;", "shape=table;"))
        style += chance.choice(("", "", "", "rotation=30;", "direction=south;", "childLayout=tableLayout;"))
        rect = [chance.randrange(-20, 400) for _ in range(4)] if chance.random() < share else None
        shapes.append(f"s{number}")
        cells.append(shape(shapes[-1], rect, style, chance.choice(holders)))
        holders += shapes[-1:] * (not style.startswith(BOX) or chance.random() < 0.1)
    for number in range(chance.randint(0, 10)):
        points = [(chance.randrange(400), 50)] * (chance.random() < 0.2)
        ends = chance.choices(shapes, k=2)
        cells.append(edge(*ends, *points, label="x" * (number % 2), name=f"e{number}"))
    return cells


@pytest.mark.parametrize("seed", range(6))
def test_any_sound_page_is_drawn_whole(seed):
    chance = random.Random(seed)
    for _ in range(25):
        cells = random_cells(chance)
        text = model(*cells, layout=chance.choice((None, None, "reroute", "relayout")))
        conversion = converted(text)
        assert not has_errors(conversion.diagnostics), text
        assert len(conversion.drawing.document.pages[0].cells) == len(cells) + 2
        assert "check.undrawn-cell" not in {found.code for found in conversion.diagnostics}, text
