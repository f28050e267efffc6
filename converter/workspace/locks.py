"""Keeps builds out while a source and its drawing are put back, which takes two renames.

The lock is on the `.drawd` folder, and the system frees it when its holder dies. Windows has no such lock.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final

from converter.workspace.history import STATE_FOLDER

_MAX_FOLDERS: Final = 128  # each takes a file descriptor, and macOS allows 256


@contextmanager
def locked(sources: Iterable[Path], *, alone: bool) -> Iterator[None]:
    """Builds share the lock; whatever rewrites a source or its versions holds it `alone`."""
    with ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            for folder in sorted({source.parent for source in sources})[:_MAX_FOLDERS]:
                with suppress(OSError):  # there is no history yet, or the file system has no locks
                    descriptor = os.open(folder / STATE_FOLDER, os.O_RDONLY | os.O_DIRECTORY)
                    held.callback(os.close, descriptor)
                    fcntl.flock(descriptor, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
                    held.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)  # forked workers may outlive this
        yield
