"""Turns a graph into a page of styled, sized cells that are not yet placed."""

from collections import defaultdict
from collections.abc import Iterator

from converter.compose.arrangement import arrangement_notes
from converter.compose.cells import edge_ids, node_id
from converter.compose.composition import Composition, titled_page
from converter.compose.containers import container_cell
from converter.compose.edges import edge_cells
from converter.compose.nodes import node_cell
from converter.compose.setting import Setting
from converter.compose.themes import Theme
from converter.compose.theming import with_kinds_of_classes
from converter.layout.constraints import Constraints
from converter.options import DrawOptions
from formats.diagnostics import Diagnostic, Severity, Span
from formats.diagram import Graph, Node
from formats.drawio.document import KIND_KEY, LAYER_ID, Geometry, Page
from formats.drawio.normalize import common_container, in_document_order
from formats.markup import printable


def compose(graph: Graph, page_id: str, page_name: str, options: DrawOptions) -> Composition:
    page, theme = titled_page(graph, page_id, page_name, options)
    graph = as_written = with_kinds_of_classes(graph)
    about_icons: list[Diagnostic] = []
    if any(node.icon for node in graph.nodes.values()):
        from converter.compose.icons import with_icons  # most diagrams have none

        graph, about_icons = with_icons(graph, theme, options.libraries)
    if graph.plan:
        from converter.compose import planned  # most diagrams have none

        graph = planned.dressed(graph, theme)
    constraints = _constraints(graph, options, theme)
    settings = {LAYER_ID: Setting(graph, theme, LAYER_ID, constraints.direction, theme.background)}

    spans: dict[str, Span] = {}
    for node, holds_others in _outside_in(graph):
        setting = settings[LAYER_ID if node.parent is None else node_id(node.parent)]
        if holds_others:
            cell, inside = container_cell(node, setting)
            settings[cell.id] = inside
        elif node.record:
            from converter.compose.records import record_cells  # most diagrams have none

            for cell, span in record_cells(node, node.record, setting):
                page.cells[cell.id], spans[cell.id] = cell, span
            continue
        else:
            cell = node_cell(node, setting)
        if node.kind:
            cell.style[KIND_KEY] = str(node.kind)
        page.cells[cell.id], spans[cell.id] = cell, node.span
    for edge, cell_id in zip(graph.edges, edge_ids(graph.edges), strict=True):
        setting = settings[common_container(page, node_id(edge.source), node_id(edge.target))]
        constraints.edge_order[cell_id] = len(constraints.edge_order)
        for cell in edge_cells(edge, cell_id, setting):
            page.cells[cell.id], spans[cell.id] = cell, edge.span
    if graph.plan:
        planned.add_details(graph, page, theme, spans)
    if graph.tours:
        from converter.compose.tours import add_tours  # most diagrams have none

        add_tours(graph, page)
    if options.legend if graph.legend is None else graph.legend:
        from converter.compose.legend import legend_cells  # most diagrams have none

        page.cells |= {cell.id: cell for cell in legend_cells(as_written, page, theme)}
    # Edges were added last, so each is painted after the shapes and containers beside it.
    page.cells = {cell.id: cell for cell in in_document_order(page.cells.values())}
    diagnostics = (
        *_diagnostics(graph, page),
        *arrangement_notes(graph, constraints.arrangement),
        *about_icons,
    )
    unsaid_keys = planned.unsaid_keys(graph) if graph.plan else ()
    return Composition(page, constraints, spans, diagnostics, unsaid_keys)


def _outside_in(graph: Graph) -> Iterator[tuple[Node, bool]]:
    """Each node after its container, siblings in source order; and whether it is a container."""
    children: defaultdict[str | None, list[Node]] = defaultdict(list)
    for node in graph.nodes.values():
        children[node.parent].append(node)
    waiting = children[None]
    for node in waiting:
        yield node, node.is_container or node.is_lane or node.id in children
        waiting += children.get(node.id, ())


def _constraints(graph: Graph, options: DrawOptions, theme: Theme) -> Constraints:
    nodes = graph.nodes.values()
    return Constraints(
        direction=graph.direction or options.direction,
        arrangement=graph.arrangement or options.arrangement,
        node_gap_px=round(theme.spacing * options.node_gap_px)
        if graph.node_gap_px is None
        else graph.node_gap_px,
        rank_gap_px=round(theme.spacing * options.rank_gap_px)
        if graph.rank_gap_px is None
        else graph.rank_gap_px,
        parallel_gap_px=graph.parallel_gap_px or 0,
        directions={node_id(node.id): node.direction for node in nodes if node.direction},
        lanes=[node_id(node.id) for node in nodes if node.is_lane],
        same_rows=[tuple(map(node_id, row)) for row in graph.same_rows],
        plan=graph.plan and graph.plan.renamed(node_id, edge_ids(graph.edges)),
        sized={node_id(node.id) for node in nodes if node.width_px or node.height_px},
        folded={node_id(node.id) for node in nodes if node.is_folded},
        pinned={node_id(node.id) for node in nodes if node.position is not None},
    )


def _diagnostics(graph: Graph, page: Page) -> Iterator[Diagnostic]:
    nodes = graph.nodes.values()
    yield from _note(
        "compose.stand-in",
        "images and other icon sets are not fetched; a labelled shape stands in for",
        [node for node in nodes if node.icon or node.image],
    )
    yield from _note(
        "compose.enlarged",
        "the text needs more room than the size that is set for",
        [node for node in nodes if _is_enlarged(node, page.cells[node_id(node.id)].geometry)],
    )


def _is_enlarged(node: Node, geometry: Geometry | None) -> bool:
    if geometry is None or not (node.width_px or node.height_px):
        return False
    sizes = ((node.width_px, geometry.width), (node.height_px, geometry.height))
    return any(asked and given >= asked + 1 for asked, given in sizes)


def _note(code: str, message: str, nodes: list[Node]) -> Iterator[Diagnostic]:
    """One note for all the nodes that it concerns."""
    if nodes:
        others = f" and {len(nodes) - 1} more" if len(nodes) > 1 else ""
        message = f"{message} `{printable(nodes[0].id)}`{others}"
        yield Diagnostic(
            code, message, nodes[0].span, Severity.NOTE, evidence={"nodes": [n.id for n in nodes]}
        )
