"""What the cells of a page are to a reader: nodes, containers, lines and text.

drawd's own nodes are held to every rule. In a drawing made by hand much is deliberate that would be a
defect in a generated one, so ornaments, table rows, lifelines and the like are told apart here, once.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise
from typing import Final, NamedTuple, TypeVar

from converter.checks.measure import SLACK_PX, along_curve, distance, overhang, straightened
from converter.checks.meter import Meter, MeteredIndex
from converter.geometry import Point, Rect
from converter.options import Budgets
from converter.shapes import Contour, style_number
from converter.spatial import SpatialIndex
from converter.view import EdgeView, PageView, VertexView
from converter.view.labels import is_caption
from formats.drawio.document import ROLE_KEY, Cell, Role, Style

NODE_ID_PREFIXES: Final = ("n-", "n_")

_STACKING_LAYOUTS: Final = ("stackLayout", "tableLayout", "rack")
_SEE_THROUGH_SHAPES: Final = ("umlLifeline", "umlFrame")  # messages cross them by design
_SEQUENCE_ROLES: Final = frozenset({Role.LIFELINE, Role.FOOT, Role.NOTE, Role.MARK, Role.FRAME, Role.GUARD})
_OPEN_SHAPES: Final = ("partialRectangle", "curlyBracket")  # these reach round what they mark
_CONTOUR_BY_PERIMETER: Final[Mapping[str | None, Contour]] = {
    "rhombusPerimeter": Contour.DIAMOND,
    "ellipsePerimeter": Contour.OVAL,
}


class Kind(Enum):
    NODE = auto()
    CONTAINER = auto()
    GROUP = auto()  # holds others, and is not drawn
    PART = auto()  # a row, port or badge, which counts as the shape that it belongs to
    NOTE = auto()  # only text
    ORNAMENT = auto()  # may lie anywhere, and be crossed


_KIND_BY_ROLE: Final[Mapping[str | None, Kind]] = {
    **dict.fromkeys((Role.TITLE, Role.GUARD), Kind.NOTE),
    **dict.fromkeys((Role.LIFELINE, Role.FOOT, Role.NOTE), Kind.NODE),
    **dict.fromkeys((Role.MARK, Role.FRAME), Kind.ORNAMENT),
}


@dataclass(slots=True, eq=False)
class Body:
    vertex: VertexView
    rect: Rect
    contour: Contour
    parent: "Body | None"
    order: int  # in paint order, where its descendants follow it up to `last_inside`
    last_inside: int
    is_generated: bool
    is_linked: bool = False
    is_stacked: bool = False  # its parent's layout places it
    has_content: bool = False  # children other than parts
    kind: Kind = Kind.NODE

    def holds(self, other: "Body | None") -> bool:
        """Whether it is the other, or one of the other's ancestors."""
        return other is not None and self.order <= other.order <= self.last_inside


_Bodies = dict[VertexView | EdgeView | None, Body]


@dataclass(slots=True, eq=False)
class Wire:
    """A visible edge that is attached to something."""

    edge: EdgeView
    order: int  # among all the view's items, as is a text's
    points: list[Point]
    source: Body | None
    target: Body | None
    is_generated: bool
    bends: int  # a curve has none, nor has a message: its loop is no detour


class Stretch(NamedTuple):
    wire: Wire
    start: Point
    stop: Point
    rect: Rect


@dataclass(slots=True, eq=False)
class Text:
    """Text that no shape of its own shields: an edge's label, a title, a caption or a note."""

    cell: Cell
    rect: Rect
    order: int
    is_generated: bool
    body: Body | None = None
    edge: EdgeView | None = None

    @property
    def is_title(self) -> bool:
        return self.body is not None and self.body.kind is Kind.CONTAINER


Placed = TypeVar("Placed", Body, Stretch, Text)


class Scene:
    def __init__(self, view: PageView, budgets: Budgets) -> None:
        self.view, self.budgets = view, budgets
        self.bodies = _bodies(view)
        self.nodes = [body for body in self.bodies.values() if body.kind is Kind.NODE]
        self.containers = [body for body in self.bodies.values() if body.kind is Kind.CONTAINER]
        self.wires = {wire.edge: wire for wire in _wires(view, self.bodies)}
        self.stretches = [
            Stretch(wire, a, b, Rect(min(a.x, b.x), min(a.y, b.y), abs(a.x - b.x), abs(a.y - b.y)))
            for wire in self.wires.values()
            for a, b in pairwise(wire.points)
        ]
        self.texts = list(_texts(view, self.bodies))
        self.meter = Meter(len(view.items))
        self.node_index, self.container_index = self.index(self.nodes), self.index(self.containers)
        self._backdrops: dict[Body, bool] = {}

    def index(self, things: Iterable[Placed]) -> SpatialIndex[Placed]:
        return MeteredIndex(((thing.rect, thing) for thing in things), self.meter)

    @cached_property
    def body_index(self) -> SpatialIndex[Body]:
        return self.index(self.bodies.values())

    @cached_property
    def lanes(self) -> set[Body]:
        """Containers that lie side by side on purpose, so that lines must cross them."""
        return {
            body
            for body in self.containers
            if body.is_stacked
            or body.vertex.style.get(ROLE_KEY) == Role.LANE
            or (not body.is_generated and self._abuts_sibling(body))
        }

    def is_backdrop(self, body: Body) -> bool:
        """Whether a node only looks like a container: others were laid on it by hand."""
        if body not in self._backdrops:
            self._backdrops[body] = not body.is_generated and any(
                lies_on(other, body) and not body.holds(other) for other in self.node_index.meeting(body.rect)
            )
        return self._backdrops[body]

    def _abuts_sibling(self, body: Body) -> bool:
        return any(
            other is not body and other.parent is body.parent and distance(other.rect, body.rect) <= SLACK_PX
            for other in self.body_index.meeting(body.rect.grown(SLACK_PX))
            if other.vertex.style.get("shape") == body.vertex.style.get("shape") == "swimlane"
        )


