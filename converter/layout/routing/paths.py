"""Finds one link's line: turns its surroundings into a grid and searches that."""

from bisect import bisect_left, bisect_right
from typing import Final, NamedTuple

from converter.geometry import Point, Side
from converter.layout.model import Link
from converter.layout.routing.areas import Area, Item, around, overlap
from converter.layout.routing.grid import ALONG_X, ALONG_Y, Grid, State
from converter.layout.routing.ports import Berth, berths
from converter.layout.routing.scene import BORDER, CONTAINER, END, LINE, NODE, Scene
from converter.layout.routing.search import Search


class Spacing(NamedTuple):
    """The least distances that a line keeps. Nudging widens them later where it can."""

    node_px: int
    line_px: int  # also from containers
    text_px: int
    leg_px: int  # the length of the first and the last leg
    may_trespass: bool = False  # through foreign containers, and boxes that lie on the link's own


EASY: Final = Spacing(node_px=14, line_px=10, text_px=4, leg_px=14)
TIGHT: Final = Spacing(node_px=6, line_px=5, text_px=2, leg_px=10)
DESPERATE: Final = Spacing(node_px=2, line_px=3, text_px=0, leg_px=4, may_trespass=True)

CROSSING_BENDS: Final = 4  # how many bends a crossing is worth
_MAX_GAP_PX: Final = max(EASY.node_px, EASY.line_px)
_BESIDE_END_PX: Final = 6
_FRINGE_PX: Final = 150  # a hurried search keeps to the edges of the rectangle between the ends
_MIDDLE_LINES: Final = 16


def roomy(link: Link) -> Spacing:
    """EASY, with room for the link's markers and end labels if it has any."""
    if not link.ends:
        return EASY
    label_px = max(min(end.label) if end.label else 0 for end in link.ends)
    line_px = max(end.marker.width for end in link.ends) + _BESIDE_END_PX + label_px // 2
    leg_px = max(end.marker.height for end in link.ends) + _BESIDE_END_PX
    return EASY._replace(line_px=max(line_px, EASY.line_px), leg_px=max(leg_px, EASY.leg_px))


def find_path(
    scene: Scene,
    link: Link,
    window: Area,
    spacing: Spacing,
    *,
    toll: int = CROSSING_BENDS,
    max_price: int | None = None,
    ends: tuple[list[Berth], list[Berth]] | None = None,
) -> list[Point] | None:
    """The best line inside the window. Its bends, plus `toll` for each crossing, stay within `max_price`.

    The borders of the link's own containers count as crossings, so that it passes each just once.
    """
    sources, targets = ends or (berths(scene, link, at_source=True), berths(scene, link, at_source=False))
    if not spacing.may_trespass:
        window = _within_enclosure(scene, link, window)
    middle = _middle_ground(scene, link) if scene.is_hurried else None
    items = _items(scene, link, around([window], max(_MAX_GAP_PX, spacing.line_px)), middle, spacing)
    grid = _grid(items, window, middle, spacing, sources, targets)
    starts, goals = _port_costs(grid, sources), _port_costs(grid, targets)
    goals = {state: cost for state, cost in goals.items() if state not in starts and state ^ 1 not in starts}
    if not starts or not goals:
        return None
    is_reversed = scene.degrees[link.target] > scene.degrees[link.source]  # lines fan out from the busier end
    if is_reversed:
        starts, goals = goals, starts
    search = Search(grid, starts, goals, toll)
    points = search.run(scene.areas[link.source if is_reversed else link.target], max_price)
    scene.work += 100 + 5 * len(items) + search.work
    return points[::-1] if points and is_reversed else points


def straight_path(scene: Scene, link: Link) -> list[Point] | None:
    """A line between the middles of two sides that face each other, if nothing at all is near it."""
    targets = {berth.side: berth for berth in berths(scene, link, at_source=False)}
    for source in berths(scene, link, at_source=True):
        target = targets.get(Side((source.side + 2) % 4))
        if not target or target.middle != source.middle or source.cost_px or target.cost_px:
            continue
        if (target.border - source.border) * (1 if source.side in (Side.RIGHT, Side.BOTTOM) else -1) <= 0:
            continue
        low, high = sorted((source.border, target.border))
        area = (
            *source._replace(border=low).point(source.middle - roomy(link).line_px),
            *source._replace(border=high).point(source.middle + roomy(link).line_px),
        )
        if all(item[4] == END or not overlap(item, area) for item in scene.in_the_way(link, area)):
            return [source.point(source.middle), target.point(target.middle)]
    return None


def _within_enclosure(scene: Scene, link: Link, window: Area) -> Area:
    left, top, right, bottom = scene.enclosure(link) or window
    return max(window[0], left), max(window[1], top), min(window[2], right), min(window[3], bottom)


