"""Nests a layout that knows no containers: each is drawn by itself, and is a plain box one level up."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import isqrt
from typing import Final

from converter.geometry import Side, even
from converter.layout.flat import PORT_PITCH_PX, add_moved, with_ports
from converter.layout.heads import Head, find_heads, shut_out, with_heads_inside
from converter.layout.model import (
    CONTAINER_PADDING_PX,
    TITLE_INDENT_PX,
    Box,
    Drawing,
    Link,
    Problem,
    Size,
)
from converter.layout.routing import route_links, untangle
from converter.layout.tree.entries import StandIn, enter_containers
from formats.diagram import Arrangement, Direction

_TITLE_CLEARANCE_PX: Final = 12


@dataclass(slots=True)
class _Level:
    """What lies directly in one container, or on the page."""

    direction: Direction
    boxes: dict[str, Box] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)  # between two of the boxes themselves
    bundles: defaultdict[tuple[str, str], list[Link]] = field(default_factory=lambda: defaultdict(list))
    """The links that end inside one of the boxes, by the two boxes."""
    leaving: Counter[str] = field(default_factory=Counter)  # links out of the level, by the box that they use
    drawing: Drawing = field(default_factory=Drawing)
    origin: tuple[float, float] = (0, 0)  # of the drawing, from the top middle of the container


def draw_nested(problem: Problem, draw_flat: Callable[[Problem], Drawing]) -> Drawing:
    """Requires: no lanes. Links that cross a border steer the placement, and are routed last."""
    if not any(box.is_container for box in problem.boxes.values()):
        return draw_flat(problem)
    is_tree = problem.arrangement is Arrangement.TREE
    heads = find_heads(problem) if is_tree else []
    nested = with_heads_inside(problem, heads)
    levels = _levels(nested)
    for key, level in reversed(levels.items()):
        flat = _flat_problem(nested, level)
        level.drawing = draw_flat(flat)
        if key is not None:
            box = nested.boxes[key]
            head = next((head for head in heads if head.team is box), None)
            levels[box.parent].boxes[key].size = _fit(box, level, flat, head)
    whole = Drawing()
    for key, level in levels.items():
        x, y, width, _ = (0, 0, 0, 0) if key is None else whole.rects[key]
        add_moved(whole, level.drawing, x + width // 2 + level.origin[0], y + level.origin[1])
    stand_ins = [
        StandIn(link, ends, route)
        for level in levels.values()
        for ends, (link, *others) in level.bundles.items()
        if (route := whole.routes.pop(link.id, None)) and not others
    ]
    shut_out(problem, whole, heads)
    if is_tree:
        problem = enter_containers(problem, whole, stand_ins)
    route_links(problem, whole, [link for link in problem.links if link.id not in whole.routes])
    untangle(problem, whole)
    return whole


def _levels(problem: Problem) -> dict[str | None, _Level]:
    """By container, from the outside in."""
    levels: dict[str | None, _Level] = {None: _Level(problem.direction)}
    paths: dict[str | None, tuple[str, ...]] = {None: ()}
    for key, box in problem.boxes.items():
        paths[key] = (*paths[box.parent], key)
        home = levels[box.parent]
        home.boxes[key] = replace(box, parent=None, pin=None, title=Size(0, 0), header_px=0)
        if box.is_container:
            levels[key] = _Level(box.direction or home.direction)
    for link in problem.links:
        source, target = paths[link.source], paths[link.target]
        if source[:-1] == target[:-1]:
            levels[problem.boxes[link.source].parent].links.append(link)
            continue
        depth = sum(one == other for one, other in zip(source, target, strict=False))
        if depth < min(len(source), len(target)):
            levels[problem.boxes[source[depth]].parent].bundles[source[depth], target[depth]].append(link)
        for key in source[depth + 1 :] + target[depth + 1 :]:
            levels[problem.boxes[key].parent].leaving[key] += link.is_visible
    return levels


def _flat_problem(problem: Problem, level: _Level) -> Problem:
    """One link stands for each bundle. Boxes and gaps grow for the lines that the level does not draw."""
    links = list(level.links)
    joined = {(link.source, link.target) for link in links}
    undrawn = level.leaving.copy()
    for (source, target), bundle in level.bundles.items():
        undrawn.update(dict.fromkeys((source, target), len(bundle) - 1))
        if (source, target) not in joined:
            label = max((link.label for link in bundle if link.label), default=None)
            links.append(Link(bundle[0].id, source, target, label, is_visible=bundle[0].is_visible))
    for key, count in undrawn.items():
        box = level.boxes[key]
        box.size = with_ports(box, box.size, Side.BOTTOM, count)
    thickest = max(map(len, level.bundles.values()), default=1) - 1
    room_px = PORT_PITCH_PX * (thickest + isqrt(max(level.leaving.total() - 1, 0)))
    return replace(
        problem,
        boxes=level.boxes,
        links=links,
        direction=level.direction,
        node_gap_px=problem.node_gap_px + room_px,
        rank_gap_px=problem.rank_gap_px + room_px,
    )


def _fit(box: Box, level: _Level, flat: Problem, head: Head | None) -> Size:
    """The container's size around its content, whose origin is set. Lines from above pass the title."""
    content = level.drawing.extent(flat)
    padding_px = CONTAINER_PADDING_PX + PORT_PITCH_PX * isqrt(max(level.leaving.total() - 1, 0))
    entered = (level.drawing.rects[key] for key in +level.leaving)
    lines = [rect.centre.x - content.x for rect in entered if rect.y < content.y + CONTAINER_PADDING_PX]
    if head and head.side is Side.BOTTOM:
        lines = [level.drawing.rects[head.box.id].x - content.x]
    title_end_px = TITLE_INDENT_PX + box.title.width + _TITLE_CLEARANCE_PX
    side_px = max([padding_px, *(title_end_px - x for x in lines if box.title.width)])
    width = even(max(content.width + 2 * side_px, box.size.width, box.title.width + 2 * TITLE_INDENT_PX))
    height = even(max(box.header_px + content.height + 2 * padding_px, box.size.height))
    top_px = (box.header_px + height - content.height) // 2
    level.origin = -content.x - content.width // 2, top_px - content.y
    return Size(width, height)
