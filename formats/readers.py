"""Which reader takes which file. A reader is imported when it is first needed."""

from importlib import import_module
from typing import Final

from formats.collector import collector_paused
from formats.diagnostics import error, has_errors
from formats.diagram import Reading
from formats.options import DEFAULT_READING, ReadOptions

DRAWING_SUFFIX: Final = ".drawio"
MARKDOWN_SUFFIX: Final = ".md"
XML_SUFFIX: Final = ".xml"

_MERMAID: Final = ("formats.mermaid", "read_mermaid")
_TABLE: Final = ("formats.tabular", "read_table")
_YAML: Final = ("formats.structured", "read_yaml")
_READERS: Final = {
    ".mmd": _MERMAID,
    ".mermaid": _MERMAID,
    ".csv": _TABLE,
    ".tsv": _TABLE,
    ".yaml": _YAML,
    ".yml": _YAML,
    XML_SUFFIX: ("formats.mxgraph", "read_xml"),
    MARKDOWN_SUFFIX: ("formats.markdown", "read_markdown"),
}

SOURCE_SUFFIXES: Final = frozenset(_READERS)
"""In lower case; a file's suffix counts in any."""


def read_source(suffix: str, text: str, options: ReadOptions = DEFAULT_READING) -> Reading:
    """Read the text of a file whose name ends in `suffix`. Text of another format is named as such."""
    reading = read_as(suffix, text, options)
    if not has_failed(reading):
        return reading
    from formats.misnamed import with_text_named

    return with_text_named(suffix.lower(), text, reading)


def read_as(suffix: str, text: str, options: ReadOptions = DEFAULT_READING) -> Reading:
    """What the reader of `suffix` makes of the text, whatever that is."""
    suffix = suffix.lower()
    if suffix not in _READERS:
        subject = f"`{suffix}` files" if suffix else "files without a suffix"
        fixes = (
            f"write the diagram in a file that ends in one of {', '.join(_READERS)}",
            "`drawd reference` lists a guide to each format",
        )
        refusal = error("source.unsupported", f"drawd does not read {subject}", None, *fixes)
        return Reading(diagnostics=(refusal,), unrecognised=True)
    module, function = _READERS[suffix]
    with collector_paused():
        reading: Reading = getattr(import_module(module), function)(text, options)
    return reading


def has_failed(reading: Reading) -> bool:
    return has_errors(reading.diagnostics) or any(has_errors(page.diagnostics) for page in reading.pages)


def have_one_reader(suffix: str, other: str) -> bool:
    return suffix in _READERS and _READERS[suffix] == _READERS.get(other)


def may_be_other_content(suffix: str) -> bool:
    """Whether files with this suffix often hold something other than a diagram."""
    return _READERS.get(suffix.lower()) != _MERMAID
