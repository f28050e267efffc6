"""Stopwatches for whole commands and for watchers, seen from outside. All results are in seconds."""

import shutil
import subprocess
import sys
import sysconfig
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.graphs import MARK

Command = Sequence[str | Path]

DRAWD = shutil.which("drawd", path=sysconfig.get_path("scripts")) or sys.exit("drawd is not installed here")

_TIMEOUT_S = 30
_PAUSE_BETWEEN_SAVES_S = 0.4


def time_command(command: Command, folder: Path) -> float:
    """Standard output goes to a file, as Mermaid's picture must."""
    with (folder / "stdout").open("wb") as output:
        started = time.perf_counter()
        run = subprocess.run(command, cwd=folder, stdout=output, stderr=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - started
    if run.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{run.stderr.decode(errors='replace')}")
    return seconds


def time_saves(command: Command, source: Path, outputs: Sequence[Path], saves: int) -> list[float]:
    """From each save until all outputs show it. Saves are in place and by rename, in turn."""
    template = source.read_text()
    times = []
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=source.parent, stdout=quiet, stderr=quiet) as watcher:
        try:
            wait_for(MARK, outputs)
            for number in range(1, saves + 1):
                time.sleep(_PAUSE_BETWEEN_SAVES_S)
                word = f"saved{number:04}"
                started = time.perf_counter()
                target = source.with_name(".saving") if number % 2 else source
                target.write_text(template.replace(MARK, word))
                if target != source:
                    target.replace(source)
                wait_for(word, outputs)
                times.append(time.perf_counter() - started)
        finally:
            watcher.terminate()
    return times


def wait_for(word: str, outputs: Sequence[Path]) -> None:
    deadline = time.monotonic() + _TIMEOUT_S
    for output in outputs:
        while not (output.exists() and word.encode() in output.read_bytes()):
            if time.monotonic() > deadline:
                raise SystemExit(f"{output.name} did not show `{word}` within {_TIMEOUT_S} s")
            time.sleep(0.001)
