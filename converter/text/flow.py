"""A label as it is read: paragraphs, tables, and where framed blocks start and end."""

from dataclasses import dataclass, field

from converter.text.css import Box, Frame
from converter.text.model import Font


@dataclass(slots=True)
class Paragraph:
    """Text up to a forced break."""

    font: Font  # of the enclosing block; no line is lower than it
    spans: list[tuple[str, Font]] = field(default_factory=list)
    box: Box = field(default_factory=Box)
    gap_above: float = 0
    marker: str = ""
    is_rule: bool = False


@dataclass(slots=True)
class Boundary:
    """The top or the bottom of a block that has padding, a border, a background or a height."""

    frame: Frame
    box: Box
    gap_above: float
    is_top: bool


@dataclass(slots=True)
class TableCell:
    flow: "Flow"
    frame: Frame
    row: int
    column: int
    rows: int = 1
    columns: int = 1
    share_above: float = 0.5  # of the spare height


@dataclass(slots=True)
class Table:
    frame: Frame
    box: Box
    gap_above: float
    spacing_px: float  # between cells; negative where they share their borders
    share_before: float = 0  # of the spare width beside it
    cells: list[TableCell] = field(default_factory=list)
    row_heights: list[str] = field(default_factory=list)  # as written
    column_widths: list[tuple[float, float]] | None = None  # least and most, once measured


@dataclass(slots=True)
class Flow:
    blocks: list[Paragraph | Boundary | Table] = field(default_factory=list)
    gap_below: float = 0  # margins that meet collapse into the largest
    approximated: tuple[str, ...] = ()
