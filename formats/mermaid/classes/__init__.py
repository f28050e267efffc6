"""Mermaid class diagrams. `statements` reads the text and tells a `ClassChart` what it finds."""

from formats.diagram import Graph
from formats.mermaid.classes.statements import ClassReader
from formats.mermaid.config import Config
from formats.mermaid.source import Source


def read_classes(source: Source, config: Config) -> Graph:
    """Read from just after the word `classDiagram`."""
    return ClassReader(source, config).read()
