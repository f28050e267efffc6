import os
import re
import sys
from pathlib import Path

import pytest

from converter.workspace.locks import locked
from tests.support.command import files_in, watching
from tests.support.folder import FLOW, HAND_DRAWN, TWO_PAGES
from tests.support.processes import workers_of

SECOND = FLOW.replace("Alpha", "Second") + "  b --> c[Gamma]\n"
QUICK = ("--export", "svg,link")


def contents(project, *names):
    return [(project / name).read_bytes() for name in names]


def undoing_version(run):
    return re.search(r"to undo this, restore version (\d+)", run.stdout)[1]


def test_source_drawing_exports_and_link_come_back_and_it_can_be_undone(project):
    names = ("x.mmd", "x.drawio", "x.svg", "x.png", "x.link.html")
    states = []
    for text in (FLOW.replace("\n", "\r\n"), SECOND):
        project.write("x.mmd", text)
        project.run("build")
        states.append(contents(project, *names))
    run = project.run("restore", "x.mmd", "1")
    assert contents(project, *names) == states[0]
    project.run("build", "--check")
    assert "already" in project.run("restore", "x.mmd", "1").stdout
    project.run("restore", "x.drawio", undoing_version(run))
    assert contents(project, *names) == states[1]
    assert [(v["reason"], v["restored_from"]) for v in project.json("history", "x.mmd")] == [
        ("source", None),
        ("source", None),
        ("restore", 1),
        ("restore", 2),
    ]


UNSAVED = {
    "comment": ("x.mmd", "Gamma]\n", "Gamma]\n%% do not lose me\n"),
    "broken source": ("x.mmd", "Gamma]", "Gamma"),
    "hand edit": ("x.drawio", '"Beta"', '"Mine"'),
    "damaged drawing": ("x.drawio", "</mxfile>", ""),
}


@pytest.mark.parametrize("what", UNSAVED)
def test_what_no_version_holds_is_saved_first(project, what):
    project.build("x.mmd", FLOW)
    project.build("x.mmd", SECOND)
    project.edit(*UNSAVED[what])
    edited = UNSAVED[what][0]
    before = project.text(edited)
    run = project.run("restore", "x.mmd", "1", *QUICK)
    assert project.text("x.mmd") == FLOW
    assert project.reasons("x.mmd")[2:] == [
        "hand-edit" if what == "hand edit" else "before-restore",
        "restore",
    ]
    fails = what in ("broken source", "damaged drawing")
    project.run("restore", "x.mmd", undoing_version(run), *QUICK, status=int(fails))
    assert project.text(edited) == before
    assert "Second" in project.text("x.drawio" if what == "damaged drawing" else "x.svg")


def test_keep_source_brings_back_only_the_arrangement(project, editor):
    project.build("x.mmd", FLOW)
    editor.load(project.text("x.drawio"))
    editor.run("graph.moveCells([cell('n-a')], 400, 0)")
    project.write("x.drawio", editor.save())
    project.build("x.mmd")
    tidy = project.pages("x.drawio")["x"].cells["n-a"].geometry
    project.build("x.mmd", SECOND, relayout=True)
    assert project.pages("x.drawio")["x"].cells["n-a"].geometry.x != tidy.x
    source = project.state()[project / "x.mmd"]
    project.run("restore", "x.mmd", "2", "--keep-source", *QUICK)
    cells = project.pages("x.drawio")["x"].cells
    assert (cells["n-a"].value, cells["n-a"].geometry, cells["n-c"].value) == ("Second", tidy, "Gamma")
    assert project.state()[project / "x.mmd"] == source
    assert project.reasons("x.mmd") == ["source", "hand-edit", "source", "restore"]
    project.run("build", "--check", *QUICK)


def test_refusals_change_nothing(project):
    project.write("x.drawio", HAND_DRAWN)
    project.build("x.mmd", FLOW, force=True)
    project.build("x.mmd", SECOND)
    project.write("x.mmd", SECOND + "d[open")
    before = project.state()
    assert "restore.not-generated" in project.run("restore", "x.mmd", "1", status=1).stderr
    assert "x.mmd:4" in project.run("restore", "x.mmd", "2", "--keep-source", status=1).stderr
    assert "version.unknown" in project.run("restore", "x.mmd", "9", status=1).stderr
    assert project.state() == before
    project.write("x.drawio", HAND_DRAWN.replace("Mine", "Theirs"))
    before = project.state()
    assert "output.in-the-way" in project.run("restore", "x.mmd", "2", status=1).stderr
    assert project.state() == before


