"""What the types share whose authors place the nodes: block, architecture and mindmap."""

from collections.abc import Collection

from formats.diagram import Arrangement, Direction, Graph
from formats.mermaid.config import Config
from formats.mermaid.source import Source
from formats.plans import Plan


def finish_planned(
    source: Source, config: Config, graph: Graph, plan: Plan, section: str, met: Collection[Arrangement] = ()
) -> Graph:
    """Apply the settings under `config.SECTION`. `met` are the layouts that the plan stands for."""
    config.apply(graph, section)
    if graph.arrangement and graph.arrangement not in met:
        source.note("not-drawn", f"`layout` does not apply to the type `{section}`", 0)
    graph.plan, graph.arrangement, graph.direction = plan, Arrangement.LAYERED, Direction.DOWN
    return graph
