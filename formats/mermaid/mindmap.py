"""Mermaid mind maps: a topic belongs to the nearest one above it that is indented less."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Final, NamedTuple
from zlib import crc32

from formats.diagram import Arrangement, Edge, Graph, Head, Node, Shape
from formats.findings import quoted
from formats.markup import to_text
from formats.mermaid.config import Config
from formats.mermaid.drafts import Draft
from formats.mermaid.labels import Text, from_string, read_label
from formats.mermaid.planned import finish_planned
from formats.mermaid.source import Mistake, Source
from formats.mermaid.statements import ACCESSIBLE_KEYWORD, BLANK, doubt_comment, read_each
from formats.plans import Branches

_SHAPE_BY_BRACKETS: Final[Mapping[tuple[str, str], Shape]] = {
    ("((", "))"): Shape.CIRCLE,
    ("))", "(("): Shape.BANG,
    ("{{", "}}"): Shape.HEXAGON,
    ("(-", "-)"): Shape.CLOUD,
    (")", "("): Shape.CLOUD,
    ("(", ")"): Shape.ROUNDED,
    ("[", "]"): Shape.BOX,
}
_NAME: Final = re.compile(r"[^(\[\n){}]*+")
_LINE_END: Final = re.compile(rf"{BLANK}*+(?:%%.*+)?(?=\n|\Z)")
_ACCESSIBLE: Final = re.compile(ACCESSIBLE_KEYWORD)
_DECORATION: Final = re.compile(r"(?i)::icon\((?P<icon>[^)\n]*+)\)|:::(?P<classes>.*+)")
_STRING: Final = re.compile(r'"([^"]*+)"')
_MARKDOWN_STRING: Final = re.compile(rf'"(`[^"]++)(?<=`)"{_LINE_END.pattern}')
_BARE_TEXT: Final = re.compile(r"[^()\]}]*+")
_MAX_ID_CHARACTERS: Final = 120


class _Topic(NamedTuple):
    node: Node
    indent: int


def read_mindmap(source: Source, config: Config) -> Graph:
    """Read from just after the word `mindmap`."""
    reader = _Reader(
        source,
        all_markdown=config.word("markdownAlwaysOn", "mindmap") != "false",
        colours_by_depth=config.word("colorBy", "mindmap") == "depth",
    )
    read_each(source, reader.read_line)
    graph, plan = reader.finish("root((Topic))"), Branches(tuple(reader.parents.items()))
    return finish_planned(source, config, graph, plan, "mindmap", (Arrangement.TREE,))


class _Reader(Draft):
    def __init__(self, source: Source, all_markdown: bool, colours_by_depth: bool) -> None:
        super().__init__(source)
        self.parents: dict[str, str | None] = {}
        self._all_markdown, self._colours_by_depth = all_markdown, colours_by_depth
        self._path: list[_Topic] = []
        self._id_counts: Counter[str] = Counter()
        self._branch_count = 0
        self._stray_indent: int | None = None  # of a second root, whose topics are no further mistakes

    def read_line(self, at: int) -> None:
        source = self.source
        if found := source.take(_DECORATION):
            self._decorate(found)
        elif source.take(_ACCESSIBLE):
            self.read_accessible_text(at)
        else:
            name, shape, text = "", None, Text("", at)
            try:
                name, shape, text = _read_topic(source, at)
            finally:  # even a broken topic holds those below it
                self._add(name, shape, text, at)

    def _decorate(self, found: re.Match[str]) -> None:
        source, at = self.source, found.start()
        if not self._path:
            raise Mistake("syntax", "no topic stands above this", at, "move it below its topic")
        if found["icon"]:
            source.note("not-drawn", f"the icon {quoted(found['icon'])} is not drawn", at)
        elif (found["classes"] or "").strip():
            message = f"the class {quoted(found['classes'])} is not applied: only a web page can define it"
            source.note("not-drawn", message, at)

    def _add(self, name: str, shape: Shape | None, text: Text, at: int) -> None:
        source, path = self.source, self._path
        indent = at - source.text.rfind("\n", 0, at) - 1
        if self._stray_indent is not None and indent > self._stray_indent:
            return
        self._stray_indent = None
        if path and indent <= path[0].indent:
            self._stray_indent = indent
            message = "this would be a second root, as it is not indented more than the first topic"
            source.error("second-root", message, at, "indent it")
            return
        while path and path[-1].indent >= indent:
            path.pop()
        self.count_node(at)
        if len(path) > self.source.limits.nesting:
            raise self.source.too_deep(at)
        label = read_label(source, text._replace(is_markdown=text.is_markdown or self._all_markdown))
        node = Node(id=self._new_id(name or to_text(label)), span=source.span(at), label=label, shape=shape)
        self.graph.nodes[node.id] = node
        self.parents[node.id] = path[-1].node.id if path else None
        if path:
            parent = path[-1].node
            self._branch_count += len(path) == 1
            node.accent = len(path) - 1 if self._colours_by_depth else self._branch_count - 1
            self.add_edge(Edge(span=node.span, source=parent.id, target=node.id, head=Head.NONE), at)
        path.append(_Topic(node, indent))

    def _new_id(self, name: str) -> str:
        """The names from the main branch down, so that a namesake elsewhere shifts nothing."""
        key = " ".join(name.split()) or "topic"
        if self._path[1:]:
            key = f"{self._path[-1].node.id}/{key}"
        if len(key) > _MAX_ID_CHARACTERS:
            key = f"{crc32(key.encode(errors='replace')):08x}~{key[-_MAX_ID_CHARACTERS // 2 :]}"
        unique = key
        while unique in self.graph.nodes:
            self._id_counts[key] += 1
            unique = f"{key}#{self._id_counts[key] + 1}"
        return unique


def _read_topic(source: Source, at: int) -> tuple[str, Shape | None, Text]:
    """The name before the brackets, if there are any; the shape; and the text."""
    if string := source.take(_MARKDOWN_STRING):
        return "", None, from_string(string[1], at)
    line = source.text[at : source.line_end(at)]
    found = source.take(_NAME)
    assert found, "the pattern matches the empty text"
    if source.peek(_LINE_END):
        doubt_comment(source, line, at, "%%|^//")
        return "", None, Text(line, at)
    opened_at = source.position
    brackets = next((pair for pair in _SHAPE_BY_BRACKETS if source.text.startswith(pair[0], opened_at)), None)
    text = brackets and _read_between(source, *brackets)
    if brackets and text and source.take(_LINE_END):
        if " " in found[0]:
            message = f"as in Mermaid, {quoted(found[0].strip())} is taken for an id, and is not shown"
            source.warn("left-out", message, at, 'to show the whole line, write `["…"]` around it')
        return found[0].strip(), _SHAPE_BY_BRACKETS[brackets], text
    source.position = at + len(line)
    fix = 'for brackets in a text, write `["…"]` around it'
    is_open_cloud = re.fullmatch(r"\s*+\w++\)++\w[^(]*+", line)
    if is_open_cloud or any(line.count(opener) > line.count(closer) for opener, closer in ("()", "[]", "{}")):
        raise Mistake("unclosed", "the brackets of this topic do not pair up", opened_at, "close them", fix)
    rest = line[opened_at - at :].rstrip()
    if brackets and rest.endswith(brackets[1]) and not found[0].endswith(" "):
        inner = rest[len(brackets[0]) : -len(brackets[1])]
        source.repair("label", f"the label is read as {quoted(inner)}", opened_at, "put it in double quotes")
        return found[0].strip(), _SHAPE_BY_BRACKETS[brackets], Text(inner, opened_at)
    source.repair("label", "the whole line is read as the topic's text", opened_at, fix)
    return "", None, Text(line, at)


def _read_between(source: Source, opener: str, closer: str) -> Text | None:
    at = source.position
    source.position += len(opener)
    if found := source.take(_STRING):
        text = from_string(found[1], at)
    else:
        found = source.take(_BARE_TEXT)
        assert found, "the pattern matches the empty text"
        is_dashed = closer == "-)" and found[0].endswith("-")
        source.position -= is_dashed
        text = Text(found[0][: len(found[0]) - is_dashed], at)
    if not source.text.startswith(closer, source.position):
        return None
    source.position += len(closer)
    return text
