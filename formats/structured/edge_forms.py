"""The ways in which edges are written."""

import re
from collections.abc import Container, Iterator
from itertools import product
from typing import Final, NamedTuple

from formats.findings import quoted
from formats.graphs import refuse_past
from formats.structured import keys
from formats.structured.arrows import Arrow, has_arrow, split_at_arrows
from formats.structured.fields import Fields
from formats.structured.node_forms import read_label
from formats.structured.records import Chosen
from formats.structured.value_types import NAME
from formats.structured.values import Items, Map, Scalar, Value

_EDGE_FIX: Final = "write `a -> b`, `a -> b: label` or `{from: a, to: b}`"
_END_KEYS: Final = ("from", "source", "to", "target")


class WrittenEdge(NamedTuple):
    source: Scalar
    target: Scalar
    chosen: Chosen
    has_arrow: bool = False


class EdgeForms:
    def __init__(self, fields: Fields, declared: Container[str]) -> None:
        """The ids in `declared` are taken as they are, however odd they look."""
        self._fields = fields
        self._declared = declared

    def read(self, value: Value | None) -> Iterator[WrittenEdge]:
        if isinstance(value, Map):
            yield from self._entries(value)
            return
        for item in self._fields.items(value, "`edges`"):
            if isinstance(item, Scalar):
                yield from self._text(item)
            elif isinstance(item, Items):
                yield from self._pair(item)
            elif _is_long_edge(item):
                yield from self._long(item)
            else:
                yield from self._entries(self._with_keys_indented(item))

    def _text(self, item: Scalar) -> Iterator[WrittenEdge]:
        ends, _, label = item.text.partition(": ")  # quoted whole, `a -> b: label` is one text
        if not has_arrow(ends):
            ends, label = item.text, ""
        chosen = read_label(self._fields, Scalar(label.strip(), item.span)) if label.strip() else {}
        return self._chain(Scalar(ends, item.span, item.is_plain), chosen)

    def _pair(self, item: Items) -> Iterator[WrittenEdge]:
        ends = [end for end in item.items if isinstance(end, Scalar) and end.text and not has_arrow(end.text)]
        if len(ends) == len(item.items) == 2:
            arrow = quoted(f"{ends[0].text} -> {ends[1].text}")
            self._fields.warn("edge-form", f"the pair is read as {arrow}", item.span, f"write {arrow}")
            yield WrittenEdge(ends[0], ends[1], {})
        else:
            self._fields.wrong_type(item, "an edge", "text or a map", _EDGE_FIX)

    def _long(self, item: Map) -> Iterator[WrittenEdge]:
        several = {}
        for key in _END_KEYS:
            if isinstance(ends := item.get(key), Items) and ends.items:
                several["from" if key in _END_KEYS[:2] else "to"] = self._several(ends)
                item = item.replaced(key, ends.items[0])
        chosen = keys.EDGE.read(self._fields, item)
        if "from" in chosen and "to" in chosen:
            for source, target in product(*(several.get(key, [chosen[key]]) for key in ("from", "to"))):
                yield WrittenEdge(source, target, chosen)

    def _several(self, ends: Items) -> list[Scalar]:
        fix = "write an edge for each node: `- a -> b` and `- a -> c`"
        self._fields.warn("edge-form", "each node in the list gets an edge of its own", ends.span, fix)
        names = (NAME.read(self._fields, end, "an id") for end in ends.items)
        return [name for name in names if isinstance(name, Scalar)]

    def _with_keys_indented(self, item: Map) -> Map:
        """For an edge's keys that stand level with its arrow."""
        text, value = next(iter(item.entries.items()))
        beside = item.without(text)
        if not beside.entries or not isinstance(value, Scalar) or any(map(has_arrow, beside.entries)):
            return item
        if not has_arrow(text) or (not value.is_empty and "label" in beside.entries):
            return item
        key, span = next(iter(beside.key_spans.items()))
        fix = f"write `a -> b: {{label: ..., {key}: ...}}`" if key != "label" else "indent it further"
        self._fields.warn("edge-form", f"{quoted(key)} is taken for a key of the edge above it", span, fix)
        if not value.is_empty:
            beside = Map(beside.entries | {"label": value}, beside.key_spans | {"label": value.span}, span)
        return Map({text: beside}, item.key_spans, item.span)

    def _entries(self, item: Map) -> Iterator[WrittenEdge]:
        fields = self._fields
        for text, value in item.entries.items():
            start = Scalar(text, item.key_spans[text])
            if keys.EDGE.own_key(text) and text not in self._declared:
                fix = f"start each edge with `- `, and write `a -> b: {{{text}: ...}}`"
                fields.report("bad-edge", f"`{text}` stands beside its edge", start.span, fix)
                return
            if isinstance(value, Items) and text and not has_arrow(text):
                yield from (WrittenEdge(start, end, {}) for end in self._several(value))
            elif text in self._declared and isinstance(value, Scalar) and value.text in self._declared:
                yield from self._pair(Items([start, value], start.span))
            else:
                is_long = isinstance(value, Map)
                chosen = keys.ARROW_EDGE.read(fields, value) if is_long else read_label(fields, value)
                yield from self._chain(start, chosen)

    def _chain(self, text: Scalar, chosen: Chosen) -> Iterator[WrittenEdge]:
        most = self._fields.limits.edges
        ends, arrows = split_at_arrows(text, most, only_own=True)
        refuse_past(len(arrows), most, "edges", text.span, "edges")
        if not arrows or not all(end.text in self._declared for end in ends):
            ends, arrows = split_at_arrows(text, most, only_own=False)
            ends = [self._bare(end, is_last=end is ends[-1]) for end in ends]
        if not arrows or not all(end.text for end in ends):
            message = f"{quoted(text.text)} is not two ids with an arrow between them"
            self._fields.report("bad-edge", message, text.span, _EDGE_FIX)
            return
        for left, arrow, right in zip(ends, arrows, ends[1:], strict=False):
            if not arrow.is_own:
                self._warn_of(arrow, left, right, chosen)
            source, target = (right, left) if arrow.own == "<-" else (left, right)
            yield WrittenEdge(source, target, arrow.keys | chosen, has_arrow=True)

    def _bare(self, end: Scalar, is_last: bool) -> Scalar:
        """An id without the quotes and the closing `;` that Graphviz and D2 have."""
        if end.text in self._declared or not end.text.endswith((";", '"', "'")):
            return end
        text = end.text.removesuffix(";").rstrip() if is_last else end.text
        if re.fullmatch(r""""[^"]+"|'[^']+'""", text):
            text = text[1:-1]
        if text != end.text and text:
            message = f"{quoted(end.text)} is read as {quoted(text)}"
            self._fields.warn("edge-form", message, end.span, f"write {quoted(text)}")
        return Scalar(text, end.span, is_plain=not end.text.startswith(('"', "'")))

    def _warn_of(self, arrow: Arrow, left: Scalar, right: Scalar, chosen: Chosen) -> None:
        said = {key: value for key, value in arrow.keys.items() if key in ("label", "line")}
        if "label" in said and "label" in chosen:
            self._fields.report("bad-edge", "the edge has two labels", left.span, "remove the one in `|`")
            return
        entries = ", ".join(f"{key}: {value}" for key, value in said.items())
        rest = f": {{{entries}}}" if "line" in said else f": {said['label']}" if said else ""
        mended = quoted(f"{left.text} {arrow.own} {right.text}{rest}")
        message = f"{quoted(arrow.written.strip())} is read as `{arrow.own}`"
        self._fields.warn("edge-form", message, left.span, f"write {mended}")


def _is_long_edge(item: Map) -> bool:
    """`a > b: label` is a bad arrow, rather than an edge that lacks `from` and `to`."""
    if any(map(has_arrow, item.entries)):
        return False
    return len(item.entries) != 1 or all(map(keys.EDGE.own_key, item.entries))
