"""Mermaid state diagrams. `statements` reads the text, and tells a `Machine` what it finds."""

from formats.diagram import Graph
from formats.mermaid.config import Config
from formats.mermaid.source import Source
from formats.mermaid.state.machine import Machine
from formats.mermaid.state.statements import read_statements


def read_state(source: Source, config: Config) -> Graph:
    """Read from just after the word `stateDiagram`."""
    machine = Machine(source)
    read_statements(machine)
    graph = machine.complete()
    config.apply(graph, "state")
    return graph
