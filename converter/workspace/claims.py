"""Who may write an output: no two sources the same one, and drawd no file that it did not make."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from converter.plan import Source, plan_pages
from converter.receipt import shown_path
from converter.workspace.export_kinds import kinds_among
from converter.workspace.files import OvertakenError, read_output, wait_for_writer
from converter.workspace.history import History
from converter.workspace.inputs import in_other_file, load_bytes, load_drawing, load_hand_drawn, load_reading
from converter.workspace.job import Job
from converter.workspace.names import (
    drawing_name,
    folded,
    is_drawing,
    is_markdown,
    output_folder,
    output_stem,
    picture_stems,
    stamped_stem,
)
from converter.workspace.survey import Surroundings
from formats.diagnostics import Diagnostic, error
from formats.drawio.document import Page
from formats.drawio.stamps import HashedDocument, key_of
from formats.drawio.write import legal_text

_FORCE = "build with `--force`, which saves it into history and replaces it"


class Previous(NamedTuple):
    """What is where the `.drawio` file goes."""

    path: Path
    content: bytes | None = None
    drawing: HashedDocument | None = None  # only if it is drawd's
    obstacles: tuple[Diagnostic, ...] = ()  # why it may not be replaced


def load_previous(job: Job, source: Source, around: Surroundings) -> Previous:
    path = around.path_of(drawing_name(around.stem))
    content = read_output(path)
    if content is None and around.adoption and around.adoption.drawing:
        content = read_output(around.adoption.drawing)
        if drawing := load_drawing(path, content or b"").drawing:
            return Previous(path, content, drawing)
        raise OvertakenError(around.adoption.drawing)  # starting afresh would leave it behind for good
    if content is None:
        return Previous(path)
    drawing, damage, _ = load_drawing(path, content)
    if drawing is None:
        wait_for_writer(path)
        if read_output(path) != content:  # it was read in the middle of a save
            raise OvertakenError(path)
        found = (replace(in_other_file(each, path), fixes=(*each.fixes, _FORCE)) for each in damage)
        return Previous(path, content, obstacles=tuple(found))
    if not _is_output_of(drawing, job, source):
        return Previous(path, content, obstacles=(in_the_way(path),))
    return Previous(path, content, drawing)


def has_outputs(job: Job, around: Surroundings) -> bool:
    """Whether this very source was built before."""
    path = around.path_of(drawing_name(around.stem))
    if path.is_symlink() or not path.is_file():
        return False
    drawing = load_drawing(path, path.read_bytes()).drawing
    return drawing is not None and folded(legal_text(job.source.name)) in source_names(drawing, path)


def has_baselines(page: Page) -> bool:
    """Whether drawd generated cells of it. A pasted cell has a new id, which its baseline does not fit."""
    from converter.merge.baseline import read_baseline

    return any(
        (found := read_baseline(cell)) and found.key == key_of(cell.id) for cell in page.cells.values()
    )


def other_source_name(drawing: HashedDocument, job: Job) -> str | None:
    """The name that the stamps give, if it is not this source's."""
    names = (stamp.source_name for stamp in drawing.stamps)
    return next((name for name in names if name != legal_text(job.source.name)), None)


def source_names(drawing: HashedDocument, path: Path) -> dict[str, str]:
    """The sources, by folded name, that the stamps say the file at `path` is the output of.

    A copy under another name has none.
    """
    stem = stamped_stem(path.name)
    names = (stamp.source_name for stamp in drawing.stamps)
    return {folded(name): name for name in names if stamped_stem(name) == stem}


def in_the_way(path: Path) -> Diagnostic:
    message = f"`{shown_path(path)}` is in the way, and drawd did not make it"
    return error(
        "output.in-the-way", message, None, "rename it, or the source", _FORCE, subject=shown_path(path)
    )


def collisions(job: Job, page_names: Iterable[str], around: Surroundings) -> tuple[Diagnostic, ...]:
    """An error for each other source that wants one of this one's outputs."""
    if not around.rivals:
        return ()
    wanted = _claimed_names(job, page_names)
    found = []
    for rival in around.rivals:
        names = _page_names(rival)
        shared = (
            [] if names is None else [wanted[key] for key in _claimed_names(rival, names) if key in wanted]
        )
        if shared:
            outputs, other = shown_path(around.folder / shared[0]), shown_path(rival.source)
            message = f"this file and `{other}` both want the outputs `{outputs}.*`"
            found.append(error("output.collision", message, None, "rename one of the two", subject=other))
    return tuple(found)


def _is_output_of(drawing: HashedDocument, job: Job, source: Source) -> bool:
    """A file renamed with its source is; a person's edited copy of another source's output is not."""
    if source_names(drawing, Path(drawing_name(output_stem(job.source.name)))) or not drawing.edited:
        return True
    plan = plan_pages(source, job.options.draw)
    if not {page.source_hash for page in plan}.isdisjoint(stamp.source_hash for stamp in drawing.stamps):
        return True
    if not drawing.stamps and not any(
        page.id in drawing.pages and has_baselines(drawing.pages[page.id].page) for page in plan
    ):
        return False
    if any(os.path.lexists(job.source.parent / Path(stamp.source_name).name) for stamp in drawing.stamps):
        return False
    from converter.workspace.likeness import are_alike, portrait_of_drawing, portrait_of_plan

    ours, theirs = portrait_of_plan(plan, job.options.draw), portrait_of_drawing(drawing)
    return are_alike(theirs, ours) or (
        not drawing.stamps and (theirs.labels == ours.labels or _was_built(job))
    )


def _was_built(job: Job) -> bool:
    return History(job.source).newest() is not None


def _claimed_names(job: Job, page_names: Iterable[str]) -> dict[str, str]:
    """The folded name of each output, to its stem."""
    stem = output_stem(job.source.name)
    pictures = picture_stems(stem, page_names, names_first=is_markdown(job.source.name))
    return {folded(drawing_name(stem)): stem} | {
        folded(each + kind.suffix): each
        for kind in kinds_among(job.options.export.kinds)
        for each in (pictures if kind.is_per_page else [stem])
    }


def _page_names(rival: Job) -> list[str] | None:
    """None for a file that claims nothing: it is no diagram, or is another source's output."""
    try:
        content = load_bytes(rival)
        if is_drawing(rival.source):
            drawing = load_hand_drawn(rival.source, content, rival.options.read.limits).drawing
            if drawing is None or living_source(drawing, rival.source):
                return None
            return [page.name for page in drawing.document.pages]
        reading = load_reading(rival, content)
        path = output_folder(rival) / drawing_name(output_stem(rival.source.name))
        drawn = read_output(path) if is_markdown(rival.source.name) else None  # it names the pictures
        previous = load_drawing(path, drawn).drawing if drawn else None
    except Exception:  # the rival's own build reports it, and writes nothing
        return None
    if reading.unrecognised:
        return None
    plan = plan_pages(Source(rival.source.name, reading), rival.options.draw, previous)
    return [page.picture_name for page in plan]


def living_source(drawing: HashedDocument, path: Path) -> Path | None:
    """The source beside a `.drawio` file that it was generated from."""
    beside = (path.parent / name for name in source_names(drawing, path).values() if Path(name).name == name)
    return next((source for source in beside if not is_drawing(source) and source.exists()), None)
