"""Keeps the routes that nothing disturbs, and has the others routed afresh."""

from typing import Final

from converter.geometry import Point
from converter.layout.flat import moved_route
from converter.layout.model import Drawing, Link, Problem, Route
from converter.layout.routing.areas import Area, around, label_area, overlap, segment_areas
from converter.layout.routing.scene import BORDER, END, LINE, TEXT, Scene

_CLEARANCE_PX: Final = 4


def keep_routes(problem: Problem, drawing: Drawing, before: Drawing) -> list[Link]:
    """Put the routes that still hold into the drawing, and return the links that need new ones."""
    scene = Scene(problem, drawing)
    for link in problem.links:
        if link.is_untouched and link.id in before.routes:
            scene.put(link, before.routes[link.id])
    shifts = {
        key: Point(rect.x - was.x, rect.y - was.y)
        for key, rect in drawing.rects.items()
        if (was := before.rects.get(key)) and was[2:] == rect[2:]
    }
    lost = []
    for link in problem.links:
        if link.is_untouched or not link.is_visible:
            continue
        shift = shifts.get(link.source)
        route = before.routes.get(link.id)
        if (
            route
            and shift
            and shift == shifts.get(link.target)
            and _is_clear(scene, link, route := moved_route(route, *shift))
        ):
            scene.put(link, route)
        else:
            lost.append(link)
    return lost


def _is_clear(scene: Scene, link: Link, route: Route) -> bool:
    areas = segment_areas(route.points)
    shared = scene.shared_container(link)
    if shared and around([*areas, scene.areas[shared]], 0) != scene.areas[shared]:
        return False
    for number, area in enumerate(areas):
        is_leg = number in (0, len(areas) - 1) or link.source == link.target
        for item in scene.in_the_way(link, around([area], _CLEARANCE_PX)):
            kind = item[4]
            may_meet = is_leg if kind == END else kind in (LINE, BORDER) and not _are_parallel(area, item[:4])
            if not may_meet and overlap(item, around([area], 0 if kind == TEXT else _CLEARANCE_PX)):
                return False
    if link.label and route.label_at:
        area = around([label_area(link.label, route.label_at)], -1)
        return not any(item[4] != BORDER and overlap(item, area) for item in scene.in_the_way(link, area))
    return True


def _are_parallel(one: Area, other: Area) -> bool:
    return (one[2] - one[0] > one[3] - one[1]) == (other[2] - other[0] > other[3] - other[1])
