"""Lines as rows of trimmed cells that know their line."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Final, NamedTuple

from formats.diagnostics import Span
from formats.findings import Findings, Refusal
from formats.graphs import refuse_past
from formats.tabular.records import cut, is_blank, records, trimmed
from formats.tabular.spellings import folded

MAX_COLUMNS: Final = 1000
MAX_LINES_ABOVE_HEADER: Final = 20  # that are not empty

SEPARATORS: Final = ",;\t"
RARE_SEPARATORS: Final = "|，；"  # of Markdown tables, and of Chinese and Japanese keyboards
_MAX_HEADER_LINES: Final = 8  # its cells may hold line breaks
_MAX_HEADER_CHARACTERS: Final = 100_000
_GLANCED_ROWS: Final = 50
_TOTALS: Final = """total, totals, grand total, summe, gesamt, gesamtergebnis, total général, total general,
    合计, 总计, 合計, 総計"""
_RULE: Final = r":?(?:-{3,}|={3,}):?"  # below the header of a Markdown table or a database's listing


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

    @property
    def is_remark(self) -> bool:
        return self.names[0].startswith("#") and self.names[0] != "#"


def filled_lines(lines: Sequence[str], start: int = 0) -> Iterator[int]:
    numbered = enumerate(islice(lines, start, None), start)
    return (index for index, line in numbered if line and not is_blank(line))


def possible_headers(lines: Sequence[str], start: int = 0) -> Iterator[list[Header]]:
    """For each of the first lines, the ways to read it as a header."""
    stated = re.fullmatch(r'"?sep=(.)"?[,;\t ]*', lines[0], re.IGNORECASE)
    for index in islice(filled_lines(lines, max(start, bool(stated))), MAX_LINES_ABOVE_HEADER):
        window = [f"{line[:_MAX_HEADER_CHARACTERS]}\n" for line in lines[index : index + _MAX_HEADER_LINES]]
        usual = SEPARATORS + "".join(mark for mark in RARE_SEPARATORS if mark in window[0])
        separators = stated[1] if stated and stated[1] not in ' "' else usual
        yield [Header(_first_cells(window, mark), index + 1, mark) for mark in separators]


def first_rows(lines: Sequence[str], header: Header) -> list[Row]:
    """A glance at the rows below the header, which cannot fail however long or broken the table is."""
    indices = islice(filled_lines(lines, header.line), _GLANCED_ROWS)
    texts = ((lines[index][:_MAX_HEADER_CHARACTERS], index + 1) for index in indices)
    return [Row(_first_cells([text], header.separator), line) for text, line in texts]


def read_rows(
    lines: Sequence[str], header: Header, findings: Findings, *, has_comments: bool = False
) -> Iterator[Row]:
    """The rows below the header, without the empty ones and a last one of totals."""
    last = None
    earlier: list[str] = []  # joined, as that takes little room
    for row in _filled_rows(lines, header, findings, has_comments):
        if last:
            earlier.append("\0".join(last.cells))
            yield last
        last = row
    if last is None:
        raise Refusal("empty", "there are no rows below the header", Span(header.line), "add a row")
    word, *sums = filter(None, last.cells)
    is_total = folded(word).rstrip(" :") in map(folded, _TOTALS.split(",")) and not any(
        map(str.isalpha, "".join(sums))
    )
    if is_total and earlier and not any(f"\0{word}\0" in f"\0{cells}\0" for cells in earlier):
        findings.warn("total-row", "this row holds totals and is left out", last.span, "remove it")
    else:
        yield last


def _filled_rows(
    lines: Sequence[str], header: Header, findings: Findings, has_comments: bool
) -> Iterator[Row]:
    width = _filled_width(header.names)
    refuse_past(width, MAX_COLUMNS, "columns", Span(header.line))
    header_cells = [folded(name) for name in header.names if name]
    most = findings.limits.nodes + findings.limits.edges
    found = records(lines, header.line - 1, header.separator, findings, has_comments=has_comments)
    next(found, None)
    for count, (cells, line) in enumerate(found, 1):
        refuse_past(count, most, "rows", Span(line), "nodes")
        if len(cells) > MAX_COLUMNS:
            refuse_past(_filled_width(cells), MAX_COLUMNS, "columns", Span(line))
        row = _unwrapped(Row(trimmed(cells[:MAX_COLUMNS]), line), header, findings)
        filled = list(filter(None, row.cells))
        if count == 1 and len(filled) > 1 and all(re.fullmatch(_RULE, cell) for cell in filled):
            continue
        if any(row.cells[len(header.names) :]):
            message = f"this row has more cells than the header's {len(header.names)}"
            fix = f"put quotes around a cell that holds `{header.separator}`".replace("`\t`", "a tab")
            findings.report("extra-cells", message, row.span, fix, "or name the column in the header")
        if len(filled) == len(header_cells) > 1 and all(map(str.__eq__, map(folded, filled), header_cells)):
            findings.warn(
                "repeated-header", "this row repeats the header and is left out", row.span, "remove it"
            )
        elif filled:
            yield row


def _unwrapped(row: Row, header: Header, findings: Findings) -> Row:
    """A spreadsheet that expects another separator takes each line for one cell, and saves it so."""
    if len(row.cells) != 1 or f'{header.separator}"' not in header.separator + row.cells[0]:
        return row
    cells = _first_cells(row.cells, header.separator) if len(row.cells[0]) < _MAX_HEADER_CHARACTERS else []
    if len(cells) != len(header.names) or len(cells) < 2:
        return row
    message = "this whole row is in quotes, and is read without them"
    findings.warn("quoted-row", message, row.span, "split the text into columns before saving it")
    return Row(cells, row.line)


def _first_cells(lines: list[str], separator: str) -> list[str]:
    """No more than it takes to see that there are too many."""
    cells = next(cut(lines, separator))
    return trimmed(cells[:MAX_COLUMNS] + list(islice(filter(None, cells[MAX_COLUMNS:]), 1)))


def _filled_width(cells: list[str]) -> int:
    return len(bytes(map(bool, cells)).rstrip(b"\0"))
