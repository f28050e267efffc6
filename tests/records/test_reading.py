"""What the text of class, entity and requirement diagrams means."""

import random
from pathlib import Path

import pytest

from formats.diagram import Column, Direction, Head, Line, RecordKind, Shape
from formats.limits import DEFAULT_LIMITS
from formats.markup import to_text
from tests.support.mermaid import findings, links, page_of, parents

CLASS, ER, REQUIREMENT = "classDiagram\n", "erDiagram\n", "requirementDiagram\n"
SAMPLES = Path(__file__).parents[2] / "samples"


def graph_of(text, *codes):
    page = page_of(text)
    assert [found.code.removeprefix("mermaid.") for found in page.diagnostics] == list(codes)
    return page.diagram


def texts(node):
    return [
        [" | ".join(map(to_text, row.texts.values())) for row in rows] for rows in node.record.compartments
    ]


def test_members_go_to_their_compartments():
    body = "class Pot {\n+boil(int s) bool\n-int level\n#pour()*\n~count$\n}\nPot : +fill(): Pot$\nPot : lid"
    pot = graph_of(CLASS + body, "repaired-label").nodes["Pot"]
    assert texts(pot) == [["-int level", "~count", "lid"], ["+boil(int s): bool", "#pour()", "+fill(): Pot"]]
    rows = [row for rows in pot.record.compartments for row in rows]
    assert [row.name for row in rows if row.look.underline] == ["count", "fill()"]
    assert [row.name for row in rows if row.look.italic] == ["pour()"]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("List~List~int~~ grid", "List<List<int>> grid"),
        ("Map~K, List~V~~ index", "Map<K, List<V>> index"),
        ("zip(Seq~A~ a, Seq~B~ b) Seq~C~", "zip(Seq<A> a, Seq<B> b): Seq<C>"),
        ("~Box~b~ lid", "~Box<b> lid"),
        ("+__init__(self)", "+__init__(self)"),
        ("Task<string> job", "Task<string> job"),
        ("<script>x</script>", "<script>x</script>"),
    ],
)
def test_a_member_reads_as_its_author_meant(written, shown):
    attributes, methods = texts(graph_of(f"{CLASS}A : {written}").nodes["A"])
    assert attributes + methods == [shown]


def test_headings():
    body = 'class A~T~["Jar"]\n<<interface>> A\nclass B <<enumeration>>\nclass `C d` {\n<<one>>\n<<two>>\n}'
    nodes = graph_of(CLASS + body).nodes.values()
    assert [(to_text(node.label), node.record.kind) for node in nodes] == [
        ("«interface»\nJar<T>", RecordKind.INTERFACE),
        ("«enumeration»\nB", RecordKind.ENUMERATION),
        ("«one»\n«two»\nC d", RecordKind.CLASS),
    ]


@pytest.mark.parametrize(
    ("arrow", "tail", "line", "head"),
    [
        ("<|--", Head.HOLLOW_TRIANGLE, Line.SOLID, Head.NONE),
        ("<|..", Head.HOLLOW_TRIANGLE, Line.DASHED, Head.NONE),
        ("*--", Head.FILLED_DIAMOND, Line.SOLID, Head.NONE),
        (" --o ", Head.NONE, Line.SOLID, Head.HOLLOW_DIAMOND),
        (" o--> ", Head.HOLLOW_DIAMOND, Line.SOLID, Head.OPEN_ARROW),
        ("..>", Head.NONE, Line.DASHED, Head.OPEN_ARROW),
        ("<|--|>", Head.HOLLOW_TRIANGLE, Line.SOLID, Head.HOLLOW_TRIANGLE),
        ("--", Head.NONE, Line.SOLID, Head.NONE),
        ("..", Head.NONE, Line.DASHED, Head.NONE),
    ],
)
def test_class_relations(arrow, tail, line, head):
    (edge,) = graph_of(f"{CLASS}hub-cap{arrow}oven.door").edges
    assert (edge.source, edge.tail, edge.line, edge.head, edge.target) == (
        "hub-cap",
        tail,
        line,
        head,
        "oven.door",
    )


