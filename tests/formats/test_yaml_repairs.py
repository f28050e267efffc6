"""YAML as people and language models write it: read with a warning, or refused with a line and a fix."""

import pytest

from formats.structured import read_yaml
from tests.support.readings import diagnostics_of, edges_of, findings_of, graph_of, labels_of

AB = "nodes: [a, b]\nedges:\n"


def drawn(text):
    return [page.text for page in read_yaml(text).pages]


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        ("nodes: [a, b]\nlinks: [a -> b]", AB + "- a -> b"),
        ("nodes: [a, b]\nconnections: [{source: a, target: b}]", AB + "- a -> b"),
        ("links: [{source: a, to: b, label: x}]", "edges: [a -> b: x]"),
        ("title: T\nconnections:\n- a -> b", "title: T\nedges: [a -> b]"),
        ("pages: {One: {links: [a -> b]}}", "pages: {One: {edges: [a -> b]}}"),
        ("nodes: [a, b]\ngroups: {g: [a]}", "nodes: {a: {parent: g}, b: , g: }"),
        ("lanes: {l: [a]}\nnodes: {a: A}", "lanes: [l]\nnodes: {a: {label: A, lane: l}}"),
        ("nodes: {a: {id: a, label: A}}", "nodes: {a: A}"),
        ("nodes: {a: {data: {region: [eu, us]}}}", "nodes: {a: {region: 'eu, us'}}"),
        ("%YAML 1.2\n---\nnodes: [a]\n...\n", "nodes: [a]"),
        ("\ufeffnodes:\r  a: A\u2028B\r", "nodes: {a: A B}"),
        ('{\n\t"nodes": ["a"]\n}', "nodes: [a]"),
        ("nodes:\n  a: |\n    fill: #fff\n    label:x\n", 'nodes: {a: "fill: #fff\\nlabel:x"}'),
        ("nodes:\n  a: 'fill: #fff, or not'\n", 'nodes: {a: "fill: #fff, or not"}'),
        ("nodes: [a, b→c]\nedges: [a -> b→c]", "nodes: [a, b→c]\nedges: [{from: a, to: b→c}]"),
    ],
)
def test_other_ways_to_say_the_same_need_no_warning(written, clean):
    assert diagnostics_of(read_yaml(written)) == []
    assert drawn(written) == drawn(clean) != [""]


