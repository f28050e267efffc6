"""Which step of a sequence as it was is which step as it is: a diff, from sure signs to weaker ones."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Final, NamedTuple

from converter.merge.baseline import ABSENT
from converter.merge.ledger import Ledger

_MOST_COMPARED: Final = 250_000  # pairs of steps; past that, those that recur often do not lead the diff


class _Step(NamedTuple):
    key: str
    sort: str
    nodes: tuple[str | None, ...]  # by their old keys
    label: str
    look: str


_Sign = Callable[[_Step], Hashable]
_Gap = tuple[list[_Step], list[_Step]]
"""The old and the new steps between two that are paired."""

_UNCHANGED: Final[tuple[_Sign, ...]] = (
    lambda step: step[1:],
    lambda step: (step.sort, step.nodes, step.label),
)
# Reworded, or sent elsewhere. Where several steps could be the one, none is taken for it.
_CHANGED: Final[tuple[_Sign, ...]] = (
    lambda step: (step.sort, step.nodes, step.look),
    lambda step: (step.sort, step.nodes),
    lambda step: (step.sort, step.label) if step.label != ABSENT else step[1:],
)


def pair_steps(old: Ledger, new: Ledger, former: Mapping[str, str]) -> dict[str, str]:
    """The old key for each new key that has one. `former` has those of the nodes."""
    pairs: dict[str, str] = {}
    gaps = [(_in_order(old, lambda key: key), _in_order(new, former.get))]
    for sign in _UNCHANGED:
        gaps = [smaller for gap in gaps for smaller in _diff(*gap, sign, pairs)]
        left_over = ([step for gap in gaps for step in gap[side]] for side in (0, 1))
        _pair_alike(*left_over, sign=sign, pairs=pairs)  # moved
        gaps = _without(gaps, pairs)
    for sign in _CHANGED:
        for gap in gaps:
            _pair_alike(*gap, sign=sign, pairs=pairs)
        gaps = _without(gaps, pairs)
    return pairs


def _in_order(ledger: Ledger, old_key: Callable[[str], str | None]) -> list[_Step]:
    records = sorted(ledger.items(), key=lambda item: item[1].anchors[0])
    return [
        _Step(key, anchors[1], tuple(map(old_key, anchors[2:])), label, look)
        for key, (_, label, look, anchors) in records
    ]


def _diff(old: list[_Step], new: list[_Step], sign: _Sign, pairs: dict[str, str]) -> Iterator[_Gap]:
    old_at = new_at = 0
    for old_start, new_start, size in _common_runs([*map(sign, old)], [*map(sign, new)]):
        if old_at < old_start or new_at < new_start:
            yield old[old_at:old_start], new[new_at:new_start]
        old_at, new_at = old_start + size, new_start + size
        pairs |= {b.key: a.key for a, b in zip(old[old_start:old_at], new[new_start:new_at], strict=True)}


def _common_runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int, int]]:
    """Where each starts on both sides, and its length. The last one ends both sides."""
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[-1 - at] != new[-1 - at]), shorter - head)
    yield 0, 0, head
    a, b = old[head : len(old) - tail], new[head : len(new) - tail]
    matcher = SequenceMatcher(None, a, b, autojunk=len(a) * len(b) > _MOST_COMPARED)
    yield from ((head + i, head + j, size) for i, j, size in matcher.get_matching_blocks() if size)
    yield len(old) - tail, len(new) - tail, tail


def _pair_alike(old: list[_Step], new: list[_Step], *, sign: _Sign, pairs: dict[str, str]) -> None:
    """In order, if both sides have equally many with a sign."""
    waiting: defaultdict[Hashable, deque[str]] = defaultdict(deque)
    for step in old:
        waiting[sign(step)].append(step.key)
    even = {each for each, count in Counter(map(sign, new)).items() if count == len(waiting[each])}
    pairs |= {step.key: waiting[sign(step)].popleft() for step in new if sign(step) in even}


def _without(gaps: list[_Gap], pairs: Mapping[str, str]) -> list[_Gap]:
    taken = set(pairs.values())
    return [
        ([step for step in old if step.key not in taken], [step for step in new if step.key not in pairs])
        for old, new in gaps
    ]
