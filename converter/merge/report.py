"""Says which hand edits a merge could not keep."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from converter.merge.blueprint import Blueprint
from converter.merge.edits import Conflict, Edits
from converter.merge.pages import CONFLICT
from converter.merge.properties import ARRANGEMENT, LABEL, PARENT, POSITION, REFERENCES, properties_of
from converter.merge.wording import label_text, name_cell, name_cells, quoted
from formats.diagnostics import Diagnostic, Severity, warning
from formats.drawio.document import Page

_REDO: Final = "change the source, or make the edit again in draw.io"


def describe_losses(edits: Edits, blueprint: Blueprint, dropped: Sequence[str]) -> Iterator[Diagnostic]:
    """`dropped` are the cells whose arrangement was given up on request."""
    regrouped = {conflict.cell_id for conflict in edits.conflicts if conflict.name == PARENT}
    for conflict in edits.conflicts:
        if not (conflict.name == POSITION and conflict.cell_id in regrouped):
            yield _conflict(conflict, edits.saved, blueprint)
    for cell_id, cause in edits.returned.items():
        if (cell := blueprint.page.cells[cell_id]).is_vertex or cell.is_edge:
            subject = name_cell(blueprint.page, cell_id)
            message = f"{subject} was deleted by hand, but the source {cause}, so it is back"
            evidence = {"property": "existence", "by_hand": None, "by_source": label_text(cell)}
            yield _warning(message, subject, cell_id, blueprint, evidence)
    only_arranged = []
    for cell_id, names in edits.removed.items():
        if lost := sorted(names - ARRANGEMENT - REFERENCES):
            yield _removed(cell_id, lost, edits.saved, blueprint)
        elif names & ARRANGEMENT:
            only_arranged.append(cell_id)
    for cell_ids, message in (
        (only_arranged, "the source removed what was arranged by hand: {}"),
        (dropped, "`--relayout` dropped what was arranged by hand: {}"),
    ):
        if cell_ids:
            text = message.format(name_cells(edits.saved, cell_ids))
            yield Diagnostic(
                "merge.arrangement-dropped", text, None, Severity.NOTE, "", {"cells": [*cell_ids]}
            )


def describe_damage(edits: Edits) -> Iterator[Diagnostic]:
    code = "merge.baseline-lost"
    if edits.unknown:
        message = (
            f"the baseline of {name_cells(edits.saved, edits.unknown)} is missing or damaged, "
            "so all that differs from the source counts as a hand edit"
        )
        yield warning(
            code, message, None, "build with `--force` to accept that, or `--relayout` to lay out afresh"
        )
    if not edits.has_ledger:
        message = "the page's stamp is missing or damaged, so cells that were deleted by hand come back"
        yield warning(code, message, None, "build with `--force`, and delete them again")


def _conflict(conflict: Conflict, saved: Page, blueprint: Blueprint) -> Diagnostic:
    cell_id, name, by_hand, by_source = conflict
    subject = name_cell(blueprint.page, cell_id) if cell_id else "the page"
    mine, theirs = _shown(saved, cell_id, name, by_hand), _shown(blueprint.page, cell_id, name, by_source)
    if name == POSITION and by_source is None:
        theirs = "one that layout chooses"
    message = f"the {name} of {subject} was set to {mine} by hand, but the source changed it to {theirs}"
    evidence = {"property": name.replace("`", ""), "by_hand": by_hand, "by_source": by_source}
    return _warning(message, subject, cell_id, blueprint, evidence)


def _removed(cell_id: str, names: list[str], saved: Page, blueprint: Blueprint) -> Diagnostic:
    subject, values = name_cell(saved, cell_id), properties_of(saved, saved.cells[cell_id])
    first = LABEL if LABEL in names else names[0]
    mine = _shown(saved, cell_id, first, values.get(first))
    message = f"the {first} of {subject} was set to {mine} by hand, but the source removed {subject}"
    evidence = {"property": first.replace("`", ""), "by_hand": values.get(first), "by_source": None}
    return replace(_warning(message, subject, cell_id, blueprint, evidence), fixes=())


def _shown(page: Page, cell_id: str | None, name: str, value: str | None) -> str:
    if value and name in REFERENCES:
        return name_cell(page, value)
    return quoted(label_text(page.cells[cell_id]) if cell_id and name == LABEL else value)


def _warning(
    message: str, subject: str, cell_id: str | None, blueprint: Blueprint, evidence: dict[str, str | None]
) -> Diagnostic:
    span = blueprint.composition.spans.get(cell_id or "")
    facts = {"cell": cell_id, **evidence}
    return Diagnostic(CONFLICT, message, span, Severity.WARNING, subject.replace("`", ""), facts, (_REDO,))
