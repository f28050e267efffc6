"""What layout must know beyond the cells of a page."""

from dataclasses import dataclass, field, replace
from typing import Final

from converter.geometry import Point
from formats.diagram import Arrangement, Direction

_REPAIR_ROOM_PX: Final = 20


@dataclass(slots=True, kw_only=True)
class Constraints:
    """All keys are cell ids."""

    direction: Direction = Direction.DOWN
    arrangement: Arrangement = Arrangement.LAYERED
    node_gap_px: int = 40
    rank_gap_px: int = 40
    directions: dict[str, Direction] = field(default_factory=dict)  # containers with their own
    min_ranks: dict[str, int] = field(default_factory=dict)  # edges that span more than one rank
    same_rows: list[tuple[str, ...]] = field(default_factory=list)
    pinned: set[str] = field(default_factory=set)  # vertices that stay where their geometry says
    sized: set[str] = field(default_factory=set)  # vertices whose size was chosen, and only grows if it must
    previous: dict[str, Point] = field(default_factory=dict)  # absolute centres in an earlier drawing
    seed: int = 0

    def loosened(self, repair_round: int) -> "Constraints":
        """For another try at a drawing that has defects: other choices, and more room."""
        more_px = repair_round * _REPAIR_ROOM_PX
        return replace(
            self,
            seed=repair_round,
            node_gap_px=self.node_gap_px + more_px,
            rank_gap_px=self.rank_gap_px + more_px,
        )
