import random

import pytest

from formats.diagram import Arrangement, Direction, Head, Kind, Line, Look, Shape
from formats.limits import DEFAULT_LIMITS, Limits
from formats.options import ReadOptions
from formats.structured import read_yaml
from tests.support.readings import (
    assert_sound,
    damaged,
    diagnostics_of,
    edges_of,
    examples,
    findings_of,
    graph_of,
    labels_of,
)


def graph(text, *warnings):
    return graph_of(read_yaml(text), *warnings)


def test_a_whole_diagram():
    shop = graph("""
title: Shop
direction: right
layout: tree
theme: dark
nodes:
  web: Web app
  api: {label: API, kind: service, owner: payments, data: {date: 2020-01-01}, link: 'https://example.com'}
  data:
    direction: up
    children:
      - {id: db, shape: cloud, position: [10, 20.5], tooltip: Orders, icon: aws/rds}
edges:
  - web -> api: HTTPS
  - {from: api, to: db, label: reads, line: dashed, id: query, port: 5432}
""")
    assert (shop.title, shop.direction, shop.arrangement, shop.theme) == (
        "Shop",
        Direction.RIGHT,
        Arrangement.TREE,
        "dark",
    )
    assert labels_of(shop) == ["Web app", "API", "data", "db"]
    _, api, data, db = shop.nodes.values()
    assert (api.kind, api.link, api.span) == (Kind.SERVICE, "https://example.com", (8, 3))
    assert api.data == {"owner": "payments", "date": "2020-01-01"}
    assert (data.is_container, data.direction) == (True, Direction.UP)
    assert (db.parent, db.shape, db.position, db.tooltip, db.icon) == (
        "data",
        Shape.CLOUD,
        (10, 20.5),
        "Orders",
        "aws/rds",
    )
    assert edges_of(shop) == [("web", "api", "HTTPS"), ("api", "db", "reads")]
    assert (shop.edges[1].id, shop.edges[1].line, shop.edges[1].data) == (
        "query",
        Line.DASHED,
        {"port": "5432"},
    )


def test_text_stays_as_written():
    found = graph(
        "nodes:\n  no: on\n  1.10: <b>x</b>\n  e: ''\n  l: |\n    a\n    b\nedges:\n  - no -> 1.10: null\n"
    )
    assert [node.label for node in found.nodes.values()] == ["on", "&lt;b&gt;x&lt;/b&gt;", "", "a<br>b"]
    assert edges_of(found) == [("no", "1.10", "null")]


def test_arrows_and_chains():
    found = graph("edges:\n  - my-app->b <- c --> d\n  - b <-> c\n  - c -- d: {tail: circle}\n")
    assert [(edge.source, edge.target, edge.tail, edge.head) for edge in found.edges] == [
        ("my-app", "b", Head.NONE, Head.ARROW),
        ("c", "b", Head.NONE, Head.ARROW),
        ("c", "d", Head.NONE, Head.ARROW),
        ("b", "c", Head.ARROW, Head.ARROW),
        ("c", "d", Head.CIRCLE, Head.NONE),
    ]


def test_own_keys_win_over_styles_and_later_styles_over_earlier():
    found = graph("""
x-base: &base {kind: queue, stroke: red}
styles:
  one: {fill: "#ff000080", bold: true, font_size: 10, style: shadow=1}
  two: {font_size: 20, line: dotted}
nodes:
  a: {<<: *base, style: [one, two, glass=1], bold: false}
edges:
  - a -> a: {style: [one, two]}
""")
    node, edge = found.nodes["a"], found.edges[0]
    assert (node.kind, node.style) == (Kind.QUEUE, "shadow=1;glass=1;")
    assert node.look == Look(
        fill="#ff0000", fill_opacity=0.502, stroke="#ff0000", font_size_px=20, bold=False, dashes_px=(2, 3)
    )
    assert (edge.line, edge.look) == (Line.DOTTED, Look(font_size_px=20, bold=True))


def test_lanes_parents_and_rows():
    found = graph("""
nodes: {a: {lane: us}, b: {parent: box}, box: {lane: them}, c: {lane: us}}
lanes: {us: Us, them: {children: [d]}}
same_row: [[a, d], [box, c]]
""")
    parents = {node.id: node.parent for node in found.nodes.values()}
    assert parents == {"us": None, "them": None, "d": "them", "a": "us", "b": "box", "box": "them", "c": "us"}
    assert [node.id for node in found.nodes.values() if node.is_lane] == ["us", "them"]
    assert found.same_rows == [("a", "d"), ("box", "c")]


