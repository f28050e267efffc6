"""The drawing as it grows, in the coordinates of the page."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

from converter.compose.cells import node_id
from converter.compose.colouring import seen_colour
from converter.compose.sequence.nudges import Nudges
from converter.compose.sequence.sizes import Head, Sizes
from converter.geometry import Rect
from formats.drawio.document import Page, Point, Style


@dataclass(slots=True)
class Sheet:
    page: Page
    sizes: Sizes
    nudges: Nudges
    heads: dict[str, Head]  # by participant, as are the next three
    xs: dict[str, float]  # from left to right
    grounds: dict[str, str]  # the colour behind the line
    tops: dict[str, float] = field(default_factory=dict)
    rects: dict[str, Rect] = field(default_factory=dict)  # by cell id, as are the routes
    routes: dict[str, list[Point]] = field(default_factory=dict)  # with both ends
    bands: list[Style] = field(default_factory=list)  # those that are open, from the outside in
    _lines: list[tuple[float, str]] = field(init=False)

    def __post_init__(self) -> None:
        self._lines = [(x, name) for name, x in self.xs.items()]

    def lines_within(self, left: float, right: float) -> range:
        """The numbers of the lifelines from `left` to `right`."""
        first = bisect_left(self._lines, left, key=_x_of)
        return range(first, bisect_right(self._lines, right, key=_x_of))

    def line_x(self, number: int) -> float:
        return self._lines[number][0]

    def restyle(self, cell_id: str, **keys: object) -> None:
        if cell := self.page.cells.get(cell_id):
            cell.style |= {
                key: f"{value:g}" if isinstance(value, float) else str(value) for key, value in keys.items()
            }

    def shield(self, cell_id: str, left: float, right: float) -> None:
        """Give a label the colour that is behind it, if lifelines would strike through it."""
        if lines := self.lines_within(left - 8, right + 8):
            colour = self.grounds[self._lines[lines[len(lines) // 2]][1]]
            for band in self.bands:
                colour = seen_colour(band, "fillColor", colour)
            self.restyle(cell_id, labelBackgroundColor=colour)

    def carried_x(self, saved_x: float, name: str) -> float:
        """As far from a participant's line as it was on the saved page."""
        lifeline = self.nudges.saved_rect(node_id(name))
        return saved_x + (self.xs[name] - lifeline.centre.x if lifeline else 0)

    def put(self, cell_id: str, given: Rect, name: str | None, *, stretches: bool = True) -> Rect:
        """Place a vertex that belongs to a participant, as far from `given` as a person moved it."""
        nudges, (x, y, width, height) = self.nudges, given
        nudges.give(cell_id, y, height)
        if saved := nudges.dragged(cell_id):
            x, y = saved.x if name is None else self.carried_x(saved.x, name), y + nudges.drop_px(cell_id)
        if stretches and (saved := nudges.resized(cell_id)):
            width, height = max(width, saved.width), max(1, height + nudges.stretch_px(cell_id))
        rect = self.rects[cell_id] = Rect(x, y, width, height)
        return rect


def _x_of(line: tuple[float, str]) -> float:
    return line[0]
