"""The lines between the rows and the columns of a table."""

from collections.abc import Iterator

from converter.export import paint
from converter.export.canvas import Canvas
from converter.export.syntax import number
from converter.view import VertexView


def draw_table_lines(canvas: Canvas, cell: VertexView) -> None:
    """Those above and before a vertex, if it is a table's cell. Merged cells are one, with no line."""
    row = cell.parent
    if not isinstance(row, VertexView) or not isinstance(table := row.parent, VertexView):
        return
    if table.style.get("shape") != "table":
        return
    stroke = paint.stroke(canvas, table.style)
    if stroke and (data := "".join(_lines(cell, row, table))):
        canvas.elements.append(f'<path d="{data}" fill="none"{stroke}{paint.dashes(table.style)}/>')


def _lines(cell: VertexView, row: VertexView, table: VertexView) -> Iterator[str]:
    x, y, width, height = cell.rect
    is_level = table.style.get("horizontal") != "0"
    top = table.rect.y + (paint.style_length(table.style, "startSize", 40) if is_level else 0)
    if table.style.get("rowLines") != "0" and y > top + 1:
        yield f"M{number(x)} {number(y)}h{number(width)}"
    if table.style.get("columnLines") != "0" and x > row.rect.x + 1:
        yield f"M{number(x)} {number(y)}v{number(height)}"
