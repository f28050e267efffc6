"""What a cell is drawn amid."""

from typing import NamedTuple

from converter.compose.themes import Theme
from formats.diagram import Direction, Graph


class Setting(NamedTuple):
    """The inside of a container, or the page itself."""

    graph: Graph
    theme: Theme
    cell_id: str  # of the container or layer
    direction: Direction
    colour: str  # `#rrggbb`, as it shows behind the content
    depth: int = 0

    @property
    def flows_sideways(self) -> bool:
        return self.direction in (Direction.RIGHT, Direction.LEFT)
