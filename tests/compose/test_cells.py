from itertools import product

import pytest

from converter.options import DrawOptions
from formats.diagnostics import Severity, Span
from formats.diagram import Arrangement, Direction, ExtraLabel, Head, Line, Look, Shape
from formats.drawio.document import ROLE_KEY, Document, Role, format_style, parse_style
from formats.drawio.write import write_document
from formats.markup import from_text
from tests.support.composing import cell_of, composed, edge, node

AWKWARD_IDS = ["0", "1", "push", "title", "a", "a:a", "a#2", "a%3Aa", "a-a", "a\x01", "a\x02", "a#label1", ""]


def awkward_page():
    edges = [edge(a, b) for a, b in product(AWKWARD_IDS, repeat=2)]
    edges += [edge("a", "a", id=name, extra_labels=(ExtraLabel(from_text("x")),)) for name in AWKWARD_IDS * 2]
    page = composed(*map(node, AWKWARD_IDS), *edges, edge("a", "a"), title="Title").page
    return page, 3 + len(AWKWARD_IDS) + len(edges) + 2 * len(AWKWARD_IDS) + 1


def test_ids_never_collide():
    page, count = awkward_page()
    assert len(page.cells) == count


def test_the_editor_opens_any_id_line_and_head(editor):
    page, _ = awkward_page()
    ends = [edge("a", "b", line=line, head=head, tail=head) for line, head in product(Line, Head)]
    styled = composed(
        node("a", data={"two words": "1", "1st": "2"}), node("b", shape=Shape.CONSOLE), *ends
    ).page
    styled.id = "second"
    opened = editor.load(write_document(Document([page, styled])))
    assert opened.problems == []
    assert len(opened.pages[1].routes) == len(ends)


def test_an_edge_keeps_its_id_when_others_come_and_go():
    alone = composed(node("a"), node("b"), edge("a", "b", "x")).page.cells
    among = composed(node("a"), node("b"), edge("b", "a"), edge("a", "b", "x")).page.cells
    assert alone["e-a:b"] == among["e-a:b"]


def test_containers_come_before_their_content_and_edges_after_it():
    inner = [node("x", parent="box"), node("y", parent="box")]
    cells = composed(
        *inner, node("box"), node("z"), edge("x", "y"), edge("x", "z"), edge("box", "x")
    ).page.cells
    assert list(cells)[2:] == ["n-box", "n-x", "n-y", "e-x:y", "n-z", "e-x:z", "e-box:x"]
    assert [cells[name].parent for name in ("e-x:y", "e-x:z", "e-box:x")] == ["n-box", "1", "1"]


def test_a_container_has_room_for_its_title_even_when_empty():
    one, three = (
        cell_of(node("a", text, is_container=True)) for text in ("One", "A long line " * 5 + "\n2\n3")
    )
    assert one.style["container"] == "1"
    assert int(three.style["startSize"]) > 3 * 14.4 > int(one.style["startSize"])
    assert three.geometry.width > 300


def test_nested_containers_differ_from_their_parents():
    boxes = [
        node(f"c{depth}", parent=f"c{depth - 1}" if depth else None, is_container=True) for depth in range(8)
    ]
    fills = [
        cell.style["swimlaneFillColor"] for cell in composed(*boxes).page.cells.values() if cell.is_vertex
    ]
    assert all(fills[depth] != fills[depth + 1] for depth in range(7))


@pytest.mark.parametrize(("direction", "horizontal"), [(Direction.DOWN, None), (Direction.RIGHT, "0")])
def test_lanes_run_with_the_flow(direction, horizontal):
    style = cell_of(node("a", is_container=True, is_lane=True), direction=direction).style
    assert (style[ROLE_KEY], style.get("horizontal")) == (Role.LANE, horizontal)


def test_title_and_description():
    page = composed(title="A <b> & C", description="For readers").page
    assert page.cells["title"].value == "A &lt;b&gt; &amp; C"
    assert page.cells["title"].style[ROLE_KEY] == Role.TITLE
    assert page.root.data == {"description": "For readers"}


