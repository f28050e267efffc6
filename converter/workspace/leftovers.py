"""Clears what a killed process left: temporary files, half-made versions, and marks of adoptions."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

from converter.receipt import shown_path
from converter.workspace.export_kinds import EXPORT_SUFFIXES
from converter.workspace.export_stamps import find_stamp
from converter.workspace.exports import owner_hash
from converter.workspace.files import BuildError, OvertakenError, move_file, read_output, replace_file
from converter.workspace.history import STATE_FOLDER, History
from converter.workspace.job import Job
from converter.workspace.locks import locked
from converter.workspace.names import (
    checked_output_folder,
    drawing_name,
    is_drawing,
    output_stem,
    real_path,
)
from converter.workspace.sources import stamped_source_name
from converter.workspace.survey import MARK_SUFFIX, adoption_mark, list_folder, read_mark
from converter.workspace.temporaries import TEMPORARY_SUFFIX, Exchange, abandoned, digest, exchange_of
from formats.diagnostics import Diagnostic, warning
from formats.drawio.stamps import NewerFormatError

_PASSING: Final = (OSError, BuildError, OvertakenError)  # the next build tries again
_MAX_NAME_CHARACTERS: Final = 50


def clear_leftovers(jobs: Sequence[Job]) -> Iterator[tuple[Job, Diagnostic]]:
    """In the jobs' folders and, once for each scan, in all that it met. Tells of saves that it set aside."""
    models = {job.source.parent: job for job in jobs}
    if jobs and (found := jobs[0].found) and not found.is_swept:
        found.is_swept = True
        others = found.scope_of.keys() - models.keys()
        models |= {home: found.scope_of[home].named_job(home / "any") for home in others}
    for home, model in models.items():
        names = list_folder(home)
        listings = {home: names}
        if STATE_FOLDER in names and not os.path.islink(state := home / STATE_FOLDER):  # noqa: PTH114 (never raises)
            listings[state] = list_folder(state)
        if model.out:
            with suppress(OSError):
                out = checked_output_folder(model)
                listings[out] = list_folder(out)
        for folder, listed in listings.items():
            for note in _clear_temporaries(folder, listed):
                yield (model if model.found else jobs[0]), note
        _clear_marks(model, names)


def _clear_temporaries(folder: Path, names: list[str]) -> Iterator[Diagnostic]:
    for path in abandoned(folder, [name for name in names if name.endswith(TEMPORARY_SUFFIX)]):
        with suppress(*_PASSING):
            if exchange := exchange_of(path):
                yield from _finish_exchange(path, exchange, names)
            elif path.is_dir() and not path.is_symlink():
                from shutil import rmtree

                rmtree(path)
            else:
                path.unlink()


def _finish_exchange(temporary: Path, exchange: Exchange, names: list[str]) -> Iterator[Diagnostic]:
    """A save that the exchange took away goes back, unless its file has moved on since."""
    saved = read_output(temporary)
    if saved and digest(saved) not in (exchange.old, exchange.new):
        name = next((name for name in names if digest(os.fsencode(name)) == exchange.target), "drawd")
        target = temporary.with_name(name)
        present = read_output(target)
        if present is None or (present != saved and digest(present) != exchange.new):
            kept = target.with_name(f"{name[:_MAX_NAME_CHARACTERS]}.rescued-{digest(saved)[:8]}")
            move_file(temporary, kept)
            shown = shown_path(kept)
            message = f"`{shown}` is a save that landed just as drawd was killed; its file has changed since"
            yield warning("output.rescued", message, None, "take from it what you need, and delete it")
            return
        replace_file(target, saved, present)
    temporary.unlink()


def _clear_marks(model: Job, names: list[str]) -> None:
    """That of a source which is still there goes when the source is built."""
    if marks := {name for name in names if name.endswith(MARK_SUFFIX)}:
        for name in marks - set(map(adoption_mark, names)):
            with suppress(*_PASSING, NewerFormatError):
                mark = model.source.with_name(name)
                if moved := read_mark(mark):
                    with locked(moved[0]):
                        _close_adoption(*moved, model)
                mark.unlink()


def _close_adoption(source: Path, former: Path, beside: Job) -> None:
    """The source was renamed again after a crash. Leaves one whole orphan, for its new name to find."""
    from converter.workspace.states import restamped

    if os.path.lexists(source):
        raise OvertakenError(source)
    stem, outputs = output_stem(source.name), checked_output_folder(beside)
    drawing = outputs / drawing_name(stem)
    content = None if is_drawing(source) else read_output(drawing)
    if content is None:
        _drop_moved_exports(outputs, stem, output_stem(former.name))
    elif stamped_source_name(drawing) not in (None, source.name):
        if real_path(former).is_relative_to(real_path(beside.root)) and not os.path.lexists(former):
            History(source).adopt(former)
        replace_file(drawing, restamped(drawing, content, source.name) or content, content)


def _drop_moved_exports(folder: Path, stem: str, former_stem: str) -> None:
    """They went ahead of their drawing, and can be made again unless they were edited."""
    for name in list_folder(folder):
        if name.startswith(f"{stem}.") and name.endswith(EXPORT_SUFFIXES):
            found = find_stamp(read_output(folder / name) or b"")
            owners = (owner_hash(each, each + name.removeprefix(stem)) for each in (stem, former_stem))
            if found and found.intact and found.stamp.owner in owners:
                (folder / name).unlink()
