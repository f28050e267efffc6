"""Short ways to read Mermaid in a test."""

import re

from formats.mermaid import read_mermaid

HEADER = "flowchart TD\n"


def page_of(text):
    (page,) = read_mermaid(text).pages
    return page


def flowchart(body, *codes):
    """The graph of `body`, which must give exactly the diagnostics `codes`."""
    page = page_of(HEADER + body)
    assert [found.code.removeprefix("mermaid.") for found in page.diagnostics] == list(codes)
    return page.diagram


def findings(text):
    """Code, severity, line and column of each diagnostic."""
    found = page_of(text).diagnostics
    return [(each.code.removeprefix("mermaid."), each.severity, *each.span) for each in found]


def meaning(diagram):
    """All of it but where things stand in the source."""
    return re.sub(r"Span\(line=\d+, column=\d+\)", "", repr(diagram))


def links(graph):
    return [(edge.source, edge.target) for edge in graph.edges]


def parents(graph):
    return {node.id: node.parent for node in graph.nodes.values()}
