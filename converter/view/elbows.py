"""The corners that the editor gives elbows, entity relations, isometric lines and plain self-loops."""

from typing import Final

from converter.geometry import Point, Rect, Side
from converter.view.ends import Terminal, holds
from converter.view.numbers import setting
from formats.drawio.document import Style

_ISOMETRIC_RISE: Final = 3**-0.5


def elbow(style: Style, source: Terminal, target: Terminal, waypoints: list[Point]) -> list[Point]:
    """A line with one middle stretch. Where the ends leave a choice, `elbow` says which way it runs."""
    a, b = source.shape, target.shape
    if not (source.vertex and target.vertex):
        must_be_level = must_be_upright = False
    elif waypoints:
        x, y = waypoints[0]
        must_be_level = not min(a.y, b.y) <= y <= max(a.bottom, b.bottom)
        must_be_upright = not min(a.x, b.x) <= x <= max(a.right, b.right)
    else:
        must_be_level = max(a.x, b.x) == min(a.right, b.right)
        must_be_upright = not must_be_level and max(a.y, b.y) == min(a.bottom, b.bottom)
    is_level = not must_be_upright and (must_be_level or style.get("elbow") == "vertical")
    return (top_to_bottom if is_level else side_to_side)(style, source, target, waypoints)


def side_to_side(style: Style, source: Terminal, target: Terminal, waypoints: list[Point]) -> list[Point]:
    return _upright_middle(source.reach, target.reach, waypoints[0] if waypoints else None)


def top_to_bottom(style: Style, source: Terminal, target: Terminal, waypoints: list[Point]) -> list[Point]:
    a, b = (Rect(y, x, height, width) for x, y, width, height in (source.reach, target.reach))
    handle = Point(waypoints[0].y, waypoints[0].x) if waypoints else None
    return [Point(y, x) for x, y in _upright_middle(a, b, handle)]


def _upright_middle(a: Rect, b: Rect, handle: Point | None) -> list[Point]:
    between = Point(
        (max(a.x, b.x) + min(a.right, b.right) + 1) // 2, (max(a.y, b.y) + min(a.bottom, b.bottom)) / 2
    )
    x = (handle or between).x
    corners = [
        Point(x, handle.y if handle and end.y <= handle.y <= end.bottom else end.centre.y) for end in (a, b)
    ]
    corners = [corner for corner in corners if not (holds(a, corner) or holds(b, corner))]
    if corners:
        return corners
    if handle:
        return [] if holds(a, handle) or holds(b, handle) else [handle]
    return [between]


def entity_relation(style: Style, source: Terminal, target: Terminal, waypoints: list[Point]) -> list[Point]:
    """Level stubs out of the left or right sides, joined by a slanted line. Waypoints are ignored."""
    stub_px = setting(style, "segment", 30)
    (start, start_way), (stop, stop_way) = _stub(style, source, target), _stub(style, target, source)
    start, stop = Point(start.x + start_way * stub_px, start.y), Point(stop.x + stop_way * stub_px, stop.y)
    if start_way == stop_way:
        x = (max if start_way > 0 else min)(start.x, stop.x)
        return [Point(x, start.y), Point(x, stop.y)]
    if (start.x < stop.x) == (start_way < 0):
        middle_y = (start.y + stop.y) / 2
        return [start, Point(start.x, middle_y), Point(stop.x, middle_y), stop]
    return [start, stop]


def _stub(style: Style, end: Terminal, other: Terminal) -> tuple[Point, int]:
    """Where a stub starts, and whether it runs left (-1) or right (1)."""
    geometry = end.vertex.cell.geometry if end.vertex else None
    sides = end.allowed_sides(style)
    if not end.port and len(sides) < 4 and sides != [Side.RIGHT, Side.LEFT]:
        goes_left = sides == [Side.LEFT]
    elif geometry and geometry.relative:
        goes_left = geometry.x <= 0.5
    elif not end.vertex or (end.role == "source" and not other.vertex):
        goes_left = end.role == "target"
    else:
        goes_left = other.reach.right < end.reach.x
    return Point(end.reach.x if goes_left else end.reach.right, end.aim.y), -1 if goes_left else 1


def isometric(style: Style, source: Terminal, target: Terminal, waypoints: list[Point]) -> list[Point]:
    """Stretches that rise at 30 degrees to the left and to the right by turns."""
    start, stop = (end.port or end.shape.centre for end in (source, target))
    middle = waypoints[0] if waypoints else Point((start.x + stop.x) / 2, (start.y + stop.y) / 2)
    rise = _ISOMETRIC_RISE if style.get("elbow", "horizontal") == "horizontal" else -_ISOMETRIC_RISE

    def corner(end: Point) -> Point:
        dx = (middle.x - end.x - (middle.y - end.y) / rise) / 2
        return Point(end.x + dx, end.y - dx * rise)

    return [corner(start), middle, corner(stop)]


def loop(style: Style, source: Terminal, target: Terminal, waypoints: list[Point]) -> list[Point]:
    """A small loop on one side, or out to the waypoint."""
    if source.port and target.port:
        return waypoints
    rect, size_px = source.shape, setting(style, "segment", 10)
    centre, direction = rect.centre, style.get("direction")
    x, y = waypoints[0] if waypoints and not holds(rect, waypoints[0]) else (None, None)
    if x is None or y is None:
        if direction in ("north", "south"):
            y = rect.y - 2 * size_px if direction == "north" else rect.bottom + 2 * size_px
            return [Point(centre.x - size_px, y), Point(centre.x + size_px, y)]
        x, y = rect.x - 2 * size_px if direction == "east" else rect.right + 2 * size_px, centre.y
    if rect.x <= x <= rect.right:
        half_px = max(abs(centre.x - x), size_px)
        return [Point(centre.x - half_px, y), Point(centre.x + half_px, y)]
    half_px = max(abs(centre.y - y), size_px)
    return [Point(x, centre.y - half_px), Point(x, centre.y + half_px)]
