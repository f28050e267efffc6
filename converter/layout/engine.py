"""Chooses the algorithm for a problem. Those that most diagrams do not need are imported late."""

from dataclasses import replace
from functools import partial
from typing import Final

from converter.layout.forests import first_stray_link, is_cut_up
from converter.layout.layered import draw_layered
from converter.layout.model import Drawing, Problem
from converter.layout.routing import crossings, route_links, untangle
from converter.layout.routing.footing import slipping_links
from formats.diagram import Arrangement

_TRIES: Final = 3
_TANGLED: Final = 5  # crossings
_MOST_BOXES_TO_RETRY: Final = 50
_SEED_STEP: Final = 100


def draw(problem: Problem) -> Drawing:
    if problem.plan:
        from converter.layout.planned import draw_planned

        return draw_planned(problem, problem.plan)
    drawing = _draw_as_asked(problem) or _draw_in_layers(problem)
    if any(box.pin for box in problem.boxes.values()):
        from converter.layout.pins import apply_pins

        apply_pins(problem, drawing)
    return drawing


def _draw_as_asked(problem: Problem) -> Drawing | None:
    """None if the problem asks for layers, or does not suit what it asks for. `compose` tells the author."""
    if problem.arrangement is Arrangement.LAYERED or problem.same_rows:
        return None
    if any(box.is_lane for box in problem.boxes.values()) or not _suits(problem):
        return None
    from converter.layout.nested import draw_nested

    drawing = draw_nested(problem, partial(_draw_level, whole=problem))
    route_links(problem, drawing, slipping_links(problem, drawing))
    return drawing


def _suits(problem: Problem) -> bool:
    if problem.arrangement is not Arrangement.TREE:
        return True
    pairs = [(link.source, link.target) for link in problem.links]
    homes = {key: box.parent for key, box in problem.boxes.items()}
    return first_stray_link(pairs) is None and not is_cut_up(pairs, homes)


def _draw_level(problem: Problem, whole: Problem) -> Drawing:
    """Containers cut a tree into forests, but the links among the containers need not form one."""
    if not _suits(problem):
        return _draw_in_layers(problem)
    if problem.arrangement is Arrangement.TREE:
        from converter.layout.tree import draw_tree

        return draw_tree(problem, whole if problem is not whole else None)
    if problem.arrangement is Arrangement.CIRCLE:
        from converter.layout.circle import draw_circle

        return draw_circle(problem)
    from converter.layout.force import draw_force

    return draw_force(problem)


def _draw_in_layers(problem: Problem) -> Drawing:
    """Equally good orders differ in how well they untangle, so a small, tangled drawing gets more tries."""
    drawing = _try_layers(problem)
    if len(problem.boxes) > _MOST_BOXES_TO_RETRY or crossings(problem, drawing) < _TANGLED:
        return drawing
    others = (replace(problem, seed=problem.seed + _SEED_STEP * n) for n in range(1, _TRIES))
    return min([drawing, *map(_try_layers, others)], key=partial(crossings, problem))


def _try_layers(problem: Problem) -> Drawing:
    drawing, left_over = draw_layered(problem)
    unrouted = {*left_over, *(link for link in problem.links if link.source_port or link.target_port)}
    unrouted.update(slipping_links(problem, drawing))
    route_links(problem, drawing, [link for link in problem.links if link in unrouted])
    if not any(link.ends for link in problem.links):  # the router leaves no room for large ends
        untangle(problem, drawing)
    return drawing
