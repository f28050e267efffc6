"""What holds for a page as it is, whether or not it was just merged: above all, where it left its source."""

from collections.abc import Callable, Iterator
from typing import Final

from converter.merge.blueprint import Blueprint
from converter.merge.edits import Edits, read_edits
from converter.merge.pages import DRIFT
from converter.merge.properties import ATTRIBUTE, ENDS, LABEL, LAYER, PARENT
from converter.merge.report import describe_damage
from converter.merge.stranded import is_stranded
from converter.merge.wording import label_text, name_cell, quoted
from formats.diagnostics import Diagnostic, Severity
from formats.drawio.document import Cell, Page
from formats.drawio.normalize import ancestors_of
from formats.drawio.stamps import HashedPage

_MEND: Final = "make the same change in the source, or undo it in draw.io"
_VISIBLE: Final = ATTRIBUTE.format("visible")

_Check = Callable[[Edits, Page, Cell], str | None]
"""Given the source's page and a saved cell, ends a sentence about that cell if it has drifted."""


def describe_page(blueprint: Blueprint, drawn: HashedPage) -> Iterator[Diagnostic]:
    edits = read_edits(blueprint, drawn)
    yield from describe_damage(edits)
    fresh, saved = blueprint.page, edits.saved
    for cell_id, predicate in _drifted(edits, fresh):
        subject = name_cell(fresh if cell_id in fresh.cells else saved, cell_id)
        span, message = blueprint.composition.spans.get(cell_id), f"{subject} {predicate}"
        yield Diagnostic(
            DRIFT, message, span, Severity.WARNING, subject.replace("`", ""), {"cell": cell_id}, (_MEND,)
        )
    for cell in map(saved.cells.__getitem__, edits.added):
        if is_stranded(cell):
            subject = name_cell(saved, cell.id)
            message = f"{subject} was added by hand to something that the source removed, and stays"
            fixes = ("attach, move or delete it in draw.io",)
            evidence = {"cell": cell.id}
            yield Diagnostic(
                "merge.stranded", message, None, Severity.WARNING, subject.replace("`", ""), evidence, fixes
            )


def _drifted(edits: Edits, fresh: Page) -> Iterator[tuple[str, str]]:
    """What goes with a deleted or hidden cell is not told again."""
    saved = edits.saved
    for cell in fresh.cells.values():
        if not (cell.is_vertex or cell.is_edge):
            continue
        if cell.id in edits.deleted:
            holders = (cell.source, cell.target, cell.parent)
            if not any(each in edits.deleted and _is_drawn(fresh.cells[each]) for each in holders if each):
                yield cell.id, "was deleted by hand"
        elif cell.id in edits.kept:
            found = (check(edits, fresh, saved.cells[cell.id]) for check in _CHECKS)
            yield from ((cell.id, predicate) for predicate in found if predicate)
    for cell_id, names in edits.kept.items():
        if not _is_drawn(saved.cells[cell_id]) and _VISIBLE in names and _is_hidden(saved, cell_id):
            yield cell_id, "was hidden by hand"
    for cell in map(saved.cells.__getitem__, edits.added):
        if cell.source in fresh.cells and cell.target in fresh.cells and not _is_hidden(saved, cell.id):
            yield cell.id, "was added by hand, and the source does not have it"


def _reworded(edits: Edits, fresh: Page, cell: Cell) -> str | None:
    mine, theirs = label_text(cell), label_text(fresh.cells[cell.id])
    if LABEL in edits.of(cell.id) and mine != theirs:
        return f"reads {quoted(mine)} by hand, but {quoted(theirs)} in the source"
    return None


def _reconnected(edits: Edits, fresh: Page, cell: Cell) -> str | None:
    original = fresh.cells[cell.id]
    for name, mine, theirs in zip(
        ENDS, (cell.source, cell.target), (original.source, original.target), strict=True
    ):
        if name in edits.of(cell.id) and mine != theirs:
            if mine:
                return f"was made to {name} at {name_cell(edits.saved, mine)} by hand"
            if theirs not in edits.deleted and theirs not in edits.match.pasted:  # the merge attaches it
                return f"was taken off {name_cell(fresh, theirs or '')} by hand"
    return None


def _regrouped(edits: Edits, fresh: Page, cell: Cell) -> str | None:
    """A group or a layer of the person's own says nothing."""
    if PARENT not in edits.of(cell.id):
        return None
    mine, theirs = (
        next((each for each in ancestors_of(page, cell.id) if _is_container(edits, fresh, each)), None)
        for page in (edits.saved, fresh)
    )
    if mine == theirs:
        return None
    return f"was moved {'into' if mine else 'out of'} {name_cell(fresh, mine or theirs or '')} by hand"


def _hidden(edits: Edits, _: Page, cell: Cell) -> str | None:
    is_changed = not edits.of(cell.id).isdisjoint((PARENT, LAYER, _VISIBLE))
    return "was hidden by hand" if is_changed and _is_hidden(edits.saved, cell.id) else None


_CHECKS: Final[tuple[_Check, ...]] = (_reworded, _reconnected, _regrouped, _hidden)


def _is_drawn(cell: Cell) -> bool:
    return cell.is_vertex or cell.is_edge


def _is_container(edits: Edits, fresh: Page, cell_id: str) -> bool:
    return cell_id in fresh.cells and fresh.cells[cell_id].is_vertex and cell_id not in edits.deleted


def _is_hidden(page: Page, cell_id: str) -> bool:
    return any(
        page.cells[each].attributes.get("visible") == "0" for each in (cell_id, *ancestors_of(page, cell_id))
    )
