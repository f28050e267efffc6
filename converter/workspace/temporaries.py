"""The names of temporary files, and how to tell those in use from those that a killed process left.

A process shares a lock on a folder for as long as it has a temporary file there. So once that lock has been
free for a moment, whatever was listed before and is still there has no owner.
"""

import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final, NamedTuple

from converter.workspace.patience import comes_true

TEMPORARY_SUFFIX: Final = ".drawd-tmp"

_NAME: Final = re.compile(r"\.[0-9a-f]{16}((?:-[0-9a-f]{16}){3})?" + re.escape(TEMPORARY_SUFFIX))
_WRITER_PATIENCE_S: Final = 0.1
_SWEEPER_PATIENCE_S: Final = 0.5
_ABANDONED_AFTER_S: Final = 600  # where the lock does not tell


class Exchange(NamedTuple):
    """Digests, in the name of a file that is exchanged with another. Other content is somebody's save."""

    target: str  # of its name
    old: str
    new: str


def digest(content: bytes) -> str:
    from hashlib import sha256

    return sha256(content).hexdigest()[:16]


@contextmanager
def temporary_path(folder: Path) -> Iterator[Path]:
    """Hidden, so that scans pass over it. The caller makes it and removes it."""
    with _folder_lock(folder, _WRITER_PATIENCE_S, alone=False):
        yield folder / f".{os.urandom(8).hex()}{TEMPORARY_SUFFIX}"


def named_for_exchange(temporary: Path, target: Path, old: bytes, new: bytes) -> Path:
    digests = map(digest, (os.fsencode(target.name), old, new))
    return temporary.with_stem("-".join((temporary.stem, *digests)))


def exchange_of(temporary: Path) -> Exchange | None:
    match = _NAME.fullmatch(temporary.name)
    return Exchange(*match[1].split("-")[1:]) if match and match[1] else None


def abandoned(folder: Path, names: Sequence[str]) -> list[Path]:
    """Among the names of a listing. Some may be gone by now."""
    paths = [folder / name for name in names if _NAME.fullmatch(name)]
    if not paths:
        return []
    with _folder_lock(folder, _SWEEPER_PATIENCE_S, alone=True) as is_free:
        return paths if is_free else list(filter(_is_old, paths))


def _is_old(path: Path) -> bool:
    try:
        return time.time() - path.lstat().st_ctime > _ABANDONED_AFTER_S
    except OSError:
        return False


@contextmanager
def _folder_lock(folder: Path, patience_s: float, *, alone: bool) -> Iterator[bool]:
    """Yields whether it is held. Windows and some network file systems have no such lock."""
    with ExitStack() as undo:
        is_held = False
        if sys.platform != "win32":
            import fcntl

            def take() -> bool:
                with suppress(BlockingIOError):
                    fcntl.flock(descriptor, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
                    return True
                return False

            with suppress(OSError):
                descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
                undo.callback(os.close, descriptor)
                is_held = comes_true(take, patience_s)
        yield is_held
