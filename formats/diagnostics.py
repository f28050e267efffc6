"""What drawd has to say about a source, as data."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Final, NamedTuple

_NAME_PART: Final = r"\d+|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+"  # `userDB_2` has three
_LEAST_LIKENESS: Final = 0.6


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
    folded = written.casefold()
    close = [by_folded[word] for word in get_close_matches(folded, by_folded)]
    if len(folded) == 2 and folded[::-1] in by_folded:  # too short for difflib to see the likeness
        close.append(by_folded[folded[::-1]])
    return tuple(f"write `{word}`" for word in close if _may_be_slip(written, word))[:1]


def slips(word: str) -> Iterator[str]:
    """`word` with one character dropped, changed or added, or with two swapped. `.` stands for any one."""
    yield f"{word}."
    for index in range(len(word)):
        before, after = word[:index], word[index + 1 :]
        yield from (before + after, f"{before}.{after}", f"{before}.{word[index:]}")
        yield before + after[:1] + word[index] + after[1:]


def is_slip(written: str, word: str) -> bool:
    """Stricter than `spelling_fixes`, for where `written` may well be a word in its own right."""
    return written != word and re.fullmatch("|".join(slips(word)), written) is not None


def _may_be_slip(written: str, known: str) -> bool:
    """`payment-service` is no slip for `user-service`, though much of the two is alike."""
    from difflib import SequenceMatcher

    ours, theirs = ([part.casefold() for part in re.findall(_NAME_PART, name)] for name in (written, known))
    own = "".join(part for part in ours if part not in theirs)
    other = "".join(part for part in theirs if part not in ours)
    if not (own and other) or set(ours).isdisjoint(theirs):
        return True
    shorter, longer = sorted((own, other), key=len)
    likeness = SequenceMatcher(None, shorter, longer)
    is_abbreviation = shorter[0] == longer[0] and set(shorter) <= set(longer)
    return is_abbreviation or sorted(own) == sorted(other) or likeness.ratio() >= _LEAST_LIKENESS