@pytest.mark.parametrize(
    ("written", "clean", "code", "line"),
    [
        ("Here it is:\n\n```yaml\nnodes: [a]\n```\n", "nodes: [a]", "prose code-fence", 1),
        ("```yaml\nnodes: [a]\n```\n\nNotes:\n- one", "nodes: [a]", "code-fence prose", 1),
        ("nodes:\n\t- id: a\n\t  label: A\n\t- id: b\n\t\tlabel: B", "nodes: {a: A, b: B}", "indent", 2),
        ("nodes:\n\xa0\xa0a: A", "nodes: {a: A}", "indent", 2),
        ("nodes:\n  a: Step 1: it's on  # why", 'nodes: {a: "Step 1: it\'s on"}', "unquoted", 2),
        ("title: Shop: today\nnodes: [a]", "title: 'Shop: today'\nnodes: [a]", "unquoted", 1),
        (AB + "- a -> b: GET: /x", AB + "- a -> b: 'GET: /x'", "unquoted", 3),
        (AB + "- a -> b: > 5", AB + "- a -> b: '> 5'", "unquoted", 3),
        ("nodes:\n  a: @ida", "nodes: {a: '@ida'}", "unquoted", 2),
        ("nodes:\n  a: *.example.com", "nodes: {a: '*.example.com'}", "unquoted", 2),
        ("nodes:\n  a: [Draft] plan", "nodes: {a: '[Draft] plan'}", "unquoted", 2),
        ("nodes:\n  a:\n    fill: #fff", "nodes: {a: {fill: white}}", "unquoted", 3),
        ("nodes:\n  a: {fill: #fff, label: A}", "nodes: {a: {fill: white, label: A}}", "unquoted", 2),
        ("nodes:\n  a:\n    label:A", "nodes: {a: A}", "missing-space", 3),
        ("title:\xa0T\n\nnodes: [a]", "title: T\nnodes: [a]", "missing-space", 1),
        (AB + "- a -> b:\xa0go", AB + "- a -> b: go", "missing-space", 3),
        (AB + "  -a -> b", AB + "- a -> b", "missing-space", 3),
        ("diagram:\n  nodes: [a, b]\n  edges: [a -> b]", AB + "- a -> b", "wrapper", 1),
        ("diagram: {title: T}\nnodes: [a]", "title: T\nnodes: [a]", "wrapper", 1),
        ("Nodes: [a, b]\nedges: [a -> b]", AB + "- a -> b", "other-word", 1),
        ("components: [a, b]\nedges: [a -> b]", AB + "- a -> b", "other-word", 1),
        ("nodes: [a, b]\nrelationships: [{from: a, to: b}]", AB + "- a -> b", "other-word", 2),
        ("nodes:\n- {id: a, name: A}", "nodes: {a: A}", "other-word", 2),
        ("nodes: {a: {type: database}}", "nodes: {a: {kind: database}}", "other-word", 1),
        ("nodes: {a: {type: hexagon}}", "nodes: {a: {shape: hexagon}}", "other-word", 1),
        ("nodes: {a: {kind: db}}", "nodes: {a: {kind: database}}", "other-word", 1),
        ("nodes: {a: {shape: double-circle}}", "nodes: {a: {shape: double_circle}}", "other-word", 1),
        ("nodes: {a: {fontSize: 9px}}", "nodes: {a: {font_size: 9}}", "other-word other-word", 1),
        ("nodes: {a: {x: 1, y: 2}}", "nodes: {a: {position: [1, 2]}}", "other-word", 1),
        ("nodes: {a: {style: {fill: red}}}", "nodes: {a: {fill: red}}", "other-word", 1),
        ("nodes: {a: {metadata: {k: v}}}", "nodes: {a: {k: v}}", "other-word", 1),
        ("nodes: {a: {tags: [x, y]}}", "nodes: {a: {tags: 'x, y'}}", "list-as-data", 1),
        ("direction: LR\nnodes: [a]", "direction: right\nnodes: [a]", "other-word", 1),
        ("layout: horizontal\nnodes: [a]", "direction: right\nnodes: [a]", "other-word", 1),
        (AB + "- a -> b: {style: dashed}", AB + "- a -> b: {line: dashed}", "other-word", 3),
        (AB + "- a -> b: {dashed: true}", AB + "- a -> b: {line: dashed}", "other-word", 3),
        (AB + "- a -> b: {type: dotted}", AB + "- a -> b: {line: dotted}", "other-word", 3),
        (AB + "- a -> b: {color: red}", AB + "- a -> b: {stroke: red}", "other-word", 3),
        (AB + "- {from: a, to: b, twoWay: yes}", AB + "- a <-> b", "other-word", 3),
        (AB + "- {from: a, to: b, directed: false}", AB + "- a -- b", "other-word", 3),
        ("nodes:\n- a: A\nedges: [a -> a]", "nodes: {a: A}\nedges: [a -> a]", "node-form", 2),
        ("nodes:\n- a:\n  label: A", "nodes: {a: A}", "node-form", 2),
        ("nodes:\n- {name: a, label: A}", "nodes: {a: A}", "node-form", 2),
        ("nodes:\n- {label: A}", "nodes: [A]", "node-form", 2),
        ("nodes:\n a: A\n g: {children: [a]}", "nodes: {a: {label: A, parent: g}, g: }", "node-form", 3),
        ("nodes:\n g: {children: [a]}\n a: A", "nodes: {g: {children: {a: A}}}", "node-form", 2),
        (AB + "- a → b", AB + "- a -> b", "edge-form", 3),
        (AB + "- b ← a", AB + "- a -> b", "edge-form", 3),
        (AB + "- a => b: go", AB + "- a -> b: go", "edge-form", 3),
        (AB + "- a -->|go| b", AB + "- a -> b: go", "edge-form", 3),
        (AB + "- a -.-> b", AB + "- a -> b: {line: dotted}", "edge-form", 3),
        (AB + "- a --- b", AB + "- a -- b", "edge-form", 3),
        (AB + "- a -> b;", AB + "- a -> b", "edge-form", 3),
        ('edges:\n- a -> "b, c"', "edges: [{from: a, to: 'b, c'}]", "edge-form", 2),
        (AB + "- [a, b]", AB + "- a -> b", "edge-form", 3),
        (AB + "  a: b", AB + "- a -> b", "edge-form", 3),
        (AB + "  a: [a, b]", AB + "- a -> a -> b", "edge-form", 3),
        (AB + "- {source: a, target: [a, b]}", AB + "- a -> a -> b", "edge-form", 3),
        (AB + "- a -> b: go\n  line: thick", AB + "- a -> b: {label: go, line: thick}", "edge-form", 4),
    ],
)
def test_one_obvious_meaning_is_read_with_a_warning(written, clean, code, line):
    found = diagnostics_of(read_yaml(written))
    assert [(each.code, each.severity) for each in found] == [(f"yaml.{c}", "warning") for c in code.split()]
    assert found[0].span.line == line
    assert all(each.fixes for each in found)
    assert drawn(written) == drawn(clean) != [""]


