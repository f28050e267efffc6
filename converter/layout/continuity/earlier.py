"""Reads the drawing that a page had when it was last saved."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Final

from converter.geometry import Point, Rect, corners_of
from converter.icons import badge_px
from converter.layout.from_page import MARGINAL_ROLES, PORT_KEYS
from converter.layout.model import Drawing, Link, Problem, Route
from converter.layout.to_page import EDITOR_SPACING_PX
from converter.shapes import outline_of, style_number
from converter.view import EdgeView, VertexView, view_page
from formats.drawio.document import RANKS_KEY, ROLE_KEY, Page

_SLACK_PX: Final = 1


@dataclass(slots=True)
class Earlier:
    """Only of the boxes and links that the problem still has, and in whole pixels."""

    drawing: Drawing = field(default_factory=Drawing)  # with the routes that still suit their links
    regrouped: set[str] = field(default_factory=set)  # boxes that had another container
    emptied: set[str | None] = field(default_factory=set)  # containers that lost a member
    reshaped: set[str] = field(default_factory=set)  # boxes that had another outline
    linked: set[str] = field(default_factory=set)  # links that were there, and asked for the same
    has_lost_cells: bool = False


def read_earlier(earlier_page: Page, page: Page, problem: Problem) -> Earlier:
    view, earlier = view_page(earlier_page), Earlier()
    for key, vertex in view.vertices.items():
        if box := problem.boxes.get(key):
            earlier.drawing.rects[key] = _whole(vertex.bounds)
            # A container that appears or vanishes around a box gives it no other home.
            was_in = next((each.cell.id for each in _around(vertex) if each.cell.id in problem.boxes), None)
            is_in = box.parent
            while is_in and is_in not in view.vertices:
                is_in = problem.boxes[is_in].parent
            if was_in != is_in:
                earlier.regrouped.add(key)
                earlier.emptied.add(was_in)
            if outline_of(vertex.style) != box.outline:
                earlier.reshaped.add(key)
            if box.is_container and vertex.style.get("align") == "left":
                earlier.drawing.title_indents[key] = (
                    round(style_number(vertex.style, "spacingLeft"))
                    + EDITOR_SPACING_PX
                    - badge_px(vertex.style)
                )
        elif key not in page.cells and vertex.style.get(ROLE_KEY) not in MARGINAL_ROLES:
            earlier.has_lost_cells = True
            earlier.emptied.add(vertex.cell.parent)
    earlier.has_lost_cells |= any(key not in page.cells for key in view.edges)
    for link in problem.links:
        edge, style = view.edges.get(link.id), page.cells[link.id].style
        if not edge or (edge.cell.source, edge.cell.target) != (link.source, link.target):
            continue
        if style.get(RANKS_KEY) == edge.style.get(RANKS_KEY):
            earlier.linked.add(link.id)
        has_same_ports = all(style[key] == edge.style.get(key) for key in PORT_KEYS if key in style)
        if route := _route(edge, link, has_same_ports and not {link.source, link.target} & earlier.reshaped):
            earlier.drawing.routes[link.id] = route
    return earlier


def _whole(rect: Rect) -> Rect:
    return Rect(*map(round, rect))


def square_corners(edge: EdgeView) -> list[Point] | None:
    """In whole pixels. None unless the line is orthogonal."""
    points = corners_of(Point(round(x), round(y)) for x, y in edge.points)
    is_slanted = any(a.x != b.x and a.y != b.y for a, b in pairwise(points))
    return None if len(points) < 2 or is_slanted else points


def _route(edge: EdgeView, link: Link, has_same_ends: bool) -> Route | None:
    points = square_corners(edge)
    if points is None:
        return None
    if not link.is_untouched and not (has_same_ends and _is_as_routed(edge, points)):
        return None
    if not edge.label:
        return None if link.label else Route(points)
    x, y = edge.label.bounds.centre
    return Route(points, Point(round(x), round(y)) if link.label else None)


def _is_as_routed(edge: EdgeView, points: list[Point]) -> bool:
    """Whether the line still runs by its own corners. Once an end is dragged, the editor improvises."""
    if not (
        edge.source
        and edge.target
        and edge.cell.geometry
        and "exitX" in edge.style
        and "entryX" in edge.style
    ):
        return False
    if edge.source is edge.target or len(points) == 2:
        return True
    holder = next((end for end in _around(edge.source) if end.cell.id == edge.cell.parent), None)
    dx, dy = holder.rect[:2] if holder else (0, 0)
    written = edge.cell.geometry.points
    return len(written) == len(points) - 2 and all(
        abs(x + dx - corner.x) <= _SLACK_PX and abs(y + dy - corner.y) <= _SLACK_PX
        for (x, y), corner in zip(written, points[1:-1], strict=True)
    )


def _around(vertex: VertexView) -> list[VertexView]:
    return [vertex.parent, *_around(vertex.parent)] if isinstance(vertex.parent, VertexView) else []
