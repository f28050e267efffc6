import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from converter.workspace.history import Entry, History, Reason
from tests.support.folder import FLOW, codes


def test_each_real_change_is_a_version_with_its_source(folder):
    sources = [FLOW, FLOW, FLOW + "%% a comment\n", FLOW + "  c\n", FLOW + "  c[open\n", FLOW]
    receipts = [folder.build("x.mmd", source) for source in sources]
    assert [receipt.version for receipt in receipts] == [1, 1, 1, 2, None, 3]
    versions = folder.versions("x.mmd")
    assert [version.path.with_name("x.mmd").read_text() for version in versions] == [FLOW, sources[3], FLOW]
    assert versions[-1].path.read_text() == folder.text("x.drawio")
    assert (versions[0].reason, versions[0].label) == ("source", None)
    assert datetime.fromisoformat(versions[0].time).tzinfo


def test_a_hand_edit_that_is_replaced_is_saved_with_the_source_it_was_made_from(folder):
    folder.build("x.mmd", FLOW)
    folder.edit("x.drawio", "Alpha", "Mine")
    receipt = folder.build("x.mmd", FLOW.replace("Alpha", "Theirs"))
    _, edit, _ = folder.versions("x.mmd")
    assert (edit.reason, edit.version, receipt.version) == (
        "hand-edit",
        receipt.diagnostics[0].evidence["version"],
        3,
    )
    assert edit.path.with_name("x.mmd").read_text() == FLOW


def test_a_version_is_as_private_as_its_source(folder):
    folder.write("x.mmd", FLOW)
    (folder / "x.mmd").chmod(0o600)
    folder.build("x.mmd")
    assert folder.versions("x.mmd")[0].path.with_name("x.mmd").stat().st_mode & 0o777 == 0o600


def test_asking_for_versions_creates_nothing(folder):
    assert (folder.versions("x.mmd"), folder.names()) == ([], [])


def test_a_damaged_version_is_passed_over_and_keeps_its_number(folder):
    folder.build("x.mmd", FLOW)
    folder.write(".drawd/history/x.mmd/000001/.version.json", "{")
    assert folder.build("x.mmd").version == 2
    assert [version.version for version in folder.versions("x.mmd")] == [2]


def test_a_newer_history_is_not_touched(folder):
    folder.write(".drawd/format", "2\n")
    assert codes(folder.build("x.mmd", FLOW)) == ["history.newer-format"]
    assert folder.saved() == [b"2\n"]


def test_nothing_is_written_through_a_linked_history(folder, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (folder / ".drawd").symlink_to(tmp_path / "elsewhere")
    assert codes(folder.build("x.mmd", FLOW)) == ["history.unwritable"]
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_writers_at_once_neither_lose_nor_repeat_a_version(folder):
    folder.write("x.mmd", FLOW)
    together = threading.Barrier(6)

    def record(content):
        together.wait()
        return History(folder / "x.mmd").record(Entry(Reason.SOURCE, content.encode(), content, "", None))

    with ThreadPoolExecutor(6) as pool:
        for _ in range(10):
            assert {version.version for version in pool.map(record, "aaaaaa")} == {1}
            assert [version.path.read_text() for version in pool.map(record, "bcdefg")] == list("bcdefg")
            assert len(list((folder / ".drawd/history/x.mmd").iterdir())) == 7
            shutil.rmtree(folder / ".drawd")
