"""HTML tables in labels: which slot each cell takes, and how a browser shares out width and height."""

from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Final

from converter.text.css import Box, Frame, size_px
from converter.text.flow import Flow, Table, TableCell
from converter.text.model import Line, Panel, TextBlock

_MAX_COLUMNS: Final = 200
_SPACING_PX: Final = 2
_PADDING_PX: Final = 1
_BORDER: Final = "#555555"  # between the light and the dark side of a browser's bevel
_SHARES: Final[dict[str | None, float]] = {"top": 0, "baseline": 0, "left": 0, "bottom": 1, "right": 1}

Widths = tuple[float, float]  # wrapped as far as it goes, and not wrapped at all


class TableReader:
    def __init__(
        self, frame: Frame, box: Box, gap_above: float, css: Mapping[str, str], attributes: Mapping[str, str]
    ) -> None:
        ruled_px = _count(attributes["border"] or "1", 0) if "border" in attributes else 0
        if ruled_px and not frame.border:
            frame = frame._replace(left=ruled_px, top=ruled_px, right=ruled_px, bottom=ruled_px)
            frame = frame._replace(border=_BORDER, border_px=ruled_px)
        padding_px = _count(attributes.get("cellpadding", ""), _PADDING_PX)
        self.cell_css = {f"padding-{side}": f"{padding_px}px" for side in ("left", "top", "right", "bottom")}
        if ruled_px:
            self.cell_css["border"] = f"1px solid {_BORDER}"
        written_px = size_px(css.get("border-spacing", ""), None)
        spacing_px = _SPACING_PX if written_px is None else abs(written_px)
        if css.get("border-collapse") == "collapse":
            spacing_px = -1 if ruled_px else 0
        share = _SHARES.get(attributes.get("align", "left").lower(), 0.5)
        self.table = Table(frame, box, gap_above, spacing_px, share)
        self.row_css: dict[str, str] = {}
        self._column = 0
        self._free_from_row: dict[int, int] = {}  # by column

    def start_row(self, css: Mapping[str, str]) -> None:
        self.table.row_heights.append(css.get("height", ""))
        self.row_css = {
            key: css[key] for key in ("background", "background-color", "vertical-align") if key in css
        }
        self._column = 0

    def start_cell(self, frame: Frame, css: Mapping[str, str], attributes: Mapping[str, str]) -> Flow:
        if not self.table.row_heights or self._column >= _MAX_COLUMNS:
            self.start_row({})
        row = len(self.table.row_heights) - 1
        while self._free_from_row.get(self._column, 0) > row:
            self._column += 1
        rows, columns = (max(_count(attributes.get(key, ""), 1), 1) for key in ("rowspan", "colspan"))
        share = _SHARES.get(css.get("vertical-align"), 0.5)
        cell = TableCell(Flow(), frame, row, self._column, rows, columns, share)
        self.table.cells.append(cell)
        self._column += columns
        self._free_from_row |= dict.fromkeys(range(cell.column, self._column), row + rows)
        return cell.flow


def table_widths(table: Table, widths_of: Callable[[Flow], Widths]) -> Widths:
    columns = _column_widths(table, widths_of)
    around = table.frame.left + table.frame.right + table.spacing_px * (len(columns) + 1)
    least, most = (around + sum(column[end] for column in columns) for end in (0, 1))
    if (fixed := size_px(table.frame.width, None)) is not None:
        return max(least, fixed), max(least, fixed)
    return least, most


