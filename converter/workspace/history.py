"""Versions, and files that were replaced, under `.drawd/` beside the source.

A version is a folder that appears whole, by a rename that fails if its number is taken. So
builds may run at once without a lock, and one that is killed leaves no half of a version.
"""

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Any, Final, NamedTuple

from converter.receipt import shown_path
from converter.workspace.files import BuildError, read_output, replace_file, temporary_path, write_new
from converter.workspace.names import drawing_name
from formats.diagnostics import error
from formats.drawio.stamps import bytes_hash

STATE_FOLDER: Final = ".drawd"
HISTORY_FORMAT: Final = 1

_FACTS_FILE: Final = ".version.json"  # hidden, as no scanned source is
_FACTS: Final = ("time", "reason", "label", "content_hash", "source_hash")


class Reason(StrEnum):
    SOURCE = "source"
    HAND_EDIT = "hand-edit"
    TAKEN_OVER = "taken-over"


class Version(NamedTuple):
    version: int
    time: str  # ISO 8601, in UTC
    reason: str
    label: str | None
    path: Path  # of a plain `.drawio` file; its source lies beside it
    content_hash: str
    source_hash: str


class Entry(NamedTuple):
    """A state of a drawing that may become a version."""

    reason: Reason
    drawing: bytes
    content_hash: str  # equal for drawings that differ only in their stamps or in how they were saved
    source_hash: str  # of what the drawing's stamps say it was made from
    source: bytes | None


def versions(source: Path) -> list[Version]:
    """Oldest first. `source` may also be a `.drawio` file that has no source."""
    return list(History(source).newest_first())[::-1]


class History:
    """Its methods raise `OSError`, and `BuildError` for a history in a newer format."""

    def __init__(self, source: Path) -> None:
        self._source = source
        self._state = source.parent / STATE_FOLDER
        self._folder = self._state / "history" / source.name

    def newest_first(self) -> Iterator[Version]:
        for number in sorted(self._numbers(), reverse=True):
            if version := self._read(number):
                yield version

    def record(self, entry: Entry) -> Version:
        """The newest version if it has this content, else a new one."""
        while True:
            last = max(self._numbers(), default=0)
            newest = self._read(last)
            if newest and newest.content_hash == entry.content_hash and newest.path.exists():
                return newest
            if added := self._add(last + 1, entry):
                return added

    def preserve(self, entry: Entry) -> Version:
        """A version that holds a file about to be replaced, with the source it was made from if known."""
        source = None
        for version in self.newest_first():
            if version.content_hash == entry.content_hash and version.path.exists():
                return version
            if source is None and entry.source_hash and version.source_hash == entry.source_hash:
                source = read_output(version.path.with_name(self._source.name))
        return self.record(entry._replace(source=source))

    def keep(self, name: str, content: bytes) -> Path:
        """Save an export that is about to be replaced or removed."""
        folder = self._folder / "kept" / bytes_hash(name.encode(errors="replace") + content)
        if not (folder / name).exists():
            self._publish(folder, {name: content}, durable=True)
        return folder / name

    def _numbers(self) -> list[int]:
        self._check_format()
        try:
            names = os.listdir(self._folder)  # noqa: PTH208 (paths would be made only to be dropped)
        except (FileNotFoundError, NotADirectoryError):
            return []
        return [int(name) for name in names if name.isdecimal() and name == _folder_name(int(name))]

    def _read(self, number: int) -> Version | None:
        """None for a version that was damaged; its number stays taken."""
        try:
            facts = json.loads((self._folder / _folder_name(number) / _FACTS_FILE).read_bytes())
            return self._version(number, facts)
        except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
            return None

    def _version(self, number: int, facts: Mapping[str, Any]) -> Version:
        path = self._folder / _folder_name(number) / drawing_name(self._source.stem)
        return Version(number, path=path, **{name: facts[name] for name in _FACTS})

    def _add(self, number: int, entry: Entry) -> Version | None:
        """None if another process took the number first."""
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        facts = dict(
            zip(_FACTS, (now, entry.reason, None, entry.content_hash, entry.source_hash), strict=True)
        )
        version = self._version(number, facts)
        files = {} if entry.source is None else {self._source.name: entry.source}
        files |= {version.path.name: entry.drawing, _FACTS_FILE: json.dumps(facts).encode()}
        durable = entry.reason is not Reason.SOURCE
        return version if self._publish(version.path.parent, files, durable=durable) else None

    def _publish(self, folder: Path, files: Mapping[str, bytes], *, durable: bool) -> bool:
        """False, and nothing done, if another process made the folder first."""
        self._prepare(folder.parent)
        permissions = self._source.stat().st_mode & 0o666 | 0o600  # a private source stays private
        staging = temporary_path(self._folder)
        staging.mkdir()
        try:
            for name, content in files.items():
                write_new(staging / name, content, permissions=permissions, durable=durable)
            staging.rename(folder)
        except BaseException as failure:
            with suppress(OSError):
                for name in files:
                    (staging / name).unlink(missing_ok=True)
                staging.rmdir()
            if not (isinstance(failure, OSError) and folder.exists()):
                raise
            return False
        return True

    def _prepare(self, folder: Path) -> None:
        if not folder.resolve().is_relative_to(self._source.parent.resolve() / STATE_FOLDER):
            raise OSError(0, "is a link that leads elsewhere", self._state)
        self._check_format()
        for name, content in ((".gitignore", b"*\n"), ("format", b"%d\n" % HISTORY_FORMAT)):
            if not (self._state / name).exists():
                replace_file(self._state / name, content, None)
        folder.mkdir(parents=True, exist_ok=True)

    def _check_format(self) -> None:
        try:
            written = (self._state / "format").read_bytes().strip()
        except (FileNotFoundError, NotADirectoryError):
            return
        if written.isdigit() and int(written) > HISTORY_FORMAT:
            message = f"`{shown_path(self._state)}` was written by a newer drawd, and is left as it is"
            raise BuildError(error("history.newer-format", message, None, "upgrade drawd"))


def _folder_name(number: int) -> str:
    return f"{number:06}"
