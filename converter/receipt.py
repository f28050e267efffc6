"""The receipt: all that one build of one source has to report."""

from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple

from formats.diagnostics import Diagnostic

if TYPE_CHECKING:
    from converter.workspace.exports import Postponed

SCHEMA: Final = 1


class Status(StrEnum):
    BUILT = auto()  # something was written, or would have been
    UNCHANGED = auto()
    SKIPPED = auto()
    STALE = auto()
    FAILED = auto()


class Output(NamedTuple):
    kind: str  # `drawio`, or a kind of export
    path: Path
    sha256: str
    size_bytes: int


class Check(NamedTuple):
    name: str
    result: str  # passed, failed or skipped
    detail: str


@dataclass(frozen=True, slots=True)
class Receipt:
    source: Path
    status: Status
    diagnostics: tuple[Diagnostic, ...] = ()
    source_sha256: str | None = None
    version: int | None = None
    outputs: tuple[Output, ...] = ()
    link: str | None = None
    checks: tuple[Check, ...] = ()
    written: tuple[Path, ...] = field(default=(), compare=False)  # the outputs that this very build wrote
    postponed: tuple["Postponed", ...] = ()  # still to be made, and so not among the outputs

    @property
    def ok(self) -> bool:
        """Whether the exit status may be 0."""
        return self.status not in (Status.STALE, Status.FAILED)

    def to_json(self) -> str:
        """One line of ASCII, so that no text of the user's can act on a terminal."""
        import json

        return json.dumps(
            {
                "schema": SCHEMA,
                "source": shown_path(self.source),
                "source_sha256": self.source_sha256,
                "version": self.version,
                "status": self.status,
                "outputs": [
                    {"kind": kind, "path": shown_path(path), "sha256": sha256, "bytes": size_bytes}
                    for kind, path, sha256, size_bytes in self.outputs
                ],
                "link": self.link,
                "checks": [check._asdict() for check in self.checks],
                "diagnostics": [_diagnostic_fields(found) for found in self.diagnostics],
            },
            default=str,
        )


def shown_path(path: Path) -> str:
    """With forward slashes, and relative to the working folder if it lies below that."""
    with suppress(FileNotFoundError):  # the working folder may be deleted under a watcher
        if path.is_absolute() and path.is_relative_to(working := Path.cwd()):
            path = path.relative_to(working)
    return path.as_posix()


def _diagnostic_fields(found: Diagnostic) -> dict[str, object]:
    line, column = found.span or (None, None)
    return {
        "code": found.code,
        "severity": found.severity,
        "line": line,
        "column": column,
        "subject": found.subject,
        "message": found.message,
        "evidence": dict(found.evidence),
        "fixes": found.fixes,
    }
