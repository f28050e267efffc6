"""Shapes that draw.io lacks, traced in one stroke for its free polygon, whose corners a person can drag.

The stroke goes back over itself to reach a detail, and closes every loop clockwise so that all are filled.
"""

from collections.abc import Callable
from math import cos, pi, sin
from typing import Final

from converter.shapes.curves import wave
from converter.shapes.pen import Stroke, half_oval, line
from formats.drawio.document import format_number

Tracing = Callable[[float, float], list[Stroke]]

_PIECES_PER_CURVE: Final = 6
_SWELL_PX: Final = 10  # a wave reaches half of this above and below its line


def polygon_corners(tracing: Tracing, width: float, height: float) -> str:
    """The value of the style key `polyCoords`."""
    corners = line(*tracing(width, height)).flattened(_PIECES_PER_CURVE)
    pairs = (
        f"[{format_number(round(x / width, 3))},{format_number(round(y / height, 3))}]" for x, y in corners
    )
    return f"[{','.join(pairs)}]"


def bang(w: float, h: float) -> list[Stroke]:
    rays = ((8 * (index % 2), index * pi / 16) for index in range(32))
    return [
        (w / 2 + (w / 2 - 1.5 * dent) * cos(angle), h / 2 + (h / 2 - dent) * sin(angle))
        for dent, angle in rays
    ]


def bolt(w: float, h: float) -> list[Stroke]:
    corners = ((0.7, 0), (0.58, 0.4), (1, 0.4), (0.3, 1), (0.42, 0.6), (0, 0.6))
    return [(x * w, y * h) for x, y in corners]


def left_brace(_w: float, h: float) -> list[Stroke]:
    return _brace(0, 5, h, 0)


def right_brace(w: float, h: float) -> list[Stroke]:
    return _brace(w, -5, 0, h)


def braces(w: float, h: float) -> list[Stroke]:
    return [*left_brace(w, h), *right_brace(w, h)]


def browser(w: float, h: float) -> list[Stroke]:
    buttons = [corner for x in (w - 12, w - 24) for corner in ((x, 12), (x, 0), (x, 12))]
    return [(0, 12), (0, 0), (w, 0), (w, h), (0, h), (0, 12), (w, 12), *buttons]


def bucket(w: float, h: float) -> list[Stroke]:
    lid = [(0, 6), *half_oval(0, w, 6, -6), *half_oval(w, 0, 6, 6)]
    return [*lid, *half_oval(0, w, 6, 6), (w - 10, h - 5), *half_oval(w - 10, 10, h - 5, 5)]


def documents(w: float, h: float) -> list[Stroke]:
    front_foot = h - _SWELL_PX / 2
    strokes = [(4, 8), *_sheet(0, 8, w - 8, h)[1:], (0, 8), (4, 8)]
    for step in (4, 8):
        top, right, foot = 8 - step, w - 8 + step, front_foot - step
        behind = [(step, top), (right, top), (right, foot), (right - 4, foot - 1), (right - 4, top + 4)]
        strokes += [(step, top + 4), *behind, (step, top + 4), (step, top)]
    return [*strokes, (8, 4), (4, 4)]


def lined_document(w: float, h: float) -> list[Stroke]:
    return [*_sheet(0, 0, w, h), (0, 0), (10, 0), (10, h - _SWELL_PX / 2 + _dip(10, w)), (10, 0)]


def tagged_document(w: float, h: float) -> list[Stroke]:
    top_left, top_right, *foot = _sheet(0, 0, w, h)
    fold = (w, h - 22)
    return [top_left, top_right, fold, (w - 14, h - _SWELL_PX / 2 - _dip(14, w)), fold, *foot]


def _sheet(left: float, top: float, right: float, bottom: float) -> list[Stroke]:
    foot = bottom - _SWELL_PX / 2
    return [(left, top), (right, top), (right, foot), *wave(right, left, foot, _SWELL_PX)]


def _dip(from_end: float, w: float) -> float:
    """How far a sheet's wavy foot is from its line."""
    along = 2 * from_end / w
    return 2 * along * (1 - along) * _SWELL_PX


def _brace(tip_x: float, curl: float, start_y: float, end_y: float) -> list[Stroke]:
    stem, end_x, middle = tip_x + curl, tip_x + 2 * curl, (start_y + end_y) / 2
    ahead = 6 if end_y > start_y else -6
    return [
        (end_x, start_y),
        (stem, start_y, stem, start_y + ahead),
        (stem, middle - ahead),
        (stem, middle, tip_x, middle),
        (stem, middle, stem, middle + ahead),
        (stem, end_y - ahead),
        (stem, end_y, end_x, end_y),
    ]
