"""A spreadsheet without directives: its header says whether it is an edge list or a hierarchy."""

import re
from collections.abc import Sequence
from typing import Final

from formats.diagnostics import Severity, Span
from formats.diagram import Graph
from formats.findings import Findings, Refusal, listed, quoted
from formats.tabular.columns import (
    NODE_ROLES,
    Columns,
    Meaning,
    Role,
    find_columns,
    is_edge_list,
    is_hierarchy,
    letters_of,
)
from formats.tabular.edge_list import read_edge_list
from formats.tabular.hierarchy import read_hierarchy
from formats.tabular.rows import MAX_COLUMNS, Header, first_rows, possible_headers, read_rows

_DATE: Final = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d)"
_MOMENT: Final = rf"({_DATE})([ T]\d.*)?|\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?"
_HIERARCHY_ROLES: Final = (Role.ID, Role.NAME, Role.MANAGER, Role.LABEL, *NODE_ROLES)
_HEADER_FIX: Final = "name the columns `from` and `to`, or `name` and `manager`"


class NoDiagram(Exception):
    """The table holds data of some other sort. The arguments are a message, a span and fixes."""


def read_sheet(lines: Sequence[str], findings: Findings) -> Graph:
    header, columns = _find_header(lines)
    span = Span(header.line)
    if is_edge_list(columns) and _holds_periods(lines, header, columns):
        del columns[Role.FROM], columns[Role.TO]
        if not is_hierarchy(columns):
            raise NoDiagram("this is no diagram: its rows run from one time to another", span)
    if is_edge_list(columns) and is_hierarchy(columns):
        message = "the header fits both an edge list and a hierarchy"
        names = [header.names[columns[role]] for role in (Role.FROM, Role.MANAGER)]
        raise Refusal(
            "ambiguous-header", message, span, *(f"rename the column {quoted(name)}" for name in names)
        )
    drawn = _drawn_columns(columns)
    _check_names(header, drawn, findings)
    rows = read_rows(lines, header, findings)
    graph = (read_edge_list if is_edge_list(drawn) else read_hierarchy)(rows, drawn, findings)
    if not graph.nodes:
        raise Refusal("empty", "no row names a node", span, "fill in the cells below the header")
    return graph


def _find_header(lines: Sequence[str]) -> tuple[Header, Columns]:
    commented = None
    for readings in possible_headers(lines):
        for header in readings:
            columns = find_columns(header.names[:MAX_COLUMNS])
            if not is_edge_list(columns) and not is_hierarchy(columns):
                continue
            if not header.names[0].startswith("#"):
                return header, columns
            commented = commented or (header, columns)  # a remark about the header, if a real one follows
    if commented:
        return commented
    message = "this is no diagram: it has no header of an edge list or a hierarchy, and no draw.io directives"
    raise NoDiagram(message, Span(1), _HEADER_FIX)


def _holds_periods(lines: Sequence[str], header: Header, columns: Columns) -> bool:
    """Timetables and price lists have `from` and `to` as well."""
    ends = [row.cell(columns[role]) for row in first_rows(lines, header) for role in (Role.FROM, Role.TO)]
    return any(ends) and all(re.fullmatch(_MOMENT, end) for end in ends if end)


def _drawn_columns(columns: Columns) -> Columns:
    def is_drawn(meaning: Meaning) -> bool:
        return (
            meaning not in (Role.ID, Role.NAME, Role.MANAGER)
            if is_edge_list(columns)
            else meaning in _HIERARCHY_ROLES
        )

    return {meaning: index for meaning, index in columns.items() if is_drawn(meaning)}


def _check_names(header: Header, drawn: Columns, findings: Findings) -> None:
    span = Span(header.line)
    words = {letters_of(header.names[index]) for index in drawn.values()}
    undrawn = [name for index, name in enumerate(header.names) if name and index not in drawn.values()]
    if repeated := [name for name in undrawn if letters_of(name) in words]:
        raise Refusal("duplicate-column", f"two columns are called {quoted(repeated[0])}", span, "rename one")
    if undrawn:
        message = f"these columns are neither drawn nor published: {listed(undrawn)}"
        findings.report("undrawn-columns", message, span, severity=Severity.NOTE)
