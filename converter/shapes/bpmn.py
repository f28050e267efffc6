"""BPMN's events, gateways, tasks and data objects. Symbols are drawn in the unit square."""

from collections.abc import Mapping, Sequence
from typing import Final

from converter.geometry import Rect
from converter.shapes.basic import rectangle
from converter.shapes.boxes import BOXES
from converter.shapes.curves import round_design
from converter.shapes.general import cross
from converter.shapes.model import Path
from converter.shapes.pen import (
    Design,
    Sketch,
    Stroke,
    arc,
    box,
    face,
    fitted,
    inked,
    is_on,
    mark,
    on_oval,
    oval,
    setting,
    unfilled,
)
from converter.shapes.polygons import POLYGONS
from formats.drawio.document import Style

_MIDDLE: Final = (0.5, 0.5)
_UNIT: Final = (0, 0, 1, 1)
_MARKER_PX: Final = 14
_RING_GAP_PX: Final = 2
_BADGE_PX: Final = 20


def _within(place: Sequence[float], *paths: Path) -> list[Path]:
    return [fitted(path, *place) for path in paths]


def _spokes(count: int, reach: float, half_width: float, start: float = 0) -> Path:
    """Bars with square ends that meet in the middle."""
    corners: list[Stroke] = []
    for index in range(count):
        turns = start + index / count
        tip = on_oval(_MIDDLE, (reach, reach), turns)
        corners += (on_oval(tip, (half_width, half_width), turns + side) for side in (-0.25, 0.25))
        nook = half_width / on_oval((0, 0), (1, 1), 0.5 / count)[0]
        corners.append(on_oval(_MIDDLE, (nook, nook), turns + 0.5 / count))
    return face(*corners)


def _rules(count: int, first: float, last: float, width: float = 1) -> list[Path]:
    levels = (first + (last - first) * index / (count - 1) for index in range(count))
    return [mark((0, y), (width, y)) for y in levels]


def _pointer(neck: float, barb: float) -> Path:
    return face((0, barb), (neck, barb), (neck, 0), (1, 0.5), (neck, 1), (neck, 1 - barb), (0, 1 - barb))


def _negative(path: Path) -> Path:
    """Light on dark, as for what is thrown or sent."""
    return path._replace(fill_key=path.fill_key and "strokeColor", stroke_key="fillColor")


