"""The less usual shapes of the General, Misc and Advanced palettes."""

from collections.abc import Mapping
from math import pi, radians, tan
from typing import Final

from converter.shapes.boxes import marked_box
from converter.shapes.curves import marked_ellipse, round_design
from converter.shapes.model import Path
from converter.shapes.pen import Design, Sketch, box, face, inked, line, mark, oval, polygon, setting, spans
from converter.shapes.polygons import POLYGONS
from formats.drawio.document import Style

_ISOMETRIC_SLOPE: Final = tan(radians(30))


def _gate(style: Style, w: float, h: float) -> Sketch:
    """`or`, and `xor`, which has a hollow back."""
    back = w / 2 if style["shape"] == "xor" else 0
    body = face((0, 0), (w, 0, w, h / 2), (w, h, 0, h), (back, h / 2, 0, 0))
    return Sketch([body], (h / 8, w / 6, h / 8, back / 2))


def envelope(_style: Style, w: float, h: float) -> Sketch:
    return Sketch([box(0, 0, w, h), mark((0, 0), (w / 2, h / 2), (w, 0))])


def _crossbar(_style: Style, w: float, h: float) -> Sketch:
    return Sketch([line((0, 0), (0, h)), line((w, 0), (w, h)), line((0, h / 2), (w, h / 2))])


def _isometric_square(_style: Style, w: float, h: float) -> Sketch:
    across = min(w, h / _ISOMETRIC_SLOPE) / 2
    x, y, down = w / 2, h / 2, across * _ISOMETRIC_SLOPE
    return Sketch([face((x - across, y), (x, y - down), (x + across, y), (x, y + down))])


def isometric_cube(style: Style, w: float, h: float) -> Sketch:
    drop = min(h / 2, w * tan(setting(style, "isoAngle", 15, 94) * pi / 200))
    body = face((w / 2, 0), (w, drop), (w, h - drop), (w / 2, h), (0, h - drop), (0, drop))
    near = (w / 2, 2 * drop)
    return Sketch([body, mark((0, drop), near, (w, drop)), mark(near, (w / 2, h))])


def _waypoint(style: Style, w: float, h: float) -> Sketch:
    size = max(0, setting(style, "size", 6) - 2) + 2 * setting(style, "strokeWidth", 1)
    return Sketch([Path(oval((w - size) / 2, (h - size) / 2, size, size).steps, "strokeColor", None)])


def _corner(style: Style, w: float, h: float) -> Sketch:
    x, y = setting(style, "dx", 20, w), setting(style, "dy", 20, h)
    return Sketch([polygon(style, (0, 0), (w, 0), (w, y), (x, y), (x, h), (0, h))])


def _tee(style: Style, w: float, h: float) -> Sketch:
    left, y = (w - setting(style, "dx", 20, w)) / 2, setting(style, "dy", 20, h)
    stem = ((w - left, y), (w - left, h), (left, h), (left, y))
    return Sketch([polygon(style, (0, 0), (w, 0), (w, y), *stem, (0, y))])


def cross(w: float, h: float, thickness: float) -> Path:
    x, y = (w - thickness) / 2, (h - thickness) / 2
    half = ((0, y), (x, y), (x, 0), (w - x, 0), (w - x, y), (w, y))
    return face(*half, *((w - across, h - down) for across, down in half))


def _switch(_style: Style, w: float, h: float) -> Sketch:
    return Sketch([face((0, 0), *((w / 2, h / 2, *corner) for corner in ((w, 0), (w, h), (0, h), (0, 0))))])


def _sort(style: Style, w: float, h: float) -> Sketch:
    return Sketch([*POLYGONS["rhombus"].sketch(style, w, h).paths, mark((0, h / 2), (w, h / 2))])


def _halved_ellipse(style: Style, w: float, h: float) -> Sketch:
    return marked_ellipse((0.5, 0, 0.5, 1) if style.get("line") == "vertical" else (0, 0.5, 1, 0.5))(
        style, w, h
    )


def _plus(style: Style, w: float, h: float) -> Sketch:
    gap = min(w, h) / 5 + 1
    return Sketch(
        marked_box(style, w, h, mark((w / 2, gap), (w / 2, h - gap)), mark((gap, h / 2), (w - gap, h / 2)))
    )


def _dimension(style: Style, w: float, h: float) -> Sketch:
    gap = setting(style, "strokeWidth", 1) / 2
    barb = 5 + gap
    y = h - barb
    paths = [line((0, 0), (0, h)), line((w, 0), (w, h)), line((gap, y), (w - gap, y))]
    for tip, back in ((gap, gap + 2 * barb), (w - gap, w - gap - 2 * barb)):
        paths += [line((tip, y), (back, y + side)) for side in (-barb, barb)]
    return Sketch(paths)


def _parallel_marker(_style: Style, w: float, h: float) -> Sketch:
    return Sketch([inked(box(at * w / 5, 0, w / 5, h)).styled(strokeWidth="1") for at in (0, 2, 4)])


_GATE: Final = Design(_gate, ((0.1, 0.6), (0.3, 0.7), (0.1, 0.6), (0.1, 0.9)))
DESIGNS: Final[Mapping[str, Design]] = {
    "or": _GATE,
    "xor": _GATE,
    "message": Design(envelope),
    "crossbar": Design(_crossbar),
    "isoRectangle": Design(_isometric_square),
    "isoCube2": Design(isometric_cube, spans(0.2, 0.3)),
    "waypoint": Design(_waypoint),
    "corner": Design(_corner),
    "tee": Design(_tee),
    "cross": Design(
        lambda style, w, h: Sketch([cross(w, h, min(w, h) * setting(style, "size", 0.2, 1))]),
        spans(0.46, 0.42),
    ),
    "switch": Design(_switch, spans(0.2, 0.2)),
    "sortShape": POLYGONS["rhombus"]._replace(sketch=_sort),
    "lineEllipse": round_design(_halved_ellipse),
    "plus": Design(_plus),
    "dimension": Design(_dimension),
    "parallelMarker": Design(_parallel_marker),
}
