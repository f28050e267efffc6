"""mxGraph XML as a source. It is mended into a well-formed draw.io file, and then read like one."""

from collections.abc import Iterator
from typing import Final
from xml.etree.ElementTree import Element, SubElement, tostring

from formats.diagnostics import Span, error, has_errors
from formats.diagram import Reading, SourcePage, XmlLayout
from formats.drawio.document import Page, blank_page
from formats.drawio.read import read_document
from formats.drawio.stamps import STAMP_KEY
from formats.drawio.write import SAVE_ATTRIBUTES
from formats.findings import Findings, Refusal, quoted
from formats.graphs import refuse_past
from formats.mxgraph.drafts import Draft, drafts_of
from formats.mxgraph.lettering import mend_lettering
from formats.mxgraph.places import complete_geometry
from formats.mxgraph.references import resolve_references
from formats.mxgraph.surroundings import find_xml, holds_cells
from formats.mxgraph.tags import CELL, Allowance, read_tags
from formats.mxgraph.wrappers import WrittenPage, find_pages
from formats.options import DEFAULT_READING, ReadOptions
from formats.sketch import Sketch

_LAYOUT_KEY: Final = "drawdLayout"
_MOST_PAGES: Final = 1000
_UNRECOGNISED: Final = error(
    "xml.unrecognised",
    "this is no diagram: it does not start with `<mxfile>`, `<mxGraphModel>` or `<mxCell>`",
    Span(1),
    "write draw.io's XML, as `drawd reference xml` shows",
)


def read_xml(text: str, options: ReadOptions = DEFAULT_READING) -> Reading:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not holds_cells(text):
        return Reading((), (_UNRECOGNISED,), unrecognised=True)
    findings = Findings("xml", options.limits)
    try:
        allowance = Allowance(findings)
        written = find_pages(read_tags(find_xml(text, findings), findings, allowance), findings, allowance)
        refuse_past(len(written), _MOST_PAGES, "pages", written[-1].span)
        for page in written:
            _refuse_crowded(page, findings)
    except Refusal as refusal:
        findings.report(*refusal.args)
        return Reading((), findings.diagnostics)
    return Reading(tuple(_pages(written, options)), findings.diagnostics)


def _refuse_crowded(page: WrittenPage, findings: Findings) -> None:
    """The rows of tables and classes, and labels of their own, count against `rows`."""
    cells = [cell for tag in page.tags for cell in tag.iter(CELL)]
    edges = sum("source" in cell.attrib or cell.get("edge") == "1" for cell in cells)
    refuse_past(edges, findings.limits.edges, "edges", page.span, "edges")
    styles = (cell.get("style", "") for cell in cells)
    rows = sum(
        any(word in style for word in ("tableRow", "partialRect", "edgeLabel", "eastwest"))
        for style in styles
    )
    refuse_past(rows, findings.limits.rows, "rows", page.span, "rows")
    layers = min(2, sum(not len(cell) and cell.attrib.keys() <= {"id", "parent"} for cell in cells))
    refuse_past(len(cells) - edges - rows - layers, findings.limits.nodes, "nodes", page.span, "nodes")


def _pages(written: list[WrittenPage], options: ReadOptions) -> Iterator[SourcePage]:
    for number, each in enumerate(written, 1):
        findings = Findings("xml", options.limits)
        own = each.attributes_of("diagram")
        page_id, name = own.get("id"), own.get("name") or (f"Page-{number}" if len(written) > 1 else None)
        sketch = Sketch(page=blank_page("", ""))
        try:
            drafts = resolve_references(drafts_of(each.tags, findings), each.span, findings)
            if not has_errors(findings.diagnostics):
                sketch = _sketch(
                    each, _as_file(each, drafts), {draft.id: draft.span for draft in drafts}, findings
                )
        except Refusal as refusal:
            findings.report(*refusal.args)
        yield SourcePage(
            name,
            sketch.text,
            sketch,
            findings.diagnostics,
            id=page_id if page_id and page_id.isprintable() else None,
        )


def _as_file(written: WrittenPage, drafts: list[Draft]) -> str:
    attributes = written.attributes_of("mxfile")
    file = Element("mxfile", {key: text for key, text in attributes.items() if key not in SAVE_ATTRIBUTES})
    diagram = SubElement(file, "diagram", written.attributes_of("diagram"))
    model = SubElement(diagram, "mxGraphModel", written.attributes_of("mxGraphModel"))
    root = SubElement(model, "root", written.attributes_of("root"))
    for draft in drafts:
        draft.cell.attrib.pop(STAMP_KEY, None)  # it may be a copy of an output
        draft.outer.tail = None
        root.append(draft.outer)
    return tostring(file, encoding="unicode")


def _sketch(written: WrittenPage, text: str, spans: dict[str, Span], findings: Findings) -> Sketch:
    document, damage, _ = read_document(text.encode(errors="replace"))
    if document is None:
        raise Refusal("damaged", damage[0].message.partition(", line ")[0], written.span, "mend the XML")
    [page] = document.pages
    for cell in page.cells.values():
        mend_lettering(cell, spans[cell.id], findings)
    layout = _asked_layout(page, written, findings)
    is_left_out = layout is XmlLayout.RELAYOUT  # on purpose, so that there is nothing to warn of
    unplaced, unsized = complete_geometry(page, spans, Findings("xml") if is_left_out else findings)
    return Sketch(
        page=page,
        text=text,
        spans=spans,
        unplaced=unplaced,
        unsized=unsized,
        layout=layout,
        file_attributes=document.attributes,
    )


def _asked_layout(page: Page, written: WrittenPage, findings: Findings) -> XmlLayout | None:
    word = page.model_attributes.pop(_LAYOUT_KEY, None)
    known = [layout.value for layout in XmlLayout]
    if word is None or word.strip().lower() in known:
        return XmlLayout(word.strip().lower()) if word else None
    fixes = findings.spelling(word, known) or ("write `keep`, `reroute` or `relayout`",)
    span = written.wrappers["mxGraphModel"].span
    findings.report("bad-choice", f"`{_LAYOUT_KEY}` cannot be {quoted(word)}", span, *fixes, known=known)
    return None
