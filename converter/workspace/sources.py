"""Finds the sources that a request stands for."""

import os
import re
from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf
from operator import attrgetter
from pathlib import Path
from typing import Final

from converter.workspace.claims import has_baselines
from converter.workspace.files import BuildError, read_output
from converter.workspace.history import STATE_FOLDER
from converter.workspace.inputs import load_bytes, load_hand_drawn
from converter.workspace.job import Job
from converter.workspace.names import UNSTAMPABLE, folded, is_markdown, output_stem, stamped_stem
from converter.workspace.patterns import (
    IGNORE_FILE_NAME,
    IgnoreFiles,
    folder_text,
    ignore_files_above,
    is_ignored,
    read_ignore_file,
)
from converter.workspace.scopes import Scope, Scopes
from converter.workspace.settings import CONFIG_NAME, ConfigError, Request
from converter.workspace.survey import MARK_SUFFIX, history_names, list_folder, read_mark
from formats.diagnostics import counted
from formats.drawio.stamps import STAMP_KEY, NewerFormatError, parse_fields
from formats.drawio.write import legal_text
from formats.readers import DRAWING_SUFFIX, SOURCE_SUFFIXES, may_be_other_content

_SOURCE_SUFFIXES: Final = tuple(sorted(SOURCE_SUFFIXES))
SCANNED_SUFFIXES: Final = (*_SOURCE_SUFFIXES, DRAWING_SUFFIX)

_STAMP: Final = re.compile(STAMP_KEY.encode() + rb'="(v[0-9]+ from=[ !#-~]*)"')
_MAX_HINTED_PATTERNS: Final = 3
_MAX_UNASKED_ENTRIES: Final = 10_000  # the working folder may be a whole disk


@dataclass(slots=True)
class Found:
    scopes: Scopes
    jobs: dict[Path, Job] = field(default_factory=dict)  # by source, in the order of the paths, then by name
    orphans: dict[Path, Job] = field(default_factory=dict)  # generated drawings with no source beside them
    unasked: dict[Path, Job] = field(default_factory=dict)  # Markdown and Compose that no `include` names
    outs: set[Path] = field(default_factory=set)
    is_scanned: dict[Path, bool] = field(default_factory=dict)  # for each folder that was met
    unreadable: dict[Path, OSError] = field(default_factory=dict)  # folders
    unread_rules: dict[Path, OSError] = field(default_factory=dict)  # by the folder of the ignore file
    scope_of: dict[Path, Scope] = field(default_factory=dict)  # for each folder that was scanned
    mirrors: dict[tuple[Path, Path], None] = field(default_factory=dict)  # each root with its output folder
    sourceless: list[Path] = field(default_factory=list)  # drawings where outputs go, even if git-ignored
    with_history: list[Path] = field(default_factory=list)  # folders
    asked_for: Container[Path] = ()  # the sources of the request itself
    is_torn: bool = False  # a folder moved during the scan
    is_swept: bool = False  # of what killed processes left
    entries_left: float = inf

    def may_look_at(self, entry_count: int) -> bool:
        self.entries_left -= entry_count
        return self.entries_left >= 0

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        """A job leaves its scan behind when it is sent to a worker."""
        return type(None), ()


def find_sources(scopes: Scopes, *, reads_new_configs: bool = True) -> Found:
    """A folder with a config of its own follows that one; a broken one raises ConfigError."""
    finder = _Finder(scopes, reads_new_configs)
    for scope in scopes.all:
        finder.take(scope)
    finder.found.asked_for = finder.found.jobs
    return finder.found


def scan_around(found: Found) -> Found:
    """Also what a build without a PATH would scan, as a source may have come from anywhere in that.

    Where that is too much to look through, only the folders of the named files are added.
    """
    scopes = found.scopes
    projects = {each.start: each for scope in scopes.all for each in _project_of(scope, scopes)}
    if all(start in found.scope_of for start in projects):
        return found
    finder = _Finder(scopes, reads_new_configs=False)
    for scope in scopes.all:
        finder.take(scope)
    homes = {scope.start.parent: scope for scope in scopes.all if not scope.start.is_dir()}
    for home, scope in homes.items():
        finder.take_folder_alone(scope, home)
    if not all(scope.config.file for scope in scopes.all):
        finder.found.entries_left = _MAX_UNASKED_ENTRIES
    for scope in projects.values():
        finder.take(scope)
    finder.found.asked_for = found.jobs
    finder.found.entries_left = max(finder.found.entries_left, _MAX_UNASKED_ENTRIES)
    return finder.found


def scan_unasked(folder: Path) -> list[Job]:
    """What a build of that folder would take, as far as a short look and sound configs tell."""
    jobs: dict[Path, Job] = {}
    with suppress(ConfigError):
        scopes = Scopes(Request((folder,)))
        finder = _Finder(scopes, reads_new_configs=True)
        jobs, finder.found.entries_left = finder.found.jobs, _MAX_UNASKED_ENTRIES
        for scope in scopes.all:
            finder.take(scope)
    return list(jobs.values())


