"""Keeps a watcher's record current for `drawd status`. Its thread sleeps for as long as nothing changes."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any, Final

from converter.daemon.listening import Activity
from converter.daemon.registry import Record, folders_of, write_record
from converter.receipt import Receipt
from converter.workspace.scopes import Scopes
from converter.workspace.sources import Found
from formats.diagnostics import Severity

_PROGRESS_PAUSE_S: Final = 1
_LEAST_PAUSE_S: Final = 0.05
_PAUSE_PER_EFFORT: Final = 20  # a record of thousands of failures takes a while to write
_RETRY_S: Final = 5


class Bulletin:
    """Without a folder it writes nothing."""

    def __init__(self, folder: Path | None, record: Record) -> None:
        self._folder, self._record = folder, record
        self._scopes: Scopes | None = None
        self._failing: dict[Path, dict[str, Any]] = {}
        self._changed, self._pressing, self._writing = Event(), Event(), Lock()
        Thread(target=self._keep_writing, daemon=True).start()

    def result(self, receipt: Receipt) -> None:
        errors = [found for found in receipt.diagnostics if found.severity is Severity.ERROR]
        if receipt.ok or not errors:
            self.forget(receipt.source)
            return
        first = errors[0]
        line, column = first.span or (None, None)
        place = {"source": str(receipt.source), "line": line, "column": column}
        cause = {"code": first.code, "message": first.message, "fixes": first.fixes, "errors": len(errors)}
        self._failing[receipt.source] = place | cause
        self._announce(is_pressing=True)

    def forget(self, source: Path) -> None:
        if self._failing.pop(source, None):
            self._announce(is_pressing=True)

    def activity(self, now: Activity) -> None:
        self._update(
            sources=now.sources,
            queued=now.queued,
            building=list(map(str, now.building)),
            awaiting_pictures=now.awaiting_pictures,
            waiting_for_git=now.git_operation,
        )

    def follow(self, found: Found) -> None:
        """A changed config may name other folders."""
        if found.scopes is not self._scopes:
            self._scopes = scopes = found.scopes
            configs = list(map(str, scopes.configs))
            self._update(folders=folders_of(scopes), configs=configs, sources=len(found.jobs))

    def flush(self) -> bool:
        with self._writing, suppress(OSError):
            if self._folder:
                failing = [failure for _, failure in sorted(self._failing.copy().items())]
                write_record(self._folder, replace(self._record, failing=failing))
            return True
        return False

    def _update(self, **fields: Any) -> None:
        before, self._record = self._record, replace(self._record, **fields)
        if self._record != before:
            self._announce(is_pressing=not (self._record.queued or self._record.building))

    def _announce(self, *, is_pressing: bool) -> None:
        if is_pressing:
            self._pressing.set()
        self._changed.set()

    def _keep_writing(self) -> None:
        while self._changed.wait():
            self._changed.clear()
            self._pressing.clear()
            effort_s = time.thread_time()
            if not self.flush():
                self._changed.set()
                time.sleep(_RETRY_S)
            time.sleep(max(_LEAST_PAUSE_S, _PAUSE_PER_EFFORT * (time.thread_time() - effort_s)))
            self._pressing.wait(_PROGRESS_PAUSE_S)
