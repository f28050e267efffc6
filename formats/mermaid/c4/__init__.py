"""Mermaid C4 diagrams: the five kinds that are written as macros, and `c4-beta`.

`macros` and `beta` read the text into one `Model`, which gives it the C4 look.
"""

from formats.diagram import Graph
from formats.mermaid.c4.model import Model
from formats.mermaid.config import Config
from formats.mermaid.source import Source


def read_c4(source: Source, config: Config) -> Graph:
    """Read from just after the first word, which says the kind."""
    header = source.text[: source.position].strip().lower()
    model = Model(source, is_dynamic=header.startswith("c4dynamic"))
    if header in ("c4", "c4-beta"):
        from formats.mermaid.c4.beta import read_statements
    else:
        from formats.mermaid.c4.macros import read_statements
    read_statements(model)
    graph = model.complete()
    title = graph.title
    config.apply(graph, "c4")
    graph.title = title or graph.title
    return graph
