"""Changes to a flowchart that is wholly read."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import count
from typing import Final

from formats.diagram import Graph, Node, Shape
from formats.findings import quoted
from formats.markup import to_text
from formats.mermaid.source import Source

_MAX_ID_CHARACTERS: Final = 60


def collapse(source: Source, graph: Graph, subgraph_ids: Collection[str]) -> None:
    """Draw each subgraph as one node that takes over its members' links, as `view: collapsed` asks."""
    stand_ins: dict[str, str] = {}
    for node in graph.nodes.values():
        holder = node.parent
        while holder is not None:
            if holder in subgraph_ids:
                stand_ins[node.id] = holder
            holder = graph.nodes[holder].parent
    graph.nodes = {node.id: node for node in graph.nodes.values() if node.id not in stand_ins}
    graph.edges = [
        edge
        for edge in graph.edges
        if stand_ins.get(edge.source, edge.source) != stand_ins.get(edge.target, edge.target)
        or not (edge.source in stand_ins or edge.target in stand_ins)
    ]
    _redirect_edges(graph, stand_ins)
    for node in graph.nodes.values():
        if node.is_container and node.id in subgraph_ids:
            node.is_container, node.shape, node.direction = False, Shape.STACKED_BOX, None
            message = f"{quoted(to_text(node.label))} is collapsed, so what it holds is not in the drawing"
            source.note("not-drawn", message, node.span)


def name_by_text(graph: Graph, unnamed: Iterable[Node]) -> None:
    """Mermaid numbers unnamed subgraphs. An id made from the title survives a new subgraph above."""
    new_ids: dict[str, str] = {}
    taken = set(graph.nodes)
    repeats: dict[str, count[int]] = {}
    for subgraph in unnamed:
        words = re.findall(r"\w+", to_text(subgraph.label)[:_MAX_ID_CHARACTERS])
        stem = new_id = "-".join(words) or "untitled"
        while new_id in taken:
            new_id = f"{stem}-{next(repeats.setdefault(stem, count(2)))}"
        taken.add(new_id)
        new_ids[subgraph.id] = new_id
    for node in graph.nodes.values():
        node.id = new_ids.get(node.id, node.id)
        node.parent = node.parent and new_ids.get(node.parent, node.parent)
    graph.nodes = {node.id: node for node in graph.nodes.values()}
    _redirect_edges(graph, new_ids)


def _redirect_edges(graph: Graph, new_ids: Mapping[str, str]) -> None:
    for edge in graph.edges:
        edge.source = new_ids.get(edge.source, edge.source)
        edge.target = new_ids.get(edge.target, edge.target)
