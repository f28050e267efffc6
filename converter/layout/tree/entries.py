"""Takes a tree's lines, which end at containers, on to the boxes in them that they are meant for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final, NamedTuple

from converter.geometry import Point, Side
from converter.layout.model import TITLE_INDENT_PX, Drawing, Link, Port, Problem, Route
from converter.layout.routing.areas import Area, around, label_area, segment_areas
from converter.layout.routing.footing import side_met
from converter.layout.routing.paths import EASY
from converter.layout.routing.scene import CONTAINER, Scene

_MARGIN_PX: Final = 4


class StandIn(NamedTuple):
    link: Link
    ends: tuple[str, str]  # the link's own, or containers around them
    route: Route


def enter_containers(problem: Problem, drawing: Drawing, stand_ins: Sequence[StandIn]) -> Problem:
    """Route the links that have a clear way. In the problem returned, the others are held to their sides."""
    for stand_in in stand_ins:
        _move_titles_aside(problem, drawing, stand_in)
    scene = Scene(problem, drawing)
    for link, _, route in stand_ins:
        scene.put(link, route)
    held = {}
    for link, ends, route in stand_ins:
        scene.take(link)
        source_port = link.source_port or _port(scene, link.source, ends[0], route.points)
        target_port = link.target_port or _port(scene, link.target, ends[1], route.points[::-1])
        held[link] = replace(link, source_port=source_port, target_port=target_port)
        at_source = _led_in(scene, link, link.source, ends[0], route)
        at_both = at_source and _led_in(scene, link, link.target, ends[1], _reversed(at_source))
        if at_both and not (link.source_port or link.target_port):
            scene.put(link, _reversed(at_both))
    return replace(problem, links=[held.get(link, link) for link in problem.links])


def _move_titles_aside(problem: Problem, drawing: Drawing, stand_in: StandIn) -> None:
    link, ends, route = stand_in
    for key, outer, line in zip(
        (link.source, link.target), ends, (route.points, route.points[::-1]), strict=True
    ):
        if key != outer and side_met(*line[:2]) is Side.TOP:
            rect, title_px = drawing.rects[outer], problem.boxes[outer].title.width
            line_px = int(drawing.rects[key].centre.x - rect.x)
            is_struck = line_px < TITLE_INDENT_PX + title_px + 2 * _MARGIN_PX
            if is_struck and line_px + title_px + 2 * TITLE_INDENT_PX <= rect.width:
                drawing.title_indents[outer] = line_px + TITLE_INDENT_PX


def _reversed(route: Route) -> Route:
    return Route(route.points[::-1], route.label_at)


def _port(scene: Scene, key: str, outer: str, line: list[Point]) -> Port | None:
    """For the start of the line. Left free, the router would leave a parent on all sides."""
    end, side, rect = line[0], side_met(*line[:2]), scene.drawing.rects[key]
    axis = side % 2
    if key == outer:
        return Port(side, (end[axis] + 0.5 - rect[axis]) / rect[axis + 2])
    at_border = Point(end.x, rect.centre.y) if axis else Point(rect.centre.x, end.y)
    return Port(side, 0.5) if _is_clear(scene, segment_areas([rect.centre, at_border]), {key}) else None


def _led_in(scene: Scene, link: Link, key: str, outer: str, route: Route) -> Route | None:
    """The route with its first leg slid in front of the box and carried on to it, if that is clear."""
    if key == outer:
        return route
    end, corner, *rest = route.points
    side, rect = side_met(end, corner), scene.drawing.rects[key]
    axis = side % 2
    at = rect[axis] + int(rect[axis + 2] * sum(scene.problem.boxes[key].outline.spans[side]) / 2)
    if at != end[axis]:
        onward_px = rest[0][axis] - at if rest else 0
        if abs(onward_px) < EASY.leg_px or onward_px * (rest[0][axis] - corner[axis]) < 0:
            return None

    def slid(point: Point) -> Point:
        return Point(point.x, at) if axis else Point(at, point.y)

    border = scene.areas[key][1 - axis + 2 * (side in (Side.RIGHT, Side.BOTTOM))]
    points = [Point(border, at) if axis else Point(at, border), slid(corner), *rest]
    areas, label_at = segment_areas(points[:3]), route.label_at
    if link.label and label_at:
        label_at = slid(label_at) if label_at[axis] == end[axis] else label_at
        areas.append(label_area(link.label, label_at))
    return Route(points, label_at) if _is_clear(scene, areas, {link.source, link.target}) else None


def _is_clear(scene: Scene, areas: list[Area], ends: set[str]) -> bool:
    """Of all but the line's ends and the containers that hold them."""
    holders = {key for end in ends for key in scene.lineages[end][1:]}
    return all(
        item[5] in (holders | ends if item[4] == CONTAINER else ends)
        for area in areas
        for item in scene.near(around([area], _MARGIN_PX))
    )
