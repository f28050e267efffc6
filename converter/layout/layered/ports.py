"""Spreads the ports of each face evenly, around those that can make their step straight."""

from itertools import pairwise
from math import ceil, floor
from typing import Final

from converter.geometry import Side
from converter.layout.layered.frame import Frame
from converter.layout.layered.graph import LOW_FLANK, Item, Kind, Layer, Step
from converter.layout.layered.sizes import corner_px, port_span, spread
from converter.layout.model import LINE_GAP_PX

FAR_PX: Final = 1 << 28  # where flanks are taken to lie
_LEAST_JOG_PX: Final = 24  # a smaller one looks worse than a port off its middle
_LEAST_GAP_PX: Final = 8
_LONE_PORT_PLAY: Final = 0.3  # the share of its face that a lone port may move from the middle


class _Face:
    """The side of an item that looks into a channel. A line's is a single point."""

    def __init__(self, item: Item, gates: list[Item | None], frame: Frame, side: Side) -> None:
        self.has_tips = item.box is not None and item.box.outline.has_tips
        self.gap_px = item.end_room(side).gap_px
        self.is_firm = len(gates) == 1 and not (item.inner or item.is_bar)  # a lone port is in the middle
        self.pins: list[int | None] = [item.x]
        self.wishes = [item.x]
        self.start = self.stop = float(item.x)
        self.lowest = self.highest = item.x
        if not item.box:
            return
        half = frame.turn(item.size).width // 2
        start, stop = port_span(item, side)
        self.start, self.stop = item.x + start, item.x + stop
        self.wishes = spread(self.start, self.stop, len(gates), self.gap_px)
        self.pins = [item.x - half + gate.offset if gate else None for gate in gates]
        if self.is_firm:
            play = 0 if self.has_tips else int(_LONE_PORT_PLAY * (stop - start))
            self.lowest, self.highest = self.wishes[0] - play, self.wishes[0] + play
        else:
            self.lowest = min(max(ceil(self.start), item.x - half + corner_px(self.gap_px)), self.wishes[0])
            self.highest = max(min(floor(self.stop), item.x + half - corner_px(self.gap_px)), self.wishes[-1])

    def accepts(self, at: int, x: int) -> bool:
        """Whether port `at` can be at x and leave room for the others."""
        pins = self.pins
        if pins[at] is not None:
            return pins[at] == x
        before = next((other for other in range(at - 1, -1, -1) if pins[other] is not None), -1)
        after = next((other for other in range(at + 1, len(pins)) if pins[other] is not None), len(pins))
        low, high = self._bounds(before, after)
        return low + (at - before) * self.gap_px <= x <= high - (after - at) * self.gap_px

    def _bounds(self, before: int, after: int) -> tuple[int, int]:
        """The pins at these two places, or where one just beyond the face would be."""
        low = self.pins[before] if before >= 0 else None
        high = self.pins[after] if after < len(self.pins) else None
        return (
            self.lowest - self.gap_px if low is None else low,
            self.highest + self.gap_px if high is None else high,
        )

    def ports(self) -> list[int]:
        pinned = [at for at, pin in enumerate(self.pins) if pin is not None]
        if not pinned:
            return self.wishes
        ports: list[int] = []
        for before, after in zip([-1, *pinned], [*pinned, len(self.pins)], strict=True):
            low, high = self._bounds(before, after)
            if count := after - before - 1:
                start = min(self.start, high - (count + 1) * self.gap_px) if before < 0 else low
                stop = max(self.stop, low + (count + 1) * self.gap_px) if after == len(self.pins) else high
                ports += [round(start + (stop - start) * (at + 1) / (count + 1)) for at in range(count)]
            ports += [high] * (after < len(self.pins))
        return self._uncrowded(ports) if len(pinned) < len(ports) else ports

    def _uncrowded(self, ports: list[int]) -> list[int]:
        """A container's gates may leave no room between them; other ports then take a free place nearby."""
        if (
            self.lowest <= ports[0]
            and ports[-1] <= self.highest
            and all(b - a >= _LEAST_GAP_PX for a, b in pairwise(ports))
        ):
            return ports
        taken = [pin for pin in self.pins if pin is not None]
        for at, pin in enumerate(self.pins):
            if pin is None:
                places = range(self.lowest, self.highest + 1, 2)
                ports[at] = min(
                    places,
                    key=lambda x: (-min(self.gap_px, *(abs(x - t) for t in taken)), abs(x - ports[at])),
                )
                taken.append(ports[at])
        return ports


