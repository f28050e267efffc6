"""YAML as a tree that keeps every scalar as written and knows where everything stands.

    fields = Fields("config")
    root = load(text, fields)
    top = fields.mapping(root, "the config", known=("theme", "scale"))
    scale = fields.number(top.get("scale"), "`scale`", minimum=0.1)
    fields.diagnostics  # every mistake so far

The tree is composed here from libyaml's events, because PyYAML's C composer recurses without a bound.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Final, NamedTuple

import yaml

from formats.collector import collector_paused
from formats.diagnostics import Span
from formats.findings import Refusal, quoted
from formats.limits import Limits, raise_limit
from formats.structured.fields import Fields
from formats.structured.syntax import QUOTE, syntax_refusal
from formats.structured.values import Items, Map, Scalar, Value

__all__ = ["Fields", "Items", "Map", "Scalar", "Value", "load"]

_BYTES_PER_VALUE: Final = 100  # of `expanded_mb`
_VALUES_PER_DOCUMENT: Final = 50
_SPARE_LEVELS: Final = 72  # besides the two that each container takes

_NUMBER_SIGN: Final = re.compile(r" #\d")
_MERGE_KEY: Final = "<<"
_STANDARD_TAGS: Final = [
    f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "map", "seq")
]
# These marks end a document wherever they stand, even in an open quote.
_BOUNDARY: Final = r"\n(?:---(?!\S)|(?P<end>\.\.\.[ \t]*+(?![^\n])))"
_new_span: Final[Callable[[tuple[int, int]], Span]] = partial(tuple.__new__, Span)  # spares a call per value


class Piece(NamedTuple):
    """The text of one document."""

    text: str
    first_line: int
    shifts: Mapping[int, int] = {}  # by line: the columns that a repair has added in front


@dataclass(slots=True)
class Document:
    piece: Piece
    fields: Fields  # with the mistakes in its YAML
    root: Value | None = None  # None if it cannot be read
    tags: dict[Span, str] = field(default_factory=dict)  # other than the standard ones, by value

    def report_tags(self) -> None:
        for span, tag in self.tags.items():
            self.fields.report("tag", f"YAML takes {quoted(tag)} for a tag, not for text", span, QUOTE)


def load(text: str, fields: Fields) -> Value | None:
    """The file's only document, or None if it has none or cannot be read. Mistakes go to `fields`."""
    loader, roots = Loader(fields.limits), []
    try:
        for piece in split_documents(plain_lines(text)):
            document = loader.read(piece, fields)
            document.report_tags()
            if document.root is None:
                return None
            roots += [] if document.root.is_empty else [document.root]
    except Refusal as refusal:
        fields.report(*refusal.args)
        return None
    if len(roots) > 1:
        message = "a second YAML document starts here"
        fields.report("several-documents", message, roots[1].span, "remove the `---` above it")
    return roots[0] if roots else None


