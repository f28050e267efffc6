"""XML to Document. Whatever drawd does not interpret is kept; damage is reported with its line."""

import math
import re
from collections.abc import Mapping
from typing import Final, NamedTuple, cast

from lxml import etree

from formats.diagnostics import Diagnostic, Span, error
from formats.drawio.compressed import Expander, ExpansionError
from formats.drawio.document import Cell, Document, Geometry, Page, Point, blank_page, parse_style
from formats.drawio.normalize import in_document_order
from formats.limits import DEFAULT_LIMITS, Limits

Element = etree._Element

_CONFLICT_MARKER: Final = re.compile(rb"^<{7}(?: |\r?$)", re.MULTILINE)
_POINT_FIELDS: Final = {"sourcePoint": "source_point", "targetPoint": "target_point", "offset": "offset"}
_RESTORE: Final = "restore the file from git or from drawd's history"


class DocumentReading(NamedTuple):
    document: Document | None  # None if there are diagnostics, all of which are errors
    diagnostics: tuple[Diagnostic, ...]
    spans: Mapping[str, Mapping[str, Span]]  # by page id, then cell id


class _UnreadableError(Exception):
    def __init__(self, code: str, message: str, line: int | None, *fixes: str) -> None:
        self.diagnostic = error(code, message, Span(line or 1), *fixes or [_RESTORE])


def read_document(content: bytes, limits: Limits = DEFAULT_LIMITS) -> DocumentReading:
    """Read an `<mxfile>`, its pages plain or compressed, or a bare `<mxGraphModel>`."""
    reader = _Reader(limits)
    try:
        document = reader.document(_parse(content))
    except _UnreadableError as failure:
        return DocumentReading(None, (*reader.problems, failure.diagnostic), {})
    return DocumentReading(None if reader.problems else document, tuple(reader.problems), reader.spans)


