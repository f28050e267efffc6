"""The orthogonal line that the editor draws through waypoints, which need not line up.

Stretches are level and upright by turns, and each waypoint places the stretch that leaves it.
"""

from typing import Final

from converter.geometry import Point
from converter.view.ends import Terminal, holds
from formats.drawio.document import Style

_SNAP_PX: Final = 1


def through_waypoints(
    style: Style, source: Terminal, target: Terminal, waypoints: list[Point]
) -> list[Point]:
    start, stop = source.aim, target.aim
    if waypoints:
        waypoints = [_snapped(waypoints[0], start), *waypoints[1:]]
        if target.port:
            waypoints[-1] = _snapped(waypoints[-1], target.port)
        first, last = waypoints[0], waypoints[-1]
        if first == source.port:
            del waypoints[0]
        is_level = _starts_level(source, target, first, last, len(waypoints))
        corners = [] if _lines_up(source, first, is_level) else [_turn(start, first, is_level)]
        at = _turn(start, first, is_level)
        for last in waypoints:
            is_level = not is_level
            at = _turn(at, last, is_level)
            corners.append(at)
    else:
        corners, last, is_level = [], start, True
    if not _lines_up(target, last, is_level):
        corners.append(_turn(stop, last, is_level))
    return _outside_ends(corners, source, target)


def _snapped(point: Point, to: Point) -> Point:
    return Point(
        to.x if abs(point.x - to.x) < _SNAP_PX else point.x,
        to.y if abs(point.y - to.y) < _SNAP_PX else point.y,
    )


def _turn(start: Point, waypoint: Point, is_level: bool) -> Point:
    """The corner at which a line from `start` joins the level or upright stretch through `waypoint`."""
    return Point(start.x, waypoint.y) if is_level else Point(waypoint.x, start.y)


def _lines_up(end: Terminal, waypoint: Point, is_level: bool) -> bool:
    """Whether a level or upright line through the waypoint meets the end."""
    reach = end.reach
    return reach.y <= waypoint.y <= reach.bottom if is_level else reach.x <= waypoint.x <= reach.right


def _starts_level(source: Terminal, target: Terminal, first: Point, last: Point, count: int) -> bool:
    """The source decides if just one way leads from it to its waypoint; else the target does."""
    level, upright = _lines_up(source, first, True), _lines_up(source, first, False)
    if level != upright:
        return level
    level, upright = _lines_up(target, last, True), _lines_up(target, last, False)
    if level or upright:
        return upright if count % 2 else level
    return True


def _outside_ends(corners: list[Point], source: Terminal, target: Terminal) -> list[Point]:
    while corners and not source.port and holds(source.shape, corners[0]):
        del corners[0]
    while corners and not target.port and holds(target.shape, corners[-1]):
        del corners[-1]
    if (
        corners
        and target.port
        and max(abs(corners[-1].x - target.port.x), abs(corners[-1].y - target.port.y)) <= _SNAP_PX
    ):
        del corners[-1]
        if corners:
            corners[-1] = _snapped(corners[-1], target.port)
    return corners
