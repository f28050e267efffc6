"""Fixes in the words of the source's own format."""

from collections.abc import Sequence
from enum import Enum, auto
from pathlib import PurePath
from typing import Final

from converter.rules.facts import KIND, OWN_FIELDS, title_of
from formats.diagram import CONTAINER_KINDS, Graph, Kind, Node
from formats.findings import listed, quoted
from formats.graphs import data_name


class _Format(Enum):
    YAML = auto()
    COMPOSE = auto()
    TABLE = auto()
    XML = auto()
    MERMAID = auto()
    C4 = auto()
    ARCHITECTURE = auto()


_FORMAT_BY_SUFFIX: Final = {
    **dict.fromkeys((".yaml", ".yml"), _Format.YAML),
    **dict.fromkeys((".csv", ".tsv"), _Format.TABLE),
    ".xml": _Format.XML,
}
_LABEL_EXAMPLES: Final = {
    _Format.YAML: "as in `a -> b: HTTPS`, or with `label: HTTPS`",
    _Format.COMPOSE: "as in `depends_on: {db: {condition: service_started, x-drawd: {label: SQL}}}`",
    _Format.TABLE: "in a column `label`, or with `label` in its `# connect:` line",
    _Format.XML: 'as in `value="HTTPS"`',
    _Format.MERMAID: "as in `a -->|HTTPS| b`",
    _Format.C4: 'as in `Rel(a, b, "Uses")`, or `a --> b : "Uses"` in `c4-beta`',
    _Format.ARCHITECTURE: "as in `a:R -[HTTPS]-> L:b`",
}
_ENCLOSURES: Final = {
    _Format.MERMAID: "move it between `subgraph ZONE` and `end`",
    _Format.C4: 'move it between `Boundary(ZONE, "Zone") {` (in `c4-beta`: `group ZONE "Zone" {`) and `}`',
    _Format.ARCHITECTURE: "declare `group ZONE[Zone]`, end the service's line with `in ZONE`",
}
_ARROW_EXAMPLES: Final = {
    _Format.YAML: "`a -> b`",
    _Format.TABLE: "`endArrow=classic` in the style of its `# connect:` line",
    _Format.XML: "`endArrow=classic` in its style",
    _Format.ARCHITECTURE: "`a:R --> L:b`",
}


class Advice:
    def __init__(self, graph: Graph, source_name: str) -> None:
        self._format = _FORMAT_BY_SUFFIX.get(PurePath(source_name).suffix.lower(), _Format.MERMAID)
        if graph.dialect == "compose":
            self._format = _Format.COMPOSE
        elif self._format is _Format.MERMAID and any(node.tier for node in graph.nodes.values()):
            self._format = _Format.C4
        elif self._format is _Format.MERMAID and any(node.emblem for node in graph.nodes.values()):
            self._format = _Format.ARCHITECTURE

    def state(self, node: Node, field: str, values: Sequence[str] = ()) -> str:
        """How to give a node a fact."""
        if len(values) == 1:
            return self._statement(node, field, values[0])
        return self._statement(node, field, "VALUE") + _choices(node, field, values, ", where VALUE is")

    def replace(self, node: Node, field: str, written: str, values: Sequence[str] = ()) -> str:
        choices = _choices(node, field, values, ":")
        return f"in place of {quoted(written)}, write its {quoted(field)}{choices}"

    def label_edge(self) -> str:
        return f"label the edge with what it carries, {_LABEL_EXAMPLES[self._format]}"

    def point_edge(self) -> str:
        example = _ARROW_EXAMPLES.get(self._format, "`a --> b`")
        return f"let the edge point at what is depended on, with {example}"

    def enclose(self, node: Node, kind: str) -> str:
        """How to put a node into a new container."""
        name = node.id
        match self._format:
            case _Format.YAML:
                how = f"add `{kind}_zone: {{kind: {kind}}}` in its place, and make {quoted(name)} its child"
            case _Format.TABLE:
                how = f"give {quoted(name)} a `group` whose `group kind` is `{kind}`"
                how += f"; with directives, a parent row whose `kind` is `{kind}`"
            case _Format.XML:
                how = f'make the `parent` of {quoted(name)} an `<object>` with `kind="{kind}"`'
            case _Format.COMPOSE:
                how = f"give each network of {quoted(name)} `x-drawd: {{kind: {kind}}}`, or add such a one"
            case _:
                block = _ENCLOSURES[self._format].replace("ZONE", f"{kind}_zone")
                how = f"{block}, and add the line `%% facts {kind}_zone: kind={kind}`"
        return f"put it into a {kind} boundary: {how}"

    def _statement(self, node: Node, field: str, value: str) -> str:
        name = quoted(node.id)
        is_key = field in (KIND, *OWN_FIELDS)
        entry = f"{field}: {value}" if is_key else f"data: {{{data_name(field)}: {value}}}"
        if self._format is _Format.YAML:
            return f"add `{entry}` to {name} under `nodes:` (a short `id: Text` is `id: {{label: Text}}`)"
        if self._format is _Format.COMPOSE:
            thing, _, own_name = node.id.rpartition(":")
            return f"add `x-drawd: {{{entry}}}` to the {thing or 'service'} {quoted(own_name)}"
        if field in OWN_FIELDS:
            return f"give {name} a {field}"
        match self._format:
            case _Format.XML:
                return f'set `{data_name(field)}="{value}"` on an `<object>` around the `<mxCell>` of {name}'
            case _Format.TABLE if node.is_container:
                row = f"a row of the group {quoted(title_of(node))} (with directives: `{field}` in its row)"
                return f"write `{value}` in a column `group {field}`, in {row}"
            case _Format.TABLE:
                column = f"`{field}` (in an edge list: `from {field}` or `to {field}`)"
                return f"write `{value}` on line {node.span.line}, in a column {column}"
        return f"add the line `%% facts {node.id}: {field}={value}`"


def _choices(node: Node, field: str, values: Sequence[str], lead: str) -> str:
    if field == KIND and not values:
        values = CONTAINER_KINDS if node.is_container else tuple(Kind)
    return f"{lead} one of {listed(values)}" if values else ""
