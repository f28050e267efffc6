"""Builds one source: load it, convert it, make sure that nothing is in the way, and deliver."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Final

from converter.plan import Source
from converter.receipt import Output, Receipt, Status, shown_path
from converter.verdict import skipped_checks, under_profile, with_severity
from converter.workspace.claims import (
    Previous,
    collisions,
    has_outputs,
    in_the_way,
    living_source,
    load_previous,
    other_source_name,
)
from converter.workspace.delivery import Delivery, describe_output
from converter.workspace.export_kinds import KINDS, kinds_among
from converter.workspace.exports import (
    Export,
    Postponed,
    State,
    as_on_disk,
    leftover_pictures,
    make_link,
    outdated_beyond,
    plan_exports,
)
from converter.workspace.file_state import is_at_rest, status_of
from converter.workspace.files import (
    BUSY,
    BuildError,
    GitAtWorkError,
    OvertakenError,
    describe_failure,
    fix_for,
    read_output,
)
from converter.workspace.history import Entry, History, Reason, made_from
from converter.workspace.inputs import is_oversized, load_bytes, load_hand_drawn, load_reading
from converter.workspace.job import Job, Mode
from converter.workspace.leftovers import clear_leftovers
from converter.workspace.locks import locked
from converter.workspace.names import checked_output_folder, drawing_name, is_drawing
from converter.workspace.older_buffers import saves_under_former_names
from converter.workspace.picture_check import with_read_back
from converter.workspace.survey import Surroundings, adoption_mark, survey
from formats.diagnostics import Diagnostic, Severity, error, has_errors, warning
from formats.drawio.stamps import HashedDocument
from formats.readers import may_be_other_content

if TYPE_CHECKING:
    from converter.export import Picture
    from converter.pipeline import Conversion

UNUSABLE: Final = "file.unusable"
WORKER_DIED: Final = error(
    "internal-error", "the process that built this file died, perhaps for lack of memory", None
)

_ATTEMPTS: Final = 8


def prepare(jobs: Sequence[Job], mode: Mode) -> list[Surroundings]:
    """What lies around each job, and for a renamed source what it is to take along. Writes no output."""
    notes = list(clear_leftovers(jobs)) if mode.write else []
    surroundings = survey(jobs)
    if any(job.out and around.is_new for job, around in zip(jobs, surroundings, strict=True)):
        from converter.workspace.last_build import add_rivals_under_other_configs

        add_rivals_under_other_configs(list(zip(jobs, surroundings, strict=True)))
    if any(job.scope and job.scope.request.out for job in jobs):
        from converter.workspace.last_build import add_remembered_rivals

        add_remembered_rivals(list(zip(jobs, surroundings, strict=True)))
    new = [(job, around) for job, around in zip(jobs, surroundings, strict=True) if around.is_new]
    if new and not mode.check_stale:
        from converter.workspace.renames import find_adoptions

        find_adoptions(new, mode)
    for job, note in (*notes, *_unread_rules(jobs)):
        surroundings[jobs.index(job)].reports.append(note)
    return surroundings


def _unread_rules(jobs: Sequence[Job]) -> Iterator[tuple[Job, Diagnostic]]:
    """Each is told with the first source that it might have left out."""
    for folder, failure in jobs[0].found.unread_rules.items() if jobs and jobs[0].found else ():
        if job := next((job for job in jobs if job.source.is_relative_to(folder)), None):
            message = f"ignore rules were passed over: {describe_failure(failure)}"
            yield job, warning("file.unread-rules", message, None, fix_for(failure))


def build_source(job: Job, mode: Mode, around: Surroundings | None = None) -> Receipt:
    """Whatever goes wrong is in the receipt. `around` spares a batch from listing a folder for each job."""
    content = None
    try:
        around = around or prepare([job], mode)[0]
        checked_output_folder(job)
        for attempts_left in reversed(range(_ATTEMPTS)):
            before = status_of(job.source)
            content = load_bytes(job)
            if mode.yields_to_git and not is_at_rest(job.source, before):  # a watcher comes back to it
                raise OvertakenError(job.source)
            build = _build_hand_drawn if is_drawing(job.source) else _build_generated
            try:
                receipt = build(job, mode, content, around)
                break
            except OvertakenError as change:  # a save landed, which the build must now take into account
                if not attempts_left or isinstance(change, GitAtWorkError):
                    raise
        around.reports += saves_under_former_names(job.source, around.path_of(drawing_name(around.stem)))
    except Exception as failure:
        receipt = failed_receipt(job.source, *explain_failure(failure))
    if around and around.reports:
        receipt = replace(receipt, diagnostics=(*around.reports, *receipt.diagnostics))
    receipt = with_read_back(receipt, job, mode)
    if receipt.source_sha256 or content is None or is_oversized(job, content):
        return receipt
    return replace(receipt, source_sha256=sha256(content).hexdigest())


def deliver_postponed(job: Job, receipt: Receipt, made: Callable[[], Sequence["Picture"]]) -> Receipt:
    """Completes a receipt. `made` gives its postponed pictures, or raises what making them raised."""
    delivery = Delivery(
        job, Mode(yields_to_git=True), list(receipt.outputs), list(receipt.diagnostics), receipt.version
    )
    delivery.changed, delivery.written = receipt.status is Status.BUILT, list(receipt.written)
    drawings = (output for output in receipt.outputs if output.kind == "drawio")
    delivery.pictured = next(drawings, Output("drawio", job.source, receipt.source_sha256 or "", 0))
    try:
        for index, (kind, path, stamp, *_) in enumerate(receipt.postponed):
            export = as_on_disk(kind, path, stamp, partial(made().__getitem__, index))
            if export.state is State.FOREIGN:
                raise BuildError(in_the_way(path))
            delivery.put_export(export)
    except Exception as failure:
        # If a file changed, the build that answers that makes them.
        if isinstance(failure, GitAtWorkError) or not isinstance(failure, OvertakenError):
            delivery.diagnostics += explain_failure(failure)
    receipt = _with_delivery(replace(receipt, diagnostics=(), postponed=()), delivery)
    return with_read_back(receipt, job, delivery.mode)


def failed_receipt(source: Path, *diagnostics: Diagnostic) -> Receipt:
    return Receipt(source, Status.FAILED, diagnostics, checks=skipped_checks("the build failed before them"))


def _build_generated(job: Job, mode: Mode, content: bytes, around: Surroundings) -> Receipt:
    reading = load_reading(job, content)
    if reading.unrecognised:
        if job.named or not may_be_other_content(job.source.suffix) or has_outputs(job, around):
            return failed_receipt(job.source, *reading.diagnostics)
        return Receipt(
            job.source, Status.SKIPPED, with_severity(reading.diagnostics, Severity.ERROR, Severity.NOTE)
        )
    source = Source(job.source.name, reading)
    previous = load_previous(job, source, around)
    if mode.check_stale:
        from converter.workspace.staleness import check_source

        return check_source(job, source, previous, around)
    former_name = other_source_name(previous.drawing, job) if previous.drawing and mode.write else None
    if former_name and not (around.adoption or (around.is_new and job.found)):  # else `prepare` has looked
        from converter.workspace.renames import adoption_from_beside

        around.adoption = adoption_from_beside(job, around, former_name)
    if mode.write and not (former_name or around.adoption):
        previous = _with_edits_of_pictures(job, mode, content, previous, around)
    from converter.pipeline import convert

    conversion = convert(source, previous.drawing, job.options, rebuild=mode.force, drop_edits=mode.relayout)
    return _deliver(job, mode, conversion, previous, content, around)


def _with_edits_of_pictures(
    job: Job, mode: Mode, source: bytes, previous: Previous, around: Surroundings
) -> Previous:
    suffixes = tuple(kind.suffix for kind in kinds_among(job.options.export.kinds) if kind.is_editable)
    for name in sorted(name for name in around.present if name.endswith(suffixes)):
        from converter.workspace.picture_edits import take_edit

        previous = take_edit(Delivery(job, mode), source, previous, around.path_of(name), around)
    return previous


def _build_hand_drawn(job: Job, mode: Mode, content: bytes, around: Surroundings) -> Receipt:
    drawing, damage, spans = load_hand_drawn(job.source, content, job.options.read.limits)
    if drawing is None:
        return failed_receipt(job.source, *damage)
    source = living_source(drawing, job.source)
    if source and (mode.write or mode.check_stale):
        return build_source(replace(job, source=source), mode)
    if mode.check_stale:
        from converter.workspace.staleness import check_hand_drawn

        return check_hand_drawn(job, drawing, around)
    from converter.pipeline import inspect

    if source:  # the outputs are the source's, which is no rival of its own file
        around = replace(around, rivals=[])
    return _deliver(
        job, mode, inspect(drawing, spans, job.options), Previous(job.source, content, drawing), None, around
    )


def _deliver(
    job: Job,
    mode: Mode,
    conversion: "Conversion",
    previous: Previous,
    source: bytes | None,
    around: Surroundings,
) -> Receipt:
    """`source` is None for a hand-drawn file, which is its own `previous`."""
    receipt = Receipt(job.source, Status.FAILED, conversion.diagnostics, checks=conversion.checks)
    planned = {page.id: page.picture_name for page in conversion.plan}
    names = {page.id: planned.get(page.id, page.name) for page in conversion.pages}
    pages = [(names[page.id], page.drawn) for page in conversion.pages]
    contested = collisions(job, (name for name, _ in pages), around)
    obstacles = contested or (() if mode.force else previous.obstacles)
    drawing = conversion.drawing
    if drawing is None:
        if mode.write and source is not None and not around.adoption:
            _record_hand_edit(job, previous)
        return replace(receipt, diagnostics=receipt.diagnostics + obstacles)
    link, about_link = make_link(drawing.document, around.stem, job.options.export.link)
    about_link = under_profile(about_link, job.options.check)
    exports = plan_exports(drawing, pages, job.options.export, around, link)
    if not (contested or mode.force):
        renamed = {move.old for move in around.adoption.exports} if around.adoption else ()
        foreign = (export.path for export in exports if export.state is State.FOREIGN)
        obstacles += tuple(in_the_way(path) for path in foreign if path not in renamed)
    if obstacles or has_errors(about_link):
        return replace(receipt, diagnostics=receipt.diagnostics + about_link + obstacles)

    delivery = Delivery(job, mode, changed=around.adoption is not None)
    postponed = []
    try:
        with ExitStack() as turn:
            if mode.write:
                is_adopting = around.adoption is not None
                previous = _take_turn(turn, delivery, previous, source, around)
                if is_adopting:
                    exports = plan_exports(drawing, pages, job.options.export, around, link)
            content = delivery.put_drawing(drawing, previous)
            try:
                if mode.write and around.was_interrupted:
                    with suppress(OSError):
                        job.source.with_name(adoption_mark(job.source.name)).unlink()
                if any(page is None for _, page in pages):
                    _rescue_pictures(delivery, drawing, names, exports, around)
                for export in exports:
                    if not KINDS[export.kind].is_slow:
                        delivery.put_export(export)
            finally:
                delivery.record(drawing, content, source, _reason(drawing, previous))
        delivery.pictured = describe_output("drawio", previous.path, content)
        for export in exports:
            if not (KINDS[export.kind].is_slow and mode.write):
                continue
            if mode.postpones and (export.state is not State.CURRENT or export.warned):
                postponed.append(
                    Postponed(export.kind, export.path, export.stamp, previous.path, around.stem)
                )
            else:
                delivery.put_export(export)
        for path, picture in leftover_pictures(drawing, pages, around):
            delivery.retire(path, picture)
        if mode.write:
            delivery.diagnostics += outdated_beyond(drawing, pages, job.options.export, around)
    except OvertakenError:
        around.reports += (found for found in delivery.diagnostics if "saved_as" in found.evidence)
        raise
    except Exception as failure:
        delivery.diagnostics += explain_failure(failure)
    found = receipt.diagnostics + about_link
    return _with_delivery(
        replace(receipt, diagnostics=found, link=link, postponed=tuple(postponed)), delivery
    )


def _take_turn(
    turn: ExitStack, delivery: Delivery, previous: Previous, source: bytes | None, around: Surroundings
) -> Previous:
    """Locks the source, makes sure that what was read still holds, and takes along a former name's files."""
    job = delivery.job
    turn.enter_context(locked(job.source, starts_history=True))
    if around.adoption:
        turn.enter_context(locked(around.adoption.former))  # a build under that name may still be writing
    delivery.check_current(previous.content if source is None else source)
    if around.adoption:
        from converter.workspace.adoption import adopt

        delivery.check_turn()
        adopt(job, around)
        delivery.changed = bool(around.reports)
        if source is not None:
            previous = previous._replace(path=around.path_of(drawing_name(around.stem)))
    if source is not None and read_output(previous.path) != previous.content:
        raise OvertakenError(previous.path)
    return previous


