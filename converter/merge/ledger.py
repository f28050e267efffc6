"""The list of a page's generated cells, kept in its stamp. It outlasts a cell that a person deletes."""

from collections.abc import Callable
from enum import StrEnum
from typing import Final, NamedTuple

from converter.merge.baseline import cached_key, cached_mark, value_mark, with_sum, without_sum
from converter.merge.properties import ARRANGEMENT, LABEL, REFERENCES, STYLE, Properties
from formats.drawio.document import KIND_KEY, Cell, Page
from formats.drawio.rows import depth_in_record
from formats.drawio.stamps import KEY_LENGTH, MARK_LENGTH, split_keys

_SEPARATOR: Final = "-"
# A kind shows in other keys. Counted, it would bring back cells deleted from a page that was made without it.
_NO_LOOK: Final = ARRANGEMENT | REFERENCES | {LABEL, STYLE.format(KIND_KEY)}


class Kind(StrEnum):
    LAYER = "l"
    SHAPE = "s"
    EDGE = "e"  # known by its ends; its id may shift when a parallel edge comes or goes
    NAMED_EDGE = "n"
    RIDER = "r"  # a further label of an edge
    STEP = "t"  # known by its place among the others; its anchors are that number, its sort and its nodes
    ROW = "w"  # of a record, or a cell of such a row; known by its parent and its name there


class Record(NamedTuple):
    kind: str
    label: str  # a mark, as is `look`
    look: str  # of the style and the data
    anchors: tuple[str, ...]  # the keys of an edge's ends, or of another cell's parent; then of a row's name


Ledger = dict[str, Record]
"""By the key of the cell's id, in document order."""


def record_of(
    page: Page, cell: Cell, properties: Properties, key_for: Callable[[str], str] = cached_key
) -> Record:
    look = "\0".join([f"{name}={text}" for name, text in properties.items() if name not in _NO_LOOK])
    anchors = (cell.source, cell.target) if cell.is_edge else (cell.parent,)
    kind = kind_of(page, cell)
    name = [cached_key(cell.id.rpartition(":")[2])] if kind is Kind.ROW else []
    return Record(
        kind,
        value_mark(LABEL, properties.get(LABEL)),
        cached_mark(look),
        tuple([key_for(anchor or "") for anchor in anchors] + name),
    )


def as_step(record: Record, number: int, anchors: tuple[str, ...], riders: str) -> Record:
    """`riders` is the text of the cells in it, such as a frame's condition, which tells more than its own."""
    keys = (f"{number:0{KEY_LENGTH}}", *map(cached_key, anchors))
    return Record(Kind.STEP, record.label, cached_mark(record.look + riders), keys)


def kind_of(page: Page, cell: Cell) -> Kind:
    if cell.is_edge:
        return Kind.EDGE if ":" in cell.id else Kind.NAMED_EDGE
    if not cell.is_vertex:
        return Kind.LAYER
    if depth_in_record(page, cell):
        return Kind.ROW
    return Kind.RIDER if page.cells[cell.parent or ""].is_edge else Kind.SHAPE


def format_ledger(ledger: Ledger) -> str:
    rows = (
        "".join((kind, key, label, look, *anchors)) for key, (kind, label, look, anchors) in ledger.items()
    )
    return with_sum(_SEPARATOR.join(rows))


def parse_ledger(text: str) -> Ledger:
    """Empty if it is damaged."""
    ledger = {}
    for row in filter(None, without_sum(text).split(_SEPARATOR)):
        key, marks = row[1 : 1 + KEY_LENGTH], row[1 + KEY_LENGTH :]
        label, look = marks[:MARK_LENGTH], marks[MARK_LENGTH : 2 * MARK_LENGTH]
        ledger[key] = Record(row[0], label, look, tuple(split_keys(marks[2 * MARK_LENGTH :])))
    return ledger
