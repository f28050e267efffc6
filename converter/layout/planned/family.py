"""Which box holds which, for the placements that work through nested containers."""

from collections import defaultdict
from collections.abc import Callable

from converter.geometry import Rect
from converter.layout.model import Box, Problem

Rects = dict[str, Rect]


class Family:
    def __init__(self, problem: Problem, is_left_out: Callable[[Box], bool]) -> None:
        """A container that is left out takes its content along."""
        self.paths: dict[str, tuple[str, ...]] = {}  # a box's containers from the outside in, then itself
        self.members: defaultdict[str | None, list[str]] = defaultdict(list)
        for key, box in problem.boxes.items():
            if not is_left_out(box) and (box.parent is None or box.parent in self.paths):
                self.paths[key] = (*self.paths[box.parent], key) if box.parent else (key,)
                self.members[box.parent].append(key)

    def siblings_around(self, one: str, other: str) -> tuple[str, str] | None:
        """The two boxes of one container that are or hold these; None if one of them holds the other."""
        pairs = zip(self.paths.get(one, ()), self.paths.get(other, ()), strict=False)
        return next(((a, b) for a, b in pairs if a != b), None)


def title_bar_px(box: Box) -> int:
    """Content may reach into a bar that shows no title."""
    return box.header_px if box.title.width else 0
