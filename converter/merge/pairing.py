"""Which cell of the source as it was is which cell of the source as it is."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping
from typing import Final

from converter.merge.baseline import ABSENT
from converter.merge.ledger import Kind, Ledger, Record

_EDGES: Final = (Kind.EDGE, Kind.NAMED_EDGE)
_NEIGHBOUR_ROUNDS: Final = 3  # one renamed node may be what identifies the next

# From the surest sign that two edges between the same ends are one, to mere order.
_LIKENESSES: Final[tuple[Callable[[Record], Hashable], ...]] = (
    lambda record: (record.label, record.look),
    lambda record: record.label,
    lambda record: None,
)

_Ties = Mapping[str, list[tuple[str, str]]]
"""By key: the role and the key of each shape that a shape is joined to, or holds."""


def pair_cells(old: Ledger, new: Ledger) -> dict[str, str]:
    """The old key for each new key that has one."""
    pairing = _Pairing(old, new)
    pairing.by_key(Kind.LAYER)
    pairing.by_key(Kind.SHAPE, is_label_needed=True)
    pairing.shapes_by_label()
    pairing.by_key(Kind.SHAPE)
    pairing.shapes_by_neighbours()
    pairing.rows()
    pairing.by_key(Kind.NAMED_EDGE)
    pairing.by_anchors(*_EDGES)
    pairing.steps()
    pairing.by_anchors(Kind.RIDER)
    return pairing.former


class _Pairing:
    def __init__(self, old: Ledger, new: Ledger) -> None:
        self._all_old, self._all_new = old, new
        self._old, self._new = dict(old), dict(new)  # not yet paired
        self.former: dict[str, str] = {}

    def by_key(self, kind: Kind, *, is_label_needed: bool = False) -> None:
        for key, record in _of_kind(self._new, kind).items():
            other = self._old.get(key)
            if other and other.kind == kind and (other.label == record.label or not is_label_needed):
                self._join(key, key)

    def shapes_by_label(self) -> None:
        """An id that is still in use outweighs a label, unless labels moved in a chain: a renumbering."""
        old, new = (
            {
                key: record.label
                for key, record in _of_kind(side, Kind.SHAPE).items()
                if record.label != ABSENT
            }
            for side in (self._old, self._new)
        )
        pairs = unique_pairs(old, new)
        left = set(pairs.values())
        for new_key, old_key in pairs.items():
            is_free = old_key not in self._all_new and new_key not in self._all_old
            if is_free or new_key in left or old_key in pairs:
                self._join(new_key, old_key)

    def shapes_by_neighbours(self) -> None:
        if not (_of_kind(self._old, Kind.SHAPE) and _of_kind(self._new, Kind.SHAPE)):
            return
        old_ties, new_ties = _ties(self._all_old), _ties(self._all_new)
        for _ in range(_NEIGHBOUR_ROUNDS):
            for with_label in (True, False):
                known = {key: key for key in self.former.values()}
                old = _surroundings(self._old, old_ties, known, with_label)
                new = _surroundings(self._new, new_ties, self.former, with_label)
                for new_key, old_key in unique_pairs(old, new).items():
                    self._join(new_key, old_key)

    def rows(self) -> None:
        """Within a parent that is paired: by name, or by text where an overload changed the name."""
        old = _of_kind(self._old, Kind.ROW)
        by_name = {record.anchors: key for key, record in old.items()}
        by_label = {(record.anchors[0], record.label): key for key, record in old.items()}
        for key, record in _of_kind(self._new, Kind.ROW).items():
            parent = self.former.get(record.anchors[0], "")
            same_text = by_label.get((parent, record.label)) if record.label != ABSENT else None
            other = by_name.get((parent, *record.anchors[1:]))
            other = other or (same_text if same_text not in self._all_new else None)
            if other in self._old:
                self._join(key, other)

    def by_anchors(self, *kinds: Kind) -> None:
        for likeness in _LIKENESSES:
            waiting: defaultdict[Hashable, deque[str]] = defaultdict(deque)
            for key, record in _of_kind(self._old, *kinds).items():
                waiting[record.anchors, likeness(record)].append(key)
            for key, record in _of_kind(self._new, *kinds).items():
                if alike := waiting.get((tuple(map(self.former.get, record.anchors)), likeness(record))):
                    self._join(key, alike.popleft())

    def steps(self) -> None:
        old, new = _of_kind(self._old, Kind.STEP), _of_kind(self._new, Kind.STEP)
        if old and new:
            from converter.merge.steps import pair_steps  # a graph has none

            for new_key, old_key in pair_steps(old, new, self.former).items():
                self._join(new_key, old_key)

    def _join(self, new_key: str, old_key: str) -> None:
        del self._new[new_key], self._old[old_key]
        self.former[new_key] = old_key


def _of_kind(ledger: Ledger, *kinds: Kind) -> Ledger:
    return {key: record for key, record in ledger.items() if record.kind in kinds}


def _ties(ledger: Ledger) -> _Ties:
    ties = defaultdict(list)
    for key, record in ledger.items():
        if record.kind in _EDGES or (record.kind == Kind.STEP and record.anchors[3:]):
            source, target = record.anchors[-2:]
            ties[source].append(("to", target))
            ties[target].append(("from", source))
        elif record.kind == Kind.SHAPE:
            ties[record.anchors[0]].append(("holds", key))
    return ties


def _surroundings(
    unpaired: Ledger, ties: _Ties, known: Mapping[str, str], with_label: bool
) -> dict[str, Hashable]:
    """What each shape is known by, in old keys. Without its label, it needs a neighbour that is paired."""
    found: dict[str, Hashable] = {}
    for key, record in _of_kind(unpaired, Kind.SHAPE).items():
        around = frozenset((role, known.get(other)) for role, other in ties.get(key, ()))
        if with_label:
            found[key] = around, record.label, known.get(record.anchors[0])
        elif any(other for _, other in around):
            found[key] = around
    return found


def unique_pairs(old: Mapping[str, Hashable], new: Mapping[str, Hashable]) -> dict[str, str]:
    """The old key for each new key, where they alone have some sign."""
    holders: defaultdict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, signs in enumerate((old, new)):
        for key, sign in signs.items():
            holders[sign][side].append(key)
    return {news[0]: olds[0] for olds, news in holders.values() if len(olds) == len(news) == 1}
