"""Leaves on a finished page what the next merge must know."""

from collections.abc import Mapping

from converter.merge.baseline import (
    BY_HAND,
    Baseline,
    Marks,
    cached_key,
    cached_mark,
    format_marks,
    marks_of,
    value_mark,
    with_sum,
)
from converter.merge.bends import COURSE, course_mark
from converter.merge.blueprint import Blueprint
from converter.merge.ledger import format_ledger
from converter.merge.merged import Merged
from converter.merge.properties import BENDS, Properties, page_properties, properties_of
from converter.plan import PlannedPage
from formats.drawio.document import LAYER_ID, Page
from formats.drawio.stamps import GENERATOR_REVISION, STAMP_KEY, HashedPage, PageStamp, content_hash


def seal(
    page: Page,
    merged: Merged,
    blueprint: Blueprint,
    planned: PlannedPage,
    repair_rounds: int,
    earlier: HashedPage | None,
) -> HashedPage:
    """The stamp's outline is left for `assemble`, which alone knows the other pages.

    Gives `earlier` itself if the page came out as it was, so that a save in the editor is left alone.
    """
    _write_baselines(page, blueprint, merged.kept)
    content = content_hash(page)
    stamp = PageStamp(
        source_name=planned.source_name,
        page_id=page.id,
        outline="",
        revision=GENERATOR_REVISION,
        source_hash=planned.source_hash,
        content_hash="" if merged.holds_edits else content,
        repair_rounds=repair_rounds,
        composed=blueprint.content_hash,
        layout=blueprint.layout_hash,
        baseline=with_sum(format_marks(marks_of(page_properties(blueprint.page)))),
        ledger=format_ledger(blueprint.ledger),
        fence=planned.fence,
    )
    if earlier and earlier.stamp and (earlier.page.id, earlier.content_hash) == (page.id, content):
        stamp = stamp._replace(outline=earlier.stamp.outline, repair_rounds=earlier.stamp.repair_rounds)
        if _baselines(earlier.page) == _baselines(page):
            return earlier.stamped(stamp)
    return HashedPage(page, None, content).stamped(stamp)


def _baselines(page: Page) -> dict[str, str | None]:
    return {cell.id: cell.attributes.get(STAMP_KEY) for cell in page.cells.values() if cell.parent}


def _write_baselines(page: Page, blueprint: Blueprint, kept: Mapping[str, frozenset[str]]) -> None:
    for cell_id, said in blueprint.properties.items():
        cell = page.cells.get(cell_id)
        if cell is None or (cell_id == LAYER_ID and not said):  # only XML says anything about layers
            continue
        by_hand = kept.get(cell_id, frozenset())
        drawn = _drawn_marks(properties_of(page, cell), said, by_hand)
        if BENDS not in by_hand and (course := course_mark(page, cell)):
            drawn[cached_mark(COURSE)] = course
        cell.attributes[STAMP_KEY] = Baseline(cached_key(cell_id), blueprint.marks[cell_id], drawn).as_text()


def _drawn_marks(final: Properties, said: Properties, by_hand: frozenset[str]) -> Marks:
    differing = {name for name, _ in final.items() ^ said.items()}
    drawn = {name: value_mark(name, final.get(name)) for name in differing - by_hand}
    drawn |= dict.fromkeys(by_hand - differing, BY_HAND)
    return {cached_mark(name): drawn[name] for name in sorted(drawn)}
