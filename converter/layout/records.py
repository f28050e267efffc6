"""Places the rows of classes and tables as the editor would at its next edit."""

from converter.shapes import style_number
from formats.drawio.document import Geometry, Page
from formats.drawio.rows import Stack, stacks_of


def fit_rows(page: Page) -> None:
    for stack in stacks_of(page):
        if stack.record.attributes.get("collapsed") != "1":
            restack(stack)


def restack(stack: Stack) -> None:
    """The record grows around its rows. If it is taller than they are, the last one takes what is spare."""
    style, outer = stack.record.style, stack.record.geometry or Geometry()
    y = style_number(style, "startSize") + style_number(style, "marginTop")
    margin = style_number(style, "marginBottom")
    for row in stack.rows:
        own = row.geometry or Geometry()
        height = max(own.height, outer.height - margin - y) if row is stack.rows[-1] else own.height
        own.x, own.y, own.width, own.height = 0, y, outer.width, height
        y += height
        x: float = 0
        for cell in stack.cells[row.id] if stack.is_table else ():
            inner = cell.geometry or Geometry()
            width = max(outer.width - x, 1) if cell is stack.cells[row.id][-1] else inner.width
            inner.x, inner.y, inner.width, inner.height = x, 0, width, height
            x += width
    outer.height = max(outer.height, y + margin)
