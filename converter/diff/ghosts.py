"""What was removed, drawn faintly where it was, or nearby if something else has taken its place."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from typing import Final

from converter.diff.changes import Kind, PageDifference
from converter.diff.marks import MARKS
from converter.geometry import Point, Rect, bounds
from converter.spatial import SpatialIndex
from converter.view import EdgeView, PageView, VertexView
from formats.drawio.document import Cell, Geometry, Style, parse_style

_RED: Final = MARKS[Kind.REMOVED].colour
_PALE: Final = "#fff5f5"
_STRUCK_OUT: Final = 8
_GHOST: Final = parse_style(
    f"strokeColor={_RED};strokeWidth=1;dashed=1;dashPattern=4 3;fontColor={_RED};fontStyle={_STRUCK_OUT};"
    "gradientColor=none;swimlaneFillColor=none;shadow=0;opacity=100;textOpacity=100"
)
_ROUTE_KEYS: Final = ("exit", "entry", "edgeStyle", "curved")
_CLEARANCE_PX: Final = 20
_STEP_PX: Final = 30
_MAX_SEARCHES: Final = 200  # of a page; further ghosts go straight beside the drawing
_CELL_PX: Final = 200
_NEARBY: Final = sorted(
    product(range(-10, 11), repeat=2), key=lambda at: (at[0] ** 2 + at[1] ** 2, -at[0], at[1])
)


class Ghosts:
    def __init__(
        self, difference: PageDifference, old: PageView, new: PageView, prefix: str, layer: str
    ) -> None:
        self._difference = difference
        self._old = old
        self._new = new
        self._prefix = prefix
        self._layer = layer
        self._steps: dict[str, Point] = {}  # from where each ghost was to where it is drawn
        containers = {vertex.parent for vertex in new.vertices.values()}
        shapes = [vertex.bounds for vertex in new.vertices.values() if vertex not in containers]
        labels = [edge.label.bounds for edge in new.edges.values() if edge.label]
        legs = (leg for edge in new.edges.values() for leg in pairwise(edge.points))
        lines = [bounds(Rect(*end, 0, 0) for end in leg) for leg in legs if _is_upright(*leg)]
        self._living = SpatialIndex((rect, rect) for rect in (*shapes, *labels, *lines))
        self._placed: defaultdict[tuple[int, int], list[Rect]] = defaultdict(list)  # by cell of a coarse grid
        self._search_count = 0
        self._spare = Point(new.bounds.right + 3 * _CLEARANCE_PX, new.bounds.y)

    def cells(self) -> Iterator[Cell]:
        """Each has the id that it had, after the prefix."""
        survivors = self._difference.counterparts
        around_survivors: dict[VertexView | EdgeView | None, Point] = {}  # with the step of the first of them
        for vertex in reversed(self._old.vertices.values()):
            if now := self._new.vertices.get(survivors.get(vertex.cell.id, "")):
                around_survivors[vertex.parent] = Point(
                    now.rect.x - vertex.rect.x, now.rect.y - vertex.rect.y
                )
            elif vertex in around_survivors:
                around_survivors[vertex.parent] = around_survivors[vertex]
        gone = [vertex for cell_id, vertex in self._old.vertices.items() if cell_id not in survivors]
        self._steps |= {each.cell.id: around_survivors[each] for each in gone if each in around_survivors}
        self._place([vertex for vertex in gone if vertex not in around_survivors])
        yield from (self._vertex(vertex, is_frame=vertex in around_survivors) for vertex in gone)
        yield from (self._edge(edge) for cell_id, edge in self._old.edges.items() if cell_id not in survivors)

    def _place(self, solid: list[VertexView]) -> None:
        """Those whose place is free take it before any other looks for one. Children follow their parent."""
        shift, among = self._difference.shift, set(solid)
        outermost = [
            each for each in solid if not (each.parent in among or isinstance(each.parent, EdgeView))
        ]
        staying = {each for each in outermost if self._is_free(each.bounds.moved(*shift))}
        for vertex in sorted(outermost, key=lambda each: each not in staying):
            step = shift if vertex in staying else self._step_to_free_place(vertex.bounds, shift)
            self._steps[vertex.cell.id] = step
            place = vertex.bounds.moved(*step)
            for cell in _grid_cells(place):
                self._placed[cell].append(place)
        for vertex in solid:
            self._steps.setdefault(vertex.cell.id, self._steps.get(vertex.cell.parent or "", shift))

    def _vertex(self, vertex: VertexView, *, is_frame: bool) -> Cell:
        step = self._steps[vertex.cell.id]
        style = vertex.cell.style | _GHOST | {"fillColor": "none" if is_frame else _PALE}
        style.pop("childLayout", None)
        ghost = self._ghost(vertex, style, Geometry(*vertex.rect.moved(*step)))
        ghost.is_vertex = True
        return ghost

    def _edge(self, edge: EdgeView) -> Cell:
        """On its old route if both ends are where they were, and else straight from one to the other."""
        shift = self._difference.shift
        first, *bends, last = (Point(x + shift.x, y + shift.y) for x, y in edge.points)
        (source, source_stayed), (target, target_stayed) = self._end(edge.source), self._end(edge.target)
        style = {key: value for key, value in edge.cell.style.items() if not key.startswith(_ROUTE_KEYS)}
        style |= _GHOST | {"edgeStyle": "none", "labelBackgroundColor": _PALE}
        ghost = self._ghost(edge, style, Geometry(relative=True, source_point=first, target_point=last))
        ghost.is_edge = True
        if ghost.geometry and ((source_stayed and target_stayed) or edge.source is edge.target):
            ghost.geometry.points = tuple(bends) if source_stayed else ()
        if not (source_stayed and target_stayed):
            ghost.source, ghost.target = source, target
        return ghost

    def _ghost(self, item: VertexView | EdgeView, style: Style, geometry: Geometry) -> Cell:
        value = item.label.value if item.label else ""
        return Cell(self._prefix + item.cell.id, self._layer, value, style, geometry=geometry)

    def _end(self, end: VertexView | None) -> tuple[str | None, bool]:
        """The cell that stands for it in the picture, and whether that is where it was."""
        if end is None:
            return None, True
        shift = self._difference.shift
        new_id = self._difference.counterparts.get(end.cell.id)
        if new_id is None:
            return self._prefix + end.cell.id, self._steps.get(end.cell.id, shift) == shift
        now = self._new.vertices.get(new_id)
        return (new_id, now.rect == end.rect.moved(*shift)) if now else (None, True)

    def _step_to_free_place(self, rect: Rect, shift: Point) -> Point:
        self._search_count += 1
        nearby = _NEARBY if self._search_count <= _MAX_SEARCHES else ()
        steps = (Point(shift.x + x * _STEP_PX, shift.y + y * _STEP_PX) for x, y in nearby)
        step = next((each for each in steps if self._is_free(rect.moved(*each).grown(_CLEARANCE_PX))), None)
        if step is None:  # a column beside the drawing
            step = Point(self._spare.x - rect.x, self._spare.y - rect.y)
            self._spare = Point(self._spare.x, self._spare.y + rect.height + 2 * _CLEARANCE_PX)
        return step

    def _is_free(self, room: Rect) -> bool:
        return not (
            any(room.overlaps(other) for other in self._living.meeting(room))
            or any(room.overlaps(other) for cell in _grid_cells(room) for other in self._placed.get(cell, ()))
        )


def _is_upright(a: Point, b: Point) -> bool:
    """The bounds of a slanted line would bar far more than it covers."""
    return min(abs(a.x - b.x), abs(a.y - b.y)) < 1


def _grid_cells(rect: Rect) -> Iterator[tuple[int, int]]:
    """Of a huge shape only those near its corner, so that the work stays bounded."""
    left, top, right, bottom = (int(edge // _CELL_PX) for edge in (rect.x, rect.y, rect.right, rect.bottom))
    return product(range(left, min(right, left + 20) + 1), range(top, min(bottom, top + 20) + 1))
