"""Valid flowcharts: what they mean."""

import pytest

from formats.diagnostics import Span
from formats.diagram import Direction, Head, Line, Look, Shape
from formats.mermaid.brackets import SHAPE_BY_BRACKETS
from formats.mermaid.flowchart.shapes import SHAPE_BY_NAME
from tests.support.mermaid import flowchart, links, page_of, parents


@pytest.mark.parametrize(
    ("header", "direction"),
    [
        ("graph TB", Direction.DOWN),
        ("flowchart LR;", Direction.RIGHT),
        ("flowchart-elk BT", Direction.UP),
        ("graph <", Direction.LEFT),
        ("flowchart", None),
    ],
)
def test_headers(header, direction):
    page = page_of(f"{header}\na")
    assert (page.diagram.direction, list(page.diagram.nodes), page.diagnostics) == (direction, ["a"], ())


@pytest.mark.parametrize(
    ("node", "shape"),
    [
        ("a[x]", Shape.BOX),
        ("a(x)", Shape.ROUNDED),
        ("a([x])", Shape.STADIUM),
        ("a[[x]]", Shape.SUBROUTINE),
        ("a[(x)]", Shape.DATABASE),
        ("a((x))", Shape.CIRCLE),
        ("a(((x)))", Shape.DOUBLE_CIRCLE),
        ("a(-x-)", Shape.ELLIPSE),
        ("a>x]", Shape.BANNER),
        ("a{x}", Shape.DECISION),
        ("a{{x}}", Shape.HEXAGON),
        ("a[/x/]", Shape.LEAN_RIGHT),
        ("a[\\x\\]", Shape.LEAN_LEFT),
        ("a[/x\\]", Shape.TRAPEZOID),
        ("a[\\x/]", Shape.INVERTED_TRAPEZOID),
        ('a@{ shape: h-cyl, label: "x" }', Shape.QUEUE),
        ("a[x] @{shape: manual-input}", Shape.MANUAL_INPUT),
        ("a@{\n  shape: docs\n  label: x\n}", Shape.DOCUMENTS),
    ],
)
def test_shapes(node, shape):
    for written in (node, node.replace('"x"', "x").replace("x", '"x"')):
        (read,) = flowchart(written).nodes.values()
        assert (read.shape, read.label) == (shape, "x")


def test_every_shape_can_be_asked_for():
    of_other_types = {Shape.ACTOR, Shape.BUST, Shape.CHOICE}
    assert {*SHAPE_BY_NAME.values(), *SHAPE_BY_BRACKETS.values()} == set(Shape) - of_other_types


def test_symbols_show_no_label():
    graph = flowchart('a@{ shape: fork }\nb@{ shape: start, label: "Go" }', "not-drawn")
    assert [(node.label, node.tooltip) for node in graph.nodes.values()] == [("", None), ("", "Go")]


def test_icons_images_and_positions():
    graph = flowchart(
        'a@{ icon: "fa:user", form: circle, label: "Me, myself" }\n'
        'b@{ img: "https://e.test/b.png", w: 60, h: 40, x: 10, y: -20 }\n'
        'c@{ img: "/etc/c.png" }',
        "left-out",
    )
    a, b, c = graph.nodes.values()
    assert (a.icon, a.shape, a.label) == ("fa:user", Shape.CIRCLE, "Me, myself")
    assert (b.image, b.label, b.width_px, b.height_px) == ("https://e.test/b.png", "", 60, 40)
    assert (b.position, c.image) == ((10, -20), None)


@pytest.mark.parametrize(
    "name", ["0", "a.b", "api/v1", "x-ray", "R&D", "größe", "受付", "ox", "endless", "default"]
)
def test_ids(name):
    assert links(flowchart(f"{name}-->z\nz --- {name}")) == [(name, "z"), ("z", name)]


def test_the_last_label_wins_and_gives_the_span():
    node = flowchart("a[old] --> b\n  a(new)\na --> c", "two-labels").nodes["a"]
    assert (node.label, node.shape, node.span) == ("new", Shape.ROUNDED, Span(3, 4))


