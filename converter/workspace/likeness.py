"""Whether a drawing shows a source's diagram, and which of many drawings goes with which source."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final, NamedTuple

from converter.compose import compose
from converter.merge.baseline import ABSENT, read_baseline, value_mark
from converter.merge.properties import LABEL
from converter.options import DrawOptions
from converter.plan import PlannedPage
from converter.workspace.names import folded, output_stem
from formats.drawio.document import Page
from formats.drawio.stamps import HashedDocument

_MIN_SHARED_LABELS: Final = 2
_MIN_UNLINKED_LABELS: Final = 3
_MAX_HOLDERS: Final = 50  # a label that more diagrams have points to none of them, and would cost much time


class Portrait(NamedTuple):
    """What a diagram says. Ids are left out, as unrelated diagrams all have `A` and `B`."""

    pages: frozenset[str]  # hashes of their source text
    labels: frozenset[str]  # of the nodes, as marks
    links: frozenset[tuple[str, ...]]  # the labels of an edge's ends; and again, with the edge's own


class Pairing(NamedTuple):
    pairs: dict[Path, Path]  # new source to former source
    doubts: dict[Path, list[Path]]  # new source to some that it may have been


def portrait_of_drawing(drawing: HashedDocument) -> Portrait:
    """As it was generated, before any hand edit."""
    pages = (page.page for page in drawing.pages.values() if page.stamp or not drawing.stamps)
    return _portrait(pages, (stamp.source_hash for stamp in drawing.stamps))


def portrait_of_plan(plan: Sequence[PlannedPage], options: DrawOptions) -> Portrait:
    pages = []
    for page in plan:
        with suppress(Exception):  # the source's own build reports it
            pages.append(compose(page.content.diagram, page.id, page.name, options).page)
    return _portrait(pages, (page.source_hash for page in plan))


def are_alike(one: Portrait, other: Portrait) -> bool:
    """Half their pages are the same; or they share most nodes, and connect those in mostly the same way."""
    if 2 * len(one.pages & other.pages) >= max(len(one.pages), len(other.pages), 1):
        return True
    shared = one.labels & other.labels
    fewer, more = sorted((len(one.labels), len(other.labels)))
    if len(shared) < _MIN_SHARED_LABELS or 3 * len(shared) < 2 * fewer or 2 * len(shared) < more:
        return False
    first, second = ({link for link in each.links if shared.issuperset(link[:2])} for each in (one, other))
    fewer, more = sorted((len(first), len(second)))
    if not more:
        return len(shared) >= _MIN_UNLINKED_LABELS
    common = len(first & second)
    return 2 * common > fewer and 3 * common >= more


def pair_equal(new: Mapping[Path, Hashable], former: Mapping[Path, Hashable]) -> Pairing:
    """Among equal ones, a source goes with the one whose path ends most like its own."""
    pairing = Pairing({}, {})
    groups: defaultdict[Hashable, tuple[list[Path], list[Path]]] = defaultdict(lambda: ([], []))
    for side, keys in enumerate((new, former)):
        for path, key in keys.items():
            groups[key][side].append(path)
    for sources, formers in groups.values():
        _pair_by_path(sources, formers, 0, pairing)
    return pairing


def pair_alike(new: Mapping[Path, Portrait], former: Mapping[Path, Portrait]) -> Pairing:
    """Only where each is like no other, or like no other of its own name."""
    pairing = Pairing({}, {})
    forward, backward = dict(_matches(new, former)), dict(_matches(former, new))
    for source, formers in forward.items():
        if len(formers) == 1 and backward.get(formers[0]) == [source]:
            pairing.pairs[source] = formers[0]
        else:
            pairing.doubts[source] = formers
    return pairing


def _portrait(pages: Iterable[Page], source_hashes: Iterable[str]) -> Portrait:
    labels: set[str] = set()
    links: set[tuple[str, ...]] = set()
    for page in pages:
        marks = _label_marks(page)
        nodes: dict[str | None, str] = {
            key: mark for key, mark in marks.items() if page.cells[key].is_vertex and mark != ABSENT
        }
        labels.update(nodes.values())
        for key, mark in marks.items():
            cell = page.cells[key]
            if cell.source in nodes and cell.target in nodes:
                ends = (nodes[cell.source], nodes[cell.target])
                links.update((ends, (*ends, mark)))
    return Portrait(frozenset(source_hashes), frozenset(labels), frozenset(links))


def _label_marks(page: Page) -> dict[str, str]:
    """By cell id: what the source said. Cells that a person added have no baseline, and are left out."""
    baselines = {key: baseline for key, cell in page.cells.items() if (baseline := read_baseline(cell))}
    said = {key: baseline.source_mark(LABEL) for key, baseline in baselines.items()}
    return said or {key: value_mark(LABEL, cell.value or None) for key, cell in page.cells.items()}


def _pair_by_path(sources: list[Path], formers: list[Path], depth: int, pairing: Pairing) -> list[Path]:
    """For paths whose last `depth` steps are the same. Returns the former sources that are left."""
    if len(sources) > 1 or len(formers) > 1:
        branches: defaultdict[str, tuple[list[Path], list[Path]]] = defaultdict(lambda: ([], []))
        for side, paths in enumerate((sources, formers)):
            for path in paths:
                branches[_step(path, depth)][side].append(path)
        formers = []
        for step, (own, theirs) in branches.items():
            formers += _pair_by_path(own, theirs, depth + 1, pairing) if step and own and theirs else theirs
        sources = [source for source in sources if source not in pairing.pairs]
    if len(sources) == len(formers) == 1:
        pairing.pairs[sources[0]] = formers[0]
        return []
    if sources and formers:
        pairing.doubts.update(dict.fromkeys(sources, formers))
    return formers


def _step(path: Path, depth: int) -> str:
    """Counted from the end, where a change of suffix or letter case is none."""
    if not depth:
        return folded(output_stem(path.name))
    return path.parts[-1 - depth] if depth < len(path.parts) else ""


def _matches(
    asking: Mapping[Path, Portrait], others: Mapping[Path, Portrait]
) -> Iterator[tuple[Path, list[Path]]]:
    holders: defaultdict[str, list[Path]] = defaultdict(list)
    for path, portrait in others.items():
        for trait in portrait.pages | portrait.labels:
            holders[trait].append(path)
    for path, portrait in asking.items():
        groups = (holders[trait] for trait in portrait.pages | portrait.labels)
        near = {other for group in groups if len(group) <= _MAX_HOLDERS for other in group}
        alike = sorted(other for other in near if are_alike(portrait, others[other]))
        if alike:
            yield path, [other for other in alike if _step(other, 0) == _step(path, 0)] or alike
