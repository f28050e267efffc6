"""Turns the shaped levels into one drawing, in real and absolute coordinates."""

from converter.geometry import Point, Rect, Side, corners_of
from converter.layout.layered.graph import Item, Kind, Level, Part, Strand
from converter.layout.layered.lanes import lane_rects
from converter.layout.layered.nesting import Nesting
from converter.layout.loops import draw_loops
from converter.layout.model import Drawing, Route


def assemble(nesting: Nesting, drawing: Drawing) -> None:
    homes: dict[Strand, tuple[Part, Rect]] = {}
    _place_level(nesting.page, Rect(0, 0, 0, 0), nesting, drawing, homes)
    for link, strands in nesting.strands.items():
        route = Route([])
        for strand in strands:
            part, container = homes[strand]
            points = [part.to_real(x, y) for x, y in strand.points]
            if strand.upper.kind is Kind.GATE and not strand.upper.outer:
                points.insert(0, _on_border(points[0], strand.upper, container))
            if strand.lower.kind is Kind.GATE and not strand.lower.outer:
                points.append(_on_border(points[-1], strand.lower, container))
            route.points += points[::-1] if strand.is_reversed else points
            if item := strand.label_item:
                route.label_at = part.to_real(item.x + (item.after - item.before) // 2, item.y)
        route.points = corners_of(route.points)
        drawing.routes[link.id] = route


def _place_level(
    level: Level, container: Rect, nesting: Nesting, drawing: Drawing, homes: dict[Strand, tuple[Part, Rect]]
) -> None:
    for part in level.parts:
        part.origin = Point(part.origin.x + container.x, part.origin.y + container.y)
        homes.update(dict.fromkeys(part.strands, (part, container)))
        for item in part.items:
            if not (box := item.box):
                continue
            (x, y), (width, height) = part.to_real(item.x, item.y), item.size
            rect = drawing.rects[box.id] = Rect(x - width // 2, y - height // 2, width, height)
            if item.loop_px:
                drawing.routes |= draw_loops(box, rect, nesting.loops[box.id], level.frame.high)
            if item.inner:
                _place_level(item.inner, rect, nesting, drawing, homes)
    drawing.rects.update(zip((lane.id for lane in level.lanes), lane_rects(level), strict=True))


def _on_border(point: Point, gate: Item, container: Rect) -> Point:
    if gate.side % 2:
        return Point(container.x if gate.side is Side.LEFT else container.right, point.y)
    return Point(point.x, container.y if gate.side is Side.TOP else container.bottom)
