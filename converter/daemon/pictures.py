"""Has slow pictures made in a worker process, so that no save waits for one.

The worker only renders. The watcher's own thread writes, so an older picture never lands on a newer.
"""

import multiprocessing
from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Final, NamedTuple, Self

from converter.export import Picture
from converter.receipt import Receipt, Status
from converter.workspace.build import deliver_postponed
from converter.workspace.exports import Postponed, make_postponed
from converter.workspace.job import Job
from converter.workspace.pool import deaf_to_ctrl_c, obey_parent

_ATTEMPTS: Final = 2  # the worker may die of something else than the picture

Finished = list[tuple[Job, Receipt]]


@dataclass(slots=True)
class _Waiting:
    job: Job
    receipt: Receipt
    failures: list[Receipt] = field(default_factory=list)  # of later saves, which changed no output
    deaths: int = 0

    def finished(self, receipt: Receipt | None = None) -> Finished:
        return [(self.job, each) for each in (receipt or replace(self.receipt, postponed=()), *self.failures)]


class _Render(NamedTuple):
    source: Path
    pictures: tuple[Postponed, ...]
    future: Future[list[Picture]]


class PictureQueue:
    """Holds each receipt until its pictures are written. The source that was saved last goes first."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._waiting: dict[Path, _Waiting] = {}  # by source, the most urgent last
        self._render: _Render | None = None
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._end_worker()

    def put(self, job: Job, receipt: Receipt) -> Finished:
        """The receipts that need wait no longer: this one, and one whose pictures it makes needless."""
        earlier = self._waiting.pop(job.source, None)
        if earlier and (not receipt.link or _repeats(receipt, earlier)):
            if receipt.link:
                earlier.receipt = replace(earlier.receipt, outputs=receipt.outputs)
            else:
                earlier.failures.append(receipt)
            self._waiting[job.source] = earlier
            return []
        finished = earlier.finished() if earlier else []
        if not receipt.postponed:
            return [*finished, (job, receipt)]
        self._waiting[job.source] = _Waiting(job, receipt)
        return finished

    def give_up(self, sources: Iterable[Path]) -> Finished:
        dropped = [self._waiting.pop(source) for source in sources if source in self._waiting]
        return [each for waiting in dropped for each in waiting.finished()]

    def advance(self) -> Finished:
        """Writes what the worker has made, and gives it more to do. Does not wait."""
        finished = []
        if self._render and self._render.future.done():
            finished, self._render = self._deliver(self._render), None
        if self._waiting and not self._render:
            self._render = self._start(next(reversed(self._waiting.values())))
        return finished

    def finish_latest(self) -> Finished:
        """Waits for the pictures of the last save. Those of a backlog are left to the next build."""
        finished = self.give_up(list(self._waiting)[:-1])
        while self._waiting:
            if self._render:
                wait([self._render.future])
            finished += self.advance()
        return finished

    def _start(self, waiting: _Waiting) -> _Render:
        pictures = waiting.receipt.postponed
        self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), obey_parent)
        try:
            with deaf_to_ctrl_c():
                future = self._pool.submit(make_postponed, pictures, waiting.job.options.export)
        except (BrokenExecutor, OSError) as failure:  # it died while idle, or could not start
            future = Future()
            future.set_exception(BrokenExecutor(failure))
        future.add_done_callback(lambda _: self._wake())
        return _Render(waiting.job.source, pictures, future)

    def _deliver(self, render: _Render) -> Finished:
        has_died = isinstance(render.future.exception(), BrokenExecutor)
        if has_died:
            self._end_worker()
        waiting = self._waiting.get(render.source)
        if waiting is None or waiting.receipt.postponed != render.pictures:
            return []
        waiting.deaths += has_died
        if has_died and waiting.deaths < _ATTEMPTS:
            return []
        del self._waiting[render.source]
        if not render.pictures[0].drawing.exists():  # a picture would bring back a deleted folder
            return waiting.finished()
        return waiting.finished(deliver_postponed(waiting.job, waiting.receipt, render.future.result))

    def _end_worker(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None


def _repeats(receipt: Receipt, earlier: _Waiting) -> bool:
    """One save may come as several events."""
    return (
        receipt.status is Status.UNCHANGED
        and not earlier.failures
        and (receipt.source_sha256, receipt.postponed)
        == (earlier.receipt.source_sha256, earlier.receipt.postponed)
    )
