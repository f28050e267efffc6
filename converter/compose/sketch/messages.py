"""Gives heights to the messages of a sequence diagram, which the editor would draw on top of each other."""

from typing import Final

from converter.compose.sketch.family import Family, geometry_of, is_lifeline, rect_of
from converter.shapes import resolve_style, style_number
from converter.text import label_block
from formats.drawio.document import Cell, Point

_MARGIN_PX: Final = 40
_ROW_PX: Final = 40
_LOOP_PX: Final = Point(30, 20)
_LEAST_GAP_PX: Final = 60


def spread_messages(family: Family, unplaced: set[str]) -> list[Cell]:
    """Returns those that got one. Lifelines without a place are set in a row, and leave `unplaced`."""
    lifelines: dict[str | None, Cell] = {key: cell for key, cell in family.units.items() if is_lifeline(cell)}
    messages = [edge for edge in family.edges if edge.source in lifelines and edge.target in lifelines]
    if len({cell.parent for cell in lifelines.values()}) != 1:
        return []
    if unplaced.issuperset(lifelines):
        _line_up(list(lifelines.values()), messages)
        unplaced.difference_update(lifelines)
    if sum(map(_lacks_height, messages)) < 2 or not unplaced.isdisjoint(lifelines):
        return []
    y = max(rect_of(cell).y + style_number(cell.style, "size", 40) for cell in lifelines.values())
    mended = []
    for edge in messages:
        geometry = geometry_of(edge)
        if not _lacks_height(edge):
            y = geometry.points[-1].y if geometry.points else y
            continue
        hint = geometry.source_point or geometry.target_point
        y = hint.y if hint and hint.y > y else y + _ROW_PX
        start, end = (rect_of(lifelines[key]).centre.x for key in (edge.source, edge.target))
        edge.parent = lifelines[edge.source].parent
        edge.style |= {"edgeStyle": "none", "rounded": "0", "verticalAlign": "bottom"}
        geometry.points = (Point((start + end) / 2, y),)
        if edge.source == edge.target:
            geometry.points = (Point(start + _LOOP_PX.x, y), Point(start + _LOOP_PX.x, y + _LOOP_PX.y))
            edge.style |= {"align": "left", "verticalAlign": "middle", "spacingLeft": "4"}
            y += _LOOP_PX.y
        mended.append(edge)
    for cell in lifelines.values():
        cell.style.setdefault("perimeter", "lifelinePerimeter")
        geometry = geometry_of(cell)
        geometry.height = max(geometry.height, y + _MARGIN_PX - geometry.y)
    return mended


def _lacks_height(edge: Cell) -> bool:
    return not geometry_of(edge).points and "exitY" not in edge.style and "entryY" not in edge.style


def _line_up(lifelines: list[Cell], messages: list[Cell]) -> None:
    widest_px = max(
        (label_block(edge.value, resolve_style(edge), None).width for edge in messages), default=0
    )
    x = float(_MARGIN_PX)
    for geometry in map(geometry_of, lifelines):
        geometry.x, geometry.y = x, _MARGIN_PX
        x += max(geometry.width + _LEAST_GAP_PX, round(widest_px) + _MARGIN_PX + _LOOP_PX.x)
