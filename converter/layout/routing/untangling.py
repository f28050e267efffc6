"""Takes crossings and needless bends out of a finished drawing, by sending single links another way."""

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise
from typing import Final

from converter.layout.model import Drawing, Link, Problem, Route
from converter.layout.routing.labels import label_spot
from converter.layout.routing.nudging import nudge
from converter.layout.routing.paths import EASY, find_path
from converter.layout.routing.scene import Scene, around, length_of, segment_areas

_BASE_WORK: Final = 8_000
_WORK_PER_BOX: Final = 400
_MARGIN_PX: Final = 200  # how far beyond its old route a link may stray
_MAX_BENDS: Final = 4  # unless it had more
_DETOUR_PX: Final = 400  # the extra length that one crossing is worth
_PORT_BENDS: Final = 2  # allowance for what the search charges for ports against the flow
_MIN_SEGMENT_PX: Final = 8
_WINDING_BENDS: Final = 4


def untangle(problem: Problem, drawing: Drawing) -> None:
    """Reroute links in place where that saves crossings at a modest price, or bends at none."""
    links = [k for k in problem.links if k.is_visible and k.source != k.target and k.id in drawing.routes]
    crossings = _count_crossings(links, drawing)
    tangled = sorted((link for link in links if crossings[link.id]), key=lambda link: -crossings[link.id])
    winding = [link for link in links if len(drawing.routes[link.id].points) - 2 >= _WINDING_BENDS]
    if not tangled and not winding:
        return
    scene = Scene(problem, drawing)
    work_limit = _BASE_WORK + _WORK_PER_BOX * len(problem.boxes)
    has_improved = True
    while has_improved:
        has_improved = False
        for link in tangled:
            if scene.work < work_limit:
                has_improved |= _reroute(scene, link, must_uncross=True)
    for link in winding:
        if scene.work < work_limit:
            _reroute(scene, link, must_uncross=False)


def _count_crossings(links: list[Link], drawing: Drawing) -> Counter[str]:
    """Without an index, which most drawings never need."""
    segments = [(*area, link.id) for link in links for area in segment_areas(drawing.routes[link.id].points)]
    uprights = sorted(segment for segment in segments if segment[0] == segment[2])
    xs = [segment[0] for segment in uprights]
    counts: Counter[str] = Counter()
    for left, y, right, _, key in segments:
        if left < right:
            for _, top, _, bottom, other in uprights[bisect_right(xs, left) : bisect_left(xs, right)]:
                if top < y < bottom:
                    counts.update((key, other))
    return counts


def _reroute(scene: Scene, link: Link, *, must_uncross: bool) -> bool:
    old = scene.drawing.routes[link.id]
    old_crossings, old_bends = len(scene.crossed_by(link, old.points)), len(old.points) - 2
    max_crossings = old_crossings - must_uncross
    if max_crossings < 0:
        return False
    max_bends = max(_MAX_BENDS, old_bends) if must_uncross else old_bends - 2
    toll = max_bends + _PORT_BENDS + 1
    borders = len(set(scene.lineages[link.source][1:]) ^ set(scene.lineages[link.target][1:]))
    ends = scene.areas[link.source], scene.areas[link.target]
    window = around([*ends, *segment_areas(old.points)], _MARGIN_PX if must_uncross else EASY.node_px)
    max_price = toll * (max_crossings + borders + 1) - 1
    points = find_path(scene, link, window, EASY, toll=toll, max_price=max_price)
    if not points or len(points) - 2 > max_bends:
        return False
    saved = old_crossings - len(scene.crossed_by(link, points))
    if saved < must_uncross or length_of(points) > length_of(old.points) + saved * _DETOUR_PX + EASY.node_px:
        return False

    scene.put(link, Route(points))
    nudge(scene, [link])
    points = scene.drawing.routes[link.id].points
    spot = label_spot(scene, link, link.label, points) if link.label else None
    has_kink = any(length_of(pair) < _MIN_SEGMENT_PX for pair in pairwise(points))
    if has_kink or (spot and not spot.is_ideal):
        scene.put(link, old)
        return False
    scene.put(link, Route(points, spot.centre if spot else None))
    return True
