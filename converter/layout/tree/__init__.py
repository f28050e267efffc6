"""Tidy trees that stack their lowest levels when a row would grow too long."""

from typing import Final

from converter.geometry import Side
from converter.layout.flat import draw_parts, is_flat, parts_of, with_ports
from converter.layout.model import Drawing, Problem, Size
from converter.layout.routing import route_links
from converter.layout.routing.ports import DOWNSTREAM_SIDE
from converter.layout.tree.placement import Node, Placement, Stacking

_PLAIN_BREADTH_PX: Final = 1800  # a tree that is no broader is never stacked
_BREADTH_PER_DEPTH: Final = (2.2, 1.2)  # nor is one within this ratio, growing vertically or sideways
_MAX_SLIMNESS: Final = 2.2  # how far a stacking may overshoot that ratio before the next is tried
_STACKINGS: Final = (  # the mildest first
    Stacking(0, 0, 0),
    Stacking(1, 2, 2),
    Stacking(1, 1, 1),
    *(
        Stacking(levels, *columns, limit)
        for levels in (2, 3, 4)
        for limit in (None, 6, 3)
        for columns in ((2, 2), (2, 1), (1, 1))
    ),
)


def draw_tree(problem: Problem) -> Drawing | None:
    """None unless the graph is a forest whose links all point away from the roots, or all towards them."""
    parts = parts_of(problem)
    if problem.same_rows or not is_flat(problem) or not all(map(_is_tree, parts)):
        return None
    return draw_parts(parts, _draw_one)


def _is_tree(part: Problem) -> bool:
    sources, targets = {link.source for link in part.links}, {link.target for link in part.links}
    return len(part.links) == len(part.boxes) - 1 == max(len(sources), len(targets))


def _draw_one(part: Problem) -> Drawing:
    nodes = _nodes_from_the_root(part)
    tries = []
    for stacking in _STACKINGS:
        arranged = Placement(part, nodes, stacking)
        allowed_px = _BREADTH_PER_DEPTH[DOWNSTREAM_SIDE[part.direction] % 2] * arranged.depth
        tries.append((max(arranged.breadth, allowed_px), stacking))
        is_narrow = arranged.breadth <= max(_PLAIN_BREADTH_PX, allowed_px)
        if is_narrow and (not stacking.levels or allowed_px <= _MAX_SLIMNESS * arranged.breadth):
            break
    if (best := min(tries, key=lambda scored: scored[0])[1]) != stacking:
        arranged = Placement(part, nodes, best)
    drawing = arranged.drawing()
    route_links(part, drawing, [link for link in part.links if link.source_port or link.target_port])
    return drawing


def _nodes_from_the_root(part: Problem) -> list[Node]:
    points_down = len({link.target for link in part.links}) == len(part.links)
    nodes = {key: Node(box, None) for key, box in part.boxes.items()}
    for link in part.links:
        upper, lower = (link.source, link.target) if points_down else (link.target, link.source)
        nodes[lower].link = link
        nodes[upper].children.append(nodes[lower])
    ordered = [node for node in nodes.values() if node.link is None]
    for node in ordered:
        ordered += node.children
        for child in node.children:
            child.level = node.level + 1

    downstream = DOWNSTREAM_SIDE[part.direction]
    step = -1 if downstream % 2 else 1
    sideways = (Side.BOTTOM, Side.TOP) if downstream % 2 else (Side.RIGHT, Side.LEFT)
    for node in reversed(ordered):
        box = node.box
        node.levels = 1 + max((child.levels for child in node.children), default=0)
        node.size = Size(*with_ports(box, box.size, downstream, len(node.children))[::step])
        node.margins = tuple(
            box.margins[side] for side in (downstream - 2, sideways[0], downstream, sideways[1])
        )
        if node.link and node.link.label:
            node.label = Size(*node.link.label[::step])
    return ordered
