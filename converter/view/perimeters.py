"""Where the editor lets a line meet a shape. That depends on its `perimeter`, not on how it is drawn."""

import math
import re
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Final

from converter.geometry import Point, Rect
from converter.view.model import VertexView
from converter.view.numbers import SMALLEST_PX, setting
from converter.view.turning import centred, turned_point
from formats.drawio.document import Style

_Corners = list[tuple[float, float]]  # fractions of the width and height of a shape that faces east
_Perimeter = Callable[[Rect, Style, Point, bool], Point]
_DEGREES_BY_DIRECTION: Final[Mapping[str | None, int]] = {"south": 90, "west": 180, "north": 270}


def fixed_port(vertex: VertexView, edge_style: Style, prefix: str) -> Point | None:
    """The point that `exitX` and `exitY` (or `entryX`...) fix, or None if that end floats."""
    across = setting(edge_style, prefix + "X", math.inf)
    down = setting(edge_style, prefix + "Y", math.inf)
    if max(abs(across), abs(down)) == math.inf:
        return None
    style, rect = vertex.style, vertex.rect
    if "perimeterSpacing" in style:
        rect = rect.grown(setting(style, "perimeterSpacing"))
    turn_deg = _DEGREES_BY_DIRECTION.get(style.get("direction"), 0)
    is_sideways = turn_deg % 180 != 0
    if style.get("anchorPointDirection") == "0":
        turn_deg = 0
    if turn_deg % 180:
        rect = centred(rect.centre, rect.height, rect.width)
    x = rect.x + across * rect.width + setting(edge_style, prefix + "Dx")
    y = rect.y + down * rect.height + setting(edge_style, prefix + "Dy")
    point = Point(x, y)
    if edge_style.get(prefix + "Perimeter") == "0":
        flips = _flips(style)
        if flips[0] or flips[1]:
            point = _mirrored(point, rect, flips[::-1] if is_sideways else flips)
        if turn_deg or vertex.rotation_deg:
            point = turned_point(point, turn_deg + vertex.rotation_deg, rect.centre)
    else:
        point = turned_point(point, turn_deg, rect.centre)
        point = turned_point(_on_perimeter(vertex, point, False, 0), vertex.rotation_deg, rect.centre)
    return Point(_settled(point.x), _settled(point.y))


def listed_ports(vertex: VertexView) -> list[Point]:
    """Those of the shape's `points`, each written `[x,y]` or `[x,y,perimeter,dx,dy]`."""
    keys = ("X", "Y", "Perimeter", "Dx", "Dy")
    listed = re.findall(r"\[([^][]+)]", (vertex.style.get("points") or "").replace(" ", ""))
    ports = (fixed_port(vertex, dict(zip(keys, entry.split(","), strict=False)), "") for entry in listed)
    return [port for port in ports if port]


def floating_port(vertex: VertexView, towards: Point, is_orthogonal: bool, spacing_px: float) -> Point:
    """Where a line from `towards` meets the shape: level or upright if it can, else aimed at the middle."""
    centre, degrees = vertex.rect.centre, vertex.rotation_deg
    towards = turned_point(towards, -degrees, centre)
    point = _on_perimeter(vertex, towards, is_orthogonal and not degrees, spacing_px)
    return turned_point(point, degrees, centre)


def _settled(coordinate: float) -> float:
    """To a tenth of a pixel, as in the editor; this undoes the rounding of a port's fractions."""
    return round(coordinate * 10) / 10


def _flips(style: Style) -> tuple[bool, bool]:
    return style.get("flipH") == "1", style.get("flipV") == "1"


def _mirrored(point: Point, rect: Rect, flips: tuple[bool, bool]) -> Point:
    x, y = point
    return Point(rect.x + rect.right - x if flips[0] else x, rect.y + rect.bottom - y if flips[1] else y)


def _on_perimeter(vertex: VertexView, towards: Point, is_orthogonal: bool, spacing_px: float) -> Point:
    style = vertex.style
    rect = vertex.rect.grown(spacing_px + setting(style, "perimeterSpacing"))
    perimeter = _PERIMETERS.get(style.get("perimeter"))
    if perimeter is None or min(rect.width, rect.height) < SMALLEST_PX:
        return rect.centre
    flips = _flips(style)
    return _mirrored(perimeter(rect, style, _mirrored(towards, rect, flips), is_orthogonal), rect, flips)


def _aim(rect: Rect, towards: Point, is_orthogonal: bool) -> tuple[Point, Point]:
    """A point on one of the shape's axes, and the direction in which the line leaves it."""
    centre = rect.centre
    dx, dy = towards.x - centre.x, towards.y - centre.y
    is_beside = is_orthogonal and rect.y <= towards.y <= rect.bottom
    is_above_or_below = is_orthogonal and rect.x <= towards.x <= rect.right
    if is_beside and (not is_above_or_below or abs(dx) * rect.height >= abs(dy) * rect.width):
        return Point(centre.x, towards.y), Point(math.copysign(1, dx), 0)
    if is_above_or_below:
        return Point(towards.x, centre.y), Point(0, math.copysign(1, dy))
    return centre, Point(dx, dy) if abs(dx) + abs(dy) >= SMALLEST_PX else Point(1, 0)


def _rectangle(rect: Rect, style: Style, towards: Point, is_orthogonal: bool) -> Point:
    if is_orthogonal and not (rect.x < towards.x < rect.right and rect.y < towards.y < rect.bottom):
        return Point(min(max(towards.x, rect.x), rect.right), min(max(towards.y, rect.y), rect.bottom))
    centre, (dx, dy) = _aim(rect, towards, False)
    reach = 2 * max(abs(dx) / rect.width, abs(dy) / rect.height)
    return Point(towards.x if is_orthogonal else centre.x + dx / reach, centre.y + dy / reach)


