"""The commands that convert sources: `build`, `check` and `watch`."""

import errno
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import click

from converter.cli.options import batch_options, rebuild_options, request_from
from converter.cli.report import Report
from converter.receipt import shown_path
from converter.workspace.job import Mode
from converter.workspace.scopes import Scopes
from converter.workspace.settings import Request
from formats.diagnostics import counted
from formats.readers import MARKDOWN_SUFFIX, SOURCE_SUFFIXES

if TYPE_CHECKING:
    from converter.workspace.sources import Found

_MAX_NAMED_PLACES: Final = 3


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
@rebuild_options
@click.option(
    "--poll", is_flag=True, help="Look for changes twice a second: for Docker, WSL and network mounts."
)
def watch(
    paths: tuple[Path, ...],
    workers: int | None,
    as_json: bool,
    force: bool,
    relayout: bool,
    poll: bool,
    **settings: Any,
) -> None:
    """Build, then rebuild each source as it is saved.

    PATHS are as for `build`. A broken source keeps its last good outputs, and a changed config applies
    at once. --force and --relayout apply to the first build only. Ctrl-C stops.
    """
    from converter.cli.watch_report import WatchReport
    from converter.daemon.foreground import watch_until_stopped
    from converter.daemon.watcher import Watcher

    def announce() -> None:
        report.summary()
        _hint_at_unasked(watcher.index.found, report)
        sources = counted(len(watcher.index.jobs), "source")
        report.note(f"watching {_places(watcher.index.scopes)} ({sources}); Ctrl-C stops")

    report = WatchReport(as_json, announce)
    watcher = Watcher(request_from(paths, **settings), workers or _core_count(), report)
    try:
        watch_until_stopped(watcher, Mode(force=force, relayout=relayout), poll, lambda: None)
    except OSError as failure:
        if failure.errno not in (errno.ENOSPC, errno.EMFILE):
            raise
        raise click.ClickException(
            f"the system will watch no more ({failure.strerror}); use --poll"
        ) from failure
    report.note("stopped")


@click.command()
@batch_options
def check(paths: tuple[Path, ...], workers: int | None, as_json: bool, **settings: Any) -> None:
    """Validate and lay out sources, and write nothing.

    It reports what `build` would. To learn whether outputs are up to date, use `build --check`.
    """
    report = Report(as_json, only_validates=True)
    _convert(request_from(paths, **settings), Mode(write=False), workers, report)


def _convert(request: Request, mode: Mode, workers: int | None, report: Report) -> None:
    from converter.workspace.batch import build_all
    from converter.workspace.sources import find_sources

    scopes = Scopes(request)
    found = find_sources(scopes)
    jobs = [*found.jobs.values(), *(found.orphans.values() if mode.check_stale else ())]
    for failure in found.unreadable.values():
        report.unreadable_folder(failure)
    if not jobs:
        suffixes = ", ".join(sorted(SOURCE_SUFFIXES - {MARKDOWN_SUFFIX}))
        report.note(f"no sources in {_places(scopes)}")
        report.note(
            f"  a scan takes {suffixes}, unless they are hidden, git-ignored or left out by the config"
        )
    report.results(jobs, build_all(jobs, mode, workers or _core_count()))
    report.summary()
    _hint_at_unasked(found, report)
    sys.exit(0 if report.all_ok else 1)


def _hint_at_unasked(found: "Found", report: Report) -> None:
    from converter.workspace.sources import unasked_hint

    if hint := unasked_hint(found):
        report.note(hint)


def _places(scopes: Scopes) -> str:
    places = [f"`{shown_path(start)}`" for start in dict.fromkeys(scope.start for scope in scopes.all)]
    return ", ".join(places) if len(places) <= _MAX_NAMED_PLACES else f"{len(places):,} places"


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
