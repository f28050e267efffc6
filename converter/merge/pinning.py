"""Tells layout what a person arranged, and puts it into the coordinates of the merged page."""

from collections import defaultdict
from dataclasses import replace
from typing import Final

from converter.layout.constraints import Constraints
from converter.layout.model import CONTAINER_PADDING_PX
from converter.merge.edits import Edits
from converter.merge.properties import (
    ARRANGEMENT,
    BENDS,
    ENDS,
    LABEL_PLACE,
    LAYER,
    PARENT,
    PORTS,
    POSITION,
    SIZE,
    STYLE,
    copy_properties,
)
from converter.merge.structure import surviving_parent
from converter.shapes import style_number
from formats.drawio.document import ROLE_KEY, Cell, Geometry, Page, Point, Role
from formats.drawio.normalize import (
    ancestors_of,
    common_container,
    in_document_order,
    layer_of,
    origin_of,
    shift_points,
)
from formats.drawio.rows import depth_in_record

_ROUTE: Final = frozenset({BENDS, *PORTS, STYLE.format("jettySize")})
_ARRANGING: Final = frozenset({POSITION, SIZE, PARENT, BENDS, *ENDS})


def constrain(
    page: Page, edits: Edits, asked: Constraints, *, is_guided: bool, relayout: bool
) -> Constraints:
    """`is_guided` says whether the saved page is still a guide to where things go."""
    if not relayout:
        _inherit_places(page, edits)
    added = [page.cells[cell_id] for cell_id in edits.added]
    shapes = {cell.id for cell in added if cell.is_placed}
    untouched = {cell.id for cell in added if cell.is_edge and not (relayout and _is_attached(page, cell))}
    untouched |= {each for each, names in edits.kept.items() if _is_held(page, page.cells[each], names)}
    placed = {cell_id for cell_id, names in edits.kept.items() if POSITION in names}
    if (asked.plan or not is_guided) and not relayout:  # a plan is always placed afresh
        placed |= _held_with(page, edits, placed, untouched) - asked.pinned
    _file_edges(page, edits, untouched, asked.untouched)
    pinned = _pin(page, edits, placed) | (shapes - _in_the_flow(page, edits) if relayout else shapes)
    page.cells = {cell.id: cell for cell in in_document_order(page.cells.values())}
    return replace(
        asked,
        directions={each: direction for each, direction in asked.directions.items() if each in page.cells},
        same_rows=_rows_left(page, asked.same_rows),
        pinned=(asked.pinned - edits.deleted) | pinned,
        sized=asked.sized - edits.deleted,
        resized=shapes | {cell_id for cell_id, names in edits.kept.items() if SIZE in names},
        untouched=untouched | (asked.untouched - edits.deleted),
        earlier=edits.saved if is_guided or (asked.plan and not relayout) else None,
        is_arranged=bool(shapes or untouched) or any(names & _ARRANGING for names in edits.kept.values()),
    )


def _inherit_places(page: Page, edits: Edits) -> None:
    """What a person moved with its container was placed by hand, also once the container is gone."""
    gone = {cell_id for cell_id, names in edits.removed.items() if POSITION in names}
    for cell in edits.saved.cells.values() if gone else ():
        if cell.parent in gone and cell.id in page.cells and cell.id not in edits.added and cell.is_placed:
            edits.kept[cell.id] = edits.of(cell.id) | {POSITION}


def _is_attached(page: Page, edge: Cell) -> bool:
    """To what layout places, which a row of a record is not."""
    ends = (page.cells.get(end or "") for end in (edge.source, edge.target))
    return all(end and end.is_vertex and not depth_in_record(page, end) for end in ends)


def _is_held(page: Page, cell: Cell, names: frozenset[str]) -> bool:
    return cell.is_edge and (BENDS in names or not _is_attached(page, cell))


def _held_with(page: Page, edits: Edits, placed: set[str], untouched: set[str]) -> set[str]:
    """What a fresh layout must not move either: the ends of bent edges, and the containers around pins."""
    saved = edits.saved.cells
    bent = (edge for edge in map(saved.__getitem__, untouched) if edge.geometry and edge.geometry.points)
    held = placed | {end for edge in bent for end in (edge.source, edge.target) if end in page.cells}
    held |= {container for cell_id in held for container in ancestors_of(page, cell_id)}
    cells = (page.cells[cell_id] for cell_id in held if cell_id in edits.match.baselines)
    cells = (cell for cell in cells if cell.style.get(ROLE_KEY) != Role.LANE)  # lanes lie side by side
    return {cell.id for cell in cells if cell.is_placed and cell.parent == saved[cell.id].parent}


