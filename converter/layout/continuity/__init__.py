"""Draws a page close to how it was drawn before, so that a small edit makes a small change."""

from bisect import bisect_right, insort
from collections import defaultdict
from dataclasses import replace
from typing import Final

from converter.geometry import Rect
from converter.layout.continuity.boxes import keep_boxes, kept_sizes
from converter.layout.continuity.earlier import Earlier
from converter.layout.continuity.lines import keep_routes
from converter.layout.engine import draw
from converter.layout.model import Drawing, Problem
from converter.layout.routing import crossings, route_links
from converter.layout.routing.areas import length_of

_SMALL_EDIT: Final = 3  # new boxes, and new links between old ones
_CALM_SHARE: Final = 0.01  # of the pairs of nodes, which may change sides
_PATCH_ALLOWANCE: Final = 1.3  # how much longer the lines of a patched drawing may be
_BEND_PX: Final = 30
_CROSSING_ALLOWANCE: Final = 1.25  # against a fresh layout; and one more


def draw_like(problem: Problem, earlier: Earlier, is_arranged: bool) -> Drawing:
    """What a person arranged is only patched. Other drawings are laid out again in their old order."""
    if problem.plan:
        return draw(_guided(problem, earlier.drawing))
    if is_arranged:
        return _patched(problem, earlier)
    before = earlier.drawing
    if _has_same_boxes(problem, earlier):
        drawing = Drawing(dict(before.rects), {}, before.title_indents, is_anchored=True)
        if not keep_routes(problem, drawing, before):
            return drawing
    if 2 * len(before.rects) < len(problem.boxes):
        return draw(problem)
    choices = [draw(_guided(problem, before))]
    guided_count = crossings(problem, choices[0])
    is_upset = _flipped_share(problem, before, choices[0]) > _CALM_SHARE or guided_count > crossings(
        problem, before
    )
    if is_upset and _count_additions(problem, earlier) <= _SMALL_EDIT:
        patched = _patched(problem, earlier)
        if _ink(patched) <= _PATCH_ALLOWANCE * _ink(choices[0]):
            choices.insert(crossings(problem, patched) > guided_count, patched)
    if crossings(problem, choices[0]) <= 1:
        return choices[0]
    fresh = draw(problem)
    allowed = _CROSSING_ALLOWANCE * crossings(problem, fresh) + 1
    return next((drawing for drawing in choices if crossings(problem, drawing) <= allowed), fresh)


def _patched(problem: Problem, earlier: Earlier) -> Drawing:
    drawing = Drawing(
        keep_boxes(problem, earlier, draw), {}, dict(earlier.drawing.title_indents), is_anchored=True
    )
    drawing.see_through = _covering_containers(problem, drawing)
    route_links(problem, drawing, keep_routes(problem, drawing, earlier.drawing))
    return drawing


def _covering_containers(problem: Problem, drawing: Drawing) -> set[str]:
    """Those that lie over a sibling that is painted first. Only pins can bring that about."""
    painted: defaultdict[str | None, list[Rect]] = defaultdict(list)
    covering = set()
    for key, box in problem.boxes.items():
        rect = drawing.rects[key]
        if box.is_container and not box.has_exact_size and any(map(rect.overlaps, painted[box.parent])):
            covering.add(key)
        painted[box.parent].append(rect)
    return covering


def _has_same_boxes(problem: Problem, earlier: Earlier) -> bool:
    """Whether the same things are linked in the same way, and each still fits where it was."""
    rects = earlier.drawing.rects
    if earlier.has_lost_cells or earlier.regrouped or _count_additions(problem, earlier):
        return False
    sizes = kept_sizes(problem, earlier)
    for key, box in problem.boxes.items():
        x, y = rects[box.parent][:2] if box.parent else (0, 0)
        is_at_pin = not box.pin or box.pin == (rects[key].x - x, rects[key].y - y)
        if not is_at_pin or sizes[key] != rects[key][2:]:
            return False
    return True


def _count_additions(problem: Problem, earlier: Earlier) -> int:
    old = earlier.drawing.rects
    links = [
        link
        for link in problem.links
        if link.id not in earlier.linked and link.source in old and link.target in old
    ]
    return len(problem.boxes) - len(old) + len(earlier.regrouped) + len(links)


def _guided(problem: Problem, before: Drawing) -> Problem:
    boxes = {
        key: replace(box, previous=before.rects[key].centre) if key in before.rects else box
        for key, box in problem.boxes.items()
    }
    links = [replace(link, previous=before.routes.get(link.id)) for link in problem.links]
    return replace(problem, boxes=boxes, links=links)


def _flipped_share(problem: Problem, before: Drawing, after: Drawing) -> float:
    """Of the pairs of old nodes, those that swapped left and right, or above and below."""
    nodes = [key for key in before.rects if not problem.boxes[key].is_container]
    flips = 0
    for axis in (0, 1):
        moves = sorted((before.rects[key].centre[axis], after.rects[key].centre[axis]) for key in nodes)
        passed: list[float] = []
        for _, now in moves:
            flips += len(passed) - bisect_right(passed, now)
            insort(passed, now)
    return flips / max(len(nodes) * (len(nodes) - 1) / 2, 1)


def _ink(drawing: Drawing) -> float:
    return sum(length_of(route.points) + _BEND_PX * len(route.points) for route in drawing.routes.values())
