"""What a page of cells says to architecture rules."""

from collections.abc import Mapping

from formats.diagnostics import Span
from formats.diagram import Edge, Graph, Head, Node
from formats.drawio.document import Cell, Page, format_style
from formats.drawio.normalize import in_document_order
from formats.drawio.rows import is_stacking
from formats.markup import Markup, from_html, from_text


def graph_of(page: Page, spans: Mapping[str, Span]) -> Graph:
    """A row or a port stands for its shape, and an unseen group for what is around it."""
    graph = Graph()
    stands_for: dict[str | None, str | None] = {}
    edge_labels: dict[str | None, Markup] = {}
    for cell in in_document_order(page.cells.values()):
        holder, parent = stands_for.get(cell.parent), page.cells.get(cell.parent or "")
        stands_for[cell.id] = holder
        if parent and parent.is_edge and cell.value:
            edge_labels[parent.id] = _label(cell)
        is_part = parent and (parent.is_edge or (is_stacking(parent) and "swimlane" not in cell.style))
        if cell.is_placed and not is_part and "group" not in cell.style:
            stands_for[cell.id] = cell.id
            node = Node(
                id=cell.id, span=spans[cell.id], label=_label(cell), parent=holder, data=dict(cell.data)
            )
            node.style, node.link = format_style(cell.style), node.data.pop("link", None)
            node.tooltip = node.data.pop("tooltip", None)
            graph.nodes[cell.id] = node
            if holder:
                graph.nodes[holder].is_container = True
    for cell in page.cells.values():
        source, target = stands_for.get(cell.source), stands_for.get(cell.target)
        if source and target:
            edge = Edge(source=source, target=target, id=cell.id, span=spans[cell.id], data=dict(cell.data))
            edge.label = _label(cell) or edge_labels.get(cell.id, edge.label)
            edge.tail = Head.NONE if cell.style.get("startArrow", "none") == "none" else Head.ARROW
            edge.head = Head.NONE if cell.style.get("endArrow") == "none" else Head.ARROW
            graph.edges.append(edge)
    return graph


def _label(cell: Cell) -> Markup:
    return from_html(cell.value) if cell.style.get("html") == "1" else from_text(cell.value)
