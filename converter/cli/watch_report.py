"""Shows what a watcher tells."""

from collections.abc import Callable

from converter.cli.report import Report
from converter.daemon.listening import Activity
from converter.receipt import Receipt
from converter.workspace.job import Job


class WatchReport(Report):
    def __init__(self, as_json: bool, on_ready: Callable[[], None]) -> None:
        super().__init__(as_json)
        self._on_ready = on_ready

    def result(self, job: Job, receipt: Receipt, *, is_new: bool) -> None:
        self._result(receipt, job.options.encoding)

    def gone(self, job: Job) -> None:
        pass

    def activity(self, activity: Activity) -> None:
        pass

    def ready(self) -> None:
        self._on_ready()
