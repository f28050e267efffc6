"""Builds many sources: in this process if they are few, else in a pool."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import Final

from converter.receipt import Receipt
from converter.workspace.build import build_source, prepare
from converter.workspace.job import Job, Mode
from converter.workspace.upkeep import with_upkeep

_MIN_JOBS_PER_WORKER: Final = 4  # fewer do not repay its start


def build_all(jobs: Iterable[Job], mode: Mode, workers: int) -> Iterator[Receipt]:
    """Receipts in the order of the jobs. `check_stale` adds one for each orphan in an output folder.

    Ctrl-C, or closing the iterator, starts nothing more and leaves no worker and no half-written file.
    """
    batch = list(jobs)
    receipts = _build_each(batch, mode, workers)
    with closing(receipts):
        yield from with_upkeep(batch, receipts) if mode.write else receipts


def _build_each(batch: list[Job], mode: Mode, workers: int) -> Generator[Receipt, None, None]:
    surroundings = prepare(batch, mode)
    tasks = list(zip(batch, surroundings, strict=True))
    workers = min(workers, len(tasks) // _MIN_JOBS_PER_WORKER)
    if workers > 1:
        from converter.workspace.pool import build_in_pool

        yield from build_in_pool(tasks, mode, workers)
    else:
        yield from (build_source(job, mode, around) for job, around in tasks)
    if mode.check_stale:
        from converter.workspace.staleness import orphans_in_output_folders

        yield from orphans_in_output_folders(batch, surroundings)