def plain_lines(text: str) -> str:
    """The text with one kind of line end. libyaml would also count three that editors do not."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\x85", " ").replace("\u2028", " ").replace("\u2029", " ")


def split_documents(text: str) -> Iterator[Piece]:
    """Each is parsed by itself, so that a mistake in one costs no other. Directives are passed over."""
    start, line = 0, 1
    for boundary in re.finditer(_BOUNDARY, text):
        piece = text[start : boundary.start() + 1]
        if not re.fullmatch(r"\n*+(?:#.*+\n++)*+%(?:YAML|TAG) .*+\n++(?:[%#].*+\n++)*+", piece):
            yield Piece(piece, line)
        following = boundary.end() if boundary["end"] else boundary.start() + 1
        start, line = following, line + text.count("\n", start, following)
    yield Piece(text[start:], line)


class _TooLargeError(Refusal):
    """Ends the reading of the file, not only of a document."""


class _Anchored(NamedTuple):
    value: Value
    values: int
    characters: int
    height: int


@dataclass(slots=True)
class _Open:
    """A list or map whose end has not come yet, with the counts from before it."""

    start: Any
    span: Span
    values: int
    characters: int
    content: list[Value]
    height: int = 0


class Loader:
    """An alias shares its anchor's value, and counts towards the limits as if it were written out."""

    def __init__(self, limits: Limits) -> None:
        self._most_values = limits.expanded_bytes // _BYTES_PER_VALUE
        self._most_characters = limits.expanded_bytes
        self._most_levels = 2 * limits.nesting + _SPARE_LEVELS
        self._most_items = limits.nodes + limits.edges  # so that a long list is refused before its end
        self._anchors: dict[str, _Anchored] = {}
        self._values = 0
        self._characters = 0

    def read(self, piece: Piece, fields: Fields) -> Document:
        """Raises Refusal once the documents so far are too large together."""
        document, shifts = Document(piece, fields), piece.shifts

        def place(mark: Any) -> Span:
            line = mark.line + piece.first_line
            return _new_span((line, mark.column + 1 - shifts.get(line, 0)))

        self._values += _VALUES_PER_DOCUMENT
        self._check_size(Span(piece.first_line))
        try:
            with collector_paused():
                document.root = self._compose(document, place)
        except _TooLargeError:
            raise
        except Refusal as refusal:
            fields.report(*refusal.args)
        except yaml.MarkedYAMLError as mistake:
            fields.report(*syntax_refusal(mistake, piece.text, place).args)
        except yaml.reader.ReaderError as mistake:
            before = piece.text.encode()[: mistake.position].decode(errors="ignore")
            span = Span(before.count("\n") + piece.first_line, len(before) - before.rfind("\n"))
            fields.report("syntax", "YAML does not allow this control character", span, "remove it")
        return document

    def _compose(self, document: Document, place: Callable[[Any], Span]) -> Value:
        text = document.piece.text
        top = _Open(None, Span(document.piece.first_line), 0, 0, [])
        outer: list[_Open] = []
        most_items = self._most_items
        event: Any
        for event in iter(yaml.CBaseLoader(text).get_event, None):
            kind = type(event)
            if kind is yaml.ScalarEvent:
                span = self._begin(event, place(event.start_mark), document)
                is_plain = not event.style and not event.tag
                is_cut = is_plain and _NUMBER_SIGN.match(text, event.end_mark.index) is not None
                top.content.append(Scalar(event.value, span, is_plain, is_cut))
                self._characters += len(event.value)
                if event.anchor:
                    self._anchors[event.anchor] = _Anchored(top.content[-1], 1, len(event.value), 0)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                outer.append(top)
                top = _Open(event, place(event.start_mark), self._values, self._characters, [])
                self._check_depth(len(outer), self._begin(event, top.span, document))
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                closed, top = top, outer.pop()
                top.content.append(self._close(closed, document.fields))
                top.height = max(top.height, closed.height + 1)
            elif kind is yaml.AliasEvent:
                anchored = self._alias(event.anchor, place(event.start_mark), len(outer))
                top.content.append(anchored.value)
                top.height = max(top.height, anchored.height)
            if len(top.content) > most_items:
                self._check_length(top)
        return top.content[0] if top.content else Scalar("", top.span)

    def _begin(self, event: Any, span: Span, document: Document) -> Span:
        if event.tag and event.tag not in _STANDARD_TAGS:
            document.tags[span] = event.tag
        self._values += 1
        if self._values > self._most_values:
            self._check_size(span)
        return span

    def _close(self, closed: _Open, fields: Fields) -> Value:
        is_list = isinstance(closed.start, yaml.SequenceStartEvent)
        value = Items(closed.content, closed.span) if is_list else _map(closed.content, closed.span, fields)
        if closed.start.anchor:
            size = (self._values - closed.values, self._characters - closed.characters, closed.height + 1)
            self._anchors[closed.start.anchor] = _Anchored(value, *size)
        return value

    def _alias(self, name: str, span: Span, depth: int) -> _Anchored:
        if name not in self._anchors:  # the name is not repeated, as it may be a password that lacks quotes
            message = "`*` starts an alias, but no anchor of this name ends before it"
            raise Refusal("unknown-anchor", message, span, f"define it above with `&`, or {QUOTE}")
        anchored = self._anchors[name]
        self._values += anchored.values
        self._characters += anchored.characters
        self._check_depth(depth + anchored.height, span)
        self._check_size(span)
        return anchored

    def _check_depth(self, depth: int, span: Span) -> None:
        if depth > self._most_levels:
            message = f"YAML is nested over {self._most_levels} levels deep"
            raise Refusal("too-deep", message, span, "flatten it", raise_limit("nesting"))

    def _check_length(self, collection: _Open) -> None:
        is_list = isinstance(collection.start, yaml.SequenceStartEvent)
        if is_list or len(collection.content) > 2 * self._most_items:
            message = f"there are over {self._most_items:,} items here, more than a page has nodes and edges"
            fixes = ("split the diagram", raise_limit("nodes"), raise_limit("edges"))
            raise _TooLargeError("too-large", message, collection.span, *fixes)

    def _check_size(self, span: Span) -> None:
        if self._values > self._most_values or self._characters > self._most_characters:
            most = f"{self._most_values:,} values or {self._most_characters:,} characters"
            fixes = ("split it, or use fewer aliases", raise_limit("expanded_mb"))
            raise _TooLargeError("too-large", f"the file expands to over {most}", span, *fixes)


def _map(content: list[Value], span: Span, fields: Fields) -> Map:
    own, merged = Map({}, {}, span), []
    for at in range(0, len(content), 2):
        key, value = content[at], content[at + 1]
        if not isinstance(key, Scalar):
            fields.report("wrong-type", "a key must be text", key.span, QUOTE)
        elif key.text == _MERGE_KEY and key.is_plain:
            sources = value.items if isinstance(value, Items) else [value]
            merged += [source for source in sources if isinstance(source, Map)]
            if not all(isinstance(source, Map) for source in sources):
                fields.report(
                    "wrong-type", "`<<` takes a map, or a list of maps", key.span, "write `<<: *name`"
                )
        elif key.text in own.entries:
            message = f"{quoted(key.text)} is already set on line {own.key_spans[key.text].line}"
            fields.report("duplicate-key", message, key.span, "rename or remove one of the two")
        else:
            own.entries[key.text] = value
            own.key_spans[key.text] = key.span
    if not merged:
        return own
    whole = Map({}, {}, span)
    for source in merged:
        for name, entry in source.entries.items():
            whole.entries.setdefault(name, entry)
            whole.key_spans.setdefault(name, source.key_spans[name])
    return Map(whole.entries | own.entries, whole.key_spans | own.key_spans, span)
