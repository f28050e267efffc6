"""The documents of a YAML diagram, and their `pages`, as pages."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Final

from formats.diagnostics import Span, has_errors
from formats.diagram import Graph, Reading, SourcePage
from formats.findings import Refusal, quoted
from formats.graphs import TextBudget, drawn_text, refuse_past
from formats.structured import keys
from formats.structured.page import read_graph, read_styles
from formats.structured.recognition import WRAPPERS
from formats.structured.records import Chosen
from formats.structured.tree import Document, Fields, Items, Map, Scalar, Value
from formats.structured.value_types import NAME

_BYTES_PER_PAGE: Final = 10_000  # of `expanded_mb`
_MAX_NAME_CHARACTERS: Final = 60  # of one that is made from a node's id


@dataclass(slots=True)
class _Page:
    name: str | None
    span: Span
    fields: Fields
    chosen: Chosen | None = None  # None if it cannot be read
    styles: dict[str, Chosen] = field(default_factory=dict)
    graph: Graph = field(default_factory=Graph)


def read_pages(documents: list[Document], file_fields: Fields) -> Reading:
    """`file_fields` takes what belongs to no page."""
    reader = _PagesReader(file_fields, is_alone=len(documents) == 1)
    budget = TextBudget(file_fields.limits)
    try:
        for document in documents:
            reader.read(document, is_last=document is documents[-1])
        for page in reader.pages:
            _draw(page, budget)
    except Refusal as refusal:
        file_fields.report(*refusal.args)
        return Reading((), file_fields.diagnostics)
    _settle_names(reader.pages)
    return Reading(tuple(map(_source_page, reader.pages)), file_fields.diagnostics)


def _source_page(page: _Page) -> SourcePage:
    found = page.fields.diagnostics
    return SourcePage(page.name, "" if has_errors(found) else drawn_text(page.graph), page.graph, found)


class _PagesReader:
    def __init__(self, file_fields: Fields, is_alone: bool) -> None:
        self.pages: list[_Page] = []
        self._file_fields = file_fields
        self._is_alone = is_alone  # the file has one document
        self._settings: Chosen = {}  # of a document without content, such as front matter
        self._styles: dict[str, Chosen] = {}

    def read(self, document: Document, is_last: bool) -> None:
        fields, root = document.fields, document.root
        document.report_tags()
        if not isinstance(root, Map):
            if root is not None:
                fields.wrong_type(root, "a document", "a diagram", "remove it, or start its lines with `#`")
            name = None if self._is_alone else _glimpsed_name(document.piece.text)
            self._add(_Page(name, Span(document.piece.first_line), fields))
            return
        root = _unwrapped(root, fields)
        top = keys.FILE.read(fields, root)
        has_content = not top.keys().isdisjoint((*keys.CONTENT, "name"))
        if "pages" in top:
            self._read_listed(root, top, fields)
        elif has_content or is_last or has_errors(fields.diagnostics):
            self._add(_Page(None, root.span, fields, self._settings | top, self._styles), top)
        else:
            self._styles = self._styles | read_styles(top.pop("styles", None), fields)
            self._settings = self._settings | top
            self._file_fields.adopt(fields)

    def _add(self, page: _Page, own: Chosen | None = None) -> None:
        """`own` is what the page says itself, and may name it."""
        if own and "name" in own:
            page.name = own["name"].text
        elif own and not self._is_alone:
            page.name = own.get("title", "").strip() or None
        self.pages.append(page)
        most = page.fields.limits.expanded_bytes // _BYTES_PER_PAGE
        refuse_past(len(self.pages), most, "pages", page.span, "expanded_mb")

    def _read_listed(self, root: Map, top: Chosen, fields: Fields) -> None:
        for key in (key for key in root.entries if keys.FILE.own_key(key) in keys.CONTENT):
            fields.report(
                "beside-pages", f"`{key}` is on no page", root.key_spans[key], "move it into a page"
            )
        styles = self._styles | read_styles(top.get("styles"), fields)
        settings = self._settings | {key: top[key] for key in top if key in keys.SETTINGS}
        pages = list(_listed_pages(top["pages"], fields))
        # A duplicate key is found on loading, before there are pages. It belongs to the page around it.
        starts: dict[Span, _Page | None] = dict.fromkeys([Span(0), *root.key_spans.values()])
        starts |= {page.span: page for page in pages}
        spans = sorted(starts)
        shared = []
        for found in fields.diagnostics:
            holder = starts[spans[bisect_right(spans, found.span or Span(1)) - 1]]
            if holder and found.code in ("yaml.duplicate-key", "yaml.tag"):
                holder.fields.keep(found)
            else:
                shared.append(found)
        owner = self._file_fields
        if has_errors(shared) and not self._is_alone:
            # One failed page stands for the document's; while a page fails, none is removed.
            pages = pages[:1] or [_Page(None, root.span, Fields("yaml", fields.limits))]
            owner = pages[0].fields
        for found in shared:
            owner.keep(found)
        for page in pages:
            page.chosen, page.styles = settings | (page.chosen or {}), styles
            self._add(page)


def _unwrapped(root: Map, fields: Fields) -> Map:
    for key in WRAPPERS:
        inner = root.get(key)
        if isinstance(inner, Map) and root.entries.keys().isdisjoint(inner.entries):
            message = f"the keys under `{key}` are read as if they stood at the top"
            fields.warn("wrapper", message, root.key_spans[key], f"remove `{key}:`, and indent its keys less")
            rest = root.without(key)
            return Map(inner.entries | rest.entries, inner.key_spans | rest.key_spans, root.span)
    return root


def _listed_pages(value: Value, outer_fields: Fields) -> Iterator[_Page]:
    entries: list[tuple[Scalar | None, Value]] = []
    if isinstance(value, Map):
        entries = [(Scalar(name, value.key_spans[name], False), page) for name, page in value.entries.items()]
    elif isinstance(value, Items):
        entries = [(None, page) for page in value.items]
    if not entries:
        outer_fields.wrong_type(value, "`pages`", "a map or a list of pages", "write `Name:` lines below it")
    limits = outer_fields.limits
    refuse_past(len(entries), limits.expanded_bytes // _BYTES_PER_PAGE, "pages", value.span, "expanded_mb")
    for key, page in entries:
        fields = Fields("yaml", limits)
        chosen = (keys.PAGE if key else keys.LISTED_PAGE).read(fields, page)
        name = NAME.read(fields, key, "a page's name") if key else chosen.get("name")
        text = name.text if isinstance(name, Scalar) else chosen.get("title", "").strip()
        yield _Page(text or None, (key or page).span, fields, chosen)


def _draw(page: _Page, budget: TextBudget) -> None:
    try:
        if page.chosen is not None:
            page.graph = read_graph(page.chosen, page.styles, page.span, page.fields, budget)
    except Refusal as refusal:
        if budget.is_spent:
            raise
        page.fields.report(*refusal.args)


def _glimpsed_name(text: str) -> str | None:
    """Of a document that cannot be read."""
    lines = (re.search(rf"""(?m)^{key}: ++["']?([^\n#"']{{1,200}})""", text) for key in ("name", "title"))
    return next((line[1].strip() for line in lines if line), None)


def _settle_names(pages: list[_Page]) -> None:
    """A page's id comes from its name, so a name never comes from a page's place among the others."""
    lines: dict[str, int] = {}
    for page in (page for page in pages if page.name):
        folded = " ".join((page.name or "").casefold().split())
        if folded in lines:
            message = f"a page called {quoted(page.name or '')} is already on line {lines[folded]}"
            page.fields.report("duplicate-page", message, page.span, "give each page a `name` of its own")
        lines.setdefault(folded, page.span.line)
    numbers: dict[str, Iterator[int]] = {}
    for page in (page for page in pages if not page.name and len(pages) > 1):
        name = stem = next(iter(page.graph.nodes), f"line {page.span.line}")[:_MAX_NAME_CHARACTERS]
        while name.casefold() in lines:
            name = f"{stem} {next(numbers.setdefault(stem, count(2)))}"
        page.name, lines[name.casefold()] = name, page.span.line
