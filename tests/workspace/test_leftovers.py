"""What a killed process leaves, and what the next build makes of it."""

import os
import sys

import pytest

from converter.workspace import files
from converter.workspace.temporaries import temporary_path
from tests.support.folder import FLOW, codes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks, and exchanges files")

GROWN = FLOW + "  b --> c[Gamma]\n"


def litter(folder):
    return list(folder.path.rglob("*.drawd-tmp"))


def die_after_exchange(folder, save=None):
    """`save` lands just before it."""
    folder.build("x.mmd", FLOW)
    if not (child := os.fork()):
        exchange = files.exchange

        def exchange_and_die(first, second):
            if save:
                folder.edit("x.drawio", '"Beta"', f'"{save}"')
            exchange(first, second)
            os._exit(9)

        files.exchange = exchange_and_die
        folder.build("x.mmd", GROWN)
        os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    assert len(litter(folder)) == 1


@pytest.mark.parametrize("save", [None, "Mine"])
def test_a_save_that_an_exchange_took_away_goes_back(folder, save):
    die_after_exchange(folder, save)
    assert "Mine" not in folder.text("x.drawio")
    assert folder.build("x.mmd").ok
    assert (save or "Beta") in folder.text("x.svg") and "Gamma" in folder.text("x.svg")
    assert folder.names() == [".drawd", "x.drawio", "x.link.html", "x.mmd", "x.svg"]


def test_such_a_save_is_set_aside_if_the_file_was_saved_again(folder):
    die_after_exchange(folder, "Mine")
    folder.edit("x.drawio", '"Alpha"', '"Later"')
    assert "output.rescued" in codes(folder.build("x.mmd"))
    [rescued] = folder.path.glob("x.drawio.rescued-*")
    assert "Mine" in rescued.read_text() and "Later" in folder.text("x.drawio")
    assert litter(folder) == []


def test_temporary_files_stay_while_their_writer_lives_and_lookalikes_always(folder):
    folder.build("x.mmd", FLOW, out=folder / "site")
    folder.write(".mine.drawd-tmp", "mine")
    with temporary_path(folder / "site") as file, temporary_path(folder / ".drawd") as staging:
        file.write_text("half")
        folder.write(staging / "x.drawio", "half")
        folder.build("x.mmd", out=folder / "site")
        assert len(litter(folder)) == 3
    folder.build("x.mmd", out=folder / "site", write=False)
    assert len(litter(folder)) == 3
    folder.build("x.mmd", out=folder / "site")
    assert litter(folder) == [folder / ".mine.drawd-tmp"]
