"""What a shape looks like at one size, measured from its top left corner."""

from collections.abc import Callable
from enum import Enum
from itertools import pairwise
from math import inf
from typing import NamedTuple

from converter.geometry import Point, Rect
from formats.drawio.document import format_number


class Step(NamedTuple):
    """One command of SVG's path syntax: `M` and `L` have one point, `Q` two, `C` three, `Z` none."""

    command: str
    points: tuple[Point, ...] = ()


class Wash(NamedTuple):
    """A colour that a shape has whatever its style says, such as the shade on a side."""

    colour: str
    alpha: float = 1
    fades_to: float | None = None  # the alpha at the bottom


class Path(NamedTuple):
    steps: tuple[Step, ...]
    fill_key: str | None = "fillColor"  # the style key that holds its fill colour; None is unfilled
    stroke_key: str | None = "strokeColor"
    overrides: tuple[tuple[str, str], ...] = ()  # of the style's stroke
    wash: Wash | None = None  # in place of a fill
    is_detail: bool = False  # a line on a face, which casts no shadow

    def styled(self, **overrides: str) -> "Path":
        return self._replace(overrides=(*self.overrides, *overrides.items()))

    def mapped(self, move: Callable[[Point], Point]) -> "Path":
        steps = tuple(Step(command, tuple(map(move, points))) for command, points in self.steps)
        return self._replace(steps=steps)

    def flattened(self, pieces_per_curve: int) -> list[Point]:
        """The corners of a polyline that follows the path."""
        corners = list(self.steps[0].points)
        start = corners[0]
        for command, points in self.steps[1:]:
            start = points[0] if command == "M" else start
            controls = [corners[-1], *(points or [start])]
            pieces = pieces_per_curve if len(points) > 1 else 1
            corners += (_on_curve(controls, (index + 1) / pieces) for index in range(pieces))
        return corners

    def svg_data(self, dx: float = 0, dy: float = 0) -> str:
        """The `d` attribute of an SVG path, moved by an offset."""
        return "".join(
            command + " ".join(format_number(round(n, 2)) for x, y in points for n in (x + dx, y + dy))
            for command, points in self.steps
        )


class Contour(Enum):
    """The part of a rectangle that is free. The value is the exponent of the norm whose unit ball it is."""

    DIAMOND = 1.0
    OVAL = 2.0
    BOX = inf


class Figure(NamedTuple):
    paths: tuple[Path, ...]  # in paint order, with `direction` and flips applied, but not `rotation`
    text_area: Rect
    """Where the editor sets a label that is inside the shape, before the style's `spacing` keys.

    With `horizontal=0` this is the area as seen on the page, and the text runs up it.
    """
    room: Rect
    """Where text would touch no line of the shape: the `contour` inscribed in this rectangle."""
    contour: Contour = Contour.BOX
    unknown_shape: str | None = None  # the name of a shape that a plain box stands in for
    simplified: tuple[str, ...] = ()  # what the editor draws in more detail


def _on_curve(controls: list[Point], t: float) -> Point:
    """De Casteljau's construction."""
    while len(controls) > 1:
        controls = [Point(a.x * (1 - t) + b.x * t, a.y * (1 - t) + b.y * t) for a, b in pairwise(controls)]
    return controls[0]
