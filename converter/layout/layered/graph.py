"""The layered layout's private graph.

Each container's content is a Level, laid out by itself and then treated as one big node. A link is cut
into one Strand for each level that it touches, joined at gates in the containers' borders, and a strand
into one Step for each channel between two layers. Coordinates are in the level's Frame.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Final

from converter.geometry import Point, Side
from converter.layout.layered.frame import Frame
from converter.layout.model import PLAIN_END, Box, EndRoom, Link, Size

LOW_FLANK: Final = -1
HIGH_FLANK: Final = 1 << 30


class Kind(Enum):
    NODE = auto()
    CONTAINER = auto()
    LINE = auto()  # where a strand passes a layer
    LABEL = auto()  # the same, with the link's label
    ELBOW = auto()  # beside a node, where a strand turns after leaving by that side
    GATE = auto()  # in the border where the level's flow starts or ends
    FLANK = auto()  # a gate in one of the two other borders; it takes no room in its layer
    GHOST = auto()  # below two linked nodes of one row, so that ordering keeps them together


class Item:
    """Something that stands in a layer."""

    def __init__(self, kind: Kind, index: int, band: int = 0, box: Box | None = None) -> None:
        self.kind = kind
        self.index = index  # source order
        self.band = band  # its lane or flank; a layer is always sorted by band
        self.box = box
        self.guide: float | None = None  # where a box stood across the flow before; it keeps that order
        self.rank = 0
        self.pos = 0  # place in its layer
        self.ups: list[Step] = []
        self.downs: list[Step] = []
        self.x = 0
        self.y = 0
        self.before = 0  # room taken on each side of x, and then of y
        self.after = 0
        self.above = 0
        self.below = 0
        self.entry_px = 0  # from x to a node's lone port above, and below
        self.exit_px = 0
        self.size = box.size if box else Size(0, 0)  # the real size of a box's shape
        self.inner: Level | None = None  # a container's content
        self.elbows: tuple[Item, ...] = ()  # the elbows and flanks that meet a node's sides
        self.loop_px = 0  # how far self-loops stick out of a box's high side
        self.end_loop_px = 0  # the same along the flow, for loops that the router draws
        self.host: Item | None = None  # the node that an elbow or flank meets
        self.side = Side.TOP  # the real side of a gate's container, or of an elbow's host
        self.outer: Step | None = None  # the step that leads on from a gate, one level up
        self.offset = 0  # of a gate from its side's left or top end; of an elbow's port from its host's y

    @property
    def is_bar(self) -> bool:
        return self.box is not None and self.box.is_bar

    def end_room(self, side: Side) -> EndRoom:
        return self.box.end_rooms[side % 2] if self.box else PLAIN_END


class Step:
    """The piece of a strand between two neighbouring layers."""

    def __init__(self, strand: "Strand", upper: Item, lower: Item) -> None:
        self.strand = strand
        self.upper = upper
        self.lower = lower
        self.upper_gate: Item | None = None  # where the step leaves a container
        self.lower_gate: Item | None = None
        self.upper_shift = 0.0  # added to the container's `pos` to order its gates; between -0.5 and 0.5
        self.lower_shift = 0.0
        self.top_x = 0
        self.bottom_x = 0
        self.turns: tuple[tuple[int, int], ...] = ()  # for each run across the channel: track, x at its end


class Strand:
    """The piece of a link within one level."""

    def __init__(self, link: Link, index: int, upper: Item, lower: Item, is_reversed: bool = False) -> None:
        self.link = link
        self.index = index  # source order
        self.upper = upper
        self.lower = lower
        self.is_reversed = is_reversed  # the link runs from lower to upper
        self.min_ranks = 1
        self.label: Size | None = None
        self.label_item: Item | None = None
        self.leads_down = False  # it is the main way on from its upper end
        self.leads_up = False  # it is the main way into its lower end
        self.upper_gate: Item | None = None
        self.lower_gate: Item | None = None
        self.steps: list[Step] = []
        self.points: list[tuple[int, int]] = []  # from upper to lower; none for a flank


Layer = list[Item]


class Part:
    """Items of one level that are connected, and so share their layers."""

    def __init__(self, level: "Level") -> None:
        self.level = level
        self.items: list[Item] = []
        self.strands: list[Strand] = []
        self.layers: list[Layer] = []
        self.lane_edges: list[int] = []  # x of the borders around and between lanes
        self.breadth = 0
        self.depth = 0
        self.origin = Point(0, 0)  # real, from the container's top left corner

    @property
    def size(self) -> Size:
        return self.level.frame.turn(Size(self.breadth, self.depth))

    def to_real(self, x: float, y: float) -> Point:
        """A point of this part, from its container's top left corner."""
        real = self.level.frame.to_real(x, y, self.depth)
        return Point(self.origin.x + real.x, self.origin.y + real.y)


class Level:
    """The content of one container, or of the page."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.items: list[Item] = []  # nodes and containers; those in its lanes too
        self.lanes: list[Box] = []
        self.rows: list[list[Item]] = []  # items that must share a rank
        self.satellites: dict[Item, tuple[Item, bool]] = {}
        self.flat_links: list[tuple[Link, Item, Item]] = []  # the links within such a row
        self.gates: list[Item] = []
        self.strands: list[Strand] = []
        self.parts: list[Part] = []
        self.wired: Part | None = None  # the part that has the gates
        self.loose_size = Size(0, 0)  # the real size of the other parts, packed
        self.is_elastic = False  # the wired part is placed across the flow together with the level outside
        self.lead_px = 0  # of an elastic level: from its container's low side to the wired part

    def walk(self) -> Iterator["Level"]:
        """This level and all within it, outer before inner."""
        yield self
        for item in self.items:
            if item.inner:
                yield from item.inner.walk()


def join(strand: Strand, upper: Item, lower: Item) -> Step:
    step = Step(strand, upper, lower)
    upper.downs.append(step)
    lower.ups.append(step)
    return step


def number(layer: Layer) -> None:
    for pos, item in enumerate(layer):
        item.pos = pos


def keep_order(layer: Layer, guide_of: Callable[[Item], float | None]) -> None:
    """Refill the places of the items that have a guide, in the order of their guides."""
    guided = sorted(
        (item.band, guide, at) for at, item in enumerate(layer) if (guide := guide_of(item)) is not None
    )
    items = [layer[at] for _, _, at in guided]
    for at, item in zip(sorted(at for _, _, at in guided), items, strict=True):
        layer[at] = item
