"""Nothing blocks the rest."""

import os
import random
import signal
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.command import watching, write_files
from tests.support.processes import workers_of
from tests.support.scripted import Script, scripts  # noqa: F401 (a fixture)

FLOW = "flowchart LR\n  a[{}] --> b\n"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")


def tangle():
    """It would take minutes to lay out."""
    chance = random.Random(1)
    links = (f"n{chance.randrange(3000)} --> n{chance.randrange(3000)}" for _ in range(15_000))
    return "\n".join(("flowchart TD", *links))


def test_a_save_goes_before_a_backlog():
    script = Script({"saved.mmd": FLOW.format("One")})
    backlog = {f"{number}.mmd": FLOW.format(number) for number in range(40)}
    write_files(Path(), backlog | {"saved.mmd": FLOW.format("Two")})
    order = [name for name, _ in script.follow(backlog, ["saved.mmd"])]
    assert sorted(order) == sorted([*backlog, "saved.mmd"])
    assert order.index("saved.mmd") < 20


def test_a_diagram_over_its_time_fails_alone_and_recovers():
    script = Script({"watch_config.yaml": "overrides: [{match: slow.mmd, timeout: 3}]", "a.mmd": FLOW})
    write_files(Path(), {"slow.mmd": tangle(), "a.mmd": FLOW.format("Two")})
    assert script.follow(["slow.mmd"], ["a.mmd"]) == [("a.mmd", "built"), ("slow.mmd", "failed")]
    assert [found.code for found in script.receipts[1].diagnostics] == ["watch.timeout"]
    assert script.save({"slow.mmd": FLOW}) == {"slow.mmd": "built"}


def test_a_long_build_is_not_waited_for_once_its_source_is_saved_again():
    script = Script({"a.mmd": FLOW})

    def saves():
        Path("a.mmd").write_text(tangle())
        yield {Path("a.mmd").absolute()}
        Path("mended").write_text(FLOW.format("Mended"))
        Path("mended").replace("a.mmd")
        yield {Path("a.mmd").absolute()}

    script.watcher.follow(saves())
    assert all(receipt.ok for receipt in script.receipts)
    assert "Mended" in Path("a.svg").read_text()


@on_linux
def test_a_diagram_that_keeps_killing_its_worker_fails_alone(folder):
    def kill_workers():
        for worker in workers_of(watch.process.pid):
            with suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
        return watch.receipts

    with watching(folder.path, "--export", "svg") as watch:
        folder.write("deadly.mmd", tangle())
        watch.until(kill_workers)
        receipt = watch.next_receipt()
        assert (receipt["source"], receipt["status"]) == ("deadly.mmd", "failed")
        assert "died" in receipt["diagnostics"][0]["message"]
        folder.write("a.mmd", FLOW)
        assert watch.next_result() == ("a.mmd", "built")


def test_a_users_folder_is_not_taken_for_a_package(folder):
    folder.write("formats/__init__.py", "raise SystemExit")
    folder.write("a.mmd", FLOW)
    assert [receipt.status for receipt in Script({}).receipts] == ["built"]
