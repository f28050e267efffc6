"""The commands that convert sources: `build`, `check` and `watch`."""

import os
from pathlib import Path
from typing import Any

import click

from converter.cli.options import batch_options, rebuild_options, request_from
from converter.cli.report import Report
from converter.workspace.job import Mode
from converter.workspace.settings import Request


@click.command()
@batch_options
@click.option("--check", is_flag=True, help="Write nothing; fail if an output is stale or missing.")
@rebuild_options
def build(
    paths: tuple[Path, ...],
    workers: int | None,
    as_json: bool,
    check: bool,
    force: bool,
    relayout: bool,
    **settings: Any,
) -> None:
    """Convert sources to .drawio files, pictures and links.

    PATHS are files, or folders to scan. Without any, drawd takes the folders of the nearest
    watch_config.yaml, or else the current one. What is up to date is left alone.
    """
    if check and (force or relayout):
        raise click.UsageError("--check writes nothing, so it does not go with --force or --relayout.")
    mode = Mode(write=not check, check_stale=check, force=force, relayout=relayout)
    _convert(request_from(paths, **settings), mode, workers, Report(as_json))


@click.command()
@batch_options
def check(paths: tuple[Path, ...], workers: int | None, as_json: bool, **settings: Any) -> None:
    """Validate and lay out sources, and write nothing.

    It reports what `build` would. To learn whether outputs are up to date, use `build --check`.
    """
    _convert(
        request_from(paths, **settings), Mode(write=False), workers, Report(as_json, only_validates=True)
    )


def _convert(request: Request, mode: Mode, workers: int | None, report: Report) -> None:
    from converter.workspace.batch import build_all
    from converter.workspace.scopes import Scopes
    from converter.workspace.sources import find_sources

    jobs = list(find_sources(Scopes(request)).jobs.values())
    report.results(jobs, build_all(jobs, mode, workers or _core_count()))
    report.summary()
    raise SystemExit(0 if report.all_ok else 1)


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
