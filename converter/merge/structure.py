"""Withdraws the edits that the source's new structure cannot hold, so that every reference resolves."""

from typing import Final

from converter.merge.blueprint import Blueprint
from converter.merge.edits import Conflict, Edits
from converter.merge.properties import ENDS, PARENT, POSITION, REFERENCES, properties_of
from formats.drawio.document import ROLE_KEY, Role
from formats.drawio.normalize import ancestors_of

_FITTINGS: Final = (Role.FOOT, Role.MARK)  # they come and go with their lifeline


def settle_structure(edits: Edits, blueprint: Blueprint) -> None:
    for cell_id, names in list(edits.kept.items()):
        for name in sorted(names & REFERENCES):
            if properties_of(edits.saved, edits.saved.cells[cell_id]).get(name) in edits.removed:
                _overrule(edits, blueprint, cell_id, name)
    while ringed := _regrouped_in_a_ring(edits, blueprint):
        _overrule(edits, blueprint, ringed, PARENT)
    _bring_back_needed(edits, blueprint)
    _reattach(edits, blueprint)
    for cell_id, names in list(edits.kept.items()):
        if POSITION in names and not _keeps_its_place(edits, blueprint, cell_id):
            _overrule(edits, blueprint, cell_id, POSITION)


def parent_after(edits: Edits, blueprint: Blueprint, cell_id: str) -> str | None:
    """The parent that a vertex has on the merged page."""
    if cell_id in blueprint.page.cells and PARENT not in edits.of(cell_id):
        return blueprint.page.cells[cell_id].parent
    return surviving_parent(edits, cell_id)


def surviving_parent(edits: Edits, cell_id: str) -> str | None:
    """The innermost cell around a saved one that the source has not removed."""
    return next((each for each in ancestors_of(edits.saved, cell_id) if each not in edits.removed), None)


def _overrule(edits: Edits, blueprint: Blueprint, cell_id: str, name: str) -> None:
    edits.forget(cell_id, {name})
    by_hand = properties_of(edits.saved, edits.saved.cells[cell_id]).get(name)
    edits.conflicts.append(Conflict(cell_id, name, by_hand, blueprint.properties[cell_id].get(name)))


def _regrouped_in_a_ring(edits: Edits, blueprint: Blueprint) -> str | None:
    """A cell that a person put into another, which the source now puts into it."""
    for start in (cell_id for cell_id, names in edits.kept.items() if PARENT in names):
        seen = set()
        at: str | None = start
        while at is not None and at not in seen:
            seen.add(at)
            at = parent_after(edits, blueprint, at)
        if at == start:
            return start
    return None


def _bring_back_needed(edits: Edits, blueprint: Blueprint) -> None:
    """Deleted cells that a cell of the source now ends on or lies in, and the edges that went with them."""
    cells = blueprint.page.cells
    for cell in cells.values() if edits.deleted else ():
        if cell.parent in edits.deleted and cell.style.get(ROLE_KEY) == Role.FOOT:  # even one that is new
            edits.deleted.add(cell.id)
    waiting = [cell_id for cell_id in blueprint.properties if cell_id not in edits.deleted]
    for cell_id in waiting if edits.deleted else ():
        for name in (PARENT, *ENDS):
            needed = blueprint.properties[cell_id].get(name)
            if needed in edits.deleted and name not in edits.of(cell_id):
                edits.deleted.remove(needed)
                edits.returned[needed] = "put something into it" if name == PARENT else "connected it"
                waiting.append(needed)
    back = set(edits.returned)
    for cell in cells.values() if back else ():
        is_rider = cell.is_vertex and (
            cells[cell.parent or ""].is_edge or cell.style.get(ROLE_KEY) in _FITTINGS
        )
        holders = {cell.source, cell.target} if cell.is_edge else {cell.parent} if is_rider else set()
        if cell.id in edits.deleted and holders & back and not holders & edits.deleted:
            edits.deleted.remove(cell.id)
            back.add(cell.id)


def _reattach(edits: Edits, blueprint: Blueprint) -> None:
    """The editor leaves loose the edges of a node that is deleted or cut. Once it is back, they are not."""
    for cell_id, names in list(edits.kept.items()):
        edge = edits.saved.cells[cell_id]
        for name, end in zip(ENDS, (edge.source, edge.target), strict=True):
            node = blueprint.properties[cell_id].get(name)
            if name in names and end is None and (node in edits.returned or node in edits.match.pasted):
                edits.forget(cell_id, {name})


def _keeps_its_place(edits: Edits, blueprint: Blueprint, cell_id: str) -> bool:
    """It does if the source only took containers from around it, or put new ones there."""
    parent = parent_after(edits, blueprint, cell_id)
    while parent is not None and parent not in edits.saved.cells:
        parent = parent_after(edits, blueprint, parent)
    return parent == surviving_parent(edits, cell_id)
