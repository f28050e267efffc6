"""Several processes at work on one folder. DRAWD_ROUNDS sets how long the real ones go on."""

import errno
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest

from converter.options import Options
from converter.workspace import build, files, locks, patience
from converter.workspace.exports import make_postponed
from tests.support.command import drawd, json_lines, watching
from tests.support.folder import FLOW, codes

ROUNDS = int(os.environ.get("DRAWD_ROUNDS", "3"))
GROWN = FLOW + "  b --> c[Gamma]\n"


@pytest.mark.skipif(sys.platform == "win32", reason="suspends a process")
def test_two_builds_and_a_watcher_agree_on_every_change(folder):
    stems = [f"d{number}" for number in range(6)]

    def save(index, turn):
        chain = f"a[First {index}] --> b[Second {index}] --> c[Third {index}] --> z[Turn {turn}]"
        folder.write(".saving", f"flowchart LR\n  {chain}\n")
        (folder / ".saving").replace(folder / f"{stems[index]}.mmd")

    for index in range(len(stems)):
        save(index, 0)
    with watching(folder.path) as watch, ThreadPoolExecutor() as threads:
        folder.write(".saving", folder.text("d0.drawio").replace('"First 0"', '"Mine"'))
        (folder / ".saving").replace(folder / "d0.drawio")
        watch.until(lambda: len(folder.versions("d0.mmd")) == 2)
        for turn in range(1, ROUNDS + 1):
            before = folder.text("d1.drawio")
            watch.process.send_signal(signal.SIGSTOP)  # or it would be done before the others have started
            (folder / f"{stems[0]}.mmd").rename(folder / f"r{turn}.mmd")
            stems[0] = f"r{turn}"
            for index in range(len(stems)):
                save(index, turn)
            runs = [threads.submit(drawd, folder.path, "build", "--json") for _ in range(2)]
            watch.until(lambda before=before: folder.text("d1.drawio") != before)
            watch.process.send_signal(signal.SIGCONT)
            for run in runs:
                assert run.result().returncode == 0, json_lines(run.result())
            assert all(f"Turn {turn}" in folder.text(f"{stem}.svg") for stem in stems)
        assert watch.stop() == 0
        assert not [each for each in watch.receipts if each["status"] == "failed"]
    assert drawd(folder.path, "build", "--check").returncode == 0
    assert "Mine" in folder.text(f"{stems[0]}.svg")
    for stem in stems:
        history = folder.versions(f"{stem}.mmd")
        assert all(old.content_hash != new.content_hash for old, new in pairwise(history))
        assert stem == stems[0] or len(history) == ROUNDS + 1


@pytest.mark.parametrize("older", [FLOW, FLOW + "  old[Older]\n"], ids=["unchanged", "changed"])
def test_a_build_that_was_overtaken_leaves_no_trace(folder, monkeypatch, older):
    folder.build("x.mmd", FLOW)

    def overtaken(*arguments, **options):
        monkeypatch.undo()
        folder.build("x.mmd", GROWN)
        return locks.locked(*arguments, **options)

    monkeypatch.setattr(build, "locked", overtaken)
    assert folder.build("x.mmd", older).ok
    assert [each.source.read_text() for each in folder.versions("x.mmd")] == [FLOW, GROWN]
    assert "Gamma" in folder.text("x.svg")


def test_a_late_picture_does_not_replace_a_newer_one(folder):
    job = folder.job("x.mmd", options=Options())
    receipt = folder.build("x.mmd", FLOW, options=job.options, postpones=True)
    pictures = make_postponed(receipt.postponed, job.options.export)
    folder.build("x.mmd", GROWN, options=job.options)
    before = folder.state()
    build.deliver_postponed(job, receipt, lambda: pictures)
    assert folder.state() == before


def test_nested_configs_that_share_an_output_folder_do_not_replace_each_others_files(folder):
    for name in "ab":
        folder.write(f"{name}/watch_config.yaml", "out: ../site\nexport: [svg]\n")
        folder.write(f"{name}/x.mmd", FLOW.replace("Alpha", f"From {name}"))
    assert drawd(folder / "a", "build").returncode == 0
    [receipt] = json_lines(drawd(folder / "b", "build", "--json"))
    assert [found["code"] for found in receipt["diagnostics"]] == ["output.collision"]
    assert "From a" in folder.text("site/x.svg")


@pytest.mark.parametrize("refusals", [2, 100])
def test_a_sharing_violation_is_waited_out_or_told(folder, monkeypatch, refusals):
    """As on Windows, which has no exchange and will not replace a file that is open."""
    folder.build("x.mmd", FLOW)
    replace, left = Path.replace, list(range(refusals))

    def refuse(path, target):
        if left and left.pop() is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(patience, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(files, "exchange", lambda *_: False)
    monkeypatch.setattr(Path, "replace", refuse)
    receipt = folder.build("x.mmd", GROWN)
    assert (receipt.ok, "Gamma" in folder.text("x.drawio")) == (not left, not left)
    assert not left or "close the program" in receipt.diagnostics[0].fixes[0]
    assert not list(folder.path.rglob("*.drawd-tmp"))


@pytest.mark.skipif(sys.platform == "win32", reason="forks")
def test_a_turn_that_never_ends_fails_that_source_alone(folder, monkeypatch):
    folder.build("x.mmd", FLOW)
    monkeypatch.setattr(locks, "_PATIENCE_S", 0.05)
    (has_lock, tell), (is_over, end) = os.pipe(), os.pipe()
    if not (child := os.fork()):
        os.close(end)
        with locks.locked(folder / "x.mmd"):
            os.write(tell, b".")
            os.read(is_over, 1)
            os._exit(0)
    os.read(has_lock, 1)
    found = [codes(folder.build(name, GROWN)) for name in ("x.mmd", "y.mmd")]
    for descriptor in (has_lock, tell, is_over, end):
        os.close(descriptor)
    os.waitpid(child, 0)
    assert (found, folder.build("x.mmd").status) == ([["output.busy"], []], "built")
