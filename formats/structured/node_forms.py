"""The ways in which nodes are written."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from formats.findings import quoted
from formats.structured import keys
from formats.structured.fields import Fields, is_null
from formats.structured.records import Chosen
from formats.structured.value_types import NAME, TEXT
from formats.structured.values import Items, Map, Scalar, Value

_ID_AND_SLIPS: Final = ("id", "idd", "iid", "di")  # not `ip` or `uid`, which are data


class WrittenNode(NamedTuple):
    name: Scalar
    chosen: Chosen
    is_bare: bool = False  # only an id in a list, which may stand for a node that is written elsewhere


class NodeForms:
    def __init__(self, fields: Fields) -> None:
        self._fields = fields
        self.is_complete = True  # if not, the mistake that hid some nodes has been reported
        self.strays: set[str] = set()  # children without `children`, reported as unknown keys

    def read(self, value: Value | None, what: str, are_groups: bool) -> Iterator[WrittenNode]:
        if isinstance(value, Map):
            yield from self._by_id(value, are_groups)
        elif isinstance(value, Items):
            for item in value.items:
                yield from self._listed(item, are_groups)
        elif value is not None and not is_null(value):
            self._fields.wrong_type(value, what, "a map or a list", "write `id: label` lines below it")
            self.is_complete = False

    def _by_id(self, nodes: Map, are_groups: bool) -> Iterator[WrittenNode]:
        for name, node in nodes.entries.items():
            key = Scalar(name, nodes.key_spans[name], is_plain=False)
            if not NAME.read(self._fields, key, "an id"):
                continue
            if isinstance(node, Map):
                self.strays.update(stray for stray, inner in node.entries.items() if isinstance(inner, Map))
                repeats_id = isinstance(own := node.get("id"), Scalar) and own.text == name
                yield WrittenNode(
                    key, keys.NODE.read(self._fields, node.without("id") if repeats_id else node)
                )
            elif isinstance(node, Items) and are_groups:
                yield WrittenNode(key, {"children": node})
            else:
                self.is_complete &= not isinstance(node, Items)
                yield WrittenNode(key, read_label(self._fields, node))

    def _listed(self, item: Value, are_groups: bool) -> Iterator[WrittenNode]:
        fields = self._fields
        if isinstance(item, Map) and _is_keyed(item):
            name = next(iter(item.entries))
            fix = "remove the `- ` in front of each node, or write `- {id: ..., label: ...}`"
            fields.warn("node-form", f"{quoted(name)} is taken for the id of a node", item.span, fix)
            beside = item.without(name)
            keyed = Map({name: beside}, item.key_spans, item.span) if beside.entries else item
            yield from self._by_id(keyed, are_groups)
            return
        if isinstance(item, Map):
            chosen = keys.LISTED_NODE.read(fields, self._with_id(item))
        else:
            chosen = {"id": NAME.read(fields, item, "an id")}
        if chosen.get("id"):
            yield WrittenNode(chosen["id"], chosen, is_bare=isinstance(item, Scalar))
        else:
            self.is_complete = False

    def _with_id(self, node: Map) -> Map:
        key = next((key for key in ("name", "key", "label") if isinstance(node.get(key), Scalar)), None)
        if key is None or any(name.lower() in _ID_AND_SLIPS for name in node.entries):
            return node
        fix = "add an `id`" if key == "label" else "write `id`"
        self._fields.warn("node-form", f"the node has no `id`, so its `{key}` is", node.key_spans[key], fix)
        rest = node if key == "label" else node.without(key)
        return Map(rest.entries | {"id": node.entries[key]}, rest.key_spans | {"id": node.span}, node.span)


def read_label(fields: Fields, value: Value) -> Chosen:
    """The short form of a node or an edge."""
    if isinstance(value, Items):
        fix = "put a label with brackets in quotes, and nodes inside this one under `children:`"
        fields.wrong_type(value, "a label", "text", fix)
        return {}
    is_absent = isinstance(value, Scalar) and value.is_plain and value.text in ("", "~")
    return {} if is_absent else {"label": TEXT.read(fields, value, "a label")}


def _is_keyed(item: Map) -> bool:
    """As in `- web: Web app`, or in `- web:` with the node's keys below it but not indented further."""
    name, value = next(iter(item.entries.items()), ("id", item))
    if name.lower() in (*keys.LISTED_NODE.keys, "name", "key") or "id" in item.entries:
        return False
    return len(item.entries) == 1 or value.is_empty
