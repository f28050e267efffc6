"""The line that the editor draws for an edge."""

import math
from collections.abc import Callable, Mapping
from itertools import groupby, pairwise
from typing import Final

from converter.geometry import Point
from converter.view.elbows import elbow, entity_relation, isometric, loop, side_to_side, top_to_bottom
from converter.view.ends import Terminal
from converter.view.model import VertexView
from converter.view.numbers import setting
from converter.view.orthogonal import orthogonal
from converter.view.perimeters import fixed_port, floating_port, listed_ports
from converter.view.segments import through_waypoints
from formats.drawio.document import Style

End = VertexView | Point  # a point is a loose end

_CornerRule = Callable[[Style, Terminal, Terminal, list[Point]], list[Point]]
_RULE_BY_EDGE_STYLE: Final[Mapping[str | None, _CornerRule]] = {
    "orthogonalEdgeStyle": orthogonal,
    "segmentEdgeStyle": through_waypoints,
    "elbowEdgeStyle": elbow,
    "sideToSideEdgeStyle": side_to_side,
    "topToBottomEdgeStyle": top_to_bottom,
    "entityRelationEdgeStyle": entity_relation,
    "isometricEdgeStyle": isometric,
}


def route_of(style: Style, source: End, target: End, waypoints: list[Point]) -> list[Point]:
    """Two or more points, from the source to the target."""
    start, stop = _terminal("source", source, style, "exit"), _terminal("target", target, style, "entry")
    rule = None if style.get("noEdgeStyle") == "1" else _RULE_BY_EDGE_STYLE.get(style.get("edgeStyle"))
    if rule is orthogonal and start.port and stop.port and waypoints:
        line = [start.port, *waypoints, stop.port]
        if _turns_at_every_point(line):
            return line
    is_orthogonal = style.get("orthogonal", "0" if rule in (None, isometric) else "1") == "1"
    has_own_ports = style.get("orthogonalLoop") == "1" and (start.port or stop.port)
    if start.vertex and start.vertex is stop.vertex and len(waypoints) < 2 and not has_own_ports:
        rule = loop
    corners = rule(style, start, stop, waypoints) if rule else waypoints
    last = _end_point(style, stop, corners[-1] if corners else start.aim, is_orthogonal)
    first = _end_point(style, start, corners[0] if corners else last, is_orthogonal)
    line = [point for point, _ in groupby([first, *corners, last])]
    return line if len(line) > 1 else [first, last]


def point_along(points: list[Point], fraction: float, left_px: float = 0) -> Point:
    """The point at a fraction of the line's length, moved to the left of the direction of travel."""
    stretches = [(a, b, math.dist(a, b)) for a, b in pairwise(points) if a != b]
    remaining_px = fraction * sum(length for _, _, length in stretches)
    for count, (a, b, length) in enumerate(stretches, 1):
        if remaining_px < length or count == len(stretches):
            dx, dy = (b.x - a.x) / length, (b.y - a.y) / length
            return Point(a.x + dx * remaining_px + dy * left_px, a.y + dy * remaining_px - dx * left_px)
        remaining_px -= length
    return points[0]


def _terminal(role: str, end: End, style: Style, port_prefix: str) -> Terminal:
    if isinstance(end, VertexView):
        if end.style.get("perimeter") == "centerPerimeter":
            return Terminal(role, end, end.rect.centre)
        return Terminal(role, end, fixed_port(end, style, port_prefix))
    return Terminal(role, None, end)


def _turns_at_every_point(line: list[Point]) -> bool:
    """Whether stretches are level and upright by turns, as in the edges that drawd writes."""
    is_level = line[0].y == line[1].y
    for (x0, y0), (x1, y1) in pairwise(line):
        if (y0 != y1 or abs(x1 - x0) <= 1) if is_level else (x0 != x1 or abs(y1 - y0) <= 1):
            return False
        is_level = not is_level
    return True


def _end_point(style: Style, end: Terminal, towards: Point, is_orthogonal: bool) -> Point:
    if end.port or not end.vertex:
        return end.aim
    spacing_px = setting(style, "perimeterSpacing") + setting(style, f"{end.role}PerimeterSpacing")
    point = floating_port(end.vertex, towards, is_orthogonal, spacing_px)
    if "1" in (style.get("snapToPoint"), end.vertex.style.get("snapToPoint")):
        return min(listed_ports(end.vertex), key=lambda port: math.dist(port, point), default=point)
    return point
