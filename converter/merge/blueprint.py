"""What the source says about a page, in the form in which it is compared and remembered."""

from typing import NamedTuple

from converter.compose import Composition
from converter.merge.baseline import Marks, cached_key, format_marks, marks_of
from converter.merge.ledger import Ledger, as_step, record_of
from converter.merge.properties import (
    BENDS,
    POSITION,
    SIZE,
    STYLE,
    Properties,
    page_properties,
    properties_of,
)
from formats.drawio.document import ROLE_KEY, Page, Role
from formats.drawio.stamps import key_of, text_hash


class Blueprint(NamedTuple):
    """Nothing in it is changed by a merge or by layout."""

    composition: Composition
    properties: dict[str, Properties]  # by cell id, without what the source leaves to layout
    marks: dict[str, Marks]  # of those properties
    ledger: Ledger
    layout_hash: str
    content_hash: str  # equal for sources that differ only in what is not drawn

    @property
    def page(self) -> Page:
        return self.composition.page


def blueprint_of(composition: Composition) -> Blueprint:
    page, constraints = composition.page, composition.constraints
    properties, marks, ledger = {}, {}, {}
    unsaid: list[str] = []
    chosen_by_source = (
        (POSITION, constraints.pinned),
        (SIZE, constraints.sized),
        (BENDS, constraints.untouched),
    )
    for cell in page.cells.values():
        if cell.parent is None:
            continue
        said = properties[cell.id] = properties_of(page, cell)
        for name, chosen in chosen_by_source:
            if cell.id not in chosen:
                said.pop(name, None)
        unsaid += (said.pop(STYLE.format(key), "") for key in composition.unsaid_keys)
        marks[cell.id] = marks_of(said)
        ledger[cached_key(cell.id)] = record_of(page, cell, said)
    layout_hash = key_of(constraints.fingerprint())
    everything = (marks_of(page_properties(page)), *marks.values())
    content_hash = text_hash(layout_hash, *ledger, *map(format_marks, everything), *unsaid)
    if script := constraints.script:
        content_hash = text_hash(content_hash, script.fingerprint())
        guards = {
            cell.parent: cell.value
            for cell in reversed(page.cells.values())
            if cell.style.get(ROLE_KEY) == Role.GUARD
        }
        for number, (cell_id, anchors) in enumerate(script.steps.items()):
            key = cached_key(cell_id)
            ledger[key] = as_step(ledger[key], number, anchors, guards.get(cell_id, ""))
    return Blueprint(composition, properties, marks, ledger, layout_hash, content_hash)
