"""The work that is timed. Each workload yields rows: its name, drawd's times, and each peer's."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.graphs import as_d2, as_elk, as_mermaid, as_problem, make_graph
from benchmarks.timing import DRAWD, Command, time_command, time_saves
from converter.layout.engine import draw

USUAL_NODES = 20
BATCH_FILES = 400
LARGE_NODES = (500, 2000)

_HERE = Path(__file__).parent
_MERMAID = shutil.which("mermaid")
_D2 = shutil.which("d2")
_NODE = shutil.which("node")


class Row(NamedTuple):
    work: str
    ours_s: list[float]
    peers_s: dict[str, list[float]]


def cold_build(folder: Path, runs: int) -> Iterator[Row]:
    graph = make_graph(USUAL_NODES, seed=1)
    _write(folder / "src/one.mmd", as_mermaid(graph))
    _write(folder / "one.d2", as_d2(graph))
    commands: dict[str, Command] = {
        "drawd": [DRAWD, "build", "src/one.mmd", "--out", "out", "--export", "svg"]
    }
    if _MERMAID:
        commands["mermaid"] = [_MERMAID, "render", "src/one.mmd", "--format", "svg"]
    if _D2:
        commands["d2"] = [_D2, "one.d2", "out/d2.svg"]
    yield _race(f"cold build, {USUAL_NODES} nodes", commands, folder, runs * 4)


def batch(folder: Path, runs: int) -> Iterator[Row]:
    for seed in range(BATCH_FILES):
        _write(folder / f"src/g{seed}.mmd", as_mermaid(make_graph(4 + seed % 24, seed)))
    commands: dict[str, Command] = {"drawd": [DRAWD, "build", "src", "--out", "out", "--export", "svg"]}
    if _MERMAID and _NODE:
        module = Path(_MERMAID).resolve().with_name("index.js")
        commands["mermaid"] = [_NODE, _HERE / "mermaid_batch.mjs", module, "src", "out/mermaid"]
    yield _race(f"batch of {BATCH_FILES} files", commands, folder, runs)
    time_command(commands["drawd"], folder)
    yield Row("the same, unchanged", [time_command(commands["drawd"], folder) for _ in range(runs)], {})


def save(folder: Path, runs: int) -> Iterator[Row]:
    graph = make_graph(USUAL_NODES, seed=1)
    out = folder / "out"
    source = _write(folder / "src/one.mmd", as_mermaid(graph))
    command: Command = [DRAWD, "watch", ".", "--out", out]
    ours = time_saves(command, source, [out / "one.drawio", out / "one.svg"], runs * 4)
    peers = {}
    if _D2:
        source = _write(folder / "d2/one.d2", as_d2(graph))
        command = [_D2, "--watch", "--browser=0", source, out / "d2.svg"]
        peers["d2"] = time_saves(command, source, [out / "d2.svg"], runs * 4)
    yield Row(f"save to output, {USUAL_NODES} nodes", ours, peers)


def layout(folder: Path, runs: int) -> Iterator[Row]:
    elkjs = _find_elkjs()
    for node_count in LARGE_NODES:
        graph = make_graph(node_count, seed=1)
        ours = []
        for _ in range(runs):
            problem = as_problem(graph)
            started = time.perf_counter()
            draw(problem)
            ours.append(time.perf_counter() - started)
        peers = {}
        if elkjs and _NODE:
            file = _write(folder / "elk.json", json.dumps(as_elk(graph)))
            command: Command = [_NODE, "--stack-size=7000", _HERE / "elk_layout.cjs", elkjs, file]
            peers["elkjs"] = [float(subprocess.check_output(command)) for _ in range(runs)]
        yield Row(f"layout alone, {node_count:,} nodes", ours, peers)


WORKLOADS: dict[str, Callable[[Path, int], Iterator[Row]]] = {
    "cold": cold_build,
    "batch": batch,
    "save": save,
    "layout": layout,
}


def _race(work: str, commands: dict[str, Command], folder: Path, runs: int) -> Row:
    """The tools take turns, so that a busy moment costs them alike. The first round only fills caches."""
    times: dict[str, list[float]] = {tool: [] for tool in commands}
    for _ in range(1 + runs):
        for tool, command in commands.items():
            for made in (folder / "out", folder / "src/.drawd"):
                shutil.rmtree(made, ignore_errors=True)
            times[tool].append(time_command(command, folder))
    return Row(work, times.pop("drawd")[1:], {tool: seconds[1:] for tool, seconds in times.items()})


def _find_elkjs() -> Path | None:
    """Beside the `mermaid` package, or in `node_modules` at or above the working folder."""
    starts = [Path.cwd() / "node_modules", *([Path(_MERMAID).resolve()] if _MERMAID else [])]
    candidates = (above / "node_modules/elkjs" for start in starts for above in start.parents)
    return next((folder for folder in candidates if folder.is_dir()), None)


def _write(file: Path, text: str) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file
