"""The shapes of UML sequence diagrams."""

from collections.abc import Callable, Mapping
from typing import Final

from converter.shapes.boxes import BOXES
from converter.shapes.curves import CURVES
from converter.shapes.model import Path
from converter.shapes.pen import Design, Sketch, box, face, line, oval, setting
from converter.shapes.polygons import POLYGONS
from formats.drawio.document import Style

_TAB_CORNER_PX: Final = 10


def _boundary(_style: Style, w: float, h: float) -> Sketch:
    paths = [line((0, h / 4), (0, 3 * h / 4)), line((0, h / 2), (w / 6, h / 2)), oval(w / 6, 0, 5 * w / 6, h)]
    return Sketch(paths, (0, 0, 0, w / 6), (0, 0, 0, w / 6))


def _control(_style: Style, w: float, h: float) -> Sketch:
    tip = (3 * w / 8, 1.1 * h / 8)
    paths = [line(tip, (5 * w / 8, 0)), oval(0, h / 8, w, 7 * h / 8), line(tip, (5 * w / 8, h / 4))]
    return Sketch(paths, (h / 8, 0, 0, 0), (h / 8, 0, 0, 0))


def _entity(_style: Style, w: float, h: float) -> Sketch:
    return Sketch([oval(0, 0, w, h), line((w / 8, h), (7 * w / 8, h))])


def _lifeline(style: Style, w: float, h: float) -> Sketch:
    head = setting(style, "size", 40, h)
    shape = style.get("participant") or "rectangle"
    design = _HEADS.get(shape)
    paths = list(design.sketch(style | {"shape": shape}, w, head).paths) if design else []
    if head < h:
        paths.append(line((w / 2, head), (w / 2, h)).styled(dashed=style.get("lifelineDashed") or "1"))
    return Sketch(
        paths, (0, 0, h - head, 0), (0, 0, h - head, 0), () if design else (f"participant={shape}",)
    )


def _frame(style: Style, w: float, h: float) -> Sketch:
    width, height = setting(style, "width", 60), setting(style, "height", 30)
    right, bottom = min(w, max(_TAB_CORNER_PX, width)), min(h, max(1.5 * _TAB_CORNER_PX, height))
    cut = ((right, max(0, bottom - 1.5 * _TAB_CORNER_PX)), (max(0, right - _TAB_CORNER_PX), bottom))
    paths = [
        face((0, 0), (right, 0), *cut, (0, bottom)),
        line((right, 0), (w, 0), (w, h), (0, h), (0, bottom)),
    ]
    if "swimlaneFillColor" in style:
        paths.insert(0, Path(box(0, 0, w, h).steps, "swimlaneFillColor", None))
    tab = (0, w - width, h - height, 0)
    return Sketch(paths, tab, tab)


_SKETCHES: Final[Mapping[str, Callable[[Style, float, float], Sketch]]] = {
    "umlBoundary": _boundary,
    "umlControl": _control,
    "umlEntity": _entity,
    "umlDestroy": lambda style, w, h: Sketch([line((w, 0), (0, h)), line((0, 0), (w, h))]),
    "umlFrame": _frame,
}
_FIGURES: Final = {name: Design(sketch) for name, sketch in _SKETCHES.items()}
_HEADS: Final = {**BOXES, **POLYGONS, **CURVES, **_FIGURES}
SEQUENCES: Final[Mapping[str, Design]] = {**_FIGURES, "umlLifeline": Design(_lifeline)}
