"""The Flowchart palette: the symbols of ISO 5807, which stretch as a whole with their cell."""

from collections.abc import Mapping
from typing import Final

from converter.geometry import Point
from converter.shapes.curves import marked_ellipse, round_design, wave
from converter.shapes.model import Contour, Path, Wash
from converter.shapes.pen import (
    NO_INSETS,
    Design,
    Insets,
    Sketch,
    Stroke,
    arc,
    blunt,
    bow,
    box,
    face,
    half_oval,
    line,
    mark,
    quarter,
    setting,
    spans,
)
from formats.drawio.document import Style

_W, _H = _USUAL_SIZE = (98, 60)
_ROUND: Final = 5  # the radius of corners at that size
_SWELL: Final = 70  # the radius of wavy edges


def stretched(*paths: Path, size: tuple[float, float] = _USUAL_SIZE, room: Insets = NO_INSETS) -> Design:
    """A design from its paths at one size."""

    def sketch(_style: Style, w: float, h: float) -> Sketch:
        across, down = w / size[0], h / size[1]
        placed = [path.mapped(lambda at: Point(at.x * across, at.y * down)) for path in paths]
        return Sketch(placed, (room[0] * down, room[1] * across, room[2] * down, room[3] * across))

    return Design(sketch, spans(0.3, 0.35))


def _wavy(start: float, end: float, y: float, radius: float) -> list[Stroke]:
    """Two arcs along a level line, the first of them counter-clockwise."""
    middle = ((start + end) / 2, y)
    return [(start, y), *bow((start, y), middle, -radius), *bow(middle, (end, y), radius)]


def _sheet_top(x: float, y: float, right: float) -> list[Stroke]:
    """A top side with its two round corners."""
    left_start, right_start = (x, y + _ROUND), (right - _ROUND, y)
    left_turn = quarter(left_start, (x, y), (x + _ROUND, y))
    return [left_start, left_turn, right_start, quarter(right_start, (right, y), (right, y + _ROUND))]


def _sheet(x: float, y: float, width: float, height: float, swell: float) -> Path:
    return face(*_sheet_top(x, y, x + width), *_wavy(x + width, x, y + height, swell))


def _document(style: Style, w: float, h: float) -> Sketch:
    """The one symbol whose corners keep their size."""
    band = h * setting(style, "size", 0.5, 1)
    floor = h - band / 2
    return Sketch([face(*_sheet_top(0, 0, w), (w, floor), *wave(w, 0, floor, 0.9 * band))], (0, 0, band, 0))


def _diamond(x: float, y: float, across: float, down: float, radius: float = 0) -> Path:
    return blunt(radius, (x, y - down), (x + across, y), (x, y + down), (x - across, y))


def _drum_end(x: float, start: float, end: float, depth: float = 9) -> list[Stroke]:
    return arc((x, _H / 2), (depth, _H / 2), start, end)


