"""Outputs whose source is gone. A file counts only if its stamp says that drawd made it under this name."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from converter.options import Options
from converter.workspace.build import prepare
from converter.workspace.claims import source_names
from converter.workspace.export_kinds import EXPORT_SUFFIXES
from converter.workspace.export_stamps import find_stamp
from converter.workspace.exports import owner_hash
from converter.workspace.files import BuildError, OvertakenError, read_output
from converter.workspace.history import Entry, History, Reason, Version, made_from, sources_with_history
from converter.workspace.inputs import load_drawing
from converter.workspace.job import Job, Mode
from converter.workspace.last_build import recall, remember
from converter.workspace.locks import locked
from converter.workspace.names import (
    drawing_name,
    folded,
    is_drawing,
    is_markdown,
    output_folder,
    output_stem,
)
from converter.workspace.scopes import Scopes
from converter.workspace.settings import Request
from converter.workspace.sources import Found, find_sources
from formats.drawio.stamps import HashedDocument, NewerFormatError
from formats.drawio.write import legal_text
from formats.readers import SOURCE_SUFFIXES


class Mirror(NamedTuple):
    """An output folder, and the folder of sources that it mirrors."""

    root: Path
    out: Path
    is_configured: bool = False  # else `--out` gave it
    is_recalled: bool = False  # from an earlier build, so it may hold the outputs of other folders too


class Orphan(NamedTuple):
    source: Path  # which is gone
    files: list[Path]  # the drawing first, if it is still there
    is_edited: bool
    mirror: Mirror | None


class Cleaned(NamedTuple):
    version: Version | None  # holds the drawing
    places: list[Path]  # where each file is now


def find_orphans(scopes: Scopes) -> tuple[list[Orphan], Found]:
    """Not those that the next build will take along to a renamed source."""
    found = find_sources(scopes)
    orphans = list(_Search(scopes, found).orphans())
    jobs = list(found.jobs.values()) if orphans else []
    renamed = {around.adoption.former for around in prepare(jobs, Mode(write=False)) if around.adoption}
    return [orphan for orphan in orphans if orphan.source not in renamed], found


def remove(orphan: Orphan) -> Cleaned:
    """Each file is in the history, and on the disk, before it goes."""
    history = History(orphan.source)
    version, places = None, []
    with locked(orphan.source):
        if os.path.lexists(orphan.source):
            raise OvertakenError(orphan.source)
        contents = {file: file.read_bytes() for file in orphan.files}
        for file, content in contents.items():
            drawing = load_drawing(file, content).drawing if is_drawing(file) else None
            if drawing:
                source_hash = made_from(drawing)
                source = history.source_with(source_hash)
                version = history.append(
                    Entry(Reason.CLEANED, content, drawing.content_hash, source_hash, source)
                )
            places.append(version.path if drawing and version else history.keep(file.name, content))
        mirror = orphan.mirror
        if mirror and not mirror.is_configured and recall(orphan.source).out != mirror.out:
            remember(
                Job(orphan.source, mirror.root, mirror.out, Options(), named=True), Request(out=mirror.out)
            )
        for file, content in reversed(contents.items()):
            if read_output(file) != content:
                raise OvertakenError(file)
            file.unlink()
    return Cleaned(version, places)


class _Search:
    def __init__(self, scopes: Scopes, found: Found) -> None:
        self._starts = [scope.start for scope in scopes.all]
        self._scanned = [folder for folder, is_scanned in found.is_scanned.items() if is_scanned]
        self._names = cache(_file_names)
        self._drawing = cache(_generated_drawing)
        self._living_stems = cache(self._find_living_stems)
        self._mirrors = _mirrors(scopes, found, self._scanned)
        self._claimed: set[tuple[Path, str]] = set()
        self._unbuilt: set[str] = (
            set()
        )  # such a source was moved, or built with an `--out` that we do not know
        for job in found.jobs.values():
            if not is_drawing(job.source):
                stem = output_stem(job.source.name)
                self._claimed.add((output_folder(job), folded(stem)))
                if not (recall(job.source).out or (output_folder(job) / drawing_name(stem)).exists()):
                    self._unbuilt.add(folded(stem))

    def orphans(self) -> Iterator[Orphan]:
        below_outs = (folder for mirror in self._mirrors for folder in _folders_below(mirror.out))
        for folder in sorted({*self._scanned, *below_outs}):
            homes: dict[Path, Mirror | None] = {}
            for mirror in self._mirrors:
                if folder.is_relative_to(mirror.out):
                    homes.setdefault(mirror.root / folder.relative_to(mirror.out), mirror)
            homes.setdefault(folder, None)
            for stem, files in self._unclaimed(folder, list(homes)).items():
                orphan = self._orphan(stem, files, homes)
                if orphan and any(orphan.source.is_relative_to(start) for start in self._starts):
                    yield orphan

    def _unclaimed(self, folder: Path, homes: list[Path]) -> dict[str, list[Path]]:
        def is_living(stem: str) -> bool:
            claimed = (folder, stem) in self._claimed or stem in self._unbuilt
            return claimed or any(stem in self._living_stems(home, folder) for home in homes)

        groups: defaultdict[str, list[Path]] = defaultdict(list)
        for name in self._names(folder):
            file, stem = folder / name, folded(output_stem(name))
            if is_drawing(file):
                if not is_living(stem) and self._drawing(file):
                    groups[stem].insert(0, file)
            elif folded(name).endswith(EXPORT_SUFFIXES):
                parts = stem.split(".")
                stems = (".".join(parts[:count]) for count in range(1, len(parts) + 1))
                if owner := _owner_among([each for each in stems if not is_living(each)], file):
                    groups[owner].append(file)
        return groups

    def _orphan(self, stem: str, files: list[Path], homes: dict[Path, Mirror | None]) -> Orphan | None:
        drawing = self._drawing(files[0]) if is_drawing(files[0]) else None
        names = list(source_names(drawing, files[0]).values()) if drawing else []
        is_edited = drawing is not None and drawing.edited
        for home, mirror in homes.items():
            for source in sources_with_history(home):
                if source.name in names or (not names and folded(output_stem(source.name)) == stem):
                    return Orphan(source, files, is_edited, mirror)
        home, mirror = next(iter(homes.items()))
        if mirror and mirror.is_recalled:
            return None
        name = Path(min(names, default=drawing_name(stem))).name
        return Orphan(home / name, files, is_edited, mirror)

    def _find_living_stems(self, home: Path, outputs: Path) -> set[str]:
        """Of its sources, whether or not a scan takes them, and of the drawings that are a person's."""
        files = (home / name for name in self._names(home))
        return {
            folded(output_stem(file.name))
            for file in files
            if (file.suffix.lower() in SOURCE_SUFFIXES and not self._is_mere_prose(file, outputs))
            or (is_drawing(file) and not self._drawing(file))
        }

    def _is_mere_prose(self, file: Path, outputs: Path) -> bool:
        """Whether it is Markdown that only shares its name with the drawing of another source."""
        path = outputs / drawing_name(output_stem(file.name))
        drawing = self._drawing(path) if is_markdown(file.name) else None
        return drawing is not None and folded(legal_text(file.name)) not in source_names(drawing, path)


