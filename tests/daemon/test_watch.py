"""A real `drawd watch` on real folders."""

import shutil
import signal
import sys

import pytest

from tests.support.command import drawd, files_in, json_lines, watching, write_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")

# By name: a source with `{}` for a label, and a broken one.
FORMATS = {
    "flow.mmd": ("flowchart LR\n  a[{}] --> b\n", "flowchart LR\n  a[Open --> b\n"),
    "team.csv": ("from,to\n{},Bo\n", 'from,to\n"Open,Bo\n'),
    "shop.yaml": ("nodes:\n  a: {}\n", "nodes:\n  a: A\nedges:\n  - a -> nowhere\n"),
}
FLOW = FORMATS["flow.mmd"][0]


def save_by_rename(path, text):
    path.with_name(".saving").write_text(text)
    path.with_name(".saving").replace(path)


def state_of(paths):
    return [(path.read_bytes(), path.stat().st_mtime_ns, path.stat().st_ino) for path in paths]


def test_outputs_versions_and_links_follow_each_format(tmp_path):
    with watching(tmp_path) as watch:
        for name, (good, broken) in FORMATS.items():
            source = tmp_path / name
            outputs = [source.with_suffix(suffix) for suffix in (".drawio", ".svg", ".png", ".link.html")]
            links = set()

            def expect_built(label, version, name=name, outputs=outputs, links=links):
                receipt = watch.next_receipt()
                assert (receipt["source"], receipt["status"], receipt["version"]) == (name, "built", version)
                assert label in outputs[0].read_text() and label in outputs[1].read_text()
                assert receipt["link"] not in links
                assert receipt["link"].partition("#")[2] in outputs[3].read_text()
                links.add(receipt["link"])

            source.write_text(good.format("Dropped"))
            expect_built("Dropped", 1)
            first_png = outputs[2].read_bytes()
            save_by_rename(source, good.format("Edited"))
            expect_built("Edited", 2)
            assert outputs[2].read_bytes() != first_png

            last_good = state_of(outputs)
            source.write_text(broken)
            receipt = watch.next_receipt()
            assert (receipt["source"], receipt["status"]) == (name, "failed")
            assert receipt["diagnostics"][0]["line"] >= 2
            assert state_of(outputs) == last_good

            source.write_text(good.format("Mended"))
            expect_built("Mended", 3)

        # Events come in order, so a build set off by drawd's own writes would come before this one.
        write_files(tmp_path, {"last.mmd": FLOW.format("Last")})
        assert watch.next_result() == ("last.mmd", "built")
        assert watch.stop(signal.SIGINT) == 0

    assert len(watch.receipts) == 4 * len(FORMATS) + 1
    assert watch.log[1:] == ["stopped"]
    assert [row["version"] for row in json_lines(drawd(tmp_path, "history", "team.csv", "--json"))] == [
        1,
        2,
        3,
    ]
    assert drawd(tmp_path, "build", "--check").returncode == 0
    assert not list(tmp_path.rglob("*tmp"))


@pytest.mark.parametrize("how", [(), ("--poll",)], ids=["events", "polling"])
def test_follows_folders_outputs_and_the_config(tmp_path, how):
    project = tmp_path / "project"
    config = "folders: [src]\nout: out\nexport: svg\n"
    write_files(project, {"watch_config.yaml": config, "src/a.mmd": FLOW.format("A")})
    write_files(tmp_path, {"elsewhere/deep/b.mmd": FLOW.format("B")})
    with watching(project, *how) as watch:
        assert watch.next_result() == ("src/a.mmd", "built")

        (tmp_path / "elsewhere").rename(project / "src/moved")
        assert watch.next_result() == ("src/moved/deep/b.mmd", "built")
        save_by_rename(project / "src/moved/deep/b.mmd", FLOW.format("Changed"))
        assert watch.next_result() == ("src/moved/deep/b.mmd", "built")

        (project / "out/a.svg").unlink()
        assert watch.next_result() == ("src/a.mmd", "built")
        (project / "out").rename(tmp_path / "away")
        outputs = {"a.drawio", "a.svg", "moved/deep/b.drawio", "moved/deep/b.svg"}
        watch.until(lambda: all((project / "out" / name).exists() for name in outputs))

        save_by_rename(project / "watch_config.yaml", config.replace("svg", "link") + "exclude: moved\n")
        watch.until((project / "out/a.link.html").exists)
        assert watch.stop(signal.SIGTERM) == 0
    assert files_in(project / "out") == {*outputs, "a.link.html"}


def test_a_file_written_in_pieces_is_built_when_it_is_closed(tmp_path):
    if sys.platform != "linux":
        pytest.skip("only Linux reports that a file was closed")
    with watching(tmp_path, "--export", "none") as watch:
        with (tmp_path / "slow.mmd").open("w") as slow:
            slow.write("flowchart LR\n  a[Half")
            slow.flush()
            write_files(tmp_path, {"quick.mmd": FLOW.format("Quick")})
            assert watch.next_result() == ("quick.mmd", "built")
            slow.write(" and whole] --> b\n")
        receipt = watch.next_receipt()
        assert (receipt["source"], receipt["status"], receipt["version"]) == ("slow.mmd", "built", 1)


def test_a_watched_folder_that_is_replaced_is_still_watched(tmp_path):
    write_files(tmp_path, {"src/a.mmd": FLOW.format("A")})
    with watching(tmp_path, "src", "--export", "none") as watch:
        watch.next_receipt()
        shutil.rmtree(tmp_path / "src")
        write_files(tmp_path, {"src/b.mmd": FLOW.format("B")})
        assert watch.next_result() == ("src/b.mmd", "built")
        save_by_rename(tmp_path / "src/b.mmd", FLOW.format("Again"))
        watch.until(lambda: "Again" in (tmp_path / "src/b.drawio").read_text())


def test_a_save_during_the_first_build_is_not_missed(tmp_path):
    write_files(tmp_path, {f"f{number:02}.mmd": FLOW.format("Old") for number in range(30)})
    with watching(tmp_path, "--jobs", "1", "--export", "svg", until_ready=False) as watch:
        assert watch.next_result() == ("f00.mmd", "built")
        save_by_rename(tmp_path / "f00.mmd", FLOW.format("New"))
        watch.until(lambda: "New" in (tmp_path / "f00.svg").read_text())


def test_ctrl_c_during_a_batch_in_workers_stops_cleanly(tmp_path):
    write_files(tmp_path, {f"f{number:03}.mmd": FLOW.format(number) for number in range(600)})
    with watching(tmp_path, "--jobs", "2", until_ready=False) as watch:
        watch.next_receipt()
        assert watch.stop(signal.SIGINT) == 0
    assert watch.log == ["stopped"]
    assert len(list(tmp_path.glob("*.drawio"))) < 600
    assert not list(tmp_path.rglob("*tmp"))


def test_a_broken_config_at_the_start_is_refused(tmp_path):
    write_files(tmp_path, {"watch_config.yaml": "them: dark\n"})
    run = drawd(tmp_path, "watch")
    assert run.returncode == 2
    assert "watch_config.yaml:1:1: error:" in run.stderr
