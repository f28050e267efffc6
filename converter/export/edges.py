"""Edges: the line and its arrowheads."""

from itertools import pairwise
from math import atan2, degrees
from typing import Final

from converter.export import paint
from converter.export.arrowheads import DESIGNS, arrowhead
from converter.export.bands import BAND_SHAPES, LIGHTNING_SHAPE, band_data, bolt_between
from converter.export.canvas import INK, PAPER, Canvas
from converter.export.jumps import Stop
from converter.export.lines import jumping_line_data, line_data, pair, towards
from converter.export.motion import flowing_dashes, is_animated
from converter.export.omissions import Omission
from converter.export.syntax import number
from converter.geometry import Point, Rect
from converter.view import EdgeView
from formats.drawio.document import Style, parse_style

_ARROW_SIZE_PX: Final = 6
_BOLT_STYLE: Final = parse_style("rounded=0;curved=0;startArrow=none;endArrow=block;endFill=1;endSize=9")
_CASING_PX: Final = 1  # of a `filledEdge`, on each side of its core


def draw_edge(canvas: Canvas, edge: EdgeView, jumps: list[Stop] | None, phase: float | None) -> None:
    style, shape = edge.style, edge.style.get("shape")
    if shape not in ("connector", "filledEdge", "wire", LIGHTNING_SHAPE, *BAND_SHAPES):
        canvas.omit(Omission.SHAPE, shape or "")
    # The editor passes over a point within a pixel of the one before, so that it cannot turn an arrowhead.
    points = edge.points[:1] + [
        b for a, b in pairwise(edge.points) if abs(a.x - b.x) >= 1 or abs(a.y - b.y) >= 1
    ]
    if len(points) < 2:
        return
    reach_px = paint.stroke_width(style) / 2
    if shape == LIGHTNING_SHAPE and points[0] != points[-1]:
        style, points, jumps = style | _BOLT_STYLE, bolt_between(points[0], points[-1]), None
        canvas.covered += [Rect(x, y, 0, 0) for x, y in points]
    if shape in BAND_SHAPES:
        reach_px += _draw_band(canvas, style, points, phase)
    else:
        _draw_line(canvas, style, points, jumps, phase, paint.stroke(canvas, style))
    if shape == "filledEdge" and "fillColor" in style and reach_px >= 1.5 * _CASING_PX:
        core = {"strokeColor": style["fillColor"], "strokeWidth": str(2 * (reach_px - _CASING_PX))}
        _draw_line(canvas, style | {"shadow": "0"}, points, jumps, phase, paint.stroke(canvas, style | core))
    if reach_px > 0.5:
        canvas.covered += [Rect(x, y, 0, 0).grown(reach_px) for x, y in points]


def _draw_band(canvas: Canvas, style: Style, points: list[Point], phase: float | None) -> float:
    data, reach_px = band_data(points, style)
    fill = paint.NO_FILL if style.get("shape") == "link" else paint.fill(canvas, style, "fillColor")
    stroke = paint.stroke(canvas, style)
    if paint.has_shadow(style):
        canvas.elements.append(
            paint.shadow(paint.silhouette(style, data, fill != paint.NO_FILL, bool(stroke)))
        )
    canvas.elements.append(f'<path d="{data}"{fill}{stroke}{_dashes(canvas, style, phase)}/>')
    return reach_px


def _draw_line(
    canvas: Canvas,
    style: Style,
    points: list[Point],
    jumps: list[Stop] | None,
    phase: float | None,
    stroke: str,
) -> None:
    if not stroke:
        return
    start_head, start = _end_of(canvas, style, "start", points[0], points[1], stroke)
    end_head, end = _end_of(canvas, style, "end", points[-1], points[-2], stroke)
    if jumps:
        data = jumping_line_data([(start, False), *jumps[1:-1], (end, False)], style)
    else:
        data = line_data([start, *points[1:-1], end], style)
    if paint.has_shadow(style):
        canvas.elements.append(paint.shadow(paint.silhouette(style, data, is_filled=False, is_stroked=True)))
    line = f'<path d="{data}" fill="none"{stroke}{_dashes(canvas, style, phase)}/>'
    if style.get("shape") == "wire":  # solid, with dashes in its fill colour
        core = paint.stroke(canvas, style | {"strokeColor": style.get("fillColor", "none")})
        line = f'<path d="{data}" fill="none"{stroke}/>' + line.replace(stroke, core)
    canvas.elements.append(line + start_head + end_head)


def _dashes(canvas: Canvas, style: Style, phase: float | None) -> str:
    return flowing_dashes(canvas, style, phase) if is_animated(style) else paint.dashes(style)


def _end_of(
    canvas: Canvas, style: Style, side: str, end: Point, before: Point, stroke: str
) -> tuple[str, Point]:
    """The arrowhead at the `start` or `end` side, and the point at which the line then stops."""
    name = style.get(f"{side}Arrow") or "none"
    if name not in DESIGNS:
        if name != "none":
            canvas.omit(Omission.ARROWHEAD, name)
        return "", end
    size, stroke_px = paint.style_length(style, f"{side}Size", _ARROW_SIZE_PX), paint.stroke_width(style)
    head = arrowhead(name, size, stroke_px, (side == "start") != (style.get("flipV") == "1"))
    if DESIGNS[name].is_hollow and style.get(f"{side}Fill") == "0":  # the line leaves a gap for the ring
        unit = DESIGNS[name].unit.at(size, stroke_px)
        head = head._replace(lines=f"{head.lines}M{number(-unit)} 0H0", retreat_px=2 * unit - stroke_px / 2)
    canvas.covered.append(Rect(end.x, end.y, 0, 0).grown(head.reach_px))
    angle = degrees(atan2(end.y - before.y, end.x - before.x))
    ending = f'{stroke} transform="translate({pair(end)}){f"rotate({number(angle)})" if angle else ""}"/>'
    drawn = f'<path d="{head.body}"{_head_fill(canvas, style, side, name)}{ending}' if head.body else ""
    if head.lines:
        drawn += f'<path d="{head.lines}" fill="none"{ending}'
    return drawn, towards(end, before, head.retreat_px)


def _head_fill(canvas: Canvas, style: Style, side: str, name: str) -> str:
    if style.get(f"{side}Fill") == "0" and not DESIGNS[name].is_solid:
        return paint.NO_FILL
    if DESIGNS[name].is_hollow:
        return paint.paint("fill", (PAPER, 1))
    colour = canvas.colour(style.get(f"{side}FillColor") or style.get("strokeColor"), INK)
    return paint.paint("fill", colour, paint.opacity(style, "opacity", "fillOpacity"))
