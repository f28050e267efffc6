"""Sources that were renamed or moved while drawd was not running."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from converter.workspace import sources
from converter.workspace.batch import build_all
from converter.workspace.job import Mode
from converter.workspace.scopes import Scopes
from converter.workspace.settings import Request
from tests.support.command import drawd, files_in, json_lines
from tests.support.folder import HAND_DRAWN, TWO_PAGES, codes
from tests.support.hands import in_editor, in_file

SHOP = "flowchart TD\n  a[Cart] --> b[Checkout] --> c[Payment] --> d[Receipt]\n"
GROWN = SHOP.replace("Receipt", "Invoice") + "  d --> e[Archive]\n"
PINK = "#ffccee"
ENDINGS = (".drawio", ".svg", ".link.html")
ADOPTED = ["output.adopted"]


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder.path)


def build(*paths, out=None, kinds=("svg", "link"), workers=1, **mode):
    """The receipts by source, as `drawd build` would give them."""
    request = Request(tuple(map(Path, paths)), out=out and Path(out), changes={"export.kinds": kinds})
    found = sources.find_sources(Scopes(request))
    jobs = [*found.jobs.values(), *(found.orphans.values() if mode.get("check_stale") else ())]
    receipts = build_all(jobs, Mode(**mode), workers)
    return {receipt.source.relative_to(Path.cwd()).as_posix(): receipt for receipt in receipts}


def tidied(folder, name, *paths, text=SHOP, out=None):
    """A built source with one hand edit, and so two versions."""
    folder.write(name, text)
    drawing = build(*paths, out=out)[name].outputs[0].path
    with in_file(folder, drawing) as hand:
        hand.style("n-b", "fillColor", PINK)
    assert build(*paths, out=out)[name].version == 2


def move(old, new):
    Path(new).parent.mkdir(parents=True, exist_ok=True)
    Path(old).rename(new)


def outputs(stem):
    return {stem + ending for ending in ENDINGS}


def reasons(folder, name):
    return [version.reason for version in folder.versions(name)]


def assert_settled(*paths, out=None):
    for mode in ({"check_stale": True, "write": False}, {}):
        receipts = build(*paths, out=out, **mode).values()
        assert {(each.status, *codes(each)) for each in receipts} == {("unchanged",)}


RENAMES = [
    ("a/x.mmd", "a/y.mmd"),
    ("a/x.mmd", "a/X.mmd"),
    ("a/x.mmd", "a/x.mermaid"),
    ("a/x.mmd", "a/x.v2.mmd"),
    ("a/x.v2.mmd", "a/x.mmd"),
    ("a/x.mmd", "b/x.mmd"),
    ("a/x.mmd", "x.mmd"),
    ("x.mmd", "b/c/y.mmd"),
]


@pytest.mark.parametrize("text", [SHOP, GROWN], ids=["same", "edited"])
@pytest.mark.parametrize("out", [None, "site"])
@pytest.mark.parametrize(("old", "new"), RENAMES)
def test_outputs_edits_and_history_go_along(folder, old, new, out, text):
    tidied(folder, old, out=out)
    move(old, new)
    folder.write(new, text)
    receipt = build(out=out)[new]
    stem = (f"{out}/" if out else "") + new.rpartition(".")[0]
    assert (receipt.status, codes(receipt), receipt.diagnostics[0].subject) == ("built", ADOPTED, old)
    assert files_in(folder.path) == {new, *outputs(stem)}
    assert PINK in folder.text(stem + ".drawio") and PINK in folder.text(stem + ".svg")
    assert f"title={Path(stem).name}#" in folder.text(stem + ".link.html")
    assert reasons(folder, new)[:2] == ["source", "hand-edit"]
    assert [path.name for path in folder.path.rglob("history/*")] == [Path(new).name]
    assert not list(folder.path.rglob("kept")) and not list(folder.path.rglob("*.drawd-*"))
    assert_settled(out=out)


@pytest.mark.parametrize("config", ["", "out: site\n", "folders: [a, b]\n"])
@pytest.mark.parametrize("new", ["a/y.mmd", "b/x.mmd"])
@pytest.mark.parametrize("is_clone", [False, True])
def test_naming_only_the_new_file_is_enough_even_in_a_fresh_clone(folder, config, new, is_clone):
    folder.write("b/other.mmd", "flowchart TD\n  p --> q\n")
    folder.write("a/another.mmd", "flowchart TD\n  r --> s\n")
    if config:
        folder.write("watch_config.yaml", config)
    tidied(folder, "a/x.mmd")
    if is_clone:
        shutil.rmtree("a/.drawd")
    move("a/x.mmd", new)
    [receipt] = build(new).values()
    assert codes(receipt) == ADOPTED
    assert PINK in receipt.outputs[0].path.read_text()
    assert_settled()


def test_the_command_says_what_was_adopted(folder):
    folder.write("x.yaml", TWO_PAGES)
    drawd(folder.path, "build")
    move("x.yaml", "y.yaml")
    [receipt] = json_lines(drawd(folder.path, "build", "y.yaml", "--json"))
    [note] = receipt["diagnostics"]
    taken = {*outputs("y"), "y.png", "y.Two.svg", "y.Two.png"}
    assert (note["code"], note["severity"], note["subject"]) == ("output.adopted", "note", "x.yaml")
    assert note["evidence"] | {"outputs": set(note["evidence"]["outputs"])} == {
        "matched_by": "source",
        "outputs": taken,
        "history": True,
    }
    assert files_in(folder.path) == {"y.yaml", *taken}
    assert drawd(folder.path, "build", "--check").returncode == 0


@pytest.mark.parametrize("new", ["b", "deep/a", "A"])
def test_a_moved_folder_takes_its_part_of_the_output_folder_along(folder, new):
    names = ["one.mmd", "two.mmd", "in/one.mmd", *(f"n{number}.mmd" for number in range(5))]
    for name in names:
        folder.write(f"a/{name}", SHOP)  # all the same, so that only their paths tell them apart
    build(out="site")
    for name in names:
        folder.edit(f"site/a/{name[:-4]}.drawio", "Cart", f"Cart of {name}")
    move("a", new)
    assert {codes(receipt)[0] for receipt in build(out="site", workers=2).values()} == set(ADOPTED)
    assert all(f"Cart of {name}" in folder.text(f"site/{new}/{name[:-4]}.drawio") for name in names)
    assert [path.name for path in (folder / "site").iterdir()] == [new.partition("/")[0]]


@pytest.mark.parametrize("new", ["a/y", "b/x", "b/y"])
@pytest.mark.parametrize("endings", [ENDINGS, ENDINGS[:1], ENDINGS[1:]], ids=["all", "drawing", "exports"])
def test_what_a_person_did_not_move_by_hand_follows(folder, new, endings):
    tidied(folder, "a/x.mmd")
    for ending in (".mmd", *endings):
        move(f"a/x{ending}", new + ending)
    folder.write(f"{new}.mmd", GROWN)
    assert codes(build()[f"{new}.mmd"]) == ADOPTED
    assert files_in(folder.path) == {f"{new}.mmd", *outputs(new)}
    assert PINK in folder.text(f"{new}.drawio")
    assert reasons(folder, f"{new}.mmd") == ["source", "hand-edit", "source"]


def test_a_hand_drawn_file_takes_its_exports_and_history_along(folder):
    folder.write("mine.drawio", HAND_DRAWN)
    build()
    move("mine.drawio", "sub/ours.drawio")
    assert codes(build()["sub/ours.drawio"]) == ADOPTED
    assert files_in(folder.path) == outputs("sub/ours")
    assert (folder.text("sub/ours.drawio"), len(folder.versions("sub/ours.drawio"))) == (HAND_DRAWN, 1)


def test_an_orphan_that_is_compressed_and_git_ignored_is_found(folder, editor):
    tidied(folder, "x.mmd")
    with in_editor(editor, folder, "x.drawio") as hand:
        hand.run("ui.fileNode.setAttribute('compressed', 'true')")
    assert "mxCell" not in folder.text("x.drawio")
    move("x.mmd", "y.mmd")
    assert list(build(write=False)) == ["y.mmd"]
    folder.write(".gitignore", "*.drawio\n")
    assert codes(build()["y.mmd"]) == ADOPTED
    assert PINK in folder.text("y.svg")


def test_hand_edits_do_not_hide_that_it_is_the_same_diagram(folder):
    tidied(folder, "x.mmd")
    with in_file(folder, "x.drawio") as hand:
        for number, node in enumerate("abcd"):
            hand.label(f"n-{node}", f"Mine {node}")
            hand.note(f"note-{node}", 400, 80 * number)
    move("x.mmd", "y.mmd")
    folder.write("y.mmd", SHOP + "  d --> e\n")
    assert build()["y.mmd"].diagnostics[0].evidence["matched_by"] == "diagram"


class TestNothingIsAdopted:
    @pytest.mark.parametrize("out", [None, "site"])
    @pytest.mark.parametrize("copy", ["x.bak.mmd", "x copy.mmd", "sub/x.mmd"])
    def test_from_a_source_that_still_exists(self, folder, copy, out):
        tidied(folder, "x.mmd", out=out)
        before = folder.state()
        folder.write(copy, SHOP)
        assert codes(build(out=out)[copy]) == []
        assert before.items() <= folder.state().items()

    @pytest.mark.parametrize(
        "other",
        [
            "flowchart TD\n  a[Plan] --> b[Code] --> c[Test] --> d[Ship]\n",
            "flowchart TD\n  a[Cart] --> b[Stock] --> c[Supplier] --> d[Receipt]\n",
            "flowchart TD\n  d[Receipt] --> a[Cart] & b[Checkout] & c[Payment]\n",
        ],
        ids=["same ids", "same ends", "same nodes"],
    )
    def test_from_another_diagram(self, folder, other):
        tidied(folder, "x.mmd")
        Path("x.mmd").unlink()
        folder.write("y.mmd", other)
        assert codes(build()["y.mmd"]) == []
        assert files_in(folder.path) == {"y.mmd", *outputs("x"), *outputs("y")}

    @pytest.mark.parametrize("text", [SHOP, GROWN], ids=["same", "edited"])
    @pytest.mark.parametrize("paths", [(), ("y.mmd",)])
    def test_if_two_new_sources_fit(self, folder, text, paths):
        tidied(folder, "x.mmd")
        Path("x.mmd").unlink()
        folder.write("y.mmd", text)
        folder.write("z.mmd", text)
        assert codes(build(*paths)["y.mmd"]) == ["output.ambiguous-rename"]
        assert PINK in folder.text("x.drawio") and PINK not in folder.text("y.drawio")

    @pytest.mark.parametrize("text", [SHOP, GROWN], ids=["same", "edited"])
    def test_if_two_orphans_fit_until_a_person_chooses(self, folder, text):
        folder.write("w.mmd", SHOP)
        tidied(folder, "x.mmd")
        Path("w.mmd").unlink()
        move("x.mmd", "y.mmd")
        folder.write("y.mmd", text)
        [doubt] = build()["y.mmd"].diagnostics
        assert (doubt.severity, doubt.evidence) == ("warning", {"drawings": ["w.drawio", "x.drawio"]})
        Path("x.drawio").replace("y.drawio")
        assert codes(build()["y.mmd"])[-1:] == ADOPTED
        assert PINK in folder.text("y.svg") and "hand-edit" in reasons(folder, "y.mmd")
        assert files_in(folder.path) == {"y.mmd", *outputs("w"), *outputs("y")}

    def test_by_a_source_whose_drawing_was_only_deleted(self, folder):
        folder.write("y.mmd", SHOP)
        tidied(folder, "x.mmd")
        Path("x.mmd").unlink()
        Path("y.drawio").unlink()
        assert codes(build()["y.mmd"]) == []

    @pytest.mark.parametrize("is_clone", [False, True])
    @pytest.mark.parametrize(
        ("paths", "out"),
        [((), None), (("src/in/x.mmd",), "site"), (("other",), "site"), (("other/y.mmd",), "site")],
    )
    def test_from_outputs_that_another_command_put_elsewhere(self, folder, paths, out, is_clone):
        tidied(folder, "src/in/x.mmd", "src", out="site")
        if is_clone:
            shutil.rmtree("src/in/.drawd")
        folder.write("other/y.mmd", SHOP)
        assert [codes(each) for each in build(*paths, out=out).values() if codes(each)] == []
        assert PINK in folder.text("site/in/x.drawio")

    def test_from_an_excluded_folder(self, folder):
        tidied(folder, "old/x.mmd")
        folder.write("watch_config.yaml", "exclude: [old]\n")
        move("old/x.mmd", "y.mmd")
        assert codes(build()["y.mmd"]) == []

    def test_by_a_source_that_fails_until_it_builds(self, folder):
        tidied(folder, "x.mmd")
        move("x.mmd", "y.mmd")
        for name, content in (("y.mmd", SHOP + "  e[open\n"), ("y.svg", "<svg/>"), ("y.csv", "from,to\na,b")):
            folder.write(name, content)
            before = folder.state()
            assert (build()["y.mmd"].status, folder.state()) == ("failed", before)
            Path(name).unlink()
            folder.write("y.mmd", SHOP)
        assert codes(build()["y.mmd"]) == ADOPTED


def test_checking_writes_nothing_and_sees_the_hand_edits(folder):
    tidied(folder, "x.mmd")
    folder.edit("x.drawio", "Cart", "Basket")
    move("x.mmd", "y.mmd")
    before = (folder.state(), sorted(folder.path.rglob("*")))
    stale, checked = (drawd(folder.path, *words, "--json") for words in (("build", "--check"), ("check",)))
    assert [receipt["status"] for receipt in json_lines(stale)] == ["stale", "stale"]
    assert [found["code"] for found in json_lines(checked)[0]["diagnostics"]] == ["merge.drift"]
    assert (folder.state(), sorted(folder.path.rglob("*"))) == before


def test_an_edited_export_is_still_known_as_edited_and_a_persons_files_stay(folder):
    tidied(folder, "x.mmd")
    folder.write("x.copy.svg", folder.text("x.svg"))
    folder.write("x.png", "a photo")
    folder.edit("x.svg", "Cart", "Retouched")
    move("x.mmd", "y.mmd")
    assert codes(build()["y.mmd"]) == [*ADOPTED, "output.edit-replaced"]
    assert any(b"Retouched" in content for content in folder.saved())
    assert files_in(folder.path) == {"y.mmd", "x.copy.svg", "x.png", *outputs("y")}


def test_the_history_that_the_new_name_had_before_stays(folder):
    folder.write("y.mmd", "flowchart TD\n  earlier\n")
    tidied(folder, "x.mmd")
    for name in outputs("y"):
        Path(name).unlink()
    Path("x.mmd").replace("y.mmd")
    assert codes(build()["y.mmd"]) == ADOPTED
    assert reasons(folder, "y.mmd")[:3] == ["source", "source", "hand-edit"]


def test_a_build_without_a_new_source_does_not_look_for_renames(folder, monkeypatch):
    folder.write("gone.mmd", SHOP)
    tidied(folder, "x.mmd")
    Path("gone.mmd").unlink()
    monkeypatch.setattr("converter.workspace.renames.find_adoptions", None)
    folder.write("x.mmd", GROWN)
    assert [build(*paths)["x.mmd"].status for paths in ((), ("x.mmd",))] == ["built", "unchanged"]


def test_a_working_folder_that_is_too_large_is_not_searched_to_its_end(folder, monkeypatch):
    monkeypatch.setattr(sources, "_MAX_UNASKED_ENTRIES", 20)
    for number in range(30):
        folder.write(f"bulk/{number}.txt", "")
    tidied(folder, "near/x.mmd")
    tidied(folder, "far/x.mmd", text=GROWN)
    move("near/x.mmd", "near/y.mmd")
    move("far/x.mmd", "near/z.mmd")
    receipts = build("near/y.mmd", "near/z.mmd")
    assert [codes(receipt) for receipt in receipts.values()] == [ADOPTED, []]


# Builds one copy of a folder after another, and dies one change to the disk later each time.
_CRASHING = """
import itertools, os, shutil, sys
import converter.merge.page, converter.merge.drift, converter.cli.building
import converter.workspace.batch, converter.workspace.renames, converter.workspace.likeness
from converter.cli import main
from converter.daemon.warming import warm_up

