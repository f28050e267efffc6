"""Reading and replacing single files, safely."""

import errno
import os
import stat
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Final

from converter.receipt import shown_path
from converter.workspace.kernel import exchange, rename_if_free, seems_open_for_writing, start_writing_out
from converter.workspace.names import folded
from converter.workspace.patience import comes_true, despite_locks, seems_locked
from converter.workspace.temporaries import named_for_exchange, temporary_path
from formats.diagnostics import Diagnostic, error

BUSY: Final = "output.busy"

_WRITER_PATIENCE_S: Final = 0.5
_NO_WAITING: Final = getattr(os, "O_NONBLOCK", 0)
_FIX_BY_ERRNOS: Final = {
    (errno.ENOSPC, errno.EDQUOT): "make room on that disk",
    (errno.EFBIG,): "raise the limit on the size of files, or split the diagram",
    (errno.EROFS,): "make the disk writable, or send the outputs elsewhere with `--out`",
    (errno.EACCES, errno.EPERM): "check the permissions of the file and of its folder",
    (errno.ENAMETOOLONG,): "shorten the name of the source, or of its folders",
    (errno.ELOOP,): "replace the link with an ordinary file or folder",
    (errno.ENXIO, errno.EISDIR): "replace it with an ordinary file",
    (errno.ENOTDIR, errno.EEXIST): "move away the file that is where a folder must be",
    (errno.ENOENT,): "check that it exists and, if it is a link, that what it leads to does",
}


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


def fix_for(failure: OSError) -> str:
    if seems_locked(failure):
        return "close the program that has it open, and check that it is not read-only"
    fixes = (fix for numbers, fix in _FIX_BY_ERRNOS.items() if failure.errno in numbers)
    return next(fixes, "check the file and its disk, and try again")


def read_file(path: Path, most_bytes: int | None = None) -> bytes:
    """Raises OSError for a pipe or a device, which might never end. Waits briefly for a locked file."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.ENXIO, "is a folder, a pipe or another special file", path)

    def read() -> bytes:
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | _NO_WAITING)) as file:
            return file.read(most_bytes if most_bytes and status.st_size > most_bytes else -1) or b""

    return despite_locks(read)


def read_output(path: Path) -> bytes | None:
    """None if there is no such file. A link is not followed, as it may lead anywhere."""
    try:
        if stat.S_ISREG(path.lstat().st_mode):
            return read_file(path)
    except FileNotFoundError:
        return None
    message = f"`{shown_path(path)}` is in the way, and is a folder, a link or another special file"
    raise BuildError(error("output.not-a-file", message, None, "move it away, or rename the source"))


def write_new(path: Path, content: bytes, *, permissions: int = 0o666, durable: bool = False) -> None:
    """`durable` waits for the disk, which is worth it for what cannot be generated again."""
    with open(path, "xb", opener=partial(os.open, mode=permissions)) as file:
        file.write(content)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def replace_file(path: Path, content: bytes, expected: bytes | None, *, via: Path | None = None) -> None:
    """Atomically, and only if the file is still `expected`; raises `OvertakenError` otherwise.

    The temporary file lies in the folder `via`, or beside the file.
    """
    if expected is None:
        path.parent.mkdir(parents=True, exist_ok=True)

    def put() -> None:
        present = read_output(path)
        if present not in (expected, content):
            raise OvertakenError(path)
        if present is None:
            _put_new(temporary, path, content)
        else:
            _put_over(temporary, path, content, present)

    with temporary_path(via or path.parent) as temporary:
        try:
            write_new(temporary, content)
            despite_locks(put)
        except FileNotFoundError:  # its folder was moved, or an editor has moved it aside in order to save
            raise OvertakenError(path) from None
        except OSError as failure:  # name the file that the user knows
            raise OSError(failure.errno, failure.strerror, path) from failure
        finally:
            with suppress(OSError):
                temporary.unlink()


def move_file(old: Path, new: Path) -> None:
    """Raises FileExistsError rather than replace a file."""
    old.lstat()  # if another build has moved it, that is no conflict
    new.parent.mkdir(parents=True, exist_ok=True)
    if os.path.lexists(new):
        if folded(str(old)) != folded(str(new)) or not old.samefile(new):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), new)
        old.rename(new)  # a change of letter case, on a file system that ignores it
        return
    try:
        if not rename_if_free(old, new):
            despite_locks(partial(old.rename, new))
    except OSError as failure:
        if failure.errno != errno.EXDEV:
            raise
        replace_file(new, old.read_bytes(), None)
        old.unlink()


def wait_for_writer(path: Path) -> None:
    """Until no program has the file open for writing, but not for long."""
    comes_true(lambda: not seems_open_for_writing(path), _WRITER_PATIENCE_S)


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
        return not (sees_writers and seems_open_for_writing(file)) and read_file(file) in contents

    start_writing_out(temporary)
    if sees_writers:
        wait_for_writer(path)
    temporary.chmod(stat.S_IMODE(path.stat().st_mode))
    if not holds(path, present, content):
        raise OvertakenError(path)
    # If this is cut short, the name tells `leftovers` whether the file is a save, and where it belongs.
    taken = temporary.rename(named_for_exchange(temporary, path, present, content))
    try:
        if not exchange(taken, path):
            taken.replace(path)
            return
    except OSError:
        taken.rename(temporary)
        raise
    is_undisturbed = holds(taken, present, content)
    if not is_undisturbed:
        exchange(taken, path)
        if not holds(taken, content):  # a still newer save has landed on ours
            exchange(taken, path)
    taken.unlink()
    if not is_undisturbed:
        raise OvertakenError(path)
