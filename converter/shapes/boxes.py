"""Shapes that are rectangles at heart."""

from collections.abc import Mapping
from typing import Final

from converter.shapes.model import Path
from converter.shapes.pen import (
    NO_INSETS,
    Design,
    Sketch,
    box,
    corner_radius,
    face,
    gloss,
    is_on,
    line,
    mark,
    oval,
    past,
    setting,
    shade,
    spans,
)
from converter.shapes.styles import style_number
from formats.drawio.document import Style

_PADDED_RADIUS_PX: Final = 10  # padding alone keeps text from corners this round


def _rectangle(style: Style, w: float, h: float) -> Sketch:
    radius = corner_radius(style, w, h)
    room = (past(0.25 * radius), 0.36 * radius) * 2 if radius > _PADDED_RADIUS_PX else NO_INSETS
    return Sketch([box(0, 0, w, h, radius), *gloss(style, w, h, radius)], room)


def _double_rectangle(style: Style, w: float, h: float) -> Sketch:
    simplified = ("symbol0",) if "symbol0" in style else ()
    if not is_on(style, "double"):
        return _rectangle(style, w, h)._replace(simplified=simplified)
    gap = max(2, setting(style, "strokeWidth", 1) + 1) + setting(style, "margin", 0)
    inner = (w - 2 * gap, h - 2 * gap)
    paths = marked_box(style, w, h, box(gap, gap, *inner, corner_radius(style, *inner)))
    return Sketch(paths, (gap,) * 4, (gap,) * 4, simplified)


def marked_box(style: Style, w: float, h: float, *marks: Path) -> list[Path]:
    body, *glass = _rectangle(style, w, h).paths
    return [body, *marks, *glass]


def _process(style: Style, w: float, h: float) -> Sketch:
    radius = corner_radius(style, w, h)
    share = round(max(radius, w * setting(style, "size", 0.1, 1)))
    bar = round(max(radius, setting(style, "size", 0.1, w))) if is_on(style, "fixedSize") else share
    paths = marked_box(style, w, h, mark((bar, 0), (bar, h)), mark((w - bar, 0), (w - bar, h)))
    return Sketch(paths, (0, bar, 0, bar), (0, share, 0, share))


def _internal_storage(style: Style, w: float, h: float) -> Sketch:
    radius = corner_radius(style, w, h)
    x, y = max(radius, setting(style, "dx", 20, w)), max(radius, setting(style, "dy", 20, h))
    return Sketch(marked_box(style, w, h, mark((0, y), (w, y)), mark((x, 0), (x, h))), (y, 0, 0, x))


def _partial_rectangle(style: Style, w: float, h: float) -> Sketch:
    ends = {"top": (0, 0, w, 0), "right": (w, 0, w, h), "bottom": (0, h, w, h), "left": (0, 0, 0, h)}
    sides = [
        line(xy[:2], xy[2:]).styled(linecap="square") for side, xy in ends.items() if is_on(style, side, True)
    ]
    return Sketch([box(0, 0, w, h)._replace(stroke_key=None), *sides])


def _layers(style: Style, w: float, h: float) -> Sketch:
    depth = setting(style, "dx", 0.5, min(w, h) / 2)
    return Sketch([box(at, at, w - depth, h - depth) for at in (depth, depth / 2, 0)], (0, depth, depth, 0))


def _note(style: Style, w: float, h: float) -> Sketch:
    fold = setting(style, "size", 30, min(w, h))
    sheet = face((0, 0), (w - fold, 0), (w, fold), (w, h), (0, h))
    bound = setting(style, "size", 15) if style["shape"] == "note2" and is_on(style, "boundedLbl") else 0
    crease = ((w - fold, 0), (w - fold, fold), (w, fold))
    return Sketch(
        [sheet, *shade(style_number(style, "darkOpacity"), *crease), mark(*crease)],
        (0, past(fold)) * 2,
        (bound, 0) * 2,
    )


def _folder(style: Style, w: float, h: float) -> Sketch:
    tab_width, top = setting(style, "tabWidth", 60, w), setting(style, "tabHeight", 20, h)
    radius = 0.0
    if is_on(style, "rounded"):
        unit = 1 if is_on(style, "absoluteArcSize") else min(w, h)
        radius = min(unit * setting(style, "arcSize", 0.1), w / 2, (h - top) / 2)
    left = radius if style.get("tabPosition") == "left" else w - tab_width
    paths = [box(left, 0, tab_width - radius, top), box(0, top, w, h - top, radius)]
    if style.get("folderSymbol") == "triangle":
        paths.append(mark((w - 30, top + 20), (w - 20, top + 10), (w - 10, top + 20), (w - 30, top + 20)))
    text = NO_INSETS
    if is_on(style, "boundedLbl"):
        tab, beside = setting(style, "tabHeight", 15), w - setting(style, "tabWidth", 15)
        before, after = (radius, beside) if style.get("tabPosition") == "left" else (beside, radius)
        text = (0, after, h - tab, before) if is_on(style, "labelInHeader") else (tab, 0, 0, 0)
    return Sketch(paths, (top, 0, 0, 0), text)


