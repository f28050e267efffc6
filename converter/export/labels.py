"""Labels as real SVG text: one `<text>` for each line, so that every renderer and search finds them."""

from functools import lru_cache
from typing import Final

from converter.export import paint
from converter.export.canvas import INK, NO_PAINT, Canvas
from converter.export.omissions import Omission
from converter.export.syntax import escaped, number, rect_attributes
from converter.geometry import Rect
from converter.text import Font, Line, Panel, has_stand_in, is_monospace, own_tables
from converter.view import Label
from formats.drawio.document import Style

SANS_FAMILIES: Final = "Helvetica,Arial,Arimo,sans-serif"
_MONOSPACE_FAMILIES: Final = "'Courier New',monospace"
_SERIF_FAMILIES: Final = f"'Times New Roman',serif,{SANS_FAMILIES}"
_SERIF_NAMES: Final = ("times", "georgia", "garamond", "palatino", "cambria", "serif")
# SVG's anchor, and the share of the free width that lies left of a line.
ALIGNMENTS: Final[dict[str | None, tuple[str, float]]] = {
    "left": ("start", 0),
    "center": ("middle", 0.5),
    "right": ("end", 1),
}
_LAST_LATIN: Final = "\u024f"
_ASCENT_EM: Final = 0.905
_DESCENT_EM: Final = 0.212
_BULLET_GAP_EM: Final = 0.65
_NUMBER_GAP_EM: Final = 0.28
_CLIPPING_OVERFLOWS: Final = ("hidden", "fill", "width")
# The picture is shifted by half a pixel for crisp lines, which text must not follow.
_UNSHIFT_PX: Final = -0.5


def draw_label(canvas: Canvas, label: Label, style: Style, cell_id: str) -> str:
    """Gives the text that shows, on one line."""
    box, room = label.box.moved(_UNSHIFT_PX, _UNSHIFT_PX), label.room
    lines, overflow = shown_lines(label, style), style.get("overflow")
    for tag in label.block.approximated:
        canvas.omit(Omission.MARKUP, f"<{tag}>")
    for family in dict.fromkeys(run.font.family for line in lines for run in line.runs):
        if not has_stand_in(family):
            canvas.omit(Omission.FONT, _first_family(family))
    wrapper = ""
    if label.rotation_deg:
        wrapper = f' transform="rotate({" ".join(map(number, (label.rotation_deg, *label.box.centre)))})"'
    if _is_clipped(label, style):
        wrapper += canvas.clip(room)
    if (alpha := paint.opacity(style, "textOpacity")) < 1:
        wrapper += f' opacity="{number(alpha)}"'
    elements = _backdrop(canvas, style, room if overflow == "fill" and room.height > 0 else box)
    elements += (_panel(canvas, panel, box) for panel in label.block.panels)
    for line in lines:
        elements += _line(canvas, line, box, style, cell_id)
    canvas.elements += [f"<g{wrapper}>", *elements, "</g>"] if wrapper else elements
    return " ".join(" ".join(line.text for line in lines).split())


def shown_lines(label: Label, style: Style) -> tuple[Line, ...]:
    """Without those that are clipped away."""
    if not _is_clipped(label, style):
        return label.block.lines
    return tuple(line for line in label.block.lines if _shows_in(label.room, label.box.y + _UNSHIFT_PX, line))


def _is_clipped(label: Label, style: Style) -> bool:
    box, room = label.box, label.room
    if style.get("overflow") not in _CLIPPING_OVERFLOWS or room.height <= 0:
        return False
    widest = max((line.indent + line.width for line in label.block.lines), default=0)
    return max(box.width, widest) > room.width + 1 or box.height > room.height + 1


def _shows_in(room: Rect, top: float, line: Line) -> bool:
    size = max((run.font.size for run in line.runs), default=0)
    return room.y - size * _DESCENT_EM < top + line.baseline < room.bottom + size * _ASCENT_EM


def _backdrop(canvas: Canvas, style: Style, box: Rect) -> list[str]:
    inside, border = (canvas.colour(style.get(key)) for key in ("labelBackgroundColor", "labelBorderColor"))
    if border[0] != NO_PAINT:
        colours = paint.paint("fill", inside) + paint.paint("stroke", border)
        return [f"<rect {rect_attributes(*box.grown(0.5))}{colours}/>"]
    return [f"<rect {rect_attributes(*box)}{paint.paint('fill', inside)}/>"] if inside[0] != NO_PAINT else []


