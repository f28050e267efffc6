"""Shapes that draw.io lacks, written as inline stencils, which its Edit Shape dialog opens."""

import zlib
from base64 import b64encode
from collections.abc import Callable, Mapping
from functools import cache
from math import cos, pi, sin
from typing import Final, NamedTuple

from converter.geometry import Point
from converter.shapes.curves import wave
from converter.shapes.model import Contour, Path, Step
from converter.shapes.pen import Design, Insets, Sketch, Spans, box, face, half_oval, line, oval, spans
from formats.drawio.document import Style, format_number

_WIDTH, _HEIGHT = 120, 60  # the size they are drawn at; the editor stretches them to the cell
_ELEMENTS: Final = {"M": "move", "L": "line", "Q": "quad", "C": "curve", "Z": "close"}


class _Stencil(NamedTuple):
    paths: Callable[[], list[Path]]
    room: Insets = (0, 0, 0, 0)
    spans: Spans | None = None
    contour: Contour = Contour.BOX


def _sheet(x: float, y: float, width: float = 120, height: float = 54) -> Path:
    return face((x, y), (x + width, y), (x + width, y + height), *wave(x + width, x, y + height, 11))


def _brace(tip_x: float, reach: float) -> Path:
    stem, end = tip_x + reach / 2, tip_x + reach
    upper = ((stem, 0, stem, 7), (stem, 23), (stem, 30, tip_x, 30))
    return line((end, 0), *upper, (stem, 30, stem, 37), (stem, 53), (stem, 60, end, 60))


def _burst() -> list[Path]:
    rays = ((1 - 0.2 * (index % 2), index * pi / 16) for index in range(32))
    return [face(*((60 + 60 * reach * cos(angle), 30 + 30 * reach * sin(angle)) for reach, angle in rays))]


def _bucket() -> list[Path]:
    body = face((0, 6), *half_oval(0, 120, 6, -6), (110, 55), *half_oval(110, 10, 55, 5))
    return [body, line((0, 6), *half_oval(0, 120, 6, 6))]


def _browser() -> list[Path]:
    return [box(0, 0, 120, 60, 4), line((0, 14), (120, 14)), *(oval(x, 5, 4, 4) for x in (6, 13, 20))]


def _console() -> list[Path]:
    return [box(0, 0, 120, 60, 4), line((7, 6), (12, 10), (7, 14)), line((15, 14), (22, 14))]


_SHEET_SIDES: Final = spans(0.1, 0.22)
_STENCILS: Final[Mapping[str, _Stencil]] = {
    "bang": _Stencil(_burst, (6, 12, 6, 12), spans(0.25, 0.3), Contour.OVAL),
    "bolt": _Stencil(lambda: [face((90, 0), (0, 34), (52, 34), (30, 60), (120, 24), (68, 24))]),
    "brace-left": _Stencil(lambda: [_brace(0, 10)], (0, 0, 0, 7)),
    "brace-right": _Stencil(lambda: [_brace(120, -10)], (0, 7, 0, 0)),
    "braces": _Stencil(lambda: [_brace(0, 10), _brace(120, -10)], (0, 7, 0, 7)),
    "browser": _Stencil(_browser, (14, 0, 0, 0)),
    "bucket": _Stencil(_bucket, (12, 8, 3, 8), spans(0.15, 0.2)),
    "console": _Stencil(_console, (12, 0, 4, 0)),
    "documents": _Stencil(
        lambda: [_sheet(at, 10 - at, 110, 44) for at in (10, 5, 0)], (10, 10, 11, 0), _SHEET_SIDES
    ),
    "lined-document": _Stencil(lambda: [_sheet(0, 0), line((9, 0), (9, 56.8))], (0, 0, 11, 9), _SHEET_SIDES),
    "tagged-document": _Stencil(
        lambda: [_sheet(0, 0), line((106, 50.1), (120, 36))], (0, 6, 11, 6), _SHEET_SIDES
    ),
}


@cache
def stencil_shape(name: str) -> str:
    """The value of the style key `shape` that draws one of drawd's own stencils."""
    body = "".join(
        f"<path>{''.join(map(_element, path.steps))}</path><{'fillstroke' if path.fill_key else 'stroke'}/>"
        for path in _STENCILS[name].paths()
    )
    head = f'<shape name="{name}" w="{_WIDTH}" h="{_HEIGHT}" strokewidth="inherit">'
    # Level 0 stores the text, so the bytes do not depend on which zlib is installed.
    packed = zlib.compress(f"{head}<foreground>{body}</foreground></shape>".encode(), 0, wbits=-15)
    return f"stencil({b64encode(packed).decode()})"


def stencil_design(shape: str) -> Design | None:
    """None unless `shape` is a value that `stencil_shape` gives."""
    stencil = next((stencil for name, stencil in _STENCILS.items() if stencil_shape(name) == shape), None)
    if stencil is None:
        return None

    def sketch(_style: Style, w: float, h: float) -> Sketch:
        across, down = w / _WIDTH, h / _HEIGHT
        paths = [path.mapped(lambda at: Point(at.x * across, at.y * down)) for path in stencil.paths()]
        top, right, bottom, left = stencil.room
        return Sketch(paths, (top * down, right * across, bottom * down, left * across))

    return Design(sketch, stencil.spans, stencil.contour)


def _element(step: Step) -> str:
    suffixes = "123" if len(step.points) > 1 else [""]
    coordinates = "".join(
        f' x{suffix}="{format_number(round(x, 1))}" y{suffix}="{format_number(round(y, 1))}"'
        for suffix, (x, y) in zip(suffixes, step.points, strict=False)
    )
    return f"<{_ELEMENTS[step.command]}{coordinates}/>"
