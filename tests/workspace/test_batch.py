import multiprocessing
import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from converter.workspace.batch import build_all
from converter.workspace.job import Mode
from tests.support.folder import FLOW, HAND_DRAWN, TWO_PAGES, codes


def many(folder, count):
    for number in range(count):
        folder.write(f"d{number:03}.mmd", f"{FLOW}  b --> n{number}\n")
    return [folder.job(name) for name in folder.names()]


def start_build(folder, workers):
    command = [
        sys.executable,
        "-m",
        "converter",
        "build",
        "--json",
        "--export=svg",
        f"--jobs={workers}",
        folder.path,
    ]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True)


class KillsItsWorker(str):
    def __reduce__(self):
        return os._exit, (1,)


def test_a_pool_gives_the_receipts_of_one_process_in_the_same_order(folder):
    jobs = many(folder, 12)
    pooled = list(build_all(jobs, Mode(), 2))
    assert [replace(receipt, status="unchanged") for receipt in pooled] == list(build_all(jobs, Mode(), 1))


def test_a_source_that_kills_its_worker_fails_alone(folder):
    jobs = many(folder, 8)
    jobs[6] = replace(jobs[6], options=replace(jobs[6].options, encoding=KillsItsWorker()))
    assert [receipt.ok for receipt in build_all(jobs, Mode(), 2)] == [number != 6 for number in range(8)]


def test_an_exception_fails_its_source_alone(folder, monkeypatch):
    monkeypatch.setattr("formats.tabular.read_table", lambda *_: 1 / 0)
    folder.write("a.csv", "from,to\na,b\n")
    folder.write("a.b.mmd", FLOW)
    failed, built = build_all([folder.job("a.csv"), folder.job("a.b.mmd")], Mode(), 1)
    assert (codes(failed), built.status) == (["internal-error"], "built")
    assert "ZeroDivisionError" in failed.diagnostics[0].message


def test_sources_from_two_roots_collide_in_one_output_folder(folder, tmp_path):
    jobs = []
    for name in ("a/x.mmd", "b/X.mmd"):
        folder.write(name, FLOW)
        jobs.append(replace(folder.job(name, out=tmp_path / "site"), root=(folder / name).parent))
    assert [codes(receipt) for receipt in build_all(jobs, Mode(), 1)] == [["output.collision"]] * 2


@pytest.mark.parametrize(
    ("name", "content", "found"),
    [
        ("x.two.mmd", FLOW, ["output.collision"]),
        ("x.two.drawio", HAND_DRAWN, ["output.collision"]),
        ("x.three.mmd", FLOW, []),
    ],
    ids=["source", "drawing", "other name"],
)
def test_the_picture_of_a_page_collides_with_a_file_of_its_name(folder, name, content, found):
    folder.write("x.yaml", TWO_PAGES)
    folder.write(name, content)
    assert [codes(folder.build(each)) for each in ("x.yaml", name)] == [found] * 2


def test_closing_a_batch_early_leaves_no_worker(folder):
    receipts = build_all(many(folder, 200), Mode(), 2)
    next(receipts)
    receipts.close()
    assert multiprocessing.active_children() == []
    assert not (folder / "d199.drawio").exists()


@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_cleanly(folder, workers):
    many(folder, 300)
    with start_build(folder, workers) as build:
        build.stdout.readline()
        os.killpg(build.pid, signal.SIGINT)
        _, complaints = build.communicate(
            timeout=60
        )  # returns only when the workers have let go of the pipes
    assert build.returncode != 0
    assert b"Traceback" not in complaints
    assert list(folder.path.rglob("*.drawd-tmp")) == []
    assert not (folder / "d299.drawio").exists()


def test_two_processes_build_one_folder_at_once(folder):
    jobs = many(folder, 20)
    for build in [start_build(folder, 1), start_build(folder, 1)]:
        output, _ = build.communicate(timeout=60)
        assert build.returncode == 0, output
    assert {len(folder.versions(job.source.name)) for job in jobs} == {1}
