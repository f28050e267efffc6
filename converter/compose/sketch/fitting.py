"""Grows containers around their content, and moves aside what they would grow into."""

from collections.abc import Iterator, Mapping, Set
from typing import Final

from converter.checks.measure import overhang
from converter.compose.sketch.family import Family, geometry_of, is_lifeline, rect_of, title_bar
from converter.geometry import Point, Rect, bounds
from converter.layout.model import CONTAINER_PADDING_PX
from formats.drawio.document import Cell
from formats.drawio.rows import is_stacking

_SLACK_PX: Final = 2
_BADGE_PX: Final = 80  # a shape up to this size may sit on a border on purpose


def make_relative(family: Family, unplaced: Set[str]) -> Iterator[Cell]:
    """Mend the containers whose content only fits if its coordinates are the page's. Yields those."""
    origins: dict[str | None, Point] = {}
    for container in (
        cell for cell in family.units.values() if cell.id in family.containers or is_lifeline(cell)
    ):
        own, around = rect_of(container), origins.get(container.parent, Point(0, 0))
        origin = origins[container.id] = Point(own.x + around.x, own.y + around.y)
        members = [cell for cell in family.members[container.id] if cell.id not in unplaced]
        if container.id in unplaced or not members:
            continue
        room = Rect(0, 0, own.width, own.height)
        fits_as_written = all(_is_within(rect_of(cell), room) or _is_badge(cell, own) for cell in members)
        as_written = sum(_is_within(rect_of(cell), room) for cell in members)
        on_page = sum(_is_within(rect_of(cell), room.moved(*origin)) for cell in members)
        starts_inside = all(
            _is_within(Rect(*rect_of(cell)[:2], 0, 0), room.moved(*origin)) for cell in members
        )
        if not fits_as_written and starts_inside and on_page > as_written:
            _shift(members, -origin.x, -origin.y)
            yield container


def fit_containers(family: Family, unplaced: Set[str], held: Set[str] = frozenset()) -> list[Cell]:
    """Returns those that grew. What is `held` does not move, and what is `unplaced` does not count."""
    grown = []
    lanes = {lane.id for lane in family.lanes()}
    for container in reversed(family.units.values()):
        is_stack = is_stacking(container) and container.attributes.get("collapsed") != "1"
        if not (is_stack or container.id in family.containers):
            continue
        was, bar = rect_of(container), title_bar(container)
        placed = [cell for cell in family.members[container.id] if cell.id not in unplaced]
        members = [cell for cell in placed if is_stack or not _is_badge(cell, was)]
        if not members:
            continue
        is_tight = is_stack or "group" in container.style or all(cell.id in lanes for cell in members)
        padding_px = 0 if is_tight else CONTAINER_PADDING_PX
        # A picture or a text may be a part of the title; a node may not.
        lacks = [
            max(bar[axis] * (cell.id in family.ends) - rect_of(cell)[axis] for cell in members)
            for axis in (0, 1)
        ]
        if max(lacks) > _SLACK_PX and held.isdisjoint(cell.id for cell in placed):
            _shift(members, *(lack + padding_px if lack > _SLACK_PX else 0 for lack in lacks))
        content, geometry = bounds(map(rect_of, members)), geometry_of(container)
        if content.right > was.width + _SLACK_PX:
            geometry.width = content.right + padding_px
        if content.bottom > was.height + _SLACK_PX:
            geometry.height = content.bottom + padding_px
        if rect_of(container) != was:
            grown.append(container)
            if container.id not in unplaced:
                siblings = [
                    cell for cell in family.members[container.parent or ""] if cell.id not in unplaced
                ]
                _make_way(container, was, siblings, held)
                if container.id in lanes:
                    _level(container, was, [cell for cell in siblings if cell.id in lanes])
    return grown


def carry_points(family: Family, before: Mapping[str, Rect], held: Set[str] = frozenset()) -> list[Cell]:
    """Waypoints move with ends that moved alike. Returns the other edges, which lose theirs."""
    after, bereft = family.rects(), []
    shifts = {key: Point(rect.x - before[key].x, rect.y - before[key].y) for key, rect in after.items()}
    for edge in family.edges:
        geometry = geometry_of(edge)
        ends = {shifts[family.unit_of[end]] for end in (edge.source, edge.target) if end in family.unit_of}
        if not geometry.points or edge.id in held or not ends:
            continue
        if len(ends) > 1:
            geometry.points = ()
            bereft.append(edge)
            continue
        (dx, dy), base = ends.pop(), shifts.get(edge.parent or "", Point(0, 0))
        geometry.points = tuple(Point(x + dx - base.x, y + dy - base.y) for x, y in geometry.points)
    return bereft


def _is_within(rect: Rect, room: Rect) -> bool:
    return overhang(rect, room) <= _SLACK_PX


def _is_badge(cell: Cell, container: Rect) -> bool:
    """A small shape across the border, such as a gateway or a boundary event."""
    rect, room = rect_of(cell), Rect(0, 0, container.width, container.height)
    is_small = max(rect.width, rect.height) <= _BADGE_PX or "text" in cell.style
    return is_small and rect.overlaps(room.grown(_SLACK_PX)) and not _is_within(rect, room)


def _shift(cells: list[Cell], dx: float, dy: float) -> None:
    for geometry in map(geometry_of, cells):
        geometry.x, geometry.y = geometry.x + dx, geometry.y + dy


def _make_way(container: Cell, was: Rect, siblings: list[Cell], held: Set[str]) -> None:
    """All that lies beyond a side moves on together, so that rows and columns stay."""
    now = rect_of(container)
    for axis in (0, 1):
        border = was[axis] + was[2 + axis] - _SLACK_PX
        beyond = [cell for cell in siblings if rect_of(cell)[axis] >= border and cell.id not in held]
        growth = now[2 + axis] - was[2 + axis]
        if growth and any(rect_of(cell).overlaps(now.grown(CONTAINER_PADDING_PX / 2)) for cell in beyond):
            _shift(beyond, *((0, growth) if axis else (growth, 0)))


def _level(lane: Cell, was: Rect, lanes: list[Cell]) -> None:
    """Lanes that were equally long stay so."""
    now = rect_of(lane)
    for geometry in map(geometry_of, lanes):
        if (geometry.x, geometry.width) == (was.x, was.width):
            geometry.width = now.width
        elif (geometry.y, geometry.height) == (was.y, was.height):
            geometry.height = now.height
