"""Mermaid swimlane diagrams: flowcharts whose outermost subgraphs are lanes."""

from formats.diagram import Direction, Graph
from formats.findings import quoted
from formats.mermaid.config import Config
from formats.mermaid.flowchart import read_flowchart
from formats.mermaid.source import Source


def read_swimlane(source: Source, config: Config) -> Graph:
    """Read from just after the word `swimlane`."""
    graph = read_flowchart(source, config, "swimlane")
    for node in graph.nodes.values():
        if node.is_container and node.parent is None:
            node.is_lane = True
            if node.direction not in (None, graph.direction or Direction.DOWN):
                message = f"all lanes run one way, so the direction of {quoted(node.id)} is not applied"
                source.note("not-drawn", message, node.span, "put the direction in the header")
            node.direction = None
    return graph
