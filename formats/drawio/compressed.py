"""Pages that draw.io saved as base64 of deflated, percent-encoded XML."""

import base64
import zlib
from typing import Final
from urllib.parse import unquote_to_bytes

from formats.limits import Limits, raise_limit

_PIECE_BYTES: Final = 100_000


class ExpansionError(Exception):
    """Its arguments are a code without its prefix, a message and any fixes."""


class Expander:
    """The pages of one file share one bound."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._room_bytes = limits.expanded_bytes

    def expand(self, packed: str) -> bytes:
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        try:
            quoted = inflater.decompress(base64.b64decode(packed), max(self._room_bytes, 0) + 1)
        except (ValueError, zlib.error):
            raise ExpansionError("damaged", "a compressed page is damaged") from None
        self._room_bytes -= len(quoted)
        if self._room_bytes < 0:
            message = f"the compressed pages expand to more than {self._limits.expanded_mb} MB"
            raise ExpansionError("too-large", message, "split the file", raise_limit("expanded_mb"))
        if not inflater.eof:
            raise ExpansionError("damaged", "a compressed page is cut short")
        return _unquoted(quoted)


def _unquoted(quoted: bytes) -> bytes:
    """In pieces, as the library takes a hundred bytes of memory for each escape."""
    pieces, start = [], 0
    while start < len(quoted):
        end = quoted.find(b"%", start + _PIECE_BYTES)
        end = len(quoted) if end < 0 else end
        pieces.append(unquote_to_bytes(quoted[start:end]))
        start = end
    return b"".join(pieces)
