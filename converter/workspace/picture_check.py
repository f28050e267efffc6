"""The receipt's check for what reading its PNGs back has found."""

from dataclasses import replace
from typing import Final, cast

from converter.receipt import Check, Receipt
from converter.workspace.export_kinds import KINDS, kinds_among
from converter.workspace.job import Job, Mode
from formats.diagnostics import Diagnostic

READ_BACK_CHECK: Final = "read-back"

_NO_INK: Final = "picture.no-ink"
_HIDING_LABELS: Final = ("check.contrast", "check.overlap", "check.label-on-node", "check.label-on-label")
_FAULT_BY_CODE: Final = {
    "picture.blank": "a blank picture",
    "picture.clipped": "ink at the border",
    _NO_INK: "labels with no ink",
}
_PASSED: Final = "measured in the pixels: not blank, no ink at the border, ink in every label"


def with_read_back(receipt: Receipt, job: Job, mode: Mode) -> Receipt:
    """A PNG that is up to date was read back when it was made; one with a fault is made on every build."""
    if not receipt.checks:  # it is no diagram
        return receipt
    others = (check for check in receipt.checks if check.name != READ_BACK_CHECK)
    check = Check(READ_BACK_CHECK, *_result(receipt, job, mode))
    return replace(receipt, checks=(*others, check), diagnostics=_without_repeats(receipt.diagnostics))


def _without_repeats(diagnostics: tuple[Diagnostic, ...]) -> tuple[Diagnostic, ...]:
    """A label that is known to be covered or too pale is one mistake."""

    def cells(found: Diagnostic) -> list[str]:
        return cast("list[str]", found.evidence.get("cells", []))

    explained = {cell for found in diagnostics if found.code in _HIDING_LABELS for cell in cells(found)}
    return tuple(
        found for found in diagnostics if found.code != _NO_INK or not explained.issuperset(cells(found))
    )


def _result(receipt: Receipt, job: Job, mode: Mode) -> tuple[str, str]:
    codes = {found.code for found in receipt.diagnostics}
    if faults := [fault for code, fault in _FAULT_BY_CODE.items() if code in codes]:
        return "failed", f"measured in the pixels: {', '.join(faults)}"
    if not any(kind.is_read_back for kind in kinds_among(job.options.export.kinds)):
        return "skipped", "no PNG is exported"
    if not mode.write:
        return "skipped", "this command makes no PNG"
    if any(KINDS[waiting.kind].is_read_back for waiting in receipt.postponed):
        return "skipped", "the PNG was not made yet"
    if not any(output.kind in KINDS and KINDS[output.kind].is_read_back for output in receipt.outputs):
        return "skipped", "no PNG was made"
    return "passed", _PASSED
