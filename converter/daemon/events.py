"""Turns the system's file events into batches of settled paths."""

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from math import inf
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Final, NamedTuple, Self

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.inotify_move_event_grouper import InotifyMoveEventGrouper
from watchdog.observers.polling import PollingObserverVFS

from converter.daemon.index import Index
from converter.daemon.settling import Settler, Sign
from converter.workspace.files import TEMPORARY_SUFFIX

_POLL_INTERVAL_S: Final = 0.5
_FOLDER_CHECK_INTERVAL_S: Final = 1
_LOST_WATCH_WINDOW_S: Final = 0.5
_MOVE_PAIRING_S: Final = 0.01

# Without `opened` and its kin, which our own reads would set off.
_SIGN_BY_EVENT: Final[Mapping[type[events.FileSystemEvent], Sign]] = {
    events.FileClosedEvent: Sign.FINISHED,
    events.FileCreatedEvent: Sign.CHANGED,
    events.FileModifiedEvent: Sign.CHANGED,
    events.FileAttribEvent: Sign.CHANGED,
    events.FileMovedEvent: Sign.RESHAPED,
    events.FileDeletedEvent: Sign.RESHAPED,
    events.DirCreatedEvent: Sign.RESHAPED,
    events.DirMovedEvent: Sign.RESHAPED,
    events.DirDeletedEvent: Sign.RESHAPED,
    events.EventsLostEvent: Sign.RESHAPED,
}


class _Change(NamedTuple):
    path: Path
    sign: Sign
    is_folder: bool


class _Watch(NamedTuple):
    handle: ObservedWatch
    inode: int


