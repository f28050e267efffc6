"""A YAML file as pages."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from formats.diagnostics import Diagnostic, Span, error
from formats.diagram import Graph, Reading, SourcePage
from formats.findings import Refusal, quoted
from formats.graphs import TextBudget, drawn_text, unfenced
from formats.limits import DEFAULT_LIMITS
from formats.structured import keys
from formats.structured.page import read_graph, read_styles
from formats.structured.recognition import is_diagram, looks_like_diagram
from formats.structured.records import Chosen
from formats.structured.tree import Fields, Items, Map, Scalar, Value, load_documents, only_document
from formats.structured.value_types import NAME


class _WrittenPage(NamedTuple):
    name: str | None
    span: Span
    chosen: Chosen
    fields: Fields


def read_file(text: str) -> Reading:
    fields = Fields("yaml")
    documents = load_documents(unfenced(text, fields), fields)
    if documents is None:
        return (
            Reading((), fields.diagnostics)
            if looks_like_diagram(text)
            else _unrecognised(fields.diagnostics[-1])
        )
    if not any(map(is_diagram, documents)):
        return _unrecognised(None)
    root = only_document(documents, fields)
    if len(documents) > 1 or not isinstance(root, Map):
        return Reading((), fields.diagnostics)
    top = keys.FILE.read(fields, root)
    if "pages" not in top:
        return Reading((_page(_WrittenPage(None, root.span, top, fields), {}, TextBudget(DEFAULT_LIMITS)),))
    return _read_pages(root, top, fields)


def _unrecognised(syntax: Diagnostic | None) -> Reading:
    message = "this is no diagram: it has no `nodes` or `edges` as drawd reads them"
    fix = "start with `nodes:` and an `id: label` line for each, then `edges:` and `- a -> b` lines"
    if syntax:
        found = replace(syntax, code="yaml.unrecognised", message=f"{message}, and {syntax.message}")
        return Reading((), (found,), unrecognised=True)
    return Reading((), (error("yaml.unrecognised", message, Span(1), fix),), unrecognised=True)


def _read_pages(root: Map, top: Chosen, fields: Fields) -> Reading:
    for key in (key for key in keys.CONTENT if key in root.entries):
        fields.report("beside-pages", f"`{key}` is on no page", root.key_spans[key], "move it into a page")
    styles = read_styles(top.get("styles"), fields)
    inherited = {key: value for key, value in top.items() if key != "styles" and key not in keys.CONTENT}
    written = list(_written_pages(top["pages"], fields))
    budget = TextBudget(DEFAULT_LIMITS)
    pages = [_page(page._replace(chosen=inherited | page.chosen), styles, budget) for page in written]

    # A duplicate key is found on loading, before there are pages; it is a mistake of the page that holds it.
    starts = dict.fromkeys(root.key_spans.values(), -1) | {page.span: at for at, page in enumerate(written)}
    spans = sorted(starts)
    held: dict[int, list[Diagnostic]] = {}
    for found in fields.diagnostics:
        is_local = found.code == "yaml.duplicate-key" and found.span is not None
        start = spans[bisect_right(spans, found.span or Span(1)) - 1]
        held.setdefault(starts[start] if is_local else -1, []).append(found)
    pages = [
        replace(page, diagnostics=(*held.get(at, ()), *page.diagnostics)) for at, page in enumerate(pages)
    ]
    return Reading(tuple(pages), tuple(held.get(-1, ())))


def _written_pages(value: Value, file_fields: Fields) -> Iterator[_WrittenPage]:
    lines: dict[str, int] = {}
    entries: list[tuple[Scalar | None, Value]] = []
    if isinstance(value, Map):
        entries = [(Scalar(name, value.key_spans[name], False), page) for name, page in value.entries.items()]
    elif isinstance(value, Items):
        entries = [(None, page) for page in value.items]
    if not entries:
        file_fields.wrong_type(value, "`pages`", "a map or a list of pages", "write `Name:` lines below it")
    for key, page in entries:
        fields = Fields("yaml")
        chosen = (keys.PAGE if key else keys.LISTED_PAGE).read(fields, page)
        name = NAME.read(fields, key, "a page's name") if key else chosen.get("name")
        if not isinstance(name, Scalar):
            file_fields.adopt(fields)  # without a name there is no page to hold them
        elif name.text.casefold() in lines:
            message = f"a page called {quoted(name.text)} is already on line {lines[name.text.casefold()]}"
            file_fields.report("duplicate-page", message, name.span, "give each page a name of its own")
        else:
            lines[name.text.casefold()] = name.span.line
            yield _WrittenPage(name.text, (key or page).span, chosen, fields)


def _page(page: _WrittenPage, styles: dict[str, Chosen], budget: TextBudget) -> SourcePage:
    try:
        graph = read_graph(page.chosen, styles, page.span, page.fields, budget)
    except Refusal as refusal:
        graph = Graph()
        page.fields.report(*refusal.args)
    return SourcePage(page.name, drawn_text(graph), graph, page.fields.diagnostics)
