"""Loading a source, or a `.drawio` file, from the disk."""

import stat
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Final, NamedTuple

from converter.receipt import shown_path
from converter.workspace.files import BuildError, read_file
from converter.workspace.job import Job
from converter.workspace.names import real_path
from formats.diagnostics import Diagnostic, Span, error
from formats.diagram import Reading
from formats.drawio.stamps import STAMP_KEY, HashedDocument, NewerFormatError, hash_document
from formats.limits import DEFAULT_LIMITS, Limits, raise_limit
from formats.readers import DRAWING_SUFFIX, SOURCE_SUFFIXES, XML_SUFFIX, has_failed, read_source

_HEAD_BYTES: Final = 65_536
_OF_TYPED_XML: Final = ("drawio.damaged", "drawio.duplicate-id", "drawio.dangling-reference")
_AS_XML_SOURCE: Final = (
    "or, if it was written as text, rename it to end in `.xml`, where drawd repairs what it can"
)


class LoadedDrawing(NamedTuple):
    drawing: HashedDocument | None  # None if there are diagnostics
    diagnostics: tuple[Diagnostic, ...]
    spans: Mapping[str, Mapping[str, Span]]


def load_bytes(job: Job) -> bytes:
    """Stops one byte past the size limit."""
    path = job.source
    status = path.stat()
    if not real_path(path).is_relative_to(real_path(job.root)):
        message = f"the file is a link that leads out of `{shown_path(job.root)}`, so it is not read"
        raise BuildError(
            error("source.outside", message, None, "copy the file here, or build it where it is")
        )
    if not stat.S_ISREG(status.st_mode):
        message = "this is a folder, a pipe or another special file"
        raise BuildError(error("source.not-a-file", message, None, "save the text in an ordinary file"))
    return read_file(path, job.options.read.limits.source_bytes + 1)


def is_oversized(job: Job, content: bytes) -> bool:
    return len(content) > job.options.read.limits.source_bytes


def load_reading(job: Job, content: bytes) -> Reading:
    """Text that is too long or cannot be decoded gives a Reading with that one error."""
    suffix, oversized = job.source.suffix.lower(), is_oversized(job, content)
    # The first lines of what is too long still tell a big table of data, which a scan skips.
    text = content[: content.rfind(b"\n", 0, _HEAD_BYTES) + 1] if oversized else content
    errors = "strict" if suffix in SOURCE_SUFFIXES else "replace"  # else the suffix is the first mistake
    try:
        reading = read_source(suffix, text.decode(job.options.encoding, errors), job.options.read)
    except UnicodeDecodeError as failure:
        reading = Reading(diagnostics=(_undecodable(failure),))
    if oversized:
        too_large = _too_large(job.options.read.limits)
        reading = Reading(diagnostics=(too_large,), unrecognised=bool(text) and reading.unrecognised)
    if not has_failed(reading):
        return reading
    if suffix == XML_SUFFIX and not reading.pages and b"<mx" not in content.replace(b"\0", b""):
        is_unread = reading.diagnostics[0].code in ("source.encoding", "source.too-large")
        reading = replace(reading, unrecognised=reading.unrecognised or is_unread)  # another program's
    from formats.misnamed import with_bytes_named

    return with_bytes_named(suffix, content, reading)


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
    loaded = load_drawing(path, content, limits)
    return loaded if loaded.drawing else loaded._replace(diagnostics=_explained(loaded.diagnostics, content))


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


def _explained(damage: tuple[Diagnostic, ...], content: bytes) -> tuple[Diagnostic, ...]:
    """A `.drawio` file that cannot be read may be a source under the wrong name."""
    from formats.misnamed import with_bytes_named, with_text_named

    first, *others = damage
    if first.code in _OF_TYPED_XML and b"<mxCell" in content and STAMP_KEY.encode() not in content:
        first = replace(first, fixes=(*first.fixes, _AS_XML_SOURCE))
    reading = Reading(diagnostics=(first, *others))
    reading = with_text_named(DRAWING_SUFFIX, content.decode(errors="replace"), reading)
    return with_bytes_named(DRAWING_SUFFIX, content, reading).diagnostics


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
