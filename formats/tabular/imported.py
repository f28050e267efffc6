"""A table in the format of draw.io's importer: directives, a header, and a row for each node."""

import re
import zlib
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import Final

from formats.diagnostics import Span
from formats.diagram import Graph, Node
from formats.findings import Findings, Refusal, quoted
from formats.graphs import MAX_COORDINATE_PX, TextBudget, add_node, nest, refuse_past
from formats.markup import Markup, to_text
from formats.tabular.columns import find_columns, is_edge_list, is_hierarchy, letters_of
from formats.tabular.connections import Connect, Connector, Member, data_names, publish, read_connects
from formats.tabular.directives import Directive, Directives, end_of_directives, read_number
from formats.tabular.facts import RowFacts
from formats.tabular.ids import MAX_ID_CHARACTERS, ids_from_text, short_id
from formats.tabular.layouts import arrange
from formats.tabular.references import Index
from formats.tabular.rows import MAX_COLUMNS, Header, Row, possible_headers, read_rows
from formats.tabular.templates import Parts, Templates, TrialTemplates

_MAX_SIZE_PX: Final = 10_000
_MAX_PADDING_PX: Final = 1000
_BYTES_PER_CELL: Final = 75
_NAMED_COLUMN: Final = (
    r"%([^%]{1,80})%"
    r'|"(?:from|to)"++\s*+:\s*+"++([^"]{1,80})"'
    r"|(?:identity|parent|name|link) *+: *+([^,;\t]{1,80})"
)


def read_imported(lines: Sequence[str], start: int, facts: RowFacts, findings: Findings) -> Graph:
    header = _find_header(lines, start)
    directives = Directives(lines, start, header.separator, len(header.names), findings)
    columns = find_columns(header.names)
    if (is_edge_list(columns) or is_hierarchy(columns)) and not (
        directives.connects or directives.get("parent")
    ):
        message = "with directives each row is a node, and without `connect` there are no edges"
        fixes = ("remove the directives to have the header read as a spreadsheet's", "or add `# connect:`")
        findings.warn("no-connect", message, Span(header.line), *fixes)
    rows = _within_budget(read_rows(lines, header, findings), findings)
    # Markup and suggestions are slow, so a trial without them finds out first whether a limit is passed.
    _Importer(header, directives, _Unheard("csv", findings.limits), is_trial=True).read(rows, RowFacts())
    return _Importer(header, directives, findings).read(rows, facts)


class _Unheard(Findings):
    def spelling(self, written: str, known: Collection[str]) -> tuple[str, ...]:
        return ()


def _within_budget(rows: Iterable[Row], findings: Findings) -> list[Row]:
    """Every cell is kept until the rows are connected."""
    kept, cells = [], 0
    for row in rows:
        kept.append(row)
        cells += len(row.cells)
        refuse_past(
            cells, findings.limits.expanded_bytes // _BYTES_PER_CELL, "cells", row.span, "expanded_mb"
        )
    return kept


def _find_header(lines: Sequence[str], start: int) -> Header:
    """The first line below the directives, unless it is a title: then a later one has their columns."""
    end = end_of_directives(lines, start)
    directives = [line for line in lines[start:end] if not line.startswith("##")]
    mentions = (found for line in directives for found in re.finditer(_NAMED_COLUMN, line))
    named = {letters_of("".join(found.groups(""))) for found in islice(mentions, MAX_COLUMNS)}
    candidates = []
    for readings in possible_headers(lines, end):
        header = max(
            readings, key=lambda header: (len(named & {*map(letters_of, header.names)}), len(header.names))
        )
        candidates.append(header)
        if not named.isdisjoint(filter(None, map(letters_of, header.names))):
            return header
    if not candidates:
        raise Refusal(
            "empty", "there is no table below the directives", Span(start + 1), "add a header and rows"
        )
    return candidates[0]


