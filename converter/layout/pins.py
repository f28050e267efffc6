"""Puts pinned boxes where they belong in a finished drawing, and mends the drawing around them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import Final

from converter.geometry import Point, Rect, bounds
from converter.layout.flat import moved_route
from converter.layout.free_place import nearest_free_place
from converter.layout.loops import loop_side, loops_by_box, make_room
from converter.layout.model import (
    CONTAINER_PADDING_PX,
    TITLE_INDENT_PX,
    Box,
    Drawing,
    Link,
    Margins,
    Problem,
    Route,
)
from converter.layout.routing import route_links
from converter.layout.routing.areas import Area, area_of, around, label_area, overlap, segment_areas
from converter.layout.routing.buckets import Buckets
from converter.layout.routing.ports import DOWNSTREAM_SIDE
from converter.layout.routing.scene import NODE, Scene, header_size

_MIN_GAP_PX: Final = 20
_KEEP_CLEAR_PX: Final = 8  # between a kept route and whatever has moved relative to it

_Shift = tuple[float, float]


def apply_pins(problem: Problem, drawing: Drawing) -> None:
    """Move pinned boxes to their pins and the others along with them, refit containers, and reroute."""
    if all(box.pin is None for box in problem.boxes.values()):
        return
    old = dict(drawing.rects)
    _move_boxes(_with_loops_as_margins(problem), drawing, old)
    drawing.is_anchored = any(box.pin and not box.parent for box in problem.boxes.values())
    route_links(problem, drawing, _carry_routes(problem, drawing, old))


def _with_loops_as_margins(problem: Problem) -> Problem:
    boxes = dict(problem.boxes)
    for key, loops in loops_by_box(problem.links).items():
        side = loop_side(boxes[key], problem.direction)
        margins = list(boxes[key].margins)
        margins[side] = max(margins[side], make_room(boxes[key], loops, side)[1])
        boxes[key] = replace(boxes[key], margins=Margins(*margins))
    return replace(problem, boxes=boxes)


def _move_boxes(problem: Problem, drawing: Drawing, old: dict[str, Rect]) -> None:
    members: defaultdict[str | None, list[Box]] = defaultdict(list)
    relative: dict[str, Rect] = {}  # to the parent
    for key, box in problem.boxes.items():
        members[box.parent].append(box)
        relative[key] = old[key].moved(-old[box.parent].x, -old[box.parent].y) if box.parent else old[key]

    siblings = _linked_siblings(problem)
    for parent in (*(box for box in reversed(problem.boxes.values()) if box.is_container), None):
        group = members[parent.id if parent else None]
        _drop_growth(group, relative)
        if any(box.pin is not None or relative[box.id][2:] != old[box.id][2:] for box in group):
            _Group(problem, parent, group, relative, old).settle(siblings)
            _level_lanes(group, relative, old)
            if parent:
                relative[parent.id] = _refitted(parent, group, relative)
                drawing.title_indents.pop(parent.id, None)
    for key, box in problem.boxes.items():
        x, y, _, _ = drawing.rects[box.parent] if box.parent else (0, 0, 0, 0)
        drawing.rects[key] = relative[key].moved(x, y)


def _drop_growth(group: Sequence[Box], relative: dict[str, Rect]) -> None:
    """Nodes were grown to suit routes that their pins now undo, and might run into each other."""
    pinned = [box for box in group if box.pin is not None]
    for box in pinned:
        if len(pinned) > 1 and not box.is_container:
            relative[box.id] = Rect(relative[box.id].x, relative[box.id].y, *box.size)


def _linked_siblings(problem: Problem) -> dict[str, dict[str, None]]:
    """For each box, those of its siblings that it or its content is linked with."""
    paths: dict[str, tuple[str, ...]] = {}
    for key, box in problem.boxes.items():
        paths[key] = (*paths[box.parent], key) if box.parent else (key,)
    linked: dict[str, dict[str, None]] = {key: {} for key in problem.boxes}
    for link in problem.links:
        for one, other in zip(paths[link.source], paths[link.target], strict=False):
            if one != other:
                linked[one][other] = linked[other][one] = None
                break
    return linked


class _Group:
    """The boxes directly inside one container, or on the page, while they find their places."""

    def __init__(
        self,
        problem: Problem,
        parent: Box | None,
        boxes: list[Box],
        relative: dict[str, Rect],
        old: dict[str, Rect],
    ) -> None:
        self._problem, self._parent, self._boxes, self._relative, self._old = (
            problem,
            parent,
            boxes,
            relative,
            old,
        )
        self._shifts: dict[str, _Shift] = {}
        pins = [Rect(*box.pin, *box.size) for box in boxes if box.pin is not None]
        self._taken = Buckets([relative[box.id] for box in boxes] + pins)
        self._far_corner = Point(0, 0)
        self._downstream = DOWNSTREAM_SIDE[(parent and parent.direction) or problem.direction]
        least = self._least_flow_shift()
        self._least_shift = (least, -inf) if self._downstream % 2 else (-inf, least)

    def settle(self, siblings: dict[str, dict[str, None]]) -> None:
        """Pinned boxes first; then outwards along the links, each box moved as its neighbours were."""
        queue = [box for box in self._boxes if box.pin is not None]
        for box in sorted(queue, key=lambda box: box.is_container):
            rect, pin = self._relative[box.id], box.pin or Point(0, 0)
            # Its content decides a container's size, so whoever pinned it could not know that it would fit.
            area = area_of(Rect(*pin, rect.width, rect.height))
            if box.is_container and any(overlap(item, area) for item in self._taken.near(area)):
                self._place(box, (pin.x - rect.x, pin.y - rect.y))
            else:
                self._put(box, pin)
        if self._problem.plan:
            self._hold_others()
            return
        usual = _median(list(self._shifts.values()) or [(0, 0)])
        unreached = iter(self._boxes)
        for position in range(len(self._boxes)):
            if position == len(queue):
                queue.append(next(box for box in unreached if box.id not in self._shifts))
                self._place(queue[-1], usual)
            for key in siblings[queue[position].id]:
                if key not in self._shifts:
                    queue.append(self._problem.boxes[key])
                    self._place(
                        queue[-1], _median([self._shifts[k] for k in siblings[key] if k in self._shifts])
                    )

    def _hold_others(self) -> None:
        """Where the source places the boxes, only those that are in the way move."""
        for box in self._boxes:
            rect = self._relative[box.id]
            if box.pin is None and not any(self._blocked_areas(box, area_of(box.with_margins(rect)), (0, 0))):
                self._put(box, Point(rect.x, rect.y))
        for box in self._boxes:
            if box.id not in self._shifts:
                self._place(box, (0, 0))

    def _place(self, box: Box, shift: _Shift) -> None:
        rect = self._relative[box.id]
        wanted = self._inside(
            box, *(rect[axis] + max(shift[axis], self._least_shift[axis]) for axis in (0, 1))
        )

        def obstacle_in(area: Area, at: Point) -> Area | None:
            return next(self._blocked_areas(box, area, (at.x - rect.x, at.y - rect.y)), None)

        reach = area_of(box.with_margins(Rect(0, 0, rect.width, rect.height)))
        if at := nearest_free_place(wanted, reach, self._downstream, obstacle_in, partial(self._inside, box)):
            self._put(box, at)
            return
        x, y = (far + self._problem.node_gap_px + _MIN_GAP_PX + max(box.margins) for far in self._far_corner)
        self._put(box, Point(wanted.x, y) if self._downstream % 2 else Point(x, wanted.y))

    def _blocked_areas(self, box: Box, area: Area, shift: _Shift) -> Iterator[Area]:
        gap_px = max(self._problem.node_gap_px, _MIN_GAP_PX)
        for item in self._taken.near(around([area], gap_px)):
            other = self._problem.boxes[item[5]]
            are_unchanged = all(self._relative[key][2:] == self._old[key][2:] for key in (box.id, other.id))
            if not (are_unchanged and self._shifts[other.id] == shift):
                blocked = around([item[:4]], 0 if box.is_lane and other.is_lane else gap_px)
                if overlap(blocked, area):
                    yield blocked

    def _inside(self, box: Box, x: float, y: float) -> Point:
        if self._parent is None:
            return Point(x, y)
        left_px, top_px = header_size(self._problem, self._parent)
        padding_px = 0 if box.is_lane else CONTAINER_PADDING_PX
        return Point(
            max(x, left_px + padding_px + box.margins.left), max(y, top_px + padding_px + box.margins.top)
        )

    def _least_flow_shift(self) -> float:
        """How far the free boxes can move along the flow before a border would crush their ranks."""
        axis = 1 - self._downstream % 2
        free = (box for box in self._boxes if box.pin is None)
        return max(
            (self._inside(box, -inf, -inf)[axis] - self._relative[box.id][axis] for box in free), default=0
        )

    def _put(self, box: Box, at: Point) -> None:
        rect = self._relative[box.id]
        self._shifts[box.id] = at.x - rect.x, at.y - rect.y
        self._relative[box.id] = Rect(*at, rect.width, rect.height)
        area = area_of(box.with_margins(self._relative[box.id]))
        self._taken.add((*area, NODE, box.id))
        self._far_corner = Point(max(self._far_corner.x, area[2]), max(self._far_corner.y, area[3]))


def _median(shifts: Sequence[_Shift]) -> _Shift:
    """Unlike a mean, it keeps a box in line with one of its neighbours."""
    xs, ys = zip(*shifts, strict=True)
    return sorted(xs)[len(xs) // 2], sorted(ys)[len(ys) // 2]


def _level_lanes(group: Sequence[Box], relative: dict[str, Rect], old: dict[str, Rect]) -> None:
    """Lanes that were equally long stay so."""
    if all(box.is_lane and box.pin is None for box in group):
        are_columns = len({old[box.id].y for box in group}) == 1
        width, height = (max(relative[box.id][index] for box in group) for index in (2, 3))
        lanes = sorted(group, key=lambda box: old[box.id][:2])
        x, y, _, _ = bounds(relative[box.id] for box in group)
        for box in lanes:
            rect = relative[box.id]
            relative[box.id] = (
                Rect(x, y, rect.width, height) if are_columns else Rect(x, y, width, rect.height)
            )
            x, y = (x + rect.width, y) if are_columns else (x, y + rect.height)


def _refitted(container: Box, group: Sequence[Box], relative: dict[str, Rect]) -> Rect:
    content = bounds(box.with_margins(relative[box.id]) for box in group)
    padding_px = 0 if all(box.is_lane for box in group) else CONTAINER_PADDING_PX
    x, y, width, height = relative[container.id]
    least_width, least_height = (width, height) if container.is_lane else container.size
    return Rect(
        x,
        y,
        max(least_width, content.right + padding_px, container.title.width + 2 * TITLE_INDENT_PX),
        max(least_height, content.bottom + padding_px),
    )


def _carry_routes(problem: Problem, drawing: Drawing, old: dict[str, Rect]) -> list[Link]:
    """Keep the routes whose ends moved alike and that nothing now disturbs. Returns the other links."""
    shifts: dict[str, _Shift | None] = {
        key: (rect.x - old[key].x, rect.y - old[key].y) if rect[2:] == old[key][2:] else None
        for key, rect in drawing.rects.items()
    }
    routes, drawing.routes = drawing.routes, {}
    scene = Scene(problem, drawing)
    for link in problem.links:
        shift = shifts[link.source]
        if link.id in routes and shift is not None and shift == shifts[link.target]:
            route = moved_route(routes[link.id], *shift)
            if _is_inside(scene, link, route) and all(
                shifts[key] == shift for key in _touched(scene, link, route)
            ):
                scene.put(link, route)
                shifts[link.id] = shift
    return [link for link in problem.links if link.id not in drawing.routes]


def _is_inside(scene: Scene, link: Link, route: Route) -> bool:
    shared = scene.shared_container(link)
    areas = segment_areas(route.points)
    return shared is None or around([*areas, scene.areas[shared]], 0) == scene.areas[shared]


def _touched(scene: Scene, link: Link, route: Route) -> Iterator[str]:
    areas = segment_areas(route.points)
    if link.label and route.label_at:
        areas.append(label_area(link.label, route.label_at))
    for area in (around([area], _KEEP_CLEAR_PX) for area in areas):
        yield from (item[5] for item in scene.in_the_way(link, area) if overlap(item, area))
