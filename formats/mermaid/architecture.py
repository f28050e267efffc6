"""Mermaid architecture diagrams: services in groups, and edges that name the sides they use."""

import re
from collections.abc import Callable, Mapping
from typing import Final, NamedTuple

from formats.diagram import Edge, Emblem, Glyph, Graph, Head, Node, Shape
from formats.findings import quoted
from formats.markup import NO_TEXT, Markup, from_text
from formats.mermaid.config import Config
from formats.mermaid.drafts import Draft
from formats.mermaid.labels import Text, from_string, plain_text, read_label
from formats.mermaid.planned import finish_planned
from formats.mermaid.source import Mistake, Source
from formats.mermaid.statements import (
    ACCESSIBLE_KEYWORD,
    BLANK,
    expect,
    expect_end,
    read_each,
)
from formats.plans import Alignment, Bearing, Compass

_SIDES: Final = "TRBL"
_RESERVED: Final = ("group", "service", "junction", "in", "align", "title", "row", "column", *_SIDES)
_ID: Final = r"\w++(?:-++\w++)*+"
_STRING: Final = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_KEYWORD: Final = re.compile(
    rf"(?:group|service|junction|align|title)(?!\S)(?!{BLANK}*+:[TRBL]\b)|{ACCESSIBLE_KEYWORD}"
)
_ICON: Final = re.compile(rf"{BLANK}*+\(([\w:/-]++)\)")
_TEXT_ICON: Final = re.compile(rf"{BLANK}*+({_STRING})")
_LABEL: Final = re.compile(rf"{BLANK}*+\[({_STRING}|[^\[\]\n]++)\]")
_PARENT: Final = re.compile(rf"{BLANK}*+in{BLANK}++({_ID})")
_END: Final = rf"{BLANK}*+({_ID}){BLANK}*+(\{{group\}})?"
_SIDE: Final = rf"{BLANK}*+(?i:([TRBL]))\b"
_HEAD: Final = re.compile(rf"{BLANK}*+[<>]")
_EDGE_EXAMPLE: Final = "a:R --> L:b"


class _Name(NamedTuple):
    text: str
    at: int


class _End(NamedTuple):
    name: _Name
    side: int
    is_on_group: bool


def read_architecture(source: Source, config: Config) -> Graph:
    """Read from just after the word `architecture`."""
    reader = _Reader(source, all_markdown=config.word("markdownAlwaysOn", "architecture") != "false")
    read_each(source, reader.read_statement, (";",))
    plan = reader.plan()
    return finish_planned(source, config, reader.finish("service a(server)[Text]"), plan, "architecture")


