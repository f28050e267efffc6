"""What a watcher and its workers cost while they wait, and over many rebuilds. Needs Linux's /proc."""

import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.graphs import MARK, as_mermaid, make_graph
from benchmarks.timing import DRAWD, wait_for

_SOURCES_PER_FOLDER = 100
_RETIREMENT_S = 35  # spare workers have left by then
_SAMPLES = 5
_REBUILT_SOURCES = 20


def _family(pid: int) -> Iterator[Path]:
    process = Path(f"/proc/{pid}")
    yield process
    for children in process.glob("task/*/children"):
        with suppress(OSError):
            for child in children.read_text().split():
                yield from _family(int(child))


def _memory_mb(pid: int) -> float:
    """Resident, so pages that the processes share count once for each."""
    pages = 0
    for process in _family(pid):
        with suppress(OSError):
            pages += int((process / "statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def _cpu_s(pid: int) -> float:
    """User and system time, with that of the children that have ended."""
    stats = ((process / "stat").read_text().rpartition(")")[2].split() for process in _family(pid))
    return sum(int(ticks) for fields in stats for ticks in fields[11:15]) / os.sysconf("SC_CLK_TCK")


@contextmanager
def _watching(folder: Path, *options: str) -> Iterator[int]:
    """Gives the process id once the first build is done."""
    command = [DRAWD, "watch", "--jobs", "2", *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as watcher:
        assert watcher.stderr is not None
        try:
            if not any(b"watching" in line for line in watcher.stderr):
                raise SystemExit("the watcher ended before it was ready")
            threading.Thread(target=watcher.stderr.read, daemon=True).start()
            yield watcher.pid
        finally:
            watcher.terminate()
            watcher.wait()


def _save(source: Path, word: str, nodes: int = 4) -> None:
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(as_mermaid(make_graph(nodes, seed=1)).replace(MARK, word))


def _time_save(source: Path, word: str) -> float:
    started_s = time.perf_counter()
    _save(source, word)
    wait_for(word, [source.with_suffix(".svg")])
    return time.perf_counter() - started_s


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--sources", default=10_000, show_default=True)
@click.option("--seconds", default=600, show_default=True, help="How long to measure.")
@click.option("--poll", is_flag=True)
@click.option("--folder", type=click.Path(path_type=Path), help="Keeps the files there, for the next run.")
def idle(sources: int, seconds: int, poll: bool, folder: Path | None) -> None:
    """CPU and memory while nothing changes, then the time that a save and a new source take."""
    with TemporaryDirectory() as scratch:
        folder = folder or Path(scratch)
        paths = [
            folder / "f{}/s{}.mmd".format(*divmod(number, _SOURCES_PER_FOLDER)) for number in range(sources)
        ]
        for path in paths:
            _save(path, path.stem)
        with _watching(folder, *["--poll"] * poll) as pid:
            click.echo(f"memory after the first build: {_memory_mb(pid):.0f} MB")
            time.sleep(_RETIREMENT_S)
            started_s, used_s, most_mb = time.monotonic(), _cpu_s(pid), 0.0
            while (passed_s := time.monotonic() - started_s) < seconds:
                most_mb = max(most_mb, _memory_mb(pid))
                time.sleep(0.2)
            click.echo(f"idle CPU: {(_cpu_s(pid) - used_s) / passed_s:.2%} of a core")
            click.echo(f"idle memory, at most: {most_mb:.0f} MB")
            new = [path.with_stem(f"new{time.time_ns()}") for path in paths[:_SAMPLES]]
            for work, saved in (("a save", paths[:_SAMPLES]), ("a new source", new)):
                times_s = sorted(_time_save(path, f"at{time.time_ns()}") for path in saved)
                click.echo(f"{work}: {1000 * times_s[len(times_s) // 2]:.0f} ms, {_memory_mb(pid):.0f} MB")


@main.command()
@click.option("--count", default=5000, show_default=True)
def rebuilds(count: int) -> None:
    """Memory as saves go round a few sources, each with a label that was never seen before."""
    with TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"s{number}.mmd") for number in range(_REBUILT_SOURCES)]
        for path in paths:
            _save(path, path.stem)
        with _watching(Path(scratch)) as pid:
            for number in range(1, count + 1):
                _time_save(paths[number % len(paths)], f"saved{number:06}")
                if number % max(count // 10, 1) == 0:
                    sizes = f"{_memory_mb(pid):.1f} MB in {len(list(_family(pid)))} processes"
                    click.echo(f"after {number:,} rebuilds: {sizes}")


if __name__ == "__main__":
    main()
