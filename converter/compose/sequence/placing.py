"""Gives the cells of a sequence diagram their sizes and places."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Final, NamedTuple

from converter.compose.cells import node_id
from converter.compose.colouring import seen_colour
from converter.compose.composition import TITLE_ID, title_size
from converter.compose.sequence.columns import BOX_PAD_PX, place_columns
from converter.compose.sequence.nudges import Nudges
from converter.compose.sequence.palette import FIGURES
from converter.compose.sequence.plot import Piece, Plot
from converter.compose.sequence.rows import Rows
from converter.compose.sequence.sheet import Sheet
from converter.compose.sequence.sizes import Head, Sizes
from converter.geometry import Rect, bounds, even
from converter.layout.constraints import Constraints
from formats.drawio.document import Cell, Page, Point
from formats.drawio.normalize import layer_of, origin_of
from formats.sequence import Message

_MARGIN_PX: Final = 20
_TAIL_PX: Final = 24  # of the lifelines, below the last row
_COPIED_KEYS: Final = (
    "fillColor",
    "strokeColor",
    "fontColor",
    "fontSize",
    "fontStyle",
    "fontFamily",
    "labelWidth",
)
_IN_THE_CELLS: Final = frozenset({"span", "label", "look", "data", "participants", "boxes", "steps", "looks"})


class SequenceScript(NamedTuple):
    plot: Plot
    steps: Mapping[str, tuple[str, ...]]

    def fingerprint(self) -> str:
        diagram = self.plot.diagram
        elements = (diagram, *diagram.participants.values(), *diagram.boxes, *diagram.steps)
        names = {
            kind: [each.name for each in fields(kind) if each.name not in _IN_THE_CELLS]
            for kind in set(map(type, elements))
        }
        values = [[getattr(element, name) for name in names[type(element)]] for element in elements]
        return repr((values, [cell_id for cell_id, _ in self.plot.steps], self.steps))

    def place(self, page: Page, constraints: Constraints) -> None:
        plot = self.plot
        lifelines = [node_id(name) for name in plot.diagram.participants]
        _write_numbers(page, plot)
        nudges = Nudges(constraints, lifelines)
        sizes = Sizes(page, plot.diagram, nudges)
        heads = _heads(plot, sizes)
        xs = place_columns(plot, heads, sizes, nudges)
        sheet = Sheet(page, sizes, nudges, heads, xs, _grounds(plot, page))
        rows = Rows(sheet, plot, _place_heads(sheet, plot))
        rows.draw()
        _place_lifelines(sheet, plot, rows)
        top = min((sheet.rects[cell_id].y for cell_id in lifelines), default=0)
        _place_boxes(sheet, plot)
        _place_title(sheet)
        own = sheet.rects.keys() | sheet.routes.keys() | self.steps.keys()
        holders = {
            *lifelines,
            *(cell.id for cell in page.cells.values() if not (cell.is_vertex or cell.is_edge)),
        }
        nudges.carry_added(
            [cell for cell in page.cells.values() if cell.parent in holders and cell.id not in own]
        )
        nudges.write(page, top)
        _write_geometry(sheet, plot)


def _write_numbers(page: Page, plot: Plot) -> None:
    """They follow from the rows, as places do, so counting anew is no change that overrules a hand edit."""
    for cell_id, step in plot.steps:
        if isinstance(step, Message) and (cell := page.cells.get(Piece.NUMBER.of(cell_id))):
            cell.value = cell.value or step.number


def _heads(plot: Plot, sizes: Sizes) -> dict[str, Head]:
    """Plain heads are all as high as the highest."""
    participants = plot.diagram.participants
    heads = {name: sizes.head(node_id(name), participant) for name, participant in participants.items()}
    plain = [name for name, participant in participants.items() if not FIGURES[participant.kind].size]
    height = max((heads[name].height for name in plain), default=0)
    return heads | {name: heads[name]._replace(height=height, depth=height) for name in plain}


def _grounds(plot: Plot, page: Page) -> dict[str, str]:
    paper = seen_colour({"fillColor": page.model_attributes.get("background")}, "fillColor", "#ffffff")
    grounds = dict.fromkeys(plot.diagram.participants, paper)
    for cell_id, box in plot.boxes.items():
        if cell := page.cells.get(cell_id):
            grounds |= dict.fromkeys(box.members, seen_colour(cell.style, "fillColor", paper))
    return grounds


def _box_bar_px(sheet: Sheet, plot: Plot) -> float:
    heights = (sheet.sizes.text(cell_id, box).height for cell_id, box in plot.boxes.items())
    return max((even(height + (16 if height else BOX_PAD_PX)) for height in heights), default=0)


def _place_heads(sheet: Sheet, plot: Plot) -> float:
    """Stand those that no message creates on one line. Gives the bottom of the lowest."""
    created = {step.target for step in plot.diagram.steps if isinstance(step, Message) and step.creates}
    heads = {name: head for name, head in sheet.heads.items() if name not in created}
    title = sheet.page.cells.get(TITLE_ID)
    top = _MARGIN_PX + (title_size(title)[1] + _MARGIN_PX if title else 0) + _box_bar_px(sheet, plot)
    line = top + max((head.depth for head in heads.values()), default=0)
    drops = {name: px for name in heads if (px := sheet.nudges.head_drop_px(node_id(name))) is not None}
    usual_px = min(drops.values(), key=abs, default=0)  # a new one joins the others if all were dragged
    for name, head in heads.items():
        sheet.nudges.give(node_id(name), line - head.depth)
        sheet.tops[name] = line - head.depth + drops.get(name, usual_px)
    return line + max((sheet.tops[name] + head.depth - line for name, head in heads.items()), default=0)


def _place_lifelines(sheet: Sheet, plot: Plot, rows: Rows) -> None:
    nudges, cells = sheet.nudges, sheet.page.cells
    for name, participant in plot.diagram.participants.items():
        cell_id, head, top = node_id(name), sheet.heads[name], sheet.tops[name]
        given_y = nudges.given_y(cell_id)
        if given_y is None:  # it is created in a row
            given_y, top = top, top + nudges.drop_px(cell_id)
        height = rows.ends.get(name, rows.y + _TAIL_PX) - top
        nudges.give(cell_id, given_y, height)
        # Shorter than its last message, it would bend that line.
        height += max(nudges.stretch_px(cell_id), 0 if name in rows.ends else -_TAIL_PX)
        sheet.rects[cell_id] = Rect(sheet.xs[name] - head.width / 2, top, head.width, max(height, head.depth))
        sheet.restyle(cell_id, size=head.height)
        if FIGURES[participant.kind].size:
            sheet.restyle(cell_id, spacingTop=head.height - 4, labelBackgroundColor=sheet.grounds[name])
        for piece in (Piece.PICTURE, Piece.FOOT):
            if (cell := cells.get(piece.of(cell_id))) and cell.geometry and (lifeline := cells.get(cell_id)):
                cell.geometry.width, cell.geometry.height = head.width, head.height
                cell.style |= {key: lifeline.style[key] for key in _COPIED_KEYS if key in lifeline.style}
                cell.value = lifeline.value if piece is Piece.FOOT else ""


def _place_boxes(sheet: Sheet, plot: Plot) -> None:
    if not plot.boxes:
        return
    around = bounds(sheet.rects[node_id(name)] for name in sheet.heads)
    feet = (
        head.depth for name, head in sheet.heads.items() if Piece.FOOT.of(node_id(name)) in sheet.page.cells
    )
    top, bottom = around.y - _box_bar_px(sheet, plot), around.bottom + max(feet, default=0) + BOX_PAD_PX
    for cell_id, box in plot.boxes.items():
        left = min(sheet.xs[name] - sheet.heads[name].extent for name in box.members)
        right = max(sheet.xs[name] + sheet.heads[name].extent for name in box.members)
        width = even(max(right - left, sheet.sizes.text(cell_id, box).width) + 2 * BOX_PAD_PX)
        sheet.put(cell_id, Rect((left + right - width) // 2, top, width, bottom - top), box.members[0])


def _place_title(sheet: Sheet) -> None:
    if title := sheet.page.cells.get(TITLE_ID):
        around = bounds(list(sheet.rects.values()) or [Rect(0, 0, 0, 0)])
        chosen = sheet.nudges.resized(TITLE_ID)
        width, height = chosen[2:] if chosen else title_size(title)
        above = Point(around.centre.x // 1 - width / 2, around.y - _MARGIN_PX - height)
        x, y = (sheet.nudges.dragged(TITLE_ID) or above)[:2]
        sheet.rects[TITLE_ID] = Rect(x, y, width, height)


def _write_geometry(sheet: Sheet, plot: Plot) -> None:
    """Parents come before their children, whose places count from them."""
    page = sheet.page
    for cell in page.cells.values():
        if (rect := sheet.rects.get(cell.id)) and (geometry := cell.geometry):
            left, top = origin_of(page, cell.parent or "")
            geometry.x, geometry.y, geometry.width, geometry.height = rect.moved(-left, -top)
    for cell_id, step in plot.steps:
        if isinstance(step, Message) and (edge := page.cells.get(cell_id)):
            home = node_id(step.source)
            is_loop = step.source == step.target and home in page.cells
            if is_loop and layer_of(page, home) == layer_of(page, cell_id):
                edge.parent = home
            _write_route(edge, sheet.routes[cell_id], origin_of(page, edge.parent or ""))


def _write_route(edge: Cell, route: list[Point], origin: Point) -> None:
    start, *bends, end = (Point(x - origin.x, y - origin.y) for x, y in route)
    if geometry := edge.geometry:
        geometry.points = tuple(bends)
        # An end that a person took off its lifeline stays in the row.
        geometry.source_point = None if edge.source else Point((geometry.source_point or start).x, start.y)
        geometry.target_point = None if edge.target else Point((geometry.target_point or end).x, end.y)
