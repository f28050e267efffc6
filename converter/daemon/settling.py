"""Decides when a changed path is ready to be looked at."""

from enum import Enum, auto
from pathlib import Path
from typing import Final


class Sign(Enum):
    """What an event says about the state of a path."""

    FINISHED = auto()  # the writer closed it, or renamed it into place
    CHANGED = auto()  # nothing will say when the writer is done
    OPEN = auto()  # the writer still holds it, and its closing will be reported
    RESHAPED = auto()  # it went, or it is a folder that came


_WAIT_S: Final = {Sign.FINISHED: 0, Sign.CHANGED: 0.05, Sign.OPEN: 2, Sign.RESHAPED: 0.2}


class Settler:
    """The latest sign of a path decides how long it waits.

    What was reshaped waits together: rebuilding an output in the middle of `rm -r` would make that fail.
    A new file waits with it, as it may be a renamed source, or only the backup that an editor makes to save.
    """

    def __init__(self) -> None:
        self._due_s: dict[Path, float] = {}
        self._reshaped: set[Path] = set()
        self._reshaped_due_s = 0.0

    def add(self, path: Path, sign: Sign, now_s: float, *, is_new: bool = False) -> None:
        due_s = now_s + _WAIT_S[sign]
        if sign is Sign.RESHAPED:
            self._due_s.pop(path, None)
            self._reshaped.add(path)
            self._reshaped_due_s = due_s
        elif is_new and self._reshaped and sign is not Sign.OPEN:
            self._due_s.pop(path, None)
            self._reshaped.add(path)
            self._reshaped_due_s = max(self._reshaped_due_s, due_s)
        else:
            self._reshaped.discard(path)
            self._due_s[path] = due_s

    def next_due_s(self) -> float | None:
        return min([*self._due_s.values(), *([self._reshaped_due_s] if self._reshaped else [])], default=None)

    def take_settled(self, now_s: float) -> set[Path]:
        settled = {path for path, due_s in self._due_s.items() if due_s <= now_s}
        for path in settled:
            del self._due_s[path]
        if self._reshaped_due_s <= now_s:
            settled |= self._reshaped
            self._reshaped = set()
        return settled
