"""Prints a Markdown table of medians. A ratio below 1 means that drawd is the faster."""

import compileall
import os
import platform
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from benchmarks.workloads import WORKLOADS


def _shown(times_s: list[float]) -> str:
    middle, least, most = (f"{1000 * pick(times_s):,.0f}" for pick in (median, min, max))
    return f"{middle} ms ({least} to {most})"


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(WORKLOADS)))
@click.option("--runs", type=click.IntRange(min=1), default=5, help="Short work gets four times as many.")
def main(names: tuple[str, ...], runs: int) -> None:
    for package in ("converter", "formats"):  # as an installed wheel is; a checkout may lack its bytecode
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    click.echo(f"{machine}, Python {platform.python_version()}")
    click.echo("\n| Work | drawd | Peer | Its time | Ratio |\n| --- | --- | --- | --- | --- |")
    for name in names or WORKLOADS:
        with TemporaryDirectory() as folder:
            for work, ours_s, peers_s in WORKLOADS[name](Path(folder), runs):
                against = [
                    f"{peer} | {_shown(times_s)} | {median(ours_s) / median(times_s):.2f}"
                    for peer, times_s in peers_s.items()
                ]
                for columns in against or ["none | |"]:
                    click.echo(f"| {work} | {_shown(ours_s)} | {columns} |")


if __name__ == "__main__":
    main()
