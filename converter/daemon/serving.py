"""A worker process: calls the functions that arrive on standard input, and sends back what came of each."""

import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, BinaryIO

from converter.workspace.kernel import die_with_parent


def serve() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # the watcher decides when a write is finished
        signal.signal(number, signal.SIG_IGN)
    die_with_parent()  # the thread below cannot act while a PNG is rendered
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    calls: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(sys.stdin.buffer, calls), daemon=True).start()
    from converter.daemon.warming import warm_up

    warm_up()
    answer: Any = None  # the first only says that it is ready
    while True:
        try:
            answers.write(pickle.dumps(answer))
            answers.flush()
        except OSError:
            os._exit(0)
        home, function, arguments = pickle.loads(calls.get())
        with suppress(OSError):  # paths are shown from there, and it may have been made anew
            os.chdir(home)
        try:
            answer = function(*arguments)
        except Exception as failure:
            answer = failure


def _listen(stream: BinaryIO, calls: "SimpleQueue[bytes]") -> None:
    """The stream ends when the watcher does, however it does."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            calls.put(pickle.load(stream))
    os._exit(0)


if __name__ == "__main__":
    serve()
