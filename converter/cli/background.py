"""The commands that run and control watchers: `watch`, `start`, `stop`, `status`, `logs` and `service`."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import click

from converter.cli.options import (
    batch_options,
    core_count,
    json_option,
    poll_option,
    rebuild_options,
    request_from,
    source_options,
    watched_paths,
)
from converter.cli.report import Report, places
from converter.cli.terminal import Channel, harmless
from converter.workspace.job import Mode
from converter.workspace.scopes import Scopes

if TYPE_CHECKING:
    from converter.daemon.registry import Entry

_ARGUMENTS: Final = "drawd.arguments"
_FOLLOW_INTERVAL_S: Final = 0.2


class _Forwarding(click.Command):
    """Keeps its arguments as they were typed, for `watch`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_ARGUMENTS] = list(args)
        return super().parse_args(ctx, args)


@click.command()
@batch_options
@rebuild_options
@poll_option
@click.option("--detached", is_flag=True, hidden=True, help="Started by `drawd start`.")
def watch(
    paths: tuple[Path, ...],
    workers: int | None,
    as_json: bool,
    force: bool,
    relayout: bool,
    poll: bool,
    detached: bool,
    **settings: Any,
) -> None:
    """Build, then rebuild each source as it is saved.

    PATHS are as for `build`. A broken source keeps its last good outputs and gets a NAME.error.txt. A changed
    config applies at once. --force and --relayout apply to the first build only. Ctrl-C stops.
    """
    from converter.cli.watching import run_watcher

    request, mode = request_from(paths, **settings), Mode(force=force, relayout=relayout)
    run_watcher(request, mode, workers or core_count(), as_json=as_json, poll=poll, is_detached=detached)


@click.command(cls=_Forwarding)
@batch_options
@rebuild_options
@poll_option
@click.pass_context
def start(context: click.Context, /, as_json: bool, **_for_watch: Any) -> None:
    """Watch in the background.

    It takes what `watch` takes, and returns once watching has begun; the first build goes on from there.
    """
    from converter.cli.status_report import status_json
    from converter.daemon.detaching import launch, watch_command
    from converter.daemon.registry import all_entries

    before_s = time.time()
    process = launch(watch_command(["--detached", *context.meta[_ARGUMENTS]]), Report().note)
    if process.returncode is not None and process.returncode > 0:  # it has said why
        context.exit(process.returncode)
    running = [each for each in all_entries() if each.is_running and each.record.started_s >= before_s]
    # On Windows, the Python of a virtual environment runs the real one as its child.
    entry = next(
        (each for each in running if each.record.pid == process.pid or sys.platform == "win32"), None
    )
    if entry is None:
        raise click.ClickException("the watcher ended as soon as it began; see `drawd logs`")
    started = f"watching {_described(entry)}; see `drawd status`, `drawd logs` and `drawd stop`"
    Channel(sys.stdout).line(status_json(entry) if as_json else started)


@click.command()
@watched_paths
def stop(paths: tuple[Path, ...]) -> None:
    """Stop watching, once the current writes are finished.

    PATHS are watched folders, or lie in one; the default is the current folder.
    """
    from converter.daemon.stopping import PATIENCE_S, OutOfReachError, stop_watcher

    report, results = Report(), Channel(sys.stdout)
    entries = _running(paths)
    if not entries:
        _say_not_running(paths)
    for entry in entries:
        try:
            if not stop_watcher(entry):
                report.note(f"it did not end within {PATIENCE_S} s, and was killed; every file is whole")
        except OutOfReachError:
            if any(each.record.started_s == entry.record.started_s for each in _running(paths)):
                report.problem(
                    f"the watcher of {_described(entry)} is out of reach from here; "
                    "stop it in the container or on the machine where it runs"
                )
                continue
        results.line(f"stopped watching {_described(entry)}")
    sys.exit(0 if report.all_ok else 1)


