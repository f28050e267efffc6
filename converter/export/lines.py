"""Path data for an edge's line: straight, rounded or curved, and with jumps."""

from itertools import pairwise
from math import dist
from typing import Final

from converter.export import paint
from converter.export.jumps import Stop
from converter.export.syntax import number
from converter.geometry import Point
from formats.drawio.document import Style

_ARC_SIZE_PX: Final = 20
_JUMP_SIZE_PX: Final = 6
_ARC_HEIGHT: Final = 1.3  # of an arc's control points, in half widths of the jump


def line_data(points: list[Point], style: Style) -> str:
    first, *corners, last = points
    if not corners or style.get("curved") != "1":
        return f"M{pair(first)}{_stretches(points, style)}"
    joints = [Point((a.x + b.x) / 2, (a.y + b.y) / 2) for a, b in pairwise(corners)]
    curves = (f"Q{pair(corner)} {pair(to)}" for corner, to in zip(corners, [*joints, last], strict=True))
    return f"M{pair(first)}{''.join(curves)}"


def jumping_line_data(stops: list[Stop], style: Style) -> str:
    """A crossing too near to a corner, or to the next crossing, gets no jump."""
    half_px = (paint.style_length(style, "jumpSize", _JUMP_SIZE_PX) - 2) / 2 + paint.stroke_width(style)
    last_plain = stops[0][0]
    steps, run = [f"M{pair(last_plain)}"], [last_plain]
    for (point, is_crossing), (following, _) in pairwise(stops[1:]):
        if is_crossing and min(dist(point, last_plain), dist(point, following)) > half_px:
            start, end = towards(point, last_plain, half_px), towards(point, last_plain, -half_px)
            steps += [_stretches([*run, start], style), _jump(start, end, style.get("jumpStyle"))]
            run = [end]
        else:
            run.append(last_plain := point)
    return "".join(steps) + _stretches([*run, stops[-1][0]], style)


def towards(start: Point, goal: Point, distance: float) -> Point:
    share = distance / (dist(start, goal) or 1)
    return Point(start.x + (goal.x - start.x) * share, start.y + (goal.y - start.y) * share)


def pair(point: Point) -> str:
    return f"{number(point.x)} {number(point.y)}"


def _stretches(points: list[Point], style: Style) -> str:
    """From the first point, where the pen is already."""
    if style.get("rounded") != "1":
        return "".join(f"L{pair(point)}" for point in points[1:])
    radius = paint.style_length(style, "arcSize", _ARC_SIZE_PX) / 2
    steps, reached = [], points[0]
    for corner, following in pairwise(points[1:]):
        entry = towards(corner, reached, min(radius, dist(corner, reached) / 2))
        reached = towards(corner, following, min(radius, dist(corner, following) / 2))
        steps.append(f"L{pair(entry)}Q{pair(corner)} {pair(reached)}")
    return f"{''.join(steps)}L{pair(points[-1])}"


def _jump(start: Point, end: Point, kind: str | None) -> str:
    """It bulges upwards, or to the right on an upright line."""
    dx, dy = (end.x - start.x) / 2, (end.y - start.y) / 2
    side = 1 if (round(dx), round(dy)) <= (0, 0) else -1

    def beside(point: Point, halves: float) -> str:
        return pair(Point(point.x - dy * side * halves, point.y + dx * side * halves))

    match kind:
        case "arc":
            return f"C{beside(start, _ARC_HEIGHT)} {beside(end, _ARC_HEIGHT)} {pair(end)}"
        case "sharp":
            return f"L{beside(start, 1)}L{beside(end, 1)}L{pair(end)}"
        case "line":
            return "".join(f"M{beside(at, -1)}L{beside(at, 1)}" for at in (start, end)) + f"M{pair(end)}"
    return f"M{pair(end)}"
