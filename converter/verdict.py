"""From the findings on pages to those of a receipt."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Final

from converter.options import CheckOptions, Profile
from converter.receipt import Check
from formats.diagnostics import Diagnostic, Severity

REPAIR_CHECK: Final = "layout-repair"

_WORST_FIRST: Final = ("failed", "skipped", "passed")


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
