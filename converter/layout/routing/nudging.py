"""Slides finished segments sideways: ports spread over their sides, the rest to the middle of their channels.

No segment passes another or comes too close to anything, so nudging adds no crossing and no defect.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Final, NamedTuple

from converter.geometry import Point
from converter.layout.model import CLEARANCE_PX, Link, Route
from converter.layout.routing.paths import EASY, roomy
from converter.layout.routing.ports import Berth, berths
from converter.layout.routing.scene import END, LINE, Scene

_SIGHT_PX: Final = 160  # a channel wider than this is open space
_ROUNDS: Final = 3
_GAP_BY_KIND_PX: Final = (EASY.node_px, EASY.line_px, EASY.text_px, EASY.line_px, EASY.line_px, EASY.leg_px)


class _Port(NamedTuple):
    link: Link
    segment: int
    berth: Berth


class _Room(NamedTuple):
    """How far a segment may go, and where the walls of its channel are."""

    low: float
    high: float
    low_wall: float
    high_wall: float


def nudge(scene: Scene, links: Sequence[Link]) -> None:
    """Tidy these links, whose labels are not placed yet. All others stay as they are."""
    _spread_ports(scene, links)
    bent = [link for link in links if len(scene.drawing.routes[link.id].points) > 3]
    for _ in range(_ROUNDS):
        moved = [_centre_segments(scene, link) for link in bent]
        if not any(moved):
            break


def _centre_segments(scene: Scene, link: Link) -> bool:
    has_moved = False
    for index in range(1, len(scene.drawing.routes[link.id].points) - 2):
        points = scene.drawing.routes[link.id].points
        across = int(points[index].y == points[index + 1].y)
        at, before, after = points[index][across], points[index - 1][across], points[index + 2][across]
        room = _room(scene, link, index, _SIGHT_PX)
        wanted = (room.low_wall + room.high_wall) // 2
        if before < at > after:  # a U turn gets no longer than it must
            wanted = min(wanted, room.low_wall + CLEARANCE_PX)
        elif before > at < after:
            wanted = max(wanted, room.high_wall - CLEARANCE_PX)
        has_moved |= _slide(scene, link, index, min(max(wanted, room.low), room.high))
    return has_moved


def _spread_ports(scene: Scene, links: Sequence[Link]) -> None:
    ports_by_side: defaultdict[tuple[str, int], list[_Port]] = defaultdict(list)
    for link in links:
        points = scene.drawing.routes[link.id].points
        for key, end, index, at_source in (
            (link.source, points[0], 0, True),
            (link.target, points[-1], len(points) - 2, False),
        ):
            for berth in berths(scene, link, at_source=at_source):
                at, other_at = (point[1 - berth.axis] for point in points[index : index + 2])
                if end[berth.axis] == berth.border and berth.low <= at == other_at <= berth.high:
                    ports_by_side[key, berth.side].append(_Port(link, index, berth))

    straights: defaultdict[str, list[tuple[_Port, float, int]]] = defaultdict(list)
    for (key, _), ports in ports_by_side.items():
        if len(ports) > 1:
            for port, wanted in _even_places(scene, key, ports, are_straights_fixed=False):
                if len(scene.drawing.routes[port.link.id].points) == 2:
                    straights[port.link.id].append((port, wanted, len(ports)))
    shared = [wishes for wishes in straights.values() if len(wishes) == 2]  # neither end has its side alone
    for (one, wanted, _), (other, also_wanted, _) in shared + shared[::-1]:
        low, high = max(one.berth.low, other.berth.low), min(one.berth.high, other.berth.high)
        _move_port(scene, one, min(max((wanted + also_wanted) // 2, low), high))

    for (key, _), ports in ports_by_side.items():
        if any(len(scene.drawing.routes[port.link.id].points) > 2 for port in ports):
            places = _even_places(scene, key, ports, are_straights_fixed=True)
            for port, wanted in places + places[::-1]:
                _move_port(scene, port, wanted)


def _even_places(
    scene: Scene, key: str, ports: list[_Port], *, are_straights_fixed: bool
) -> list[tuple[_Port, float]]:
    """Where the ports of one side belong, between its corners and the lines that must stay."""
    berth = max((port.berth for port in ports), key=lambda berth: berth.high - berth.low)
    along = 1 - berth.axis
    movable = sorted(
        (
            (scene.drawing.routes[port.link.id].points[port.segment][along], number)
            for number, port in enumerate(ports)
            if port.berth.low < port.berth.high
            and not (are_straights_fixed and len(scene.drawing.routes[port.link.id].points) == 2)
        ),
    )
    side = *berth.point(berth.low), *berth.point(berth.high)
    lines = [item[:4] for item in scene.near(side) if item[4] == LINE]
    taken = {line[along] for line in lines if line[along] == line[along + 2]}
    if berth.has_tip and len(ports) % 2:
        movable = [entry for entry in movable if entry[0] != berth.middle]
    taken -= {at for at, _ in movable}
    rect = scene.drawing.rects[key]
    half_px = min(rect[along + 2] // 2, berth.high - berth.middle + EASY.line_px * len(ports))
    places = []
    for low, high in pairwise([berth.middle - half_px, *sorted(taken), berth.middle + half_px]):
        between = [ports[number] for at, number in movable if low < at < high]
        for rank, port in enumerate(between, 1):
            wanted = low + (high - low) * rank // (len(between) + 1)
            places.append((port, min(max(wanted, port.berth.low), port.berth.high)))
    return places


def _move_port(scene: Scene, port: _Port, wanted: float) -> None:
    at = scene.drawing.routes[port.link.id].points[port.segment][1 - port.berth.axis]
    if at != wanted:
        room = _room(scene, port.link, port.segment, abs(wanted - at) + CLEARANCE_PX)
        _slide(scene, port.link, port.segment, min(max(wanted, room.low), room.high))


def _room(scene: Scene, link: Link, index: int, sight_px: float) -> _Room:
    points = scene.drawing.routes[link.id].points
    across = int(points[index].y == points[index + 1].y)
    along = 1 - across
    at = points[index][across]
    start, end = sorted((points[index][along], points[index + 1][along]))
    first, last = start - EASY.node_px, end + EASY.node_px
    area = (
        (first, at - sight_px, last, at + sight_px) if across else (at - sight_px, first, at + sight_px, last)
    )
    is_leg, own = index in (0, len(points) - 2), roomy(link)

    walls: list[tuple[float, float, int]] = []  # from, to, and the gap to keep
    for item in scene.in_the_way(link, area):
        gap_px = own.line_px if item[4] == LINE else _GAP_BY_KIND_PX[item[4]]
        reach_px = 0 if is_leg and item[4] == END else gap_px
        if item[:4][along] < end + reach_px and start - reach_px < item[:4][along + 2]:
            low, high = item[:4][across], item[:4][across + 2]
            is_crosswise = item[4] >= LINE and item[4] != END and (item[0] == item[2]) == bool(across)
            if not is_crosswise and not low < at < high:
                walls.append((low, high, gap_px))
    for other in range(
        index % 2, len(points) - 1, 2
    ):  # its own parallel segments, and so its neighbours' ends
        low, high = sorted((points[other][along], points[other + 1][along]))
        if other != index and low < end + EASY.line_px and start - EASY.line_px < high:
            walls.append((points[other][across], points[other][across], EASY.line_px))
    if not is_leg:
        walls += [
            (points[i][across], points[i][across], own.leg_px) for i in (0, -1) if _adjoins(points, index, i)
        ]

    below = [(high, gap_px) for _, high, gap_px in walls if high <= at] + [(at - sight_px, EASY.node_px)]
    above = [(low, gap_px) for low, _, gap_px in walls if low >= at] + [(at + sight_px, EASY.node_px)]
    return _Room(
        min(at, max(wall + gap_px for wall, gap_px in below)),
        max(at, min(wall - gap_px for wall, gap_px in above)),
        max(below)[0],
        min(above)[0],
    )


def _adjoins(points: Sequence[Point], index: int, end: int) -> bool:
    """Whether the segment follows the first leg (`end` 0) or leads to the last (-1)."""
    return index == (len(points) - 3 if end else 1)


def _slide(scene: Scene, link: Link, index: int, to: float) -> bool:
    points = scene.drawing.routes[link.id].points
    p, q = points[index : index + 2]
    moved = [Point(p.x, to), Point(q.x, to)] if p.y == q.y else [Point(to, p.y), Point(to, q.y)]
    if moved[0] == p:
        return False
    scene.put(link, Route([*points[:index], *moved, *points[index + 2 :]]))
    return True
