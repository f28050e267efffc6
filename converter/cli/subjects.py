"""What the FILE of a command about versions stands for, and how such a command refuses."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from converter.cli.diagnostics import show_diagnostics
from converter.cli.options import request_from
from converter.cli.terminal import Channel
from converter.receipt import shown_path
from converter.workspace.files import BuildError, OvertakenError
from converter.workspace.job import Job
from converter.workspace.names import folded, is_drawing, output_stem
from formats.diagnostics import error


def source_named(file: Path) -> Path:
    """A generated drawing stands for the source beside it, also if either is gone."""
    from converter.workspace.history import sources_with_history
    from converter.workspace.sources import source_of

    file = file.parent.resolve() / file.name
    source = source_of(file) if file.exists() else file
    known = sources_with_history(file.parent)
    if source in known:
        return source
    if is_drawing(source):
        stem = folded(output_stem(source.name))
        alike = [each for each in known if folded(output_stem(each.name)) == stem]
        if len(alike) == 1:
            return alike[0]
    if not os.path.lexists(source):
        raise click.BadParameter(
            f"`{shown_path(file)}` does not exist, and has no versions.", param_hint="'FILE'"
        )
    return source


def job_of(source: Path, settings: Mapping[str, Any]) -> Job:
    from converter.workspace.last_build import job_as_last_built

    return job_as_last_built(source, request_from((), **settings))


@contextmanager
def refusals(file: Path) -> Iterator[None]:
    try:
        yield
    except BuildError as failure:
        diagnostics = failure.diagnostics
    except OvertakenError as failure:
        message = f"`{shown_path(failure.args[0])}` changed meanwhile, and is left as it is"
        diagnostics = (error("output.busy", message, None, "try again"),)
    else:
        return
    show_diagnostics(Channel(sys.stderr), file, diagnostics)
    sys.exit(1)
