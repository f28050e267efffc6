"""A spreadsheet without directives: its header says whether it is an edge list or a hierarchy."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from formats.diagnostics import Severity, Span
from formats.diagram import Graph
from formats.findings import Findings, Refusal, listed, quoted
from formats.tabular.columns import (
    Columns,
    Role,
    could_group,
    find_columns,
    has_names,
    is_edge_list,
    is_hierarchy,
    letters_of,
    manager_role,
)
from formats.tabular.edge_list import read_edge_list
from formats.tabular.hierarchy import read_hierarchy
from formats.tabular.rows import MAX_COLUMNS, Header, Row, first_rows, folded, possible_headers, read_rows

_DATE: Final = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d)"
_MOMENT: Final = rf"({_DATE})([ T]\d.*)?|\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?"
_MANAGER_ROLES: Final = (Role.MANAGER_ID, Role.MANAGER_EMAIL, Role.MANAGER)
_ONLY_IN_HIERARCHIES: Final = (
    Role.ID,
    Role.EMAIL,
    Role.NAME,
    Role.GIVEN,
    Role.FAMILY,
    Role.TITLE,
    *_MANAGER_ROLES,
)
# A column that holds nothing else means something other than its header suggests.
_OTHER_SENSES: Final = {
    Role.RELATION: r"(?i)(un)?directed",
    Role.TITLE: r"(?i)[\d.,]+|(mr|mrs|ms|miss|mx|dr|prof|herr|frau|m|mme|sr|sra)\.?",
}
_HEADER_FIX: Final = "name the columns `from` and `to`, or `name` and `manager`"


class NoDiagram(Exception):
    """The table holds data of some other sort. The arguments are a message, a span and fixes."""


def read_sheet(lines: Sequence[str], findings: Findings) -> Graph:
    header, columns = _find_header(lines)
    span = Span(header.line)
    glanced = first_rows(lines, header)
    # Timetables and price lists have `from` and `to` as well.
    if is_edge_list(columns) and _holds_only(_MOMENT, glanced, columns[Role.FROM], columns[Role.TO]):
        del columns[Role.FROM], columns[Role.TO]
        if not is_hierarchy(columns):
            raise NoDiagram("this is no diagram: its rows run from one time to another", span)
    if is_edge_list(columns) and is_hierarchy(columns) and (manager := manager_role(columns)):
        message = "the header fits both an edge list and a hierarchy"
        names = [header.names[columns[role]] for role in (Role.FROM, manager)]
        raise Refusal(
            "ambiguous-header", message, span, *(f"rename the column {quoted(name)}" for name in names)
        )
    used = _used_columns(columns, glanced)
    if not is_edge_list(used) and not _names_its_managers(used, glanced):
        raise NoDiagram("this is no diagram: no row is the manager of another", span, _HEADER_FIX)
    _check_names(header, used, findings)
    rows = read_rows(lines, header, findings)
    graph = (read_edge_list if is_edge_list(used) else read_hierarchy)(rows, used, findings)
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


def _holds_only(pattern: str, rows: list[Row], *columns: int) -> bool:
    cells = [row.cell(column) for row in rows for column in columns]
    return any(cells) and all(re.fullmatch(pattern, cell) for cell in cells if cell)


def _names_its_managers(columns: Columns, rows: list[Row]) -> bool:
    """Without names or ids, `title` and `manager` may as well head a list of projects."""
    if has_names(columns) or Role.ID in columns:
        return True
    keys = {folded(row.cell(columns.get(role))) for row in rows for role in (Role.EMAIL, Role.TITLE)} - {""}
    return any(folded(row.cell(columns.get(role))) in keys for row in rows for role in _MANAGER_ROLES)


def _used_columns(columns: Columns, glanced: list[Row]) -> Columns:
    used = dict(columns)
    for role, pattern in _OTHER_SENSES.items():
        if role in used and _holds_only(pattern, glanced, used[role]):
            del used[role]
    if is_edge_list(used):
        unused = {*_ONLY_IN_HIERARCHIES, *([Role.RELATION] if Role.LABEL in used else [])}
        return {meaning: index for meaning, index in used.items() if meaning not in unused}
    unused = {*_MANAGER_ROLES, Role.FROM, Role.TO, Role.RELATION} - {manager_role(used)}
    if all(role in used for role in (Role.NAME, Role.GIVEN, Role.FAMILY)):
        unused |= {Role.GIVEN, Role.FAMILY}
    return {role: index for role, index in used.items() if isinstance(role, Role) and role not in unused}


def _check_names(header: Header, used: Columns, findings: Findings) -> None:
    span = Span(header.line)
    drawn = set(used.values())
    if Role.EMAIL in used and Role.MANAGER_EMAIL not in used and (has_names(used) or Role.ID in used):
        drawn.remove(used[Role.EMAIL])
    words = {letters_of(header.names[index]) for index in drawn}
    undrawn = [name for index, name in enumerate(header.names) if name and index not in drawn]
    if repeated := [name for name in undrawn if letters_of(name) in words]:
        raise Refusal("duplicate-column", f"two columns are called {quoted(repeated[0])}", span, "rename one")
    if undrawn:
        message = f"these columns are neither drawn nor published: {listed(undrawn)}"
        fixes = _renamings(header, used, undrawn)
        findings.report("undrawn-columns", message, span, *fixes, severity=Severity.NOTE)


def _renamings(header: Header, used: Columns, undrawn: list[str]) -> Iterator[str]:
    def renaming(role: Role, word: str) -> str:
        return f"`{word}`" + (f", in place of {quoted(header.names[used[role]])}" if role in used else "")

    if grouping := next(filter(could_group, undrawn), None):
        yield f"for a container for each {quoted(grouping)}, rename it {renaming(Role.GROUP, 'group')}"
    if is_edge_list(used):
        yield f"to show a column on the edges, rename it {renaming(Role.LABEL, 'label')}"
    else:
        yield f"to show a column below the names, rename it {renaming(Role.TITLE, 'job title')}"