warm_up()
for step in itertools.count():
    shutil.copytree(sys.argv[1], str(step))
    if not os.fork():
        os.chdir(str(step))
        changes = itertools.count()
        events = {"os.rename", "os.remove", "os.link", "os.rmdir", "os.chmod", "os.mkdir"}
        sys.addaudithook(lambda event, _: event in events and next(changes) == step and os._exit(9))
        main(["build", "--export", "svg,link", *sys.argv[2:]])
    if os.waitstatus_to_exitcode(os.wait()[1]) != 9:
        break
"""


@pytest.mark.skipif(sys.platform == "win32", reason="forks")
@pytest.mark.parametrize(
    ("new", "last", "out"),
    [("b/y", "b/y", None), ("a/X", "a/X", "site"), ("b/y", "z", "site")],
)
def test_a_crash_at_any_step_heals_on_the_next_build(folder, tmp_path, monkeypatch, new, last, out):
    """Also if the source is renamed once more before that."""
    tidied(folder, "a/x.mmd", out=out)
    move("a/x.mmd", f"{new}.mmd")
    folder.write(f"{new}.mmd", GROWN)
    (crashes := tmp_path / "crashes").mkdir()
    command = [sys.executable, "-c", _CRASHING, folder.path, *(["--out", out] if out else [])]
    subprocess.run(command, cwd=crashes, check=True, capture_output=True)
    assert len(list(crashes.iterdir())) > 20
    stem = f"{out}/{last}" if out else last
    for crashed in map(type(folder), crashes.iterdir()):
        monkeypatch.chdir(crashed.path)
        move(f"{new}.mmd", f"{last}.mmd")
        assert set(codes(build(out=out)[f"{last}.mmd"])) <= set(ADOPTED), crashed
        assert files_in(crashed.path) == {f"{last}.mmd", *outputs(stem)}, crashed
        assert PINK in crashed.text(f"{stem}.svg") and "Archive" in crashed.text(f"{stem}.svg")
        assert reasons(crashed, f"{last}.mmd")[:2] == ["source", "hand-edit"], crashed
        assert [path.name for path in crashed.path.rglob("history/*")] == [Path(f"{last}.mmd").name], crashed
        assert not list(crashed.path.rglob("*.drawd-*"))
        assert_settled(out=out)


def test_a_rename_is_followed_although_other_files_never_stop_moving(folder, monkeypatch):
    tidied(folder, "a/x.mmd")
    move("a/x.mmd", "y.mmd")
    monkeypatch.setattr("converter.workspace.orphans.Remains.still_holds", lambda _: False)
    assert codes(build()["y.mmd"]) == ADOPTED
    assert PINK in folder.text("y.svg")
