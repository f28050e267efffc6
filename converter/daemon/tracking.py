"""Works out which sources a change concerns, and keeps the index and the settings current."""

import os
from collections.abc import Set
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from converter.daemon.index import Index
from converter.daemon.listening import Listener
from converter.daemon.memory import Memory
from converter.receipt import shown_path
from converter.workspace.file_state import is_held_open, stamp_of, status_of
from converter.workspace.history import History
from converter.workspace.job import Job
from converter.workspace.names import drawing_name, output_folder, output_stem
from converter.workspace.patterns import IGNORE_FILE_NAME
from converter.workspace.scopes import Scopes
from converter.workspace.settings import CONFIG_NAME, ConfigError, Request


class Concerned(NamedTuple):
    jobs: list[Job]
    gone: list[Job]
    came: Set[Path]


class Tracker:
    """Raises ConfigError if it cannot start. Later mistakes in a config go to the listener."""

    def __init__(self, request: Request, memory: Memory, listener: Listener) -> None:
        self._request, self._memory, self._listener = request, memory, listener
        self._home = Path.cwd()
        self._missing: dict[Path, Job] = {}  # by source: gone, and not yet said to be
        self.index = Index(Scopes(request), reads_new_configs=True)
        self._setting_stamps: dict[Path, int | None] = {}
        self._changed_settings()

    def scan_for_start(self) -> list[Job]:
        """Again, since the first scan only told what to observe."""
        self.index = Index(self.index.scopes, reads_new_configs=False)
        for failure in self.index.found.unreadable.values():
            self._listener.unreadable_folder(failure)
        return list(self.index.jobs.values())

    def concerned_by(self, changed: Set[Path], *, scans: bool = False) -> Concerned:
        before, changed = self.index, {*changed, *self._changed_settings()}
        touched = self._scan_again(changed) if scans or not all(map(self._is_known_file, changed)) else []
        now = self.index
        for file in self._setting_files() - self._setting_stamps.keys() if now is not before else ():
            self._setting_stamps[file] = stamp_of(status_of(file))
        gone = [] if now is before else [job for key, job in before.jobs.items() if key not in now.jobs]
        for path in changed:
            touched += [now.jobs[path]] if path in now.jobs else now.owners(path)
        # Two sources that want one output both fail, and the one that is left recovers.
        touched += (*gone, *now.former_owners(changed))
        rivals = {rival.source: rival for job in touched for rival in now.rivals(job)}
        self._missing.update((job.source, job) for job in gone if not os.path.lexists(job.source))
        came = set() if now is before else now.jobs.keys() - before.jobs.keys()
        return Concerned([rivals[source] for source in sorted(rivals)], gone, came)

    def missing_among(self, changed: Set[Path]) -> list[Job]:
        """A scan may miss a source before its event comes, and only that brings its new name along."""
        told = [each for each in self._missing if not changed.isdisjoint((each, *each.parents))]
        return [self._missing.pop(source) for source in told]

    def note_remains(self, job: Job) -> None:
        """A source that was only renamed has taken them along by now."""
        drawing = output_folder(job) / drawing_name(output_stem(job.source.name))
        has_remains = any(map(os.path.lexists, (drawing, History(job.source).folder)))
        if has_remains and not (os.path.lexists(job.source) or self.index.rivals(job)):
            self._listener.note(f"{shown_path(job.source)} is gone; what was made from it stays")

    def _setting_files(self) -> set[Path]:
        scopes = self.index.scopes
        return scopes.setting_files | {scope.start / CONFIG_NAME for scope in scopes.all}

    def _changed_settings(self) -> list[Path]:
        """A checkout brings sources and their settings together, but their events one after another."""
        changed = []
        for file in self._setting_files():
            status = status_of(file)
            is_being_written = status is not None and is_held_open(file, status)
            if not is_being_written and self._setting_stamps.get(file) != stamp_of(status):
                self._setting_stamps[file] = stamp_of(status)
                changed += [file] * (status is not None)  # one that is gone may be about to come back
        return changed

    def _is_known_file(self, path: Path) -> bool:
        if path not in self.index.jobs:
            return self._memory.has_written(path) and any(self.index.owners(path))
        if path in self.index.scopes.setting_files:  # a scan also takes an icon library for a source
            return False
        # A source's first build needs a fresh scan, in which to find what it left under a former name.
        return self._memory.has_built(path) and os.path.lexists(path)

    def _scan_again(self, changed: Set[Path]) -> list[Job]:
        """The jobs that have new settings, or lie in a changed folder."""
        with suppress(OSError):  # the request counts from there, and it may have been made anew
            os.chdir(self._home)
        before = self.index
        setting_files = before.scopes.setting_files
        configs_may_differ = any(
            path.name == CONFIG_NAME or path in setting_files or path in before.folders for path in changed
        )
        reloaded = self._reload() if configs_may_differ and self._home.is_dir() else None
        self.index = now = reloaded or Index(before.scopes, reads_new_configs=False)
        for folder in sorted(now.found.unreadable.keys() - before.found.unreadable.keys()):
            self._listener.unreadable_folder(now.found.unreadable[folder])
        # Any other new source may be half written, and waits for its own event.
        resettled = [job for source, job in now.jobs.items() if reloaded and before.jobs.get(source) != job]
        folders = {path.parent if path.name == IGNORE_FILE_NAME else path for path in changed}
        return [*resettled, *now.below(folders)]

    def _reload(self) -> Index | None:
        """None if the settings stay as they are."""
        before = self.index.scopes
        # Going on with the defaults would scatter outputs over folders that the config left out.
        for file in sorted({scope.config.file for scope in before.all if scope.config.file}):
            if not file.exists():
                self._listener.note(f"{shown_path(file)} is gone; its settings stay in force")
                return None
        if not all(map(os.path.lexists, self._request.paths)):  # one that is gone might be taken for a file
            return None
        try:
            index = Index(Scopes(self._request), reads_new_configs=True)
        except ConfigError as mistakes:
            before.awaited = set(mistakes.included_files)
            self._listener.config_mistakes(mistakes)
            self._listener.note(
                f"{shown_path(mistakes.file)} has mistakes; the previous settings stay in force"
            )
            return None
        if index.scopes.configs != before.configs:
            self._listener.note("the config changed; its new settings are in force")
        return index