@pytest.mark.parametrize(
    ("link", "line", "tail", "head", "ranks", "label"),
    [
        ("-->", Line.SOLID, Head.NONE, Head.ARROW, 1, ""),
        ("---", Line.SOLID, Head.NONE, Head.NONE, 1, ""),
        ("---->", Line.SOLID, Head.NONE, Head.ARROW, 3, ""),
        ("-" * 30, Line.SOLID, Head.NONE, Head.NONE, 10, ""),
        ("--o", Line.SOLID, Head.NONE, Head.CIRCLE, 1, ""),
        ("x--x", Line.SOLID, Head.CROSS, Head.CROSS, 1, ""),
        ("<==>", Line.THICK, Head.ARROW, Head.ARROW, 1, ""),
        ("====", Line.THICK, Head.NONE, Head.NONE, 2, ""),
        ("-.-", Line.DOTTED, Head.NONE, Head.NONE, 1, ""),
        ("o-..-o", Line.DOTTED, Head.CIRCLE, Head.CIRCLE, 2, ""),
        ("~~~", Line.INVISIBLE, Head.NONE, Head.NONE, 1, ""),
        ("-->|a-b|", Line.SOLID, Head.NONE, Head.ARROW, 1, "a-b"),
        ('==> |"a|b"|', Line.THICK, Head.NONE, Head.ARROW, 1, "a|b"),
        ("--no-->", Line.SOLID, Head.NONE, Head.ARROW, 1, "no"),
        ("<-- a (b) --->", Line.SOLID, Head.ARROW, Head.ARROW, 2, "a (b)"),
        ('-- "a --- b" ---', Line.SOLID, Head.NONE, Head.NONE, 1, "a --- b"),
        ("-. maybe .->", Line.DOTTED, Head.NONE, Head.ARROW, 1, "maybe"),
        ("== sure ==x", Line.THICK, Head.NONE, Head.CROSS, 1, "sure"),
        ("\n  -->\n", Line.SOLID, Head.NONE, Head.ARROW, 1, ""),
    ],
)
def test_links(link, line, tail, head, ranks, label):
    (edge,) = flowchart(f"a {link} b").edges
    assert (edge.source, edge.target, edge.label) == ("a", "b", label)
    assert (edge.line, edge.tail, edge.head, edge.min_ranks) == (line, tail, head, ranks)


def test_a_lone_head_at_the_start_is_not_drawn_as_in_mermaid():
    (edge,) = flowchart("a <--- b", "left-out").edges
    assert (edge.tail, edge.head) == (Head.NONE, Head.NONE)


def test_chains_and_groups():
    graph = flowchart("a & b --> c --> d & e; e --> a")
    assert links(graph) == [("a", "c"), ("b", "c"), ("c", "d"), ("c", "e"), ("e", "a")]


def test_links_with_ids():
    graph = flowchart(
        "a & b hot@--> c & d\nhot@{ animate: true }\nc[C]slow@-.-> d\n"
        "classDef crawl stroke:red,animation:dash 9s\nclass slow crawl\nL_a_d_0@{ animation: fast }"
    )
    assert list(graph.nodes) == ["a", "b", "c", "d"]
    assert [edge.id for edge in graph.edges] == [None, None, "hot", None, "slow"]
    assert [edge.animated for edge in graph.edges] == [False, True, True, False, True]
    assert graph.edges[-1].look == Look(stroke="#ff0000")


