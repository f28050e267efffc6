"""The geometric shapes of the Basic palette."""

from collections.abc import Mapping
from math import acos, tau
from typing import Final

from converter.shapes.flowchart import stretched
from converter.shapes.general import isometric_cube
from converter.shapes.model import Path
from converter.shapes.pen import (
    NO_INSETS,
    Design,
    Sketch,
    Stroke,
    arc,
    blunt,
    face,
    half_oval,
    is_on,
    joined,
    line,
    oval,
    setting,
    spans,
)
from formats.drawio.document import Style

_CORNERS: Final = ("topLeftStyle", "topRightStyle", "bottomRightStyle", "bottomLeftStyle")
_SIDES: Final = ("top", "right", "bottom", "left")


def _cut_box(w: float, h: float, size: float, *cuts: str | None) -> Path:
    """Each corner, clockwise from the top left, is `rounded`, a `snip` or square."""
    size = min(size, w / 2, h / 2)
    corners: list[Stroke] = []
    radii: list[float] = []
    places = ((0, 0, 1, 0), (w, 0, 0, 1), (w, h, -1, 0), (0, h, 0, -1))  # and the heading after each
    for (x, y, dx, dy), cut in zip(places, cuts, strict=True):
        if cut == "snip":
            corners += [(x - dy * size, y + dx * size), (x + dx * size, y + dy * size)]
            radii += [0, 0]
        else:
            corners.append((x, y))
            radii.append(size if cut == "rounded" else 0)
    return blunt(radii, *corners)


def _cut_design(*cuts: str | None) -> Design:
    return Design(
        lambda style, w, h: Sketch([_cut_box(w, h, 2 * setting(style, "dx", 0.5), *cuts)]), spans(0.3, 0.3)
    )


def rectangle(style: Style, w: float, h: float) -> Sketch:
    size = setting(style, "size", 10)
    if not is_on(style, "absoluteCornerSize", True):
        size *= min(w, h) / 100
    usual = style.get("rectStyle") or "square"
    cuts = [usual if (own := style.get(key) or "default") == "default" else own for key in _CORNERS]
    simplified = [f"rectStyle={cut}" for cut in cuts if cut not in ("square", "rounded", "snip")]
    simplified += [f"{side}=0" for side in _SIDES if not is_on(style, side, True)]
    if style.get("rectOutline", "single") != "single":
        simplified.append("rectOutline")
    return Sketch([_cut_box(w, h, size, *cuts)], simplified=tuple(simplified))


def _triangle(style: Style, w: float, h: float) -> Sketch:
    x = w * setting(style, "dx", 0.5, 1)
    is_obtuse = style["shape"] == "mxgraph.basic.obtuse_triangle"
    return Sketch([face((x, h), (0, 0), (w, h)) if is_obtuse else face((0, h), (x, 0), (w, h))])


def _four_points(style: Style, w: float, h: float) -> Sketch:
    at = setting(style, "dx", 0.8, 1) / 2
    half = ((0, h / 2), (at * w, at * h), (w / 2, 0), (w - at * w, at * h))
    return Sketch([face(*half, *((w - x, h - y) for x, y in half))])


def _symmetric(*right_half: Stroke) -> Design:
    """A polygon in the unit square, from its top down."""
    left_half = ((1 - x, y) for x, y in reversed(right_half))
    return stretched(face(*right_half, *left_half), size=(1, 1))


def _donut(style: Style, w: float, h: float) -> Sketch:
    rim = setting(style, "dx", 0.5, min(w, h) / 2)
    return Sketch([joined(oval(0, 0, w, h), face(*arc((w / 2, h / 2), (w / 2 - rim, h / 2 - rim), 1, 0)))])


def frame(w: float, h: float, at: float) -> Path:
    hole = face((at, at), (at, h - at), (w - at, h - at), (w - at, at))
    return joined(face((0, 0), (w, 0), (w, h), (0, h)), hole)


def _frame(style: Style, w: float, h: float) -> Sketch:
    at = setting(style, "dx", 0.5, min(w, h) / 2)
    if style["shape"] == "mxgraph.basic.frame_corner":
        return Sketch([face((0, 0), (w, 0), (w - at, at), (at, at), (at, h - at), (0, h))], (at, 0, 0, at))
    return Sketch([frame(w, h, at)], (at,) * 4)


