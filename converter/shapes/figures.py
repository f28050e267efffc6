"""The figure of a style at a size: its shape's sketch, turned and flipped."""

from functools import lru_cache
from typing import Final, NamedTuple

from converter.geometry import Point, Rect
from converter.shapes.arrows import ARROWS
from converter.shapes.boxes import BOXES
from converter.shapes.curves import CURVES
from converter.shapes.model import Figure
from converter.shapes.pen import Insets, is_on
from converter.shapes.polygons import POLYGONS
from converter.shapes.sequences import SEQUENCES
from formats.drawio.document import Style

Form = tuple[tuple[str, str | None], ...]
"""The keys of a style that bear on its geometry. Cells that differ only in colour share their figures."""

DESIGNS: Final = {**BOXES, **POLYGONS, **CURVES, **SEQUENCES, **ARROWS}
_FORM_KEYS: Final = frozenset(
    """absoluteArcSize arcSize arrowSize arrowWidth aspect base bottom boundedLbl direction double dx
    dy fixedSize flipH flipV height horizontal left lid lifelineDashed margin participant polyCoords
    polyline position position2 right rounded shape size startSize strokeWidth swimlaneBody
    swimlaneFillColor swimlaneHead swimlaneLine tabHeight tabPosition tabWidth top width""".split()  # noqa: SIM905
)
_QUARTER_TURNS: Final[dict[str | None, int]] = {"south": 1, "west": 2, "north": 3}


class Pose(NamedTuple):
    """How a sketch lies in its cell: turned clockwise, then mirrored on the page."""

    turns: int
    mirrors_x: bool
    mirrors_y: bool

    @classmethod
    def of(cls, style: Style) -> "Pose":
        return cls(
            _QUARTER_TURNS.get(style.get("direction"), 0), is_on(style, "flipH"), is_on(style, "flipV")
        )

    def place(self, point: Point, width: float, height: float) -> Point:
        """From the sketch into a cell of this size."""
        x, y = point
        x, y = ((x, y), (width - y, x), (width - x, height - y), (y, height - x))[self.turns]
        return Point(width - x if self.mirrors_x else x, height - y if self.mirrors_y else y)


def figure_of(style: Style, width: float, height: float) -> Figure:
    """How the editor draws a resolved vertex style."""
    return figure_of_form(form_of(style), width, height)


def form_of(style: Style) -> Form:
    return tuple([item for item in style.items() if item[0] in _FORM_KEYS])


@lru_cache(maxsize=4096)
def figure_of_form(form: Form, width: float, height: float) -> Figure:
    style = dict(form)
    shape, pose = style.get("shape") or "label", Pose.of(style)
    known = DESIGNS.get(shape)
    design = known or DESIGNS["label"]
    w, h = (height, width) if pose.turns % 2 else (width, height)
    sketch = design.sketch(style, w, h)

    def place(point: Point) -> Point:
        return pose.place(point, width, height)

    def area(insets: Insets) -> Rect:
        top, right, bottom, left = insets
        (x0, y0), (x1, y1) = place(Point(left, top)), place(Point(max(left, w - right), max(top, h - bottom)))
        return Rect(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0))

    paths = tuple(path.mapped(place) for path in sketch.paths) if any(pose) else tuple(sketch.paths)
    unknown = None if known else shape.partition("(")[0]
    return Figure(paths, area(sketch.text), area(sketch.room), design.contour, unknown)
