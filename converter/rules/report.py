"""Applies the configured rules to a page, and gives a check for each."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Final, NamedTuple

from converter.options import RuleOptions
from converter.receipt import Check
from converter.rules import deployment
from converter.rules.advice import Advice
from converter.rules.breaches import Breach, Page
from converter.rules.facts import Facts
from converter.rules.forbidding import find_cycles, find_forbidden
from converter.rules.model import Selection, described, selectors_in
from converter.rules.requiring import find_missing, find_unconnected
from converter.rules.unmatched import find_unmatched
from formats.diagnostics import Diagnostic, Severity, Span, counted
from formats.diagram import Graph

MOST_SHOWN: Final = 200  # for each rule; one more diagnostic counts the rest


class _Rule(NamedTuple):
    name: str
    find: Callable[[Page], Iterator[Breach]]
    selections: tuple[Selection, ...] = ()  # it has nothing to check unless each picks a node
    reason: str = ""

    @property
    def check_name(self) -> str:
        return f"rule:{self.name}"


def check_names(options: RuleOptions) -> list[str]:
    return [rule.check_name for rule in _rules(options)]


def apply_rules(
    graph: Graph, options: RuleOptions, source_name: str
) -> tuple[tuple[Diagnostic, ...], tuple[Check, ...]]:
    """Diagnostics in the order of the file. A mistake that breaks several rules is reported by the first."""
    rules = list(_rules(options))
    page = Page(Facts(graph, _vocabulary(options, rules)), Advice(graph, source_name))
    reported: set[Hashable] = set()
    diagnostics: list[Diagnostic] = []
    checks = []
    for rule in rules:
        found: dict[Hashable, Diagnostic] = {}
        for diagnostic, key in chain(rule.find(page), find_unmatched(page, sum(rule.selections, ()))):
            found.setdefault(key, diagnostic)
        news = sorted((each for key, each in found.items() if key not in reported), key=_place)
        reported.update(found)
        diagnostics += (_attributed(each, rule) for each in _shortened(news))
        checks.append(_check(page, rule, sum(each.severity is Severity.ERROR for each in found.values())))
    return tuple(sorted(diagnostics, key=_place)), tuple(checks)


def _rules(options: RuleOptions) -> Iterator[_Rule]:
    for need in options.require:
        yield _Rule(need.name, partial(find_missing, rule=need), (need.of,), need.reason)
    for ban in options.forbid:
        yield _Rule(ban.name, partial(find_forbidden, rule=ban), (ban.origin, ban.goal), ban.reason)
    if picked := options.no_cycles:
        yield _Rule("no-cycles", partial(find_cycles, selection=picked), (picked,))
    if picked := options.no_unconnected:
        yield _Rule("no-unconnected", partial(find_unconnected, selection=picked), (picked,))
    if options.deployment:
        internal = (deployment.INTERNAL,)
        yield _Rule(deployment.OWNED.name, partial(find_missing, rule=deployment.OWNED), internal)
        yield _Rule("deployment-region", deployment.find_regionless, internal)
        yield _Rule("deployment-private-databases", deployment.find_exposed)
        yield _Rule("deployment-labelled-crossings", deployment.find_unlabelled)


def _vocabulary(options: RuleOptions, rules: list[_Rule]) -> Iterator[str]:
    for need in options.require:
        yield from (*need.fields, *need.values)
    for selector in selectors_in(
        tuple(each for rule in rules for picked in rule.selections for each in picked)
    ):
        for field, values in selector.data:
            yield from (field, *values)


def _check(page: Page, rule: _Rule, error_count: int) -> Check:
    if error_count:
        return Check(rule.check_name, "failed", counted(error_count, "finding"))
    for selection in rule.selections:
        if not page.picker.pick(selection):
            return Check(rule.check_name, "skipped", f"no node fits {described(selection)}")
    return Check(rule.check_name, "passed", "nothing found")


def _place(found: Diagnostic) -> Span:
    return found.span or Span(0)


def _shortened(found: list[Diagnostic]) -> list[Diagnostic]:
    if not (rest := found[MOST_SHOWN:]):
        return found
    more = replace(
        next((each for each in rest if each.severity is Severity.ERROR), rest[0]),
        message=f"and {len(rest):,} more",
        subject="",
        evidence={"more": len(rest)},
        fixes=("mend those above, and check again to see the next",),
    )
    return [*found[:MOST_SHOWN], more]


def _attributed(found: Diagnostic, rule: _Rule) -> Diagnostic:
    reason = f": {rule.reason}" if rule.reason else ""
    message = f"{found.message} (rule `{rule.name}`{reason})"
    return replace(found, message=message, evidence={"rule": rule.name, **found.evidence})
