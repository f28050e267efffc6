"""What layout must know beyond the cells of a page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Final, Protocol

from formats.diagram import Arrangement, Direction
from formats.drawio.document import Page

if TYPE_CHECKING:
    from formats.plans import Plan

_REPAIR_ROOM_PX: Final = 20


class Script(Protocol):
    """The order of a diagram that is no graph, which gives its cells their places in graph layout's stead."""

    @property
    def steps(self) -> Mapping[str, tuple[str, ...]]:
        """The cells that only their place in a row of others tells apart, each with the nodes it concerns."""

    def fingerprint(self) -> str:
        """All that bears on the drawing and is not in the cells."""

    def place(self, page: Page, constraints: "Constraints") -> None:
        """Size and place the cells, around what a person arranged."""


@dataclass(slots=True, kw_only=True)
class Constraints:
    """All keys are cell ids."""

    direction: Direction = Direction.DOWN
    arrangement: Arrangement = Arrangement.LAYERED
    node_gap_px: int = 40
    rank_gap_px: int = 40
    parallel_gap_px: int = 0  # at least, between the ends of edges that join the same two boxes
    directions: dict[str, Direction] = field(default_factory=dict)  # containers with their own
    edge_order: dict[str, int] = field(default_factory=dict)  # as in the source, which the page does not keep
    lanes: list[str] = field(default_factory=list)  # in their order
    same_rows: list[tuple[str, ...]] = field(default_factory=list)
    plan: "Plan | None" = None
    pinned: set[str] = field(default_factory=set)  # vertices that stay where their geometry says
    sized: set[str] = field(default_factory=set)  # vertices whose size the source chose; it may still grow
    resized: set[str] = field(default_factory=set)  # vertices sized by hand; only containers still grow
    folded: set[str] = field(default_factory=set)  # containers that the source folds
    untouched: set[str] = field(default_factory=set)  # edges bent or added by hand, which stay as they are
    earlier: Page | None = None  # the page as it was last saved, with today's ids, to stay close to
    is_arranged: bool = False  # a person moved, resized, regrouped, bent or added something on it
    seed: int = 0
    script: Script | None = None

    def fingerprint(self) -> str:
        """If this has changed, the source asks for another layout and the earlier one is no guide."""
        if self.script:
            return "scripted"
        asked = (self.direction.value, self.arrangement.value, self.node_gap_px, self.rank_gap_px)
        if self.plan:
            return repr((*asked, self.plan))
        return repr(
            (
                *asked,
                *filter(None, [self.parallel_gap_px]),
                self.lanes,
                sorted(self.same_rows),
                sorted((k, v.value) for k, v in self.directions.items()),
            )
        )

    def loosened(self, repair_round: int) -> "Constraints":
        """For another try at a drawing that has defects: other choices, and more room."""
        more_px = repair_round * _REPAIR_ROOM_PX
        return replace(
            self,
            seed=repair_round,
            node_gap_px=self.node_gap_px + more_px,
            rank_gap_px=self.rank_gap_px + more_px,
        )
