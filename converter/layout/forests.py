"""Tells whether links form trees that can be drawn as such."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Final

_FEW_PARENTS: Final = 4
_LINKS_PER_PARENT: Final = 12


def first_stray_link(pairs: Iterable[tuple[str, str]]) -> int | None:
    """The number of the first link with which they are no forest; None if they are one.

    In each tree the links all point away from the root, or all towards it.
    """
    trees: dict[str, list[str]] = {}  # the members of each node's tree; the first stands for it
    sources: set[str] = set()
    targets: set[str] = set()
    forking: set[str] = set()  # trees in which two links leave one node
    merging: set[str] = set()
    for number, (source, target) in enumerate(pairs):
        small, large = sorted((trees.setdefault(end, [end]) for end in (source, target)), key=len)
        if small is large:
            return number
        for marked, seen, end in ((forking, sources, source), (merging, targets, target)):
            if end in seen or small[0] in marked:
                marked.add(large[0])
            seen.add(end)
        if large[0] in forking and large[0] in merging:
            return number
        large += small
        trees.update(dict.fromkeys(small, large))
    return None


def is_cut_up(pairs: Sequence[tuple[str, str]], homes: Mapping[str, str | None]) -> bool:
    """Whether containers, given for each node in `homes`, cut across a forest rather than hold its branches.

    Their members then hang from many nodes outside, and layers draw that with far fewer crossings.
    """
    entries = {
        (upper, homes[lower]) for upper, lower in downwards(pairs) if homes[lower] not in (None, homes[upper])
    }
    further_parents = len(entries) - len({home for _, home in entries})
    return further_parents > max(_FEW_PARENTS, len(pairs) // _LINKS_PER_PARENT)


def downwards(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """A forest's links from parent to child, going by the way that most of them point."""
    points_down = len({target for _, target in pairs}) >= len({source for source, _ in pairs})
    return [pair if points_down else (pair[1], pair[0]) for pair in pairs]