@click.command()
@watched_paths
@json_option
def status(paths: tuple[Path, ...], as_json: bool) -> None:
    """Show what is watched, what waits and what fails.

    PATHS are as for `stop`. The exit status is 0 whether or not a watcher runs.
    """
    from converter.cli.status_report import show_status, status_json

    results, entries = Channel(sys.stdout), _running(paths)
    if as_json:
        for line in list(map(status_json, entries)) or [status_json(None)]:
            results.line(line)
        return
    if not entries:
        _say_not_running(paths)
    for entry in entries:
        show_status(results, entry)


@click.command()
@watched_paths
@click.option("--follow", "-f", is_flag=True, help="Go on printing new lines, until Ctrl-C.")
@click.option(
    "--lines", "-n", type=click.IntRange(min=0), metavar="N", help="Begin with only the last N lines."
)
def logs(paths: tuple[Path, ...], follow: bool, lines: int | None) -> None:
    """Print a watcher's log, also after it has ended.

    PATHS are as for `stop`.
    """
    from converter.daemon.log import LogReader
    from converter.daemon.registry import all_entries, entries_for

    entries = _running(paths) or entries_for(paths, all_entries())[: len(paths) or 1]
    if not entries:
        raise click.ClickException(harmless(f"there is no log for {places(paths or '.')}; see `drawd start`"))
    results, readers = Channel(sys.stdout), [LogReader(entry.folder) for entry in entries]
    for reader in readers:
        past = reader.new_lines()
        for line in past if lines is None else past[max(len(past) - lines, 0) :]:
            results.line(line)
    while follow:
        time.sleep(_FOLLOW_INTERVAL_S)
        for line in (line for reader in readers for line in reader.new_lines()):
            results.line(line)


@click.command(cls=_Forwarding)
@source_options
@poll_option
@click.option(
    "--for",
    "manager",
    type=click.Choice(["systemd", "launchd"]),
    default={"darwin": "launchd", "win32": None}.get(sys.platform, "systemd"),
    help="The service manager.  [default: this system's]",
)
@click.pass_context
def service(
    context: click.Context,
    /,
    paths: tuple[Path, ...],
    manager: str | None,
    workers: int | None,
    poll: bool,
    **settings: Any,
) -> None:
    """Print a systemd or launchd unit that watches from login on.

    It runs `watch` in the current folder, with these PATHS and options. Nothing is installed.
    """
    from converter.daemon.detaching import watch_command
    from converter.daemon.registry import STATE_VARIABLE, folders_of, name_for, state_folder
    from converter.daemon.service_units import MANAGERS, Service

    if manager is None:
        raise click.ClickException("on Windows, have the Task Scheduler run `drawd start` at logon")
    name = f"drawd-{name_for(folders_of(Scopes(request_from(paths, **settings))))[:8]}"
    command = watch_command(_without_manager(context.meta[_ARGUMENTS]))
    # A service manager does not see the shell's variables, and `status` must find the same folder.
    wanted = Service(name, command, str(Path.cwd()), {STATE_VARIABLE: str(state_folder())})
    try:
        unit = MANAGERS[manager].unit(wanted)
    except ValueError as cause:
        raise click.ClickException(f"a path has a character that a {manager} unit cannot hold") from cause
    click.echo(unit.encode(), nl=False)
    Report().note(f"hint: {MANAGERS[manager].advice.format(name=name)}")


def _without_manager(arguments: list[str]) -> list[str]:
    kept, rest = [], iter(arguments)
    for argument in rest:
        if argument == "--":
            kept += [argument, *rest]
        elif argument == "--for":
            next(rest)
        elif not argument.startswith("--for="):
            kept.append(argument)
    return kept


def _running(paths: tuple[Path, ...]) -> list["Entry"]:
    from converter.daemon.registry import all_entries, entries_for

    return entries_for(paths, [entry for entry in all_entries() if entry.is_running])


def _described(entry: "Entry") -> str:
    return f"{places(entry.record.folders)} (pid {entry.record.pid})"


def _say_not_running(paths: tuple[Path, ...]) -> None:
    from converter.daemon.registry import all_entries

    Channel(sys.stdout).line(f"not running on {places(paths or '.')}")
    for entry in all_entries():
        if entry.is_running:
            Report().note(f"hint: drawd is watching {_described(entry)}")
