"""Finds the shapes and edges that a person drew first, and that the source has gained since."""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from typing import Final

from converter.merge.blueprint import Blueprint
from converter.merge.ledger import Kind, kind_of
from converter.merge.pairing import unique_pairs
from converter.merge.wording import label_text
from formats.drawio.document import Cell, Page
from formats.drawio.rows import is_record

# What must be equal of a person's edge and the source's: the same text, or none on one side.
_EDGE_SIGNS: Final[tuple[tuple[Callable[[Cell], str], Callable[[Cell], str]], ...]] = (
    (label_text, label_text),
    (label_text, lambda _: ""),
    (lambda _: "", label_text),
)


def find_forerunners(
    blueprint: Blueprint, saved: Page, today: Mapping[str, str], known: Container[str]
) -> dict[str, str]:
    """The source's id for each such cell's own.

    `today` has the present ids of the saved cells that were generated; `known` are not new in the source.
    """
    fresh = blueprint.page
    own = [cell for cell in saved.cells.values() if cell.id not in today]
    new = [fresh.cells[cell_id] for cell_id in blueprint.properties if cell_id not in known]
    if not (own and new) or blueprint.composition.constraints.script:  # a script's cells are no free shapes
        return {}
    found = {mine: theirs for theirs, mine in unique_pairs(_signs(saved, own), _signs(fresh, new)).items()}
    own_edges, new_edges = ([cell for cell in side if cell.is_edge] for side in (own, new))
    return found | _pair_edges(own_edges, new_edges, {**today, **found})


def _signs(page: Page, cells: Sequence[Cell]) -> dict[str, Hashable]:
    """A shape is known by its text, and by whether it holds others."""
    holders = {cell.parent for cell in page.cells.values() if cell.is_vertex}
    shapes = (cell for cell in cells if kind_of(page, cell) is Kind.SHAPE and not is_record(cell))
    return {cell.id: (text, cell.id in holders) for cell in shapes if (text := label_text(cell))}


def _pair_edges(own: Sequence[Cell], new: Sequence[Cell], ids: Mapping[str, str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for sign_of_own, sign_of_new in _EDGE_SIGNS:
        taken = set(found.values())
        waiting: defaultdict[Hashable, deque[str]] = defaultdict(deque)
        for edge in new:
            if edge.id not in taken:
                waiting[edge.source, edge.target, sign_of_new(edge)].append(edge.id)
        for edge in own:
            ends = (ids.get(edge.source or ""), ids.get(edge.target or ""))
            if edge.id not in found and (alike := waiting.get((*ends, sign_of_own(edge)))):
                found[edge.id] = alike.popleft()
    return found