def _mirrors(scopes: Scopes, found: Found, scanned: list[Path]) -> list[Mirror]:
    is_configured = scopes.request.out is None
    places = [(scope.root, scope.out) for scope in scopes.all if scope.start.is_dir()]
    places += ((job.root, job.out) for job in found.jobs.values())
    for config in scopes.configs.values():  # folders may share an output folder
        starts = [folder.path for folder in config.folders] or [config.general.path]
        places += ((each.root, each.out) for each in (scopes.under(config, start) for start in starts))
    recalled = (recall(source) for folder in scanned for source in sources_with_history(folder))
    mirrors = [Mirror(root, out, is_configured) for root, out in places if out]
    mirrors += (Mirror(last.root, last.out, is_recalled=True) for last in recalled if last.root and last.out)
    return list(dict.fromkeys(mirrors))


def _generated_drawing(file: Path) -> HashedDocument | None:
    """None for a person's file, their copy of an output included, and if in doubt."""
    with suppress(OSError, BuildError):
        drawing = load_drawing(file, read_output(file) or b"").drawing
        if drawing and source_names(drawing, file):
            return drawing
    return None


def _owner_among(stems: list[str], export: Path) -> str | None:
    with suppress(OSError, BuildError, NewerFormatError):
        if stems and (found := find_stamp(read_output(export) or b"")):
            return next((stem for stem in stems if owner_hash(stem, export.name) == found.stamp.owner), None)
    return None


def _file_names(folder: Path) -> list[str]:
    """Raises OSError for a folder that cannot be read, whose sources may well be there."""
    try:
        return sorted(entry.name for entry in folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []


def _folders_below(top: Path) -> Iterator[Path]:
    for parent, folders, _ in os.walk(top):
        folders[:] = (name for name in folders if not name.startswith("."))
        yield Path(parent)
