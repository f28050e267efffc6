"""The Diagram: what a source means, without coordinates."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import TYPE_CHECKING, ClassVar

from formats.diagnostics import Diagnostic, Span
from formats.markup import NO_TEXT, Markup

if TYPE_CHECKING:
    from formats.plans import Plan


class Direction(StrEnum):
    DOWN = auto()
    RIGHT = auto()
    UP = auto()
    LEFT = auto()


class Arrangement(StrEnum):
    """The family of layout that a graph asks for."""

    LAYERED = auto()
    TREE = auto()
    CIRCLE = auto()
    FORCE = auto()


class XmlLayout(StrEnum):
    """How much of an XML source's geometry is made anew."""

    KEEP = auto()  # only what it lacks
    REROUTE = auto()  # every edge too
    RELAYOUT = auto()  # everything


class Shape(StrEnum):
    BOX = auto()
    ROUNDED = auto()
    STADIUM = auto()
    SUBROUTINE = auto()
    DATABASE = auto()
    CIRCLE = auto()
    DOUBLE_CIRCLE = auto()
    ELLIPSE = auto()
    DECISION = auto()
    HEXAGON = auto()
    LEAN_RIGHT = auto()
    LEAN_LEFT = auto()
    TRAPEZOID = auto()
    INVERTED_TRAPEZOID = auto()
    BANNER = auto()
    TEXT = auto()
    CARD = auto()
    LINED_BOX = auto()
    DIVIDED_BOX = auto()
    STACKED_BOX = auto()
    TAGGED_BOX = auto()
    START = auto()
    STOP = auto()
    JUNCTION = auto()
    CROSSED_CIRCLE = auto()
    FORK = auto()
    HOURGLASS = auto()
    BOLT = auto()
    BRACE_LEFT = auto()
    BRACE_RIGHT = auto()
    BRACES = auto()
    DOCUMENT = auto()
    DOCUMENTS = auto()
    LINED_DOCUMENT = auto()
    TAGGED_DOCUMENT = auto()
    DELAY = auto()
    QUEUE = auto()
    DISK = auto()
    DISPLAY = auto()
    TRIANGLE = auto()
    FLIPPED_TRIANGLE = auto()
    INTERNAL_STORAGE = auto()
    LOOP_LIMIT = auto()
    MANUAL_INPUT = auto()
    STORED_DATA = auto()
    DATA_STORE = auto()
    PAPER_TAPE = auto()
    CLOUD = auto()
    BANG = auto()
    NOTE = auto()
    FOLDER = auto()
    BUCKET = auto()
    BROWSER = auto()
    CONSOLE = auto()
    PERSON = auto()
    ACTOR = auto()
    BUST = auto()
    CHOICE = auto()


class Border(StrEnum):
    """The frame of a container, where a notation prescribes one."""

    STATE = auto()
    SOLID = auto()
    DASHED = auto()
    PACKAGE = auto()
    DIVIDER = auto()  # only a line towards the lane before
    NONE = auto()


class Tier(StrEnum):
    """What an element of the C4 model is. The theme gives each a colour."""

    PERSON = auto()
    SYSTEM = auto()
    CONTAINER = auto()
    COMPONENT = auto()
    EXTERNAL = auto()


class Kind(StrEnum):
    """What a node stands for. The theme gives each kind a shape and a colour."""

    FRONTEND = auto()
    SERVICE = auto()
    DATABASE = auto()
    CACHE = auto()
    QUEUE = auto()
    STORAGE = auto()
    INFRASTRUCTURE = auto()
    EXTERNAL = auto()
    PERSON = auto()
    START = auto()
    END = auto()
    PROCESS = auto()
    DECISION = auto()
    DOCUMENT = auto()
    NOTE = auto()


CONTAINER_KINDS = ("region", "private", "public", "boundary")


class Line(StrEnum):
    SOLID = auto()
    DASHED = auto()
    DOTTED = auto()
    THICK = auto()
    INVISIBLE = auto()


class Head(StrEnum):
    NONE = auto()
    ARROW = auto()
    CIRCLE = auto()
    CROSS = auto()
    OPEN_ARROW = auto()
    HOLLOW_TRIANGLE = auto()
    HOLLOW_DIAMOND = auto()
    FILLED_DIAMOND = auto()
    LOLLIPOP = auto()
    CONTAINMENT = auto()  # a circle with a plus in it
    EXACTLY_ONE = auto()  # this and the next three are crow's feet
    ZERO_OR_ONE = auto()
    ONE_OR_MORE = auto()
    ZERO_OR_MORE = auto()


