"""A head stands outside the container of its team. It is placed as the team's root, and then shut out."""

from collections import defaultdict
from dataclasses import replace
from typing import Final, NamedTuple

from converter.geometry import Point, Rect, Side
from converter.layout.forests import downwards
from converter.layout.model import (
    CLEARANCE_PX,
    CONTAINER_PADDING_PX,
    TITLE_INDENT_PX,
    Box,
    Drawing,
    Margins,
    Problem,
    Size,
)
from converter.layout.routing.ports import DOWNSTREAM_SIDE

_ROOM_PX: Final = (
    CLEARANCE_PX + 10
)  # past a head: a leg up to the border, and a little more to keep lines off that


class Head(NamedTuple):
    box: Box
    team: Box
    side: Side  # of the head, towards its team

    @property
    def room_px(self) -> int:
        return _ROOM_PX + self.team.header_px * (self.side is Side.BOTTOM)


def find_heads(problem: Problem) -> list[Head]:
    """Requires: a forest. The nodes whose children all lie in one container, which holds nobody else's."""
    boxes = problem.boxes
    parents = {lower: upper for upper, lower in downwards([(k.source, k.target) for k in problem.links])}
    outsiders: defaultdict[str, set[str | None]] = defaultdict(set)  # that members hang from, by container
    homes: defaultdict[str, set[str | None]] = defaultdict(set)  # of each node's children
    depths: dict[str, Size] = {}  # of one member: with its head cut off, a container keeps its least size
    for key, box in boxes.items():
        upper = None if box.is_container else parents.get(key)
        if key in parents:
            homes[parents[key]].add(box.parent)
        if box.parent and (upper is None or boxes[upper].parent != box.parent):
            outsiders[box.parent].add(upper)
            depths[box.parent] = box.size
    heads = []
    for key, (upper, *others) in outsiders.items():
        if upper and not others and homes[upper] == {key} and key not in parents and key not in homes:
            box, team = boxes[upper], boxes[key]
            side = _downstream(problem, team)
            axis = 1 - side % 2
            least_px = (
                team.size.height if axis else max(team.size.width, team.title.width + 2 * TITLE_INDENT_PX)
            )
            is_filled = least_px <= depths[key][axis] + 2 * CONTAINER_PADDING_PX + team.header_px * axis
            is_plain = not (box.is_container or box.outline.has_tips)
            if box.parent == team.parent and is_plain and is_filled:
                heads.append(Head(box, team, side))
    return heads


def with_heads_inside(problem: Problem, heads: list[Head]) -> Problem:
    by_team, moved = {head.team.id: head for head in heads}, {head.box.id for head in heads}
    boxes = {}
    for key, box in problem.boxes.items():
        if key not in moved:
            boxes[key] = box
        if head := by_team.get(key):
            margins = (px + head.room_px * (side == head.side) for side, px in enumerate(head.box.margins))
            boxes[head.box.id] = replace(head.box, parent=key, margins=Margins(*margins))
    return replace(problem, boxes=boxes)


def shut_out(problem: Problem, drawing: Drawing, heads: list[Head]) -> None:
    """Draw each team's border in past its head, and carry the team's lines on to the head."""
    borders: dict[str, tuple[int, float]] = {}
    for box, team, side in heads:
        axis, is_forward = 1 - side % 2, side in (Side.RIGHT, Side.BOTTOM)
        own, around = box.with_margins(drawing.rects[box.id]), list(drawing.rects[team.id])
        border = own[axis] + own[axis + 2] * is_forward
        if is_forward:
            around[axis + 2] += around[axis] - border - CLEARANCE_PX
            around[axis] = border + CLEARANCE_PX
        else:
            around[axis + 2] = border - CLEARANCE_PX - around[axis]
        drawing.rects[team.id], borders[box.id] = Rect(*around), (axis, border)
    for link in problem.links:
        for key, end in ((link.source, 0), (link.target, -1)):
            if key in borders and (route := drawing.routes.get(link.id)):
                (axis, border), (x, y) = borders[key], route.points[end]
                route.points[end] = Point(x, border) if axis else Point(border, y)


def _downstream(problem: Problem, box: Box) -> Side:
    while box.parent and not box.direction:
        box = problem.boxes[box.parent]
    return DOWNSTREAM_SIDE[box.direction or problem.direction]
