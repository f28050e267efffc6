"""The figure of a style at a size: its shape's sketch, turned and flipped."""

from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module
from typing import Final, NamedTuple

from converter.geometry import Point, Rect
from converter.shapes.arrows import ARROWS
from converter.shapes.boxes import BOXES
from converter.shapes.curves import CURVES
from converter.shapes.model import Figure
from converter.shapes.pen import Design, Insets, is_on
from converter.shapes.polygons import POLYGONS
from converter.shapes.sequences import SEQUENCES
from formats.drawio.document import Style

Form = tuple[tuple[str, str | None], ...]
"""The keys of a style that bear on its geometry. Cells that differ only in colour share their figures."""

_COMMON: Final = {**BOXES, **POLYGONS, **CURVES, **SEQUENCES, **ARROWS}
# Sources seldom lead to these, so each module is loaded when a name has its prefix.
_MODULES_BY_PREFIX: Final = {
    "": ("general", "uml"),
    "mxgraph.arrows2": ("block_arrows",),
    "mxgraph.basic": ("basic",),
    "mxgraph.bpmn": ("bpmn",),
    "mxgraph.c4": ("c4",),
    "mxgraph.dfd": ("data_flow",),
    "mxgraph.er": ("uml",),
    "mxgraph.floorplan": ("floor_plans",),
    "mxgraph.flowchart": ("flowchart",),
    "mxgraph.infographic": ("block_arrows",),
}
FORM_KEYS: Final = frozenset(
    """absoluteArcSize absoluteCornerSize arcSize arcWidth arrowHead arrowSize arrowWidth
    aspect background base bottom bottomLeftStyle bottomRightStyle boundedLbl
    bpmnShapeType bpmnTransferType darkOpacity darkOpacity2 direction double dx dy
    endAngle fixedSize flipH flipV folderSymbol glass gwType headCrossline height
    horizontal indent inset isAdHoc isCollection isLoopComp isLoopMultiParallel
    isLoopMultiSeq isLoopStandard isLoopSub isoAngle jettyHeight jettyWidth
    labelInHeader left lid lifelineDashed line margin notch notch1 notch2 outline
    participant polyCoords polyline position position2 rectOutline rectStyle right
    rounded separatorColor shape size startAngle startSize strokeColor2 strokeWidth
    swimlaneBody swimlaneFillColor swimlaneHead swimlaneLine symbol symbol0 tabHeight
    tabPosition tabWidth tailCrossline taskMarker top topLeftStyle topRightStyle
    umlStateConnection umlStateSymbol wallThickness width""".split()  # noqa: SIM905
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


def design_of(shape: str) -> Design | None:
    return _COMMON.get(shape) or _rarer_designs(shape.rpartition(".")[0]).get(shape)


def known_shapes() -> list[str]:
    return sorted({*_COMMON, *(name for prefix in _MODULES_BY_PREFIX for name in _rarer_designs(prefix))})


@lru_cache(maxsize=64)
def _rarer_designs(prefix: str) -> Mapping[str, Design]:
    modules = (import_module(f"converter.shapes.{name}") for name in _MODULES_BY_PREFIX.get(prefix, ()))
    return {name: design for module in modules for name, design in module.DESIGNS.items()}


def figure_of(style: Style, width: float, height: float) -> Figure:
    """How the editor draws a resolved vertex style."""
    return figure_of_form(form_of(style), width, height)


def form_of(style: Style) -> Form:
    form = tuple([item for item in style.items() if item[0] in FORM_KEYS])
    return (*form, ("fillColor", "none")) if "glass" in style and style.get("fillColor") == "none" else form


@lru_cache(maxsize=4096)
def figure_of_form(form: Form, width: float, height: float) -> Figure:
    style = dict(form)
    shape, pose = style.get("shape") or "label", Pose.of(style)
    known = design_of(shape)
    design = known or _COMMON["label"]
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
    return Figure(paths, area(sketch.text), area(sketch.room), design.contour, unknown, sketch.simplified)
