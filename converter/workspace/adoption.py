"""Takes the outputs and the history of a renamed or moved source to its new name.

The order is exports, drawing, history, and then the build writes new stamps. Meanwhile a mark lies beside the
source, so that after a crash it still looks new to the next build, which finds what is left and goes on.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from converter.receipt import shown_path
from converter.workspace.export_stamps import with_owner
from converter.workspace.exports import owner_hash
from converter.workspace.files import (
    BuildError,
    OvertakenError,
    describe_failure,
    move_file,
    replace_file,
)
from converter.workspace.history import History
from converter.workspace.job import Job
from converter.workspace.names import drawing_name, folded, output_stem
from converter.workspace.older_buffers import former_names, remember_names
from converter.workspace.survey import Surroundings, write_mark
from formats.diagnostics import Diagnostic, Severity, warning


class Move(NamedTuple):
    old: Path
    new: Path  # the same, for an export that a person has renamed already


class Adoption(NamedTuple):
    former: Path  # the source, under the name that is gone
    matched_by: str
    drawing: Path | None  # unless it has its new name already
    exports: tuple[Move, ...]
    history_of: Path | None  # the name under which the history lies


def adopt(job: Job, around: Surroundings) -> None:
    """Carries out `around.adoption`, and tells `around` what is where now and what to report."""
    adoption, around.adoption = around.adoption, None
    if adoption is None:
        return
    former = adoption.former
    if os.path.lexists(former) and not former.samefile(job.source):  # an editor had only moved it aside
        raise OvertakenError(former)
    around.was_interrupted = True  # until the drawing has stamps with its new name
    with suppress(OSError, BuildError, ValueError):  # then the history cannot move either, which is reported
        write_mark(job.source, adoption.history_of or former)
    moved = [move.new for move in adoption.exports if _take_export(job, move, around)]
    if adoption.drawing:
        drawing = around.folder / drawing_name(around.stem)
        try:
            _move(Move(adoption.drawing, drawing), around)
        except (FileNotFoundError, FileExistsError):  # another build was quicker
            raise OvertakenError(drawing) from None
        moved.insert(0, drawing)
        _remove_emptied_folders(job, adoption.drawing.parent, former.parent)
    names = former_names(adoption.history_of) if adoption.history_of else {}
    has_history = adoption.history_of is not None and _take_history(job, adoption.history_of, around)
    was_at = adoption.drawing or around.folder / drawing_name(output_stem(former.name))
    remember_names(job.source, former_names(job.source) | names | {was_at: former})
    taken = [f"`{path.name}`" for path in moved] + ["the history"] * has_history
    if taken:
        message = f"this file was `{shown_path(former)}`, and took along {', '.join(taken)}"
        evidence = {
            "matched_by": adoption.matched_by,
            "outputs": [shown_path(path) for path in moved],
            "history": has_history,
        }
        around.reports.append(
            Diagnostic("output.adopted", message, None, Severity.NOTE, shown_path(former), evidence)
        )


def _take_export(job: Job, move: Move, around: Surroundings) -> bool:
    try:
        _move(move, around)
        content = move.new.read_bytes()
    except FileNotFoundError:
        return False
    except FileExistsError:  # what is there is judged as any other file in that place
        kept = History(job.source).keep(move.old.name, move.old.read_bytes())
        move.old.unlink()
        message = (
            f"`{shown_path(move.new)}` exists, so `{shown_path(move.old)}` moved to `{shown_path(kept)}`"
        )
        around.reports.append(Diagnostic("output.set-aside", message, severity=Severity.NOTE))
        return False
    replace_file(move.new, with_owner(content, owner_hash(around.stem, move.new.name)), content)
    return True


def _move(move: Move, around: Surroundings) -> None:
    if move.old != move.new:
        move_file(move.old, move.new)
        around.present[folded(move.new.name)] = [move.new.name]


def _take_history(job: Job, former: Path, around: Surroundings) -> bool:
    """The outputs are good even if it fails."""
    try:
        History(job.source).adopt(former)
    except (OSError, BuildError) as failure:
        cause = describe_failure(failure) if isinstance(failure, OSError) else failure.diagnostics[0].message
        message = f"the history of `{shown_path(former)}` was not taken along: {cause}"
        around.reports.append(warning("history.unwritable", message, None))
        return False
    return True


def _remove_emptied_folders(job: Job, outputs: Path, sources: Path) -> None:
    """Those of the output folder that stood for source folders which are gone."""
    with suppress(OSError):
        while job.out and job.out in outputs.parents and not sources.exists():
            outputs.rmdir()
            outputs, sources = outputs.parent, sources.parent
