import pytest

from tests.support.folder import FLOW, HAND_DRAWN, TWO_PAGES

GROUPED = (
    "flowchart LR\n  a[Alpha] --> b[Beta]\n  subgraph s[Side]\n    b --> c[Gamma]\n  end\n  a --> d[Delta]\n"
)
RENAMED = FLOW.replace("Alpha", "First")


def test_the_last_change_a_version_against_the_present_and_any_two(project):
    project.build("x.mmd", FLOW)
    assert project.changes("x.mmd") == [("added", "x")]
    project.build("x.mmd", RENAMED)
    assert project.changes("x.mmd") == [("relabelled", "First")]
    project.write("x.mmd", RENAMED.replace("Beta", "Last"))
    before = project.state()
    assert project.changes("x.mmd") == [("relabelled", "Last")]
    assert project.changes("x.mmd", "1") == [("relabelled", "First"), ("relabelled", "Last")]
    assert project.changes("x.drawio", "2", "1") == [("relabelled", "Alpha")]
    assert project.state() == before


def test_json_has_a_schema_and_both_values(project):
    project.build("x.mmd", FLOW)
    project.build("x.mmd", RENAMED)
    [difference] = project.json("diff", "x.mmd", "1", "2")
    assert (difference["schema"], difference["old"]["version"], difference["new"]["version"]) == (1, 1, 2)
    [change] = difference["changes"]
    assert (change["new_id"], change["before"], change["after"]) == (
        "n-a",
        {"label": "Alpha"},
        {"label": "First"},
    )


def test_two_files_and_changed_ids(project):
    project.spawns = True
    project.build("x.mmd", FLOW)
    project.write("y.mmd", "flowchart TD\n  one[Alpha] --> two[Beta]\n")
    assert project.changes("x.drawio", "y.mmd") == [("relabelled", "y")]
    project.write("a.drawio", HAND_DRAWN)
    project.write("b.drawio", HAND_DRAWN.replace("Mine", "&#155;2J&#8238;"))
    assert project.run("diff", "a.drawio", "b.drawio").stdout.splitlines()[1] == (
        '  relabelled  node "Mine" to "\\x9b2J\\u202e"'
    )


def test_refusals_name_their_cause(project):
    project.write("x.mmd", FLOW)
    assert "version.none" in project.run("diff", "x.mmd", status=1).stderr
    project.build("x.mmd")
    project.run("snapshot", "x.mmd", "release", "1")
    assert "write `release`" in project.run("diff", "x.mmd", "relaese", status=1).stderr
    project.write("cut.drawio", HAND_DRAWN[:90])
    assert "drawio.damaged" in project.run("diff", "x.drawio", "cut.drawio", status=1).stderr
    project.write("x.mmd", FLOW + "c[open")
    assert "last good drawing" in project.run("diff", "x.mmd", "1").stderr
    project.run("diff", "x.mmd", "-o", "d.pdf", status=2)


@pytest.mark.parametrize("name", ["d.svg", "d.png", "d.drawio"])
def test_a_picture_replaces_only_an_earlier_one(project, name):
    project.build("x.mmd", FLOW)
    project.build("x.mmd", RENAMED)
    project.run("diff", "x.mmd", "1", "1", "-o", name)
    first = (project / name).read_bytes()
    project.run("diff", "x.mmd", "-o", name)
    assert (project / name).read_bytes() != first
    project.write(name, first + b" ")
    assert "output.in-the-way" in project.run("diff", "x.mmd", "-o", name, status=1).stderr
    assert (project / name).read_bytes() == first + b" "


def test_a_picture_for_each_changed_page_and_never_over_an_export(project):
    project.build("x.yaml", TWO_PAGES)
    project.build("x.yaml", TWO_PAGES.replace("a -> b", "a -> z").replace("c -> d", "c -> y"))
    before = project.state()
    project.run("diff", "x.yaml", "-o", "x.svg", status=1)
    assert project.state() == before
    project.run("diff", "x.yaml", "-o", "d.svg")
    assert (">z<" in project.text("d.svg"), ">y<" in project.text("d.Two.svg")) == (True, True)


def test_edits_made_in_the_real_editor(project, editor):
    project.build("x.mmd", GROUPED)
    editor.load(project.text("x.drawio"))
    editor.run("ui.fileNode.setAttribute('compressed', 'true')")
    project.write("x.drawio", editor.save())
    assert "mxCell" not in project.text("x.drawio")
    assert project.changes("x.mmd", "1") == []

    editor.run("graph.moveCells(graph.getChildCells(graph.getDefaultParent()), 60, 40)")
    project.write("x.drawio", editor.save())
    assert project.changes("x.mmd", "1") == []

    editor.run("""
        graph.moveCells([graph.model.getParent(cell('n-b'))], 0, -150);
        graph.setCellStyles('fillColor', '#ff0000', [cell('n-c')]);
        graph.labelChanged(cell('n-a'), 'First');
        const [copy] = graph.importCells([cell('n-d')]);
        graph.model.setTerminal(graph.getEdges(cell('n-d'))[0], copy, false);
        graph.removeCells([cell('n-d')]);
    """)
    project.write("x.drawio", editor.save())
    assert project.changes("x.mmd", "-o", "d.drawio") == [
        ("relabelled", "First"),
        ("restyled", "Gamma"),
        ("moved", "Side"),
    ]
    opened = editor.load(project.text("d.drawio"))
    assert opened.problems == []
    assert {"S", "M", "restyled", "moved", "First"} <= set(opened.pages[0].texts.values())
