"""The commands that list, label and put back versions: `history`, `snapshot` and `restore`."""

import sys
from pathlib import Path
from typing import Any

import click

from converter.cli.diagnostics import show_diagnostics
from converter.cli.options import ANY_FILE, json_option, version_options
from converter.cli.report import Report
from converter.cli.subjects import job_of, refusals, source_named
from converter.cli.terminal import Channel, width_in_cells
from converter.receipt import shown_path


@click.command()
@click.argument("file", type=ANY_FILE)
@json_option
def history(file: Path, as_json: bool) -> None:
    """List the versions of a source or of a hand-drawn .drawio file.

    The oldest comes first, with its time, its reason, its label and what it changed. The versions of a
    deleted source are still listed.
    """
    import json

    from converter.workspace.history import versions
    from converter.workspace.states import no_versions
    from converter.workspace.summaries import summaries

    with refusals(file):
        source = source_named(file)
        found = versions(source)
        if not found:
            [why] = no_versions(source).diagnostics
            Channel(sys.stderr).line("; ".join((why.message, *why.fixes)))
    results = Channel(sys.stdout)
    reason_width = max((len(each.reason) for each in found), default=0)
    labels = [f"[{each.label}]  " if each.label else "" for each in found]
    label_width = max(map(width_in_cells, labels), default=0)
    for summary, each, label in zip(summaries(source, found), found, labels, strict=True):
        if as_json:
            facts = {"version": each.version, "time": each.time, "reason": each.reason, "label": each.label}
            more = {"path": shown_path(each.path), "summary": summary, "restored_from": each.restored_from}
            results.line(json.dumps(facts | more))
        else:
            label += " " * (label_width - width_in_cells(label))
            origin = f"from version {each.restored_from}: " if each.restored_from else ""
            results.line(
                f"{each.version:>4}  {each.time}  {each.reason:<{reason_width}}  {label}{origin}{summary}"
            )


@click.command()
@click.argument("file", type=ANY_FILE)
@click.argument("label")
@click.argument("version", required=False)
@click.option("--force", is_flag=True, help="Move the label from another version, or replace this one's.")
@click.option("--remove", is_flag=True, help="Take the label off its version.")
@version_options
def snapshot(file: Path, label: str, version: str | None, force: bool, remove: bool, **settings: Any) -> None:
    """Give the present state, or VERSION, a label.

    The present state is built first. A label works wherever a version's number does, and a version with a
    label is always kept.
    """
    from converter.workspace.snapshot import label_present, label_version, remove_label

    if remove and version is not None:
        raise click.UsageError("--remove takes only FILE and LABEL.")
    with refusals(file):
        source = source_named(file)
        if remove:
            done = f"version {remove_label(source, label).version} of {shown_path(source)} has no label now"
        else:
            if version is None:
                job = job_of(source, settings)
                labelled, receipt = label_present(job, label, force=force)
                show_diagnostics(Channel(sys.stderr), source, receipt.diagnostics, job.options.encoding)
            else:
                labelled = label_version(source, version, label, force=force)
            done = f"version {labelled.version} of {shown_path(source)} is labelled `{labelled.label}`"
    Channel(sys.stdout).line(done)


@click.command()
@click.argument("file", type=ANY_FILE)
@click.argument("version")
@click.option("--keep-source", is_flag=True, help="Bring back only the arrangement, for the source as it is.")
@version_options
def restore(file: Path, version: str, keep_source: bool, **settings: Any) -> None:
    """Put back a version of a diagram, and its source.

    VERSION is a number or a label. What is there now is saved first, so restoring that version undoes
    this. The pictures and the link follow.
    """
    from converter.workspace.restore import restore as put_back

    with refusals(file):
        job = job_of(source_named(file), settings)
        done = put_back(job, version, keep_source=keep_source)
    what = f"{'the arrangement of ' if keep_source else ''}version {done.restored.version}"
    if done.version is None:
        line = f"{shown_path(job.source)} has {what} already"
    else:
        line = f"restored {what} of {shown_path(job.source)} as version {done.version.version}"
        line += f"; to undo this, restore version {done.saved.version}" if done.saved else ""
    Channel(sys.stdout).line(line)
    report = Report()
    report.results([job], [done.receipt])
    sys.exit(0 if report.all_ok else 1)
