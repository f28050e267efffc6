"""The topics of a mind map, which get smaller and paler away from the root, and the branches between them."""

from dataclasses import replace
from typing import Final, NamedTuple

from converter.compose.colouring import readable, seen_colour
from converter.compose.themes import Theme
from converter.geometry import Side
from converter.shapes import outline_of, resolve_style
from formats.diagram import Edge, Graph, Look, Node, Shape
from formats.drawio.document import ROLE_KEY, Page, Role
from formats.plans import Branches


class _Rank(NamedTuple):
    font_scale: float
    least_size_px: tuple[int, int]
    branch_width_px: float  # of the branch that leads to it


_RANKS: Final = (
    _Rank(1.5, (120, 60), 0),
    _Rank(7 / 6, (80, 40), 3),
    _Rank(1, (50, 30), 2),
    _Rank(1, (50, 30), 1.5),
)
# The editor's own mind map branch: it needs no ports or waypoints, so it follows a topic that is dragged.
_BRANCH: Final = f"edgeStyle=entityRelationEdgeStyle;curved=1;rounded=0;segment=18;{ROLE_KEY}={Role.BRANCH}"


def dressed(graph: Graph, plan: Branches, theme: Theme) -> tuple[dict[str, Node], list[Edge]]:
    depths: dict[str | None, int] = {None: -1}
    for key, parent in plan.parents:
        depths[key] = min(depths[parent] + 1, len(_RANKS) - 1)
    nodes = {key: _topic(node, depths[key], graph.node_look, theme) for key, node in graph.nodes.items()}
    edges = [
        replace(
            edge,
            look=Look(
                stroke=graph.edge_look.stroke or nodes[edge.target].look.stroke,
                stroke_width_px=_RANKS[depths[edge.target]].branch_width_px,
            ),
            style=f"{_BRANCH};{edge.style}",
        )
        for edge in graph.edges
    ]
    return nodes, edges


def _topic(node: Node, depth: int, general: Look, theme: Theme) -> Node:
    root_colour = general.fill or theme.tones["solid"].fill
    colour = root_colour if node.accent is None else theme.accent(node.accent)
    paint = {"fillColor": colour, "fillOpacity": "100" if depth < 2 else str(round(100 * theme.tint))}
    fill = seen_colour(dict(paint), "fillColor", theme.background)
    look = Look(
        fill=fill,
        stroke=colour,
        text_colour=readable(general.text_colour or (theme.background if depth < 2 else theme.text), fill),
        font_size_px=round((general.font_size_px or theme.font.size_px) * _RANKS[depth].font_scale),
    )
    shape = node.shape or Shape.STADIUM
    return replace(node, shape=shape, look=look, least_size_px=_RANKS[depth].least_size_px)


def tuck_branches(page: Page) -> None:
    """Branches run on under the outline of a cloud, which falls short of its bounds."""
    for cell in page.cells.values():
        if cell.style.get("shape") == "cloud" and cell.geometry:
            inset = outline_of(resolve_style(cell)).inset
            depth_px = max(
                inset(side, 0.5, cell.geometry.width, cell.geometry.height)
                for side in (Side.LEFT, Side.RIGHT)
            )
            cell.style["perimeterSpacing"] = str(-round(min(depth_px, cell.geometry.height / 3)))
    page.cells = {cell.id: cell for cell in sorted(page.cells.values(), key=lambda cell: cell.is_vertex)}
