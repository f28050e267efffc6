"""Gives places to the shapes that lack them, and routes to the edges that need them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Final

from converter.compose.sketch.family import Family, put, rect_of, title_bar
from converter.compose.sketch.fitting import carry_points
from converter.compose.sketch.inserting import insert_unplaced
from converter.compose.sketch.lines import hand_label_over, make_orthogonal, route_edges
from converter.compose.sketch.outline import ends_in_outline, outline_of
from converter.geometry import Rect, bounds
from converter.layout.constraints import Constraints
from converter.layout.page import lay_out
from converter.layout.records import restack
from formats.drawio.document import ROLE_KEY, Page, Role
from formats.drawio.rows import Stack, is_stacking

_LAYOUT_KEYS: Final = ("align", "verticalAlign", "spacingLeft", "anchorPointDirection")
_ROUTE_KEYS: Final = (
    "exit",
    "entry",
    "jettySize",
    "sourcePortConstraint",
    "targetPortConstraint",
)  # beginnings


@dataclass(frozen=True, slots=True)
class SketchScript:
    source_hash: str
    placed: frozenset[str]  # by the source
    reroutes: bool  # also the edges that nothing obstructs
    steps: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def fingerprint(self) -> str:
        return self.source_hash

    def place(self, page: Page, constraints: Constraints) -> None:
        family, asked = Family(page), replace(constraints, script=None)
        unplaced = family.units.keys() - asked.pinned
        free = {
            edge.id: ends
            for edge in family.edges
            if edge.id not in asked.untouched and (ends := ends_in_outline(family, edge))
        }
        on_layers = (cell.id for layer in family.layers for cell in family.members[layer.id])
        if unplaced and self.placed.isdisjoint(family.units.keys() & on_layers):
            route_edges(page, asked, free.keys() - _lay_out_all(family, asked), set())
            return
        wanted = {key for key, ends in free.items() if self.reroutes or not unplaced.isdisjoint(ends)}
        if unplaced:
            before = family.rects()
            insert_unplaced(family, asked, set(unplaced), asked.pinned - self.placed)
            wanted.update(edge.id for edge in carry_points(family, before))
        route_edges(page, asked, wanted, free.keys())


def _lay_out_all(family: Family, asked: Constraints) -> set[str]:
    """Returns the edges that it routed: those that end on a part are left."""
    page, outline = family.page, outline_of(family)
    for key, container in family.containers.items():
        if container.style.get("rounded") == "1" and "absoluteArcSize" not in container.style:
            container.style |= {"absoluteArcSize": "1", "arcSize": "16"}  # else the corners grow with it
        style = outline.cells[key].style
        if style.get(ROLE_KEY) != Role.LANE and outline.cells[key].value:
            style |= {
                "align": "left",
                "verticalAlign": "middle" if any(title_bar(page.cells[key])) else "top",
            }
    texts = (cell for cell in family.members[family.layers[0].id] if "text" in cell.style)
    if title := next(
        (cell for cell in texts if cell.id in family.units and cell.id not in family.ends), None
    ):
        outline.cells[title.id].style[ROLE_KEY] = str(Role.TITLE)
    earlier = asked.earlier and outline_of(Family(asked.earlier))
    wholes = {key for key in family.units if family.members[key] and key not in family.containers}
    lay_out(outline, replace(asked, earlier=earlier, sized=asked.sized | wholes))
    for key, cell in family.units.items():
        drawn = outline.cells[key]
        put(cell, rect_of(drawn))
        cell.style |= {name: drawn.style[name] for name in _LAYOUT_KEYS if name in drawn.style}
        if key in wholes and is_stacking(cell) and title_bar(cell).y:
            restack(Stack(cell, family.members[key], family.members))
    before = family.rects()
    routed = set()
    for edge in family.edges:
        line = outline.cells.get(edge.id)
        if (
            line
            and edge.id not in asked.untouched
            and (line.source, line.target) == (edge.source, edge.target)
        ):
            edge.parent, edge.geometry = line.parent, line.geometry
            edge.style |= {name: text for name, text in line.style.items() if name.startswith(_ROUTE_KEYS)}
            hand_label_over(family, edge)
            make_orthogonal(edge)
            routed.add(edge.id)
    _add_side_bars(family)
    carry_points(family, before, asked.untouched)
    return routed


def _add_side_bars(family: Family) -> None:
    """Layout left out the titles that are on the left, and set a pool's lanes off from its border."""
    lanes = {lane.id for lane in family.lanes()}
    for container in reversed(family.containers.values()):
        members, own, bar = family.members[container.id], rect_of(container), title_bar(container)
        if container.id in lanes or not (bar.x or family.is_pool(container)):
            continue
        content = bounds(map(rect_of, members)) if family.is_pool(container) else Rect(0, 0, *own[2:])
        dx, dy = bar.x - content.x, bar.y - content.y
        put(container, Rect(own.x - dx, own.y - dy, content.width + bar.x, content.height + bar.y))
        for cell in members:
            put(cell, rect_of(cell).moved(dx, dy))
