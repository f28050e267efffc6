"""Short waits for another program to let go of a file."""

import errno
import sys
import time
from collections.abc import Callable
from typing import Final, TypeVar

_POLL_S: Final = 0.002
_PAUSES_S: Final = (0.01, 0.03, 0.1, 0.3, 0.6)

Result = TypeVar("Result")


def comes_true(condition: Callable[[], bool], within_s: float) -> bool:
    deadline_s = time.monotonic() + within_s
    while not condition():
        if time.monotonic() > deadline_s:
            return False
        time.sleep(_POLL_S)
    return True


def seems_locked(failure: OSError) -> bool:
    """Windows denies access to a file that a viewer, a virus scanner or a sync client has open."""
    return failure.errno in (errno.EAGAIN, errno.EBUSY, errno.ETXTBSY) or (
        sys.platform == "win32" and isinstance(failure, PermissionError)
    )


def despite_locks(action: Callable[[], Result]) -> Result:
    """Tries again for about a second."""
    for pause_s in _PAUSES_S:
        try:
            return action()
        except OSError as failure:
            if not seems_locked(failure):
                raise
        time.sleep(pause_s)
    return action()
