"""A short notation for paths, and what the shapes are drawn from."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import asin, atan2, ceil, copysign, cos, dist, inf, pi, sin, tan
from typing import Final, NamedTuple

from converter.geometry import Point
from converter.shapes.model import Contour, Path, Step, Wash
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
    simplified: tuple[str, ...] = ()  # what the editor draws in more detail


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


def mark(start: Stroke, *strokes: Stroke) -> Path:
    """A line on a face."""
    return line(start, *strokes)._replace(is_detail=True)


def unfilled(path: Path) -> Path:
    return path._replace(fill_key=None)


def inked(path: Path) -> Path:
    """Filled with the colour of the lines."""
    return path._replace(fill_key="strokeColor")


def joined(first: Path, *others: Path) -> Path:
    """As one path, in which a part that runs the other way round is a hole."""
    return first._replace(steps=tuple(step for path in (first, *others) for step in path.steps))


def shade(darkness: float, *corners: Stroke) -> list[Path]:
    """Black over a face, or white if `darkness` is negative."""
    wash = Wash("#000000" if darkness > 0 else "#ffffff", min(1, abs(darkness)))
    return [Path(face(*corners).steps, None, None, wash=wash)] if darkness else []


def gloss(style: Style, width: float, height: float, radius: float) -> list[Path]:
    """The highlight of the `glass` style."""
    if not is_on(style, "glass") or style.get("fillColor") == "none":
        return []
    rim = ceil(setting(style, "strokeWidth", 1) / 2)
    left, top, right, radius = -rim, -rim, width + rim, radius and radius + 2 * rim
    sheen = face(
        (left + radius, top),
        (left, top, left, top + radius),
        (left, 0.4 * height),
        (width / 2, 0.7 * height, right, 0.4 * height),
        (right, top + radius),
        (right, top, right - radius, top),
    )
    return [Path(sheen.steps, None, None, wash=Wash("#ffffff", 0.9, 0.1))]


def fitted(path: Path, x: float, y: float, width: float, height: float) -> Path:
    """A path that was drawn in the unit square, stretched over a rectangle."""
    return path.mapped(lambda point: Point(x + point.x * width, y + point.y * height))


def on_oval(centre: Stroke, radii: Stroke, turns: float) -> Stroke:
    """The point at this share of a full turn, clockwise from the top."""
    return (centre[0] + radii[0] * sin(2 * pi * turns), centre[1] - radii[1] * cos(2 * pi * turns))


def arc(centre: Stroke, radii: Stroke, start: float, end: float) -> list[Stroke]:
    """Along an ellipse between two shares of a turn. The first stroke is the starting point."""
    count = max(1, ceil(abs(end - start) * 4))
    step = (end - start) / count
    pull = 4 / 3 * tan(pi * step / 2)

    def control(turns: float, lead: float) -> Stroke:
        (x, y), (dx, dy) = on_oval(centre, radii, turns), on_oval((0, 0), radii, turns + 0.25)
        return (x + lead * dx, y + lead * dy)

    stops = [start + index * step for index in range(count + 1)]
    curves = ((*control(a, pull), *control(b, -pull), *control(b, 0)) for a, b in pairwise(stops))
    return [control(start, 0), *curves]


def bow(start: Stroke, end: Stroke, radius: float) -> list[Stroke]:
    """The strokes of the shorter circular arc between two points: clockwise if the radius is positive."""
    half = dist(start, end) / 2
    if not half:
        return []
    size = max(abs(radius), half)
    angle = copysign(asin(half / size), radius)
    heading = atan2(end[1] - start[1], end[0] - start[0]) - angle
    signed = copysign(size, radius)
    centre = (start[0] - signed * sin(heading), start[1] + signed * cos(heading))
    first = heading / (2 * pi) + (0.5 if signed < 0 else 0)
    return arc(centre, (size, size), first, first + angle / pi)[1:]


def blunt(radius: float | Sequence[float], *corners: Stroke) -> Path:
    """A polygon whose corners are always round, each by its own radius if there are several."""
    radii = radius if isinstance(radius, Sequence) else [radius] * len(corners)
    strokes: list[Stroke] = []
    for index, (corner, reach) in enumerate(zip(corners, radii, strict=True)):
        around = (corners[index - 1], corner, corners[(index + 1) % len(corners)])
        strokes += _eased(around, reach, _fillet) if reach else [corner]
    return face(*strokes)


def quarter(start: Stroke, corner: Stroke, end: Stroke) -> Stroke:
    """A quarter ellipse that cuts a corner."""
    return (*_between(start, corner, _KAPPA), *_between(end, corner, _KAPPA), *end)


def half_oval(start_x: float, end_x: float, y: float, bulge: float) -> tuple[Stroke, Stroke]:
    """Half an ellipse between two level points; a positive bulge hangs down."""
    crown = ((start_x + end_x) / 2, y + bulge)
    return quarter((start_x, y), (start_x, crown[1]), crown), quarter(crown, (end_x, crown[1]), (end_x, y))


def oval(x: float, y: float, width: float, height: float) -> Path:
    """It starts where SVG's own ellipse does, so that dashes fall as in the editor. So does a box."""
    right, radius = x + width, height / 2
    middle = y + radius
    return face((right, middle), *half_oval(right, x, middle, radius), *half_oval(x, right, middle, -radius))


def box(x: float, y: float, width: float, height: float, radius: float = 0) -> Path:
    corners = [(x + width, y), (x + width, y + height), (x, y + height), (x, y)]
    if not radius or min(width, height) <= 0:
        return face(corners[-1], *corners[:-1])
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


def _fillet(start: Stroke, corner: Stroke, end: Stroke) -> Stroke:
    """A circular arc, however sharp the corner."""
    openness = dist(start, end) / (dist(start, corner) + dist(corner, end) or 1)
    pull = 4 / 3 * openness / (1 + openness)
    return (*_between(start, corner, pull), *_between(end, corner, pull), *end)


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
