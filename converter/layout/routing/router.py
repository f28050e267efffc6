"""Routes links one after another, shortest first, then tidies them together and labels them."""

from collections.abc import Iterable, Sequence
from typing import Final

from converter.geometry import Point, Side, corners_of
from converter.layout.loops import draw_loops, loop_side, loops_by_box, make_room
from converter.layout.model import CLEARANCE_PX, Drawing, Link, Problem, Route, Size
from converter.layout.routing.areas import Area, around, label_area, length_of, overlap, segment_areas
from converter.layout.routing.labels import label_spot
from converter.layout.routing.nudging import nudge
from converter.layout.routing.paths import (
    CROSSING_BENDS,
    DESPERATE,
    EASY,
    TIGHT,
    Spacing,
    find_path,
    roomy,
    straight_path,
)
from converter.layout.routing.ports import berths
from converter.layout.routing.scene import CONTAINER, Scene
from converter.layout.routing.search import BEND_PX

_NEAR_PX: Final = 70
_FAR_PX: Final = 300
_VERY_FAR_PX: Final = 2000
_ATTEMPTS: Final = ((EASY, _NEAR_PX), (EASY, _FAR_PX), (TIGHT, _FAR_PX))
_LAST_RESORTS: Final = (
    (EASY, _NEAR_PX),
    (TIGHT, _VERY_FAR_PX),
    (DESPERATE, _FAR_PX),
    (DESPERATE._replace(line_px=0), _FAR_PX),  # sharing a stretch is better than cutting through a box
)
_CAREFUL_WORK: Final = 1_500_000  # short links come first, so haste falls on the long ones, where it pays
_SECOND_THOUGHTS_WORK: Final = 300_000
_LABEL_WORK: Final = 1_000_000  # for rerouting lines to make room for labels
_LABEL_WORK_PER_LINK: Final = 1_000


def route(problem: Problem, drawing: Drawing, wanted: Sequence[Link]) -> None:
    for link in wanted:
        drawing.routes.pop(link.id, None)
    scene = Scene(problem, drawing)
    _add_loops(scene, [link for link in wanted if _is_loop(problem, link)])
    lines = sorted((link for link in wanted if not _is_loop(problem, link)), key=lambda k: _urgency(scene, k))
    for link in lines:
        has_ports = link.source_port or link.target_port
        if points := _any_path(scene, link) if has_ports else straight_path(scene, link):
            scene.put(link, Route(points))
    for link in lines:
        if link.id not in drawing.routes:
            scene.put(link, Route(_any_path(scene, link)))
    _think_again(scene, lines)
    nudge(scene, lines)
    nudge(scene, _straighten(scene, lines))
    _add_labels(scene, lines)


def _is_loop(problem: Problem, link: Link) -> bool:
    """In a plan a link keeps the sides that it names, even from a box to itself."""
    return link.source == link.target and not (problem.plan and link.source_port and link.target_port)


def _urgency(scene: Scene, link: Link) -> tuple[bool, float]:
    """Links with fixed ports have the least choice, then short ones."""
    a, b = scene.areas[link.source], scene.areas[link.target]
    distance = abs(a[0] + a[2] - b[0] - b[2]) + abs(a[1] + a[3] - b[1] - b[3])
    return not (link.source_port or link.target_port), distance


def _add_loops(scene: Scene, links: Sequence[Link]) -> None:
    for key, own in loops_by_box(links).items():
        box, rect = scene.problem.boxes[key], scene.drawing.rects[key]
        sides = dict.fromkeys((loop_side(box, scene.problem.direction), Side.RIGHT, Side.BOTTOM))
        side = min(sides, key=lambda side: _misfit(scene, own, side))
        routes = draw_loops(box, rect, own, side)
        for loop in own:
            scene.put(loop, routes[loop.id])
        for loop in own:
            if loop.label and _clashes(scene, loop, routes[loop.id]):
                _label(scene, loop, loop.label, set())


