"""Takes crossings and needless bends out of a finished drawing, by sending single links another way."""

from collections.abc import Sequence
from typing import Final

from converter.geometry import Point
from converter.layout.model import Drawing, Link, Problem, Route
from converter.layout.routing.areas import Area, around, length_of, segment_areas
from converter.layout.routing.labels import label_spot
from converter.layout.routing.nudging import nudge
from converter.layout.routing.paths import EASY, find_path
from converter.layout.routing.ports import Berth, berths
from converter.layout.routing.scene import Scene
from converter.layout.routing.search import BEND_PX
from converter.layout.routing.tangles import has_hook, has_kink, is_winding

_BASE_WORK: Final = 60_000
_PAIRS_WORK: Final = 40_000  # they seldom pay, so a large drawing gets no more of it than a small one
_WORK_PER_BOX: Final = 400
_MAX_SEARCH_SIZE: Final = 600_000  # things nearby, squared, times crossings: what one search may cost
_MARGIN_PX: Final = 200  # how far beyond its old route a link may stray
_FREED_PX: Final = 40  # lines this near to one that has gone may use its room
_MAX_BENDS: Final = 4  # unless it had more
_DETOUR_PX: Final = 400  # the extra length that one crossing is worth
_PORT_BENDS: Final = 2  # allowance for what the search charges for poor ports

_Ends = tuple[list[Berth], list[Berth]]


def improve(problem: Problem, drawing: Drawing, tangled: Sequence[Link], winding: Sequence[Link]) -> None:
    untangler = _Untangler(Scene(problem, drawing), _BASE_WORK + _WORK_PER_BOX * len(problem.boxes))
    hopeful = tangled
    while hopeful:
        hopeful = untangler.uncross_singly(hopeful)
    untangler.straighten(winding)
    untangler.uncross_in_pairs(tangled)


def _ugliness(points: Sequence[Point]) -> float:
    return length_of(points) + 2 * BEND_PX * len(points)


class _Untangler:
    def __init__(self, scene: Scene, work_limit: int) -> None:
        self._scene, self._routes, self._work_limit = scene, scene.drawing.routes, work_limit

    def uncross_singly(self, links: Sequence[Link]) -> list[Link]:
        """Either link of a crossing might give way, so the cheapest detours are taken first.

        Returns the links that deserve another try: those that had a rerouted link in their way.
        """
        offers = []
        work_limit = (self._scene.work + self._work_limit) // 2  # taking the offers up is work too
        for link in links:
            old = self._routes[link.id].points
            if self._scene.work < work_limit and (crossings := self._crossings(link)):
                points = self._detour(link, old, crossings, min_saved=1)
                if points:
                    saved = crossings - len(self._scene.crossed_by(link, points))
                    offers.append((_ugliness(points) - _ugliness(old) - saved * _DETOUR_PX, link, points))
        vacated: list[Area] = []
        for _, link, offer in sorted(offers, key=lambda offer: offer[0]):
            if self._scene.work < self._work_limit and (crossings := self._crossings(link)):
                old = self._routes[link.id].points
                points = self._detour(link, old, crossings, min_saved=1) if vacated else offer
                if self._adopt(link, points):
                    vacated += segment_areas(old)
        freed = {item[5] for area in vacated for item in self._scene.near(around([area], _FREED_PX))}
        return [link for link in links if link.id in freed]

    def uncross_in_pairs(self, links: Sequence[Link]) -> None:
        """Two links may each block the other's way out of their crossing."""
        scene = self._scene
        work_limit = min(self._work_limit, scene.work + _PAIRS_WORK)
        for link in links:
            for key in dict.fromkeys(scene.crossed_by(link, self._routes[link.id].points)):
                other = scene.links[key]
                if scene.work >= work_limit:
                    return
                if other.source != other.target and self._crossings(link):
                    self._reroute_pair(link, other)

    def _reroute_pair(self, link: Link, other: Link) -> None:
        scene = self._scene
        route, other_route = self._routes[link.id], scene.take(other)
        own = self._crossings(link)
        total = own + len(scene.crossed_by(other, other_route.points))
        if self._adopt(link, self._detour(link, route.points, own, min_saved=0)):
            points = self._detour(other, other_route.points, total - self._crossings(link), min_saved=1)
            scene.put(other, other_route)
            if self._adopt(other, points):
                return
        scene.put(link, route)
        scene.put(other, other_route)

    def straighten(self, links: Sequence[Link]) -> None:
        for link in links:
            old = self._routes[link.id].points
            if self._scene.work < self._work_limit and is_winding(old):
                crossings = self._crossings(link)
                limits = EASY.node_px, max(len(old) - 4, 0), crossings
                ends = self._sides_in_use(link, old) if has_hook(old) else None  # it keeps to its tip
                points = (ends and self._search(link, old, *limits, ends)) or self._search(link, old, *limits)
                if points and length_of(points) <= length_of(old) + BEND_PX:
                    self._adopt(link, points)

    def _sides_in_use(self, link: Link, points: list[Point]) -> _Ends:
        sources, targets = (
            [
                berth
                for berth in berths(self._scene, link, at_source=at_source)
                if end[berth.axis] == berth.border
            ]
            for at_source, end in ((True, points[0]), (False, points[-1]))
        )
        return sources, targets

    def _crossings(self, link: Link) -> int:
        return len(self._scene.crossed_by(link, self._routes[link.id].points))

    def _detour(self, link: Link, old: list[Point], crossings: int, min_saved: int) -> list[Point] | None:
        points = self._search(link, old, _MARGIN_PX, max(_MAX_BENDS, len(old) - 2), crossings - min_saved)
        if points is None:
            return None
        saved = crossings - len(self._scene.crossed_by(link, points))
        return points if length_of(points) <= length_of(old) + saved * _DETOUR_PX + BEND_PX else None

    def _search(
        self,
        link: Link,
        old: list[Point],
        margin_px: int,
        max_bends: int,
        max_crossings: int,
        ends: _Ends | None = None,
    ) -> list[Point] | None:
        scene = self._scene
        if max_crossings < 0:
            return None
        toll = max_bends + _PORT_BENDS + 1  # so that no saving in bends pays for a crossing
        borders = len(set(scene.lineages[link.source][1:]) ^ set(scene.lineages[link.target][1:]))
        window = around([scene.areas[link.source], scene.areas[link.target], *segment_areas(old)], margin_px)
        item_count = len(scene.near(window))
        if item_count * item_count * (max_crossings + 2) > _MAX_SEARCH_SIZE:
            return None
        max_price = toll * (max_crossings + borders + 1) - 1
        points = find_path(scene, link, window, EASY, toll=toll, max_price=max_price, ends=ends)
        if points and len(points) - 2 <= max_bends and len(scene.crossed_by(link, points)) <= max_crossings:
            return points
        return None

    def _adopt(self, link: Link, points: list[Point] | None) -> bool:
        """Give the link this line, tidied, unless it has a kink or no place for the label."""
        if points is None:
            return False
        scene, old = self._scene, self._routes[link.id]
        scene.put(link, Route(points))
        nudge(scene, [link])
        points = self._routes[link.id].points
        spot = label_spot(scene, link, link.label, points) if link.label else None
        is_fit = not has_kink(points) and (spot is None or spot.is_ideal)
        scene.put(link, Route(points, spot.centre if spot else None) if is_fit else old)
        return is_fit