_SQUARE: Final = box(*_UNIT)
_ENVELOPE: Final = (_SQUARE, mark((0, 0), _MIDDLE, (1, 0)))
_REWIND: Final = [face((x, 0.5), (x + 0.5, 0), (x + 0.5, 1)) for x in (0, 0.5)]
_BARS: Final = [mark((x, 0), (x, 1)) for x in (0.2, 0.5, 0.8)]
_HOURS: Final = [mark(*(on_oval(_MIDDLE, (r, r), hour / 12) for r in (0.44, 0.5))) for hour in range(12)]
_SYMBOLS: Final[Mapping[str | None, list[Path]]] = {
    "message": _within((0.15, 0.3, 0.7, 0.4), *_ENVELOPE),
    "timer": _within(
        (0.11, 0.11, 0.78, 0.78), oval(*_UNIT), *_HOURS, mark((0.52, 0.05), _MIDDLE, (0.78, 0.51))
    ),
    "escalation": [face((0.19, 0.72), (0.5, 0.15), (0.81, 0.72), (0.5, 0.435))],
    "conditional": _within((0.3, 0.16, 0.4, 0.68), _SQUARE, *_rules(4, 0.1, 0.9, 0.8)),
    "link": _within((0.27, 0.33, 0.46, 0.34), _pointer(0.62, 0.24)),
    "error": [face((0.21, 0.75), (0.4, 0.27), (0.59, 0.54), (0.79, 0.24), (0.6, 0.72), (0.41, 0.5))],
    "cancel": [_spokes(4, 0.35, 0.045, 1 / 8)],
    "compensation": _within((0.28, 0.35, 0.44, 0.3), *_REWIND),
    "signal": [face((0.19, 0.72), (0.5, 0.15), (0.81, 0.72))],
    "multiple": [face((0.2, 0.41), (0.5, 0.19), (0.8, 0.41), (0.69, 0.755), (0.31, 0.755))],
    "parallelMultiple": _within((0.2, 0.2, 0.6, 0.6), cross(1, 1, 0.24)),
    "terminate": [oval(0.05, 0.05, 0.9, 0.9)],
    "star": [inked(_spokes(6, 0.3, 0.06))],
}
_GATEWAYS: Final[Mapping[str | None, list[Path]]] = {
    "exclusive": _within((0.31, 0.25, 0.38, 0.5), inked(_spokes(4, 0.63, 0.076, 1 / 8))),
    "parallel": [inked(_spokes(4, 0.25, 0.06))],
    "complex": [inked(_spokes(8, 0.25, 0.03))],
}
_THUMB: Final = ((0, 0.35), (0.25, 0), (0.6, 0), (0.5, 0.25), (1, 0.25), (1, 0.5), (0.85, 1), (0, 1))
_SCROLL: Final = ((0.3, 0), (1, 0), (0.3, 0.4, 1.3, 0.6, 0.7, 1), (0, 1), (0.6, 0.6, -0.4, 0.4, 0.3, 0))
_TASK_MARKERS: Final[Mapping[str | None, list[Path]]] = {  # in pixels
    "send": _within((4, 4, 18, 13), *map(_negative, _ENVELOPE)),
    "receive": _within((4, 4, 18, 13), *_ENVELOPE),
    "businessRule": _within((4, 4, 18, 14), _SQUARE, *_rules(2, 0.25, 0.62), mark((0.3, 0.25), (0.3, 1))),
    "service": _within(
        (2, 2, 16, 16),
        face(*(on_oval(_MIDDLE, (0.5 if step % 4 < 2 else 0.36,) * 2, step / 32) for step in range(32))),
        oval(0.35, 0.35, 0.3, 0.3),
    ),
    "user": _within((2, 2, 16, 16), face((0, 1), (0, 0.3, 1, 0.3, 1, 1)), oval(0.25, 0, 0.5, 0.55)),
    "manual": _within(
        (3, 3, 18, 14), face(*_THUMB), *(mark((0.5, y), (1.15 - 0.3 * y, y)) for y in (0.5, 0.75))
    ),
    "script": _within(
        (3, 3, 19, 18), face(*_SCROLL), *(mark((0.3, y), (0.65, y)) for y in (0.25, 0.5, 0.75))
    ),
}
_SIMPLER_MARKERS: Final = ("service", "user", "manual", "script")
_SUBPROCESS: Final = [unfilled(box(0, 0, 14, 14)), mark((4, 7), (10, 7)), mark((7, 4), (7, 10))]
_LOOP_MARKERS: Final[Mapping[str, list[Path]]] = {  # in pixels, in the order in which they stand
    "isLoopStandard": [mark(*arc((7, 7), (5.5, 5.5), 1.45, 0.62)), mark((3.5, 7.5), (3.5, 11.5), (0, 11.5))],
    "isLoopMultiParallel": _within((1, 1, 12, 12), *_BARS),
    "isLoopMultiSeq": _within((1, 1, 12, 12), *_rules(3, 0.2, 0.8)),
    "isLoopComp": _within((0, 1, 14, 12), *_REWIND),
    "isLoopSub": _SUBPROCESS,
    "isAdHoc": [mark((1, 8), (5, 2, 9, 12, 13, 6)).styled(strokeWidth="3")],
}