def test_text_that_a_comment_cuts_short_is_warned_of():
    text = "nodes:\r\n  é😀: Größe # a remark\r\n  b: Step #2\r\n  c: 'Step #3'\r\n"
    assert labels_of(graph(text, ("cut-text", 3))) == ["Größe", "Step", "Step #3"]


def test_repairs_warn():
    found = graph(
        "```yaml\nnodes:\n  a: {link: 'javascript:alert(1)'}\n```\n", ("code-fence", 1), ("unsafe-link", 3)
    )
    assert found.nodes["a"].link is None


@pytest.mark.parametrize(
    ("text", "code", "line", "fix"),
    [
        ("nodes: [api, web]\nedges:\n- web -> apii\n- apii -> web\n", "unknown-node", 3, "write `api`"),
        ("nodes: [a, b]\nedges:\n- a -> b:go\n", "unknown-node", 3, "space after the colon"),
        ("nodes:\n  a:\n    lable: A\n", "unknown-key", 3, "write `label`"),
        ("nodes:\n  a: {label: Hello, world}\n", "unknown-key", 2, "comma"),
        ("nodes:\n  a:\n    childern: [b]\nedges: [a -> b]\n", "unknown-key", 3, "write `children`"),
        ("nodes:\n  a:\n    b: {label: B}\nedges: [a -> b]\n", "unknown-key", 3, "`children:`"),
        ("nodes: [a, b]\nedges:\n- {form: a, to: b}\n", "unknown-key", 3, "write `from`"),
        ("x-d: &d {knid: cache}\nnodes: {a: *d, b: *d}\n", "unknown-key", 1, "write `kind`"),
        ("base: &d {kind: cache}\nnodes: {a: *d}\n", "unknown-key", 1, "`x-base`"),
        ("nodes: [a]\nedges:\n- {from: a}\n", "missing-key", 3, "`to`"),
        ("nodes: a, b\nedges: [a -> b]\n", "wrong-type", 1, "`id: label`"),
        ("nodes:\n  a: {fill: bluish}\n", "wrong-type", 2, "CSS colour"),
        ("nodes:\n  a: {position: [1]}\n", "wrong-type", 2, "[x, y]"),
        ("nodes:\n  a: {kind: databse}\n", "bad-choice", 2, "write `database`"),
        ("nodes:\n  a: {width: -1}\n", "out-of-range", 2, "at least 1"),
        ("nodes:\n  a: A\n  a: B\n", "duplicate-key", 3, "rename"),
        ("nodes:\n  a: A\n  b:\n    children: {a: B}\n", "duplicate-id", 4, "of its own"),
        ("edges:\n- a -> b: {id: e}\n- b -> a: {id: e}\n", "duplicate-id", 3, "of its own"),
        ("nodes: [a, b]\nedges:\n- a > b: go\n", "bad-edge", 3, "`a -> b`"),
        ("styles: {warm: {}}\nnodes:\n  a: {style: wram}\n", "unknown-style", 3, "write `warm`"),
        ("lanes: [sales]\nnodes:\n  a: {lane: sale}\n", "unknown-lane", 3, "write `sales`"),
        ("nodes:\n  a: {parent: b}\n  b: {parent: a}\n", "nesting-cycle", 3, "another parent"),
        ("nodes:\n  c: C\n  a:\n    children: {b: {parent: c}}\n", "two-parents", 4, "remove `parent`"),
        ("nodes: {a: {children: [b]}, c: C}\nsame_row: [b, c]\n", "not-siblings", 2, "one container"),
        ("nodes:\n  a: {data: {cost centre: 7}}\n", "bad-data-name", 2, "write `cost_centre`"),
        ("nodes:\n  a: {data: {label: x}}\n", "bad-data-name", 2, "write `label_`"),
        ("title: Soon\nnodes:\n", "empty", 1, "`nodes:`"),
        ("nodes: [a]\npages: {One: {nodes: [b]}}\n", "beside-pages", 1, "into a page"),
        ("pages:\n  One: {nodes: [a]}\n  one: {nodes: [a]}\n", "duplicate-page", 3, "of its own"),
        ("nodes:\n  a: [open\n  b: B\n", "syntax", 2, "close the list"),
        ('{"nodes": {"a": "A"},\n "edges": ["a -> a"\n', "syntax", 2, "close the list"),
        ("pages:\n  One:\n    nodes:\n      a: kind: c\n", "syntax", 4, "quotes"),
    ],
)
def test_one_mistake_gives_one_error(text, code, line, fix):
    reading = read_yaml(text)
    assert findings_of(reading) == [(code, line)]
    assert fix in " ".join(diagnostics_of(reading)[0].fixes)
    assert not reading.unrecognised


