"""The conversion: compose, merge, lay out and check each page. Pure, and used by every interface."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final, NamedTuple

from converter.checks import CheckReport, check_page
from converter.compose import Composition, compose
from converter.merge.blueprint import Blueprint, blueprint_of
from converter.merge.merged import Merged
from converter.merge.pages import assemble, match_pages, page_deleted
from converter.merge.sealing import seal
from converter.options import CheckOptions, Options
from converter.plan import PlannedPage, Source, plan_pages
from converter.receipt import Check
from converter.verdict import (
    DRAWN_BY_HAND,
    REPAIR_CHECK,
    SOURCE_ERRORS,
    judge_source,
    merge_checks,
    on_their_pages,
    skipped_checks,
    skipped_rules,
    under_profile,
)
from converter.view import view_page
from formats.diagnostics import Diagnostic, Span, has_errors
from formats.diagram import XmlLayout
from formats.drawio.document import Page
from formats.drawio.normalize import normalize
from formats.drawio.stamps import GENERATOR_REVISION, HashedDocument, HashedPage

MAX_REPAIR_ROUNDS: Final = 2


@dataclass(frozen=True, slots=True)
class PageResult:
    id: str
    name: str
    drawn: HashedPage | None  # None if the page failed
    diagnostics: tuple[Diagnostic, ...]
    checks: tuple[Check, ...]
    losses: tuple[Diagnostic, ...] = ()  # the hand edits that `drawn` no longer holds


@dataclass(frozen=True, slots=True)
class Conversion:
    """Hand edits that gave way are in `drawing.losses`, as they are lost only once that is delivered."""

    drawing: HashedDocument | None  # None without a good page; the previous one itself if that still holds
    pages: tuple[PageResult, ...]  # the source's but those deleted by hand, then those that a person added
    diagnostics: tuple[Diagnostic, ...]
    checks: tuple[Check, ...]
    plan: Sequence[PlannedPage] = ()  # empty without a source, or if the file as a whole has errors


class _Attempt(NamedTuple):
    page: Page
    report: CheckReport


class _Update(NamedTuple):
    drawn: HashedPage
    report: CheckReport | None = None  # None if the page is as it was
    losses: tuple[Diagnostic, ...] = ()


def convert(
    source: Source,
    previous: HashedDocument | None,
    options: Options,
    *,
    rebuild: bool = False,
    drop_edits: bool = False,
) -> Conversion:
    """Bring the previous drawing up to date, page by page, and keep its hand edits. It is not changed.

    A page whose stamp still holds is checked but not laid out, unless `rebuild` says so.
    `drop_edits` lays out afresh, without earlier and hand-set positions; other hand edits stay.
    """
    about_file = under_profile(source.reading.diagnostics, options.check)
    plan = plan_pages(source, options.draw, previous)
    if has_errors(about_file):
        about_pages = under_profile(
            [found for page in plan for found in page.content.diagnostics], options.check
        )
        checks = skipped_checks(SOURCE_ERRORS) + skipped_rules(options.rules, SOURCE_ERRORS)
        return Conversion(None, (), about_file + about_pages, checks)
    earlier = match_pages(plan, previous) if previous else {}
    results = []
    for page in plan:
        if previous and previous.lacks(page.id):
            about_file += under_profile((*page.content.diagnostics, page_deleted(page.name)), options.check)
        else:
            results.append(_convert_page(page, earlier.get(page.id), options, rebuild, drop_edits))
    if not any(result.drawn for result in results):
        return _conversion(None, results, about_file, plan)
    losses = on_their_pages([(result.name, result.losses) for result in results])
    drawing = assemble({result.id: result.drawn for result in results}, plan, earlier, previous, losses)
    added = (page for key, page in drawing.pages.items() if page.stamp is None and key not in earlier)
    return _conversion(
        drawing, results + [_inspect_page(page, {}, options) for page in added], about_file, plan
    )


def inspect(drawing: HashedDocument, spans: Mapping[str, Mapping[str, Span]], options: Options) -> Conversion:
    """Check a drawing that has no source. `spans` are by page id, then cell id."""
    results = [_inspect_page(page, spans[page_id], options) for page_id, page in drawing.pages.items()]
    return _conversion(drawing if any(result.drawn for result in results) else None, results, (), ())


def _convert_page(
    planned: PlannedPage, earlier: HashedPage | None, options: Options, rebuild: bool, relayout: bool
) -> PageResult:
    found, rule_checks = judge_source(planned, options)
    if not has_errors(found):
        draw = replace(options.draw, xml=XmlLayout.RELAYOUT) if relayout else options.draw
        composition = compose(planned.content.diagram, planned.id, planned.name, draw)
        found += under_profile(composition.diagnostics, options.check)
    if has_errors(found):
        return PageResult(planned.id, planned.name, None, found, skipped_checks(SOURCE_ERRORS) + rule_checks)
    drawn, report, losses = _update(planned, composition, earlier, options, rebuild or relayout, relayout)
    if drawn.edited:
        from converter.merge.drift import describe_page  # a page without hand edits does without it

        found += under_profile(describe_page(blueprint_of(composition), drawn), options.check)
    report = report or check_page(
        view_page(drawn.page), composition.spans, options.check, is_edited=drawn.edited
    )
    result = _result(planned.name, drawn, found, report, options.check)
    return replace(result, checks=result.checks + rule_checks, losses=losses if result.drawn else ())


def _update(
    planned: PlannedPage,
    composition: Composition,
    earlier: HashedPage | None,
    options: Options,
    is_forced: bool,
    relayout: bool,
) -> _Update:
    stamp = None if is_forced or earlier is None or earlier.page.id != planned.id else earlier.stamp
    if earlier and stamp and planned.is_met_by(earlier):
        return _Update(earlier.stamped(stamp._replace(source_name=planned.source_name)))
    blueprint = blueprint_of(composition)
    if (
        earlier
        and stamp
        and stamp.composed == blueprint.content_hash
        and stamp.revision >= GENERATOR_REVISION
    ):
        # The source changed nothing that is drawn, such as a comment.
        renewed = stamp._replace(source_name=planned.source_name, source_hash=planned.source_hash)
        return _Update(earlier.stamped(renewed._replace(fence=planned.fence)))
    merged = _merge(planned, blueprint, earlier, options, relayout)
    best, rounds = _lay_out_with_repairs(merged, composition.spans, options.check)
    return _Update(seal(best.page, merged, blueprint, planned, rounds, earlier), best.report, merged.losses)


def _merge(
    planned: PlannedPage, blueprint: Blueprint, earlier: HashedPage | None, options: Options, relayout: bool
) -> Merged:
    if earlier is None:
        return Merged(blueprint.page, blueprint.composition.constraints, {})
    from converter.merge.page import merge_page  # a first build does without it

    return merge_page(blueprint, earlier, planned.content.diagram, options.draw, relayout=relayout)


def _inspect_page(drawn: HashedPage, spans: Mapping[str, Span], options: Options) -> PageResult:
    report = check_page(view_page(drawn.page), spans, options.check)
    result = _result(drawn.page.name, drawn, (), report, options.check)
    return replace(result, checks=result.checks + skipped_rules(options.rules, DRAWN_BY_HAND))


def _lay_out_with_repairs(
    merged: Merged, spans: Mapping[str, Span], options: CheckOptions
) -> tuple[_Attempt, int]:
    """The layout with the fewest defects, the earliest on a tie, and the number of repair rounds.

    Defects that the earlier page had already, perhaps by a person's choice, are no reason to shake it.
    """
    best = _lay_out(merged, 0, spans, options)
    if merged.constraints.script:  # it has only one way to be drawn
        return best, 0
    earlier = merged.constraints.earlier if best.report.defect_count else None
    accepted = check_page(view_page(earlier), {}, options).defect_count if earlier else 0
    rounds = 0
    while best.report.defect_count > accepted and rounds < MAX_REPAIR_ROUNDS:
        rounds += 1
        other = _lay_out(merged, rounds, spans, options)
        if other.report.defect_count < best.report.defect_count:
            best = other
    return best, rounds


def _lay_out(merged: Merged, repair_round: int, spans: Mapping[str, Span], options: CheckOptions) -> _Attempt:
    page, constraints = merged.page.copy(), merged.constraints.loosened(repair_round)
    if constraints.script:
        constraints.script.place(page, constraints)
    else:
        from converter.layout.page import lay_out  # a build that changes nothing does without it

        lay_out(page, constraints)
    merged.reapply(page)
    normalize(page)
    return _Attempt(page, check_page(view_page(page), spans, options, is_edited=merged.holds_edits))


def _result(
    name: str, drawn: HashedPage, found: tuple[Diagnostic, ...], report: CheckReport, options: CheckOptions
) -> PageResult:
    found += under_profile(report.diagnostics, options)
    checks = (*report.results, _repair_check(drawn, report.defect_count))
    return PageResult(drawn.page.id, name, None if has_errors(found) else drawn, found, checks)


def _repair_check(drawn: HashedPage, defect_count: int) -> Check:
    if drawn.stamp is None or drawn.edited:
        return Check(REPAIR_CHECK, "skipped", "the page was drawn or edited by hand")
    detail = f"repair rounds: {drawn.stamp.repair_rounds}, defects left: {defect_count}"
    return Check(REPAIR_CHECK, "failed" if defect_count else "passed", detail)


def _conversion(
    drawing: HashedDocument | None,
    results: Sequence[PageResult],
    about_file: tuple[Diagnostic, ...],
    plan: Sequence[PlannedPage],
) -> Conversion:
    diagnostics = on_their_pages([(result.name, result.diagnostics) for result in results])
    checks = merge_checks([(result.name, result.checks) for result in results])
    return Conversion(drawing, tuple(results), about_file + diagnostics, checks, plan)