def _misfit(scene: Scene, loops: Sequence[Link], side: Side) -> tuple[int, bool]:
    """What one box's loops would run into on this side, and whether they would have to shrink."""
    box, rect = scene.problem.boxes[loops[0].source], scene.drawing.rects[loops[0].source]
    routes = draw_loops(box, rect, loops, side)
    (width, height), _ = make_room(box, loops, side)
    clashes = sum(_clashes(scene, loop, routes[loop.id]) for loop in loops)
    is_captioned = box.margins[side] > box.margins[side - 2]
    return clashes + is_captioned, width > rect.width or height > rect.height


def _clashes(scene: Scene, loop: Link, route: Route) -> int:
    areas = [around(segment_areas(route.points), 1)]
    if loop.label and route.label_at:
        areas.append(label_area(loop.label, route.label_at))
    return sum(
        overlap(item, area)
        for area in areas
        for item in scene.in_the_way(loop, area)
        if item[5] != loop.source
    )


def _window(scene: Scene, link: Link, margin_px: int) -> Area:
    """The surroundings of a link's ends, with room to get round the containers that lie between them."""
    window = around((scene.areas[link.source], scene.areas[link.target]), margin_px)
    if margin_px < _FAR_PX:
        return window
    foreign = [item[:4] for item in scene.in_the_way(link, window) if item[4] == CONTAINER]
    return around([window, *foreign], _NEAR_PX) if foreign else window


def _attempts(link: Link) -> Sequence[tuple[Spacing, int]]:
    if not link.ends:
        return _ATTEMPTS
    best = roomy(link)
    return (best, _NEAR_PX), (best, _FAR_PX), (EASY._replace(leg_px=best.leg_px), _FAR_PX), *_ATTEMPTS


def _any_path(scene: Scene, link: Link) -> list[Point]:
    scene.is_hurried = scene.work > _CAREFUL_WORK
    for spacing, margin_px in _attempts(link):
        if points := find_path(scene, link, _window(scene, link, margin_px), spacing):
            return points
    ends = (
        berths(scene, link, at_source=True, is_loose=True),
        berths(scene, link, at_source=False, is_loose=True),
    )
    for spacing, margin_px in _LAST_RESORTS:
        if points := find_path(scene, link, _window(scene, link, margin_px), spacing, ends=ends):
            return points
    return _blind_path(scene, link)


def _blind_path(scene: Scene, link: Link) -> list[Point]:
    """A line that minds nothing, for an end that is walled in or has no port left."""
    ends = []
    for at_source in (True, False):
        berth = min(berths(scene, link, at_source=at_source), key=lambda berth: berth.cost_px)
        out_px = CLEARANCE_PX if berth.side in (Side.RIGHT, Side.BOTTOM) else -CLEARANCE_PX
        ends.append(
            (berth.point(berth.middle), berth._replace(border=berth.border + out_px).point(berth.middle))
        )
    (start, out), (end, back) = ends
    corner = Point(back.x, out.y) if start.x == out.x else Point(out.x, back.y)
    if start == end:  # boxes on top of each other: there and back again would leave no line
        x, y = start.x + CLEARANCE_PX, start.y - CLEARANCE_PX
        return [start, Point(start.x, y), Point(x, y), Point(x, end.y), end]
    return corners_of([start, out, corner, back, end])


def _cost(scene: Scene, link: Link, points: Sequence[Point]) -> float:
    return length_of(points) + BEND_PX * (len(points) + CROSSING_BENDS * len(scene.crossed_by(link, points)))


def _total_cost(scene: Scene, links: Iterable[Link]) -> float:
    return sum(_cost(scene, link, scene.drawing.routes[link.id].points) for link in links)