@pytest.mark.parametrize(
    ("text", "code", "fix"),
    [
        ("nodes: {a: {label: Salt, pepper, oil}}", "unknown-key", '`label: "Salt, pepper, oil"`'),
        ("edges: [{from: a, to: b, label: Read, Title}]", "unknown-key", '`label: "Read, Title"`'),
        ("nodes: {a: {label: A, kind:cache}}", "unknown-key", "a space after each colon"),
        ("nodes: {a: {depends_on: b}, b: B}", "unknown-key", "`edges:`"),
        ("edges:\n- a -> b, c\n- d -> b, c", "odd-name", "an edge for each node"),
        ('edges:\n- a -> b "asks"', "odd-name", "`a -> b: label`"),
        ("nodes: [a, web, store]\nedges:\n- a -> web, store", "unknown-node", "an edge for each node"),
    ],
)
def test_a_habit_from_elsewhere_is_refused_with_the_right_fix_first(text, code, fix):
    (found,) = diagnostics_of(read_yaml(text))
    assert (found.code, found.severity) == (f"yaml.{code}", "error")
    assert fix in found.fixes[0]


@pytest.mark.parametrize("name", ["b & c", "b:asks", "b[Store]"])
def test_a_doubtful_name_gets_a_warning(name):
    assert list(graph(f"edges:\n- a -> {name}", ("odd-name", 2)).nodes) == ["a", name]


def test_ordinary_names_and_names_in_the_long_form_pass():
    names = ["host:5432", "R&D", "Cache (hot)", "Acme Inc.", "Ida's desk", "10,000 users", "C++", "x-ray"]
    found = graph(f"edges:\n- {' -> '.join(names)}\n- {{from: C++, to: 'Bath, UK'}}")
    assert list(found.nodes) == [*names, "Bath, UK"]


def test_implied_nodes_that_differ_in_letter_case_are_one():
    found = graph("edges:\n- web -> api\n- API -> db\n- API -> log", ("respelled", 3))
    assert edges_of(found) == [("web", "api", ""), ("api", "db", ""), ("api", "log", "")]
    assert list(graph("nodes: [a, A]\nedges: [a -> A]").nodes) == ["a", "A"]


def test_all_independent_mistakes_come_in_one_run():
    reading = read_yaml(
        "direction: sideways\nnodes:\n  api: {shpe: box}\n  api: B\nedges:\n  - api ->  apii\n"
    )
    assert findings_of(reading) == [
        ("bad-choice", 1),
        ("unknown-key", 3),
        ("duplicate-key", 4),
        ("unknown-node", 6),
    ]
    last = diagnostics_of(reading)[-1]
    assert (last.span, last.subject, last.evidence) == ((6, 13), "edge api -> apii", {"known": ["api"]})


PAGES = """
direction: right
styles: {hot: {fill: red}, cold: {fill: blue}}
pages:
  One:
    nodes:
      a: &shared {label: Shared, style: hot}
      b: B
  Two:
    direction: up
    nodes: {c: *shared, d: {style: cold}}
"""


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("b: B", "b: Bee", ["One"]),
        ("label: Shared", "label: Both", ["One", "Two"]),
        ("fill: blue", "fill: navy", ["Two"]),
        ("direction: right", "direction: left", ["One"]),
        ("      b: B\n", "\n      # a remark\n      b: {label: 'B'}\n", []),
        ("\n", "\r\n", []),
    ],
)
def test_a_page_text_changes_exactly_when_its_drawing_does(old, new, changed):
    pairs = zip(read_yaml(PAGES).pages, read_yaml(PAGES.replace(old, new)).pages, strict=True)
    assert [after.name for before, after in pairs if before.text != after.text] == changed


