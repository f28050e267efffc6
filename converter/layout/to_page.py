"""Writes a drawing into a page's cells, in the form that the editor draws exactly."""

from itertools import pairwise
from typing import Final

from converter.geometry import Point, Rect, Side, bounds
from converter.icons import badge_px
from converter.layout.constraints import Constraints
from converter.layout.from_page import end_label_cells
from converter.layout.loops import needs_no_waypoints
from converter.layout.model import TITLE_INDENT_PX, Box, Drawing, Problem, Route
from converter.layout.records import fit_rows
from formats.drawio.document import ROLE_KEY, Cell, Geometry, Page, Role, format_number

_PAGE_MARGIN_PX: Final = 20
_TITLE_GAP_PX: Final = 20
_LEGEND_GAP_PX: Final = 30
EDITOR_SPACING_PX: Final = 2  # which the editor adds to `spacingLeft`
_COMPASS: Final = ("north", "east", "south", "west")


def apply_drawing(page: Page, problem: Problem, drawing: Drawing, constraints: Constraints) -> None:
    origin = _place_title(page, problem, drawing, constraints.pinned)
    _place_legend(page, problem, drawing, constraints.pinned, origin)
    for box in problem.boxes.values():
        cell, rect = page.cells[box.id], drawing.rects[box.id]
        base = drawing.rects[box.parent] if box.parent else origin
        cell.geometry = Geometry(rect.x - base.x, rect.y - base.y, rect.width, rect.height)
        if box.id in drawing.see_through:
            cell.style |= {"fillColor": "none", "swimlaneFillColor": "none"}
        if "direction" in cell.style:
            cell.style["anchorPointDirection"] = "0"  # or its ports would turn with it
        if box.is_container and not box.is_lane and box.title.width:
            _indent_title(cell, drawing.title_indents.get(box.id, TITLE_INDENT_PX))
    for link in problem.links:
        if not link.is_untouched and (route := drawing.routes.get(link.id)):
            edge = page.cells[link.id]
            ends = [
                (page.cells[end], problem.boxes[end], drawing.rects[end])
                for end in (link.source, link.target)
            ]
            write_route(edge, route, ends, drawing.rects.get(edge.parent or "", origin))
    fit_rows(page)
    if labels := end_label_cells(page):
        from converter.layout.end_labels import place_end_labels  # it needs the router's index

        for (key, end), (x, y) in place_end_labels(problem, drawing).items():
            port = drawing.routes[key].points[-end]
            labels[key, end].geometry = Geometry(
                2 * end - 1, relative=True, offset=Point(x - port.x, y - port.y)
            )


def _place_title(page: Page, problem: Problem, drawing: Drawing, pinned: set[str]) -> Rect:
    """Centre the title above the drawing, and return where the page's origin lies in the drawing."""
    covered = drawing.extent(problem)
    titles = [
        cell for cell in page.cells.values() if cell.style.get(ROLE_KEY) == Role.TITLE and cell.geometry
    ]
    title = titles[0].geometry if titles and titles[0].id not in pinned else None
    if title:
        title.x = covered.x + (covered.width - title.width) // 2
        title.y = covered.y - _TITLE_GAP_PX - title.height
        covered = bounds([covered, Rect(title.x, title.y, title.width, title.height)])
    if drawing.is_anchored:
        return Rect(0, 0, 0, 0)
    origin = Rect(covered.x - _PAGE_MARGIN_PX, covered.y - _PAGE_MARGIN_PX, 0, 0)
    if title:
        title.x, title.y = title.x - origin.x, title.y - origin.y
    return origin


def _place_legend(page: Page, problem: Problem, drawing: Drawing, pinned: set[str], origin: Rect) -> None:
    """Below the drawing, flush with its left side."""
    for cell in page.cells.values():
        is_frame = cell.style.get(ROLE_KEY) == Role.LEGEND and cell.is_placed
        if is_frame and cell.geometry and cell.id not in pinned:
            covered = drawing.extent(problem)
            cell.geometry.x = covered.x - origin.x
            cell.geometry.y = covered.bottom + _LEGEND_GAP_PX - origin.y


def _indent_title(cell: Cell, indent_px: int) -> None:
    if indent_px != TITLE_INDENT_PX or cell.style.get("align") == "left":
        cell.style |= {
            "align": "left",
            "spacingLeft": str(indent_px + badge_px(cell.style) - EDITOR_SPACING_PX),
        }


