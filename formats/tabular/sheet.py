"""A spreadsheet without directives: its header says whether it is an edge list or a hierarchy."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from formats.diagnostics import Severity, Span
from formats.diagram import Graph
from formats.findings import Findings, Refusal, listed, quoted
from formats.tabular.columns import (
    ENDS,
    MANAGER_ROLES,
    ONLY_IN_EDGE_LISTS,
    ONLY_IN_HIERARCHIES,
    Columns,
    Meaning,
    Role,
    could_group,
    has_names,
    is_edge_list,
    is_hierarchy,
    letters_of,
    manager_role,
)
from formats.tabular.edge_list import read_edge_list
from formats.tabular.facts import RowFacts
from formats.tabular.hierarchy import read_hierarchy
from formats.tabular.mapping import Senses, find_senses, header_key
from formats.tabular.rows import Header, Row, first_rows, possible_headers, read_rows
from formats.tabular.spellings import folded
from formats.tabular.unrecognised import HEADER_FIX, NoDiagram, set_in_config, unknown_header

_DATE: Final = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d)|\d{4}年\d\d?月\d\d?日"
_MOMENT: Final = rf"({_DATE})([ T]\d.*)?|\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?"
_UNIT: Final = r"(?i)\([^()]++\)|\[[^\[\]]++\]|<[^<>]++>|[-–—]|string|text|varchar(\(\d+\))?|int(eger)?"
_ALSO_FACTS: Final = (Role.EMAIL, Role.TITLE)
# A column that holds nothing else means something other than its header suggests.
_OTHER_SENSES: Final = {
    Role.RELATION: r"(?i)(un)?directed",
    Role.TITLE: r"(?i)[\d.,]+|(mr|mrs|ms|miss|mx|dr|prof|herr|frau|m|mme|sr|sra)\.?",
}


def read_sheet(
    lines: Sequence[str], mapping: Sequence[tuple[str, str]], facts: RowFacts, findings: Findings
) -> Graph:
    header, senses = _find_header(lines, mapping)
    glanced = first_rows(lines, header)
    _settle_form(header, senses, glanced)
    used = _used_columns(senses, glanced)
    if not is_edge_list(used) and not _names_its_managers(used, senses, glanced):
        raise NoDiagram("this is no diagram: no row is the manager of another", Span(header.line), HEADER_FIX)
    _check_names(header, used, senses, glanced, findings)
    drawn = {index for meaning, index in used.items() if meaning not in _ALSO_FACTS}
    others = {index: name for index, name in enumerate(header.names) if name and index not in drawn}
    rows = read_rows(lines, header, findings, has_comments=True)
    if _starts_with_units(used, glanced):
        message, units = "this row describes the columns and is left out", glanced[0]
        findings.warn("units-row", message, units.span, "remove it")
        rows = (row for row in rows if row.line != units.line)
    rows = facts.gather(rows, others, (Role.GROUP, *(ENDS if is_edge_list(used) else ())))
    rows = _narrowed(rows, list(used.values()))
    columns = {meaning: index for index, meaning in enumerate(used)}
    graph = (read_edge_list if is_edge_list(used) else read_hierarchy)(rows, columns, facts, findings)
    if not graph.nodes:
        raise Refusal("empty", "no row names a node", Span(header.line), "fill in the cells below the header")
    return graph


def _starts_with_units(used: Columns, glanced: list[Row]) -> bool:
    """Only if the first row has units or types where the others have names, and holds no figure."""
    roles = ENDS if is_edge_list(used) else (Role.ID, Role.NAME, Role.GIVEN, Role.FAMILY, *MANAGER_ROLES)
    names = [[cell for role in roles if (cell := row.cell(used.get(role)))] for row in glanced]
    if len(glanced) < 2 or len(names[0]) < 2 or not all(re.fullmatch(_UNIT, name) for name in names[0]):
        return False
    has_figure = any(re.match(r"[-+]?\d", cell) for cell in glanced[0].cells)
    return not has_figure and not any(re.fullmatch(_UNIT, name) for row in names[1:] for name in row)


def _narrowed(rows: Iterable[Row], columns: list[int]) -> Iterator[Row]:
    """A wide export holds millions of cells that are not drawn."""
    return (Row([row.cell(column) for column in columns], row.line) for row in rows)


def _find_header(lines: Sequence[str], mapping: Sequence[tuple[str, str]]) -> tuple[Header, Senses]:
    tried, doubtful = [], None
    for readings in possible_headers(lines):
        for header in readings:
            tried.append(header)
            senses = find_senses(header.names, mapping)
            if not is_edge_list(senses.columns) and not is_hierarchy(senses.columns):
                continue
            if not header.is_remark and not _states_period(header, senses.columns):
                return header, senses
            doubtful = doubtful or (header, senses)  # it is no header if a real one follows
    if doubtful:
        return doubtful
    raise unknown_header(lines, tried, mapping)


def _states_period(header: Header, columns: Columns) -> bool:
    """As a report's title does: `From,2026-01-01,To,2026-03-31`."""
    row = Row(header.names, header.line)
    return is_edge_list(columns) and all(re.fullmatch(_MOMENT, row.cell(columns[end] + 1)) for end in ENDS)


