"""Runs the real `drawd` command in a process of its own."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

DRAWD = [sys.executable, "-m", "converter"]
PATIENCE_S = 30


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def files_in(folder):
    """The names of the files that are not hidden."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix() for path in paths if not any(part.startswith(".") for part in path.parts)}


def drawd(folder, *arguments, **environment):
    command = [*DRAWD, *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, encoding="utf-8", timeout=120
    )


def json_lines(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def wait_until(condition, explain=lambda: ""):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain\n{explain()}"
        time.sleep(0.005)
    return result


class Watch:
    """A running `drawd watch --json`."""

    def __init__(self, process):
        self.process = process
        self.receipts = []
        self.log = []
        self._taken = 0
        self._readers = [
            threading.Thread(target=self._read, args=(process.stdout, self.receipts, json.loads)),
            threading.Thread(target=self._read, args=(process.stderr, self.log, str.rstrip)),
        ]
        for reader in self._readers:
            reader.start()

    @staticmethod
    def _read(stream, lines, parse):
        for line in stream:
            lines.append(parse(line))

    def until(self, condition):
        return wait_until(
            condition, lambda: f"{[(r['source'], r['status']) for r in self.receipts]}\n{self.log}"
        )

    def until_logged(self, words):
        self.until(lambda: any(words in line for line in self.log))

    def next_receipt(self):
        """Every receipt is returned once, so a build too many fails the test that meets it."""
        self.until(lambda: len(self.receipts) > self._taken)
        self._taken += 1
        return self.receipts[self._taken - 1]

    def next_result(self):
        receipt = self.next_receipt()
        return receipt["source"], receipt["status"]

    def stop(self, number=signal.SIGINT):
        """Signals the whole group, as a terminal does. Returns the exit status."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, number)
        self.process.wait(PATIENCE_S)
        for reader in self._readers:
            reader.join()
        return self.process.returncode


@contextmanager
def watching(folder, *arguments, until_ready=True):
    command = [*DRAWD, "watch", "--json", *arguments]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=folder, stdout=pipe, stderr=pipe, text=True, start_new_session=True
    ) as process:
        watch = Watch(process)
        try:
            if until_ready:
                watch.until_logged("watching")
            yield watch
        finally:
            watch.stop(signal.SIGKILL)
