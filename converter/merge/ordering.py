"""Keeps an order that a person chose, of cells or of pages, as the source adds and removes some."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence


def in_saved_order(parents: Mapping[str, str | None], saved: Sequence[str]) -> Iterator[str]:
    """The ids of `parents` in the saved order, each new one after the sibling that it follows there."""
    known = set(saved)
    followers: defaultdict[str | None, list[str]] = defaultdict(list)
    last_known: dict[str | None, str] = {}
    for each, parent in parents.items():
        if each in known:
            last_known[parent] = each
        else:
            followers[last_known.get(parent)].append(each)
    yield from followers[None]
    for each in saved:
        if each in parents:
            yield each
            yield from followers.get(each, ())
