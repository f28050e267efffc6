"""Draws the diagrams whose source says where nodes stand. Each placement is imported when it is met.

They are always placed afresh, so they follow every change to the source. What a person placed stays
where it is, and the rest gives way only where it would be covered.
"""

from dataclasses import replace
from statistics import median_low
from typing import Final

from converter.geometry import Rect, bounds
from converter.layout.model import Box, Drawing, Problem, Size
from converter.layout.planned.family import Rects
from formats.plans import Branches, Compass, Grid, Plan

_GAP_TO_PINS_PX: Final = 20


def draw_planned(problem: Problem, plan: Plan) -> Drawing:
    drawing = Drawing(_placed(problem, plan))
    drawing.rects |= _others(problem, drawing.rects)
    is_bent = any(link.is_untouched for link in problem.links)
    if is_bent or any(box.pin for box in problem.boxes.values()):
        _hold_pins(problem, drawing)
    drawing.routes = {link.id: link.previous for link in problem.links if link.is_untouched and link.previous}
    if isinstance(plan, Compass):
        from converter.layout.planned.compass import route_compass

        route_compass(problem, plan, drawing)
    elif problem.links:
        from converter.layout.planned.facing import route_facing

        route_facing(problem, drawing)
    return drawing


def _placed(problem: Problem, plan: Plan) -> Rects:
    if isinstance(plan, Grid):
        from converter.layout.planned.grid import place_grid

        return place_grid(problem, plan)
    if isinstance(plan, Branches):
        from converter.layout.planned.branches import place_branches

        return place_branches(problem, plan)
    from converter.layout.planned.compass import place_compass

    return place_compass(problem, plan)


def _others(problem: Problem, rects: Rects) -> Rects:
    """What a person added or regrouped has no place in the plan. It goes below, unless it is pinned."""
    boxes = {
        key: replace(box, pin=None, parent=None if box.parent in rects else box.parent)
        for key, box in problem.boxes.items()
        if key not in rects
    }
    if not boxes:
        return {}
    x, y, _, height = bounds(rects.values())
    placed = _placed(replace(problem, boxes=boxes, links=[]), Grid(()))
    return {key: rect.moved(x, y + height + problem.node_gap_px) for key, rect in placed.items()}


def _hold_pins(problem: Problem, drawing: Drawing) -> None:
    """Lay the drawing over the earlier one, in which the pins were set, and put them back."""
    from converter.layout.pins import apply_pins

    guides = [
        (box.previous, drawing.rects[key].centre)
        for key, box in problem.boxes.items()
        if box.previous and not box.pin and not box.parent
    ]
    dx, dy = (round(median_low([was[axis] - now[axis] for was, now in guides] or [0])) for axis in (0, 1))
    drawing.rects = {key: rect.moved(dx, dy) for key, rect in drawing.rects.items()}
    boxes = {key: _as_drawn(box, drawing.rects[key]) for key, box in problem.boxes.items()}
    apply_pins(replace(problem, boxes=boxes, links=[], node_gap_px=_GAP_TO_PINS_PX), drawing)
    drawing.is_anchored = True


def _as_drawn(box: Box, rect: Rect) -> Box:
    size = Size(round(rect.width), round(rect.height))
    return replace(box, size=size, header_px=box.header_px if box.title.width else 0)
