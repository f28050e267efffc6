"""The draw.io shape that stands for each `Shape`."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from converter.compose import tracings
from converter.compose.wrapping import AUTHORED_LINE_EM
from converter.shapes import Contour
from converter.shapes.pen import NO_INSETS, Insets
from formats.diagram import Shape
from formats.drawio.document import ROLE_KEY, Role


class Mould(NamedTuple):
    style: str
    least: tuple[int, int] = (120, 40)  # width and height
    wrap_em: float = 15  # longer lines wrap
    authored_em: float = AUTHORED_LINE_EM  # lines that the author broke are left whole up to this width
    is_symbol: bool = False  # too small for text, which becomes a caption
    is_painted: bool = True  # False: it has no fill of its own
    tracing: tracings.Tracing | None = None
    margins: Insets = NO_INSETS  # what a tracing keeps from its text, which the editor cannot know
    contour: Contour | None = None  # of a tracing


def _turned(direction: str) -> str:
    return f"direction={direction};anchorPointDirection=0"


def _traced(tracing: tracings.Tracing, height: int, margins: Insets, style: str = "") -> Mould:
    return Mould(f"shape=mxgraph.basic.polygon;{style}", (120, height), tracing=tracing, margins=margins)


def _symbol(style: str, width: int, height: int) -> Mould:
    return Mould(style, (width, height), is_symbol=True)


_ROUNDED: Final = "rounded=1;absoluteArcSize=1;arcSize="
_CIRCLE: Final = "ellipse;aspect=fixed"
_CYLINDER: Final = "shape=cylinder3;boundedLbl=1;backgroundOutline=1;size=8"
_PARALLELOGRAM: Final = "shape=parallelogram;perimeter=parallelogramPerimeter;fixedSize=1;size=12"
_TRAPEZOID: Final = "shape=trapezoid;perimeter=trapezoidPerimeter;fixedSize=1;size=12"
_RULED: Final = "shape=internalStorage;backgroundOutline=1"
_NOTE: Final = "shape=note;backgroundOutline=1;size=10"

MOULDS: Final[Mapping[Shape, Mould]] = {
    Shape.BOX: Mould(f"{_ROUNDED}6"),
    Shape.ROUNDED: Mould(f"{_ROUNDED}20"),
    Shape.STADIUM: Mould("rounded=1;arcSize=50"),
    Shape.SUBROUTINE: Mould("shape=process;backgroundOutline=1;size=0.06"),
    Shape.DATABASE: Mould(_CYLINDER, (120, 60)),
    Shape.CIRCLE: Mould(_CIRCLE, (50, 50)),
    Shape.DOUBLE_CIRCLE: Mould(f"{_CIRCLE};shape=doubleEllipse", (60, 60)),
    Shape.ELLIPSE: Mould("ellipse", (120, 50)),
    Shape.DECISION: Mould("rhombus", (120, 60)),
    Shape.HEXAGON: Mould("shape=hexagon;perimeter=hexagonPerimeter2;fixedSize=1;size=12"),
    Shape.LEAN_RIGHT: Mould(_PARALLELOGRAM),
    Shape.LEAN_LEFT: Mould(f"{_PARALLELOGRAM};flipH=1"),
    Shape.TRAPEZOID: Mould(_TRAPEZOID),
    Shape.INVERTED_TRAPEZOID: Mould(f"{_TRAPEZOID};{_turned('west')}"),
    Shape.BANNER: Mould("shape=step;perimeter=stepPerimeter;fixedSize=1;size=10"),
    Shape.TEXT: Mould("text;align=center;verticalAlign=middle;strokeColor=none", (40, 30), is_painted=False),
    Shape.CARD: Mould("shape=card;size=10"),
    Shape.LINED_BOX: Mould(f"{_RULED};dx=8;dy=0"),
    Shape.DIVIDED_BOX: Mould(f"{_RULED};dx=0;dy=10", (120, 50)),
    Shape.STACKED_BOX: Mould("shape=mxgraph.basic.layered_rect;dx=8", (120, 50)),
    Shape.TAGGED_BOX: Mould(f"{_NOTE};{_turned('south')}"),
    Shape.START: _symbol(_CIRCLE, 20, 20),
    Shape.STOP: _symbol(f"{_CIRCLE};shape=endState", 20, 20),
    Shape.JUNCTION: _symbol(_CIRCLE, 20, 20),
    Shape.CROSSED_CIRCLE: _symbol(f"{_CIRCLE};shape=sumEllipse", 40, 40),
    Shape.FORK: _symbol(f"{_ROUNDED}4;{ROLE_KEY}={Role.BAR}", 80, 10),
    Shape.HOURGLASS: _symbol("shape=collate", 30, 40),
    Shape.BOLT: _symbol("shape=mxgraph.basic.polygon", 30, 50)._replace(tracing=tracings.bolt),
    Shape.BRACE_LEFT: _traced(tracings.left_brace, 40, (0, 0, 0, 5), "polyline=1")._replace(is_painted=False),
    Shape.BRACE_RIGHT: _traced(tracings.right_brace, 40, (0, 5, 0, 0), "polyline=1")._replace(
        is_painted=False
    ),
    Shape.BRACES: _traced(tracings.braces, 40, (0, 5, 0, 5))._replace(is_painted=False),
    Shape.DOCUMENT: Mould("shape=document;boundedLbl=1;size=0.2", (120, 50)),
    Shape.DOCUMENTS: _traced(tracings.documents, 60, (8, 8, 10, 0)),
    Shape.LINED_DOCUMENT: _traced(tracings.lined_document, 50, (0, 0, 10, 10)),
    Shape.TAGGED_DOCUMENT: _traced(tracings.tagged_document, 50, (0, 4, 10, 4)),
    Shape.DELAY: Mould("shape=delay"),
    Shape.QUEUE: Mould(f"{_CYLINDER};{_turned('south')}"),
    Shape.DISK: Mould("shape=datastore", (120, 60)),
    Shape.DISPLAY: Mould("shape=display;size=0.12"),
    Shape.TRIANGLE: Mould(f"triangle;{_turned('north')}", (120, 70), wrap_em=6),
    Shape.FLIPPED_TRIANGLE: Mould(f"triangle;{_turned('south')}", (120, 70), wrap_em=6),
    Shape.INTERNAL_STORAGE: Mould(f"{_RULED};dx=10;dy=10", (120, 50)),
    Shape.LOOP_LIMIT: Mould("shape=loopLimit;size=12"),
    Shape.MANUAL_INPUT: Mould("shape=manualInput;size=12", (120, 50)),
    Shape.STORED_DATA: Mould("shape=dataStorage;fixedSize=1;size=10"),
    Shape.DATA_STORE: Mould("shape=partialRectangle;left=0;right=0"),
    Shape.PAPER_TAPE: Mould("shape=tape;boundedLbl=1;size=0.2", (120, 50)),
    Shape.CLOUD: Mould("shape=cloud;perimeter=ellipsePerimeter", (120, 70)),
    Shape.BANG: _traced(tracings.bang, 60, (8, 12, 8, 12))._replace(contour=Contour.OVAL),
    Shape.NOTE: Mould(_NOTE),
    Shape.FOLDER: Mould("shape=folder;boundedLbl=1;tabPosition=left;tabWidth=40;tabHeight=10", (120, 50)),
    Shape.BUCKET: _traced(tracings.bucket, 60, (12, 6, 2, 6)),
    Shape.BROWSER: _traced(tracings.browser, 60, (12, 0, 0, 0)),
    Shape.CONSOLE: Mould(f"{_ROUNDED}10;fontFamily=Courier New"),
    Shape.ACTOR: _symbol("shape=umlActor", 30, 60),
    Shape.BUST: _symbol("shape=actor", 40, 60),
    Shape.CHOICE: _symbol("rhombus;aspect=fixed", 30, 30),
    Shape.PERSON: Mould("shape=mxgraph.c4.person2", (120, 80)),
}
