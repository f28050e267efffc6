"""What people see: carets, colour and the progress bar."""

import io
import os
import re
import subprocess
from contextlib import suppress

import pytest

from converter.cli.diagnostics import show_diagnostics
from converter.cli.terminal import Channel
from formats.diagnostics import Span, error
from tests.support.command import DRAWD, drawd, write_files

SOURCES = {f"f{number:02}.mmd": "flowchart\na --> b\n" for number in range(12)}


def on_a_terminal(folder, *arguments, **environment):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
    with subprocess.Popen([*DRAWD, *arguments], cwd=folder, env=environment, stdout=theirs, stderr=theirs):
        os.close(theirs)
        written = b""
        with suppress(OSError):  # how Linux says that the other side is closed
            while chunk := os.read(ours, 4096):
                written += chunk
    os.close(ours)
    return written.decode()


def test_a_long_batch_shows_a_bar_that_leaves_no_trace(tmp_path):
    write_files(tmp_path, SOURCES)
    written = on_a_terminal(tmp_path, "check")
    assert re.findall(r"\[[#-]+\] (\d+)/12", written) == [str(done) for done in range(13)]
    assert "\x1b[32m" in written
    on_screen = [re.sub(r"\x1b\[\d+m", "", line.rpartition("\r\x1b[K")[2]) for line in written.split("\r\n")]
    piped = drawd(tmp_path, "check")
    assert on_screen == (piped.stdout + piped.stderr).split("\n")


def test_one_source_gets_no_bar_and_no_color_is_honoured(tmp_path):
    write_files(tmp_path, SOURCES)
    written = on_a_terminal(tmp_path, "check", "f00.mmd", NO_COLOR="1")
    assert written.startswith("ok") and "\x1b" not in written


def excerpt(tmp_path, content, span):
    (tmp_path / "a.mmd").write_bytes(content.encode())
    stream = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    show_diagnostics(Channel(stream), tmp_path / "a.mmd", [error("x", "wrong", span)])
    return [line.partition("| ")[2] for line in stream.buffer.getvalue().decode().splitlines()[1:]]


@pytest.mark.parametrize(
    ("before", "shown", "cells"),
    [("\t", "    ", 4), ("日本", "日本", 4), ("e\u0301", "e\u0301", 1), ("\x1b\x0c", "\\x1b\\x0c", 8)],
)
def test_the_caret_stands_under_the_mistake(tmp_path, before, shown, cells):
    lines = excerpt(tmp_path, f"\ufefffirst\r\n{before}X\r\n", Span(2, len(before) + 1))
    assert lines == [f"{shown}X", " " * cells + "^"]


def test_a_long_line_is_cut_around_the_mistake(tmp_path):
    line, caret = excerpt(tmp_path, "a" * 5000 + "X" + "b" * 5000, Span(1, 5001))
    assert len(line) < 140
    assert line.index("X") == caret.index("^")


def test_a_line_that_is_no_longer_there_is_left_out(tmp_path):
    assert excerpt(tmp_path, "short", Span(9)) == []


def test_the_line_of_a_mistake_in_a_compose_file_is_not_shown(tmp_path):
    (tmp_path / "compose.yaml").write_text('services:\n  db:\n    environment: {PASSWORD: "hunter2}\n')
    run = drawd(tmp_path, "build", "compose.yaml")
    assert "compose.yaml:" in run.stdout
    assert "hunter2" not in run.stdout + run.stderr
