"""Tells binary formats by their first bytes. Nothing is unpacked."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from typing import Final

from formats.misnamed import catalogue
from formats.misnamed.catalogue import Format

_ZIP: Final = b"PK\x03\x04"
_OLD_OFFICE: Final = b"\xd0\xcf\x11\xe0"
_PNG: Final = b"\x89PNG"
# How a file starts, and what it has somewhere: the name of a member, a stream or a chunk. The first counts.
_SIGNATURES: Final = (
    (_ZIP, b"xl/workbook.", catalogue.WORKBOOK),
    (_ZIP, b"opendocument.spreadsheet", catalogue.WORKBOOK),
    (_ZIP, b"visio/document.", catalogue.VISIO),
    (_ZIP, b"[Content_Types].xml", catalogue.OFFICE),
    (_ZIP, b"opendocument.", catalogue.OFFICE),
    (_ZIP, b"", catalogue.ARCHIVE),
    (_OLD_OFFICE, "VisioDocument".encode("utf-16-le"), catalogue.VISIO),
    (_OLD_OFFICE, "Workbook".encode("utf-16-le"), catalogue.WORKBOOK),
    (_OLD_OFFICE, b"", catalogue.OFFICE),
    (b"\x1f\x8b", b"", catalogue.ARCHIVE),
    (_PNG, b"tEXtmxfile", catalogue.DRAWIO_PICTURE),
    (_PNG, b"", catalogue.PICTURE),
    (b"\xff\xd8\xff", b"", catalogue.PICTURE),
    (b"GIF89a", b"", catalogue.PICTURE),
    (b"%PDF-", b"", catalogue.PDF),
)
_GLANCED_BYTES: Final = 256
_CONTROLS: Final = frozenset(range(32)) - frozenset(b"\t\n\r")
_MOST_CONTROLS_IN_TEXT: Final = 7  # different ones


def binary_format(content: bytes) -> Format | None:
    for start, mark, format_ in _SIGNATURES:
        if content.startswith(start) and mark in content:
            return format_
    head = content[:_GLANCED_BYTES]
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):  # text, of which the encoding error tells
        return None
    has_padding = b"\0\0\0\0" in head.partition(b"\n")[0]
    return catalogue.BINARY if has_padding or len(_CONTROLS & set(head)) > _MOST_CONTROLS_IN_TEXT else None
