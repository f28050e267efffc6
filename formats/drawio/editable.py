"""Pictures that hold their diagram, in the two forms that the editor opens and saves."""

import zlib
from contextlib import suppress
from typing import Final
from urllib.parse import quote, unquote_to_bytes

PNG_SIGNATURE: Final = b"\x89PNG\r\n\x1a\n"

_PNG_HEADER_BYTES: Final = 33  # the signature and the IHDR chunk
_KEY: Final = b"mxfile"
_IN_ATTRIBUTE: Final = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;"})


def with_diagram(picture: bytes, xml: str) -> bytes:
    """`picture` is a PNG or an SVG."""
    if picture.startswith(PNG_SIGNATURE):
        return with_text_chunk(picture, _KEY, quote(xml, safe="").encode())
    end = picture.index(b">", picture.index(b"<svg "))
    return picture[:end] + f' content="{xml.translate(_IN_ATTRIBUTE)}"'.encode() + picture[end:]


def diagram_in(picture: bytes) -> bytes | None:
    """The XML of a `.drawio` file, not yet known to be sound."""
    if _KEY not in picture:
        return None
    if picture.startswith(PNG_SIGNATURE):
        held = find_text_chunk(picture, _KEY)[2]
    else:
        from lxml import etree

        held = b""
        with suppress(etree.XMLSyntaxError):
            parser = etree.XMLParser(resolve_entities=False, no_network=True)
            held = etree.fromstring(picture, parser).get("content", "").encode()
    return (unquote_to_bytes(held) if held.startswith(b"%") else held) or None


def with_text_chunk(png: bytes, key: bytes, text: bytes) -> bytes:
    """Before the pixels, where alone the editor looks."""
    chunk = b"tEXt" + key + b"\0" + text
    framed = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return png[:_PNG_HEADER_BYTES] + framed + png[_PNG_HEADER_BYTES:]


def find_text_chunk(png: bytes, key: bytes) -> tuple[int, int, bytes]:
    """Its start, its end and its text; all empty if there is none."""
    opening = b"tEXt" + key + b"\0"
    at = png.find(opening, _PNG_HEADER_BYTES)
    if at < 0:
        return 0, 0, b""
    text_end = at + 4 + int.from_bytes(png[at - 4 : at])
    return at - 4, text_end + 4, png[at + len(opening) : text_end]
