"""Where lines may meet a shape, taken from the paths that draw it."""

from functools import lru_cache, partial
from itertools import pairwise
from typing import Final

from converter.geometry import RECTANGULAR, Outline, Point, Side
from converter.shapes.figures import Form, Pose, design_of, figure_of_form, form_of
from converter.shapes.pen import Spans, corner_radius, is_on, spans
from formats.drawio.document import Style

_PIECES_PER_CURVE: Final = 24
_SLIGHT_RADIUS_PX: Final = 6  # no port comes this near a corner
_USUAL_SIZE: Final = (120, 40)
_RECTANGLES: Final = ("label", "rectangle", "rect", "ext")


def outline_of(style: Style) -> Outline:
    """For a resolved vertex style, as seen on the page: `direction` and flips are applied."""
    return _outline(form_of(style))


@lru_cache(maxsize=512)
def _outline(form: Form) -> Outline:
    style = dict(form)
    design, keeps_aspect = design_of(style.get("shape") or ""), style.get("aspect") == "fixed"
    sides = design.spans if design and not is_on(style, "polyline") else None
    if style.get("shape") in _RECTANGLES:
        width, height = _USUAL_SIZE
        radius = corner_radius(style, width, height)
        sides = spans(radius * 0.8 / width, radius * 0.4 / height) if radius > _SLIGHT_RADIUS_PX else None
    if design is None or sides is None:
        return RECTANGULAR._replace(keeps_aspect=True) if keeps_aspect else RECTANGULAR
    return Outline(partial(_inset, form), _posed(sides, Pose.of(style)), design.has_tips, keeps_aspect)


def _posed(sides: Spans, pose: Pose) -> Spans:
    posed = {}
    for side, span in zip(Side, sides, strict=True):
        edge = float(side in (Side.RIGHT, Side.BOTTOM))
        ends = (Point(edge, along) if side % 2 else Point(along, edge) for along in span)
        (x0, y0), (x1, y1) = sorted(pose.place(end, 1, 1) for end in ends)
        if x0 == x1:
            posed[Side.RIGHT if x0 else Side.LEFT] = (round(y0, 4), round(y1, 4))
        else:
            posed[Side.BOTTOM if y0 else Side.TOP] = (round(x0, 4), round(x1, 4))
    return tuple(posed[side] for side in Side)


@lru_cache(maxsize=8192)
def _inset(form: Form, side: Side, fraction: float, width: float, height: float) -> float:
    """How far a line that comes in squarely runs before it meets a path; 0 if it meets none."""
    along, across = (1, 0) if side % 2 else (0, 1)
    size = (width, height)
    at = fraction * size[along]
    depths = [
        a[across] + (b[across] - a[across]) * (at - a[along]) / (b[along] - a[along])
        for a, b in _pieces(form, width, height)
        if (a[along] <= at <= b[along] or b[along] <= at <= a[along]) and a[along] != b[along]
    ]
    if not depths:
        return 0.0
    return max(0.0, min(depths) if side in (Side.TOP, Side.LEFT) else size[across] - max(depths))


@lru_cache(maxsize=512)
def _pieces(form: Form, width: float, height: float) -> list[tuple[Point, Point]]:
    paths = figure_of_form(form, width, height).paths
    return [piece for path in paths if not path.wash for piece in pairwise(path.flattened(_PIECES_PER_CURVE))]
