"""What drawd has to say about a source, as data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


class Span(NamedTuple):
    """Where something starts in the file as saved. Both count from 1."""

    line: int
    column: int = 1


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One mistake or repair. `code` is stable; `message` is lowercase, with names in backticks."""

    code: str
    message: str
    span: Span | None = None
    severity: Severity = Severity.ERROR
    subject: str = ""
    evidence: Mapping[str, object] = field(default_factory=dict)
    fixes: tuple[str, ...] = ()


def error(code: str, message: str, span: Span | None, *fixes: str, subject: str = "") -> Diagnostic:
    return Diagnostic(code, message, span, Severity.ERROR, subject, fixes=fixes)


def warning(code: str, message: str, span: Span | None, *fixes: str, subject: str = "") -> Diagnostic:
    return Diagnostic(code, message, span, Severity.WARNING, subject, fixes=fixes)


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(found.severity is Severity.ERROR for found in diagnostics)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def spelling_fixes(written: str, known: Iterable[str]) -> tuple[str, ...]:
    """A fix that names the known word closest to `written`, if any is close."""
    from difflib import get_close_matches

    by_folded = {word.casefold(): word for word in known}
    return tuple(f"write `{by_folded[word]}`" for word in get_close_matches(written.casefold(), by_folded, 1))
