"""Versions, and files that were replaced, under `.drawd/` beside the source.

A version is a folder that appears whole, by a rename that fails if its number is taken. So
builds that could not lock still do no harm, and one that is killed leaves no half of a version.
Pruning renames it away first, for the same reason.
"""

import errno
import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Any, Final, NamedTuple

from converter.receipt import shown_path
from converter.workspace.files import BuildError, read_file, read_output, replace_file, write_new
from converter.workspace.names import drawing_name, real_path
from converter.workspace.patience import despite_locks
from converter.workspace.temporaries import temporary_path
from formats.diagnostics import error
from formats.drawio.stamps import HashedDocument, bytes_hash, text_hash

STATE_FOLDER: Final = ".drawd"
HISTORY_FORMAT: Final = 1

_FACTS_FILE: Final = ".version.json"  # hidden, as no scanned source is
_FACTS: Final = ("time", "reason", "label", "content_hash", "source_hash", "restored_from")
_HISTORY_FOLDER: Final = "history"
_KEPT_FOLDER: Final = "kept"
_KEEP_SUFFIX: Final = ".keep"  # an empty file beside a version, so that one listing tells what may be pruned
_PRUNED_SUFFIX: Final = ".pruned"


class Reason(StrEnum):
    SOURCE = "source"
    HAND_EDIT = "hand-edit"
    TAKEN_OVER = "taken-over"
    SNAPSHOT = "snapshot"
    BEFORE_RESTORE = "before-restore"
    RESTORE = "restore"
    CLEANED = "cleaned"


class Version(NamedTuple):
    version: int
    time: str  # ISO 8601, in UTC
    reason: str
    label: str | None
    path: Path  # of a plain `.drawio` file
    source: Path | None  # beside it, under the name that it had then
    content_hash: str
    source_hash: str
    restored_from: int | None


class Entry(NamedTuple):
    """A state of a drawing that may become a version."""

    reason: Reason
    drawing: bytes
    content_hash: str  # equal for drawings that differ only in their stamps or in how they were saved
    source_hash: str  # of what the drawing's stamps say it was made from; empty if `source` may not be that
    source: bytes | None
    restored_from: int | None = None


def made_from(drawing: HashedDocument) -> str:
    """The `source_hash` of a drawing."""
    return text_hash(*(stamp.source_hash for stamp in drawing.stamps))


def versions(source: Path) -> list[Version]:
    """Oldest first. `source` may also be a `.drawio` file that has no source."""
    return list(History(source).newest_first())[::-1]


def sources_with_history(folder: Path) -> list[Path]:
    """Those that are gone too."""
    return [folder / each.name for each in sorted(folder.glob(f"{STATE_FOLDER}/{_HISTORY_FOLDER}/*"))]


