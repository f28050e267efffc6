"""Edges that are drawn as an outline around their route: block arrows and double lines."""

from itertools import pairwise
from math import dist
from typing import Final

from converter.export import paint
from converter.export.lines import pair, towards
from converter.geometry import Point
from formats.drawio.document import Style

BAND_SHAPES: Final = ("flexArrow", "link", "arrow", "arrowConnector")
LIGHTNING_SHAPE: Final = "mxgraph.lean_mapping.electronic_info_flow_edge"
_BOLT: Final = ((0.05, 0), (0.59, 0.03), (0.41, -0.03), (0.95, 0))  # shares of the length, ahead and left
_HEAD_SIZE_PX: Final = 6
_HEAD_LENGTH_PER_SIZE: Final = 3
_HEAD_OVERHANG_PX: Final = 20  # on both sides together
_PLAIN_ARROW_PX: Final = (10.0, 30, 30)  # width of the shaft, and length and width of the head
_LEAST_COSINES: Final = (0.06, 0.1)  # sharp and rounded; they keep the mitre of a hairpin bend finite


def band_data(points: list[Point], style: Style) -> tuple[str, float]:
    """Path data, and how far it reaches from the route."""
    stroke_px, shape = paint.stroke_width(style), style.get("shape")
    if shape == "arrow":
        width, length, head_width = _PLAIN_ARROW_PX
        line = [points[0], points[-1]]
        return _closed(line, width, 0, None, (length, head_width), False), head_width / 2
    width = paint.style_length(style, "width", 4 if shape == "link" else 10) + max(stroke_px - 1, 0)
    if shape == "arrowConnector":  # a `flexArrow` of fixed widths
        width, style = _PLAIN_ARROW_PX[0], style | {"startWidth": None, "endWidth": None}
    is_rounded = style.get("rounded") == "1"
    if shape == "link":
        return "".join(
            f"M{pair(_beside(line[0], line[1], width / 2))}{_flank(line, width, is_rounded)}"
            f"L{pair(_beside(line[-1], line[-2], -width / 2))}"
            for line in (points, points[::-1])
        ), width / 2
    start, end = (
        (
            paint.style_length(style, f"{side}Size", _HEAD_SIZE_PX) * _HEAD_LENGTH_PER_SIZE + stroke_px,
            paint.style_length(style, f"{side}Width", _HEAD_OVERHANG_PX) + width + stroke_px,
        )
        if style.get(f"{side}Arrow", "none") != "none"
        else None
        for side in ("start", "end")
    )
    widest = max(head[1] if head else width for head in (start, end))
    return _closed(points, width, stroke_px / 2, start, end, is_rounded), widest / 2


_Head = tuple[float, float] | None  # length and width


def _closed(points: list[Point], width: float, inset: float, start: _Head, end: _Head, rounded: bool) -> str:
    halves = [
        "L".join(map(pair, _cap(line[0], line[1], width, inset, head))) + _flank(line, width, rounded)
        for line, head in ((points, start), (points[::-1], end))
    ]
    return f"M{'L'.join(halves)}Z"


def _cap(end: Point, inner: Point, width: float, inset: float, head: _Head) -> list[Point]:
    """Round one end, from the right of the line that leaves it to the left."""
    length, head_width = head or (0, width)
    neck = towards(end, inner, inset + length)
    ahead = Point(neck.x + inner.x - end.x, neck.y + inner.y - end.y)
    right, right_barb, left_barb, left = (
        _beside(neck, ahead, across / 2) for across in (-width, -head_width, head_width, width)
    )
    return [right, right_barb, towards(end, inner, inset), left_barb, left] if head else [right, left]


def _flank(points: list[Point], width: float, is_rounded: bool) -> str:
    """The corners along the left side. Only the outside of a bend is rounded."""
    steps = []
    for (before, corner), (_, after) in pairwise(pairwise(points)):
        into, out = _heading(before, corner), _heading(corner, after)
        middle = Point(corner.x + into.x + out.x, corner.y + into.y + out.y)
        if (cosine := dist(corner, middle) / 2) < 1e-9:
            continue
        reach = width / 2 / max(cosine, _LEAST_COSINES[is_rounded])
        mitre = _beside(corner, middle, reach)
        if is_rounded and into.x * out.y - into.y * out.x > 0:
            x, y = _beside(corner, middle, -reach)
            entry, leaving = (Point(x + way.y * width, y - way.x * width) for way in (into, out))
            steps.append(f"L{pair(entry)}Q{pair(mitre)} {pair(leaving)}")
        else:
            steps.append(f"L{pair(mitre)}")
    return "".join(steps)


def bolt_between(start: Point, end: Point) -> list[Point]:
    dx, dy = end.x - start.x, end.y - start.y
    return [
        Point(start.x + dx * ahead + dy * left, start.y + dy * ahead - dx * left) for ahead, left in _BOLT
    ]


def _heading(start: Point, goal: Point) -> Point:
    length = dist(start, goal) or 1
    return Point((goal.x - start.x) / length, (goal.y - start.y) / length)


def _beside(start: Point, goal: Point, left_px: float) -> Point:
    dx, dy = _heading(start, goal)
    return Point(start.x + dy * left_px, start.y - dx * left_px)