def _cube(style: Style, w: float, h: float) -> Sketch:
    depth = setting(style, "size", 20, min(w, h))
    body = face((0, 0), (w - depth, 0), (w, depth), (w, h), (depth, h), (0, h - depth))
    front = (depth, 0, 0, depth)
    paths = [
        body,
        *shade(style_number(style, "darkOpacity"), (0, 0), (w - depth, 0), (w, depth), (depth, depth)),
        *shade(style_number(style, "darkOpacity2"), (0, 0), (depth, depth), (depth, h), (0, h - depth)),
        mark((depth, h), (depth, depth), (0, 0)),
        mark((depth, depth), (w, depth)),
    ]
    return Sketch(paths, front, front if is_on(style, "boundedLbl") else NO_INSETS)


def _person(style: Style, w: float, h: float) -> Sketch:
    head = min(w / 2, h / 3) if style["shape"] == "mxgraph.c4.person" else 0.45 * min(w, h)
    neck = 0.8 * head
    paths = [box(0, neck, w, h - neck, head / 2), oval((w - head) / 2, 0, head, head)]
    return Sketch(paths, (head, head / 6, head / 5, head / 6), (neck, 0, 0, 0))


def has_filled_body(style: Style) -> bool:
    """The lines on a filled lane or table cast no shadow."""
    return style.get("swimlaneFillColor", "none") != "none"


def _swimlane(style: Style, w: float, h: float) -> Sketch:
    is_level = is_on(style, "horizontal", True)
    length, depth = (w, h) if is_level else (h, w)
    bar = setting(style, "startSize", 40, depth)
    radius = 0.0
    if is_on(style, "rounded"):
        relative = bar * setting(style, "arcSize", 15) * 0.03
        radius = corner_radius(style, w, h) if is_on(style, "absoluteArcSize") else relative
        radius = min(radius, bar, depth - bar)

    def band(*strokes: tuple[float, ...]) -> Path:
        """Drawn along a bar at the top; mirrored in the diagonal for a bar at the left."""
        if not is_level:
            strokes = tuple(tuple(each[index ^ 1] for index in range(len(each))) for each in strokes)
        return line(*strokes)

    def cap(edge: float, inward: float) -> Path:
        turn = edge + inward
        near = ((0, bar), (0, turn), (0, edge, radius, edge))
        return band(*near, (length - radius, edge), (length, edge, length, turn), (length, bar))

    head_stroke, body_stroke = (
        "strokeColor" if is_on(style, key, True) else None for key in ("swimlaneHead", "swimlaneBody")
    )
    paths = [Path(cap(0, radius).steps, "fillColor", head_stroke)]
    if bar < depth:
        body_fill = "swimlaneFillColor" if "swimlaneFillColor" in style else None
        paths.append(Path(cap(depth, -radius).steps, body_fill, body_stroke))
    if bar and is_on(style, "swimlaneLine", True):
        paths.append(band((0, bar), (length, bar))._replace(is_detail=has_filled_body(style)))
    if "separatorColor" in style:
        side = length if is_level else 0
        paths.append(
            band((side, bar), (side, depth))._replace(stroke_key="separatorColor").styled(dashed="1")
        )
    paths += gloss(style, w, bar, radius)
    title = (0, 0, depth - bar, 0) if is_level else (0, depth - bar, 0, 0)
    return Sketch(paths, title, title)


def _table(style: Style, w: float, h: float) -> Sketch:
    """Or one of its rows. The lines between its cells are not part of it."""
    return (_swimlane if setting(style, "startSize", 40) else _partial_rectangle)(style, w, h)


BOXES: Final[Mapping[str, Design]] = {
    "label": Design(_rectangle),
    "rectangle": Design(_rectangle),
    "rect": Design(_rectangle),  # the editor writes it, and draws its usual box for it
    "ext": Design(_double_rectangle),
    "process": Design(_process),
    "process2": Design(_process),
    "internalStorage": Design(_internal_storage),
    "partialRectangle": Design(_partial_rectangle),
    "mxgraph.basic.layered_rect": Design(_layers, spans(0.1, 0.2)),
    "note": Design(_note, ((0.12, 0.88), (0.25, 0.75), (0, 1), (0, 1))),
    "note2": Design(_note, ((0.12, 0.88), (0.25, 0.75), (0, 1), (0, 1))),
    "folder": Design(_folder, spans(0.05, 0.25)),
    "cube": Design(_cube, spans(0.15, 0.25)),
    **dict.fromkeys(
        ("mxgraph.c4.person", "mxgraph.c4.person2"),
        Design(_person, ((0.42, 0.58), (0.48, 0.88), (0.12, 0.88), (0.48, 0.88))),
    ),
    "swimlane": Design(_swimlane),
    "table": Design(_table),
    "tableRow": Design(_table),
    "line": Design(lambda style, w, h: Sketch([line((0, h / 2), (w, h / 2))])),
    "image": Design(lambda style, w, h: Sketch([])),  # the picture is all there is
    "transparent": Design(lambda style, w, h: Sketch([])),
}
