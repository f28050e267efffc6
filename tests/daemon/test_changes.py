"""No change is missed and no file is read half written, by a real `drawd watch`."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import command
from tests.support.command import drawd, watching

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses inotify's limits, and leases")

QUICK = ("--export", "svg")
MANY = int(os.environ.get("DRAWD_MANY_FILES", "30"))
both_ways = pytest.mark.parametrize("how", [(), ("--poll",)], ids=["events", "poll"])


def flow(word):
    return f"flowchart TD\n  a[{word}] --> b\n"


def until_shown(watch, source, word):
    picture = source.with_suffix(".svg")
    watch.until(lambda: picture.exists() and word in picture.read_text())


def save(watch, source, word):
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(flow(word))
    until_shown(watch, source, word)


def edit_slyly(source, word):
    before = source.stat()
    source.write_text(flow(word))
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert source.stat().st_size == before.st_size


@contextmanager
def frozen(watch):
    watch.process.send_signal(signal.SIGSTOP)
    yield
    watch.process.send_signal(signal.SIGCONT)


def watch_count(watch):
    files = Path(f"/proc/{watch.process.pid}/fdinfo").iterdir()
    return subprocess.run(["cat", *files], capture_output=True).stdout.count(
        b"inotify wd:"
    )  # some may be gone


def run_under(monkeypatch, *wrapper):
    if not shutil.which(wrapper[0]) or subprocess.run([*wrapper, "true"], capture_output=True).returncode:
        pytest.skip(f"cannot use {wrapper[0]} here")
    monkeypatch.setattr(command, "DRAWD", [*wrapper, *command.DRAWD])


@both_ways
def test_saves_of_every_kind_are_followed(folder, how):
    source = folder / "x.mmd"
    folder.write("x.mmd", flow("Word0"))
    drawd(folder.path, "build", *QUICK)
    edit_slyly(source, "Word1")  # while nothing watches
    with watching(folder.path, *QUICK, *how) as watch:
        until_shown(watch, source, "Word1")
        edit_slyly(source, "Word2")
        until_shown(watch, source, "Word2")
        folder.write("x.mmd.tmp", flow("Renamed"))
        (folder / "x.mmd.tmp").replace(source)
        until_shown(watch, source, "Renamed")
        source.rename(folder / "x.mmd~")
        save(watch, source, "Backed")
        for number in range(50):
            source.write_text(flow(f"Burst{number}x"))
        until_shown(watch, source, "Burst49x")
        for name in ("x.svg", "x.svg", "x.drawio", "x.drawio"):  # the second time, before a poll has met it
            (folder / name).unlink()
            watch.until((folder / name).exists)


def test_the_rescan_finds_an_edit_that_gives_no_event_and_builds_nothing_else(folder):
    for name in ("in/x.mmd", "in/y.mmd"):
        folder.write(name, flow("Word0"))
    (folder / "elsewhere").hardlink_to(folder / "in/x.mmd")
    with watching(folder / "in", *QUICK) as watch:
        assert {watch.next_result()[0] for _ in range(2)} == {"x.mmd", "y.mmd"}
        edit_slyly(folder / "elsewhere", "Word1")
        assert watch.next_result() == ("x.mmd", "built")
        until_shown(watch, folder / "in/x.mmd", "Word1")


@both_ways
def test_folders_that_move_in_and_out(folder, how):
    folder.write("away/deep/x.mmd", flow("First"))
    (folder / "in").mkdir()
    with watching(folder / "in", *QUICK, *how) as watch:
        (folder / "away").rename(folder / "in/here")
        until_shown(watch, folder / "in/here/deep/x.mmd", "First")
        save(watch, folder / "in/here/deep/x.mmd", "Second")
        (folder / "in/here").rename(folder / "away")
        folder.write("away/deep/x.mmd", flow("Third"))
        save(watch, folder / "in/here/deep/x.mmd", "Another")
        assert "Second" in folder.text("away/deep/x.svg")
        assert watch_count(watch) == (0 if how else 3)


@pytest.mark.parametrize(("how", "is_working_folder"), [((), False), ((), True), (("--poll",), True)])
def test_a_root_that_is_replaced_is_followed(folder, how, is_working_folder):
    root = folder / "above/root"
    folder.write("above/root/x.mmd", flow("First"))
    arguments = (root,) if is_working_folder else (folder.path, "above/root")
    with watching(*arguments, *QUICK, *how) as watch:
        for number, moved in enumerate((root, root.parent)):
            moved.rename(folder / f"old{number}")
            save(watch, root / f"y{number}.mmd", "Moved")
            watch.until(lambda number=number: watch.receipts[-1]["source"].endswith(f"y{number}.mmd"))
        with frozen(watch):  # the new folder may get the old one's inode
            shutil.rmtree(root)
            root.mkdir()
        save(watch, root / "z.mmd", "Anew")
        watch.until(lambda: watch.receipts[-1]["source"].endswith("z.mmd"))
        shutil.rmtree(root)
        time.sleep(1.2)  # long enough to be missed
        assert not root.exists()
        save(watch, root / "z.mmd", "Back")
        save(watch, root / "z.mmd", "Again")


def test_many_changes_that_are_lost_in_an_overflow_are_made_up_for(folder):
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if room > 100_000:
        pytest.skip("the queue is too long to fill")
    sources = [folder / f"f{number % 7}/s{number}.mmd" for number in range(MANY)]
    for source in sources[::2]:
        folder.write(source, flow("Old"))
    folder.write("a.txt", "")
    folder.write("b.txt", "")
    with watching(folder.path, *QUICK) as watch:
        with frozen(watch):
            for number in range(room + 1):
                os.utime(folder / f"{'ab'[number % 2]}.txt")
            for source in (*sources, folder / "new/x.mmd"):
                folder.write(source, flow("New"))
        for source in (*sources, folder / "new/x.mmd"):
            until_shown(watch, source, "New")
        assert watch_count(watch) == 9
        for source in sources:
            folder.write(source, flow("Latest"))
        for source in sources:
            until_shown(watch, source, "Latest")


def test_folders_that_the_scan_passes_over_cost_no_watch(folder):
    for name in (".git/objects/a", "node_modules/a/b", "made/a", "docs"):
        (folder / name).mkdir(parents=True)
    folder.write(".gitignore", "made/\n")
    folder.write("watch_config.yaml", "exclude: [node_modules]\n")
    with watching(folder.path, *QUICK) as watch:
        (folder / "docs/node_modules/a").mkdir(parents=True)
        save(watch, folder / "docs/x.mmd", "First")
        assert watch_count(watch) == 2
        folder.write(".gitignore", "\n")
        watch.until(lambda: watch_count(watch) == 4)
        folder.write(".gitignore", "made/\ndocs/\n")
        watch.until(lambda: watch_count(watch) == 1)


@pytest.mark.parametrize(("limit", "room"), [("instances", 0), ("watches", 0), ("watches", 2)])
def test_reaching_a_limit_of_inotify_falls_back_to_polling(folder, monkeypatch, limit, room):
    """The limit is that of a user namespace of the watcher's own."""
    script = f'echo {room} > /proc/sys/user/max_inotify_{limit} && exec "$@"'
    run_under(monkeypatch, "unshare", "--map-root-user", "sh", "-c", script, "sh")
    with watching(folder.path, *QUICK) as watch:
        assert watch_count(watch) == bool(room)
        for word in ("First", "Second"):
            save(watch, folder / "a/b/c/x.mmd", word)
        assert watch_count(watch) == 0
        assert sum(f"max_user_{limit}` is reached; polling" in line for line in watch.log) == 1