class History:
    """Its methods raise `OSError`, and `BuildError` for a history in a newer format."""

    def __init__(self, source: Path) -> None:
        self._source = source
        self._state = source.parent / STATE_FOLDER
        self.folder = self._state / _HISTORY_FOLDER / source.name

    def newest_first(self) -> Iterator[Version]:
        for number in sorted(self._numbers(), reverse=True):
            if version := self._read(number):
                yield version

    def newest(self) -> Version | None:
        return next(self.newest_first(), None)

    def find(self, name: str) -> Version | None:
        """By number, or by label in any letter case."""
        wanted = name.strip().casefold()
        by_number = wanted.isascii() and wanted.isdecimal()
        for version in self.newest_first():
            if wanted.lstrip("0") == str(version.version) if by_number else wanted == _label_key(version):
                return version
        return None

    def record(self, entry: Entry) -> Version:
        """The newest version if it has this content, else a new one."""
        while True:
            last = max(self._numbers(), default=0)
            newest = self._read(last)
            if newest and newest.content_hash == entry.content_hash and newest.path.exists():
                return newest
            if added := self._add(last + 1, entry):
                return added

    def append(self, entry: Entry) -> Version:
        """A new version, whatever the newest one holds."""
        while True:
            if added := self._add(max(self._numbers(), default=0) + 1, entry):
                return added

    def preserve(self, entry: Entry) -> Version:
        """A version that holds a file about to be replaced, with the source it was made from if known."""
        for version in self.newest_first():
            if version.content_hash == entry.content_hash and version.path.exists():
                return version
        return self.record(entry._replace(source=self.source_with(entry.source_hash)))

    def source_with(self, source_hash: str) -> bytes | None:
        """The source that drawings with this `source_hash` were made from, if a version holds it."""
        for version in self.newest_first() if source_hash else ():
            if version.source_hash == source_hash and version.source:
                return read_output(version.source)
        return None

    def keep(self, name: str, content: bytes) -> Path:
        """Save an export that is about to be replaced or removed."""
        folder = self.folder / _KEPT_FOLDER / bytes_hash(name.encode(errors="replace") + content)
        if not (folder / name).exists():
            self._publish(folder, {name: content}, durable=True)
        return folder / name

    def set_label(self, version: Version, label: str | None) -> Version:
        """A version with a label is never pruned."""
        self._prepare(self.folder)
        self._keep_mark(version.version).touch()
        file = version.path.with_name(_FACTS_FILE)
        self.put_note(file, json.dumps(json.loads(read_file(file)) | {"label": label}).encode())
        if label is None and version.reason == Reason.SOURCE:
            self._keep_mark(version.version).unlink()
        return version._replace(label=label)

    def put_note(self, file: Path, content: bytes | None) -> None:
        """Write, or with None remove, a small file of this history that is no version."""
        self._prepare(self.folder)
        if content is None:
            file.unlink(missing_ok=True)
        elif file.parent.is_dir():  # its version may have been pruned
            replace_file(file, content, read_output(file), via=self._state)

    def prune(self, kept_count: int) -> None:
        """Drop the older generated versions without a label. The newest stays, so numbers only rise."""
        names = set(self._names())
        unmarked = sorted(number for number in _numbers_among(names) if _keep_name(number) not in names)
        surplus = unmarked[: -max(kept_count, 1)]
        doomed = [self.folder / name for name in names if name.endswith(_PRUNED_SUFFIX)]
        if not (surplus or doomed):
            return
        from shutil import rmtree

        self._prepare(self.folder)
        for version in map(self._read, surplus):
            if version and version.reason == Reason.SOURCE and version.label is None:
                with suppress(FileNotFoundError):  # another build pruned it
                    folder = version.path.parent
                    doomed.append(folder.rename(folder.with_name(f".{folder.name}{_PRUNED_SUFFIX}")))
        for folder in doomed:
            rmtree(folder, ignore_errors=True)

    def adopt(self, former_source: Path) -> None:
        """Take the history of a source that was renamed or moved to this one.

        Its versions keep their numbers where they can, and follow any that are here already.
        """
        from shutil import move, rmtree

        former = History(former_source)
        if former.folder == self.folder:
            return
        if not former._names():
            with suppress(OSError):  # a crash may have left it empty
                former.folder.rmdir()
            return
        former._prepare(former.folder)
        self._prepare(self.folder)
        if self.folder.samefile(former.folder):  # only the letter case changed, and the system ignores that
            former.folder.rename(self.folder)
            return
        last = max(self._numbers(), default=0)
        for number in sorted(former._numbers()):
            last = max(last + 1, number)
            if former._keep_mark(number).exists():
                self._keep_mark(last).touch()
            move(former.folder / _folder_name(number), self.folder / _folder_name(last))
        for kept in sorted(former.folder.glob(f"{_KEPT_FOLDER}/*")):
            place = self.folder / _KEPT_FOLDER / kept.name
            if not place.exists():
                place.parent.mkdir(exist_ok=True)
                move(kept, place)
        rmtree(former.folder)

    def prepare_state(self) -> None:
        """Make `.drawd`, but no history in it."""
        self._prepare(self._state)

    def _names(self) -> list[str]:
        self._check_format()
        try:
            return os.listdir(self.folder)  # noqa: PTH208 (paths would be made only to be dropped)
        except (FileNotFoundError, NotADirectoryError):
            return []

    def _numbers(self) -> list[int]:
        return _numbers_among(self._names())

    def _keep_mark(self, number: int) -> Path:
        return self.folder / _keep_name(number)

    def _read(self, number: int) -> Version | None:
        """None for a version that was damaged; its number stays taken."""
        try:
            facts = json.loads(read_file(self.folder / _folder_name(number) / _FACTS_FILE))
            return self._version(number, facts)
        except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
            return None

    def _version(self, number: int, facts: Mapping[str, Any]) -> Version:
        file = self.folder / _folder_name(number) / _FACTS_FILE
        source = file.with_name(facts["source"]) if facts["source"] else None
        named = {name: facts[name] for name in _FACTS}
        return Version(number, path=file.with_name(facts["drawing"]), source=source, **named)

    def _add(self, number: int, entry: Entry) -> Version | None:
        """None if another process took the number first."""
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        values = (now, entry.reason, None, entry.content_hash, entry.source_hash, entry.restored_from)
        facts = dict(zip(_FACTS, values, strict=True))
        facts["drawing"] = drawing_name(self._source.stem)
        facts["source"] = None if entry.source is None else self._source.name
        version = self._version(number, facts)
        files = {} if entry.source is None else {self._source.name: entry.source}
        files |= {version.path.name: entry.drawing, _FACTS_FILE: json.dumps(facts).encode()}
        irreplaceable = entry.reason is not Reason.SOURCE
        if irreplaceable:
            self._prepare(self.folder)
            self._keep_mark(number).touch()
        return version if self._publish(version.path.parent, files, durable=irreplaceable) else None

    def _permissions(self) -> int:
        """A private source stays private, also when it is gone."""
        newest = None if self._source.exists() else self.newest()
        try:
            return (newest.path if newest else self._source).stat().st_mode & 0o666 | 0o600
        except FileNotFoundError:
            return 0o666

    def _publish(self, folder: Path, files: Mapping[str, bytes], *, durable: bool) -> bool:
        """False, and nothing done, if another process made the folder first."""
        self._prepare(folder.parent)
        permissions = self._permissions()
        with temporary_path(self._state) as staging:
            try:
                staging.mkdir()
                for name, content in files.items():
                    write_new(staging / name, content, permissions=permissions, durable=durable)
                despite_locks(lambda: staging.rename(folder))
            except BaseException as failure:
                from shutil import rmtree

                rmtree(staging, ignore_errors=True)
                if not isinstance(failure, OSError):
                    raise
                if not folder.exists():  # name the folder that the user knows
                    raise OSError(failure.errno, failure.strerror, self.folder) from failure
                return False
        return True

    def _prepare(self, folder: Path) -> None:
        if not real_path(folder).is_relative_to(real_path(self._source.parent) / STATE_FOLDER):
            raise OSError(errno.ELOOP, "is a link that leads elsewhere", self._state)
        self._check_format()
        for name, content in ((".gitignore", b"*\n"), ("format", b"%d\n" % HISTORY_FORMAT)):
            if not (self._state / name).exists():
                replace_file(self._state / name, content, None)
        folder.mkdir(parents=True, exist_ok=True)

    def _check_format(self) -> None:
        try:
            written = read_file(self._state / "format").strip()
        except (FileNotFoundError, NotADirectoryError):
            return
        if written.isdigit() and int(written) > HISTORY_FORMAT:
            message = f"`{shown_path(self._state)}` was written by a newer drawd, and is left as it is"
            raise BuildError(error("history.newer-format", message, None, "upgrade drawd"))


def _folder_name(number: int) -> str:
    return f"{number:06}"


def _keep_name(number: int) -> str:
    return _folder_name(number) + _KEEP_SUFFIX


def _numbers_among(names: Iterable[str]) -> list[int]:
    return [int(name) for name in names if name.isdecimal() and name == _folder_name(int(name))]


def _label_key(version: Version) -> str | None:
    return version.label.casefold() if version.label else None
