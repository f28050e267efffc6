"""The watcher's handle on one worker process."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Final

_PACKAGES: Final = Path(__file__).parents[2]


class WorkerDiedError(Exception):
    """Stands for the answer of a worker that is no more."""


class Worker:
    """Starts at once. Raises OSError if the system has no process to spare."""

    def __init__(self, home: Path, wake: Callable[[], None]) -> None:
        self._home, self._wake = home, wake
        self._answers: SimpleQueue[object] = SimpleQueue()
        self._ready_s: float | None = None
        self._called_s = self.idle_since_s = time.monotonic()
        self.is_alive = True
        self.call_count = 0
        apart: dict[str, Any] = {"process_group": 0}  # out of the reach of Ctrl-C
        if sys.platform == "win32":
            apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
        # Without `-P`, a folder called `formats` among the user's files would be taken for ours.
        start = f"import sys; sys.path.append({str(_PACKAGES)!r}); from converter.daemon.serving import serve"
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"{start}; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=os.path.abspath(os.sep),  # noqa: PTH100 (needs no working folder, which may be gone)
            **apart,
        )
        threading.Thread(target=self._listen, daemon=True).start()

    def call(self, function: Callable[..., object], *arguments: object) -> None:
        """One at a time."""
        assert self._process.stdin is not None
        self._called_s = time.monotonic()
        self.call_count += 1
        with suppress(OSError):  # it has died, as `_listen` will tell
            self._process.stdin.write(pickle.dumps(pickle.dumps((self._home, function, arguments))))
            self._process.stdin.flush()

    @property
    def busy_s(self) -> float:
        """Since the last call, without the time that it took to start."""
        return 0 if self._ready_s is None else time.monotonic() - max(self._called_s, self._ready_s)

    @property
    def has_answered(self) -> bool:
        return not self._answers.empty()

    def take_answer(self) -> object:
        """What the function returned or raised."""
        self.idle_since_s = time.monotonic()
        return self._answers.get()

    def kill(self) -> None:
        """Safe at any moment, as every write is atomic."""
        self._process.kill()
        self._process.wait()
        if self._process.stdin:
            with suppress(OSError):
                self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with suppress(Exception), self._process.stdout as answers:
            pickle.load(answers)
            self._ready_s = time.monotonic()
            while True:
                self._wake()
                self._answers.put(pickle.load(answers))
        self.is_alive = False
        self._answers.put(WorkerDiedError())
        self._wake()
