"""Holds receipts until their slow pictures are made, so that no save waits for one.

Workers only render. The watcher's own thread writes, so an older picture never lands on a newer.
"""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from converter.receipt import Receipt, Status
from converter.workspace.build import deliver_postponed
from converter.workspace.exports import Postponed
from converter.workspace.job import Job

if TYPE_CHECKING:
    from converter.export import Picture

Finished = list[tuple[Job, Receipt]]


@dataclass(slots=True)
class _Waiting:
    job: Job
    receipt: Receipt
    failures: list[Receipt] = field(default_factory=list)  # of later saves, which changed no output

    def finished(self, receipt: Receipt | None = None) -> Finished:
        return [(self.job, each) for each in (receipt or replace(self.receipt, postponed=()), *self.failures)]


class PictureQueue:
    """The source that was saved last goes first."""

    def __init__(self) -> None:
        self._waiting: dict[Path, _Waiting] = {}  # by source, the most urgent last

    def __len__(self) -> int:
        return len(self._waiting)

    def put(self, job: Job, receipt: Receipt) -> Finished:
        """The receipts that need wait no longer: this one, and one whose pictures it makes needless."""
        earlier = self._waiting.pop(job.source, None)
        if earlier and (not receipt.link or _repeats(receipt, earlier)):
            if receipt.link:
                earlier.receipt = replace(earlier.receipt, outputs=receipt.outputs)
            else:
                earlier.failures[:] = [*earlier.failures[:1], receipt]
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

    def give_up_all_but(self, source: Path | None) -> Finished:
        return self.give_up([each for each in self._waiting if each != source])

    def most_urgent(self, passed_over: Container[Path]) -> tuple[Job, tuple[Postponed, ...]] | None:
        waiting = (each for source, each in reversed(self._waiting.items()) if source not in passed_over)
        return next(((each.job, each.receipt.postponed) for each in waiting), None)

    def deliver(self, source: Path, pictures: tuple[Postponed, ...], answer: object) -> Finished:
        """`answer` is what making the pictures returned or raised."""

        def made() -> Sequence["Picture"]:
            if isinstance(answer, Exception):
                raise answer
            return cast("Sequence[Picture]", answer)

        waiting = self._waiting.get(source)
        if waiting is None or waiting.receipt.postponed != pictures:
            return []
        del self._waiting[source]
        if not pictures[0].drawing.exists():  # a picture would bring back a deleted folder
            return waiting.finished()
        return waiting.finished(deliver_postponed(waiting.job, waiting.receipt, made))


def _repeats(receipt: Receipt, earlier: _Waiting) -> bool:
    """One save may come as several events."""
    return (
        receipt.status is Status.UNCHANGED
        and not earlier.failures
        and (receipt.source_sha256, receipt.postponed)
        == (earlier.receipt.source_sha256, earlier.receipt.postponed)
    )
