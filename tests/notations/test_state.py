import pytest

from formats.diagram import Border, Direction, Shape
from formats.limits import DEFAULT_LIMITS
from tests.support.mermaid import links, parents
from tests.support.notations import drawn, places, read, texts

HEADER = "stateDiagram-v2\n"
FORK = """state f <<fork>>
state j <<join>>
[*] --> f
f --> A
f --> Bee
f --> C
A --> j
Bee --> j
C --> j
j --> [*]
"""


def states(body, *codes):
    return read(HEADER + body, *codes)


def test_each_scope_has_its_own_start_and_end():
    graph = states("[*] --> A\nstate A {\n[*] --> B\nB --> [*]\n}\nA --> [*]\n[*] --> B")
    assert links(graph) == [
        *(("[*] start", "A"), ("A start", "B"), ("B", "A end")),
        *(("A", "[*] end"), ("[*] start", "B")),
    ]
    assert [graph.nodes[key].shape for key in ("A start", "A end")] == [Shape.JUNCTION, Shape.STOP]
    assert {key for key, parent in parents(graph).items() if parent == "A"} == {"A start", "B", "A end"}


def test_descriptions_replace_the_name_and_several_get_a_heading():
    graph = states('state "Long one" as A\nB : only `x_y_`;\nstate "Top" as C : in\nC : **out** #35;')
    assert [node.label for node in graph.nodes.values()] == [
        "Long one",
        "only <code>x_y_</code>",
        "<b>Top</b><hr>in<br><b>out</b> #",
    ]


@pytest.mark.parametrize(
    ("marker", "shape"),
    [
        *(("<<fork>>", Shape.FORK), ("<<join>>", Shape.FORK)),
        *(("[[choice]]", Shape.CHOICE), ("<<Choice>>", Shape.CHOICE)),
    ],
)
def test_a_marker_makes_a_symbol_without_text_even_after_its_first_use(marker, shape):
    node = states(f"A --> x\nstate x {marker}").nodes["x"]
    assert (node.shape, node.label) == (shape, "")


def test_a_state_lies_in_the_last_composite_that_names_it_but_never_in_itself():
    graph = states("state A {\nx --> A\nstate B\n{\ny --> A\n}\n}\nstate C {\nz --> x\n}\nx --> y")
    assert parents(graph) == {"A": None, "B": "A", "y": "B", "C": None, "x": "C", "z": "C"}


def test_directions_belong_to_their_scope():
    graph = states("direction LR\nstate A {\ndirection BT\na --> b\n}\nstate B {\nc\n}")
    assert (graph.direction, graph.nodes["A"].direction) == (Direction.RIGHT, Direction.UP)
    assert graph.nodes["B"].direction is None


def test_a_region_keeps_its_id_when_another_is_put_before_it():
    regions = "[*] --> a\n--\n[*] --> b\n}"
    before, after = states("state S {\n" + regions), states("state S {\nnew\n--\n" + regions)
    assert parents(before).items() < parents(after).items()
    assert parents(before)["b region start"] == "b region"


def test_regions_that_run_different_ways_get_frames():
    graph = states("state S {\ndirection LR\na --> b\n--\ndirection TB\nc --> d\n}")
    regions = [node for node in graph.nodes.values() if node.parent == "S"]
    assert [(node.border, node.is_lane, node.direction) for node in regions] == [
        (Border.DASHED, False, Direction.RIGHT),
        (Border.DASHED, False, Direction.DOWN),
    ]


def test_classes_styles_clicks_and_accessible_text():
    graph = states(
        "accTitle: Door\nclassDef default fill:#eee\nclassDef hot fill:#f00\nclass B, C hot\n"
        '[*] --> A:::hot\nA --> B\nstate C {\nD\n}\nstyle B stroke:#00f\nclick D "https://example.org" "More"'
    )
    fills = {key: node.look.fill for key, node in graph.nodes.items()}
    assert fills == {"[*] start": None, "A": "#ff0000", "B": "#ff0000", "C": "#ff0000", "D": "#eeeeee"}
    assert (graph.nodes["B"].look.stroke, graph.description) == ("#0000ff", "Door")
    assert (graph.nodes["D"].link, graph.nodes["D"].tooltip) == ("https://example.org", "More")


