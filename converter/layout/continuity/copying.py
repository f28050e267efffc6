"""Gives the cells that did not move their earlier geometry to the last digit, so that diffs stay small."""

from dataclasses import replace

from converter.layout.from_page import PORT_KEYS
from converter.layout.model import Drawing, Problem
from formats.drawio.document import ROLE_KEY, Geometry, Page, Point, Role


def copy_unchanged(earlier: Page, page: Page, problem: Problem, before: Drawing, after: Drawing) -> None:
    if not after.is_anchored:
        return

    def is_in_same_place(key: str) -> bool:
        """Whether the cell's coordinates count from the same point."""
        parent = page.cells[key].parent or ""
        was, now = before.rects.get(parent), after.rects.get(parent)
        return earlier.cells[key].parent == parent and (was and was[:2]) == (now and now[:2])

    for key, rect in before.rects.items():
        if after.rects[key] == rect and is_in_same_place(key):
            page.cells[key].geometry = earlier.cells[key].geometry
    for link in problem.links:
        cell = page.cells[link.id]
        was, now = before.rects.get(cell.parent or ""), after.rects.get(cell.parent or "")
        if link.is_untouched:
            if was and now and cell.geometry and was[:2] != now[:2]:
                cell.geometry = _shifted(cell.geometry, was.x - now.x, was.y - now.y)
        elif (
            link.id in before.routes
            and after.routes.get(link.id) == before.routes[link.id]
            and is_in_same_place(link.id)
        ):
            old = earlier.cells[link.id]
            cell.style |= {key: old.style[key] for key in PORT_KEYS if key in old.style}
            if link.label or not old.value:
                cell.geometry = old.geometry
    for cell in page.cells.values():
        old_geometry = earlier.cells[cell.id].geometry if cell.id in earlier.cells else None
        if (
            cell.style.get(ROLE_KEY) == Role.TITLE
            and cell.geometry
            and old_geometry
            and before.rects == after.rects
        ):
            cell.geometry.x = old_geometry.x + (old_geometry.width - cell.geometry.width) // 2
            cell.geometry.y = old_geometry.y + old_geometry.height - cell.geometry.height


def _shifted(geometry: Geometry, dx: float, dy: float) -> Geometry:
    """The points of a hand-bent edge stay put on the page when its container grows to the left or up."""
    return replace(geometry, points=tuple(Point(x + dx, y + dy) for x, y in geometry.points))
