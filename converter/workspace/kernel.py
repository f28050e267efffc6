"""What only Linux offers. Elsewhere each function does nothing, or says that it cannot help."""

import errno
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Final

_WORKING_FOLDER: Final = -100  # AT_FDCWD
_NO_REPLACE: Final = 1
_EXCHANGE: Final = 2
_SIGNAL_ON_PARENT_DEATH: Final = 1  # PR_SET_PDEATHSIG
_UNSUPPORTED: Final = (errno.EINVAL, errno.ENOSYS, errno.EOPNOTSUPP, errno.EPERM)


def exchange(first: Path, second: Path) -> bool:
    """Gives each file the other's name in one step. False if the system cannot."""
    return _rename(first, second, _EXCHANGE)


def rename_if_free(old: Path, new: Path) -> bool:
    """Raises FileExistsError rather than replace a file. False if the system cannot promise that."""
    return _rename(old, new, _NO_REPLACE)


def start_writing_out(path: Path) -> None:
    """File systems do this for a file that replaces another, but not for one that is exchanged with it."""
    if sys.platform == "linux":
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def seems_open_for_writing(path: Path) -> bool:
    """A lease is refused on such a file. Some network file systems refuse it on every file."""
    if sys.platform != "linux":
        return False
    import fcntl
    import signal

    try:
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
            # A writer that comes during the lease sets off a signal, and the default one would end us.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as failure:
        return failure.errno == errno.EAGAIN
    return False


def die_with_parent() -> None:
    if control := _c_function("prctl"):
        import signal

        control(_SIGNAL_ON_PARENT_DEATH, int(signal.SIGKILL))


def _rename(old: Path, new: Path, flags: int) -> bool:
    rename = _c_function("renameat2")
    if rename is None:
        return False
    if rename(_WORKING_FOLDER, os.fsencode(old), _WORKING_FOLDER, os.fsencode(new), flags) == 0:
        return True
    import ctypes

    number = ctypes.get_errno()
    if number in _UNSUPPORTED:
        return False
    raise OSError(number, os.strerror(number), old, None, new)


@cache
def _c_function(name: str) -> Callable[..., int] | None:
    if sys.platform != "linux":
        return None
    import ctypes

    return getattr(ctypes.CDLL(None, use_errno=True), name, None)
