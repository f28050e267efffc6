"""Where a narrow box faces a wide one, their link runs straight from the middle of the narrow one."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Final

from converter.geometry import Rect, Side, bounds
from converter.layout.model import TITLE_INDENT_PX, Box, Drawing, Link, Port, Problem
from converter.layout.planned.family import Family
from converter.layout.routing import route_links
from converter.spatial import SpatialIndex

_CORRIDOR_PX: Final = 14  # to either side of the line
_LEAST_LEEWAY_PX: Final = 20  # between the line and the wide box's corner


def route_facing(problem: Problem, drawing: Drawing) -> None:
    """Route all links. Left alone, the router settles between the two middles, which looks like a slip."""
    rects, family = drawing.rects, Family(problem, lambda _: False)
    index = SpatialIndex((rect, key) for key, rect in rects.items())
    pairs = Counter(frozenset((link.source, link.target)) for link in problem.links)
    aimed: dict[str, Link] = {}
    entries: defaultdict[str, dict[str, Rect]] = defaultdict(dict)  # corridors through title bars, by link
    for link in problem.links:
        ends = link.source, link.target
        if link.source_port or link.target_port or link.is_untouched or pairs[frozenset(ends)] > 1:
            continue
        if not (found := _facing(rects[link.source], rects[link.target])):
            continue
        source_port, target_port, corridor = found
        own = {key for end in ends for key in family.paths[end]}
        wide = max(ends, key=lambda end: rects[end][2 + source_port.side % 2])
        if own.issuperset(index.meeting(corridor)) and not problem.boxes[wide].outline.has_tips:
            aimed[link.id] = replace(link, source_port=source_port, target_port=target_port)
            for key in own:
                if problem.boxes[key].title.width and corridor.y < rects[key].y < corridor.bottom:
                    entries[key][link.id] = corridor
    for key, corridors in sorted(entries.items()):
        if indent_px := _free_indent(problem.boxes[key], rects[key], corridors.values()):
            drawing.title_indents[key] = indent_px
        else:
            aimed = {name: link for name, link in aimed.items() if name not in corridors}
    links = [aimed.get(link.id, link) for link in problem.links]
    route_links(replace(problem, links=links), drawing, [link for link in links if not link.is_untouched])


def _free_indent(box: Box, rect: Rect, corridors: Iterable[Rect]) -> int | None:
    """The first place in the bar where the title is clear of them all."""
    left = rect.x + TITLE_INDENT_PX
    for corridor in sorted(corridors):
        if corridor.x < left + box.title.width:
            left = max(left, corridor.right)
    return round(left - rect.x) if left + box.title.width + TITLE_INDENT_PX <= rect.right else None


def _facing(source: Rect, target: Rect) -> tuple[Port, Port, Rect] | None:
    """The two ports, and the corridor between them."""
    for across, forward in enumerate((Side.BOTTOM, Side.RIGHT)):
        along = 1 - across
        narrow, wide = sorted((source, target), key=lambda rect: rect[2 + across])
        first, last = sorted((source, target), key=lambda rect: rect[along])
        at, start, stop = narrow.centre[across], first[along] + first[2 + along], last[along]
        leeway_px = wide[2 + across] / 2 - abs(at - wide.centre[across])
        if start < stop and leeway_px >= _LEAST_LEEWAY_PX:
            side = forward if first is source else Side((forward + 2) % 4)
            corners = ((at - _CORRIDOR_PX, start + 1), (at + _CORRIDOR_PX, stop - 1))
            return (
                port_at(source, side, at),
                port_at(target, Side((side + 2) % 4), at),
                bounds(Rect(corner[across], corner[along], 0, 0) for corner in corners),
            )
    return None


def port_at(rect: Rect, side: Side, at: float) -> Port:
    """The router rounds a port down to a whole pixel, so it is set a little beyond."""
    axis = side % 2
    return Port(side, (at + 0.01 - rect[axis]) / rect[axis + 2])
