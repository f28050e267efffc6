"""Stores a graph's tours on its page, by the ids of cells."""

from converter.compose.cells import edge_ids, node_id
from formats.diagram import Graph
from formats.drawio.document import Page
from formats.drawio.tours import StoredStep, store_steps


def add_tours(graph: Graph, page: Page) -> None:
    edges = list(edge_ids(graph.edges))
    steps = (
        StoredStep(name, step.text, [*(edges[index] for index in step.edges), *map(node_id, step.nodes)])
        for name, tour in graph.tours.items()
        for step in tour
    )
    store_steps(page, steps)