@dataclass(frozen=True, slots=True)
class Look:
    """Appearance that the source chose; None leaves it to the theme. Colours are `#rrggbb` or `none`."""

    fill: str | None = None
    stroke: str | None = None
    text_colour: str | None = None
    stroke_width_px: float | None = None
    dashes_px: tuple[float, ...] | None = None  # empty for a solid line
    fill_opacity: float | None = None  # 0 to 1, as is `opacity`
    opacity: float | None = None
    corner_radius_px: float | None = None
    font_family: str | None = None
    font_size_px: float | None = None
    bold: bool | None = None
    italic: bool | None = None
    underline: bool | None = None
    align: str | None = None  # left, center or right


PLAIN = Look()


class RecordKind(StrEnum):
    CLASS = auto()
    INTERFACE = auto()
    ENUMERATION = auto()
    ENTITY = auto()
    REQUIREMENT = auto()
    ELEMENT = auto()


class Column(StrEnum):
    """From left to right. The members of a class have only `TEXT`."""

    KEYS = auto()
    FIELD = auto()
    TEXT = auto()
    TYPE = auto()
    COMMENT = auto()


@dataclass(frozen=True, slots=True)
class Row:
    name: str  # what stays the same when the source changes the row's details
    span: Span = field(compare=False)
    texts: dict[Column, Markup]
    look: Look = PLAIN  # of its `TEXT`


@dataclass(slots=True)
class Record:
    """The rows below a node's label. With no compartment at all, the node is a plain box."""

    kind: RecordKind
    compartments: list[list[Row]] = field(default_factory=list)


class Glyph(StrEnum):
    """The icons that drawd draws itself."""

    CLOUD = auto()
    DATABASE = auto()
    DISK = auto()
    INTERNET = auto()
    SERVER = auto()


@dataclass(frozen=True, slots=True)
class Emblem:
    """What a service shows on its tile, or a group before its title."""

    glyph: Glyph | None = None
    text: Markup = NO_TEXT


@dataclass(slots=True, kw_only=True)
class Element:
    """What nodes and edges share."""

    span: Span
    label: Markup = NO_TEXT
    look: Look = PLAIN
    style: str = ""  # raw draw.io style, laid over the theme and `look`
    themed: bool = True  # False: `style` is the whole style, kept as written
    link: str | None = None  # already passed by `formats.markup.is_safe_link`
    tooltip: str | None = None  # plain text
    data: dict[str, str] = field(default_factory=dict)  # published as the cell's data


@dataclass(slots=True, kw_only=True)
class Node(Element):
    """A shape, or a container of other nodes."""

    id: str  # as the source names it, or made from its text; never from its position
    parent: str | None = None
    shape: Shape | None = None  # None leaves it to `kind`, then to the theme
    kind: Kind | None = None
    tier: Tier | None = None
    is_container: bool = False
    is_folded: bool = False  # a container whose content shows once it is unfolded in the editor
    border: Border | None = None  # of a container
    zone: str | None = None  # of a container: one of CONTAINER_KINDS, which the theme colours
    is_lane: bool = False  # a container that shares its ranks with its sibling lanes
    direction: Direction | None = None  # of a container's content; None inherits
    icon: str | None = None  # a name such as `fa:user` or `aws/lambda`
    image: str | None = None  # a URL; never fetched
    position: tuple[float, float] | None = None  # fixed top left corner, relative to the parent
    width_px: float | None = None
    height_px: float | None = None
    least_size_px: tuple[int, int] | None = None  # if less than is usual for its shape
    emblem: Emblem | None = None
    tips: tuple[Direction, ...] = ()  # where it points, if it is a block arrow
    accent: int | None = None  # which of the theme's accent colours it has; they go round again
    record: Record | None = None
    facts: dict[str, str] = field(default_factory=dict, compare=False, repr=False)  # for rules; unpublished


@dataclass(frozen=True, slots=True)
class ExtraLabel:
    """A further label of an edge, placed as draw.io places it."""

    text: Markup
    along: float = 0  # -1 at the source to 1 at the target
    across_px: float = 0
    offset_px: tuple[float, float] = (0, 0)


