"""Which watchers this user runs, and where.

Each has a folder in the user's state folder, with its record, its log and a lock. It runs for as long as it
holds that lock, which the system frees when it dies and which no child inherits.
"""

import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, Final, NamedTuple

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_state_path

from converter.workspace.scopes import Scopes

STATE_VARIABLE: Final = "DRAWD_STATE_DIR"

_RECORD_NAME: Final = "status.json"
_LOCK_NAME: Final = "lock"
_PRIVATE: Final = 0o700
_TURN_PATIENCE_S: Final = 10
_KEPT_S: Final = 30 * 24 * 3600  # the log of a watcher that has ended


@dataclass(frozen=True, slots=True)
class Record:
    """What a watcher says of itself. Paths are absolute."""

    pid: int
    started_s: float
    background: bool
    working_folder: str
    folders: list[str]
    configs: list[str]
    sources: int = 0
    queued: int = 0
    building: list[str] = field(default_factory=list)
    awaiting_pictures: int = 0
    waiting_for_git: str | None = None
    failing: list[dict[str, Any]] = field(default_factory=list)


class Entry(NamedTuple):
    folder: Path
    record: Record
    is_running: bool

    @property
    def lock_file(self) -> Path:
        return self.folder / _LOCK_NAME


class Claim(NamedTuple):
    """Good for as long as it is referred to."""

    folder: Path
    lock: BaseFileLock


class TakenError(Exception):
    def __init__(self, holder: Record) -> None:
        super().__init__(holder)
        self.holder = holder


def state_folder() -> Path:
    return Path(os.environ.get(STATE_VARIABLE) or user_state_path("drawd", appauthor=False)).resolve()


def folders_of(scopes: Scopes) -> list[str]:
    return list(dict.fromkeys(str(scope.start) for scope in scopes.all))


def name_for(folders: Iterable[str]) -> str:
    return sha256(b"\0".join(sorted(map(os.fsencode, folders)))).hexdigest()[:16]


def claim(record: Record) -> Claim:
    """Raises TakenError if another watcher has any of its folders, or one above or below."""
    with _turn() as watchers:
        for entry in _entries(watchers):
            if entry.is_running and _overlap(record.folders, entry.record.folders):
                raise TakenError(entry.record)
            if not entry.is_running and _last_heard_s(entry) < time.time() - _KEPT_S:
                shutil.rmtree(entry.folder, ignore_errors=True)
        folder = watchers / name_for(record.folders)
        while _is_held(folder):  # by a watcher whose config has since led it elsewhere
            folder = watchers / name_for([folder.name])
        folder.mkdir(_PRIVATE, exist_ok=True)
        (watchers / ".gitignore").write_bytes(b"*\n")  # a home folder may be a repository
        lock = FileLock(folder / _LOCK_NAME)
        lock.acquire(blocking=False)
        write_record(folder, record)
        return Claim(folder, lock)


def write_record(folder: Path, record: Record) -> None:
    draft = folder / f"{_RECORD_NAME}.new"
    draft.write_text(json.dumps(asdict(record)), encoding="ascii")
    draft.replace(folder / _RECORD_NAME)


def all_entries() -> list[Entry]:
    """Those that run come first, then the latest."""
    if not state_folder().exists():
        return []
    with _turn() as watchers:
        return sorted(_entries(watchers), key=lambda each: (not each.is_running, -each.record.started_s))


def entries_for(paths: Sequence[Path], entries: Sequence[Entry]) -> list[Entry]:
    """Needs neither the paths to exist nor a config to be sound. No path stands for the working folder."""
    found: dict[Path, Entry] = {}
    for path in [_resolved(path) for path in paths] or [_resolved(Path())]:
        watching = [each for each in entries if any(_covers(Path(top), path) for top in each.record.folders)]
        near = [each for each in entries if _is_near(each.record, path, is_named=bool(paths))]
        found |= {each.folder: each for each in watching or near}
    return list(found.values())


def _is_near(record: Record, path: Path, *, is_named: bool) -> bool:
    projects = [Path(config).parent for config in record.configs]
    started_in = Path(record.working_folder)
    if is_named:
        return path in (started_in, *projects) and any(_covers(path, Path(each)) for each in record.folders)
    return path == started_in or any(_covers(project, path) for project in projects)


def _resolved(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except FileNotFoundError:  # the working folder was deleted, and only the shell remembers its name
        return Path(os.path.realpath(os.environ.get("PWD", "") / path))


def _covers(top: Path, path: Path) -> bool:
    """Scans pass over hidden folders, so one of those, such as a work tree, may have its own watcher."""
    return path.is_relative_to(top) and not any(part.startswith(".") for part in path.relative_to(top).parts)


def _overlap(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    return any(_covers(a, b) or _covers(b, a) for a in map(Path, ours) for b in map(Path, theirs))


@contextmanager
def _turn() -> Iterator[Path]:
    """One process at a time: trying a lock takes it for a moment, which must not pass for a watcher."""
    watchers = state_folder() / "watchers"
    watchers.mkdir(_PRIVATE, parents=True, exist_ok=True)
    with FileLock(watchers / _LOCK_NAME, timeout=_TURN_PATIENCE_S):
        yield watchers


def _entries(watchers: Path) -> list[Entry]:
    entries = []
    for file in watchers.glob(f"*/{_RECORD_NAME}"):
        with suppress(ValueError, TypeError):  # a power cut may leave it empty
            entries.append(Entry(file.parent, Record(**json.loads(file.read_bytes())), _is_held(file.parent)))
    return entries


def _is_held(folder: Path) -> bool:
    if not (folder / _LOCK_NAME).exists():
        return False
    try:
        with FileLock(folder / _LOCK_NAME, blocking=False):
            return False
    except Timeout:
        return True


def _last_heard_s(entry: Entry) -> float:
    return (entry.folder / _RECORD_NAME).stat().st_mtime
