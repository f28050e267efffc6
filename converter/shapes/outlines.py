"""Where lines may meet a shape, taken from the paths that draw it."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import Final

from converter.geometry import RECTANGULAR, Outline, Point, Side
from converter.shapes.figures import Form, Pose, design_of, figure_of_form, form_of
from converter.shapes.model import Path
from converter.shapes.pen import Spans, corner_radius, spans
from formats.drawio.document import Style

_PIECES_PER_CURVE: Final = 16
_SLIGHT_RADIUS_PX: Final = 6  # no port comes this near a corner
_USUAL_SIZE: Final = (120, 40)
_RECTANGLES: Final = ("label", "rectangle", "rect", "ext")


def outline_of(style: Style) -> Outline:
    """For a resolved vertex style, as seen on the page: `direction` and flips are applied."""
    return _outline(form_of(style))


def flatten(path: Path) -> Iterator[tuple[Point, Point]]:
    """A path as straight pieces."""
    start = at = path.steps[0].points[0]
    for _, points in path.steps[1:]:
        ahead = points or (start,)
        pieces = _PIECES_PER_CURVE if len(ahead) > 1 else 1
        yield from pairwise(_on_curve([at, *ahead], index / pieces) for index in range(pieces + 1))
        at = ahead[-1]


@lru_cache(maxsize=512)
def _outline(form: Form) -> Outline:
    style = dict(form)
    design, keeps_aspect = design_of(style.get("shape")), style.get("aspect") == "fixed"
    sides = design.spans if design else None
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
    return [piece for path in figure_of_form(form, width, height).paths for piece in flatten(path)]


def _on_curve(controls: list[Point], t: float) -> Point:
    """De Casteljau's construction."""
    while len(controls) > 1:
        controls = [Point(a.x * (1 - t) + b.x * t, a.y * (1 - t) + b.y * t) for a, b in pairwise(controls)]
    return controls[0]