def _think_again(scene: Scene, links: Sequence[Link]) -> None:
    """A link may cross another only because that came first: try such pairs the other way round."""
    work_limit = scene.work + _SECOND_THOUGHTS_WORK
    ranks = {link.id: rank for rank, link in enumerate(links)}
    for rank, link in enumerate(links):
        for key in dict.fromkeys(scene.crossed_by(link, scene.drawing.routes[link.id].points)):
            if scene.work > work_limit:
                return
            if ranks.get(key, rank) >= rank:
                continue
            pair = link, scene.links[key]
            cost = _total_cost(scene, pair)
            old_routes = [scene.take(member) for member in pair]
            for member in pair:
                if points := find_path(scene, member, _window(scene, member, _NEAR_PX), roomy(member)):
                    scene.put(member, Route(points))
            if (
                any(member.id not in scene.drawing.routes for member in pair)
                or _total_cost(scene, pair) >= cost
            ):
                for member, old in zip(pair, old_routes, strict=True):
                    scene.put(member, old)


def _straighten(scene: Scene, links: Sequence[Link]) -> list[Link]:
    """Nudging may have opened a way with fewer bends. Returns the links that took one."""
    work_limit = scene.work + _SECOND_THOUGHTS_WORK
    changed = []
    for link in links:
        old = scene.drawing.routes[link.id].points
        if len(old) > 3 and scene.work < work_limit:
            points = find_path(scene, link, _window(scene, link, _NEAR_PX), roomy(link))
            if points and len(points) < len(old) and _cost(scene, link, points) < _cost(scene, link, old):
                scene.put(link, Route(points))
                changed.append(link)
    return changed


def _add_labels(scene: Scene, links: Sequence[Link]) -> None:
    movable = {link.id for link in links}
    work_limit = scene.work + _LABEL_WORK + _LABEL_WORK_PER_LINK * len(links)
    for link in links:
        may_reroute = scene.work < work_limit
        if (
            link.label
            and not _label(scene, link, link.label, movable if may_reroute else set())
            and may_reroute
        ):
            _label_on_detour(scene, link, link.label, movable)


def _label(scene: Scene, link: Link, size: Size, movable: set[str]) -> bool:
    """Put the label in the best place and say whether that is clear. Other lines give way if they can."""
    routes = scene.drawing.routes
    spot = label_spot(scene, link, size, routes[link.id].points)
    scene.put(link, Route(routes[link.id].points, spot.centre))
    if spot.is_clear:
        return True
    if not spot.hides_nothing or not movable.issuperset(spot.struck_by):
        return False
    old_routes = {key: routes[key] for key in spot.struck_by}
    if all(_give_way(scene, scene.links[key]) for key in spot.struck_by):
        return True
    for key, old in old_routes.items():
        scene.put(scene.links[key], old)
    return False


def _give_way(scene: Scene, link: Link) -> bool:
    has_label = scene.drawing.routes[link.id].label_at is not None
    for spacing, margin_px in _attempts(link):
        if points := find_path(scene, link, _window(scene, link, margin_px), spacing):
            scene.put(link, Route(points))
            nudge(scene, [link])
            if not (link.label and has_label) or _label(scene, link, link.label, set()):
                return True
    return False


def _label_on_detour(scene: Scene, link: Link, size: Size, movable: set[str]) -> None:
    """Look for a longer line with room for the label, leaving by each side in turn."""
    first_choice = scene.drawing.routes[link.id]
    sources, targets = berths(scene, link, at_source=True), berths(scene, link, at_source=False)
    for leg_px in sorted(
        {min(size) // 2 + EASY.leg_px, min(size) + 2 * EASY.leg_px, max(size) + 2 * EASY.leg_px}
    ):
        window = _window(scene, link, _NEAR_PX + leg_px)
        spacing = EASY._replace(leg_px=max(leg_px, roomy(link).leg_px))
        detours = [
            points
            for ends in [([berth], targets) for berth in sources] + [(sources, [berth]) for berth in targets]
            if (points := find_path(scene, link, window, spacing, ends=ends))
        ]
        for points in sorted(detours, key=lambda points: _cost(scene, link, points)):
            scene.put(link, Route(points))
            if _label(scene, link, size, movable):
                return
    scene.put(link, first_choice)
