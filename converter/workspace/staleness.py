"""`--check`: whether the outputs answer to their sources, by their stamps, and the sources to the rules."""

import os
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Final

from converter.options import Profile
from converter.plan import PlannedPage, Source, plan_pages
from converter.receipt import Check, Receipt, Status, shown_path
from converter.verdict import (
    DRAWN_BY_HAND,
    SOURCE_ERRORS,
    judge_source,
    merge_checks,
    on_their_pages,
    skipped_checks,
    skipped_rules,
    under_profile,
)
from converter.workspace.claims import Previous, collisions, in_the_way, source_names
from converter.workspace.delivery import describe_output
from converter.workspace.exports import NamedPages, State, leftover_pictures, outdated_beyond, plan_exports
from converter.workspace.files import BuildError
from converter.workspace.inputs import load_drawing
from converter.workspace.job import Job
from converter.workspace.names import drawing_name, is_drawing
from converter.workspace.patterns import IGNORE_FILE_NAME, is_ignored, read_ignore_file
from converter.workspace.survey import Surroundings
from formats.diagnostics import Diagnostic, error, has_errors
from formats.drawio.stamps import HashedDocument, outline_hash

_NOT_RUN: Final = "`--check` compares stamps only"
_CAUSES: Final = {
    State.MISSING: "is missing",
    State.OUTDATED: "is out of date",
    State.DISPLACED: "is out of date",
    State.CHANGED: "was changed by hand",
}


def check_source(job: Job, source: Source, previous: Previous, around: Surroundings) -> Receipt:
    plan = plan_pages(source, job.options.draw, previous.drawing)
    found, rule_checks = _judge(job, source, plan, previous.drawing)
    receipt = _compare(job, plan, previous, around, found)
    return replace(receipt, checks=receipt.checks + rule_checks)


def _judge(
    job: Job, source: Source, plan: Sequence[PlannedPage], drawing: HashedDocument | None
) -> tuple[tuple[Diagnostic, ...], tuple[Check, ...]]:
    """What a build would say before it draws anything."""
    options = job.options
    found = under_profile(source.reading.diagnostics, options.check)
    is_broken = has_errors(found)
    verdicts = []
    for page in plan:
        if is_broken or (drawing and drawing.lacks(page.id)):
            found += under_profile(page.content.diagnostics, options.check)
        else:
            verdicts.append((page.name, judge_source(page, options)))
    if is_broken:
        return found, skipped_rules(options.rules, SOURCE_ERRORS)
    found += on_their_pages([(name, verdict.diagnostics) for name, verdict in verdicts])
    return found, merge_checks([(name, verdict.rule_checks) for name, verdict in verdicts])


def _compare(
    job: Job,
    plan: Sequence[PlannedPage],
    previous: Previous,
    around: Surroundings,
    found: tuple[Diagnostic, ...],
) -> Receipt:
    found += collisions(job, (page.picture_name for page in plan), around) or previous.obstacles
    if has_errors(found):
        return _receipt(job.source, Status.FAILED, found)
    drawing = previous.drawing
    if drawing is None or previous.content is None:
        return _receipt(job.source, Status.STALE, (*found, _stale(previous.path, _CAUSES[State.MISSING])))
    outline = outline_hash(page.id for page in plan)
    shown = [page for page in plan if not drawing.lacks(page.id)]  # a person deleted the others
    if not (
        all(page.id in drawing.pages and page.is_met_by(drawing.pages[page.id]) for page in shown)
        and all(
            (stamp.outline, stamp.source_name) == (outline, plan[0].source_name) for stamp in drawing.stamps
        )
    ):
        return _receipt(job.source, Status.STALE, (*found, _stale(previous.path, _CAUSES[State.OUTDATED])))
    if drawing.edited and job.options.check.profile is not Profile.STANDARD:
        found += under_profile(_drift(job, plan, drawing), job.options.check)
    added = [(page.page.name, page) for page in drawing.pages.values() if page.stamp is None]
    pages = [(page.picture_name, drawing.pages[page.id]) for page in shown] + added
    return _check_exports(job, drawing, pages, around, found, Previous(previous.path, previous.content))


def check_hand_drawn(job: Job, drawing: HashedDocument, around: Surroundings) -> Receipt:
    if names := source_names(drawing, job.source):
        return _orphan(job.source, min(names.values()))
    pages = [(page.page.name, page) for page in drawing.pages.values()]
    if found := collisions(job, (name for name, _ in pages), around):
        return _receipt(job.source, Status.FAILED, found)
    receipt = _check_exports(job, drawing, pages, around, (), Previous(job.source))
    return replace(receipt, checks=receipt.checks + skipped_rules(job.options.rules, DRAWN_BY_HAND))