@pytest.mark.parametrize(("direction", "first"), [("TB", "Base"), ("BT", "Leaf")])
@pytest.mark.parametrize("relation", ['Base "1" <|-- "2" Leaf', 'Leaf "2" --|> "1" Base'])
def test_the_parent_is_above_however_the_relation_is_written(direction, first, relation):
    (edge,) = graph_of(f"{CLASS}direction {direction}\n{relation}").edges
    ends = {edge.source: (edge.tail, edge.end_labels[0]), edge.target: (edge.head, edge.end_labels[1])}
    assert edge.source == first
    assert ends == {"Base": (Head.HOLLOW_TRIANGLE, "1"), "Leaf": (Head.NONE, "2")}


def test_sideways_the_written_order_holds():
    assert links(graph_of(f"{CLASS}direction LR\nLeaf --|> Base")) == [("Leaf", "Base")]


def test_each_lollipop_is_a_name_of_its_own():
    graph = graph_of(f"{CLASS}A --() Port\nPort ()-- B")
    assert [node.label for node in graph.nodes.values() if node.shape is Shape.TEXT] == ["Port", "Port"]
    assert [(edge.tail, edge.head) for edge in graph.edges] == [
        (Head.NONE, Head.LOLLIPOP),
        (Head.LOLLIPOP, Head.NONE),
    ]


def test_namespaces_nest_by_dots_and_by_braces():
    body = 'namespace a.b["Bee"] {\nnamespace c { class X }\nclass a\n}'
    graph = graph_of(CLASS + body)
    assert parents(graph) == {"a`": None, "a.b": "a`", "a.b.c": "a.b", "X": "a.b.c", "a": "a.b"}
    assert graph.nodes["a.b"].label == "Bee"
    flat = graph_of('%%{init: {"class": {"hierarchicalNamespaces": false}}}%%\n' + CLASS + body)
    assert parents(flat) == {"a.b": None, "a.b.c": "a.b", "X": "a.b.c", "a": "a.b"}


def test_notes_keep_their_ids_when_another_comes_first():
    body = 'note for A "about"\nnote "free"\nclass A'
    before, after = graph_of(CLASS + body), graph_of(f'{CLASS}note "new"\n{body}')
    assert all(after.nodes[key].label == node.label for key, node in before.nodes.items())
    assert [(edge.target, edge.line, edge.head) for edge in before.edges] == [("A", Line.DOTTED, Head.NONE)]


def test_links_and_tooltips():
    body = 'class A\nclass B\nclass C\nlink A "https://example.org" "tip"\nclick B href "javascript:x"\n'
    nodes = graph_of(CLASS + body + 'callback C "f" "other"', "left-out", "not-drawn").nodes.values()
    assert [(node.link, node.tooltip) for node in nodes] == [
        ("https://example.org", "tip"),
        (None, None),
        (None, "other"),
    ]


def test_hiding_empty_members():
    graph = graph_of(f"---\nconfig:\n  class:\n    hideEmptyMembersBox: true\n---\n{CLASS}class A\nB : x")
    assert [texts(node) for node in graph.nodes.values()] == [[], [["x"], []]]


@pytest.mark.parametrize(
    "text",
    [
        CLASS + 'class a:::hot\nclass b\nclass c\ncssClass "b" hot\n',
        ER + "a:::hot ||--|| b : x\nc\nclass b hot\n",
        REQUIREMENT + "element a:::hot {\n}\nelement b {\n}\nelement c {\n}\nb:::hot\n",
    ],
)
def test_what_the_three_types_share(text):
    shared = "classDef hot fill:#f00\nstyle c fill:#00f\ndirection RL\naccTitle: One\naccDescr {\nTwo\n}"
    graph = graph_of(f"---\ntitle: Top\n---\n{text}{shared}".replace("\n", "\r\n"))
    assert [node.look.fill for node in graph.nodes.values()] == ["#ff0000", "#ff0000", "#0000ff"]
    assert (graph.title, graph.description, graph.direction) == ("Top", "One\nTwo", Direction.LEFT)


