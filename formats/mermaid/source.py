"""A cursor over Mermaid text, which also collects what there is to say about it.

Readers work with offsets. Whatever is taken out of the text is overwritten with spaces, so an
offset always gives the line and column in the file as saved.
"""

import re
from collections.abc import Callable, Iterable
from typing import Final

from formats.diagnostics import Diagnostic, Severity, Span
from formats.markup import printable

MAX_REPORTS: Final = 100  # of each code
_MAX_QUOTED_CHARACTERS: Final = 60


def quoted(text: str) -> str:
    """Some of the user's text, fit for a message."""
    shown = " ".join(printable(text[:_MAX_QUOTED_CHARACTERS]).split())
    return f"`{shown}…`" if len(text) > _MAX_QUOTED_CHARACTERS else f"`{shown}`"


class _Stop(Exception):
    def __init__(self, code: str, message: str, at: int, *fixes: str) -> None:
        super().__init__(message)
        self.code, self.message, self.at, self.fixes = code, message, at, fixes


class Mistake(_Stop):
    """Ends the statement; reading goes on with the next."""


class Refusal(_Stop):
    """Ends the reading, as a limit does."""


class Source:
    def __init__(self, text: str, place: Callable[[Span], Span] | None = None) -> None:
        """`place` leads from a position in `text` to one in the file, where `text` is only a part of it."""
        self.place = place or (lambda span: span)
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.position = 0
        self.is_partial = False  # a statement was passed over, so what seems missing may be in it
        self._found: list[Diagnostic] = []
        self._count_by_code: dict[str, int] = {}
        self._line, self._line_start, self._line_end = 1, 0, self._find_line_end(0)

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
            spaces = "\n".join(" " * len(line) for line in self.text[start:end].split("\n"))
            pieces += (self.text[position:start], spaces)
            position = end
        self.text = "".join(pieces) + self.text[position:]

    def span(self, at: int) -> Span:
        self._go_to_line_of(at)
        return self.place(Span(self._line, at - self._line_start + 1))

    def line_end(self, at: int) -> int:
        self._go_to_line_of(at)
        return self._line_end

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
        self._report(Severity.WARNING, f"repaired-{code}", message, at, fixes)

    def has_repaired(self, code: str) -> bool:
        return f"repaired-{code}" in self._count_by_code

    def note(self, code: str, message: str, at: int | Span, *fixes: str) -> None:
        """A matter of appearance in which drawd differs from Mermaid."""
        self._report(Severity.NOTE, code, message, at, fixes)

    def report_last(self, fatal: _Stop) -> None:
        span = self.span(fatal.at)
        self._found.append(Diagnostic(f"mermaid.{fatal.code}", fatal.message, span, fixes=fatal.fixes))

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
