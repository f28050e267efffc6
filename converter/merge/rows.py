"""Stacks the rows of records anew, once the source's rows and a person's have been put together."""

from converter.compose.stacking import column_widths, least_width, size_stack
from converter.merge.edits import Edits
from converter.merge.ordering import in_saved_order
from converter.merge.properties import SIZE, STYLE
from formats.drawio.document import Cell, Geometry, Page
from formats.drawio.rows import Stack, stacks_of


def claim_spare_heights(edits: Edits) -> None:
    """Room that a person left below a table's rows is kept as part of the last one."""
    for stack in stacks_of(edits.saved):
        if _spare_height(stack) and (last := stack.rows[-1].id) not in (*edits.removed, *edits.added):
            edits.kept[last] = edits.of(last) | {SIZE}


def fit_records(page: Page, fresh: Page, edits: Edits) -> None:
    """`page` is the merged one, and `fresh` the source's."""
    saved = {stack.record.id: stack for stack in stacks_of(edits.saved)}
    if not saved:
        return
    _follow_source_order(page, fresh, edits, saved)
    added = set(edits.added)
    for stack in stacks_of(page):
        record, before = stack.record, saved.get(stack.record.id)
        if before is None or record.id in added:
            continue
        parts = [*stack.rows, *(cell for row in stack.rows for cell in stack.cells[row.id])]
        by_hand = {cell.id for cell in (record, *parts) if SIZE in edits.of(cell.id)}
        by_hand.update(row.id for row in stack.rows if row.id in added)
        is_folded = record.attributes.get("collapsed") == "1"
        chosen = {} if is_folded else _chosen_sizes(stack, before, by_hand)
        size_stack(stack, chosen, keeps_bar=STYLE.format("startSize") in edits.of(record.id))
        if is_folded:
            own, folded = _geometry(record), _geometry(before.record)
            own.width, own.height = folded.width, folded.height


def _chosen_sizes(stack: Stack, before: Stack, by_hand: set[str]) -> dict[str, float]:
    """A width that a person chose holds until the source brings text that needs more."""
    if not by_hand:
        return {}
    chosen = {row.id: _geometry(row).height for row in stack.rows if row.id in by_hand}
    if (spare := _spare_height(before)) and before.rows[-1].id in chosen:
        chosen[before.rows[-1].id] += spare
    needed, needed_before = column_widths(stack), column_widths(before)
    columns = list(needed)
    for row in stack.rows if stack.is_table else ():
        for index, cell in enumerate(stack.cells[row.id][:-1]):
            width = _geometry(cell).width
            is_chosen = cell.id in by_hand and cell.style.get("colspan", "1") == "1"
            if is_chosen and needed[index] <= max([width, *needed_before[index : index + 1]]):
                chosen[cell.id] = columns[index] = width
    width = _geometry(stack.record).width
    least, least_before = least_width(stack.record, columns), least_width(before.record, needed_before)
    if stack.record.id in by_hand and least <= max(width, least_before):
        chosen[stack.record.id] = width
    return chosen


def _follow_source_order(page: Page, fresh: Page, edits: Edits, saved: dict[str, Stack]) -> None:
    """Unless a person reordered them. An added row stays below the one that it was added below."""
    former, places = edits.match.former, {key: at for at, key in enumerate(edits.match.ledger)}
    said = {stack.record.id: [row.id for row in stack.rows] for stack in stacks_of(fresh)}
    for stack in stacks_of(page):
        key = stack.record.id
        if key not in saved or key not in said:
            continue
        generated = (row.id for row in saved[key].rows if row.id in fresh.cells)
        was = [places.get(former[row_id], 0) for row_id in generated]
        if was == sorted(was):
            listed = (row.id for row in (*saved[key].rows, *stack.rows))
            own = {row.id for row in stack.rows}
            rows = dict.fromkeys(filter(own.__contains__, listed), key)
            for row_id in list(in_saved_order(rows, said[key])):
                page.cells[row_id] = page.cells.pop(row_id)


def _spare_height(stack: Stack) -> float:
    if not (stack.is_table and stack.rows):
        return 0
    last = _geometry(stack.rows[-1])
    return max(0, _geometry(stack.record).height - last.y - last.height)


def _geometry(cell: Cell) -> Geometry:
    return cell.geometry or Geometry()
