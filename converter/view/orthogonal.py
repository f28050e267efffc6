"""The route that the editor picks for an orthogonal edge with no waypoints. It avoids only its own ends."""

import math
from collections.abc import Callable, Mapping
from typing import Final, NamedTuple

from converter.geometry import Point, Rect, Side, corners_of
from converter.view.ends import Terminal
from converter.view.segments import through_waypoints
from converter.view.turning import centred, turned_bounds, turned_point
from formats.drawio.document import Style

_ORIGIN: Final = Point(0, 0)
_ON_SIDE_PX: Final = 1


class _Stub(NamedTuple):
    limits: Rect  # the shape and its jetty, which the line goes round
    aim: Point

    def turned(self, degrees: int) -> "_Stub":
        _, _, width, height = turned_bounds(self.limits, degrees)
        centre = turned_point(self.limits.centre, degrees, _ORIGIN)
        return _Stub(centred(centre, width, height), turned_point(self.aim, degrees, _ORIGIN))

    def upside_down(self) -> "_Stub":
        return _Stub(self.limits._replace(y=-self.limits.bottom), Point(self.aim.x, -self.aim.y))


def orthogonal(style: Style, source: Terminal, target: Terminal, waypoints: list[Point]) -> list[Point]:
    if not waypoints and _face_each_other(source, target):
        return []
    jetties = [source.jetty_px(style), target.jetty_px(style)]
    if source.vertex and source.vertex is target.vertex:
        jetties = [max(jetties)] * 2
    if waypoints or (source.port and target.port and math.dist(source.port, target.port) < sum(jetties)):
        return through_waypoints(style, source, target, waypoints)
    a, b = source.bounds, target.bounds
    start, stop = _Stub(a.grown(jetties[0]), source.aim), _Stub(b.grown(jetties[1]), target.aim)
    start_side, stop_side = _sides(style, source, target)
    dx, dy = b.centre.x - a.centre.x, b.centre.y - a.centre.y
    is_right, is_below = dx > 0 or (dx == 0 and dy >= 0), dy > 0 or (dy == 0 and dx <= 0)
    # Turn and mirror the page until the line leaves to the right and its target is below.
    degrees = 90 * (Side.RIGHT - start_side)
    heading = turned_point(Point(1 if is_right else -1, 1 if is_below else -1), degrees, _ORIGIN)
    start, stop = start.turned(degrees), stop.turned(degrees)
    stop_side = Side((stop_side + Side.RIGHT - start_side) % 4)
    if heading.y < 0:
        start, stop, stop_side = start.upside_down(), stop.upside_down(), Side((2 - stop_side) % 4)
    stretches = _STRETCHES_INTO[stop_side](start, stop, heading.x > 0)
    corners = corners_of(_corners(start.aim, stop.aim, stretches))
    return [turned_point(Point(x, y * heading.y), -degrees, _ORIGIN) for x, y in corners]


def _face_each_other(source: Terminal, target: Terminal) -> bool:
    """Whether two ports are in line on facing sides: the commonest case, and it needs no search."""
    if not (source.port and target.port):
        return False
    first, second = (source, target) if source.port < target.port else (target, source)
    (x0, y0), (x1, y1), a, b = first.aim, second.aim, first.bounds, second.bounds
    if x0 == x1:
        return y0 == a.bottom and y1 == b.y
    is_clear_of_corners = max(a.y, b.y) + _ON_SIDE_PX < y0 < min(a.bottom, b.bottom) - _ON_SIDE_PX
    return y0 == y1 and x0 == a.right and x1 == b.x and is_clear_of_corners


def _sides(style: Style, source: Terminal, target: Terminal) -> tuple[Side, Side]:
    """The sides that face each other; or, for ends that lie diagonally, those that need a single bend."""
    a, b = source.bounds, target.bounds
    across_px, across = max((a.x - b.right, Side.LEFT), (b.x - a.right, Side.RIGHT))
    down_px, down = max((a.y - b.bottom, Side.TOP), (b.y - a.bottom, Side.BOTTOM), key=lambda gap: gap[0])
    leaving = _choices(style, source, across, down)
    entering = _choices(style, target, _opposite(across), _opposite(down))
    if across_px > 0 and down_px > 0:
        for out, into in ((0, 1), (1, 0)):
            if (start := leaving[out]) is not None and (stop := entering[into]) is not None:
                return _or_port(source, start), _or_port(target, stop)
    step = 1 if across_px > 0 >= down_px else -1
    start, stop = (
        _or_port(end, next((side for side in sides[::step] if side is not None), end.allowed_sides(style)[0]))
        for end, sides in ((source, leaving), (target, entering))
    )
    return start, stop


