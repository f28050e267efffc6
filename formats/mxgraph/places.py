"""Tells which shapes have no place or no size. The editor itself writes no `x` or `y` that is 0."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from formats.diagnostics import Span, counted
from formats.drawio.document import Cell, Geometry, Page
from formats.drawio.rows import is_stacking
from formats.findings import Findings, quoted


def complete_geometry(
    page: Page, spans: Mapping[str, Span], findings: Findings
) -> tuple[frozenset[str], frozenset[str]]:
    """Give each shape and edge a geometry. Returns the shapes without a place, and those without a size."""
    unplaced, unsized = set(), set()
    for cell in page.cells.values():
        is_rider = cell.is_vertex and page.cells[cell.parent or ""].is_edge
        if cell.geometry is None and (cell.is_vertex or cell.is_edge):
            cell.geometry = Geometry(relative=cell.is_edge or is_rider)
            if cell.is_placed:
                unplaced.add(cell.id)
            else:
                fix = 'put `<mxGeometry relative="1" as="geometry"/>` inside it'
                findings.warn("repaired-geometry", f"{quoted(cell.id)} has no geometry", spans[cell.id], fix)
        if cell.is_placed and cell.geometry and not is_rider and _lacks_size(cell, cell.geometry):
            unsized.add(cell.id)
            if not (cell.geometry.x or cell.geometry.y):
                unplaced.add(cell.id)
    unplaced.update(_heaped(page))
    for lacking, what in ((unplaced, "position"), (unsized - unplaced, "size")):
        if lacking:
            first = min(lacking, key=lambda cell_id: (spans[cell_id], cell_id))
            others = f" and {counted(len(lacking) - 1, 'more shape')}" if len(lacking) > 1 else ""
            message = f"no {what} is given for {quoted(first)}{others}, so drawd chooses it"
            fix = 'give each an `<mxGeometry>`, or say `drawdLayout="relayout"` on `<mxGraphModel>`'
            findings.warn("no-geometry", message, spans[first], fix)
    return frozenset(unplaced), frozenset(unsized)


def _lacks_size(cell: Cell, geometry: Geometry) -> bool:
    """A line may be flat, and a text needs no box."""
    if geometry.width > 0 and geometry.height > 0:
        return False
    if geometry.width < 0 or geometry.height < 0:
        return True
    is_text = "text" in cell.style or "edgeLabel" in cell.style
    if geometry.width or geometry.height:
        return bool(cell.value) and not is_text and "line" not in cell.style
    return not (is_text and (geometry.x or geometry.y)) and not ("group" in cell.style and geometry.x)


def _heaped(page: Page) -> Iterator[str]:
    """Shapes that share one corner are not meant to lie there if they are linked, or if all of them do."""
    ends = {end for cell in page.cells.values() if cell.is_edge for end in (cell.source, cell.target)}
    heaps: defaultdict[str, defaultdict[tuple[float, float], list[Cell]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for cell in page.cells.values():
        if cell.is_placed and cell.geometry and cell.value:
            heaps[cell.parent or ""][cell.geometry.x, cell.geometry.y].append(cell)
    for parent_id, by_corner in heaps.items():
        parent = page.cells[parent_id]
        if "group" in parent.style or parent.is_edge:
            continue
        for corner, heap in by_corner.items():
            linked = sum(cell.id in ends for cell in heap)
            is_on_title = corner == (0, 0) and "swimlane" in parent.style and (linked or is_stacking(parent))
            is_on_title = is_on_title and parent.style.get("startSize") != "0"
            if is_on_title or (len(heap) > 1 and (len(by_corner) == 1 or (linked > 1 and corner == (0, 0)))):
                yield from (cell.id for cell in heap)
