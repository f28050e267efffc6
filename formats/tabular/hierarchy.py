"""A spreadsheet with a row for each node, which names the node above it."""

from typing import Final

from formats.diagram import Arrangement, Edge, Graph, Node
from formats.findings import Findings, listed, quoted
from formats.graphs import add_edge, add_node, cycles
from formats.markup import from_text
from formats.tabular.columns import NODE_ROLES, Columns, Role
from formats.tabular.ids import ids_from_text, unused_id
from formats.tabular.optional_columns import OptionalColumns
from formats.tabular.references import Index
from formats.tabular.rows import Row, folded

_NOBODY: Final = frozenset({"", "-", "--", "–", "—", "0", "-1", "none", "null", "nan", "na", "n/a", "#n/a"})
_MAX_NAMED_IN_CYCLE: Final = 6


def read_hierarchy(rows: list[Row], columns: Columns, findings: Findings) -> Graph:
    return _Hierarchy(columns, findings).read(rows)


class _Hierarchy:
    def __init__(self, columns: Columns, findings: Findings) -> None:
        self._columns = columns
        self._findings = findings
        self._graph = Graph(arrangement=Arrangement.TREE)
        self._outsiders: dict[str, Node] = {}  # managers who have no row

    def read(self, rows: list[Row]) -> Graph:
        members = self._add_nodes(self._distinct(rows))
        by_id = Index((self._cell(row, Role.ID), node) for row, node in members)
        by_name = Index((self._cell(row, Role.NAME), node) for row, node in members)
        managers = {}
        for row, node in members:
            if manager := self._manager(row, node, by_id, by_name):
                managers[node.id] = manager.id
                add_edge(self._graph, Edge(source=manager.id, target=node.id, span=row.span))
        for ring in cycles(managers):
            message = f"these report to each other in a circle: {listed(ring[:_MAX_NAMED_IN_CYCLE])}"
            span = self._graph.nodes[ring[0]].span
            self._findings.report("cycle", message, span, "give one of them another manager, or none")
        if Role.ID not in self._columns:
            self._report_namesakes(by_name)
        optional = OptionalColumns(self._graph, self._findings)
        for row, node in members:
            for role in NODE_ROLES:
                optional.describe_node(node, role, self._cell(row, role), row.span)
        optional.finish()
        return self._graph

    def _cell(self, row: Row, role: Role) -> str:
        return row.cell(self._columns.get(role))

    def _distinct(self, rows: list[Row]) -> list[Row]:
        kept = []
        by_id: dict[str, Row] = {}
        for row in rows:
            own_id = self._cell(row, Role.ID)
            first = by_id.setdefault(own_id, row) if own_id else row
            if not (own_id or self._cell(row, Role.NAME) or self._cell(row, Role.LABEL)):
                self._findings.warn(
                    "unnamed-row", "this row has no name and is left out", row.span, "name it"
                )
            elif first is row:
                kept.append(row)
            elif all(self._cell(first, role) == self._cell(row, role) for role in Role):
                message = f"this row repeats line {first.line} and is drawn once"
                self._findings.warn("repeated-row", message, row.span, "remove it")
            else:
                message = f"the id {quoted(own_id)} is already used on line {first.line}"
                self._findings.report("duplicate-id", message, row.span, "give each row an id of its own")
                kept.append(
                    Row([cell * (cell != own_id) for cell in row.cells], row.line)
                )  # its name still counts
        return kept

    def _add_nodes(self, rows: list[Row]) -> list[tuple[Row, Node]]:
        without_id = [row for row in rows if not self._cell(row, Role.ID)]
        names = [self._cell(row, Role.NAME) or self._cell(row, Role.LABEL) for row in without_id]
        managers = [self._cell(row, Role.MANAGER) for row in without_id]
        made_ids = iter(ids_from_text(names, managers, {self._cell(row, Role.ID) for row in rows}))
        members = []
        for row in rows:
            text = self._cell(row, Role.LABEL) or self._cell(row, Role.NAME) or self._cell(row, Role.ID)
            node = Node(id=self._cell(row, Role.ID) or next(made_ids), span=row.span, label=from_text(text))
            members.append((row, add_node(self._graph, node)))
        return members

    def _manager(self, row: Row, node: Node, by_id: Index[Node], by_name: Index[Node]) -> Node | None:
        text = self._cell(row, Role.MANAGER)
        found = by_id.exact.get(text) or by_name.exact.get(text) or by_id.find(text) or by_name.find(text)
        if not found:
            return (
                None
                if folded(text) in _NOBODY
                else self._outsider(text, row, by_name if by_name.exact else by_id)
            )
        if len(found) > 1:
            # Without ids the names stand for them, and the mistake is the second of the two.
            span = row.span if Role.ID in self._columns else found[1].span
            message = f"{quoted(text)} could be the row on line {found[0].span.line} or {found[1].span.line}"
            fix = "give the rows an `id`, and name the manager by it"
            self._findings.report("ambiguous-name", message, span, fix)
        elif found[0] is node:
            message = f"{quoted(text)} is its own manager, and is drawn at the top"
            self._findings.warn("own-manager", message, row.span, "leave the cell empty")
            return None
        return found[0] if len(found) == 1 else None

    def _outsider(self, text: str, row: Row, known: Index[Node]) -> Node:
        if folded(text) not in self._outsiders:
            node = Node(id=unused_id(text, self._graph.nodes), span=row.span, label=from_text(text))
            self._outsiders[folded(text)] = add_node(self._graph, node)
            message = f"the manager {quoted(text)} has no row, and is drawn at the top"
            fixes = (*self._findings.spelling(text, known.exact), "add a row for it")
            self._findings.warn("unmatched-reference", message, row.span, *fixes)
        return self._outsiders[folded(text)]

    def _report_namesakes(self, by_name: Index[Node]) -> None:
        refused = {found.span for found in self._findings.diagnostics if found.code == "csv.ambiguous-name"}
        for name, nodes in by_name.exact.items():
            if len(nodes) > 1 and nodes[1].span not in refused:
                message = f"{quoted(name)} is also on line {nodes[0].span.line}; each row gets a box"
                self._findings.warn("repeated-name", message, nodes[1].span, "add an `id` column")
