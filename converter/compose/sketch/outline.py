"""A copy of a page with only what layout can work on: units, and the edges between them."""

from collections.abc import Set
from dataclasses import replace
from typing import Final

from converter.compose.sketch.family import Family, is_lifeline, title_bar
from converter.compose.sketch.zones import adopt_into_zones
from converter.view.placeholders import shown_value
from formats.diagram import Direction
from formats.drawio.document import ROLE_KEY, Cell, Page, Role
from formats.drawio.normalize import normalize

_TEXT_KEYS: Final = ("html", "fontSize", "fontStyle", "fontFamily")


def outline_of(family: Family, unplaced: Set[str] | None = None) -> Page:
    """Ids stay. Given `unplaced`, the other units count as inside the shapes that they lie on."""
    page = family.page
    cells = {cell.id: cell.copy() for cell in (page.root, *family.layers, *family.units.values())}
    for key in family.units:
        style = cells[key].style
        cells[key].value, cells[key].data = shown_value(page, page.cells[key]), {}
        style.pop(ROLE_KEY, None)
        style["container"] = "1" if key in family.containers else "0"
    lanes = {lane.id for lane in family.lanes()}
    for key, container in family.containers.items():
        if key in lanes:
            cells[key].style[ROLE_KEY] = str(Role.LANE)
        elif title_bar(container).x:  # layout knows only titles at the top
            cells[key].value, cells[key].style["startSize"] = "", "0"
    for edge in family.edges:
        if ends := ends_in_outline(family, edge):
            cells[edge.id] = copy = replace(edge.copy(), source=ends[0], target=ends[1])
            copy.style.pop(ROLE_KEY, None)
            speaker = family.riders.get(edge.id, edge)
            copy.value, copy.data = shown_value(page, speaker), {}
            if speaker is not edge:
                copy.style |= {key: speaker.style[key] for key in _TEXT_KEYS if key in speaker.style}
            if copy.parent not in cells:
                copy.parent = family.layers[0].id
    outline = Page(page.id, page.name, cells)
    if unplaced is not None:
        adopt_into_zones(Family(outline), unplaced)
    normalize(outline)
    return outline


def ends_in_outline(family: Family, edge: Cell) -> tuple[str, str] | None:
    """None for an edge that layout has no say in: a loose one, a message, or one within a whole."""
    source, target = family.unit_of.get(edge.source), family.unit_of.get(edge.target)
    if source is None or target is None or edge.attributes.get("visible") == "0":
        return None
    is_within_whole = source == target and (edge.source, edge.target) != (source, target)
    if is_within_whole or is_lifeline(family.units[source]) or is_lifeline(family.units[target]):
        return None
    return source, target


def flow_of_lanes(family: Family) -> Direction | None:
    lane = next(family.lanes(), None)
    if lane is None:
        return None
    return Direction.RIGHT if title_bar(lane).x else Direction.DOWN
