"""Turns the system's file events, and looks at the disk, into batches of settled paths."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Final, NamedTuple, Protocol, Self

from converter.daemon.index import Index
from converter.daemon.ledger import Ledger, Looking
from converter.daemon.settling import Change, Settler, Sign
from converter.workspace.file_state import is_held_open, status_of


class _Pace(NamedTuple):
    least_pause_s: float
    share: float  # of the time, at most


_POLLING: Final = _Pace(0.5, 0.05)
_BACKING_UP: Final = _Pace(5, 0.002)
_CHECK_INTERVAL_S: Final = 1
_SLICE_S: Final = 0.001  # of a sweep, between two looks for events


class _Events(Protocol):
    def watch(self, folder: str) -> None: ...
    def unwatch(self, folder: str) -> None: ...
    def close(self) -> None: ...


class Feed:
    """Observes the index's folders once it is entered. It polls if the system will not, and says so."""

    def __init__(
        self, index: Callable[[], Index], poll: bool, *, note: Callable[[str], None] = lambda _: None
    ) -> None:
        self._index, self._poll, self._note = index, poll, note
        self._events: _Events | None = None
        self._told: SimpleQueue[Iterable[Change | None] | None] = SimpleQueue()
        self._ledger = Ledger(index, self._watch, self._unwatch)
        self._settler = Settler()
        self._sweep: Looking | None = None
        self._swept: list[Change] = []  # kept to its end, so that both names of a renamed file come together
        self._sweep_cost_s = self._sweep_due_s = self._check_due_s = 0.0
        self._extent = index().extent
        self._is_woken = self._must_sweep = False
        self.is_stopped = False

    def __enter__(self) -> Self:
        try:
            self._events = None if self._poll else _system_events(self._told.put, self._index)
        except OSError as failure:
            self._fall_back(failure)
        started_s = time.monotonic()
        for _ in self._ledger.sweep():  # the first build takes care of all that is there
            pass
        self._plan_sweep(time.monotonic() - started_s)
        return self

    def __exit__(self, *failure: object) -> None:
        if self._events:
            self._events.close()
        self._events = None

    def stop(self) -> None:
        """Ends `batches`. Safe in a signal handler."""
        self.is_stopped = True
        self.wake()

    def wake(self) -> None:
        """Makes `batches` yield now, if only an empty one. Safe on any thread."""
        self._told.put(None)

    def holds_back(self, source: Path) -> bool:
        """Whether it is being written. If so, it comes in a batch once it is complete."""
        status = None if source in self._settler else status_of(source)
        if status and (self._ledger.differs(source, status) or is_held_open(source, status)):
            self._take([Change(str(source), Sign.SEEN)])
        return source in self._settler

    def expect(self, files: Iterable[Path]) -> None:
        """A build has read or written them, perhaps between two looks."""
        for file in files:
            self._ledger.expect(file)

    def batches(self, next_due_s: Callable[[], float]) -> Iterator[set[Path]]:
        """One comes by the time that `next_due_s` gives, if only an empty one."""
        while not self.is_stopped:
            due_s = next_due_s()
            if (extent := self._index().extent) is not self._extent:
                self._must_sweep |= extent != self._extent
                self._extent = extent
            self._listen(min(due_s, self._settler.next_due_s, self._next_look_s()))
            settled = self._settler.take_settled(time.monotonic())
            if not settled:
                self._look()
            if settled or self._is_woken or due_s <= time.monotonic():
                self._is_woken = False
                yield settled

    def _listen(self, until_s: float) -> None:
        with suppress(Empty):
            self._take(self._told.get(timeout=max(until_s - time.monotonic(), 0)))
        for _ in range(self._told.qsize()):  # a later event may unsettle a path again
            self._take(self._told.get())

    def _take(self, events: Iterable[Change | None] | None) -> None:
        self._is_woken |= events is None
        for event in events or ():
            if event is None:
                self._must_sweep = True
            else:
                self._add(self._ledger.record(event))

    def _add(self, changes: Iterable[Change | None]) -> None:
        index = self._index()
        for change in filter(None, changes):
            if index.matters(path := Path(change.path), change.is_folder):
                is_new = path not in index.jobs and not any(index.owners(path))
                self._settler.add(path, change.sign, time.monotonic(), is_new=is_new)

    def _next_look_s(self) -> float:
        return 0 if self._sweep or self._must_sweep else min(self._sweep_due_s, self._check_due_s)

    def _look(self) -> None:
        """Does a slice of what is due."""
        if self._check_due_s <= time.monotonic():
            self._add(self._ledger.check())
            self._check_due_s = time.monotonic() + _CHECK_INTERVAL_S
        started_s = time.monotonic()
        if self._sweep is None:
            if started_s < self._sweep_due_s and not self._must_sweep:
                return
            self._sweep, self._sweep_cost_s, self._must_sweep = self._ledger.sweep(), 0, False
        for change in self._sweep:
            if change:
                self._swept.append(change)
            if (spent_s := time.monotonic() - started_s) > _SLICE_S:
                self._sweep_cost_s += spent_s
                return
        self._plan_sweep(self._sweep_cost_s + time.monotonic() - started_s)
        self._add(sorted(self._swept, key=lambda change: change.sign is not Sign.RESHAPED))
        self._sweep, self._swept = None, []

    def _plan_sweep(self, cost_s: float) -> None:
        pace = _BACKING_UP if self._events else _POLLING
        self._sweep_due_s = time.monotonic() + max(pace.least_pause_s, cost_s / pace.share)

    def _watch(self, folder: str) -> None:
        try:
            if self._events:
                self._events.watch(folder)
        except OSError as failure:
            self._fall_back(failure)

    def _unwatch(self, folder: str) -> None:
        if self._events:
            self._events.unwatch(folder)

    def _fall_back(self, failure: OSError) -> None:
        """The watches are given back, as other programs are short of them too."""
        self.__exit__()
        self._must_sweep = True
        self._note(f"no file events can be had: {failure.strerror or failure}; polling for changes instead")


def _system_events(tell: Callable[[Iterable[Change | None]], None], index: Callable[[], Index]) -> _Events:
    if sys.platform == "linux":
        from converter.daemon.inotify import Inotify

        return Inotify(tell)
    else:  # noqa: RET505 (so that the type checker knows it for another platform's)
        from converter.daemon.observing import Observing

        return Observing(tell, index)
