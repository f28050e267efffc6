"""Cuts lines into cells, minding quotes."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from typing import Final

from formats.diagnostics import Span
from formats.findings import Findings, Refusal
from formats.graphs import refuse_past
from formats.limits import Limits
from formats.markup import printable

_BLANKS: Final = ' ,;\t"\xa0\u3000'
_PADDING: Final = " \t\n\xa0\u1680\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200C)))
_JOINTS: Final = "\t\ue000"  # a wide row is cleaned faster whole than cell by cell, and fastest as ASCII
_LEAST_MAX_LINES: Final = 300_000
_LINES_PER_ROW: Final = 10
MAX_SEPARATORS_IN_ROW: Final = 500_000  # each may become a cell before the columns can be counted

csv.field_size_limit(2**31 - 1)  # a cell may hold a whole image


def lines_of(text: str, limits: Limits) -> list[str]:
    """Without the empty rows at the end, of which there may be a million. Past the limit, just one more."""
    end = text.find("\n", len(text.rstrip(" ,;\t\n")))
    most = _most_lines(limits)
    lines = (text if end < 0 else text[:end]).split("\n", most)
    return lines if len(lines) <= most else [*lines[:most], ""]


def _most_lines(limits: Limits) -> int:
    return max(_LEAST_MAX_LINES, _LINES_PER_ROW * (limits.nodes + limits.edges))


def is_blank(line: str) -> bool:
    return not line.strip(_BLANKS)


def cut(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def trimmed(cells: list[str]) -> list[str]:
    """`="007"` is how exports keep Excel from reading a cell as a number."""
    text = "".join(cells)
    if text.isprintable() and '="' not in text:
        return list(map(str.strip, cells))
    joint = next((mark for mark in _JOINTS if mark not in text), None)
    cells = printable(joint.join(cells)).split(joint) if joint else list(map(printable, cells))
    cells = list(map(str.strip, cells, repeat(_PADDING)))
    if '="' not in text:
        return cells
    return [
        cell[2:-1].strip() if cell[:2] == '="' and cell.find('"', 2) == len(cell) - 1 else cell
        for cell in cells
    ]


def records(
    lines: Sequence[str], start: int, separator: str, findings: Findings, *, has_comments: bool = False
) -> Iterator[tuple[list[str], int]]:
    """The untrimmed cells of each record from the index `start` on, and its line."""
    refuse_past(len(lines), _most_lines(findings.limits), "lines", Span(len(lines)), "edges")
    taken: list[int] = []  # the first and the last line of the record being read

    def feed() -> Iterator[str]:
        separators, blanks = 0, _BLANKS + separator
        for index, line in enumerate(islice(lines, start, None), start):
            if not taken and not (line and line.strip(blanks)):
                continue
            if not taken and has_comments and index > start and line.startswith(("# ", "##")):
                message = "this line is taken for a comment and left out"
                findings.warn("comment", message, Span(index + 1), "remove it, or put a name in quotes")
                continue
            if not taken or '"' in line:
                separators = separators * bool(taken) + line.count(separator)
                refuse_past(separators, MAX_SEPARATORS_IN_ROW, "separators in a row", Span(index + 1))
            taken[1:] = [index]
            # Spreadsheets pad every row to the last column that was ever formatted.
            yield f"{line}\n" if len(taken) > 1 or '"' in line else line.rstrip(separator)

    for cells in cut(feed(), separator):
        line = taken[0] + 1
        record = "\n".join(lines[taken[0] : taken[-1] + 1])
        taken.clear()
        if '"' in record and (mistake := _bad_quote(record, line, separator)):
            if separator != "\t" or mistake.args[0] != "stray-quote" or "\n" in record:
                raise mistake
            cells = record.split("\t")  # Google Sheets and databases write tabs with no quoting at all
        elif "“" in record or "„" in record:
            _check_typographic_quotes(record, line, separator, findings)
        yield cells, line


def _bad_quote(record: str, line: int, separator: str) -> Refusal | None:
    """`csv` passes bad quotes or, when strict, refuses spaces around good ones; and it gives no place."""
    mark = re.escape(separator)
    good_cell = rf' *+(?:"(?:[^"]++|"")*+" *+|(?!")[^{mark}]*+)'
    if re.fullmatch(f"(?:{good_cell}{mark})*+{good_cell}", record):
        return None
    good_start = re.match(f"(?:{good_cell}{mark})*+ *+", record)
    opening = good_start.end() if good_start else 0
    span = Span(line + record.count("\n", 0, opening), opening - record.rfind("\n", 0, opening))
    if re.match(r'"(?:[^"\n]++|"")*+"', record[opening:]):
        message = "text follows the quote that closes this cell"
        return Refusal(
            "stray-quote", message, span, 'put the whole cell in quotes, and write `""` for a quote'
        )
    return Refusal("unclosed-quote", "this quote is never closed", span, 'end the cell with `"`')


def _check_typographic_quotes(record: str, line: int, separator: str, findings: Findings) -> None:
    """Autocorrect turns `"Nuts, bolts"` into two cells, and shifts the rest of the row."""
    mark = re.escape(separator)
    pattern = f"[“„](?<![^{mark} ].)[^“„”{mark}]*+{mark}[^“„”]*+[”“] *+(?:{mark}|$)"
    found = None if '"' in record else re.search(pattern, record)
    if found and record[: found.start()].rstrip(" ")[-1:] in ("", separator):
        message = "typographic quotes do not hold a cell together"
        findings.report("stray-quote", message, Span(line, found.start() + 1), 'write `"` at both ends')
