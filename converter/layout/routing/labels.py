"""Finds each label a place on or beside its own line."""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from converter.geometry import Point
from converter.layout.model import Link, Size
from converter.layout.routing.areas import Area, Item, around, label_area, overlap, segment_areas
from converter.layout.routing.scene import CONTAINER, LINE, Scene

_GAP_PX: Final = 3  # around a label
_ARROW_PX: Final = 12  # kept free at both ends of a line
_STEP_PX: Final = 8
_MAX_STEPS: Final = 12  # each way from the middle of a segment

_COST_ON_BORDER: Final = 1
_COST_ON_LINE: Final = 10
_COST_ON_SOLID: Final = 1000


class Spot(NamedTuple):
    centre: Point
    cost: int
    struck_by: tuple[str, ...]  # the other links that run through it

    @property
    def is_clear(self) -> bool:
        return self.cost < _COST_ON_LINE

    @property
    def is_ideal(self) -> bool:
        return not self.cost

    @property
    def hides_nothing(self) -> bool:
        """Whether only lines are in the way."""
        return self.cost < _COST_ON_SOLID


def label_spot(scene: Scene, link: Link, size: Size, points: Sequence[Point]) -> Spot:
    """The first place that is clear of everything, or else the least bad."""
    segments = segment_areas(points)
    ends = [(x - _ARROW_PX, y - _ARROW_PX, x + _ARROW_PX, y + _ARROW_PX) for x, y in (points[0], points[-1])]
    longest_first = sorted(segments, key=lambda area: area[0] - area[2] + area[1] - area[3])
    items_by_segment: dict[Area, list[Item]] = {}
    best: Spot | None = None
    for is_beside in (False, True):
        for segment in longest_first:
            if segment not in items_by_segment:
                items_by_segment[segment] = _surroundings(
                    scene, link, around([segment], max(size) + 3 * _GAP_PX)
                )
            items = items_by_segment[segment]
            own = [other for other in segments if other != segment] + ([] if is_beside else ends)
            for centre in _centres(segment, size, is_beside=is_beside):
                left, top, right, bottom = label_area(size, centre)
                area = left - _GAP_PX, top - _GAP_PX, right + _GAP_PX, bottom + _GAP_PX
                hits = [item for item in items if overlap(item, area)]
                cost = sum(_COST_ON_LINE if i[4] == LINE else _cost_of_covering(i) for i in hits)
                cost += 2 * _COST_ON_BORDER * any(overlap(other, (left, top, right, bottom)) for other in own)
                scene.work += 3 + len(items) // 6
                if best is None or cost < best.cost:
                    best = Spot(centre, cost, tuple(dict.fromkeys(i[5] for i in hits if i[4] == LINE)))
                    if not cost:
                        return best
    assert best is not None
    return best


def _cost_of_covering(item: Item) -> int:
    return _COST_ON_BORDER if item[4] > LINE else _COST_ON_SOLID


def _surroundings(scene: Scene, link: Link, area: Area) -> list[Item]:
    items: list[Item] = []
    for item in scene.near(area):
        if item[4] == CONTAINER:
            items += scene.borders(item)
        elif item[5] != link.id:
            items.append(item)
    return items


def _centres(segment: Area, size: Size, *, is_beside: bool) -> Iterator[Point]:
    """Places along a segment, from its middle outwards."""
    axis = int(segment[0] == segment[2])
    middle, half = (segment[axis] + segment[axis + 2]) // 2, int(segment[axis + 2] - segment[axis]) // 2
    aside_px = (size[1 - axis] + 1) // 2 + _GAP_PX
    for distance in range(0, half + 1, max(_STEP_PX, half // _MAX_STEPS)):
        for along in (middle - distance, middle + distance) if distance else (middle,):
            for offset in (aside_px, -aside_px) if is_beside else (0,):
                yield Point(segment[0] + offset, along) if axis else Point(along, segment[1] - offset)
