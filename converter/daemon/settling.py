"""Decides when a changed path is ready to be looked at."""

import os
import stat
from dataclasses import dataclass
from enum import Enum, auto
from math import inf
from pathlib import Path
from typing import Final, NamedTuple

from converter.workspace.export_kinds import EDITABLE_SUFFIXES, EXPORT_SUFFIXES
from converter.workspace.file_state import PATIENCE_S, bytes_before, is_held_open, stamp_of, status_of


class Sign(Enum):
    """What an event says about the state of a path."""

    FINISHED = auto()  # the writer closed it, or renamed it into place
    CHANGED = auto()  # nothing will say when the writer is done
    SEEN = auto()  # it differs from the last look, or is likely to be only the first of its pieces
    OPEN = auto()  # the writer still holds it, and its closing will be reported
    RESHAPED = auto()  # it went, or it is a folder that came


class Change(NamedTuple):
    path: str
    sign: Sign
    is_folder: bool = False


_WAIT_S: Final = {Sign.FINISHED: 0, Sign.CHANGED: 0.05, Sign.SEEN: 0.35, Sign.OPEN: 0.35, Sign.RESHAPED: 0.2}
_SUCCESSION_S: Final = 0.3  # a file that grows again so soon after it was closed is being appended to
_FIRST_LOOK_AGAIN_S: Final = 0.005  # closing is reported a moment before the file counts as closed
_TAIL_BYTES: Final = 64
_LONGEST_RESHAPING_S: Final = 10


@dataclass(slots=True)
class _Waiting:
    sign: Sign
    stamp: int | None
    since_s: float
    due_s: float | None  # None while it waits with what was reshaped


class _Closing(NamedTuple):
    at_s: float
    inode: int
    size: int
    tail: bytes
    sign: Sign


class Settler:
    """The latest sign of a path decides how long it waits; then the disk must agree that it is at rest.

    What was reshaped waits together: rebuilding an output in the middle of `rm -r` would make that fail.
    A new file waits with it, as it may be a renamed source, or only the backup that an editor makes to save.
    """

    def __init__(self) -> None:
        self._waiting: dict[Path, _Waiting] = {}
        self._closings: dict[Path, _Closing] = {}  # the recent ones, oldest first
        self._reshaping_since_s = self._reshaped_due_s = inf
        self.next_due_s = inf  # nothing settles before then

    def __contains__(self, path: Path) -> bool:
        return path in self._waiting

    def add(self, path: Path, sign: Sign, now_s: float, *, is_new: bool = False) -> None:
        status, earlier = status_of(path), self._waiting.get(path)
        since_s = earlier.since_s if earlier else now_s
        if (
            sign is Sign.FINISHED
            and status
            and _may_come_in_pieces(path, status)
            and now_s - since_s < PATIENCE_S
        ):
            sign = self._judge_closing(path, status, now_s)
        elif sign in (Sign.CHANGED, Sign.SEEN) and earlier and earlier.sign in (Sign.OPEN, Sign.SEEN):
            sign = earlier.sign
        due_s, is_reshaping = now_s + _WAIT_S[sign], self._reshaped_due_s < inf
        waiting = self._waiting[path] = _Waiting(sign, stamp_of(status), since_s, due_s)
        if sign is Sign.RESHAPED or (is_new and is_reshaping and sign is not Sign.OPEN):
            waiting.due_s = None
            self._reshaping_since_s = min(self._reshaping_since_s, now_s)
            due_s = max(due_s, self._reshaped_due_s) if is_reshaping else due_s
            due_s = self._reshaped_due_s = min(due_s, self._reshaping_since_s + _LONGEST_RESHAPING_S)
        self.next_due_s = min(self.next_due_s, due_s)

    def take_settled(self, now_s: float) -> set[Path]:
        if now_s < self.next_due_s:
            return set()
        reshaped_due_s, settled = self._reshaped_due_s, set()
        if reshaped_due_s <= now_s:
            self._reshaping_since_s = self._reshaped_due_s = inf
        self.next_due_s = self._reshaped_due_s
        for path, waiting in self._waiting.items():
            is_due = (reshaped_due_s if waiting.due_s is None else waiting.due_s) <= now_s
            if is_due and not self._waits_on(path, waiting, now_s):
                settled.add(path)
            elif waiting.due_s is not None:
                self.next_due_s = min(self.next_due_s, waiting.due_s)
        if settled:  # a new table, as one that held thousands stays large and slow
            self._waiting = {path: each for path, each in self._waiting.items() if path not in settled}
        return settled

    def _judge_closing(self, path: Path, status: os.stat_result, now_s: float) -> Sign:
        while (
            self._closings and now_s - self._closings[old := next(iter(self._closings))].at_s > _SUCCESSION_S
        ):
            del self._closings[old]
        last, size, sign = self._closings.pop(path, None), status.st_size, Sign.FINISHED
        if last and last.inode == status.st_ino and bytes_before(path, last.size, _TAIL_BYTES) == last.tail:
            if size > last.size:
                sign = Sign.SEEN
            elif size == last.size and path in self and self._waiting[path].since_s <= last.at_s:
                # We are behind with the events, and had seen this piece at the last closing already.
                sign = Sign.SEEN if last.sign is Sign.SEEN else Sign.CHANGED
        self._closings[path] = _Closing(
            now_s, status.st_ino, size, bytes_before(path, size, _TAIL_BYTES), sign
        )
        return sign if size else Sign.SEEN

    def _waits_on(self, path: Path, waiting: _Waiting, now_s: float) -> bool:
        """If so, it has a new time."""
        status = status_of(path)
        if status is None or not _may_come_in_pieces(path, status):
            return False
        waited_s, pause_s = now_s - waiting.since_s, _WAIT_S[Sign.SEEN]
        if stamp_of(status) != waiting.stamp and waited_s < PATIENCE_S:
            waiting.stamp, waiting.due_s = stamp_of(status), now_s + pause_s
        elif is_held_open(path, status, if_unknown=waiting.sign is Sign.OPEN):
            waiting.due_s = now_s + min(max(waited_s, _FIRST_LOOK_AGAIN_S), pause_s)
        else:
            return False
        return True


def _may_come_in_pieces(path: Path, status: os.stat_result) -> bool:
    """Exports are only ever written by us, but for those that the editor saves."""
    is_ours = path.name.endswith(EXPORT_SUFFIXES) and not path.name.endswith(EDITABLE_SUFFIXES)
    return stat.S_ISREG(status.st_mode) and not is_ours
