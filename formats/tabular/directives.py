"""The `# key: value` lines at the top of a file for draw.io's importer."""

import csv
import json
import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Final, NamedTuple

from formats.diagnostics import Span
from formats.findings import Findings, quoted
from formats.graphs import refuse_past
from formats.markup import printable
from formats.tabular.records import MAX_SEPARATORS_IN_ROW, is_blank
from formats.tabular.rows import RARE_SEPARATORS, SEPARATORS, filled_lines

MAX_DIRECTIVE_LINES: Final = 10_000
KEYS: Final = (
    *("label", "labelname", "labels", "style", "stylename", "styles", "parentstyle", "unknownStyle", "vars"),
    *("identity", "namespace", "parent", "connect", "ignore", "link", "collapsed"),
    *("left", "top", "width", "height", "padding", "layout", "nodespacing", "levelspacing", "edgespacing"),
)
_KEY_BY_LOWER: Final = {key.lower(): key for key in KEYS}
_DIRECTIVE: Final = r"(?s)#\s*+(\w++)\s*+:(.*)"
_MAX_PERCENT_SIGNS: Final = 100_000
_MAX_COMMAS: Final = 50_000  # each may start an entry of JSON
_MAX_TITLE_LINES: Final = 5
_UNSET: Final = ("", "-")


class Directive(NamedTuple):
    key: str
    text: str
    span: Span


def is_remark(line: str) -> bool:
    """A spreadsheet puts quotes around a directive when it saves the file."""
    return line.lstrip(' \t"').startswith("#")


def find_directives(lines: Sequence[str]) -> int | None:
    """The index of the first line of a run of `#` lines that holds a directive, if one is near the top."""
    start, titles = None, 0
    for index in islice(filled_lines(lines), MAX_DIRECTIVE_LINES):
        if not is_remark(lines[index]):
            start, titles = None, titles + 1
            if titles > _MAX_TITLE_LINES:
                break
            continue
        start = index if start is None else start
        found = re.match(_DIRECTIVE, lines[index].lstrip(' \t"'))
        if found and (found[1].lower() in _KEY_BY_LOWER or re.search(r'%\w{1,80}%|"from"', found[2])):
            return start
    return None


def end_of_directives(lines: Sequence[str], start: int) -> int:
    percent_signs = commas = 0
    for count, index in enumerate(filled_lines(lines, start), 1):
        if not is_remark(lines[index]):
            return index
        percent_signs += lines[index].count("%")
        commas += lines[index].rstrip(", ").count(",")
        refuse_past(commas, _MAX_COMMAS, "commas in the directives", Span(index + 1))
        separators = sum(map(lines[index].count, SEPARATORS + RARE_SEPARATORS))
        refuse_past(separators, MAX_SEPARATORS_IN_ROW, "separators in a row", Span(index + 1))
        refuse_past(count, MAX_DIRECTIVE_LINES, "lines of directives", Span(index + 1))
        refuse_past(percent_signs, _MAX_PERCENT_SIGNS, "`%` signs in the directives", Span(index + 1))
    return len(lines)


class Directives:
    """Each value is read where it is used, and a mistake in it is reported there."""

    def __init__(
        self, lines: Sequence[str], start: int, separator: str, width: int, findings: Findings
    ) -> None:
        self.connects: list[Directive] = []
        self._by_key: dict[str, Directive] = {}
        self._findings = findings
        for text, span in _joined(lines, start, separator, width):
            if found := re.match(_DIRECTIVE, text):
                self._add(Directive(_KEY_BY_LOWER.get(found[1].lower(), found[1]), found[2].strip(), span))
            elif found := re.match(r"# *+(\w++) *+[={%]", text):
                message = f"this is taken for a comment, as no colon follows {quoted(found[1])}"
                findings.warn("unknown-directive", message, span, f"write `# {found[1]}: ...`")

    def _add(self, directive: Directive) -> None:
        key, _, span = directive
        if key not in KEYS:
            fixes = self._findings.spelling(key, KEYS) or ("start a comment with `##`",)
            self._findings.warn("unknown-directive", f"{quoted(key)} is no directive", span, *fixes)
        elif directive.text in _UNSET:
            return
        elif key == "connect":
            self.connects.append(directive)
        else:
            if (earlier := self._by_key.get(key)) and earlier.text != directive.text:
                message = f"this `{key}` replaces the one on line {earlier.span.line}"
                self._findings.warn("repeated-directive", message, span, "remove one of the two")
            self._by_key[key] = directive

    def get(self, key: str) -> Directive | None:
        return self._by_key.get(key)

    def text(self, key: str) -> str:
        return self._by_key[key].text if key in self._by_key else ""

    def number(self, key: str, minimum: float, maximum: float) -> float | None:
        directive = self.get(key)
        return directive and read_number(directive, minimum, maximum, self._findings)

    def texts_by_name(self, key: str) -> dict[str, Directive]:
        """A JSON map of templates."""
        directive = self.get(key)
        if directive is None:
            return {}
        entries = (read_json_map(directive, self._findings) or {}).items()
        return {
            name: Directive(key, json_text(directive, value, self._findings), directive.span)
            for name, value in entries
        }


