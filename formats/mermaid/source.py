"""A cursor over Mermaid text, which also collects what there is to say about it.

Readers work with offsets. Whatever is taken out of the text is overwritten with spaces, so an
offset always gives the line and column in the file as saved.
"""

import re
from collections.abc import Callable, Collection, Iterable
from typing import Final

from formats.diagnostics import Diagnostic, Severity, Span
from formats.findings import Findings, quoted
from formats.limits import DEFAULT_LIMITS, Limits, raise_limit
from formats.markup import printable
from formats.mermaid.passed_over import PassedOver

MAX_REPORTS: Final = 100  # of each code
_SPACES_BUT_LINE_ENDS: Final = b" " * 10 + b"\n" + b" " * 245
STATEMENT_MARKS: Final = 4  # a statement takes about as long to read as this many tags or stars


class _Stop(Exception):
    def __init__(self, code: str, message: str, at: int, *fixes: str) -> None:
        super().__init__(message)
        self.code, self.message, self.at, self.fixes = code, message, at, fixes


class Mistake(_Stop):
    """Ends the statement; reading goes on with the next."""


class Refusal(_Stop):
    """Ends the reading, as a limit does."""


def most_statements(limits: Limits) -> int:
    """One to write each node, link and row, and one to style it."""
    return 2 * (limits.nodes + limits.edges + limits.rows)


def _blanked(text: str) -> str:
    return text.encode("ascii", "replace").translate(_SPACES_BUT_LINE_ENDS).decode()


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


