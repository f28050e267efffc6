"""The states as far as they are read. What holds a state is known only at the end."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from formats.diagram import PLAIN, Border, Direction, Edge, Graph, Node, Shape
from formats.findings import quoted
from formats.markup import NO_TEXT, Markup, from_text, to_text
from formats.mermaid.drafts import Draft
from formats.mermaid.source import Mistake, Source
from formats.mermaid.statements import Click

TERMINAL: Final = "[*]"
_SHAPE_BY_TERMINAL: Final = {"start": Shape.JUNCTION, "end": Shape.STOP}


class Scope:
    """The page, the inside of a composite state, or one of its concurrent regions."""

    def __init__(self, owner: "State | None", at: int) -> None:
        self.owner = owner
        self.at = at
        self.direction: Direction | None = None
        self.terminals: dict[str, State] = {}


class State:
    def __init__(self, node: Node, home: Scope) -> None:
        self.node = node
        self.home = home
        self.descriptions: list[Markup] = []
        self.scopes: list[Scope] = []  # of a composite state


class Machine(Draft):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.open_scopes = [Scope(None, 0)]
        self.clicks: list[tuple[str, Click]] = []
        self._opened_at: list[int] = []
        self._outdented_at: list[int] = []  # closed by a `}` further left, probably another's
        self._states: list[State] = []
        self._by_name: dict[str, State] = {}
        self._ends: list[tuple[State, State]] = []  # of each edge

    def mention(self, name: str, at: int, terminal: str = "start") -> State:
        """As in Mermaid, a state lies in the last composite that mentions it. `terminal` is for `[*]`."""
        scope = self.open_scopes[-1]
        if name == TERMINAL:
            if terminal not in scope.terminals:
                scope.terminals[terminal] = self._add("", _SHAPE_BY_TERMINAL[terminal], at)
            return scope.terminals[terminal]
        if name not in self._by_name:
            self._by_name[name] = self._add(name, Shape.ROUNDED, at)
        state = self._by_name[name]
        if scope.owner and state.home is not scope and state not in self._lineage(scope):
            state.home = scope
        return state

    def connect(self, start: State, end: State, label: Markup, at: int) -> None:
        self.add_edge(Edge(source="", target="", span=self.source.span(at), label=label), at)
        self._ends.append((start, end))

    def open(self, state: State | None, at: int) -> None:
        """None stands for a state whose line is broken; its `}` is then no second mistake."""
        if len(self.open_scopes) > self.source.limits.nesting:
            raise self.source.too_deep(at)
        if state and not state.scopes:
            state.scopes.append(Scope(state, at))
        self.open_scopes.append(state.scopes[0] if state else self.open_scopes[-1])
        self._opened_at.append(at)

    def close(self, at: int) -> None:
        if not self._opened_at:
            raise Mistake("stray-end", "this `}` closes no state", at, "remove it, or add `state name {`")
        self.open_scopes.pop()
        opened_at = self._opened_at.pop()
        if self.source.span(at).column < self.source.span(opened_at).column:
            self._outdented_at.append(opened_at)

    def divide(self, at: int) -> None:
        if owner := self.open_scopes[-1].owner:
            self.count_node(at)
            owner.scopes.append(Scope(owner, at))
            self.open_scopes[-1] = owner.scopes[-1]
        elif not self._opened_at:
            fix = "put the regions between `state name {` and `}`"
            raise Mistake("syntax", "`--` divides only a composite state", at, fix)

    def complete(self) -> Graph:
        for at in (self._outdented_at + self._opened_at)[: len(self._opened_at)]:
            self.source.error("unclosed", "this state is not closed", at, "add `}` below its last line")
        members: defaultdict[Scope, list[State]] = defaultdict(list)
        for state in self._states:
            members[state.home].append(state)
        page = self.open_scopes[0]
        self.graph.direction = page.direction
        self._fill(page, None, members, 0)
        for edge, (start, end) in zip(self.graph.edges, self._ends, strict=True):
            edge.source, edge.target = start.node.id, end.node.id
        for name, click in self.clicks:
            if node := self.graph.nodes.get(name):
                node.link, node.tooltip = click.url or node.link, click.tooltip or node.tooltip
        graph = self.finish("[*] --> Idle")
        for node in graph.nodes.values():
            if node.shape in _SHAPE_BY_TERMINAL.values():
                node.look = PLAIN  # the class `default` would hollow it out
        return graph

    def _add(self, name: str, shape: Shape, at: int) -> State:
        self.count_node(at)
        self._states.append(
            State(Node(id=name, span=self.source.span(at), shape=shape), self.open_scopes[-1])
        )
        return self._states[-1]

    def _lineage(self, scope: Scope) -> Iterator[State]:
        at = scope.at
        for _ in range(self.source.limits.nesting + 1):
            if not scope.owner:
                return
            yield scope.owner
            scope = scope.owner.home
        raise self.source.too_deep(at)

    def _fill(self, scope: Scope, parent: str | None, members: dict[Scope, list[State]], depth: int) -> None:
        if depth > self.source.limits.nesting:
            raise self.source.too_deep(scope.at)
        for terminal, state in scope.terminals.items():
            state.node.id = f"{parent or TERMINAL} {terminal}"  # no name has a space
        for state in members[scope]:
            node = state.node
            node.parent = parent
            self.graph.nodes[node.id] = node
            self._label(state)
            filled = [inner for inner in state.scopes if members[inner]]
            for empty in (inner for inner in state.scopes if state.scopes[1:] and not members[inner]):
                fix = "add states to it, or remove a `--`"
                self.source.warn("no-effect", "this region is empty, and is not drawn", empty.at, fix)
            if filled:
                node.is_container, node.border, node.shape = True, Border.STATE, None
            if filled[1:]:
                self._fill_regions(node, filled, members, depth + 2)
            elif filled:
                node.direction = filled[0].direction
                self._fill(filled[0], node.id, members, depth + 1)

    def _fill_regions(
        self, composite: Node, scopes: list[Scope], members: dict[Scope, list[State]], depth: int
    ) -> None:
        """Regions that run one way are lanes with a line between them. Others each get a frame."""
        directions = {scope.direction for scope in scopes} - {None}
        are_lanes = len(directions) < 2
        composite.direction = next(iter(directions), None) if are_lanes else None
        for scope in scopes:
            names = (state.node.id for state in members[scope] if state.node.id)
            region = Node(id=f"{next(names, composite.id)} region", span=self.source.span(scope.at))
            while region.id in self.graph.nodes:
                region.id += "'"
            region.parent, region.is_container, region.is_lane = composite.id, True, are_lanes
            if are_lanes:
                region.border = Border.NONE if scope is scopes[0] else Border.DIVIDER
            else:
                region.border, region.direction = Border.DASHED, scope.direction
            self.graph.nodes[region.id] = region
            self._fill(scope, region.id, members, depth)

    def _label(self, state: State) -> None:
        node, lines = state.node, state.descriptions
        if node.shape is not Shape.ROUNDED and not state.scopes:
            if lines:
                message = "as in Mermaid, this symbol shows no text; the description becomes its tooltip"
                self.source.note("not-drawn", message, node.span)
                node.tooltip = "\n".join(map(to_text, lines))
            node.label = NO_TEXT
        elif not lines[1:]:
            node.label = lines[0] if lines else from_text(node.id)
        elif state.scopes:
            message = f"the composite state {quoted(node.id)} is drawn with all its descriptions"
            self.source.repair("label", message, node.span, "give it one description at most")
            node.label = Markup("<br>".join(lines))
        else:
            node.label = Markup(f"<b>{lines[0]}</b><hr>{'<br>'.join(lines[1:])}")
