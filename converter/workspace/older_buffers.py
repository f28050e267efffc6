"""Notices saves from an editor that still has an older state of the file, or its former name."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

from converter.receipt import shown_path
from converter.workspace.files import BuildError, read_file, read_output
from converter.workspace.history import History, Reason, Version, made_from
from converter.workspace.inputs import load_drawing
from converter.workspace.sources import stamped_source_name
from formats.diagnostics import Diagnostic, Severity
from formats.drawio.stamps import HashedDocument

_FORMER_NAMES_FILE: Final = "former-names.json"


def overwritten_edits(source: Path, saved: HashedDocument, merged: HashedDocument) -> Iterator[Diagnostic]:
    """Ask before `saved` is recorded. Its stamps tell which state of the source its editor had loaded."""
    if made_from(saved) == made_from(merged):
        return
    try:
        newest = _newest_if_edited_since(History(source), made_from(saved))
        replaced = newest and load_drawing(newest.path, read_output(newest.path) or b"").drawing
    except (OSError, BuildError):  # recording the version reports it
        return
    if newest and replaced and replaced.edited and replaced.content_hash != merged.content_hash:
        number = newest.version
        yield Diagnostic(
            "output.older-buffer",
            "the drawing was saved from an editor that showed an older state, "
            f"without the hand edits that were saved since; version {number} has them",
            severity=Severity.WARNING,
            evidence={"version": number, "saved_as": shown_path(newest.path)},
            fixes=(
                f"to see them, `drawd diff` version {number}; to go back to them, `drawd restore` it",
                "reload the file in that editor before you save again",
            ),
        )


def _newest_if_edited_since(history: History, source_hash: str) -> Version | None:
    since: list[Version] = []
    for version in history.newest_first():
        if version.source_hash == source_hash:
            is_edited = any(each.reason in (Reason.HAND_EDIT, Reason.RESTORE) for each in since)
            return since[0] if is_edited else None
        since.append(version)
    return None


def former_names(source: Path) -> dict[Path, Path]:
    """Where the drawing of a renamed source was, each with where the source was then."""
    try:
        pairs = json.loads(read_file(History(source).folder / _FORMER_NAMES_FILE))
        paths = ([Path(os.path.normpath(source.parent / each)) for each in pair] for pair in pairs)
        return {drawing: former for drawing, former in paths}  # noqa: C416 (it checks the length)
    except (OSError, ValueError, TypeError):
        return {}


def remember_names(source: Path, names: dict[Path, Path]) -> None:
    history = History(source)
    with suppress(OSError, BuildError, ValueError):  # only a later warning depends on it
        pairs = [[os.path.relpath(each, source.parent) for each in pair] for pair in names.items()]
        history.put_note(history.folder / _FORMER_NAMES_FILE, json.dumps(pairs).encode())


def saves_under_former_names(source: Path, drawing: Path) -> Iterator[Diagnostic]:
    for path, former in former_names(source).items():
        if os.path.lexists(former) or not path.is_file() or (drawing.exists() and path.samefile(drawing)):
            continue
        if stamped_source_name(path) == former.name:
            old, new = shown_path(path), shown_path(drawing)
            yield Diagnostic(
                "output.former-name",
                f"`{old}` was saved again after this file's drawing became `{new}`, which lacks that save",
                severity=Severity.WARNING,
                subject=old,
                fixes=(
                    f"to keep its edits, move `{old}` over `{new}`, and open that in the editor",
                    f"else delete `{old}`",
                ),
            )
