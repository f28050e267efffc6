"""The commands about versions: `history`."""

import sys
from pathlib import Path

import click

from converter.cli.diagnostics import show_diagnostics
from converter.cli.options import json_option
from converter.cli.terminal import Channel
from converter.receipt import shown_path
from converter.workspace.files import BuildError


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@json_option
def history(file: Path, as_json: bool) -> None:
    """List the versions of a source or of a hand-drawn .drawio file.

    The oldest comes first. Each is a plain .drawio file, with its source beside it. The versions of a
    deleted source are still listed.
    """
    import json

    from converter.workspace.history import Reason, versions
    from converter.workspace.sources import source_of

    try:
        found = versions(source_of(file) if file.exists() else file)
    except BuildError as failure:
        show_diagnostics(Channel(sys.stderr), file, failure.diagnostics)
        sys.exit(1)
    if not found and not file.exists():
        raise click.BadParameter(f"`{file}` does not exist, and has no versions.", param_hint="'FILE'")
    if not found:
        Channel(sys.stderr).line(f"`{shown_path(file)}` has no versions yet; `drawd build` records the first")
    results = Channel(sys.stdout)
    reason_width = max(map(len, Reason))
    for each in found:
        path = shown_path(each.path)
        if as_json:
            facts = {"version": each.version, "time": each.time, "reason": each.reason, "label": each.label}
            results.line(json.dumps({**facts, "path": path}))
        else:
            line = f"{each.version:>4}  {each.time}  {each.reason:<{reason_width}}  {path}"
            results.line(f"{line}  {each.label}" if each.label else line)
