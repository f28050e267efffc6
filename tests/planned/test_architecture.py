"""Architecture diagrams, from the text to the page."""

import random

import pytest

from converter.geometry import Side
from converter.layout.routing.footing import side_met
from formats.diagram import Glyph, Head
from tests.support.folder import codes
from tests.support.mermaid import findings, links, page_of, parents
from tests.support.planned import drawn, random_architecture, rects

HEADER = "architecture-beta\n"
THREE = HEADER + "service a(server)[A]\nservice b(disk)[B]\nservice c(cloud)[C]\n"


def assert_sides_are_met(view, text):
    plan = page_of(text).diagram.plan
    wanted = sorted((each.source_side, each.target_side) for each in plan.bearings)
    met = (edge.points for edge in view.edges.values())
    assert sorted((side_met(*points[:2]), side_met(*points[:-3:-1])) for points in met) == wanted


def test_declarations_and_edges():
    page = page_of(
        HEADER
        + "title Plant\naccDescr: Two halls\nservice a(server)['It\\'s **on**'] in g\ngroup g[G] in h\n"
        'group h\njunction j\nservice t "T1"\na{group}:R <-[feeds]- L:j\nj:B --> T:t'
    )
    graph = page.diagram
    assert (page.diagnostics, graph.title, graph.description) == ((), "Plant", "Two halls")
    assert parents(graph) == {"a": "g", "g": "h", "h": None, "j": None, "t": None}
    assert (graph.nodes["a"].label, graph.nodes["t"].emblem.text) == ("It's <b>on</b>", "T1")
    assert links(graph) == [("g", "j"), ("j", "t")]
    assert [(edge.tail, edge.head, edge.label) for edge in graph.edges] == [
        (Head.ARROW, Head.NONE, "feeds"),
        (Head.NONE, Head.ARROW, ""),
    ]


@pytest.mark.parametrize(
    ("line", "code", "severity"),
    [
        ("a:R -- L:z", "unknown-node", "error"),
        ("service d in nowhere", "unknown-node", "error"),
        ("service d in a", "nesting", "error"),
        ("group g in g", "nesting", "error"),
        ("service a", "duplicate", "error"),
        ("align row a b a", "duplicate", "error"),
        ("align row a", "syntax", "error"),
        ("a --> b", "syntax", "error"),
        ("a:X -- L:b", "syntax", "error"),
        ("service d(server)[Open", "syntax", "error"),
        ("a:R -- L:g\ngroup g", "not-a-service", "error"),
        ("a{group}:R -- L:b", "no-effect", "warning"),
        ("a:r -- L:b", "repaired-letter-case", "warning"),
    ],
)
def test_one_mistake_gives_one_finding(line, code, severity):
    assert [found[:3] for found in findings(THREE + line)] == [(code, severity, 5)]


@pytest.mark.parametrize(
    ("sides", "way"),
    [("RL", (1, 0)), ("LR", (-1, 0)), ("BT", (0, 1)), ("TB", (0, -1)), ("RT", (1, 1)), ("TR", (-1, -1))],
)
def test_nodes_stand_where_the_sides_point(folder, sides, way):
    text = THREE + f"a:{sides[0]} --> {sides[1]}:b"
    view = drawn(folder, text)
    a, b = (rects(view)[key].centre for key in "ab")
    assert tuple((q > p) - (q < p) for p, q in zip(a, b, strict=True)) == way
    assert_sides_are_met(view, text)


def test_wishes_that_contradict_keep_their_sides(folder):
    text = THREE + "a:R --> L:b\nb:R --> L:c\nc:R --> L:a\na:T -- T:a"
    view = drawn(folder, text)
    at = rects(view)
    assert at["a"].x < at["b"].x < at["c"].x
    assert_sides_are_met(view, text)


def test_alignment_orders_a_fan(folder):
    at = rects(drawn(folder, THREE + "service d\nalign column c a b\na:R -- L:d\nb:R -- L:d\nc:R -- L:d"))
    assert at["c"].x == at["a"].x == at["b"].x < at["d"].x
    assert at["c"].y < at["a"].y < at["b"].y


def test_nodes_line_up_through_groups_and_group_ends_stop_at_the_border(folder):
    view = drawn(
        folder,
        HEADER + "group g[G]\nservice top in g\nservice low in g\nservice out\n"
        "top:B -- T:low\nlow{group}:R --> L:out",
    )
    at = rects(view)
    y = at["low"].centre.y
    assert [(round(x), round(y)) for x, y in view.edges["e-g:out"].points] == [
        (at["g"].right, y),
        (at["out"].x, y),
    ]


def test_a_line_from_above_passes_beside_the_title(folder):
    text = HEADER + "group g(cloud)[Private subnet]\nservice a\nservice b in g\na:B --> T:b"
    (start, stop) = drawn(folder, text).edges["e-a:b"].points
    assert (start.x, side_met(stop, start)) == (stop.x, Side.TOP)


def test_each_icon_has_its_own_picture_and_others_a_stand_in(folder):
    lines = [f"service {glyph}({glyph})[Label]" for glyph in Glyph] + ["service other(logos:docker)[Files]"]
    text = HEADER + "\n".join(lines)
    view = drawn(folder, text)
    pictures = {
        tuple(part.style["shape"] for part in view.vertices.values() if part.cell.parent == f"n-{glyph}")
        for glyph in Glyph
    }
    assert len(pictures - {()}) == len(Glyph)
    assert view.vertices["n-other#text"].cell.value == "docker"
    assert codes(folder.build("x.mmd")) == ["compose.stand-in"]


@pytest.mark.parametrize("seed", range(12))
def test_random_diagrams_have_no_defect_and_keep_their_sides(folder, seed):
    text = random_architecture(random.Random(seed), 12)
    assert_sides_are_met(drawn(folder, text), text)


def test_a_node_that_lining_up_would_trap_in_a_foreign_group_stays_outside(folder):
    inside = "".join(f"service {name} in g\n" for name in "nesw")
    text = HEADER + "group g\nservice x\n" + inside + "align row w x e\nalign column n x s"
    at = rects(drawn(folder, text))
    assert not at["x"].overlaps(at["g"])


def test_edges_that_share_a_side_fan_out_in_order_from_a_bar(folder):
    view = drawn(folder, THREE + "junction j\nj:R --> L:a\nj:R --> L:b\nj:R --> L:c")
    at = rects(view)
    assert at["a"].y < at["b"].y < at["c"].y
    assert at["j"].centre.y == at["b"].centre.y
    assert len({edge.points[0] for edge in view.edges.values()}) == 3