@both_ways
def test_an_unreadable_folder_is_built_once_it_is_readable(folder, monkeypatch, how):
    if os.geteuid() == 0:
        run_under(monkeypatch, "setpriv", "--bounding-set=-dac_override,-dac_read_search")
    folder.write("shut/deep/x.mmd", flow("First"))
    (folder / "shut").chmod(0)
    with watching(folder.path, *QUICK, *how) as watch:
        watch.until_logged("permission denied")
        (folder / "shut").chmod(0o755)
        until_shown(watch, folder / "shut/deep/x.mmd", "First")
        save(watch, folder / "shut/deep/x.mmd", "Second")


@both_ways
def test_a_writer_that_pauses_gives_one_version_and_holds_up_no_other(folder, how):
    folder.write("x.mmd", flow("Old"))
    with watching(folder.path, *QUICK, *how) as watch:
        watch.next_receipt()
        with (folder / "x.mmd").open("w") as file:
            print("flowchart TD\n  a[Ha", end="", file=file, flush=True)
            folder.write("other.mmd", flow("Other"))
            assert watch.next_result() == ("other.mmd", "built")
            time.sleep(2.2)  # the writer's pause
            file.write("lf] --> b\n")
        receipt = watch.next_receipt()
        assert (receipt["source"], receipt["status"], receipt["version"]) == ("x.mmd", "built", 2)


@both_ways
def test_appending_by_reopening_gives_one_version(folder, how):
    with watching(folder.path, *QUICK, *how) as watch:
        folder.write("x.mmd", "")
        for piece in "flowchart TD\n  a[Piece by piece] --> b\n":
            with (folder / "x.mmd").open("a") as file:
                file.write(piece)
            time.sleep(0.02)
        assert watch.next_result() == ("x.mmd", "built")
        assert "Piece by piece" in folder.text("x.svg")


@both_ways
def test_links_follow_their_targets_and_odd_files_stall_nothing(folder, how):
    folder.write(".store/one.txt", flow("First"))
    (folder / "hop").symlink_to(".store/one.txt")
    (folder / "x.mmd").symlink_to("hop")
    with watching(folder.path, *QUICK, *how) as watch:
        os.mkfifo(folder / "pipe.mmd")
        (folder / "loop.mmd").symlink_to("loop.mmd")
        (folder / "up").symlink_to(".")
        for name in (os.fsdecode(b"\xff.mmd"), "new\nline/a.mmd", "n" * 251 + ".mmd", "folder.mmd/a.mmd"):
            folder.write(name, flow("Odd"))
        folder.write(".store/one.txt", flow("Second"))
        until_shown(watch, folder / "x.mmd", "Second")
        folder.write("two.txt", flow("Third"))
        (folder / "hop").unlink()
        (folder / "hop").symlink_to("two.txt")
        until_shown(watch, folder / "x.mmd", "Third")
        folder.write("two.txt", flow("Fourth"))
        until_shown(watch, folder / "x.mmd", "Fourth")
        until_shown(watch, folder / "folder.mmd/a.mmd", "Odd")
        assert watch.stop() == 0


@both_ways
def test_a_half_written_source_waits_when_its_whole_folder_is_built(folder, how):
    with (folder / "x.mmd").open("w") as file:
        print("flowchart TD\n  a[Ha", end="", file=file, flush=True)
        with watching(folder.path, *QUICK, *how) as watch:
            folder.write("watch_config.yaml", "theme: dark\n")
            watch.until_logged("config changed")
            folder.write("other.mmd", flow("Other"))
            assert watch.next_result() == ("other.mmd", "built")
            time.sleep(1)  # the writer's pause
            file.write("lf] --> b\n")
            file.close()
            assert watch.next_result() == ("x.mmd", "built")
