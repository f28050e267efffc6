"""The watcher on real folders, with scripted batches in place of events."""

from pathlib import Path

import pytest

from converter.daemon import scheduler, tracking
from converter.workspace.job import Mode
from tests.support.command import files_in, write_files
from tests.support.scripted import Script, scripts  # noqa: F401 (a fixture)

FLOW = "flowchart LR\n  a[Start] --> b\n"
CONFIG = "watch_config.yaml"
HAND_DRAWN = """<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>
<mxCell id="a" value="{}" vertex="1" parent="1"><mxGeometry width="90" height="40" as="geometry"/></mxCell>
</root></mxGraphModel>"""


def test_its_own_writes_set_off_neither_a_build_nor_a_scan(monkeypatch):
    script = Script({"a.mmd": FLOW})
    monkeypatch.setattr(scheduler, "prepare", None)
    monkeypatch.setattr(tracking, "Index", None)
    assert script.touch("a.drawio", "a.svg") == {}


def test_a_save_builds_that_source_alone_and_is_answered_once():
    script = Script({"a.mmd": FLOW, "b.mmd": FLOW})
    assert script.save({"a.mmd": FLOW + "b --> c"}) == {"a.mmd": "built"}
    assert script.touch("a.mmd") == {}


def test_a_source_read_in_the_middle_of_a_save_is_not_reported_as_broken(monkeypatch):
    script = Script({"a.mmd": FLOW})

    def finish_the_save(job, receipt):
        job.source.write_text(FLOW + "b --> c")

    monkeypatch.setattr(scheduler, "remember_request", finish_the_save)
    assert script.save({"a.mmd": ""}) == {}
    monkeypatch.setattr(scheduler, "remember_request", lambda *_: None)
    assert script.touch("a.mmd") == {"a.mmd": "built"}


def test_a_saved_drawing_refreshes_the_exports_and_is_not_rewritten():
    script = Script({"a.mmd": FLOW}, mode=Mode(relayout=True))
    edited = Path("a.drawio").read_text().replace("Start", "By hand")
    assert script.save({"a.drawio": edited}) == {"a.mmd": "built"}
    assert script.receipts[0].version == 2
    assert "By hand" in Path("a.svg").read_text()
    assert Path("a.drawio").read_text() == edited


def test_every_save_of_a_hand_drawn_file_is_followed():
    script = Script({})
    for label in ("One", "Two", "One"):
        assert script.save({"mine.drawio": HAND_DRAWN.format(label)}) == {"mine.drawio": "built"}
        assert label in Path("mine.svg").read_text()


def test_a_hand_drawn_file_that_went_and_came_back_is_followed_again():
    script = Script({"mine.drawio": HAND_DRAWN.format("One")})
    Path("mine.drawio").unlink()
    script.touch("mine.drawio")
    assert script.save({"mine.drawio": HAND_DRAWN.format("One")}) == {"mine.drawio": "unchanged"}
    assert script.save({"mine.drawio": HAND_DRAWN.format("Two")}) == {"mine.drawio": "built"}


def test_a_source_recovers_when_its_damaged_drawing_is_put_back():
    script = Script({"a.mmd": FLOW})
    whole = Path("a.drawio").read_text()
    assert script.save({"a.drawio": whole[:300], "a.mmd": FLOW + "b --> c"}) == {"a.mmd": "failed"}
    assert script.save({"a.drawio": whole}) == {"a.mmd": "built"}


def test_a_source_recovers_when_the_file_in_its_way_goes():
    script = Script({"a.mmd": FLOW, "a.svg": "<svg/>"})
    assert [receipt.status for receipt in script.receipts] == ["failed"]
    Path("a.svg").unlink()
    assert script.touch("a.svg") == {"a.mmd": "built"}


def test_two_sources_for_one_output_both_fail_until_one_goes():
    script = Script({"a.mmd": FLOW})
    assert script.save({"a.yaml": "nodes: {a: A}"}) == {"a.mmd": "failed", "a.yaml": "failed"}
    Path("a.yaml").unlink()
    assert script.touch("a.yaml") == {"a.mmd": "unchanged"}


def test_deleting_a_source_deletes_nothing_and_makes_no_job_of_its_drawing():
    script = Script({"a.mmd": FLOW})
    Path("a.mmd").unlink()
    assert script.touch("a.mmd") == {}
    assert script.said == ["a.mmd is gone; what was made from it stays"]
    assert Path("a.drawio").exists()
    assert script.watcher.index.jobs == {}


def test_a_source_that_went_since_the_last_scan_is_not_reported_as_broken():
    script = Script({"a.mmd": FLOW})
    Path("a.mmd").unlink()
    Path("a.svg").unlink()
    assert script.touch("a.svg") == {}


