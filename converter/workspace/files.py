"""Reading and replacing single files, safely."""

import os
import stat
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Final

from converter.receipt import shown_path
from formats.diagnostics import Diagnostic, error

TEMPORARY_SUFFIX: Final = ".drawd-tmp"


class BuildError(Exception):
    """The build of one source cannot go on."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics


class OvertakenError(Exception):
    """A file changed between being read and being replaced."""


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
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = temporary_path(path.parent)
    try:
        write_new(temporary, content)
        present = read_output(path)
        if present not in (expected, content):
            raise OvertakenError(path)
        if present is not None:
            temporary.chmod(stat.S_IMODE(path.stat().st_mode))
        temporary.replace(path)
    except BaseException as failure:
        with suppress(OSError):
            temporary.unlink()
        if isinstance(failure, OSError):  # name the file that the user knows
            raise OSError(failure.errno, failure.strerror, path) from failure
        raise
