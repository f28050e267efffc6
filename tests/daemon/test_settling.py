import os
import sys
import time
from math import inf
from pathlib import Path

import pytest

from converter.daemon.settling import Settler, Sign
from converter.workspace.file_state import PATIENCE_S

A, B = Path("a"), Path("b")


def test_a_finished_save_does_not_wait():
    settler = Settler()
    settler.add(A, Sign.RESHAPED, now_s=10)  # vim moves the file away first
    settler.add(A, Sign.OPEN, now_s=10)
    settler.add(A, Sign.FINISHED, now_s=10)
    assert settler.take_settled(10) == {A}
    assert settler.take_settled(11) == set()
    assert settler.next_due_s == inf


def test_a_path_waits_until_its_changes_pause_and_holds_up_no_other():
    settler = Settler()
    settler.add(B, Sign.CHANGED, now_s=10)
    settled = []
    for step in range(10):
        settler.add(A, Sign.CHANGED, now_s=10 + step / 50)
        settled += settler.take_settled(10 + step / 50)
    assert settled == [B]
    assert settler.take_settled(settler.next_due_s) == {A}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells")
def test_a_file_that_is_never_closed_is_built_in_the_end(tmp_path, monkeypatch):
    settler, path = Settler(), tmp_path / "x.mmd"
    with path.open("w"):
        settler.add(path, Sign.OPEN, now_s=10)
        assert settler.take_settled(15) == set()
        later_s = time.time() + PATIENCE_S + 1
        monkeypatch.setattr(time, "time", lambda: later_s)
        assert settler.take_settled(16) == {path}


def test_appending_waits_for_a_pause_and_quick_saves_do_not(tmp_path):
    settler, path = Settler(), tmp_path / "x.mmd"

    def close(mode, text, now_s):
        with path.open(mode) as file:
            file.write(text)
        settler.add(path, Sign.FINISHED, now_s)
        return settler.take_settled(now_s)

    assert close("w", "one\n", 0) == close("w", "a longer one\n", 0.1) == {path}
    assert [close("a", "more\n", step / 10) for step in range(2, 20)] == [set()] * 18
    assert settler.take_settled(3) == close("a", "much later\n", 4) == {path}
    assert close("w", "", 5) == set()


def test_a_file_that_changed_without_an_event_waits_again(tmp_path):
    settler, path = Settler(), tmp_path / "x.mmd"
    path.write_text("one")
    settler.add(path, Sign.SEEN, 0)
    path.write_text("one, two")
    assert [settler.take_settled(now_s) for now_s in (1, 2)] == [set(), {path}]


@pytest.mark.skipif(sys.platform == "win32", reason="has no such pipes")
def test_a_pipe_is_not_opened(tmp_path):
    settler, path = Settler(), tmp_path / "x.mmd"
    os.mkfifo(path)
    settler.add(path, Sign.FINISHED, 0)
    assert settler.take_settled(0) == {path}


def test_endless_deletions_do_not_hold_the_first_back_for_ever():
    settler, settled = Settler(), set()
    for step in range(200):
        settler.add(Path(str(step)), Sign.RESHAPED, step / 10)
        settled |= settler.take_settled(step / 10)
    assert Path("0") in settled


def test_deletions_wait_for_the_last_of_them():
    settler = Settler()
    settler.add(A, Sign.RESHAPED, now_s=10)
    first_due_s = settler.next_due_s
    settler.add(B, Sign.RESHAPED, now_s=10.1)
    assert settler.take_settled(first_due_s) == set()
    assert settler.take_settled(settler.next_due_s) == {A, B}


def test_a_new_file_waits_with_what_went_just_before_it():
    gone, new, saved = Path("gone.mmd"), Path("new.mmd"), Path("saved.mmd")
    settler = Settler()
    settler.add(gone, Sign.RESHAPED, 0)
    settler.add(new, Sign.FINISHED, 0, is_new=True)
    settler.add(saved, Sign.FINISHED, 0)
    assert [settler.take_settled(now_s) for now_s in (0, 1)] == [{saved}, {gone, new}]
    settler.add(new, Sign.FINISHED, 2, is_new=True)
    assert settler.take_settled(2) == {new}
