"""Runs a watcher in this process: claims its folders, and joins it to all that reports on it."""

import os
import time
import traceback
from pathlib import Path

import click

from converter.cli.report import places
from converter.cli.terminal import harmless
from converter.cli.watch_report import WatchReport
from converter.daemon.bulletin import Bulletin
from converter.daemon.detaching import fill_closed_streams, release_starter
from converter.daemon.foreground import watch_until_stopped
from converter.daemon.log import LogWriter
from converter.daemon.registry import STATE_VARIABLE, Claim, Record, TakenError, claim, folders_of
from converter.daemon.watcher import Watcher
from converter.workspace.files import describe_failure
from converter.workspace.job import Mode
from converter.workspace.scopes import Scopes
from converter.workspace.settings import Request
from converter.workspace.sources import unasked_hint
from formats.diagnostics import counted


def run_watcher(
    request: Request, mode: Mode, workers: int, *, as_json: bool, poll: bool, is_detached: bool
) -> None:
    fill_closed_streams()
    scopes = Scopes(request)
    configs = list(map(str, scopes.configs))
    record = Record(os.getpid(), time.time(), is_detached, str(Path.cwd()), folders_of(scopes), configs)
    held = _claim(record)
    folder = held.folder if held else None
    log = LogWriter(folder) if folder else None
    bulletin = Bulletin(folder, record)

    def on_watching() -> None:
        bulletin.follow(watcher.index.found)
        bulletin.flush()
        if log:
            log.write(f"started with pid {record.pid}")
        if is_detached:
            release_starter()

    def on_ready() -> None:
        index = watcher.index
        if hint := unasked_hint(index.found):
            report.note(hint)
        how = "`drawd stop`" if is_detached else "Ctrl-C"
        sources = counted(len(index.jobs), "source")
        report.note(f"watching {places(folders_of(index.scopes))} ({sources}); {how} stops")

    report = WatchReport(as_json and not is_detached, log, bulletin, on_ready)
    try:
        watcher = Watcher(request, workers, report)
        report.found = lambda: watcher.index.found
        watch_until_stopped(watcher, mode, poll, on_watching, report.note, folder)
        report.note("stopped")
    except Exception:
        for line in traceback.format_exc().splitlines():
            if log:
                log.write(harmless(line))
        raise
    finally:
        bulletin.flush()
        report.close()


def _claim(record: Record) -> Claim | None:
    """In the foreground it can do without, as in a container whose user has no home."""
    try:
        return claim(record)
    except TakenError as taken:
        holder = taken.holder
        message = f"drawd is already running on {places(holder.folders)} (pid {holder.pid})"
        raise click.ClickException(harmless(f"{message}; `drawd stop` there ends it")) from taken
    except OSError as failure:
        cause = (
            f"cannot keep a lock and a log ({describe_failure(failure)}); set {STATE_VARIABLE} to a folder"
        )
        if record.background:
            raise click.ClickException(harmless(cause)) from failure
        click.echo(harmless(f"{cause}. `drawd status` and `stop` will not find this watcher"), err=True)
        return None
