"""Document to XML: uncompressed, one cell a line, and the same bytes for the same Document.

The text is joined from strings, which is several times faster than loading an XML library.
"""

import re
from collections.abc import Iterable
from typing import Final

from formats.drawio.document import Cell, Document, Geometry, Page, Point, format_number, format_style

_ILLEGAL: Final = "\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_ILLEGAL_CHARACTER: Final = re.compile(f"[{_ILLEGAL}]")
_SPECIAL_CHARACTER: Final = re.compile('[&<>"\t\n\r]')
_ESCAPES: Final = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    '"': "&quot;",
    "\t": "&#9;",
    "\n": "&#10;",
    "\r": "&#13;",
}

# What the editor says about a save rather than about the diagram.
SAVE_ATTRIBUTES: Final = frozenset(
    {"agent", "compressed", "etag", "host", "modified", "pages", "type", "version"}
)

Attributes = Iterable[tuple[str, str | None]]


def write_document(document: Document) -> str:
    kept = [item for item in document.attributes.items() if item[0] not in SAVE_ATTRIBUTES]
    lines = [f'<mxfile host="drawd"{_attributes(kept)}>']
    for page in document.pages:
        lines += _page_lines(page)
    lines.append("</mxfile>\n")
    return legal_text("\n".join(lines))


def legal_text(text: str) -> str:
    """The text with a replacement mark for each character that XML cannot hold."""
    return _ILLEGAL_CHARACTER.sub("\ufffd", text)


def _page_lines(page: Page) -> list[str]:
    return [
        f"  <diagram{_attributes([('id', page.id), ('name', page.name), *page.attributes.items()])}>",
        f"    <mxGraphModel{_attributes(page.model_attributes.items())}>",
        "      <root>",
        *(f"        {_cell(cell)}" for cell in page.cells.values()),
        "      </root>",
        "    </mxGraphModel>",
        "  </diagram>",
    ]


def _cell(cell: Cell) -> str:
    drawn = cell.is_vertex or cell.is_edge
    attributes = [
        ("style", format_style(cell.style) or None),
        ("vertex", "1" if cell.is_vertex else None),
        ("edge", "1" if cell.is_edge else None),
        ("parent", cell.parent),
        ("source", cell.source),
        ("target", cell.target),
        *cell.attributes.items(),
    ]
    content = (_geometry(cell.geometry) if cell.geometry else "") + "".join(cell.other_xml)
    if cell.data or cell.data_xml:
        inner = _element("mxCell", attributes, content) + "".join(cell.data_xml)
        return _element(cell.data_tag, [("id", cell.id), ("label", cell.value), *cell.data.items()], inner)
    value = cell.value if drawn or cell.value else None
    return _element("mxCell", [("id", cell.id), ("value", value), *attributes], content)


def _geometry(geometry: Geometry) -> str:
    numbers = {"x": geometry.x, "y": geometry.y, "width": geometry.width, "height": geometry.height}
    head = "".join([f' {name}="{format_number(number)}"' for name, number in numbers.items() if number])
    if geometry.relative:
        head += ' relative="1"'
    head += _attributes(geometry.other_attributes)
    named_points = {
        "sourcePoint": geometry.source_point,
        "targetPoint": geometry.target_point,
        "offset": geometry.offset,
    }
    content = [_point(point, f' as="{name}"') for name, point in named_points.items() if point]
    if geometry.points:
        content += ['<Array as="points">', *map(_point, geometry.points), "</Array>"]
    content += geometry.other_xml
    if not content:
        return f'<mxGeometry{head} as="geometry"/>'
    return f'<mxGeometry{head} as="geometry">{"".join(content)}</mxGeometry>'


def _point(point: Point, role: str = "") -> str:
    return f'<mxPoint x="{format_number(point.x)}" y="{format_number(point.y)}"{role}/>'


def _element(tag: str, attributes: Attributes, content: str) -> str:
    head = tag + _attributes(attributes)
    return f"<{head}>{content}</{tag}>" if content else f"<{head}/>"


def _attributes(attributes: Attributes) -> str:
    escape = _SPECIAL_CHARACTER.sub
    return "".join([f' {name}="{escape(_escaped, text)}"' for name, text in attributes if text is not None])


def _escaped(found: re.Match[str]) -> str:
    return _ESCAPES[found[0]]
