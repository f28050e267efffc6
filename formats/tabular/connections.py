"""draw.io's `connect` directive."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Final

from formats.diagram import Edge, ExtraLabel, Graph, Node
from formats.findings import Findings, quoted
from formats.graphs import add_edge, add_node, data_name, refuse_past
from formats.markup import from_text
from formats.tabular.directives import Directive, Directives, json_text, read_json_map, read_number
from formats.tabular.ids import short_id, unused_id
from formats.tabular.references import Index
from formats.tabular.rows import Row
from formats.tabular.templates import Parts, Templates

MAX_CONNECTS: Final = 100

_LABEL_KEYS: Final = ("sourcelabel", "fromlabel", "label", "tolabel", "targetlabel")
_KEYS: Final = ("from", "to", "invert", "style", "placeholders", "labels", "data", *_LABEL_KEYS)
_MAX_EXTRA_LABELS: Final = 10
_MAX_DATA_ENTRIES: Final = 100
_MAX_OFFSET_PX: Final = 10_000

Member = tuple[Row, Node]


class Connect:
    """One directive, read."""

    def __init__(
        self, directive: Directive, written: Mapping[str, object], templates: Templates, findings: Findings
    ) -> None:
        self._directive = directive
        self._templates = templates
        self._findings = findings
        for key in (key for key in written if key not in _KEYS):
            fixes = findings.spelling(key, _KEYS) or ("remove it",)
            findings.warn("unknown-directive", f"`connect` has no key {quoted(key)}", directive.span, *fixes)
        if missing := [f"`{key}`" for key in ("from", "to") if not written.get(key)]:
            message = f"`connect` needs {' and '.join(missing)}"
            findings.report("bad-json", message, directive.span, 'write `{"from": "column", "to": "column"}`')
        self.from_column = templates.column(self._value(written, "from"))
        self.to_column = templates.column(self._value(written, "to"))
        self._is_inverted = self._value(written, "invert").text.lower() not in ("", "false", "0")
        self._style = self._value(written, "style")
        self._fills_from_target = written.get("placeholders") == "target"
        self._own_label = [
            *self._template(written, "sourcelabel"),
            *self._cell(written, "fromlabel"),
            self._value(written, "label").text,
        ]
        self._matched_label = [*self._cell(written, "tolabel"), *self._template(written, "targetlabel")]
        self._extra_labels = list(self._read_extra_labels(written.get("labels")))
        data = self._maps([written["data"]] if "data" in written else [], "`data` must be a map")
        entries = data[0] if data else {}
        refuse_past(len(entries), _MAX_DATA_ENTRIES, "entries in `data`", directive.span)
        self._data = {
            name: self._template(entries, key) for name, key in zip(data_names(entries), entries, strict=True)
        }

    def edge(self, own: Member, matched: Member) -> Edge:
        (source_row, source), (target_row, target) = (matched, own) if self._is_inverted else (own, matched)
        templates, span = self._templates, self._directive.span
        filling_row = target_row if self._fills_from_target else source_row
        style = templates.style(self._style, filling_row)
        label = templates.label([(self._own_label, own[0]), (self._matched_label, matched[0])], style, span)
        extra_labels = tuple(
            ExtraLabel(
                templates.label([(parts, target_row if of_target else source_row)], "", span), x, y, (dx, dy)
            )
            for parts, of_target, (x, y, dx, dy) in self._extra_labels
        )
        edge = Edge(
            source=source.id,
            target=target.id,
            span=own[0].span,
            label=label,
            style=style,
            themed=not style,
            extra_labels=extra_labels,
        )
        if self._data:
            templates.spend(list(self._data), filling_row)
        for name, parts in self._data.items():
            publish(edge, name, templates.text(parts, filling_row), self._findings)
        return edge

    def _value(self, written: Mapping[str, object], key: str) -> Directive:
        return Directive(
            key, json_text(self._directive, written.get(key), self._findings), self._directive.span
        )

    def _template(self, written: Mapping[str, object], key: str) -> Parts:
        return self._templates.parts(self._value(written, key))

    def _cell(self, written: Mapping[str, object], key: str) -> Parts:
        column = self._templates.column(self._value(written, key))
        return [] if column is None else [column]

    def _maps(self, value: object, rule: str) -> list[dict[str, object]]:
        if (
            isinstance(value, list)
            and len(value) <= _MAX_EXTRA_LABELS
            and all(isinstance(item, dict) for item in value)
        ):
            return value
        self._findings.report(
            "bad-json", f"in `connect`, {rule}", self._directive.span, 'write a map as `{"name": "text"}`'
        )
        return []

    def _read_extra_labels(self, value: object) -> Iterator[tuple[Parts, bool, list[float]]]:
        for written in self._maps(
            value or [], f"`labels` must be a list of at most {_MAX_EXTRA_LABELS} maps"
        ):
            is_filled = bool(written.get("placeholders"))
            parts: Parts = (
                self._template(written, "label") if is_filled else [self._value(written, "label").text]
            )
            place: list[float] = []
            for key, limit in (
                ("x", 1),
                ("y", _MAX_OFFSET_PX),
                ("dx", _MAX_OFFSET_PX),
                ("dy", _MAX_OFFSET_PX),
            ):
                number = self._value(written, key)
                place.append((number.text and read_number(number, -limit, limit, self._findings)) or 0)
            yield parts, written.get("placeholders") == "target", place


def publish(element: Node | Edge, name: str, text: str, findings: Findings) -> None:
    """Keep a value as cell data. draw.io gives two of the names a meaning."""
    if name == "link":
        element.link = findings.safe_link(text, element.span)
    elif name == "tooltip":
        element.tooltip = text or None
    elif text:
        element.data[name] = text


def data_names(names: Iterable[str]) -> list[str]:
    """Names for `publish`: each is one that draw.io can hold, and none is there twice."""
    taken: dict[str, None] = {}
    for name in names:
        taken[unused_id(name if name in ("link", "tooltip") else data_name(short_id(name)), taken)] = None
    return list(taken)


def read_connects(directives: Directives, templates: Templates, findings: Findings) -> list[Connect]:
    connects = []
    for count, directive in enumerate(directives.connects, 1):
        refuse_past(count, MAX_CONNECTS, "`connect` directives", directive.span)
        if (written := read_json_map(directive, findings)) is not None:
            connects.append(Connect(directive, written, templates, findings))
    return connects


class Connector:
    def __init__(
        self,
        graph: Graph,
        members: list[Member],
        unknown_style: Directive | None,
        templates: Templates,
        findings: Findings,
    ) -> None:
        self._templates = templates
        self._graph = graph
        self._members = members
        self._unknown_style = unknown_style
        self._findings = findings
        self._indices: dict[int, Index[Member]] = {}
        self._referring: dict[int, list[Member]] = {}  # by the column that they fill
        self._strangers: dict[str, Member] = {}  # made for references that match no row
        self._references = 0

    def add_edges(self, connect: Connect) -> None:
        column = connect.to_column
        if column is None or connect.from_column is None:
            return
        if column not in self._indices:
            self._indices[column] = Index((member[0].cell(column), member) for member in self._members)
        index = self._indices[column]
        if connect.from_column not in self._referring:
            self._referring[connect.from_column] = [
                each for each in self._members if each[0].cell(connect.from_column)
            ]
        for member in self._referring[connect.from_column]:
            row = member[0]
            for reference in self._references_in(row, connect.from_column, index):
                if matched := self._match(reference, row, index):
                    add_edge(self._graph, connect.edge(member, matched), self._findings.limits)

    def _references_in(self, row: Row, column: int, index: Index[Member]) -> list[str]:
        text = row.cell(column)
        self._references += 1 + text.count(",")
        refuse_past(self._references, 2 * self._findings.limits.edges, "references", row.span, "edges")
        # A name may hold a comma itself, as in `Lights, sound`.
        return [text] if text in index.exact else [name for part in text.split(",") if (name := part.strip())]

    def _match(self, reference: str, row: Row, index: Index[Member]) -> Member | None:
        if found := index.find(reference):
            if found[0][1] is not found[-1][1]:
                lines = f"lines {found[0][0].line} and {found[-1][0].line}"
                message = f"{quoted(reference)} is on {lines}; the edge goes to the last, as in draw.io"
                self._findings.warn("repeated-name", message, row.span, "connect by a column with no repeats")
            return found[-1]
        if self._unknown_style is None:
            fixes = self._findings.spelling(reference, index.exact) or ("add a row for it",)
            message = f"no row matches {quoted(reference)}, so no edge is drawn to it"
            self._findings.warn("unmatched-reference", message, row.span, *fixes)
            return None
        if reference not in self._strangers:
            node = Node(
                id=unused_id(short_id(reference), self._graph.nodes),
                span=row.span,
                label=from_text(reference),
                style=self._templates.style(self._unknown_style, row),
                themed=False,
            )
            self._strangers[reference] = (
                Row([], row.line),
                add_node(self._graph, node, self._findings.limits),
            )
        return self._strangers[reference]
