"""One page of a YAML diagram as a Graph."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, Final

from formats.diagnostics import Span, has_errors
from formats.diagram import PLAIN, Edge, Graph, Head, Line, Look, Node
from formats.findings import quoted
from formats.graphs import TextBudget, add_edge, add_node, nest
from formats.limits import DEFAULT_LIMITS
from formats.markup import from_text
from formats.structured import keys
from formats.structured.fields import Fields, is_null
from formats.structured.odd_names import oddity_of
from formats.structured.records import Chosen
from formats.structured.value_types import ARROW_PATTERN, NAME, TEXT, split_at_arrows
from formats.structured.values import Items, Map, Scalar, Value

_LOOK_FIELDS: Final = {
    "stroke_width": "stroke_width_px",
    "font_size": "font_size_px",
    "bold": "bold",
    "italic": "italic",
}
_COLOUR_FIELDS: Final = ("fill", "stroke", "text_colour")
_OUTLINES: Final[Mapping[Line, Chosen]] = {
    Line.SOLID: {"dashes_px": ()},
    Line.DASHED: {"dashes_px": (6, 4)},
    Line.DOTTED: {"dashes_px": (2, 3)},
    Line.THICK: {"stroke_width_px": 3},
    Line.INVISIBLE: {"stroke": "none"},
}
_EDGE_FIX: Final = "write `a -> b`, `a -> b: label` or `{from: a, to: b}`"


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
    styles = shared_styles | read_styles(page.get("styles"), fields)
    reader = _GraphReader(styles, fields, budget, makes_nodes="nodes" not in page and "lanes" not in page)
    reader.read_nodes(page.get("lanes"), "`lanes`", is_lane=True)
    reader.read_nodes(page.get("nodes"), "`nodes`")
    reader.read_edges(page.get("edges"))
    reader.read_parents()
    reader.read_rows(page.get("same_row"))
    graph = reader.graph
    if not graph.nodes and not has_errors(fields.diagnostics):
        fields.report("empty", "the diagram has no nodes", span, "list them under `nodes:`")
    graph.title, graph.description = page.get("title", ""), page.get("description", "")
    graph.direction, graph.arrangement = page.get("direction"), page.get("layout")
    graph.node_gap_px, graph.rank_gap_px = page.get("node_gap"), page.get("rank_gap")
    if theme := page.get("theme"):
        graph.theme, graph.theme_span = theme.text.lower(), theme.span
    return graph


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
        self._parents: list[tuple[Node, str, Scalar]] = []  # named by `parent` or `lane`
        self._edge_spans: dict[str, Span] = {}
        self._reported: set[tuple[str, str]] = set()
        self._knows_all_nodes = True  # if not, the mistake that hid some has been reported

    def read_nodes(
        self, value: Value | None, what: str, parent: str | None = None, is_lane: bool = False
    ) -> None:
        for name, written in self._named_nodes(value, what):
            if earlier := self.graph.nodes.get(name.text):
                first, second = sorted((earlier.span, name.span))
                message = f"a node called {quoted(name.text)} is already on line {first.line}"
                self._fields.report("duplicate-id", message, second, "give each node an id of its own")
                if first == second:  # an alias repeats its children too
                    continue
            node = self._node(name, self._styled(written), parent, is_lane)
            if not earlier:
                add_node(self.graph, node, DEFAULT_LIMITS)
                self._parents += [(node, key, written[key]) for key in ("lane", "parent") if key in written]
            self.read_nodes(written.get("children"), "`children`", name.text)

    def _named_nodes(self, value: Value | None, what: str) -> Iterator[tuple[Scalar, Chosen]]:
        fields = self._fields
        if isinstance(value, Map):
            for name, node in value.entries.items():
                key = Scalar(name, value.key_spans[name], is_plain=False)
                if NAME.read(fields, key, "an id"):
                    yield key, keys.NODE.read(fields, node) if isinstance(node, Map) else self._label(node)
                if isinstance(node, Map):  # a child without `children` has been reported as an unknown key
                    strays = (stray for stray, inner in node.entries.items() if isinstance(inner, Map))
                    self._reported.update(("node", stray) for stray in strays if stray not in keys.NODE.keys)
        elif isinstance(value, Items):
            for item in value.items:
                written = self._listed_node(item)
                if written.get("id"):
                    yield written["id"], written
                else:
                    self._knows_all_nodes = False
        elif value is not None and not is_null(value):
            fields.wrong_type(value, what, "a map or a list", "write `id: label` lines below it")
            self._knows_all_nodes = False

    def _listed_node(self, item: Value) -> Chosen:
        if not isinstance(item, Map):
            return {"id": NAME.read(self._fields, item, "an id")}
        if len(item.entries) == 1 and item.entries.keys().isdisjoint(keys.LISTED_NODE.keys):
            fix = "remove the `- ` in front of each node, or write `- {id: ..., label: ...}`"
            self._fields.report("missing-key", "a node in a list needs `id`", item.span, fix)
            return {}
        return keys.LISTED_NODE.read(self._fields, item)

    def _label(self, value: Value) -> Chosen:
        """The short form of a node or an edge."""
        if isinstance(value, Items):
            fix = "put a label with brackets in quotes, and nodes inside this one under `children:`"
            self._fields.wrong_type(value, "a label", "text", fix)
            self._knows_all_nodes = False
            return {}
        is_absent = isinstance(value, Scalar) and value.is_plain and value.text in ("", "~")
        return {} if is_absent else {"label": TEXT.read(self._fields, value, "a label")}

    def _node(self, name: Scalar, chosen: Chosen, parent: str | None, is_lane: bool) -> Node:
        self._budget.spend([chosen.get("icon", "")], name.span)
        return Node(
            id=name.text,
            span=name.span,
            label=from_text(chosen.get("label", name.text)),
            look=_look(chosen, _OUTLINES[chosen["line"]] if "line" in chosen else {}),
            parent=parent,
            is_container=is_lane or "children" in chosen,
            is_lane=is_lane,
            width_px=chosen.get("width"),
            height_px=chosen.get("height"),
            **_picked(chosen, "kind", "shape", "icon", "direction", "position"),
        )

    def _styled(self, written: Chosen) -> Chosen:
        """The element's own keys laid over those of its styles."""
        if "style" not in written:
            return written
        chosen: Chosen = {}
        raw = []
        for name in self._fields.texts(written["style"], "`style`"):
            if name.text in self._styles:
                chosen |= self._styles[name.text]
                raw.append(self._styles[name.text].get("style", ""))
            elif "=" in name.text or ";" in name.text:
                raw.append(name.text)
            else:
                fix = "define it under `styles:`, or end a raw draw.io style with `;`"
                self._report_unknown("style", name, self._styles, fix)
        self._budget.spend(raw, written["style"].span)
        entries = (entry.strip() for style in raw for entry in style.split(";"))
        return chosen | written | {"style": "".join(f"{entry};" for entry in entries if entry)}

    def read_parents(self) -> None:
        lanes = {node.id: node for node in self.graph.nodes.values() if node.is_lane}
        for node, key, name in self._parents:
            if key == "lane" and name.text not in lanes:
                self._report_unknown("lane", name, lanes, "add it to `lanes:`")
            elif node.is_lane or node.parent not in (None, name.text):
                place = "a lane" if node.is_lane else f"already inside {quoted(node.parent or '')}"
                self._fields.report(
                    "two-parents", f"{quoted(node.id)} is {place}", name.span, f"remove `{key}`"
                )
            elif self._exists(name):
                node.parent = name.text
        nest(self.graph, self._fields)

    def read_edges(self, value: Value | None) -> None:
        for item in [value] if isinstance(value, Map) else self._fields.items(value, "`edges`"):
            for source, target, written in self._edges_of(item, is_listed=item is not value):
                if self._makes_nodes:
                    source, target = self._implied(source), self._implied(target)
                add_edge(self.graph, self._edge(source, target, written), DEFAULT_LIMITS)
                for end in (source, target):
                    self._exists(end, subject=f"edge {source.text} -> {target.text}")
        nodes = self.graph.nodes
        self.graph.edges = [
            edge for edge in self.graph.edges if edge.source in nodes and edge.target in nodes
        ]

    def _implied(self, end: Scalar) -> Scalar:
        """The id of the node that an edge's end stands for, which is made at its first mention."""
        folded = " ".join(end.text.casefold().split())
        if folded not in self._made:
            self._made[folded] = add_node(
                self.graph, self._node(end, {}, None, is_lane=False), DEFAULT_LIMITS
            )
        node = self._made[folded]
        if node.id != end.text and self._is_new("spelling", end):
            message = f"{quoted(end.text)} is taken for {quoted(node.id)} on line {node.span.line}"
            fixes = (f"write {quoted(node.id)}", "if they are two nodes, list all nodes under `nodes:`")
            self._fields.warn("respelled", message, end.span, *fixes)
        return Scalar(node.id, end.span)

    def _edges_of(self, item: Value, is_listed: bool) -> Iterator[tuple[Scalar, Scalar, Chosen]]:
        fields = self._fields
        if isinstance(item, Scalar):
            ends, _, label = item.text.partition(": ")  # quoted whole, `a -> b: label` is one text
            if not re.search(ARROW_PATTERN, ends):
                ends, label = item.text, ""
            written = self._label(Scalar(label.strip(), item.span)) if label.strip() else {}
            yield from self._chain(Scalar(ends, item.span, item.is_plain), written)
        elif isinstance(item, Items):
            fields.wrong_type(item, "an edge", "text or a map", _EDGE_FIX)
        elif is_listed and _is_long_edge(item):
            written = keys.EDGE.read(fields, item)
            if "from" in written and "to" in written:
                yield written["from"], written["to"], self._styled(written)
        else:
            for text, value in item.entries.items():
                if text in keys.EDGE.keys:
                    message = f"`{text}` stands beside its edge"
                    fix = f"start each edge with `- `, and write `a -> b: {{{text}: ...}}`"
                    fields.report("bad-edge", message, item.key_spans[text], fix)
                    return
                written = (
                    keys.ARROW_EDGE.read(fields, value) if isinstance(value, Map) else self._label(value)
                )
                yield from self._chain(Scalar(text, item.key_spans[text]), self._styled(written))

    def _chain(self, text: Scalar, written: Chosen) -> Iterator[tuple[Scalar, Scalar, Chosen]]:
        ends, arrows = split_at_arrows(text)
        if not arrows or not all(end.text for end in ends):
            message = f"{quoted(text.text)} is not two ids with an arrow between them"
            self._fields.report("bad-edge", message, text.span, _EDGE_FIX)
            return
        for end in ends if self._makes_nodes else ():
            if (odd := oddity_of(end.text)) and self._is_new("name", end):
                message = f"{quoted(end.text)} would be one node, but looks like {odd.guess}"
                fixes = (odd.fix, "if it is one name, write `{from: ..., to: ...}` with the name in quotes")
                self._fields.report("odd-name", message, end.span, *fixes, severity=odd.severity)
        for left, arrow, right in zip(ends, arrows, ends[1:], strict=False):
            to_left, to_right = "<" in arrow, ">" in arrow
            if to_left == to_right:
                head = Head.ARROW if to_left else Head.NONE
                yield left, right, {"head": head, "tail": head} | written
            else:
                yield (left, right, written) if to_right else (right, left, written)

    def _edge(self, source: Scalar, target: Scalar, chosen: Chosen) -> Edge:
        texts = [chosen.get(key, "") for key in ("label", "style", "link", "tooltip")]
        self._budget.spend(chain(texts, *chosen.get("data", {}).items()), source.span)  # a chain repeats them
        name = chosen.get("id")
        if name and name.text in self._edge_spans:
            message = (
                f"an edge called {quoted(name.text)} is already on line {self._edge_spans[name.text].line}"
            )
            self._fields.report("duplicate-id", message, name.span, "give each edge an id of its own")
        elif name:
            self._edge_spans[name.text] = name.span
        return Edge(
            id=name and name.text,
            span=min(source.span, target.span),
            source=source.text,
            target=target.text,
            label=from_text(chosen.get("label", "")),
            look=_look({key: value for key, value in chosen.items() if key != "fill"}, {}),
            **_picked(chosen, "line", "head", "tail"),
        )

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

    def _container_of(self, node_id: str) -> str | None:
        """Lanes share their rows, so they do not count."""
        parent = self.graph.nodes[node_id].parent
        return None if parent is not None and self.graph.nodes[parent].is_lane else parent

    def _exists(self, name: Scalar, subject: str = "") -> bool:
        if name.text in self.graph.nodes:
            return True
        if self._knows_all_nodes:
            fix = "put a space after the colon" if ":" in name.text else "add it to `nodes:`"
            self._report_unknown("node", name, self.graph.nodes, fix, subject=subject)
        return False

    def _is_new(self, thing: str, name: Scalar) -> bool:
        """What was renamed, misspelt or forgotten is one mistake, however often it is used."""
        is_new = (thing, name.text) not in self._reported
        self._reported.add((thing, name.text))
        return is_new

    def _report_unknown(
        self, thing: str, name: Scalar, known: Mapping[str, object], *fixes: str, subject: str = ""
    ) -> None:
        if self._is_new(thing, name):
            message = f"no {thing} is called {quoted(name.text)}"
            odd = oddity_of(name.text) if thing == "node" and subject else None  # an edge's end
            fixes = (*([odd.fix] if odd else ()), *self._fields.spelling(name.text, known), *fixes)
            self._fields.report(f"unknown-{thing}", message, name.span, *fixes, subject=subject, known=known)


def _is_long_edge(item: Map) -> bool:
    """`a > b: label` is a bad arrow, rather than an edge that lacks `from` and `to`."""
    if any(re.search(ARROW_PATTERN, key) for key in item.entries):
        return False
    return len(item.entries) != 1 or item.entries.keys() <= keys.EDGE.keys.keys()


def _picked(chosen: Chosen, *names: str) -> dict[str, Any]:
    """The keys that have the same name in the model."""
    return {name: chosen[name] for name in (*names, "style", "link", "tooltip", "data") if name in chosen}


def _look(chosen: Chosen, outline: Chosen) -> Look:
    look = outline | {field: chosen[key] for key, field in _LOOK_FIELDS.items() if key in chosen}
    look |= {key: chosen[key][0] for key in _COLOUR_FIELDS if key in chosen}
    if "fill" in chosen and chosen["fill"][1] < 1:
        look["fill_opacity"] = chosen["fill"][1]
    return Look(**look) if look else PLAIN
