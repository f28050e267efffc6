"""A watcher with real workers on a real folder, and scripted batches in place of events."""

from pathlib import Path

import pytest

from converter.daemon.watcher import Watcher
from converter.workspace.job import Mode
from converter.workspace.settings import Request
from tests.support.command import write_files

_started = []


@pytest.fixture(autouse=True)
def scripts(tmp_path, monkeypatch):
    """Works in an empty folder, and ends the workers afterwards."""
    monkeypatch.chdir(tmp_path)
    yield
    while _started:
        _started.pop().__exit__()


class Script:
    """Starts a watcher on the given files, and is its listener."""

    def __init__(self, files, *paths, mode=None):
        write_files(Path(), files)
        self.said = []
        self.receipts = []
        self.watcher = Watcher(Request(tuple(map(Path, paths)), changes={"export.kinds": ("svg",)}), 1, self)
        _started.append(self.watcher)
        self.watcher.build_everything(mode or Mode())
        self.watcher.follow([])

    def result(self, job, receipt, *, is_new):
        self.receipts.append(receipt)

    def note(self, text):
        self.said.append(text)

    def config_mistakes(self, mistakes):
        self.said += (found.code for found in mistakes.diagnostics)

    def gone(self, *_):
        pass

    activity = ready = gone

    def follow(self, *batches):
        """The results, in order, of batches that come with no pause between them."""
        self.receipts.clear()
        self.watcher.follow({Path(name).absolute() for name in batch} for batch in batches)
        return [(each.source.relative_to(Path.cwd()).as_posix(), each.status) for each in self.receipts]

    def touch(self, *names):
        return dict(self.follow(names))

    def save(self, files):
        write_files(Path(), files)
        return self.touch(*files)

    def matters(self, name):
        return self.watcher.index.matters(Path(name).absolute(), name.endswith("/"))
