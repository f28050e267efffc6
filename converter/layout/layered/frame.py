"""The layered layout always flows down. A frame maps that onto one of the four directions."""

from typing import Final, NamedTuple

from converter.geometry import Point, Side
from converter.layout.model import Size
from formats.diagram import Direction


class Frame(NamedTuple):
    """The real side for each side of a drawing that flows down."""

    start: Side
    end: Side
    low: Side  # where x is least
    high: Side
    is_sideways: bool
    is_backwards: bool

    def turn(self, size: Size) -> Size:
        """A real size as breadth and depth, or the other way round."""
        return Size(size.height, size.width) if self.is_sideways else size

    def to_real(self, x: float, y: float, depth: float) -> Point:
        along = depth - y if self.is_backwards else y
        return Point(along, x) if self.is_sideways else Point(x, along)


FRAMES: Final = {
    Direction.DOWN: Frame(Side.TOP, Side.BOTTOM, Side.LEFT, Side.RIGHT, False, False),
    Direction.UP: Frame(Side.BOTTOM, Side.TOP, Side.LEFT, Side.RIGHT, False, True),
    Direction.RIGHT: Frame(Side.LEFT, Side.RIGHT, Side.TOP, Side.BOTTOM, True, False),
    Direction.LEFT: Frame(Side.RIGHT, Side.LEFT, Side.TOP, Side.BOTTOM, True, True),
}
