"""The command that compares two drawings by meaning: `diff`."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import click

from converter.cli.diagnostics import show_diagnostics
from converter.cli.options import ANY_FILE, version_options
from converter.cli.subjects import job_of, refusals, source_named
from converter.cli.terminal import Channel
from converter.receipt import shown_path

if TYPE_CHECKING:
    from converter.diff import Difference
    from converter.workspace.comparing import Side

_PICTURE_SUFFIXES: Final = (".drawio", ".svg", ".png")
_COLOUR_BY_KIND: Final = {"added": "green", "removed": "red"}


@click.command()
@click.argument("file", type=ANY_FILE)
@click.argument("old", required=False)
@click.argument("new", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the changes as one JSON object.")
@click.option(
    "--picture",
    "-o",
    type=ANY_FILE,
    help="Also draw the changes, into a .drawio, .svg or .png file. It replaces only an earlier one.",
)
@version_options
def diff(
    file: Path, old: str | None, new: str | None, as_json: bool, picture: Path | None, **settings: Any
) -> None:
    """Show what changed between two versions, or two files, by meaning.

    \b
      drawd diff flow.mmd              the last change
      drawd diff flow.mmd 3            from version 3 to the present
      drawd diff flow.mmd 3 release    from version 3 to the one labelled `release`
      drawd diff a.drawio b.drawio     from one file to another; sources work too
    """
    from converter.diff import compare

    if picture and picture.suffix.lower() not in _PICTURE_SUFFIXES:
        raise click.BadParameter(
            f"it must end in one of {', '.join(_PICTURE_SUFFIXES)}.", param_hint="'--picture'"
        )
    log = Channel(sys.stderr)
    with refusals(file):
        before, after = _sides(file, old, new, settings)
        for side in (before, after):
            if side.diagnostics:
                show_diagnostics(log, side.path or file, side.diagnostics)
                log.line("the source has errors, so its last good drawing is compared")
        difference = compare(before.document, after.document)
        if picture:
            from converter.diff.picture import picture as draw
            from converter.workspace.comparing import write_picture

            written, found = write_picture(draw(difference, f"{before.name} to {after.name}"), picture)
            show_diagnostics(log, picture, found)
            log.line(f"wrote {', '.join(map(shown_path, written))}")
    (_print_json if as_json else _print_text)(difference, before, after)


def _sides(
    file: Path, old: str | None, new: str | None, settings: Mapping[str, Any]
) -> tuple["Side", "Side"]:
    """A word is a version if FILE has one of that name, and else a file if there is one."""
    from converter.workspace.comparing import last_change, side_of_file, side_of_present, side_of_version
    from converter.workspace.history import History
    from converter.workspace.states import find_version

    source = source_named(file)
    if old is None:
        return last_change(job_of(source, settings))
    if new is None and not History(source).find(old) and _is_file(old):
        return side_of_file(job_of(file, settings)), side_of_file(job_of(Path(old), settings))
    before = side_of_version(find_version(source, old))
    if new is None:
        return before, side_of_present(job_of(source, settings))
    return before, side_of_version(find_version(source, new))


def _is_file(word: str) -> bool:
    return os.path.isfile(word)  # noqa: PTH113 (a path raises for a word that is too long to be one)


def _print_text(difference: "Difference", before: "Side", after: "Side") -> None:
    from converter.diff import Kind, as_lines, summary

    results = Channel(sys.stdout)
    results.line(f"{before.name} to {after.name}: {summary(difference)}")
    width = max(map(len, Kind)) + 1
    for kind, text in as_lines(difference):
        if kind is None:
            results.line(text)
        else:
            results.line(text, f"  {kind:<{width}}", _COLOUR_BY_KIND.get(kind, "yellow"))


def _print_json(difference: "Difference", before: "Side", after: "Side") -> None:
    import json

    from converter.diff import as_json

    old, new = (
        {"version": side.version, "path": side.path and shown_path(side.path)} for side in (before, after)
    )
    Channel(sys.stdout).line(json.dumps(as_json(difference) | {"old": old, "new": new}))
