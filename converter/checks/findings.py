"""What a check finds, and how its cells are named for their author."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from converter.checks.scene import is_generated
from converter.view import PageView
from formats.drawio.document import Cell, known_as

_LONGEST_NAME: Final = 40


class Finding(NamedTuple):
    """Cheap to make: only the few that are shown are put into words."""

    message: str  # a format string: `{0}` and `{1}` are the cells' names; other fields come from `evidence`
    cells: tuple[Cell, ...]  # the one to change comes first
    evidence: Mapping[str, object]
    follows_from: tuple[tuple[str, ...], ...] = ()  # pairs of ids whose own finding would explain this one
    weight: int = 1  # how many defects it stands for


def name_of(view: PageView, cell: Cell) -> str:
    """A generated node by its id in the source; another cell by its text; an edge by its ends."""
    rider = view.vertices.get(cell.id)
    if rider and rider.parent and rider.parent.cell.is_edge:
        cell = rider.parent.cell
    if not cell.is_edge:
        return f"`{_short_name(view, cell.id)}`"
    if cell.source is None and cell.target is None:
        return f"edge `{_short_name(view, cell.id)}`"
    return f"edge `{_short_name(view, cell.source)} -> {_short_name(view, cell.target)}`"


def _short_name(view: PageView, cell_id: str | None) -> str:
    if cell_id is None:
        return "(loose end)"
    if cell_id in view.vertices:
        cell_id = known_as(view.vertices[cell_id].cell)
    if is_generated(cell_id):
        name = cell_id[len("n-") :]
    else:
        item = view.vertices.get(cell_id) or view.edges.get(cell_id)
        name = " ".join(item.label.block.text.split() if item and item.label else ()) or cell_id
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
