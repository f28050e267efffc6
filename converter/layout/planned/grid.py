"""Sets boxes in the author's rows and columns. A grid's columns are equally wide; its gaps suit the links."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import Final

from converter.geometry import Rect, even
from converter.layout.model import CONTAINER_PADDING_PX, LINE_GAP_PX, Box, Link, Problem, Size
from converter.layout.planned.family import Family, Rects, title_bar_px
from formats.plans import Grid, Slot, Table

_LEAST_GAP_PX: Final = 20
_EMPTY_CELL: Final = Size(40, 30)
_CHANNEL_PX: Final = 28  # beside the lines that run along a gap, both sides together
_LABEL_LEGS_PX: Final = 40  # of line that shows before and after a label
_WIDEST_CHANNEL_PX: Final = 400
_ROWS_LOOKED_THROUGH: Final = 12  # a longer link is taken to be blocked
_X, _Y = 0, 1


class _Frame:
    """One grid, while it is measured. Gap n lies before column or row n; the outer two are its padding."""

    def __init__(self, table: Table, members: Sequence[str]) -> None:
        present = set(members)
        self.slots = {slot.node: slot for slot in table.slots if slot.node in present}
        rows = table.rows
        for key in members:
            if key not in self.slots:
                self.slots[key] = Slot(key, rows, 0)
                rows += 1
        self.counts = (table.columns, max(rows, 1))
        self.rows: defaultdict[int, list[Slot]] = defaultdict(list)
        self.order: dict[str, int] = {}  # within its row
        for slot in self.slots.values():
            self.order[slot.node] = len(self.rows[slot.row])
            self.rows[slot.row].append(slot)
        self.has_links = False
        self.channels: tuple[Counter[int], Counter[int]] = Counter(), Counter()  # px of lines, by gap
        self.runs: tuple[list[tuple[int, int, int]], ...] = [], []  # first gap, last gap, px across them
        self.gaps: list[list[int]] = []
        self.lengths: list[list[int]] = []

    def reserve(self, link: Link, one: Slot, other: Slot) -> None:
        """Room for a link: a straight run if nothing stands between its ends, else a way along the gaps."""
        first, last = sorted((one, other), key=lambda slot: (slot.row, slot.column))
        width, height = link.label or (0, 0)
        if first.row == last.row and self.order[last.node] - self.order[first.node] == 1:
            self.runs[_X].append((first.column + first.span, last.column, width + _LABEL_LEGS_PX))
        elif first.row != last.row and self._is_open_below(first, last):
            self.runs[_Y].append((first.row + 1, last.row, height + _LABEL_LEGS_PX))
        else:
            for gap in {first.row + 1, max(last.row, first.row + 1)}:
                self.channels[_Y][gap] += LINE_GAP_PX + height
            if last.row > first.row + 1:
                self.channels[_X][last.column + last.span * (last.column <= first.column)] += LINE_GAP_PX

    def _is_open_below(self, upper: Slot, lower: Slot) -> bool:
        left = max(upper.column, lower.column)
        right = min(upper.column + upper.span, lower.column + lower.span)
        between = (slot for row in range(upper.row + 1, lower.row) for slot in self.rows.get(row, ()))
        return (
            left < right
            and lower.row - upper.row <= _ROWS_LOOKED_THROUGH
            and not any(slot.column < right and left < slot.column + slot.span for slot in between)
        )

    def measure(self, sizes: dict[str, Size], gap_px: int) -> Size:
        """Settle the gaps and the least columns and rows, and give the size of it all."""
        inner_px = max(_LEAST_GAP_PX, even(gap_px if self.has_links else gap_px / 2))
        outer_px = max(CONTAINER_PADDING_PX, inner_px - 10)
        for count, channels in zip(self.counts, self.channels, strict=True):
            gaps = [outer_px, *[inner_px] * (count - 1), outer_px]
            for gap, lines_px in channels.items():
                gaps[gap] = max(gaps[gap], even(min(_CHANNEL_PX + lines_px, _WIDEST_CHANNEL_PX)))
            self.gaps.append(gaps)
        shares = (
            (sizes[key].width - inner_px * (slot.span - 1)) / slot.span for key, slot in self.slots.items()
        )
        heights = [
            even(
                max((sizes[slot.node].height for slot in self.rows.get(row, ())), default=_EMPTY_CELL.height)
            )
            for row in range(self.counts[_Y])
        ]
        self.lengths = [[even(max([_EMPTY_CELL.width, *shares]))] * self.counts[_X], heights]
        for gaps, lengths, runs in zip(self.gaps, self.lengths, self.runs, strict=True):
            for first, last, needed_px in runs:
                free_px = sum(gaps[first : last + 1]) + sum(lengths[first:last])
                gaps[first] += max(0, even(needed_px - free_px))
        return Size(
            *(sum(gaps) + sum(lengths) for gaps, lengths in zip(self.gaps, self.lengths, strict=True))
        )

    def cells(self, area: Rect) -> Rects:
        """Columns and rows share what the area has to spare."""
        starts, stops = [], []
        for axis, (gaps, least) in enumerate(zip(self.gaps, self.lengths, strict=True)):
            spare_px = area[axis + 2] - sum(gaps) - sum(least)
            share_px = spare_px // (2 * len(least)) * 2
            origin = area[axis] + (spare_px - share_px * len(least)) // 2
            steps = (gap + length + share_px for gap, length in zip(gaps, least, strict=False))
            stops.append([origin + far for far in accumulate(steps)])
            starts.append([stop - length - share_px for stop, length in zip(stops[-1], least, strict=True)])
        cells = {}
        for key, row, column, span in self.slots.values():
            x, y = starts[_X][column], starts[_Y][row]
            cells[key] = Rect(x, y, stops[_X][column + span - 1] - x, stops[_Y][row] - y)
        return cells


def place_grid(problem: Problem, plan: Grid) -> Rects:
    """Boxes that have no slot in their container get a row each at its end, unless they are pinned."""
    tables = {table.container: table for table in plan.tables}
    homes = {(slot.node, table.container) for table in plan.tables for slot in table.slots}
    family = Family(problem, lambda box: box.pin is not None and (box.id, box.parent) not in homes)
    containers = [None, *(key for key in family.paths if problem.boxes[key].is_container)]
    frames = {key: _Frame(tables.get(key, Table(key, 0, 1, ())), family.members[key]) for key in containers}
    for link in problem.links:
        if link.is_visible:
            _reserve(problem, family, frames, link)

    degrees = Counter(end for link in problem.links for end in (link.source, link.target))
    sizes = {key: _least_size(problem.boxes[key], degrees[key]) for key in family.paths}
    for key in filter(None, reversed(containers)):
        width, height = frames[key].measure(sizes, problem.node_gap_px)
        height += title_bar_px(problem.boxes[key])
        sizes[key] = Size(max(sizes[key].width, width), max(sizes[key].height, height))
    whole = Rect(0, 0, *frames[None].measure(sizes, problem.node_gap_px))

    rects: Rects = {}
    for home, frame in frames.items():
        x, y, across, down = rects[home] if home else whole
        bar_px = title_bar_px(problem.boxes[home]) if home else 0
        for key, cell in frame.cells(Rect(x, y + bar_px, across, down - bar_px)).items():
            rects[key] = _in_cell(problem.boxes[key], sizes[key], cell, frame.slots[key].span)
    return rects


def _reserve(problem: Problem, family: Family, frames: dict[str | None, _Frame], link: Link) -> None:
    paths = [family.paths.get(end, ()) for end in (link.source, link.target)]
    pair = family.siblings_around(link.source, link.target)
    for path, outermost in zip(paths, pair or (link.source, link.target), strict=True):
        for key in path[path.index(outermost) :] if path else ():
            frames[problem.boxes[key].parent].has_links = True
    if pair:
        frame = frames[problem.boxes[pair[0]].parent]
        frame.reserve(link, *(frame.slots[key] for key in pair))
    elif link.source == link.target and paths[0]:
        frame = frames[problem.boxes[link.source].parent]
        slot = frame.slots[link.source]
        frame.channels[_X][slot.column + slot.span] += LINE_GAP_PX + (link.label.width if link.label else 0)


def _least_size(box: Box, link_count: int) -> Size:
    """With its caption, and with room for its ports."""
    _, _, width, height = box.with_margins(Rect(0, 0, *box.size))
    ports_px = LINE_GAP_PX * (link_count + 1) if box.is_stretchable else 0
    return Size(round(max(width, ports_px)), round(height))


def _in_cell(box: Box, least: Size, cell: Rect, span: int) -> Rect:
    """Boxes fill their cells. Circles, diamonds and arrows keep their form, and stand in the middle."""
    if box.is_stretchable:
        return cell
    width, height = least if box.is_container else box.size
    if span > 1 and box.outline.has_tips and not (box.outline.keeps_aspect or box.has_exact_size):
        width = round(cell.width)
    x, y = cell.x + (cell.width - width) // 2, cell.y + (cell.height - height) // 2
    top, right, bottom, left = box.margins
    return Rect(x + (left - right) // 2, y + (top - bottom) // 2, width, height)
