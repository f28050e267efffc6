"""Mermaid's theme names, theme variables, and classes that are named after kinds."""

import pytest

from converter.compose.themes import load_theme
from formats.diagram import Kind
from tests.support.themed import converted, drawn

FLOW = "flowchart\na[One] -->|go| b[Two]\n"


def with_variables(text, **variables):
    return drawn(f"%%{{init: {{'theme': 'base', 'themeVariables': {variables}}}}}%%\n{text}")


@pytest.mark.parametrize(
    ("names", "theme"),
    [
        ("default base classic neo redux redux-color", "light"),
        ("dark classic-dark neo-dark redux-dark redux-dark-color", "dark"),
        *((name, name) for name in ("neutral", "forest", "blueprint")),
    ],
)
def test_each_name_gives_its_theme_whatever_the_settings_say(names, theme):
    for name in names.split():
        conversion = converted(f"---\nconfig:\n  theme: {name}\n---\n{FLOW}", "pop")
        assert {found.severity for found in conversion.diagnostics} <= {"note"}
        style = conversion.drawing.document.pages[0].cells["n-a"].style
        assert style["fillColor"] == load_theme(theme).plain.fill


def test_variables_colour_the_page_labels_notes_and_branches():
    page = with_variables(FLOW, background="#101010", edgeLabelBackground="#ffff00")
    assert page.model_attributes["background"] == "#101010"
    assert page.cells["e-a:b"].style["labelBackgroundColor"] == "#ffff00"
    states = "stateDiagram-v2\na --> b\nnote left of a: Hi\n"
    page = with_variables(states, noteBkgColor="#ffeeee", stateBkg="#eeffee", transitionColor="#aa0000")
    assert page.cells["n-a"].style["fillColor"] == "#eeffee"
    assert page.cells["e-a:b"].style["strokeColor"] == "#aa0000"
    assert [cell.style["fillColor"] for cell in page.cells.values() if cell.value == "Hi"] == ["#ffeeee"]
    page = with_variables("mindmap\n  root\n    First\n    Second\n", cScale2="#004400")
    assert [cell.value for cell in page.cells.values() if cell.style.get("fillColor") == "#004400"] == [
        "Second"
    ]


def test_a_class_named_after_a_kind_gives_its_colours_and_leaves_the_shape():
    cells = drawn("flowchart\na[Orders]:::database --> b\nclass b external\n").cells
    assert cells["n-a"].style["fillColor"] == load_theme("light").kinds[Kind.DATABASE][1].fill
    assert "shape" not in cells["n-a"].style
    assert cells["n-b"].style["dashed"] == "1"


@pytest.mark.parametrize(
    "source",
    [
        "flowchart\na:::NAME\nclassDef NAME fill:#f96\n",
        "flowchart\na:::NAME\nclassDef NAME color:#900\n",
        "flowchart\na:::NAME\nclassDef NAME font-size:14px\nclassDef default stroke:#900\n",
        "%%{init: {'themeVariables': {'primaryColor': '#fee'}}}%%\nflowchart\na:::NAME\nclassDef NAME rx:4\n",
    ],
)
def test_such_a_class_changes_no_node_that_has_colours_of_its_own(source):
    styles = [drawn(source.replace("NAME", name)).cells["n-a"].style for name in ("external", "other")]
    assert styles[0] == styles[1]
