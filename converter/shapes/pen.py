"""A short notation for paths, and what the shapes are drawn from."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import dist, inf
from typing import Final, NamedTuple

from converter.geometry import Point
from converter.shapes.model import Contour, Path, Step
from converter.shapes.styles import style_number
from formats.drawio.document import Style

Stroke = tuple[float, ...]
"""Coordinates that carry a path on: one point makes a line, two a quadratic curve, three a cubic one."""

Insets = tuple[float, float, float, float]
"""Pixels from the top, right, bottom and left."""

Spans = tuple[tuple[float, float], ...]

NO_INSETS: Final[Insets] = (0, 0, 0, 0)
_COMMANDS: Final = {2: "L", 4: "Q", 6: "C"}
_KAPPA: Final = 0.5523  # how far towards the corner the controls of a quarter ellipse lie


class Sketch(NamedTuple):
    """A shape facing east and unflipped."""

    paths: Sequence[Path]
    room: Insets = NO_INSETS  # clear of the shape's lines
    text: Insets = NO_INSETS  # what the editor itself keeps from the label


class Design(NamedTuple):
    """One of draw.io's shapes."""

    sketch: Callable[[Style, float, float], Sketch]
    spans: Spans | None = None  # None: lines end at the bounds
    contour: Contour = Contour.BOX
    has_tips: bool = False


def spans(across: float, down: float) -> Spans:
    """Ports keep these fractions from the ends of the level and of the upright sides."""
    return ((across, 1 - across), (down, 1 - down)) * 2


def setting(style: Style, key: str, default: float, most: float = inf) -> float:
    return max(0, min(most, style_number(style, key, default)))


def past(reach: float) -> float:
    """The inset that keeps text from a slant or corner. Text is always padded, so it can be a little less."""
    return max(0, reach - 3)


def is_on(style: Style, key: str, default: bool = False) -> bool:
    return (style.get(key) or str(int(default))) != "0"


def line(start: Stroke, *strokes: Stroke) -> Path:
    """An open, unfilled path."""
    steps = [Step(_COMMANDS[len(each)], tuple(map(Point, each[::2], each[1::2]))) for each in strokes]
    return Path((Step("M", (Point(*start),)), *steps), None)


def face(start: Stroke, *strokes: Stroke) -> Path:
    """A closed, filled path."""
    return Path((*line(start, *strokes).steps, Step("Z")))


def quarter(start: Stroke, corner: Stroke, end: Stroke) -> Stroke:
    """A quarter ellipse that cuts a corner."""
    return (*_between(start, corner, _KAPPA), *_between(end, corner, _KAPPA), *end)


def half_oval(start_x: float, end_x: float, y: float, bulge: float) -> tuple[Stroke, Stroke]:
    """Half an ellipse between two level points; a positive bulge hangs down."""
    crown = ((start_x + end_x) / 2, y + bulge)
    return quarter((start_x, y), (start_x, crown[1]), crown), quarter(crown, (end_x, crown[1]), (end_x, y))


def oval(x: float, y: float, width: float, height: float) -> Path:
    right, radius = x + width, height / 2
    return face(
        (x, y + radius), *half_oval(x, right, y + radius, -radius), *half_oval(right, x, y + radius, radius)
    )


def box(x: float, y: float, width: float, height: float, radius: float = 0) -> Path:
    corners = [(x + width, y), (x + width, y + height), (x, y + height), (x, y)]
    if not radius or min(width, height) <= 0:
        return face(*corners)
    return face((x + radius, y), *_eased([corners[-1], *corners, corners[0]], radius, quarter))


def polygon(style: Style, *corners: Stroke) -> Path:
    """With its corners eased if the style is `rounded`."""
    if not is_on(style, "rounded"):
        return face(*corners)
    start = _between(corners[-1], corners[0], 0.5)
    return face(start, *_eased([start, *corners, start], setting(style, "arcSize", 20) / 2, _parabola))


def polyline(radius: float, *points: Stroke) -> Path:
    """An open line with its corners eased."""
    return line(points[0], *_eased(points, radius, _parabola), points[-1])


def corner_radius(style: Style, width: float, height: float) -> float:
    """Of a rectangle."""
    if not is_on(style, "rounded"):
        return 0
    side = min(width, height)
    if is_on(style, "absoluteArcSize"):
        return setting(style, "arcSize", 20, side) / 2
    return side * setting(style, "arcSize", 15, 50) / 100


def _between(start: Stroke, end: Stroke, fraction: float) -> Stroke:
    return (start[0] + (end[0] - start[0]) * fraction, start[1] + (end[1] - start[1]) * fraction)


def _parabola(_start: Stroke, corner: Stroke, end: Stroke) -> Stroke:
    return (*corner, *end)


def _eased(
    points: Sequence[Stroke], radius: float, curve: Callable[[Stroke, Stroke, Stroke], Stroke]
) -> list[Stroke]:
    """The strokes past each inner point. A curve takes at most half of what is left of a side."""
    strokes: list[Stroke] = []
    behind = points[0]
    for corner, ahead in pairwise(points[1:]):
        start, end = (
            _between(corner, other, min(0.5, radius / (dist(corner, other) or 1)))
            for other in (behind, ahead)
        )
        strokes += (start, curve(start, corner, end))
        behind = end if curve is _parabola else corner
    return strokes
