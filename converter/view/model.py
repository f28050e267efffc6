"""A page as the editor shows it. All coordinates are absolute; angles are clockwise."""

from dataclasses import dataclass

from converter.geometry import Point, Rect, bounds
from converter.text import TextBlock
from converter.view.turning import turned_bounds
from formats.drawio.document import Cell, Page, Style


@dataclass(slots=True, eq=False)
class Label:
    """To draw one, put `block` in `box`, then turn it by `rotation_deg` about the middle of `box`."""

    value: str  # the cell's, with placeholders filled; HTML if the style says so
    block: TextBlock
    box: Rect  # as large as the block
    room: Rect  # what the text is aligned in and `overflow=hidden` clips to, in the same frame as `box`
    rotation_deg: float = 0

    @property
    def bounds(self) -> Rect:
        """What the text covers on the page."""
        return turned_bounds(self.box, self.rotation_deg)


@dataclass(slots=True, eq=False)
class VertexView:
    """A shape, or a label cell that rides on an edge."""

    cell: Cell
    style: Style  # resolved, with `inherit` and the like replaced
    rect: Rect  # before rotation
    parent: "VertexView | EdgeView | None" = None  # None directly on a layer
    label: Label | None = None
    rotation_deg: float = 0

    @property
    def bounds(self) -> Rect:
        """What the shape covers on the page."""
        return turned_bounds(self.rect, self.rotation_deg)


@dataclass(slots=True, eq=False)
class EdgeView:
    cell: Cell
    style: Style  # resolved
    points: list[Point]  # two or more, from source to target, before arrowheads and rounding
    source: VertexView | None = None  # the collapsed container, if the end is folded away in one
    target: VertexView | None = None
    label: Label | None = None


@dataclass(slots=True, eq=False)
class PageView:
    """Only what is visible: nothing from hidden layers or inside collapsed containers."""

    page: Page
    items: list[VertexView | EdgeView]  # in paint order; each label is painted right after its cell
    vertices: dict[str, VertexView]  # by cell id, in paint order, as are the edges
    edges: dict[str, EdgeView]

    @property
    def bounds(self) -> Rect:
        """Around all shapes, lines and labels, without the width of strokes and arrowheads."""
        shapes = [vertex.bounds for vertex in self.vertices.values()]
        corners = [Rect(x, y, 0, 0) for edge in self.edges.values() for x, y in edge.points]
        return bounds([*shapes, *corners, *(item.label.bounds for item in self.items if item.label)])
