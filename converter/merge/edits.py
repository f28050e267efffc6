"""The three-way comparison: what a person changed on a saved page, and where the source overrules it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from converter.compose.composition import THEME_KEY
from converter.merge.baseline import (
    Baseline,
    cached_key,
    cached_mark,
    marks_of,
    parse_marks,
    value_mark,
    without_sum,
)
from converter.merge.bends import were_carried_along
from converter.merge.blueprint import Blueprint
from converter.merge.inheriting import chosen_by_hand
from converter.merge.ledger import Kind
from converter.merge.matching import Match, match_page
from converter.merge.properties import (
    BENDS,
    DATA,
    LABEL,
    LABEL_PLACE,
    LAYER,
    LOOSE_ENDS,
    PARENT,
    PORTS,
    SETTING,
    Properties,
    page_properties,
    properties_of,
)
from formats.drawio.document import Cell, Page
from formats.drawio.stamps import HashedPage

NOTHING: Final[frozenset[str]] = frozenset()

_REMOVABLE: Final = dict.fromkeys((*PORTS, LABEL_PLACE))  # layout's, so neither side need still have them
BACKGROUND: Final = SETTING.format("background")  # only the theme chooses it
_THEME: Final = DATA.format(THEME_KEY)


class Conflict(NamedTuple):
    cell_id: str | None  # None for the page itself
    name: str
    by_hand: str | None
    by_source: str | None


@dataclass(slots=True)
class Edits:
    """All ids are today's."""

    match: Match
    kept: dict[str, frozenset[str]] = field(default_factory=dict)  # the properties that a person set
    kept_on_page: frozenset[str] = NOTHING
    added: list[str] = field(default_factory=list)
    deleted: set[str] = field(default_factory=set)
    is_reordered: bool = False
    conflicts: list[Conflict] = field(default_factory=list)
    returned: dict[str, str] = field(default_factory=dict)  # deleted by hand, and why the source undoes it
    removed: dict[str, frozenset[str]] = field(default_factory=dict)  # by the source, with what was set
    unknown: list[str] = field(default_factory=list)  # generated cells without a baseline
    has_ledger: bool = True
    is_same_theme: bool = True

    @property
    def saved(self) -> Page:
        return self.match.saved

    @property
    def is_empty(self) -> bool:
        return not (self.kept or self.kept_on_page or self.added or self.deleted or self.is_reordered)

    def of(self, cell_id: str) -> frozenset[str]:
        return self.kept.get(cell_id, NOTHING)

    def forget(self, cell_id: str, names: frozenset[str] | set[str]) -> None:
        if left := self.kept.pop(cell_id, NOTHING) - names:
            self.kept[cell_id] = left


def read_edits(blueprint: Blueprint, earlier: HashedPage) -> Edits:
    match = match_page(blueprint, earlier)
    edits = Edits(match)
    if not earlier.edited:
        return edits
    edits.has_ledger = bool(earlier.stamp and without_sum(earlier.stamp.ledger))
    page_baseline = _compare_page(edits, blueprint.page, earlier)
    for cell in match.saved.cells.values():
        if cell.id in match.forerunners:
            _compare_forerunner(edits, blueprint.properties[cell.id], cell)
        elif cell.id in match.baselines:
            _compare_cell(edits, blueprint, cell)
        elif cell.parent is not None:
            edits.added.append(cell.id)
    said = page_properties(blueprint.page)
    edits.is_same_theme = all(
        page_baseline.source_mark(name) == value_mark(name, said.get(name)) for name in (BACKGROUND, _THEME)
    )
    _find_deleted(edits, blueprint)
    generated = blueprint.properties.keys() - match.forerunners
    order = [match.former[cell_id] for cell_id in match.saved.cells if cell_id in generated]
    present = set(order)
    edits.is_reordered = order != [key for key in match.ledger if key in present]
    return edits


def _compare_page(edits: Edits, fresh: Page, earlier: HashedPage) -> Baseline:
    saved, said = page_properties(edits.saved), page_properties(fresh)
    made = parse_marks(without_sum(earlier.stamp.baseline)) if earlier.stamp else {}
    baseline = Baseline("", made or marks_of(said), {})
    changed = list(_changed_by_hand(saved, said, baseline, cached_key))
    edits.kept_on_page = _settle(edits, None, changed, saved, said, baseline)
    return baseline


def _compare_cell(edits: Edits, blueprint: Blueprint, cell: Cell) -> None:
    match = edits.match
    saved, said = properties_of(match.saved, cell), blueprint.properties.get(cell.id)
    fresh = blueprint.page.cells.get(cell.id)
    baseline = match.baselines[cell.id] or _stand_in(edits, cell, said or {})
    changed = list(_changed_by_hand(saved, said or {}, baseline, match.key_for))
    if BENDS in changed and were_carried_along(match.saved, cell, baseline, fresh.parent if fresh else None):
        changed.remove(BENDS)
    if LOOSE_ENDS in changed and LOOSE_ENDS not in (said or {}):  # a detached end takes its point along
        changed.remove(LOOSE_ENDS)
    if said is None:
        edits.removed[cell.id] = frozenset(changed)
    elif kept := _settle(edits, cell.id, changed, saved, said, baseline):
        edits.kept[cell.id] = kept


def _compare_forerunner(edits: Edits, said: Properties, cell: Cell) -> None:
    saved = properties_of(edits.saved, cell)
    for name in chosen_by_hand(saved, said, edits.match.baselines[cell.id]):
        if said.get(name) is None or name in (PARENT, LAYER):
            edits.kept[cell.id] = edits.of(cell.id) | {name}
        else:
            edits.conflicts.append(Conflict(cell.id, name, saved.get(name), said[name]))


def _stand_in(edits: Edits, cell: Cell, said: Properties) -> Baseline:
    """A baseline by which all that the source does not say is the person's. Only the label is known."""
    if cell.is_vertex or cell.is_edge:
        edits.unknown.append(cell.id)
    key = edits.match.former[cell.id]
    label = {cached_mark(LABEL): edits.match.ledger[key].label} if edits.has_ledger else {}
    return Baseline(key, marks_of(said, edits.match.key_for) | label, {})


def _changed_by_hand(
    saved: Properties, said: Properties, baseline: Baseline, key_for: Callable[[str], str]
) -> Iterator[str]:
    for name in {**saved, **said, **_REMOVABLE}:
        if value_mark(name, saved.get(name), key_for) != baseline.written_mark(name):
            yield name


def _settle(
    edits: Edits, cell_id: str | None, changed: list[str], saved: Properties, said: Properties, base: Baseline
) -> frozenset[str]:
    """Those of the changed properties that the source left alone."""
    kept = set()
    for name in changed:
        if value_mark(name, said.get(name), edits.match.key_for) == base.source_mark(name):
            kept.add(name)
        elif saved.get(name) != said.get(name):
            edits.conflicts.append(Conflict(cell_id, name, saved.get(name), said.get(name)))
    return frozenset(kept)


def _find_deleted(edits: Edits, blueprint: Blueprint) -> None:
    """Another theme changes every cell's look, and says nothing about any one of them."""
    match = edits.match
    for cell_id in blueprint.properties:
        if cell_id in match.former and cell_id not in match.saved.cells:
            old, new = match.ledger[match.former[cell_id]], blueprint.ledger[cached_key(cell_id)]
            if old.label != new.label:
                edits.returned[cell_id] = "changed its label"
            elif old.look != new.look and edits.is_same_theme and new.kind != Kind.LAYER:
                edits.returned[cell_id] = "changed its style or data"
            else:
                edits.deleted.add(cell_id)
