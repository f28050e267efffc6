"""The file events of macOS and Windows, which watch whole trees and never say that a writer is done."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Final

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from converter.daemon.index import Index
from converter.daemon.settling import Change, Sign

_SIGN_BY_EVENT: Final[dict[type[events.FileSystemEvent], Sign]] = {
    events.FileCreatedEvent: Sign.CHANGED,
    events.FileModifiedEvent: Sign.CHANGED,
    events.FileAttribEvent: Sign.CHANGED,
    events.FileMovedEvent: Sign.RESHAPED,
    events.FileDeletedEvent: Sign.RESHAPED,
    events.DirCreatedEvent: Sign.RESHAPED,
    events.DirMovedEvent: Sign.RESHAPED,
    events.DirDeletedEvent: Sign.RESHAPED,
}


class Observing(events.FileSystemEventHandler):
    """As `Inotify`."""

    def __init__(self, tell: Callable[[Iterable[Change | None]], None], index: Callable[[], Index]) -> None:
        self._tell, self._index = tell, index
        self._watches: dict[str, ObservedWatch] = {}
        self._observer = Observer()
        self._observer.start()

    def watch(self, folder: str) -> None:
        is_tree = self._index().folders.get(Path(folder))
        if is_tree is not None and folder not in self._watches:
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                self._watches[folder] = self._observer.schedule(
                    self, folder, recursive=is_tree, event_filter=[*_SIGN_BY_EVENT, events.EventsLostEvent]
                )

    def unwatch(self, folder: str) -> None:
        with suppress(KeyError):
            self._observer.unschedule(self._watches.pop(folder))

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        """Called on watchdog's thread."""
        if isinstance(event, events.EventsLostEvent):
            self._tell([None])
        elif (sign := _SIGN_BY_EVENT.get(type(event))) and not event.is_synthetic:
            changes = [Change(os.fsdecode(event.src_path), sign, event.is_directory)]
            if event.dest_path:
                sign = Sign.RESHAPED if event.is_directory else Sign.FINISHED
                changes.append(Change(os.fsdecode(event.dest_path), sign, event.is_directory))
            self._tell(changes)