def _settle_form(header: Header, senses: Senses, glanced: list[Row]) -> None:
    """Leave the columns of just one form, or refuse the table."""
    (columns, mapped), span = senses, Span(header.line)
    if not is_edge_list(columns):
        return
    ends: Columns = {end: columns[end] for end in ENDS}
    # Timetables and price lists have `from` and `to` as well.
    if not any(end in mapped for end in ENDS) and _holds_only(_MOMENT, glanced, *ends.values()):
        del columns[Role.FROM], columns[Role.TO]
        if not is_hierarchy(columns):
            fix = f"to draw it all the same, {set_in_config(header, ends)}"
            raise NoDiagram("this is no diagram: its rows run from one time to another", span, fix)
    elif is_hierarchy(columns) and (manager := manager_role(columns)):
        message = "the header fits both an edge list and a hierarchy"
        fixes = [f"rename the column {quoted(header.names[columns[role]])}" for role in (Role.FROM, manager)]
        fixes.append(f"or, for an edge list, {set_in_config(header, ends)}")
        fixes.append(f"or, for a hierarchy, {set_in_config(header, {manager: columns[manager]})}")
        raise Refusal("ambiguous-header", message, span, *fixes)


def _holds_only(pattern: str, rows: list[Row], *columns: int) -> bool:
    cells = [row.cell(column) for row in rows for column in columns]
    return any(cells) and all(re.fullmatch(pattern, cell) for cell in cells if cell)


def _names_its_managers(columns: Columns, senses: Senses, rows: list[Row]) -> bool:
    """Without names or ids, `title` and `manager` may as well head a list of projects."""
    if has_names(columns) or Role.ID in columns or manager_role(columns) in senses.mapped:
        return True
    keys = {folded(row.cell(columns.get(role))) for row in rows for role in (Role.EMAIL, Role.TITLE)} - {""}
    return any(folded(row.cell(columns.get(role))) in keys for row in rows for role in MANAGER_ROLES)


def _used_columns(senses: Senses, glanced: list[Row]) -> Columns:
    used = dict(senses.columns)
    for role, pattern in _OTHER_SENSES.items():
        if role in used and role not in senses.mapped and _holds_only(pattern, glanced, used[role]):
            del used[role]
    if is_edge_list(used):
        unused = {*ONLY_IN_HIERARCHIES, *([Role.RELATION] if Role.LABEL in used else [])}
        return {meaning: index for meaning, index in used.items() if meaning not in unused}
    unused = {*MANAGER_ROLES, *ONLY_IN_EDGE_LISTS} - {manager_role(used)}
    if all(role in used for role in (Role.NAME, Role.GIVEN, Role.FAMILY)):
        unused |= {Role.GIVEN, Role.FAMILY}
    return {role: index for role, index in used.items() if isinstance(role, Role) and role not in unused}


def _check_names(
    header: Header, used: Columns, senses: Senses, glanced: list[Row], findings: Findings
) -> None:
    span, names = Span(header.line), header.names
    drawn = dict(used)
    if Role.EMAIL in used and Role.MANAGER_EMAIL not in used and (has_names(used) or Role.ID in used):
        del drawn[Role.EMAIL]
    others = [index for index in range(len(names)) if index not in drawn.values()]
    undrawn = [index for index in others if names[index]]
    keys = {header_key(names[index]) for index in drawn.values()}
    words = {letters_of(names[index]) for meaning, index in drawn.items() if meaning not in senses.mapped}
    for name in (names[index] for index in undrawn):
        if letters_of(name) in words or header_key(name) in keys:
            raise Refusal("duplicate-column", f"two columns are called {quoted(name)}", span, "rename one")
    headless = [index for index in others if not names[index] and any(row.cell(index) for row in glanced)]
    if undrawn or headless:
        shown = listed([*(names[index] for index in undrawn), *(f"column {index + 1}" for index in headless)])
        message = f"these columns are neither drawn nor published: {shown}"
        fixes = _renamings(header, used, undrawn)
        findings.report("undrawn-columns", message, span, *fixes, severity=Severity.NOTE)


def _renamings(header: Header, used: Columns, undrawn: list[int]) -> Iterator[str]:
    def renaming(role: Meaning, word: str, column: int | None = None) -> str:
        rival = f", in place of {quoted(header.names[used[role]])}" if role in used else ""
        mapping = "" if column is None else f", or {set_in_config(header, {role: column})}"
        return f"rename it `{word}`{rival}{mapping}"

    grouping = next((index for index in undrawn if could_group(header.names[index])), None)
    if grouping is not None:
        how = renaming(Role.GROUP, "group", grouping)
        yield f"for a container for each {quoted(header.names[grouping])}, {how}"
    only = undrawn[0] if len(undrawn) == 1 else None
    if is_edge_list(used):
        yield f"to show a column on the edges, {renaming(Role.LABEL, 'label', only)}"
    else:
        yield f"to show a column below the names, {renaming(Role.TITLE, 'job title', only)}"
