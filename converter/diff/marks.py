"""How each kind of change is shown in a picture: a colour, and a sign for those who cannot tell colours."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from converter.diff.changes import Kind
from converter.geometry import Point, Rect
from converter.text import Font, text_width
from formats.drawio.document import Cell, Geometry, parse_style


class Mark(NamedTuple):
    sign: str
    colour: str


_MEANING: Final = "#b35900"
_LOOKS: Final = "#8250df"
_PLACE: Final = "#0969da"
MARKS: Final[Mapping[Kind, Mark]] = {
    Kind.ADDED: Mark("+", "#1a7f37"),
    Kind.REMOVED: Mark("−", "#cf222e"),
    Kind.RELABELLED: Mark("T", _MEANING),
    Kind.RECONNECTED: Mark("C", _MEANING),
    Kind.REGROUPED: Mark("G", _MEANING),
    Kind.RESTYLED: Mark("S", _LOOKS),
    Kind.EDITED: Mark("E", _LOOKS),
    Kind.RESIZED: Mark("Z", _PLACE),
    Kind.MOVED: Mark("M", _PLACE),
    Kind.REROUTED: Mark("R", _PLACE),
}

TAG_HEIGHT_PX: Final = 16
_TAG_FONT: Final = Font(11, bold=True)
_LEGEND_FONT: Final = Font(12)
_PADDING_PX: Final = 8
_ROW_PX: Final = 22


def shape(cell_id: str, layer: str, rect: Rect, style: str, text: str = "") -> Cell:
    """Its text is plain, never HTML."""
    return Cell(cell_id, layer, text, parse_style(style), is_vertex=True, geometry=Geometry(*rect))


def tag(cell_id: str, layer: str, corner: Point, text: str, colour: str) -> Cell:
    width = max(TAG_HEIGHT_PX, round(text_width(text, _TAG_FONT)) + _PADDING_PX)
    style = (
        f"rounded=1;arcSize=40;fillColor={colour};strokeColor=#ffffff;fontColor=#ffffff;"
        f"fontSize={_TAG_FONT.size};fontStyle=1;spacing=0;"
    )
    return shape(cell_id, layer, Rect(*corner, width, TAG_HEIGHT_PX), style, text)


def legend(prefix: str, layer: str, corner: Point, title: str, kinds: Sequence[Kind]) -> Iterator[Cell]:
    rows = [title, *kinds]
    indent = TAG_HEIGHT_PX + _PADDING_PX
    width = round(
        max(
            text_width(title, _LEGEND_FONT),
            *(text_width(row, _LEGEND_FONT) + indent for row in rows[1:] or [""]),
        )
    )
    box = Rect(*corner, width + 2 * _PADDING_PX + 4, len(rows) * _ROW_PX + _PADDING_PX)
    yield shape(prefix, layer, box, "fillColor=#ffffff;strokeColor=#8c959f;")
    words = "text;align=left;verticalAlign=middle;spacing=0;fontColor=#1f2328;"
    x, y = box.x + _PADDING_PX, box.y + _PADDING_PX - 1
    yield shape(f"{prefix}-title", layer, Rect(x, y, width, TAG_HEIGHT_PX), words, title)
    for kind in kinds:
        y += _ROW_PX
        yield tag(f"{prefix}-{kind}-sign", layer, Point(x, y), *MARKS[kind])
        yield shape(
            f"{prefix}-{kind}", layer, Rect(x + indent, y, width - indent, TAG_HEIGHT_PX), words, kind
        )