class _Reader(Draft):
    def __init__(self, source: Source, all_markdown: bool) -> None:
        super().__init__(source)
        self._all_markdown = all_markdown
        self._parents: dict[str, _Name] = {}
        self._edges: list[tuple[Edge, _End, _End]] = []
        self._alignments: list[tuple[bool, list[_Name]]] = []
        self._unknown: set[str] = set()

    def read_statement(self, at: int) -> None:
        keyword = self.source.take(_KEYWORD)
        _RULES[keyword[0] if keyword else ""](self, at)

    def plan(self) -> Compass:
        """Names may be used before they are declared."""
        for name, parent in self._parents.items():
            self._nest(self.graph.nodes[name], parent)
        for name, parent in self._parents.items():
            if len(self._lineage(name)) > self.source.limits.nesting + 1:
                raise self.source.too_deep(parent.at)
        bearings = [bearing for each in self._edges if (bearing := self._connect(*each))]
        self.graph.edges = [edge for edge in self.graph.edges if edge.source]
        alignments = (
            Alignment(is_row, tuple(name.text for name in names if self._service(name)))
            for is_row, names in self._alignments
        )
        badged = (node.id for node in self.graph.nodes.values() if node.is_container and node.emblem)
        return Compass(tuple(bearings), tuple(alignments), tuple(badged))

    def read_group(self, at: int) -> None:
        example = "group id(cloud)[Title] in other"
        node = self._declare(at, example)
        node.is_container = True
        node.emblem = self._read_icon(node)
        self._read_rest(node, example)

    def read_service(self, at: int) -> None:
        example = "service id(server)[Title] in group"
        node = self._declare(at, example)
        text = self.source.take(_TEXT_ICON)
        node.emblem = Emblem(text=self._label(text)) if text else self._read_icon(node) or Emblem()
        self._read_rest(node, example)

    def read_junction(self, at: int) -> None:
        node = self._declare(at, "junction id in group")
        node.shape = Shape.JUNCTION
        self._read_parent(node, "junction id in group")

    def read_alignment(self, _at: int) -> None:
        source, example = self.source, "align row a b"
        way = expect(source, rf"{BLANK}++(row|column)\b", "`row` or `column`", example)
        listed = expect(source, rf"(?:{BLANK}++{_ID}){{2,}}+", "two or more services", example)
        expect_end(source, f"write it as `{example}`")
        names: dict[str, _Name] = {}
        for found in re.compile(_ID).finditer(source.text, *listed.span()):
            source.spend(found.start())
            if found[0] in names:
                source.error("duplicate", f"{quoted(found[0])} is listed twice", found.start(), "remove one")
            names[found[0]] = _Name(found[0], found.start())
        self._alignments.append((way[1] == "row", list(names.values())))

    def read_title(self, _at: int) -> None:
        self.graph.title = plain_text(expect(self.source, r"(?:(?!%%).)*+", "a title", "title Text")[0])

    def read_edge(self, at: int) -> None:
        source = self.source
        start = expect(source, _END, "a service, a group or an edge", _EDGE_EXAMPLE)
        expect(source, rf"{BLANK}*+:", "`:` and a side", _EDGE_EXAMPLE)
        source_side = self._read_side()
        edge = Edge(span=source.span(at), source="", target="")
        edge.tail = Head.ARROW if source.take(_HEAD) else Head.NONE
        expect(source, rf"{BLANK}*+-", "`--`", _EDGE_EXAMPLE)
        edge.label = self._label(source.take(_LABEL))
        expect(source, rf"{BLANK}*+-", "`-`", "a:R -[text]- L:b" if edge.label else _EDGE_EXAMPLE)
        edge.head = Head.ARROW if source.take(_HEAD) else Head.NONE
        target_side = self._read_side()
        expect(source, rf"{BLANK}*+:", "`:` and a service", _EDGE_EXAMPLE)
        stop = expect(source, _END, "a service", _EDGE_EXAMPLE)
        expect_end(source, "write one edge on each line")
        self.add_edge(edge, at)
        self._edges.append((edge, _end(start, source_side), _end(stop, target_side)))

    def _read_side(self) -> int:
        found = expect(self.source, _SIDE, "a side: `L`, `R`, `T` or `B`", _EDGE_EXAMPLE)
        side = found[1].upper()
        if side != found[1]:
            self.source.repair(
                "letter-case", f"`{found[1]}` is read as `{side}`", found.start(1), f"write `{side}`"
            )
        return _SIDES.index(side)

    def _declare(self, at: int, example: str) -> Node:
        found = expect(self.source, rf"{BLANK}++({_ID})", "an id", example)
        if found[1] in _RESERVED:
            self.source.repair_keyword(found[1], found.start(1))
        if earlier := self.graph.nodes.get(found[1]):
            message = f"{quoted(found[1])} is declared on line {earlier.span.line} already"
            raise Mistake("duplicate", message, found.start(1), "give each its own id")
        self.count_node(at)
        node = self.graph.nodes[found[1]] = Node(id=found[1], span=self.source.span(at))
        return node

    def _read_icon(self, node: Node) -> Emblem | None:
        found = self.source.take(_ICON)
        if not found:
            return None
        name = found[1].removeprefix("mermaid-architecture:")
        if name == "blank" or name in tuple(Glyph):
            return Emblem() if name == "blank" else Emblem(Glyph(name))
        node.icon = name
        return Emblem(text=from_text(re.split("[:/]", name)[-1]))

    def _read_rest(self, node: Node, example: str) -> None:
        node.label = self._label(self.source.take(_LABEL))
        self._read_parent(node, example)

    def _read_parent(self, node: Node, example: str) -> None:
        if found := self.source.take(_PARENT):
            self._parents[node.id] = _Name(found[1], found.start(1))
        expect_end(self.source, f"write it as `{example}`")

    def _label(self, found: re.Match[str] | None) -> Markup:
        if not found:
            return NO_TEXT
        written = found[1].strip()
        text = Text(written, found.start(1))
        if len(written) > 1 and written[0] == written[-1] in "\"'":
            text = from_string(re.sub(r"""\\(["'])""", r"\1", written[1:-1]), found.start(1))
        return read_label(self.source, text._replace(is_markdown=text.is_markdown or self._all_markdown))

    def _known(self, name: _Name) -> Node | None:
        nodes = self.graph.nodes
        if name.text not in nodes and name.text not in self._unknown:
            self._unknown.add(name.text)
            fixes = self.source.spelling(name.text, nodes)
            message = f"nothing is called {quoted(name.text)}"
            self.source.error("unknown-node", message, name.at, *fixes or ["declare it"])
        return nodes.get(name.text)

    def _service(self, name: _Name) -> Node | None:
        node = self._known(name)
        if node and node.is_container:
            fix = "name a service in it; for an edge that ends on the group, write `service{group}`"
            self.source.error("not-a-service", f"{quoted(name.text)} is a group", name.at, fix)
            return None
        return node

    def _lineage(self, name: str) -> list[str]:
        """A node, then its groups from the inside out; cut off past the limit."""
        names = [name]
        while (parent := self.graph.nodes[names[-1]].parent) and len(names) <= self.source.limits.nesting + 1:
            names.append(parent)
        return names

    def _nest(self, node: Node, name: _Name) -> None:
        parent = self._known(name)
        if parent and not parent.is_container:
            self.source.error("nesting", f"{quoted(parent.id)} is no group", name.at, "name a group")
        elif parent and node.id in self._lineage(parent.id):
            message = f"{quoted(node.id)} would be inside itself"
            self.source.error("nesting", message, name.at, "name another group")
        elif parent:
            node.parent = parent.id

    def _connect(self, edge: Edge, start: _End, stop: _End) -> Bearing | None:
        source, target = self._service(start.name), self._service(stop.name)
        if not (source and target):
            return None
        edge.source, edge.target = self._anchor(start, source, target), self._anchor(stop, target, source)
        return Bearing(source.id, start.side, target.id, stop.side)

    def _anchor(self, end: _End, node: Node, other: Node) -> str:
        """What an edge is attached to."""
        if not end.is_on_group:
            return node.id
        if node.parent and node.parent not in self._lineage(other.id):
            return node.parent
        reason = "its group holds the other end too" if node.parent else "it is in no group"
        message = f"`{{group}}` has no effect on {quoted(node.id)}, as {reason}"
        self.source.warn("no-effect", message, end.name.at, "remove `{group}`")
        return node.id


def _end(found: re.Match[str], side: int) -> _End:
    return _End(_Name(found[1], found.start(1)), side, bool(found[2]))


_RULES: Final[Mapping[str, Callable[[_Reader, int], None]]] = {
    "": _Reader.read_edge,
    "group": _Reader.read_group,
    "service": _Reader.read_service,
    "junction": _Reader.read_junction,
    "align": _Reader.read_alignment,
    "title": _Reader.read_title,
    "accTitle": _Reader.read_accessible_text,
    "accDescr": _Reader.read_accessible_text,
}
