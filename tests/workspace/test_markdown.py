"""Markdown files in a real folder: docs/markdown.md."""

import random
import sys
from pathlib import Path

import pytest

from formats.drawio.link import editor_link
from formats.drawio.read import read_document
from tests.support.command import drawd, files_in, json_lines, watching
from tests.support.folder import FLOW, HAND_DRAWN, codes
from tests.support.hands import in_editor, in_file

PINK = "#ffccee"
EDITOR = "https://app.diagrams.net/"
MARKDOWN = ("--include", "*.md", "--export", "svg")


def fence(*words, title=None):
    """All use the same ids, as real ones do."""
    links = "".join(f"  a{n} --> a{n + 1}[{word}]\n" for n, word in enumerate(words))
    front = f"---\ntitle: {title}\n---\n" if title else ""
    return f"```mermaid\n{front}flowchart TD\n{links}```\n"


CART, MAIL, STOCK = (
    fence("Cart", "Pay", "Ship"),
    fence("Draft", "Send", "Read"),
    fence("Count", "Order", "Fill"),
)
GUIDE = f"# Shop\n\nSecretive prose.\n\n{CART}\n# Mail\n\n{MAIL}"


def pictures(folder):
    """The first label in each, by the page's part of its name."""
    texts = {path.name.split(".")[1]: path.read_text() for path in folder.path.glob("*.svg")}
    return {name: next(w for w in ("Cart", "Draft", "Count") if w in text) for name, text in texts.items()}


def painted(folder, name="x.drawio"):
    """The names of the pages with the hand edit, and the label of the cell that has it."""
    cells = {key: page.cells["n-a1"] for key, page in folder.pages(name).items()}
    return {key: cell.value for key, cell in cells.items() if cell.style.get("fillColor") == PINK}


def paint(folder):
    with in_file(folder, "x.drawio") as hand:
        hand.style("n-a1", "fillColor", PINK)


def assert_settled(folder):
    before = folder.state()
    assert [folder.build("x.md", **mode).status for mode in ({}, {"check_stale": True})] == ["unchanged"] * 2
    assert folder.state() == before


def test_each_fence_is_a_page_with_named_pictures(folder):
    assert folder.build("x.md", GUIDE).diagnostics == ()
    assert list(folder.pages("x.drawio")) == ["Shop", "Mail"]
    assert files_in(folder.path) == {"x.md", "x.drawio", "x.link.html", "x.Shop.svg", "x.Mail.svg"}
    assert not any("Secretive" in folder.text(name) for name in files_in(folder.path) - {"x.md"})


def test_editing_prose_writes_nothing(folder):
    folder.build("x.md", GUIDE)
    folder.write(
        "x.md", f"# New top\n\nMore.\n\n{GUIDE}\n# End\n".replace("Secretive", "Other").replace("\n", "\r\n")
    )
    assert_settled(folder)
    assert len(folder.versions("x.md")) == 1


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        (f"# Shop\n{STOCK}{CART}{MAIL}", "Shop", {"Shop": "Cart", "Shop-2": "Draft", "Shop-3": "Count"}),
        (f"# Shop\n{MAIL}{CART}", "Shop", {"Shop": "Cart", "Shop-2": "Draft"}),
        (f"# Shop\n{CART}", "Shop", {"Shop": "Cart"}),
        (f"# Store\n{CART}{MAIL}", "Store", {"Shop": "Cart", "Shop-2": "Draft"}),
        (f"# Shop\n{MAIL}# Sale\n{CART}", "Sale", {"Shop": "Cart", "Shop-2": "Draft"}),
        (
            f"# Shop\n{STOCK}{fence('Draft', 'Send')}{fence('Cart', 'Pay', 'Post', 'Rate')}",
            "Shop",
            {"Shop": "Cart", "Shop-2": "Draft", "Shop-3": "Count"},
        ),
        (
            f"# Shop\n{STOCK}{MAIL}# Sale\n{fence('Cart', 'Pay', 'Ship', 'Rate')}",
            "Sale",
            {"Shop": "Cart", "Shop-2": "Draft", "Shop-3": "Count"},
        ),
        (
            f"# Shop\n{fence('Cart', 'Pay', 'Ship', title='Till')}{MAIL}",
            "Till",
            {"Till": "Cart", "Shop-2": "Draft"},
        ),
    ],
    ids=[
        "added",
        "swapped",
        "removed",
        "reworded",
        "moved",
        "added and edited",
        "moved and edited",
        "titled",
    ],
)
def test_a_page_keeps_its_pictures_and_hand_edits(folder, text, name, expected):
    folder.build("x.md", f"# Shop\n{CART}{MAIL}")
    paint(folder)
    folder.write("x.md", text)
    assert folder.build("x.md", check_stale=True).status == "stale"
    assert folder.build("x.md").status == "built"
    assert (pictures(folder), painted(folder)) == (expected, {name: "Cart"})
    assert_settled(folder)


