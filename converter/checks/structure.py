"""Faults that stop the editor from opening a page, or from drawing one of its cells."""

from collections.abc import Iterator

from converter.checks.findings import Finding
from converter.checks.scene import Scene
from converter.view.numbers import is_drawable
from formats.drawio.document import UNSAFE_IDS, Cell
from formats.drawio.normalize import in_document_order


def bad_ids(scene: Scene) -> Iterator[Finding]:
    seen: set[str] = set()
    for cell in scene.view.page.cells.values():
        if cell.id in seen:
            yield Finding("two cells have the id `{id}`", (cell,), {"id": cell.id})
        elif cell.id in UNSAFE_IDS or not cell.id:
            yield Finding("draw.io cannot open a page with the id `{id}`", (cell,), {"id": cell.id})
        seen.add(cell.id)


def bad_references(scene: Scene) -> Iterator[Finding]:
    cells = scene.view.page.cells
    roots = 0
    for cell in cells.values():
        for role, other in (("parent", cell.parent), ("source", cell.source), ("target", cell.target)):
            if other is not None and other not in cells:
                message = "the {role} of {0} is `{missing}`, but no cell has that id"
                yield Finding(message, (cell,), {"role": role, "missing": other})
        if cell.parent is None:
            roots += 1
            if roots > 1 or cell.is_vertex or cell.is_edge:
                yield Finding("{0} has no parent", (cell,), {})
    yield from _parent_cycles(cells)


def undrawn_cells(scene: Scene) -> Iterator[Finding]:
    view = scene.view
    for cell in view.page.cells.values():
        if cell.id in view.vertices or cell.id in view.edges or not (cell.is_vertex or cell.is_edge):
            continue
        if reason := _why_undrawn(cell):
            yield Finding("{0} is not drawn: {reason}", (cell,), {"reason": reason})


def _why_undrawn(cell: Cell) -> str | None:
    """None for a cell that is merely hidden."""
    geometry = cell.geometry
    if geometry is None:
        return "it has no geometry"
    if not is_drawable(geometry):
        return "its geometry is out of range"
    ends = (("source", cell.source, geometry.source_point), ("target", cell.target, geometry.target_point))
    return next(
        (f"it has no {role}" for role, end, point in ends if cell.is_edge and not (end or point)), None
    )


def _parent_cycles(cells: dict[str, Cell]) -> Iterator[Finding]:
    walk_by_id = dict.fromkeys((cell.id for cell in in_document_order(cells.values())), "")
    for start in cells:
        at: str | None = start
        while at in cells and at not in walk_by_id:
            walk_by_id[at] = start
            at = cells[at].parent
        if at in cells and walk_by_id[at] == start:
            yield Finding("{0} is its own ancestor", (cells[at],), {})
