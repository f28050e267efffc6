"""Checks on what edges run through, and on where they end."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Final, TypeVar

from converter.checks.findings import Finding
from converter.checks.measure import SLACK_PX, distance, length_inside, overhang, reach
from converter.checks.scene import Body, Kind, Scene, Stretch, Text, Wire
from converter.geometry import Rect, bounds
from converter.shapes import style_number
from converter.spatial import SpatialIndex

_Obstacle = TypeVar("_Obstacle", Body, Text)

_OWN_END_RIM: Final = 0.3  # of its shorter side: how deep a line may go to reach its own shape's outline
_CONTAINER_RIM_PX: Final = 2
_MAX_END_GAP_PX: Final = 10


def edges_through_nodes(scene: Scene) -> Iterator[Finding]:
    def inside_px(stretch: Stretch, node: Body) -> float:
        wire, start, stop, _ = stretch
        is_end = node is wire.source or node is wire.target
        rim_px = _OWN_END_RIM * min(node.rect.width, node.rect.height) if is_end else SLACK_PX
        core = node.rect.grown(-rim_px)
        length_px = length_inside(start, stop, core, node.contour)
        if not length_px or scene.is_backdrop(node):
            return 0
        if is_end:  # a line may be meant to end in the middle of its shape
            own_end = wire.points[0 if node is wire.source else -1]
            return 0 if reach(own_end, core, node.contour) < 1 else length_px
        return 0 if _holds_an_end(node, wire) else length_px

    for wire, node, length_px in _runs(scene, scene.node_index, inside_px):
        ends = tuple((end.vertex.cell.id, node.vertex.cell.id) for end in (wire.source, wire.target) if end)
        cells = (wire.edge.cell, node.vertex.cell)
        yield Finding("{0} runs through {1} for {length_px} px", cells, {"length_px": length_px}, ends)


def edges_through_containers(scene: Scene) -> Iterator[Finding]:
    def is_foreign(container: Body, wire: Wire) -> bool:
        return not (_holds_an_end(container, wire) or container in scene.lanes)

    def inside_px(stretch: Stretch, container: Body) -> float:
        if not is_foreign(container, stretch.wire):
            return 0
        return length_inside(
            stretch.start, stretch.stop, container.rect.grown(-_CONTAINER_RIM_PX), container.contour
        )

    for wire, container, length_px in _runs(scene, scene.container_index, inside_px):
        parent = container.parent
        if not (parent and parent.kind is Kind.CONTAINER and is_foreign(parent, wire)):
            message = "{0} runs for {length_px} px through {1}, which holds neither of its ends"
            yield Finding(message, (wire.edge.cell, container.vertex.cell), {"length_px": length_px})


def edges_through_titles(scene: Scene) -> Iterator[Finding]:
    return _edges_through_text(scene, [text for text in scene.texts if text.is_title], "title")


def edges_through_labels(scene: Scene) -> Iterator[Finding]:
    return _edges_through_text(scene, [text for text in scene.texts if not text.is_title], "label")


def detached_ends(scene: Scene) -> Iterator[Finding]:
    """A port may lie outside its shape only beyond a caption, or by the spacing that the style asks for."""
    for wire in scene.wires.values():
        for end, (x, y) in ((wire.source, wire.edge.points[0]), (wire.target, wire.edge.points[-1])):
            if end is None:
                continue
            left, top, width, height = end.rect
            if left <= x <= left + width and top <= y <= top + height:
                continue
            gap_px, label = distance(Rect(x, y, 0, 0), end.rect), end.vertex.label
            if label and distance(Rect(x, y, 0, 0), bounds((end.rect, label.bounds))) <= _MAX_END_GAP_PX:
                continue
            if gap_px > _MAX_END_GAP_PX + _asked_gap_px(wire, end):
                cells = (wire.edge.cell, end.vertex.cell)
                yield Finding("{0} ends {gap_px} px away from {1}", cells, {"gap_px": round(gap_px)})


def _asked_gap_px(wire: Wire, end: Body) -> float:
    keys = ("perimeterSpacing", "sourcePerimeterSpacing", "targetPerimeterSpacing")
    return 2 * sum(style_number(style, key) for style in (wire.edge.style, end.vertex.style) for key in keys)


def _edges_through_text(scene: Scene, texts: list[Text], noun: str) -> Iterator[Finding]:
    def inside_px(stretch: Stretch, text: Text) -> float:
        wire, start, stop, _ = stretch
        if text.edge is wire.edge:
            return 0
        length_px = length_inside(start, stop, text.rect.grown(-SLACK_PX))
        return 0 if length_px and _masks(text, wire) else length_px

    for wire, text, length_px in _runs(scene, scene.index(texts), inside_px):
        message = f"{{0}} runs through the {noun} of {{1}} for {{length_px}} px"
        yield Finding(message, (wire.edge.cell, text.cell), {"length_px": length_px})


def _masks(text: Text, wire: Wire) -> bool:
    """Whether a note or an end's caption lies over the line by hand, on a backing that keeps it legible."""
    body = text.body
    if not body or text.is_generated or text.order < wire.order:
        return False
    is_backed = body.vertex.style.get("labelBackgroundColor", "none") != "none"
    return is_backed and (body.kind is Kind.NOTE or body in (wire.source, wire.target))


def _holds_an_end(body: Body, wire: Wire) -> bool:
    """As its ancestor or, in a drawing made by hand, by lying around it."""
    if body.holds(wire.source) or body.holds(wire.target):
        return True
    if body.is_generated and wire.is_generated:
        return False
    ends = ((wire.source, wire.points[0]), (wire.target, wire.points[-1]))
    return any(overhang(end.rect if end else Rect(*at, 0, 0), body.rect) <= SLACK_PX for end, at in ends)


def _runs(
    scene: Scene, index: SpatialIndex[_Obstacle], inside_px: Callable[[Stretch, _Obstacle], float]
) -> Iterator[tuple[Wire, _Obstacle, int]]:
    """Each wire with each obstacle that it enters, and the whole length inside."""
    if not index:
        return
    for wire, stretches in groupby(scene.stretches, lambda stretch: stretch.wire):
        lengths: dict[_Obstacle, float] = defaultdict(float)
        for stretch in stretches:
            for obstacle in index.meeting(stretch.rect):
                if length_px := inside_px(stretch, obstacle):
                    lengths[obstacle] += length_px
        for obstacle, length_px in lengths.items():
            yield wire, obstacle, max(1, round(length_px))