def _rescue_pictures(
    delivery: Delivery,
    drawing: HashedDocument,
    names: Mapping[str, str],
    exports: Sequence[Export],
    around: Surroundings,
) -> None:
    from converter.workspace.rescue import rescued_pictures

    for copy, note in list(rescued_pictures(drawing, names, exports, around)):
        if copy.state is State.FOREIGN and not delivery.mode.force:
            raise BuildError(in_the_way(copy.path))
        delivery.put_export(copy)
        delivery.diagnostics.append(note)


def _with_delivery(receipt: Receipt, delivery: Delivery) -> Receipt:
    found = (*receipt.diagnostics, *delivery.diagnostics)
    status = Status.FAILED if has_errors(found) else Status.BUILT if delivery.changed else Status.UNCHANGED
    receipt = replace(receipt, outputs=tuple(delivery.outputs), written=tuple(delivery.written))
    return replace(receipt, status=status, diagnostics=found, version=delivery.version)


def _record_hand_edit(job: Job, previous: Previous) -> None:
    """A save in the editor is a version even while the source fails."""
    if previous.content and previous.drawing and previous.drawing.edited:
        hashes = (previous.drawing.content_hash, made_from(previous.drawing))
        # If this fails, the file stays as it is, so nothing is lost.
        with suppress(OSError, BuildError), locked(job.source, starts_history=True):
            if read_output(previous.path) != previous.content:
                raise OvertakenError(previous.path)
            History(job.source).preserve(Entry(Reason.HAND_EDIT, previous.content, *hashes, None))


def _reason(drawing: HashedDocument, previous: Previous) -> Reason:
    as_saved = previous.drawing is not None and previous.drawing.content_hash == drawing.content_hash
    return Reason.HAND_EDIT if as_saved and drawing.edited else Reason.SOURCE


def explain_failure(failure: Exception) -> tuple[Diagnostic, ...]:
    match failure:
        case BuildError():
            return failure.diagnostics
        case OvertakenError():
            message = f"`{shown_path(failure.args[0])}` kept changing during the build, and is left as it is"
            return (error(BUSY, message, None, "build again"),)
        case OSError():
            return (error(UNUSABLE, describe_failure(failure), None, fix_for(failure)),)
    import traceback

    frame = traceback.extract_tb(failure.__traceback__)[-1]
    return (
        Diagnostic(
            "internal-error",
            f"drawd itself failed on this file ({type(failure).__name__}: {failure})",
            evidence={"at": f"{Path(frame.filename).name}:{frame.lineno} in {frame.name}"},
            fixes=("please report this, with the file",),
        ),
    )
