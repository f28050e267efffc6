"""`start`, `stop`, `status`, `logs` and `service`, as real processes."""

import json
import os
import plistlib
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from converter.daemon.log import LogReader, LogWriter
from converter.daemon.registry import all_entries
from tests.support.command import DRAWD, drawd, files_in, json_lines, wait_until, watching, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and /dev/full")

GOOD, BROKEN = "flowchart LR\n  a --> b\n", "flowchart LR\n  a[Open --> b\n"
QUICK = ("--export", "none")


@pytest.fixture(autouse=True)
def no_watcher_is_left(state_folder):
    yield
    for entry in all_entries():
        with suppress(psutil.Error):
            if entry.is_running and "--detached" in psutil.Process(entry.record.pid).cmdline():
                os.kill(entry.record.pid, signal.SIGKILL)


def start(folder, *arguments):
    run = drawd(folder, "start", "--json", *QUICK, *arguments)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def status(folder, *paths):
    (line,) = json_lines(drawd(folder, "status", "--json", *paths))
    return line


def until_ready(started):
    log = Path(started["log"])
    wait_until(lambda: "stops" in log.read_text(), log.read_text)
    return log


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_life_in_the_background(tmp_path, state_folder):
    write_files(tmp_path, {"docs/a.mmd": GOOD, "docs/deep/b.mmd": BROKEN, "other/c.txt": ""})
    assert status(tmp_path) == {"schema": 1, "running": False, "pid": None}
    assert drawd(tmp_path, "logs").returncode == 1

    started = start(tmp_path, "docs")
    write_files(tmp_path, {"docs/late.mmd": GOOD})
    wait_until((tmp_path / "docs/late.drawio").exists)
    until_ready(started)
    wait_until(lambda: status(tmp_path)["failing"])
    seen = status(tmp_path / "docs/deep")
    assert (seen["running"], seen["pid"], seen["folders"]) == (True, started["pid"], [str(tmp_path / "docs")])
    assert [(each["source"], each["line"]) for each in seen["failing"]] == [("b.mmd", 2)]
    assert "docs/deep/b.mmd:2:4: error: this `[` is not closed" in drawd(tmp_path, "status").stdout
    assert not status(tmp_path, "other")["running"]

    daemon = psutil.Process(started["pid"])
    family = [daemon, *daemon.children()]
    assert os.getsid(daemon.pid) == daemon.pid and len(family) > 1
    assert not [each for member in family for each in member.net_connections("all")]
    holders = [each for each in family if any(file.path.endswith("/lock") for file in each.open_files())]
    assert holders == [daemon]
    assert (state_folder / "watchers").stat().st_mode & 0o077 == 0

    assert drawd(tmp_path / "docs/deep", "stop").returncode == 0
    assert not any(map(is_alive, family))
    assert not status(tmp_path)["running"]
    lines = drawd(tmp_path / "docs/deep", "logs").stdout.splitlines()
    assert any("built     docs/a.mmd" in line for line in lines) and lines[-1].endswith(" stopped")
    assert all(line[:4].isdigit() for line in lines)
    assert drawd(tmp_path, "logs", "-n", 1).stdout.splitlines() == lines[-1:]
    assert drawd(tmp_path, "stop").returncode == 0


def test_start_fails_with_the_reason(tmp_path):
    write_files(tmp_path, {"bad/watch_config.yaml": "them: dark\n", "good/a.mmd": GOOD})
    run = drawd(tmp_path / "bad", "start")
    assert run.returncode == 2 and "watch_config.yaml:1:1: error:" in run.stderr
    run = drawd(tmp_path / "good", "start", DRAWD_STATE_DIR=str(tmp_path / "good/a.mmd/state"))
    assert run.returncode == 1 and "DRAWD_STATE_DIR" in run.stderr
    assert not all_entries()


