"""A page as the editor shows it, for the checks and the exports."""

from converter.view.labels import edge_label, vertex_label
from converter.view.model import EdgeView, Label, PageView, VertexView
from converter.view.page import view_page
from converter.view.placeholders import shown_value

__all__ = [
    "EdgeView",
    "Label",
    "PageView",
    "VertexView",
    "edge_label",
    "shown_value",
    "vertex_label",
    "view_page",
]
