"""One page of a YAML diagram as a Graph."""

from collections.abc import Mapping
from functools import cached_property
from itertools import chain
from typing import Final

from formats.diagnostics import Span, has_errors
from formats.diagram import Edge, Graph, Line, Node
from formats.findings import quoted
from formats.graphs import TextBudget, add_edge, add_node, nest, refuse_past
from formats.markup import to_text
from formats.structured import keys
from formats.structured.edge_forms import EdgeForms
from formats.structured.elements import ELEMENT_CHARACTERS, apply_settings, make_edge, make_node
from formats.structured.fields import Fields, is_null
from formats.structured.node_forms import NodeForms, WrittenNode
from formats.structured.odd_names import oddity_of
from formats.structured.records import Chosen, Record
from formats.structured.value_types import NAME, TEXT
from formats.structured.values import Items, Map, Scalar, Value

_REPEATED_KEYS: Final = ("label", "style", "link", "tooltip")
_SHOWN: Final = 80  # characters of an id in a diagnostic's subject


def read_styles(value: Value | None, fields: Fields) -> dict[str, Chosen]:
    styles = {}
    for name, style in fields.mapping(value, "`styles`").entries.items():
        is_raw = isinstance(style, Scalar) and not is_null(style)
        styles[name] = (
            {"style": TEXT.read(fields, style, "a style")} if is_raw else keys.STYLE.read(fields, style)
        )
    return styles


def read_graph(
    page: Chosen, shared_styles: dict[str, Chosen], span: Span, fields: Fields, budget: TextBudget
) -> Graph:
    budget.spend((page.get("title", ""), page.get("description", ""), *shared_styles), span)
    for key, limit in (("nodes", fields.limits.nodes), ("edges", fields.limits.edges)):
        _refuse_long(page.get(key), limit, key)
    _refuse_many_nested(page.get("nodes"), fields.limits.nodes, set())
    styles = shared_styles | read_styles(page.get("styles"), fields)
    reader = _GraphReader(styles, fields, budget, makes_nodes="nodes" not in page and "lanes" not in page)
    for section in ("lanes", "nodes", "groups"):
        reader.read_nodes(page.get(section), section)
    reader.read_edges(page.get("edges"))
    reader.read_parents()
    reader.read_rows(page.get("same_row"))
    if "tours" in page:
        reader.read_tours(page["tours"])
    graph = reader.graph
    if not graph.nodes and not has_errors(fields.diagnostics):
        fields.report("empty", "the diagram has no nodes", span, "list them under `nodes:`")
    apply_settings(graph, page)
    return graph


def _refuse_long(value: Value | None, limit: int, key: str) -> None:
    """Before any item is read."""
    if isinstance(value, Map) and len(value.entries) > limit:
        refuse_past(len(value.entries), limit, key, list(value.key_spans.values())[limit], key)
    elif isinstance(value, Items) and len(value.items) > limit:
        refuse_past(len(value.items), limit, key, value.items[limit].span, key)


def _refuse_many_nested(nodes: Value | None, limit: int, ids: set[str]) -> None:
    """Counting is far quicker than reading. It sees only the usual forms, and reading finds the rest."""
    if isinstance(nodes, Map):
        named = list(nodes.entries.items())
    else:
        maps = [item for item in nodes.items if isinstance(item, Map)] if isinstance(nodes, Items) else []
        named = [(name.text, item) for item in maps if isinstance(name := item.get("id"), Scalar)]
    for node_id, node in named:
        ids.add(node_id)
        refuse_past(len(ids), limit, "nodes", node.span, "nodes")
        if isinstance(node, Map) and "children" in node.entries:
            _refuse_many_nested(node.entries["children"], limit, ids)


