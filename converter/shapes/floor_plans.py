"""Walls, doors, windows and stairs. As boxes, walls would hide the rooms that they enclose."""

from typing import Final

from converter.shapes.basic import frame
from converter.shapes.pen import Design, Sketch, bow, box, face, mark, setting
from formats.drawio.document import Style

_SILL_PX: Final = 5
_TREAD_PX: Final = 25
_MAX_TREADS: Final = 400


def _wall(style: Style, w: float, h: float) -> Sketch:
    at = setting(style, "wallThickness", 10)
    straight = box(0, (h - at) / 2, w, at)
    outside, inside = ((0, h), (0, 0), (w, 0)), ((at, at), (at, h))
    match (style["shape"] or "").rpartition(".")[2]:
        case "wallCorner":
            return Sketch([face(*outside, (w, at), *inside)])
        case "wallU":
            return Sketch([face(*outside, (w, h), (w - at, h), (w - at, at), *inside)])
        case "room":
            return Sketch([frame(w, h, at)], (at,) * 4)
        case "window":
            return Sketch([straight, mark((0, h / 2), (w, h / 2))])
    return Sketch([straight])


def _door(*leaves: tuple[float, float]) -> Design:
    """Each leaf has its hinge and its latch at these shares of the width."""

    def sketch(_style: Style, w: float, _h: float) -> Sketch:
        paths = [box(0, 0, w, _SILL_PX)]
        for hinge, latch in leaves:
            shut, radius = (latch * w, _SILL_PX), (latch - hinge) * w
            swing = bow(shut, (hinge * w, _SILL_PX + abs(radius)), radius)
            paths.append(mark((latch * w, 0), shut, *swing, (hinge * w, _SILL_PX)))
        return Sketch(paths)

    return Design(sketch)


def _stairs(_style: Style, w: float, h: float) -> Sketch:
    w = max(w, 2 * _TREAD_PX)
    treads = [mark((x, 0), (x, h)) for x in range(_TREAD_PX, int(min(w, _MAX_TREADS * _TREAD_PX)), _TREAD_PX)]
    arrow = (mark((0, h / 2), (w, h / 2)), mark((w - _TREAD_PX, 0), (w, h / 2), (w - _TREAD_PX, h)))
    return Sketch([box(0, 0, w, h), *treads, *arrow])


_SHAPES: Final = {
    **dict.fromkeys(("wall", "wallCorner", "wallU", "room", "window"), Design(_wall)),
    "doorLeft": _door((0, 1)),
    "doorRight": _door((1, 0)),
    "doorDouble": _door((0, 0.5), (1, 0.5)),
    "stairs": Design(_stairs),
}
DESIGNS: Final = {f"mxgraph.floorplan.{name}": design for name, design in _SHAPES.items()}
