"""Small hand-drawn Documents, with HTML labels."""

from formats.drawio.document import Document
from tests.support import cells


def node(cell_id, label, x, y, width=100, height=40, *, parent="1", style=""):
    return cells.vertex(cell_id, x, y, width, height, label, f"{style}html=1;", parent)


def edge(cell_id, source, target, label="", *, parent="1", points=()):
    return cells.edge(cell_id, source, target, *points, value=label, parent=parent)


def sketch(*content):
    return Document([cells.page_of(*content)])
