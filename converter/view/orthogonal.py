"""The route that the editor picks for an orthogonal edge with no waypoints. It avoids only its own ends."""

import math
from typing import Final, NamedTuple

from converter.geometry import Point, Rect, Side, corners_of
from converter.view.ends import Terminal
from converter.view.segments import through_waypoints
from converter.view.turning import turned_bounds, turned_point
from formats.drawio.document import Style

_ORIGIN: Final = Point(0, 0)


class _Stub(NamedTuple):
    """An end whose side is settled."""

    shape: Rect
    aim: Point
    jetty_px: float

    def turned(self, degrees: int) -> "_Stub":
        x, y = turned_point(self.shape.centre, degrees, _ORIGIN)
        centre = self.shape.centre
        shape = turned_bounds(self.shape, degrees).moved(x - centre.x, y - centre.y)
        return _Stub(shape, turned_point(self.aim, degrees, _ORIGIN), self.jetty_px)

    def upside_down(self) -> "_Stub":
        return _Stub(self.shape._replace(y=-self.shape.bottom), Point(self.aim.x, -self.aim.y), self.jetty_px)

    @property
    def limits(self) -> Rect:
        return self.shape.grown(self.jetty_px)


def orthogonal(style: Style, source: Terminal, target: Terminal, waypoints: list[Point]) -> list[Point]:
    if waypoints:
        return through_waypoints(style, source, target, waypoints)
    jetties = [source.jetty_px(style), target.jetty_px(style)]
    if source.vertex and source.vertex is target.vertex:
        jetties = [max(jetties)] * 2
    if source.port and target.port and math.dist(source.port, target.port) < sum(jetties):
        return through_waypoints(style, source, target, waypoints)
    start, stop = (
        _Stub(end.vertex.bounds if end.vertex else end.shape, end.aim, jetty_px)
        for end, jetty_px in zip((source, target), jetties, strict=True)
    )
    start_side, stop_side = _sides(style, source, target, start, stop)
    # Turn the page until the line leaves to the right, so that four cases cover all sixteen.
    degrees = 90 * (Side.RIGHT - start_side)
    start, stop = start.turned(degrees), stop.turned(degrees)
    stop_side = Side((stop_side + Side.RIGHT - start_side) % 4)
    if stop_side is Side.BOTTOM:
        corners = [Point(x, -y) for x, y in _into_top(start.upside_down(), stop.upside_down())]
    else:
        corners = {Side.TOP: _into_top, Side.RIGHT: _into_right, Side.LEFT: _into_left}[stop_side](
            start, stop
        )
    corners = corners_of([start.aim, *corners, stop.aim])[1:-1]
    return [turned_point(corner, -degrees, _ORIGIN) for corner in corners]


def _sides(style: Style, source: Terminal, target: Terminal, start: _Stub, stop: _Stub) -> tuple[Side, Side]:
    a, b = start.shape, stop.shape
    gaps = {
        Side.LEFT: a.x - b.right,
        Side.RIGHT: b.x - a.right,
        Side.TOP: a.y - b.bottom,
        Side.BOTTOM: b.y - a.bottom,
    }
    across = max(Side.LEFT, Side.RIGHT, key=gaps.__getitem__)
    down = max(Side.TOP, Side.BOTTOM, key=gaps.__getitem__)
    needed_px = start.jetty_px + stop.jetty_px
    allowed = source.allowed_sides(style), target.allowed_sides(style)
    ways = [(across, down), (_opposite(across), _opposite(down))]
    if gaps[across] > needed_px and gaps[down] > needed_px:  # room for a single bend
        if across in allowed[0] and ways[1][1] in allowed[1]:
            ways[1] = ways[1][::-1]
        else:
            ways[0] = ways[0][::-1]
    elif gaps[down] > needed_px:
        ways = [way[::-1] for way in ways]
    first, second = (
        _side_of_port(stub.shape, end.port, end.vertex is not None)
        or [side for side in (*way, *map(_opposite, way)) if side in sides]
        for end, stub, way, sides in zip((source, target), (start, stop), ways, allowed, strict=True)
    )
    return first[0], second[0]


def _opposite(side: Side) -> Side:
    return Side((side + 2) % 4)


def _side_of_port(shape: Rect, port: Point | None, is_attached: bool) -> list[Side]:
    """The sides that a fixed port lies on, the deciding one first."""
    if not (port and is_attached):
        return []
    distances = {
        Side.TOP: port.y - shape.y,
        Side.BOTTOM: port.y - shape.bottom,
        Side.LEFT: port.x - shape.x,
        Side.RIGHT: port.x - shape.right,
    }
    return [side for side, distance in distances.items() if abs(distance) <= 1]


def _zigzag(start: Point, stop: Point, *stretches: float) -> list[Point]:
    """The corners of a line that starts level and then follows the given x, y, x... by turns."""
    corners, (x, y) = [], start
    for position, value in enumerate(stretches):
        x, y = (x, value) if position % 2 else (value, y)
        corners.append(Point(x, y))
    return [*corners, Point(x, stop.y) if len(stretches) % 2 else Point(stop.x, y)]


def _passing_y(start: _Stub, stop: _Stub) -> float:
    """Where a level stretch gets past both ends: between them if there is room, else round the stop."""
    upper, lower = sorted((start.limits, stop.limits), key=lambda limits: limits.centre.y)
    if upper.bottom < lower.y:
        return (upper.bottom + lower.y) / 2
    return (
        max(upper.bottom, lower.bottom)
        if stop.shape.centre.y > start.shape.centre.y
        else min(upper.y, lower.y)
    )


def _into_left(start: _Stub, stop: _Stub) -> list[Point]:
    a, b = start.limits, stop.limits
    if a.right <= b.x:
        return _zigzag(start.aim, stop.aim, (a.right + b.x) / 2)
    return _zigzag(start.aim, stop.aim, a.right, _passing_y(start, stop), b.x)


def _into_right(start: _Stub, stop: _Stub) -> list[Point]:
    return _zigzag(start.aim, stop.aim, max(start.limits.right, stop.limits.right))


def _into_top(start: _Stub, stop: _Stub) -> list[Point]:
    a, b = start.limits, stop.limits
    if a.right <= stop.aim.x and start.aim.y <= b.y:
        return _zigzag(start.aim, stop.aim)
    x = (a.right + b.x) / 2 if a.right < b.x else a.right
    y = (a.bottom + b.y) / 2 if a.bottom < b.y else b.y
    return _zigzag(start.aim, stop.aim, x, y)
