"""Actors, use cases and boundaries as far as they are read. A name may be used before it is declared."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Final

from formats.diagram import Border, Direction, Edge, Graph, Head, Kind, Line, Node, Shape
from formats.findings import quoted
from formats.markup import NO_TEXT, Markup, from_text, printable, to_text
from formats.mermaid.drafts import Draft, turn_round
from formats.mermaid.entries import Entries
from formats.mermaid.flowchart.metadata import apply_to_edge
from formats.mermaid.source import Mistake, Source


class Part(StrEnum):
    ACTOR = "an actor"
    USE_CASE = "a use case"
    BOUNDARY = "a boundary"
    TABLE = "a table"


EXTEND: Final = "«extend»"
_FLAG: Final = ("true", "false")
_SHAPE_BY_FIGURE: Final = {"normal": Shape.ACTOR, "hollow": Shape.BUST, "awesome": Shape.BUST}
_BORDER_BY_TYPE: Final = {"rect": Border.SOLID, "package": Border.PACKAGE}
# The keys of `@{ … }`, and the values that each takes; none for any text.
_SETTINGS: Final[dict[Part, dict[str, tuple[str, ...]]]] = {
    Part.ACTOR: {"type": tuple(_SHAPE_BY_FIGURE), "icon": (), "business": _FLAG},
    Part.USE_CASE: {"business": _FLAG},
    Part.BOUNDARY: {"type": tuple(_BORDER_BY_TYPE)},
    Part.TABLE: {},
}


@dataclass(slots=True)
class Member:
    node: Node
    part: Part | None = None  # None while it is only named, which makes it a use case
    stereotype: Markup = NO_TEXT
    entries: Entries = field(default_factory=dict)


class Cast(Draft):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.graph.direction = Direction.RIGHT
        self.open_boundaries: list[tuple[Member | None, int]] = []  # None: its line is broken
        self.settings: list[tuple[str, Entries]] = []  # from statements of their own
        self._members: dict[str, Member] = {}

    def mention(self, name: str, at: int) -> Member:
        if name not in self._members:
            self.count_node(at)
            self._members[name] = Member(Node(id=name, span=self.source.span(at)))
        return self._members[name]

    def declare(self, member: Member, part: Part, at: int) -> None:
        node = member.node
        if member.part not in (None, part):
            message = f"{quoted(node.id)} is {member.part} already, so it cannot be {part}"
            raise Mistake("duplicate", message, at, "give each an id of its own")
        member.part = part

    def relabel(self, member: Member, label: Markup, at: int) -> None:
        if member.node.label not in (NO_TEXT, label):
            message = f"{quoted(member.node.id)} has the label {quoted(to_text(member.node.label))} already"
            raise Mistake("duplicate", message, at, "give each an id of its own", "or write the label once")
        member.node.label = label

    def house(self, member: Member, at: int) -> None:
        """Put it into the boundary that is open."""
        boundary = self.open_boundaries[-1][0] if self.open_boundaries else None
        if not boundary or member.part is Part.BOUNDARY:
            return
        if member.node.parent not in (None, boundary.node.id):
            message = (
                f"{quoted(member.node.id)} is in the boundary {quoted(member.node.parent or '')} already"
            )
            raise Mistake("duplicate", message, at, "name it in one boundary only")
        member.node.parent = boundary.node.id

    def complete(self) -> Graph:
        source = self.source
        for _, at in self.open_boundaries:
            source.error("unclosed", "this boundary is not closed", at, "add `end` below its last line")
        for name, entries in self.settings:
            if edge := self.edge_by_name.get(name):
                apply_to_edge(source, edge, entries)
            elif name in self._members:
                self._members[name].entries |= entries
        for member in self._members.values():
            self._dress(member, member.part or Part.USE_CASE)
            self.graph.nodes[member.node.id] = member.node
        for edge in self.graph.edges:
            self._orient(edge)
        self._send_supporters_across()
        for note in () if source.is_partial else self.notes:
            if note.target not in self._members:
                message = f"no actor or use case is called {quoted(note.target)}"
                source.error("unknown-node", message, note.at, "declare it, or correct the name")
        self.notes = [note for note in self.notes if note.target in self._members]
        return self.finish("actor User")

    def _orient(self, edge: Edge) -> None:
        """What extends or refines a use case comes after it in the flow; an actor's heirs stand beside it."""
        are_actors = all(self._members[end].part is Part.ACTOR for end in (edge.source, edge.target))
        if edge.head is Head.HOLLOW_TRIANGLE and are_actors:
            self.graph.same_rows.append((edge.target, edge.source))
        elif edge.head is Head.HOLLOW_TRIANGLE or (edge.line is Line.DASHED and edge.label == EXTEND):
            turn_round(edge)

    def _send_supporters_across(self) -> None:
        """An actor who only joins in others' use cases stands on their far side, where no lines cross."""
        edges_by_actor: dict[str, list[Edge]] = {
            name: [] for name, member in self._members.items() if member.part is Part.ACTOR
        }
        for edge in self.graph.edges:
            for end in {edge.source, edge.target} & edges_by_actor.keys():
                edges_by_actor[end].append(edge)
        served: set[str] = set()
        for edges in edges_by_actor.values():
            targets = {edge.target for edge in edges}
            if len(targets) > 1 and targets <= served:
                for edge in edges:
                    turn_round(edge)
            else:
                served |= targets - edges_by_actor.keys()

    def _dress(self, member: Member, part: Part) -> None:
        node, chosen = member.node, self._valid_settings(member.entries, part)
        stereotypes = ("business" if chosen.get("business") == "true" else "", member.stereotype)
        lines = (*(f"«{name}»" for name in stereotypes if name), node.label or from_text(node.id))
        node.label = Markup("<br>".join(lines))
        if part is Part.BOUNDARY:
            node.is_container, node.border = True, _BORDER_BY_TYPE[chosen.get("type", "rect")]
            node.parent = None
        elif part is Part.ACTOR:
            node.kind, node.shape = Kind.PERSON, _SHAPE_BY_FIGURE[chosen.get("type", "normal")]
            if "icon" in chosen:
                node.icon, node.shape = printable(chosen["icon"]), Shape.BUST
        else:
            node.shape = node.shape or Shape.ELLIPSE

    def _valid_settings(self, entries: Entries, part: Part) -> dict[str, str]:
        known, chosen = _SETTINGS[part], {}
        for key, entry in entries.items():
            if key not in known:
                fix = f"use {', '.join(map(quoted, known))}" if known else "remove it"
                self.source.warn("bad-setting", f"{part} has no {quoted(key)}", entry.span, fix)
            elif known[key] and entry.text not in known[key]:
                fix = f"use one of {', '.join(known[key])}"
                self.source.warn("bad-setting", f"{quoted(entry.text)} is no `{key}`", entry.span, fix)
            else:
                chosen[key] = entry.text
        return chosen