def test_an_edit_in_the_real_editor_follows_its_fence(editor, folder):
    folder.build("x.md", GUIDE)
    with in_editor(editor, folder, "x.drawio") as hand:
        hand.style("n-a1", "fillColor", PINK)
    folder.build("x.md", f"# Mail\n{MAIL}# Store\n{STOCK}{CART}")
    assert (pictures(folder)["Shop"], list(painted(folder).values())) == ("Cart", ["Cart"])


def test_pictures_stay_through_any_shuffle(folder):
    chance = random.Random(3)
    folder.build("x.md", f"{CART}# drawio\n{MAIL}{STOCK}")
    paint(folder)
    first = pictures(folder)
    for _ in range(12):
        headings = chance.sample(["# A/B\n", "# a b\n", "# A/B\n", "# !\n"], chance.randrange(4))
        blocks = [CART, MAIL, STOCK, *headings]
        assert folder.build("x.md", "".join(chance.sample(blocks, len(blocks)))).ok
        assert (pictures(folder), list(painted(folder).values())) == (first, ["Cart"])
        assert len(folder.pages("x.drawio")) == 3
        assert_settled(folder)


@pytest.mark.parametrize("broken", [CART.replace("[Pay]", "[Pay"), "```mermaid\nzenuml\n```\n"])
def test_a_broken_fence_keeps_its_page_and_lets_the_others_update(folder, broken):
    folder.build("x.md", GUIDE)
    paint(folder)
    folder.build("x.md")
    picture = folder.text("x.Shop.svg")
    receipt = folder.build("x.md", GUIDE.replace(CART, broken).replace("Send", "Post"))
    assert (receipt.status, receipt.diagnostics[0].span.line in (6, 8)) == ("failed", True)
    assert (folder.text("x.Shop.svg"), painted(folder)) == (picture, {"Shop": "Cart"})
    assert "Post" in folder.text("x.Mail.svg")
    assert sorted(pictures(folder)) == sorted(folder.pages("x.drawio")) == ["Mail", "Shop"]
    assert folder.build("x.md").status == "failed"
    assert folder.build("x.md", GUIDE).status == "built"
    assert painted(folder) == {"Shop": "Cart"}


def test_a_fence_that_runs_into_the_next_costs_neither_its_page(folder):
    folder.build("x.md", f"{GUIDE}# Stock\n{STOCK}")
    [found] = folder.build("x.md", f"{GUIDE}# Stock\n{STOCK}".replace("```\n", "", 1)).diagnostics
    assert (found.code, found.span) == ("markdown.unclosed", (5, 1))
    assert sorted(pictures(folder)) == sorted(folder.pages("x.drawio")) == ["Mail", "Shop", "Stock"]


def test_a_page_that_was_deleted_by_hand_stays_away(folder):
    folder.build("x.md", f"# Shop\n{CART}{MAIL}")
    with in_file(folder, "x.drawio") as hand:
        del hand.document.pages[0]
    assert "merge.drift" in codes(folder.build("x.md"))
    assert pictures(folder) == {"Shop-2": "Draft"}
    assert_settled(folder)


class TestScanning:
    def test_one_hint_counts_the_files_with_fences_that_were_left(self, folder):
        for name, text in {"a.md": GUIDE, "b/B.MD": GUIDE, "README.md": "# Prose\n", "c.mmd": FLOW}.items():
            folder.write(name, text)
        run = drawd(folder.path, "build", "--json", "--export", "none")
        assert [each["source"] for each in json_lines(run)] == ["c.mmd"]
        assert (run.stderr.count("hint"), "2 Markdown files" in run.stderr) == (1, True)
        run = drawd(folder.path, "build", "--json", *MARKDOWN)
        statuses = {each["source"]: each["status"] for each in json_lines(run)}
        assert statuses == {"README.md": "skipped", "a.md": "built", "b/B.MD": "built", "c.mmd": "built"}
        assert "hint" not in run.stderr
        assert drawd(folder.path, "build", "--check", "--export", "none").returncode == 0

    @pytest.mark.parametrize(
        ("sibling", "text", "rules"),
        [
            ("x.md", GUIDE, {}),
            ("x.csv", "from,to\na,b\n", {"watch_config.yaml": "exclude: [x.csv]"}),
            ("x.csv", "from,to\na,b\n", {"watch_config.yaml": "include: ['*.mmd']"}),
            ("x.csv", "from,to\na,b\n", {".gitignore": "*.csv"}),
        ],
    )
    def test_a_file_that_is_not_taken_claims_nothing(self, folder, sibling, text, rules):
        for name, content in {sibling: text, "x.mmd": FLOW, **rules}.items():
            folder.write(name, content)
        for paths in ((), ("x.mmd",), ("x.drawio",)):
            [receipt] = json_lines(drawd(folder.path, "build", "--json", "--export", "none", *paths))
            assert (receipt["source"], receipt["diagnostics"]) == ("x.mmd", [])
        assert "output.collision" in drawd(folder.path, "build", sibling).stdout

    def test_prose_hides_neither_a_drawing_nor_an_orphan_of_its_name(self, folder):
        folder.build("x.mmd", FLOW)
        (folder / "x.mmd").unlink()
        for name, text in {"x.md": GUIDE, "y.md": GUIDE, "y.drawio": HAND_DRAWN}.items():
            folder.write(name, text)
        assert [each["source"] for each in json_lines(drawd(folder.path, "build", "--json"))] == ["y.drawio"]
        assert "`drawd clean" in drawd(folder.path, "build", "--check").stdout
        assert [each["source"] for each in json_lines(drawd(folder.path, "clean", "--json"))] == ["x.mmd"]

    def test_taking_over_from_a_file_that_was_built_by_name_is_said(self, folder):
        folder.build("x.md", GUIDE)
        assert "output.taken-over" in codes(folder.build("x.mmd", FLOW))


