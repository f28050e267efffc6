"""Repairs, refusals and limits."""

import random
import re
from pathlib import Path

import pytest

from formats.diagnostics import has_errors
from formats.diagram import Graph
from formats.limits import DEFAULT_LIMITS
from formats.markup import printable
from tests.support.mermaid import HEADER, findings, flowchart, meaning, page_of

ROOT = Path(__file__).parents[2]
SAMPLES = [path.read_text(encoding="utf-8") for path in sorted((ROOT / "samples").glob("*.mmd"))]


@pytest.mark.parametrize(
    ("written", "meant", "repair"),
    [
        ("a[Sort (by size)] --> b", 'a["Sort (by size)"] --> b', "label"),
        ("a{row[i] > 0?}", 'a{"row[i] > 0?"}', "label"),
        ("a[(Log (old))]", 'a[("Log (old)")]', "label"),
        ("a[(i) or (ii)]", 'a["(i) or (ii)"]', "label"),
        ("a[/var/log]", 'a["/var/log"]', "label"),
        ("a(-5 degrees)", 'a("-5 degrees")', "label"),
        ('a[Say "hi"]', 'a["Say #quot;hi#quot;"]', "label"),
        ('a["Say \\"hi\\" (once)"]', 'a["Say #quot;hi#quot; (once)"]', "label"),
        ('a[ "x]" ]', 'a["x]"]', "label"),
        ("a[“f(x)”]", 'a["f(x)"]', "label"),
        ("a[]", 'a[" "]', "label"),
        ("a -->|f(x)| b", 'a -->|"f(x)"| b', "label"),
        ("a -. v1.2 .-> b", 'a -. "v1.2" .-> b', "label"),
        ("subgraph Yard (north)\nend", 'subgraph "Yard (north)"\nend', "label"),
        ("a->b", "a --> b", "link"),
        ("a → b", "a --> b", "link"),
        ("a -- yes -> b", "a -- yes --> b", "link"),
        ('a -- "yes" -> b["B"]', 'a -- "yes" --> b["B"]', "link"),
        ("a -- yes -> b\nb -- no --> c", "a -- yes --> b\nb -- no --> c", "link"),
        ("a == yes => b\nb ==> c", "a == yes ==> b\nb ==> c", "link"),
        ("a -. yes -> b", "a -. yes .-> b", "link"),
        ("a -->|x|> b", "a -->|x| b", "link"),
        ("a [x] --> b", "a[x] --> b", "spacing"),
        ("a[x]&b --> c", "a[x] & b --> c", "spacing"),
        ("a; b; classDef k fill:red\nclass a, b k", "a:::k; b:::k; classDef k fill:red", "spacing"),
        ("a --> b %% or c --> d", "a --> b", "comment"),
        ("a@{ shape: Lean_Right }", "a[/a/]", "letter-case"),
        ("classDef k fill:red\nsubgraph s:::k\nend", "subgraph s\nend\nstyle s fill:red", "class"),
        ("a; b\nstyle a,b fill:red", "a; b\nclassDef default fill:red", "class"),
    ],
)
def test_one_obvious_reading_converts_with_a_warning(written, meant, repair):
    assert meaning(flowchart(written, f"repaired-{repair}")) == meaning(flowchart(meant))


@pytest.mark.parametrize("word", ["end", "class", "style", "graph", "subgraph", "click", "end-date"])
def test_keywords_as_ids(word):
    graph = flowchart(f"subgraph s\n{word} --> a\nb --> {word}\nend", "repaired-keyword")
    assert {node.id for node in graph.nodes.values() if node.parent == "s"} == {word, "a", "b"}


@pytest.mark.parametrize(
    ("written", "repair"),
    [
        ("```mermaid\nflowchart LR\na --> b\n```\n", "fence"),
        ("Like so:\n\n```Mermaid\nflowchart LR\na --> b\n```\nAnything else?", "fence"),
        ("~~~mermaid\nflowchart LR\na --> b\n~~~", "fence"),
        ("Flowchart LR\na --> b", "letter-case"),
        ("flowchart lr\na --> b", "letter-case"),
        ("flowchart LR a --> b", "spacing"),
    ],
)
def test_repairs_around_the_header(written, repair):
    page = page_of(written)
    assert [found.code for found in page.diagnostics] == [f"mermaid.repaired-{repair}"]
    assert meaning(page.diagram) == meaning(page_of("flowchart LR\na --> b").diagram)


