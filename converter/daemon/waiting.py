"""What the watcher comes back to by itself: paths that git is busy with, and faults that may pass."""

import time
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from math import inf
from pathlib import Path
from typing import Final

from converter.workspace.git_state import git_operation

_GIT_POLL_S: Final = 0.1
_SLOW_GIT_POLL_S: Final = 1
_WORTH_TELLING_S: Final = 2  # editors take git's lock for a moment all the time
_FIRST_RETRY_S: Final = 0.1
_LATEST_RETRY_S: Final = 5
_RETRY_SHARE_S: Final = 0.1  # for each that fails, so that thousands of them do not keep the cores busy
_QUIET_RETRIES: Final = 3


class GitHold:
    """Keeps paths back until git has been done with their repository for two looks in a row."""

    def __init__(self) -> None:
        self._held: defaultdict[Path, set[Path]] = defaultdict(set)  # by the folder that was asked about
        self._since_s = self._due_s = inf
        self._was_free: set[Path] = set()
        self._operation: str | None = None

    def __bool__(self) -> bool:
        return bool(self._held)

    @property
    def operation(self) -> str | None:
        """What git is doing, once that has lasted."""
        return self._operation if time.monotonic() - self._since_s > _WORTH_TELLING_S else None

    def next_due_s(self) -> float:
        return self._due_s

    def sift(self, paths: Iterable[Path]) -> set[Path]:
        """Those that may be looked at now."""
        operation_in, free = cache(git_operation), set()
        for path in paths:
            folder = path if path.is_dir() else path.parent
            if folder in self._held or operation_in(folder):
                self.hold(path, folder)
            else:
                free.add(path)
        return free

    def hold(self, path: Path, folder: Path) -> None:
        if not self._held:
            self._since_s = time.monotonic()
            self._due_s = self._since_s + _GIT_POLL_S
        self._held[folder].add(path)
        self._was_free.discard(folder)

    def take_released(self) -> set[Path]:
        now_s = time.monotonic()
        if now_s < self._due_s:
            return set()
        operations = {folder: git_operation(folder) for folder in self._held}
        self._operation = next(filter(None, operations.values()), None)
        free = {folder for folder, operation in operations.items() if not operation}
        released = {path for folder in free & self._was_free for path in self._held.pop(folder)}
        self._was_free = free & self._held.keys()
        pause_s = _SLOW_GIT_POLL_S if self.operation else _GIT_POLL_S
        self._due_s = now_s + max(pause_s, 20 * (time.monotonic() - now_s))
        if not self._held:
            self._since_s = self._due_s = inf
        return released


class Retries:
    """Each try waits twice as long as the one before, up to a few seconds."""

    def __init__(self) -> None:
        self._counts: dict[Path, int] = {}
        self._due_s: dict[Path, float] = {}
        self._next_s = inf

    @property
    def is_undecided(self) -> bool:
        """Whether something has failed too briefly to be reported yet."""
        return any(self._counts[path] <= _QUIET_RETRIES for path in self._due_s)

    def next_due_s(self) -> float:
        return self._next_s

    def again(self, path: Path) -> bool:
        """Returns whether it has now failed for long enough to tell."""
        count = self._counts[path] = self._counts.get(path, 0) + 1
        latest_s = max(_LATEST_RETRY_S, _RETRY_SHARE_S * len(self._counts))
        self._due_s[path] = time.monotonic() + min(_FIRST_RETRY_S * 2 ** min(count - 1, 20), latest_s)
        self._next_s = min(self._next_s, self._due_s[path])
        return count > _QUIET_RETRIES

    def forget(self, path: Path) -> None:
        self._counts.pop(path, None)
        self._due_s.pop(path, None)

    def take_due(self) -> set[Path]:
        now_s = time.monotonic()
        if now_s < self._next_s:
            return set()
        due = {path for path, due_s in self._due_s.items() if due_s <= now_s}
        for path in due:
            del self._due_s[path]
        self._next_s = min(self._due_s.values(), default=inf)
        return due
