"""Reads a layout problem off a page: its boxes with their measured text, and its links."""

from collections import Counter
from collections.abc import Iterator
from math import ceil
from typing import Final

from converter.geometry import Point, Rect, Side, bounds, even
from converter.icons import badge_px
from converter.layout.constraints import Constraints
from converter.layout.model import PLAIN_END, Box, End, EndRoom, Link, Margins, Port, Problem, Size
from converter.shapes import outline_of, resolve_style, style_number
from converter.view import edge_label, vertex_label, view_page
from converter.view.labels import is_caption
from formats.drawio.document import RANKS_KEY, ROLE_KEY, Cell, Page, Role, Style
from formats.drawio.normalize import in_document_order

PORT_KEYS: Final = ("exitX", "exitY", "entryX", "entryY")
MARGINAL_ROLES: Final = (Role.TITLE, Role.LEGEND)  # set beside the finished drawing

_MOST_RANKS: Final = 100
_PLAIN_MARKER_PX: Final = 12
_LARGEST_MARKER_PX: Final = 30
_MARKER_SHARES: Final = {"ER": (1, 2), "diamondThin": (0.6, 1)}  # breadth and length, in its size
_DOT_PX: Final = 30
_DOT_END: Final = PLAIN_END._replace(gap_px=8)  # a dot would swell to keep its lines further apart
_END_GAP_PX: Final = 4
_LABEL_PADDING_PX: Final = Size(4, 2)
_TITLE_PADDING_PX: Final = 10
_UNWRAPPED_PX: Final = 100_000


def problem_of(page: Page, constraints: Constraints) -> Problem:
    cells = list(_placeable(page))
    parents = {cell.parent for cell in cells}
    boxes: dict[str, Box] = {}
    for cell in cells:
        boxes[cell.id] = _box(
            cell, cell.parent if cell.parent in boxes else None, cell.id in parents, constraints
        )
    for key in _backdrops(page, boxes, constraints):
        del boxes[key]
    edges = [cell for cell in page.cells.values() if cell.source in boxes and cell.target in boxes]
    edges = [cell for cell in edges if cell.style.get(ROLE_KEY) != Role.BRANCH]
    edges.sort(key=lambda cell: constraints.edge_order.get(cell.id, len(page.cells)))
    end_labels = end_label_cells(page)
    links = [_link(cell, constraints, end_labels) for cell in edges]
    for link in links:
        for key, end in zip((link.source, link.target), link.ends, strict=False):
            _reserve_room(boxes[key], end)
    if constraints.parallel_gap_px:
        _part_parallels(boxes, links, constraints.parallel_gap_px)
    return Problem(
        boxes,
        links,
        constraints.direction,
        constraints.arrangement,
        constraints.node_gap_px,
        constraints.rank_gap_px,
        constraints.same_rows,
        constraints.seed,
        plan=constraints.plan,
    )


def _placeable(page: Page) -> Iterator[Cell]:
    """The visible vertices that have a place of their own, each container before its content."""
    open_to: set[str | None] = {None}
    for cell in in_document_order(page.cells.values()):
        if cell.parent not in open_to or cell.is_edge or cell.attributes.get("visible") == "0":
            continue
        if cell.is_vertex:
            if not cell.geometry or cell.geometry.relative or cell.style.get(ROLE_KEY) in MARGINAL_ROLES:
                continue
            yield cell
        if cell.attributes.get("collapsed") != "1" and cell.style.get(ROLE_KEY) != Role.RECORD:
            open_to.add(cell.id)


def _backdrops(page: Page, boxes: dict[str, Box], constraints: Constraints) -> list[str]:
    """Shapes that a person drew behind or around others. They would wall those in."""
    if not constraints.earlier or not constraints.resized:
        return []
    in_use = {key for cell in page.cells.values() for key in (cell.parent, cell.source, cell.target)}
    own = [key for key in constraints.resized & constraints.pinned if key in boxes and key not in in_use]
    rects = (
        {key: vertex.rect for key, vertex in view_page(constraints.earlier).vertices.items()} if own else {}
    )
    return [
        key
        for key in own
        if key in rects
        and any(other != key and bounds([rects[key], rect]) == rects[key] for other, rect in rects.items())
    ]


