"""The feed alone, on real folders: what no run of the command on this system would reach."""

import os
import random
import shutil
import sys
import time
from pathlib import Path

import pytest

from converter.daemon import events, ledger
from converter.daemon.events import Feed
from converter.daemon.index import Index
from converter.daemon.ledger import Ledger
from converter.daemon.observing import Observing
from converter.daemon.settling import Sign
from converter.workspace.scopes import Scopes
from converter.workspace.settings import Request
from tests.support.command import wait_until
from tests.support.folder import codes


def index_of(folder):
    index = Index(Scopes(Request(paths=(folder.path,))), reads_new_configs=True)
    return lambda: index


def until_told(feed, *paths):
    batches, told = feed.batches(time.monotonic), set()
    wait_until(lambda: told.update(next(batches)) or told.issuperset(paths), lambda: told)


def swept_ledger(folder):
    record = Ledger(index_of(folder), watch=lambda _: None, unwatch=lambda _: None)
    list(record.sweep())
    return record


def test_the_events_of_other_systems_come_through_watchdog(folder, monkeypatch):
    monkeypatch.setattr(events, "_system_events", Observing)
    monkeypatch.setattr(events, "_BACKING_UP", events._Pace(3600, 1))  # so that only events tell
    folder.write("a/x.mmd", "one")
    with Feed(index_of(folder), poll=False) as feed:
        folder.write("a/x.mmd", "two")
        until_told(feed, folder / "a/x.mmd")
        (folder / "a/x.mmd").rename(folder / "y.mmd")
        until_told(feed, folder / "a/x.mmd", folder / "y.mmd")
        (folder / "a").rename(folder / "b")
        until_told(feed, folder / "a", folder / "b")


def test_a_second_save_within_one_tick_of_a_coarse_clock_is_not_missed(folder, monkeypatch):
    tick_ns = time.time_ns() // 10**9 * 10**9

    def coarse_status(path):
        times = {"st_mtime_ns": tick_ns, "st_ctime_ns": tick_ns, "st_ctime": tick_ns / 1e9}
        return os.stat_result(tuple(Path(path).stat()), times)

    monkeypatch.setattr(ledger, "status_of", coarse_status)
    monkeypatch.setattr(ledger, "_COARSEST_TICK_S", 0)
    folder.write("x.mmd", "one")
    record = swept_ledger(folder)
    folder.write("x.mmd", "two")
    assert not any(record.sweep())
    assert [change.path for change in record.check() if change] == [str(folder / "x.mmd")]
    assert not any(record.check())


@pytest.mark.parametrize("seed", range(5))
def test_a_sweep_tells_of_every_difference_and_of_no_other_file(folder, seed):
    chance, record = random.Random(seed), swept_ledger(folder)

    def contents():
        return {str(path): path.read_text() for path in folder.path.rglob("*.mmd")}

    for step in range(60):
        before = contents()
        place, other = (folder / "/".join(chance.choices("abc", k=chance.randint(1, 2))) for _ in range(2))
        match chance.randrange(5):
            case 0:
                shutil.rmtree(place, ignore_errors=True)
            case 1 if place.exists() and not other.exists() and other.parent.exists():
                if not other.is_relative_to(place):
                    place.rename(other)
            case _:
                folder.write(place / f"{chance.randrange(3)}.mmd", "x" * step)
        after, changes = contents(), list(filter(None, record.sweep()))
        differing = {path for path in before | after if before.get(path) != after.get(path)}
        gone = tuple(each.path + os.sep for each in changes if each.is_folder)
        assert {each.path for each in changes if each.sign is Sign.SEEN} == differing & after.keys()
        assert all(path.startswith(gone) for path in differing - after.keys())
        assert not any(record.sweep())


def test_a_source_that_changed_since_the_last_look_is_held_back_and_then_told(folder):
    folder.write("x.mmd", "one")
    with Feed(index_of(folder), poll=True) as feed:
        assert not feed.holds_back(folder / "x.mmd")
        folder.write("x.mmd", "one, and")
        assert feed.holds_back(folder / "x.mmd")
        until_told(feed, folder / "x.mmd")
        assert not feed.holds_back(folder / "x.mmd")


def test_an_output_that_came_and_went_between_two_looks_is_told(folder):
    folder.write("x.mmd", "one")
    with Feed(index_of(folder), poll=True) as feed:
        feed.expect([folder / "x.svg"])
        until_told(feed, folder / "x.svg")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells")
def test_a_worker_does_not_build_what_a_writer_has_opened_meanwhile(folder):
    folder.write("x.mmd", "flowchart TD\n  a\n")
    with (folder / "x.mmd").open("a"):
        assert codes(folder.build("x.mmd", yields_to_git=True)) == ["output.busy"]
    assert folder.build("x.mmd", yields_to_git=True).version == 1
