"""A spreadsheet with a row for each node, which names the node above it.

Ids and addresses only join the rows. No node's id is made from them: even their hashes could be looked up.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from formats.diagram import Arrangement, Edge, Graph, Node
from formats.findings import Findings, listed, quoted
from formats.graphs import add_edge, add_node, cycles, refuse_past
from formats.tabular.columns import NODE_ROLES, Columns, Role, has_names, manager_role
from formats.tabular.facts import RowFacts
from formats.tabular.ids import ids_from_text, short_id
from formats.tabular.optional_columns import OptionalColumns
from formats.tabular.people import Caption, caption_of, full_name, other_spellings
from formats.tabular.references import Index
from formats.tabular.rows import Row
from formats.tabular.spellings import folded

_NOBODY: Final = frozenset({"", "-", "--", "–", "—", "0", "-1", "none", "null", "nan", "na", "n/a", "#n/a"})
_UNKNOWN: Final = Caption("?")
_MAX_NAMED_IN_CYCLE: Final = 6
_MAX_LEVELS_COMPARED: Final = 16


@dataclass(eq=False, slots=True)
class _Member:
    row: Row
    caption: Caption
    manager: "_Member | None" = None
    reports: list[Caption] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.caption.name or self.caption.title

    def lineage(self) -> list[Caption]:
        captions, member = [self.caption], self.manager
        while member and len(captions) < _MAX_LEVELS_COMPARED:
            captions.append(member.caption)
            member = member.manager
        return captions


def read_hierarchy(rows: Iterable[Row], columns: Columns, facts: RowFacts, findings: Findings) -> Graph:
    return _Hierarchy(rows, columns, findings).read(facts)


class _Hierarchy:
    def __init__(self, rows: Iterable[Row], columns: Columns, findings: Findings) -> None:
        self._columns = columns
        self._findings = findings
        self._manager_role = manager_role(columns) or Role.MANAGER
        self._members = members = [self._member(row) for row in self._distinct(rows)]
        self._outsiders: dict[str, _Member] = {}  # managers who have no row
        self._by_id = Index((self._cell(each.row, Role.ID), each) for each in members)
        self._by_email = self._index(Role.EMAIL)
        self._by_name = Index((full_name(each.row, columns), each) for each in members)
        respelled = Index((text, each) for each in members for text in other_spellings(each.row, columns))
        self._indexes = (self._by_id, self._by_email, self._by_name, respelled, self._index(Role.TITLE))
        self._hides_references = self._refers_by_undrawn_key()

    def read(self, facts: RowFacts) -> Graph:
        for member in self._members:
            member.manager = self._manager(member)
            if member.manager:
                member.manager.reports.append(member.caption)
        graph = Graph(arrangement=Arrangement.TREE)
        everyone = [*self._members, *self._outsiders.values()]
        ids = self._ids(everyone)
        for member in everyone:
            add_node(
                graph,
                Node(id=ids[member], span=member.row.span, label=member.caption.label),
                self._findings.limits,
            )
        optional = OptionalColumns(graph, self._findings)
        for member in self._members:
            node = graph.nodes[ids[member]]
            facts.assign(member.row, node)
            if member.manager:
                add_edge(
                    graph,
                    Edge(source=ids[member.manager], target=node.id, span=node.span),
                    self._findings.limits,
                )
            for role in NODE_ROLES:
                optional.describe_node(node, role, self._cell(member.row, role), node.span)
        optional.finish()
        for ring in cycles({edge.target: edge.source for edge in graph.edges}):
            message = f"these report to each other in a circle: {listed(ring[:_MAX_NAMED_IN_CYCLE])}"
            span = graph.nodes[ring[0]].span
            self._findings.report("cycle", message, span, "give one of them another manager, or none")
        if Role.ID not in self._columns:
            self._report_namesakes()
        return graph

    def _cell(self, row: Row, role: Role) -> str:
        return row.cell(self._columns.get(role))

    def _index(self, role: Role) -> Index[_Member]:
        cells = ((self._cell(member.row, role), member) for member in self._members)
        return Index((text, member) for text, member in cells if text.casefold() not in _NOBODY)

    def _distinct(self, rows: Iterable[Row]) -> list[Row]:
        kept = []
        by_id: dict[str, Row] = {}
        for row in rows:
            own_id = self._cell(row, Role.ID)
            first = by_id.setdefault(own_id, row) if own_id else row
            if not (own_id or self._cell(row, Role.EMAIL) or any(caption_of(row, self._columns))):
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
            refuse_past(len(kept), self._findings.limits.nodes, "nodes", row.span, "nodes")
        return kept

    def _member(self, row: Row) -> _Member:
        caption = caption_of(row, self._columns)
        if not any(caption):
            message = f"this row has no name and is drawn as `{_UNKNOWN.name}`"
            self._findings.warn("unnamed-row", message, row.span, "name it")
        return _Member(row, caption if any(caption) else _UNKNOWN)

    def _ids(self, members: list[_Member]) -> dict[_Member, str]:
        """Namesakes are numbered in the order of what is drawn around them, so that rows may move."""

        def surroundings(member: _Member) -> tuple[object, ...]:
            looks = [self._cell(member.row, role) for role in NODE_ROLES]
            return member.lineage(), looks, sorted(member.reports)

        ordered = sorted(members, key=surroundings)
        names = {member: short_id(member.name) for member in ordered}
        managers = [names[member.manager] if member.manager else "" for member in ordered]
        ids = ids_from_text([member.name for member in ordered], managers, set())
        return dict(zip(ordered, ids, strict=True))

    def _refers_by_undrawn_key(self) -> bool:
        if not has_names(self._columns) and Role.LABEL not in self._columns:
            return False
        texts = (self._cell(member.row, Role.MANAGER) for member in self._members)
        return self._manager_role is not Role.MANAGER or any(
            (self._by_id.find(text) or self._by_email.find(text)) and not self._by_name.find(text)
            for text in texts
        )

    def _looks_like_undrawn_key(self, text: str) -> bool:
        is_number = Role.ID in self._columns and not any(map(str.isalpha, text))
        return has_names(self._columns) and (is_number or (Role.EMAIL in self._columns and "@" in text))

    def _manager(self, member: _Member) -> _Member | None:
        row = member.row
        text = self._cell(row, self._manager_role)
        exact = next(filter(None, (index.exact.get(text) for index in self._indexes)), None)
        found = exact or next(filter(None, (index.find(text) for index in self._indexes)), None)
        if not found:
            return None if folded(text) in _NOBODY else self._outsider(text, row)
        if len(found) > 1:
            # Without ids the names stand for them, and the mistake is the second of the two.
            span = row.span if Role.ID in self._columns else found[1].row.span
            message = f"{quoted(text)} could be the row on line {found[0].row.line} or {found[1].row.line}"
            fix = "give the rows an `id`, and name the manager by it"
            self._findings.report("ambiguous-name", message, span, fix)
        elif found[0] is member:
            message = f"{quoted(text)} is its own manager, and is drawn at the top"
            self._findings.warn("own-manager", message, row.span, "leave the cell empty")
            return None
        return found[0] if len(found) == 1 else None

    def _outsider(self, text: str, row: Row) -> _Member:
        if folded(text) not in self._outsiders:
            is_hidden = self._hides_references or self._looks_like_undrawn_key(text)
            caption = _UNKNOWN if is_hidden else Caption(text)
            self._outsiders[folded(text)] = _Member(Row([], row.line), caption)
            message = f"the manager {quoted(text)} has no row, and is drawn at the top"
            message += f" as `{caption.name}`" * is_hidden
            known = self._by_email.exact if "@" in text else self._by_name.exact or self._by_id.exact
            fixes = (*self._findings.spelling(text, known), "add a row for it")
            self._findings.warn("unmatched-reference", message, row.span, *fixes)
        return self._outsiders[folded(text)]

    def _report_namesakes(self) -> None:
        refused = {found.span for found in self._findings.diagnostics if found.code == "csv.ambiguous-name"}
        for name, members in self._by_name.exact.items():
            rows = [member.row for member in members]
            emails = {self._cell(row, Role.EMAIL) for row in rows}
            if len(emails) < len(rows) and rows[1].span not in refused:
                message = f"{quoted(name)} is also on line {rows[0].line}; each row gets a box"
                self._findings.warn("repeated-name", message, rows[1].span, "add an `id` column")