def write_route(edge: Cell, route: Route, ends: list[tuple[Cell, Box, Rect]], base: Rect) -> None:
    points = list(route.points)
    sides = []
    for prefix, (cell, box, rect), at, towards in zip(("exit", "entry"), ends, (0, -1), (1, -2), strict=True):
        side = _side_met(rect, route.points[at], route.points[towards])
        points[at] = _on_outline(box, rect, side, route.points[at])
        for axis, flip, fraction in zip("XY", ("flipH", "flipV"), _fractions(rect, points[at]), strict=True):
            edge.style[prefix + axis] = _format_fraction(
                1 - fraction if cell.style.get(flip) == "1" else fraction, rect
            )
        edge.style[prefix + "Perimeter"] = "0"
        sides.append(side)
    corners = points[1:-1]
    if edge.source == edge.target and needs_no_waypoints(route, (points[0], points[-1])):
        # Waypoints would stay behind when the node is dragged.
        compass = _COMPASS[sides[0]]
        reach = _distance(route.points[0], corners[0])
        edge.style |= {
            "jettySize": format_number(reach),
            "sourcePortConstraint": compass,
            "targetPortConstraint": compass,
        }
        corners = []
    elif not corners and not _is_drawn_straight_unaided(points, route, ends):
        corners = _two_between(*route.points)
    edge.geometry = Geometry(relative=True, points=tuple(Point(x - base.x, y - base.y) for x, y in corners))
    if route.label_at:
        _place_label(edge.geometry, points, route.label_at)


def _side_met(rect: Rect, end: Point, neighbour: Point) -> Side:
    if end.x == neighbour.x:
        return Side.TOP if end.y < rect.centre.y else Side.BOTTOM
    return Side.LEFT if end.x < rect.centre.x else Side.RIGHT


def _on_outline(box: Box, rect: Rect, side: Side, end: Point) -> Point:
    """Carry a line's end on to the shape, unless the caption is in the way."""
    along = _fractions(rect, end)[side % 2]
    caption_px = box.margins[side]
    is_blocked = caption_px > max(box.margins[side - 2], 0)
    inset = -caption_px if is_blocked else round(box.outline.inset(side, along, rect.width, rect.height))
    across = (rect.y + inset, rect.right - inset, rect.bottom - inset, rect.x + inset)[side]
    return Point(across, end.y) if side % 2 else Point(end.x, across)


def _fractions(rect: Rect, point: Point) -> tuple[float, float]:
    return (point.x - rect.x) / (rect.width or 1), (point.y - rect.y) / (rect.height or 1)


def _format_fraction(fraction: float, rect: Rect) -> str:
    """With enough decimals to be right within a twentieth of a pixel."""
    decimals = max(4, len(str(int(max(rect.width, rect.height)))) + 1)
    return f"{round(fraction, decimals) + 0.0:.{decimals}f}".rstrip("0").rstrip(".")


def _is_drawn_straight_unaided(points: list[Point], route: Route, ends: list[tuple[Cell, Box, Rect]]) -> bool:
    """Without waypoints an edge follows dragged nodes best, but the editor must see which way it leaves."""
    (_, _, source), (_, _, target) = ends
    on_bounds = all(
        {*_fractions(rect, point)} & {0, 1} for rect, point in zip((source, target), points, strict=True)
    )
    return on_bounds and points == route.points and not source.overlaps(target)


def _two_between(a: Point, b: Point) -> list[Point]:
    return [Point(a.x + (b.x - a.x) * third // 3, a.y + (b.y - a.y) * third // 3) for third in (1, 2)]


def _distance(a: Point, b: Point) -> float:
    return abs(a.x - b.x) + abs(a.y - b.y)


def _place_label(geometry: Geometry, points: list[Point], centre: Point) -> None:
    """As a share of the line's length, so that the label stays with it when nodes are dragged."""
    places = []
    length = 0.0
    for a, b in pairwise(points):
        x, y = (min(max(centre[axis], min(a[axis], b[axis])), max(a[axis], b[axis])) for axis in (0, 1))
        places.append((_distance(Point(x, y), centre), length + _distance(a, Point(x, y)), Point(x, y)))
        length += _distance(a, b)
    off_line, along, nearest = min(places)
    geometry.x = round(2 * along / length - 1, 4) if length else 0
    if off_line:
        geometry.offset = Point(centre.x - nearest.x, centre.y - nearest.y)
