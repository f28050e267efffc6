"""How draw.io draws a vertex style: one account for sizing, ports, checks and pictures."""

from converter.shapes.figures import figure_of
from converter.shapes.model import Contour, Figure, Path, Step, Wash
from converter.shapes.outlines import outline_of
from converter.shapes.styles import resolve_style, style_number

__all__ = [
    "Contour",
    "Figure",
    "Path",
    "Step",
    "Wash",
    "figure_of",
    "outline_of",
    "resolve_style",
    "style_number",
]