class Source:
    def __init__(
        self, text: str, limits: Limits = DEFAULT_LIMITS, place: Callable[[Span], Span] | None = None
    ) -> None:
        """`place` leads from a position in `text` to one in the file, where `text` is only a part of it."""
        self.place = place or (lambda span: span)
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.limits = limits
        self.position = 0
        self.marks_read = 0
        self._most_statements = most_statements(limits)
        self.passed_over = PassedOver()
        self._found: list[Diagnostic] = []
        self._count_by_code: dict[str, int] = {}
        self._speller = Findings("mermaid")
        self._repaired: set[object] = set()
        self._line, self._line_start, self._line_end = 1, 0, self._find_line_end(0)

    @property
    def is_partial(self) -> bool:
        """A statement was passed over, so what seems missing may be in it."""
        return self.passed_over.has_any

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Move past `pattern` if it stands at the cursor."""
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.position)

    def blank(self, ranges: Iterable[tuple[int, int]]) -> None:
        """Overwrite ranges, given in order, with spaces."""
        pieces: list[str] = []
        position = 0
        for start, end in ranges:
            spaces = _blanked(self.text[start:end])
            pieces += (self.text[position:start], spaces)
            position = end
        self.text = "".join(pieces) + self.text[position:]

    def replace_text(self, text: str) -> None:
        """With one whose lines are the same in number, as far as it goes."""
        self.text = text
        self._line, self._line_start, self._line_end = 1, 0, self._find_line_end(0)

    def span(self, at: int) -> Span:
        self._go_to_line_of(at)
        return self.place(Span(self._line, at - self._line_start + 1))

    def line_end(self, at: int) -> int:
        self._go_to_line_of(at)
        return self._line_end

    def spend(self, at: int, marks: int = STATEMENT_MARKS) -> None:
        """Count work that adds no node or link, as a statement may be repeated without end."""
        self.marks_read += marks
        if self.marks_read > self._most_statements * STATEMENT_MARKS:
            raise self._too_long("statements, or as much markup", at)

    def check_length(self) -> None:
        """Lines are counted far sooner than they are read. Requires: the comments are blanked."""
        if self.text.count("\n") > self._most_statements:
            allowed = re.compile(rf"\s*+(?:\S.*+\s*+){{0,{self._most_statements}}}+").match(
                self.text, self.line_end(self.position)
            )
            if allowed and allowed.end() < len(self.text):
                raise self._too_long("lines that are not blank", allowed.end())

    def _too_long(self, what: str, at: int) -> Refusal:
        message = f"the diagram has over {self._most_statements:,} {what}"
        return Refusal("too-large", message, at, "split it", raise_limit("edges"))

    def too_many(self, what: str, key: str, at: int) -> Refusal:
        """`key` is the field of `Limits` that is passed."""
        message = f"the diagram has over {getattr(self.limits, key):,} {what}"
        return Refusal("too-large", message, at, "split it", raise_limit(key))

    def too_deep(self, at: int) -> Refusal:
        message = f"this is nested over {self.limits.nesting} deep"
        return Refusal("too-large", message, at, "flatten the diagram", raise_limit("nesting"))

    def spelling(self, written: str, known: Collection[str]) -> tuple[str, ...]:
        """`spelling_fixes` on a budget, so that many wrong names among many right ones stay quick."""
        return self._speller.spelling(written, known)

    def error(self, code: str, message: str, at: int | Span, *fixes: str) -> None:
        if self._count_by_code.get(code) == MAX_REPORTS:
            message = f"reading stopped here, after {MAX_REPORTS} errors of one kind"
            raise Refusal("too-many-errors", message, self.position, "mend those above first")
        self._report(Severity.ERROR, code, message, at, fixes)

    def warn(self, code: str, message: str, at: int | Span, *fixes: str) -> None:
        """Something that is probably not what its author meant, or that is left out."""
        self._report(Severity.WARNING, code, message, at, fixes)

    def repair(self, code: str, message: str, at: int | Span, *fixes: str) -> None:
        """Text that Mermaid rejects, but that has one obvious reading."""
        if (code, at) not in self._repaired:
            self._repaired.add((code, at))
            self.marks_read += STATEMENT_MARKS  # the next statement is refused if that is too much
            self._report(Severity.WARNING, f"repaired-{code}", message, at, fixes)

    def repair_keyword(self, name: str, at: int) -> None:
        """A keyword stands where only a name can. Told once for each name."""
        if name not in self._repaired:
            self._repaired.add(name)
            message = f"{quoted(name)} is read as a name, though it is a keyword of Mermaid"
            self.repair("keyword", message, at, f"rename it, as in {quoted(f'my_{name}')}")

    def doubt(self, code: str, message: str, at: int, *fixes: str) -> None:
        """Text that Mermaid takes, but reads as nobody would mean it."""
        self.warn(code, message, at, *fixes)

    def suspect(self, at: int) -> None:
        """Mermaid rejects this line, so it may be respelled, although the reader can go on."""

    def has_repaired(self, code: str) -> bool:
        return f"repaired-{code}" in self._count_by_code

    def note(self, code: str, message: str, at: int | Span, *fixes: str) -> None:
        """A matter of appearance in which drawd differs from Mermaid."""
        self._report(Severity.NOTE, code, message, at, fixes)

    def report_last(self, fatal: _Stop) -> None:
        self._count_by_code.pop(fatal.code, None)  # it is listed however many came before
        self._report(Severity.ERROR, fatal.code, fatal.message, fatal.at, fatal.fixes)

    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """In the order of the file."""
        unlisted = (
            Diagnostic("mermaid.unlisted", f"{extra:,} more of `mermaid.{code}`", None, Severity.NOTE)
            for code, count in self._count_by_code.items()
            if (extra := count - MAX_REPORTS) > 0
        )
        return (*sorted(self._found, key=lambda found: found.span or Span(1)), *unlisted)

    def _report(
        self, severity: Severity, code: str, message: str, at: int | Span, fixes: tuple[str, ...]
    ) -> None:
        count = self._count_by_code[code] = self._count_by_code.get(code, 0) + 1
        if count <= MAX_REPORTS:
            span = at if isinstance(at, Span) else self.span(at)
            message, fixes = _one_line(message), tuple(map(_one_line, fixes))
            self._found.append(Diagnostic(f"mermaid.{code}", message, span, severity, fixes=fixes))

    def _go_to_line_of(self, at: int) -> None:
        """Counts from the line last asked for, so a pass over the text is linear and needs no table."""
        if at > self._line_end:
            self._line += self.text.count("\n", self._line_end, at)
        elif at < self._line_start:
            self._line -= self.text.count("\n", at, self._line_start)
        else:
            return
        self._line_start, self._line_end = self.text.rfind("\n", 0, at) + 1, self._find_line_end(at)

    def _find_line_end(self, at: int) -> int:
        end = self.text.find("\n", at)
        return len(self.text) if end < 0 else end
