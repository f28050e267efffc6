"""The conversion: compose, lay out and check each page of a source. Pure, and used by every interface."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final, NamedTuple

from converter.checks import CheckReport, check_page
from converter.compose import Composition, compose
from converter.options import CheckOptions, Options
from converter.plan import PlannedPage, Source, plan_pages
from converter.receipt import Check
from converter.verdict import REPAIR_CHECK, merge_checks, skipped_checks, under_profile
from converter.view import view_page
from formats.diagnostics import Diagnostic, Span, has_errors
from formats.drawio.document import Document, Page
from formats.drawio.normalize import normalize
from formats.drawio.stamps import (
    DRAWN_MODEL_ATTRIBUTES,
    GENERATOR_REVISION,
    HashedDocument,
    HashedPage,
    PageStamp,
    content_hash,
    outline_hash,
)

MAX_REPAIR_ROUNDS: Final = 2


@dataclass(frozen=True, slots=True)
class PageResult:
    id: str
    name: str
    drawn: HashedPage | None  # None if the page failed
    diagnostics: tuple[Diagnostic, ...]
    checks: tuple[Check, ...]


@dataclass(frozen=True, slots=True)
class Conversion:
    drawing: HashedDocument | None  # None without a good page; the previous one itself if that still holds
    pages: tuple[PageResult, ...]  # the source's, then those that a person added
    diagnostics: tuple[Diagnostic, ...]
    checks: tuple[Check, ...]


class _Attempt(NamedTuple):
    page: Page
    report: CheckReport


def convert(
    source: Source,
    previous: HashedDocument | None,
    options: Options,
    *,
    rebuild: bool = False,
    drop_edits: bool = False,
) -> Conversion:
    """Bring the previous drawing up to date, page by page. `previous` is not changed.

    A page whose stamp still holds is checked but not laid out, unless `rebuild` says so.
    """
    about_file = under_profile(source.reading.diagnostics, options.check)
    plan = plan_pages(source, options.draw)
    if has_errors(about_file):
        about_pages = under_profile(
            [found for page in plan for found in page.content.diagnostics], options.check
        )
        return Conversion(None, (), about_file + about_pages, skipped_checks("the source has errors"))
    earlier = previous.pages if previous else {}
    results = [_convert_page(page, earlier.get(page.id), options, rebuild, drop_edits) for page in plan]
    if not any(result.drawn for result in results):
        return _conversion(None, results, about_file)
    planned_ids = {page.id for page in plan}
    added = [page for page in earlier.values() if page.stamp is None and page.page.id not in planned_ids]
    drawing = _assemble(results, previous)
    return _conversion(
        drawing, results + [_inspect_page(page, {}, options.check) for page in added], about_file
    )


def inspect(drawing: HashedDocument, spans: Mapping[str, Mapping[str, Span]], options: Options) -> Conversion:
    """Check a drawing that has no source. `spans` are by page id, then cell id."""
    results = [_inspect_page(page, spans[page_id], options.check) for page_id, page in drawing.pages.items()]
    return _conversion(drawing if any(result.drawn for result in results) else None, results, ())


def _convert_page(
    planned: PlannedPage, earlier: HashedPage | None, options: Options, rebuild: bool, drop_edits: bool
) -> PageResult:
    found = under_profile(planned.content.diagnostics, options.check)
    if not has_errors(found):
        composition = _compose(planned, options)
        found += under_profile(composition.diagnostics, options.check)
    if has_errors(found):
        return PageResult(planned.id, planned.name, None, found, skipped_checks("the source has errors"))
    report = None
    if earlier and earlier.stamp and planned.is_met_by(earlier) and not (rebuild or drop_edits):
        drawn = earlier.stamped(earlier.stamp._replace(source_name=planned.source_name))
    else:
        best, rounds = _lay_out_with_repairs(planned, composition, options)
        drawn = _merge(_stamp(planned, best.page, rounds), earlier, drop_edits)
        report = None if drawn.edited else best.report
    report = report or check_page(view_page(drawn.page), composition.spans, options.check)
    return _result(planned.name, drawn, found, report, options.check)


def _inspect_page(drawn: HashedPage, spans: Mapping[str, Span], options: CheckOptions) -> PageResult:
    return _result(drawn.page.name, drawn, (), check_page(view_page(drawn.page), spans, options), options)


def _compose(planned: PlannedPage, options: Options) -> Composition:
    return compose(planned.content.diagram, planned.id, planned.name, options.draw)


def _lay_out_with_repairs(
    planned: PlannedPage, composition: Composition, options: Options
) -> tuple[_Attempt, int]:
    """The layout with the fewest defects, the earliest on a tie, and the number of repair rounds."""
    best = _lay_out(composition, 0, options.check)
    rounds = 0
    while best.report.defect_count and rounds < MAX_REPAIR_ROUNDS:
        rounds += 1
        other = _lay_out(_compose(planned, options), rounds, options.check)
        if other.report.defect_count < best.report.defect_count:
            best = other
    return best, rounds


def _lay_out(composition: Composition, repair_round: int, options: CheckOptions) -> _Attempt:
    from converter.layout.page import lay_out  # a build that changes nothing does without it

    page = composition.page
    lay_out(page, composition.constraints.loosened(repair_round))
    normalize(page)
    return _Attempt(page, check_page(view_page(page), composition.spans, options))


def _stamp(planned: PlannedPage, page: Page, rounds: int) -> HashedPage:
    """The stamp's outline is left for `_assemble`, which alone knows the other pages."""
    generated = content_hash(page)
    stamp = PageStamp(
        planned.source_name, page.id, "", GENERATOR_REVISION, planned.source_hash, generated, rounds
    )
    return HashedPage(page, None, generated).stamped(stamp)


