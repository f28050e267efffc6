"""Starts a watcher that outlives its terminal. Until it watches, what it says goes to whoever started it."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Final

_WATCHING: Final = b"\0watching\n"  # no line for people holds a NUL
_STANDARD_STREAMS: Final = (0, 1, 2)


def watch_command(arguments: Sequence[str]) -> list[str]:
    """Without `-P`, a folder called `converter` among the user's files would be taken for ours."""
    return [sys.executable, "-P", "-m", "converter", "watch", *arguments]


def launch(command: Sequence[str], say: Callable[[str], None]) -> subprocess.Popen[bytes]:
    """Returns once it watches or has ended, which `returncode` tells."""
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        **apart,
    )
    assert process.stdout is not None
    try:
        with process.stdout as lines:
            for line in lines:
                if line == _WATCHING:
                    return process
                say(line.decode(errors="replace").rstrip("\r\n"))
    except BaseException:  # an interrupted start leaves nothing running
        process.terminate()
        raise
    process.wait()
    return process


def release_starter() -> None:
    with suppress(OSError):  # it has gone already
        os.write(1, _WATCHING)
    for descriptor in _STANDARD_STREAMS:
        lead_nowhere(descriptor)


def lead_nowhere(descriptor: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, descriptor)
    os.close(nowhere)


def fill_closed_streams() -> None:
    """Else the next file to be opened, such as the lock, would take the place of one."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) in _STANDARD_STREAMS:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
