"""Checks on where nodes and containers are."""

from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import Final

from converter.checks.findings import Finding
from converter.checks.measure import SLACK_PX, covers, distance, gaps, overhang
from converter.checks.scene import Body, Kind, Scene, is_opaque, lies_on
from converter.spatial import SpatialIndex
from converter.view.labels import is_caption
from formats.drawio.document import ROLE_KEY, Role

MIN_NODE_GAP_PX: Final = 20
_EXPLAINING_LEVELS: Final = 8
_ROUNDING_PX: Final = 0.5
_BADGE_PX: Final = 60  # a shape up to this size may sit on the border of a much larger one
_BADGE_SHARE: Final = 0.25  # of that one's area


def overlapping_nodes(scene: Scene) -> Iterator[Finding]:
    for lower, upper in _pairs(scene.nodes, scene.node_index, 0):
        if _collide(lower, upper):
            yield _overlap(upper, lower)


def overlapping_containers(scene: Scene) -> Iterator[Finding]:
    """Only the outermost two are named: what they hold overlaps because they do."""
    for container in scene.containers:
        later = [
            other for other in scene.container_index.meeting(container.rect) if other.order > container.order
        ]
        for other in later + scene.node_index.meeting(container.rect):
            lower, upper = (other, container) if other.order < container.order else (container, other)
            if lower.holds(upper) or not _collide(lower, upper):
                continue
            if not (_parent_meets(lower, upper) or _parent_meets(upper, lower)):
                yield _overlap(other, container)


def escaped_children(scene: Scene) -> Iterator[Finding]:
    for body in scene.containers + scene.nodes:
        parent = body.parent
        if not parent or parent.kind is not Kind.CONTAINER:
            continue
        outside_px = overhang(body.rect, parent.rect)
        if outside_px > SLACK_PX and not (
            _is_symbol(body) and _is_badge(body, parent) and _meet(body, parent)
        ):
            message = "{0} sticks {outside_px} px out of its container {1}"
            yield Finding(message, (body.vertex.cell, parent.vertex.cell), {"outside_px": round(outside_px)})


def crowded_nodes(scene: Scene) -> Iterator[Finding]:
    """Lists, tiles and legends are set close by hand; there, only an edge between two nodes needs room."""
    joined = {frozenset((wire.source, wire.target)) for wire in scene.wires.values() if not wire.is_generated}
    for a, b in _close_pairs(scene.nodes, scene.node_index, MIN_NODE_GAP_PX):
        if (a.is_generated and b.is_generated) or frozenset((a, b)) in joined:
            yield _too_close(a, b, MIN_NODE_GAP_PX)


def nodes_over_budget(scene: Scene) -> Iterator[Finding]:
    least_px = scene.budgets.node_gap_px
    for a, b in _close_pairs(scene.nodes, scene.node_index, least_px):
        if (a.is_generated or a.is_linked) and (b.is_generated or b.is_linked):
            yield _too_close(a, b, least_px)


def containers_over_budget(scene: Scene) -> Iterator[Finding]:
    least_px = scene.budgets.container_gap_px
    for a, b in _close_pairs(scene.containers, scene.container_index, least_px):
        if a not in scene.lanes or b not in scene.lanes:
            yield _too_close(a, b, least_px)


def _close_pairs(bodies: list[Body], index: SpatialIndex[Body], least_px: int) -> Iterator[tuple[Body, Body]]:
    for a, b in _pairs(bodies, index, least_px):
        if _is_in_a_row(a) or _is_in_a_row(b):
            continue
        if distance(a.rect, b.rect) < least_px - _ROUNDING_PX and not _meet(a, b):
            yield a, b


def _is_in_a_row(body: Body) -> bool:
    """No line needs room between the rows of a sequence diagram, and feet stand as their heads do."""
    return body.vertex.style.get(ROLE_KEY) in (Role.NOTE, Role.FOOT)


def _too_close(a: Body, b: Body, least_px: int) -> Finding:
    evidence = {"gap_px": round(distance(a.rect, b.rect)), "least_px": least_px}
    return _about_pair("{0} is {gap_px} px from {1}, less than {least_px}", b, a, evidence)


def _pairs(bodies: list[Body], index: SpatialIndex[Body], within_px: float) -> Iterator[tuple[Body, Body]]:
    """Unrelated neighbours, in paint order."""
    for body in bodies:
        for other in index.meeting(body.rect.grown(within_px) if within_px else body.rect):
            if other.order > body.last_inside:
                yield body, other


def _meet(a: Body, b: Body) -> bool:
    return covers(a.rect, b.rect, b.contour) and covers(b.rect, a.rect, a.contour)


def _collide(lower: Body, upper: Body) -> bool:
    """Whether they overlap, and not in one of the ways that people draw on purpose."""
    if not _meet(lower, upper):
        return False
    if lower.is_generated and upper.is_generated:
        return True
    if _are_grouped(lower, upper):
        return False
    if _hides_text(lower, upper):
        return True
    if lies_on(upper, lower) or lies_on(lower, upper) or _is_badge(upper, lower):
        return False
    return Kind.CONTAINER in (lower.kind, upper.kind) or is_opaque(upper.vertex.style) or upper.is_linked


def _hides_text(lower: Body, upper: Body) -> bool:
    """Titles and captions are left to the checks on labels."""
    label = lower.vertex.label
    if not label or lower.kind is not Kind.NODE or is_caption(lower.vertex.style):
        return False
    return is_opaque(upper.vertex.style) and covers(label.bounds, upper.rect, upper.contour)


def _parent_meets(body: Body, other: Body) -> bool:
    parent = body.parent
    if not parent or parent.kind is not Kind.CONTAINER or parent.holds(other):
        return False
    return _meet(parent, other)


def _are_grouped(a: Body, b: Body) -> bool:
    return (
        a.parent is not None
        and a.parent is b.parent
        and a.parent.kind is Kind.GROUP
        and not (a.is_linked and b.is_linked)
    )


def _is_symbol(body: Body) -> bool:
    """An icon, gateway or boundary event: it has no text inside."""
    return not body.vertex.label or is_caption(body.vertex.style)


def _is_badge(small: Body, large: Body) -> bool:
    _, _, width, height = small.rect
    if small.is_generated or max(width, height) > _BADGE_PX or (small.is_linked and not _is_symbol(small)):
        return False
    return width * height < _BADGE_SHARE * large.rect.width * large.rect.height


def _overlap(body: Body, other: Body) -> Finding:
    across, down = gaps(body.rect, other.rect)
    evidence = {"width_px": round(-across), "height_px": round(-down)}
    return _about_pair("{0} overlaps {1} by {width_px} by {height_px} px", body, other, evidence)


def _about_pair(message: str, a: Body, b: Body, evidence: Mapping[str, object]) -> Finding:
    """If containers around the two collide, that is the mistake."""
    return Finding(
        message,
        (a.vertex.cell, b.vertex.cell),
        evidence,
        tuple(product(*(islice(_lineage(body), _EXPLAINING_LEVELS) for body in (a, b)))),
    )


def _lineage(body: Body | None) -> Iterator[str]:
    while body:
        yield body.vertex.cell.id
        body = body.parent
