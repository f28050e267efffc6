"""Keeps outputs in step with batches of changed paths, wherever these come from."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from hashlib import sha256
from pathlib import Path
from typing import Protocol

from converter.daemon.index import Index
from converter.daemon.pictures import Finished, PictureQueue
from converter.receipt import Receipt, Status, shown_path
from converter.workspace.batch import build_all
from converter.workspace.build import BUSY
from converter.workspace.files import BuildError, read_output
from converter.workspace.history import History
from converter.workspace.job import Job, Mode
from converter.workspace.names import drawing_name, output_folder, output_stem
from converter.workspace.patterns import IGNORE_FILE_NAME
from converter.workspace.scopes import Scopes
from converter.workspace.settings import CONFIG_NAME, ConfigError, Request
from formats.diagnostics import Diagnostic


class Listener(Protocol):
    def results(self, jobs: Sequence[Job], receipts: Iterable[Receipt | None]) -> None:
        """In any order, with None for a job that has nothing new to say yet."""

    def note(self, text: str) -> None: ...

    def unreadable_folder(self, failure: OSError) -> None: ...

    def config_mistakes(self, mistakes: ConfigError) -> None: ...


class Watcher:
    """Raises ConfigError if it cannot start. Later mistakes in a config go to the listener."""

    def __init__(self, request: Request, workers: int, listener: Listener) -> None:
        self._request = request
        self._workers = workers
        self._listener = listener
        self._output_hashes: dict[Path, str] = {}  # as last reported; they tell our writes from others'
        self._verdicts: dict[Path, tuple[str | None, bool, tuple[Diagnostic, ...]]] = {}  # by source
        self._built: set[Path] = set()  # sources
        self._overtaken: set[Path] = set()  # sources to try again after the next scan
        self._missing: dict[Path, Job] = {}  # by source: gone, and not yet said to be
        self._pictures = PictureQueue(lambda: self.wake())
        self._is_stopped = False
        self.wake: Callable[[], None] = lambda: None  # asks, from another thread, for a batch, if only empty
        self.index = Index(Scopes(request), reads_new_configs=True)

    def stop(self) -> None:
        """Start no further build. Safe in a signal handler."""
        self._is_stopped = True

    def build_everything(self, mode: Mode) -> None:
        """Scans again, since the first scan only told what to observe."""
        self.index = Index(self.index.scopes, reads_new_configs=False)
        for failure in self.index.found.unreadable.values():
            self._listener.unreadable_folder(failure)
        self._build(list(self.index.jobs.values()), mode)

    def follow(self, batches: Iterable[Set[Path]]) -> None:
        with self._pictures:
            for batch in batches:
                if changed := {path for path in batch if not self._is_as_we_left_it(path)}:
                    self._answer(changed)
                self._report(self._pictures.advance())
            self._report(self._pictures.finish_latest())

    def _answer(self, changed: Set[Path]) -> None:
        before = self.index
        jobs = self._jobs_after(changed)
        gone = [] if self.index is before else self._gone_since(before)
        self._report(self._pictures.give_up(job.source for job in gone))
        self._build(jobs, Mode(postpones=True))
        for job in gone:
            self._verdicts.pop(job.source, None)
            self._built.discard(job.source)
            if not os.path.lexists(job.source):
                self._missing[job.source] = job
        self._note_missing(changed)

    def _note_missing(self, changed: Set[Path]) -> None:
        """A scan may miss a source before its event comes, and only that brings its new name along."""
        for source in [each for each in self._missing if not changed.isdisjoint((each, *each.parents))]:
            job = self._missing.pop(source)
            if not os.path.lexists(source) and self._has_remains(job):
                self._listener.note(f"{shown_path(source)} is gone; what was made from it stays")

    def _gone_since(self, before: Index) -> list[Job]:
        return [job for source, job in before.jobs.items() if source not in self.index.jobs]

    def _has_remains(self, job: Job) -> bool:
        """A source that was only renamed has taken them along."""
        drawing = output_folder(job) / drawing_name(output_stem(job.source.name))
        return not self.index.rivals(job) and any(map(os.path.lexists, (drawing, History(job.source).folder)))

    def _is_as_we_left_it(self, path: Path) -> bool:
        if not self._is_known_output(path):
            return False
        if _hash_of(path) == self._output_hashes[path]:
            return True
        self._output_hashes[path] = ""  # if it gets its old content back, that is a change too
        return False

    def _is_known_output(self, path: Path) -> bool:
        return path in self._output_hashes and any(self.index.owners(path))

    def _jobs_after(self, changed: Set[Path]) -> list[Job]:
        touched = [] if all(map(self._is_known_file, changed)) else self._scan_again(changed)
        for path in changed:
            touched += [self.index.jobs[path]] if path in self.index.jobs else self.index.owners(path)
        touched += self.index.former_owners(changed)
        # Two sources that want one output both fail, and the one that is left recovers.
        rivals = {rival.source: rival for job in touched for rival in self.index.rivals(job)}
        return [rivals[source] for source in sorted(rivals)]

    def _is_known_file(self, path: Path) -> bool:
        if path not in self.index.jobs:
            return self._is_known_output(path)
        # A source's first build needs a fresh scan, in which to find what it left under a former name.
        return path in self._built and os.path.lexists(path)

    def _scan_again(self, changed: Set[Path]) -> list[Job]:
        """The jobs that went, have new settings, were overtaken, or lie in a changed folder."""
        before = self.index
        configs_may_differ = any(
            path.name == CONFIG_NAME or path in before.scopes.configs or path in before.folders
            for path in changed
        )
        reloaded = self._reload() if configs_may_differ else None
        self.index = now = reloaded or Index(before.scopes, reads_new_configs=False)
        for folder in sorted(now.found.unreadable.keys() - before.found.unreadable.keys()):
            self._listener.unreadable_folder(now.found.unreadable[folder])
        # Any other new source may be half written, and waits for its own event.
        resettled = [job for source, job in now.jobs.items() if reloaded and before.jobs.get(source) != job]
        folders = {path.parent if path.name == IGNORE_FILE_NAME else path for path in changed}
        overtaken, self._overtaken = self._overtaken & now.jobs.keys(), set()
        return [
            *self._gone_since(before),
            *resettled,
            *map(now.jobs.__getitem__, overtaken),
            *now.below(folders),
        ]

    def _reload(self) -> Index | None:
        """None if the settings stay as they are."""
        before = self.index.scopes
        # Going on with the defaults would scatter outputs over folders that the config left out.
        for file in sorted({scope.config.file for scope in before.all if scope.config.file}):
            if not file.exists():
                self._listener.note(f"{shown_path(file)} is gone; its settings stay in force")
                return None
        try:
            index = Index(Scopes(self._request), reads_new_configs=True)
        except ConfigError as mistakes:
            self._listener.config_mistakes(mistakes)
            self._listener.note(
                f"{shown_path(mistakes.file)} has mistakes; the previous settings stay in force"
            )
            return None
        if index.scopes.configs != before.configs:
            self._listener.note("the config changed; its new settings are in force")
        return index

    def _build(self, jobs: list[Job], mode: Mode) -> None:
        if jobs and not self._is_stopped:
            self._listener.results(jobs, self._news(jobs, mode))

    def _news(self, jobs: list[Job], mode: Mode) -> Iterator[Receipt | None]:
        for job, receipt in zip(jobs, build_all(jobs, mode, self._workers), strict=True):
            self._remember(receipt)
            self._built.add(job.source)
            if any(found.code == BUSY for found in receipt.diagnostics):
                self._overtaken.add(job.source)
            finished = self._pictures.put(job, receipt)
            news: list[Receipt | None] = [each for _, each in finished if self._is_news(each)]
            yield from news or [None]
            if self._is_stopped:
                return

    def _report(self, finished: Finished) -> None:
        for job, receipt in finished:
            self._remember(receipt)
            if job.source.parent.exists() and self._is_news(receipt):  # else it went with its folder
                self._listener.results([job], [receipt])

    def _remember(self, receipt: Receipt) -> None:
        self._output_hashes.update((output.path, output.sha256) for output in receipt.outputs)

    def _is_news(self, receipt: Receipt) -> bool:
        """One save may come as several events, and is answered once."""
        if not receipt.ok and not os.path.lexists(receipt.source):
            return False  # it went after the last scan, and that event is still to come
        read = receipt.source_sha256
        if not receipt.ok and read and _hash_of(receipt.source) not in (None, read):
            return False  # it was read in the middle of a save, whose event is still to come
        verdict = (read, receipt.ok, receipt.diagnostics)
        earlier, self._verdicts[receipt.source] = self._verdicts.get(receipt.source), verdict
        if receipt.status is Status.BUILT or earlier is None or earlier[:2] != verdict[:2]:
            return True
        # What a build did, such as adopting outputs, is said once, and its absence is no news.
        said = {(found.code, found.message) for found in earlier[2]}
        saying = {(found.code, found.message) for found in receipt.diagnostics}
        return not saying <= said if receipt.ok else earlier != verdict


def _hash_of(file: Path) -> str | None:
    try:
        content = read_output(file)
    except (OSError, BuildError):
        return None
    return None if content is None else sha256(content).hexdigest()