def test_the_source_wins_over_the_settings_in_the_constraints():
    result = composed(
        node("box", direction=Direction.UP),
        node("a", parent="box", position=(30, 50)),
        node("b", parent="box"),
        edge("a", "b", min_ranks=3),
        options=DrawOptions(direction=Direction.LEFT, arrangement=Arrangement.TREE, rank_gap_px=70),
        direction=Direction.RIGHT,
        node_gap_px=0,
        same_rows=[("a", "b")],
    )
    found = result.constraints
    assert (found.direction, found.arrangement) == (Direction.RIGHT, Arrangement.TREE)
    assert (found.node_gap_px, found.rank_gap_px) == (0, 70)
    assert found.directions == {"n-box": Direction.UP}
    assert (found.pinned, found.same_rows) == ({"n-a"}, [("n-a", "n-b")])
    assert result.page.cells["n-a"].geometry.y == 50
    assert (result.spans["n-a"], result.spans["e-a:b"]) == (Span(1), Span(2))


def test_data_keys_are_made_legal_and_none_is_lost():
    data = {"id": "1", "label": "2", "link": "3", "a b": "4", "a_b": "5", "9": "6"}
    cell = cell_of(node("a", data=data, link="https://example.com", tooltip="<b> & c"))
    assert cell.data == {
        "id_": "1",
        "label_": "2",
        "link_": "3",
        "a_b": "4",
        "a_b_": "5",
        "_9": "6",
        "link": "https://example.com",
        "tooltip": "&lt;b&gt; &amp; c",
    }


def test_a_font_name_cannot_add_style_keys():
    cell = cell_of(node("a", look=Look(font_family='x";image=https://example.com/a.png;')))
    assert "image" not in parse_style(format_style(cell.style))


def test_looks_become_style_keys():
    look = Look(stroke_width_px=2, dashes_px=(6, 4), italic=True, opacity=0.5, corner_radius_px=8)
    style = cell_of(node("a", look=look), node_look=Look(bold=True, stroke_width_px=9)).style
    wanted = parse_style("strokeWidth=2;dashed=1;dashPattern=3 2;fontStyle=3;opacity=50;arcSize=16")
    assert wanted.items() <= style.items()


def test_a_raw_style_may_bring_its_own_shape():
    style = cell_of(node("a", shape=Shape.DATABASE, style="ellipse;fillColor=#ff0000")).style
    assert "ellipse" in style
    assert "shape" not in style
    assert style["fillColor"] == "#ff0000"


def test_an_unthemed_style_gains_only_what_it_needs():
    written = "rounded=1;whiteSpace=wrap;fillColor=#eeeeee;"
    assert format_style(cell_of(node("a", style=written, themed=False)).style) == written
    assert cell_of(node("a", "x < y", themed=False)).style == {"html": "1"}
    plain = cell_of(node("a", "x < y\nz", style="html=0", themed=False))
    assert (plain.value, plain.style) == ("x < y\nz", {"html": "0"})
    line = composed(node("a"), edge("a", "a", style="curved=1", themed=False)).page.cells["e-a:a"]
    assert list(line.style) == ["curved", "edgeStyle", "orthogonalLoop", "jettySize"]


def test_an_invisible_link_stays_invisible_under_a_colour_for_all_edges():
    cells = composed(
        node("a"), edge("a", "a", line=Line.INVISIBLE), edge_look=Look(stroke="#ff0000")
    ).page.cells
    assert cells["e-a:a"].style["strokeColor"] == "none"


def test_further_labels_are_children_of_their_edge():
    extra = ExtraLabel(from_text("1..n"), along=0.8, across_px=10)
    cells = composed(node("a"), edge("a", "a", extra_labels=(extra,), animated=True)).page.cells
    label = cells["e-a:a#label1"]
    assert (label.parent, label.value, label.geometry.x, label.geometry.y) == ("e-a:a", "1..n", 0.8, 10)
    assert cells["e-a:a"].style["flowAnimation"] == "1"


def test_icons_and_images_get_a_stand_in_and_one_note():
    result = composed(node("a", "", icon="fa:user"), node("b", image="https://example.com/b.png"))
    (note,) = result.diagnostics
    assert (note.code, note.severity, note.evidence) == (
        "compose.stand-in",
        Severity.NOTE,
        {"nodes": ["a", "b"]},
    )
    assert result.page.cells["n-a"].value == "user"
    assert "example.com" not in write_document(Document([result.page]))
