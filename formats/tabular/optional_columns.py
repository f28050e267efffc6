"""The group, kind, shape, icon, colour and link columns of a plain spreadsheet."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Final, TypeVar

from formats.colours import COLOUR_NAMES, parse_colour
from formats.diagnostics import Span
from formats.diagram import PLAIN, Edge, Graph, Kind, Look, Node, Shape
from formats.findings import Findings, quoted
from formats.graphs import add_node
from formats.markup import from_text, printable
from formats.tabular.columns import Role, letters_of
from formats.tabular.ids import short_id, unused_id
from formats.tabular.spellings import folded

Choice = TypeVar("Choice", bound=StrEnum)

_KINDS: Final = {kind.replace("_", ""): kind for kind in Kind}
_SHAPES: Final = {shape.replace("_", ""): shape for shape in Shape} | {
    "rectangle": Shape.BOX,
    "diamond": Shape.DECISION,
    "rhombus": Shape.DECISION,
    "cylinder": Shape.DATABASE,
    "oval": Shape.ELLIPSE,
    "parallelogram": Shape.LEAN_RIGHT,
}
# In the languages of the headers.
_COLOUR_WORDS: Final = {
    "red": "rot rouge rojo 红 红色 紅色 赤",
    "green": "grün vert verde 绿 绿色 綠色 緑",
    "blue": "blau bleu azul 蓝 蓝色 藍色 青",
    "yellow": "gelb jaune amarillo 黄 黄色 黃色",
    "orange": "naranja 橙色 オレンジ",
    "purple": "lila violett morado 紫 紫色",
    "pink": "rosa rose 粉色 粉红色 ピンク",
    "brown": "braun marron marrón 棕色 茶色",
    "grey": "grau gris 灰色 グレー",
    "black": "schwarz noir negro 黑 黑色 黒",
    "white": "weiss blanc blanco 白 白色",
}
_COLOUR_BY_WORD: Final = {
    folded(word): name for name, words in _COLOUR_WORDS.items() for word in words.split()
}


class OptionalColumns:
    def __init__(self, graph: Graph, findings: Findings) -> None:
        self._graph = graph
        self._findings = findings
        self._said: dict[str, dict[Role, tuple[str, Span]]] = {}  # by node id
        self._refused: set[tuple[Role, str]] = set()

    def describe_node(self, node: Node, role: Role, text: str, span: Span) -> None:
        """A node may be in many rows. The first that fills a column decides."""
        if not text:
            return
        first, first_span = self._said.setdefault(node.id, {}).setdefault(role, (text, span))
        if folded(first) != folded(text):
            message = f"{quoted(node.id)} keeps the {role} {quoted(first)} from line {first_span.line}"
            self._findings.warn("conflict", message, span, "write the same in both rows, or leave one empty")

    def describe_edge(self, edge: Edge, colour: str, link: str) -> None:
        if found := self._colour(colour, edge.span):
            edge.look = Look(stroke=found)
        edge.link = self._link(link, edge.span)

    def finish(self) -> None:
        """Apply what was said of the nodes. Groups come last, so that they take no node's id."""
        groups: dict[str, Node] = {}
        for node in list(self._graph.nodes.values()):
            said = (
                dict.fromkeys(Role, ("", node.span)) | self._said[node.id] if node.id in self._said else None
            )
            if said is None:
                continue
            node.kind = self._choice(Role.KIND, _KINDS, *said[Role.KIND])
            node.shape = self._choice(Role.SHAPE, _SHAPES, *said[Role.SHAPE])
            node.icon = printable(said[Role.ICON][0]) or None
            node.look = Look(fill=fill) if (fill := self._colour(*said[Role.COLOUR])) else PLAIN
            node.link = self._link(*said[Role.LINK])
            name, span = said[Role.GROUP]
            if name and folded(name) not in groups:
                group_id = unused_id(f"group {short_id(name)}", self._graph.nodes)
                group = Node(id=group_id, span=span, label=from_text(name), is_container=True)
                groups[folded(name)] = add_node(self._graph, group, self._findings.limits)
            node.parent = groups[folded(name)].id if name else None

    def _link(self, text: str, span: Span) -> str | None:
        """A spreadsheet links `www.example.com` to the web, and saves only that text."""
        if text[:4].lower() == "www.":
            text = f"https://{text}"
            self._findings.warn("bad-value", f"this link is taken for {quoted(text)}", span, "write it so")
        return self._findings.safe_link(text, span)

    def _choice(self, role: Role, choices: Mapping[str, Choice], text: str, span: Span) -> Choice | None:
        choice = choices.get(letters_of(text))
        if text and choice is None and self._is_new(role, text):
            fixes = self._findings.respelling(text, choices) or ("leave the cell empty",)
            self._findings.warn("bad-value", f"no {role} is called {quoted(text)}", span, *fixes)
        return choice

    def _colour(self, text: str, span: Span) -> str | None:
        if not text:
            return None
        colour = (
            parse_colour(_COLOUR_BY_WORD.get(folded(text), text))
            or parse_colour(text.replace(" ", ""))
            or parse_colour(f"#{text}" * (len(text) == 6))
        )
        if colour is None and self._is_new(Role.COLOUR, text):
            fixes = (
                *self._findings.spelling(text, COLOUR_NAMES),
                "write a CSS colour such as `teal` or `#0b7285`",
            )
            self._findings.warn("bad-value", f"{quoted(text)} is no colour", span, *fixes)
        return colour[0] if colour else None

    def _is_new(self, role: Role, text: str) -> bool:
        is_new = (role, text) not in self._refused
        self._refused.add((role, text))
        return is_new
