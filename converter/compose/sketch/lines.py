"""Routes the edges of a page whose shapes all have their places."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from dataclasses import replace
from typing import Final

from converter.checks import obstacles
from converter.checks.findings import Finding
from converter.checks.meter import TooDenseError
from converter.checks.scene import Kind, Scene, Stretch
from converter.compose.sketch.family import Family, geometry_of
from converter.compose.sketch.outline import outline_of
from converter.geometry import Point, Rect, Side
from converter.layout.constraints import Constraints
from converter.layout.continuity.earlier import square_corners
from converter.layout.from_page import problem_of
from converter.layout.model import Box, Drawing, Link, Port, Problem, Route
from converter.layout.routing import route_links
from converter.layout.to_page import write_route
from converter.options import Budgets
from converter.shapes import style_number
from converter.view import EdgeView, PageView, view_page
from formats.diagram import Arrangement
from formats.drawio.document import Cell, Page

_EDITORS_ID: Final = r"[\w-]{20}-\d+"  # whoever drew that edge saw it cross a caption, and let it
_GRAZE_PX: Final = 3
_LEAST_GRAZE_PX: Final = 20
_OF_ANOTHER_ROUTE: Final = ("curved", "elbow", "noEdgeStyle", "exitDx", "exitDy", "entryDx", "entryDy")
_PORT_PREFIXES: Final = ("exit", "entry")
_OBSTRUCTIONS: Final = (
    obstacles.edges_through_nodes,
    obstacles.edges_through_containers,
    obstacles.edges_through_titles,
)


def route_edges(page: Page, constraints: Constraints, wanted: Set[str], doubted: Set[str]) -> None:
    """Each edge that is `wanted`; and each that is `doubted`, if it is obstructed and a route mends that."""
    view = view_page(page)
    obstructed = _obstructed(view) & doubted if doubted else set()
    if not (wanted or obstructed):
        return
    on_trial = obstructed - wanted
    as_written = [
        cell.copy() for cell in page.cells.values() if not on_trial.isdisjoint((cell.id, cell.parent))
    ]
    _route(page, view, constraints, {*wanted, *obstructed})
    failed = on_trial and on_trial & _obstructed(view_page(page))
    page.cells.update((cell.id, cell) for cell in as_written if not failed.isdisjoint((cell.id, cell.parent)))


def make_orthogonal(edge: Cell) -> None:
    edge.style = {key: value for key, value in edge.style.items() if key not in _OF_ANOTHER_ROUTE}
    edge.style["edgeStyle"] = "orthogonalEdgeStyle"
    if edge.source == edge.target:
        edge.style["orthogonalLoop"] = "1"


def hand_label_over(family: Family, edge: Cell) -> None:
    """Layout placed the edge's label, which is really a cell of its own."""
    if rider := family.riders.get(edge.id):
        place = geometry_of(edge)
        rider.geometry = replace(geometry_of(rider), x=place.x, y=place.y, offset=place.offset, relative=True)
        rider.style |= {"align": "center", "verticalAlign": "middle"}
        edge.geometry = replace(place, x=0, y=0, offset=None)


def drop_ports(edge: Cell, prefixes: tuple[str, ...] = _PORT_PREFIXES) -> None:
    edge.style = {key: value for key, value in edge.style.items() if not key.startswith(prefixes)}


def _obstructed(view: PageView) -> set[str]:
    """The edges that run through something, or that hide another between the same two shapes."""
    scene, found = Scene(view, Budgets()), set[str]()
    for find in (*map(_edges_found_by, _OBSTRUCTIONS), _edges_along_nodes, _edges_through_captions):
        scene.meter.refill()
        with suppress(TooDenseError):
            found.update(find(scene))
    by_line: defaultdict[frozenset[Point], list[str]] = defaultdict(list)
    for key, edge in view.edges.items():
        if edge.source and edge.target:
            by_line[frozenset(edge.points)].append(key)
    return found.union(*(keys for keys in by_line.values() if len(keys) > 1))


def _edges_found_by(check: Callable[[Scene], Iterator[Finding]]) -> Callable[[Scene], Iterator[str]]:
    return lambda scene: (finding.cells[0].id for finding in check(scene))


def _edges_along_nodes(scene: Scene) -> Iterator[str]:
    return (stretch.wire.edge.cell.id for stretch in scene.stretches if _grazes(stretch, scene))


def _edges_through_captions(scene: Scene) -> Iterator[str]:
    captions = {text.cell.id for text in scene.texts if text.body and text.body.kind is Kind.NODE}
    struck = obstacles.edges_through_labels(scene) if captions else ()
    keys = (finding.cells[0].id for finding in struck if finding.cells[1].id in captions)
    return (key for key in keys if not re.fullmatch(_EDITORS_ID, key))