class TestCommands:
    def test_restore_puts_back_only_the_fences_and_can_be_undone(self, folder):
        folder.build("x.md", GUIDE)
        later = GUIDE.replace("Secretive", "Nüw").replace("\n", "\r\n")
        folder.build("x.md", later.replace("Pay", "Owe"))
        assert drawd(folder.path, "restore", "x.md", "1", "--export", "svg,link").returncode == 0
        assert (folder.text("x.md"), "Pay" in folder.text("x.Shop.svg")) == (later, True)
        assert_settled(folder)
        drawd(folder.path, "restore", "x.md", "2", "--export", "svg,link")
        assert folder.text("x.md") == later.replace("Pay", "Owe")

    def test_restore_refuses_to_drop_prose(self, folder):
        folder.build("x.md", GUIDE)
        folder.write("x.md", text := "```mermaid\ngraph TD\nA new thought.\n")
        assert "restore.prose" in drawd(folder.path, "restore", "x.md", "1").stderr
        assert folder.text("x.md") == text

    def test_rename_link_diff_and_clean(self, folder):
        folder.build("x.md", GUIDE)
        paint(folder)
        folder.build("x.md", GUIDE.replace("# Shop", "# Store"))
        (folder / "x.md").rename(folder / "y.md")
        drawd(folder.path, "build", "--include", "*.md", "--export", "svg,link")
        outputs = {"y.drawio", "y.link.html", "y.Shop.svg", "y.Mail.svg"}
        assert (files_in(folder.path), painted(folder, "y.drawio")) == ({"y.md", *outputs}, {"Store": "Cart"})
        document = read_document((folder / "y.drawio").read_bytes()).document
        assert drawd(folder.path, "link", "y.md").stdout.strip() == editor_link(document, "y", editor=EDITOR)
        folder.edit("y.md", "Send", "Post")
        assert "Post" in drawd(folder.path, "diff", "y.md").stdout
        assert drawd(folder.path, "clean", "--json").stdout == ""
        (folder / "y.md").unlink()
        [orphan] = json_lines(drawd(folder.path, "clean", "--json", "--remove"))
        assert (set(orphan["outputs"]), files_in(folder.path)) == (outputs, set())

    @pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
    def test_watch_follows_fences_and_renames(self, folder):
        folder.write("x.md", GUIDE)
        with watching(folder.path, "--include", "*.md") as watch:
            assert watch.next_result() == ("x.md", "built")
            folder.edit("x.md", "Secretive", "Other")
            assert watch.next_result() == ("x.md", "unchanged")
            folder.edit("x.md", MAIL, STOCK + MAIL)
            assert watch.next_result() == ("x.md", "built")
            (folder / "x.md").rename(folder / "y.md")
            assert watch.next_result() == ("y.md", "built")
        assert pictures(folder) == {"Shop": "Cart", "Mail": "Draft", "Mail-2": "Count"}
        assert {path.name for path in folder.path.glob("*.png")} == {f"y.{n}.png" for n in pictures(folder)}

    def test_the_sample_builds_under_the_strict_profile(self, folder):
        folder.write("x.md", (Path(__file__).parents[2] / "samples/library_loans.md").read_bytes())
        [receipt] = json_lines(drawd(folder.path, "build", "x.md", "--json", "--profile", "strict"))
        assert (receipt["status"], receipt["diagnostics"]) == ("built", [])