def set_table(
    table: Table,
    room: tuple[float, float | None],
    widths_of: Callable[[Flow], Widths],
    set_flow: Callable[[Flow, float], TextBlock],
) -> TextBlock:
    """`room` is a width and, if it is known, a height. The result is as wide as the table."""
    frame, gap = table.frame, table.spacing_px
    least, most = table_widths(table, widths_of)
    width = max(least, size_px(frame.width, room[0]) or min(most, room[0]))
    columns = _column_widths(table, widths_of)
    widths = _shared_widths(table, columns, width - least + sum(low for low, _ in columns))
    lefts = list(accumulate((each + gap for each in widths), initial=frame.left + gap))
    heights = [size_px(written, None) or 0 for written in table.row_heights]
    placed = []
    for cell in sorted(table.cells, key=lambda cell: cell.rows):
        own = cell.frame
        cell_width = lefts[cell.column + cell.columns] - lefts[cell.column] - gap
        block = set_flow(cell.flow, max(cell_width - own.left - own.right, 0))
        needed = max(block.height, size_px(own.height, None) or 0) + own.top + own.bottom
        _stretch(heights, cell.row, cell.rows, needed, gap)
        placed.append((cell, cell_width, block))
    around = frame.top + frame.bottom + 2 * gap
    _stretch(heights, 0, len(heights), (size_px(frame.height, room[1]) or 0) - around, gap)
    tops = list(accumulate((each + gap for each in heights), initial=frame.top + gap))
    height = max(tops[-1] + frame.bottom, 0)
    lines: list[Line] = []
    panels = panels_of(frame, 0, 0, width, height)
    for cell, cell_width, block in sorted(placed, key=lambda entry: (entry[0].row, entry[0].column)):
        own, x, y = cell.frame, lefts[cell.column], tops[cell.row]
        cell_height = tops[min(cell.row + cell.rows, len(heights))] - y - gap
        panels += panels_of(own, x, y, cell_width, cell_height)
        y += own.top + (cell_height - own.top - own.bottom - block.height) * cell.share_above
        block = moved(block, x + own.left, y, width - x - cell_width + own.right)
        lines += block.lines
        panels += block.panels
    return TextBlock(width, height, tuple(lines), least, panels=tuple(panels))


def moved(block: TextBlock, left: float, top: float, right: float) -> TextBlock:
    """The lines and panels of a block within a larger one, with this much room on three sides."""
    return block._replace(
        lines=tuple(
            line._replace(
                baseline=line.baseline + top, indent=line.indent + left, outdent=line.outdent + right
            )
            for line in block.lines
        ),
        panels=tuple(panel._replace(x=panel.x + left, y=panel.y + top) for panel in block.panels),
    )


def panels_of(frame: Frame, x: float, y: float, width: float, height: float) -> list[Panel]:
    """One, if the frame shows."""
    if not (frame.background or frame.border_px):
        return []
    return [Panel(x, y, max(width, 0), max(height, 0), frame.background, frame.border, frame.border_px)]


def _column_widths(table: Table, widths_of: Callable[[Flow], Widths]) -> list[Widths]:
    if table.column_widths is None:
        count = max((cell.column + cell.columns for cell in table.cells), default=0)
        lows, highs = [0.0] * count, [0.0] * count
        for cell in sorted(table.cells, key=lambda cell: cell.columns):
            low, high = widths_of(cell.flow)
            high = max(low, size_px(cell.frame.width, None) or high)
            for sizes, needed in ((lows, low), (highs, high)):
                needed += cell.frame.left + cell.frame.right
                _stretch(sizes, cell.column, cell.columns, needed, table.spacing_px)
        table.column_widths = [(low, max(low, high)) for low, high in zip(lows, highs, strict=True)]
    return table.column_widths


def _shared_widths(table: Table, columns: list[Widths], total: float) -> list[float]:
    """Each column gets its least, then what it needs not to wrap, then its share of what is left."""
    asked = {
        cell.column: width
        for cell in table.cells
        if cell.columns == 1 and (width := size_px(cell.frame.width, total)) is not None
    }
    lows = [low for low, _ in columns]
    highs = [max(low, asked.get(n, high)) for n, (low, high) in enumerate(columns)]
    if total < sum(highs):
        share = max(total - sum(lows), 0) / (sum(highs) - sum(lows) or 1)
        return [low + (high - low) * share for low, high in zip(lows, highs, strict=True)]
    weights = [0 if n in asked and len(asked) < len(highs) else high for n, high in enumerate(highs)]
    share = (total - sum(highs)) / (sum(weights) or 1)
    return [high + weight * share for high, weight in zip(highs, weights, strict=True)]


def _stretch(sizes: list[float], first: int, count: int, needed: float, gap: float) -> None:
    """Grow a run of rows or columns in proportion, until with its gaps it is as long as `needed`."""
    run = sizes[first : first + count]
    total = sum(run)
    if (missing := needed - total - gap * (len(run) - 1)) > 0:
        sizes[first : first + count] = [
            size + missing * (size / total if total else 1 / len(run)) for size in run
        ]


def _count(written: str, default: int) -> int:
    digits = written.strip().removesuffix("px")
    return min(int(digits), _MAX_COLUMNS) if digits.isdecimal() and len(digits) < 10 else default
