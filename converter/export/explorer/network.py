"""What a page's cells are to a reader: nodes, and the connections between them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from converter.checks.measure import overhang
from converter.export.labels import shown_lines
from converter.geometry import Rect
from converter.spatial import SpatialIndex
from converter.view import EdgeView, PageView, VertexView
from formats.diagram import CONTAINER_KINDS, Kind
from formats.drawio.document import KIND_KEY, ROLE_KEY, Role
from formats.drawio.rows import is_record, is_stacking

Item = VertexView | EdgeView

_KNOWN_KINDS: Final = frozenset({*Kind, *CONTAINER_KINDS})
_NO_NODE_ROLES: Final = (Role.TITLE, Role.LEGEND)
_ROW_SHAPES: Final = ("line", "partialRectangle", "tableRow")
_UNPAINTED: Final = (None, "none")
_MOST_SHAPES_SEARCHED: Final = 5_000  # for frames under them: in a pile, each meets all the others


@dataclass(slots=True, eq=False)
class Node:
    vertex: VertexView
    parent: "Node | None"
    parts: list[Item] = field(default_factory=list)  # itself, then its rows, ports and activations

    @property
    def kind(self) -> str:
        """Data is not published, so it counts only where it is one of drawd's own words."""
        datum = self.vertex.cell.data.get("kind", "").lower()
        return self.vertex.style.get(KIND_KEY) or (datum if datum in _KNOWN_KINDS else "")


class Connection(NamedTuple):
    parts: list[Item]  # the edge, then its further labels
    start: Node  # the end that the arrow points away from
    end: Node
    is_two_way: bool


class Network(NamedTuple):
    nodes: list[Node]  # each after its parent
    connections: list[Connection]


def network_of(view: PageView) -> Network:
    edges = [edge for edge in view.edges.values() if edge.style.get("strokeColor") != "none"]
    ends = {end for edge in edges for end in (edge.source, edge.target)}
    riders: dict[EdgeView, list[Item]] = {}
    owners: dict[Item | None, Node] = {}
    around: dict[Item | None, Node | None] = {None: None}  # the nearest node at or above each shape
    shapes = SpatialIndex((vertex.rect, vertex) for vertex in view.vertices.values())
    is_searched = len(shapes) <= _MOST_SHAPES_SEARCHED
    for vertex in view.vertices.values():
        if isinstance(vertex.parent, EdgeView):
            riders.setdefault(vertex.parent, []).append(vertex)
        if vertex.parent not in around or vertex.style.get(ROLE_KEY) in _NO_NODE_ROLES:
            continue
        node = around[vertex.parent]
        if not (node and _is_part(vertex)):
            node = (_node_under(vertex, shapes, owners) if is_searched else None) or node
            if _is_node(vertex, node, is_linked=vertex in ends):
                node = Node(vertex, node)
        if node:
            owners[vertex] = node
            node.parts.append(vertex)
        around[vertex] = node
    return Network(list(dict.fromkeys(owners.values())), list(_connections(edges, owners, riders)))


def text_of(item: Item) -> str:
    """What shows of its label, on one line."""
    lines = shown_lines(item.label, item.style) if item.label else ()
    return " ".join(word for line in lines for word in line.text.split())


def _is_node(vertex: VertexView, holder: Node | None, *, is_linked: bool) -> bool:
    """Bare text on an unlabelled shape is that shape's name."""
    if is_linked or is_stacking(vertex.cell):
        return True
    is_bare = vertex.style.get("strokeColor") in _UNPAINTED and vertex.style.get("fillColor") in _UNPAINTED
    is_name = is_bare and holder is not None and not text_of(holder.vertex) and len(holder.parts) == 1
    return bool(text_of(vertex)) and not is_name


def _node_under(
    vertex: VertexView, shapes: SpatialIndex[VertexView], owners: dict[Item | None, Node]
) -> Node | None:
    """People lay shapes on a frame without making them its children. `owners` has those painted so far."""
    for other in reversed(shapes.meeting(Rect(*vertex.rect.centre, 0, 0))):
        if other is vertex.parent:
            break
        if other in owners and overhang(vertex.rect, other.rect) <= 0 < overhang(other.rect, vertex.rect):
            return owners[other]
    return None


def _is_part(vertex: VertexView) -> bool:
    """Whether it is a row, a port or an activation of the shape that holds it."""
    holder, style, geometry = vertex.parent, vertex.style, vertex.cell.geometry
    if not isinstance(holder, VertexView):
        return False
    if (geometry and geometry.relative) or style.get(ROLE_KEY) in (Role.MARK, Role.GUARD):
        return True
    if holder.style.get("shape") == "umlLifeline" or style.get("perimeter") == "orthogonalPerimeter":
        return True
    if (
        is_stacking(holder.cell) or holder.style.get("shape") in _ROW_SHAPES
    ):  # it may also hold lanes or cards
        is_bare = style.get("strokeColor") in _UNPAINTED
        return is_record(holder.cell) or is_bare or style.get("shape") in _ROW_SHAPES
    is_on_border = overhang(vertex.rect, holder.rect) >= 0
    return style.get("shape") == "port" or style.get("part") == "1" or (is_on_border and not text_of(vertex))


def _connections(
    edges: list[EdgeView], owners: dict[Item | None, Node], riders: dict[EdgeView, list[Item]]
) -> Iterator[Connection]:
    for edge in edges:
        if edge.source in owners and edge.target in owners:
            has_tail, has_head = (edge.style.get(key) not in _UNPAINTED for key in ("startArrow", "endArrow"))
            start, end = owners[edge.source], owners[edge.target]
            if has_tail and not has_head:
                start, end = end, start
            is_two_way = has_tail == has_head and edge.style.get(ROLE_KEY) != Role.BRANCH
            yield Connection([edge, *riders.get(edge, ())], start, end, is_two_way)
