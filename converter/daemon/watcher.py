"""Keeps outputs in step with batches of changed paths, wherever these come from."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import replace
from functools import cache
from pathlib import Path
from threading import Event
from typing import Final, Self

from converter.daemon.index import Index
from converter.daemon.listening import Activity, Listener
from converter.daemon.memory import Memory
from converter.daemon.pictures import Finished
from converter.daemon.scheduler import Scheduler
from converter.daemon.tracking import Tracker
from converter.daemon.waiting import GitHold, Retries
from converter.receipt import Receipt
from converter.workspace.build import UNUSABLE
from converter.workspace.delivery import NO_VERSION, folders_written
from converter.workspace.files import BUSY
from converter.workspace.git_state import git_operation
from converter.workspace.job import Job, Mode
from converter.workspace.settings import Request

_FOLLOWING: Final = Mode(yields_to_git=True)
_PASSING_FAULTS: Final = (BUSY, UNUSABLE, NO_VERSION)
_GRACE_S: Final = 10  # for the builds in hand, once it is told to stop


class Watcher:
    """Raises ConfigError if it cannot start. Its workers end when it is left."""

    def __init__(self, request: Request, workers: int, listener: Listener) -> None:
        self.wake: Callable[[], None] = lambda: None  # asks, from another thread, for a batch, if only empty
        self.holds_back: Callable[[Path], bool] = lambda _: False  # a source, which then comes in a batch
        self.expect: Callable[[Iterable[Path]], None] = lambda _: None  # files that a build has met
        self._listener = listener
        self._memory = Memory()
        self._tracker = Tracker(request, self._memory, listener)
        self._woken = Event()
        self._scheduler = Scheduler(workers, self._wake_up, self._remember, self._is_held_back)
        self._git, self._retries = GitHold(), Retries()
        self._echoes: defaultdict[Path, set[Path]] = defaultdict(set)  # by the source that may write them
        self._missing: list[Job] = []  # to be noted, unless a new name takes their outputs along
        self._untold: defaultdict[Path, Finished] = defaultdict(list)  # by source, until git is done
        self._overtaken: set[Path] = set()
        self._came: set[Path] = set()
        self._first_modes: dict[Path, Mode] = {}  # of the sources whose first build git held up
        self._activity: Activity | None = None
        self._is_starting = self._is_stopped = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._scheduler.close()

    @property
    def index(self) -> Index:
        return self._tracker.index

    def next_due_s(self) -> float:
        """When it wants a batch at the latest, on the monotonic clock."""
        return min(each.next_due_s() for each in (self._scheduler, self._git, self._retries))

    def stop(self) -> None:
        """Start no further build. Safe in a signal handler."""
        self._is_stopped = True

    def build_everything(self, mode: Mode) -> None:
        """Only sets it going."""
        self._is_starting = True
        self._add(self._tracker.scan_for_start(), replace(mode, yields_to_git=True), are_saved=False)
        self._step(set())

    def follow(self, batches: Iterable[Set[Path]]) -> None:
        """Returns when they have ended and their work is done; or, if it was stopped, the work in hand."""
        for batch in batches:
            self._step(batch)
        given_up_s = time.monotonic() + _GRACE_S
        while not self._is_done() and not (self._is_stopped and time.monotonic() > given_up_s):
            self._woken.wait(min(max(self.next_due_s() - time.monotonic(), 0), 1))
            self._step(set())

    def _wake_up(self) -> None:
        self._woken.set()
        self.wake()

    def _remember(self, receipt: Receipt) -> None:
        self._memory.remember(receipt)
        self.expect([receipt.source, *(output.path for output in receipt.outputs)])

    def _is_held_back(self, source: Path) -> bool:
        return self.holds_back(source)

    def _is_done(self) -> bool:
        return self._scheduler.is_idle and (self._is_stopped or not self._retries.is_undecided)

    def _step(self, batch: Set[Path]) -> None:
        self._woken.clear()
        if self._is_stopped:
            self._report(self._scheduler.wind_down())
        else:
            released = self._git.take_released()
            again = released | self._retries.take_due()
            scans = bool(released) or not self._overtaken.isdisjoint(again)
            self._overtaken -= again
            self._answer(self._git.sift(self._others_changes(batch) | again), again, scans=scans)
        self._report(self._scheduler.advance())
        building = self._scheduler.building
        echoes = {path for source in self._echoes.keys() - building for path in self._echoes.pop(source)}
        if not self._is_stopped and (changed := self._git.sift(self._others_changes(echoes))):
            self._answer(changed, set(), scans=False)
            self._report(self._scheduler.advance())
        self._tell_of_progress()

    def _others_changes(self, paths: Set[Path]) -> set[Path]:
        """What a build in hand may have written is judged when its receipt is there."""
        building, changed = self._scheduler.building, set()
        for path in paths:
            owners = [] if path in self.index.jobs else [job.source for job in self.index.owners(path)]
            if writer := next(filter(building.__contains__, owners), None):
                self._echoes[writer].add(path)
            elif not (owners and self._memory.is_as_written(path)):
                changed.add(path)
        return changed

    def _answer(self, changed: Set[Path], again: Set[Path], *, scans: bool) -> None:
        """What comes `again` has waited. `scans` says that anything may have moved meanwhile."""
        if not changed:
            return
        self._report([each for source in self._untold.keys() & again for each in self._untold.pop(source)])
        jobs, gone, came = self._tracker.concerned_by(changed, scans=scans)
        self._report(self._scheduler.withdraw(job.source for job in gone))
        for job in gone:
            self._memory.forget(job.source)
            self._retries.forget(job.source)
            self._came.discard(job.source)
            self._listener.gone(job)
        self._came |= came
        self._missing += self._tracker.missing_among(changed)
        by_mode: defaultdict[Mode, list[Job]] = defaultdict(list)
        for job in jobs:
            by_mode[self._first_modes.pop(job.source, _FOLLOWING)].append(job)
        for mode, alike in by_mode.items():
            self._add(alike, mode, are_saved=mode == _FOLLOWING and not changed <= again)

    def _add(self, jobs: Sequence[Job], mode: Mode, *, are_saved: bool) -> None:
        operation_in, free = cache(git_operation), []
        for job in jobs:
            if folder := next(filter(operation_in, folders_written(job)), None):
                self._git.hold(job.source, folder)
                if mode != _FOLLOWING:
                    self._first_modes[job.source] = mode
            else:
                free.append(job)
        self._scheduler.add(free, mode, are_saved=are_saved)

    def _report(self, finished: Finished) -> None:
        for job, receipt in finished:
            self._remember(receipt)
            if job.source not in self.index.jobs or not job.source.parent.exists():
                self._memory.forget(job.source)
            elif self._is_settled(job, receipt) and self._memory.is_news(receipt):
                self._listener.result(job, receipt, is_new=job.source in self._came)
                self._came.discard(job.source)

    def _is_settled(self, job: Job, receipt: Receipt) -> bool:
        """If not, it is built again, and nothing is said for now."""
        if folder := next(filter(git_operation, folders_written(job)), None):
            self._git.hold(job.source, folder)
            if receipt.written and not any(found.code == BUSY for found in receipt.diagnostics):
                self._untold[job.source].append((job, receipt))
            return False
        if not any(found.code in _PASSING_FAULTS for found in receipt.diagnostics):
            self._retries.forget(job.source)
            return True
        if any(found.code == BUSY for found in receipt.diagnostics):
            self._overtaken.add(job.source)
        return self._retries.again(job.source) or bool(receipt.written)

    def _tell_of_progress(self) -> None:
        scheduler, operation = self._scheduler, self._git.operation
        building = tuple(sorted(scheduler.building))
        now = Activity(
            len(self.index.jobs), scheduler.queued_count, building, scheduler.picture_count, operation
        )
        if operation and operation != (self._activity and self._activity.git_operation):
            self._listener.note(f"git is in the middle of {operation}; nothing is written until that is over")
        if now != self._activity:
            self._activity = now
            self._listener.activity(now)
        if not (now.queued or building or self._came):  # one that came may be a new name
            while self._missing:
                self._tracker.note_remains(self._missing.pop(0))
        if self._is_starting and self._is_done() and not self._is_stopped:
            self._is_starting = False
            self._listener.ready()
