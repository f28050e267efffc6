"""A real `drawd watch` beside the real editor, and beside a person who renames things."""

import random
import signal
import sys
import time
from hashlib import sha256

import pytest

from tests.support.command import drawd, files_in, watching
from tests.support.hands import EditorHand

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")

SHOP = "flowchart TD\n  a[Cart] --> b[Checkout] --> c[Payment]\n"
PINK, MINT = "#ffccee", "#ccffee"
QUICK = ("--export", "svg,link")


def in_place(path, text):
    path.write_text(text)


def by_rename(path, text):
    path.with_name(".saving").write_text(text)
    path.with_name(".saving").replace(path)


def with_backup(path, text):
    backup = path.rename(path.with_name(path.name + "~"))
    path.write_text(text)
    backup.unlink()


def codes(receipt):
    return [found["code"] for found in receipt["diagnostics"]]


def reasons(folder, name):
    return [version.reason for version in folder.versions(name)]


def assert_quiet(watch, folder):
    """Events come in order, so any build that is still to come would come before this one."""
    folder.write("last.mmd", "flowchart TD\n  last\n")
    assert watch.next_result() == ("last.mmd", "built")


@pytest.mark.parametrize("place", ["", "site/"])
def test_a_save_in_the_editor_is_followed_and_left_as_it_is(editor, folder, place):
    folder.write("x.mmd", SHOP)
    drawing = folder / f"{place}x.drawio"
    with watching(folder.path, *(("--out", place) if place else ())) as watch:
        last = watch.next_receipt()
        editor.load(drawing.read_text())
        hand = EditorHand(editor)
        for number, save in enumerate([in_place, by_rename, with_backup, in_place, by_rename]):
            if is_compressed := number >= 3:
                hand.run("ui.fileNode.setAttribute('compressed', 'true')")
            hand.note(f"Note{number}", 400, 60 * number)
            text = editor.save()
            assert ("mxCell" not in text) == is_compressed
            save(drawing, text)
            saved = folder.state()[drawing]
            receipt = watch.next_receipt()
            assert (receipt["status"], receipt["version"], codes(receipt)) == ("built", number + 2, [])
            assert folder.state()[drawing] == saved
            assert folder.versions("x.mmd")[-1].path.read_text() == text
            assert f"Note{number}" in folder.text(f"{place}x.svg")
            assert receipt["link"].partition("#")[2] in folder.text(f"{place}x.link.html")
            assert len(receipt["outputs"]) == 4
            for output in receipt["outputs"]:
                assert output not in last["outputs"]
                assert output["sha256"] == sha256((folder / output["path"]).read_bytes()).hexdigest()
            last = receipt
        by_rename(drawing, editor.save() + "\n")  # no edit
        assert_quiet(watch, folder)
    assert reasons(folder, "x.mmd") == ["source", *["hand-edit"] * 5]


@pytest.mark.parametrize("save", [in_place, by_rename])
def test_a_save_from_an_older_buffer_is_merged_at_once(editor, folder, save):
    folder.write("x.mmd", SHOP)
    with watching(folder.path, *QUICK) as watch:
        watch.next_receipt()
        editor.load(folder.text("x.drawio"))
        hand = EditorHand(editor)
        save(folder / "x.mmd", SHOP.replace("Cart", "Basket") + "  c --> d[Receipt]\n")
        watch.next_receipt()

        colours = []
        for node, colour in (("n-b", None), ("n-b", PINK), ("n-c", MINT)):  # the editor never reloads
            if colour:
                hand.style(node, "fillColor", colour)
                colours.append(colour)
            text = editor.save()
            assert "Receipt" not in text
            save(folder / "x.drawio", text)
            receipt = watch.next_receipt()
            assert (receipt["status"], codes(receipt)) == ("built", [])
            for name in ("x.drawio", "x.svg"):
                assert all(word in folder.text(name) for word in ("Basket", "Receipt", *colours))
        assert_quiet(watch, folder)
    assert drawd(folder.path, "build", "--check", *QUICK).returncode == 0


def test_a_save_in_the_editor_is_a_version_even_while_the_source_is_broken(folder):
    folder.write("x.mmd", SHOP)
    with watching(folder.path, *QUICK) as watch:
        folder.write("x.mmd", SHOP + "  d[open\n")
        assert [watch.next_result()[1] for _ in range(2)] == ["built", "failed"]
        folder.edit("x.drawio", "Cart", "Mine")
        watch.until(lambda: reasons(folder, "x.mmd") == ["source", "hand-edit"])


