"""What a watcher tells."""

from pathlib import Path
from typing import NamedTuple, Protocol

from converter.receipt import Receipt
from converter.workspace.job import Job
from converter.workspace.settings import ConfigError


class Activity(NamedTuple):
    sources: int
    queued: int  # to be built
    building: tuple[Path, ...]
    awaiting_pictures: int
    git_operation: str | None  # what writing waits for, if it has for a while


class Listener(Protocol):
    """Called on the watcher's thread. `result` and `gone` never come while git is at work there."""

    def result(self, job: Job, receipt: Receipt, *, is_new: bool) -> None:
        """Only if it is news. `is_new`: the source came while watching, and this is its first result."""

    def gone(self, job: Job) -> None:
        """It was deleted or renamed, or the settings no longer take it."""

    def activity(self, activity: Activity) -> None:
        """Whenever that has changed."""

    def ready(self) -> None:
        """The first build is done, but for what waits for git."""

    def note(self, text: str) -> None: ...

    def unreadable_folder(self, failure: OSError) -> None: ...

    def config_mistakes(self, mistakes: ConfigError) -> None: ...
