"""What is particular to block diagrams, architecture diagrams and mind maps, before and after composing."""

from collections.abc import Iterator
from dataclasses import replace

from converter.compose.cells import node_id
from converter.compose.planned import blocks, services, topics
from converter.compose.themes import Theme
from formats.diagnostics import Span
from formats.diagram import Graph
from formats.drawio.document import Cell, Page
from formats.plans import Branches, Compass, Grid


def dressed(graph: Graph, theme: Theme) -> Graph:
    """The graph with the shapes, sizes and colours of its type spelled out."""
    nodes, edges = graph.nodes, graph.edges
    if isinstance(graph.plan, Grid):
        nodes = {key: blocks.dressed(node) for key, node in nodes.items()}
    elif isinstance(graph.plan, Compass):
        nodes = {key: services.dressed(node, theme) for key, node in nodes.items()}
        edges = [services.with_ports(*each) for each in zip(edges, graph.plan.bearings, strict=True)]
    elif isinstance(graph.plan, Branches):
        nodes, edges = topics.dressed(graph, graph.plan, theme)
    return replace(graph, nodes=nodes, edges=edges)


def add_details(graph: Graph, page: Page, theme: Theme, spans: dict[str, Span]) -> None:
    """What depends on the size that a node's text has given it."""
    if isinstance(graph.plan, Grid):
        blocks.shape_arrows(graph, graph.plan, page)
    elif isinstance(graph.plan, Branches):
        topics.tuck_branches(page)
    for cell, span in _emblems(graph, page, theme):
        page.cells[cell.id], spans[cell.id] = cell, span


def unsaid_keys(graph: Graph) -> tuple[str, ...]:
    """A new main branch of a mind map shifts the colours of later ones, which nobody asked for."""
    return ("fillColor", "strokeColor", "fontColor") if isinstance(graph.plan, Branches) else ()


def _emblems(graph: Graph, page: Page, theme: Theme) -> Iterator[tuple[Cell, Span]]:
    for node in graph.nodes.values():
        if node.emblem:
            cells = services.emblem_cells(node.emblem, page.cells[node_id(node.id)], node.is_container, theme)
            yield from ((cell, node.span) for cell in cells)
