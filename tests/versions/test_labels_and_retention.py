import pytest

from converter.workspace.history import Entry, History, Reason
from tests.support.command import watching
from tests.support.folder import FLOW, HAND_DRAWN


def test_history_tells_what_each_version_changed(project):
    project.spawns = True
    project.build("x.mmd", FLOW)
    project.build("x.mmd", FLOW.replace("Alpha", "First"))
    project.edit("x.drawio", '"Beta"', '"Be&#155;ta"')
    project.build("x.mmd")
    project.run("snapshot", "x.mmd", "draft", "2")
    expected = [
        ("source", None, "2 nodes, 1 edge"),
        ("source", "draft", 'relabelled "Alpha" to "First"'),
        ("hand-edit", None, 'relabelled "Beta" to "Be\x9bta"'),
    ]
    for _ in ("worked out", "remembered"):
        assert [(v["reason"], v["label"], v["summary"]) for v in project.json("history", "x.mmd")] == expected
    lines = project.run("history", "x.drawio").stdout.splitlines()
    assert lines[1].endswith('source     [draft]  relabelled "Alpha" to "First"')
    assert lines[2].endswith('"Be\\x9bta"')


def test_a_snapshot_holds_the_source_as_it_is_now(project):
    project.build("x.mmd", FLOW)
    project.run("snapshot", "x.mmd", "one", "--export", "none")
    project.write("x.mmd", FLOW + "%% only a comment\n")
    project.run("snapshot", "x.mmd", "two", "--export", "none")
    project.write("x.mmd", FLOW + "  c[Unbuilt]\n")
    project.run("snapshot", "x.mmd", "three", "--export", "none")
    one, two, three = project.versions("x.mmd")
    assert [(v.label, v.reason) for v in (one, two, three)] == [
        ("one", "source"),
        ("two", "snapshot"),
        ("three", "source"),
    ]
    assert "comment" in two.source.read_text()
    assert project.changes("x.mmd", "ONE", "three")[0] == ("added", "Unbuilt")


def test_a_label_names_one_version_until_it_is_moved_or_removed(project):
    for text in ("Mine", "Yours"):
        project.build("h.drawio", HAND_DRAWN.replace("Mine", text))
    project.run("snapshot", "h.drawio", "good", "1")
    assert "label.taken" in project.run("snapshot", "h.drawio", "good", status=1).stderr
    assert "label.taken" in project.run("snapshot", "h.drawio", "other", "1", status=1).stderr
    project.run("snapshot", "h.drawio", "good", "--force")
    assert [version.label for version in project.versions("h.drawio")] == [None, "good"]
    project.run("snapshot", "h.drawio", "good", "--remove")
    assert [version.label for version in project.versions("h.drawio")] == [None, None]


@pytest.mark.parametrize("label", ["12", " ", "a\nb", "x" * 101])
def test_a_label_that_could_not_be_used_is_refused(project, label):
    project.build("x.mmd", FLOW)
    assert "label.invalid" in project.run("snapshot", "x.mmd", label, status=1).stderr


def test_old_generated_versions_go_but_not_labelled_or_edited_ones(project):
    project.write("watch_config.yaml", "keep_versions: 2\nexport: none\n")
    project.build("x.mmd", FLOW)
    project.build("x.mmd", FLOW + "c\n")
    project.run("snapshot", "x.mmd", "keep")
    project.edit("x.drawio", '"Alpha"', '"Mine"')
    project.build("x.mmd")
    for name in "def":
        project.build("x.mmd", f"{FLOW}{name}\n")
    project.write(".drawd/history/x.mmd/.000009.pruned/x.drawio", "left by a crash")
    project.run("build")
    assert project.numbers("x.mmd") == [2, 3, 5, 6]
    assert b"left by a crash" not in project.saved()
    assert "no longer kept" in project.run("restore", "x.mmd", "4", status=1).stderr
    with watching(project.path) as watch:
        watch.next_receipt()
        project.write("x.mmd", FLOW + "g\n")
        assert watch.next_receipt()["version"] == 7
        assert project.numbers("x.mmd") == [2, 3, 6, 7]


def test_200_are_kept_by_default(project):
    project.write("x.mmd", FLOW)
    for number in range(205):
        History(project / "x.mmd").record(Entry(Reason.SOURCE, b"", str(number), "", None))
    project.run("build", "--export", "none")
    assert project.numbers("x.mmd") == list(range(7, 207))


@pytest.mark.parametrize(("own_count", "numbers"), [(0, [2, 3]), (3, [1, 2, 3, 4, 5])])
def test_an_adopted_history_keeps_labels_and_sources_and_follows_what_is_there(project, own_count, numbers):
    for name in "cde":
        project.build("x.mmd", f"{FLOW}{name}\n")
    former, history = History(project / "x.mmd"), History(project / "sub/y.mmd")
    former.set_label(former.find("2"), "good")
    former.prune(1)
    former.keep("x.svg", b"picture")
    project.write("sub/y.mmd", FLOW)
    for number in range(own_count):
        history.record(Entry(Reason.SOURCE, b"", str(number), "", None))
    history.adopt(project / "x.mmd")
    assert (project.numbers("x.mmd"), project.numbers("sub/y.mmd")) == ([], numbers)
    assert [path.read_bytes() for path in history.folder.glob("kept/*/x.svg")] == [b"picture"]
    history.prune(1)
    (project / "x.mmd").write_text(FLOW)
    project.run("restore", "sub/y.mmd", "good", "--export", "none")
    assert project.text("sub/y.mmd") == FLOW + "d\n"
    assert 'id="n-d"' in project.text("sub/y.drawio")


def test_a_rename_is_told_once_and_adds_no_empty_versions(project):
    project.write("x.mmd", FLOW)
    project.run("build", "--export", "none")
    project.edit("x.drawio", '"Beta"', '"Mine"')
    project.run("build", "--export", "none")
    (project / "x.mmd").rename(project / "y.mmd")
    project.run("build", "--export", "none")
    project.run("snapshot", "y.mmd", "moved", "--export", "none")
    project.run("restore", "y.mmd", "1", "--keep-source", "--export", "none")
    assert [(v["label"], v["summary"]) for v in project.json("history", "y.mmd")][1:] == [
        ("moved", 'relabelled "Beta" to "Mine"'),
        (None, 'renamed the file to "y"; relabelled "Mine" to "Beta"'),
    ]
