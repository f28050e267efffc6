"""Classes, entities and requirements, as the editor's own stacks and tables."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Final, NamedTuple

from converter.compose.cells import cell_data, cell_value, node_id, part_id
from converter.compose.colouring import (
    cornered,
    looks_style,
    overlaid,
    paint_for,
    readable,
    seen_colour,
    tone_style,
)
from converter.compose.nodes import node_cell
from converter.compose.setting import Setting
from converter.compose.stacking import size_stack
from converter.shapes import resolve_style
from formats.diagnostics import Span
from formats.diagram import PLAIN, Column, Look, Node, Record, RecordKind, Row
from formats.drawio.document import ROLE_KEY, Cell, Geometry, Role, Style, format_style, parse_style
from formats.drawio.rows import Stack
from formats.markup import NO_TEXT

_FRAME: Final = "html=1;whiteSpace=wrap;fontStyle=1;rounded=1;absoluteArcSize=1;arcSize=8;collapsible=1"
_STACK: Final = (
    f"swimlane;{_FRAME};childLayout=stackLayout;horizontal=1;horizontalStack=0;resizeParent=1;"
    "resizeParentMax=0;resizeLast=0;marginTop=4;marginBottom=4"
)
_TABLE: Final = (
    f"shape=table;{_FRAME};childLayout=tableLayout;container=1;fixedRows=1;resizeLast=1;"
    "rowLines=0;columnLines=0"
)
_SIDE_PORTS: Final = "points=[[0,0.5],[1,0.5]];portConstraint=eastwest"
_TEXT: Final = "html=1;whiteSpace=wrap;overflow=hidden;align=left;spacingLeft=6;spacingRight=4"
_NO_BORDERS: Final = "fillColor=none;top=0;left=0;bottom=0;right=0"
_MEMBER: Final = parse_style(f"text;{_TEXT};verticalAlign=top;spacingTop=-4;rotatable=0;{_SIDE_PORTS}")
_DIVIDER: Final = parse_style(
    "line;html=1;strokeWidth=1;fillColor=none;strokeColor=inherit;rotatable=0;points=[]"
)
_TABLE_ROW: Final = parse_style(
    "shape=tableRow;horizontal=0;startSize=0;swimlaneHead=0;swimlaneBody=0;collapsible=0;dropTarget=0;"
    f"{_NO_BORDERS};{_SIDE_PORTS}"
)
_TABLE_CELL: Final = parse_style(f"shape=partialRectangle;connectable=0;{_NO_BORDERS};{_TEXT}")
_AT_TOP: Final = parse_style("verticalAlign=top;spacingTop=-2")
_LETTERING_KEYS: Final = ("fontFamily", "fontSize", "fontStyle", "textOpacity")


class _Design(NamedTuple):
    style: str
    tone: str


_DESIGNS: Final[Mapping[RecordKind, _Design]] = {
    RecordKind.CLASS: _Design(_STACK, "plain"),
    RecordKind.INTERFACE: _Design(_STACK, "interface"),
    RecordKind.ENUMERATION: _Design(_STACK, "data"),
    RecordKind.ENTITY: _Design(_TABLE, "plain"),
    RecordKind.REQUIREMENT: _Design(_TABLE, "plain"),
    RecordKind.ELEMENT: _Design(_TABLE, "data"),
}
_LOOKS: Final[Mapping[Column, Look]] = {Column.KEYS: Look(bold=True), Column.COMMENT: Look(italic=True)}
_MUTED: Final = (Column.KEYS, Column.FIELD, Column.TYPE, Column.COMMENT)


def record_cells(node: Node, record: Record, setting: Setting) -> list[tuple[Cell, Span]]:
    """The record and then its parts, each with its place in the source."""
    design = _DESIGNS[record.kind]
    tone = setting.theme.tones[design.tone]
    chosen = overlaid(looks_style(setting.graph.node_look, node.look, is_bold=True), parse_style(node.style))
    body = {
        "swimlaneFillColor": chosen.get("fillColor", setting.theme.background),
        ROLE_KEY: str(Role.RECORD),
    }
    base = (
        cornered(parse_style(design.style), tone) | body
        if record.compartments
        else parse_style("fontStyle=1")
    )
    style = overlaid(base, tone_style(tone), chosen)
    head = Cell(node_id(node.id), setting.cell_id, style=style, is_vertex=True, data=cell_data(node))
    style |= paint_for(resolve_style(head), chosen, setting.colour, "fillColor", setting.theme)
    if not record.compartments:
        return [(node_cell(replace(node, style=format_style(style)), setting), node.span)]
    head.value, head.geometry = cell_value(node.label, style), Geometry(*node.position or (0, 0))
    behind = seen_colour(resolve_style(head), "swimlaneFillColor", setting.colour)
    theme = setting.theme
    inks = {
        column: chosen.get("fontColor")
        or readable(theme.line_text if column in _MUTED else tone.text, behind, dark_ink=theme.dark_ink)
        for column in Column
    }

    def lettering(column: Column, row: Row) -> Style:
        own = row.look if column is Column.TEXT else _LOOKS.get(column, PLAIN)
        looks = theme.font.lettering() | looks_style(setting.graph.node_look, node.look, own)
        return {key: looks[key] for key in _LETTERING_KEYS if key in looks} | {"fontColor": inks[column]}

    cells_by_row: dict[str, list[Cell]] = {}
    stack, parts = Stack(head, [], cells_by_row), [(head, node.span)]
    used = {column for rows in record.compartments for row in rows for column in row.texts}
    for row_id, row in _named_rows(node.id, record):
        if row is None:
            cells = [_part(row_id, head, "", _DIVIDER)]
        elif stack.is_table:
            cells = [_part(row_id, head, "", _TABLE_ROW)]
            for column in filter(used.__contains__, Column):
                look = _TABLE_CELL | _AT_TOP | lettering(column, row)
                cells.append(_part(f"{row_id}:{column}", cells[0], row.texts.get(column, NO_TEXT), look))
        else:
            cells = [_part(row_id, head, row.texts[Column.TEXT], _MEMBER | lettering(Column.TEXT, row))]
        stack.rows.append(cells[0])
        cells_by_row[row_id] = cells[1:]
        parts += ((cell, row.span if row else node.span) for cell in cells)
    size_stack(stack)
    return parts


def _named_rows(owner: str, record: Record) -> Iterator[tuple[str, Row | None]]:
    """Each row with its id, and None between compartments. Overloads are told apart by their whole text."""
    namesakes = Counter(row.name for rows in record.compartments for row in rows)
    repeats: Counter[str] = Counter()
    for number, rows in enumerate(record.compartments):
        if number:
            yield f"{part_id(owner, '')}#line{number}", None
        for row in rows:
            name = row.name if namesakes[row.name] == 1 else " ".join(row.texts.values())
            repeats[name] += 1
            yield part_id(owner, name) + (f"#{repeats[name]}" if repeats[name] > 1 else ""), row


def _part(cell_id: str, parent: Cell, value: str, style: Style) -> Cell:
    return Cell(cell_id, parent.id, value, dict(style), is_vertex=True, geometry=Geometry())
