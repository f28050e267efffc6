"""Passes on what a watcher tells: to the terminal, the log, the status and the error files."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from converter.cli.error_notices import ErrorNotices
from converter.cli.report import Report
from converter.cli.terminal import Channel, harmless
from converter.daemon.bulletin import Bulletin
from converter.daemon.detaching import lead_nowhere
from converter.daemon.listening import Activity
from converter.daemon.log import LogWriter
from converter.receipt import Receipt
from converter.workspace.job import Job
from converter.workspace.settings import ConfigError
from converter.workspace.sources import Found


class _Expendable(Channel):
    """Watching goes on when nobody reads."""

    def _write(self, text: str) -> None:
        with suppress(OSError):
            super()._write(text)

    def let_go(self) -> None:
        """Python would end with an error over what is still in the buffer."""
        try:
            self._stream.flush()
        except OSError:
            lead_nowhere(self._stream.fileno())


class _Logged:
    def __init__(self, log: LogWriter) -> None:
        self._log = log

    def line(self, text: str, lead: str = "", colour: str | None = None) -> None:
        self._log.write(harmless(lead + text))


class WatchReport:
    found: Callable[[], Found]  # the watcher's latest scan; set as soon as there is a watcher

    def __init__(
        self, as_json: bool, log: LogWriter | None, bulletin: Bulletin, on_ready: Callable[[], None]
    ) -> None:
        self._bulletin, self._on_ready = bulletin, on_ready
        self._notices = ErrorNotices(self.note)
        self._terminal = (_Expendable(_or_nowhere(sys.stdout)), _Expendable(_or_nowhere(sys.stderr)))
        self._reports = [Report(as_json, channels=self._terminal)]
        if log:
            self._reports.append(Report(channels=(_Logged(log), _Logged(log))))

    def result(self, job: Job, receipt: Receipt, *, is_new: bool) -> None:
        self._bulletin.result(receipt)
        self._notices.result(job, receipt, is_new=is_new)
        for report in self._reports:
            report.result(receipt, job.options.encoding)

    def gone(self, job: Job) -> None:
        self._bulletin.forget(job.source)
        self._notices.gone(job)

    def activity(self, activity: Activity) -> None:
        self._bulletin.follow(self.found())
        self._bulletin.activity(activity)
        self._notices.sweep(self.found())

    def ready(self) -> None:
        self._notices.find_leftovers(self.found())
        self._notices.sweep(self.found())
        for report in self._reports:
            report.summary()
        self._on_ready()

    def note(self, text: str) -> None:
        for report in self._reports:
            report.note(text)

    def unreadable_folder(self, failure: OSError) -> None:
        for report in self._reports:
            report.unreadable_folder(failure)

    def config_mistakes(self, mistakes: ConfigError) -> None:
        for report in self._reports:
            report.config_mistakes(mistakes)

    def close(self) -> None:
        for channel in self._terminal:
            channel.let_go()


def _or_nowhere(stream: TextIO | None) -> TextIO:
    """It is None if it was closed from the start."""
    return stream or Path(os.devnull).open("w", encoding="utf-8")