@dataclass(slots=True, kw_only=True)
class Edge(Element):
    source: str
    target: str
    id: str | None = None  # only if the source names the edge
    line: Line = Line.SOLID
    tail: Head = Head.NONE  # at the source
    head: Head = Head.ARROW  # at the target
    min_ranks: int = 1  # Mermaid's longer links
    animated: bool = False
    extra_labels: tuple[ExtraLabel, ...] = ()
    end_labels: tuple[Markup, Markup] = (NO_TEXT, NO_TEXT)  # beside the source and the target


@dataclass(frozen=True, slots=True)
class TourStep:
    text: str  # plain text
    edges: tuple[int, ...]  # places in `Graph.edges`
    nodes: tuple[str, ...]  # besides the ends of those edges


@dataclass(slots=True, kw_only=True)
class Diagram:
    """What every kind of diagram has."""

    kind: ClassVar[str]  # names the module of `converter.compose` that draws it

    title: str = ""  # plain text, drawn above the diagram
    description: str = ""  # plain text, for screen readers
    theme: str | None = None  # one of drawd's theme names; None leaves it to the settings
    # Colours of the theme that the source changes: background, label_fill and accent.NUMBER.
    palette: dict[str, str] = field(default_factory=dict)

    def names(self) -> list[str]:
        """The ids of its nodes, by which its page is known under another name."""
        raise NotImplementedError

    def labels(self) -> Iterator[tuple[str, Span]]:
        """All that is lettered but the title, as HTML."""
        raise NotImplementedError

    def graph_for_rules(self) -> "Graph | None":
        """The nodes and edges that architecture rules read, if it has such."""
        return None


@dataclass(slots=True, kw_only=True)
class Graph(Diagram):
    """Nodes and edges in source order. Every id that is referred to exists, and nesting has no cycle."""

    kind: ClassVar[str] = "graph"
    dialect: ClassVar[str] = ""  # of the source, where its suffix does not tell how to word a fix

    nodes: dict[str, Node] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    direction: Direction | None = None  # None leaves it to the settings, as do the next three
    arrangement: Arrangement | None = None
    node_gap_px: int | None = None
    rank_gap_px: int | None = None
    parallel_gap_px: int | None = None  # between the ends of edges that join the same two nodes
    legend: bool | None = None  # None leaves it to the settings
    theme_span: Span | None = None  # where the source names its theme
    node_look: Look = PLAIN  # the source's own theme, such as Mermaid's `themeVariables`
    container_look: Look = PLAIN
    edge_look: Look = PLAIN
    padding_px: float | None = None  # added to the text size of nodes that are not themed
    same_rows: list[tuple[str, ...]] = field(default_factory=list)  # siblings that share a rank
    tours: dict[str, list[TourStep]] = field(default_factory=dict)  # by name
    plan: "Plan | None" = None  # where the source says that nodes stand; it overrules `arrangement`

    def names(self) -> list[str]:
        return list(self.nodes)

    def labels(self) -> Iterator[tuple[str, Span]]:
        for node in self.nodes.values():
            yield node.label, node.span
            for compartment in node.record.compartments if node.record else ():
                yield from ((text, row.span) for row in compartment for text in row.texts.values())
        for edge in self.edges:
            others = (*edge.end_labels, *(extra.text for extra in edge.extra_labels))
            yield from ((text, edge.span) for text in (edge.label, *others))

    def graph_for_rules(self) -> "Graph":
        return self


@dataclass(frozen=True, slots=True)
class SourcePage:
    """One page of a source. If any of its diagnostics is an error, the diagram is partial."""

    name: str | None  # None: the file's only page, which is named after the file
    text: str  # the part of the source that this page is drawn from, for its stamp
    diagram: Diagram
    diagnostics: tuple[Diagnostic, ...] = ()
    is_fence: bool = False  # of Markdown: its name may be shared and reworded, so its text tells which it is
    id: str | None = None  # if the source gives one, which links between its pages use


@dataclass(frozen=True, slots=True)
class Reading:
    """What a reader made of a file. Readers do no I/O and do not raise on bad input."""

    pages: tuple[SourcePage, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()  # about the file as a whole; an error fails every page
    unrecognised: bool = False  # no diagram at all, as the one error says; a scan skips such a file
