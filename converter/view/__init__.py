"""A page as the editor shows it, for the checks and the exports."""

from converter.view.model import EdgeView, Label, PageView, VertexView

__all__ = ["EdgeView", "Label", "PageView", "VertexView"]
