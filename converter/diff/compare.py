"""Pairs the pages of two Documents, and compares each pair."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from typing import Final

from converter.diff.cells import CellChanges, differing
from converter.diff.changes import Change, Difference, Facts, Kind, PageDifference, Sort
from converter.diff.elements import elements_of
from converter.diff.looks import plain
from converter.diff.matching import matchings
from converter.diff.motion import NO_SHIFT
from formats.drawio.document import Document, Page

_RANK: Final = {kind: rank for rank, kind in enumerate(Kind)}
_PAGE_LOOKS: Final = ("background", "math", "shadow")


def compare(old: Document, new: Document) -> Difference:
    earlier = _pair_pages(old.pages, new.pages)
    kept_ids = {page.id for page in earlier.values()}
    moves = _page_moves(old.pages, new.pages, earlier)
    pages = [
        _compare_pages(earlier[page.id], page, moves.get(page.id))
        if page.id in earlier
        else _whole(None, page)
        for page in new.pages
    ]
    return Difference(pages + [_whole(page, None) for page in old.pages if page.id not in kept_ids])


def counts_of(page: Page) -> dict[str, int]:
    counts = Counter(element.sort for element in elements_of(page).values())
    return {"nodes": counts[Sort.NODE], "edges": counts[Sort.EDGE]}


def _whole(old: Page | None, new: Page | None) -> PageDifference:
    """Of a page that was added or removed."""
    difference = PageDifference(old, new, [], {}, NO_SHIFT)
    before, after = (counts_of(page) if page else {} for page in (old, new))
    kind = Kind.ADDED if new else Kind.REMOVED
    ids = (old.id if old else None, new.id if new else None)
    return difference._replace(changes=[Change(kind, Sort.PAGE, difference.page.name, *ids, before, after)])


def _compare_pages(old: Page, new: Page, move: tuple[int, int] | None) -> PageDifference:
    changes = [
        Change(kind, Sort.PAGE, new.name, old.id, new.id, before, after)
        for kind, before, after in _page_findings(old, new, move)
    ]
    was, now = elements_of(old), elements_of(new)
    readings = [CellChanges(was, now, counterparts) for counterparts in matchings(was, now)]
    simplest = min(readings, key=lambda reading: len(reading.changes))
    changes += sorted(simplest.changes, key=lambda change: (_RANK[change.kind], change.sort is Sort.EDGE))
    return PageDifference(old, new, changes, simplest.counterparts, simplest.motion.shift)


def _page_findings(old: Page, new: Page, move: tuple[int, int] | None) -> Iterator[tuple[Kind, Facts, Facts]]:
    if old.name != new.name:
        yield Kind.RELABELLED, {"label": old.name}, {"label": new.name}
    yield from differing(Kind.RESTYLED, _page_looks(old), _page_looks(new))
    yield from differing(Kind.EDITED, old.root.data, new.root.data)
    if move:
        yield Kind.MOVED, {"position": move[0]}, {"position": move[1]}


def _page_looks(page: Page) -> dict[str, str]:
    looks = {key: plain(page.model_attributes.get(key, "none")) for key in _PAGE_LOOKS}
    return {key: value for key, value in looks.items() if value not in ("0", "none")}


def _pair_pages(old: list[Page], new: list[Page]) -> dict[str, Page]:
    """The old page for each new one's id: by id, by name, and then by what is written on it."""
    if len(old) == len(new) == 1:
        return {new[0].id: old[0]}
    pairs: dict[str, Page] = {}
    free = {page.id: page for page in old}
    keys: tuple[Callable[[Page], Hashable], ...] = (
        lambda page: (page.id, page.name),
        lambda page: page.id,
        lambda page: page.name,
    )
    for key in keys:
        by_key = {key(page): page for page in reversed(free.values())}
        for page in new:
            if page.id not in pairs and (found := by_key.pop(key(page), None)):
                pairs[page.id] = free.pop(found.id)
    words = {page.id: _labels(page) for page in free.values()}
    for page in new:
        if words and page.id not in pairs:
            labels = _labels(page)
            best = max(words, key=lambda page_id: len(words[page_id] & labels))
            if 2 * len(words[best] & labels) >= max(len(words[best]), len(labels), 1):
                pairs[page.id] = free[best]
                del words[best]
    return pairs


def _labels(page: Page) -> set[str]:
    return {cell.value for cell in page.cells.values() if cell.value}


def _page_moves(old: list[Page], new: list[Page], earlier: dict[str, Page]) -> dict[str, tuple[int, int]]:
    """The positions from 1, before and after, of the pages that left the order of the others."""
    was_at = {page.id: position for position, page in enumerate(old, 1)}
    places = {
        page.id: (was_at[earlier[page.id].id], at) for at, page in enumerate(new, 1) if page.id in earlier
    }
    order = [before for before, _ in places.values()]
    if order == sorted(order):
        return {}
    from difflib import SequenceMatcher

    blocks = SequenceMatcher(None, order, sorted(order), autojunk=False).get_matching_blocks()
    in_order = {before for start, _, size in blocks for before in order[start : start + size]}
    return {page_id: place for page_id, place in places.items() if place[0] not in in_order}
