"""Puts a checked drawing and its exports on the disk, saving first whatever a person would lose."""

from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Final

from converter.receipt import Output, shown_path
from converter.verdict import under_profile, with_severity
from converter.workspace.claims import Previous, living_source
from converter.workspace.export_kinds import KINDS
from converter.workspace.export_stamps import add_stamp
from converter.workspace.exports import Export, State
from converter.workspace.files import (
    BuildError,
    GitAtWorkError,
    OvertakenError,
    describe_failure,
    fix_for,
    read_file,
    replace_file,
)
from converter.workspace.git_state import git_operation
from converter.workspace.history import Entry, History, Reason, Version, made_from
from converter.workspace.inputs import load_bytes
from converter.workspace.job import Job, Mode
from converter.workspace.names import output_folder
from converter.workspace.older_buffers import overwritten_edits
from formats.diagnostics import Diagnostic, Severity, has_errors, warning
from formats.drawio.stamps import HashedDocument, bytes_hash
from formats.drawio.write import write_document

NO_VERSION: Final = "history.unwritable"

_LOSSES: Final = {
    State.CHANGED: ("output.edit-replaced", "was changed by hand"),
    State.FOREIGN: ("output.taken-over", "was not made by drawd"),
}


@dataclass(slots=True)
class Delivery:
    """Gathers what it did, so that a failure half way is still reported truly."""

    job: Job
    mode: Mode
    outputs: list[Output] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    version: int | None = None
    changed: bool = False
    written: list[Path] = field(default_factory=list)
    pictured: Output | None = None  # the drawing, for exports that are made after the source's turn is over

    def check_current(self, source: bytes | None) -> None:
        """Once the source's lock is held. Another process may have delivered a later save."""
        try:
            if load_bytes(self.job) == source:
                return
        except FileNotFoundError:  # it has moved on, and outputs here would be left behind
            pass
        raise OvertakenError(self.job.source)

    def check_turn(self) -> None:
        """Before a write. Git may have begun, or a newer drawing have brought its own pictures."""
        if drawing := self.pictured:
            try:
                if sha256(read_file(drawing.path)).hexdigest() != drawing.sha256:
                    raise OvertakenError(drawing.path)
            except FileNotFoundError:
                raise OvertakenError(drawing.path) from None
        if self.mode.yields_to_git and any(map(git_operation, folders_written(self.job))):
            raise GitAtWorkError(self.job.source)

    def put_drawing(self, drawing: HashedDocument, previous: Previous) -> bytes:
        """Returns the file's content. A file that still holds is left as it was saved."""
        content = previous.content
        if content is None or drawing is not previous.drawing:
            content = write_document(drawing.document).encode()
        if content != previous.content:
            self.changed = True
            version = None
            if self.mode.write:
                self.check_turn()
                saved = previous.drawing
                overwritten = list(overwritten_edits(self.job.source, saved, drawing)) if saved else []
                version = self._preserve(previous, drawing)
                replace_file(previous.path, content, previous.content)
                self.diagnostics += overwritten
                self.written.append(previous.path)
            self.diagnostics += (_held_by(version, loss) if version else loss for loss in drawing.losses)
        if previous.path != self.job.source:
            self._list("drawio", previous.path, content)
        return content

    def put_export(self, export: Export) -> None:
        content = export.present
        due = export.state is not State.CURRENT or self.mode.force
        if due or export.warned:
            picture = export.make()
            found = under_profile(picture.diagnostics, self.job.options.check)
            self.diagnostics += (each for each in found if each not in self.diagnostics)
            if has_errors(found):
                return
            if due or not found:  # the cause of the warnings may have gone, as when a font is installed
                content = add_stamp(picture.content, export.stamp._replace(warned=bool(found)))
        if content is None:
            return
        if content != export.present:
            self.changed = True
            if self.mode.write:
                self.check_turn()
                self._keep(export)
                replace_file(export.path, content, export.present)
                self.written.append(export.path)
        self._list(export.kind, export.path, content)

    def retire(self, path: Path, content: bytes) -> None:
        self.changed = True
        if self.mode.write:
            self.check_turn()
            kept = History(self.job.source).keep(path.name, content)
            path.unlink(missing_ok=True)
            message = f"the page of `{shown_path(path)}` is gone, so it moved to `{shown_path(kept)}`"
            self.diagnostics.append(Diagnostic("output.page-removed", message, severity=Severity.NOTE))

    def record(self, drawing: HashedDocument, content: bytes, source: bytes | None, reason: Reason) -> None:
        """The outputs are good even if there can be no version, as beside a read-only source."""
        if not self.mode.write:
            return
        try:
            self.version = History(self.job.source).record(_entry(reason, drawing, content, source)).version
        except OSError as failure:
            message = f"no version was recorded: {describe_failure(failure)}"
            self.diagnostics.append(warning(NO_VERSION, message, None, fix_for(failure)))
        except BuildError as failure:
            self.diagnostics += with_severity(failure.diagnostics, Severity.ERROR, Severity.WARNING)

    def _preserve(self, previous: Previous, drawing: HashedDocument) -> Version | None:
        """Returns the version that holds the hand edits of the previous file, if it has any."""
        path, content, before, _ = previous
        if content is None:
            return None
        history = History(self.job.source)
        if before is None:
            version = history.preserve(Entry(Reason.TAKEN_OVER, content, bytes_hash(content), "", None))
            self._warn_of_loss(_LOSSES[State.FOREIGN], path, version.path, version.version)
            return None
        is_ours = not before.stamps or before.stamps[0].source_name == drawing.stamps[0].source_name
        if is_ours and not before.edited:
            return None
        reason = Reason.HAND_EDIT if before.edited else Reason.TAKEN_OVER  # its source may be gone
        version = history.preserve(_entry(reason, before, content, None))
        maker = None if is_ours else living_source(before, self.job.source.with_name(path.name))
        if maker and not maker.samefile(self.job.source):  # no scan takes it, or both would have failed
            loss = (_LOSSES[State.FOREIGN][0], f"was made from `{maker.name}`")
            self._warn_of_loss(loss, path, version.path, version.version)
        return version if before.edited else None

    def _keep(self, export: Export) -> None:
        if export.present is not None and export.state in (State.DISPLACED, *_LOSSES):
            kept = History(self.job.source).keep(export.path.name, export.present)
            if export.state in _LOSSES:
                is_edit = export.state is State.CHANGED and KINDS[export.kind].is_editable
                fix = f"open `{shown_path(kept)}` in draw.io, and copy your changes into the `.drawio` file"
                self._warn_of_loss(_LOSSES[export.state], export.path, kept, None, *[fix] * is_edit)

    def _warn_of_loss(
        self, loss: tuple[str, str], path: Path, kept: Path, version: int | None, *fixes: str
    ) -> None:
        code, cause = loss
        where = f"version {version}, `{shown_path(kept)}`" if version else f"`{shown_path(kept)}`"
        message = f"`{shown_path(path)}` {cause}, and was saved as {where} before it was replaced"
        evidence = {"saved_as": shown_path(kept), "version": version}
        self.diagnostics.append(
            Diagnostic(code, message, None, Severity.WARNING, shown_path(path), evidence, fixes)
        )

    def _list(self, kind: str, path: Path, content: bytes) -> None:
        if self.mode.write:
            self.outputs.append(describe_output(kind, path, content))


def folders_written(job: Job) -> set[Path]:
    return {job.source.parent, output_folder(job)}


def describe_output(kind: str, path: Path, content: bytes) -> Output:
    return Output(kind, path, sha256(content).hexdigest(), len(content))


def _entry(reason: Reason, drawing: HashedDocument, content: bytes, source: bytes | None) -> Entry:
    return Entry(reason, content, drawing.content_hash, made_from(drawing), source)


def _held_by(version: Version, loss: Diagnostic) -> Diagnostic:
    evidence = {**loss.evidence, "version": version.version, "saved_as": shown_path(version.path)}
    return replace(loss, message=f"{loss.message}; version {version.version} has the edit", evidence=evidence)
