"""The workers: how many there are, which may take what, and how long each may take over it."""

import time
from collections.abc import Callable, Iterator
from math import inf
from pathlib import Path
from typing import Final, Generic, NamedTuple, TypeVar

from converter.daemon.worker import Worker

SLOW_S: Final = 1  # a call that has taken this long no longer keeps others waiting
_MOST_SLOW: Final = 4
_CALLS_PER_NEW_WORKER: Final = 4  # fewer do not repay its start
_RETIRE_AFTER_S: Final = 30
_BLOATED_AFTER_S: Final = 10  # a worker seldom gives back the memory that such a call took
_MOST_CALLS: Final = 500  # its caches fill with labels that are long gone

Task = TypeVar("Task")


class TimedOutError(Exception):
    """Stands for the answer of a worker that was ended."""


class _Call(NamedTuple, Generic[Task]):
    task: Task
    is_urgent: bool
    limit_s: float


class Crew(Generic[Task]):
    """One worker always stands ready for what is urgent."""

    def __init__(self, size: int, wake: Callable[[], None]) -> None:
        self._size, self._wake, self._home = size, wake, Path.cwd()
        self._idle: list[Worker] = []  # the warmest first
        self._calls: dict[Worker, _Call[Task]] = {}

    def tasks(self) -> Iterator[tuple[Task, float]]:
        """Each with the time that it has taken."""
        return ((call.task, worker.busy_s) for worker, call in self._calls.items())

    def has_room(self, *, is_urgent: bool, waiting: int) -> bool:
        calls = [(call, worker.busy_s > SLOW_S) for worker, call in self._calls.items()]
        rivals = [is_slow for call, is_slow in calls if call.is_urgent or not is_urgent]
        counted = len(rivals) - min(sum(rivals), _MOST_SLOW)
        has_spare = len(self._idle) > (not is_urgent)
        return counted < self._size and (has_spare or waiting > _CALLS_PER_NEW_WORKER * counted)

    def start(
        self,
        task: Task,
        call: tuple[Callable[..., object], *tuple[object, ...]],
        *,
        is_urgent: bool,
        limit_s: float,
    ) -> None:
        """Raises OSError if no worker can be had."""
        if len(self._idle) <= (not is_urgent):
            self._idle.append(Worker(self._home, self._wake))
        worker = self._idle.pop(0 if is_urgent else -1)
        self._calls[worker] = _Call(task, is_urgent, limit_s)
        worker.call(*call)

    def abandon(self, task: Task) -> None:
        for worker in [worker for worker, call in self._calls.items() if call.task is task]:
            del self._calls[worker]
            worker.kill()

    def take_answers(self) -> list[tuple[Task, object]]:
        answers: list[tuple[Task, object]] = []
        for worker, call in list(self._calls.items()):
            busy_s = worker.busy_s
            if not worker.has_answered and busy_s < call.limit_s:
                continue
            has_answered = worker.has_answered
            answers.append((call.task, worker.take_answer() if has_answered else TimedOutError()))
            del self._calls[worker]
            if (
                has_answered
                and worker.is_alive
                and busy_s < _BLOATED_AFTER_S
                and worker.call_count < _MOST_CALLS
            ):
                self._idle.insert(0 if call.is_urgent else len(self._idle), worker)
            else:
                worker.kill()
        return answers

    def tend(self) -> None:
        """Let go of those that died or are not needed. Raises OSError if none can stand ready."""
        retired_s = time.monotonic() - _RETIRE_AFTER_S
        for rank, worker in enumerate(list(self._idle)):
            if not worker.is_alive or (rank and worker.idle_since_s < retired_s):
                self._idle.remove(worker)
                worker.kill()
        if not (self._idle or self._calls):
            self._idle.append(Worker(self._home, self._wake))

    def next_due_s(self) -> float:
        """When time alone will change something."""
        now_s = time.monotonic()
        marks = (
            now_s + (min(SLOW_S, call.limit_s) if worker.busy_s <= SLOW_S else call.limit_s) - worker.busy_s
            for worker, call in self._calls.items()
        )
        return min((*marks, *(each.idle_since_s + _RETIRE_AFTER_S for each in self._idle[1:])), default=inf)

    def close(self) -> None:
        for worker in (*self._idle, *self._calls):
            worker.kill()
        self._idle, self._calls = [], {}