@pytest.mark.parametrize(
    ("written", "tail", "line", "head"),
    [
        ("||--o{", Head.EXACTLY_ONE, Line.SOLID, Head.ZERO_OR_MORE),
        ("}|..o|", Head.ONE_OR_MORE, Line.DASHED, Head.ZERO_OR_ONE),
        ("}o.-|{", Head.ZERO_OR_MORE, Line.DASHED, Head.ONE_OR_MORE),
        ("|o--||", Head.ZERO_OR_ONE, Line.SOLID, Head.EXACTLY_ONE),
        ("one or zero to many(1)", Head.ZERO_OR_ONE, Line.SOLID, Head.ONE_OR_MORE),
        ("Only One optionally to many", Head.EXACTLY_ONE, Line.DASHED, Head.ZERO_OR_MORE),
        ("1+ to 1", Head.ONE_OR_MORE, Line.SOLID, Head.EXACTLY_ONE),
    ],
)
def test_cardinalities_in_symbols_and_words(written, tail, line, head):
    (edge,) = graph_of(f'{ER}A {written} "b c" : "d e"').edges
    assert (edge.tail, edge.line, edge.head, edge.target, edge.label) == (tail, line, head, "b c", "d e")


def test_attributes():
    body = 'k[Kiln] {\nint id PK, fk "Its number"\ndecimal(4,1)? heat\nMap~a, b~ `by name` UK\n}\n'
    body += "k { int pk_2 }"
    kiln = graph_of(ER + body).nodes["k"]
    assert kiln.label == "Kiln"
    assert texts(kiln) == [
        ["PK, FK | id | int | Its number", "heat | decimal(4,1)?", "UK | by name | Map<a, b>", "pk_2 | int"]
    ]


def test_subgraphs_of_entities():
    graph = graph_of(f"{ER}subgraph o [Out side]\nsubgraph i\ndirection LR\nA\nend\nB\nend\nC ||--|| i : x")
    assert parents(graph) == {"o": None, "i": "o", "A": "i", "B": "o", "C": None}
    assert (graph.nodes["o"].label, graph.nodes["i"].direction) == ("Out side", Direction.RIGHT)


def test_requirements():
    body = (
        'designConstraint Thin wall {\nrisk: HIGH\ntext: "a: *b*"\nid: 7\n}\nelement e-1 {\ndocRef: x/y\n}\n'
    )
    graph = graph_of(REQUIREMENT + body + "Thin wall <- verifies - e-1\nThin wall - contains -> e-1")
    wall = graph.nodes["Thin wall"]
    assert to_text(wall.label) == "«Design Constraint»\nThin wall"
    assert [row.texts[Column.TEXT] for row in wall.record.compartments[0]] == ["7", "a: <i>b</i>", "High"]
    assert [(edge.source, edge.label, edge.tail, edge.line, edge.head) for edge in graph.edges] == [
        ("e-1", "«verifies»", Head.NONE, Line.DASHED, Head.OPEN_ARROW),
        ("Thin wall", "«contains»", Head.CONTAINMENT, Line.SOLID, Head.NONE),
    ]