@pytest.mark.parametrize(
    ("body", "code", "line", "column"),
    [
        ("a[Open --> b[Shut]", "unclosed", 2, 2),
        ("a[Open) --> b(Shut]", "unclosed", 2, 2),
        ("a[(Store]", "unclosed", 2, 2),
        ('a["Open] --> b["Shut"]', "unclosed", 2, 3),
        ('a["Open]\nb["Shut"]', "unclosed", 2, 3),
        ("a -->|yes b\nc", "unclosed", 2, 6),
        ("a -- b", "unclosed", 2, 3),
        ("a@{ shape: doc\nb --> c", "unclosed", 2, 3),
        ("accDescr {\nwords and words", "unclosed", 2, 1),
        ("subgraph s\na\nsubgraph t\nb\nend", "unclosed", 2, 1),
        ("subgraph s\n  subgraph t\n    a\nend", "unclosed", 3, 3),
        ("subgraph s[Open\na\nend", "unclosed", 2, 11),
        ("a\nend", "stray-end", 3, 1),
        ("a -->", "no-target", 2, 3),
        ("a -->|yes|\nb --> c", "no-target", 2, 6),
        ("subgraph s\na -->\nend", "no-target", 3, 3),
        ("two words --> b\nlinkStyle 0 stroke:red\nclass b k", "syntax", 2, 5),
        ('a b["x\ny z"]', "syntax", 2, 3),
        ("subgraph s; a b; end", "syntax", 2, 15),
        ("subgraph s\ndirection sideways\nend", "syntax", 3, 11),
        ("a\nclick a https://e.test", "syntax", 3, 14),
        ("a@{ shape: cylindre }", "unknown-shape", 2, 5),
        ("a --> b\nlinkStyle 1 stroke:red", "unknown-link", 3, 11),
        ("a\ngraph LR\nb", "second-diagram", 3, 1),
        ("mermaid inner {\npie\n}", "unsupported-type", 2, 1),
    ],
)
def test_one_mistake_is_one_error_with_its_place_and_a_fix(body, code, line, column):
    assert findings(HEADER + body) == [(code, "error", line, column)]
    assert page_of(HEADER + body).diagnostics[0].fixes


def test_independent_mistakes_are_all_reported_in_the_lines_as_saved():
    text = "---\r\ntitle: T\r\n---\r\n%% c\r\ngraph\r\na[x\r\nb[y] --> c\r\nd@{ shape: no }\r\nend\r\n"
    assert [(code, line) for code, _, line, _ in findings(text)] == [
        ("unclosed", 6),
        ("unknown-shape", 8),
        ("stray-end", 9),
    ]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("", "no-nodes"),
        ("a\nstyle b fill:red", "only-styled"),
        ("class a k\na", "no-effect"),
        ("a:::nowhere", "no-effect"),
        ('a\nclick b "/b"', "no-effect"),
        ("direction LR\na", "no-effect"),
        ("a -- b\nc --> d", "label-runs-on"),
        ("subgraph s[One]\na\nend\nsubgraph s[Two]\nb\nend", "two-labels"),
        ("subgraph s\na\nend\nsubgraph s[Two]\nb\nend", "two-labels"),
        ("s[One]\nsubgraph s[Two]\nb\nend", "two-labels"),
        ("subgraph s[One]\na\nend\nb --> s[Two]", "two-labels"),
        ("a[One] --> b\nb --> a[Two]", "two-labels"),
        ("a[One]\na@{ label: Two }", "two-labels"),
    ],
)
def test_valid_text_that_is_probably_a_slip_gets_a_warning(body, code):
    assert [finding[:2] for finding in findings(HEADER + body)] == [(code, "warning")]


@pytest.mark.parametrize(
    "body",
    ["subgraph s[One]\na\nend\nsubgraph s\nb\nend", "a[One] --> b\nb --> a(One)", "a --> b\na[One]"],
)
def test_a_label_that_is_only_repeated_is_no_slip(body):
    assert findings(HEADER + body) == []


def test_once_a_short_arrow_is_repaired_no_later_one_runs_on():
    written = "a -- yes -> b\nb -- no -> c\nc --> d"
    repaired = flowchart(written, "repaired-link", "repaired-link")
    assert meaning(repaired) == meaning(flowchart(written.replace(" -> ", " --> ")))


def test_a_short_arrow_that_mermaid_takes_into_a_label_is_pointed_out():
    page = page_of(HEADER + "a -- yes -> b\nb --> c")
    (found,) = page.diagnostics
    assert (found.code, found.span, found.fixes) == (
        "mermaid.label-runs-on",
        (2, 10),
        ("write `-->` for `->`",),
    )
    assert list(page.diagram.nodes) == ["a", "c"]