def assign_ports(upper: Layer, lower: Layer, frame: Frame) -> list[Step]:
    """Give each step of the channel between two layers the x of both its ends, and return them all."""
    tops: dict[Step, tuple[_Face, int]] = {}
    lines: list[Step] = []  # which have no choice, and in a large drawing are most of the steps
    bottoms: dict[Step, tuple[_Face, int]] = {}
    top_faces, bottom_faces = [], []
    for item in upper:
        if item.downs and not item.box and item.downs[0].lower.kind is Kind.LINE:
            step = item.downs[0]
            step.top_x, step.bottom_x = item.x, step.lower.x
            lines.append(step)
        elif item.downs:
            face = _Face(item, [step.upper_gate for step in item.downs], frame, frame.end)
            top_faces.append((face, item.downs))
            tops.update((step, (face, at)) for at, step in enumerate(item.downs))
    for item in lower:
        if item.ups and (item.kind is not Kind.LINE or item.ups[0].upper.box):
            face = _Face(item, [step.lower_gate for step in item.ups], frame, frame.start)
            bottom_faces.append((face, item.ups))
            bottoms.update((step, (face, at)) for at, step in enumerate(item.ups))
    _straighten([(step, *tops[step], *bottoms[step]) for step in tops if step in bottoms])
    for face, steps in top_faces:
        for step, x in zip(steps, face.ports(), strict=True):
            step.top_x = x
    for face, steps in bottom_faces:
        for step, x in zip(steps, face.ports(), strict=True):
            step.bottom_x = x
    steps = list(tops | bottoms)
    for step in steps:
        if step.upper.kind is Kind.FLANK:
            step.top_x = _flank_x(step.upper)
        elif step.lower.kind is Kind.FLANK:
            step.bottom_x = _flank_x(step.lower)
    return steps + lines


def _flank_x(flank: Item) -> int:
    return (-FAR_PX if flank.band == LOW_FLANK else FAR_PX) + flank.pos * LINE_GAP_PX


def _straighten(ends: list[tuple[Step, _Face, int, _Face, int]]) -> None:
    """Pin both ports of a step to one x wherever they can be, those that move least first."""
    offers = []
    for number, (step, top, top_at, bottom, bottom_at) in enumerate(ends):
        if top.start <= bottom.stop and bottom.start <= top.stop:
            x = _meeting_point(step, top, top_at, bottom, bottom_at)
            moves = abs(x - top.wishes[top_at]), abs(x - bottom.wishes[bottom_at])
            is_lopsided = (top.is_firm and moves[0]) or (bottom.is_firm and moves[1])
            if not is_lopsided or sum(moves) < _LEAST_JOG_PX:
                offers.append((x != step.upper.x and x != step.lower.x, sum(moves), number, x))
    for _, _, number, x in sorted(offers):
        _, top, top_at, bottom, bottom_at = ends[number]
        if top.accepts(top_at, x) and bottom.accepts(bottom_at, x):
            top.pins[top_at] = bottom.pins[bottom_at] = x


def _meeting_point(step: Step, top: _Face, top_at: int, bottom: _Face, bottom_at: int) -> int:
    for pin in (top.pins[top_at], bottom.pins[bottom_at]):
        if pin is not None:
            return pin
    wish, other_wish = top.wishes[top_at], bottom.wishes[bottom_at]
    if step.upper.is_bar != step.lower.is_bar:
        x = other_wish if step.upper.is_bar else wish
    elif top.is_firm != bottom.is_firm:
        x = wish if top.is_firm else other_wish
    elif step.upper.x == step.lower.x and sum(other.lower is step.lower for other in step.upper.downs) == 1:
        x = step.upper.x
    else:
        x = (wish + other_wish) // 2
    return min(max(x, top.lowest, bottom.lowest), top.highest, bottom.highest)
