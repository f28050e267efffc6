"""Lets strands meet a node at its sides: at a decision's tips, and to pass the main path or run back."""

from typing import Final

from converter.geometry import Side
from converter.layout.layered.frame import Frame
from converter.layout.layered.graph import Item, Kind, Layer, Part, Step, number
from converter.layout.model import CLEARANCE_PX

_MOST_ELBOWS_ON_A_SIDE: Final = 3


def use_sides(part: Part) -> None:
    """Requires: faces are sorted. Ensures: no crossing is added, as only a face's outermost steps move."""
    frame, satellites = part.level.frame, part.level.satellites
    taken = {satellites[item] for item in part.items if item in satellites}
    for layer in part.layers:
        widened: list[Item] = []
        for item in layer:
            if item.kind is Kind.NODE and (item.ups or item.downs) and not item.is_bar:
                _Node(item, frame, taken).use_sides(item is layer[0], item is layer[-1])
            if item.elbows:
                elbows = [elbow for elbow in item.elbows if elbow.kind is Kind.ELBOW]
                widened += [elbow for elbow in elbows if elbow.side is frame.low]
                widened.append(item)
                widened += [elbow for elbow in reversed(elbows) if elbow.side is frame.high]
            else:
                widened.append(item)
        layer[:] = widened
    for layer in part.layers:
        number(layer)


def reach_out(layer: Layer) -> None:
    """Where nothing is in the way, an elbow moves out to its strand, even into another lane."""
    for pos, elbow in enumerate(layer):
        if elbow.kind is Kind.ELBOW and elbow.host:
            step = (elbow.ups or elbow.downs)[0]
            far = step.upper if elbow.ups else step.lower
            outward = 1 if elbow.x > elbow.host.x else -1
            if far.inner or (far.x - elbow.x) * outward <= 0:
                continue
            other = layer[pos + outward] if 0 <= pos + outward < len(layer) else None
            if (
                not other
                or (other.x - far.x) * outward
                >= (other.before if outward > 0 else other.after) + CLEARANCE_PX
            ):
                elbow.x = far.x


def _has_tips(item: Item) -> bool:
    return item.box is not None and item.box.outline.has_tips


def _runs_back(step: Step, item: Item) -> bool:
    """A short way back looks best straight, beside the way there, unless it can end at a decision's tip."""
    strand = step.strand
    if not strand.is_reversed or len(strand.steps) > 1:
        return strand.is_reversed
    if item is strand.upper:
        return strand.lower.kind is Kind.NODE and (_has_tips(item) or _has_tips(strand.lower))
    return step.upper.kind is Kind.ELBOW or (strand.upper.kind is Kind.NODE and _has_tips(item))


class _Node:
    def __init__(self, item: Item, frame: Frame, taken: set[tuple[Item, bool]]) -> None:
        """`taken` has the nodes with a satellite, and whether it is on their high side."""
        self.item = item
        self.has_tips = _has_tips(item)
        self.ends = ((frame.low, 0), (frame.high, -1))
        room = 1 if self.has_tips else _MOST_ELBOWS_ON_A_SIDE
        self.room = {frame.low: room, frame.high: 0 if item.loop_px else room}
        self.room |= {side: 0 for side in self.room if (item, side is frame.high) in taken}

    def use_sides(self, is_first: bool, is_last: bool) -> None:
        item = self.item
        for (side, end), is_outermost in zip(self.ends, (is_first, is_last), strict=True):
            if is_outermost and self.room[side]:
                self._meet_flanks(side, end)
        if len(item.ups) < 2 and len(item.downs) < 2:
            return
        for face in (item.ups, item.downs):
            for side, end in self.ends:
                while len(face) > 1 and _runs_back(face[end], item) and self._turn(face, side, end):
                    pass
        for face in (item.downs, item.ups):
            if self.has_tips:
                self._spread_over_tips(face)
            else:
                self._bypass(face)

    def _meet_flanks(self, side: Side, end: int) -> None:
        """Nothing stands between the outermost node and the border, so these strands can be straight."""
        for face in (self.item.ups, self.item.downs):
            while face and (self.room[side] or not self.has_tips):
                flank = face[end].upper if face is self.item.ups else face[end].lower
                if flank.kind is not Kind.FLANK or flank.side is not side:
                    break
                face.pop(end).strand.steps = []
                flank.host = self.item
                self.item.elbows += (flank,)
                self.room[side] = 0

    def _leads(self, face: list[Step], step: Step) -> bool:
        return step.strand.leads_down if face is self.item.downs else step.strand.leads_up

    def _spread_over_tips(self, face: list[Step]) -> None:
        has_main = any(self._leads(face, step) for step in face)
        is_even_fork = len(face) == 2 and not has_main and all(self.room.values())
        for side, end in self.ends:
            if face and (len(face) > 1 or is_even_fork) and not self._leads(face, face[end]):
                self._turn(face, side, end)

    def _bypass(self, face: list[Step]) -> None:
        if any(len(step.strand.steps) == 1 and self._leads(face, step) for step in face):
            for side, end in self.ends:
                while len(face[end].strand.steps) > 1 and self._turn(face, side, end):
                    pass

    def _turn(self, face: list[Step], side: Side, end: int) -> bool:
        """Move the face's outermost step to an elbow beside the node, if that side has room."""
        item, step = self.item, face[end]
        if not self.room[side] or Kind.FLANK in (step.upper.kind, step.lower.kind):
            return False
        self.room[side] -= 1
        face.pop(end)
        elbow = Item(Kind.ELBOW, item.index, item.band)
        elbow.rank, elbow.host, elbow.side = item.rank, item, side
        if face is item.downs:
            step.upper = elbow
            elbow.downs.append(step)
        else:
            step.lower = elbow
            elbow.ups.append(step)
        item.elbows += (elbow,)
        return True
