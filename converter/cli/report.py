"""Shows receipts as they come: results on standard output, everything else on standard error."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Final

from converter.cli.diagnostics import show_diagnostics
from converter.cli.terminal import Channel, Lines, ProgressBar
from converter.options import Options
from converter.receipt import Receipt, Status, shown_path
from converter.workspace.files import describe_failure, fix_for
from converter.workspace.job import Job
from converter.workspace.settings import ConfigError
from formats.diagnostics import Severity, counted

_VALID: Final = "ok"  # what `check` says of a source that builds
_COLOUR_BY_WORD: Final[dict[str, str]] = {
    _VALID: "green",
    Status.BUILT: "green",
    Status.STALE: "yellow",
    Status.FAILED: "red",
}
_MAX_NAMED_PLACES: Final = 3
_WORD_WIDTH: Final = max(map(len, Status))


def places(paths: Iterable[Path | str]) -> str:
    named = [f"`{shown_path(Path(path))}`" for path in dict.fromkeys(paths)]
    return ", ".join(named) if len(named) <= _MAX_NAMED_PLACES else f"{len(named):,} places"


class Report:
    def __init__(
        self, as_json: bool = False, only_validates: bool = False, channels: tuple[Lines, Lines] | None = None
    ) -> None:
        self._as_json = as_json
        self._only_validates = only_validates
        self._results, self._log = channels or (Channel(sys.stdout), Channel(sys.stderr))
        self._words: Counter[str] = Counter()
        self._warning_count = 0
        self._code_to_explain: str | None = None
        self.all_ok = True

    def results(self, jobs: Sequence[Job], receipts: Iterable[Receipt | None]) -> None:
        encodings = {job.source: job.options.encoding for job in jobs}
        bar = ProgressBar(len(jobs))
        bar.show(0)
        try:
            for done, receipt in enumerate(receipts, start=1):
                if receipt:
                    bar.hide()
                    self.result(receipt, encodings.get(receipt.source, Options().encoding))
                bar.show(min(done, len(jobs)))
        finally:
            bar.hide()

    def summary(self) -> None:
        counts = [f"{count:,} {word}" for word, count in sorted(self._words.items())]
        if self._warning_count:
            counts.append(counted(self._warning_count, "warning"))
        if self._words.total() > 1:
            self.note(f"{counted(self._words.total(), 'source')}: {', '.join(counts)}")
        if self._code_to_explain:
            self._hint_at_reference(self._code_to_explain)

    def note(self, text: str) -> None:
        self._log.line(text)

    def problem(self, text: str) -> None:
        self.all_ok = False
        self._log.line(f" {text}", "error:", "red")

    def unreadable_folder(self, failure: OSError) -> None:
        self.problem(f"cannot look for sources in {describe_failure(failure)}; {fix_for(failure)}")

    def config_mistakes(self, mistakes: ConfigError) -> None:
        show_diagnostics(self._log, mistakes.file, mistakes.diagnostics)
        self._hint_at_reference(mistakes.diagnostics[0].code)

    def _hint_at_reference(self, code: str) -> None:
        self.note(f"hint: `drawd reference {code}` explains that code, and likewise any other")

    def result(self, receipt: Receipt, encoding: str) -> None:
        is_valid = self._only_validates and receipt.status in (Status.BUILT, Status.UNCHANGED)
        word = _VALID if is_valid else receipt.status
        self._words[word] += 1
        self._warning_count += sum(found.severity is Severity.WARNING for found in receipt.diagnostics)
        self.all_ok &= receipt.ok
        if self._as_json:
            self._results.line(receipt.to_json())
            return
        line = f" {shown_path(receipt.source)}{self._outcome(receipt)}"
        self._results.line(line, word.ljust(_WORD_WIDTH), _COLOUR_BY_WORD.get(word))
        if receipt.status is not Status.SKIPPED:
            show_diagnostics(self._results, receipt.source, receipt.diagnostics, encoding)
        if receipt.status is Status.FAILED and not self._code_to_explain:
            errors = (found.code for found in receipt.diagnostics if found.severity is Severity.ERROR)
            self._code_to_explain = next(errors, None)

    def _outcome(self, receipt: Receipt) -> str:
        if receipt.status is Status.SKIPPED:
            return f" ({'; '.join(found.message for found in receipt.diagnostics)})"
        outputs = ""
        facts = [f"version {receipt.version}"] if receipt.version and not self._only_validates else []
        if receipt.status is Status.BUILT and receipt.outputs and not self._only_validates:
            first, *others = receipt.outputs
            kinds = dict.fromkeys(output.kind for output in others)
            outputs = f" -> {', '.join((shown_path(first.path), *kinds))}"
        elif receipt.written:  # a failure does not hold back what is good
            outputs = f" -> {', '.join(shown_path(path) for path in receipt.written)}"
        results = Counter(check.result for check in receipt.checks)
        if results.keys() - {"skipped"}:
            # By name, as one mistake is reported once however many checks it fails.
            failed = ", ".join(check.name for check in receipt.checks if check.result == "failed")
            counts = sorted(results.most_common(), key=lambda counted: counted[0] == "failed")
            listed = ", ".join(f"{count} {result}" for result, count in counts)
            facts.append(f"checks: {listed}: {failed}" if failed else f"checks: {listed}")
        return outputs + (f" ({'; '.join(facts)})" if facts else "")
