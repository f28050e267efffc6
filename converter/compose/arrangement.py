"""Tells the author when a graph does not suit the layout that is asked for, and is drawn in layers."""

from collections.abc import Iterator

from converter.layout.forests import first_stray_link, is_cut_up
from formats.diagnostics import Diagnostic, Severity, Span
from formats.diagram import Arrangement, Graph
from formats.markup import printable


def arrangement_notes(graph: Graph, asked: Arrangement) -> Iterator[Diagnostic]:
    if asked is not Arrangement.LAYERED and (hindrance := _hindrance(graph, asked)):
        reason, span, fix = hindrance
        message = f"drawn in layers and not with the {asked} layout, as {reason}"
        fixes = fix, "or ask for the layered layout"
        yield Diagnostic("compose.layout-unmet", message, span, Severity.NOTE, fixes=fixes)


def _hindrance(graph: Graph, asked: Arrangement) -> tuple[str, Span, str] | None:
    if lane := next((node for node in graph.nodes.values() if node.is_lane), None):
        return "only layers can have lanes", lane.span, "use groups in place of the lanes"
    if row := next(filter(None, graph.same_rows), None):
        return "only layers can keep nodes in one row", graph.nodes[row[0]].span, "remove `same_row`"
    if asked is not Arrangement.TREE:
        return None
    pairs = [(edge.source, edge.target) for edge in graph.edges]
    if (number := first_stray_link(pairs)) is not None:
        source, target = map(printable, pairs[number])
        reason = f"the edge from `{source}` to `{target}` closes a ring or gives a node a second parent"
        return reason, graph.edges[number].span, "remove edges until each node has one parent at most"
    if is_cut_up(pairs, {key: node.parent for key, node in graph.nodes.items()}):
        member = next(node for node in graph.nodes.values() if node.parent)
        return "the groups cut across the tree's branches", member.span, "let each group hold a whole branch"
    return None
