"""The commands that convert sources: once: `build` and `check`."""

import sys
from pathlib import Path
from typing import Any

import click

from converter.cli.options import batch_options, core_count, rebuild_options, request_from
from converter.cli.report import Report, places
from converter.workspace.job import Mode
from converter.workspace.scopes import Scopes
from converter.workspace.settings import Request
from formats.readers import MARKDOWN_SUFFIX, SOURCE_SUFFIXES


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
    report = Report(as_json, only_validates=True)
    _convert(request_from(paths, **settings), Mode(write=False), workers, report)


def _convert(request: Request, mode: Mode, workers: int | None, report: Report) -> None:
    from converter.cli.error_notices import with_error_files_tended
    from converter.workspace.batch import build_all
    from converter.workspace.sources import find_sources, unasked_hint

    scopes = Scopes(request)
    found = find_sources(scopes)
    jobs = [*found.jobs.values(), *(found.orphans.values() if mode.check_stale else ())]
    for failure in found.unreadable.values():
        report.unreadable_folder(failure)
    if not jobs:
        suffixes = ", ".join(sorted(SOURCE_SUFFIXES - {MARKDOWN_SUFFIX}))
        report.note(f"no sources in {places(scope.start for scope in scopes.all)}")
        report.note(
            f"  a scan takes {suffixes}, unless they are hidden, git-ignored or left out by the config"
        )
    receipts = build_all(jobs, mode, workers or core_count())
    report.results(jobs, with_error_files_tended(found, receipts) if mode.write else receipts)
    report.summary()
    if hint := unasked_hint(found):
        report.note(hint)
    sys.exit(0 if report.all_ok else 1)
