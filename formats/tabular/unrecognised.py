"""What to say of a table whose header drawd does not know."""

from collections.abc import Sequence
from itertools import permutations, product
from typing import Final

from formats.diagnostics import Span, is_slip
from formats.findings import quoted
from formats.tabular.columns import (
    MANAGER_ROLES,
    Meaning,
    Role,
    is_edge_list,
    is_hierarchy,
    letters_of,
    meaning_of,
)
from formats.tabular.mapping import config_entry, find_senses
from formats.tabular.rows import Header, Row, first_rows
from formats.tabular.spellings import folded

HEADER_FIX: Final = "name the columns `from` and `to`, or `name` and `manager`"

_NO_HEADER: Final = (
    "this is no diagram: it has no header of an edge list or a hierarchy, and no draw.io directives"
)
_MAX_COMPARED_COLUMNS: Final = 30
_NEEDED_WORDS: Final = (("from", "to", "source", "target"), ("name", "manager", "parent", "reports to"))


class NoDiagram(Exception):
    """The table holds data of some other sort. The arguments are a message, a span and fixes."""


def set_in_config(header: Header, columns: dict[Meaning, int]) -> str:
    entry = config_entry({meaning: header.names[index] for meaning, index in columns.items()})
    return f"set {entry} in watch_config.yaml"


def unknown_header(
    lines: Sequence[str], headers: list[Header], mapping: Sequence[tuple[str, str]]
) -> NoDiagram:
    """Its fixes hold the likeliest mappings, the better one first. `headers` are all that were tried."""
    if not headers:
        return NoDiagram("this is no diagram: the file is empty", Span(1), "start with the line `from,to`")
    header = _likeliest(headers)
    named = [index for index, name in enumerate(header.names) if name][:_MAX_COMPARED_COLUMNS]
    if len({letters_of(header.names[index]) or header.names[index] for index in named}) < 2:
        fix = "put a comma, a semicolon or a tab between the columns, and no quotes around a whole row"
        return NoDiagram(_NO_HEADER, Span(header.line), HEADER_FIX, fix)
    known = find_senses(header.names, mapping).columns
    cells = _Cells(first_rows(lines, header), named)
    start, end = sorted(cells.best_pair(None, None))
    if Role.FROM in known or Role.TO in known:
        start, end = cells.best_pair(known.get(Role.FROM), known.get(Role.TO))
    manager = next((known[role] for role in MANAGER_ROLES if role in known), None)
    key, above = cells.best_pair(None, manager)
    tree: dict[Meaning, int] = {Role.ID if key == known.get(Role.ID) else Role.NAME: key, Role.MANAGER: above}
    fixes = [
        f"if each row is an edge, {set_in_config(header, {Role.FROM: start, Role.TO: end})}",
        f"if each row names the one above it, {set_in_config(header, tree)}",
    ]
    if manager is not None or cells.is_tree(key, above):
        fixes.reverse()
    fixes[:0] = _spelling_fixes(header, named, mapping)
    return NoDiagram(_NO_HEADER, Span(header.line), *fixes, f"or, in a header, {HEADER_FIX}")


def _spelling_fixes(header: Header, named: list[int], mapping: Sequence[tuple[str, str]]) -> list[str]:
    """For a header that is a slip or two away from a known one."""
    known = find_senses(header.names, mapping).columns
    for words in _NEEDED_WORDS:
        names = list(header.names)
        changes: dict[Meaning | None, str] = {}
        for word, index in product(words, named):
            is_open = meaning_of(word) not in {*known, *changes} and names[index] == header.names[index]
            if is_open and is_slip(letters_of(names[index]), letters_of(word)):
                changes[meaning_of(word)] = f"`{word}` in place of {quoted(names[index])}"
                names[index] = word
        columns = find_senses(names, mapping).columns
        if changes and (is_edge_list(columns) or is_hierarchy(columns)):
            return [f"write {' and '.join(changes.values())}"]
    return []


def _likeliest(headers: list[Header]) -> Header:
    """Titles and remarks fill fewer cells than the header does, and no row fills more."""
    return max(headers, key=lambda header: (not header.is_remark, sum(map(bool, header.names))))


class _Cells:
    """The first cells of some columns."""

    def __init__(self, rows: list[Row], columns: list[int]) -> None:
        self._cells = {column: [folded(row.cell(column)) for row in rows] for column in columns}
        # Amounts and dates repeat by chance.
        self._has_words = {
            column: any(map(str.isalpha, "".join(cell[:20] for cell in cells)))
            for column, cells in self._cells.items()
        }

    def best_pair(self, keys: int | None, references: int | None) -> tuple[int, int]:
        """Two columns, of which the second most often names cells of the first. Either may be given."""
        pairs = list(permutations(self._cells, 2))
        fitting = [pair for pair in pairs if keys in (None, pair[0]) and references in (None, pair[1])]
        return max(fitting or pairs, key=self._fit)

    def is_tree(self, keys: int, references: int) -> bool:
        names, above = self._cells[keys], self._cells[references]
        return len(set(names)) == len(names) and "" in above and self._found(keys, references) > 0

    def _fit(self, pair: tuple[int, int]) -> tuple[bool, bool, int, int]:
        words = sum(self._has_words[column] for column in pair)
        return self.is_tree(*pair), words == 2, self._found(*pair), words

    def _found(self, keys: int, references: int) -> int:
        names = set(self._cells[keys]) - {""}
        rows = zip(self._cells[keys], self._cells[references], strict=True)
        return sum(reference in names and reference != own for own, reference in rows)
