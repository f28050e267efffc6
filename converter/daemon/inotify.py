"""Linux's file events, asked for folder by folder, so that what the scan passes over costs no watch."""

import ctypes
import errno
import os
import select
import struct
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Final

from converter.daemon.settling import Change, Sign
from converter.workspace.file_state import status_of

# See inotify(7).
_MODIFY, _ATTRIB, _CLOSE_WRITE, _MOVED_FROM, _MOVED_TO = 0x2, 0x4, 0x8, 0x40, 0x80
_CREATE, _DELETE, _DELETE_SELF, _MOVE_SELF, _UNMOUNT = 0x100, 0x200, 0x400, 0x800, 0x2000
_OVERFLOW, _ONLY_FOLDER, _NOT_ONCE_DELETED, _IS_FOLDER = 0x4000, 0x1000000, 0x4000000, 0x40000000
_SIGN_BY_BIT: Final = {
    _MODIFY: Sign.OPEN,
    _ATTRIB: Sign.CHANGED,
    _CREATE: Sign.CHANGED,
    _CLOSE_WRITE: Sign.FINISHED,
    _MOVED_TO: Sign.FINISHED,
    _MOVED_FROM: Sign.RESHAPED,
    _DELETE: Sign.RESHAPED,
    _DELETE_SELF: Sign.RESHAPED,
    _MOVE_SELF: Sign.RESHAPED,
    _UNMOUNT: Sign.RESHAPED,
}
_HEADER: Final = struct.Struct("iIII")
_READ_BYTES: Final = 65_536


class Inotify:
    """Raises OSError where a limit is reached. What it gives to `tell` is read on the thread that watches.

    A None among the changes says that some were lost.
    """

    def __init__(self, tell: Callable[[Iterable[Change | None]], None]) -> None:
        self._system = ctypes.CDLL(None, use_errno=True)
        self._events = self._system.inotify_init1(os.O_CLOEXEC)
        if self._events < 0:
            raise OSError(ctypes.get_errno(), "the limit `fs.inotify.max_user_instances` is reached")
        self._folders: dict[int, str] = {}
        self._watches: dict[str, int] = {}
        self._ended, self._ending = os.pipe()
        self._reader = threading.Thread(target=self._read, args=(tell,), daemon=True)
        self._reader.start()

    def watch(self, folder: str) -> None:
        """One that is gone or unreadable is passed over, as its parent tells when that changes."""
        wanted = sum(_SIGN_BY_BIT) | _ONLY_FOLDER | _NOT_ONCE_DELETED
        watch = self._system.inotify_add_watch(self._events, os.fsencode(folder), wanted)
        if watch >= 0:
            if watch != self._watches.get(folder):
                self.unwatch(folder)
            self._folders[watch], self._watches[folder] = folder, watch
        elif ctypes.get_errno() in (errno.ENOSPC, errno.ENOMEM):
            raise OSError(ctypes.get_errno(), "the limit `fs.inotify.max_user_watches` is reached")

    def unwatch(self, folder: str) -> None:
        watch = self._watches.pop(folder, -1)
        if self._folders.get(watch) == folder:  # else it was moved, and is known by its new name already
            del self._folders[watch]
            self._system.inotify_rm_watch(self._events, watch)

    def close(self) -> None:
        os.write(self._ending, b".")
        self._reader.join()
        for descriptor in (self._events, self._ended, self._ending):
            os.close(descriptor)

    def _read(self, tell: Callable[[Iterable[Change | None]], None]) -> None:
        waiting = select.poll()
        for descriptor in (self._events, self._ended):
            waiting.register(descriptor, select.POLLIN)
        while self._ended not in dict(waiting.poll()):
            tell(self._changes_in(os.read(self._events, _READ_BYTES)))

    def _changes_in(self, events: bytes) -> Iterator[Change | None]:
        end = 0
        while end < len(events):
            watch, bits, _, length = _HEADER.unpack_from(events, end)
            end += _HEADER.size + length
            name = os.fsdecode(events[end - length : end].rstrip(b"\0"))
            sign = next((sign for bit, sign in _SIGN_BY_BIT.items() if bits & bit), None)
            if bits & _OVERFLOW:
                yield None
            elif sign and (folder := self._folders.get(watch)):
                path = os.path.join(folder, name) if name else folder  # noqa: PTH118 (most never become a Path)
                if bits & _IS_FOLDER or not name:
                    yield Change(path, Sign.CHANGED if bits & _ATTRIB else Sign.RESHAPED, is_folder=True)
                elif bits & _CREATE and (status := status_of(path)) and not status.st_size:
                    yield Change(path, Sign.OPEN)  # one with content may be a link, which nobody closes
                else:
                    yield Change(path, sign)