def test_a_folder_has_one_watcher(tmp_path):
    write_files(tmp_path, {f"{name}/a.txt": "" for name in ("docs/deep", "docs/.tree", "docs2")})
    (tmp_path / "alias").symlink_to("docs")
    with watching(tmp_path, "docs") as watch:
        for command, path in [("start", "alias"), ("start", "docs/deep"), ("watch", ".")]:
            run = drawd(tmp_path, command, path)
            assert run.returncode == 1 and f"pid {watch.process.pid}" in run.stderr
        others = {start(tmp_path, path)["pid"] for path in ("docs2", "docs/.tree")}
        assert drawd(tmp_path, "stop", "docs").returncode == 0
        assert watch.stop() == 0
    assert {entry.record.pid for entry in all_entries() if entry.is_running} == others


def test_of_simultaneous_starts_one_wins(tmp_path):
    starts = [subprocess.Popen([*DRAWD, "start"], cwd=tmp_path) for _ in range(3)]
    assert sorted(each.wait(60) for each in starts) == [0, 1, 1]


def test_stop_spares_a_stranger_and_a_crash_leaves_no_lock(tmp_path):
    started = start(tmp_path)
    record = until_ready(started).with_name("status.json")
    daemon = psutil.Process(started["pid"])
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        daemon.suspend()  # so that it does not put its record right
        record.write_text(json.dumps(json.loads(record.read_text()) | {"pid": stranger.pid}))
        run = drawd(tmp_path, "stop")
        assert run.returncode == 1 and "out of reach" in run.stderr

        daemon.kill()
        wait_until(lambda: not status(tmp_path)["running"])
        assert "not running" in drawd(tmp_path, "stop").stdout
        stranger.communicate(b"\n")
    assert stranger.returncode == 0
    assert start(tmp_path)["running"]


def test_a_watcher_is_found_after_its_folder_or_config_is_lost(tmp_path):
    project = tmp_path / "project"
    write_files(project, {"watch_config.yaml": "folders: [src]\n", "src/a.mmd": GOOD, "lib/b.txt": ""})
    pid = start(project)["pid"]
    write_files(project, {"watch_config.yaml": "them: dark\n"})
    assert status(project / "lib")["pid"] == pid
    shutil.rmtree(project)
    assert f"pid {pid}" in drawd(tmp_path, "status").stderr
    assert f"pid {pid}" in drawd(tmp_path, "stop", "project").stdout
    assert not status(tmp_path, "project")["running"]


def test_stop_in_a_backlog_leaves_whole_files(tmp_path):
    write_files(tmp_path, {f"f{number:04}.mmd": GOOD for number in range(1500)})
    start(tmp_path)
    wait_until(lambda: any(tmp_path.glob("*.drawio")))
    wait_until(lambda: status(tmp_path)["queued"])
    stops = [subprocess.Popen([*DRAWD, "stop"], cwd=tmp_path) for _ in range(2)]
    assert [each.wait(60) for each in stops] == [0, 0]
    assert drawd(tmp_path, "logs", "-n", 1).stdout.endswith(" stopped\n")
    drawings = list(tmp_path.glob("*.drawio"))
    assert len(drawings) < 1500 and all(each.read_text().rstrip().endswith("</mxfile>") for each in drawings)
    assert not list(tmp_path.rglob("*tmp"))


def test_a_read_only_folder_is_watched_with_out(tmp_path):
    write_files(tmp_path, {"src/a.mmd": GOOD, "src/b.mmd": BROKEN})
    (tmp_path / "src").chmod(0o555)
    command = [*DRAWD, "start", "src", "--out", "site", *QUICK]
    if os.geteuid() == 0:
        command = ["setpriv", "--bounding-set=-dac_override", *command]
    subprocess.run(command, cwd=tmp_path, check=True)
    wait_until(lambda: files_in(tmp_path / "site") == {"a.drawio", "b.error.txt"})
    assert drawd(tmp_path, "stop", "src").returncode == 0
    assert sorted(each.name for each in (tmp_path / "src").iterdir()) == ["a.mmd", "b.mmd"]


