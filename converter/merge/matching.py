"""Finds the generated cells on a saved page, and gives them the ids that they have today."""

from dataclasses import replace
from typing import NamedTuple

from converter.merge.baseline import Baseline, cached_key, read_baseline
from converter.merge.blueprint import Blueprint
from converter.merge.forerunners import find_forerunners
from converter.merge.ledger import Kind, Ledger, parse_ledger, record_of
from converter.merge.pairing import pair_cells
from converter.merge.properties import LABEL, properties_of
from formats.drawio.document import Cell, Page
from formats.drawio.stamps import HashedPage


class Match(NamedTuple):
    """All ids are today's. A generated cell that the source no longer has keeps one that nothing else has."""

    saved: Page
    ledger: Ledger  # as it was
    former: dict[str, str]  # the key that a cell had: all that are saved, and those deleted by hand
    baselines: dict[str, Baseline | None]  # of the saved cells that were generated
    pasted: set[str]  # cut and pasted, and so given a random id by the editor
    forerunners: set[str]  # drawn by hand, and now the source's; any baseline is that of what they copied

    def key_for(self, cell_id: str) -> str:
        """For a cell that is new, one that no baseline holds."""
        return self.former.get(cell_id) or cached_key(f"\0{cell_id}")


def match_page(blueprint: Blueprint, earlier: HashedPage) -> Match:
    page = earlier.page
    ledger = parse_ledger(earlier.stamp.ledger) if earlier.stamp else {}
    cells = [cell for cell in page.cells.values() if cell.parent is not None]
    baselines = {cell.id: read_baseline(cell) if earlier.edited else None for cell in cells}
    keys = _generated_keys(cells, baselines, ledger or blueprint.ledger, blueprint.page, earlier.edited)
    for cell_id, key in keys.items():
        if key not in ledger:
            cell, baseline = page.cells[cell_id], baselines[cell_id]
            record = record_of(page, cell, properties_of(page, cell), lambda each: keys.get(each, ""))
            if (today_record := blueprint.ledger.get(key)) and today_record.kind == Kind.STEP:
                record = today_record  # its place is not on the page, so its id must do
            ledger[key] = record._replace(label=baseline.source_mark(LABEL)) if baseline else record

    paired = pair_cells(ledger, blueprint.ledger)
    former = {each: paired[key] for each in blueprint.properties if (key := cached_key(each)) in paired}
    today_by_key = {key: cell_id for cell_id, key in former.items()}
    today = {page.root.id: blueprint.page.root.id}
    today |= {cell_id: today_by_key.get(key, "") for cell_id, key in keys.items()}
    heirs = find_forerunners(blueprint, page, today, former)
    former |= {heir: cached_key(cell_id) for cell_id, heir in heirs.items()}
    taken = set(blueprint.page.cells)
    for cell in cells:
        new_id = today_by_key.get(keys.get(cell.id, "")) or heirs.get(cell.id)
        if new_id is None:
            new_id = cell.id
            while new_id in taken:
                new_id += "+"
            taken.add(new_id)
            former[new_id] = keys.get(cell.id) or cached_key(cell.id)
        today[cell.id] = new_id
    pasted = {today[cell_id] for cell_id, key in keys.items() if key != cached_key(cell_id)}
    generated = {today[each]: baselines[each] for each in (*keys, *heirs)}
    return Match(_renamed(page, today), ledger, former, generated, pasted, set(heirs.values()))


def _generated_keys(
    cells: list[Cell], baselines: dict[str, Baseline | None], known: Ledger, fresh: Page, is_edited: bool
) -> dict[str, str]:
    """The key that each generated cell was generated under, by its id on the saved page."""
    keys = {}
    for cell in cells:
        key, baseline, namesake = cached_key(cell.id), baselines[cell.id], fresh.cells.get(cell.id)
        is_alike = namesake and (namesake.is_vertex, namesake.is_edge) == (cell.is_vertex, cell.is_edge)
        if baseline.key == key if baseline else not is_edited or key in known or is_alike:
            keys[cell.id] = key
    missing = known.keys() - keys.values()
    for cell in cells:  # a copy stands for its original once that is gone
        if (baseline := baselines[cell.id]) and baseline.key in missing:
            missing.remove(baseline.key)
            keys[cell.id] = baseline.key
    return keys


def _renamed(page: Page, today: dict[str, str]) -> Page:
    if all(old == new for old, new in today.items()):
        return page

    def renamed(cell: Cell) -> Cell:
        parent, source, target = (each and today[each] for each in (cell.parent, cell.source, cell.target))
        return replace(cell, id=today[cell.id], parent=parent, source=source, target=target)

    return replace(page, cells={today[cell.id]: renamed(cell) for cell in page.cells.values()})
