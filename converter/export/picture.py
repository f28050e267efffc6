"""The result of an export."""

from typing import NamedTuple

from formats.diagnostics import Diagnostic


class Picture(NamedTuple):
    content: bytes
    diagnostics: tuple[Diagnostic, ...] = ()  # where it differs from what the editor shows
