"""Replacing a file that another process is saving."""

import os
import random
import subprocess
import sys
import threading
import time

import pytest

from converter.workspace import files
from converter.workspace.files import OvertakenError, replace_file
from tests.support.command import wait_until
from tests.support.folder import FLOW, codes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems leave a short gap")

# Rewrites the file as fast as it can, keeping the line that was last saved.
_REBUILDING = """
import itertools, sys
from pathlib import Path
from converter.workspace.files import OvertakenError, replace_file

path = Path(sys.argv[1])
for number in itertools.count():
    seen = path.read_bytes()
    if b"\\n" in seen:
        try:
            replace_file(path, seen.splitlines()[0] + b"\\nmerged %d" % number, seen)
        except OvertakenError:
            pass
"""


def test_no_save_is_lost_to_a_process_that_keeps_replacing_the_file(folder):
    path = folder / "x.drawio"
    path.write_text("start\n")
    chance = random.Random(1)
    with subprocess.Popen([sys.executable, "-c", _REBUILDING, path]) as rebuilding:
        try:
            for number in range(300):
                time.sleep(chance.uniform(0, 0.001))
                folder.write(".saving", f"save {number}\n")
                (folder / ".saving").replace(path)
                wait_until(lambda number=number: path.read_text().startswith(f"save {number}\nmerged"))
        finally:
            rebuilding.kill()


@pytest.mark.parametrize("how", ["in place", "by rename", "opened only", "twice"])
def test_a_save_after_the_last_look_is_put_back(folder, monkeypatch, how):
    path = folder / "x.drawio"
    path.write_text("old")
    exchange, open_files, saves = files.exchange, [], ["saved", *["saved again"] * (how == "twice")]
    last = saves[-1]

    def exchange_after_a_save(first, second):
        if saves and how == "opened only":
            open_files.append((path.open("r+"), saves.pop()))
        elif saves and how == "in place":
            path.write_text(saves.pop())
        elif saves:
            folder.write(".saving", saves.pop(0))
            (folder / ".saving").replace(path)
        return exchange(first, second)

    monkeypatch.setattr(files, "exchange", exchange_after_a_save)
    with pytest.raises(OvertakenError):
        replace_file(path, b"generated", b"old")
    for file, text in open_files:
        with file:
            file.write(text)
    assert (path.read_text(), folder.names()) == (last, ["x.drawio"])


def test_a_file_that_appears_after_the_last_look_stays(folder, monkeypatch):
    def look_and_then_save(path):
        monkeypatch.undo()
        path.write_text("saved")

    monkeypatch.setattr(files, "read_output", look_and_then_save)
    with pytest.raises(OvertakenError):
        replace_file(folder / "x.drawio", b"generated", None)
    assert (folder.text("x.drawio"), folder.names()) == ("saved", ["x.drawio"])


@pytest.mark.parametrize("is_truncated", [False, True])
def test_a_build_waits_for_an_editor_that_is_in_the_middle_of_a_save(folder, is_truncated):
    folder.build("x.mmd", FLOW)
    edited = folder.text("x.drawio").replace("Alpha", "Mine!").encode()
    descriptor = os.open(folder / "x.drawio", os.O_WRONLY | os.O_TRUNC * is_truncated)
    editor = threading.Timer(0.15, lambda: (os.write(descriptor, edited), os.close(descriptor)))
    editor.start()
    receipt = folder.build("x.mmd", FLOW + "  b --> c[Gamma]\n")
    editor.join()
    assert (receipt.status, codes(receipt)) == ("built", ["merge.drift"])
    assert "Mine!" in folder.text("x.drawio") and "Gamma" in folder.text("x.drawio")


def test_a_file_system_that_cannot_exchange_or_lease_still_gets_its_files(folder, monkeypatch):
    monkeypatch.setattr(files, "exchange", lambda *_: False)
    monkeypatch.setattr(files, "seems_open_for_writing", lambda _: True)
    folder.build("x.mmd", FLOW)
    assert codes(folder.build("x.mmd", FLOW + "  c[Gamma]\n")) == []
    assert "Gamma" in folder.text("x.drawio")
