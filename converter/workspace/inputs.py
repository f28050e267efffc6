"""Loading a source, or a `.drawio` file, from the disk."""

import stat
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Final, NamedTuple

from converter.receipt import shown_path
from converter.workspace.files import BuildError
from converter.workspace.job import Job
from formats.diagnostics import Diagnostic, Span, error
from formats.diagram import Reading
from formats.drawio.stamps import HashedDocument, NewerFormatError, hash_document
from formats.limits import DEFAULT_LIMITS, Limits, raise_limit
from formats.readers import read_source

_HEAD_BYTES: Final = 65_536


class LoadedDrawing(NamedTuple):
    drawing: HashedDocument | None  # None if there are diagnostics
    diagnostics: tuple[Diagnostic, ...]
    spans: Mapping[str, Mapping[str, Span]]


def load_bytes(job: Job) -> bytes:
    """Stops one byte past the size limit."""
    path = job.source
    status = path.stat()
    if not path.resolve().is_relative_to(job.root.resolve()):
        message = f"the file is a link that leads out of `{shown_path(job.root)}`, so it is not read"
        raise BuildError(
            error("source.outside", message, None, "copy the file here, or build it where it is")
        )
    if not stat.S_ISREG(status.st_mode):
        raise BuildError(error("source.not-a-file", "this is a folder, a pipe or another special file", None))
    most = job.options.read.limits.source_bytes
    with path.open("rb") as file:
        return file.read(most + 1) if status.st_size > most else file.read()


def is_oversized(job: Job, content: bytes) -> bool:
    return len(content) > job.options.read.limits.source_bytes


def load_reading(job: Job, content: bytes) -> Reading:
    """Text that is too long or cannot be decoded gives a Reading with that one error."""
    oversized = is_oversized(job, content)
    if oversized:  # its first lines still tell a big table of data, which a scan skips
        content = content[: content.rfind(b"\n", 0, _HEAD_BYTES) + 1]
    try:
        reading = read_source(job.source.suffix, content.decode(job.options.encoding), job.options.read)
    except UnicodeDecodeError as failure:
        reading = Reading(diagnostics=(_undecodable(failure),))
    if oversized:
        return Reading(
            diagnostics=(_too_large(job.options.read.limits),),
            unrecognised=bool(content) and reading.unrecognised,
        )
    return reading


def load_drawing(path: Path, content: bytes, limits: Limits = DEFAULT_LIMITS) -> LoadedDrawing:
    from formats.drawio.read import read_document

    document, diagnostics, spans = read_document(content, limits)
    try:
        return LoadedDrawing(hash_document(document) if document else None, diagnostics, spans)
    except NewerFormatError as failure:
        raise newer_format(path, failure) from None


def load_hand_drawn(path: Path, content: bytes, limits: Limits = DEFAULT_LIMITS) -> LoadedDrawing:
    if len(content) > limits.source_bytes:
        return LoadedDrawing(None, (_too_large(limits),), {})
    return load_drawing(path, content, limits)


def newer_format(path: Path, failure: NewerFormatError) -> BuildError:
    message = f"`{shown_path(path)}` was written by a newer drawd ({failure}), and is left as it is"
    return BuildError(error("output.newer-format", message, None, "upgrade drawd"))


def in_other_file(found: Diagnostic, path: Path) -> Diagnostic:
    """A span counts in the source, so a position in an output goes into the message."""
    line = found.span.line if found.span else 1
    return replace(
        found,
        message=f"`{shown_path(path)}`, line {line}: {found.message}",
        span=None,
        evidence={"path": shown_path(path), "line": line},
    )


def _too_large(limits: Limits) -> Diagnostic:
    message = f"the file is larger than {limits.source_mb} MB"
    return error(
        "source.too-large", message, None, "split it into smaller diagrams", raise_limit("source_mb")
    )


def _undecodable(failure: UnicodeDecodeError) -> Diagnostic:
    line = failure.object.count(b"\n", 0, failure.start) + 1
    return error(
        "source.encoding",
        f"the text is not {failure.encoding.upper()}",
        Span(line),
        "save the file as UTF-8 (in Excel: `CSV UTF-8`)",
        "or name its `encoding` in watch_config.yaml",
    )