_NOSE: Final = ((79, 0), *bow((79, 0), (79, _H), 33))
_PEAK: Final = blunt((3, 7, 7), (47.5, -1.5), (98.5, 61), (-3.5, 61))
_CAN: Final = face((0, 10), *half_oval(0, 60, 10, -10), (60, 50), *half_oval(60, 0, 50, 10))
_STUDS: Final = [_diamond(x, 20, 5, 5)._replace(fill_key=None, wash=Wash("#ffff00")) for x in (27, 47, 67)]
_SYMBOLS: Final[Mapping[str, Design]] = {
    "annotation_1": stretched(line((_W, 0), (0, 0), (0, _H), (_W, _H)))._replace(spans=None),
    "annotation_2": stretched(line((_W, 0), (49, 0), (49, _H), (_W, _H)), line((0, 30), (49, 30)))._replace(
        spans=None
    ),
    "card": stretched(
        blunt((0, 5, 5, 5, 0), (19, 0), (_W, 0), (_W, _H), (0, _H), (0, 20)), room=(0, 0, 0, 10)
    ),
    "collate": stretched(blunt(6.5, (-4, 0), (101, 0), (-4, 98), (101, 98)), size=(97, 98)),
    "data": stretched(
        blunt((4, 6, 4, 6), (21, 0), (100.5, 0), (77.5, _H), (-2, _H)), size=(98.5, _H), room=(0, 18, 0, 18)
    ),
    "database": stretched(_CAN, mark((0, 10), *half_oval(0, 60, 10, 10)), size=(60, 60), room=(20, 0, 4, 0)),
    "decision": stretched(_diamond(49, 30, 49, 30))._replace(contour=Contour.DIAMOND, has_tips=True),
    "delay": stretched(
        face(*_sheet_top(0, 0, _W)[:2], *_NOSE, (5, _H), quarter((5, _H), (0, _H), (0, 55))),
        room=(0, 10, 0, 0),
    ),
    "direct_data": stretched(
        face(*_drum_end(89, 0, 0.5), *_drum_end(9, 0.5, 1)), mark(*_drum_end(89, 0.5, 1)), room=(0, 18, 0, 4)
    ),
    "display": stretched(
        face((0, 30), *bow((0, 30), (39, 0), 60), *_NOSE, (39, _H), *bow((39, _H), (0, 30), 60)),
        room=(6, 10, 6, 20),
    ),
    "document": stretched(_sheet(0, 0, _W, 55, _SWELL), size=(_W, 61), room=(0, 0, 10, 0)),
    "document2": Design(_document, spans(0.1, 0.25)),
    "extract_or_measurement": stretched(_PEAK, size=(95, 61), room=(30, 24, 0, 24)),
    "merge_or_storage": stretched(
        _PEAK.mapped(lambda at: Point(at.x, 61 - at.y)), size=(95, 61), room=(0, 24, 30, 24)
    ),
    "internal_storage": stretched(
        box(0, 0, 70, 70, 5),
        mark((0, 15), (70, 15)),
        mark((15, 0), (15, 70)),
        size=(70, 70),
        room=(15, 0, 0, 15),
    ),
    "loop_limit": stretched(
        blunt((0, 0, 0, 5, 5, 0), (19, 0), (79, 0), (_W, 20), (_W, _H), (0, _H), (0, 20)), room=(0, 10, 0, 10)
    ),
    "manual_input": stretched(
        blunt((4, 6, 5, 5), (0, 25), (_W, -1.5), (_W, _H), (0, _H)), room=(20, 0, 0, 0)
    ),
    "manual_operation": stretched(
        blunt((6, 6, 4, 4), (-2, 0), (100.5, 0), (77.5, _H), (21, _H)), size=(98.5, _H), room=(0, 18, 0, 18)
    ),
    "multi-document": stretched(
        *(_sheet(10 - at, at, 78, 45, 50) for at in (0, 5, 10)), size=(88, _H), room=(10, 10, 9, 0)
    ),
    "off-page_reference": stretched(face((0, 0), (_W, 0), (_W, 30), (49, _H), (0, 30)), room=(0, 0, 24, 0)),
    "paper_tape": stretched(
        face(*_wavy(0, _W, 6, _SWELL), *_wavy(_W, 0, 56, _SWELL)), size=(_W, 62), room=(10, 0, 10, 0)
    ),
    "parallel_mode": stretched(
        *_STUDS, line((0, 0), (94, 0)), line((0, 40), (94, 40)), size=(94, 40)
    )._replace(spans=None),
    "predefined_process": stretched(
        box(0, 0, _W, _H, 4), mark((14, 0), (14, _H)), mark((84, 0), (84, _H)), room=(0, 14, 0, 14)
    ),
    "preparation": stretched(
        blunt((7, 7, 2, 7, 7, 2), (25, 0), (72, 0), (_W, 30), (72, _H), (25, _H), (-1, 30)),
        size=(97, _H),
        room=(0, 16, 0, 16),
    ),
    "process": Design(lambda style, w, h: Sketch([box(0, 0, w, h, 0.06 * min(w, h))])),
    "sort": stretched(_diamond(49, 49, 50, 50, 3), mark((0, 49), (98, 49)), size=(98, 98))._replace(
        contour=Contour.DIAMOND, has_tips=True
    ),
    "stored_data": stretched(
        face(*_drum_end(10, 0.5, 1, 10), (96, 0), *_drum_end(99.6, 0.94, 0.56, 10), (96, _H)),
        size=(96.5, _H),
        room=(0, 9, 0, 5),
    ),
    "terminator": stretched(box(0, 0, _W, _H, _H / 2), room=(4, 12, 4, 12)),
    "transfer": stretched(
        face((0, 20), (59, 20), (59, 0), (97.5, 35), (59, 70), (59, 50), (0, 50)),
        size=(97.5, 70),
        room=(20, 16, 20, 0),
    ),
    **dict.fromkeys(("start_1", "start_2", "on-page_reference"), round_design(marked_ellipse())),
    "or": round_design(marked_ellipse((1 / 7, 1 / 7, 6 / 7, 6 / 7), (6 / 7, 1 / 7, 1 / 7, 6 / 7))),
    "summing_function": round_design(marked_ellipse((0, 0.5, 1, 0.5), (0.5, 0, 0.5, 1))),
    "sequential_data": round_design(marked_ellipse((0.5, 1, 1, 1))),
}
DESIGNS: Final = {f"mxgraph.flowchart.{name}": design for name, design in _SYMBOLS.items()}
