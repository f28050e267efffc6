"""Columns that are not published, such as `owner`, as facts for architecture rules."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Final

from formats.diagram import Graph, Node
from formats.tabular.columns import Role
from formats.tabular.rows import Row

_PREFIXED: Final = r"(?is)(from|source|to|target|group)[\s_.-]++(.+)"
_SUBJECT_BY_PREFIX: Final[Mapping[str, Role]] = {"to": Role.TO, "target": Role.TO, "group": Role.GROUP}


class RowFacts:
    """A row's cells are held as one text until no limit can be passed, as an export has millions."""

    def __init__(self) -> None:
        self._columns: list[tuple[Role, str]] = []  # whom each is about, and the fact's name
        self._cells: dict[int, str] = {}  # by line
        self._subjects: list[tuple[int, Node | None, Node | None]] = []

    def gather(
        self, rows: Iterable[Row], names: Mapping[int, str], subjects: Container[Role] = ()
    ) -> Iterator[Row]:
        """Pass the rows on. A header may start with the word for one of `subjects`, as `to owner` does."""
        self._columns = [_subject_and_fact(name, subjects) for name in names.values()]
        width = max(names, default=-1) + 1
        for row in rows:
            if names:
                cells = row.cells + [""] * (width - len(row.cells))
                self._cells[row.line] = "\0".join(map(cells.__getitem__, names))
            yield row

    def assign(self, row: Row, own: Node | None, target: Node | None = None) -> None:
        if row.line in self._cells:
            self._subjects.append((row.line, own or target, target))

    def attach(self, graph: Graph) -> None:
        """Rows that differ give a fact several values."""
        values: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for line, own, target in self._subjects if graph.nodes else ():
            group = graph.nodes.get(own.parent or "") if own else None
            subjects = {Role.FROM: own, Role.TO: target, Role.GROUP: group}
            for (subject, name), text in zip(self._columns, self._cells[line].split("\0"), strict=True):
                if text and (node := subjects[subject]) and node.facts.setdefault(name, text) != text:
                    values[node.id, name][text] = None
        for (node_id, name), others in values.items():
            facts = graph.nodes[node_id].facts
            facts[name] = ", ".join((facts[name], *others))


def _subject_and_fact(name: str, subjects: Container[Role]) -> tuple[Role, str]:
    found = re.fullmatch(_PREFIXED, name)
    subject = _SUBJECT_BY_PREFIX.get(found[1].lower(), Role.FROM) if found else None
    return (subject, found[2]) if found and subject and subject in subjects else (Role.FROM, name)
