"""Block arrows."""

from collections.abc import Mapping
from typing import Final

from converter.shapes.pen import Design, Sketch, polygon, setting, spans
from formats.drawio.document import Style


def _arrow(style: Style, w: float, h: float) -> Sketch:
    head = w * setting(style, "arrowSize", 0.2, 1)
    barb = h * (1 - setting(style, "arrowWidth", 0.3, 1)) / 2
    front = ((w - head, barb), (w - head, 0), (w, h / 2), (w - head, h), (w - head, h - barb))
    if style["shape"] == "singleArrow":
        return Sketch([polygon(style, (0, barb), *front, (0, h - barb))], (barb, head / 2, barb, 0))
    back = ((w - x, h - y) for x, y in front)
    return Sketch([polygon(style, *front, *back)], (barb, head / 2) * 2)


ARROWS: Final[Mapping[str, Design]] = dict.fromkeys(
    ("singleArrow", "doubleArrow"), Design(_arrow, spans(0.4, 0.4), has_tips=True)
)
