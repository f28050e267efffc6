"""Elements, boundaries and relations, and the text that the C4 model sets on each."""

from dataclasses import dataclass
from typing import Final, NamedTuple

from formats.diagram import Border, Direction, Edge, Graph, Head, Node, Shape, Tier
from formats.findings import quoted
from formats.markup import NO_TEXT, Markup
from formats.mermaid.drafts import Draft, turn_round
from formats.mermaid.source import Mistake, Source

_TITLE_LINE_CHARACTERS: Final = 44  # a boundary's title does not wrap by itself


class Sort(NamedTuple):
    """What an element or a boundary is."""

    name: str
    tier: Tier | None = None
    shape: Shape | None = None
    border: Border | None = None  # set for those that are drawn as a frame even when empty


@dataclass(slots=True)
class Item:
    node: Node
    sort: Sort
    name: Markup
    technology: Markup = NO_TEXT
    description: Markup = NO_TEXT
    is_external: bool = False
    instances: Markup = NO_TEXT


@dataclass(slots=True)
class Relation:
    edge: Edge
    at: int
    text: Markup
    technology: Markup = NO_TEXT
    description: Markup = NO_TEXT
    step: str = ""
    runs_back: bool = False  # its target is to come first in the flow, or in the row
    is_level: bool = False  # its ends are to share a row


class Model(Draft):
    def __init__(self, source: Source, is_dynamic: bool) -> None:
        super().__init__(source)
        self.is_dynamic = is_dynamic
        self.items: dict[str, Item] = {}
        self.relations: list[Relation] = []
        self._taken_sides: set[tuple[str, Direction]] = set()
        self._open: list[tuple[Item | None, int]] = []

    @property
    def holder(self) -> Node | None:
        return next((item.node for item, _ in reversed(self._open) if item), None)

    def add(self, item_id: str, sort: Sort, name: Markup, at: int) -> Item:
        self.count_node(at)
        node = Node(id=item_id, span=self.source.span(at), parent=self.holder.id if self.holder else None)
        self.items[item_id] = Item(node, sort, name)
        return self.items[item_id]

    def rename(self, old_id: str, new_id: str) -> None:
        self.items[new_id] = self.items.pop(old_id)
        self.items[new_id].node.id = new_id
        for item in self.items.values():
            if item.node.parent == old_id:
                item.node.parent = new_id

    def move_here(self, item: Item) -> None:
        """An element that is declared again. What holds others stays, or it could come to hold itself."""
        if not item.node.is_container:
            item.node.parent = self.holder.id if self.holder else None

    def relate(self, start: str, end: str, text: Markup, at: int) -> Relation:
        edge = Edge(source=start, target=end, span=self.source.span(at))
        self.add_edge(edge, at)
        self.relations.append(Relation(edge, at, text))
        return self.relations[-1]

    def open(self, item: Item | None, at: int) -> None:
        """None stands for one whose line is broken; its `}` is then no second mistake."""
        if len(self._open) == self.source.limits.nesting:
            raise self.source.too_deep(at)
        self._open.append((item, at))
        if item:
            item.node.is_container = True

    def open_if_line_does(self, at: int) -> None:
        if self.source.text[at : self.source.line_end(at)].rstrip().endswith("{"):
            self.open(None, at)

    def close(self, at: int) -> None:
        if not self._open:
            fix = "remove it, or add the `{` that it closes"
            raise Mistake("stray-end", "this `}` closes no boundary", at, fix)
        self._open.pop()

    def complete(self) -> Graph:
        for _, at in self._open:
            self.source.error("unclosed", "this boundary is not closed", at, "add `}` below its last line")
        holders = {item.node.parent for item in self.items.values()}
        for key, item in self.items.items():
            (_as_boundary if item.sort.border or key in holders else _as_element)(item)
            self.graph.nodes[key] = item.node
        self._report_unknown_ends()
        known = [each for each in self.relations if {each.edge.source, each.edge.target} <= self.items.keys()]
        for relation in known:
            self._draw(relation)
        self.graph.edges = [relation.edge for relation in known]
        return self.finish('Person(user, "User")')

    def _report_unknown_ends(self) -> None:
        unknown: dict[str, int] = {}
        for relation in self.relations:
            for name in (relation.edge.source, relation.edge.target):
                if name not in self.items and not self.source.passed_over.may_name(name):
                    unknown.setdefault(name, relation.at)
        for name, at in unknown.items():
            fixes = self.source.spelling(name, self.items)
            message = f"no element is called {quoted(name)}"
            self.source.error("unknown-node", message, at, *fixes or ["declare it, or correct the name"])

    def _draw(self, relation: Relation) -> None:
        edge = relation.edge
        text = f"{relation.step}: {relation.text}".removesuffix(": ") if relation.step else relation.text
        lines = (text and f"<b>{text}</b>", _bracketed(relation.technology), relation.description)
        edge.label = Markup("<br>".join(filter(None, lines)))
        if self.graph.direction not in (None, Direction.DOWN):
            return  # up and left would no longer be against and across the flow
        if relation.runs_back:
            turn_round(edge)
        left, right = self.graph.nodes[edge.source], self.graph.nodes[edge.target]
        sides = {(left.id, Direction.RIGHT), (right.id, Direction.LEFT)}
        # A row through several boundaries, or with two neighbours on one side, needs long detours.
        is_free = left is not right and left.parent == right.parent and self._taken_sides.isdisjoint(sides)
        if relation.is_level and is_free and not (left.is_container or right.is_container):
            self._taken_sides |= sides
            self.graph.same_rows.append((left.id, right.id))


def set_heads(edge: Edge, at_start: bool, at_end: bool) -> None:
    edge.tail, edge.head = (Head.ARROW if has_head else Head.NONE for has_head in (at_start, at_end))


def _bracketed(*parts: str) -> str:
    text = ": ".join(filter(None, parts))
    return text and f"[{text}]"


def _line(text: str, style: str) -> str:
    return text and f'<div style="{style}">{text}</div>'


def _as_element(item: Item) -> None:
    node, sort = item.node, item.sort
    node.is_container = False
    node.tier, node.shape = Tier.EXTERNAL if item.is_external else sort.tier, node.shape or sort.shape
    kind = f"External {sort.name}" if item.is_external else sort.name
    node.label = Markup(
        _line(item.name, "font-size:14px;font-weight:bold")
        + _line(_bracketed(kind, item.technology), "font-size:10px")
        + _line(item.description, "font-size:11px;margin-top:8px")
    )


def _as_boundary(item: Item) -> None:
    node, small = item.node, "font-size:10px;font-weight:normal"
    node.is_container, node.border, node.shape = True, item.sort.border or Border.DASHED, None
    kind = _bracketed(item.sort.name, item.technology) + (item.instances and f" x{item.instances}")
    node.label = Markup(
        item.name + _line(_broken(kind.lstrip()), small) + _line(_broken(item.description), small)
    )


def _broken(text: str) -> str:
    """With line breaks, unless the author has set some, or other markup."""
    if len(text) <= _TITLE_LINE_CHARACTERS or "<" in text:
        return text
    from textwrap import wrap

    return "<br>".join(wrap(text, _TITLE_LINE_CHARACTERS, break_long_words=False, break_on_hyphens=False))
