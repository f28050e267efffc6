"""Writing to a terminal, a pipe or a log. Text from files and file names is made harmless here."""

import os
import re
import sys
from typing import Final, Protocol, TextIO

import click

# Controls, line separators, marks that reorder text, and the stand-ins for a file name's undecodable bytes.
_UNSAFE: Final = re.compile("[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ERASE_LINE: Final = "\r\x1b[K"
_BAR_CELLS: Final = 24


def harmless(text: str) -> str:
    """`text` with whatever a terminal would act on spelled out, such as `\\x1b`."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def width_in_cells(text: str) -> int:
    from unicodedata import category, east_asian_width

    spacing = (character for character in text if category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in spacing)


def _is_interactive(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


class Lines(Protocol):
    def line(self, text: str, lead: str = "", colour: str | None = None) -> None: ...


class Channel:
    """Standard output or standard error."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._has_colour = _is_interactive(stream) and not os.environ.get("NO_COLOR")

    def line(self, text: str, lead: str = "", colour: str | None = None) -> None:
        """Write one line. Only its `lead` is coloured."""
        lead = harmless(lead)
        if colour and self._has_colour:
            lead = click.style(lead, fg=colour, bold=True)
        self._write(f"{lead}{harmless(text)}\n")

    def page(self, text: str) -> None:
        """Write text whose line breaks and tabs are meant."""
        self._write(re.sub("[^\t\n]+", lambda run: harmless(run[0]), text) + "\n")

    def _write(self, text: str) -> None:
        encoding = self._stream.encoding
        self._stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        self._stream.flush()


class ProgressBar:
    """The last line of a terminal. Hide it before writing anything else."""

    LEAST_TOTAL: Final = 10  # fewer results say enough by themselves

    def __init__(self, total: int) -> None:
        self._total = total
        self._is_wanted = total >= self.LEAST_TOTAL and _is_interactive(sys.stderr)

    def show(self, done: int) -> None:
        filled = _BAR_CELLS * done // max(self._total, 1)
        self._write(f"[{'#' * filled}{'-' * (_BAR_CELLS - filled)}] {done}/{self._total}")

    def hide(self) -> None:
        self._write("")

    def _write(self, text: str) -> None:
        if self._is_wanted:
            sys.stderr.write(_ERASE_LINE + text)
            sys.stderr.flush()
