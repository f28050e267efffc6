"""Checks on text: what it collides with, and whether it fits."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from converter.checks.findings import Finding
from converter.checks.measure import covers, distance_to_line, gaps, length_inside, overhang, reach
from converter.checks.scene import Body, Kind, Scene, Text, is_opaque, is_unpainted
from converter.geometry import Point, Rect
from converter.shapes import Contour, figure_of
from converter.text import Font, TextBlock
from converter.view.labels import is_caption
from formats.drawio.document import Cell

MAX_LABEL_DISTANCE_PX: Final = 20
_LEADING_PX: Final = 2  # of a block's height at the top and at the bottom, with no ink in it
_SPILL_PX: Final = 2
_ASCENT_EM: Final = 0.75  # of the letters themselves
_DESCENT_EM: Final = 0.2
_UNFIT: Final = (
    "the text of {0} does not fit: it takes {needed_px[0]} by {needed_px[1]} px,"
    " in a shape with room for {available_px[0]} by {available_px[1]}"
)
_MEASURED_FAMILIES: Final = (Font().family, "Arial")
_OTHER_FAMILY_SHARE: Final = 0.85  # text in a face whose widths are unknown may be this much narrower


def labels_on_nodes(scene: Scene) -> Iterator[Finding]:
    for text in scene.texts:
        for node in scene.node_index.meeting(text.rect):
            if covers(text.rect, node.rect, node.contour) and not _belongs_on(text, node, scene):
                yield _collision("the {noun} of {0} overlaps {1}", text, node.vertex.cell, node.rect)


def labels_on_labels(scene: Scene) -> Iterator[Finding]:
    index = scene.index(scene.texts)
    for text in scene.texts:
        for other in index.meeting(text.rect):
            if other.order < text.order and covers(_inked(text), _inked(other)):
                yield _collision("the {noun} of {0} overlaps the text of {1}", text, other.cell, other.rect)


def labels_adrift(scene: Scene) -> Iterator[Finding]:
    for text in scene.texts:
        wire = scene.wires.get(text.edge) if text.edge else None
        lines, near = list(pairwise(wire.points if wire else ())), text.rect.grown(MAX_LABEL_DISTANCE_PX)
        if lines and not any(length_inside(a, b, near) for a, b in lines):
            gap_px = round(min(distance_to_line(text.rect, a, b) for a, b in lines))
            evidence = {"gap_px": gap_px, "most_px": MAX_LABEL_DISTANCE_PX}
            yield Finding("the label of {0} is {gap_px} px from its line", (text.cell,), evidence)


def unfit_text(scene: Scene) -> Iterator[Finding]:
    for body in scene.bodies.values():
        label, style = body.vertex.label, body.vertex.style
        if not label or label.block.approximated or not _bounds_its_text(body):
            continue
        room, contour = _room(body)
        width, height = (room.height, room.width) if style.get("horizontal") == "0" else room[2:]
        share = _OTHER_FAMILY_SHARE if not body.is_generated and _has_unmeasured_face(label.block) else 1
        around_origin = Rect(-width / 2, -height / 2, width, height)
        if any(reach(corner, around_origin, contour) > 1 for corner in _ink_corners(label.block, share)):
            needed = [round(label.block.width), round(label.block.height)]
            evidence = {"needed_px": needed, "available_px": [round(width), round(height)]}
            yield Finding(_UNFIT, (body.vertex.cell,), evidence)


def _bounds_its_text(body: Body) -> bool:
    """Captions, free text and the names of lifelines have no border to stay within."""
    style = body.vertex.style
    if is_caption(style) or "participant" in style:
        return False
    return body.is_generated or not is_unpainted(style) or style.get("overflow") == "hidden"


def _room(body: Body) -> tuple[Rect, Contour]:
    """Generated text must clear the shape's lines. By hand it may fill the shape's whole box."""
    rect = body.vertex.rect
    if not body.is_generated:
        return rect, Contour.BOX
    figure = figure_of(body.vertex.style, rect.width, rect.height)
    return figure.room, figure.contour


def _ink_corners(block: TextBlock, width_share: float) -> list[Point]:
    """The outermost corner of each line's letters, from the middle of all of them, less the spill allowed."""
    spans = []
    for line in block.lines:
        if line.runs:
            size = max(run.font.size for run in line.runs)
            half_width = (line.indent + line.width) * width_share / 2
            spans.append((half_width, line.baseline - size * _ASCENT_EM, line.baseline + size * _DESCENT_EM))
    middle = (spans[0][1] + spans[-1][2]) / 2 if spans else 0
    return [
        Point(max(0, half_width - _SPILL_PX), max(0, middle - top - _SPILL_PX, bottom - middle - _SPILL_PX))
        for half_width, top, bottom in spans
    ]


def _has_unmeasured_face(block: TextBlock) -> bool:
    return any(run.font.family not in _MEASURED_FAMILIES for line in block.lines for run in line.runs)


def _inked(text: Text) -> Rect:
    """People set text line upon line, so by hand its leading may overlap."""
    return text.rect if text.is_generated else text.rect.grown(-_LEADING_PX)


def _belongs_on(text: Text, node: Body, scene: Scene) -> bool:
    """Whether the text is the node's own, or was laid on it by hand."""
    owner = text.body
    if owner and node.holds(owner):
        return True
    if node.is_generated and (owner is None or text.is_generated):
        return False
    if scene.is_backdrop(node):
        return True
    label = node.vertex.label
    if label and not is_caption(node.vertex.style) and covers(_inked(text), label.bounds):
        return False
    if owner is None:
        return not node.is_linked and overhang(text.rect, node.rect) <= 0
    is_hidden = node.order > owner.order and is_opaque(node.vertex.style)
    return not is_hidden and (owner.kind is Kind.NOTE or overhang(text.rect, node.rect) <= 0)


def _collision(message: str, text: Text, cell: Cell, rect: Rect) -> Finding:
    across, down = gaps(text.rect, rect)
    message = message.replace("{noun}", "title" if text.is_title else "label")
    evidence = {"width_px": round(-across), "height_px": round(-down)}
    return Finding(message + " by {width_px} by {height_px} px", (text.cell, cell), evidence)
