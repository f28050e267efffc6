"""`NAME.error.txt`: a paragraph for each failing source of that name, then a stamp.

The stamp names the sources, and holds a hash of all the rest. A file that does not match it is the user's.
"""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Final
from urllib.parse import quote, unquote_to_bytes

from converter.workspace.files import BuildError, OvertakenError, read_output, replace_file
from converter.workspace.job import Job
from converter.workspace.names import output_folder, output_stem

if TYPE_CHECKING:
    from converter.workspace.sources import Found

Paragraphs = dict[Path, str]  # by source; none has an empty line

_SUFFIX: Final = ".error.txt"
_FOOTER: Final = "drawd removes this file when the cause is gone. You may delete it."
_STAMPED: Final = re.compile(rb"(.*\ndrawd-errors ([!-~ ]+) )([0-9a-f]{16})\n", re.DOTALL)
_MAX_BYTES: Final = 4_000_000
_ATTEMPTS: Final = 3


class ForeignFileError(Exception):
    """drawd did not write the file, or somebody has changed it."""


def error_file(job: Job) -> Path:
    return output_folder(job) / (output_stem(job.source.name) + _SUFFIX)


def error_files_in(found: "Found") -> Iterator[Path]:
    """The files of such a name in the scanned folders and under their output folders."""
    for folder in found.scope_of:
        with suppress(OSError):
            yield from (folder / name for name in os.listdir(folder) if name.endswith(_SUFFIX))  # noqa: PTH208
    for out in {out for _, out in found.mirrors}:
        for parent, folders, names in os.walk(out):
            folders[:] = [name for name in folders if not name.startswith(".")]
            yield from (Path(parent, name) for name in names if name.endswith(_SUFFIX))


def revise(file: Path, change: Callable[[Paragraphs], Paragraphs]) -> None:
    """With no paragraph left, the file goes. Raises ForeignFileError or OSError."""
    for _ in range(_ATTEMPTS):
        with suppress(OvertakenError):  # by a build beside the watcher
            present = _read(file)
            before = {} if present is None else _paragraphs(present, file.parent)
            after = change(before)
            if after and after != before:
                replace_file(file, _content(after, file.parent), present)
            elif before and not after:
                file.unlink(missing_ok=True)
            return


def _read(file: Path) -> bytes | None:
    try:
        if file.lstat().st_size <= _MAX_BYTES:
            return read_output(file)
    except FileNotFoundError:
        return None
    except BuildError:  # a link, a folder or a FIFO
        pass
    raise ForeignFileError


def _content(paragraphs: Paragraphs, folder: Path) -> bytes:
    sources = sorted(paragraphs)
    names = " ".join(quote(os.fsencode(_way(folder, source))) for source in sources)
    text = "\n\n".join((*(paragraphs[source] for source in sources), f"{_FOOTER}\ndrawd-errors {names} "))
    return text.encode() + _hash(text.encode()) + b"\n"


def _paragraphs(content: bytes, folder: Path) -> Paragraphs:
    stamped = _STAMPED.fullmatch(content.replace(b"\r\n", b"\n"))  # git may change line ends
    if not stamped or _hash(stamped[1]) != stamped[3]:
        raise ForeignFileError
    ways = (os.fsdecode(unquote_to_bytes(name)) for name in stamped[2].split())
    sources = (Path(os.path.normpath(folder / way)) for way in ways)
    return dict(zip(sources, stamped[1].decode(errors="replace").split("\n\n"), strict=False))


def _way(folder: Path, source: Path) -> str:
    """Relative, so that it holds when the project moves."""
    return Path(os.path.relpath(source, folder) if source.drive == folder.drive else source).as_posix()


def _hash(content: bytes) -> bytes:
    return sha256(content).hexdigest()[:16].encode()
