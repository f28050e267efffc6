"""Puts a page into the form that the editor would give it, so that opening it changes nothing."""

from collections import defaultdict
from collections.abc import Iterable

from formats.drawio.document import Cell, Page, Point


def normalize(page: Page) -> None:
    """File each edge under its ends' common container, and put the cells into document order."""
    for cell in page.cells.values():
        if cell.is_edge and cell.source is not None and cell.target is not None:
            _refile(page, cell, common_container(page, cell.source, cell.target))
    page.cells = {cell.id: cell for cell in in_document_order(page.cells.values())}


def common_container(page: Page, a: str, b: str) -> str:
    """The innermost container or layer that holds both cells; `a`'s layer if they are on different ones.

    A container does not hold itself, so an edge from it to its own child is filed beside it.
    """
    around_a = _ancestors(page, a)[:-1]
    around_b = set(_ancestors(page, b))
    return next((ancestor for ancestor in around_a if ancestor in around_b), around_a[-1])


def in_document_order(cells: Iterable[Cell]) -> list[Cell]:
    """Each cell followed by its descendants, siblings as given. Cells that no root leads to are left out."""
    children: defaultdict[str | None, list[Cell]] = defaultdict(list)
    for cell in cells:
        children[cell.parent].append(cell)
    ordered = []
    waiting = children[None][::-1]
    while waiting:
        cell = waiting.pop()
        ordered.append(cell)
        if cell.id in children:
            waiting.extend(reversed(children[cell.id]))
    return ordered


def _ancestors(page: Page, cell_id: str) -> list[str]:
    """From the cell's parent up to the root."""
    found = []
    parent = page.cells[cell_id].parent
    while parent is not None:
        found.append(parent)
        parent = page.cells[parent].parent
    return found


def _origin(page: Page, container: str) -> Point:
    geometries = [page.cells[cell_id].geometry for cell_id in (container, *_ancestors(page, container))]
    placed = [geometry for geometry in geometries if geometry and not geometry.relative]
    return Point(sum(geometry.x for geometry in placed), sum(geometry.y for geometry in placed))


def _refile(page: Page, edge: Cell, container: str) -> None:
    """Change an edge's parent without moving its points on the page."""
    former, edge.parent = edge.parent, container
    geometry = edge.geometry
    if former is None or former == container or geometry is None:
        return
    old, new = _origin(page, former), _origin(page, container)

    def shifted(point: Point) -> Point:
        return Point(point.x + old.x - new.x, point.y + old.y - new.y)

    geometry.points = tuple(map(shifted, geometry.points))
    geometry.source_point = geometry.source_point and shifted(geometry.source_point)
    geometry.target_point = geometry.target_point and shifted(geometry.target_point)
