"""Decides what is built next: a save before a backlog, and drawings before slow pictures."""

import os
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final

from converter.daemon.crew import SLOW_S, Crew, TimedOutError
from converter.daemon.pictures import Finished, PictureQueue
from converter.daemon.worker import WorkerDiedError
from converter.receipt import Receipt
from converter.workspace.build import WORKER_DIED, explain_failure, failed_receipt, prepare
from converter.workspace.exports import Postponed, make_postponed
from converter.workspace.files import BuildError
from converter.workspace.job import Job, Mode
from converter.workspace.survey import Surroundings
from converter.workspace.upkeep import build_with_upkeep, remember_request
from formats.diagnostics import error

_MOST_URGENT: Final = 8  # more sources at once are no save, but a checkout or a copy
_MOST_AWAITING_PICTURES: Final = 500  # their receipts take memory; further builds make their own pictures


@dataclass(slots=True, eq=False)
class _Task:
    job: Job
    mode: Mode
    is_urgent: bool
    around: Surroundings | None = None
    pictures: tuple[Postponed, ...] = ()  # to render, instead of a build


class Scheduler:
    """No source is built twice at once, so a later save always lands last."""

    def __init__(
        self,
        workers: int,
        wake: Callable[[], None],
        on_built: Callable[[Receipt], None],
        is_held_back: Callable[[Path], bool],
    ) -> None:
        """`on_built` hears of each receipt at once, even of one that then waits for its pictures."""
        self._crew: Crew[_Task] = Crew(workers, wake)
        self._on_built, self._is_held_back = on_built, is_held_back
        self._unprepared: dict[Path, _Task] = {}
        self._urgent: OrderedDict[Path, _Task] = OrderedDict()
        self._backlog: OrderedDict[Path, _Task] = OrderedDict()
        self._pictures = PictureQueue()
        self._died: set[Path] = set()  # once, which may have had another cause
        self._last_saved: Path | None = None

    @property
    def building(self) -> set[Path]:
        return {task.job.source for task, _ in self._crew.tasks() if not task.pictures}

    @property
    def queued_count(self) -> int:
        return len(self._unprepared) + len(self._urgent) + len(self._backlog)

    @property
    def picture_count(self) -> int:
        return len(self._pictures)

    @property
    def is_idle(self) -> bool:
        return not (self.queued_count or self._pictures or self.building)

    def next_due_s(self) -> float:
        return self._crew.next_due_s()

    def add(self, jobs: Sequence[Job], mode: Mode, *, are_saved: bool) -> None:
        is_urgent = are_saved and len(jobs) <= _MOST_URGENT
        for job in jobs:
            earlier = self._take(job.source)
            task = _Task(job, mode, is_urgent or bool(earlier and earlier.is_urgent))
            if earlier and (earlier.mode.force or earlier.mode.relayout):
                task.mode = earlier.mode
            self._unprepared[job.source] = task
            self._last_saved = job.source if is_urgent else self._last_saved

    def withdraw(self, sources: Iterable[Path]) -> Finished:
        """Builds in hand go on."""
        dropped = list(sources)
        for source in dropped:
            self._take(source)
        return self._pictures.give_up(dropped)

    def wind_down(self) -> Finished:
        """All that is left to do then is the builds in hand, and the pictures of the last save."""
        for queue in (self._unprepared, self._urgent, self._backlog):
            queue.clear()
        return self._pictures.give_up_all_but(self._last_saved)

    def advance(self) -> Finished:
        """Takes what the workers have done, and gives them more. Does not wait."""
        answers = sorted(self._crew.take_answers(), key=lambda answer: bool(answer[0].pictures))
        finished = [each for task, answer in answers for each in self._settle(task, answer)]
        self._abandon_outdated()
        self._prepare()
        for queue, is_urgent in ((self._urgent, True), (self._backlog, False)):
            while queue and self._crew.has_room(is_urgent=is_urgent, waiting=len(queue)):
                finished += self._start(queue.popitem(last=is_urgent)[1])
        while not self._urgent and self._crew.has_room(is_urgent=False, waiting=len(self._pictures)):
            in_hand = {task.job.source for task, _ in self._crew.tasks()}
            wanted = self._pictures.most_urgent(in_hand | self._unprepared.keys())
            if wanted is None or wanted[0].source in self._backlog:
                break
            finished += self._start(_Task(wanted[0], Mode(), is_urgent=False, pictures=wanted[1]))
        with suppress(OSError):  # the next build tries again, and reports it
            self._crew.tend()
        return finished

    def close(self) -> None:
        self._crew.close()

    def _take(self, source: Path) -> _Task | None:
        tasks = [queue.pop(source, None) for queue in (self._unprepared, self._urgent, self._backlog)]
        return next(filter(None, tasks), None)

    def _abandon_outdated(self) -> None:
        """A long build is not waited for once its source has been saved again, or has gone."""
        for task, busy_s in list(self._crew.tasks()):
            later = self._unprepared.get(task.job.source)
            is_long = busy_s > SLOW_S and not task.pictures
            if is_long and (not os.path.lexists(task.job.source) or (later and later.is_urgent)):
                self._crew.abandon(task)

    def _prepare(self) -> None:
        building = self.building
        # What such a build still writes must be there when a new name comes to take it along.
        if not self._unprepared or not all(map(os.path.lexists, building)):
            return
        by_mode: defaultdict[Mode, list[_Task]] = defaultdict(list)
        for source in [source for source in self._unprepared if source not in building]:
            task = self._unprepared.pop(source)
            by_mode[task.mode].append(task)
        for mode, tasks in by_mode.items():
            for task, around in zip(tasks, prepare([task.job for task in tasks], mode), strict=True):
                task.around, source = around, task.job.source
                (self._urgent if task.is_urgent else self._backlog)[source] = task
                if around.adoption and not task.is_urgent:  # before another takes what it found
                    self._backlog.move_to_end(source, last=False)

    def _start(self, task: _Task) -> Finished:
        job = task.job
        if not task.pictures and self._is_held_back(job.source):
            return []
        postpones = task.is_urgent or len(self._pictures) < _MOST_AWAITING_PICTURES
        call: tuple[Callable[..., object], *tuple[object, ...]] = (
            (make_postponed, task.pictures, job.options.export)
            if task.pictures
            else (build_with_upkeep, job, replace(task.mode, postpones=postpones), task.around)
        )
        try:
            self._crew.start(task, call, is_urgent=task.is_urgent, limit_s=job.options.timeout_s)
        except OSError as failure:
            return self._settle(task, failure)
        return []

    def _settle(self, task: _Task, answer: object) -> Finished:
        job, source = task.job, task.job.source
        if isinstance(answer, WorkerDiedError) and source not in self._died:
            self._died.add(source)
            if not task.pictures:
                self._unprepared.setdefault(source, task)
            return []
        self._died.discard(source)
        if isinstance(answer, WorkerDiedError):
            answer = BuildError(WORKER_DIED)
        elif isinstance(answer, TimedOutError):
            what = "its pictures took" if task.pictures else "it took"
            fixes = ("split the diagram", "or raise `timeout` in watch_config.yaml")
            message = f"{what} over {job.options.timeout_s:g} s, and drawd gave up"
            answer = BuildError(error("watch.timeout", message, None, *fixes))
        if task.pictures:
            is_outdated = source in self.building  # that build says what is wanted now
            return [] if is_outdated else self._pictures.deliver(source, task.pictures, answer)
        if isinstance(answer, Exception):
            answer = failed_receipt(source, *explain_failure(answer))
        assert isinstance(answer, Receipt)
        remember_request(job, answer)
        self._on_built(answer)
        return self._pictures.put(job, answer)