def _merge(fresh: HashedPage, earlier: HashedPage | None, drop_edits: bool) -> HashedPage:
    """Choose between a page just generated and the one in the file. The whole page is the unit.

    Hand edits stay if the source changed nothing that is drawn, such as a comment.
    """
    if earlier is None or earlier.stamp is None or fresh.stamp is None:
        return fresh
    if earlier.stamp.content_hash != fresh.content_hash or (drop_edits and earlier.edited):
        return fresh._replace(page=_with_view_of(earlier.page, fresh.page))
    return earlier.stamped(fresh.stamp._replace(outline=earlier.stamp.outline))


def _with_view_of(earlier: Page, fresh: Page) -> Page:
    """The paper size, the grid and the like are no edit of the diagram, and simply stay."""
    view = {key: text for key, text in earlier.model_attributes.items() if key not in DRAWN_MODEL_ATTRIBUTES}
    return replace(fresh, model_attributes=view | fresh.model_attributes, attributes=earlier.attributes)


def _assemble(results: Sequence[PageResult], previous: HashedDocument | None) -> HashedDocument:
    earlier = previous.pages if previous else {}
    pages = {result.id: page for result in results if (page := result.drawn or earlier.get(result.id))}
    good = {result.id for result in results if result.drawn}
    for key, page in earlier.items():
        # A failed page may be an earlier one under a new name, so none is removed until all are good.
        if page.stamp is None or len(good) < len(results):
            pages.setdefault(key, page)
    outline = outline_hash(key for key, page in pages.items() if page.stamp)
    for key, page in pages.items():
        if key in good and page.stamp:
            pages[key] = page.stamped(page.stamp._replace(outline=outline))
    if previous is None:
        return HashedDocument(Document([page.page for page in pages.values()]), pages)
    if pages.keys() == earlier.keys() and all(stamp.outline == outline for stamp in previous.stamps):
        pages = {key: pages[key] for key in earlier}  # the source kept its order, so a person's holds
        if all(pages[key] is earlier[key] for key in earlier):
            return previous
    return HashedDocument(replace(previous.document, pages=[page.page for page in pages.values()]), pages)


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
    drawing: HashedDocument | None, results: Sequence[PageResult], about_file: tuple[Diagnostic, ...]
) -> Conversion:
    diagnostics = list(about_file)
    for result in results:
        page = {"page": result.name} if len(results) > 1 else {}
        diagnostics += (replace(found, evidence={**found.evidence, **page}) for found in result.diagnostics)
    checks = merge_checks([(result.name, result.checks) for result in results])
    return Conversion(drawing, tuple(results), tuple(diagnostics), checks)
