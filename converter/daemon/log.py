"""A watcher's log: lines with their time, in a few files of bounded size."""

import logging
import os
from contextlib import ExitStack, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import BinaryIO, Final

_FILE_BYTES: Final = 1_000_000
_OLDER_FILES: Final = 3


def log_file(folder: Path) -> Path:
    return folder / "log"


class LogWriter(RotatingFileHandler):
    """What cannot be written, as on a full disk, is dropped."""

    def __init__(self, folder: Path, file_bytes: int = _FILE_BYTES) -> None:
        super().__init__(log_file(folder), "a", file_bytes, _OLDER_FILES, "utf-8", delay=True)
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%dT%H:%M:%S%z"))

    def write(self, line: str) -> None:
        self.handle(logging.makeLogRecord({"msg": line}))

    def handleError(self, record: logging.LogRecord) -> None:
        """The next line opens the file anew."""
        if self.stream:
            with suppress(OSError, ValueError):
                self.stream.close()
        self.stream = None


class LogReader:
    """Keeps no file open, as Windows could not rotate one."""

    def __init__(self, folder: Path) -> None:
        newest = log_file(folder)
        self._files = [newest, *(newest.with_suffix(f".{age + 1}") for age in range(_OLDER_FILES))]
        self._inode: int | None = None
        self._offset = 0

    def new_lines(self) -> list[str]:
        """The whole lines since the last call, wherever rotation has moved them."""
        with ExitStack() as opened:
            streams: dict[int, BinaryIO] = {}
            for file in self._files:  # in the direction that they move, so that none slips past
                with suppress(FileNotFoundError):
                    stream: BinaryIO = opened.enter_context(file.open("rb"))
                    streams.setdefault(os.fstat(stream.fileno()).st_ino, stream)
                if self._inode in streams:
                    break
            lines: list[bytes] = []
            for inode, stream in reversed(streams.items()):
                if inode != self._inode or os.fstat(stream.fileno()).st_size < self._offset:
                    self._inode, self._offset = inode, 0
                stream.seek(self._offset)
                whole = [line for line in stream.readlines() if line.endswith(b"\n")]
                self._offset += sum(map(len, whole))
                lines += whole
        return [line.decode(errors="replace").rstrip("\r\n") for line in lines]
