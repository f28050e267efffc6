"""Block diagrams, from the text to the page."""

import random

import pytest

from formats.diagram import Head, Line, Shape
from formats.limits import DEFAULT_LIMITS
from tests.support.mermaid import findings, page_of, parents
from tests.support.planned import drawn, random_block, rects


def read(body):
    page = page_of("block\n" + body)
    assert page.diagnostics == ()
    return page.diagram


def slots(graph):
    return {slot.node: slot[1:] for table in graph.plan.tables for slot in table.slots}


def test_blocks_fill_rows_with_spans_and_spaces():
    graph = read("columns 3\na:2 b\nspace:4 c\nblock:g\ncolumns 1\nd e\nend\na --> f")
    assert slots(graph) == {
        "a": (0, 0, 2),
        "b": (0, 2, 1),
        "c": (2, 1, 1),
        "g": (2, 2, 1),
        "f": (3, 0, 1),
        "d": (0, 0, 1),
        "e": (1, 0, 1),
    }


def test_a_later_mention_changes_the_figure_and_not_the_place():
    graph = read('a b\nb(("Two")) -- "x" --> a{"One"}\na <==> b\na -.-o b')
    assert [(node.label, node.shape) for node in graph.nodes.values()] == [
        ("One", Shape.DECISION),
        ("Two", Shape.CIRCLE),
    ]
    assert [(edge.label, edge.line, edge.tail, edge.head) for edge in graph.edges] == [
        ("x", Line.SOLID, Head.NONE, Head.ARROW),
        ("", Line.THICK, Head.ARROW, Head.ARROW),
        ("", Line.DOTTED, Head.NONE, Head.CIRCLE),
    ]


def test_unnamed_blocks_are_known_by_their_content():
    assert parents(read("block\nblock\na\nend\nend"))["a"] == parents(read("block\nz\nend block a end"))["a"]


def test_styles_classes_and_descriptions():
    graph = read("accTitle: Stack\nclass a hot\na b\nclassDef hot fill:#f00\nstyle b stroke:#00f")
    assert (graph.nodes["a"].look.fill, graph.nodes["b"].look.stroke) == ("#ff0000", "#0000ff")
    assert graph.description == "Stack"


@pytest.mark.parametrize(
    ("body", "code", "severity", "line"),
    [
        ("block:g\na", "unclosed", "error", 2),
        ("a\nend", "syntax", "error", 3),
        ("a -->", "no-target", "error", 2),
        ('a["open\nb', "unclosed", "error", 2),
        ('a<["x"]>(north)', "syntax", "error", 2),
        ("columns many\na", "syntax", "error", 2),
        ("a:5000", "too-large", "error", 2),
        ("space:90000\nspace:90000", "too-large", "error", 3),
        ("block\n" * (DEFAULT_LIMITS.nesting + 1), "too-large", "error", DEFAULT_LIMITS.nesting + 2),
        ("block:g\nblock:g\na\nend\nend", "nesting", "error", 3),
        ("a[plain]", "repaired-label", "warning", 2),
        ("my-block", "repaired-id", "warning", 2),
        ("a\nstyle b fill:#fff", "no-effect", "warning", 3),
        ('a["One"]\na["Two"]', "two-labels", "warning", 3),
        ("columns 2\na b:2", "too-wide", "note", 3),
    ],
)
def test_one_mistake_gives_one_finding(body, code, severity, line):
    assert [found[:3] for found in findings("block\n" + body)] == [(code, severity, line)]


def test_columns_are_even_and_spans_meet_their_edges(folder):
    at = rects(drawn(folder, 'block\ncolumns 3\na["Quite a long text"] b c\nd:2 e\nspace f:2'))
    assert at["a"].width == at["b"].width == at["c"].width > 100
    assert (at["d"].x, at["d"].right, at["e"].x) == (at["a"].x, at["b"].right, at["c"].x)
    assert (at["f"].x, at["f"].right) == (at["b"].x, at["c"].right)
    assert at["a"].y == at["c"].y < at["d"].y == at["e"].y < at["f"].y


def test_a_gap_opens_for_a_label(folder):
    view = drawn(folder, 'block\na b c\na -- "hands the parcel over" --> b')
    at, edge = rects(view), view.edges["e-a:b"]
    assert len(edge.points) == 2
    assert at["a"].right < edge.label.bounds.x < edge.label.bounds.right < at["b"].x
    assert at["c"].x - at["b"].right < at["b"].x - at["a"].right


def test_a_line_to_a_wide_block_runs_from_the_middle_and_the_title_dodges(folder):
    view = drawn(folder, 'block\ncolumns 1\ntop\nblock:g["Long enough title"]\na b c d\nend\ntop --> a')
    assert {point.x for point in view.edges["e-top:a"].points} == {rects(view)["a"].centre.x}


@pytest.mark.parametrize(
    ("tips", "shape", "direction"),
    [
        ("right", "singleArrow", None),
        ("up", "singleArrow", "north"),
        ("left, right", "doubleArrow", None),
        ("y", "doubleArrow", "south"),
        ("x, down", "mxgraph.basic.polygon", None),
    ],
)
def test_block_arrows(folder, tips, shape, direction):
    style = drawn(folder, f'block\na<["Some words"]>({tips})').vertices["n-a"].style
    assert (style["shape"], style.get("direction")) == (shape, direction)


@pytest.mark.parametrize("seed", range(12))
def test_random_grids_have_no_defect_and_keep_their_order(folder, seed):
    text = random_block(random.Random(seed), 12)
    at = rects(drawn(folder, text))
    for table in page_of(text).diagram.plan.tables:
        for one, other in zip(table.slots, table.slots[1:], strict=False):
            a, b = at[one.node], at[other.node]
            assert a.right < b.x if one.row == other.row else a.bottom < b.y
