"""Looks after the versions around builds. Its work comes after the outputs, which never wait for it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from converter.receipt import Receipt
from converter.workspace.files import BuildError, OvertakenError
from converter.workspace.history import History
from converter.workspace.job import Job
from converter.workspace.last_build import remember
from converter.workspace.locks import locked


def with_upkeep(jobs: Sequence[Job], receipts: Iterable[Receipt]) -> Iterator[Receipt]:
    """`receipts` builds as it is read. No restore runs meanwhile."""
    by_source = {job.source: job for job in jobs}
    with locked(by_source, alone=False):
        for receipt in receipts:
            if receipt.version and (job := by_source.get(receipt.source)):
                with suppress(OSError, BuildError, OvertakenError):  # the next build tries again
                    if job.scope:
                        remember(job, job.scope.request)
                    History(job.source).prune(job.options.keep_versions)
            yield receipt