def lies_on(inner: Body, outer: Body) -> bool:
    """Whether it is wholly within the other, smaller, and not hidden by it."""
    return overhang(inner.rect, outer.rect) <= SLACK_PX < overhang(outer.rect, inner.rect) and (
        inner.order > outer.order or not is_opaque(outer.vertex.style)
    )


def is_opaque(style: Style) -> bool:
    return (
        style.get("fillColor") != "none"
        and style.get("shape") != "swimlane"
        and min(style_number(style, "opacity", 100), style_number(style, "fillOpacity", 100)) >= 100
    )


def is_unpainted(style: Style) -> bool:
    return style.get("strokeColor") == style.get("fillColor") == "none" and "image" not in style


def is_generated(cell_id: str | None) -> bool:
    return cell_id is not None and cell_id.startswith(NODE_ID_PREFIXES)


def _bodies(view: PageView) -> _Bodies:
    bodies: _Bodies = {}
    for order, vertex in enumerate(view.vertices.values()):
        parent = bodies.get(vertex.parent)
        if vertex.parent and not parent:  # it rides on an edge
            continue
        contour = _CONTOUR_BY_PERIMETER.get(vertex.style.get("perimeter"), Contour.BOX)
        body = Body(vertex, vertex.bounds, contour, parent, order, order, is_generated(vertex.cell.id))
        if role := vertex.style.get(ROLE_KEY):
            body.is_generated |= role in _SEQUENCE_ROLES
            if role == Role.LIFELINE:  # only its head is in anything's way
                body.rect = body.rect._replace(height=style_number(vertex.style, "size", body.rect.height))
        if parent:
            around = parent.vertex.style
            body.is_stacked = (
                around.get("childLayout") in _STACKING_LAYOUTS or around.get("shape") == "tableRow"
            )
        bodies[vertex] = body
    for edge in view.edges.values():
        for end in (edge.source, edge.target):
            if end in bodies:
                bodies[end].is_linked = True
    for body in reversed(bodies.values()):
        body.kind = _kind(body)
        if parent := body.parent:
            parent.last_inside = max(parent.last_inside, body.last_inside)
            parent.has_content |= body.kind not in (Kind.PART, Kind.NOTE, Kind.ORNAMENT)
            parent.is_linked |= body.is_linked and body.kind is Kind.PART
    return bodies


def _kind(body: Body) -> Kind:
    """Requires the kinds of its children."""
    vertex, style = body.vertex, body.vertex.style
    if kind := _KIND_BY_ROLE.get(style.get(ROLE_KEY)):
        return kind
    if style.get("shape") in _SEE_THROUGH_SHAPES and not body.is_generated:
        return Kind.ORNAMENT
    if body.has_content or style.get(ROLE_KEY) == Role.LANE:
        is_unseen = is_unpainted(style) and not vertex.label and not body.is_generated
        return Kind.GROUP if is_unseen else Kind.CONTAINER
    if body.is_stacked or (body.parent and vertex.cell.geometry and vertex.cell.geometry.relative):
        return Kind.PART
    if body.is_generated:
        return Kind.NODE
    if is_unpainted(style) and body.last_inside == body.order:
        return Kind.NODE if body.is_linked and vertex.label and body.parent is None else Kind.NOTE
    is_activation = style.get("perimeter") == "orthogonalPerimeter" and not vertex.label
    is_bracket = style.get("shape") in _OPEN_SHAPES and style.get("fillColor") == "none" and not vertex.label
    if is_activation or is_bracket or vertex.rotation_deg % 90 or not (vertex.label or body.is_linked):
        return Kind.ORNAMENT
    return Kind.NODE


def _joins_generated(edge: EdgeView) -> bool:
    is_message = edge.style.get(ROLE_KEY) == Role.MESSAGE
    return is_message or (is_generated(edge.cell.source) and is_generated(edge.cell.target))


def _wires(view: PageView, bodies: _Bodies) -> Iterator[Wire]:
    for order, edge in enumerate(view.items):
        if not isinstance(edge, EdgeView) or not (edge.source or edge.target):
            continue
        if edge.style.get("strokeColor") == "none" or edge.style.get("opacity") == "0":
            continue
        is_curved = edge.style.get("curved") == "1"
        points = straightened(along_curve(edge.points) if is_curved else edge.points)
        bends = 0 if is_curved or edge.style.get(ROLE_KEY) == Role.MESSAGE else max(0, len(points) - 2)
        yield Wire(
            edge,
            order,
            points,
            bodies.get(edge.source),
            bodies.get(edge.target),
            _joins_generated(edge),
            bends,
        )


def _texts(view: PageView, bodies: _Bodies) -> Iterator[Text]:
    for order, item in enumerate(view.items):
        label = item.label
        if not label or label.rotation_deg % 90 or not label.block.width:
            continue
        edge = item if isinstance(item, EdgeView) else item.parent
        if isinstance(edge, EdgeView):
            yield Text(item.cell, label.bounds, order, _joins_generated(edge), edge=edge)
        elif (body := bodies.get(item)) and _has_open_text(body):
            yield Text(item.cell, label.bounds, order, body.is_generated, body)


def _has_open_text(body: Body) -> bool:
    style = body.vertex.style
    role = style.get(ROLE_KEY)
    is_named_figure = role == Role.LIFELINE and "participant" in style
    return (
        body.kind in (Kind.CONTAINER, Kind.NOTE) or role == Role.FRAME or is_named_figure or is_caption(style)
    )
