"""Round and wavy shapes."""

from collections.abc import Callable, Mapping
from typing import Final

from converter.shapes.model import Contour, Path
from converter.shapes.pen import (
    NO_INSETS,
    Design,
    Sketch,
    Stroke,
    face,
    half_oval,
    is_on,
    line,
    mark,
    oval,
    past,
    setting,
    spans,
)
from formats.drawio.document import Style


def marked_ellipse(*marks: tuple[float, float, float, float]) -> Callable[[Style, float, float], Sketch]:
    """An ellipse with straight lines on it, their ends given as fractions of its size."""
    return lambda style, w, h: Sketch(
        [oval(0, 0, w, h), *(mark((x0 * w, y0 * h), (x1 * w, y1 * h)) for x0, y0, x1, y1 in marks)]
    )


def _inner_oval(gap: float, w: float, h: float) -> Path:
    return oval(gap, gap, w - 2 * gap, h - 2 * gap)


def _double_ellipse(style: Style, w: float, h: float) -> Sketch:
    gap = setting(style, "margin", min(3 + setting(style, "strokeWidth", 1), w / 5, h / 5))
    return Sketch([oval(0, 0, w, h), _inner_oval(gap, w, h)._replace(fill_key=None)], (gap,) * 4, (gap,) * 4)


def _state(style: Style, w: float, h: float) -> Sketch:
    ring = [oval(0, 0, w, h)._replace(fill_key=None)] if style["shape"] == "endState" else []
    gap = min(4, w / 5, h / 5)
    return Sketch([_inner_oval(gap, w, h), *ring], (gap,) * 4, (gap,) * 4)


def _can(w: float, h: float, rim: float, *rings: float) -> list[Path]:
    """The older cylinders, whose ends are single cubic curves."""
    top, bottom = (0, -rim / 3, w, -rim / 3, w, rim), (w, h + rim / 3, 0, h + rim / 3, 0, h - rim)
    lids = (mark((0, y), (0, y + rim, w, y + rim, w, y)) for y in rings)
    return [face((0, rim), top, (w, h - rim), bottom), *lids]


def _cylinder(style: Style, w: float, h: float) -> Sketch:
    rim = h * setting(style, "size", 0, 1) if "size" in style else min(40, round(h / 5))
    lid = min(40, 2 * h * setting(style, "size", 0.15)) if is_on(style, "boundedLbl") else 0
    return Sketch(_can(w, h, rim, rim), (1.75 * rim, 0, past(rim), 0), (lid, 0, 0, 0))


def _datastore(style: Style, w: float, h: float) -> Sketch:
    rim = min(h / 2, int(h / 8 + 0.5) + setting(style, "strokeWidth", 1) - 1)
    return Sketch(
        _can(w, h, rim, rim, 1.5 * rim, 2 * rim), (2.75 * rim, 0, past(rim), 0), (2.5 * rim, 0, 0, 0)
    )


def _cylinder3(style: Style, w: float, h: float) -> Sketch:
    rim, has_lid = setting(style, "size", 15, h / 2), is_on(style, "lid", True)
    top = rim if has_lid else 0
    body = face(
        (0, top),
        *half_oval(0, w, top, -rim if has_lid else rim),
        (w, h - rim),
        *half_oval(w, 0, h - rim, rim),
    )
    lids = [mark((w, rim), *half_oval(w, 0, rim, rim))] if has_lid else []
    is_bounded = style["shape"] == "cylinder3" and is_on(style, "boundedLbl")
    text = (top + rim, 0, 0.15 * (top + rim), 0) if is_bounded else NO_INSETS
    return Sketch([body, *lids], (top + rim, 0, rim * 0.3, 0), text)


def wave(start_x: float, end_x: float, y: float, swell: float) -> tuple[Stroke, Stroke]:
    """A wavy edge about a level line. With a positive swell it rises first."""
    step = (end_x - start_x) / 4
    return (start_x + step, y - swell, start_x + 2 * step, y), (end_x - step, y + swell, end_x, y)


def _document(style: Style, w: float, h: float) -> Sketch:
    band = h * setting(style, "size", 0.3, 1)
    sheet = face((0, 0), (w, 0), (w, h - band / 2), *wave(w, 0, h - band / 2, 0.9 * band))
    return Sketch([sheet], (0, 0, band, 0), (0, 0, band, 0) if is_on(style, "boundedLbl") else NO_INSETS)