def test_nested_subgraphs_and_links_to_them():
    graph = flowchart(
        'x --> inner\nsubgraph outer ["The outer"]\ndirection LR\na\nsubgraph inner\nb\nend\nend\nouter --> y'
    )
    assert parents(graph) == {
        "x": None,
        "inner": "outer",
        "outer": None,
        "a": "outer",
        "b": "inner",
        "y": None,
    }
    outer, inner = graph.nodes["outer"], graph.nodes["inner"]
    assert (outer.label, outer.is_container, outer.direction) == ("The outer", True, Direction.RIGHT)
    assert (inner.label, inner.is_container, inner.direction) == ("inner", True, None)
    assert links(graph) == [("x", "inner"), ("outer", "y")]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a\nsubgraph s\na\nend", {"a": "s"}),
        ("subgraph s\na\nend\nsubgraph t\na --> b\nend", {"a": "s", "b": "t"}),
        ("subgraph s\na\nsubgraph t\na\nend\nend", {"a": "t", "t": "s"}),
        ("subgraph s\na\nend\nsubgraph t\ns\nend", {"a": "s", "s": "t"}),
        ("subgraph s\na --> s\nend", {"a": "s"}),
        ("subgraph s\nsubgraph t\na --> s\nend\nend", {"a": "t", "t": "s"}),
        ("subgraph s; a; end; subgraph s; b; end", {"a": "s", "b": "s"}),
        ("a\nsubgraph s\nstyle a fill:red\nend", {}),
    ],
)
def test_the_first_subgraph_to_close_holds_a_node(body, expected):
    assert {child: parent for child, parent in parents(flowchart(body)).items() if parent} == expected


def test_unnamed_subgraphs_take_their_ids_from_their_titles():
    body = "subgraph Back office\na\nend\nsubgraph Back office\nb\nend\nsubgraph\nc\nend\n"
    for above in ("", "subgraph Shop floor\nend\n"):
        assert [flowchart(above + body).nodes[child].parent for child in "abc"] == [
            "Back-office",
            "Back-office-2",
            "untitled",
        ]
    graph = flowchart(f"z --> subGraph1\n{body}style subGraph0 fill:red")
    assert links(graph) == [("z", "Back-office-2")]
    assert graph.nodes["Back-office"].look.fill == "#ff0000"


def test_a_collapsed_subgraph_stands_in_for_its_members():
    graph = flowchart("subgraph s\na --> b\nend\nx --> a\nb --> y\ns@{ view: collapsed }", "not-drawn")
    assert (list(graph.nodes), links(graph)) == (["s", "x", "y"], [("x", "s"), ("s", "y")])
    assert not graph.nodes["s"].is_container


def test_styles_win_over_classes_and_classes_over_the_default():
    graph = flowchart(
        "a:::warm --> b --> c\nsubgraph s\nd\nend\nstyle a stroke:#111\nclass b,s bold\n"
        "classDef default fill:#eee,stroke:#999\nclassDef warm,bold fill:#fa0,stroke:#a00;\n"
        "classDef bold font-weight:700"
    )
    assert graph.nodes["a"].look == Look(fill="#ffaa00", stroke="#111111")
    assert graph.nodes["b"].look == graph.nodes["s"].look == Look(fill="#ffaa00", stroke="#aa0000", bold=True)
    assert graph.nodes["c"].look == Look(fill="#eeeeee", stroke="#999999")


@pytest.mark.parametrize(
    ("css", "look"),
    [
        ("fill-opacity:50%,fill:rgba(0, 0, 255, 0.5)", Look(fill="#0000ff", fill_opacity=0.25)),
        ("fill:#0008,fill:#000 !important", Look(fill="#000000")),
        ("stroke:none; color: White", Look(stroke="none", text_colour="#ffffff")),
        ("stroke-width:3pt,stroke-dasharray: 5\\, 2", Look(stroke_width_px=4, dashes_px=(5, 2))),
        ("stroke-dasharray:4,opacity:.5", Look(dashes_px=(4, 4), opacity=0.5)),
        ("stroke-dasharray:0,rx:8px", Look(dashes_px=(), corner_radius_px=8)),
        (
            "font-size:1.5em,font-family:'Fira Code', monospace",
            Look(font_size_px=18, font_family="Fira Code, monospace"),
        ),
        (
            "font-style:italic,text-decoration:underline,text-align:left",
            Look(italic=True, underline=True, align="left"),
        ),
    ],
)
def test_style_properties(css, look):
    assert flowchart(f"a\nstyle a {css}").nodes["a"].look == look


