"""Takes what a person changed in an editable picture into the drawing, as a hand edit."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Final

from converter.export.editable import completed
from converter.receipt import shown_path
from converter.workspace.claims import Previous
from converter.workspace.delivery import Delivery
from converter.workspace.export_stamps import EditorSave, add_stamp, find_editor_save
from converter.workspace.exports import owner_hash
from converter.workspace.files import OvertakenError, read_file, read_output, replace_file
from converter.workspace.history import History
from converter.workspace.locks import locked
from converter.workspace.orphans import UNREADABLE
from converter.workspace.survey import Surroundings
from formats.diagnostics import Diagnostic, Severity
from formats.drawio.stamps import HashedDocument, hash_document

_LAST_TAKEN_FILE: Final = "picture-edits.json"

_Step = list[str]  # the content hashes of the page that a picture was made from, and of it with the edit


def take_edit(
    delivery: Delivery, source: bytes, previous: Previous, picture: Path, around: Surroundings
) -> Previous:
    """The drawing as it is afterwards. An edit that cannot be taken stays, for delivery to save."""
    try:
        content = read_output(picture) or b""
        save = find_editor_save(content)
    except UNREADABLE:  # planning the exports reports it
        return previous
    if not (save and previous.drawing and save.stamp.owner == owner_hash(around.stem, picture.name)):
        return previous
    history = History(delivery.job.source)
    with locked(delivery.job.source, starts_history=True):
        delivery.check_current(source)
        if read_output(previous.path) != previous.content:
            raise OvertakenError(previous.path)
        steps = _last_taken(history)
        drawing = _with_edit(previous.drawing, save, steps.get(picture.name))
        if drawing is None:
            return previous
        delivery.check_turn()
        kept = history.keep(picture.name, content)
        steps[picture.name] = [save.stamp.inputs, drawing.pages[save.document.pages[0].id].content_hash]
        history.put_note(history.folder / _LAST_TAKEN_FILE, json.dumps(steps).encode())
        if drawing.content_hash != previous.drawing.content_hash:
            previous = Previous(previous.path, delivery.put_drawing(drawing, previous), drawing)
            around.reports.append(_taken(picture, previous.path, kept))
        # Now it holds nothing of its own, and is merely out of date.
        replace_file(picture, add_stamp(content, save.stamp), content)
    return previous


def _with_edit(drawing: HashedDocument, save: EditorSave, last: _Step | None) -> HashedDocument | None:
    """None if the page has changed since the picture was made, other than by earlier saves of it."""
    edited, *added = save.document.pages
    present = drawing.pages.get(edited.id)
    if added or present is None:
        return None
    if save.stamp.inputs != present.content_hash and last != [save.stamp.inputs, present.content_hash]:
        return None
    page = completed(edited, present.page)
    if page is None:
        return None
    pages = [page if each.id == page.id else each for each in drawing.document.pages]
    return hash_document(replace(drawing.document, pages=pages))


def _last_taken(history: History) -> dict[str, _Step]:
    """By picture. An editor that stays open saves again from the state that it loaded."""
    try:
        return dict(json.loads(read_file(history.folder / _LAST_TAKEN_FILE)))
    except (OSError, ValueError, TypeError):
        return {}


def _taken(picture: Path, drawing: Path, kept: Path) -> Diagnostic:
    shown = shown_path(picture)
    message = f"`{shown}` was edited, and that is now a hand edit of `{shown_path(drawing)}`"
    return Diagnostic(
        "picture.edit-taken", message, None, Severity.NOTE, shown, {"saved_as": shown_path(kept)}
    )