def _event_paths(style: Style, place: Rect) -> list[Path]:
    outline = style.get("outline") or "none"
    rings = [] if outline == "none" else [oval(*place)]
    if outline in ("catching", "boundInt", "boundNonint", "throwing"):
        rings.append(unfilled(oval(*place.grown(-_RING_GAP_PX))))
    if outline.endswith("Nonint"):
        rings = [ring.styled(dashed="1") for ring in rings]
    if outline == "end":
        rings = [ring.styled(strokeWidth=str(3 * setting(style, "strokeWidth", 1))) for ring in rings]
    symbol = _SYMBOLS.get(style.get("symbol"), [])
    return rings + _within(place, *(map(_negative, symbol) if outline in ("throwing", "end") else symbol))


def _event(style: Style, w: float, h: float) -> Sketch:
    return Sketch(_event_paths(style, Rect(0, 0, w, h)))


def _gateway(style: Style, w: float, h: float) -> Sketch:
    """In the older `shape`, the kind of a gateway is its `symbol`."""
    is_older = style["shape"] == "mxgraph.bpmn.shape"
    kind = (style.get("symbol") or "").removesuffix("Gw") if is_older else style.get("gwType")
    share = 0.5 if is_older else 0.6
    inside = _within((0, 0, w, h), *_GATEWAYS.get(kind, []))
    if is_older:
        inside = list(map(_negative, inside))
    if not inside:
        inside = _event_paths(style, Rect((1 - share) * w / 2, (1 - share) * h / 2, share * w, share * h))
    return Sketch([face((w / 2, 0), (w, h / 2), (w / 2, h), (0, h / 2)), *inside])


def _task(style: Style, w: float, h: float) -> Sketch:
    sketch = rectangle(style, w, h)
    paths, kind, floor = list(sketch.paths), style.get("bpmnShapeType"), h
    if kind == "transaction":
        floor -= setting(style, "indent", 3)
        paths += _within((3, 3, 1, 1), *map(unfilled, rectangle(style, w - 6, h - 6).paths))
    elif kind in ("subprocess", "call"):
        paths[0] = paths[0].styled(strokeWidth="4") if kind == "call" else paths[0].styled(dashed="1")
    loops = [marker for key, marker in _LOOP_MARKERS.items() if is_on(style, key)]
    marks: list[Path] = []
    for index, marker in enumerate(loops):
        marks += _within((w / 2 + (index - len(loops) / 2) * _MARKER_PX, floor - _MARKER_PX, 1, 1), *marker)
    name = style.get("taskMarker")
    paths += (path.styled(dashed="0") for path in (*marks, *_TASK_MARKERS.get(name, [])))
    paths += _event_paths(style, Rect(0, 0, _BADGE_PX, _BADGE_PX))
    simplified = (f"taskMarker={name}",) if name in _SIMPLER_MARKERS else ()
    return Sketch(paths, simplified=(*sketch.simplified, *simplified))


def _data(style: Style, w: float, h: float) -> Sketch:
    paths = list(BOXES["note"].sketch(style, w, h).paths)
    if (way := style.get("bpmnTransferType")) in ("input", "output"):
        paths += _within((3, 3, 14, 12), (unfilled if way == "input" else inked)(_pointer(0.55, 0.3)))
    if is_on(style, "isCollection"):
        paths += _within((w / 2 - 6, h - 12, 12, 12), *_BARS)
    return Sketch(paths)


def _older_shape(style: Style, w: float, h: float) -> Sketch:
    return (_gateway if style.get("background") == "gateway" else _event)(style, w, h)


DESIGNS: Final[Mapping[str, Design]] = {
    "mxgraph.bpmn.event": round_design(_event),
    "mxgraph.bpmn.shape": round_design(_older_shape),
    "mxgraph.bpmn.gateway2": POLYGONS["rhombus"]._replace(sketch=_gateway),
    # Newer editors write the second name of each.
    **dict.fromkeys(("mxgraph.bpmn.task", "mxgraph.bpmn.task2"), Design(_task)),
    **dict.fromkeys(("mxgraph.bpmn.data", "mxgraph.bpmn.data2"), Design(_data)),
}
