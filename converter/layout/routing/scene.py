"""Everything that a route must mind, found by place and kept up to date as routes come and go."""

from collections import Counter
from collections.abc import Sequence
from typing import Final

from converter.geometry import Point, Rect
from converter.layout.model import TITLE_INDENT_PX, Box, Drawing, Link, Problem, Route, Size
from converter.layout.routing.areas import Area, Item, area_of, around, label_area, segment_areas
from converter.layout.routing.buckets import Buckets
from formats.diagram import Direction

# Kinds of items. The last two exist only as seen by one link.
NODE: Final = 0
CONTAINER: Final = 1
TEXT: Final = 2  # a title or a label
LINE: Final = 3
BORDER: Final = 4  # the title bar or a side of a container that the link may cross
END: Final = 5  # a box that the link starts or stops at


class Scene:
    """A drawing with an index. Change its routes only through `put` and `take`."""

    def __init__(self, problem: Problem, drawing: Drawing) -> None:
        self.problem = problem
        self.drawing = drawing
        self.links = {link.id: link for link in problem.links}
        self.areas = {
            key: area_of(box.with_margins(drawing.rects[key])) for key, box in problem.boxes.items()
        }
        self.degrees = Counter(end for link in problem.links for end in (link.source, link.target))
        self.port_users = Counter(
            end
            for k in problem.links
            for end in ((k.source, k.source_port), (k.target, k.target_port))
            if end[1]
        )
        self.work = 0  # done so far, in units of about a microsecond
        self.is_hurried = False  # whether searches should give up some quality for speed
        self.lineages: dict[str, tuple[str, ...]] = {}  # a box, then its containers from the inside out
        self._buckets = Buckets(drawing.rects.values())
        self._items_by_link: dict[str, list[Item]] = {}
        self._pools: dict[str | None, list[str]] = {}  # lanes, by their parent
        for key, box in problem.boxes.items():
            if box.is_lane:
                self._pools.setdefault(box.parent, []).append(key)
            self.lineages[key] = (key, *self.lineages[box.parent]) if box.parent else (key,)
            self._buckets.add((*self.areas[key], CONTAINER if box.is_container else NODE, key))
            if box.title.width and box.header_px:
                self._buckets.add((*area_of(_title_rect(problem, box, drawing)), TEXT, key))
        for link in problem.links:
            if link.is_visible and link.id in drawing.routes:
                self.put(link, drawing.routes[link.id])

    def put(self, link: Link, route: Route) -> None:
        """Give the link this route, in place of any other."""
        self._forget(link)
        self.drawing.routes[link.id] = route
        items: list[Item] = [(*area, LINE, link.id) for area in segment_areas(route.points)]
        if link.label and route.label_at:
            items.append((*label_area(link.label, route.label_at), TEXT, link.id))
        self._items_by_link[link.id] = items
        for item in items:
            self._buckets.add(item)

    def add_text(self, area: Area, key: str) -> None:
        """Something of a link's that stays, whatever becomes of its route."""
        self._buckets.add((*area, TEXT, key))

    def take(self, link: Link) -> Route:
        self._forget(link)
        return self.drawing.routes.pop(link.id)

    def near(self, area: Area) -> list[Item]:
        """The items that meet or touch the area."""
        found = self._buckets.near(area)
        self.work += 6 + len(found) // 2
        return found

    def in_the_way(self, link: Link, area: Area, *, may_trespass: bool = False) -> list[Item]:
        """The items near the area as the link sees them: without its own, and with its containers opened."""
        boxes = self.problem.boxes
        holders = self.lineages[link.source][1:] + self.lineages[link.target][1:]
        items: list[Item] = []
        for item in self.near(area):
            left, top, right, bottom, kind, key = item
            if kind > CONTAINER:
                if key != link.id:
                    items.append(item)
            elif key in (link.source, link.target) and key not in holders:
                items.append((left, top, right, bottom, END, key))
            elif kind == CONTAINER and (key in holders or may_trespass or boxes[key].is_lane):
                items += self.borders(item)
            else:
                items.append(item)
        return items

    def borders(self, container: Item) -> list[Item]:
        left, top, right, bottom, _, key = container
        header_px = header_size(self.problem, self.problem.boxes[key]).height
        return [
            (left, top, right, top + header_px, BORDER, key),
            (left, bottom, right, bottom, BORDER, key),
            (left, top, left, bottom, BORDER, key),
            (right, top, right, bottom, BORDER, key),
        ]

    def shared_container(self, link: Link) -> str | None:
        """The innermost container that holds both ends, or that is one end and holds the other."""
        lineage = self.lineages[link.source][link.source == link.target :]
        return next((key for key in lineage if key in self.lineages[link.target]), None)

    def enclosure(self, link: Link) -> Area | None:
        """What a link should stay in: the pool of lanes that holds both ends, else their container."""
        shared = self.shared_container(link)
        pool = self._pools.get(shared, ())
        if all(any(key in pool for key in self.lineages[end][1:]) for end in (link.source, link.target)):
            return around((self.areas[key] for key in pool), 0)
        return None if shared is None else self.areas[shared]

    def crossed_by(self, link: Link, points: Sequence[Point]) -> list[str]:
        """The other links that the line meets, once for each meeting."""
        return [
            item[5]
            for area in segment_areas(points)
            for item in self.near(area)
            if item[4] == LINE and item[5] != link.id
        ]

    def _forget(self, link: Link) -> None:
        for item in self._items_by_link.pop(link.id, ()):
            self._buckets.remove(item)


def header_size(problem: Problem, box: Box) -> Size:
    """The width or height that a title bar takes. Lanes that run sideways have theirs on the left."""
    is_on_left = box.is_lane and problem.direction in (Direction.RIGHT, Direction.LEFT)
    return Size(box.header_px, 0) if is_on_left else Size(0, box.header_px)


def _title_rect(problem: Problem, box: Box, drawing: Drawing) -> Rect:
    x, y, width, height = drawing.rects[box.id]
    if box.is_lane:  # no line has any business in a lane's bar
        bar = header_size(problem, box)
        return Rect(x, y, bar.width or width, bar.height or height)
    indent_px = drawing.title_indents.get(box.id, TITLE_INDENT_PX)
    return Rect(x + indent_px, y + (box.header_px - box.title.height) // 2, *box.title)
