"""Places the labels at the ends of edges, such as cardinalities."""

from collections.abc import Iterator
from functools import partial
from typing import Final

from converter.geometry import Point
from converter.layout.model import Drawing, Link, Problem, Size
from converter.layout.routing.areas import Item, around, label_area, overlap
from converter.layout.routing.scene import CONTAINER, LINE, Scene

_SIDE_GAP_PX: Final = 3
_END_GAP_PX: Final = 3
_COMPANY_PX: Final = 16
_SLIDES_PX: Final = (0, 8, 16, 28, 44, 64)  # further along the line, where the best place is taken


def place_end_labels(problem: Problem, drawing: Drawing) -> dict[tuple[str, int], Point]:
    """The centre of each, by link id and end: beside the line, as near to its end as is clear."""
    scene = Scene(problem, drawing)
    links = [link for link in problem.links if link.id in drawing.routes]
    for link in links:
        for end, (marker, _) in enumerate(link.ends):
            scene.add_text(
                label_area(*_marker_place(drawing.routes[link.id].points[:: 1 - 2 * end], marker)), link.id
            )
    centres = {}
    for link in links:
        for end, (marker, size) in enumerate(link.ends):
            if size:
                points = drawing.routes[link.id].points[:: 1 - 2 * end]
                places = _places(points, marker, size, _sides(scene, points, marker, size))
                centre = centres[link.id, end] = min(places, key=partial(_cost, scene, link, size))
                scene.add_text(label_area(size, centre), link.id)
    return centres


def _heading(points: list[Point]) -> tuple[int, int]:
    (x, y), (next_x, next_y) = points[:2]
    return (next_x > x) - (next_x < x), (next_y > y) - (next_y < y)


def _marker_place(points: list[Point], marker: Size) -> tuple[Size, Point]:
    (x, y), (dx, dy) = points[0], _heading(points)
    half = marker.height // 2
    return Size(*marker[:: -1 if dx else 1]), Point(x + dx * half, y + dy * half)


def _sides(scene: Scene, points: list[Point], marker: Size, size: Size) -> list[int]:
    """The one with fewer lines near it first, as a label between two lines could belong to either.

    On a tie: right of an upright line, and above a level one.
    """

    def lines_near(side: int) -> int:
        area = around([label_area(size, next(_places(points, marker, size, [side])))], _COMPANY_PX)
        return sum(item[4] == LINE and overlap(item, area) for item in scene.near(area))

    return sorted((1, -1), key=lines_near)


def _places(points: list[Point], marker: Size, size: Size, sides: list[int]) -> Iterator[Point]:
    (x, y), (dx, dy) = points[0], _heading(points)
    length, breadth = size if dx else size[::-1]
    for aside_px in (marker.width // 2 + _SIDE_GAP_PX, marker.width // 2 + 4 * _SIDE_GAP_PX):
        for slide_px in _SLIDES_PX:
            along, across = _END_GAP_PX + length // 2 + slide_px, aside_px + breadth // 2
            for side in sides:
                yield (
                    Point(x + dx * along, y - side * across)
                    if dx
                    else Point(x + side * across, y + dy * along)
                )


def _cost(scene: Scene, link: Link, size: Size, centre: Point) -> int:
    area = around([label_area(size, centre)], 1)
    items: list[Item] = []
    for item in scene.near(area):
        items += scene.borders(item) if item[4] == CONTAINER else [item]
    hits = [item for item in items if overlap(item, area)]
    return sum(
        1 if hit[4] > LINE else (3 if hit[5] == link.id else 10) if hit[4] == LINE else 100 for hit in hits
    )