def _file_edges(page: Page, edits: Edits, untouched: set[str], routed: set[str]) -> None:
    """Give each edge a parent that is on the page, and those that stay as they are their saved route.

    The edges that the source has `routed` keep its parent, from which their points count.
    """
    saved, added = edits.saved, set(edits.added)
    for edge in page.cells.values():
        if edge.parent in untouched and edge.style.get(ROLE_KEY) == Role.END_LABEL and edge.id in saved.cells:
            copy_properties(frozenset({LABEL_PLACE}), saved.cells[edge.id], edge)
        if not edge.is_edge:
            continue
        names = edits.of(edge.id)
        if edge.id in added:
            if edge.id not in untouched:
                copy_properties(ARRANGEMENT, Cell("", geometry=Geometry()), edge)
        elif edge.id in untouched:
            before = saved.cells[edge.id]
            copy_properties(_ROUTE, before, edge)
            edge.parent = surviving_parent(edits, edge.id)
            if edge.geometry:
                origins = (origin_of(saved, each.parent or "") for each in (before, edge))
                shift_points(edge.geometry, *origins)
        elif edge.source and edge.target and not (edge.id in routed and edge.parent in page.cells):
            home = page.cells.get(edge.parent or "")
            edge.parent = common_container(page, edge.source, edge.target)
            if home and not home.is_vertex and home.id != layer_of(page, edge.parent):
                edge.parent = home.id  # the source has it on a layer of its own
            if LAYER in names and layer_of(page, edge.id) != (layer := layer_of(saved, edge.id)):
                edge.parent = layer


def _pin(page: Page, edits: Edits, placed: set[str]) -> set[str]:
    """Keep cells where they were on the saved page. Layout fits new containers around them."""
    corners = {cell_id: origin_of(edits.saved, cell_id) for cell_id in placed}
    inside: defaultdict[str | None, list[Point]] = defaultdict(list)
    for cell in reversed(in_document_order(page.cells.values())) if placed else ():
        if cell.id in inside and cell.id not in edits.saved.cells and cell.is_vertex:
            corners[cell.id] = _corner_around(cell, inside[cell.id])
        if cell.id in corners:
            inside[cell.parent].append(corners[cell.id])
    for cell_id, corner in corners.items():
        cell, before = page.cells[cell_id], edits.saved.cells.get(cell_id)
        parent = cell.parent or ""
        if before and before.parent == parent:
            copy_properties(frozenset({POSITION}), before, cell)
        elif cell.geometry:
            is_saved = parent in edits.saved.cells
            base = origin_of(edits.saved, parent) if is_saved else corners.get(parent, Point(0, 0))
            cell.geometry.x, cell.geometry.y = corner.x - base.x, corner.y - base.y
    return placed


def _corner_around(container: Cell, corners: list[Point]) -> Point:
    bar_px = style_number(container.style, "startSize", 0)
    bar = Point(bar_px, 0) if container.style.get("horizontal") == "0" else Point(0, bar_px)
    return Point(
        *(min(corner[axis] for corner in corners) - bar[axis] - CONTAINER_PADDING_PX for axis in (0, 1))
    )


def _in_the_flow(page: Page, edits: Edits) -> set[str]:
    """The cells that an edge ends on, or that hold generated ones: layout can find them a place."""
    added, cells = set(edits.added), page.cells.values()
    ends = {end for cell in cells if cell.source and cell.target for end in (cell.source, cell.target)}
    return ends | {cell.parent for cell in cells if cell.id not in added and cell.parent}


def _rows_left(page: Page, rows: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Only siblings can share a row."""
    left = []
    for row in rows:
        by_parent = defaultdict(list)
        for cell_id in filter(page.cells.__contains__, row):
            by_parent[page.cells[cell_id].parent].append(cell_id)
        left += [tuple(siblings) for siblings in by_parent.values() if len(siblings) > 1]
    return left
