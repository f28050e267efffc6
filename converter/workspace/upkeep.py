"""Looks after the versions around builds. Its work comes after the outputs, which never wait for it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Final

from converter.receipt import Receipt
from converter.workspace.build import build_source
from converter.workspace.files import BuildError, OvertakenError
from converter.workspace.history import History
from converter.workspace.job import Job, Mode
from converter.workspace.last_build import remember
from converter.workspace.locks import locked
from converter.workspace.survey import Surroundings

_PASSING: Final = (OSError, BuildError, OvertakenError)  # the next build tries again


def with_upkeep(jobs: Sequence[Job], receipts: Iterable[Receipt]) -> Iterator[Receipt]:
    """`receipts` builds as it is read."""
    by_source = {job.source: job for job in jobs}
    for receipt in receipts:
        if job := by_source.get(receipt.source):
            remember_request(job, receipt)
            _prune(job, receipt)
        yield receipt


def build_with_upkeep(job: Job, mode: Mode, around: Surroundings) -> Receipt:
    """For a worker, which knows nothing of the request: its caller sees to `remember_request`."""
    receipt = build_source(job, mode, around)
    _prune(job, receipt)
    return receipt


def remember_request(job: Job, receipt: Receipt) -> None:
    if receipt.version and job.scope:
        with suppress(*_PASSING):
            remember(job, job.scope.request)


def _prune(job: Job, receipt: Receipt) -> None:
    if receipt.version:
        with suppress(*_PASSING), locked(job.source):
            History(job.source).prune(job.options.keep_versions)
