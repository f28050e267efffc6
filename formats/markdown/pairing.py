"""Tells which fence is which after an edit. A fence has no id, so its text and its name must tell."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Final, NamedTuple

from formats.drawio.stamps import MARK_LENGTH, key_of, mark_of

_SKETCH_MARKS: Final = 32
_MIN_LIKENESS: Final = 0.5  # for a fence that has changed both its text and its name
_SAME_NAME_BONUS: Final = 0.3
_MAX_HOLDERS: Final = 50  # a mark that more fences have points to none of them, and would cost much time


class Trace(NamedTuple):
    """What is remembered of a fence. Hashes only, as its comments must reach no output."""

    text: str
    name: str
    sketch: str  # the lowest marks of its lines and words: a min-hash sample (Broder, 1997)


def trace_of(text: str, name: str) -> Trace:
    lines = {" ".join(line.split()) for line in text.split("\n")}
    marks = sorted(set(map(mark_of, lines.union(re.findall(r"\w+", text)) - {""})))
    return Trace(key_of(text), key_of(name), "".join(marks[:_SKETCH_MARKS]))


def pair_fences(new: Sequence[Trace], old: Sequence[Trace]) -> dict[int, int]:
    """The index in `old` for each one in `new` that has a former self; the surest pairs are made first."""
    pairs: dict[int, int] = {}
    free = set(range(len(old)))

    def pair_equal(trait: Callable[[Trace], Hashable]) -> None:
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index in sorted(free):
            waiting[trait(old[index])].append(index)
        for index, trace in enumerate(new):
            if index not in pairs and (equals := waiting[trait(trace)]):
                pairs[index] = equals.popleft()
                free.remove(pairs[index])

    pair_equal(lambda trace: (trace.text, trace.name))
    pair_equal(lambda trace: trace.text)
    unpaired = {index: trace for index, trace in enumerate(new) if index not in pairs}
    for _, index, former in sorted(_alike(unpaired, {index: old[index] for index in free})):
        if index not in pairs and former in free:
            pairs[index] = former
            free.remove(former)
    pair_equal(lambda trace: trace.name)
    return pairs


def _alike(new: dict[int, Trace], old: dict[int, Trace]) -> Iterator[tuple[float, int, int]]:
    """Possible pairs, each behind its score, which is the lower the better."""
    samples = {index: _marks(trace) for index, trace in old.items()}
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for index, marks in samples.items():
        for mark in marks:
            holders[mark].append(index)
    for index, trace in new.items():
        marks = _marks(trace)
        for former in {
            each for mark in marks if len(holders[mark]) <= _MAX_HOLDERS for each in holders[mark]
        }:
            sample = sorted(marks | samples[former])[:_SKETCH_MARKS]
            likeness = len(marks.intersection(samples[former], sample)) / len(sample)
            is_namesake = trace.name == old[former].name
            if is_namesake or likeness >= _MIN_LIKENESS:
                yield -likeness - _SAME_NAME_BONUS * is_namesake, index, former


def _marks(trace: Trace) -> set[str]:
    return {trace.sketch[at : at + MARK_LENGTH] for at in range(0, len(trace.sketch), MARK_LENGTH)}
