"""Finds the sources that a request stands for."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final

from converter.workspace.job import Job
from converter.workspace.patterns import (
    IGNORE_FILE_NAME,
    IgnoreFiles,
    folder_text,
    ignore_files_above,
    is_ignored,
    read_ignore_file,
)
from converter.workspace.scopes import Scope, Scopes
from converter.workspace.settings import CONFIG_NAME, Request
from formats.readers import DRAWING_SUFFIX, SOURCE_SUFFIXES

_COMPOSE_NAME: Final = re.compile(r"(docker-)?compose(\..+)?\.ya?ml", re.IGNORECASE)


class Sources:
    """Raises ConfigError, here or in `find`, on meeting a broken config."""

    def __init__(self, request: Request) -> None:
        self.scopes = Scopes(request)
        self.unreadable: dict[Path, OSError] = {}

    def find(self, enters: Callable[[Path], bool] = lambda folder: True) -> list[Job]:
        self.unreadable = {}
        jobs: dict[Path, Job] = {}
        for scope in self.scopes.all:
            if scope.start.is_dir():
                for job in self._scan(scope, scope.start, ignore_files_above(scope.start)):
                    jobs.setdefault(job.source, job)
            elif scope.start.name != CONFIG_NAME:
                jobs[scope.start] = Job(
                    scope.start, scope.root, scope.out, scope.options_for(scope.start.as_posix()), True
                )
        return list(jobs.values())

    def _scan(self, scope: Scope, folder: Path, ignore_files: IgnoreFiles) -> Iterator[Job]:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        stems = {
            os.path.splitext(e.name)[0]
            for e in entries
            if os.path.splitext(e.name)[1].lower() in SOURCE_SUFFIXES
        }
        for entry in entries:
            stem, suffix = os.path.splitext(entry.name)
            path = folder / entry.name
            if entry.name.startswith(".") or entry.name == CONFIG_NAME or path == scope.out:
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from self._scan(scope, path, ignore_files)
            elif suffix.lower() in SOURCE_SUFFIXES or (
                suffix.lower() == DRAWING_SUFFIX and stem not in stems
            ):
                yield Job(path, scope.root, scope.out, scope.options_for(path.as_posix()), False)
