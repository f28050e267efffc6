"""What a path has to do with the watched sources."""

from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Final

from converter.workspace.export_kinds import EXPORT_SUFFIXES
from converter.workspace.job import Job
from converter.workspace.names import (
    drawing_name,
    folded,
    is_drawing,
    is_markdown,
    output_folder,
    output_stem,
)
from converter.workspace.older_buffers import former_names
from converter.workspace.patterns import IGNORE_FILE_NAME, folder_text
from converter.workspace.scopes import Scopes
from converter.workspace.settings import CONFIG_NAME
from converter.workspace.sources import SCANNED_SUFFIXES, find_sources

_HIDDEN: Final = "."
_OUTPUT_SUFFIXES: Final = (drawing_name(""), *EXPORT_SUFFIXES)
_SUFFIXES: Final = (*SCANNED_SUFFIXES, *EXPORT_SUFFIXES)


class Index:
    """The result of one scan. Raises ConfigError as `find_sources` does."""

    def __init__(self, scopes: Scopes, *, reads_new_configs: bool) -> None:
        self.scopes = scopes
        self.found = find_sources(scopes, reads_new_configs=reads_new_configs)
        self.jobs = self.found.jobs
        self._outs = self.found.outs
        self._named = {*(scope.start for scope in scopes.all), *scopes.setting_files}
        self._jobs_by_claim: dict[Path, dict[str, list[Job]]] = defaultdict(lambda: defaultdict(list))
        for job in self.jobs.values():
            self._jobs_by_claim[output_folder(job)][folded(output_stem(job.source.name))].append(job)
        self.folders = self._folders_to_watch()
        # Where looking starts. What is missing may come back as a file or as a folder.
        self.roots = {*self.folders, *self._outs, *(p if p.is_dir() else p.parent for p in self._named)}
        self.extent = (self.roots, self.found.is_scanned)  # equal if the same folders are looked at
        self._names = {IGNORE_FILE_NAME, CONFIG_NAME, *(path.name for path in self._named)}

    def may_matter(self, file_name: str) -> bool:
        """A quick first sieve."""
        return file_name.lower().endswith(_SUFFIXES) or file_name in self._names

    def enters(self, folder: Path) -> bool:
        """Whether sources, configs or outputs may lie right in it."""
        if folder in self.roots or self.would_scan(folder):
            return True
        return _is_covered(folder, self._outs)

    def contains(self, path: Path) -> bool:
        """Whether a build may read there."""
        return any(path.is_relative_to(scope.root) for scope in self.scopes.all)

    def matters(self, path: Path, is_folder: bool) -> bool:
        """Whether a change there could change the sources or their outputs."""
        if path in self.jobs or path in self._named:
            return True
        if is_folder:
            return self.enters(path)
        if path.name == IGNORE_FILE_NAME:
            return self.would_scan(path.parent)
        if path.name == CONFIG_NAME and path.parent in self.folders:
            return True
        scope = self.found.scope_of.get(path.parent)
        if scope and is_markdown(path.name) and not scope.includes(path.as_posix()):
            return False
        if is_drawing(path) and any(path.is_relative_to(out) for out in self._outs):
            return True
        return any(self.owners(path)) or (
            path.name.lower().endswith(SCANNED_SUFFIXES) and self.would_scan(path, is_folder=False)
        )

    def owners(self, output: Path) -> Iterator[Job]:
        """The jobs that may write this file: `x.y.svg` is a picture of `x.y`, or a page of `x`."""
        if folded(output.name).endswith(_OUTPUT_SUFFIXES) and (
            claims := self._jobs_by_claim.get(output.parent)
        ):
            stem = folded(output.name)
            while stem := stem.rpartition(".")[0]:
                yield from claims.get(stem, ())

    def former_owners(self, paths: Set[Path]) -> list[Job]:
        """The jobs whose drawing was one of these before a rename. An open editor may save it there again."""
        strays = {path for path in paths if is_drawing(path) and not any(self.owners(path)) and path.exists()}
        jobs = self.jobs.values() if strays else ()
        return [job for job in jobs if not strays.isdisjoint(former_names(job.source))]

    def rivals(self, job: Job) -> list[Job]:
        """The jobs that want the outputs of this one, itself among them if it is still a job."""
        return self._jobs_by_claim.get(output_folder(job), {}).get(folded(output_stem(job.source.name)), [])

    def below(self, folders: Set[Path]) -> Iterator[Job]:
        """The jobs whose source or outputs lie in one of these, however deep."""

        @cache
        def is_inside(folder: Path) -> bool:
            return folder in folders or not folders.isdisjoint(folder.parents)

        for outputs, claims in self._jobs_by_claim.items():
            for jobs in claims.values():
                yield from (job for job in jobs if is_inside(outputs) or is_inside(job.source.parent))

    def would_scan(self, path: Path, *, is_folder: bool = True) -> bool:
        """A new folder that is not excluded counts as scanned until the next scan says otherwise."""
        for step in chain([path], path.parents):
            if step in self.found.is_scanned:
                scope = self.found.scope_of.get(step) if is_folder and step != path else None
                return self.found.is_scanned[step] and not (scope and scope.excludes(folder_text(path)))
            if step.name.startswith(_HIDDEN):
                return False
        return False

    def _folders_to_watch(self) -> dict[Path, bool]:
        """To whether all below is watched too. Without overlaps, which would report each change twice."""
        files = self.scopes.setting_files | {
            scope.start for scope in self.scopes.all if scope.start.is_file()
        }
        trees = (self._named - files) | self._outs
        outermost = {tree: True for tree in sorted(trees) if not _is_covered(tree, trees - {tree})}
        return {
            file.parent: False for file in sorted(files) if not _is_covered(file.parent, trees)
        } | outermost


def _is_covered(folder: Path, trees: Set[Path]) -> bool:
    """A hidden folder needs a watch of its own, because looking passes over it."""
    for step in (folder, *folder.parents):
        if step in trees:
            return True
        if step.name.startswith(_HIDDEN):
            return False
    return False