def unasked_hint(found: Found) -> str | None:
    """One line on the Compose files that the scan left, and the Markdown files that seem to have a fence."""
    left = [job for source, job in found.unasked.items() if source not in found.jobs]
    things, patterns = [], []
    if markdown_count := sum(_may_hold_fences(job) for job in left if is_markdown(job.source.name)):
        things.append(f"{counted(markdown_count, 'Markdown file')} with Mermaid fences")
        patterns.append("*.md")
    if compose := [job.source.name for job in left if not is_markdown(job.source.name)]:
        things.append(counted(len(compose), "Compose file"))
        patterns += list(dict.fromkeys(map(_pattern_for_compose, compose)))[:_MAX_HINTED_PATTERNS]
    options = " ".join(f'--include "{pattern}"' for pattern in patterns)
    how = f"use {options}, or `include` in the config"
    return f"hint: left out {' and '.join(things)}; to build such files, {how}" if things else None


def _pattern_for_compose(name: str) -> str:
    """People copy it into a shell, so it has only harmless characters."""
    return "*compose*.y*ml" if "compose" in name else re.sub(r"[^\w.-]+", "*", name)


def _may_hold_fences(job: Job) -> bool:
    from formats.markdown.fences import may_hold_fences

    try:
        return may_hold_fences(load_bytes(job).decode(job.options.encoding, "replace"))
    except (OSError, BuildError):  # it is no source, so nothing is wrong
        return False


def stamped_source_name(drawing: Path) -> str | None:
    """The name of the source that a file says it was generated from. None if in doubt."""
    try:
        content = read_output(drawing) or b""
        if stamp := _STAMP.search(content):
            name = parse_fields(stamp[1].decode()).get("from", "")
        else:  # the editor may have saved it compressed
            loaded = None if b"<mxCell" in content else load_hand_drawn(drawing, content).drawing
            name = loaded.stamps[0].source_name if loaded and loaded.stamps else ""
    except (OSError, BuildError, NewerFormatError):
        return None
    if not name.lower().endswith(_SOURCE_SUFFIXES) or Path(name).name != name:
        return None
    return _in_full(name, drawing) if UNSTAMPABLE in name else name


def _in_full(name: str, drawing: Path) -> str:
    """With the characters that a stamp cannot hold, as far as the files around tell."""
    known = (*list_folder(drawing.parent), *sorted(history_names(drawing.parent)))
    guess = drawing.stem + Path(name).suffix if stamped_stem(name) == stamped_stem(drawing.name) else name
    return next((each for each in known if legal_text(each) == name), guess)


def source_of(file: Path) -> Path:
    """The source beside a generated drawing; for any other file, the file itself."""
    if _names_drawing(file.name):
        names = sorted(each.name for each in file.parent.iterdir())
        if source_name := _maker_among(names, file):
            return file.with_name(source_name)
        source_name = _sources_by_stem(name for name in names if not is_markdown(name)).get(_stem(file.name))
        if source_name and _is_generated(file, has_source=True):
            return file.with_name(source_name)
    return file


def _project_of(scope: Scope, scopes: Scopes) -> list[Scope]:
    config = scope.config
    starts = [folder.path for folder in config.folders] or [
        config.general.path if config.file else Path.cwd()
    ]
    is_inside = any(scope.start.is_relative_to(start) for start in starts)
    return [scopes.under(config, start) for start in (starts if is_inside else [scope.root])]


