"""Reading and replacing single files, safely."""

import errno
import os
import stat
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Final

from converter.receipt import shown_path
from converter.workspace.kernel import exchange, rename_if_free, seems_open_for_writing, start_writing_out
from converter.workspace.names import folded
from formats.diagnostics import Diagnostic, error

TEMPORARY_SUFFIX: Final = ".drawd-tmp"

_WRITER_PATIENCE_S: Final = 0.5
_WRITER_POLL_S: Final = 0.002


class BuildError(Exception):
    """The build of one source cannot go on."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics


class OvertakenError(Exception):
    """A file changed between being read and being replaced."""


class GitAtWorkError(OvertakenError):
    """Git has begun to change the folder, and a watcher gives way."""


def describe_failure(failure: OSError) -> str:
    cause = (failure.strerror or str(failure)).lower()
    name = failure.filename2 or failure.filename
    return f"`{shown_path(Path(os.fsdecode(name)))}`: {cause}" if name else cause


def read_output(path: Path) -> bytes | None:
    """None if there is no such file. A link is not followed, as it may lead anywhere."""
    try:
        if stat.S_ISREG(path.lstat().st_mode):
            return path.read_bytes()
    except FileNotFoundError:
        return None
    message = f"`{shown_path(path)}` is in the way, and is a folder, a link or another special file"
    raise BuildError(error("output.not-a-file", message, None, "move it away, or rename the source"))


def temporary_path(folder: Path) -> Path:
    """Hidden, so that scans pass over it."""
    return folder / f".{os.urandom(8).hex()}{TEMPORARY_SUFFIX}"


def write_new(path: Path, content: bytes, *, permissions: int = 0o666, durable: bool = False) -> None:
    """`durable` waits for the disk, which is worth it for what cannot be generated again."""
    with open(path, "xb", opener=partial(os.open, mode=permissions)) as file:
        file.write(content)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def replace_file(path: Path, content: bytes, expected: bytes | None) -> None:
    """Atomically, and only if the file is still `expected`; raises `OvertakenError` otherwise."""
    if expected is None:
        path.parent.mkdir(parents=True, exist_ok=True)
    temporary = temporary_path(path.parent)
    try:
        write_new(temporary, content)
        present = read_output(path)
        if present not in (expected, content):
            raise OvertakenError(path)
        if present is None:
            _put_new(temporary, path, content)
        else:
            _put_over(temporary, path, content, present)
    except FileNotFoundError:  # its folder was moved, or an editor has moved it aside in order to save
        raise OvertakenError(path) from None
    except OSError as failure:  # name the file that the user knows
        raise OSError(failure.errno, failure.strerror, path) from failure
    finally:
        with suppress(OSError):
            temporary.unlink()


def move_file(old: Path, new: Path) -> None:
    """Raises FileExistsError rather than replace a file."""
    new.parent.mkdir(parents=True, exist_ok=True)
    if os.path.lexists(new):
        if folded(str(old)) != folded(str(new)) or not old.samefile(new):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), new)
        old.rename(new)  # a change of letter case, on a file system that ignores it
        return
    try:
        if not rename_if_free(old, new):
            old.rename(new)
    except OSError as failure:
        if failure.errno != errno.EXDEV:
            raise
        replace_file(new, old.read_bytes(), None)
        old.unlink()


def wait_for_writer(path: Path) -> None:
    """Until no program has the file open for writing, but not for long."""
    deadline_s = time.monotonic() + _WRITER_PATIENCE_S
    while seems_open_for_writing(path) and time.monotonic() < deadline_s:
        time.sleep(_WRITER_POLL_S)


def _put_new(temporary: Path, path: Path, content: bytes) -> None:
    try:
        path.hardlink_to(temporary)  # unlike a rename, it fails if a file has just appeared
    except FileExistsError:
        if read_output(path) != content:
            raise OvertakenError(path) from None
    except OSError:  # a file system without links
        temporary.replace(path)


def _put_over(temporary: Path, path: Path, content: bytes, present: bytes) -> None:
    """A save may land after any look at the file, so the last look is at what the exchange took away."""
    sees_writers = not seems_open_for_writing(temporary)

    def holds(file: Path, *contents: bytes) -> bool:
        return not (sees_writers and seems_open_for_writing(file)) and file.read_bytes() in contents

    start_writing_out(temporary)
    if sees_writers:
        wait_for_writer(path)
    temporary.chmod(stat.S_IMODE(path.stat().st_mode))
    if not holds(path, present, content):
        raise OvertakenError(path)
    if not exchange(temporary, path):
        temporary.replace(path)
    elif not holds(temporary, present, content):
        exchange(temporary, path)
        if not holds(temporary, content):  # a still newer save has landed on ours
            exchange(temporary, path)
        raise OvertakenError(path)