@pytest.mark.parametrize(
    ("body", "fix"),
    [
        ("a --> b: sends", "`a -->|sends| b`"),
        ("a[In] -.-> b[Out] : f(x)", '`a[In] -.->|"f(x)"| b[Out]`'),
        ("a --> b --> c: then: go", "`a --> b -->|then: go| c`"),
        ("Note over a: careful", "flowcharts have no notes"),
        ("note left of a", "flowcharts have no notes"),
        ("participant a", "sequence diagrams"),
        ("/* to do", "`%%`"),
        ("a --> two words: x", '`id["two words"]`'),
    ],
)
def test_the_first_fix_fits_the_statement(body, fix):
    (found,) = page_of(HEADER + body).diagnostics
    assert fix in found.fixes[0]


@pytest.mark.parametrize("text", ["", " \n", "%% only a comment", "---\ntitle: x\n---\n"])
def test_a_file_without_a_diagram(text):
    assert findings(text) == [("empty", "error", 1, 1)]


def group(prefix, count):
    return " & ".join(f"{prefix}{index}" for index in range(count))


@pytest.mark.parametrize(
    ("build", "limit"),
    [
        (lambda count: group("n", count), DEFAULT_LIMITS.nodes),
        (lambda count: f"{group('a', count)} --> {group('b', 100)}", DEFAULT_LIMITS.edges // 100),
        (
            lambda count: "".join(f"subgraph s{i}\n" for i in range(count)) + "end\n" * count,
            DEFAULT_LIMITS.nesting,
        ),
        (
            lambda count: "".join(f"subgraph s{i + 1}\ns{i}\nend\n" for i in range(count)),
            DEFAULT_LIMITS.nesting,
        ),
    ],
    ids=["nodes", "edges", "nesting", "nesting by mention"],
)
def test_limits(build, limit):
    assert findings(HEADER + build(limit)) == []
    assert [finding[:2] for finding in findings(HEADER + build(limit + 1))] == [("too-large", "error")]


def test_floods_of_diagnostics_are_cut_short():
    errors = page_of(HEADER + "a b\n" * 5000).diagnostics
    assert (len(errors), errors[-1].code) == (101, "mermaid.too-many-errors")
    warnings = page_of(HEADER + "a[f(x)]\n" * 150).diagnostics
    assert (len(warnings), warnings[-1].message) == (101, "50 more of `mermaid.repaired-label`")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "  \n\n"),
        lambda text: text.replace("\n  ", "\n\t"),
        lambda text: text.replace("\n  ", "\n\u00a0\u00a0"),
        str.rstrip,
    ],
    ids=["CRLF", "CR", "trailing spaces", "tabs", "no-break spaces", "no last line end"],
)
def test_samples_read_the_same_however_they_are_saved(save):
    assert SAMPLES
    for text in SAMPLES:
        page = page_of(save(text))
        assert page.diagnostics == ()
        assert meaning(page.diagram) == meaning(page_of(text).diagram)


def test_damaged_samples_give_a_sound_graph_or_an_error_with_a_place():
    scraps = [
        *"[](){}|\"'`&;:@<>#\\\n\x1b",
        "-->",
        "--",
        "end\n",
        "subgraph ",
        "%%",
        "%%{",
        "@{",
        "$$",
        "**",
        "",
    ]
    chance = random.Random(2)
    for _ in range(600):
        text = chance.choice(SAMPLES)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(scraps) + text[at + chance.choice((0, 0, 1, 9)) :]
        page = page_of(text)
        for found in page.diagnostics:
            assert 1 <= found.span.line <= text.count("\n") + 1
            assert found.message.isprintable()
        if not has_errors(page.diagnostics) and isinstance(page.diagram, Graph):
            nodes = page.diagram.nodes
            assert all(edge.source in nodes and edge.target in nodes for edge in page.diagram.edges)
            assert all(node.parent is None or nodes[node.parent].is_container for node in nodes.values())
            assert all(key == node.id == printable(key) for key, node in nodes.items())


def test_the_examples_of_the_manual_are_clean():
    pages = [ROOT / "docs/mermaid.md", *sorted((ROOT / "docs/mermaid").glob("*.md"))]
    manual = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    examples = re.findall(r"```mermaid\n(.*?)```", manual, re.DOTALL)
    assert examples
    assert [findings(example) for example in examples] == [[]] * len(examples)