def read_number(written: Directive, minimum: float, maximum: float, findings: Findings) -> float | None:
    found = re.fullmatch(r"([-+]?\d{1,9})(?:[.,](\d{1,20}))? ?(?:px)?", written.text, re.ASCII)
    # A comma before three digits may group thousands as well as start decimals.
    number = (
        float(f"{found[1]}.{found[2] or 0}")
        if found and not re.search(r",\d{3}\b", written.text)
        else math.nan
    )
    if minimum <= number <= maximum:
        return number
    wanted = f"a number from {minimum:.0f} to {maximum:.0f}"
    message = f"{quoted(written.text)} is passed over: `{written.key}` takes {wanted}"
    findings.warn("bad-value", message, written.span, "write a number such as `40` or `12.5`")
    return None


def read_json(directive: Directive, findings: Findings) -> object:
    """Numbers stay as written. None stands for a mistake."""
    try:
        return json.loads(directive.text, parse_int=str, parse_float=str, parse_constant=str, strict=False)
    except json.JSONDecodeError as mistake:
        place = quoted(directive.text[mistake.pos :][:20]) if mistake.pos < len(directive.text) else "its end"
        reason = f"{mistake.msg.lower().removesuffix(' at')} at {place}"
    except RecursionError:
        reason = "it is nested too deeply"
    fixes = ("put names and text in double quotes", "end a line that goes on with `\\`")
    findings.report("bad-json", f"`{directive.key}` is not JSON: {reason}", directive.span, *fixes)
    return None


def read_json_map(directive: Directive, findings: Findings) -> dict[str, object] | None:
    value = read_json(directive, findings)
    if isinstance(value, dict):
        return value
    if value is not None or directive.text == "null":
        findings.report(
            "bad-json", f"`{directive.key}` must be a JSON map", directive.span, 'write `{"name": "text"}`'
        )
    return None


def json_text(directive: Directive, value: object, findings: Findings) -> str:
    if isinstance(value, list | dict):
        message = f"`{directive.key}` holds a list or a map where text belongs"
        findings.report("bad-json", message, directive.span, "write text in double quotes")
        return ""
    return "" if value is None else printable(value) if isinstance(value, str) else json.dumps(value)


def _joined(lines: Sequence[str], start: int, separator: str, width: int) -> Iterator[tuple[str, Span]]:
    """Whole directives, of which each line but the last ends in a backslash."""
    pieces: list[str] = []
    end = end_of_directives(lines, start)
    for index, line in enumerate(islice(lines, start, end), start):
        text = printable(_as_typed(line, separator, width)).strip()
        if is_blank(text) or text.startswith("##"):
            continue
        if not pieces:
            span = Span(index + 1)
        pieces.append((text[1:].strip() if pieces else text).removesuffix("\\"))
        if not text.endswith("\\"):
            yield "".join(pieces), span
            pieces = []
    if pieces:
        yield "".join(pieces), span


def _as_typed(line: str, separator: str, width: int) -> str:
    """Undo what a spreadsheet does to a directive: it cuts it into cells, quotes some, and pads the row."""
    is_quoted = line.startswith('"') or re.search(
        f'{re.escape(separator)}"[^"]*+""[^"{re.escape(separator)}]', line
    )
    if is_quoted:
        cells = next(csv.reader([line], delimiter=separator))
        while len(cells) > 1 and not cells[-1]:
            cells.pop()
        return separator.join(cells)
    return line.rstrip(separator) if line.count(separator) == width - 1 else line
