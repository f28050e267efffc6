"""Mermaid's ways of naming a shape."""

from collections.abc import Mapping
from typing import Final

from formats.diagram import Shape

_NAMES_BY_SHAPE: Final[Mapping[Shape, str]] = {
    Shape.BOX: "rect proc process rectangle composite",
    Shape.ROUNDED: "rounded event state bpmn-activity",
    Shape.STADIUM: "stadium terminal pill",
    Shape.SUBROUTINE: "fr-rect subprocess subproc framed-rectangle subroutine",
    Shape.DATABASE: "cyl db database cylinder bpmn-data-store",
    Shape.CIRCLE: "circle circ bpmn-start bpmn-end",
    Shape.DOUBLE_CIRCLE: "dbl-circ double-circle doublecircle bpmn-intermediate bpmn-boundary",
    Shape.DECISION: "diam decision diamond question choice bpmn-gateway",
    Shape.HEXAGON: "hex hexagon prepare",
    Shape.LEAN_RIGHT: "lean-r lean-right in-out",
    Shape.LEAN_LEFT: "lean-l lean-left out-in",
    Shape.TRAPEZOID: "trap-b priority trapezoid-bottom trapezoid",
    Shape.INVERTED_TRAPEZOID: "trap-t manual trapezoid-top inv-trapezoid",
    Shape.BANNER: "odd",
    Shape.TEXT: "text icon",
    Shape.CARD: "notch-rect card notched-rectangle",
    Shape.LINED_BOX: "lin-rect lined-rectangle lined-process lin-proc shaded-process",
    Shape.DIVIDED_BOX: "div-rect div-proc divided-rectangle divided-process",
    Shape.STACKED_BOX: "st-rect procs processes stacked-rectangle",
    Shape.TAGGED_BOX: "tag-rect tagged-rectangle tag-proc tagged-process",
    Shape.START: "sm-circ start small-circle",
    Shape.STOP: "fr-circ stop framed-circle",
    Shape.JUNCTION: "f-circ junction filled-circle anchor",
    Shape.CROSSED_CIRCLE: "cross-circ summary crossed-circle",
    Shape.FORK: "fork join",
    Shape.HOURGLASS: "hourglass collate",
    Shape.BOLT: "bolt com-link lightning-bolt",
    Shape.BRACE_LEFT: "brace comment brace-l bpmn-annotation",
    Shape.BRACE_RIGHT: "brace-r",
    Shape.BRACES: "braces",
    Shape.DOCUMENT: "doc document",
    Shape.DOCUMENTS: "docs documents st-doc stacked-document",
    Shape.LINED_DOCUMENT: "lin-doc lined-document",
    Shape.TAGGED_DOCUMENT: "tag-doc tagged-document",
    Shape.DELAY: "delay half-rounded-rectangle",
    Shape.QUEUE: "h-cyl das horizontal-cylinder",
    Shape.DISK: "lin-cyl disk lined-cylinder",
    Shape.DISPLAY: "curv-trap curved-trapezoid display",
    Shape.TRIANGLE: "tri extract triangle",
    Shape.FLIPPED_TRIANGLE: "flip-tri manual-file flipped-triangle",
    Shape.INTERNAL_STORAGE: "win-pane internal-storage window-pane",
    Shape.LOOP_LIMIT: "notch-pent loop-limit notched-pentagon",
    Shape.MANUAL_INPUT: "sl-rect manual-input sloped-rectangle",
    Shape.STORED_DATA: "bow-rect stored-data bow-tie-rectangle",
    Shape.DATA_STORE: "datastore data-store",
    Shape.PAPER_TAPE: "flag paper-tape",
    Shape.CLOUD: "cloud",
    Shape.BANG: "bang",
    Shape.NOTE: "note bpmn-data",
    Shape.FOLDER: "folder directory",
    Shape.BUCKET: "bucket",
    Shape.BROWSER: "browser",
    Shape.CONSOLE: "console",
    Shape.PERSON: "person",
}
SHAPE_BY_NAME: Final[Mapping[str, Shape]] = {
    name: shape for shape, names in _NAMES_BY_SHAPE.items() for name in names.split()
}

_SYMBOLS: Final = (
    *(Shape.START, Shape.STOP, Shape.JUNCTION, Shape.CROSSED_CIRCLE),
    *(Shape.FORK, Shape.HOURGLASS, Shape.BOLT),
)
UNLABELLED_NAMES: Final = frozenset(
    ("choice", *(n for n, shape in SHAPE_BY_NAME.items() if shape in _SYMBOLS))
)
