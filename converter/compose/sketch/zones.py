"""Shapes that only look like containers, because others lie on them."""

from collections.abc import Set
from math import inf

from converter.checks.measure import overhang
from converter.checks.scene import is_opaque
from converter.compose.sketch.family import Family, geometry_of, rect_of
from converter.geometry import Rect
from converter.shapes import resolve_style
from converter.spatial import SpatialIndex
from formats.drawio.document import Cell
from formats.drawio.normalize import in_document_order


def adopt_into_zones(family: Family, unplaced: Set[str]) -> None:
    """Put each unit into the smallest sibling that it lies on. The family is out of date afterwards."""
    for holder in (*family.layers, *family.containers.values()):
        units = [cell for cell in family.members[holder.id] if cell.id in family.units]
        rects = {cell.id: rect_of(cell) for cell in units if cell.id not in unplaced}
        zones = SpatialIndex(
            (rects[cell.id], cell) for cell in units if cell.id in rects and _may_hold(family, cell)
        )
        for key, rect in rects.items():
            corner = Rect(rect.x, rect.y, 0, 0)
            around = [zone for zone in zones.meeting(corner) if _lies_on(rect, rects[zone.id])]
            if around:
                zone = min(around, key=lambda each: rects[each.id].width * rects[each.id].height)
                cell, base = family.units[key], rects[zone.id]
                cell.parent, geometry = zone.id, geometry_of(cell)
                geometry.x, geometry.y = rect.x - base.x, rect.y - base.y
    family.page.cells = {cell.id: cell for cell in in_document_order(family.page.cells.values())}


def send_behind(family: Family, unplaced: Set[str]) -> list[Cell]:
    """Paint a filled shape before the labelled ones that it would hide. Returns those that moved."""
    ranks: dict[str, float] = {key: at for at, key in enumerate(family.page.cells)}
    moved: list[Cell] = []
    for holder in (*family.layers, *family.containers.values()):
        units = [
            cell for cell in family.members[holder.id] if cell.id in family.units and cell.id not in unplaced
        ]
        nodes = SpatialIndex((rect_of(cell), cell) for cell in units if cell.value and cell.id in family.ends)
        for zone in (
            sorted(units, key=lambda cell: rect_of(cell).width * rect_of(cell).height) if nodes else ()
        ):
            if _may_hold(family, zone) and is_opaque(resolve_style(zone)) and "shape" not in zone.style:
                inside = [
                    cell for cell in nodes.meeting(rect_of(zone)) if _lies_on(rect_of(cell), rect_of(zone))
                ]
                inside += (cell for cell in moved if _lies_on(rect_of(cell), rect_of(zone)))
                first = min((ranks[cell.id] for cell in inside if cell.parent == zone.parent), default=inf)
                if first < ranks[zone.id]:
                    ranks[zone.id] = first - 0.001
                    moved.append(zone)
    family.page.cells = dict(sorted(family.page.cells.items(), key=lambda item: ranks[item[0]]))
    return moved


def _may_hold(family: Family, cell: Cell) -> bool:
    is_whole = bool(family.members[cell.id]) and cell.id not in family.containers
    return not is_whole and "text" not in cell.style and "rotation" not in cell.style


def _lies_on(rect: Rect, zone: Rect) -> bool:
    return overhang(rect, zone) <= 0 and 2 * rect.width * rect.height < zone.width * zone.height
