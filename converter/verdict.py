"""From the findings on pages to those of a receipt."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Final, NamedTuple

from converter.options import NO_RULES, CheckOptions, Options, Profile, RuleOptions
from converter.plan import PlannedPage
from converter.receipt import Check
from formats.diagnostics import Diagnostic, Severity, Span, error, has_errors
from formats.diagram import Diagram, Graph
from formats.limits import raise_limit
from formats.markup import from_text, to_text

REPAIR_CHECK: Final = "layout-repair"
SOURCE_ERRORS: Final = "the source has errors"
DRAWN_BY_HAND: Final = "rules read sources, and this page was drawn by hand"

_WORST_FIRST: Final = ("failed", "skipped", "passed")


class Verdict(NamedTuple):
    diagnostics: tuple[Diagnostic, ...]
    rule_checks: tuple[Check, ...]


def judge_source(page: PlannedPage, options: Options) -> Verdict:
    """All that holds of a page whether or not it is drawn: what its reader found, and what the rules say."""
    found, diagram = page.content.diagnostics, page.content.diagram
    if isinstance(diagram, Graph) and diagram.theme is not None:
        from converter.compose.theming import unknown_theme  # readers do not know the themes

        found += tuple(unknown_theme(diagram, options.draw))
    if not has_errors(found):
        found += _overlong_labels(diagram, options.read.limits.label)
    if options.rules == NO_RULES or has_errors(found):
        return Verdict(under_profile(found, options.check), skipped_rules(options.rules, SOURCE_ERRORS))
    graph = diagram.graph_for_rules()
    if graph is None:
        reason = f"rules read nodes and edges, and this is a {diagram.kind} diagram"
        return Verdict(under_profile(found, options.check), skipped_rules(options.rules, reason))
    from converter.rules.report import apply_rules

    broken, checks = apply_rules(graph, options.rules, page.source_name)
    return Verdict(under_profile((*found, *broken), options.check), checks)


def _overlong_labels(diagram: Diagram, most: int) -> tuple[Diagnostic, ...]:
    """Measuring and drawing them would take minutes. Tags, which may hold a whole image, do not count."""
    labels = chain([(from_text(diagram.title[: most + 1]), Span(1))], diagram.labels())
    spans = (span for text, span in labels if len(text) > most and len(to_text(text)) > most)
    message, fixes = (
        f"a label or the title has over {most:,} characters",
        ("shorten it", raise_limit("label")),
    )
    return tuple(error("source.label-too-long", message, span, *fixes) for span in islice(spans, 1))


def skipped_rules(rules: RuleOptions, reason: str) -> tuple[Check, ...]:
    if rules == NO_RULES:
        return ()
    from converter.rules.report import check_names

    return tuple(Check(name, "skipped", reason) for name in check_names(rules))


def under_profile(diagnostics: Iterable[Diagnostic], options: CheckOptions) -> tuple[Diagnostic, ...]:
    """Every profile but the standard one makes an error of each warning."""
    if options.profile is Profile.STANDARD:
        return tuple(diagnostics)
    return with_severity(diagnostics, Severity.WARNING, Severity.ERROR)


def with_severity(diagnostics: Iterable[Diagnostic], old: Severity, new: Severity) -> tuple[Diagnostic, ...]:
    return tuple(replace(found, severity=new) if found.severity is old else found for found in diagnostics)


def skipped_checks(reason: str) -> tuple[Check, ...]:
    from converter.checks import CHECK_NAMES

    return tuple(Check(name, "skipped", reason) for name in (*CHECK_NAMES, REPAIR_CHECK))


def on_their_pages(pages: Sequence[tuple[str, Sequence[Diagnostic]]]) -> tuple[Diagnostic, ...]:
    """Where there are several pages, each diagnostic names its own."""
    return tuple(
        replace(found, evidence={**found.evidence, "page": name}) if len(pages) > 1 else found
        for name, on_page in pages
        for found in on_page
    )


def merge_checks(pages: Sequence[tuple[str, Sequence[Check]]]) -> tuple[Check, ...]:
    """One result for each check: the worst on any page, with what those pages have to say."""
    if len(pages) == 1:
        return tuple(pages[0][1])
    by_name: defaultdict[str, list[tuple[str, Check]]] = defaultdict(list)
    for page_name, checks in pages:
        for check in checks:
            by_name[check.name].append((page_name, check))
    merged = []
    for name, found in by_name.items():
        worst = min((check.result for _, check in found), key=_WORST_FIRST.index)
        details = (
            f"{page}: {check.detail}" for page, check in found if check.result == worst and check.detail
        )
        merged.append(Check(name, worst, "; ".join(details)))
    return tuple(merged)
