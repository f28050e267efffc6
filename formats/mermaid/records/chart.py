"""A diagram of records as far as it is read, and the statements that its three types write alike."""

import re
from collections.abc import Callable, Iterable
from typing import Final

from formats.diagram import Graph, Node, Row
from formats.mermaid.config import Config
from formats.mermaid.drafts import Draft
from formats.mermaid.source import STATEMENT_MARKS, Source
from formats.mermaid.statements import BLANK, expect, expect_end, read_direction_word
from formats.mermaid.wrapping import second_diagram

Rule = Callable[[int], None]
"""Reads what follows a keyword, given where that starts."""

_CLASS_SUFFIX: Final = rf"{BLANK}*+:::{BLANK}*+([\w-]++(?:,{BLANK}*+[\w-]++)*+)"
_LISTED: Final = r'"[^"\n]*+"|`[^`\n]*+`|[^\s,;"`]++'
_LIST: Final = rf"{BLANK}++((?:{_LISTED})(?:{BLANK}*+,{BLANK}*+(?:{_LISTED}))*+)"


class Chart(Draft):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.rules: dict[str, Rule] = {  # by keyword, in lower case
            "direction": self._read_direction,
            "acctitle": self.read_accessible_text,
            "accdescr": self.read_accessible_text,
            "classdef": self.read_class_definition,
            "style": self.read_style,
            "class": self.read_class,
        }
        self._row_count = 0

    def add(self, node: Node, at: int) -> Node:
        self.count_node(at)
        self.graph.nodes[node.id] = node
        return node

    def add_row(self, rows: list[Row], row: Row, at: int) -> None:
        self._row_count += 1
        if self._row_count > self.source.limits.rows:
            raise self.source.too_many("rows", "rows", at)
        rows.append(row)

    def give_classes(self, ids: Iterable[str], names: list[str], at: int) -> None:
        for node_id in ids:
            self.source.spend(at, len(names))
            self.refer(node_id, at)
            for name in names:
                self.styling.add_class(node_id, name, at)

    def read_class_suffix(self, node_id: str) -> bool:
        """`:::a,b`, if it is there."""
        if found := self.source.take(re.compile(_CLASS_SUFFIX)):
            self.give_classes([node_id], found[1].replace(",", " ").split(), found.start(1))
        return found is not None

    def read_list(self, expected: str, example: str) -> tuple[list[str], int]:
        """A name may stand in quotes or backticks."""
        found = expect(self.source, _LIST, expected, example)
        self.source.spend(found.start(1), found[1].count(",") * STATEMENT_MARKS)
        return [name.strip('"`') for name in re.findall(_LISTED, found[1])], found.start(1)

    def refuse_second_header(self, at: int) -> None:
        raise second_diagram(at)

    def complete(self, config: Config, section: str, example: str) -> Graph:
        config.apply(self.finish(example), section)
        return self.graph

    def _read_direction(self, at: int) -> None:
        self.graph.direction = read_direction_word(self.source)
        expect_end(self.source, "write it as `direction LR`")