def _choices(style: Style, end: Terminal, across: Side, down: Side) -> list[Side | None]:
    """The side that an end may use in each of the two directions. One that floats may use the far side."""
    allowed, floats = end.allowed_sides(style), _port_side(end) is None
    return [
        side if side in allowed else _opposite(side) if floats and _opposite(side) in allowed else None
        for side in (across, down)
    ]


def _or_port(end: Terminal, side: Side) -> Side:
    return side if (fixed := _port_side(end)) is None else fixed


def _port_side(end: Terminal) -> Side | None:
    if end.port and end.vertex:
        (x, y), rect = end.port, end.bounds
        distances = {Side.TOP: y - rect.y, Side.BOTTOM: y - rect.bottom}
        distances |= {Side.LEFT: x - rect.x, Side.RIGHT: x - rect.right}
        for side, distance in distances.items():
            if abs(distance) <= _ON_SIDE_PX:
                return side
    return None


def _opposite(side: Side) -> Side:
    return Side((side + 2) % 4)


def _corners(start: Point, stop: Point, stretches: list[float]) -> list[Point]:
    """Of a line that starts level and then follows the given x, y, x... by turns."""
    corners, (x, y) = [], start
    for position, value in enumerate(stretches):
        x, y = (x, value) if position % 2 else (value, y)
        corners.append(Point(x, y))
    corners.append(Point(x, stop.y) if len(stretches) % 2 else Point(stop.x, y))
    return corners


def _between(a: Rect, b: Rect, is_ahead: bool) -> Point:
    """The middle of the gaps across and down, or the start's limit where there is no gap."""
    x = max(a.right, (a.right + b.x) / 2) if is_ahead else min(a.x, (a.x + b.right) / 2)
    return Point(x, max(a.bottom, (a.bottom + b.y) / 2))


def _into_top(start: _Stub, stop: _Stub, is_ahead: bool) -> list[float]:
    a, b = start.limits, stop.limits
    x, y = _between(a, b, is_ahead)
    if not is_ahead:
        return [a.right, y] if a.bottom <= b.y else [a.right, y, x, b.y]
    if stop.aim.x < a.right:
        return [a.right, y]
    return [x, b.y] if start.aim.y > b.y else []


def _into_right(start: _Stub, stop: _Stub, is_ahead: bool) -> list[float]:
    a, b = start.limits, stop.limits
    x, _ = _between(a, b, is_ahead)
    if is_ahead and start.aim.y > b.y:
        return [x, b.y, b.right]
    if not is_ahead and stop.aim.y < a.bottom:
        return [a.right, a.bottom, x]
    return [max(a.right, b.right)]


def _into_bottom(start: _Stub, stop: _Stub, is_ahead: bool) -> list[float]:
    a, b = start.limits, stop.limits
    x, y = _between(a, b, is_ahead)
    if not is_ahead:
        return [a.right, max(a.bottom, b.bottom)]
    return [x, b.bottom] if a.right <= b.x else [a.right, y, b.x, b.bottom]


def _into_left(start: _Stub, stop: _Stub, is_ahead: bool) -> list[float]:
    a, b = start.limits, stop.limits
    x, y = _between(a, b, is_ahead)
    if is_ahead:
        return [x] if a.right <= b.x or stop.aim.y <= a.bottom else [a.right, y, b.x]
    return [a.right, y, b.x] if a.bottom <= b.y else [a.right, y, x, b.y, b.x]


_STRETCHES_INTO: Final[Mapping[Side, Callable[[_Stub, _Stub, bool], list[float]]]] = {
    Side.TOP: _into_top,
    Side.RIGHT: _into_right,
    Side.BOTTOM: _into_bottom,
    Side.LEFT: _into_left,
}