def _grazes(stretch: Stretch, scene: Scene) -> bool:
    """Whether it runs along the border of a node that is not its own, so that it seems to end there."""
    wire, line = stretch.wire, stretch.rect.grown(_GRAZE_PX)
    if min(stretch.rect[2:]) > 1:
        return False
    for node in scene.node_index.meeting(line):
        across = min(line.right, node.rect.right) - max(line.x, node.rect.x)
        down = min(line.bottom, node.rect.bottom) - max(line.y, node.rect.y)
        is_own = node.holds(wire.source) or node.holds(wire.target)
        if max(across, down) > _LEAST_GRAZE_PX and not is_own and not scene.is_backdrop(node):
            return True
    return False


def _route(page: Page, view: PageView, constraints: Constraints, keys: Set[str]) -> None:
    family = Family(page)
    outline = outline_of(family, unplaced=frozenset())
    asked = Constraints(direction=constraints.direction, arrangement=Arrangement.FORCE)  # no side is favoured
    problem = problem_of(outline, asked)
    rects = {key: Rect(*map(round, vertex.bounds)) for key, vertex in view.vertices.items()}
    if not problem.boxes.keys() <= rects.keys():
        return
    drawing = Drawing({key: rects[key] for key in problem.boxes}, is_anchored=True)
    _note_titles(problem, drawing, view)
    links = [link for link in problem.links if link.id in keys and link.id in view.edges]
    for link in problem.links:
        edge = view.edges.get(link.id)
        if edge and link.id in keys:
            _fix_ports_of_parts(link, edge, rects)
        elif edge and (route := _as_route(edge, link)):
            drawing.routes[link.id] = route
    route_links(problem, drawing, links)
    for link in links:
        if route := drawing.routes.get(link.id):
            _write(page, link, route, problem, rects)
            hand_label_over(family, page.cells[link.id])


def _note_titles(problem: Problem, drawing: Drawing, view: PageView) -> None:
    for key, box in problem.boxes.items():
        label, rect = view.vertices[key].label, drawing.rects[key]
        if box.is_container and label and not box.is_lane:
            drawing.title_indents[key] = round(label.bounds.x - rect.x)
            if label.bounds.y > rect.y + box.header_px:  # it is not where layout would look for it
                box.header_px = 0


def _as_route(edge: EdgeView, link: Link) -> Route | None:
    """A slanted line is left for others to cross."""
    points = square_corners(edge)
    if points is None:
        return None
    centre = edge.label.bounds.centre if edge.label and link.label else None
    return Route(points, centre and Point(round(centre.x), round(centre.y)))


def _fix_ports_of_parts(link: Link, edge: EdgeView, rects: dict[str, Rect]) -> None:
    """A line to a row or a port meets its whole right beside it."""
    ends = ((edge.cell.source, link.source, link.target), (edge.cell.target, link.target, link.source))
    ports = [link.source_port, link.target_port]
    for index, (part, unit, other) in enumerate(ends):
        if part == unit or part not in rects:
            continue
        whole, (x, y) = rects[unit], rects[part].centre
        gaps = (y - whole.y, whole.right - x, whole.bottom - y, x - whole.x)
        side = min(Side, key=gaps.__getitem__)
        if rects[part].width * 2 > whole.width:
            side = Side.LEFT if rects[other].right < whole.centre.x else Side.RIGHT
        along = (y - whole.y) / (whole.height or 1) if side % 2 else (x - whole.x) / (whole.width or 1)
        ports[index] = Port(side, min(max(along, 0), 1))
    link.source_port, link.target_port = ports


def _write(page: Page, link: Link, route: Route, problem: Problem, rects: dict[str, Rect]) -> None:
    edge = page.cells[link.id]
    given = geometry_of(edge)
    ends = []
    for key, unit in ((edge.source or "", link.source), (edge.target or "", link.target)):
        box = problem.boxes[unit]
        ends.append(
            (page.cells[key], box if key == unit else Box(key, box.size), rects.get(key, rects[unit]))
        )
    make_orthogonal(edge)
    write_route(edge, route, ends, rects.get(edge.parent or "", Rect(0, 0, 0, 0)))
    edge.geometry = replace(geometry_of(edge), width=given.width, height=given.height)
    for prefix, (cell, _, _) in zip(_PORT_PREFIXES, ends, strict=True):
        is_turned = "direction" in cell.style and cell.style.get("anchorPointDirection") != "0"
        if is_turned or style_number(cell.style, "rotation"):  # its ports would turn with it
            drop_ports(edge, (prefix,))
