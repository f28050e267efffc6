"""Where a link may meet each of its boxes, and how well each place looks."""

from math import ceil, floor
from typing import Final, NamedTuple

from converter.geometry import Point, Side
from converter.layout.model import LINE_GAP_PX, Link
from converter.layout.routing.footing import firm_span
from converter.layout.routing.scene import Scene, header_size
from formats.diagram import Arrangement, Direction

_CORNER_PX: Final = 8
_TIP_SPAN: Final = (0.28, 0.72)  # further out, lines from neighbouring sides would meet on a diamond

# What a port costs, as a length in pixels.
_OFF_MIDDLE_PX: Final = 50  # at the very end of a side
_OFF_TIP_PX: Final = 70
_LONG_WAY_PX: Final = 25  # at most, for a side far from the middle: leaving there only seems shorter
_CAPTION_PX: Final = 130
_LEAVING_PX: Final = (0, 20, 60, 20)  # by quarter turns from the side that faces with the flow
_ARRIVING_PX: Final = (60, 35, 0, 35)

DOWNSTREAM_SIDE: Final = {
    Direction.DOWN: Side.BOTTOM,
    Direction.RIGHT: Side.RIGHT,
    Direction.UP: Side.TOP,
    Direction.LEFT: Side.LEFT,
}
_SIDES: Final = tuple(Side)


class Berth(NamedTuple):
    """The stretch of one side that a link may use."""

    side: Side
    border: float  # the side's own coordinate
    low: float
    middle: float
    high: float
    has_tip: bool  # or a fixed port: either way, the middle is much the best place
    cost_px: int

    @property
    def axis(self) -> int:
        """The axis that lines leave along."""
        return 1 - self.side % 2

    def point(self, at: float) -> Point:
        return Point(self.border, at) if self.side % 2 else Point(at, self.border)

    def cost_at(self, at: float) -> int:
        if at == self.middle:
            return self.cost_px
        share = min(1.0, abs(at - self.middle) / ((self.high - self.low) / 2 + 2 * _CORNER_PX))
        return self.cost_px + 4 + int(_OFF_MIDDLE_PX * share * share) + (_OFF_TIP_PX if self.has_tip else 0)


def berths(scene: Scene, link: Link, *, at_source: bool, is_loose: bool = False) -> list[Berth]:
    """A fixed port is one point. It widens to its side if `is_loose`, or a little if other links share it."""
    key, other = (link.source, link.target) if at_source else (link.target, link.source)
    port = link.source_port if at_source else link.target_port
    box, rect = scene.problem.boxes[key], scene.drawing.rects[key]
    left, top, right, bottom = scene.areas[key]
    holds_other = key in scene.lineages[other]
    downstream = _downstream_side(scene, link)
    flow_costs = _LEAVING_PX if at_source else _ARRIVING_PX
    found = []
    for side in (port.side,) if port else _SIDES:
        start, length = (rect.y, rect.height) if side % 2 else (rect.x, rect.width)
        middle = start + floor(length * (port.fraction if port else sum(box.outline.spans[side]) / 2))
        first, last = firm_span(box.outline, side, rect.width, rect.height)
        if box.outline.has_tips:
            first, last = max(first, _TIP_SPAN[0]), min(last, _TIP_SPAN[1])
        header_px = header_size(scene.problem, box)[side % 2]
        low = min(middle, start + max(ceil(length * first), _CORNER_PX + header_px))
        high = max(middle, start + min(floor(length * last), length - _CORNER_PX))
        if downstream is None:
            cost_px = min(_LONG_WAY_PX, max(0, int(rect.width + rect.height - 2 * length) // 2))
        else:
            cost_px = 0 if port else flow_costs[(side - downstream) % 4]
        if port and not is_loose:
            spread_px = LINE_GAP_PX * (scene.port_users[key, port] - 1)
            low, high = max(low, middle - spread_px), min(high, middle + spread_px)
        elif box.margins[side] > box.margins[side - 2] or (holds_other and side == Side.TOP):
            cost_px += _CAPTION_PX
        border = (top, right, bottom, left)[side]
        found.append(Berth(side, border, low, middle, high, box.outline.has_tips or bool(port), cost_px))
    return found


def _downstream_side(scene: Scene, link: Link) -> Side | None:
    """The side that faces with the flow, if there is a flow and the link goes with it."""
    problem = scene.problem
    if problem.arrangement in (Arrangement.CIRCLE, Arrangement.FORCE):
        return None
    shared = (key for key in scene.lineages[link.source][1:] if key in scene.lineages[link.target])
    direction = next(filter(None, (problem.boxes[key].direction for key in shared)), problem.direction)
    side = DOWNSTREAM_SIDE[direction]
    axis = 1 - side % 2
    first, second = scene.areas[link.source], scene.areas[link.target]
    if side in (Side.TOP, Side.LEFT):
        first, second = second, first
    return side if first[axis + 2] < second[axis] else None
