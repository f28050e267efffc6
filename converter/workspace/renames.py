"""Decides which new sources are earlier ones under another name. `adoption` acts on that."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Final

from converter.plan import PlannedPage, Source, plan_pages
from converter.receipt import shown_path
from converter.workspace.adoption import Adoption, Move
from converter.workspace.export_kinds import EXPORT_SUFFIXES
from converter.workspace.export_stamps import find_stamp
from converter.workspace.exports import owner_hash
from converter.workspace.files import read_output
from converter.workspace.history import History
from converter.workspace.inputs import load_bytes, load_reading
from converter.workspace.job import Job, Mode
from converter.workspace.names import drawing_name, folded, is_drawing, output_stem
from converter.workspace.orphans import UNREADABLE, Listings, Orphan, Remains, load_if_readable
from converter.workspace.sources import find_sources, scan_around, stamped_source_name
from converter.workspace.survey import Surroundings
from formats.diagnostics import Diagnostic, Severity
from formats.drawio.stamps import text_hash

Newcomers = Mapping[Path, tuple[Job, Surroundings]]  # by source

_MAX_NAMED_DOUBTS: Final = 3
_ATTEMPTS: Final = 3  # while folders keep moving under the scan


def find_adoptions(tasks: Sequence[tuple[Job, Surroundings]], mode: Mode) -> None:
    """Sets `adoption` in the surroundings of each renamed one among these new sources of one scan."""
    found = tasks[0][0].found
    bare = {job.source: (job, around) for job, around in tasks if not around.has_drawing}
    drawn = {job.source: (job, around) for job, around in tasks if around.has_drawing and mode.write}
    if found is None:
        return
    is_named = any(job.named for job, _ in (*bare.values(), *drawn.values()))
    for attempts_left in reversed(range(_ATTEMPTS)):
        remains = Remains(scan_around(found) if is_named else found)
        orphans = remains.drawings() if bare else []
        if orphans and found.scopes.request.out and not is_named:  # other folders may share the output folder
            remains = Remains(scan_around(found))
            orphans = remains.drawings()
        if orphans:
            _match_drawings(bare, orphans, remains)
        # The last result stands, as starting afresh would leave behind what it did find.
        if not (bare and attempts_left) or remains.still_holds():
            break
        for _, around in bare.values():
            around.adoption, around.reports = None, []
        found = find_sources(found.scopes, reads_new_configs=False)
    if drawn:
        _match_histories(drawn, remains)


def adoption_from_beside(job: Job, around: Surroundings, former_name: str) -> Adoption | None:
    """For a source whose drawing names another one, which would lie in the same folder."""
    listings, former = Listings(), job.source.parent / Path(former_name).name
    return None if listings.exists(former) else _with_drawing(job, around, former, around.folder, listings)


def _match_drawings(bare: Newcomers, orphans: Sequence[Orphan], remains: Remains) -> None:
    """For sources without a drawing. Those outside the batch compete for the orphans too."""
    jobs = {source: job for source, job in remains.found.jobs.items() if remains.lacks_drawing(job)}
    plans = {source: plan for source, job in jobs.items() if (plan := _plan(job))}
    # A source that was built as it is has only lost its drawing, unless its folder moved with the history.
    from_moved_folders = {source.name for source, _ in orphans if not _has_versions(source)}
    for source, plan in list(plans.items()):
        if remains.has_history(source) and source.name not in from_moved_folders and _was_built(source, plan):
            del plans[source]
    if plans.keys().isdisjoint(bare):
        return
    from converter.workspace.likeness import pair_alike, pair_equal, portrait_of_drawing, portrait_of_plan

    places = dict(orphans)
    portraits = {
        former: portrait_of_drawing(drawing)
        for former, path in orphans
        if (drawing := load_if_readable(path))
    }
    equal = pair_equal(
        {source: frozenset(page.source_hash for page in plan) for source, plan in plans.items()},
        {former: portrait.pages for former, portrait in portraits.items()},
    )
    pairings = {"source": equal}
    unmatched = plans.keys() - equal.pairs.keys() - equal.doubts.keys()
    spoken_for = {portraits[formers[0]].pages for formers in equal.doubts.values()}
    left = portraits.keys() - equal.pairs.values()
    if left and not unmatched.isdisjoint(bare):
        pairings["diagram"] = pair_alike(
            {source: portrait_of_plan(plans[source], jobs[source].options.draw) for source in unmatched},
            {former: portraits[former] for former in left if portraits[former].pages not in spoken_for},
        )
    for matched_by, pairing in pairings.items():
        for source, (job, around) in bare.items():
            if former := pairing.pairs.get(source):
                exports = _exports(former, places[former].parent, around, remains)
                history = _history(former, job, remains) or remains.history_holding(former, places[former])
                around.adoption = Adoption(former, matched_by, places[former], exports, history)
            elif formers := pairing.doubts.get(source):
                around.reports.append(_doubt([places[each] for each in formers[:_MAX_NAMED_DOUBTS]], around))


def _match_histories(drawn: Newcomers, remains: Remains) -> None:
    """For sources that came with their drawing, and for hand-drawn files."""
    claims: dict[Path, Path] = {}
    for source, (_, around) in drawn.items():
        path = source if is_drawing(source) else around.path_of(drawing_name(around.stem))
        name = source.name if is_drawing(source) else stamped_source_name(path)
        if name is None:
            continue
        beside = source.with_name(name)
        if name != source.name and not remains.exists(beside):
            claims[source] = beside
        if not (source in claims and remains.has_history(beside)):
            holder = remains.history_holding(beside, path, may_be_emptied=around.was_interrupted)
            claims |= {source: holder} if holder else {}
    claim_counts = Counter(claims.values())
    for source, (job, around) in drawn.items():
        former = claims.get(source)
        if former and claim_counts[former] == 1:
            outputs = around.folder if former.parent == source.parent else remains.outputs_of(former)
            around.adoption = _with_drawing(job, around, former, outputs, remains)


def _with_drawing(
    job: Job, around: Surroundings, former: Path, outputs: Path | None, listings: Listings
) -> Adoption:
    drawing = around.path_of(drawing_name(around.stem))
    is_misspelt = not is_drawing(job.source) and drawing.name != drawing_name(around.stem)
    left = outputs and outputs / drawing_name(output_stem(former.name))
    if left and left != drawing and listings.exists(left):  # the exports there go with that one
        outputs = None
    exports = _exports(former, outputs, around, listings)
    history = _history(former, job, listings)
    return Adoption(former, "drawing", drawing if is_misspelt else None, exports, history)


def _history(former: Path, job: Job, listings: Listings) -> Path | None:
    """It has gone along if the whole folder moved."""
    places = (former, job.source.with_name(former.name))
    return next(
        (place for place in places if listings.has_history(place) and not listings.exists(place)), None
    )


def _exports(
    former: Path, outputs: Path | None, around: Surroundings, listings: Listings
) -> tuple[Move, ...]:
    """Those whose stamps name the former source, whether or not their files have been moved yet."""
    stem = output_stem(former.name)
    moves: dict[Path, Move] = {}
    for folder, prefix in [(around.folder, around.stem), *([(outputs, stem)] if outputs else [])]:
        for name in listings.names_by_stem(folder).get(folded(prefix), ()):
            ending = "." + name.split(".", prefix.count(".") + 1)[-1]
            old, new = folder / name, around.folder / (around.stem + ending)
            is_done = old == new and folded(stem) == folded(around.stem)
            if not is_done and _owner_of(old) == owner_hash(stem, stem + ending):
                moves[old] = Move(old, new)
    return tuple(moves.values())


def _was_built(source: Path, plan: Sequence[PlannedPage]) -> bool:
    try:
        newest = History(source).newest()
    except UNREADABLE:
        return False
    return newest is not None and newest.source_hash == text_hash(*(page.source_hash for page in plan))


def _has_versions(source: Path) -> bool:
    try:
        return History(source).newest() is not None
    except UNREADABLE:
        return True


def _plan(job: Job) -> list[PlannedPage]:
    try:
        reading = load_reading(job, load_bytes(job))
    except Exception:  # its own build reports it
        return []
    return [] if reading.unrecognised else plan_pages(Source(job.source.name, reading), job.options.draw)


def _owner_of(export: Path) -> str | None:
    try:
        found = (
            find_stamp(read_output(export) or b"") if export.name.lower().endswith(EXPORT_SUFFIXES) else None
        )
    except UNREADABLE:
        return None
    return found.stamp.owner if found else None


def _doubt(drawings: Sequence[Path], around: Surroundings) -> Diagnostic:
    shown = [shown_path(path) for path in drawings]
    listed = " or ".join(f"`{path}`" for path in shown)
    own = shown_path(around.folder / drawing_name(around.stem))
    return Diagnostic(
        "output.ambiguous-rename",
        f"{listed} may be this file's earlier drawing, but more than one pairing fits, so it starts afresh",
        severity=Severity.WARNING,
        evidence={"drawings": shown},
        fixes=(f"to keep its hand edits and history, move the right drawing to `{own}`",),
    )