def _box(cell: Cell, parent: str | None, has_children: bool, constraints: Constraints) -> Box:
    assert cell.geometry is not None
    style, geometry = resolve_style(cell), cell.geometry
    is_exact = cell.id in constraints.resized
    whole = round if is_exact else even
    box = Box(cell.id, Size(whole(geometry.width), whole(geometry.height)), parent, outline_of(style))
    box.has_exact_size, box.has_chosen_size = is_exact, cell.id in constraints.sized
    box.is_stretchable = not (
        is_exact
        or box.has_chosen_size
        or box.outline.has_tips
        or box.outline.keeps_aspect
        or is_caption(style)
    )
    if box.outline.keeps_aspect and max(box.size) <= _DOT_PX:
        box.end_rooms = (_DOT_END, _DOT_END)
    box.is_bar = style.get(ROLE_KEY) == Role.BAR and not (is_exact or box.has_chosen_size)
    if cell.id in constraints.pinned:
        box.pin = Point(round(geometry.x), round(geometry.y))
    if style.get(ROLE_KEY) == Role.RECORD:
        box.has_chosen_size, box.is_stretchable = True, False
    elif has_children or style.get("container") == "1":
        box.is_container, box.is_lane = True, style.get(ROLE_KEY) == Role.LANE
        box.direction = constraints.directions.get(cell.id)
        _measure_title(box, cell.value, style)
    elif is_caption(style) and (caption := vertex_label(cell.value, style, Rect(0, 0, *box.size))):
        text, (width, height) = caption.bounds, box.size
        box.margins = Margins(
            *(max(0, ceil(px)) for px in (-text.y, text.right - width, text.bottom - height, -text.x))
        )
    return box


def _measure_title(box: Box, value: str, style: Style) -> None:
    if title := vertex_label(value, style, Rect(0, 0, _UNWRAPPED_PX, _UNWRAPPED_PX)):
        box.title = Size(ceil(title.block.width), ceil(title.block.height))
    if style.get("shape") == "swimlane":
        box.header_px = round(style_number(style, "startSize", 40))
    elif title:
        box.header_px = box.title.height + _TITLE_PADDING_PX
    if extra_px := badge_px(style):
        box.title = box.title._replace(width=box.title.width + extra_px)
        box.header_px = max(box.header_px, extra_px + 4)


def end_label_cells(page: Page) -> dict[tuple[str, int], Cell]:
    """By edge id and end: 0 at the source, 1 at the target."""
    labels = (cell for cell in page.cells.values() if cell.style.get(ROLE_KEY) == Role.END_LABEL)
    return {(cell.parent or "", cell.geometry.x > 0): cell for cell in labels if cell.geometry}


def _label_size(cell: Cell | None) -> Size | None:
    if not cell or not (label := edge_label(cell.value, resolve_style(cell), Point(0, 0))):
        return None
    _, _, width, height = label.bounds
    return Size(even(width + _LABEL_PADDING_PX.width), even(height + _LABEL_PADDING_PX.height))


def _marker_size(style: Style, prefix: str) -> Size:
    name = style.get(f"{prefix}Arrow") or "none"
    size_px = 0 if name == "none" else min(style_number(style, f"{prefix}Size", 6), _LARGEST_MARKER_PX) + 2
    breadth, length = next(
        (shares for start, shares in _MARKER_SHARES.items() if name.startswith(start)), (1, 1)
    )
    return Size(even(size_px * breadth), even(size_px * length))


def _reserve_room(box: Box, end: End) -> None:
    rooms = []
    for axis, room in enumerate(box.end_rooms):
        breadth, length = (end.label[axis] + _END_GAP_PX, end.label[1 - axis]) if end.label else (0, 0)
        gap_px = even(end.marker.width + _END_GAP_PX + breadth)
        rooms.append(EndRoom(max(room.gap_px, gap_px), max(room.leg_px, max(end.marker.height, length) + 10)))
    box.end_rooms = (rooms[0], rooms[1])


def _part_parallels(boxes: dict[str, Box], links: list[Link], gap_px: int) -> None:
    pairs = Counter(frozenset((link.source, link.target)) for link in links if link.source != link.target)
    for box in {boxes[key] for pair, count in pairs.items() if count > 1 for key in pair}:
        across, down = (room._replace(gap_px=max(room.gap_px, even(gap_px))) for room in box.end_rooms)
        box.end_rooms = (across, down)


def _link(cell: Cell, constraints: Constraints, end_labels: dict[tuple[str, int], Cell]) -> Link:
    style = resolve_style(cell)
    link = Link(cell.id, cell.source or "", cell.target or "", is_untouched=cell.id in constraints.untouched)
    link.min_ranks = min(max(int(style_number(style, RANKS_KEY, 1)), 1), _MOST_RANKS)
    link.label = _label_size(cell) if cell.value else None
    link.is_visible = style.get("strokeColor") != "none" or link.label is not None
    ends = tuple(
        End(_marker_size(style, prefix), _label_size(end_labels.get((cell.id, end))))
        for end, prefix in enumerate(("start", "end"))
    )
    if any(end.label or end.marker.height > _PLAIN_MARKER_PX for end in ends):
        link.ends = ends
    link.source_port, link.target_port = _port(style, "exit"), _port(style, "entry")
    return link


def _port(style: Style, prefix: str) -> Port | None:
    """A port that the author wrote into the style, taken to the nearest side."""
    if f"{prefix}X" not in style or f"{prefix}Y" not in style:
        return None
    x, y = (min(max(style_number(style, prefix + axis), 0), 1) for axis in "XY")
    _, side = min((y, Side.TOP), (1 - x, Side.RIGHT), (1 - y, Side.BOTTOM), (x, Side.LEFT))
    return Port(side, y if side % 2 else x)
