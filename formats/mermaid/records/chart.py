"""A diagram of records as far as it is read, and the statements that its three types write alike."""

import re
from collections.abc import Callable, Iterable
from typing import Final

from formats.diagram import Edge, Graph, Node, Row
from formats.limits import MAX_EDGES, MAX_NODES, MAX_ROWS
from formats.mermaid.config import Config
from formats.mermaid.preamble import second_diagram
from formats.mermaid.source import Refusal, Source, quoted
from formats.mermaid.statements import (
    BLANK,
    expect,
    expect_end,
    read_accessible_text,
    read_appearance,
    read_direction_word,
)
from formats.mermaid.styling import Styling

Rule = Callable[[int], None]
"""Reads what follows a keyword, given where that starts."""

CLASS_SUFFIX: Final = rf"{BLANK}*+:::{BLANK}*+([\w-]++(?:,{BLANK}*+[\w-]++)*+)"
_LISTED: Final = r'"[^"\n]*+"|`[^`\n]*+`|[^\s,;"`]++'
_LIST: Final = rf"{BLANK}++((?:{_LISTED})(?:{BLANK}*+,{BLANK}*+(?:{_LISTED}))*+)"


class Chart:
    def __init__(self, source: Source, noun: str) -> None:
        """`noun` is what the diagram's nodes are called."""
        self.source, self.graph, self.styling = source, Graph(), Styling(source)
        self.rules: dict[str, Rule] = {  # by keyword, in lower case
            "direction": self._read_direction,
            "acctitle": self._read_accessible_text,
            "accdescr": self._read_accessible_text,
            "classdef": self._read_class_definition,
            "style": self._read_style,
            "class": self._read_class_assignment,
        }
        self._noun = noun
        self._row_count = 0
        self._accessible_texts: dict[str, str] = {}
        self._referred_at: dict[str, int] = {}

    def add(self, node: Node, at: int) -> Node:
        if len(self.graph.nodes) >= MAX_NODES:
            raise _too_many(MAX_NODES, "nodes", at)
        self.graph.nodes[node.id] = node
        return node

    def connect(self, edge: Edge, at: int) -> None:
        if len(self.graph.edges) >= MAX_EDGES:
            raise _too_many(MAX_EDGES, "relations", at)
        self.graph.edges.append(edge)

    def add_row(self, rows: list[Row], row: Row, at: int) -> None:
        self._row_count += 1
        if self._row_count > MAX_ROWS:
            raise _too_many(MAX_ROWS, "members and attributes", at)
        rows.append(row)

    def refer(self, node_id: str, at: int) -> None:
        """A mention that makes no node, and so is reported if nothing else does."""
        self._referred_at.setdefault(node_id, at)

    def give_classes(self, ids: Iterable[str], names: list[str], at: int) -> None:
        for node_id in ids:
            self.refer(node_id, at)
            for name in names:
                self.styling.add_class(node_id, name, at)

    def read_class_suffix(self, node_id: str) -> bool:
        """`:::a,b`, if it is there."""
        if found := self.source.take(re.compile(CLASS_SUFFIX)):
            self.give_classes([node_id], found[1].replace(",", " ").split(), found.start(1))
        return found is not None

    def read_list(self, expected: str, example: str) -> list[str]:
        found = expect(self.source, _LIST, expected, example)
        return [name.strip('"`') for name in re.findall(_LISTED, found[1])]

    def refuse_second_header(self, at: int) -> None:
        raise second_diagram(at)

    def finish(self, config: Config, section: str) -> Graph:
        graph = self.graph
        texts = (self._accessible_texts.get(keyword) for keyword in ("acctitle", "accdescr"))
        graph.description = "\n".join(filter(None, texts))
        self.styling.apply(graph, {})
        if not self.source.is_partial:
            self._report_doubts()
        config.apply(graph, section)
        return graph

    def _report_doubts(self) -> None:
        for node_id, at in self._referred_at.items():
            if node_id not in self.graph.nodes:
                message = f"this has no effect: no {self._noun} is called {quoted(node_id)}"
                self.source.warn("no-effect", message, at, f"correct the name, or define the {self._noun}")
        if not self.graph.nodes:
            self.source.warn("no-nodes", f"the diagram has no {self._noun}", 0, "add one below the header")

    def _read_direction(self, at: int) -> None:
        self.graph.direction = read_direction_word(self.source)
        expect_end(self.source, "write it as `direction LR`")

    def _read_accessible_text(self, at: int) -> None:
        keyword = self.source.text[at : self.source.position].lower()
        self._accessible_texts[keyword] = read_accessible_text(self.source, at)

    def _read_class_definition(self, at: int) -> None:
        example = "classDef name fill:#eee,stroke:#333"
        names = self.read_list("the name of a style class", example)
        self.styling.define_classes(names, read_appearance(self.source, example))

    def _read_style(self, at: int) -> None:
        example = "style Name fill:#eee,stroke:#333"
        ids = self.read_list("a name", example)
        appearance = read_appearance(self.source, example)
        for node_id in ids:
            self.refer(node_id, at)
            self.styling.add_style(node_id, appearance)

    def _read_class_assignment(self, at: int) -> None:
        example = "class A,B name"
        ids, names = self.read_list("a name", example), self.read_list("the name of a style class", example)
        expect_end(self.source, f"write it as `{example}`")
        self.give_classes(ids, names, at)


def _too_many(limit: int, what: str, at: int) -> Refusal:
    return Refusal("too-large", f"the diagram has over {limit:,} {what}", at, "split it")
