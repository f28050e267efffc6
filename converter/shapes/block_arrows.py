"""The straight and bent arrows of the Arrows palette."""

from typing import Final

from converter.shapes.pen import NO_INSETS, Design, Sketch, Stroke, blunt, box, face, is_on, mark, setting
from formats.drawio.document import Style


def _straight(style: Style, w: float, h: float) -> Sketch:
    barb, head = h * setting(style, "dy", 0.5, 1) / 2, setting(style, "dx", 0.5, w)
    notch, neck = setting(style, "notch", 0, w), w - head
    front = ((neck, barb), (neck, 0), (w, h / 2), (neck, h), (neck, h - barb))
    shaft = (barb, head, barb, 0.0)
    match (style["shape"] or "").rpartition(".")[2]:
        case "twoWayArrow":
            paths, shaft = [face(*front, *((w - x, h - y) for x, y in front))], (barb, head, barb, head)
        case "stripedArrow":
            paths = [face((notch, barb), *front, (notch, h - barb))]
            paths += [
                box(at * notch, barb, share * notch, h - 2 * barb) for at, share in ((0, 0.16), (0.32, 0.48))
            ]
        case _:
            paths = [face((0, barb), *front, (0, h - barb), (notch, h / 2))]
            crossings = (("headCrossline", neck), ("tailCrossline", notch))
            paths += [mark((x, barb), (x, h - barb)) for key, x in crossings if is_on(style, key)]
    return Sketch(paths, shaft, shaft if is_on(style, "boundedLbl") else NO_INSETS)


def _head(style: Style, tip: Stroke, heading: Stroke) -> list[Stroke]:
    """Clockwise from shaft to shaft, where `dy` is half the shaft and `arrowHead` the width of a barb."""
    length, half = setting(style, "dx", 0.5), setting(style, "dy", 0.5)
    wing = half + setting(style, "arrowHead", 0)
    corners = ((-length, -half), (-length, -wing), (0, 0), (-length, wing), (-length, half))
    (x, y), (dx, dy) = tip, heading
    return [(x + along * dx - aside * dy, y + along * dy + aside * dx) for along, aside in corners]


def _callout(style: Style, w: float, h: float) -> Sketch:
    body, half = setting(style, "notch", 0, w), setting(style, "dy", 0.5)
    arrow = ((body, h / 2 - half), *_head(style, (w, h / 2), (1, 0)), (body, h / 2 + half))
    return Sketch([face((0, 0), (body, 0), *arrow, (body, h), (0, h))], (0, w - body, 0, 0))


def _four_ways(style: Style, w: float, h: float) -> Sketch:
    half = setting(style, "dy", 0.5)
    corners: list[Stroke] = []
    for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)):
        corners.append((w / 2 + half * (dx + dy), h / 2 + half * (dy - dx)))
        corners += _head(style, (w * (1 + dx) / 2, h * (1 + dy) / 2), (dx, dy))
    return Sketch([face(*corners)])


def _bend(style: Style, w: float, h: float) -> Sketch:
    half, neck = setting(style, "dy", 0.5, h), w - setting(style, "dx", 0.5, w)
    y = setting(style, "arrowHead", 40, h) / 2
    head = ((neck, y - half), (neck, 0), (w, y), (neck, 2 * y), (neck, y + half))
    tail = ((2 * half, h), (half, h - setting(style, "notch", 0, h)), (0, h))
    ease = half * is_on(style, "rounded")
    radii = (2 * ease, *(0,) * len(head), 0.2 * ease, *(0,) * len(tail))
    return Sketch([blunt(radii, (0, y - half), *head, (2 * half, y + half), *tail)])


def _ribbon(style: Style, w: float, h: float) -> Sketch:
    notch, tip = setting(style, "notch1", 0, w), setting(style, "notch2", 0, w)
    body = face((0, h), (notch, h / 2), (0, 0), (w - tip, 0), (w, h / 2), (w - tip, h))
    return Sketch([body], (0, tip / 2, 0, notch))


DESIGNS: Final = {
    "mxgraph.arrows2.arrow": Design(_straight),
    "mxgraph.arrows2.twoWayArrow": Design(_straight),
    "mxgraph.arrows2.stripedArrow": Design(_straight),
    "mxgraph.arrows2.calloutArrow": Design(_callout),
    "mxgraph.arrows2.quadArrow": Design(_four_ways),
    "mxgraph.arrows2.bendArrow": Design(_bend),
    "mxgraph.infographic.ribbonSimple": Design(_ribbon),
}
