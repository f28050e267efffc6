"""Checks on what edges run through, and on where they end."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Final, TypeVar

from converter.checks.findings import Finding
from converter.checks.measure import SLACK_PX, distance, length_inside, overhang, reach
from converter.checks.scene import Body, Kind, Scene, Stretch, Text, Wire
from converter.geometry import Point, Rect, Side, bounds
from converter.shapes import outline_of, style_number
from converter.spatial import SpatialIndex

_Obstacle = TypeVar("_Obstacle", Body, Text)

_OWN_END_RIM: Final = 0.3  # of its shorter side: how deep a line may go to reach its own shape's outline
_CONTAINER_RIM_PX: Final = 2
_MAX_END_GAP_PX: Final = 10
_BESIDE_PX: Final = 4  # half an arrowhead
_GRAZE_PX: Final = 14  # lines that share the side of a wide diamond must meet its slopes
_LOOP_GRAZE_PX: Final = 7  # a loop can choose its place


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
            is_arriving = node is wire.target and (node is not wire.source or stop == wire.points[-1])
            own_end = wire.points[-1 if is_arriving else 0]
            return 0 if reach(own_end, core, node.contour) < 1 else length_px
        return 0 if _holds_an_end(node, wire) else length_px

    for wire, node, length_px in _runs(scene, scene.node_index, inside_px):
        ends = tuple((end.vertex.cell.id, node.vertex.cell.id) for end in (wire.source, wire.target) if end)
        cells = (wire.edge.cell, node.vertex.cell)
        yield Finding("{0} runs through {1} for {length_px} px", cells, {"length_px": length_px}, ends)
    yield from _grazed_ends(scene)


def _grazed_ends(scene: Scene) -> Iterator[Finding]:
    """A last leg that runs close along its own shape, so that line and arrowhead merge with the outline."""
    for wire in scene.wires.values():
        points = wire.points
        if not wire.is_generated or len(points) < 2:
            continue
        limit_px = _LOOP_GRAZE_PX if wire.source is wire.target else _GRAZE_PX
        for node, end, before in ((wire.source, points[0], points[1]), (wire.target, points[-1], points[-2])):
            if node and (length_px := _alongside_px(node, end, before, limit_px)):
                cells = (wire.edge.cell, node.vertex.cell)
                message = "{0} runs along the outline of {1} for {length_px} px"
                yield Finding(message, cells, {"length_px": length_px})
                break


def _alongside_px(node: Body, end: Point, before: Point, limit_px: int) -> int:
    """How far the outline stands out right beside a line's end, if beyond the limit."""
    x, y, width, height = node.rect
    is_upright = abs(end.x - before.x) < abs(end.y - before.y)
    if is_upright:
        side, at_px, length_px = Side.TOP if before.y < end.y else Side.BOTTOM, end.x - x, width
    else:
        side, at_px, length_px = Side.LEFT if before.x < end.x else Side.RIGHT, end.y - y, height
    depth_px = (end.y - y, x + width - end.x, y + height - end.y, end.x - x)[side]
    if depth_px <= limit_px or not _BESIDE_PX <= at_px <= length_px - _BESIDE_PX:
        return 0
    inset = outline_of(node.vertex.style).inset
    if abs(inset(side, at_px / length_px, width, height) - depth_px) > SLACK_PX:
        return 0  # it does not end on the outline
    beside = (inset(side, (at_px + px) / length_px, width, height) for px in (-_BESIDE_PX, _BESIDE_PX))
    alongside_px = depth_px - min(beside)
    return round(alongside_px) if alongside_px > limit_px else 0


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
            left, top, width, height = whole = end.vertex.bounds
            if left <= x <= left + width and top <= y <= top + height:
                continue
            gap_px, label = distance(Rect(x, y, 0, 0), whole), end.vertex.label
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
