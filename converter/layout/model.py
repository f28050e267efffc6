"""What layout works on: sized boxes and links in, rectangles and routes out. All in whole pixels."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final, NamedTuple

from converter.geometry import RECTANGULAR, Outline, Point, Rect, Side, bounds
from formats.diagram import Arrangement, Direction

if TYPE_CHECKING:
    from formats.plans import Plan

CONTAINER_PADDING_PX: Final = 20  # between a container's border or title bar and its content
TITLE_INDENT_PX: Final = 10  # from a container's left border to its title
LINE_GAP_PX: Final = 12  # between parallel lines
CLEARANCE_PX: Final = 20  # between a line and a box that it passes; also the least length of a last leg


class Size(NamedTuple):
    width: int
    height: int


class Margins(NamedTuple):
    """Room outside a shape for a caption that is set beside it. Indexed by `Side`."""

    top: int = 0
    right: int = 0
    bottom: int = 0
    left: int = 0


class EndRoom(NamedTuple):
    """What the line ends on one side of a box need for their markers and labels."""

    gap_px: int  # between two ports
    leg_px: int  # of straight line, before the first bend


PLAIN_END: Final = EndRoom(LINE_GAP_PX, CLEARANCE_PX)


class End(NamedTuple):
    marker: Size  # as if the line ran upright
    label: Size | None


class Port(NamedTuple):
    """A place on a side, as a fraction from its left or top."""

    side: Side
    fraction: float


@dataclass(slots=True, eq=False)
class Box:
    """A node or a container. Layout may grow it, and never shrinks it."""

    id: str
    size: Size
    parent: str | None = None
    outline: Outline = RECTANGULAR
    margins: Margins = Margins()
    end_rooms: tuple[EndRoom, EndRoom] = (PLAIN_END, PLAIN_END)  # by `Side % 2`
    is_stretchable: bool = False  # it may grow to match its neighbours
    has_chosen_size: bool = False  # by the source; it grows only for its ports and loops
    has_exact_size: bool = False  # set by hand; only a container may still grow
    is_container: bool = False
    is_lane: bool = False
    is_bar: bool = False  # it may grow across the flow, to meet its lines squarely
    title: Size = Size(0, 0)  # of a container's title text
    header_px: int = 0  # the height of a container's title bar
    direction: Direction | None = None  # of a container's content; None inherits
    pin: Point | None = None  # a fixed top left corner, relative to the parent
    previous: Point | None = None  # the absolute centre in an earlier drawing, as a guide

    def with_margins(self, rect: Rect) -> Rect:
        top, right, bottom, left = self.margins
        return Rect(rect.x - left, rect.y - top, rect.width + left + right, rect.height + top + bottom)


@dataclass(slots=True, eq=False)
class Link:
    id: str
    source: str
    target: str
    label: Size | None = None
    min_ranks: int = 1
    is_visible: bool = True  # an invisible link only steers placement
    source_port: Port | None = None  # fixed by the author, as is the next
    target_port: Port | None = None
    ends: tuple[End, ...] = ()  # at the source and the target, if either is more than a plain arrowhead
    is_untouched: bool = False  # bent or added by hand: others go round it, and it stays as it is
    previous: "Route | None" = None  # in an earlier drawing, as a guide


@dataclass(slots=True)
class Problem:
    boxes: dict[str, Box]  # in source order, each container before its content
    links: list[Link]
    direction: Direction = Direction.DOWN
    arrangement: Arrangement = Arrangement.LAYERED
    node_gap_px: int = 40
    rank_gap_px: int = 40
    same_rows: list[tuple[str, ...]] = field(default_factory=list)
    seed: int = 0  # another seed gives another, equally valid drawing
    plan: "Plan | None" = None  # where the source says that boxes stand; it overrules `arrangement`


@dataclass(slots=True)
class Route:
    """An orthogonal line from the source's bounds (with margins) to the target's, meeting both squarely.

    The ends are carried on to the shapes' outlines when the route is written to the page. A self-loop
    has four points: two ports on one side, and two corners at most half the ports' distance from it.
    """

    points: list[Point]
    label_at: Point | None = None  # the label's centre, on or right beside the line


@dataclass(slots=True)
class Drawing:
    """Absolute coordinates. `rects` are the shapes themselves, without margins."""

    rects: dict[str, Rect] = field(default_factory=dict)
    routes: dict[str, Route] = field(default_factory=dict)
    title_indents: dict[str, int] = field(default_factory=dict)  # where not TITLE_INDENT_PX, to dodge lines
    see_through: set[str] = field(default_factory=set)  # containers that would hide a hand-placed box
    is_anchored: bool = False  # its coordinates are the page's, as something on it must not move

    def extent(self, problem: Problem) -> Rect:
        """Around all boxes with their captions, all lines and all labels."""
        rects = [box.with_margins(self.rects[key]) for key, box in problem.boxes.items()]
        for link in problem.links:
            if route := self.routes.get(link.id):
                rects += [Rect(x, y, 0, 0) for x, y in route.points[1:-1]]
                if link.label and route.label_at:
                    (x, y), (width, height) = route.label_at, link.label
                    rects.append(Rect(x - width // 2, y - height // 2, width, height))
        return bounds(rects)
