"""`NAME.error.txt` under a real `drawd watch`, and builds beside it."""

import os
import subprocess
import sys

import pytest

from tests.support.command import drawd, files_in, json_lines, watching, write_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")

GOOD, BROKEN = "flowchart LR\n  a --> b\n", "flowchart LR\n  a[Open --> b\n"
DATA = "price,weight\n1,2\n"
QUICK = ("--export", "none")


def error_files(folder):
    return {name for name in files_in(folder) if name.endswith(".error.txt")}


@pytest.mark.parametrize("out", ["", "site/"])
def test_the_file_follows_the_cause(tmp_path, out):
    write_files(
        tmp_path, {"watch_config.yaml": f"out: {out}\n" if out else "export: none\n", "sub/x.txt": ""}
    )
    file = tmp_path / f"{out}sub/a.error.txt"
    with watching(tmp_path, *QUICK) as watch:
        write_files(tmp_path, {"sub/a.mmd": "%% secret\n" + BROKEN})
        assert watch.next_result() == ("sub/a.mmd", "failed")
        assert "a.mmd:3:4: error: this `[` is not closed [mermaid.unclosed]\n  fix: " in file.read_text()
        write_files(tmp_path, {"sub/a.mmd": BROKEN})
        assert watch.next_result() == ("sub/a.mmd", "failed")
        assert "a.mmd:2:4" in file.read_text() and "a.mmd:3:4" not in file.read_text()
        write_files(tmp_path, {"sub/a.mmd": GOOD})
        assert watch.next_result() == ("sub/a.mmd", "built")
        assert not file.exists()

        write_files(tmp_path, {"b.mmd": BROKEN, "c.mmd": BROKEN, "d.mmd": BROKEN})
        watch.until(lambda: len(error_files(tmp_path)) == 3)
        (tmp_path / "b.mmd").unlink()
        (tmp_path / "c.mmd").rename(tmp_path / "sub/e.mmd")
        write_files(tmp_path, {".gitignore": "d.mmd\n"})
        watch.until(lambda: error_files(tmp_path) == {f"{out}sub/e.error.txt"})


def test_only_a_table_that_was_dropped_in_gets_one(tmp_path):
    write_files(tmp_path, {"old.csv": DATA, "tracked.csv": DATA})
    for command in (["init", "-q"], ["add", "tracked.csv"]):
        subprocess.run(["git", *command], cwd=tmp_path, check=True)
    (tmp_path / "tracked.csv").unlink()
    with watching(tmp_path, *QUICK) as watch:
        subprocess.run(["git", "checkout", "tracked.csv"], cwd=tmp_path, check=True)
        write_files(tmp_path, {"new.csv": DATA, "mkdocs.yml": "site_name: x\n"})
        assert {watch.next_result()[1] for _ in range(4)} == {"skipped"}
        assert error_files(tmp_path) == {"new.error.txt"}
        write_files(tmp_path, {"new.csv": DATA + "3,4\n"})
        assert watch.next_result() == ("new.csv", "skipped")
        assert "[csv.unrecognised]\n  fix: " in (tmp_path / "new.error.txt").read_text()
        assert drawd(tmp_path, "build", "--check", *QUICK).returncode == 0
        write_files(tmp_path, {"new.csv": "from,to\na,b\n"})
        assert watch.next_result() == ("new.csv", "built")
        assert not error_files(tmp_path)


@pytest.mark.parametrize("out", [(), ("--out", "site")])
def test_a_build_and_a_restart_clear_up(tmp_path, out):
    project = tmp_path / "project"
    names = ("mended", "deleted", "mended_later", "sub/deleted_later", "ignored", "broken")
    write_files(project, {f"{name}.mmd": BROKEN for name in names})
    with watching(project, *out, *QUICK):
        assert len(error_files(project)) == len(names)
    project = project.rename(tmp_path / "moved")
    place = project.joinpath(*out[1:])

    write_files(project, {"mended.mmd": GOOD, "never_watched.mmd": BROKEN, "broken.mmd": "\n" + BROKEN})
    (project / "deleted.mmd").unlink()
    for command in (["check"], ["build", "--check"]):
        drawd(project, *command, *out, *QUICK)
    assert len(error_files(project)) == len(names)
    drawd(project, "build", *out, *QUICK)
    assert error_files(place) == {f"{name}.error.txt" for name in names[2:]}
    assert "broken.mmd:3:4" in (place / "broken.error.txt").read_text()

    write_files(project, {"mended_later.mmd": GOOD, ".gitignore": "ignored.mmd\n"})
    (project / "sub/deleted_later.mmd").unlink()
    with watching(project, *out, *QUICK):
        assert error_files(place) == {"broken.error.txt", "never_watched.error.txt"}


def test_files_of_the_user_are_left_alone(tmp_path):
    names = ("own", "edited", "linked", "pipe")
    write_files(tmp_path, {"own.error.txt": "mine\n", "target.txt": "mine\n"})
    (tmp_path / "linked.error.txt").symlink_to("target.txt")
    os.mkfifo(tmp_path / "pipe.error.txt")
    write_files(tmp_path, {f"{name}.mmd": BROKEN for name in names})
    with watching(tmp_path, *QUICK) as watch:
        watch.until_logged("own.error.txt is not as drawd wrote it")
        edited = "Ask about this.\n" + (tmp_path / "edited.error.txt").read_text()
        write_files(tmp_path, {"edited.error.txt": edited, **{f"{name}.mmd": GOOD for name in names}})
        assert [watch.next_result()[1] for _ in range(8)] == ["failed"] * 4 + ["built"] * 4
    assert drawd(tmp_path, "build", *QUICK).returncode == 0
    texts = [(tmp_path / f"{name}.error.txt").read_text() for name in names[:3]]
    assert texts == ["mine\n", edited, "mine\n"] and (tmp_path / "pipe.error.txt").is_fifo()


def test_sources_of_one_stem_share_a_file_without_control_characters(tmp_path):
    stem, file = "a \x1b[2J\n\n%b", tmp_path / "a _[2J__%b.error.txt"
    write_files(tmp_path, {f"{stem}.mmd": BROKEN, f"{stem}.csv": 'from,to\n"secret\x07,b\n'})
    with watching(tmp_path, *QUICK) as watch:
        text = file.read_text()
        assert ".mmd` failed" in text and ".csv` failed" in text and "secret" not in text
        assert text.replace("\n", "").isprintable()
        (tmp_path / f"{stem}.csv").unlink()
        watch.until(lambda: ".csv` failed" not in file.read_text())
        assert ".mmd:2:4" in file.read_text()


def test_a_build_beside_the_watcher_gives_the_current_result(tmp_path):
    with watching(tmp_path, "--export", "svg") as watch:
        for number in range(6):
            is_good = number % 3 != 1
            write_files(tmp_path, {"a.mmd": f"flowchart LR\n  a[Round{number}{']' * is_good} --> b\n"})
            (receipt,) = json_lines(drawd(tmp_path, "build", "a.mmd", "--json", "--export", "svg"))
            assert receipt["status"] in (("built", "unchanged") if is_good else ("failed",))
            if is_good:
                assert f"Round{number}" in (tmp_path / "a.svg").read_text()
            watch.until(lambda is_good=is_good: (tmp_path / "a.error.txt").exists() != is_good)
    assert len(json_lines(drawd(tmp_path, "history", "a.mmd", "--json"))) == 4
    assert drawd(tmp_path, "build", "--check", "--export", "svg").returncode == 0
