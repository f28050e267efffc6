import pytest

from converter.compose.themes import THEME_NAMES, load_theme
from formats.colours import contrast_ratio
from formats.diagram import Border, Direction, Head, Shape, Tier
from tests.support.mermaid import links, parents
from tests.support.notations import drawn, places, read, texts

PAIR = 'C4Context\nSystem(a, "A")\nSystem(b, "B")\n'


@pytest.mark.parametrize("outside", ["", "_Ext"])
@pytest.mark.parametrize(("ending", "shape"), [("", "rounded"), ("Db", "database"), ("Queue", "queue")])
@pytest.mark.parametrize("word", ["System", "Container", "Component"])
def test_each_element_has_its_shape_and_tier(word, ending, shape, outside):
    node = read(f'C4Context\n{word}{ending}{outside}(a, "A")').nodes["a"]
    assert (node.shape, node.tier) == (shape, "external" if outside else word.lower())


def test_an_element_shows_its_name_type_technology_and_description():
    graph = read(
        'C4Container\ntitle All of it\nPerson_Ext(p, "Guest", "Looks, then (maybe) buys")\n'
        'Container(a, Shop, "Go", "Sells <script>")\n'
        'Component(c, "Cart", $descr="Sums", $link="https://example.org", $tags="v1+new")'
    )
    assert texts(graph.nodes.values()) == [
        "Guest\n[External Person]\nLooks, then (maybe) buys",
        "Shop\n[Container: Go]\nSells <script>",
        "Cart\n[Component]\nSums",
    ]
    assert "<script>" not in graph.nodes["a"].label
    assert (graph.nodes["c"].link, graph.nodes["c"].data) == ("https://example.org", {"tags": "v1 new"})
    assert (graph.title, graph.nodes["p"].shape) == ("All of it", Shape.PERSON)


def test_boundaries_and_nodes_nest():
    graph = read(
        'C4Deployment\nEnterprise_Boundary(e, "Firm")\n{\nNode(n, "Host", "Linux", "Spare") {\n'
        'direction LR\nContainer(a, "A")\n}\nBoundary(b, "Empty", "zone") {\n}\n}'
    )
    assert parents(graph) == {"e": None, "n": "e", "a": "n", "b": "e"}
    frames = [node for node in graph.nodes.values() if node.is_container]
    assert texts(frames) == ["Firm\n[Enterprise]", "Host\n[Linux]\nSpare", "Empty\n[zone]"]
    assert [node.border for node in frames] == [Border.DASHED, Border.SOLID, Border.DASHED]
    assert graph.nodes["n"].direction is Direction.RIGHT


def test_a_boundary_may_share_its_alias_with_an_element():
    graph = read('C4Context\nSystem_Boundary(a, "Out") {\nSystem(a, "In")\n}\nRel(a, a, "x")')
    assert (parents(graph), links(graph)) == ({"a boundary": None, "a": "a boundary"}, [("a", "a")])


@pytest.mark.parametrize(
    ("macro", "pointed_at"),
    [
        ("Rel", "b"),
        ("BiRel", "ab"),
        ("Rel_Back", "a"),
        *((f"Rel_{way}", "b") for way in ("U", "Down", *"LR")),
    ],
)
def test_arrowheads(macro, pointed_at):
    (edge,) = read(f'{PAIR}{macro}(a, b, "Calls", "gRPC", "Often")').edges
    ends = {edge.source: edge.tail, edge.target: edge.head}
    assert {name for name, head in ends.items() if head is Head.ARROW} == set(pointed_at)
    assert texts([edge]) == ["Calls\n[gRPC]\nOften"]


@pytest.mark.parametrize(("way", "signs"), [("D", (0, 1)), ("U", (0, -1)), ("R", (1, 0)), ("L", (-1, 0))])
def test_a_relation_points_the_way_that_it_names(folder, way, signs):
    view = drawn(folder, f'{PAIR}Rel_{way}(a, b, "Sends its reports to")')
    a, b = (view.vertices[f"n-{name}"].rect.centre for name in "ab")
    assert tuple((to > start) - (to < start) for start, to in zip(a, b, strict=True)) == signs


def test_a_dynamic_diagram_numbers_its_relations():
    graph = read(
        PAIR.replace("Context", "Dynamic") + 'Rel(a, b, "x")\nRel(b, a, "y")\nRelIndex(7, a, b, "z")'
    )
    assert texts(graph.edges) == ["1: x", "2: y", "7: z"]


