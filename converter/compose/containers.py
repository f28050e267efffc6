"""Styles containers and lanes, and sizes them for their titles. Layout grows them around their content."""

from math import ceil
from typing import Final

from converter.compose.cells import cell_data, cell_value, node_id
from converter.compose.colouring import cornered, looks_style, overlaid, paint_for, seen_colour, tone_style
from converter.compose.setting import Setting
from converter.compose.sizing import on_grid
from converter.layout.model import CONTAINER_PADDING_PX, TITLE_INDENT_PX
from converter.shapes import resolve_style
from converter.text import label_block
from formats.colours import contrast_ratio
from formats.diagram import PLAIN, Look, Node
from formats.drawio.document import ROLE_KEY, Cell, Geometry, Role, Style, parse_style

_COMMON: Final = "html=1;container=1;collapsible=0;"
_FRAME: Final = (
    f"{_COMMON}rounded=1;absoluteArcSize=1;arcSize=16;align=left;spacingLeft={TITLE_INDENT_PX - 2}"
)
_CONTAINER: Final = parse_style(f"swimlane;{_FRAME};swimlaneLine=0")
# The editor fills a swimlane's bar and body apart, and what lies behind shows through the seam as a line.
_SEAMLESS_CONTAINER: Final = parse_style(f"{_FRAME};verticalAlign=top;spacingTop=1;fontStyle=1")
_SEAM_CONTRAST: Final = 1.2  # between the fill and what lies behind, above which the seam is seen
_LANE: Final = parse_style(f"swimlane;{_COMMON}{ROLE_KEY}={Role.LANE}")
_TITLE_PADDING_PX: Final = 14  # above and below together
_UNTITLED_BAR_PX: Final = 10  # the editor rounds the corners no more than the bar is high
_LEAST_WIDTH_PX: Final = 120


def container_cell(node: Node, setting: Setting) -> tuple[Cell, Setting]:
    """The cell, and the setting of its content."""
    chosen = parse_style(node.style)
    if node.themed:
        zone = Look(stroke=setting.theme.zones.get(node.zone)) if node.zone else PLAIN
        chosen = overlaid(looks_style(setting.graph.container_look, zone, node.look, is_bold=True), chosen)
        style = _themed(node, chosen, setting)
    else:
        style = chosen | {"container": chosen.get("container", "1")}
    cell = Cell(node_id(node.id), setting.cell_id, style=style, is_vertex=True, data=cell_data(node))
    if node.is_folded:
        cell.attributes["collapsed"], style["collapsible"] = "1", "1"
    cell.value = cell_value(node.label, style)
    resolved = resolve_style(cell)
    style |= paint_for(resolved, chosen, setting.colour, "fillColor", setting.theme if node.themed else None)

    title = label_block(cell.value, resolved, None)
    bar_px = 2 * ceil((title.height + _TITLE_PADDING_PX) / 2) if cell.value else _UNTITLED_BAR_PX
    is_swimlane = resolved["shape"] == "swimlane"
    if is_swimlane:
        style.setdefault("startSize", str(max(30, bar_px) if cell.value or node.is_lane else bar_px))
    elif "verticalAlign" not in style and resolved["verticalAlign"] == "middle":
        style["verticalAlign"] = "top"  # in the middle, the content would cover the title
    length = max(_LEAST_WIDTH_PX, on_grid(title.width + 2 * TITLE_INDENT_PX))
    depth = on_grid(bar_px + 2 * CONTAINER_PADDING_PX)
    width, height = (depth, length) if resolved.get("horizontal") == "0" else (length, depth)
    size = max(width, ceil(node.width_px or 0)), max(height, ceil(node.height_px or 0))
    x, y = node.position or (0, 0)
    cell.geometry = Geometry(x, y, *size)

    colour = seen_colour(resolved, "swimlaneFillColor" if is_swimlane else "fillColor", setting.colour)
    direction = node.direction or setting.direction
    return cell, Setting(setting.graph, setting.theme, cell.id, direction, colour, setting.depth + 1)


def _themed(node: Node, chosen: Style, setting: Setting) -> Style:
    if node.border:
        from converter.compose.borders import bordered  # most diagrams have none

        return bordered(node, node.border, chosen, setting)
    tones = setting.theme.containers
    tone = tones[setting.depth % len(tones)]
    paint = tone_style(tone) | {"swimlaneFillColor": chosen.get("fillColor", tone.fill)}
    if not node.is_lane:
        # Layout moves the title along the bar, which needs it set at the left.
        own = {key: value for key, value in chosen.items() if key != "align"}
        if tone.bar != "none" and "fillColor" not in own:
            bar: Style = {"fillColor": tone.bar, "swimlaneLine": "1"}
            return overlaid(cornered(_CONTAINER, tone), paint, bar, own)
        if (
            contrast_ratio(seen_colour(paint | own, "fillColor", setting.colour), setting.colour)
            > _SEAM_CONTRAST
        ):
            return overlaid(cornered(_SEAMLESS_CONTAINER, tone), tone_style(tone), own)
        return overlaid(cornered(_CONTAINER, tone), paint, own)
    paint["fillColor"] = setting.theme.lane_bar
    return overlaid(_LANE, {"horizontal": "0"} if setting.flows_sideways else {}, paint, chosen)
