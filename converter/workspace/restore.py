"""Puts a version back. What is there is saved first, and the result is a version too."""

import os
import stat
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from converter.receipt import Receipt, Status, shown_path
from converter.workspace.build import build_source
from converter.workspace.claims import in_the_way, living_source
from converter.workspace.delivery import Delivery, describe_output
from converter.workspace.exports import State, leftover_pictures, make_link, named_pages, plan_exports
from converter.workspace.files import BuildError, OvertakenError, replace_file, write_new
from converter.workspace.history import Entry, History, Reason, Version, made_from
from converter.workspace.inputs import load_drawing
from converter.workspace.job import Job, Mode
from converter.workspace.locks import locked
from converter.workspace.names import is_drawing, is_markdown
from converter.workspace.states import (
    Present,
    converted,
    entry_of,
    find_version,
    holds,
    read_drawing,
    read_present,
    source_in,
)
from converter.workspace.survey import survey
from formats.diagnostics import error
from formats.drawio.stamps import HashedDocument
from formats.drawio.write import write_document


class Restoration(NamedTuple):
    restored: Version
    saved: Version | None  # holds the state before; None if nothing was there, or nothing changed
    version: Version | None  # None if there was nothing to change
    receipt: Receipt  # of the build that made the exports follow


def restore(job: Job, name: str, *, keep_source: bool) -> Restoration:
    """A refusal is a BuildError or an OvertakenError, and changes neither source nor drawing."""
    history = History(job.source)
    with locked(job.source):
        wanted = find_version(job.source, name)
        present = read_present(job)
        _refuse_what_is_not_ours(job, present, history)
        drawing, entry = (_arrangement_of if keep_source else _whole_of)(job, wanted, present)
        saved = version = None
        if (entry.source, entry.drawing) != (present.source, present.content):
            saved = _save(present, history)
            _put_back(job, present, entry, wanted)
            version = history.append(entry)
        receipt = _make_exports_follow(job, drawing, present.path, entry)
    losses = drawing.losses if drawing and version else ()  # the version's edits that the source overrules
    return Restoration(wanted, saved, version, replace(receipt, diagnostics=losses + receipt.diagnostics))


def _whole_of(job: Job, wanted: Version, present: Present) -> tuple[HashedDocument | None, Entry]:
    """What a restore replaced comes back even if it was damaged, so that every restore can be undone."""
    content = wanted.path.read_bytes()
    is_undoing = wanted.reason == Reason.BEFORE_RESTORE
    drawing = load_drawing(wanted.path, content).drawing if is_undoing else _drawing_of(job, wanted)
    source = _source_after_restoring(job, wanted, present)
    return drawing, Entry(
        Reason.RESTORE, content, wanted.content_hash, wanted.source_hash, source, wanted.version
    )


def _source_after_restoring(job: Job, wanted: Version, present: Present) -> bytes | None:
    """The whole file; of Markdown only the fences, as its prose is no part of a version's diagram."""
    source = source_in(wanted)
    if source is None and present.source is not None:
        message = f"version {wanted.version} has no source: this history never saw the one it was made from"
        fix = "bring back its arrangement with `--keep-source`"
        raise BuildError(error("restore.no-source", message, None, fix))
    if source is None or present.source is None or not is_markdown(job.source.name):
        return source
    from formats.markdown.splicing import with_fences_of

    encoding = job.options.encoding
    with suppress(UnicodeError):
        if (text := with_fences_of(source.decode(encoding), present.source.decode(encoding))) is not None:
            spliced = text.encode(encoding)  # which adds a byte-order mark, whether or not there was one
            return spliced if present.source.startswith(BOM_UTF8) else spliced.removeprefix(BOM_UTF8)
    message = f"the fences of version {wanted.version} cannot be put back without harm to the prose"
    fixes = (
        "close any fence that is open, and check the file's encoding",
        f"or copy them from `{shown_path(wanted.source or wanted.path)}`",
    )
    raise BuildError(error("restore.prose", message, None, *fixes))


