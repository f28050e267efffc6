"""Tidy trees. Where a row would grow too long the leaves are stacked, and only then the top branches."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import isqrt
from typing import Final

from converter.geometry import Side
from converter.layout.flat import draw_parts, parts_of, with_ports
from converter.layout.forests import downwards
from converter.layout.model import Drawing, Problem, Size
from converter.layout.routing import route_links
from converter.layout.routing.ports import DOWNSTREAM_SIDE
from converter.layout.tree.placement import Node, Placement, Stacking

_PLAIN_BREADTH_PX: Final = 1800  # a tree that is no broader is never stacked
_BREADTH_PER_DEPTH: Final = (2.2, 1.2)  # nor is one within this ratio, growing vertically or sideways
_LEVEL_BREADTH_PX: Final = 3200  # up to here, or up to the next ratio, peers with reports stand level
_LEVEL_BREADTH_PER_DEPTH: Final = 2.9
_LEAF_COLUMNS: Final = (0, 2, 1)  # the mildest first
_MOST_FOLDS: Final = 6  # within one another


def draw_tree(problem: Problem, whole: Problem | None = None) -> Drawing:
    """Requires: nothing nested, and links that form a forest. `whole` is what it is one level of."""
    is_crowded = whole is not None and _leaves_px(whole) > _PLAIN_BREADTH_PX
    leaf_columns = _LEAF_COLUMNS[is_crowded:]
    return draw_parts(parts_of(problem), lambda part: _draw_one(part, leaf_columns))


def _leaves_px(problem: Problem) -> int:
    """About the breadth of a row of all leaves."""
    inner = {upper for upper, _ in downwards([(link.source, link.target) for link in problem.links])}
    across = DOWNSTREAM_SIDE[problem.direction] % 2
    leaves = (box for key, box in problem.boxes.items() if key not in inner and not box.is_container)
    return sum(box.size[across] + problem.node_gap_px for box in leaves)


def _draw_one(part: Problem, leaf_columns: Sequence[int]) -> Drawing:
    drawing = _place(part, _nodes_from_the_root(part), leaf_columns, _MOST_FOLDS).drawing()
    route_links(part, drawing, [link for link in part.links if link.source_port or link.target_port])
    return drawing


def _place(part: Problem, nodes: list[Node], leaf_columns: Sequence[int], folds: int) -> Placement:
    """Branches are wrapped at the root, where they are fewest. Within each, peers still stand level."""
    ratio = _BREADTH_PER_DEPTH[DOWNSTREAM_SIDE[part.direction] % 2]
    level = _mildest(part, nodes, map(Stacking, leaf_columns), _PLAIN_BREADTH_PX, ratio)
    if level.breadth <= max(_LEVEL_BREADTH_PX, _LEVEL_BREADTH_PER_DEPTH * level.depth):
        return level
    if not folds or not any(child.children or child.is_branch for child in nodes[0].children):
        return level
    children = [
        replace(child, children=[], folded=_place(part, _subtree(child), _LEAF_COLUMNS[1:], folds - 1))
        if child.children
        else child
        for child in nodes[0].children
    ]
    top = [replace(nodes[0], children=children, levels=2), *children]
    wrappings = [Stacking(2, rows) for rows in range(1, 2 * isqrt(len(children)) + 2)]
    wrappings.append(Stacking(2, len(children), branch_columns=1))
    return _mildest(part, top, wrappings, _LEVEL_BREADTH_PX, _LEVEL_BREADTH_PER_DEPTH)


def _mildest(
    part: Problem, nodes: list[Node], stackings: Iterable[Stacking], breadth_px: int, ratio: float
) -> Placement:
    """By the first stacking that keeps the tree within the breadth or the ratio, else by the narrowest."""
    breadths: dict[Stacking, int] = {}
    for stacking in stackings:
        placement = Placement(part, nodes, stacking)
        if placement.breadth <= max(breadth_px, ratio * placement.depth):
            return placement
        breadths[stacking] = placement.breadth
    return Placement(part, nodes, min(breadths, key=breadths.__getitem__))


def _subtree(root: Node) -> list[Node]:
    """Copies of the nodes, as a tree of their own."""
    nodes = [replace(root, level=0, label=Size(0, 0))]
    for node in nodes:
        node.children = [replace(child, level=node.level + 1) for child in node.children]
        nodes += node.children
    return nodes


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