def orphans_in_output_folders(jobs: Sequence[Job], found: Sequence[Surroundings]) -> Iterator[Receipt]:
    """Generated files whose source is gone. Those beside their sources are jobs of their own."""
    roots: defaultdict[Path, set[Path]] = defaultdict(set)
    for job in jobs:
        if job.out is not None and not job.named:
            roots[job.out].add(job.root)
    known = {around.path_of(drawing_name(around.stem)) for around in found}
    known |= {job.source for job in jobs}
    for out, homes in sorted(roots.items()):
        for path in _drawings_below(out, skipped=roots.keys()):
            if path not in known and (names := _source_names(path)):
                folders = [path.parent, *(home / path.parent.relative_to(out) for home in homes)]
                if not any(os.path.lexists(folder / name) for folder in folders for name in names):
                    yield _orphan(path, min(names))


def _drift(job: Job, plan: Sequence[PlannedPage], drawing: HashedDocument) -> Iterator[Diagnostic]:
    """What a build would say of the hand edits. It takes composing, but no layout."""
    from converter.compose import compose
    from converter.merge.blueprint import blueprint_of
    from converter.merge.drift import describe_page
    from converter.merge.pages import page_deleted

    for page in plan:
        if drawing.lacks(page.id):
            yield page_deleted(page.name)
        elif (drawn := drawing.pages[page.id]).edited:
            blueprint = blueprint_of(compose(page.content.diagram, page.id, page.name, job.options.draw))
            place = {"page": page.name} if len(drawing.pages) > 1 else {}
            for found in describe_page(blueprint, drawn):
                yield replace(found, evidence={**found.evidence, **place})


def _check_exports(
    job: Job,
    drawing: HashedDocument,
    pages: NamedPages,
    around: Surroundings,
    found: tuple[Diagnostic, ...],
    file: Previous,
) -> Receipt:
    outputs = [describe_output("drawio", file.path, file.content)] if file.content else []
    stale = [
        _stale(path, "shows a page that is gone") for path, _ in leftover_pictures(drawing, pages, around)
    ]
    found += outdated_beyond(drawing, pages, job.options.export, around)
    for export in plan_exports(drawing, pages, job.options.export, around, link=""):
        if export.state is State.FOREIGN:
            found += (in_the_way(export.path),)
        elif export.state is State.CURRENT and export.present:
            outputs.append(describe_output(export.kind, export.path, export.present))
        elif export.state is not State.MISSING or not _is_git_ignored(export.path):
            stale.append(_stale(export.path, _CAUSES[export.state]))
    status = Status.FAILED if has_errors(found) else Status.STALE if stale else Status.UNCHANGED
    return Receipt(
        job.source, status, (*found, *stale), outputs=tuple(outputs), checks=skipped_checks(_NOT_RUN)
    )


def _receipt(source: Path, status: Status, found: tuple[Diagnostic, ...]) -> Receipt:
    return Receipt(source, status, found, checks=skipped_checks(_NOT_RUN))


def _stale(path: Path, cause: str) -> Diagnostic:
    shown = shown_path(path)
    return error("output.stale", f"`{shown}` {cause}", None, "run `drawd build`", subject=shown)


def _orphan(path: Path, source_name: str) -> Receipt:
    message = f"this file was generated from `{source_name}`, which is gone"
    fixes = (
        "if the source was renamed, run `drawd build`; if it has a drawing already, move this file over that",
        "else `drawd clean --remove` moves the file and its exports into history",
        "or rename it, to keep it as a drawing of your own",
    )
    return _receipt(path, Status.STALE, (error("output.orphan", message, None, *fixes),))


def _source_names(path: Path) -> list[str]:
    try:
        drawing = load_drawing(path, path.read_bytes()).drawing
    except (OSError, BuildError):  # not known to be generated
        return []
    return list(source_names(drawing, path).values()) if drawing else []


def _drawings_below(top: Path, skipped: Container[Path]) -> Iterator[Path]:
    for parent, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if name[0] != "." and Path(parent, name) not in skipped)
        paths = (Path(parent, name) for name in sorted(names))
        yield from (path for path in paths if is_drawing(path) and path.is_file() and not path.is_symlink())


def _is_git_ignored(path: Path) -> bool:
    """By the rules of the repository around it, for the file or any folder above it."""
    path = path.absolute()
    top = next((above for above in path.parents if (above / ".git").exists()), path.parent)
    rules = read_ignore_file(top / ".git/info/exclude", top)
    for folder in reversed([above for above in path.parents if above.is_relative_to(top)]):
        if folder != top and is_ignored(rules, f"{folder.as_posix()}/"):
            return True
        rules = read_ignore_file(folder / IGNORE_FILE_NAME, folder) + rules
    return is_ignored(rules, path.as_posix())