@pytest.mark.parametrize("step", ["prepare", "replace"], ids=["before the survey", "before the build"])
def test_an_orphan_whose_folder_moves_during_the_build_is_still_adopted(monkeypatch, step):
    script = Script({"old/a.mmd": FLOW})
    Path("old/a.mmd").rename("b.mmd")
    go_on = getattr(scheduler, step)

    def move_the_folder_first(*arguments, **named):
        monkeypatch.setattr(scheduler, step, go_on)
        Path("old").rename("new")
        return go_on(*arguments, **named)

    monkeypatch.setattr(scheduler, step, move_the_folder_first)
    script.touch("old/a.mmd", "b.mmd")
    script.touch("old", "new")
    assert files_in(Path()) == {"b.mmd", "b.drawio", "b.svg"}
    assert [path.parts for path in Path().rglob("history/*")] == [(".drawd", "history", "b.mmd")]


def test_a_folder_in_a_batch_finds_what_no_event_told_of_and_repeats_nothing():
    script = Script({"a.mmd": FLOW, "same.mmd": FLOW, "bad.mmd": "flowchart\na[", "data.yml": "x: 1"})
    write_files(Path(), {"a.mmd": FLOW + "b --> c", "new/b.mmd": FLOW})
    assert script.touch(".") == {"a.mmd": "built", "new/b.mmd": "built"}


def test_a_changed_gitignore_brings_sources_in():
    script = Script({".gitignore": "drafts/\n", "drafts/a.mmd": FLOW})
    assert not script.matters("drafts/a.mmd")
    assert script.save({".gitignore": ""}) == {"drafts/a.mmd": "built"}


def test_a_changed_config_rebuilds_what_it_changes():
    script = Script({CONFIG: "version: 1", "a.mmd": FLOW, "b.mmd": FLOW})
    assert script.save({CONFIG: "overrides: [{match: b.mmd, theme: dark}]"}) == {"b.mmd": "built"}
    assert script.said == ["the config changed; its new settings are in force"]


def test_a_source_is_not_built_with_settings_that_changed_along_with_it():
    script = Script({CONFIG: "version: 1", "a.mmd": FLOW})
    write_files(Path(), {CONFIG: "theme: dark", "a.mmd": FLOW + "b --> c"})
    assert script.touch("a.mmd") == {"a.mmd": "built"}
    assert script.touch(CONFIG) == {}


@pytest.mark.parametrize("folder", ["", "sub/"])
def test_a_broken_config_leaves_the_old_settings_in_force(folder):
    script = Script({CONFIG: "out: out", "sub/a.mmd": FLOW})
    assert script.save({folder + CONFIG: "uot: elsewhere"}) == {}
    assert script.said == [
        "config.unknown-key",
        f"{folder}{CONFIG} has mistakes; the previous settings stay in force",
    ]
    assert script.save({"sub/b.mmd": FLOW}) == {"sub/b.mmd": "built"}
    assert Path("out/sub/b.drawio").exists()


def test_a_deleted_config_does_not_scatter_outputs():
    script = Script({CONFIG: "folders: [src]\nout: out", "src/a.mmd": FLOW, "other/b.mmd": FLOW})
    Path(CONFIG).unlink()
    assert script.touch(CONFIG) == {}
    assert script.said == [f"{CONFIG} is gone; its settings stay in force"]


def test_only_what_could_change_a_result_matters():
    script = Script({CONFIG: "exclude: [old]\nout: .site", "a.mmd": FLOW, "old/b.mmd": FLOW})
    wanted = [
        "a.mmd",
        "NEW.MMD",
        "new/deep/c.csv",
        "new/",
        f"new/{CONFIG}",
        ".site/a.svg",
        ".site/a.two.png",
        ".site/",
    ]
    unwanted = [
        "a.mmd~",
        "4913",
        ".a.mmd",
        "notes.txt",
        "b.svg",
        "old/b.mmd",
        "old/new/",
        ".git/x.yaml",
        ".drawd/",
    ]
    assert [name for name in wanted + unwanted if script.matters(name)] == wanted


def test_a_named_file_is_watched_without_its_neighbours():
    script = Script({"src/a.mmd": FLOW, "src/b.mmd": FLOW}, "src/a.mmd")
    assert script.watcher.index.folders == {Path("src").absolute(): False}
    assert [script.matters(name) for name in ("src/a.mmd", "src/a.svg", "src/b.mmd")] == [True, True, False]
    Path("src/a.mmd").unlink()
    assert script.touch("src/a.mmd") == {}
    assert script.save({"src/a.mmd": FLOW + "b --> c"}) == {"src/a.mmd": "built"}


def test_no_folder_is_watched_twice():
    script = Script({CONFIG: "folders: [a, a/b, a/.c]\nout: a/out", "a/b/x.txt": "", "a/.c/x.txt": ""})
    expected = {".": False, "a": True, "a/.c": True}
    assert script.watcher.index.folders == {Path(name).absolute(): deep for name, deep in expected.items()}