def _parse(content: bytes, line: int | None = None) -> Element:
    """`line` stands for every position in `content`, if that was a compressed page."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        top = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as failure:
        if marker := _CONFLICT_MARKER.search(content):
            raise _UnreadableError(
                "drawio.conflict",
                "the file has git conflict markers",
                line or content.count(b"\n", 0, marker.start()) + 1,
                "resolve the conflict, for example with `git checkout --ours` or `--theirs`",
            ) from None
        message = f"the XML is damaged or cut short: {failure.msg}"
        raise _UnreadableError("drawio.damaged", message, line or failure.lineno) from None
    # The parser fills entities into attributes whatever it is told, so no file may declare any.
    if top.getroottree().docinfo.internalDTD is not None:
        raise _UnreadableError(
            "drawio.doctype", "a draw.io file has no `<!DOCTYPE>`", line, "remove the declaration"
        )
    return top


class _Reader:
    def __init__(self, limits: Limits) -> None:
        self.problems: list[Diagnostic] = []
        self.spans: dict[str, dict[str, Span]] = {}
        self._expander = Expander(limits)
        self._compressed_at: int | None = None

    def document(self, top: Element) -> Document:
        if top.tag == "mxGraphModel":
            return Document([self._page(top, Page("page-1", "Page-1", {}))])
        diagrams = top.findall("diagram")
        if top.tag != "mxfile" or not diagrams:
            message = "this is no draw.io file: it has no `<mxfile>` with a page, and no `<mxGraphModel>`"
            raise _UnreadableError("drawio.not-a-diagram", message, self._span(top).line)
        pages = [self._diagram(diagram, number) for number, diagram in enumerate(diagrams, 1)]
        return Document(pages, _attributes(top))

    def _diagram(self, diagram: Element, number: int) -> Page:
        attributes = _attributes(diagram)
        page = blank_page(attributes.pop("id", f"page-{number}"), attributes.pop("name", f"Page-{number}"))
        page.attributes = attributes
        self._compressed_at = None
        if page.id in self.spans:
            self._report("drawio.duplicate-id", f"two pages have the id `{page.id}`", self._span(diagram))
        model = diagram.find("mxGraphModel")
        if model is None and (packed := (diagram.text or "").strip()):
            self._compressed_at = line = self._span(diagram).line
            model = _parse(self._expand(packed, line), line)
        return self._page(diagram if model is None else model, page)

    def _expand(self, packed: str, line: int) -> bytes:
        try:
            return self._expander.expand(packed)
        except ExpansionError as failure:
            code, message, *fixes = failure.args
            raise _UnreadableError(f"drawio.{code}", message, line, *fixes) from None

    def _page(self, model: Element, page: Page) -> Page:
        spans = self.spans[page.id] = {}
        cells: dict[str, Cell] = {}
        for number, element in enumerate(model.iterfind("root/*")):
            cell = self._cell(element, f"unnamed-{number}")
            if cell.id in cells:
                self._report("drawio.duplicate-id", f"two cells have the id `{cell.id}`", self._span(element))
            else:
                cells[cell.id], spans[cell.id] = cell, self._span(element)
        if model.tag == "mxGraphModel":
            page.model_attributes = _attributes(model)
        page.cells = cells or blank_page(page.id, page.name).cells
        self._check_references(cells, spans)
        return page

    def _check_references(self, cells: Mapping[str, Cell], spans: Mapping[str, Span]) -> None:
        known_problems = len(self.problems)
        root = next((cell for cell in cells.values() if cell.parent is None), None)
        for cell in cells.values():
            for role, other in (("parent", cell.parent), ("source", cell.source), ("target", cell.target)):
                if other is not None and other not in cells:
                    message = f"the {role} of `{cell.id}` is `{other}`, but no cell has that id"
                    self._report("drawio.dangling-reference", message, spans[cell.id])
            if cell.parent is None and (cell is not root or cell.is_vertex or cell.is_edge):
                self._report("drawio.dangling-reference", f"`{cell.id}` has no parent", spans[cell.id])
        reached = {cell.id for cell in in_document_order(cells.values())}
        if len(self.problems) == known_problems and len(reached) < len(cells):
            lost = next(cell_id for cell_id in cells if cell_id not in reached)
            self._report("drawio.parent-cycle", f"the parents of `{lost}` form a ring", spans[lost])

    def _cell(self, element: Element, spare_id: str) -> Cell:
        inner = element if element.tag == "mxCell" else element.find("mxCell")
        if inner is None:
            message = f"`<{element.tag}>` is no cell and holds none"
            raise _UnreadableError("drawio.damaged", message, self._span(element).line)
        attributes = _attributes(inner)
        style = attributes.pop("style", "")
        geometry = inner.find("mxGeometry")
        cell = Cell(
            id=attributes.pop("id", spare_id),
            parent=attributes.pop("parent", None),
            value=attributes.pop("value", ""),
            # A leading semicolon turns the default style off; an empty bare name writes it back.
            style={"": None, **parse_style(style)} if style.startswith(";") else parse_style(style),
            is_vertex=attributes.pop("vertex", "0") != "0",
            is_edge=attributes.pop("edge", "0") != "0",
            source=attributes.pop("source", None),
            target=attributes.pop("target", None),
            geometry=None if geometry is None else self._geometry(geometry),
            attributes=attributes,
            other_xml=tuple(_as_text(child) for child in inner if child is not geometry),
        )
        if inner is not element:
            cell.data = _attributes(element)
            cell.id = cell.data.pop("id", cell.id)
            cell.value = cell.data.pop("label", cell.value)
            cell.data_tag = str(element.tag)
            cell.data_xml = tuple(_as_text(child) for child in element if child is not inner)
        return cell

    def _geometry(self, element: Element) -> Geometry:
        x, y, width, height = (self._number(element, name) for name in ("x", "y", "width", "height"))
        geometry = Geometry(x, y, width, height, relative=element.get("relative", "0") != "0")
        geometry.other_attributes = tuple(
            (name, text)
            for name, text in _attributes(element).items()
            if name not in ("x", "y", "width", "height", "relative", "as")
        )
        for child in element:
            role = child.get("as", "")
            if child.tag == "mxPoint" and role in _POINT_FIELDS:
                setattr(geometry, _POINT_FIELDS[role], self._point(child))
            elif child.tag == "Array" and role == "points":
                geometry.points = tuple(map(self._point, child))
            else:
                geometry.other_xml += (_as_text(child),)
        return geometry

    def _point(self, element: Element) -> Point:
        return Point(self._number(element, "x"), self._number(element, "y"))

    def _number(self, element: Element, name: str) -> float:
        text = element.get(name) or "0"
        try:
            if math.isfinite(number := float(text)):
                return number
        except ValueError:
            pass
        self._report("drawio.bad-number", f"`{name}` is `{text}`, which is no number", self._span(element))
        return 0

    def _span(self, element: Element) -> Span:
        return Span(self._compressed_at or cast("int | None", element.sourceline) or 1)

    def _report(self, code: str, message: str, span: Span) -> None:
        self.problems.append(error(code, message, span, "mend the XML", _RESTORE))


def _attributes(element: Element) -> dict[str, str]:
    """By the names that write them back: one in a namespace has a prefix, and that its declaration."""
    found = {}
    for name, text in cast("list[tuple[str, str]]", element.items()):
        if not name.startswith("{"):
            found[name] = text
            continue
        uri, _, local = name[1:].partition("}")
        prefix = next((key for key, bound in element.nsmap.items() if key and bound == uri), "xml")
        found |= {f"xmlns:{prefix}": uri, f"{prefix}:{local}": text}
    return found


def _as_text(element: Element) -> str:
    """Without the indentation, which the editor changes on each save."""
    return re.sub(r">\s+<", "><", etree.tostring(element, encoding="unicode", with_tail=False))