def _ellipse(rect: Rect, style: Style, towards: Point, is_orthogonal: bool) -> Point:
    if max(abs(towards.x - rect.centre.x), abs(towards.y - rect.centre.y)) < 1:
        return towards
    (x, y), (dx, dy) = _aim(rect, towards, is_orthogonal)
    centre = rect.centre
    off_axis = 2 * math.hypot((x - centre.x) / rect.width, (y - centre.y) / rect.height)
    steps = math.sqrt(max(0, 1 - off_axis**2)) / (2 * math.hypot(dx / rect.width, dy / rect.height))
    return Point(x + dx * steps, y + dy * steps)


def _lifeline(rect: Rect, style: Style, towards: Point, is_orthogonal: bool) -> Point:
    centre_x = rect.centre.x
    half_stroke = setting(style, "strokeWidth", 1) / 2 - 1
    x = centre_x - half_stroke - 1 if towards.x < centre_x else centre_x + half_stroke
    return Point(x, min(rect.bottom, max(rect.y + setting(style, "size", 40), towards.y)))


def _backbone(rect: Rect, style: Style, towards: Point, is_orthogonal: bool) -> Point:
    half_px = setting(style, "strokeWidth", 1) / 2 + setting(style, "backboneSize", 2) / 2 - 2
    x, y = rect.centre
    if _DEGREES_BY_DIRECTION.get(style.get("direction"), 0) % 180:
        x += half_px if towards.x >= x else -half_px - 1
        return Point(x, min(max(towards.y, rect.y), rect.bottom))
    y += half_px if towards.y >= y else -half_px - 1
    return Point(min(max(towards.x, rect.x), rect.right), y)


def _callout(rect: Rect, style: Style, towards: Point, is_orthogonal: bool) -> Point:
    """The box without its pointer, which is at the bottom of a shape that faces east."""
    degrees = _DEGREES_BY_DIRECTION.get(style.get("direction"), 0)
    is_flipped = _flips(style)[degrees % 180 == 0]
    dx, dy = turned_point(Point(0, -1 if is_flipped else 1), degrees, Point(0, 0))
    size = min(max(setting(style, "size", 30), 0), rect.height - SMALLEST_PX, rect.width - SMALLEST_PX)
    centre = Point(rect.centre.x - dx * size / 2, rect.centre.y - dy * size / 2)
    box = centred(centre, rect.width - abs(dx) * size, rect.height - abs(dy) * size)
    return _rectangle(box, style, towards, is_orthogonal)


def _polygon(
    corners_for: Callable[[float], _Corners], fraction: float = 0, fixed_px: float = 0
) -> _Perimeter:
    """`corners_for` takes the shape's `size` as a fraction of its width; the others are its defaults."""

    def perimeter(rect: Rect, style: Style, towards: Point, is_orthogonal: bool) -> Point:
        degrees = _DEGREES_BY_DIRECTION.get(style.get("direction"), 0)
        east = centred(rect.centre, rect.height, rect.width) if degrees % 180 else rect
        if style.get("fixedSize", "0") == "0":
            size = setting(style, "size", fraction)
        else:
            size = setting(style, "size", fixed_px) / east.width
        corners = [
            turned_point(Point(east.x + x * east.width, east.y + y * east.height), degrees, rect.centre)
            for x, y in corners_for(min(max(size, 0), 1))
        ]
        start, way = _aim(rect, towards, is_orthogonal)
        hit = _last_hit(corners, start, way)
        # The editor looks for the outline only between the middle and the point.
        return (
            hit if hit and math.dist(hit, start) <= math.dist(towards, start) + SMALLEST_PX else rect.centre
        )

    return perimeter


def _last_hit(corners: list[Point], start: Point, way: Point) -> Point | None:
    """Where the line through `start` leaves the polygon."""
    hits = []
    for a, b in pairwise([*corners, corners[0]]):
        if slant := way.x * (b.y - a.y) - way.y * (b.x - a.x):
            along_side = ((a.x - start.x) * way.y - (a.y - start.y) * way.x) / slant
            if -1e-9 <= along_side <= 1 + 1e-9:
                hits.append(((a.x - start.x) * (b.y - a.y) - (a.y - start.y) * (b.x - a.x)) / slant)
    return Point(start.x + way.x * max(hits), start.y + way.y * max(hits)) if hits else None


_PERIMETERS: Final[Mapping[str | None, _Perimeter]] = {
    "rectanglePerimeter": _rectangle,
    "calloutPerimeter": _callout,
    "orthogonalPerimeter": lambda rect, style, towards, _: _rectangle(rect, style, towards, True),
    "ellipsePerimeter": _ellipse,
    "lifelinePerimeter": _lifeline,
    "backbonePerimeter": _backbone,
    "rhombusPerimeter": _polygon(lambda _: [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)]),
    "trianglePerimeter": _polygon(lambda _: [(0, 0), (1, 0.5), (0, 1)]),
    "parallelogramPerimeter": _polygon(lambda s: [(s, 0), (1, 0), (1 - s, 1), (0, 1)], 0.2, 20),
    "trapezoidPerimeter": _polygon(lambda s: [(s, 0), (1 - s, 0), (1, 1), (0, 1)], 0.2, 20),
    "stepPerimeter": _polygon(
        lambda s: [(0, 0), (1 - s, 0), (1, 0.5), (1 - s, 1), (0, 1), (s, 0.5)], 0.2, 20
    ),
    **dict.fromkeys(
        ("hexagonPerimeter", "hexagonPerimeter2"),
        _polygon(lambda s: [(s, 0), (1 - s, 0), (1, 0.5), (1 - s, 1), (s, 1), (0, 0.5)], 0.25, 20),
    ),
}
