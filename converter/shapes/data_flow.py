"""The shapes of data flow diagrams."""

from typing import Final

from converter.shapes.model import Path
from converter.shapes.pen import Design, Sketch, bow, box, face, line, mark, shade, spans
from formats.drawio.document import Style

_ID_PX: Final = 30
_DEPTH_PX: Final = 10


def _archive(_style: Style, w: float, h: float) -> Sketch:
    return Sketch([face((0, 0), (w, 0), (w / 2, h)), mark((0.1 * w, 0.2 * h), (0.9 * w, 0.2 * h))])


def _check(_style: Style, w: float, h: float) -> Sketch:
    x = min(w, h) / 2
    body = face((0, h / 2), (x, 0), (w - x, 0), (w, h / 2), (w - x, h), (x, h))
    return Sketch([body, mark((w - x, 0), (w - 2 * x, h / 2), (w - x, h))], (0, 2 * x, 0, x / 2))


def _data_store(_style: Style, w: float, h: float) -> Sketch:
    x = min(_ID_PX, w)
    return Sketch([Path(line((w, h), (0, h), (0, 0), (w, 0)).steps), mark((x, 0), (x, h))])


def _loop(_style: Style, w: float, h: float) -> Sketch:
    radius = 0.8 * min(w, h)
    left, right = radius / 4, w - radius / 4
    ends = (*bow((right, 0), (right, h), radius), (left, h), *bow((left, h), (left, 0), radius))
    return Sketch([face((right, 0), *ends)], (0, left) * 2)


def _start(_style: Style, w: float, h: float) -> Sketch:
    height = min(w, h)
    return Sketch([box(0, (h - height) / 2, w, height, height / 2)], (0, height / 4) * 2)


def _external_entity(_style: Style, w: float, h: float) -> Sketch:
    at = _DEPTH_PX
    back = ((at, h), (0, h - at), (0, 0), (w - at, 0), (w, at))
    lines = (mark((at, h), (at, at), (w, at)), mark((0, 0), (at, at)))
    return Sketch([face(*back, (w, h)), *shade(0.5, *back, (at, at)), *lines], (at, 0, 0, at))


DESIGNS: Final = {
    "mxgraph.dfd.archive": Design(_archive, spans(0.3, 0.3)),
    "mxgraph.dfd.check2": Design(_check, spans(0.25, 0.3)),
    "mxgraph.dfd.dataStoreID": Design(_data_store),
    "mxgraph.dfd.loop": Design(_loop, spans(0.2, 0.2)),
    "mxgraph.dfd.start": Design(_start, spans(0.25, 0.3)),
    "mxgraph.dfd.externalEntity": Design(_external_entity, spans(0.15, 0.25)),
}
