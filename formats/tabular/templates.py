"""draw.io's `%column%` placeholders, filled so that a cell's text stays text."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import Final

from formats.diagnostics import Span
from formats.drawio.document import parse_style
from formats.findings import Findings, quoted
from formats.graphs import TextBudget
from formats.markup import NO_TEXT, Markup, from_html, from_text, losses
from formats.tabular.directives import Directive
from formats.tabular.rows import Row
from formats.tabular.spellings import folded

_PLACEHOLDER: Final = re.compile(r"%(%?)([^%\n]{1,80})(?=%)")
_COST_OF_FILLING: Final = " " * 50  # an empty template takes time too
_OPEN_TAG: Final = r"</?[a-zA-Z][^<>]*+$|</?$"

Parts = list[str | int]
"""The author's text, and the numbers of the columns that are filled in."""


def shows_html(style: str) -> bool:
    """Whether draw.io takes the label of a cell in this style for HTML. Themes' styles all do."""
    keys = parse_style(style)
    return not style or keys.get("html") == "1" or keys.get("whiteSpace") == "wrap"


class Templates:
    def __init__(self, names: list[str], variables: Mapping[str, Directive], findings: Findings) -> None:
        self._names = names
        self._variables = variables
        self._findings = findings
        self._parsed: dict[str, Parts] = {}
        self._budget = TextBudget(findings.limits)
        self._columns: dict[str, int] = {}
        for spelling in (str, _imported_name, folded, lambda name: folded(_imported_name(name))):
            for index, name in enumerate(names):
                self._columns.setdefault(spelling(name), index)
        self._columns.pop("", None)
        self._id_parts: Parts = []

    def stand_in_for_id(self, parts: Parts) -> None:
        """What `%id%` gives in a table that has no such column: in draw.io it is the cell's id."""
        self._id_parts = parts

    def find_column(self, name: str) -> int | None:
        """By the header's text or draw.io's name for it, in any letter case."""
        return self._columns.get(name, self._columns.get(folded(name)))

    def column(self, directive: Directive | None) -> int | None:
        """The column that a directive names."""
        if directive is None or not directive.text:
            return None
        index = self.find_column(directive.text)
        if index is None:
            message = f"`{directive.key}` names {quoted(directive.text)}, which is no column"
            fixes = self._findings.spelling(directive.text, self._names) or ("add the column",)
            self._findings.warn("unknown-column", message, directive.span, *fixes)
        return index

    def parts(self, template: Directive) -> Parts:
        if template.text not in self._parsed:
            self._parsed[template.text] = self._parse(template)
        return self._parsed[template.text]

    def label(self, pieces: list[tuple[Parts, Row]], style: str, span: Span) -> Markup:
        """Several templates, each filled from its own row, make one label. `span` is that of the first."""
        if not shows_html(style):
            return from_text("".join(self.text(parts, row) for parts, row in pieces))
        written = _without_bare_attributes("".join(self._html(pieces)))
        self._report_losses(written, span)
        return from_html(written)

    def text(self, parts: Parts, row: Row) -> str:
        self.spend(parts, row)
        return "".join([part if isinstance(part, str) else row.cell(part) for part in parts])

    def style(self, template: Directive | None, row: Row) -> str:
        """A cell fills one value. Only a placeholder that is a whole entry may stand for several."""
        parts = self.parts(template) if template else []
        self.spend(parts, row)
        pieces = []
        is_value = False
        for part in parts:
            piece = part if isinstance(part, str) else row.cell(part)
            if isinstance(part, int):
                piece = piece.replace(";base64,", ",")  # as draw.io writes an embedded image
                if is_value and piece.partition(";")[2].strip("; "):
                    message = f"only the text before `;` in {quoted(piece)} is put into the style"
                    self._findings.warn("style-value", message, row.span, "move the rest into the directive")
                piece = piece.partition(";")[0] if is_value else piece
            is_value = "=" in piece.rpartition(";")[2] or (is_value and ";" not in piece)
            pieces.append(piece)
        return "".join(pieces)

    def _html(self, pieces: list[tuple[Parts, Row]]) -> Iterator[str]:
        """A cell may format its own text, as in draw.io, but cannot end or extend a tag of the template."""
        is_in_tag = False
        for parts, row in pieces:
            self.spend(parts, row)
            for part in parts:
                if isinstance(part, str):
                    is_in_tag = bool(re.search(_OPEN_TAG, part)) or (is_in_tag and ">" not in part)
                    yield part
                elif is_in_tag:
                    yield html.escape(row.cell(part))
                else:
                    self._report_losses(row.cell(part), row.span)
                    yield from_html(row.cell(part))

    def _report_losses(self, written: str, span: Span) -> None:
        for lost in losses(written):
            self._findings.warn("markup-dropped", f"{lost} is left out of a label", span, "remove it")

    def spend(self, parts: Parts, row: Row) -> None:
        texts = [part if isinstance(part, str) else row.cell(part) for part in parts]
        self._budget.spend([_COST_OF_FILLING, *texts], row.span)

    def _parse(self, template: Directive) -> Parts:
        text = template.text
        parts: Parts = []
        copied = position = 0
        while found := _PLACEHOLDER.search(text, position):
            is_escaped, name = found.groups()
            column = self.find_column(name) if name == name.strip() else None
            position = found.end()  # the closing sign may open the next, as in `50% of %name%`
            if filling := [column] if column is not None else self._other_filling(name):
                parts += [text[copied : found.start()], *([f"%{name}%"] if is_escaped else filling)]
                copied = position = position + 1
            elif name.isidentifier() and not re.fullmatch("[0-9A-F]{2}.*", name):  # not a piece of a URL
                fixes = self._findings.spelling(name, self._names) or ("add the column",)
                message = f"no column is called {quoted(name)}, so `%{name}%` stays as it is"
                self._findings.warn("unknown-column", message, template.span, *fixes)
        return [part for part in (*parts, text[copied:]) if part != ""]

    def _other_filling(self, name: str) -> Parts:
        if name in self._variables:
            return [self._variables[name].text]
        return self._id_parts if name == "id" else []


class TrialTemplates(Templates):
    """Counts what labels come to, and spares the slow work on their markup."""

    def label(self, pieces: list[tuple[Parts, Row]], style: str, span: Span) -> Markup:
        for parts, row in pieces:
            self.spend(parts, row)
        return NO_TEXT

    def style(self, template: Directive | None, row: Row) -> str:
        self.spend(self.parts(template) if template else [], row)
        return ""


def _without_bare_attributes(written: str) -> str:
    """A browser takes `<td nowrap>` for a tag. Elsewhere in drawd it would be text, like `<a few words>`."""
    closed = set(re.findall(r"</(\w++)>", written))
    return re.sub(r"<(\w++) [^<>=]++>", lambda tag: f"<{tag[1]}>" if tag[1] in closed else tag[0], written)


def _imported_name(name: str) -> str:
    return re.sub("[^A-Za-z0-9]+", "_", name).lstrip("0123456789").rstrip("_")
