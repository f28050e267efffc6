"""Runs the checks on a page and puts what they find into words."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Final, NamedTuple

from converter.checks.findings import Finding, name_of
from converter.checks.meter import TooDenseError
from converter.checks.rules import DRAWING_RULES, STRUCTURE_RULES, Rule
from converter.checks.scene import Scene, is_generated
from converter.options import CheckOptions, Profile
from converter.receipt import Check
from converter.view import PageView
from formats.diagnostics import Diagnostic, Severity, Span, counted

CHECK_NAMES: Final = tuple(rule.name for rule in (*STRUCTURE_RULES, *DRAWING_RULES))
MOST_SHOWN: Final = 5  # for each check; one more diagnostic counts the rest
MOST_COUNTED: Final = 1000  # a check stops here


class CheckReport(NamedTuple):
    results: tuple[Check, ...]
    diagnostics: tuple[Diagnostic, ...]
    defect_count: int  # of those that another layout could mend


def check_page(
    view: PageView, spans: Mapping[str, Span], options: CheckOptions, *, is_edited: bool = False
) -> CheckReport:
    """`spans` gives, by cell id, the place in the source that a finding points to.
    `is_edited` says that a generated page holds hand edits, which changes the fixes.

    Drawing defects are warnings in every profile: `verdict.under_profile` makes errors of them.
    """
    run = _Run(Scene(view, options.budgets), spans, options.profile, is_edited)
    results = [run.check(rule, Severity.ERROR) for rule in STRUCTURE_RULES]
    if run.diagnostics:
        results += [Check(rule.name, "skipped", "the page's structure is broken") for rule in DRAWING_RULES]
    else:
        results += [run.check(rule, Severity.WARNING) for rule in DRAWING_RULES]
    return CheckReport(tuple(results), tuple(run.diagnostics), run.defect_count)


class _Run:
    def __init__(self, scene: Scene, spans: Mapping[str, Span], profile: Profile, is_edited: bool) -> None:
        self._is_edited = is_edited
        self._scene, self._spans, self._profile = scene, spans, profile
        self._explained: set[frozenset[str]] = set()
        self.diagnostics: list[Diagnostic] = []
        self.defect_count = 0

    def check(self, rule: Rule, severity: Severity) -> Check:
        for needed in rule.needs:
            if not needed.of(self._scene):
                return Check(rule.name, "skipped", f"the page has no {needed.noun}")
        measured = rule.measure(self._scene) if rule.measure else None
        if rule.is_budget and self._profile is not Profile.SHOWCASE:
            if measured:
                return Check(rule.name, "passed", f"{measured}; only the showcase profile sets a limit")
            return Check(rule.name, "skipped", "only the showcase profile has this budget")
        findings, is_complete = self._find(rule)
        if not findings and not is_complete:
            return Check(rule.name, "skipped", "too many things lie on top of each other to compare them all")
        if not findings:
            return Check(rule.name, "passed", measured or "nothing found")
        if rule.layout_can_mend:
            self.defect_count += sum(finding.weight for finding in findings)
        at_least = "" if is_complete else "at least "
        news = [finding for finding in findings if self._is_news(rule, finding)]
        self.diagnostics += [self._diagnostic(rule, finding, severity) for finding in news[:MOST_SHOWN]]
        if rest := news[MOST_SHOWN:]:
            message = f"and {at_least}{len(rest):,} more like these"
            first = self._diagnostic(rule, rest[0], severity)
            fixes = ("mend those above, and build again to see the next",)
            self.diagnostics.append(
                replace(first, message=message, subject="", evidence={"more": len(rest)}, fixes=fixes)
            )
        return Check(rule.name, "failed", measured or at_least + counted(len(findings), "finding"))

    def _find(self, rule: Rule) -> tuple[list[Finding], bool]:
        """The findings, and whether they are all."""
        findings: list[Finding] = []
        self._scene.meter.refill()
        with suppress(TooDenseError):
            findings.extend(islice(rule.find(self._scene), MOST_COUNTED))  # keeps those before an error
            return findings, len(findings) < MOST_COUNTED
        return findings, False

    def _is_news(self, rule: Rule, finding: Finding) -> bool:
        """Two cells that get in each other's way are one mistake, however many checks see it."""
        if len(finding.cells) < 2 or rule.measure:
            return True
        pair = frozenset(cell.id for cell in finding.cells)
        is_news = self._explained.isdisjoint((pair, *map(frozenset, finding.follows_from)))
        self._explained.add(pair)
        return is_news

    def _diagnostic(self, rule: Rule, finding: Finding, severity: Severity) -> Diagnostic:
        cells, evidence = finding.cells, finding.evidence
        names = [name_of(self._scene.view, cell) for cell in cells]
        ids = [each for cell in cells for each in (cell.id, cell.source, cell.target, cell.parent)]
        fixes = rule.fixes(is_generated=any(map(is_generated, ids[:4])), is_edited=self._is_edited)
        return Diagnostic(
            f"check.{rule.name}",
            finding.message.format(*names, **evidence),
            next((self._spans[each] for each in ids if each and each in self._spans), None),
            severity,
            names[0].replace("`", ""),
            {"cells": [cell.id for cell in cells], **evidence},
            tuple(fix.format(*names, **evidence) for fix in fixes),
        )