def test_keywords_may_name_states():
    graph = states(
        "State --> Note : go\nNote : a: b\nclass --> style\nhide empty description\n# why",
        *["repaired-keyword"] * 3,
    )
    assert links(graph) == [("State", "Note"), ("class", "style")]
    assert texts(graph.nodes.values()) == ["State", "a: b", "class", "style"]


def test_notes_are_named_after_their_state_and_keep_their_lines():
    graph = states('note right of A\n one\n two\nend note\nnote left of A : x\nnote "free" as N')
    notes = {key: node.label for key, node in graph.nodes.items() if node.shape is Shape.NOTE}
    assert notes == {"A right note": "one<br>two", "A left note": "x", "N note": "free"}
    assert len(states("note left of A : x\n" * 2 + "note left of A : y").nodes) == 4


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a --> b\nstate A {\nx", [("unclosed", 3)]),
        ("state A {\n  state B {\n    x\n}", [("unclosed", 3)]),
        ("a\n}", [("stray-end", 3)]),
        ("a -->\nb --> c\n--", [("no-target", 2), ("syntax", 4)]),
        ("state Two (words) {\na\n}", [("syntax", 2)]),
        ("state h <<history>>\nstate f &lt;&lt;fork&gt;&gt;", [("left-out", 2), ("left-out", 3)]),
        ("state a : text", [("repaired-keyword", 2)]),
        ("note left of a\ntext\nb --> c", [("unclosed", 2)]),
        ("note a : x", [("syntax", 2)]),
        ("a -->|x| b --> c", [("syntax", 2)]),
        ("a -> b\nin-use --> b", [("repaired-link", 2), ("repaired-name", 3)]),
        ("a --> b c", [("two-states", 2)]),
        ("state S {\na\n--\n}", [("no-effect", 4)]),
        ('a\nstyle b fill:red\nclick a "javascript:x"', [("no-effect", 3), ("left-out", 4)]),
        ("state A {\n" * (DEFAULT_LIMITS.nesting + 1), [("too-large", DEFAULT_LIMITS.nesting + 2)]),
        (
            "".join(f"s{n}\n" for n in range(DEFAULT_LIMITS.nodes + 1)),
            [("too-large", DEFAULT_LIMITS.nodes + 2)],
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_each_mistake_gives_one_diagnostic_on_its_line(body, expected):
    assert places(HEADER + body) == expected


@pytest.mark.parametrize(("direction", "across"), [("TB", 0), ("LR", 1), ("BT", 0), ("RL", 1)])
def test_bars_are_long_enough_for_every_line_to_be_straight(folder, direction, across):
    view = drawn(folder, f"{HEADER}direction {direction}\n{FORK}")
    assert all(len({point[across] for point in edge.points}) == 1 for edge in view.edges.values())
    assert view.vertices["n-f"].rect[3 - across] == 10


def test_notes_stand_right_beside_their_state_on_the_side_they_ask_for(folder):
    view = drawn(folder, HEADER + "A --> B\nB --> C\nA --> C\nnote left of B : l\nnote right of B : r")
    left, state, right = (view.vertices[f"n-B{end}"].rect for end in (" left note", "", " right note"))
    assert left.centre.y == state.centre.y == right.centre.y
    assert 0 < state.x - left.right <= 60
    assert 0 < right.x - state.right <= 60


def test_an_end_that_several_lines_meet_stays_small(folder):
    end = drawn(folder, HEADER + "".join(f"{name} --> [*]\n" for name in "abcd")).vertices["n-[*] end"]
    assert (end.cell.style["shape"], end.rect.width) == ("endState", 20)


@pytest.mark.parametrize(("direction", "side"), [("TB", "left"), ("LR", "top")])
def test_one_dashed_line_parts_two_regions(folder, direction, side):
    view = drawn(folder, f"{HEADER}direction {direction}\nstate S {{\na --> b\n--\nc --> d\n}}")
    first, second = (view.vertices[f"n-{name} region"].cell.style for name in "ac")
    ruled = [
        [key for key in ("top", "right", "bottom", "left") if own[key] == "1"] for own in (first, second)
    ]
    assert (ruled, second["dashed"]) == ([[], [side]], "1")
    assert "swimlane" in view.vertices["n-S"].cell.style
