"""Mermaid use case diagrams. `statements` reads the text, and tells a `Cast` what it finds."""

from formats.diagram import Graph
from formats.mermaid.config import Config
from formats.mermaid.source import Source
from formats.mermaid.usecase.cast import Cast
from formats.mermaid.usecase.statements import read_statements


def read_usecase(source: Source, config: Config) -> Graph:
    """Read from just after the word `usecase`."""
    cast = Cast(source)
    read_statements(cast)
    graph = cast.complete()
    config.apply(graph, "usecase")
    return graph
