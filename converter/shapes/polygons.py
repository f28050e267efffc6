"""Shapes with straight, slanted sides."""

import json
from collections.abc import Mapping
from math import isfinite
from typing import Final

from converter.shapes.model import Contour, Path
from converter.shapes.pen import Design, Sketch, face, is_on, line, past, polygon, polyline, setting, spans
from formats.drawio.document import Style


def _slant(style: Style, w: float, usual_share: float, most_share: float) -> float:
    """How far the slanted ends reach in: `size` is in pixels with `fixedSize`, else a share of the width."""
    if is_on(style, "fixedSize"):
        return setting(style, "size", 20, w * most_share)
    return w * setting(style, "size", usual_share, most_share)


def _rhombus(style: Style, w: float, h: float) -> Sketch:
    gap = 2 * max(2, setting(style, "strokeWidth", 1) + 1) if is_on(style, "double") else 0
    paths = [
        polygon(style, (w / 2, at), (w - at, h / 2), (w / 2, h - at), (at, h / 2)) for at in sorted({0, gap})
    ]
    return Sketch(paths, (gap,) * 4, (gap,) * 4)


def _triangle(style: Style, w: float, h: float) -> Sketch:
    return Sketch([polygon(style, (0, 0), (w, h / 2), (0, h))], (h / 4, w / 2, h / 4, 0))


def _hexagon(style: Style, w: float, h: float) -> Sketch:
    x = _slant(style, w, 0.25, 0.5)
    return Sketch(
        [polygon(style, (x, 0), (w - x, 0), (w, h / 2), (w - x, h), (x, h), (0, h / 2))], (0, past(x)) * 2
    )


def _parallelogram(style: Style, w: float, h: float) -> Sketch:
    x = _slant(style, w, 0.2, 1)
    return Sketch([polygon(style, (0, h), (x, 0), (w, 0), (w - x, h))], (0, past(x)) * 2)


def _trapezoid(style: Style, w: float, h: float) -> Sketch:
    x = _slant(style, w, 0.2, 0.5)
    return Sketch([polygon(style, (0, h), (x, 0), (w - x, 0), (w, h))], (0, past(x)) * 2)


def _step(style: Style, w: float, h: float) -> Sketch:
    x = _slant(style, w, 0.2, 1)
    return Sketch(
        [polygon(style, (0, 0), (w - x, 0), (w, h / 2), (w - x, h), (0, h), (x, h / 2))], (0, x) * 2
    )


def _card(style: Style, w: float, h: float) -> Sketch:
    cut = setting(style, "size", 30, min(w, h))
    return Sketch([polygon(style, (cut, 0), (w, 0), (w, h), (0, h), (0, cut))], (0, past(cut)) * 2)


def _loop_limit(style: Style, w: float, h: float) -> Sketch:
    cut = setting(style, "size", 20, min(w / 2, h))
    corners = ((cut, 0), (w - cut, 0), (w, 0.8 * cut), (w, h), (0, h), (0, 0.8 * cut))
    return Sketch([polygon(style, *corners)], (0, past(cut)) * 2)


def _manual_input(style: Style, w: float, h: float) -> Sketch:
    drop = setting(style, "size", 30, h)
    return Sketch([polygon(style, (0, h), (0, drop), (w, 0), (w, h))], (past(drop), 0, 0, 0))


def _off_page_connector(style: Style, w: float, h: float) -> Sketch:
    tip = h * setting(style, "size", 0.375, 1)
    return Sketch([polygon(style, (0, 0), (w, 0), (w, h - tip), (w / 2, h), (0, h - tip))], (0, 0, tip, 0))


def _callout(style: Style, w: float, h: float) -> Sketch:
    tail = setting(style, "size", 30, h)
    root, tip = (w * setting(style, key, 0.5, 1) for key in ("position", "position2"))
    floor, root_end = h - tail, min(w, root + setting(style, "base", 20))
    corners = ((0, 0), (w, 0), (w, floor), (root_end, floor), (tip, h), (root, floor), (0, floor))
    return Sketch([polygon(style, *corners)], (0, 0, tail, 0), (0, 0, tail, 0))


def _collate(_style: Style, w: float, h: float) -> Sketch:
    return Sketch([face((0, y), (w, y), (w / 2, h / 2)) for y in (0, h)])


def _curly_bracket(style: Style, w: float, h: float) -> Sketch:
    x = w * setting(style, "size", 0.5, 1)
    radius = setting(style, "arcSize", 20) / 2 if is_on(style, "rounded") else 0
    return Sketch([polyline(radius, (w, 0), (x, 0), (x, h / 2), (0, h / 2), (x, h / 2), (x, h), (w, h))])


def _free_polygon(style: Style, w: float, h: float) -> Sketch:
    """The corners are in the style, as fractions of the size. The editor draws nothing for bad ones."""
    try:
        corners = [(float(x) * w, float(y) * h) for x, y in json.loads(style.get("polyCoords") or "[]")]
    except (ValueError, TypeError, OverflowError, RecursionError):
        corners = []
    if not corners or not all(isfinite(x + y) for x, y in corners):
        return Sketch([])
    return Sketch([Path(line(*corners).steps) if is_on(style, "polyline") else face(*corners)])


POLYGONS: Final[Mapping[str, Design]] = {
    "rhombus": Design(_rhombus, spans(0.2, 0.2), Contour.DIAMOND, has_tips=True),
    "triangle": Design(_triangle, ((0.08, 0.36), (0.38, 0.62), (0.08, 0.36), (0.1, 0.9)), has_tips=True),
    "hexagon": Design(_hexagon, spans(0.14, 0.15)),
    "parallelogram": Design(_parallelogram, spans(0.14, 0.15)),
    "trapezoid": Design(_trapezoid, ((0.14, 0.86), (0.15, 0.85), (0.05, 0.95), (0.15, 0.85))),
    "step": Design(_step, spans(0.12, 0.15)),
    "card": Design(_card, ((0.12, 0.88), (0, 1), (0, 1), (0.25, 0.75))),
    "loopLimit": Design(_loop_limit, ((0.12, 0.88), (0.25, 0.75), (0, 1), (0.25, 0.75))),
    "manualInput": Design(_manual_input, spans(0.05, 0.25)),
    "offPageConnector": Design(_off_page_connector, ((0, 1), (0.1, 0.6), (0.3, 0.7), (0.1, 0.6))),
    "callout": Design(_callout, ((0, 1), (0.1, 0.6), (0.1, 0.4), (0.1, 0.6))),
    "collate": Design(_collate),
    "mxgraph.basic.polygon": Design(_free_polygon, spans(0.16, 0.26)),
    "curlyBracket": Design(_curly_bracket),
}
