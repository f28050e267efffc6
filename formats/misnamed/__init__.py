"""Names the content of a file that its own reader has failed on, where that is of another format."""

from formats.diagnostics import Diagnostic, Span
from formats.diagram import Reading
from formats.misnamed.binary import binary_format
from formats.misnamed.catalogue import MARKDOWN, MERMAID, WORKBOOK, Format
from formats.misnamed.text import text_format
from formats.readers import DRAWING_SUFFIX, MARKDOWN_SUFFIX, SOURCE_SUFFIXES


def with_text_named(suffix: str, text: str, reading: Reading) -> Reading:
    """One error that names the format in place of `reading`, or `reading` if its own errors tell more.

    A diagram that a rename would build is never left for a scan to skip.
    """
    found = text_format(text, suffix, is_claimed=not reading.unrecognised)
    if found is None:
        return reading
    format_, line = found
    is_convertible = bool(format_.suffix) and suffix in SOURCE_SUFFIXES
    mistake = _mistake(format_, suffix, Span(line))
    return Reading(diagnostics=(mistake,), unrecognised=reading.unrecognised and not is_convertible)


def with_bytes_named(suffix: str, content: bytes, reading: Reading) -> Reading:
    """The same for content that is no text. A workbook is not skipped, as it may well hold a diagram."""
    format_ = binary_format(content)
    if format_ is None:
        return reading
    return Reading(diagnostics=(_mistake(format_, suffix, None),), unrecognised=format_ is not WORKBOOK)


def _mistake(format_: Format, suffix: str, span: Span | None) -> Diagnostic:
    evidence = {"format": format_.key}
    fixes = list(format_.fixes)
    if format_.suffix:
        evidence["suffix"] = format_.suffix
        fixes.insert(0, f"rename the file to end in `{format_.suffix}`")
        message = f"the file holds {format_.name}, but its name "
        message += f"ends in `{suffix}`" if suffix else "has no suffix"
    else:
        message = f"the file holds {format_.name}, which drawd does not read"
    if format_ is MERMAID and suffix == MARKDOWN_SUFFIX:
        fixes.append("or put the diagram between a line ```mermaid and a line ```")
    elif format_ is MARKDOWN:
        fixes.append("or keep one diagram, without its fence, in a file that ends in `.mmd`")
    if suffix in SOURCE_SUFFIXES or suffix == DRAWING_SUFFIX:
        return Diagnostic("source.wrong-format", message, span, evidence=evidence, fixes=tuple(fixes))
    return Diagnostic("source.unsupported", message, span, evidence=evidence, fixes=tuple(fixes))
