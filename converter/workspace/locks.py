"""Lets processes take turns at delivering, restoring or labelling one source.

Each source has one byte of `.drawd/lock`, which the system frees when its holder dies. Where there can be
no lock, as beside a read-only source, work goes on without: every write still checks what it replaces.
"""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final
from zlib import crc32

from converter.receipt import shown_path
from converter.workspace.files import BUSY, BuildError, OvertakenError
from converter.workspace.history import STATE_FOLDER, History
from converter.workspace.patience import comes_true
from formats.diagnostics import error

_FILE_NAME: Final = "lock"
_PATIENCE_S: Final = 30  # its holder may have been suspended
_FLAGS: Final = os.O_RDWR | getattr(os, "O_NOFOLLOW", 0)

_descriptors: dict[Path, int] = {}  # one for each file, since closing any frees all of a process's locks
_held: set[tuple[Path, int]] = set()


@contextmanager
def locked(source: Path, *, starts_history: bool = False) -> Iterator[None]:
    """May be nested. Raises BuildError if another process keeps its turn for long."""
    file, place = source.parent / STATE_FOLDER / _FILE_NAME, crc32(os.fsencode(source.name)) >> 2
    with ExitStack() as undo:
        if file not in _descriptors:
            with suppress(OSError, BuildError, OvertakenError):
                _descriptors[file] = _open(file, source, starts_history)
                undo.callback(lambda: os.close(_descriptors.pop(file)))
        if file in _descriptors and (file, place) not in _held:
            descriptor = _descriptors[file]
            if not comes_true(lambda: _set_lock(descriptor, place, held=True), _PATIENCE_S):
                message = f"another drawd has been writing the files of `{shown_path(source)}` for too long"
                raise BuildError(error(BUSY, message, None, "let it finish or end it, and try again"))
            _held.add((file, place))
            undo.callback(_held.remove, (file, place))
            undo.callback(_set_lock, descriptor, place, held=False)
        yield


def _open(file: Path, source: Path, starts_history: bool) -> int:
    if not file.parent.is_symlink():
        with suppress(FileNotFoundError):
            return os.open(file, _FLAGS)
    if starts_history:
        file.parent.mkdir(exist_ok=True)  # but not its parent, which may just have been deleted
    else:
        file.parent.stat()
    History(source).prepare_state()
    return os.open(file, _FLAGS | os.O_CREAT, 0o666)


def _set_lock(descriptor: int, place: int, *, held: bool) -> bool:
    """False only if another process has it."""
    try:
        if sys.platform == "win32":
            import msvcrt

            os.lseek(descriptor, place, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK if held else msvcrt.LK_UNLCK, 1)
        else:
            import fcntl

            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if held else fcntl.LOCK_UN, 1, place)
    except OSError as failure:
        return failure.errno not in (errno.EACCES, errno.EAGAIN)
    return True