def test_a_hand_drawn_file_also_after_it_was_deleted(project):
    project.write("h.drawio", HAND_DRAWN)
    (project / "h.drawio").chmod(0o600)
    project.run("build", "--out", "site", *QUICK)
    project.edit("h.drawio", "Mine", "Unrecorded")
    assert project.changes("h.drawio") == [("relabelled", "Unrecorded")]
    assert "restore.no-source" in project.run("restore", "h.drawio", "1", "--keep-source", status=1).stderr
    project.run("restore", "h.drawio", "1")
    assert project.text("h.drawio") == HAND_DRAWN
    (project / "h.drawio").unlink()
    project.run("restore", "h.drawio", "2")
    assert "Unrecorded" in project.text("site/h.svg")
    assert files_in(project.path) == {"h.drawio", "site/h.svg", "site/h.link.html"}
    assert (project / "h.drawio").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("by_config", [True, False])
def test_outputs_under_an_output_folder_with_the_options_of_the_last_build(project, by_config):
    options = () if by_config else ("docs", "--out", "site", "--theme", "dark", "--export", "svg")
    if by_config:
        project.write("watch_config.yaml", "folders: [docs]\nout: site\ntheme: dark\nexport: svg\n")
    project.write("docs/a/x.yaml", "edges: [a -> b]\n")
    project.run("build", *options)
    first = contents(project, "site/a/x.drawio", "site/a/x.svg")
    project.write("docs/a/x.yaml", TWO_PAGES)
    project.run("build", *options)
    assert project.changes("docs/a/x.yaml", "2") == []
    project.run("restore", "docs/a/x.yaml", "1", *options[1:3])
    assert contents(project, "site/a/x.drawio", "site/a/x.svg") == first
    project.run("snapshot", "docs/a/x.yaml", "back")
    assert files_in(project.path) - {"watch_config.yaml"} == {
        "docs/a/x.yaml",
        "site/a/x.drawio",
        "site/a/x.svg",
    }
    assert project.reasons("docs/a/x.yaml") == ["source", "source", "restore"]


def test_a_linked_source_stays_a_link(project):
    project.spawns = True
    project.write("text.txt", FLOW)
    (project / "x.mmd").symlink_to("text.txt")
    project.build("x.mmd")
    project.build("x.mmd", SECOND)
    project.run("restore", "x.mmd", "1", *QUICK)
    assert ((project / "x.mmd").is_symlink(), project.text("text.txt")) == (True, FLOW)


def test_a_running_watch_neither_undoes_it_nor_adds_versions(project):
    states = {}
    for number, text in (("1", FLOW), ("2", SECOND)):
        project.build("x.mmd", text)
        states[number] = contents(project, "x.mmd", "x.drawio", "x.svg")
    with watching(project.path, *QUICK) as watch:
        for count, number in enumerate("12121"):
            project.run("restore", "x.mmd", number)
            watch.until(lambda count=count: any(each["version"] == 3 + count for each in watch.receipts))
            assert contents(project, "x.mmd", "x.drawio", "x.svg") == states[number]
        assert watch.stop() == 0
    assert project.reasons("x.mmd") == ["source"] * 2 + ["restore"] * 5


@pytest.mark.skipif(sys.platform != "linux", reason="looks into /proc")
def test_a_watch_does_not_build_between_the_two_writes_of_a_restore(project):
    project.build("x.mmd", FLOW)
    first = project.text("x.drawio")
    project.build("x.mmd", SECOND)
    with watching(project.path, *QUICK) as watch:
        watch.next_receipt()

        def waits_for_lock():
            files = (
                each for pid in workers_of(watch.process.pid) for each in Path(f"/proc/{pid}/fd").iterdir()
            )
            return any(os.path.realpath(each).endswith(".drawd/lock") for each in files)

        with locked(project / "x.mmd"):
            project.write("x.drawio", first)
            watch.until(waits_for_lock)
            project.write("x.mmd", FLOW)
        watch.next_receipt()
    assert project.text("x.drawio") == first
    assert len(project.versions("x.mmd")) == 3


@pytest.mark.parametrize("options", [(), ("--keep-source",)])
def test_an_edited_version_from_before_a_rename(project, options):
    project.build("x.mmd", FLOW)
    project.edit("x.drawio", '"Beta"', '"Mine"')
    project.build("x.mmd")
    project.build("x.mmd", SECOND.replace("Beta", "Theirs"))
    project.build("x.mmd", SECOND)
    (project / "x.mmd").rename(project / "y.mmd")
    project.run("build", *QUICK)
    project.run("restore", "y.mmd", "2", *options)
    assert project.text("y.mmd") == (SECOND if options else FLOW)
    assert "Mine" in project.text("y.svg")
    assert files_in(project.path) == {"y.mmd", "y.drawio", "y.svg", "y.link.html"}
    project.run("build", "--check", *QUICK)
