"""Walks a page's cells and works out where each visible one is drawn."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from converter.geometry import Point, Rect
from converter.shapes import resolve_style
from converter.view.labels import NO_OFFSET, edge_label, vertex_label
from converter.view.model import EdgeView, PageView, VertexView
from converter.view.numbers import is_drawable, setting
from converter.view.placeholders import shown_value
from converter.view.routes import End, point_along, route_of
from converter.view.turning import centred, turned_point
from formats.drawio.document import Cell, Geometry, Page, Style

_INHERITED_KEYS: Final = ("fillColor", "strokeColor", "gradientColor", "fontColor")
_LAYER_STYLE: Final = resolve_style(Cell(""))
_ORIGIN: Final = Point(0, 0)


def view_page(page: Page) -> PageView:
    """Cells that cannot be drawn, such as those with no geometry or no way to the root, are left out."""
    return _Viewer(page).view()


class _Viewer:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._placed: dict[str, VertexView | EdgeView] = {}
        self._origins: dict[str | None, Point] = {}  # what each cell's children are measured from
        self._shown_as: dict[str, str] = {}  # a cell that is folded away shows as its collapsed container

    def view(self) -> PageView:
        cells = list(self._visible_cells())
        # An edge can end on a later cell, or on another edge, so each cell waits for what it needs.
        waiting: dict[str | None, list[Cell]] = defaultdict(list)
        ready = sorted(cells, key=lambda cell: cell.is_edge)[::-1]
        while ready:
            cell = ready.pop()
            if (needed := self._first_need(cell)) is not None:
                waiting[needed].append(cell)
            elif self._place(cell):
                ready += waiting.pop(cell.id, ())
        items = [self._placed[cell.id] for cell in cells if cell.id in self._placed]
        vertices = {item.cell.id: item for item in items if isinstance(item, VertexView)}
        edges = {item.cell.id: item for item in items if isinstance(item, EdgeView)}
        return PageView(self._page, items, vertices, edges)

    def _visible_cells(self) -> Iterator[Cell]:
        """In paint order: each cell, then its children."""
        children: dict[str | None, list[Cell]] = defaultdict(list)
        for cell in reversed(self._page.cells.values()):
            children[cell.parent].append(cell)
        stack: list[tuple[Cell, str | None]] = [(root, None) for root in children[None]]
        while stack:
            cell, folded_into = stack.pop()
            if cell.attributes.get("visible") == "0":
                continue
            self._shown_as[cell.id] = folded_into or cell.id
            if folded_into is None:
                yield cell
                if cell.attributes.get("collapsed") == "1" and (cell.is_vertex or cell.is_edge):
                    folded_into = cell.id
            if cell.id in children:
                stack += [(child, folded_into) for child in children[cell.id]]

    def _first_need(self, cell: Cell) -> str | None:
        if cell.parent is not None and cell.parent not in self._origins:
            return cell.parent
        for end in (cell.source, cell.target) if cell.is_edge else ():
            if end in self._page.cells and (shown := self._shown_as.get(end, end)) not in self._placed:
                return shown
        return None

    def _place(self, cell: Cell) -> bool:
        origin = self._origins.get(cell.parent, _ORIGIN)
        geometry = cell.geometry
        if geometry and not is_drawable(geometry):
            return False
        if geometry and cell.is_edge:
            edge = self._edge(cell, geometry, origin)
            if edge is None:
                return False
            self._placed[cell.id] = edge
        elif geometry and cell.is_vertex:
            self._placed[cell.id] = vertex = self._vertex(cell, geometry, origin)
            origin = Point(vertex.rect.x, vertex.rect.y)
        self._origins[cell.id] = origin
        return True

    def _style(self, cell: Cell) -> Style:
        style = resolve_style(cell)
        parent = self._placed.get(cell.parent or "")
        for key in _INHERITED_KEYS:
            if style.get(key) == "inherit":
                style[key] = (parent.style if parent else _LAYER_STYLE).get(key, "none")
            elif style.get(key) == "swimlane":
                style[key] = _swimlane_style(parent).get(key, "none")
        return style

    def _vertex(self, cell: Cell, geometry: Geometry, origin: Point) -> VertexView:
        parent = self._placed.get(cell.parent or "")
        width, height = max(0, geometry.width), max(0, geometry.height)
        offset = geometry.offset or NO_OFFSET
        if not (geometry.relative and parent):
            rect = Rect(origin.x + geometry.x, origin.y + geometry.y, width, height)
        elif isinstance(parent, EdgeView):
            rect = Rect(*_label_anchor(parent.points, geometry), width, height)
        else:
            x, y, parent_width, parent_height = parent.rect
            rect = Rect(x + geometry.x * parent_width, y + geometry.y * parent_height, width, height)
            centre = turned_point(rect.moved(*offset).centre, parent.rotation_deg, parent.rect.centre)
            rect = centred(centre, width, height)
        style = self._style(cell)
        label_offset = NO_OFFSET if geometry.relative else offset
        label = vertex_label(shown_value(self._page, cell), style, rect, label_offset)
        return VertexView(cell, style, rect, parent, label, setting(style, "rotation"))

    def _edge(self, cell: Cell, geometry: Geometry, origin: Point) -> EdgeView | None:
        source = self._end(cell.source, geometry.source_point, origin)
        target = self._end(cell.target, geometry.target_point, origin)
        if source is None or target is None:
            return None
        style = self._style(cell)
        waypoints = [Point(origin.x + x, origin.y + y) for x, y in geometry.points]
        points = route_of(style, source, target, waypoints)
        edge = EdgeView(cell, style, points, _vertex_or_none(source), _vertex_or_none(target))
        if value := shown_value(self._page, cell):
            if not geometry.relative:  # such a label stays half way between the ends
                points, geometry = [points[0], points[-1]], replace(geometry, x=0, y=0)
            edge.label = edge_label(value, style, _label_anchor(points, geometry), geometry.width)
        return edge

    def _end(self, cell_id: str | None, loose: Point | None, origin: Point) -> End | None:
        end = self._placed.get(self._shown_as.get(cell_id or "", ""))
        if isinstance(end, EdgeView):
            return point_along(end.points, 0.5)
        return end or (loose and Point(origin.x + loose.x, origin.y + loose.y))


def _swimlane_style(item: VertexView | EdgeView | None) -> Style:
    """That of the nearest swimlane at or above `item`."""
    while isinstance(item, VertexView):
        if item.style.get("shape") == "swimlane":
            return item.style
        item = item.parent
    return {}


def _vertex_or_none(end: End) -> VertexView | None:
    return end if isinstance(end, VertexView) else None


def _label_anchor(points: list[Point], geometry: Geometry) -> Point:
    x, y = point_along(points, (geometry.x + 1) / 2, geometry.y)
    dx, dy = geometry.offset or NO_OFFSET
    return Point(x + dx, y + dy)
