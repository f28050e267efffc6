"""Labels versions. A label stands for its version's number, and keeps it from being pruned."""

from pathlib import Path
from typing import Final, NamedTuple

from converter.receipt import Receipt
from converter.workspace.build import build_source
from converter.workspace.files import BuildError
from converter.workspace.history import History, Reason, Version
from converter.workspace.job import Job, Mode
from converter.workspace.locks import locked
from converter.workspace.states import entry_of, find_version, holds, read_present
from formats.diagnostics import error

MAX_LABEL_CHARACTERS: Final = 100


class Snapshot(NamedTuple):
    version: Version
    receipt: Receipt  # of the build that came first


def label_present(job: Job, label: str, *, force: bool) -> Snapshot:
    """Builds first. The source is kept exactly as it is, comments and mistakes included."""
    label = _checked(label)
    history = History(job.source)
    with locked(job.source, starts_history=True):
        receipt = build_source(job, Mode())
        present = read_present(job)
        if present.drawing is None:
            raise BuildError(*receipt.diagnostics)
        version = history.newest()
        if not (version and holds(version, present.source, present.content) and _may_take(version, label)):
            _make_free(history, label, None, force)
            version = history.append(entry_of(present, version, Reason.SNAPSHOT))
        return Snapshot(_label(history, version, label, force), receipt)


def label_version(source: Path, name: str, label: str, *, force: bool) -> Version:
    label = _checked(label)
    with locked(source):
        version = find_version(source, name)
        if not (force or _may_take(version, label)):
            message = f"version {version.version} has the label `{version.label}`"
            raise BuildError(error("label.taken", message, None, "replace it with `--force`"))
        return _label(History(source), version, label, force)


def remove_label(source: Path, name: str) -> Version:
    """Returns the version as it was."""
    with locked(source):
        version = find_version(source, name)
        History(source).set_label(version, None)
        return version


def _label(history: History, version: Version, label: str, force: bool) -> Version:
    _make_free(history, label, version, force)
    return history.set_label(version, label)


def _may_take(version: Version, label: str) -> bool:
    return version.label is None or version.label.casefold() == label.casefold()


def _make_free(history: History, label: str, taker: Version | None, force: bool) -> None:
    holder = history.find(label)
    if holder and holder != taker:
        if not force:
            message = f"version {holder.version} has the label `{holder.label}`"
            raise BuildError(error("label.taken", message, None, "choose another, or move it with `--force`"))
        history.set_label(holder, None)


def _checked(label: str) -> str:
    label = label.strip()
    faults = {
        "is empty": not label,
        "would be taken for a version's number": label.isdecimal(),
        "has a line break or another control character": not label.isprintable(),
        f"is longer than {MAX_LABEL_CHARACTERS} characters": len(label) > MAX_LABEL_CHARACTERS,
    }
    for cause, applies in faults.items():
        if applies:
            raise BuildError(
                error("label.invalid", f"the label {cause}", None, "use one such as `release-1`")
            )
    return label
