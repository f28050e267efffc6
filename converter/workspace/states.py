"""The states that the commands about versions work on: a version, or what is on the disk now."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from converter.plan import Source
from converter.receipt import shown_path
from converter.workspace.files import BuildError, read_output
from converter.workspace.history import Entry, History, Reason, Version, made_from
from converter.workspace.inputs import in_other_file, is_oversized, load_bytes, load_drawing, load_reading
from converter.workspace.job import Job
from converter.workspace.names import drawing_name, is_drawing
from converter.workspace.survey import survey
from formats.diagnostics import Diagnostic, error, has_errors, spelling_fixes
from formats.drawio.stamps import HashedDocument, bytes_hash
from formats.drawio.write import legal_text, write_document


class Present(NamedTuple):
    """A source and its drawing as they are on the disk; either may be missing."""

    source: bytes | None  # None also for a hand-drawn file
    path: Path  # of the drawing
    content: bytes | None
    drawing: HashedDocument | None  # None also if it is damaged


def read_present(job: Job) -> Present:
    content = _load_whole(job) if os.path.lexists(job.source) else None
    if is_drawing(job.source):
        source, path = None, job.source
    else:
        [around] = survey([job])
        source, path = content, around.path_of(drawing_name(around.stem))
        content = read_output(path)
    return Present(source, path, content, None if content is None else load_drawing(path, content).drawing)


def holds(version: Version, source: bytes | None, content: bytes | None) -> bool:
    """Whether a version has these very bytes, a rename aside. What is None need not be held."""
    name = version.path.parent.parent.name  # a history is named after its source
    held = read_output(version.path)
    return source in (None, source_in(version)) and (
        content in (None, held) or (held is not None and content == restamped(version.path, held, name))
    )


def restamped(path: Path, content: bytes, source_name: str) -> bytes | None:
    """What a build makes of a drawing that only has a former name of its source in its stamps."""
    drawing = load_drawing(path, content).drawing
    if drawing is None:
        return None
    pages = [
        (page.stamped(page.stamp._replace(source_name=legal_text(source_name))) if page.stamp else page).page
        for page in drawing.pages.values()
    ]
    return write_document(replace(drawing.document, pages=pages)).encode()


def source_in(version: Version) -> bytes | None:
    return read_output(version.source) if version.source else None


def entry_of(present: Present, newest: Version | None, reason: Reason) -> Entry:
    """The present as a version. A source without a drawing goes with the newest version's."""
    if present.content is None:
        content = read_output(newest.path) if newest else None
        return Entry(reason, content or b"", newest.content_hash if newest else "", "", present.source)
    drawing = present.drawing
    if drawing is None:
        return Entry(reason, present.content, bytes_hash(present.content), "", present.source)
    is_built = newest and newest.source_hash == made_from(drawing) and source_in(newest) == present.source
    source_hash = made_from(drawing) if is_built else ""
    return Entry(reason, present.content, drawing.content_hash, source_hash, present.source)


def find_version(source: Path, name: str) -> Version:
    history = History(source)
    if version := history.find(name):
        return version
    known = list(history.newest_first())
    shown = shown_path(source)
    if not known:
        raise no_versions(source)
    was_pruned = name.isascii() and name.isdecimal() and len(name) < 10 and 0 < int(name) < known[0].version
    message = (
        f"version {name} of `{shown}` is no longer kept"
        if was_pruned
        else f"`{shown}` has no version `{name}`"
    )
    fixes = spelling_fixes(name, (each.label for each in known if each.label))
    raise BuildError(error("version.unknown", message, None, *fixes, "`drawd history` lists the versions"))


def no_versions(source: Path) -> BuildError:
    fix = "`drawd build` records the first"
    if is_drawing(source) and source.is_file():
        drawing = load_drawing(source, source.read_bytes()).drawing
        if drawing and drawing.stamps:
            fix = f"if it is an output of `{drawing.stamps[0].source_name}`, name that source"
    return BuildError(error("version.none", f"`{shown_path(source)}` has no versions", None, fix))


def read_drawing(path: Path) -> HashedDocument:
    drawing, damage, _ = load_drawing(path, path.read_bytes())
    if drawing is None:
        raise BuildError(*(in_other_file(found, path) for found in damage))
    return drawing


def converted(job: Job, source: bytes, previous: HashedDocument | None) -> HashedDocument:
    """What a build would draw. Raises BuildError if any page fails."""
    from converter.pipeline import convert

    reading = load_reading(job, source)
    if reading.unrecognised:
        raise BuildError(*reading.diagnostics)
    conversion = convert(Source(job.source.name, reading), previous, job.options)
    if conversion.drawing is None or has_errors(conversion.diagnostics):
        raise BuildError(*conversion.diagnostics)
    return conversion.drawing


def present_drawing(job: Job) -> tuple[HashedDocument, tuple[Diagnostic, ...]]:
    """With the source as it is now, built or not; if that fails, the file as it is, and why."""
    present = read_present(job)
    if present.source is None or (present.content is not None and present.drawing is None):
        return read_drawing(present.path), ()
    try:
        return converted(job, present.source, present.drawing), ()
    except BuildError as failure:
        if present.drawing is None:
            raise
        return present.drawing, failure.diagnostics


def _load_whole(job: Job) -> bytes:
    """Also past the size limit, since what is replaced must be saved."""
    content = load_bytes(job)
    return job.source.read_bytes() if is_oversized(job, content) else content