@pytest.mark.parametrize("mistake", ["b: {knid: cache}", "b: B\n      b: C"])
def test_a_mistake_stays_on_its_page(mistake):
    reading = read_yaml(PAGES.replace("b: B", mistake))
    assert [len(part.diagnostics) for part in (reading, *reading.pages)] == [0, 1, 0]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "- hosts: all\n",
        "site_name: Docs\ntheme: material\npages:\n  - Home: index.md\n",
        "pages:\n  script: [make]\n",
        "title: Blog\ndescription: Notes\ntheme: minima\nnotes: [a]\n",
        "name: CI\non: push\njobs:\n  test:\n    nodes: 2\n",
        "apiVersion: v1\nkind: Service\n---\napiVersion: v1\nkind: Pod\n",
        "kind: Cluster\napiVersion: v1alpha4\nnodes:\n  - role: worker\n",
        "nodes:\n  - {address: 10.0.0.1, user: admin}\n",
        "links:\n  - {source: vimrc, target: ~/.vimrc}\n",
        "title: Blog\nlinks:\n  - {name: Home, url: /}\n",
        "title: Blog\nauthor: Ida\nlinks: [Home -> about]\n",
        "connections:\n  - {source: pg, target: s3, schedule: daily, mode: full}\n",
        "nodes: {r1: {os: junos}}\nlinks:\n  - endpoints: [r1:e1, r2:e1]\n",
        "groups:\n  - {name: alerts, rules: []}\n",
        "openapi: 3.1.0\ncomponents: {schemas: {}}\n",
        "name: dotfiles\nlinks:\n  - {source: a, target: b}\n",
        "Resources:\n  Queue: !Ref Other\n  Queue: again\n",
        "{{- if .Values.on }}\napiVersion: v1\nkind: Pod\nspec:\n  nodes: {{ .Values.n }}\n{{- end }}\n",
        "image: app\nreplicas: 2\nnodes: {% for n in all %}\n",
    ],
)
def test_other_programs_files_are_unrecognised(text):
    reading = read_yaml(text)
    assert reading.unrecognised
    assert [found.code for found in diagnostics_of(reading)] == ["yaml.unrecognised"]


@pytest.mark.parametrize(
    ("key", "write"),
    [
        ("nodes", lambda count: "nodes:\n" + "".join(f"- n{index}\n" for index in range(count))),
        ("edges", lambda count: f"edges:\n- a{' -> a' * count}\n"),
        (
            "nesting",
            lambda count: (
                "nodes: " + "".join(f"{{c{n}: {{children: " for n in range(count)) + "[x]" + "}}" * count
            ),
        ),
    ],
)
@pytest.mark.parametrize("limits", [DEFAULT_LIMITS, Limits(nodes=200, edges=7, nesting=128)])
def test_limits_are_exact(key, write, limits):
    limit, options = getattr(limits, key), ReadOptions(limits)
    assert findings_of(read_yaml(write(limit), options)) == []
    (found,) = diagnostics_of(read_yaml(write(limit + 1), options))
    assert (found.code, f"`limits.{key}`" in found.fixes[-1]) == ("yaml.too-large", True)


def test_what_aliases_expand_to_follows_the_configured_limit():
    text = "x-a: &a [" + "x, " * 200 + "]\nx-b: [" + "*a, " * 100 + "]\nedges: [a -> b]"
    assert findings_of(read_yaml(text)) == []
    assert findings_of(read_yaml(text, ReadOptions(Limits(expanded_mb=1)))) == [("too-large", 2)]


def test_container_kinds_are_data():
    found = graph("nodes: {eu: {kind: region, owner: ops, children: {vpc: {kind: private}}}}")
    assert [(node.kind, node.is_container, node.data) for node in found.nodes.values()] == [
        (None, True, {"owner": "ops", "kind": "region"}),
        (None, True, {"kind": "private"}),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"edges:\n- {'a -> ' * 100}a:  {'x' * 300_000}",
        f"styles: {{s: {'x' * 300_000}}}\nnodes:\n"
        + "".join(f"- {{id: {n}, style: s}}\n" for n in range(100)),
    ],
    ids=["chain", "style"],
)
def test_repeated_text_is_bounded(text):
    assert [code for code, _ in findings_of(read_yaml(text))] == ["too-large"]


def test_a_flood_of_one_mistake_is_cut_off_and_says_so():
    found = diagnostics_of(read_yaml("nodes: [a]\nedges:\n" + "".join(f"- a -> n{n}\n" for n in range(999))))
    assert len(found) == 200
    assert "not listed" in found[-1].message


def test_samples_and_the_manual_are_clean():
    for text in examples("yaml"):
        reading = read_yaml(text)
        assert findings_of(reading) == []
        assert all(page.diagram.edges for page in reading.pages)


def test_damaged_text_gives_a_sound_reading():
    chance, texts = random.Random(1), [*examples("yaml"), PAGES]
    pieces = [
        *"[]{}:,-#\"'\n ",
        "&a ",
        "*a",
        "<<: ",
        "->",
        "~",
        "children: ",
        "pages:\n ",
        "- ",
        "id: ",
        "\0",
    ]
    for _ in range(1500):
        text = damaged(chance.choice(texts), chance, pieces)
        assert_sound(read_yaml(text), text)


def test_an_edge_that_is_quoted_whole_keeps_its_label():
    (edge,) = read_yaml("edges: ['web -> api: GET: /orders']").pages[0].diagram.edges
    assert (edge.source, edge.target, edge.label) == ("web", "api", "GET: /orders")