class _GraphReader:
    def __init__(
        self, styles: Mapping[str, Chosen], fields: Fields, budget: TextBudget, makes_nodes: bool
    ) -> None:
        self.graph = Graph()
        self._makes_nodes = makes_nodes  # from the ends of edges
        self._made: dict[str, Node] = {}  # by id, without letter case and spacing
        self._budget = budget
        self._styles = styles
        self._fields = fields
        self._forms = NodeForms(fields)
        self._parents: list[tuple[Node, str, Scalar]] = []  # named by `parent` or `lane`, or by `children`
        self._mentions: dict[str, str] = {}  # children that are only an id so far, with their sections
        self._edge_spans: dict[str, Span] = {}
        self._reported: set[tuple[str, str]] = set()

    def read_nodes(self, value: Value | None, section: str, parent: str | None = None) -> None:
        """`section` is the key of the page that they stand under."""
        what = "`children`" if parent else f"`{section}`"
        are_groups = section != "nodes" and parent is None
        for written in self._forms.read(value, what, are_groups):
            name, chosen = written.name, self._styled(written.chosen, keys.NODE_STYLE)
            self._budget.spend([chosen.get("icon", "")], name.span, ELEMENT_CHARACTERS)
            node = make_node(name.text, name.span, chosen)
            node.parent, node.is_lane = parent, are_groups and section == "lanes"
            node.is_container |= are_groups or "children" in chosen
            if self._add(node, written, section):
                self._parents += [(node, key, chosen[key]) for key in ("lane", "parent") if key in chosen]
            elif self.graph.nodes[node.id].span == node.span:  # an alias repeats its children too
                continue
            self.read_nodes(chosen.get("children"), section, name.text)

    def _add(self, node: Node, written: WrittenNode, section: str) -> bool:
        """False if the graph keeps an earlier node with this id."""
        earlier = self.graph.nodes.get(node.id)
        is_mention = written.is_bare and node.parent is not None
        if earlier is None:
            add_node(self.graph, node, self._fields.limits)
            if is_mention:
                self._mentions[node.id] = section
            return True
        if is_mention and earlier.parent is None:
            self._move(earlier, node, section)
        elif node.id in self._mentions and node.parent is None:
            self.graph.nodes[node.id] = node
            self._move(node, earlier, self._mentions.pop(node.id))
            return True
        else:
            first, second = sorted((earlier.span, node.span))
            message = f"a node called {quoted(node.id)} is already on line {first.line}"
            self._fields.report("duplicate-id", message, second, "give each node an id of its own")
        return False

    def _move(self, node: Node, mention: Node, section: str) -> None:
        """Into the container among whose children its id stands."""
        container = mention.parent or ""
        self._parents.append((node, "children", Scalar(container, mention.span)))
        if section == "nodes":
            message = f"{quoted(node.id)} is taken for the node on line {node.span.line}"
            fix = f"write that node here in full, or give it {quoted(f'parent: {container}')} instead"
            self._fields.warn("node-form", message, mention.span, fix)

    def _styled(self, written: Chosen, inline: Record) -> Chosen:
        """The element's own keys laid over those of its styles."""
        if "style" not in written:
            return written
        fields, style = self._fields, written["style"]
        if isinstance(style, Map):
            message = "the keys under `style` are taken for the element's own"
            fields.warn("other-word", message, style.span, "move them out of `style`")
            return inline.read(fields, style) | written | {"style": ""}
        chosen: Chosen = {}
        raw = []
        for name in fields.texts(style, "`style`"):
            if name.text in self._styles:
                chosen |= self._styles[name.text]
                raw.append(self._styles[name.text].get("style", ""))
            elif "=" in name.text or ";" in name.text:
                raw.append(name.text)
            elif name.text in tuple(Line):
                chosen["line"], mended = Line(name.text), f"`line: {name.text}`"
                fields.warn("other-word", f"the style is read as {mended}", name.span, f"write {mended}")
            else:
                fix = "define it under `styles:`, or end a raw draw.io style with `;`"
                self._report_unknown("style", name, self._styles, fix)
        self._budget.spend(raw, style.span)
        entries = (entry.strip() for text in raw for entry in text.split(";"))
        return chosen | written | {"style": "".join(f"{entry};" for entry in entries if entry)}

    def read_parents(self) -> None:
        lanes = {node.id: node for node in self.graph.nodes.values() if node.is_lane}
        for node, key, name in self._parents:
            if key == "lane" and name.text not in lanes:
                self._report_unknown("lane", name, lanes, "add it to `lanes:`")
            elif node.is_lane or node.parent not in (None, name.text):
                place = "a lane" if node.is_lane else f"already inside {quoted(node.parent or '')}"
                fix = "remove it from this list" if key == "children" else f"remove `{key}`"
                self._fields.report("two-parents", f"{quoted(node.id)} is {place}", name.span, fix)
            elif self._exists(name):
                node.parent = name.text
        nest(self.graph, self._fields)

    def read_edges(self, value: Value | None) -> None:
        nodes = self.graph.nodes
        self._made = {_folded(name): node for name, node in nodes.items()}
        for source, target, written, has_arrow in EdgeForms(self._fields, set(nodes)).read(value):
            if self._makes_nodes:
                source, target = self._implied(source, has_arrow), self._implied(target, has_arrow)
            edge = self._edge(source, target, self._styled(written, keys.EDGE_STYLE))
            add_edge(self.graph, edge, self._fields.limits)
            for end in (source, target):
                self._exists(end, subject=f"edge {source.text[:_SHOWN]} -> {target.text[:_SHOWN]}")
        self.graph.edges = [
            edge for edge in self.graph.edges if edge.source in nodes and edge.target in nodes
        ]

    def _implied(self, end: Scalar, has_arrow: bool) -> Scalar:
        """The id of the node that an edge's end stands for, which is made at its first mention."""
        if end.text in self.graph.nodes:
            return end
        if has_arrow and end.is_plain and (odd := oddity_of(end.text)) and self._is_new("name", end):
            message = f"{quoted(end.text)} would be one node, but looks like {odd.guess}"
            fixes = (odd.fix, "if it is one name, write `{from: ..., to: ...}` with the name in quotes")
            self._fields.report("odd-name", message, end.span, *fixes, severity=odd.severity)
        folded = _folded(end.text)
        if folded not in self._made:
            self._made[folded] = add_node(self.graph, make_node(end.text, end.span, {}), self._fields.limits)
        node = self._made[folded]
        if node.id != end.text and self._is_new("spelling", end):
            message = f"{quoted(end.text)} is taken for {quoted(node.id)} on line {node.span.line}"
            fixes = (f"write {quoted(node.id)}", "if they are two nodes, list all nodes under `nodes:`")
            self._fields.warn("respelled", message, end.span, *fixes)
        return Scalar(node.id, end.span)

    def _edge(self, source: Scalar, target: Scalar, chosen: Chosen) -> Edge:
        # A chain repeats its texts, and an alias a whole chain.
        texts = [source.text, target.text, *(chosen.get(key, "") for key in _REPEATED_KEYS)]
        self._budget.spend(chain(texts, *chosen.get("data", {}).items()), source.span, ELEMENT_CHARACTERS)
        name = chosen.get("id")
        if name and name.text in self._edge_spans:
            message = (
                f"an edge called {quoted(name.text)} is already on line {self._edge_spans[name.text].line}"
            )
            self._fields.report("duplicate-id", message, name.span, "give each edge an id of its own")
        elif name:
            self._edge_spans[name.text] = name.span
        return make_edge(source.text, target.text, min(source.span, target.span), chosen)

    def read_rows(self, value: Value | None) -> None:
        rows = self._fields.items(value, "`same_row`")
        if value is not None and rows and all(isinstance(row, Scalar) for row in rows):
            rows = [value]
        for row in rows:
            names = (NAME.read(self._fields, item, "an id") for item in self._fields.items(row, "a row"))
            members = {name.text: name for name in names if isinstance(name, Scalar) and self._exists(name)}
            places = [(name, self._container_of(text)) for text, name in members.items()]
            if stray := next((name for name, parent in places if parent != places[0][1]), None):
                message = f"{quoted(stray.text)} is not in the same container as {quoted(places[0][0].text)}"
                self._fields.report("not-siblings", message, stray.span, "list only nodes of one container")
            elif len(members) > 1:
                self.graph.same_rows.append(tuple(members))

    def read_tours(self, value: Value) -> None:
        from formats.structured.tours import TourReader  # most diagrams have none

        self.graph.tours = TourReader(self.graph, self._fields, self._budget, self._exists).read(value)

    def _container_of(self, node_id: str) -> str | None:
        """Lanes share their rows, so they do not count."""
        parent = self.graph.nodes[node_id].parent
        return None if parent is not None and self.graph.nodes[parent].is_lane else parent

    def _exists(self, name: Scalar, subject: str = "") -> bool:
        if name.text in self.graph.nodes:
            return True
        if self._forms.is_complete and name.text not in self._forms.strays:
            fix = "put a space after the colon" if ":" in name.text else "add it to `nodes:`"
            self._report_unknown("node", name, self.graph.nodes, fix, subject=subject)
        return False

    def _is_new(self, thing: str, name: Scalar) -> bool:
        """What was renamed, misspelt or forgotten is one mistake, however often it is used."""
        is_new = (thing, name.text) not in self._reported
        self._reported.add((thing, name.text))
        return is_new

    @cached_property
    def _ids_by_label(self) -> dict[str, str]:
        return {_folded(to_text(node.label)): node.id for node in reversed(self.graph.nodes.values())}

    def _report_unknown(
        self, thing: str, name: Scalar, known: Mapping[str, object], *fixes: str, subject: str = ""
    ) -> None:
        if self._is_new(thing, name):
            message = f"no {thing} is called {quoted(name.text)}"
            odd = oddity_of(name.text) if thing == "node" and subject else None  # an edge's end
            labelled = self._ids_by_label.get(_folded(name.text)) if thing == "node" else None
            meant = (
                [f"write its id, {quoted(labelled)}"] if labelled else self._fields.spelling(name.text, known)
            )
            fixes = (*([odd.fix] if odd else ()), *meant, *fixes)
            self._fields.report(f"unknown-{thing}", message, name.span, *fixes, subject=subject, known=known)


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
