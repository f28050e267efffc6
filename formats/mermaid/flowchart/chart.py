"""The flowchart as far as it is read. References may point forward, so much is settled in `finish`."""

from collections.abc import Collection, Sequence

from formats.diagram import Edge, Graph, Node, Shape
from formats.findings import quoted
from formats.markup import NO_TEXT, Markup, from_text, printable, to_text
from formats.mermaid.entries import Entries
from formats.mermaid.flowchart.rewrites import collapse, name_by_text
from formats.mermaid.labels import Text, read_label
from formats.mermaid.links import Link
from formats.mermaid.nesting import Nesting
from formats.mermaid.source import Source
from formats.mermaid.styles import Appearance
from formats.mermaid.styling import Styling


class Chart:
    def __init__(self, source: Source, all_markdown: bool) -> None:
        self.graph = Graph()
        self.nesting = Nesting(source)
        self.styling = Styling(source)
        self.accessible_texts = {"accTitle": "", "accDescr": ""}
        self._source = source
        self._all_markdown = all_markdown
        self._edge_by_name: dict[str, Edge] = {}
        self._edge_counts: dict[tuple[str, str], int] = {}
        self._first_seen_at: dict[str, int] = {}
        self._labelled: set[str] = set()
        self._only_styled_at: dict[str, int] = {}
        self._clicks: list[tuple[str, str | None, str | None, int]] = []
        self._mentioned: list[str] = []  # known once all is read
        self._closed_count = 0
        self._unnamed: list[Node] = []
        self._unlabelled: set[str] = set()
        self._collapsed: set[str] = set()
        self._keys_seen: set[str] = set()

    def mention(self, node_id: str, at: int) -> Node:
        """A node in a chain, which the open subgraph may thereby hold."""
        self.nesting.mention(node_id)
        self._only_styled_at.pop(node_id, None)
        return self.graph.nodes.get(node_id) or self._add_node(node_id, at)

    def shape(self, node: Node, shape: Shape, label: Text) -> None:
        if not node.is_container:
            node.shape = shape
            self._unlabelled.discard(node.id)
            self.relabel(node, label)
        else:
            self._report_lost_label(node, self._read_label(label), label.at)

    def relabel(self, node: Node, label: Text) -> None:
        earlier, node.label = node.label, self._read_label(label)
        if self.has_own_label(node):
            self._report_lost_label(node, earlier, label.at)
        self._labelled.add(node.id)
        if (span := self._source.span(label.at)).line != node.span.line:
            node.span = span  # findings about a node are mostly about its label

    def has_own_label(self, node: Node) -> bool:
        return node.id in self._labelled

    def with_new_keys(self, entries: Entries, applied: Collection[str]) -> Entries:
        """A fact such as `owner` may stand on every node, and is remarked on once."""
        new = {key: entry for key, entry in entries.items() if key not in self._keys_seen}
        self._keys_seen.update(key for key in new if key not in applied)
        return new

    def set_unlabelled(self, node_id: str, is_unlabelled: bool) -> None:
        (self._unlabelled.add if is_unlabelled else self._unlabelled.discard)(node_id)

    def set_collapsed(self, node_id: str, is_collapsed: bool) -> None:
        (self._collapsed.add if is_collapsed else self._collapsed.discard)(node_id)

    def open_subgraph(self, name: str, title: Text, at: int) -> None:
        """`name` is empty for a subgraph that has only a title."""
        span, label = self._source.span(at), self._read_label(title)
        self.nesting.open(Node(id=printable(name), span=span, label=label, is_container=True), at)

    def close_subgraph(self, at: int) -> None:
        """A subgraph takes over a node of the same id. Opening one again only adds members."""
        if block := self.nesting.innermost:
            subgraph = block.subgraph
            if not subgraph.id:
                subgraph.id = f"subGraph{self._closed_count}"
                self._unnamed.append(subgraph)
            self._closed_count += 1
            self._only_styled_at.pop(subgraph.id, None)
            earlier = self.graph.nodes.get(subgraph.id) or self._add_node(subgraph.id, block.at)
            if earlier.is_container:
                self._report_lost_label(earlier, subgraph.label, block.at)
            else:
                self._report_lost_label(subgraph, earlier.label, block.at)
                self.graph.nodes[subgraph.id], subgraph.facts = subgraph, earlier.facts
                self._first_seen_at[subgraph.id] = min(block.at, self._first_seen_at[subgraph.id])
        self.nesting.close(at)

    def connect(self, sources: Sequence[str], targets: Sequence[str], link: Link) -> None:
        if len(self.graph.edges) + len(sources) * len(targets) > self._source.limits.edges:
            raise self._source.too_many("links", "edges", link.at)
        span = self._source.span(link.at)
        label = self._read_label(link.label) if link.label else NO_TEXT
        for start in sources:
            for end in targets:
                edge = Edge(source=start, target=end, span=span, label=label, line=link.line)
                edge.tail, edge.head, edge.min_ranks = link.tail, link.head, link.min_ranks
                if link.id and (start, end) == (sources[-1], targets[0]) and not self.edge_named(link.id):
                    edge.id = printable(link.id)
                # Mermaid gives every other link a name too, and skips the number 1.
                earlier = self._edge_counts.get((start, end), 0)
                self._edge_counts[start, end] = earlier + 1
                self._edge_by_name.setdefault(edge.id or f"L_{start}_{end}_{earlier and earlier + 1}", edge)
                self.graph.edges.append(edge)

    def edge_named(self, name: str) -> Edge | None:
        return self._edge_by_name.get(name)

    def style(self, element_id: str, appearance: Appearance, at: int) -> None:
        if element_id not in self.graph.nodes and not self.edge_named(element_id):
            self._add_node(element_id, at)
            self._only_styled_at[element_id] = at
        self.styling.add_style(element_id, appearance)

    def add_click(self, ids: Sequence[str], url: str | None, tooltip: str | None, at: int) -> None:
        self._clicks += ((node_id, url, tooltip, at) for node_id in ids)

    def finish(self) -> Graph:
        graph = self.graph
        graph.description = "\n".join(filter(None, self.accessible_texts.values()))
        self.nesting.report_unclosed()
        while self.nesting.innermost:
            self.close_subgraph(len(self._source.text))
        graph.nodes = dict(sorted(graph.nodes.items(), key=lambda item: self._first_seen_at[item[0]]))
        self.nesting.set_parents(graph.nodes)
        self._mentioned = [node_id for node_id in graph.nodes if node_id not in self._only_styled_at]
        self._apply_clicks()
        self.styling.apply(graph, self._edge_by_name)
        self._drop_labels_of_symbols()
        self._report_doubts()
        if self._collapsed:
            collapse(self._source, graph, self._collapsed)
        if self._unnamed:
            name_by_text(graph, self._unnamed)
        return graph

    def _add_node(self, node_id: str, at: int) -> Node:
        if len(self.graph.nodes) == self._source.limits.nodes:
            raise self._source.too_many("nodes", "nodes", at)
        node = Node(id=node_id, span=self._source.span(at), label=from_text(node_id), shape=Shape.BOX)
        self.graph.nodes[node_id] = node
        self._first_seen_at[node_id] = at
        return node

    def _read_label(self, text: Text) -> Markup:
        return read_label(self._source, text._replace(is_markdown=True) if self._all_markdown else text)

    def _report_lost_label(self, node: Node, lost: Markup, at: int) -> None:
        if lost != node.label and to_text(lost).strip() not in ("", node.id, to_text(node.label).strip()):
            message = (
                f"{quoted(node.id)} has two labels: as in Mermaid, {quoted(to_text(node.label))} is drawn "
                f"and {quoted(to_text(lost))} is not"
            )
            fixes = ("if they are two things, give each an id of its own", "or write the label only once")
            self._source.warn("two-labels", message, at, *fixes)

    def _apply_clicks(self) -> None:
        for node_id, url, tooltip, at in self._clicks:
            if node := self.graph.nodes.get(node_id):
                node.link, node.tooltip = url or node.link, tooltip or node.tooltip
            elif not self._source.passed_over.may_name(node_id):
                message = f"`click` has no effect: no node is called {quoted(node_id)}"
                self._source.warn("no-effect", message, at, self._id_fix(node_id))

    def _id_fix(self, node_id: str) -> str:
        fixes = self._source.spelling(node_id, self._mentioned)
        return fixes[0] if fixes else "correct the id, or remove the line"

    def _drop_labels_of_symbols(self) -> None:
        for node in self.graph.nodes.values():
            if node.id in self._unlabelled and not node.is_container:
                if self.has_own_label(node) and node.label:
                    message = "as in Mermaid, this shape shows no label; the label becomes its tooltip"
                    self._source.note("not-drawn", message, node.span)
                    node.tooltip = node.tooltip or to_text(node.label)
                node.label = NO_TEXT

    def _report_doubts(self) -> None:
        for node_id, at in self._only_styled_at.items():
            if not self._source.passed_over.may_name(node_id):
                message = f"{quoted(node_id)} is drawn as a node, though only `style` mentions it"
                self._source.warn("only-styled", message, at, self._id_fix(node_id))
        if not self.graph.nodes and not self._source.is_partial:
            self._source.warn("no-nodes", "the flowchart has no nodes", 0, "add a line such as `a --> b`")