def test_updates_restyle_and_what_is_not_applied_is_said_once():
    graph = read(
        f'{PAIR}Rel(a, b, "x")\nRel(a, b, "y")\nUpdateElementStyle(a, "gold", $borderColor="#000")\n'
        'UpdateElementStyle(b, $shape="cylinder")\nUpdateRelStyle(a, b, $lineColor="blue", $offsetX="5")\n'
        'UpdateRelStyle(a, b, "green", $offsetY="5")\nUpdateLayoutConfig($c4ShapeInRow="2")',
        *("not-drawn", "not-drawn"),
    )
    assert (graph.nodes["a"].look.fill, graph.nodes["a"].look.stroke) == ("#ffd700", "#000000")
    assert graph.nodes["b"].shape is Shape.DATABASE
    assert [(edge.look.stroke, edge.look.text_colour) for edge in graph.edges] == [("#0000ff", "#008000")] * 2


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('Rel(a, c, "x")\nRel(c, b, "y")', [("unknown-node", 4)]),
        ('Sistem(c, "C")\nRel(a, c, "x")', [("unknown-macro", 4)]),
        ('System(c, "C)\nSystem(d, "D")\nSystem()', [("unclosed", 4), ("syntax", 6)]),
        ('Boundary(x, "X) {\nSystem(c, "C")\n}', [("unclosed", 4)]),
        ('Boundary(x, "X") {\nSystem(c, "C")', [("unclosed", 4)]),
        ("}", [("stray-end", 4)]),
        ("a --> b", [("syntax", 4)]),
        ('System(a, "Other")', [("two-labels", 4)]),
        ('System(c, "C") {\nSystem(d, "D")\n}', [("repaired-keyword", 4)]),
        ('UpdateRelStyle(a, b, "red")', [("no-effect", 4)]),
        ('System(c, "C", $link="javascript:x")', [("left-out", 4)]),
    ],
)
def test_each_mistake_gives_one_diagnostic_on_its_line(body, expected):
    assert places(PAIR + body) == expected


def test_the_beta_syntax_gives_the_same_model():
    graph = read(
        'c4-beta dynamic\ntitle Sale\nlegend off\nperson p "Guest" :::external\nsoftwareSystem s "Shop" {\n'
        '  container db "Stock" "Counts" "SQLite" :::store\n}\ndeploymentNode n "Host" instances "2..4"\n'
        '2: db <-- p : "Reads" "SQL" :::slow\np --- n\n'
        "style store shape:cylinder, fill:#123456\nstyle slow stroke:red, line:dashed"
    )
    assert texts(graph.nodes.values()) == [
        *("Guest\n[External Person]", "Shop\n[Software System]"),
        *("Stock\n[Container: SQLite]\nCounts", "Host\nx2..4"),
    ]
    stock = graph.nodes["db"]
    assert (stock.parent, stock.shape, stock.look.fill) == ("s", Shape.DATABASE, "#123456")
    assert (links(graph), texts(graph.edges)) == ([("p", "db"), ("p", "n")], ["2: Reads\n[SQL]", ""])
    assert [(edge.head, edge.look.dashes_px) for edge in graph.edges] == [("arrow", (6, 4)), ("none", None)]


def test_mistakes_in_the_beta_syntax():
    text = 'c4-beta\nperson p "P"\nperson p "Q"\ncontainer c {\n}\n1: p --> p'
    assert places(text) == [("duplicate", 3), ("syntax", 4), ("left-out", 6)]


@pytest.mark.parametrize("name", THEME_NAMES)
def test_each_tier_has_a_readable_colour_of_its_own(name):
    tones = [load_theme(name).tones[f"c4-{tier}"] for tier in Tier]
    is_inkless = name == "print"  # with only black and white, its borders must differ instead
    assert len({(tone.fill, is_inkless and tone.style) for tone in tones}) == len(Tier)
    assert all(contrast_ratio(tone.text, tone.fill) >= 4.5 for tone in tones)


def test_elements_are_drawn_in_the_c4_shapes_and_one_width(folder):
    words = "Keeps every order that was ever placed, with its lines and its payments"
    view = drawn(
        folder, f'C4Container\nPerson(p, "P")\nContainerDb(d, "D", "SQL", "{words}")\nSystem(s, "S")'
    )
    cells = [view.vertices[f"n-{name}"].cell for name in "pds"]
    assert [(cell.style.get("shape"), cell.style["fillColor"], cell.geometry.width) for cell in cells] == [
        ("mxgraph.c4.person2", "#083f75", 200),
        ("cylinder3", "#137bad", 200),
        (None, "#1061b0", 200),
    ]
