"""YAML as a tree that keeps every scalar as written and knows where everything stands.

    fields = Fields("config")
    root = load(text, fields)
    top = fields.mapping(root, "the config", known=("theme", "scale"))
    scale = fields.number(top.get("scale"), "`scale`", minimum=0.1)
    fields.diagnostics  # every mistake so far

The tree is composed here from libyaml's events, because PyYAML's C composer recurses without a bound.
"""

import re
from collections.abc import Iterator
from typing import Any, Final

import yaml

from formats.diagnostics import Span
from formats.findings import Refusal, quoted
from formats.structured.fields import Fields
from formats.structured.values import Items, Map, Scalar, Value

__all__ = ["Fields", "Items", "Map", "Scalar", "Value", "load", "load_documents", "only_document"]

MAX_DEPTH: Final = 200
MAX_VALUES: Final = 400_000  # with aliases expanded, as is the next
MAX_CHARACTERS: Final = 20_000_000

_NUMBER_SIGN: Final = re.compile(r" #\d")
_MERGE_KEY: Final = "<<"
_STANDARD_TAGS: Final = [
    f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "map", "seq")
]
_QUOTE: Final = "put the text in quotes"
_ALIGN: Final = "indent the line like the others at its level"
_FIX_BY_PROBLEM: Final = {
    "mapping values are not allowed": f"{_QUOTE} if it holds `: `, or else {_ALIGN}",
    "sequence entries are not allowed": f"start the list on a line of its own, or {_QUOTE}",
    "could not find expected ':'": "write `key: value`, with a space after the colon",
    "expected ',' or ']'": "close the list with `]`, and quote text that holds brackets or braces",
    "expected ',' or '}'": "close the map with `}`, and quote text that holds brackets or braces",
    "unexpected end of stream": "close the quote",
    "unexpected document indicator": "close the quote",
    "cannot start any token": f"{_QUOTE} if it starts with `@`, `%` or a backtick",
    "escape": "write `\\\\` for a backslash, or use single quotes",
    "expected key": f"{_ALIGN}; if it has quotes or brackets, put all of its text in quotes",
    "expected '-'": _ALIGN,
    "nesting depth": "flatten it",
}


def load_documents(text: str, fields: Fields) -> list[Value] | None:
    """The documents that are not empty, or None if the text cannot be read. Mistakes go to `fields`."""
    try:
        return _Composer(text, fields).documents()
    except Refusal as refusal:
        fields.report(*refusal.args)
    except yaml.MarkedYAMLError as mistake:
        _report_syntax(mistake, text, fields)
    except yaml.reader.ReaderError as mistake:
        before = text.encode()[: mistake.position].decode(errors="ignore")
        span = Span(before.count("\n") + 1, len(before) - before.rfind("\n"))
        fields.report("syntax", "YAML does not allow this control character", span, "remove it")
    return None


def load(text: str, fields: Fields) -> Value | None:
    """The file's only document, or None if it has none or cannot be read. Mistakes go to `fields`."""
    return only_document(load_documents(text, fields) or [], fields)


def only_document(documents: list[Value], fields: Fields) -> Value | None:
    if len(documents) > 1:
        message = "a second YAML document starts here"
        fields.report("several-documents", message, documents[1].span, "remove the `---` above it")
    return documents[0] if documents else None


def _span_of(mark: Any) -> Span:
    return Span(mark.line + 1, mark.column + 1)


def _report_syntax(mistake: yaml.MarkedYAMLError, text: str, fields: Fields) -> None:
    problem, context = mistake.problem or "", mistake.context or ""
    fix = next((fix for words, fix in _FIX_BY_PROBLEM.items() if words in problem), _QUOTE)
    # What is left open is only noticed further down; the mistake is where it opens.
    is_open = any(word in context for word in ("flow sequence", "flow mapping", "quoted", "simple key"))
    mark = mistake.context_mark if is_open else mistake.problem_mark
    span = _span_of(mark)
    above = max(span.line - 2, 0)  # a line that is misread as text is only noticed on the next
    for line, written in enumerate(text.split("\n", span.line)[above : span.line], above + 1):
        if odd := re.match(r" *+[\t\xa0]|[^:]*+:\xa0", written):
            space = "a tab" if odd[0].endswith("\t") else "a no-break space"
            message = f"this is not valid YAML: {space} stands where only a space may"
            fields.report("syntax", message, Span(line, odd.end()), "write plain spaces")
            return
    fields.report("syntax", f"this is not valid YAML: {problem} {context}".rstrip(), span, fix)


