"""Diagnostics for people: the place, the cause, the line with a caret, and the fix."""

from collections.abc import Sequence, Set
from itertools import islice
from pathlib import Path
from typing import Final

from converter.cli.terminal import Lines, harmless, width_in_cells
from converter.options import Options
from converter.receipt import shown_path
from converter.workspace.job import Job
from formats.diagnostics import Diagnostic, Severity, Span

_COLOUR_BY_SEVERITY: Final = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "cyan"}
_CONTEXT_CHARACTERS: Final = 60  # of a long line, on each side of the caret


def show_diagnostics(
    channel: Lines, file: Path, diagnostics: Sequence[Diagnostic], encoding: str = "utf-8-sig"
) -> None:
    numbers = {found.span.line for found in diagnostics if found.span}
    lines = _lines_of(file, encoding, numbers) if numbers else {}
    for found in diagnostics:
        place = place_of(shown_path(file), found.span)
        colour = _COLOUR_BY_SEVERITY[found.severity]
        channel.line(f" {found.message} [{found.code}]", f"{place}: {found.severity}:", colour)
        if found.span and found.span.line in lines:
            before, after = _excerpt(lines[found.span.line], found.span.column)
            number = f"{found.span.line:>5}"
            channel.line(f"{number} | {before}{after}")
            channel.line("", f"{' ' * len(number)} | {' ' * width_in_cells(before)}^", colour)
        for fix in found.fixes:
            channel.line(f"  fix: {fix}")


def place_of(name: str, span: Span | None) -> str:
    return ":".join(map(str, (name, *(span or ()))))


def _lines_of(file: Path, encoding: str, numbers: Set[int]) -> dict[int, str]:
    """Nothing if the file went meanwhile, or is a Compose file, whose lines hold passwords."""
    from converter.workspace.compose_files import YAML_SUFFIXES, is_compose_file

    job = Job(file, file.parent, None, Options(encoding=encoding), named=True)
    if not file.is_file() or (file.name.lower().endswith(YAML_SUFFIXES) and is_compose_file(job)):
        return {}
    try:
        with file.open(encoding=encoding, errors="replace") as stream:
            lines = enumerate(islice(stream, max(numbers)), 1)
            return {number: line.rstrip("\n") for number, line in lines if number in numbers}
    except (OSError, UnicodeError):
        return {}


def _excerpt(line: str, column: int) -> tuple[str, str]:
    """What to show before the caret, and from it on."""
    caret = max(column - 1, 0)
    start, end = max(caret - _CONTEXT_CHARACTERS, 0), caret + _CONTEXT_CHARACTERS
    before = ("..." if start else "") + line[start:caret]
    after = line[caret:end] + ("..." if end < len(line) else "")
    return harmless(before.replace("\t", "    ")), after.replace("\t", "    ").rstrip()
