"""Checks on where nodes and containers are."""

from collections.abc import Iterator
from typing import Final

from converter.checks.findings import Finding
from converter.checks.measure import SLACK_PX, covers, distance, gaps, overhang
from converter.checks.scene import Body, Kind, Scene, is_opaque, lies_on
from converter.spatial import SpatialIndex
from converter.view.labels import is_caption

MIN_NODE_GAP_PX: Final = 20
_ROUNDING_PX: Final = 0.5
_BADGE_SHARE: Final = 0.25  # a shape with less than this share of another's area may sit on its border


def overlapping_nodes(scene: Scene) -> Iterator[Finding]:
    for lower, upper in _pairs(scene.nodes, scene.node_index, 0):
        if _collide(lower, upper):
            yield _overlap(upper, lower)


def overlapping_containers(scene: Scene) -> Iterator[Finding]:
    """Only the outermost two are named: what they hold overlaps because they do."""
    for container in scene.containers:
        for other in (
            *scene.container_index.meeting(container.rect),
            *scene.node_index.meeting(container.rect),
        ):
            if container.is_related(other) or (
                other.kind is Kind.CONTAINER and other.order < container.order
            ):
                continue
            lower, upper = (other, container) if other.order < container.order else (container, other)
            if _collide(lower, upper) and not (
                _parent_collides(lower, upper) or _parent_collides(upper, lower)
            ):
                yield _overlap(other, container)


def escaped_children(scene: Scene) -> Iterator[Finding]:
    for body in (*scene.containers, *scene.nodes):
        parent = body.parent
        if (
            parent
            and parent.kind is Kind.CONTAINER
            and (out_px := overhang(body.rect, parent.rect)) > SLACK_PX
        ):
            if _is_badge(body, parent) and covers(body.rect, parent.rect) and _is_symbol(body):
                continue
            cells = (body.vertex.cell, parent.vertex.cell)
            yield Finding(
                "{0} sticks {outside_px} px out of its container {1}", cells, {"outside_px": round(out_px)}
            )


def crowded_nodes(scene: Scene) -> Iterator[Finding]:
    return _closer_than(MIN_NODE_GAP_PX, _spaced_nodes(scene), scene.node_index)


def nodes_over_budget(scene: Scene) -> Iterator[Finding]:
    return _closer_than(scene.budgets.node_gap_px, _spaced_nodes(scene), scene.node_index)


def containers_over_budget(scene: Scene) -> Iterator[Finding]:
    spaced = [body for body in scene.containers if body not in scene.lanes]
    return _closer_than(scene.budgets.container_gap_px, spaced, scene.container_index)


def _spaced_nodes(scene: Scene) -> list[Body]:
    """Tiles, legends and the like are set close by hand, but no line needs room between them."""
    return [body for body in scene.nodes if body.is_generated or body.is_linked]


def _closer_than(least_px: int, bodies: list[Body], index: SpatialIndex[Body]) -> Iterator[Finding]:
    spaced = set(bodies)
    for a, b in _pairs(bodies, index, least_px):
        gap_px = distance(a.rect, b.rect)
        if gap_px >= least_px - _ROUNDING_PX or b not in spaced or _meet(a, b):
            continue
        if (a.is_generated and b.is_generated) or (gap_px > SLACK_PX and not _are_grouped(a, b)):
            evidence = {"gap_px": round(gap_px), "least_px": least_px}
            message = "{0} is {gap_px} px from {1}, less than {least_px}"
            yield Finding(message, (b.vertex.cell, a.vertex.cell), evidence)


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


def _parent_collides(body: Body, other: Body) -> bool:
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
    if small.is_generated or (small.is_linked and not _is_symbol(small)):
        return False
    return small.rect.width * small.rect.height < _BADGE_SHARE * large.rect.width * large.rect.height


def _overlap(body: Body, other: Body) -> Finding:
    across, down = gaps(body.rect, other.rect)
    evidence = {"width_px": round(-across), "height_px": round(-down)}
    return Finding(
        "{0} overlaps {1} by {width_px} by {height_px} px", (body.vertex.cell, other.vertex.cell), evidence
    )
