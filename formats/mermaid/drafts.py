"""A graph as far as it is read, with the statements that style it and the notes that stand beside it."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Final, NamedTuple

from formats.diagram import Direction, Edge, Graph, Head, Line, Node, Shape
from formats.findings import quoted
from formats.markup import Markup, to_text
from formats.mermaid.source import Refusal, Source
from formats.mermaid.statements import expect_end, read_accessible_text, read_appearance, read_names
from formats.mermaid.styling import Styling

_MAX_ID_CHARACTERS: Final = 60
_MAX_CLASSES: Final = 32


class Note(NamedTuple):
    label: Markup
    at: int
    target: str
    side: Direction | None = None  # LEFT or RIGHT, if the source asks for one


class Draft:
    """The `read_` methods take over after a statement's keyword, which starts at `at`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.graph = Graph()
        self.styling = Styling(source)
        self.edge_by_name: dict[str, Edge] = {}
        self.notes: list[Note] = []
        self._node_count = 0
        self.accessible_texts = {"acctitle": "", "accdescr": ""}
        self._referred_at: dict[str, int] = {}

    def count_node(self, at: int) -> None:
        self._node_count += 1
        if self._node_count > self.source.limits.nodes:
            raise self.source.too_many("nodes", "nodes", at)

    def add_edge(self, edge: Edge, at: int) -> None:
        if len(self.graph.edges) == self.source.limits.edges:
            raise self.source.too_many("links", "edges", at)
        self.graph.edges.append(edge)

    def add_note(self, note: Note) -> None:
        self.count_node(note.at)
        self.notes.append(note)

    def refer(self, name: str, at: int) -> None:
        """A statement that only has an effect if something, above or below, is called `name`."""
        self._referred_at.setdefault(name, at)

    def read_list(self, expected: str, example: str) -> tuple[list[str], int]:
        return read_names(self.source, expected, example)

    def read_accessible_text(self, at: int) -> None:
        keyword = self.source.text[at : self.source.position].lower()
        self.accessible_texts[keyword] = read_accessible_text(self.source, at)

    def read_class_definition(self, at: int) -> None:
        example = "classDef name fill:#eee,stroke:#333"
        names, _ = self.read_list("the name of a class", example)
        self.styling.define_classes(names, read_appearance(self.source, example))

    def read_class(self, at: int) -> None:
        example = "class a,b name"
        ids, ids_at = self.read_list("an id", example)
        names, names_at = self.read_list("the name of a class", example)
        expect_end(self.source, f"write it as `{example}`")
        if len(names) > _MAX_CLASSES:
            raise Refusal("too-large", f"this line gives over {_MAX_CLASSES} classes", names_at, "merge some")
        self.source.spend(at, len(ids) * len(names))
        for element_id in ids:
            self.refer(element_id, ids_at)
            for name in names:
                self.styling.add_class(element_id, name, names_at)

    def read_style(self, at: int) -> None:
        example = "style id fill:#eee,stroke:#333"
        ids, ids_at = self.read_list("an id", example)
        appearance = read_appearance(self.source, example)
        for element_id in ids:
            self.refer(element_id, ids_at)
            self.styling.add_style(element_id, appearance)

    def finish(self, example: str) -> Graph:
        """Requires: the nodes are in the graph, with their parents. `example` is a line that adds one."""
        graph, source = self.graph, self.source
        graph.description = "\n".join(filter(None, self.accessible_texts.values()))
        self.styling.apply(graph, self.edge_by_name)
        for name, at in self._referred_at.items():
            if not (name in graph.nodes or name in self.edge_by_name or source.passed_over.may_name(name)):
                message = f"this has no effect: nothing is called {quoted(name)}"
                fixes = source.spelling(name, graph.nodes) or ("correct the id, or remove the line",)
                source.doubt("no-effect", message, at, *fixes)
            if not graph.nodes:
                source.warn("no-nodes", "the diagram is empty", 0, f"add a line such as `{example}`")
        if self.notes:
            self._place_notes()
        return graph

    def _place_notes(self) -> None:
        """In their state's row, off the flow. If that runs sideways, left is above and right below."""
        graph = self.graph
        before: dict[str, list[Node]] = {}
        after: dict[str, list[Node]] = {}
        for note, note_id in zip(self.notes, _note_ids(self.notes), strict=True):
            target, span = graph.nodes[note.target], self.source.span(note.at)
            node = Node(id=note_id, span=span, label=note.label, parent=target.parent, shape=Shape.NOTE)
            (before if note.side is Direction.LEFT else after).setdefault(target.id, []).append(node)
            link = Edge(source=target.id, target=note_id, span=span, line=Line.DOTTED, head=Head.NONE)
            self.add_edge(link, note.at)
            graph.same_rows.append(
                (note_id, target.id) if note.side is Direction.LEFT else (target.id, note_id)
            )
        graph.nodes = {
            node.id: node
            for key, target in graph.nodes.items()
            for node in (*before.get(key, ()), target, *after.get(key, ()))
        }


def turn_round(edge: Edge) -> None:
    """The arrow points as before, but layout puts its other end first."""
    edge.source, edge.target, edge.tail, edge.head = edge.target, edge.source, edge.head, edge.tail
    edge.end_labels = edge.end_labels[::-1]


def _note_ids(notes: list[Note]) -> Iterator[str]:
    """From what a note is about, so that it may be reworded; and from its text only if that is not enough."""
    stems = [f"{note.target} {note.side or ''} note".replace("  ", " ") for note in notes]
    counts = Counter(stems)
    repeats: Counter[str] = Counter()
    for note, stem in zip(notes, stems, strict=True):
        words = re.findall(r"\w+", to_text(note.label)[:_MAX_ID_CHARACTERS]) if counts[stem] > 1 else []
        name = " ".join((stem, *words))
        repeats[name] += 1
        yield name if repeats[name] == 1 else f"{name} #{repeats[name]}"