class Feed(events.FileSystemEventHandler):
    """Observes the index's folders once it is entered. Raises OSError if the system will not watch one."""

    def __init__(self, index: Callable[[], Index], poll: bool) -> None:
        self._index = index
        self._observer: BaseObserver = (
            PollingObserverVFS(os.stat, _list_for_polling, polling_interval=_POLL_INTERVAL_S)
            if poll
            else Observer()
        )
        self._reports_closing = sys.platform == "linux" and not poll
        self._watches: dict[tuple[Path, bool], _Watch] = {}
        self._changes: SimpleQueue[_Change | None] = SimpleQueue()
        self._settler = Settler()
        self._folder_seen_s = {True: -inf, False: -inf}  # when one last came (True) or went
        self._left_folders: SimpleQueue[Path] = SimpleQueue()  # the watches above them are renewed
        self._is_woken = False
        self.is_stopped = False

    def __enter__(self) -> Self:
        warnings.filterwarnings("ignore", "Callback with id", RuntimeWarning)  # of see `_mind_lost_watch`
        # While watchdog waits for the second half of a rename, by default for 0.5 s, no event passes.
        InotifyMoveEventGrouper.delay = _MOVE_PAIRING_S
        self._observer.start()
        self._renew_watches()
        return self

    def __exit__(self, *failure: object) -> None:
        self._observer.stop()
        self._observer.join()

    def stop(self) -> None:
        """Ends `batches`. Safe in a signal handler."""
        self.is_stopped = True
        self.wake()

    def wake(self) -> None:
        """Makes `batches` yield now, if only an empty one. Safe on any thread."""
        self._changes.put(None)

    def batches(self, next_due_s: Callable[[], float]) -> Iterator[set[Path]]:
        """One comes by the time that `next_due_s` gives, if only an empty one."""
        while not self.is_stopped:
            for folder in self._renew_watches():  # nobody saw what happened in it until now
                self._settler.add(folder, Sign.RESHAPED, time.monotonic())
            due_s = next_due_s()
            settled = self._wait_for_settled(min(due_s, time.monotonic() + _FOLDER_CHECK_INTERVAL_S))
            if settled or self._is_woken or due_s <= time.monotonic():
                self._is_woken = False
                yield settled

    def dispatch(self, event: events.FileSystemEvent) -> None:
        """Called on watchdog's thread."""
        sign = _SIGN_BY_EVENT.get(type(event))
        if sign is None or os.fsdecode(event.dest_path).endswith(TEMPORARY_SUFFIX):  # our own exchange
            return
        path = Path(os.fsdecode(event.src_path))
        if self._reports_closing and _is_being_written(event, path):
            sign = Sign.OPEN
        if event.is_directory and not event.is_synthetic and self._index().would_scan(path):
            self._mind_lost_watch(event, path)
        self._changes.put(_Change(path, sign, event.is_directory))
        if event.dest_path:
            sign = Sign.RESHAPED if event.is_directory else Sign.FINISHED
            self._changes.put(_Change(Path(os.fsdecode(event.dest_path)), sign, event.is_directory))

    def _mind_lost_watch(self, event: events.FileSystemEvent, folder: Path) -> None:
        """watchdog may stop watching a moved folder if it reports that as one that came and one that went."""
        came = isinstance(event, events.DirCreatedEvent)
        self._folder_seen_s[came] = now_s = time.monotonic()
        if now_s - self._folder_seen_s[not came] < _LOST_WATCH_WINDOW_S:
            self._left_folders.put(folder)

    def _wait_for_settled(self, deadline_s: float) -> set[Path]:
        while not self._is_woken and (now_s := time.monotonic()) < deadline_s:
            until_s = min(self._settler.next_due_s() or deadline_s, deadline_s)
            with suppress(Empty):
                self._note(self._changes.get(timeout=max(until_s - now_s, 0)))
            for _ in range(self._changes.qsize()):  # a later event may unsettle a path again
                self._note(self._changes.get())
            if settled := self._settler.take_settled(time.monotonic()):
                return settled
        return set()

    def _note(self, change: _Change | None) -> None:
        if change is None:
            self._is_woken = True
        elif (index := self._index()).matters(change.path, change.is_folder):
            is_new = change.path not in index.jobs and not any(index.owners(change.path))
            self._settler.add(change.path, change.sign, time.monotonic(), is_new=is_new)

    def _renew_watches(self) -> list[Path]:
        """Watches what is new, or was replaced by another folder of its name, and returns those folders."""
        inodes = {
            wanted: inode
            for wanted in self._index().folders.items()
            if (inode := _inode(wanted[0])) is not None
        }
        alive = {emitter.watch for emitter in self._observer.emitters if emitter.is_alive()}
        doubted = {up for _ in range(self._left_folders.qsize()) for up in self._left_folders.get().parents}
        for wanted, watch in list(self._watches.items()):
            if inodes.get(wanted) != watch.inode or watch.handle not in alive or wanted[0] in doubted:
                self._observer.unschedule(self._watches.pop(wanted).handle)
        new = [wanted for wanted in inodes if wanted not in self._watches]
        for folder, is_recursive in new:
            with suppress(FileNotFoundError):
                handle = self._observer.schedule(
                    self, str(folder), recursive=is_recursive, event_filter=list(_SIGN_BY_EVENT)
                )
                self._watches[folder, is_recursive] = _Watch(handle, inodes[folder, is_recursive])
        return [folder for folder, _ in new]


def _is_being_written(event: events.FileSystemEvent, path: Path) -> bool:
    """A new file with content may have been moved in, and then no closing follows."""
    if isinstance(event, events.FileCreatedEvent):
        with suppress(OSError):
            return path.lstat().st_size == 0
    return isinstance(event, events.FileModifiedEvent)


def _inode(folder: Path) -> int | None:
    try:
        return folder.stat().st_ino
    except OSError:
        return None


def _list_for_polling(folder: str | None) -> Iterator[os.DirEntry[str]]:
    """Without hidden folders: .git and the history hold most files and no sources."""
    with os.scandir(folder) as entries:
        yield from (entry for entry in entries if not (entry.name.startswith(".") and entry.is_dir()))