def test_styles_that_cannot_be_applied_are_reported():
    graph = flowchart(
        "a\nstyle a fill:#12,filter:blur(2px),font-family:x=y,color:red",
        "bad-style",
        "not-drawn",
        "bad-style",
    )
    assert graph.nodes["a"].look == Look(text_colour="#ff0000")


def test_link_styles():
    graph = flowchart(
        "a --> b --> c --> d\nlinkStyle 0,2 stroke:red,fill:none\nlinkStyle default stroke:blue,color:green\n"
        "linkStyle 1 interpolate basis stroke-width:2px",
        "not-drawn",
    )
    assert [edge.look.stroke for edge in graph.edges] == ["#ff0000", "#0000ff", "#ff0000"]
    assert graph.edges[1].look == Look(stroke="#0000ff", text_colour="#008000", stroke_width_px=2)
    assert graph.edges[0].look.fill is None


def test_clicks():
    graph = flowchart(
        'click a "https://e.test/?a=1;b" "Open; now" _blank\na & b & c & d\nclick b href "../b.html"\n'
        'click c call show("c") "Shown"\nclick d "javascript:steal()" "Kept"',
        "not-drawn",
        "left-out",
    )
    assert [(node.link, node.tooltip) for node in graph.nodes.values()] == [
        ("https://e.test/?a=1;b", "Open; now"),
        ("../b.html", None),
        (None, "Shown"),
        (None, "Kept"),
    ]


def test_accessible_texts_become_the_description():
    graph = flowchart("accTitle: Short; sweet\naccDescr {\n  Long\n  story\n}\na")
    assert (graph.title, graph.description, list(graph.nodes)) == ("", "Short; sweet\nLong\nstory", ["a"])


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ('"a (b) [c]; d"', "a (b) [c]; d"),
        ("one<br/>two\\nthree<br>", "one<br>two<br>three"),
        ('"one\n\n    two"', "one<br>two"),
        ('"#quot;#35;1#quot; #9829; &amp; #nothing;"', '"#1" ♥ &amp; #nothing;'),
        ('"#lt;b#gt;x Map<K, V>"', "&lt;b&gt;x Map&lt;K, V&gt;"),
        ('"<span style="color:#123456;">x</span>"', '<span style="color:#123456">x</span>'),
        ('"1. a_b_ `c` *d*"', "1. a_b_ `c` *d*"),
        ('"`**a *b* c** _d_ e_f_g \\*h\\* 2 * 3`"', "<b>a <i>b</i> c</b> <i>d</i> e_f_g *h* 2 * 3"),
        (
            '"`***a***\n- b\n[c](https://e.test/_x_)`"',
            '<i><b>a</b></i><br>• b<br><a href="https://e.test/_x_">c</a>',
        ),
        ('" "', ""),
    ],
)
def test_labels(written, label):
    graph = flowchart(f"a[{written}] -->|{written}| b\nsubgraph s[{written}]\nend")
    assert graph.nodes["a"].label == graph.edges[0].label == graph.nodes["s"].label == label


@pytest.mark.parametrize(
    ("written", "label", "code"),
    [
        ("fa:fa-key Sign in", "Sign in", "not-drawn"),
        ("fab:fa-python", "python", "not-drawn"),
        ("$$\\nu \\ne \\frac{a+1}{2}x_{i}^2$$", "ν ≠ (a+1)/2 x<sub>i</sub><sup>2</sup>", "not-drawn"),
        ("so $$\\sqrt[3]{n} < \\log n$$", "so <sup>3</sup>√n &lt; log n", "not-drawn"),
        ("**loud**", "**loud**", "plain-label"),
        ("<img src='https://e.test/a.png'>Logo", "Logo", "left-out"),
        ("`[x](javascript:steal)`", "<a>x</a>", "left-out"),
    ],
)
def test_labels_that_are_drawn_otherwise_say_so(written, label, code):
    assert flowchart(f'a["{written}"]', code).nodes["a"].label == label
