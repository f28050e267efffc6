"""Tells what was moved from what only went along: with its container, or with the whole drawing."""

from collections import Counter
from collections.abc import Mapping
from typing import Final

from converter.diff.changes import Sort
from converter.diff.elements import Element, Elements
from converter.diff.looks import PORT_KEYS, plain
from converter.geometry import Point, Rect

TOLERANCE_PX: Final = 0.5
NO_SHIFT: Final = Point(0, 0)


class Motion:
    def __init__(self, old: Elements, new: Elements, counterparts: Mapping[str, str]) -> None:
        pairs = ((old[old_id], new[new_id]) for old_id, new_id in counterparts.items())
        self._nodes = {now.cell.id: (was, now) for was, now in pairs if was.is_placed and now.is_placed}
        self.shift = self._common_shift(new)

    def was_moved(self, was: Element, now: Element) -> bool:
        """A shape that grows from a side or from its middle stays where it is."""
        if not (was.is_placed and now.is_placed):
            return was.is_placed != now.is_placed or not _alike(_anchor(was), _anchor(now))
        if was.rect == now.rect and self.shift == NO_SHIFT:
            return False
        carriers = [self.shift]
        if container := self._nodes.get(now.cell.parent or ""):
            carriers.append(_step(*container))
        return not any(_stays(was.rect.moved(*step), now.rect) for step in carriers)

    def was_rerouted(self, was: Element, now: Element) -> bool | None:
        """None if its ends moved apart or changed size, so that another route goes without saying."""
        if (was.geometry, was.rect, was.cell.style) == (now.geometry, now.rect, now.cell.style):
            return False
        ends = [self._nodes[end] for end in (now.cell.source, now.cell.target) if end in self._nodes]
        steps = [_step(*end) for end in ends]
        if any(was_resized(*end) for end in ends) or not _alike(steps[:1], steps[-1:]):
            return None
        carriers = [*steps[:1], self.shift]
        if container := self._nodes.get(now.cell.parent or ""):
            carriers.append(_step(*container))
        before, after = route_of(was), route_of(now)
        return ports_of(was) != ports_of(now) or not any(
            _alike([Point(x + dx, y + dy) for x, y in before], after) for dx, dy in carriers
        )

    def _common_shift(self, new: Elements) -> Point:
        """The step that most shapes took. A container votes for all that it holds, unless it changed size."""
        spoken_for: set[str | None] = set()
        votes: Counter[Point] = Counter()
        for cell_id, element in new.items():
            pair = self._nodes.get(cell_id)
            if element.cell.parent in spoken_for:
                spoken_for.add(cell_id)
            elif pair and not was_resized(*pair):
                spoken_for.add(cell_id)
                votes[Point(*(round(length, 1) for length in _step(*pair)))] += 1
        step, count = next(iter(votes.most_common(1)), (NO_SHIFT, 0))
        # That a few shapes were dragged together is likelier than that all but the others were.
        return step if count > 2 * votes[NO_SHIFT] and (count > 1 or len(votes) == 1) else NO_SHIFT


def was_resized(was: Element, now: Element) -> bool:
    return max(abs(was.rect.width - now.rect.width), abs(was.rect.height - now.rect.height)) > TOLERANCE_PX


def label_was_moved(was: Element, now: Element) -> bool:
    """Of an edge."""
    return bool(was.text and now.text) and not _alike(_anchor(was), _anchor(now))


def route_of(edge: Element) -> list[Point]:
    """Its bends and loose ends, on the page."""
    cell, geometry = edge.cell, edge.geometry
    start = None if cell.source else geometry.source_point
    end = None if cell.target else geometry.target_point
    return [Point(edge.rect.x + x, edge.rect.y + y) for x, y in filter(None, (start, *geometry.points, end))]


def ports_of(edge: Element) -> dict[str, str]:
    ports = {key: plain(value or "") for key, value in edge.cell.style.items() if key in PORT_KEYS}
    return {key: value for key, value in ports.items() if value != "0" or not key.endswith(("Dx", "Dy"))}


def _anchor(element: Element) -> list[Point]:
    """Where it sits on its parent, with fractions in hundredths so that they compare like pixels."""
    geometry = element.geometry
    y = geometry.y * 100 if element.sort is Sort.NODE else geometry.y
    return [Point(geometry.x * 100, y), geometry.offset or NO_SHIFT]


def _step(was: Element, now: Element) -> Point:
    return Point(now.rect.x - was.rect.x, now.rect.y - was.rect.y)


def _stays(before: Rect, after: Rect) -> bool:
    axes = (
        (before.x - after.x, before.right - after.right),
        (before.y - after.y, before.bottom - after.bottom),
    )
    # Growth on both sides, as a container's around its content, is no move either.
    return all(min(start, end) <= TOLERANCE_PX and max(start, end) >= -TOLERANCE_PX for start, end in axes)


def _alike(before: list[Point], after: list[Point]) -> bool:
    return len(before) == len(after) and all(
        abs(a.x - b.x) <= TOLERANCE_PX and abs(a.y - b.y) <= TOLERANCE_PX
        for a, b in zip(before, after, strict=True)
    )
