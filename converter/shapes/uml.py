"""The shapes of UML component and state diagrams, and of Chen's entity diagrams."""

from collections.abc import Mapping
from typing import Final

from converter.shapes.boxes import marked_box
from converter.shapes.pen import (
    NO_INSETS,
    Design,
    Sketch,
    box,
    face,
    is_on,
    line,
    mark,
    oval,
    polygon,
    setting,
    unfilled,
)
from formats.drawio.document import Style


def _component(style: Style, w: float, h: float) -> Sketch:
    """Or `module`, which has its two tabs at the top."""
    is_module = style["shape"] == "module"
    tab_width = setting(style, "jettyWidth", 20 if is_module else 32)
    tab = setting(style, "jettyHeight", 10 if is_module else 12)
    tops = (min(tab, h - tab), min(3 * tab, h - tab)) if is_module else (0.3 * h - tab / 2, 0.7 * h - tab / 2)
    x = tab_width / 2

    def half_tab(top: float, reach: float) -> list[tuple[float, float]]:
        return [(x, top + tab), (reach, top + tab), (reach, top), (x, top)]

    body = face((x, 0), (w, 0), (w, h), (x, h), *half_tab(tops[1], 0), *half_tab(tops[0], 0))
    return Sketch([body, *(mark(*half_tab(top, tab_width)) for top in tops)], (0, 0, 0, tab_width))


def _socket(style: Style, w: float, h: float) -> Sketch:
    """A required interface, by itself or around a provided one."""
    if style["shape"] == "requiredInterface":
        return Sketch([line((0, 0), (w, 0, w, h / 2), (w, h, 0, h))])
    gap = setting(style, "inset", 2) + setting(style, "strokeWidth", 1)
    return Sketch(
        [oval(0, gap, w - 2 * gap, h - 2 * gap), line((w / 2, 0), (w, 0, w, h / 2), (w, h, w / 2, h))]
    )


def _lollipop(style: Style, w: float, h: float) -> Sketch:
    size = setting(style, "size", 10)
    return Sketch([oval((w - size) / 2, 0, size, size), line((w / 2, size), (w / 2, h))])


def _requires(style: Style, w: float, h: float) -> Sketch:
    size, gap = setting(style, "size", 10), setting(style, "inset", 2) + setting(style, "strokeWidth", 1)
    left, floor = (w - size) / 2 - gap, size + gap
    cup = line((left, size / 2), (left, floor, w / 2, floor), (w - left, floor, w - left, size / 2))
    return Sketch([cup, line((w / 2, floor), (w / 2, h))])


def _state(style: Style, w: float, h: float) -> Sketch:
    unit = 1 if is_on(style, "absoluteArcSize") else min(w, h)
    radius = unit * setting(style, "arcSize", 0.1) if is_on(style, "rounded") else 0
    connection = style.get("umlStateConnection")
    left, y = 10 if connection else 0, h / 2
    paths = [box(left, 0, w - left, h, radius)]
    if style.get("umlStateSymbol") == "collapseState":
        paths += [unfilled(box(w - back, h - 20, 10, 10, 3)) for back in (40, 20)]
        paths.append(mark((w - 30, h - 15), (w - 20, h - 15)))
    if connection in ("connPointRefEntry", "connPointRefExit"):
        paths.append(oval(0, y - 10, 20, 20))
    if connection == "connPointRefExit":
        paths += [mark((5, y - rise), (15, y + rise)) for rise in (5, -5)]
    return Sketch(paths, (0, 0, 0, 2 * left), (0, 0, 0, left) if is_on(style, "boundedLbl") else NO_INSETS)


def _associative_entity(style: Style, w: float, h: float) -> Sketch:
    diamond = polygon(style, (w / 2, 0), (w, h / 2), (w / 2, h), (0, h / 2))
    return Sketch(marked_box(style, w, h, diamond._replace(fill_key=None, is_detail=True)))


DESIGNS: Final[Mapping[str, Design]] = {
    "component": Design(_component),
    "module": Design(_component),
    "requiredInterface": Design(_socket),
    "providedRequiredInterface": Design(_socket),
    "lollipop": Design(_lollipop),
    "requires": Design(_requires),
    "umlState": Design(_state),
    "associativeEntity": Design(_associative_entity),
    "mxgraph.er.anchor": Design(lambda style, w, h: Sketch([])),
}
