"""The stamp in an export: a closing comment in SVG and HTML, and a text chunk in PNG."""

import re
import zlib
from typing import Final, NamedTuple

from formats.drawio.stamps import GENERATOR_REVISION, bytes_hash, format_fields, parse_fields

_PNG_SIGNATURE: Final = b"\x89PNG\r\n\x1a\n"
_PNG_HEADER_BYTES: Final = 33  # the signature and the IHDR chunk
_PNG_KEY: Final = b"tEXtdrawd\0"
_COMMENT_START: Final = b"<!-- drawd "
_COMMENT: Final = re.compile(rb"<!-- drawd ([ -~]*?) -->(?:\r?\n)?")


class ExportStamp(NamedTuple):
    """Hashes only, so that nothing undrawn is published."""

    owner: str  # of the source's stem and this file's name; a person's copy of the file does not match
    page: str  # of the page's id
    inputs: str  # of the page's content and the export's settings
    warned: bool = False  # making it gave diagnostics, which only making it again can repeat
    revision: int = GENERATOR_REVISION


class FoundStamp(NamedTuple):
    stamp: ExportStamp
    intact: bool  # the file is still as drawd wrote it


def add_stamp(content: bytes, stamp: ExportStamp) -> bytes:
    fields = {**stamp._asdict(), "warned": int(stamp.warned), "content": _content_hash(content)}
    return _with_fields(content, fields)


def with_owner(content: bytes, owner: str) -> bytes:
    """The same export under another name. One that a person changed still shows as changed."""
    fields = parse_fields(_find(content)[2].decode("latin-1"))
    return _with_fields(without_stamp(content), {**fields, "owner": owner})


def without_stamp(content: bytes) -> bytes:
    start, end, _ = _find(content)
    return content[:start] + content[end:]


def _with_fields(content: bytes, fields: dict[str, object]) -> bytes:
    text = format_fields(fields).encode()
    if not content.startswith(_PNG_SIGNATURE):
        return content + _COMMENT_START + text + b" -->\n"
    chunk = _PNG_KEY + text
    framed = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return content[:_PNG_HEADER_BYTES] + framed + content[_PNG_HEADER_BYTES:]


def find_stamp(content: bytes) -> FoundStamp | None:
    """None for a file that drawd did not make. Raises `NewerFormatError`."""
    start, end, text = _find(content)
    fields = parse_fields(text.decode("latin-1"))
    try:
        warned, revision = fields["warned"] == "1", int(fields["revision"])
        stamp = ExportStamp(fields["owner"], fields["page"], fields["inputs"], warned, revision)
        return FoundStamp(stamp, fields["content"] == _content_hash(content[:start] + content[end:]))
    except (KeyError, ValueError):
        return None


def _find(content: bytes) -> tuple[int, int, bytes]:
    return _find_chunk(content) if content.startswith(_PNG_SIGNATURE) else _find_comment(content)


def _find_chunk(png: bytes) -> tuple[int, int, bytes]:
    at = png.find(_PNG_KEY, _PNG_HEADER_BYTES)
    if at < 0:
        return 0, 0, b""
    data_end = at + 4 + int.from_bytes(png[at - 4 : at])
    return at - 4, data_end + 4, png[at + len(_PNG_KEY) : data_end]


def _find_comment(text: bytes) -> tuple[int, int, bytes]:
    comment = _COMMENT.match(text, max(text.rfind(_COMMENT_START), 0))
    return (*comment.span(), comment[1]) if comment else (0, 0, b"")


def _content_hash(content: bytes) -> str:
    return bytes_hash(content if content.startswith(_PNG_SIGNATURE) else content.replace(b"\r\n", b"\n"))
