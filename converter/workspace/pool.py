"""Runs builds in worker processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.synchronize import Event
from typing import Final

from converter.receipt import Receipt
from converter.workspace.build import WORKER_DIED, build_source, failed_receipt
from converter.workspace.job import Job, Mode
from converter.workspace.kernel import die_with_parent
from converter.workspace.survey import Surroundings

_MAX_CHUNK: Final = 8
_CHUNKS_PER_WORKER: Final = 4  # at least, so that the workers end together

Task = tuple[Job, Surroundings]

_stop: Event  # in a worker: set when the batch is given up


def build_in_pool(tasks: Sequence[Task], mode: Mode, workers: int) -> Iterator[Receipt]:
    """Receipts in the order of the tasks. A source that kills its worker fails alone."""
    size = max(1, min(_MAX_CHUNK, len(tasks) // (workers * _CHUNKS_PER_WORKER)))
    done = yield from _until_crash(tasks, mode, workers, size)
    while done < len(tasks):
        done += yield from _until_crash(tasks[done:], mode, workers=1, size=1)
        if done < len(tasks):
            yield failed_receipt(tasks[done][0].source, WORKER_DIED)
            done += 1


def _until_crash(tasks: Sequence[Task], mode: Mode, workers: int, size: int) -> Generator[Receipt, None, int]:
    """Returns the number of receipts."""
    # Forking is quickest, but is safe only on Linux and while there is one thread.
    forks = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork") if forks else multiprocessing.get_context("spawn")
    stop = context.Event()
    pool = ProcessPoolExecutor(workers, context, _start_worker, (stop,))
    done = 0
    try:
        chunks = (tasks[start : start + size] for start in range(0, len(tasks), size))
        with _deaf_to_ctrl_c():
            futures = [pool.submit(_build_chunk, chunk, mode) for chunk in chunks]
        for future in futures:
            for receipt in future.result():
                yield receipt
                done += 1
    except BrokenExecutor:
        pass
    except BaseException:
        stop.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
    return done


def _start_worker(stop: Event) -> None:
    """It leaves Ctrl-C to the parent, and ends when that does, however it does."""
    global _stop
    _stop = stop
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    die_with_parent()  # the thread below cannot act while a PNG is rendered
    threading.Thread(target=_end_with_parent, daemon=True).start()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A worker that starts now inherits this, and so prints no traceback if Ctrl-C comes early."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _build_chunk(tasks: Sequence[Task], mode: Mode) -> list[Receipt]:
    return [build_source(job, mode, around) for job, around in tasks if not _stop.is_set()]
