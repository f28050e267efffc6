import pytest

from formats.diagram import Border, Column, Direction, Head, Line, Shape
from tests.support.mermaid import links, parents
from tests.support.notations import drawn, places, read, texts

HEADER = "usecase-beta\n"


def cases(body, *codes):
    return read(HEADER + body, *codes)


def test_a_name_is_a_use_case_unless_it_is_declared_otherwise_even_later():
    graph = cases('A --> "Look up"\nactor A(Agent), B@{type: hollow} <<bot>>\nB -- P[Pay]\nLook_up -- P')
    assert [node.shape for node in graph.nodes.values()] == [
        Shape.ACTOR,
        Shape.ELLIPSE,
        Shape.BUST,
        Shape.BOX,
    ]
    assert texts(graph.nodes.values()) == ["Agent", "Look up", "«bot»\nB", "Pay"]
    assert graph.direction is Direction.RIGHT


@pytest.mark.parametrize(
    ("written", "at_a", "at_b", "line", "text"),
    [
        ("--", Head.NONE, Head.NONE, Line.SOLID, ""),
        ("-->", Head.NONE, Head.OPEN_ARROW, Line.SOLID, ""),
        ("<--", Head.OPEN_ARROW, Head.NONE, Line.SOLID, ""),
        ("--o", Head.NONE, Head.CIRCLE, Line.SOLID, ""),
        ("x--", Head.CROSS, Head.NONE, Line.SOLID, ""),
        ("-- signs-in to -->", Head.NONE, Head.OPEN_ARROW, Line.SOLID, "signs-in to"),
        ('<-- "a -- b" --', Head.OPEN_ARROW, Head.NONE, Line.SOLID, "a -- b"),
        ("--|>", Head.NONE, Head.HOLLOW_TRIANGLE, Line.SOLID, ""),
        ("..> : include", Head.NONE, Head.OPEN_ARROW, Line.DASHED, "«include»"),
        ("..> : Extend", Head.NONE, Head.OPEN_ARROW, Line.DASHED, "«extend»"),
    ],
)
def test_relations(written, at_a, at_b, line, text):
    (edge,) = cases(f"a {written} b").edges
    assert {edge.source: edge.tail, edge.target: edge.head} == {"a": at_a, "b": at_b}
    assert (edge.line, texts([edge])) == (line, [text])


def test_boundaries_hold_what_is_named_in_them():
    graph = cases('systemBoundary S("Shop")\nactor Bot\nBuy\nend\nS@{type: package}\nU --> Buy\ndirection TB')
    assert parents(graph) == {"S": None, "Bot": "S", "Buy": "S", "U": None}
    assert (graph.nodes["S"].border, graph.direction) == (Border.PACKAGE, Direction.DOWN)


def test_styles_and_settings_reach_named_relations():
    graph = cases(
        "classDef hot fill:#f00,stroke:#00f\na:::hot\na e1@---> b\nclass e1 hot\ne1@{animate: true}\n"
        'b@{business: true}\nnote for b "why"'
    )
    edge = graph.edges[0]
    assert (edge.id, edge.look.stroke, edge.animated, edge.min_ranks) == ("e1", "#0000ff", True, 2)
    assert (graph.nodes["a"].look.fill, texts(graph.nodes.values())) == (
        "#ff0000",
        ["a", "«business»\nb", "why"],
    )
    assert links(graph)[1] == ("b", "b note")


def test_a_json_object_is_a_table():
    (rows,) = (
        cases('json T@{"a": 1.50,\n "b": {"c": [1, true], "d": [{"e": "<i>"}]}}')
        .nodes["T"]
        .record.compartments
    )
    assert [(row.texts[Column.FIELD], row.texts[Column.TEXT]) for row in rows] == [
        *(("a", "1.50"), ("b.c", "1, true"), ("b.d[0].e", "&lt;i&gt;"))
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("systemBoundary S\na", [("unclosed", 2)]),
        ("systemBoundary S\nsystemBoundary T\na\nend\nend", [("syntax", 3)]),
        ("a\nend", [("stray-end", 3)]),
        ("a -->\ntwo words\na ..> b", [("no-target", 2), ("syntax", 3), ("syntax", 4)]),
        ("a(One)\na(Two)\nactor a", [("duplicate", 3), ("duplicate", 4)]),
        ("systemBoundary S\na\nend\nsystemBoundary T\na\nend", [("duplicate", 6)]),
        ('a\nnote for b "x"', [("unknown-node", 3)]),
        ("actor a@{type: round}", [("bad-setting", 2)]),
        ('json T@{\n"a": }', [("syntax", 3)]),
    ],
)
def test_each_mistake_gives_one_diagnostic_on_its_line(body, expected):
    assert places(HEADER + body) == expected


def test_actors_stand_before_the_use_cases_and_heirs_below_them(folder):
    view = drawn(folder, HEADER + "actor A, B\nB --|> A\nA -- Base\nMore ..> : extend Base")
    a, b, base, more = (view.vertices[f"n-{name}"] for name in ("A", "B", "Base", "More"))
    assert (a.cell.style["shape"], "ellipse" in base.cell.style) == ("umlActor", True)
    assert a.rect.x == b.rect.x < base.rect.x < more.rect.x
    assert a.rect.y < b.rect.y
    heir = view.edges["e-B:A"].cell.style
    assert (heir["endArrow"], heir["endFill"]) == ("block", "0")


def test_a_supporting_actor_stands_on_the_far_side(folder):
    view = drawn(folder, HEADER + "actor A, B\nA -- Pay\nA -- Refund\nA -- Browse\nB -- Pay\nB -- Refund")
    a, pay, b = (view.vertices[f"n-{name}"].rect for name in ("A", "Pay", "B"))
    assert a.right < pay.x < pay.right < b.x
