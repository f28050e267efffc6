"""The worker that renders PNGs for a real `drawd watch`."""

import os
import signal
import sys
from hashlib import sha256

import pytest

from tests.support.command import drawd, wait_until, watching
from tests.support.processes import is_alive, workers_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")

FLOW = "flowchart LR\n  a[{}] --> b\n"
WITHOUT_PNG = ["drawio", "svg", "link"]


def start_worker(watch, folder):
    """The first stands ready for saves, so the second is the one that makes pictures."""
    folder.write("x.mmd", FLOW.format("First"))
    assert kinds(watch.next_receipt()) == [*WITHOUT_PNG, "png"]
    _, for_pictures = workers_of(watch.process.pid)
    return for_pictures


def save(watch, folder, label, name="x"):
    folder.write(f"{name}.mmd", FLOW.format(label))
    watch.until(lambda: (folder / f"{name}.svg").exists() and label in folder.text(f"{name}.svg"))
    assert label in folder.text(f"{name}.drawio")


def kinds(receipt):
    return [output["kind"] for output in receipt["outputs"]]


def assert_complete(receipt, folder):
    assert (receipt["status"], kinds(receipt)) == ("built", [*WITHOUT_PNG, "png"])
    for output in receipt["outputs"]:
        assert output["sha256"] == sha256((folder / output["path"]).read_bytes()).hexdigest()


def test_no_save_waits_for_a_png_and_receipts_list_only_what_was_written(folder):
    with watching(folder.path, "-j1") as watch:
        worker = start_worker(watch, folder)
        first_png = (folder / "x.png").read_bytes()
        os.kill(worker, signal.SIGSTOP)  # a PNG that takes for ever
        for label in ("Second", "Third"):
            save(watch, folder, label)
        save(watch, folder, "Other", name="y")
        overtaken = watch.next_receipt()
        assert (overtaken["version"], kinds(overtaken)) == (2, WITHOUT_PNG)
        assert (folder / "x.png").read_bytes() == first_png

        os.kill(worker, signal.SIGCONT)
        receipts = [watch.next_receipt(), watch.next_receipt()]
        assert {(each["source"], each["version"]) for each in receipts} == {("y.mmd", 1), ("x.mmd", 3)}
        for receipt in receipts:
            assert_complete(receipt, folder)
    before = folder.state()
    assert drawd(folder.path, "build", "--force").returncode == 0
    assert folder.state() == before  # the worker's PNG is the one that a build makes


def test_the_png_of_a_good_save_is_made_even_if_a_broken_one_follows(folder):
    with watching(folder.path, "-j1") as watch:
        worker = start_worker(watch, folder)
        os.kill(worker, signal.SIGSTOP)
        save(watch, folder, "Second")
        folder.write("x.mmd", "flowchart LR\n  a[Open")
        save(watch, folder, "Other", name="y")
        os.kill(worker, signal.SIGCONT)
        good, broken = [
            each for each in (watch.next_receipt() for _ in range(3)) if each["source"] == "x.mmd"
        ]
        assert_complete(good, folder)
        assert broken["status"] == "failed"


def test_a_worker_that_dies_is_replaced(folder):
    with watching(folder.path, "-j1") as watch:
        worker = start_worker(watch, folder)
        os.kill(worker, signal.SIGSTOP)
        save(watch, folder, "Second")
        os.kill(worker, signal.SIGKILL)
        assert_complete(watch.next_receipt(), folder)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_finishes_the_png_of_the_last_save(folder, number):
    with watching(folder.path, "-j1") as watch:
        save(watch, folder, "First")
        workers = workers_of(watch.process.pid)
        assert watch.stop(number) == 0
        assert_complete(watch.next_receipt(), folder)
        assert watch.log[1:] == ["stopped"]
        assert not any(map(is_alive, workers))


def test_no_worker_outlives_a_watcher_that_is_killed(folder):
    with watching(folder.path, "-j1") as watch:
        os.kill(start_worker(watch, folder), signal.SIGSTOP)  # as deaf as in the middle of a render
        workers = workers_of(watch.process.pid)
        watch.process.kill()
        wait_until(lambda: not any(map(is_alive, workers)))