@pytest.mark.parametrize("save", [in_place, by_rename])
def test_saves_that_land_during_rebuilds_are_all_merged(editor, folder, save):
    folder.write("x.mmd", SHOP)
    chance = random.Random(4)
    with watching(folder.path, *QUICK) as watch:
        watch.next_receipt()
        editor.load(folder.text("x.drawio"))
        for number in range(15):
            EditorHand(editor).note(f"Note{number}x", 400, 60 * number)
            text = editor.save()
            by_rename(folder / "x.mmd", SHOP + f"  c --> d[Step{number}x]\n")
            time.sleep(chance.uniform(0, 0.02))  # somewhere in the rebuild
            save(folder / "x.drawio", text)
            words = (f"Note{number}x", f"Step{number}x")
            for name in ("x.drawio", "x.svg"):
                watch.until(lambda name=name, words=words: all(word in folder.text(name) for word in words))
    assert {receipt["status"] for receipt in watch.receipts} <= {"built", "unchanged"}


@pytest.mark.parametrize(
    ("place", "how"),
    [("", ()), ("site/", ("--out", "site")), ("", ("--poll",))],
    ids=["beside", "out", "poll"],
)
def test_renames_and_moves_take_everything_along(folder, place, how):
    folder.write("a/x.mmd", SHOP)
    (folder / "b").mkdir()
    with watching(folder.path, *how) as watch:
        watch.next_receipt()
        folder.edit(f"{place}a/x.drawio", "Cart", "Mine")
        watch.until(lambda: watch.receipts[-1]["version"] == 2)
        steps = [("a/x.mmd", "a/y.mmd"), ("a/y.mmd", "a/Y.mermaid"), ("a/Y.mermaid", "b/z.mmd"), ("b", "c")]
        for old, new in steps:
            (folder / old).rename(folder / new)
            source = "c/z.mmd" if new == "c" else new
            watch.until(lambda source=source: watch.receipts[-1]["source"] == source)
            stem = place + source.rpartition(".")[0]
            assert codes(watch.receipts[-1]) == [
                *["output.adopted"] * bool(place or new != "c"),
                "merge.drift",
            ]
            assert files_in(folder.path) == {
                source,
                *(stem + end for end in (".drawio", ".svg", ".png", ".link.html")),
            }
            assert "Mine" in folder.text(f"{stem}.svg")
            assert reasons(folder, source)[:2] == ["source", "hand-edit"]
        assert watch.stop() == 0
    assert watch.log[1:] == ["stopped"]
    assert drawd(folder.path, "build", "--check", *(how if place else ())).returncode == 0


def test_a_backup_that_an_editor_makes_by_renaming_takes_nothing(folder):
    folder.write("x.mmd", SHOP)
    with watching(folder.path, *QUICK) as watch:
        watch.next_receipt()
        folder.edit("x.drawio", "Cart", "Mine")
        watch.next_receipt()
        (folder / "x.mmd").rename(folder / "x.old.mmd")
        time.sleep(0.03)  # far longer than drawd takes to answer a finished save
        folder.write("x.mmd", SHOP + "  c --> d\n")
        assert {watch.next_result() for _ in range(2)} == {("x.mmd", "built"), ("x.old.mmd", "built")}
    assert "Mine" in folder.text("x.drawio") and "Mine" not in folder.text("x.old.drawio")


def test_a_folder_that_is_moved_into_a_new_one_is_still_watched(folder):
    folder.write("a/x.mmd", SHOP)
    with watching(folder.path, "--out", "site", *QUICK) as watch:
        watch.next_receipt()
        watch.process.send_signal(signal.SIGSTOP)  # so that it hears of both at once
        (folder / "new").mkdir()
        (folder / "a").rename(folder / "new/a")
        watch.process.send_signal(signal.SIGCONT)
        assert codes(watch.next_receipt()) == ["output.adopted"]
        assert_quiet(watch, folder)
        folder.write("new/a/x.mmd", SHOP + "  c --> d\n")
        assert watch.next_result() == ("new/a/x.mmd", "built")
        assert watch.stop() == 0
    assert watch.log[1:] == ["stopped"]


@pytest.mark.parametrize("place", ["", "site/"])
def test_a_save_under_the_name_from_before_a_rename_is_told_with_advice_that_works(folder, place):
    folder.write("x.mmd", SHOP)
    with watching(folder.path, *QUICK, *(("--out", place) if place else ())) as watch:
        watch.next_receipt()
        buffer = folder.text(f"{place}x.drawio").replace("fillColor=#edf3fe", f"fillColor={PINK}", 1)
        for old, new in ("xy", "yz"):
            (folder / f"{old}.mmd").rename(folder / f"{new}.mmd")
            assert codes(watch.next_receipt()) == ["output.adopted"]
        folder.write(f"{place}x.drawio", buffer)
        [found] = watch.next_receipt()["diagnostics"]
        assert found["code"] == "output.former-name"
        assert f"move `{place}x.drawio` over `{place}z.drawio`" in found["fixes"][0]
        (folder / f"{place}x.drawio").replace(folder / f"{place}z.drawio")
        receipt = watch.next_receipt()
        assert (receipt["status"], codes(receipt)) == ("built", [])
        assert PINK in folder.text(f"{place}z.svg")
