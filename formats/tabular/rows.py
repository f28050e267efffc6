"""Lines as rows of trimmed cells that know their line."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Final, NamedTuple

from formats.diagnostics import Span
from formats.findings import Findings, Refusal
from formats.graphs import refuse_past
from formats.limits import MAX_EDGES, MAX_NODES, MAX_SOURCE_BYTES
from formats.markup import printable

MAX_ROWS: Final = MAX_NODES + MAX_EDGES
MAX_COLUMNS: Final = 1000
MAX_LINES_ABOVE_HEADER: Final = 20  # that are not empty

_SEPARATORS: Final = ",;\t"
_MAX_HEADER_LINES: Final = 8  # its cells may hold line breaks
_MAX_HEADER_CHARACTERS: Final = 100_000
_GLANCED_ROWS: Final = 50
_TOTALS: Final = ("total", "totals", "grand total", "summe", "gesamt", "合计", "总计", "合計")
_BLANKS: Final = ' ,;\t"\xa0'
_INVISIBLE: Final = "\u200b\ufeff"

csv.field_size_limit(MAX_SOURCE_BYTES)  # a cell may hold a whole image


class Row(NamedTuple):
    cells: list[str]
    line: int

    @property
    def span(self) -> Span:
        return Span(self.line)

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Header(NamedTuple):
    names: list[str]
    line: int  # where it starts
    separator: str


def folded(text: str) -> str:
    """A name without letter case, spacing, a closing full stop, and the way its letters are stored."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".") or text


def is_blank(line: str) -> bool:
    return not line.strip(_BLANKS)


def filled_lines(lines: Sequence[str], start: int = 0) -> Iterator[int]:
    return (index for index in range(start, len(lines)) if lines[index] and not is_blank(lines[index]))


def possible_headers(lines: Sequence[str], start: int = 0) -> Iterator[list[Header]]:
    """For each of the first lines, the ways to read it as a header."""
    stated = re.fullmatch(r'"?sep=(.)"?[,;\t ]*', lines[0], re.IGNORECASE)
    separators = stated[1] if stated and stated[1] not in ' "' else _SEPARATORS
    for index in islice(filled_lines(lines, max(start, bool(stated))), MAX_LINES_ABOVE_HEADER):
        window = [f"{line[:_MAX_HEADER_CHARACTERS]}\n" for line in lines[index : index + _MAX_HEADER_LINES]]
        yield [Header(_trimmed(next(_reader(window, mark))), index + 1, mark) for mark in separators]


def first_rows(lines: Sequence[str], header: Header) -> list[Row]:
    """A glance at the rows below the header, which cannot fail however long or broken the table is."""
    indices = islice(filled_lines(lines, header.line), _GLANCED_ROWS)
    cut = ((lines[index][:_MAX_HEADER_CHARACTERS], index + 1) for index in indices)
    return [Row(_trimmed(next(_reader([text], header.separator))), line) for text, line in cut]


def read_rows(lines: Sequence[str], header: Header, findings: Findings) -> list[Row]:
    """The rows below the header, without the empty ones."""
    refuse_past(len(header.names), MAX_COLUMNS, "columns", Span(header.line))
    rows = []
    header_cells = [folded(name) for name in header.names if name]
    records = _records(lines, header)
    next(records)
    for row in records:
        refuse_past(len(row.cells), MAX_COLUMNS, "columns", row.span)
        row = Row(_trimmed(row.cells), row.line)
        filled = [cell for cell in row.cells if cell]
        if any(row.cells[len(header.names) :]):
            message = f"this row has more cells than the header's {len(header.names)}"
            fix = f"put quotes around a cell that holds `{header.separator}`".replace("`\t`", "a tab")
            findings.report("extra-cells", message, row.span, fix, "or name the column in the header")
        if len(filled) == len(header_cells) > 1 and all(map(str.__eq__, map(folded, filled), header_cells)):
            findings.warn(
                "repeated-header", "this row repeats the header and is left out", row.span, "remove it"
            )
        elif filled:
            rows.append(row)
            refuse_past(len(rows), MAX_ROWS, "rows", row.span)
    if rows and _ends_in_total(rows):
        findings.warn("total-row", "this row holds totals and is left out", rows.pop().span, "remove it")
    if not rows:
        raise Refusal("empty", "there are no rows below the header", Span(header.line), "add a row")
    return rows


def _ends_in_total(rows: list[Row]) -> bool:
    word, *sums = filter(None, rows[-1].cells)
    if folded(word).rstrip(" :") not in _TOTALS or any(map(str.isalpha, "".join(sums))):
        return False
    return not any(word in row.cells for row in rows[:-1])


def _reader(lines: Iterator[str] | list[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _trimmed(cells: list[str]) -> list[str]:
    return [printable(cell).strip().strip(_INVISIBLE) for cell in cells]


def _records(lines: Sequence[str], header: Header) -> Iterator[Row]:
    taken: list[int] = []  # the first and the last line of the record being read

    def feed() -> Iterator[str]:
        for index, line in enumerate(islice(lines, header.line - 1, None), header.line - 1):
            if taken or (line and not is_blank(line)):
                taken[1:] = [index]
                yield f"{line}\n"

    for cells in _reader(feed(), header.separator):
        record = "\n".join(lines[taken[0] : taken[-1] + 1])
        if '"' in record:
            _check_quotes(record, taken[0] + 1, header.separator)
        yield Row(cells, taken[0] + 1)
        taken.clear()


def _check_quotes(record: str, line: int, separator: str) -> None:
    """`csv` passes bad quotes or, when strict, refuses spaces around good ones; and it gives no place."""
    mark = re.escape(separator)
    good_cell = rf' *+(?:"(?:[^"]++|"")*+" *+|(?!")[^{mark}]*+)'
    if re.fullmatch(f"(?:{good_cell}{mark})*+{good_cell}", record):
        return
    good_start = re.match(f"(?:{good_cell}{mark})*+ *+", record)
    opening = good_start.end() if good_start else 0
    span = Span(line + record.count("\n", 0, opening), opening - record.rfind("\n", 0, opening))
    if re.match(r'"(?:[^"\n]++|"")*+"', record[opening:]):
        message = "text follows the quote that closes this cell"
        raise Refusal(
            "stray-quote", message, span, 'put the whole cell in quotes, and write `""` for a quote'
        )
    raise Refusal("unclosed-quote", "this quote is never closed", span, 'end the cell with `"`')
