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
from converter.view.turning import centred
from formats.drawio.document import Cell

MAX_LABEL_DISTANCE_PX: Final = 20
_LEADING_PX: Final = 2  # of a block's height at the top and at the bottom, with no ink in it
_SPILL_PX: Final = 2
_MEASURED_FAMILIES: Final = (Font().family, "Arial")
_OTHER_FAMILY_SHARE: Final = 0.85  # text in a face whose widths are unknown may be this much narrower


def labels_on_nodes(scene: Scene) -> Iterator[Finding]:
    for text in scene.texts:
        for node in scene.node_index.meeting(text.rect):
            if covers(text.rect, node.rect, node.contour) and not _belongs_on(text, node, scene):
                yield _collision("the {noun} of {0} overlaps {1}", text, node.vertex.cell, node.rect)


def labels_on_labels(scene: Scene) -> Iterator[Finding]:
    for text in scene.texts:
        for other in scene.text_index.meeting(text.rect):
            if other.order < text.order and covers(_inked(text), _inked(other)):
                yield _collision("the {noun} of {0} overlaps the text of {1}", text, other.cell, other.rect)


def labels_adrift(scene: Scene) -> Iterator[Finding]:
    for text in scene.texts:
        if text.edge not in scene.wires:
            continue
        lines, near = list(pairwise(text.edge.points)), text.rect.grown(MAX_LABEL_DISTANCE_PX)
        if text.edge.points[0] != text.edge.points[-1] and not any(
            length_inside(a, b, near) for a, b in lines
        ):
            gap_px = round(min(distance_to_line(text.rect, a, b) for a, b in lines))
            evidence = {"gap_px": gap_px, "most_px": MAX_LABEL_DISTANCE_PX}
            yield Finding("the label of {0} is {gap_px} px from its line", (text.cell,), evidence)


def unfit_text(scene: Scene) -> Iterator[Finding]:
    for body in scene.bodies.values():
        vertex = body.vertex
        label, style = vertex.label, vertex.style
        if not label or is_caption(style) or label.block.approximated:
            continue
        if is_unpainted(style) and style.get("overflow") != "hidden" and not body.is_generated:
            continue  # free text has no border to cross
        width, height = label.block.width, label.block.height - 2 * _LEADING_PX
        if not body.is_generated and _has_unmeasured_face(label.block):
            width *= _OTHER_FAMILY_SHARE
        if style.get("horizontal") == "0":
            width, height = height, width
        room, contour = _room(body)
        corner = Point(width / 2 - _SPILL_PX, height / 2 - _SPILL_PX)
        if reach(Point(max(corner.x, 0), max(corner.y, 0)), centred(Point(0, 0), *room[2:]), contour) > 1:
            needed = [
                round(size)
                for size in (
                    (label.box.height, label.box.width) if style.get("horizontal") == "0" else label.box[2:]
                )
            ]
            evidence = {"needed_px": needed, "available_px": [round(room.width), round(room.height)]}
            message = "the text of {0} does not fit: it takes {needed_px[0]} by {needed_px[1]} px"
            yield Finding(
                message + ", in a shape with {available_px[0]} by {available_px[1]}", (vertex.cell,), evidence
            )


def _room(body: Body) -> tuple[Rect, Contour]:
    """Generated text must clear the shape's lines. By hand it may fill the shape's whole box."""
    rect = body.vertex.rect
    if not body.is_generated:
        return rect, Contour.BOX
    figure = figure_of(body.vertex.style, rect.width, rect.height)
    return figure.room, figure.contour


def _has_unmeasured_face(block: TextBlock) -> bool:
    return any(run.font.family not in _MEASURED_FAMILIES for line in block.lines for run in line.runs)


def _inked(text: Text) -> Rect:
    """Free text is often set line upon line, so its leading may overlap."""
    if text.body and text.body.kind is Kind.NOTE:
        return text.rect.grown(-_LEADING_PX)
    return text.rect


def _belongs_on(text: Text, node: Body, scene: Scene) -> bool:
    """Whether the text is the node's own, or was laid on it by hand."""
    owner = text.body
    if owner and node.holds(owner):
        return True
    if node.is_generated and (owner is None or owner.is_generated):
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
