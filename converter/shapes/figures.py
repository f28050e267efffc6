"""The figure of a style at a size."""

from converter.geometry import Point, Rect
from converter.shapes.model import Figure, Path, Step
from formats.drawio.document import Style


def figure_of(style: Style, width: float, height: float) -> Figure:
    corners = (Point(width, 0), Point(width, height), Point(0, height))
    steps = (Step("M", (Point(0, 0),)), *(Step("L", (corner,)) for corner in corners), Step("Z"))
    shape = style.get("shape")
    return Figure((Path(steps),), Rect(0, 0, width, height), None if shape == "label" else shape)
