"""C4's container for a web application. Its person is among the common shapes."""

from typing import Final

from converter.shapes.pen import Design, Sketch, box, inked
from formats.drawio.document import Style


def _browser(style: Style, w: float, h: float) -> Sketch:
    window = inked(box(0, 0, w, h, 8)).styled(strokeColor=style.get("strokeColor2") or "#0e7dad")
    address_bar, page = box(5, 5, w - 61, 12, 3), box(5, 22, w - 10, h - 27, 8)
    panes = (address_bar, *(box(w - back, 5, 12, 12, 3) for back in (51, 34, 17)), page)
    fits = w > 61 and h > 39
    return Sketch([window, *(pane._replace(stroke_key=None) for pane in panes if fits)], (22, 5, 5, 5))


DESIGNS: Final = {"mxgraph.c4.webBrowserContainer2": Design(_browser)}