class _Importer:
    def __init__(
        self, header: Header, directives: Directives, findings: Findings, *, is_trial: bool = False
    ) -> None:
        self._names = header.names
        self._directives = directives
        self._findings = findings
        self._graph = Graph(padding_px=directives.number("padding", -_MAX_PADDING_PX, _MAX_PADDING_PX))
        self._is_trial = is_trial
        filler = TrialTemplates if is_trial else Templates
        self._templates = templates = filler(header.names, directives.texts_by_name("vars"), findings)
        self._columns = {
            key: templates.column(directives.get(key))
            for key in ("labelname", "stylename", "identity", "parent", "link", "left", "top")
        }
        self._namespace = short_id(directives.text("namespace"))
        if (identity := self._columns["identity"]) is not None:
            templates.stand_in_for_id([self._namespace, identity])
        self._connects: list[Connect] = read_connects(directives, templates, findings)
        self._choices = {
            key: Index(directives.texts_by_name(f"{key}s").items()) for key in ("label", "style")
        }
        self._sizes = {key: self._read_size(key) for key in ("width", "height")}
        self._ignored = self._read_ignored()
        self._unmatched: set[tuple[str, str]] = set()
        self._label_column = templates.find_column("label")
        self._published = self._published_columns()
        self._data_budget = TextBudget(findings.limits)
        self._is_square = directives.text("height").lower() == "width"
        self._first_column = next((index for index, name in enumerate(header.names) if name), 0)
        seen: set[str] = set()
        for name in filter(None, header.names):
            if name in seen:
                message = f"two columns are called {quoted(name)}"
                findings.report("duplicate-column", message, Span(header.line), "rename one")
            seen.add(name)

    def read(self, rows: list[Row], facts: RowFacts) -> Graph:
        ignored = {column: self._names[column] for column in sorted(self._ignored)}
        members = self._add_nodes(facts.gather(rows, ignored))
        for row, node in members:
            facts.assign(row, node)
        self._nest(members)
        connector = Connector(
            self._graph, members, self._directives.get("unknownStyle"), self._templates, self._findings
        )
        for connect in self._connects:
            connector.add_edges(connect)
        arrange(self._graph, self._directives, self._findings)
        return self._graph

    def _read_ignored(self) -> set[int]:
        """What a misspelt name seems to mean is left out too, or the slip would publish it."""
        directive = self._directives.get("ignore")
        if directive is None:
            return set()
        names = [name.strip() for name in re.split("[,;\t]", directive.text)]
        refuse_past(len(names), MAX_COLUMNS, "ignored columns", directive.span)
        columns = [self._templates.column(directive._replace(text=name)) for name in names]
        unknown = [name for name, column in zip(names, columns, strict=True) if name and column is None]
        meant = [self._findings.nearest(name, self._names) for name in unknown]
        columns += [self._names.index(name) for name in meant if name]
        return {column for column in columns if column is not None}

    def _read_size(self, key: str) -> tuple[float | None, int | None]:
        """A number for all rows, or the column that has one for each."""
        directive = self._directives.get(key)
        if directive is None or directive.text.lower() == "auto":
            return None, None
        if key == "height" and directive.text.lower() == "width":
            return self._read_size("width")
        if directive.text.startswith("@"):
            return None, self._templates.column(directive._replace(text=directive.text[1:]))
        return read_number(directive, 1, _MAX_SIZE_PX, self._findings), None

    def _add_nodes(self, rows: Iterable[Row]) -> list[Member]:
        """Rows with one identity share a node, which the first of them describes."""
        members = []
        by_identity: dict[str, Node] = {}
        nameless: list[Member] = []
        for row in rows:
            identity = row.cell(self._columns["identity"])
            node = self._node(row, self._namespace + short_id(identity))
            first = by_identity.setdefault(identity, node) if identity else node
            if (first.label, first.style) != (node.label, node.style) and to_text(node.label).strip():
                message = (
                    f"{quoted(identity)} is drawn as line {first.span.line} has it; this row only adds edges"
                )
                self._findings.warn(
                    "repeated-row", message, row.span, "give each node an identity of its own"
                )
            members.append((row, first))
            if not identity:
                nameless.append((row, node))
            refuse_past(
                len(by_identity) + len(nameless), self._findings.limits.nodes, "nodes", row.span, "nodes"
            )
        texts = [to_text(node.label)[:MAX_ID_CHARACTERS] for _, node in nameless]
        digests = [self._digest(row, node) for row, node in nameless]
        taken = {node.id for node in by_identity.values()}
        for (_, node), made_id in zip(nameless, ids_from_text(texts, digests, taken), strict=True):
            node.id = made_id
        for _, node in members:
            add_node(self._graph, node, self._findings.limits)
        return members

    def _digest(self, row: Row, node: Node) -> str:
        """Tells rows with one label apart, by what is published: a digest would give an ignored cell away."""
        keys = [row.cell(each.to_column) for each in self._connects if each.to_column not in self._ignored]
        return f"{zlib.crc32(repr(keys if any(keys) else [node.style, node.data]).encode()):08x}"

    def _node(self, row: Row, node_id: str) -> Node:
        style = self._templates.style(self._chosen("style", row) or self._directives.get("style"), row)
        node = Node(id=node_id, span=row.span, label=self._label(row, style), style=style, themed=not style)
        node.width_px, node.height_px = (
            self._number(row, key, column, 1, _MAX_SIZE_PX) if size is None else size
            for key, (size, column) in self._sizes.items()
        )
        left, top = (
            self._number(row, key, self._columns[key], -MAX_COORDINATE_PX, MAX_COORDINATE_PX)
            for key in ("left", "top")
        )
        node.position = None if left is None and top is None else (left or 0, top or 0)
        if self._is_square and node.width_px is None:
            node.style = ";".join(filter(None, (style.rstrip(";"), "aspect=fixed;")))
        cells = [(name, text) for column, name in self._published if (text := row.cell(column))]
        self._data_budget.spend([name + text for name, text in cells], row.span)
        for name, text in () if self._is_trial else cells:
            publish(node, name, text, self._findings)
        if "\n" in "".join(row.cells):
            message = "a cell holds a line break: it is kept, though draw.io's importer would split the row"
            self._findings.warn(
                "line-break", message, row.span, "if it is not meant, close the quote on this line"
            )
        return node

    def _published_columns(self) -> list[tuple[int, str]]:
        """Each with its name as data. The column that `link` names comes last, and so wins."""
        link = self._columns["link"]
        named = [(column, name) for column, name in enumerate(self._names) if name and column != link]
        data = [each for each in named if each[0] not in self._ignored and not self._is_shown(each[0])]
        names = data_names(name for _, name in data)
        published = [(column, name) for (column, _), name in zip(data, names, strict=True)]
        return published if link is None else [*published, (link, "link")]

    def _is_shown(self, column: int) -> bool:
        """Data cannot be called `id` or `label`, and need not be when the cell has these."""
        return column == self._label_column or (
            column == self._columns["identity"] and self._names[column] == "id"
        )

    def _chosen(self, key: str, row: Row) -> Directive | None:
        """The label or style that the row names."""
        choices, name = self._choices[key], row.cell(self._columns[f"{key}name"])
        if found := choices.find(name):
            return found[0]
        if name and choices.exact and (key, name) not in self._unmatched:
            self._unmatched.add((key, name))
            fixes = self._findings.spelling(name, choices.exact)
            if fixes or not self._directives.get(key):  # else the default is meant for such rows
                message = f"`{key}s` has no entry {quoted(name)}"
                self._findings.warn("unmatched-reference", message, row.span, *fixes, f"add it to `{key}s`")
        return None

    def _label(self, row: Row, style: str) -> Markup:
        chosen = self._chosen("label", row)
        template = chosen or self._directives.get("label")
        parts: Parts = self._templates.parts(template) if template else [self._first_column]
        column = self._label_column
        if (
            column is not None
            and row.cell(column)
            and not (chosen or column in self._ignored or column in parts)
        ):
            parts = [column]
        return self._templates.label([(parts, row)], style, template.span if template else row.span)

    def _number(self, row: Row, key: str, column: int | None, minimum: float, maximum: float) -> float | None:
        if row.cell(column).lower() in ("", "auto"):
            return None
        return read_number(Directive(key, row.cell(column), row.span), minimum, maximum, self._findings)

    def _nest(self, members: list[Member]) -> None:
        directive = self._directives.get("parent")
        if directive is None or self._columns["parent"] is None:
            return
        if self._columns["identity"] is None:
            message = "`parent` has no effect without `identity`"
            self._findings.warn("bad-value", message, directive.span, "add `# identity: ` and a column")
            return
        described = [(row, node) for row, node in members if node.span == row.span]
        index = Index((row.cell(self._columns["identity"]), node) for row, node in described)
        for row, node in described:
            name = row.cell(self._columns["parent"])
            if found := index.find(name):
                node.parent = found[0].id
            elif name:
                fixes = self._findings.spelling(name, index.exact) or ("add a row for it",)
                message = f"no row matches the parent {quoted(name)}, so this one stays at the top level"
                self._findings.warn("unmatched-reference", message, row.span, *fixes)
        nest(self._graph, self._findings)
        for row, node in described:
            if node.is_container:
                node.is_folded = self._directives.text("collapsed").lower() == "true"
                node.style = self._templates.style(self._directives.get("parentstyle"), row)
                node.themed, node.label = not node.style, self._label(row, node.style)