def test_status_tells_of_git(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    write_files(tmp_path, {"a.mmd": GOOD, ".git/MERGE_HEAD": ""})
    start(tmp_path)
    assert wait_until(lambda: status(tmp_path)["waiting_for_git"]) == "a merge"
    assert "a merge" in drawd(tmp_path, "status").stdout
    assert files_in(tmp_path) == {"a.mmd"}


@pytest.mark.parametrize("redirection", [">&- 2>&-", ">/dev/full 2>&1", ""])
def test_watching_outlasts_its_terminal(tmp_path, redirection):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *DRAWD, "watch", *QUICK]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            process.stdout.close()
            log = wait_until(all_entries)[0].folder / "log"
            wait_until(lambda: log.exists() and "stops" in log.read_text())
            for name in "ab":
                write_files(tmp_path, {f"{name}.mmd": GOOD})
                wait_until(lambda name=name: f"{name}.mmd" in log.read_text())
        finally:
            process.terminate()
    assert process.returncode == 0


def test_a_full_disk_under_the_log_costs_only_lines(tmp_path):
    log = Path(start(tmp_path)["log"])
    drawd(tmp_path, "stop")
    log.unlink()
    log.symlink_to("/dev/full")
    start(tmp_path)
    write_files(tmp_path, {"a.mmd": GOOD})
    wait_until((tmp_path / "a.drawio").exists)
    log.unlink()
    write_files(tmp_path, {"b.mmd": GOOD})
    wait_until(lambda: log.exists() and "b.mmd" in log.read_text())


def test_logs_follows_across_rotation(tmp_path):
    folder = Path(start(tmp_path)["log"]).parent
    drawd(tmp_path, "stop")
    with subprocess.Popen([*DRAWD, "logs", "-f", "-n", "1"], cwd=tmp_path, stdout=subprocess.PIPE) as logs:
        try:
            assert logs.stdout.readline().endswith(b" stopped\n")
            writer = LogWriter(folder, file_bytes=200)
            for first in range(0, 30, 10):
                numbers = range(first, first + 10)
                for number in numbers:
                    writer.write(f"line {number}")
                assert [int(logs.stdout.readline().split()[-1]) for _ in numbers] == list(numbers)
            writer.close()
        finally:
            logs.terminate()
    assert sorted(each.name for each in folder.glob("log*")) == ["log", "log.1", "log.2", "log.3"]
    kept = [int(line.split()[-1]) for line in LogReader(folder).new_lines()]
    assert kept == list(range(kept[0], 30)) and kept[0] > 0


AWKWARD = "my \"docs\" 100% $HOME 'é' <&>\\"


def test_a_launchd_unit_runs_a_watcher(tmp_path):
    write_files(tmp_path, {f"{AWKWARD}/{AWKWARD}/a.mmd": GOOD})
    run = drawd(tmp_path / AWKWARD, "service", "--for", "launchd", AWKWARD, *QUICK)
    unit = plistlib.loads(run.stdout.encode())
    place = {"cwd": unit["WorkingDirectory"], "env": unit["EnvironmentVariables"]}
    with subprocess.Popen(unit["ProgramArguments"], **place) as process:
        try:
            wait_until((tmp_path / AWKWARD / AWKWARD / "a.drawio").exists)
            assert status(tmp_path / AWKWARD)["pid"] == process.pid
        finally:
            process.terminate()


def test_a_systemd_unit_quotes_its_paths(tmp_path):
    write_files(tmp_path, {f"{AWKWARD}/{AWKWARD}/a.mmd": GOOD, "two\nlines/a.mmd": GOOD})
    unit = drawd(tmp_path / AWKWARD, "service", AWKWARD, "--poll").stdout
    assert r'''"watch" "my \x22docs\x22 100%% $$HOME '\xc3\xa9' <&>\x5c" "--poll"''' + "\n" in unit
    assert f"WorkingDirectory={tmp_path}/{AWKWARD.replace('%', '%%')}/\n" in unit
    assert drawd(tmp_path / "two\nlines", "service").returncode == 1
    if shutil.which("systemd-analyze"):
        (tmp_path / "drawd.service").write_text(unit)
        verdict = subprocess.run(
            ["systemd-analyze", "verify", tmp_path / "drawd.service"], capture_output=True
        )
        assert verdict.returncode == 0 and b"drawd.service" not in verdict.stderr
