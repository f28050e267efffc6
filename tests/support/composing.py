"""Small graphs, composed without layout."""

from converter.compose import compose
from converter.options import DrawOptions
from formats.diagnostics import Span
from formats.diagram import Edge, Graph, Node
from formats.markup import from_text


def node(name, text=None, **fields):
    return Node(span=Span(1), id=name, label=from_text(name if text is None else text), **fields)


def edge(source, target, text="", **fields):
    return Edge(span=Span(2), source=source, target=target, label=from_text(text), **fields)


def composed(*elements, options=DrawOptions(), **fields):  # noqa: B008 (it is frozen)
    nodes = {element.id: element for element in elements if isinstance(element, Node)}
    edges = [element for element in elements if isinstance(element, Edge)]
    return compose(Graph(nodes=nodes, edges=edges, **fields), "page", "Page", options)


def cell_of(element, **fields):
    return composed(element, **fields).page.cells[f"n-{element.id}"]