class _Finder:
    def __init__(self, scopes: Scopes, reads_new_configs: bool) -> None:
        self._scopes = scopes
        self._reads_new_configs = reads_new_configs
        self._adopting: set[tuple[Path, str]] = set()  # stems whose stamps may still have a former name
        self.found = Found(scopes, outs={scope.out for scope in scopes.all if scope.out})

    def take(self, scope: Scope) -> None:
        if scope.start.is_dir():
            self._scan(scope)
        elif os.path.lexists(scope.start) and not self._is_config(scope.start):
            job = replace(scope.named_job(source_of(scope.start)), found=self.found)
            self.found.jobs[job.source] = job

    def take_folder_alone(self, scope: Scope, folder: Path) -> None:
        list(self._scan_folder(scope, folder, ignore_files_above(folder)))

    def _is_config(self, file: Path) -> bool:
        return file.name == CONFIG_NAME or file in self._scopes.configs

    def _scan(self, scope: Scope) -> None:
        if scope.out:
            self.found.outs.add(scope.out)
        waiting = [(scope.start, ignore_files_above(scope.start))]
        while waiting and self.found.entries_left >= 0:
            waiting += reversed(list(self._scan_folder(scope, *waiting.pop())))

    def _scan_folder(
        self, scope: Scope, folder: Path, ignore_files: IgnoreFiles
    ) -> Iterator[tuple[Path, IgnoreFiles]]:
        """Takes the folder's files, and yields the folders to scan next."""
        entries = self._entries(folder)
        self.found.is_scanned[folder] = True
        if CONFIG_NAME in entries and self._hand_over(scope, folder):
            return
        is_first_visit = self._note_folder(scope, folder, entries)
        if IGNORE_FILE_NAME in entries:
            own = read_ignore_file(folder / IGNORE_FILE_NAME, folder, self.found.unread_rules)
            ignore_files = own + ignore_files
        prefix = folder_text(folder)
        present = _sources_by_stem(entries)
        taken = {
            name
            for name in entries
            if name.lower().endswith(_SOURCE_SUFFIXES) and scope.takes(prefix + name, ignore_files)
        }
        sources = _sources_by_stem(sorted(taken))
        for name, entry in entries.items():
            if name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                inner, text = folder / name, f"{prefix}{name}/"
                if inner in self.found.outs or scope.excludes(text) or is_ignored(ignore_files, text):
                    self.found.is_scanned.setdefault(inner, False)
                elif any(inner == other.path for other in scope.config.folders):
                    self._scan(self._scopes.under(scope.config, inner))
                else:
                    yield inner, ignore_files
            elif name in taken:
                self._take_scanned(scope, folder / name, prefix + name, has_source=False)
            elif name.lower().endswith(_SOURCE_SUFFIXES):
                text = prefix + name
                if not (scope.excludes(text) or is_ignored(ignore_files, text)) and scope.needs_naming(text):
                    self.found.unasked[folder / name] = scope.named_job(folder / name)
            elif _names_drawing(name):
                source = sources.get(_stem(name))
                if source and not scope.out and not may_be_other_content(source[source.rindex(".") :]):
                    continue  # a Mermaid file always claims the name, so the drawing need not be read
                text = prefix + name
                if scope.excludes(text):
                    continue
                if not source and _stem(name) in present and _maker_among(entries, folder / name):
                    continue  # its source is there, and is built only by name
                if is_first_visit and not (source or scope.out):
                    self.found.sourceless.append(folder / name)
                if scope.includes(text) and not is_ignored(ignore_files, text):
                    self._take_scanned(scope, folder / name, text, has_source=source is not None)

    def _note_folder(self, scope: Scope, folder: Path, entries: Collection[str]) -> bool:
        """False if it was scanned before."""
        if scope.out:
            self.found.mirrors[scope.root, scope.out] = None
        if folder in self.found.scope_of:
            return False
        self.found.scope_of[folder] = scope
        self.found.may_look_at(len(entries))
        marks = (read_mark(folder / name) for name in entries if name.endswith(MARK_SUFFIX))
        self._adopting.update((folder, _stem(mark[0].name)) for mark in marks if mark)
        if STATE_FOLDER in entries:
            self.found.with_history.append(folder)
        return True

    def _take_scanned(self, scope: Scope, file: Path, text: str, *, has_source: bool) -> None:
        if self._is_config(file):
            return
        jobs = self.found.jobs
        if _names_drawing(text) and _is_generated(file, has_source=has_source or self._is_adopting(file)):
            if has_source:
                return
            jobs = self.found.orphans
        job = Job(
            file, scope.root, scope.out, scope.options_for(text), named=False, found=self.found, scope=scope
        )
        jobs.setdefault(file, job)

    def _is_adopting(self, file: Path) -> bool:
        return bool(self._adopting) and (file.parent, _stem(file.name)) in self._adopting

    def _entries(self, folder: Path) -> dict[str, os.DirEntry[str]]:
        try:
            with os.scandir(folder) as entries:
                return {entry.name: entry for entry in sorted(entries, key=attrgetter("name"))}
        except (FileNotFoundError, NotADirectoryError):  # it went while we were looking
            self.found.is_torn = True
            return {}
        except OSError as failure:
            self.found.unreadable[folder] = failure
            return {}

    def _hand_over(self, scope: Scope, folder: Path) -> bool:
        """So that a source gets the same settings whether it is named or found from further up."""
        file = folder / CONFIG_NAME
        if scope.request.config_file or file == scope.config.file:
            return False
        if not (file in self._scopes.configs or self._reads_new_configs):
            return False
        for inner in self._scopes.at(folder):
            self._scan(replace(inner, root=scope.root) if scope.request.out else inner)
        return True


def _maker_among(names: Container[str], drawing: Path) -> str | None:
    name = stamped_source_name(drawing)
    return name if name and name in names and _stem(name) == _stem(drawing.name) else None


def _names_drawing(name: str) -> bool:
    return name.lower().endswith(DRAWING_SUFFIX)


def _stem(name: str) -> str:
    return folded(output_stem(name))


def _sources_by_stem(names: Iterable[str]) -> dict[str, str]:
    return {_stem(name): name for name in names if name.lower().endswith(_SOURCE_SUFFIXES)}


def _is_generated(drawing: Path, *, has_source: bool) -> bool:
    """A copy that a person gave another name is theirs. If in doubt it is not, and its build says why."""
    name = stamped_source_name(drawing)
    if name is None:
        return has_source and _has_baselines(drawing)
    return has_source or _stem(name) == _stem(drawing.name)


def _has_baselines(drawing: Path) -> bool:
    """These still tell a generated file whose stamps were lost."""
    try:
        loaded = load_hand_drawn(drawing, read_output(drawing) or b"").drawing
    except (OSError, BuildError):
        return False
    return loaded is not None and any(map(has_baselines, loaded.document.pages))
