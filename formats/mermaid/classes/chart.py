"""The class diagram as far as it is read. Headings, namespaces and notes are settled at the end."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Final

from formats.diagram import Direction, Edge, Head, Line, Node, Record, RecordKind, Row, Shape
from formats.markup import NO_TEXT, Markup, from_text, to_text
from formats.mermaid.classes.members import annotation_in, read_member
from formats.mermaid.drafts import turn_round
from formats.mermaid.labels import Text, read_label
from formats.mermaid.records.chart import Chart
from formats.mermaid.records.texts import heading, with_generics
from formats.mermaid.source import Source

_KINDS: Final = {
    "interface": RecordKind.INTERFACE,
    **dict.fromkeys(("enumeration", "enum"), RecordKind.ENUMERATION),
}
_NOTE_ID_CHARACTERS: Final = 40


@dataclass(slots=True)
class Class:
    node: Node
    generic: Markup = NO_TEXT
    namespace: str | None = None
    annotations: list[Markup] = field(default_factory=list)
    attributes: list[Row] = field(default_factory=list)
    methods: list[Row] = field(default_factory=list)


class ClassChart(Chart):
    """No class's name holds a backtick, so the ids of the other nodes have one where they could clash."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.classes: dict[str, Class] = {}
        self._namespaces: dict[str, Node] = {}  # by full name
        self._declared_in: dict[str, str | None] = {}  # the others are only part of a dotted name
        self._notes: list[tuple[Node, str | None, str | None, int]] = []
        self._repeats: Counter[str] = Counter()

    def mention(self, name: str, generic: str, at: int) -> Class:
        if name not in self.classes:
            label = read_label(self.source, Text(name, at))
            self.classes[name] = Class(self.add(Node(id=name, span=self.source.span(at), label=label), at))
        known = self.classes[name]
        if generic and not known.generic:
            known.generic = read_label(self.source, Text(with_generics(generic), at))
        return known

    def annotate(self, owner: Class, written: str, at: int) -> None:
        owner.annotations.append(read_label(self.source, Text(written, at)))

    def add_member(self, owner: Class, line: str, at: int) -> None:
        if (annotation := annotation_in(line)) is not None:
            self.annotate(owner, annotation, at)
        elif line:
            row, is_method = read_member(self.source, line, at)
            self.add_row(owner.methods if is_method else owner.attributes, row, at)

    def add_lollipop(self, name: str, owner: str, at: int) -> Node:
        """As in Mermaid, each relation has an interface of its own."""
        node = Node(id=self._fresh_id(f"{owner}`{name}"), span=self.source.span(at), shape=Shape.TEXT)
        node.label = read_label(self.source, Text(name, at))
        return self.add(node, at)

    def write_note(self, label: Markup, target: str | None, namespace: str | None, at: int) -> None:
        about = f"for {target}" if target else " ".join(to_text(label).split())[:_NOTE_ID_CHARACTERS]
        node = Node(
            id=self._fresh_id(f"note`{about}"), span=self.source.span(at), label=label, shape=Shape.NOTE
        )
        self._notes.append((self.add(node, at), target, namespace, at))

    def declare_namespace(self, name: str, outer: str | None, label: Markup, at: int) -> str:
        """Gives the full name, each dot of which is a level."""
        name = f"{outer}.{name}" if outer else name
        parts = name.split(".")
        if len(parts) > self.source.limits.nesting:
            raise self.source.too_deep(at)
        for depth, part in enumerate(parts, 1):
            if (path := ".".join(parts[:depth])) not in self._namespaces:
                node = Node(
                    id=f"{path}`", span=self.source.span(at), label=from_text(part), is_container=True
                )
                self._namespaces[path] = self.add(node, at)
        self._declared_in.setdefault(name, outer)
        self._namespaces[name].label = label or self._namespaces[name].label
        return name

    def settle(self, *, is_nested: bool, hides_empty: bool) -> None:
        self._settle_namespaces(is_nested)
        for known in self.classes.values():
            node = known.node
            kinds = (_KINDS.get(annotation.lower()) for annotation in known.annotations)
            node.record = Record(next(filter(None, kinds), RecordKind.CLASS))
            if known.attributes or known.methods or not hides_empty:
                node.record.compartments = [known.attributes, known.methods]
            name = node.label + known.generic
            is_abstract = any(annotation.lower() == "abstract" for annotation in known.annotations)
            node.label = heading(known.annotations, f"<i>{name}</i>" if is_abstract else name)
            node.parent = self._id_of(known.namespace)
        self._put_parents_on_top()
        for node, target, namespace, at in self._notes:
            node.parent = self._id_of(namespace)
            if target in self.classes:
                edge = Edge(source=node.id, target=target, span=node.span, line=Line.DOTTED, head=Head.NONE)
                self.add_edge(edge, at)
            elif target:
                self.refer(target, at)

    def _settle_namespaces(self, is_nested: bool) -> None:
        for path, node in self._namespaces.items():
            del self.graph.nodes[node.id]
            node.id = node.id if path in self.classes else path
            if is_nested:
                node.parent = self._id_of(path.rpartition(".")[0])
            else:
                node.label, node.parent = from_text(path), self._id_of(self._declared_in.get(path))
        shown = [node for path, node in self._namespaces.items() if is_nested or path in self._declared_in]
        nodes = sorted([*shown, *self.graph.nodes.values()], key=lambda node: node.span)
        self.graph.nodes = {node.id: node for node in nodes}

    def _id_of(self, namespace: str | None) -> str | None:
        return self._namespaces[namespace].id if namespace else None

    def _put_parents_on_top(self) -> None:
        """Layout sets an edge's source first. Sideways there is no top, and the written order holds."""
        direction = self.graph.direction or Direction.DOWN
        for edge in self.graph.edges if direction in (Direction.DOWN, Direction.UP) else ():
            upper, lower = (edge.tail, edge.head) if direction is Direction.DOWN else (edge.head, edge.tail)
            if lower is Head.HOLLOW_TRIANGLE and upper is not Head.HOLLOW_TRIANGLE:
                turn_round(edge)

    def _fresh_id(self, wanted: str) -> str:
        self._repeats[wanted] += 1
        return wanted if self._repeats[wanted] == 1 else f"{wanted}`{self._repeats[wanted]}"
