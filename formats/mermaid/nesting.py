"""Which subgraph holds what, by Mermaid's rule: the first to close that mentions it."""

from typing import NamedTuple

from formats.diagram import Node
from formats.findings import quoted
from formats.markup import to_text
from formats.mermaid.source import Source


class Block(NamedTuple):
    subgraph: Node
    at: int
    mentioned: set[str]


class Nesting:
    def __init__(self, source: Source) -> None:
        self.is_doubtful = False  # a line that was passed over may have opened or closed a subgraph
        self._source = source
        self._open: list[Block] = []
        self._closed: dict[str, Block] = {}
        self._outdented: list[Block] = []  # closed by an `end` further left, probably another's
        self._holder_by_id: dict[str, str] = {}

    @property
    def innermost(self) -> Block | None:
        return self._open[-1] if self._open else None

    def mention(self, node_id: str) -> None:
        if self._open:
            self._open[-1].mentioned.add(node_id)

    def open(self, subgraph: Node, at: int) -> None:
        if len(self._open) == self._source.limits.nesting:
            raise self._source.too_deep(at)
        self._open.append(Block(subgraph, at, set()))

    def close(self, at: int) -> None:
        if not self._open:
            if not self.is_doubtful:
                fix = "remove it, or add the `subgraph` line that it closes"
                self._source.error("stray-end", "this `end` closes no subgraph", at, fix)
            return
        block = self._open.pop()
        self.mention(block.subgraph.id)
        for node_id in block.mentioned - {block.subgraph.id}:
            self._holder_by_id.setdefault(node_id, block.subgraph.id)
        self._closed.setdefault(block.subgraph.id, block)
        if self._source.span(at).column < block.subgraph.span.column:
            self._outdented.append(block)

    def report_unclosed(self) -> None:
        for block in [] if self.is_doubtful else (self._outdented + self._open)[: len(self._open)]:
            message = f"the subgraph {quoted(to_text(block.subgraph.label))} is not closed"
            self._source.error("unclosed", message, block.at, "add `end` below its last line")

    def set_parents(self, nodes: dict[str, Node]) -> None:
        # Subgraphs can mention each other. The one that closed last holds the other.
        rank = {subgraph_id: index for index, subgraph_id in enumerate(self._closed)}
        held = [node for node in nodes.values() if node.id in self._holder_by_id]
        for node in sorted(held, key=lambda node: -rank[self._holder_by_id[node.id]]):
            holder = self._holder_by_id[node.id]
            if not node.is_container or node.id not in self._lineage(holder, nodes):
                node.parent = holder
        for subgraph_id in self._closed:
            self._lineage(subgraph_id, nodes)

    def _lineage(self, subgraph_id: str, nodes: dict[str, Node]) -> list[str]:
        lineage = [subgraph_id]
        while (parent := nodes[lineage[-1]].parent) is not None:
            if len(lineage) == self._source.limits.nesting:
                raise self._source.too_deep(self._closed[subgraph_id].at)
            lineage.append(parent)
        return lineage
