"""The Document: pages of cells, as draw.io models them."""

from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Final, NamedTuple

ROOT_ID: Final = "0"
LAYER_ID: Final = "1"
ROLE_KEY: Final = "drawdRole"
KIND_KEY: Final = "drawdKind"  # what a node stands for, such as `service`
RANKS_KEY: Final = "drawdRanks"  # the least number of ranks that an edge spans, if not 1

# The editor looks ids up in a JavaScript array, where these already mean something.
UNSAFE_IDS: Final = frozenset(
    """null __defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__ __proto__ at concat
    constructor copyWithin entries every fill filter find findIndex findLast findLastIndex flat flatMap
    forEach hasOwnProperty includes indexOf isPrototypeOf join keys lastIndexOf length map pop
    propertyIsEnumerable push reduce reduceRight reverse shift slice some sort splice toLocaleString
    toReversed toSorted toSpliced toString unshift valueOf values with""".split()  # noqa: SIM905
)

Style = dict[str, str | None]
"""Style keys in their written order. A bare name, such as `rhombus`, has the value None.

A bare name that is a key as well, as in `image;image=a.png`, is kept apart as `image;`.
"""


def parse_style(text: str) -> Style:
    parts = [part.partition("=") for part in text.split(";") if part]
    keys = {key for key, equals, _ in parts if equals}
    return {
        key if equals or key not in keys else f"{key};": value if equals else None
        for key, equals, value in parts
    }


def format_style(style: Style) -> str:
    return "".join(
        f"{key.rstrip(';')};" if value is None else f"{key}={value};" for key, value in style.items()
    )


def format_number(value: float) -> str:
    """At most four decimals, and none for a whole number."""
    return str(int(value)) if value == int(value) else f"{round(value, 4) + 0.0:.4f}".rstrip("0").rstrip(".")


class Point(NamedTuple):
    x: float
    y: float


class Role(StrEnum):
    """What a generated cell is for, where its style and place do not tell. Kept under `ROLE_KEY`."""

    TITLE = auto()
    LEGEND = auto()  # its frame, which layout sets below the drawing, and its entries
    LANE = auto()
    BRANCH = auto()  # of a mind map: the editor draws it from its ends alone, and those of one topic fork
    BAR = auto()  # a fork or a join, which layout lengthens until its lines are straight
    RECORD = auto()  # a class or a table: one node, whose children are its rows
    END_LABEL = auto()  # a child of an edge at x = -1 or 1, which layout sets beside that end
    LIFELINE = auto()  # a participant's head and line
    FOOT = auto()  # the head again, below the line
    MESSAGE = auto()
    NOTE = auto()  # beside or over lifelines
    MARK = auto()  # on a lifeline: an activation, a dot, a cross or the picture in its head
    FRAME = auto()  # around messages, or behind them or lifelines
    GUARD = auto()  # the condition of a frame's section


@dataclass(slots=True)
class Geometry:
    """Relative to the parent cell. On an edge, `x` and `y` place the label."""

    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    relative: bool = False
    points: tuple[Point, ...] = ()
    source_point: Point | None = None
    target_point: Point | None = None
    offset: Point | None = None
    other_xml: tuple[str, ...] = ()  # child elements that drawd does not interpret
    other_attributes: tuple[tuple[str, str], ...] = ()


@dataclass(slots=True)
class Cell:
    """The root, a layer, a vertex or an edge."""

    id: str
    parent: str | None = None
    value: str = ""  # HTML if the style says so, else plain text
    style: Style = field(default_factory=dict)
    is_vertex: bool = False
    is_edge: bool = False
    source: str | None = None
    target: str | None = None
    geometry: Geometry | None = None
    data: dict[str, str] = field(default_factory=dict)  # of the <object> around it: link, tooltip, ...
    attributes: dict[str, str] = field(default_factory=dict)  # the others of <mxCell>: visible, ...
    other_xml: tuple[str, ...] = ()  # child elements of <mxCell> that drawd does not interpret
    data_tag: str = "object"  # the editor also writes `UserObject`
    data_xml: tuple[str, ...] = ()  # the other child elements of the <object>

    @property
    def is_placed(self) -> bool:
        """Whether it is a vertex with coordinates of its own, unlike a port or an edge's label."""
        return self.is_vertex and self.geometry is not None and not self.geometry.relative

    def copy(self) -> "Cell":
        """One that can be changed without changing this one."""
        geometry = self.geometry and replace(self.geometry)
        style, data, attributes = dict(self.style), dict(self.data), dict(self.attributes)
        return replace(self, style=style, geometry=geometry, data=data, attributes=attributes)


@dataclass(slots=True)
class Page:
    id: str
    name: str
    cells: dict[str, Cell]  # by id, in document order, with the root and the layers
    model_attributes: dict[str, str] = field(default_factory=dict)  # of <mxGraphModel>: background, ...
    attributes: dict[str, str] = field(default_factory=dict)  # the others of <diagram>

    @property
    def root(self) -> Cell:
        return next(cell for cell in self.cells.values() if cell.parent is None)

    def copy(self) -> "Page":
        """One that can be changed without changing this one."""
        cells = {cell_id: cell.copy() for cell_id, cell in self.cells.items()}
        return Page(self.id, self.name, cells, dict(self.model_attributes), dict(self.attributes))


@dataclass(slots=True)
class Document:
    pages: list[Page]
    attributes: dict[str, str] = field(default_factory=dict)  # of <mxfile>


def known_as(cell: Cell) -> str:
    """The id of the cell that a reader takes it for: an activation stands for its lifeline."""
    return cell.parent or cell.id if cell.style.get(ROLE_KEY) == Role.MARK else cell.id


def blank_page(page_id: str, name: str) -> Page:
    return Page(page_id, name, {ROOT_ID: Cell(ROOT_ID), LAYER_ID: Cell(LAYER_ID, ROOT_ID)})