def _tape(style: Style, w: float, h: float) -> Sketch:
    band = h * setting(style, "size", 0.4, 1)
    top, bottom = band / 2, h - band / 2
    strip = face((0, top), *wave(0, w, top, -0.9 * band), (w, bottom), *wave(w, 0, bottom, 0.9 * band))
    return Sketch([strip], (band, 0) * 2, (band, 0) * 2 if is_on(style, "boundedLbl") else NO_INSETS)


def _data_storage(style: Style, w: float, h: float) -> Sketch:
    x = setting(style, "size", 20, w) if is_on(style, "fixedSize") else w * setting(style, "size", 0.1, 1)
    return Sketch(
        [face((x, 0), (w, 0), (w - 2 * x, h / 2, w, h), (x, h), (-x, h / 2, x, 0))], (0, x, 0, x / 2)
    )


def _bullet(style: Style, w: float, h: float) -> Sketch:
    """`delay`, and `display`, which has a pointed back."""
    nose = min(w, h / 2)
    back = min(w - nose, w * setting(style, "size", 0.25)) if style["shape"] == "display" else 0
    body = face((0, h / 2), (back, 0), (w - nose, 0), (w, 0, w, h / 2), (w, h, w - nose, h), (back, h))
    return Sketch([body], (past(h / 10), nose * 0.32, past(h / 10), back * 0.8))


def _cloud(_style: Style, w: float, h: float) -> Sketch:
    percentages = (
        (25, 25),
        (5, 25, 0, 50, 16, 55),
        (0, 66, 18, 90, 31, 80),
        (40, 100, 70, 100, 80, 80),
        (100, 80, 100, 60, 87.5, 50),
        (100, 30, 80, 10, 62.5, 20),
        (50, 5, 30, 5, 25, 25),
    )
    strokes = (tuple(n * (w, h)[index % 2] / 100 for index, n in enumerate(each)) for each in percentages)
    return Sketch([face(*strokes)], (0.2 * h, 0.17 * w, 0.14 * h, 0.17 * w))


def _stick_figure(_style: Style, w: float, h: float) -> Sketch:
    hip = (w / 2, 2 * h / 3)
    limbs = [line((w / 2, h / 4), hip), line((0, h / 3), (w, h / 3)), line((0, h), hip, (w, h))]
    return Sketch([oval(w / 4, 0, w / 2, h / 4), *limbs])


def _bust(_style: Style, w: float, h: float) -> Sketch:
    middle, neck, left, right = w / 2, 0.4 * h, w / 6, 5 * w / 6
    head = ((left, neck, left, 0, middle, 0), (right, 0, right, neck, middle, neck))
    body = face((0, h), (0, 0.6 * h, 0, neck, middle, neck), *head, (w, neck, w, 0.6 * h, w, h))
    return Sketch([body], (h / 2, w / 10, 0, w / 10))


def round_design(sketch: Callable[[Style, float, float], Sketch]) -> Design:
    return Design(sketch, spans(0.18, 0.18), Contour.OVAL, has_tips=True)


_CAN_SIDES: Final = spans(0.1, 0.2)
CURVES: Final[Mapping[str, Design]] = {
    "ellipse": round_design(marked_ellipse()),
    "sumEllipse": round_design(marked_ellipse((0.145, 0.145, 0.855, 0.855), (0.855, 0.145, 0.145, 0.855))),
    "orEllipse": round_design(marked_ellipse((0, 0.5, 1, 0.5), (0.5, 0, 0.5, 1))),
    "tapeData": round_design(marked_ellipse((0.5, 1, 1, 1))),
    "doubleEllipse": round_design(_double_ellipse),
    "startState": round_design(_state),
    "endState": round_design(_state),
    "cylinder": Design(_cylinder, _CAN_SIDES),
    "cylinder2": Design(_cylinder3, _CAN_SIDES),
    "cylinder3": Design(_cylinder3, _CAN_SIDES),
    "datastore": Design(_datastore, _CAN_SIDES),
    "document": Design(_document, ((0, 1), (0.2, 0.8), (0.08, 0.92), (0.2, 0.8))),
    "tape": Design(_tape, spans(0.08, 0.22)),
    "dataStorage": Design(_data_storage, spans(0.12, 0.15)),
    "delay": Design(_bullet, ((0.15, 0.85), (0.2, 0.8), (0.15, 0.85), (0, 1))),
    "display": Design(_bullet, spans(0.16, 0.2)),
    "cloud": Design(_cloud, spans(0.28, 0.32), Contour.OVAL),
    "umlActor": Design(_stick_figure),
    "actor": Design(_bust, ((0.35, 0.65), (0.55, 0.95), (0.1, 0.9), (0.55, 0.95))),
}
