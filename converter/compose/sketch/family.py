"""What the shapes of a page are to layout: containers, lanes, and wholes whose parts move with them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Final

from converter.geometry import Rect
from converter.shapes import resolve_style, style_number
from formats.drawio.document import Cell, Geometry, Page, Point
from formats.drawio.normalize import in_document_order
from formats.drawio.rows import is_stacking

_END_LABEL_FROM: Final = 0.7  # along an edge, from 0 in its middle to 1 at an end


def geometry_of(cell: Cell) -> Geometry:
    assert cell.geometry is not None
    return cell.geometry


def rect_of(cell: Cell) -> Rect:
    """Relative to its parent."""
    geometry = geometry_of(cell)
    return Rect(geometry.x, geometry.y, geometry.width, geometry.height)


def put(cell: Cell, rect: Rect) -> None:
    cell.geometry = replace(geometry_of(cell), x=rect.x, y=rect.y, width=rect.width, height=rect.height)


def is_swimlane(cell: Cell) -> bool:
    return "swimlane" in cell.style or cell.style.get("shape") == "swimlane"


def is_lifeline(cell: Cell) -> bool:
    return cell.style.get("shape") == "umlLifeline"


def title_bar(cell: Cell) -> Point:
    """The width or the height that it takes."""
    size_px = style_number(resolve_style(cell), "startSize") if is_swimlane(cell) else 0
    return Point(size_px, 0) if cell.style.get("horizontal") == "0" else Point(0, size_px)


class Family:
    """A unit is a shape that layout sees: a container, or a whole without its parts."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._ordered = in_document_order(page.cells.values())
        self.members: defaultdict[str, list[Cell]] = defaultdict(list)
        self.edges = [cell for cell in self._ordered if cell.is_edge]
        self.ends = {end for edge in self.edges for end in (edge.source, edge.target)}
        self._ends_inside: defaultdict[str | None, int] = defaultdict(int)
        for cell in self._ordered:
            if cell.is_placed:
                self.members[cell.parent or ""].append(cell)
        for cell in reversed(self._ordered):
            if cell.is_placed:
                self._ends_inside[cell.parent] += self._ends_inside[cell.id] + (cell.id in self.ends)
        self.layers = [cell for cell in self._ordered if cell.parent and not (cell.is_vertex or cell.is_edge)]
        self.units: dict[str, Cell] = {}  # each container before its content
        self.containers: dict[str, Cell] = {}
        self.unit_of: dict[str | None, str] = {}  # for units, parts and ports
        self._sort_out()
        self.riders: dict[str, Cell] = {}  # by edge without a label: the label cell that stands in for one
        for cell in self._ordered:
            parent = page.cells.get(cell.parent or "")
            is_near_middle = cell.value and cell.geometry and abs(cell.geometry.x) < _END_LABEL_FROM
            if parent and parent.is_edge and not parent.value and is_near_middle:
                self.riders.setdefault(parent.id, cell)

    def _sort_out(self) -> None:
        open_to: set[str | None] = {cell.id for cell in self.layers if cell.attributes.get("visible") != "0"}
        for cell in self._ordered:
            if not cell.is_vertex or cell.attributes.get("visible") == "0":
                continue
            if cell.is_placed and cell.parent in open_to:
                self.units[cell.id], self.unit_of[cell.id] = cell, cell.id
                if self._is_container(cell):
                    self.containers[cell.id] = cell
                    open_to.add(cell.id)
            elif cell.parent in self.unit_of:
                self.unit_of[cell.id] = self.unit_of[cell.parent]

    def _is_container(self, cell: Cell) -> bool:
        members = self.members[cell.id]
        is_fixed = cell.attributes.get("collapsed") == "1" or style_number(cell.style, "rotation")
        if is_fixed or is_lifeline(cell):
            return False
        if is_stacking(cell):
            return self.is_pool(cell) and any(self.members[lane.id] for lane in members)
        if "group" in cell.style:
            return self._ends_inside[cell.id] > 1
        if is_swimlane(cell):
            return not members or any(each.style.get("portConstraint") != "eastwest" for each in members)
        is_declared = cell.style.get("container") == "1"
        is_filled = any(each.value and "text" not in each.style for each in members)
        return bool(members) and (is_declared or is_filled or self._ends_inside[cell.id] > 0)

    def is_pool(self, cell: Cell) -> bool:
        lanes = self.members[cell.id]
        return (
            cell.style.get("childLayout") == "stackLayout"
            and bool(lanes)
            and all(is_swimlane(lane) and not is_stacking(lane) for lane in lanes)
        )

    def lanes(self) -> Iterator[Cell]:
        """Those of a pool, and swimlanes that lie side by side with their titles on the left or touching."""
        for holder in (*self.layers, *self.containers.values()):
            lanes = [cell for cell in self.members[holder.id] if cell.id in self.containers]
            others = [cell for cell in self.members[holder.id] if cell.id in self.ends or cell in lanes]
            is_empty = not any(self.members[lane.id] for lane in lanes)
            if is_empty or len(lanes) < len(others) or not all(map(is_swimlane, lanes)):
                continue
            rects = sorted(map(rect_of, lanes))
            are_touching = len(rects) > 1 and all(
                a.right == b.x or a.bottom == b.y for a, b in pairwise(rects)
            )
            are_sideways = all(title_bar(lane).x and not self.is_pool(lane) for lane in lanes)
            if self.is_pool(holder) or are_touching or are_sideways:
                yield from lanes

    def rects(self) -> dict[str, Rect]:
        """Of all shapes that have coordinates, on the page."""
        rects: dict[str, Rect] = {}
        for cell in self._ordered:
            if cell.is_placed:
                around = rects.get(cell.parent or "")
                rects[cell.id] = rect_of(cell).moved(around.x, around.y) if around else rect_of(cell)
        return rects