def _arrangement_of(job: Job, wanted: Version, present: Present) -> tuple[HashedDocument, Entry]:
    if present.source is None:
        message = f"there is no source to keep: `{shown_path(job.source)}` is " + (
            "drawn by hand" if is_drawing(job.source) else "gone"
        )
        raise BuildError(error("restore.no-source", message, None, "leave out `--keep-source`"))
    drawing = converted(job, present.source, _drawing_of(job, wanted))
    content = write_document(drawing.document).encode()
    if present.content and present.drawing and present.drawing.content_hash == drawing.content_hash:
        content = present.content
    facts = (drawing.content_hash, made_from(drawing), present.source, wanted.version)
    return drawing, Entry(Reason.RESTORE, content, *facts)


def _drawing_of(job: Job, version: Version) -> HashedDocument:
    drawing = read_drawing(version.path)
    if not (drawing.stamps or is_drawing(job.source)):
        message = f"version {version.version} is a file that was in the way, not a drawing of this source"
        fix = f"copy `{shown_path(version.path)}` to a name of its own"
        raise BuildError(error("restore.not-generated", message, None, fix))
    return drawing


def _refuse_what_is_not_ours(job: Job, present: Present, history: History) -> None:
    """A damaged drawing may be replaced: that is what a restore is often for."""
    drawing = present.drawing
    if drawing is None or is_drawing(job.source):
        return
    owner = living_source(drawing, job.source.with_name(present.path.name))
    is_ours = owner in (None, job.source) and drawing.stamps
    if not (is_ours or any(each.content_hash == drawing.content_hash for each in history.newest_first())):
        fixes = ("rename it, and restore again",)
        raise BuildError(replace(in_the_way(present.path), fixes=fixes))


def _save(present: Present, history: History) -> Version | None:
    if present.source is None and present.content is None:
        return None
    newest = history.newest()
    if newest and holds(newest, present.source, present.content):
        return newest
    entry = entry_of(present, newest, Reason.BEFORE_RESTORE)
    was_edited = (
        newest and present.drawing and present.drawing.edited and entry.content_hash != newest.content_hash
    )
    return history.append(entry._replace(reason=Reason.HAND_EDIT) if was_edited else entry)


def _put_back(job: Job, present: Present, entry: Entry, wanted: Version) -> None:
    """Both files or neither. A linked source stays a link."""
    drawing = present.path.resolve() if present.path == job.source else present.path
    _put(drawing, entry.drawing, present.content, wanted.path if present.path == job.source else None)
    try:
        if entry.source is not None:
            _put(job.source.resolve(), entry.source, present.source, wanted.source)
    except BaseException:
        with suppress(OSError, OvertakenError):
            if present.content is None:
                drawing.unlink()
            else:
                replace_file(drawing, present.content, entry.drawing)
        raise


def _put(path: Path, content: bytes, present: bytes | None, private_as: Path | None) -> None:
    if present is None and private_as:
        write_new(path, content, permissions=stat.S_IMODE(private_as.stat().st_mode))
    elif content != present:
        replace_file(path, content, present)


def _make_exports_follow(job: Job, drawing: HashedDocument | None, path: Path, entry: Entry) -> Receipt:
    """By a build; and from the drawing alone if its source is broken or gone, as then a build makes none."""
    receipt = build_source(job, Mode()) if os.path.lexists(job.source) else Receipt(job.source, Status.BUILT)
    if (
        drawing is None
        or receipt.link
        or any(found.code == "output.collision" for found in receipt.diagnostics)
    ):
        return receipt
    [around] = survey([job])
    pages = named_pages(drawing.pages.values())
    link, _ = make_link(drawing.document, around.stem, job.options.export.link)
    delivery = Delivery(job, Mode(), [describe_output("drawio", path, entry.drawing)])
    for export in plan_exports(drawing, pages, job.options.export, around, link):
        if export.state is not State.FOREIGN:
            delivery.put_export(export)
    for leftover in leftover_pictures(drawing, pages, around):
        delivery.retire(*leftover)
    found = (*receipt.diagnostics, *delivery.diagnostics)
    return replace(receipt, diagnostics=found, outputs=tuple(delivery.outputs), link=link)
