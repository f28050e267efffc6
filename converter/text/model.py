"""Fonts, and text once it is laid out. All lengths are pixels."""

from typing import NamedTuple


class Font(NamedTuple):
    """How a stretch of text looks. Colours and links are as written: whoever draws them must vet them."""

    size: float = 12
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strike: bool = False
    family: str = "Helvetica"
    colour: str | None = None  # None is the label's own colour
    background: str | None = None
    link: str | None = None
    rise: float = 0  # above the baseline, for superscripts; negative for subscripts


class Run(NamedTuple):
    text: str
    font: Font
    width: float


class Line(NamedTuple):
    runs: tuple[Run, ...]
    width: float  # of the runs, without the indent
    baseline: float  # from the top of the block
    indent: float = 0
    align: str | None = None  # left, center or right, where the markup overrules the label
    marker: str = ""  # a list item's bullet or number, which hangs left of the runs
    is_rule: bool = False  # a horizontal line across the label, at `baseline`
    outdent: float = 0  # kept free at the right of the block

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


class Panel(NamedTuple):
    """The background and border of a block or a table's cell, measured from the text's corner."""

    x: float
    y: float
    width: float
    height: float
    background: str | None = None
    border: str | None = None
    border_px: float = 0


class TextBlock(NamedTuple):
    width: float  # of the widest line, with its indent
    height: float
    lines: tuple[Line, ...]
    widest_word: float  # wrapping any narrower than this makes the text overflow
    approximated: tuple[str, ...] = ()  # tags, such as `img`, that a browser shows otherwise
    panels: tuple[Panel, ...] = ()  # in paint order

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)