@pytest.mark.parametrize(
    ("text", "code", "line", "fix"),
    [
        ("nodes:\n  a: A\n\tb: B", "syntax", 3, "spaces"),
        ("nodes:\n  a: label: A", "syntax", 2, "quotes"),
        ("nodes:\n  a:\n    label: A, kind: cache", "syntax", 3, "quotes"),
        ("nodes:\n  a: A\n  b：乙\n  c: C", "syntax", 3, "`: `"),
        ("nodes:\n  // the front\n  a: A", "syntax", 2, "`#`"),
        ("nodes:\n  web\n  api: API", "syntax", 2, "`key: value`"),
        ("nodes:\n  a: A\n  ...\nedges: [a -> a]", "syntax", 3, "write it out"),
        ("nodes: [a]\nedges: [a -> a,\n\n", "syntax", 2, "close"),
        ("nodes: [a]\nedges: [a -> a]\nlinks: [a -> a]", "duplicate-key", 3, "one of the two"),
        (AB + "- {from: a, source: a, to: b}", "duplicate-key", 3, "one of the two"),
        (AB + "- a -->|x| b: y", "bad-edge", 3, "`|`"),
        ("nodes: {a: {type: mainframe}}", "unknown-key", 1, "write `kind`, and for its value use one of"),
        ("nodes: {a: {label: A, name: B}}", "unknown-key", 1, "`data:`"),
        ("nodes: {a: {depends_on: [b]}, b: B}", "unknown-key", 1, "`edges:`"),
        ("nodes: {a: Web shop, b: B}\nedges: [Web shop -> b]", "unknown-node", 2, "write its id, `a`"),
        ("nodes: [a]\ngroups:\n  g: [a]\n  h: [a]", "two-parents", 4, "this list"),
    ],
)
def test_what_is_ambiguous_is_refused(text, code, line, fix):
    reading = read_yaml(text)
    assert findings_of(reading) == [(code, line)]
    assert fix in " ".join(diagnostics_of(reading)[0].fixes)


def test_columns_count_in_the_file_as_saved():
    assert diagnostics_of(read_yaml("nodes: [a]\nedges:\n\t- a -> b"))[-1].span == (3, 9)


def test_a_whole_answer_of_a_language_model():
    reading = read_yaml("""Sure! Here is the diagram:

```yaml
diagram:
  title: Clinic: bookings
  direction: TB
  nodes:
    - {id: ui, name: Portal, type: web, color: #eef}
    - {id: db, name: Records, type: db}
  clusters:
    - {id: core, label: Core, nodes: [db]}
  connections:
    - {source: ui, target: db, label: SQL, style: dashed}
```

Let me know if you would like changes.
""")
    graph = graph_of(reading, *findings_of(reading))
    assert (graph.title, labels_of(graph)) == ("Clinic: bookings", ["Portal", "Records", "Core"])
    assert (graph.nodes["db"].parent, edges_of(graph)) == ("core", [("ui", "db", "SQL")])
