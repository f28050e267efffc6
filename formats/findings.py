"""Collects the diagnostics of one reading."""

from collections.abc import Collection, Iterable, Mapping
from typing import Final

from formats.diagnostics import Diagnostic, Severity, Span, spelling_fixes
from formats.limits import DEFAULT_LIMITS, Limits
from formats.markup import is_safe_link

_MAX_QUOTED_CHARACTERS: Final = 80
_MAX_COMPARISONS: Final = 50_000
_MAX_KNOWN_NAMES: Final = 100
_MAX_OF_ONE_CODE: Final = 200


class Refusal(Exception):
    """Reading cannot go on. The arguments are those of `Findings.report`."""


def quoted(text: str) -> str:
    """Users' text as a message shows it."""
    return f"`{text[:_MAX_QUOTED_CHARACTERS]}…`" if len(text) > _MAX_QUOTED_CHARACTERS else f"`{text}`"


def listed(words: Iterable[str]) -> str:
    return ", ".join(map(quoted, words))


class Findings:
    """Codes get `prefix` in front. What is met twice, as in an anchored value, is kept once."""

    def __init__(self, prefix: str, limits: Limits = DEFAULT_LIMITS) -> None:
        self.limits = limits
        self._prefix = prefix
        self._found: dict[tuple[Span, str], Diagnostic] = {}
        self._counts: dict[str, int] = {}
        self._comparisons = 0

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """In the order of the file."""
        return tuple(self._found[key] for key in sorted(self._found, key=lambda key: key[0]))

    def report(
        self,
        code: str,
        message: str,
        span: Span,
        *fixes: str,
        subject: str = "",
        known: Collection[str] = (),
        severity: Severity = Severity.ERROR,
    ) -> None:
        if (span, message) in self._found:
            return
        self._counts[code] = count = self._counts.get(code, 0) + 1
        if count > _MAX_OF_ONE_CODE:
            return
        shown = (
            f"{message} (further ones of this sort are not listed)" if count == _MAX_OF_ONE_CODE else message
        )
        evidence = {"known": sorted(map(str, known))} if 0 < len(known) <= _MAX_KNOWN_NAMES else {}
        code = f"{self._prefix}.{code}"
        self._found[span, message] = Diagnostic(code, shown, span, severity, subject, evidence, fixes)

    def adopt(self, other: "Findings") -> None:
        self._found |= other._found

    def keep(self, found: Diagnostic) -> None:
        """Take over a diagnostic as it is."""
        self._found[found.span or Span(1), found.message] = found

    def warn(self, code: str, message: str, span: Span, *fixes: str) -> None:
        self.report(code, message, span, *fixes, severity=Severity.WARNING)

    def nearest(self, written: str, known: Collection[str]) -> str | None:
        fixes = self.spelling(written, known)
        return next((word for word in known if f"`{word}`" in fixes[0]), None) if fixes else None

    def respelling(self, written: str, meanings: Mapping[str, str]) -> tuple[str, ...]:
        """A fix that names what the nearest of the words in `meanings` stands for."""
        word = self.nearest(written, meanings)
        return (f"write `{meanings[word]}`",) if word else ()

    def spelling(self, written: str, known: Collection[str]) -> tuple[str, ...]:
        """`spelling_fixes` on a budget, so that many wrong names among many right ones stay quick."""
        self._comparisons += len(known)
        if self._comparisons > _MAX_COMPARISONS or len(written) > _MAX_QUOTED_CHARACTERS:
            return ()
        return spelling_fixes(written, known)

    def safe_link(self, url: str | None, span: Span) -> str | None:
        if not url or is_safe_link(url):
            return url or None
        fix = "use an `http`, `https`, `mailto` or relative link"
        self.warn("unsafe-link", f"the link {quoted(url)} is left out", span, fix)
        return None
