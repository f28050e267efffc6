"""Asks a watcher to stop. Unlike a second Ctrl-C, a second request does not cut its writes short."""

import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Final

from converter.daemon.registry import Entry

if TYPE_CHECKING:
    import psutil

PATIENCE_S: Final = 30

_REQUEST_NAME: Final = "stop"
_LOOK_INTERVAL_S: Final = 0.02


class OutOfReachError(Exception):
    """The lock is held, but not by the process that has the recorded id here."""


def on_stop_request(folder: Path, stop: Callable[[], None]) -> None:
    if sys.platform == "win32":  # which has no signal for a process without a console
        from watchdog.events import FileCreatedEvent, PatternMatchingEventHandler
        from watchdog.observers import Observer

        class Requests(PatternMatchingEventHandler):
            def on_any_event(self, event: object) -> None:
                stop()

        (folder / _REQUEST_NAME).unlink(missing_ok=True)
        observer = Observer()
        observer.schedule(Requests(patterns=[_REQUEST_NAME]), str(folder), event_filter=[FileCreatedEvent])
        observer.start()
    else:
        signal.signal(signal.SIGUSR1, lambda *_: stop())


def stop_watcher(entry: Entry) -> bool:
    """Returns when it and its workers are gone: False if they had to be killed."""
    import psutil

    try:
        process = psutil.Process(entry.record.pid)  # from here on, psutil notices if the id is used again
        family = [process, *process.children(recursive=True)]
        if not _holds_lock(process, entry):
            raise OutOfReachError
        if sys.platform == "win32":
            (entry.folder / _REQUEST_NAME).touch()
        else:
            process.send_signal(signal.SIGUSR1)
            process.resume()  # from Ctrl-Z
    except psutil.Error as failure:
        raise OutOfReachError from failure
    if _have_ended(family):
        return True
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    _have_ended(family)
    return False


def _holds_lock(process: "psutil.Process", entry: Entry) -> bool:
    """A watcher in a container, or on another machine with this home folder, has an id of another world."""
    if sys.platform == "win32":  # where the list of open files is not complete
        return process.create_time() <= entry.record.started_s
    for file in process.open_files():
        with suppress(OSError):
            if entry.lock_file.samefile(file.path):
                return True
    return False


def _have_ended(processes: Sequence["psutil.Process"]) -> bool:
    deadline_s = time.monotonic() + PATIENCE_S
    while any(map(_is_alive, processes)):
        if time.monotonic() > deadline_s:
            return False
        time.sleep(_LOOK_INTERVAL_S)
    return True


def _is_alive(process: "psutil.Process") -> bool:
    """In a container there may be nobody to reap it. Its files stay open until its last thread ends."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        is_zombie = process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
        return process.is_running() and not is_zombie
    return False