def _plaque(style: Style, w: float, h: float) -> Sketch:
    cut = min(2 * setting(style, "dx", 0.5), w / 2, h / 2)
    centres = ((w, 0), (w, h), (0, h), (0, 0))
    bites = (
        arc(centre, (cut, cut), (3 + index) / 4, (2 + index) / 4) for index, centre in enumerate(centres)
    )
    return Sketch([face(*(stroke for bite in bites for stroke in bite))], (0, cut) * 2)


def _drop(_style: Style, w: float, h: float) -> Sketch:
    radius = min(w, h) / 2
    touch = acos(radius / ((h - radius) or 1)) / tau  # where the straight sides leave the circle
    return Sketch([face((w / 2, 0), *arc((w / 2, h - radius), (radius, radius), touch, 1 - touch))])


def _wave(style: Style, w: float, h: float) -> Sketch:
    band = h * setting(style, "dy", 0.5, 1)

    def side(y: float, start: float, step: float) -> list[Stroke]:
        swells = enumerate((-0.9 * band, 0.9 * band, -0.9 * band))
        return [
            (start, y),
            *((start + (at + 0.5) * step, y + by, start + (at + 1) * step, y) for at, by in swells),
        ]

    return Sketch([face(*side(band / 2, 0, w / 3), *side(h - band / 2, w, -w / 3))], (band, 0) * 2)


def _sector(style: Style, w: float, h: float) -> Sketch:
    """A slice of a pie or of a ring, or just its arc."""
    start, end = setting(style, "startAngle", 0.25, 1), setting(style, "endAngle", 0.75, 1)
    end += end < start
    middle = (w / 2, h / 2)
    rim = arc(middle, middle, start, end)
    if style["shape"] == "mxgraph.basic.arc":
        return Sketch([line(*rim)])
    hole = 0 if style["shape"] == "mxgraph.basic.pie" else 1 - setting(style, "arcWidth", 0.5, 1)
    return Sketch([face(*rim, *arc(middle, (hole * w / 2, hole * h / 2), end, start))])


def _callout(style: Style, w: float, h: float) -> Sketch:
    x, tail = setting(style, "dx", 0.5, w), setting(style, "dy", 0.5, h)
    floor, below = h - tail, (0, 0, tail, 0)
    body = face(
        (x - tail / 2, floor), (0, floor), (0, 0), (w, 0), (w, floor), (x + tail / 2, floor), (x - tail, h)
    )
    return Sketch([body], below, below if is_on(style, "boundedLbl") else NO_INSETS)


def _cone(style: Style, w: float, h: float) -> Sketch:
    floor = h * setting(style, "dy", 0.9, 1)
    return Sketch(
        [face((w * setting(style, "dx", 0.5, 1), 0), (w, floor), *half_oval(w, 0, floor, h - floor))]
    )


_SHAPES: Final[Mapping[str, Design]] = {
    "rect": Design(rectangle),
    "octagon2": _cut_design(*("snip",) * 4),
    "diag_snip_rect": _cut_design(*("snip", None) * 2),
    "diag_round_rect": _cut_design(*("rounded", None) * 2),
    "corner_round_rect": _cut_design("rounded", None, None, None),
    "three_corner_round_rect": _cut_design(*("rounded",) * 3, None),
    "acute_triangle": Design(_triangle, spans(0.3, 0.3)),
    "obtuse_triangle": Design(_triangle, spans(0.3, 0.3)),
    "orthogonal_triangle": stretched(face((0, 0), (1, 1), (0, 1)), size=(1, 1)),
    "half_circle": stretched(face((0, 0), *half_oval(0, 1, 0, 1)), size=(1, 1)),
    "4_point_star_2": Design(_four_points, spans(0.45, 0.45), has_tips=True),
    "pentagon": _symmetric((0.5, 0), (1, 0.367), (0.81, 1)),
    "star": _symmetric((0.5, 0), (0.615, 0.367), (1, 0.367), (0.69, 0.61), (0.815, 1), (0.5, 0.76)),
    "donut": Design(_donut, spans(0.18, 0.18), has_tips=True),
    "frame": Design(_frame),
    "frame_corner": Design(_frame),
    "plaque": Design(_plaque, spans(0.3, 0.3)),
    "drop": Design(_drop, spans(0.4, 0.4)),
    "wave2": Design(_wave, spans(0.1, 0.3)),
    "isocube": Design(isometric_cube, spans(0.2, 0.3)),
    "pie": Design(_sector),
    "arc": Design(_sector),
    "partConcEllipse": Design(_sector),
    "rectCallout": Design(_callout),
    "cone2": Design(_cone, spans(0.3, 0.3)),
}
DESIGNS: Final = {f"mxgraph.basic.{name}": design for name, design in _SHAPES.items()}
