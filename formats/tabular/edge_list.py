"""A spreadsheet with a row for each edge."""

from collections.abc import Iterable

from formats.diagram import Edge, Graph, Node
from formats.findings import Findings, quoted
from formats.graphs import add_edge, add_node
from formats.markup import from_text
from formats.tabular.columns import NODE_ROLES, Columns, Role
from formats.tabular.facts import RowFacts
from formats.tabular.ids import short_id
from formats.tabular.optional_columns import OptionalColumns
from formats.tabular.rows import Row
from formats.tabular.spellings import folded


def read_edge_list(rows: Iterable[Row], columns: Columns, facts: RowFacts, findings: Findings) -> Graph:
    graph = Graph()
    optional = OptionalColumns(graph, findings)
    by_name: dict[str, Node] = {}  # by each spelling, and by the folded one

    def node_at(row: Row, end: Role) -> Node | None:
        name = row.cell(columns[end])
        if name and name not in by_name:
            key = f"\0{folded(name)}"
            if known := by_name.get(key):
                message = f"{quoted(name)} is taken for {quoted(known.id)} on line {known.span.line}"
                findings.warn(
                    "respelled", message, row.span, "spell both alike, or give them different names"
                )
            node = known or add_node(
                graph, Node(id=short_id(name), span=row.span, label=from_text(name)), findings.limits
            )
            by_name[name] = by_name[key] = node
        for role in NODE_ROLES if name else ():
            if (end, role) in columns:
                optional.describe_node(by_name[name], role, row.cell(columns[end, role]), row.span)
        return by_name.get(name)

    for row in rows:
        source, target = node_at(row, Role.FROM), node_at(row, Role.TO)
        facts.assign(row, source, target)
        label = row.cell(columns.get(Role.LABEL, columns.get(Role.RELATION)))
        cells = {role: row.cell(columns.get(role)) for role in NODE_ROLES}
        if source and target:
            edge = Edge(source=source.id, target=target.id, span=row.span, label=from_text(label))
            optional.describe_edge(edge, cells.pop(Role.COLOUR), cells.pop(Role.LINK))
            add_edge(graph, edge, findings.limits)
        elif label or not source:
            message = f"this row has no `{'to' if source else 'from'}`, so no edge is drawn for it"
            findings.warn("missing-end", message, row.span, "fill in the cell")
        for role, text in cells.items():
            if described := source or target:
                optional.describe_node(described, role, text, row.span)
    optional.finish()
    return graph
