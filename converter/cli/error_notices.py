"""What error files say, and when they come and go."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

from converter.cli.diagnostics import place_of
from converter.cli.terminal import harmless
from converter.receipt import Receipt, Status, shown_path
from converter.workspace.error_files import ForeignFileError, error_file, error_files_in, revise
from converter.workspace.files import describe_failure
from converter.workspace.git_state import git_operation
from converter.workspace.job import Job
from converter.workspace.names import checked_output_folder
from converter.workspace.sources import Found
from formats.diagnostics import Severity

_TABLE_SUFFIXES: Final = (".csv", ".tsv")
_MOST_ERRORS: Final = 50
_LONGEST_LINE: Final = 2000
_GIT_PATIENCE_S: Final = 5


class ErrorNotices:
    """A watcher's error files."""

    def __init__(self, note: Callable[[str], None]) -> None:
        self._note = note
        self._files: dict[Path, Path] = {}  # by source: a new config may move its outputs
        self._unswept: list[Path] = []

    def result(self, job: Job, receipt: Receipt, *, is_new: bool) -> None:
        file = error_file(job)
        if (former := self._files.pop(job.source, file)) != file:
            _drop(former, job.source.__eq__)
        if _is_trouble(receipt):
            self._files[job.source] = file
        is_due = not receipt.ok or (is_new and _is_trouble(receipt) and not _is_tracked(job.source))
        try:
            checked_output_folder(job)
            _update(file, receipt, creates=is_due)
        except ForeignFileError:
            if is_due:
                self._note(f"{shown_path(file)} is not as drawd wrote it, and is left as it is")
        except OSError as failure:
            if is_due:
                self._note(f"no error file was written: {describe_failure(failure)}")

    def gone(self, job: Job) -> None:
        _drop(self._files.pop(job.source, error_file(job)), job.source.__eq__)

    def find_leftovers(self, found: Found) -> None:
        self._unswept = list(error_files_in(found))

    def sweep(self, found: Found) -> None:
        """Of sources that went, or ceased to be taken, while nobody watched. Git's folders wait."""
        files, self._unswept = self._unswept, []
        for file in files:

            def is_over(source: Path, file: Path = file) -> bool:
                if job := found.jobs.get(source):
                    return error_file(job) != file
                return _is_gone(source) or any(source.is_relative_to(each.start) for each in found.scopes.all)

            if git_operation(file.parent):
                self._unswept.append(file)
            else:
                _drop(file, is_over)


def with_error_files_tended(found: Found, receipts: Iterable[Receipt]) -> Iterator[Receipt]:
    """A single build makes none, as its errors are in plain sight, but leaves none that is out of date."""
    for receipt in receipts:
        if job := found.jobs.get(receipt.source):
            with suppress(ForeignFileError, OSError):
                checked_output_folder(job)
                _update(error_file(job), receipt, creates=False)
        yield receipt
    for file in error_files_in(found):
        _drop(file, _is_gone)


def _is_gone(source: Path) -> bool:
    return not os.path.lexists(source)


def _is_trouble(receipt: Receipt) -> bool:
    is_table = receipt.source.suffix.lower() in _TABLE_SUFFIXES
    return not receipt.ok or (receipt.status is Status.SKIPPED and is_table)


def _update(file: Path, receipt: Receipt, *, creates: bool) -> None:
    source = receipt.source
    if _is_trouble(receipt):
        revise(file, lambda said: said | {source: _paragraph(receipt)} if creates or source in said else said)
    else:
        _drop(file, source.__eq__)


def _drop(file: Path, is_over: Callable[[Path], bool]) -> None:
    with suppress(ForeignFileError, OSError):
        revise(file, lambda said: {source: text for source, text in said.items() if not is_over(source)})


def _paragraph(receipt: Receipt) -> str:
    """It quotes no line of the source: that may hold what is not drawn, and outputs are published."""
    name = receipt.source.name
    causes = [found for found in receipt.diagnostics if receipt.ok or found.severity is Severity.ERROR]
    lines = [f"`{name}` was not recognised as a diagram." if receipt.ok else f"`{name}` failed to build."]
    for found in causes[:_MOST_ERRORS]:
        lines.append(f"{place_of(name, found.span)}: error: {found.message} [{found.code}]")
        fixes = found.fixes or (f"see `drawd reference {found.code}`",)
        lines += (f"  fix: {fix}" for fix in fixes)
    if len(causes) > _MOST_ERRORS:
        lines.append(f"and {len(causes) - _MOST_ERRORS:,} more, which `drawd check` lists")
    return "\n".join(harmless(line[:_LONGEST_LINE]) for line in lines)


def _is_tracked(source: Path) -> bool:
    """Then a checkout brought it, which must leave the tree clean."""
    import subprocess

    git = ["git", "-c", "core.fsmonitor=false", "--literal-pathspecs", "-C", str(source.parent)]
    with suppress(OSError, subprocess.TimeoutExpired):
        listed = subprocess.run(
            [*git, "ls-files", "--", source.name], capture_output=True, timeout=_GIT_PATIENCE_S
        )
        return bool(listed.stdout)
    return False
