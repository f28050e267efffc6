"""mxGraph XML as a source."""

from formats.diagnostics import error
from formats.diagram import Reading
from formats.options import DEFAULT_READING, ReadOptions


def read_xml(text: str, options: ReadOptions = DEFAULT_READING) -> Reading:
    return Reading((), (error("xml.unrecognised", "XML sources are not read yet", None),), unrecognised=True)
