"""The command that clears away what deleted sources left: `clean`."""

import sys
from pathlib import Path
from typing import Any

import click

from converter.cli.options import json_option, place_options, request_from
from converter.cli.report import Report
from converter.cli.subjects import refusals
from converter.cli.terminal import Channel
from converter.receipt import SCHEMA, shown_path
from converter.workspace.scopes import Scopes
from formats.diagnostics import counted


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--remove", "removes", is_flag=True, help="Move them into history.")
@place_options
@json_option
def clean(folders: tuple[Path, ...], removes: bool, as_json: bool, **settings: Any) -> None:
    """List outputs whose source is gone, and remove them on request.

    FOLDERS hold the sources, as for `build`. Only files that drawd made are listed. What is removed goes
    into history, and `drawd restore` brings it back.
    """
    import json

    from converter.workspace.clean import find_orphans, remove

    report, results = Report(), Channel(sys.stdout)
    orphans, found = find_orphans(Scopes(request_from(folders, **settings)))
    for failure in found.unreadable.values():
        report.unreadable_folder(failure)
    for orphan in orphans:
        with refusals(orphan.source):
            version, places = remove(orphan) if removes else (None, [])
        source, files, kept = (
            shown_path(orphan.source),
            *([*map(shown_path, each)] for each in (orphan.files, places)),
        )
        if as_json:
            facts = {"schema": SCHEMA, "source": source, "outputs": files, "edited": orphan.is_edited}
            results.line(json.dumps(facts | {"saved_as": kept, "version": version and version.version}))
            continue
        remarks = [f"{source} is gone", *["edited by hand"] * orphan.is_edited]
        if removes:
            remarks.append(f"kept as version {version.version}" if version else f"kept as {', '.join(kept)}")
        results.line(
            f" {', '.join(files)} ({'; '.join(remarks)})", "removed" if removes else "orphan ", "yellow"
        )
    files_count = counted(sum(len(orphan.files) for orphan in orphans), "file")
    if not orphans:
        report.note("no output has lost its source")
    elif removes:
        report.note(f"moved {files_count} into history; `drawd restore SOURCE VERSION` brings a diagram back")
    else:
        report.note(f"{files_count} without a source; add --remove to move them into history")
    sys.exit(0 if report.all_ok else 1)
