"""What a page says about each of its nodes, and where it leaves a gap."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Final, NamedTuple, TypeVar

from converter.rules.kinds import is_joint, is_text, kinds_of, kinds_within
from converter.rules.model import KINDS
from converter.rules.words import is_slip, word_of
from formats.diagram import Graph, Kind, Line, Node
from formats.markup import to_text

State = TypeVar("State")

KIND: Final = "kind"
OWN_FIELDS: Final = ("label", "link", "tooltip")  # never handed down

_WORD_LISTS: Final = ("class", "tags")
_DEFAULT_CLASS: Final = "node"  # Mermaid's, and no slip for `note`
_PLACEHOLDERS: Final = frozenset(
    {"~", "?", "??", "???", "...", "…", "–", "—", "null", "none", "n/a", "tbd", "todo", "unknown", "value"}
)


class Fact(NamedTuple):
    values: tuple[str, ...]  # as written
    giver: Node  # the node itself, or a container around it


class Gap(NamedTuple):
    """A fact that a rule needs and cannot have."""

    node: Node
    field: str
    written: str = ""  # what stands in its place
    meant: str = ""  # what that seems to be a slip for


class Facts:
    """`vocabulary` has the words that the rules use, which are taken for neither slips nor placeholders."""

    def __init__(self, graph: Graph, vocabulary: Iterable[str]) -> None:
        self.nodes = graph.nodes
        self.word_of = cache(word_of)
        self._is_slip = cache(is_slip)
        self._vocabulary = {*map(word_of, vocabulary), *OWN_FIELDS, *_WORD_LISTS, KIND, _DEFAULT_CLASS}
        self._outermost_first = list(_outermost_first(graph))
        self._stated = {node.id: self._statements(node) for node in graph.nodes.values()}
        self._by_field: dict[str, dict[str, Fact | Gap | None]] = {}
        self._kind_gaps: dict[str, Gap | None] = {}
        self.kinds = self.hand_down(self._kinds_of, frozenset[str]())
        self.holders = {node.parent for node in graph.nodes.values() if node.parent is not None}
        visible = [edge for edge in graph.edges if edge.line is not Line.INVISIBLE]
        ends = {end for edge in visible for end in (edge.source, edge.target)}
        notes = {node.id for node in graph.nodes.values() if self._is_note(node, ends)}
        self.edges = [edge for edge in visible if edge.source not in notes and edge.target not in notes]
        self.joints = {node.id for node in graph.nodes.values() if is_joint(node) and not self.kinds[node.id]}
        # All that rules are about: components and containers.
        self.things = [
            node for node in graph.nodes.values() if node.id not in notes and node.id not in self.joints
        ]

    def hand_down(self, step: Callable[[Node, State], State], outside: State) -> dict[str, State]:
        """A state for each node, made from that of its container."""
        states: dict[str, State] = {}
        for node in self._outermost_first:
            states[node.id] = step(node, outside if node.parent is None else states[node.parent])
        return states

    def around(self, node: Node) -> Iterator[Node]:
        """Its containers, from the innermost."""
        while node.parent is not None:
            node = self.nodes[node.parent]
            yield node

    def find(self, node: Node, field: str) -> Fact | Gap:
        """What the node says itself, or else the nearest container."""
        word = self.word_of(field)
        if word == KIND:
            return self.kind_gap(node) or Fact(tuple(sorted(self.kinds[node.id])), node)
        if word in OWN_FIELDS:
            return self.own(node, field) or Gap(node, field)
        if word not in self._by_field:
            self._by_field[word] = self.hand_down(lambda each, outer: self.own(each, field) or outer, None)
        return self._by_field[word][node.id] or Gap(node, field)

    def own(self, node: Node, field: str) -> Fact | Gap | None:
        """None if the node is silent about it."""
        word, stated = self.word_of(field), self._stated[node.id]
        if word in OWN_FIELDS:
            text = {"label": to_text(node.label), "link": node.link, "tooltip": node.tooltip}[word] or ""
            return Fact((text.strip(),), node) if text.strip() else None
        if word not in stated:
            slips = (key for key, _ in stated.values() if self.is_slip(key, field))
            return next((Gap(node, field, key, field) for key in slips), None)
        text = stated[word][1]
        parts = re.split(r"[\s,;]" if word in _WORD_LISTS else "[,;\n]", text)
        values = tuple(filter(self._says_something, (part.strip(" \t[]\"'") for part in parts)))
        return Fact(values, node) if values else Gap(node, field, text)

    def kind_gap(self, node: Node) -> Gap | None:
        """Why it is not known what the node is, if that is so."""
        if node.id not in self._kind_gaps:
            self._kind_gaps[node.id] = self._find_kind_gap(node)
        return self._kind_gaps[node.id]

    def _find_kind_gap(self, node: Node) -> Gap | None:
        stated = self.own(node, KIND)
        if isinstance(stated, Gap):
            return stated
        if stated:
            for value in stated.values:
                if self.word_of(value) not in KINDS:
                    return self.slip_gap(node, KIND, [value], KINDS) or Gap(node, KIND, value)
        kinds, words = self.kinds[node.id], self._kind_words(node)
        is_said = node.kind or any(self.word_of(word) in kinds for word in words)
        slip = None if is_said else self.slip_gap(node, KIND, words, KINDS)
        if slip and slip.meant not in kinds:
            return slip
        return None if kinds else Gap(node, KIND)

    def slip_gap(self, node: Node, field: str, values: Iterable[str], wanted: Iterable[str]) -> Gap | None:
        pairs = ((value, meant) for value in values for meant in wanted)
        return next((Gap(node, field, *pair) for pair in pairs if self.is_slip(*pair)), None)

    def is_slip(self, written: str, meant: str) -> bool:
        return self.word_of(written) not in self._vocabulary and self._is_slip(written, meant)

    def _says_something(self, value: str) -> bool:
        word = self.word_of(value)
        return bool(word) and (word not in _PLACEHOLDERS or word in self._vocabulary)

    def _statements(self, node: Node) -> dict[str, tuple[str, str]]:
        """Each key as written, with its text. A key that is given twice has both values."""
        stated: dict[str, tuple[str, str]] = {}
        for key, text in (*node.data.items(), *node.facts.items()):
            word = self.word_of(key)
            if text.strip():
                stated[word] = (key, f"{stated[word][1]}, {text}" if word in stated else text)
        return stated

    def _kind_words(self, node: Node) -> list[str]:
        found = (self.own(node, field) for field in (KIND, *_WORD_LISTS) if field in self._stated[node.id])
        return [value for fact in found if isinstance(fact, Fact) for value in fact.values]

    def _kinds_of(self, node: Node, outer: frozenset[str]) -> frozenset[str]:
        return kinds_within(outer, kinds_of(node, map(self.word_of, self._kind_words(node))))

    def _is_note(self, node: Node, ends: set[str]) -> bool:
        kinds = self.kinds[node.id]
        is_loose_text = not kinds and node.id not in ends and is_text(node)
        return node.id not in self.holders and (Kind.NOTE in kinds or is_loose_text)


def title_of(node: Node) -> str:
    """The first line of its label."""
    return to_text(node.label).strip().partition("\n")[0].strip()


def _outermost_first(graph: Graph) -> Iterator[Node]:
    children: defaultdict[str | None, list[Node]] = defaultdict(list)
    for node in graph.nodes.values():
        children[node.parent].append(node)
    level = children[None]
    while level:
        yield from level
        level = [child for node in level for child in children.get(node.id, ())]
