"""Tells bends that a person changed from those that the editor only carried along."""

from typing import Final

from converter.merge.baseline import Baseline
from converter.merge.properties import BENDS, format_points
from formats.drawio.document import Cell, Page, Point
from formats.drawio.normalize import ancestors_of, origin_of
from formats.drawio.stamps import mark_of

COURSE: Final = "course"
"""Not a property, but an entry of the baseline: the bends and the end, as seen from the start."""


def course_mark(page: Page, edge: Cell) -> str | None:
    if not (edge.source and edge.target and edge.geometry and edge.geometry.points):
        return None
    start, end = origin_of(page, edge.source), origin_of(page, edge.target)
    bends = _seen_from(start, page, edge)
    return mark_of(format_points(*bends, Point(end.x - start.x, end.y - start.y)))


def were_carried_along(page: Page, edge: Cell, baseline: Baseline, former_parent: str | None) -> bool:
    """The editor shifts the bends of an edge that moves with both its ends, or that gets another parent."""
    if course_mark(page, edge) == baseline.written_mark(COURSE):
        return True
    parents = {each for end in (edge.source, edge.target, edge.id) if end for each in ancestors_of(page, end)}
    if former_parent in page.cells:
        parents.add(former_parent)
    marks = (mark_of(format_points(*_seen_from(origin_of(page, each), page, edge))) for each in parents)
    return baseline.written_mark(BENDS) in marks


def _seen_from(origin: Point, page: Page, edge: Cell) -> list[Point]:
    base = origin_of(page, edge.parent or "")
    points = edge.geometry.points if edge.geometry else ()
    return [Point(x + base.x - origin.x, y + base.y - origin.y) for x, y in points]