def _middle_ground(scene: Scene, link: Link) -> Area:
    """What lies between the ends and far from both. On an axis with no such range its edges are swapped."""
    a, b = scene.areas[link.source], scene.areas[link.target]
    left, top = (min(a[edge], b[edge]) + _FRINGE_PX for edge in (2, 3))
    right, bottom = (max(a[edge], b[edge]) - _FRINGE_PX for edge in (0, 1))
    return left, top, right, bottom


def _items(scene: Scene, link: Link, area: Area, middle: Area | None, spacing: Spacing) -> list[Item]:
    """What is in the way. Middle ground is not looked at, but taken for one large box."""
    if middle and middle[0] < middle[2] and middle[1] < middle[3]:
        strips: list[Area] = [
            (area[0], area[1], area[2], middle[1]),
            (area[0], middle[3], area[2], area[3]),
            (area[0], middle[1], middle[0], middle[3]),
            (middle[2], middle[1], area[2], middle[3]),
        ]
        found = (
            i for strip in strips for i in scene.in_the_way(link, strip, may_trespass=spacing.may_trespass)
        )
        items = [*dict.fromkeys(found), (*around([middle], _MAX_GAP_PX - spacing.line_px), CONTAINER, "")]
    else:
        items = scene.in_the_way(link, area, may_trespass=spacing.may_trespass)
    if spacing.may_trespass:
        own = scene.areas[link.source], scene.areas[link.target]
        items = [i for i in items if i[4] != NODE or not (overlap(i, own[0]) or overlap(i, own[1]))]
    return items


def _grid_lines(candidates: set[float], axis: int, window: Area, middle: Area | None) -> list[float]:
    lines = sorted(at for at in candidates if window[axis] <= at <= window[axis + 2])
    if middle:
        first, last = bisect_right(lines, middle[axis]), bisect_left(lines, middle[axis + 2])
        if last - first > _MIDDLE_LINES:
            lines[first:last] = lines[first : last : (last - first) // _MIDDLE_LINES]
    return lines


def _grid(
    items: list[Item],
    window: Area,
    middle: Area | None,
    spacing: Spacing,
    sources: list[Berth],
    targets: list[Berth],
) -> Grid:
    """Grid lines run through the ports and as close beside each item as is allowed."""
    node_px, line_px, text_px, leg_px, _ = spacing
    closed: tuple[list[Area], list[Area]] = [], []
    tolled: tuple[list[Area], list[Area]] = [], []
    xs, ys = {window[0], window[2]}, {window[1], window[3]}
    for left, top, right, bottom, kind, _ in items:
        gap = (node_px, line_px, text_px, line_px, line_px, leg_px)[kind]
        area = left - gap, top - gap, right + gap, bottom + gap
        if kind == END:  # close to its ends a line may only head straight for them
            closed[ALONG_X].append((left, area[1], right, area[3]))
            closed[ALONG_Y].append((area[0], top, area[2], bottom))
        elif kind not in (LINE, BORDER):
            closed[ALONG_X].append(area)
            closed[ALONG_Y].append(area)
        elif left == right:
            closed[ALONG_Y].append(area)
            tolled[ALONG_X].append((left, top - 1, left + 0.5, bottom + 1))
            xs.update((area[0], area[2]))
            continue
        else:
            closed[ALONG_X].append(area)
            tolled[ALONG_Y].append((left - 1, top, right + 1, top + 0.5))
            ys.update((area[1], area[3]))
            continue
        xs.update((area[0], area[2]))
        ys.update((area[1], area[3]))

    for berth in sources + targets:
        along, across = (xs, ys) if berth.axis == ALONG_Y else (ys, xs)
        along.update((berth.low, berth.middle, berth.high))
        across.add(berth.border)
    for source in sources:
        for target in targets:
            low, high = max(source.low, target.low), min(source.high, target.high)
            if source.axis == target.axis and low < high:
                (xs if source.axis == ALONG_Y else ys).add((low + high) // 2)

    grid = Grid(_grid_lines(xs, ALONG_X, window, middle), _grid_lines(ys, ALONG_Y, window, middle))
    for axis in (ALONG_X, ALONG_Y):
        for area in closed[axis]:
            grid.close(axis, *area)
        for area in tolled[axis]:
            grid.toll(axis, *area)
    return grid


def _port_costs(grid: Grid, ends: list[Berth]) -> dict[State, int]:
    costs: dict[State, int] = {}
    for berth in ends:
        along, across = (grid.xs, grid.ys) if berth.axis == ALONG_Y else (grid.ys, grid.xs)
        if across and across[0] <= berth.border <= across[-1]:
            first = bisect_left(along, berth.low)
            state = grid.state(*berth.point(berth.low), berth.axis)
            for at in along[first : bisect_right(along, berth.high)]:
                costs[state] = berth.cost_at(at)
                state += 2 if berth.axis == ALONG_Y else 2 * grid.stride
    return costs
