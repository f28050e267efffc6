"""Puts a page into the form that the editor would give it, so that opening it changes nothing."""

from collections import defaultdict
from collections.abc import Iterable

from formats.drawio.document import ROLE_KEY, Cell, Geometry, Page, Point, Role


def normalize(page: Page) -> None:
    """File each edge under its ends' common container, and put the cells into document order.

    An edge that is on another layer than that container stays there. So does a message that is
    filed in its own lifeline, so as to be dragged with it.
    """
    for cell in page.cells.values():
        if cell.style.get(ROLE_KEY) == Role.MESSAGE and cell.parent in (cell.source, cell.target):
            continue
        if cell.is_edge and cell.source is not None and cell.target is not None:
            container = common_container(page, cell.source, cell.target)
            if container != cell.parent and layer_of(page, container) == layer_of(page, cell.id):
                _refile(page, cell, container)
    page.cells = {cell.id: cell for cell in in_document_order(page.cells.values())}


def common_container(page: Page, a: str, b: str) -> str:
    """The innermost container or layer that holds both cells; `a`'s layer if they are on different ones.

    A container does not hold itself, so an edge from it to its own child is filed beside it.
    """
    around_a = ancestors_of(page, a)[:-1]
    around_b = set(ancestors_of(page, b))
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


def layer_of(page: Page, cell_id: str) -> str:
    return [cell_id, *ancestors_of(page, cell_id)][-2]


def ancestors_of(page: Page, cell_id: str) -> list[str]:
    """From the cell's parent up to the root."""
    found = []
    parent = page.cells[cell_id].parent
    while parent is not None:
        found.append(parent)
        parent = page.cells[parent].parent
    return found


def origin_of(page: Page, container: str) -> Point:
    """Where a cell's top left corner is on the page."""
    geometries = [page.cells[cell_id].geometry for cell_id in (container, *ancestors_of(page, container))]
    placed = [geometry for geometry in geometries if geometry and not geometry.relative]
    return Point(sum(geometry.x for geometry in placed), sum(geometry.y for geometry in placed))


def _refile(page: Page, edge: Cell, container: str) -> None:
    """Change an edge's parent without moving its points on the page."""
    former, edge.parent = edge.parent, container
    if former is not None and edge.geometry is not None:
        shift_points(edge.geometry, origin_of(page, former), origin_of(page, container))


def shift_points(geometry: Geometry, old: Point, new: Point) -> None:
    """Make an edge's points count from the origin `new` instead of `old`."""

    def shifted(point: Point) -> Point:
        return Point(point.x + old.x - new.x, point.y + old.y - new.y)

    geometry.points = tuple(map(shifted, geometry.points))
    geometry.source_point = geometry.source_point and shifted(geometry.source_point)
    geometry.target_point = geometry.target_point and shifted(geometry.target_point)