def _panel(canvas: Canvas, panel: Panel, box: Rect) -> str:
    rect = Rect(box.x + panel.x, box.y + panel.y, panel.width, panel.height)
    look = paint.paint("fill", canvas.colour(panel.background))
    if border_px := min(panel.border_px, rect.width / 2, rect.height / 2):
        look += (
            f'{paint.paint("stroke", canvas.colour(panel.border, INK))} stroke-width="{number(border_px)}"'
        )
    return f"<rect {rect_attributes(*rect.grown(-border_px / 2))}{look}/>"


def _line(canvas: Canvas, line: Line, box: Rect, style: Style, cell_id: str) -> list[str]:
    left, right, y = box.x + line.indent, box.right - line.outdent, box.y + line.baseline
    if line.is_rule:
        return [f'<path d="M{number(left)} {number(y)}H{number(right)}" class="rule" stroke="#9a9a9a"/>']
    if not line.runs:
        return []
    # Anchored as aligned, a line stays in place when the reader's font is wider or narrower than ours.
    anchor, share = ALIGNMENTS.get(line.align or style.get("align"), ALIGNMENTS["center"])
    x = left + max(right - left, line.width) * share
    elements = _highlights(canvas, line, x - line.width * share, y)
    first = line.runs[0].font
    if line.marker:
        plain = _look(canvas, Font(first.size, colour=first.colour), style)
        gap_px = first.size * (_NUMBER_GAP_EM if line.marker.endswith(".") else _BULLET_GAP_EM)
        place = f'x="{number(left - gap_px)}" y="{number(y)}"'
        elements.append(f'<text {place} class="marker" text-anchor="end"{plain}>{line.marker}</text>')
    opening = f'<text x="{number(x)}" y="{number(y)}"' + (f' text-anchor="{anchor}"' if share != 0.5 else "")
    if len(line.runs) == 1 and not (first.link or first.rise):
        if own_tables(first.family) and max(line.text) <= _LAST_LATIN:  # as wide in any stand-in font
            opening += f' textLength="{number(line.width)}" lengthAdjust="spacingAndGlyphs"'
        return [*elements, f"{opening}{_look(canvas, first, style)}>{escaped(line.runs[0].text)}</text>"]
    spans, rise = [], 0.0
    for text, font, _ in line.runs:
        shift = f' dy="{number(rise - font.rise)}"' if font.rise != rise else ""
        attributes, rise = shift + _look(canvas, font, style), font.rise
        span = f"<tspan{attributes}>{escaped(text)}</tspan>" if attributes else escaped(text)
        link = canvas.link_tag(font.link, cell_id)
        spans.append(f"{link}{span}</a>" if link else span)
    return [*elements, f"{opening}>{''.join(spans)}</text>"]


def _highlights(canvas: Canvas, line: Line, x: float, baseline: float) -> list[str]:
    elements = []
    for _, font, width in line.runs:
        if font.background and (colour := canvas.colour(font.background))[0] != NO_PAINT:
            top = baseline - font.rise - font.size * _ASCENT_EM
            place = rect_attributes(x, top, width, font.size * (_ASCENT_EM + _DESCENT_EM))
            elements.append(f"<rect {place}{paint.paint('fill', colour)}/>")
        x += width
    return elements


def _look(canvas: Canvas, font: Font, style: Style) -> str:
    colour = canvas.colour(font.colour or style.get("fontColor"), INK)
    is_default = colour == (INK, 1) or (colour[0] == NO_PAINT and not font.colour)
    return _font_attributes(font) + ("" if is_default else paint.paint("fill", colour))


@lru_cache(maxsize=256)
def _font_attributes(font: Font) -> str:
    """Where the font differs from the picture's."""
    attributes = f' font-size="{number(font.size)}"' if font.size != Font().size else ""
    if font.family != Font().family:
        attributes += f' font-family="{_families(font.family)}"'
    if font.bold:
        attributes += ' font-weight="bold"'
    if font.italic:
        attributes += ' font-style="italic"'
    if decoration := ("underline " * font.underline + "line-through" * font.strike).strip():
        attributes += f' text-decoration="{decoration}"'
    return attributes


def _first_family(written: str) -> str:
    return "".join(c for c in written.partition(",")[0] if c.isalnum() or c in " -").strip()


def _families(written: str) -> str:
    """The first family asked for, then those of its kind."""
    name = _first_family(written)
    fallback = _MONOSPACE_FAMILIES if is_monospace(written) else SANS_FAMILIES
    if name.lower().startswith(_SERIF_NAMES):
        fallback = _SERIF_FAMILIES
    return f"'{name}',{fallback}" if name and name not in fallback else fallback
