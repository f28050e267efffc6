"""Boxes around one ring, in an order that keeps their links short and uncrossed."""

from math import ceil, pi, sqrt
from typing import Final

from converter.geometry import Point
from converter.layout.flat import Footprint, draw_parts, footprints, neighbours_of
from converter.layout.model import Drawing, Problem
from converter.layout.routing import route_links

_SIFTING_WORK: Final = 400_000  # pairs of links compared
_LABEL_ROOM_PX: Final = 24
_SERIES_TERMS: Final = 40


def draw_circle(problem: Problem) -> Drawing:
    """Requires: nothing nested."""
    return draw_parts([problem], _draw_ring)


def _draw_ring(problem: Problem) -> Drawing:
    neighbours = neighbours_of(problem)
    order = _with_the_links(_sifted(_depth_first(neighbours), neighbours), problem)
    keys, prints = list(problem.boxes), footprints(problem)
    ring = [prints[node] for node in order]
    spokes = [_spoke(place, len(order)) for place in range(len(order))]
    label_px = max((link.label.height + _LABEL_ROOM_PX for link in problem.links if link.label), default=0)
    radius = _least_radius(ring, spokes, max(problem.node_gap_px, _LABEL_ROOM_PX) + label_px)
    drawing = Drawing()
    for node, footprint, (x, y) in zip(order, ring, spokes, strict=True):
        drawing.rects[keys[node]] = footprint.at(round(radius * x), round(radius * y))
    route_links(problem, drawing, problem.links)
    return drawing


def _depth_first(neighbours: list[list[int]]) -> list[int]:
    """An order in which no link of a tree or a simple cycle crosses another. Quiet nodes go first."""
    seen: dict[int, None] = {}
    stack = list(reversed(range(len(neighbours))))
    while stack:
        node = stack.pop()
        if node not in seen:
            seen[node] = None
            stack += sorted(neighbours[node], key=lambda other: (len(neighbours[other]), other), reverse=True)
    return list(seen)


def _sifted(order: list[int], neighbours: list[list[int]]) -> list[int]:
    """Move each node to where it causes the fewest crossings, then the shortest links (Baur and Brandes)."""
    count, work = len(order), 0
    has_improved = count > 3
    while has_improved:
        has_improved = False
        for node in range(count):
            if work > _SIFTING_WORK:
                return order
            start = order.index(node)
            others = order[start + 1 :] + order[:start]
            places = {other: place for place, other in enumerate(others)}
            own = [places[other] for other in neighbours[node]]
            crossings, best = 0, (0, _chord_lengths(own, 0, count), 0)
            for place, passed in enumerate(others[:-1]):
                mine = [(end - place) % count for end in own if end != place]
                theirs = [(places[end] - place) % count for end in neighbours[passed] if end != node]
                crossings += sum((a > b) - (a < b) for a in mine for b in theirs)
                work += 5 + len(mine) * (1 + len(theirs))
                if crossings <= best[0]:
                    best = min(best, (crossings, _chord_lengths(own, place + 1, count), place + 1))
            if best[2]:
                order, has_improved = [*others[: best[2]], node, *others[best[2] :]], True
    return order


def _with_the_links(order: list[int], problem: Problem) -> list[int]:
    """The ring from the first box on, turned so that most links go forwards by the shorter way."""
    keys, count = list(problem.boxes), len(order)
    places = {keys[node]: place for place, node in enumerate(order)}
    steps = [(places[link.target] - places[link.source]) % count for link in problem.links]
    if sum((2 * step > count) - (2 * step < count) for step in steps if step) > 0:
        order = order[::-1]
    first = order.index(0) if order else 0
    return order[first:] + order[:first]


def _chord_lengths(ends: list[int], place: int, count: int) -> int:
    """Summed over the links of a node that is put in before `place`."""
    steps = (end - place + 1 if end >= place else place - end for end in ends)
    return sum(min(step, count - step) for step in steps)


def _spoke(place: int, count: int) -> Point:
    """Clockwise from the top, on a circle of radius 1. Summed by hand, as `sin` differs between machines."""
    angle = 2 * pi * (place if 2 * place <= count else place - count) / count
    sums, term = [0.0] * 4, 1.0
    for power in range(_SERIES_TERMS):
        sums[power % 4] += term
        term *= angle / (power + 1)
    return Point(round(sums[1] - sums[3], 9), round(sums[2] - sums[0], 9))


def _least_radius(ring: list[Footprint], spokes: list[Point], gap_px: int) -> int:
    far_px = 2 * max((box.half_width + box.half_height + gap_px for box in ring), default=0)
    radius = 0.0
    for first, (one, a) in enumerate(zip(ring, spokes, strict=True)):
        for step in range(1, len(ring) // 2 + 1):
            other, b = ring[(first + step) % len(ring)], spokes[(first + step) % len(ring)]
            dx, dy = abs(a.x - b.x), abs(a.y - b.y)
            if radius * sqrt(dx * dx + dy * dy) > far_px:
                break
            needs = (one.half_width + other.half_width, dx), (one.half_height + other.half_height, dy)
            radius = max(radius, min((need_px + gap_px + 1) / share for need_px, share in needs if share))
    return ceil(radius)
