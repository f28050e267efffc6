"""Mermaid block diagrams: blocks fill a grid in the order in which they are first named."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Final

from formats.diagram import Direction, Edge, Graph, Node, Shape
from formats.findings import quoted
from formats.limits import raise_limit
from formats.markup import NO_TEXT, Markup, from_text, to_text
from formats.mermaid.brackets import SHAPE_BY_BRACKETS, read_shape
from formats.mermaid.config import Config
from formats.mermaid.drafts import Draft
from formats.mermaid.labels import Text, from_string, read_label
from formats.mermaid.links import no_target, read_link
from formats.mermaid.planned import finish_planned
from formats.mermaid.source import Mistake, Refusal, Source
from formats.mermaid.statements import (
    ACCESSIBLE_KEYWORD,
    BLANK,
    doubt_comment,
    expect,
    read_each,
    unexpected,
)
from formats.plans import Grid, Slot, Table

MAX_SPAN: Final = 1000
_SPACES_PER_NODE: Final = 10

_ID_CHARACTER: Final = r'[^\s()\[\]{}<>:=";-]'
_ID: Final = re.compile(rf"\s*+({_ID_CHARACTER}++(?:-\w{_ID_CHARACTER}*+)*+)")
_KEYWORD: Final = re.compile(
    rf"block:|(?:block-beta|block|space|end)(?![\w.\[({{]|-\w|{BLANK}*+--)|(?:columns|classDef|class|style)(?={BLANK})"
    rf"|{ACCESSIBLE_KEYWORD}"
)
_RESERVED: Final = ("end", "space", "block", "default")
_NUMBER: Final = re.compile(rf"{BLANK}*+:(\d++)")
_OPENER: Final = re.compile(rf"{BLANK}*+(?=[(\[{{>]|<\[)")
_QUOTED_SHAPE: Final = re.compile(
    r'(\({1,3}|\(\[|\[[\[(/\\]?|\{\{?|>)"([^"]*+)"(\)\]|\){1,3}|\][\])]?|[/\\]\]|\}\}?)'
)
_ARROW: Final = r'<\[(?:"([^"]*+)"|([^"\]\n]*+))\]>\s*+\(([^)\n]*+)\)'
_TIPS: Final[Mapping[str, tuple[Direction, ...]]] = {
    **{direction.value: (direction,) for direction in Direction},
    "x": (Direction.LEFT, Direction.RIGHT),
    "y": (Direction.UP, Direction.DOWN),
}


@dataclass(slots=True, eq=False)
class _Level:
    """The page, or a block that holds others."""

    node: Node | None
    at: int = 0
    depth: int = 0
    columns: int | None = None
    members: list[tuple[Node | None, int]] = field(default_factory=list)  # with spans; None is space


def read_block(source: Source, config: Config) -> Graph:
    """Read from just after the word `block`."""
    reader = _Reader(source, config.is_on("markdownAlwaysOn"))
    read_each(source, reader.read_statement)
    plan = reader.plan()
    return finish_planned(source, config, reader.finish('a["Text"]'), plan, "block")


class _Reader(Draft):
    def __init__(self, source: Source, all_markdown: bool) -> None:
        super().__init__(source)
        self._all_markdown = all_markdown
        self._open = [_Level(None)]
        self._levels = list(self._open)
        self._level_by_id: dict[str, _Level] = {}
        self._homes: dict[str, _Level] = {}
        self._nodes: list[Node] = []
        self._labelled: set[str] = set()
        self._space_count, self._most_spaces = 0, _SPACES_PER_NODE * source.limits.nodes

    def read_statement(self, at: int) -> None:
        keyword = self.source.take(_KEYWORD)
        _RULES[keyword[0] if keyword else ""](self, at)

    def plan(self) -> Grid:
        source, graph = self.source, self.graph
        for level in self._open[1:]:
            source.error("unclosed", "this block is not closed", level.at, "add `end` below its content")
        self._name_unnamed()
        graph.nodes = {node.id: node for node in self._nodes}
        return Grid(tuple(map(self._table, self._levels)))

    def read_chain(self, _at: int) -> None:
        self._read_links(self._read_node())

    def open_named(self, at: int) -> None:
        try:
            node = self._read_node()
            self._read_links(node)
        except Mistake:  # even a broken header opens a block, or its `end` would be a second error
            self.open_unnamed(at)
            raise
        node.is_container, node.shape, node.tips = True, None, ()
        node.label = node.label if node.id in self._labelled else NO_TEXT
        level = self._level_by_id.get(node.id) or self._new_level(node, self._homes[node.id], at)
        if level in self._open:
            self.source.error("nesting", f"{quoted(node.id)} is opened inside itself", at, "rename one")
        self._open.append(level)
        self._level_by_id[node.id] = level

    def open_unnamed(self, at: int) -> None:
        node = Node(id="", span=self.source.span(at), is_container=True)
        self._open.append(self._new_level(self._add(node, at), self._open[-1], at))

    def close(self, at: int) -> None:
        if len(self._open) == 1:
            raise Mistake("syntax", "this `end` closes no block", at, "remove it, or add `block` above")
        self._open.pop()

    def read_columns(self, _at: int) -> None:
        found = expect(self.source, rf"{BLANK}++(auto\b|\d++)", "a number or `auto`", "columns 3")
        self._open[-1].columns = (
            None
            if found[1] == "auto"
            else self._count(found, self._most_spaces, raise_limit("nodes")) or None
        )

    def read_space(self, at: int) -> None:
        found = self.source.take(_NUMBER)
        count = self._count(found, self._most_spaces, raise_limit("nodes")) if found else 1
        self._space_count += count
        if self._space_count > self._most_spaces:
            raise Refusal(
                "too-large",
                f"the diagram has over {self._most_spaces:,} spaces",
                at,
                "split it",
                raise_limit("nodes"),
            )
        self._open[-1].members += [(None, 1)] * count

    def _read_links(self, node: Node) -> None:
        source = self.source
        while link := read_link(source):
            target = source.peek(_ID)
            if not target or ("\n" in target[0] and _KEYWORD.match(source.text, target.start(1))):
                raise no_target(link.at)
            edge = Edge(span=source.span(link.at), source=node.id, target="", line=link.line)
            edge.tail, edge.head = link.tail, link.head
            edge.label = self._label(link.label) if link.label else NO_TEXT
            node = self._read_node()
            edge.target = node.id
            self.add_edge(edge, link.at)

    def _read_node(self) -> Node:
        source = self.source
        found = source.take(_ID)
        if not found:
            raise unexpected(source, "a block", 'write it as `id["text"]`')
        name, at = found[1], found.start(1)
        node = self.graph.nodes.get(name)
        is_new = node is None
        if node is None:
            node = Node(id=name, span=source.span(at), label=from_text(name), shape=Shape.BOX)
            self.graph.nodes[name] = self._add(node, at)
            self._homes[name] = self._open[-1]
            if name in _RESERVED:
                source.repair_keyword(name, at)
            doubt_comment(source, name, at, "^//|^#$")
            if "-" in name:
                source.repair("id", f"{quoted(name)} is read as one id", at, "write `_` for `-`")
        if source.take(_OPENER):
            self._read_figure(node)
        if number := source.take(_NUMBER):
            span = self._count(number, MAX_SPAN) or 1
            if is_new:
                self._open[-1].members[-1] = (node, span)
            else:
                message = f"the width has no effect, as {quoted(name)} has its place already"
                source.warn("no-effect", message, number.start(1), "give it where the block is first named")
        return node

    def _read_figure(self, node: Node) -> None:
        source, at = self.source, self.source.position
        tips: tuple[Direction, ...] = ()
        if source.text.startswith("<", at):
            arrow = expect(source, _ARROW, "a block arrow", 'id<["text"]>(right)')
            shape, text, tips = Shape.BOX, from_string(arrow[1] or arrow[2] or "", at), _tips(arrow)
        elif found := source.take(_QUOTED_SHAPE):
            shape, text = SHAPE_BY_BRACKETS.get((found[1], found[3]), Shape.BOX), from_string(found[2], at)
            if (found[1], found[3]) not in SHAPE_BY_BRACKETS:
                message = f"`{found[1]}` and `{found[3]}` make no shape, so as in Mermaid this is a plain box"
                source.warn("no-effect", message, at, "use brackets that match")
        else:
            shape, text = read_shape(source)
            source.repair("label", "a label without quotes is read", at, "put it in double quotes")
        if not node.is_container:
            node.shape, node.tips = shape, tips
        if text.written:
            label = self._label(text)
            if node.id in self._labelled and label != node.label:
                message = f"{quoted(node.id)} has two labels: as in Mermaid, only the last is drawn"
                source.warn("two-labels", message, at, "if they are two things, give each an id of its own")
            node.label = label
            self._labelled.add(node.id)

    def _label(self, text: Text) -> Markup:
        label = read_label(self.source, text._replace(is_markdown=text.is_markdown or self._all_markdown))
        return label if to_text(label).strip() else NO_TEXT

    def _count(self, found: re.Match[str], most: int, *fixes: str) -> int:
        if len(found[1]) > len(str(most)) or int(found[1]) > most:
            raise Mistake(
                "too-large", f"this number is over {most:,}", found.start(1), "make it smaller", *fixes
            )
        if not int(found[1]):
            self.source.warn("no-effect", "a size of 0 is passed over", found.start(1), "remove it")
        return int(found[1])

    def _add(self, node: Node, at: int) -> Node:
        self.count_node(at)
        self._nodes.append(node)
        self._open[-1].members.append((node, 1))
        return node

    def _new_level(self, node: Node, home: _Level, at: int) -> _Level:
        if max(home.depth, len(self._open) - 1) == self.source.limits.nesting:
            raise self.source.too_deep(at)
        self._levels.append(_Level(node, at, home.depth + 1))
        return self._levels[-1]

    def _name_unnamed(self) -> None:
        """After the first block inside, so that other changes to the source leave the id alone."""
        counts: Counter[str] = Counter()
        for level in reversed(self._levels):
            if level.node and not level.node.id:
                name = f"block({next((node.id for node, _ in level.members if node), '')})"
                counts[name] += 1
                level.node.id = name if counts[name] == 1 else f"{name}{counts[name]}"

    def _table(self, level: _Level) -> Table:
        """As in Mermaid, a block that is wider than the rest of its row stays in it, and sticks out."""
        container = level.node.id if level.node else None
        slots = []
        row = column = widest = 0
        for node, span in level.members:
            if level.columns and column >= level.columns:
                row, column = row + 1, 0
            if node:
                node.parent = container
                slots.append(Slot(node.id, row, column, span))
                if level.columns and column + span > level.columns:
                    message = f"{quoted(node.id)} is wider than the rest of its row, and sticks out"
                    self.source.note("too-wide", message, node.span, "narrow it, or add `space` before it")
            column += span
            widest = max(widest, column)
        return Table(container, row + 1, max(widest, 1), tuple(slots))


def _tips(arrow: re.Match[str]) -> tuple[Direction, ...]:
    words = arrow[3].replace(",", " ").split()
    if not words or not _TIPS.keys() >= set(words):
        message = f"{quoted(arrow[3])} is no direction for an arrow"
        raise Mistake("syntax", message, arrow.start(3), "write `left`, `right`, `up`, `down`, `x` or `y`")
    return tuple(tip for tip in Direction if any(tip in _TIPS[word] for word in words))


_RULES: Final[Mapping[str, Callable[[_Reader, int], None]]] = {
    "": _Reader.read_chain,
    "block:": _Reader.open_named,
    "block": _Reader.open_unnamed,
    "block-beta": _Reader.open_unnamed,
    "end": _Reader.close,
    "columns": _Reader.read_columns,
    "space": _Reader.read_space,
    "style": _Reader.read_style,
    "classDef": _Reader.read_class_definition,
    "class": _Reader.read_class,
    "accTitle": _Reader.read_accessible_text,
    "accDescr": _Reader.read_accessible_text,
}
