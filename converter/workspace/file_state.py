"""What the disk says of one path, without reading it."""

import os
import stat
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Final

from converter.workspace.kernel import seems_open_for_writing

PATIENCE_S: Final = 30  # with a writer that holds a file open and writes nothing

_REFUSING_LEASES: Final = (b"nfs", b"cifs", b"smb")


def status_of(path: str | Path) -> os.stat_result | None:
    """Of what a link leads to; of the link itself if that is nothing. None if the path is gone."""
    for look in (os.stat, os.lstat):
        with suppress(OSError):
            return look(path)
    return None


def stamp_of(status: os.stat_result | None) -> int | None:
    """Differs after any change: a program can set the modification time back, but not the change time."""
    return status and hash((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def is_coarse(status: os.stat_result) -> bool:
    """Whether the file system seems to count in whole seconds, within which two saves get one stamp."""
    return status.st_mtime_ns % 10**9 == 0 == status.st_ctime_ns % 10**9


def bytes_before(path: Path, end: int, count: int) -> bytes:
    """Nothing if it cannot be read."""
    try:
        with open(path, "rb", buffering=0, opener=_open_at_once) as file:
            start = file.seek(max(end - count, 0))
            return file.read(end - start)
    except OSError:
        return b""


def _open_at_once(path: str, flags: int) -> int:
    """A pipe would wait for its writer."""
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))


def is_held_open(path: Path, status: os.stat_result, *, if_unknown: bool = False) -> bool:
    """Whether a program has the file open for writing, and has used that lately."""
    if not stat.S_ISREG(status.st_mode) or abs(time.time() - status.st_ctime) > PATIENCE_S:
        return False
    if _grants_leases(status.st_dev) and os.geteuid() in (0, status.st_uid):
        return seems_open_for_writing(path)
    return if_unknown


def is_at_rest(path: Path, before: os.stat_result | None) -> bool:
    """Whether what was read since then was not in the middle of a save."""
    is_open = before is not None and is_held_open(path, before)
    return not is_open and stamp_of(status_of(path)) == stamp_of(before)


@cache
def _grants_leases(device: int) -> bool:
    """On a network mount, every file would seem to be open."""
    try:
        mounts = Path("/proc/self/mountinfo").read_bytes().splitlines()
    except OSError:  # not Linux
        return False
    number = f"{os.major(device)}:{os.minor(device)}".encode()
    kinds = (mount.partition(b" - ")[2] for mount in mounts if mount.split()[2] == number)
    return not any(kind.startswith(_REFUSING_LEASES) for kind in kinds)
