"""Diagram types, comments, front matter and directives."""

import subprocess
import sys

import pytest

from formats.diagram import Arrangement, Look
from tests.support.mermaid import findings, page_of

BODY = "flowchart LR\na --> b\n"


@pytest.mark.parametrize(
    ("header", "name"),
    [("gitGraph", "gitGraph"), ("xychart-beta", "xychart"), ("pie title Pets", "pie")],
)
def test_other_types_get_one_error_that_names_them(header, name):
    (found,) = page_of(f"%% why\n{header}\n  a ->> b: ]\n").diagnostics
    assert (found.code, found.span.line) == ("mermaid.unsupported-type", 2)
    assert f"`{name}`" in found.message


def test_a_misspelt_type_gets_a_suggestion():
    (found,) = page_of("flowchrat TD\na").diagnostics
    assert (found.code, found.fixes) == ("mermaid.unknown-type", ("write `flowchart`",))


def test_comments_reach_nothing():
    page = page_of('%% secret\nflowchart LR\n  %% secret --> x\na["one\n%% secret\ntwo"] %% secret\n%%')
    assert "secret" not in repr((page.diagram, page.diagnostics))
    assert page.diagram.nodes["a"].label == "one<br>two"


def test_front_matter():
    page = page_of(
        '---\ntitle: "Plan: #35;1"\nconfig:\n  theme: dark\n  layout: tidy-tree\n'
        "  flowchart:\n    nodeSpacing: 70\n"
        "    htmlLabels: false\n  themeVariables:\n    primaryColor: '#123'\n    lineColor: red\n"
        f"    clusterBkg: white\n    fontSize: 14px\n---\n{BODY}"
    )
    graph = page.diagram
    assert page.diagnostics == ()
    assert (graph.title, graph.theme, graph.arrangement) == ("Plan: #1", "dark", Arrangement.TREE)
    assert (graph.node_gap_px, graph.rank_gap_px) == (70, None)
    assert graph.node_look == Look(fill="#112233", font_size_px=14)
    assert graph.edge_look == Look(stroke="#ff0000", font_size_px=14)
    assert graph.container_look == Look(fill="#ffffff", font_size_px=14)
    assert graph.edges[0].span.line == 16


@pytest.mark.parametrize(
    "directive",
    [
        '%%{init: {"theme": "dark", "flowchart": {"rankSpacing": 90}}}%%',
        "%%{ initialize: { 'theme':'dark', flowchart: { rankSpacing: '90', }, } }%%",
        "%%{\n  init: {\n    theme: dark,\n    flowchart: {rankSpacing: 90}\n  }\n}%%",
    ],
)
def test_a_directive_wins_over_front_matter(directive):
    page = page_of(f"---\nconfig:\n  theme: base\n---\n{directive}\n{BODY}")
    assert (page.diagram.theme, page.diagram.rank_gap_px, page.diagnostics) == ("dark", 90, ())


def test_every_label_can_be_markdown():
    page = page_of("%%{init: {markdownAlwaysOn: true}}%%\ngraph\na[**b**]")
    assert page.diagram.nodes["a"].label == "<b>b</b>"


@pytest.mark.parametrize(
    ("preamble", "finding"),
    [
        ("---\nconfig:\n  look: handDrawn\n---", ("not-drawn", "note", 3, 9)),
        ("---\nconfig:\n  theme: redux\n---", ("not-drawn", "note", 3, 10)),
        ("---\nconfig:\n  theme: drak\n---", ("bad-setting", "warning", 3, 10)),
        ("---\nconfig:\n  themeVariables:\n    lineColor: #f00\n---", ("bad-style", "warning", 4, 15)),
        ("---\ntitle: a\ntitle: b\n---", ("front-matter", "error", 3, 1)),
        ("---\ntitle: a", ("unclosed", "error", 1, 1)),
        ("\n---\ntitle: a\n---", ("repaired-front-matter", "warning", 2, 1)),
        ("%%{init: {flowchart: {nodeSpacing: 1}}}%%", ("not-drawn", "note", 1, 23)),
        ("%%{init: {'theme': 'dark'}%%", ("bad-setting", "warning", 1, 1)),
        ("\n%%{init: {'theme': 'dark'}}", ("unclosed", "error", 2, 1)),
        ("%%{init: {}}\ngraph\n%%{init: {}}%%", ("unclosed", "error", 1, 1)),
        ("Here it is:\n```mermaid", ("unclosed", "error", 2, 1)),
    ],
)
def test_what_is_not_applied_is_reported(preamble, finding):
    assert findings(f"{preamble}\n{BODY}") == [finding]


def test_a_plain_title_does_not_cost_the_import_of_yaml():
    program = (
        "import sys; from formats.mermaid import read_mermaid;"
        "(page,) = read_mermaid('---\\ntitle: A plan\\n---\\ngraph\\na').pages;"
        "print(page.diagram.title, 'yaml' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "A plan False\n"