@pytest.mark.parametrize(
    ("text", "code", "severity", "line"),
    [
        (CLASS + "class A {\n+x\nclass B {\n+y\n}\nA --> B", "unclosed", "error", 2),
        (CLASS + "class A {\n+x\n", "unclosed", "error", 2),
        (CLASS + "class A {\n+x\n+y: {a: b}\n+z\n}\nA --> B", "repaired-label", "warning", 4),
        (CLASS + "class A extends(B) {\n+x\n}", "syntax", "error", 2),
        (CLASS + "class A {\n+x\ny)\n}", "syntax", "error", 4),
        (CLASS + "A B {\n+x\n}", "syntax", "error", 2),
        (CLASS + "class A\nA ~~> B", "syntax", "error", 3),
        (CLASS + "namespace n {\nclass A", "unclosed", "error", 2),
        (CLASS + "namespace n(x) {\nclass A\n}", "syntax", "error", 2),
        (CLASS + "class A\n}", "stray-end", "error", 3),
        (CLASS + "class A\nstyle B fill:red", "no-effect", "warning", 3),
        (CLASS + "class A\n" + CLASS, "second-diagram", "error", 3),
        (ER + "A {\nint x\nB {\nint y\n}", "unclosed", "error", 2),
        (ER + "A {\nint x\nA ||--|| B : y", "unclosed", "error", 2),
        (ER + 'A {\nint x\nint y "open\nint z\n}', "syntax", "error", 4),
        (ER + "A ||--o{ B :\nC", "syntax", "error", 2),
        (ER + "A ||=o{ B : x\nC {\nint y\n}", "syntax", "error", 2),
        (ER + "A --> B : x", "syntax", "error", 2),
        (ER + "A {\nint x PK FK\n}", "repaired-attribute", "warning", 3),
        (ER + "A {\nx\n}", "repaired-attribute", "warning", 3),
        (ER + "A {\nint x NOT NULL\n}", "stray-word", "warning", 3),
        (ER + "A ||--|| B : is part of", "stray-word", "warning", 2),
        (ER + "subgraph s\nA", "unclosed", "error", 2),
        (REQUIREMENT + "requirement a {\nrisk: grave\n}", "syntax", "error", 3),
        (REQUIREMENT + "element a {\nrisk: low\n}", "syntax", "error", 3),
        (REQUIREMENT + "requirment a {\nid: 1\n}", "syntax", "error", 2),
        (REQUIREMENT + "element a {\ntype: x\nelement b {\n}", "unclosed", "error", 2),
        (REQUIREMENT + "element a {\n}\na - likes -> a", "syntax", "error", 4),
        (REQUIREMENT + "element a {\n}\na - traces -> b", "undefined", "warning", 4),
        (REQUIREMENT + "element a {\n}\nelement a {\n}", "left-out", "warning", 4),
        (CLASS + "namespace " + ".".join("n" * (DEFAULT_LIMITS.nesting + 1)) + " {", "too-large", "error", 2),
        pytest.param(
            ER + "A {\n" + "a b\n" * (DEFAULT_LIMITS.rows + 1),
            "too-large",
            "error",
            DEFAULT_LIMITS.rows + 3,
            id="rows",
        ),
    ],
)
def test_one_mistake_gives_one_diagnostic(text, code, severity, line):
    assert [found[:3] for found in findings(text)] == [(code, severity, line)]


@pytest.mark.parametrize("name", ["lending_library", "ferry_bookings", "vaccine_fridge"])
def test_damaged_text_gives_a_sound_graph(name):
    chance, whole = random.Random(name), (SAMPLES / f"{name}.mmd").read_text(encoding="utf-8")
    for _ in range(150):
        text = whole
        for _ in range(3):
            at = chance.randrange(60, len(text))
            text = text[:at] + chance.choice('{}"`~:.-\n(|[ ') + text[at + chance.randrange(12) :]
        graph = page_of(text).diagram
        assert {end for pair in links(graph) for end in pair} <= graph.nodes.keys()
        assert set(parents(graph).values()) <= {None, *graph.nodes}


@pytest.mark.parametrize("label", ["owns many boats", "belongs to", "One of", "reads/writes", "has (a), b"])
def test_a_bare_label_that_mermaid_rejects_is_read_whole(label):
    graph = graph_of(f"{ER}A ||--o{{ B : {label} %% aside\nC", "repaired-label", "repaired-comment")
    assert (list(graph.nodes), graph.edges[0].label) == (["A", "B", "C"], label)