class _Composer:
    """An alias shares its anchor's value, and counts towards the limits as if it were written out."""

    def __init__(self, text: str, fields: Fields) -> None:
        self._text = text.removeprefix("\ufeff")
        self._events: Iterator[Any] = yaml.parse(self._text, Loader=yaml.CBaseLoader)
        self._fields = fields
        self._anchors: dict[str, tuple[Value, int, int, int]] = {}  # with its values, characters and height
        self._values = 0
        self._characters = 0
        self._deepest = 0  # within the value being composed

    def documents(self) -> list[Value]:
        starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
        roots = [self._value(next(self._events), 0) for _ in starts]
        return [root for root in roots if not root.is_empty]

    def _value(self, event: Any, depth: int) -> Value:
        span = _span_of(event.start_mark)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", span, depth)
        if event.anchor is None:
            return self._written(event, span, depth)
        values, characters, deepest = self._values, self._characters, self._deepest
        self._deepest = depth
        value = self._written(event, span, depth)
        size = (self._values - values, self._characters - characters, self._deepest - depth)
        self._anchors[event.anchor] = (value, *size)
        self._deepest = max(deepest, self._deepest)
        return value

    def _written(self, event: Any, span: Span, depth: int) -> Value:
        if event.tag and event.tag not in _STANDARD_TAGS:
            self._fields.report("tag", f"YAML takes `{event.tag}` for a tag, not for text", span, _QUOTE)
        end = event.end_mark.index
        if isinstance(event, yaml.ScalarEvent):
            self._count(1, len(event.value), depth, span)
            is_plain = not event.style and not event.tag
            return Scalar(
                event.value,
                span,
                is_plain,
                is_plain and bool(_NUMBER_SIGN.match(self._text, end)),
            )
        self._count(1, 0, depth, span)
        if isinstance(event, yaml.SequenceStartEvent):
            return Items(list(self._content(depth)), span)
        return self._map(self._content(depth), span)

    def _content(self, depth: int) -> Iterator[Value]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._value(event, depth + 1)

    def _alias(self, name: str, span: Span, depth: int) -> Value:
        if name not in self._anchors:
            message = f"no anchor `&{name}` ends before this alias"
            fix = f"define `&{name}` above, or {_QUOTE}"
            raise Refusal("unknown-anchor", message, span, fix)
        value, values, characters, height = self._anchors[name]
        self._count(values, characters, depth + height, span)
        return value

    def _count(self, values: int, characters: int, depth: int, span: Span) -> None:
        self._values += values
        self._characters += characters
        if depth > self._deepest:
            self._deepest = depth
        if depth > MAX_DEPTH:
            raise Refusal("too-deep", f"YAML is nested over {MAX_DEPTH} levels deep", span, "flatten it")
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            message = f"the file expands to over {MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            raise Refusal("too-large", message, span, "split it, or use fewer aliases")

    def _map(self, content: Iterator[Value], span: Span) -> Map:
        own, merged = Map({}, {}, span), Map({}, {}, span)
        for key, value in zip(content, content, strict=True):
            if not isinstance(key, Scalar):
                self._fields.report("wrong-type", "a key must be text", key.span, _QUOTE)
            elif key.text == _MERGE_KEY and key.is_plain:
                self._merge(value, merged, key.span)
            elif key.text in own.entries:
                message = f"{quoted(key.text)} is already set on line {own.key_spans[key.text].line}"
                self._fields.report("duplicate-key", message, key.span, "rename or remove one of the two")
            else:
                own.entries[key.text] = value
                own.key_spans[key.text] = key.span
        if not merged.entries:
            return own
        return Map(merged.entries | own.entries, merged.key_spans | own.key_spans, span)

    def _merge(self, value: Value, merged: Map, span: Span) -> None:
        for source in value.items if isinstance(value, Items) else [value]:
            if not isinstance(source, Map):
                message = "`<<` takes a map, or a list of maps"
                self._fields.report("wrong-type", message, span, "write `<<: *name`")
                return
            for key, entry in source.entries.items():
                merged.entries.setdefault(key, entry)
                merged.key_spans.setdefault(key, source.key_spans[key])
