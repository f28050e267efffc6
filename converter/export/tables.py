"""The lines between the rows and the columns of tables. They are painted with the table, under its cells."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from converter.export import paint
from converter.geometry import Point
from converter.shapes import Path
from converter.shapes.boxes import has_filled_body
from converter.shapes.pen import joined, line
from converter.view import VertexView
from formats.drawio.document import Style


def table_lines(vertices: Iterable[VertexView]) -> dict[VertexView, Path]:
    """For each table that has any, measured from its corner. Merged cells are one, with no line."""
    pieces: defaultdict[VertexView, list[tuple[Point, Point]]] = defaultdict(list)
    for cell in vertices:
        row = cell.parent
        table = row.parent if isinstance(row, VertexView) else None
        if (
            isinstance(row, VertexView)
            and isinstance(table, VertexView)
            and table.style.get("shape") == "table"
        ):
            pieces[table] += _above_and_before(cell, row, table)
    return {
        table: _merged(found)._replace(is_detail=has_filled_body(table.style))
        for table, found in pieces.items()
        if found
    }


def _above_and_before(cell: VertexView, row: VertexView, table: VertexView) -> Iterator[tuple[Point, Point]]:
    x, y, width, height = cell.rect.moved(-table.rect.x, -table.rect.y)
    row_x = row.rect.x - table.rect.x
    is_first = x <= row_x + _title(row.style).x + 1
    if table.style.get("rowLines") != "0" and y > _title(table.style).y + 1:
        has_framed_title = row.style.get("swimlaneHead") != "0" and row.style.get("strokeColor") != "none"
        yield Point(row_x if is_first and not has_framed_title else x, y), Point(x + width, y)
    if table.style.get("columnLines") != "0" and not is_first:
        yield Point(x, y), Point(x, y + height)


def _title(style: Style) -> Point:
    """How far the title bar of a table or row reaches in from its left or top."""
    is_lane = style.get("shape") in ("table", "tableRow", "swimlane")
    size = paint.style_length(style, "startSize", 40) if is_lane else 0
    return Point(size, 0) if style.get("horizontal") == "0" else Point(0, size)


def _merged(pieces: list[tuple[Point, Point]]) -> Path:
    """A piece carries on the one that ends where it starts, so that dashes run through."""
    starts: dict[tuple[Point, bool], Point] = {}  # by end, and whether the line is level
    for start, end in pieces:
        is_level = start.y == end.y
        starts[end, is_level] = starts.pop((start, is_level), start)
    return joined(*(line(start, end) for (end, _), start in starts.items()))
