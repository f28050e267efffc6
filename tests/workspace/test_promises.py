"""The promises of docs/files.md."""

import base64
import html
import random
import re
import zlib
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pytest
from lxml import etree

from converter.options import CheckOptions, Options, Profile
from tests.support.folder import FLOW, HAND_DRAWN, QUICK, TWO_PAGES, codes

BROKEN = "flowchart TD\n  a[Alpha] --> b[Beta]\n  b --> c[Never closed\n"
EVERY_EXPORT = Options()
OUTPUTS = ["x.drawio", "x.svg", "x.png", "x.link.html"]


def linked_xml(link):
    return unquote(zlib.decompress(base64.b64decode(unquote(link.partition("#R")[2])), -15).decode())


def published(folder, receipt):
    """All that others get to see, with the links unpacked."""
    link = html.unescape(re.search(r'href="(.*?)"', folder.text("x.link.html"))[1])
    files = [output.path.read_bytes().decode("latin-1") for output in receipt.outputs]
    return "\n".join([*files, linked_xml(receipt.link), linked_xml(link)])


class TestAnErrorNeverCostsAGoodOutput:
    def test_a_broken_source_fails_on_every_run_and_touches_nothing(self, folder):
        folder.build("x.mmd", FLOW, options=EVERY_EXPORT)
        before = folder.state("x.mmd")
        receipts = [
            folder.build("x.mmd", BROKEN, options=EVERY_EXPORT, force=force) for force in (False, False, True)
        ]
        assert [receipt.status for receipt in receipts] == ["failed"] * 3
        assert folder.state("x.mmd") == before
        assert folder.build("x.mmd", FLOW, options=EVERY_EXPORT).status == "unchanged"

    def test_a_source_with_no_good_page_writes_nothing(self, folder):
        assert folder.build("x.mmd", BROKEN).status == "failed"
        assert folder.names() == ["x.mmd"]

    def test_a_failed_page_keeps_its_cells_stamp_and_picture_while_the_others_update(self, folder):
        folder.build("x.yaml", TWO_PAGES)
        page, picture = folder.pages("x.drawio")["Two"], folder.text("x.Two.svg")
        edited = TWO_PAGES.replace("a -> b", "a -> news").replace("edges: [c", "edgs: [c")
        assert [folder.build("x.yaml", edited).status for _ in range(2)] == ["failed"] * 2
        assert (folder.pages("x.drawio")["Two"], folder.text("x.Two.svg")) == (page, picture)
        assert "news" in folder.text("x.svg")

    def test_a_page_that_is_renamed_and_broken_at_once_is_kept(self, folder):
        folder.build("x.yaml", TWO_PAGES)
        before = folder.state("x.yaml")
        folder.build("x.yaml", TWO_PAGES.replace("Two:\n    edges", "Three:\n    edgs"))
        assert folder.state("x.yaml") == before

    def test_a_page_that_fails_its_checks_is_not_written(self, folder):
        strict = replace(QUICK, check=CheckOptions(Profile.STRICT))
        folder.build("x.mmd", FLOW, options=strict)
        before = folder.state("x.mmd")
        receipt = folder.build("x.mmd", FLOW + "  style a fill:#fff,color:#fff\n", options=strict)
        assert (receipt.status, codes(receipt)) == ("failed", ["check.contrast"])
        assert folder.state("x.mmd") == before

    def test_a_full_disk_leaves_every_file_whole(self, folder, monkeypatch):
        def run_out_of_space(path, content):
            path.write_bytes(content[:10])
            raise OSError(28, "No space left on device")

        folder.build("x.mmd", FLOW)
        before = folder.state("x.mmd")
        monkeypatch.setattr("converter.workspace.files.write_new", run_out_of_space)
        [found] = folder.build("x.mmd", FLOW + "  b --> c\n").diagnostics
        assert "x.drawio`: no space left" in found.message
        assert folder.state("x.mmd") == before


class TestNothingOfTheUsersIsLost:
    @pytest.mark.parametrize("name", [*OUTPUTS, "X.SVG"])
    def test_a_file_that_drawd_did_not_make_is_replaced_only_by_force_and_then_saved(self, folder, name):
        folder.write(name, HAND_DRAWN)
        receipt = folder.build("x.mmd", FLOW, options=EVERY_EXPORT)
        assert (receipt.status, codes(receipt)) == ("failed", ["output.in-the-way"])
        assert name in receipt.diagnostics[0].message
        assert (folder.names(), folder.text(name)) == (sorted([name, "x.mmd"]), HAND_DRAWN)
        receipt = folder.build("x.mmd", options=EVERY_EXPORT, force=True)
        assert (receipt.status, codes(receipt)) == ("built", ["output.taken-over"])
        assert HAND_DRAWN.encode() in folder.saved()

    @pytest.mark.parametrize("name", [name for name in OUTPUTS if name != "x.drawio"])
    def test_an_export_that_a_person_changed_is_saved_before_it_is_replaced(self, folder, name):
        folder.build("x.mmd", FLOW, options=EVERY_EXPORT)
        content = (folder / name).read_bytes()
        changed = content.replace(b"Alpha", b"Mine") if b"Alpha" in content else content + b"mine"
        folder.write(name, changed)
        receipt = folder.build("x.mmd", FLOW + "  b --> c\n", options=EVERY_EXPORT)
        assert (receipt.status, codes(receipt)) == ("built", ["output.edit-replaced"])
        assert Path(receipt.diagnostics[0].evidence["saved_as"]).read_bytes() == changed

    def test_an_edit_that_cannot_be_saved_is_not_replaced(self, folder):
        folder.write(".drawd", "a file where the history would go")
        assert codes(folder.build("x.mmd", FLOW)) == ["history.unwritable"]
        folder.edit("x.drawio", "Alpha", "Mine")
        assert folder.build("x.mmd", FLOW + "  b --> c\n").status == "failed"
        assert "Mine" in folder.text("x.drawio")

    def test_a_save_that_lands_during_a_build_is_merged(self, folder, monkeypatch):
        from converter.layout import page

        def lay_out_while_a_person_saves(*arguments):
            monkeypatch.undo()
            folder.edit("x.drawio", "Alpha", "Mine")
            page.lay_out(*arguments)

        folder.build("x.mmd", FLOW)
        monkeypatch.setattr(page, "lay_out", lay_out_while_a_person_saves)
        assert codes(folder.build("x.mmd", FLOW + "  b --> c\n")) == ["merge.drift"]
        assert "Mine" in folder.text("x.drawio") and '"n-c"' in folder.text("x.drawio")
        assert any(b"Mine" in content for content in folder.saved())

    def test_an_edited_copy_of_an_output_is_the_persons_own(self, folder):
        folder.build("x.mmd", FLOW)
        folder.write("y.drawio", folder.text("x.drawio").replace("Alpha", "Mine"))
        assert codes(folder.build("y.mmd", "flowchart TD\n  other\n")) == ["output.in-the-way"]

    def test_a_conflicted_file_is_named_with_its_line_and_left_alone(self, folder):
        folder.build("x.mmd", FLOW)
        folder.edit("x.drawio", "      <root>", "<<<<<<< HEAD\n=======\n>>>>>>> other\n<root>")
        before = folder.state()
        [found] = folder.build("x.mmd").diagnostics
        assert (found.code, found.evidence["line"], folder.state()) == ("drawio.conflict", 4, before)

    @pytest.mark.parametrize("other", ["x.csv", "X.CSV"])
    def test_two_sources_that_want_one_output_both_fail(self, folder, other):
        folder.write("x.mmd", FLOW)
        folder.write(other, "from,to\na,b\n")
        assert [codes(folder.build(name, force=True)) for name in ("x.mmd", other)] == [
            ["output.collision"]
        ] * 2
        assert len(folder.names()) == 2

    def test_deleting_a_source_deletes_nothing(self, folder):
        folder.build("x.b.mmd", FLOW)
        (folder / "x.b.mmd").unlink()
        before = folder.state()
        assert folder.build("x.b.mmd").status == "failed"
        assert folder.build("x.mmd", FLOW).status == "built"
        assert before.items() <= folder.state().items()

    @pytest.mark.parametrize("seed", range(5))
    def test_no_run_of_edits_and_builds_loses_a_persons_words(self, folder, seed):
        chance = random.Random(seed)
        folder.build("x.mmd", FLOW)
        words = []
        for step in range(15):
            if chance.random() < 0.5:
                folder.edit("x.mmd", "TD\n", chance.choice([f"TD\n  n{step}\n", f"TD\n  %% {step}\n"]))
            else:
                words.append(f"word{step}x")
                folder.edit(chance.choice(["x.drawio", "x.svg"]), "Alpha", f"Alpha {words[-1]}")
            if chance.random() < 0.6:
                assert folder.build("x.mmd", force=step % 4 == 0, relayout=step % 7 == 0).ok
                before = folder.state()
                assert (folder.build("x.mmd").status, folder.state()) == ("unchanged", before)
        on_disk = b"".join(content for content, *_ in folder.state().values())
        assert [word for word in words if word.encode() not in on_disk] == []


class TestNothingIsDroppedOrGuessedSilently:
    @pytest.mark.parametrize(
        ("name", "content", "line"),
        [
            ("x.mmd", BROKEN, 3),
            ("x.mmd", "flowchart TD\n  subgraph s\n  a --> b\n", 2),
            ("x.yaml", "nodes:\n  a: One\n  a: Two\n", 3),
            ("x.csv", 'from,to\na,b\nb,"c\n', 3),
            ("x.csv", "from,to\na,b\nb,Größe\n".encode("cp1252"), 3),
            ("x.drawio", HAND_DRAWN.replace('id="a"', 'id="1"'), 2),
        ],
    )
    def test_input_that_is_ambiguous_or_cut_short_is_refused_with_its_line(self, folder, name, content, line):
        receipt = folder.build(name, content)
        assert (receipt.status, [found.span.line for found in receipt.diagnostics]) == ("failed", [line])
        assert folder.names() == [name]

    def test_an_unchanged_build_repeats_the_warnings_of_checks_and_exports(self, folder):
        source = (
            "nodes:\n  a: {label: A, style: 'shape=no-such-shape'}\n"
            "  b: {label: B, style: 'fontColor=#ffffff;fillColor=#ffffff'}\n"
        )
        first, second = folder.build("x.yaml", source), folder.build("x.yaml")
        assert {code.partition(".")[0] for code in codes(first)} >= {"check", "export"}
        assert second == replace(first, status="unchanged")


class TestWhatIsNotDrawnIsNotPublished:
    @pytest.mark.parametrize(
        ("name", "content"),
        [
            ("x.mmd", FLOW + "  %% SECRET\n"),
            ("x.yaml", "# SECRET\nedges: [Alpha -> Beta]\n"),
            ("x.csv", "name,manager,salary\nAlpha,,SECRET\nBeta,Alpha,SECRET\n"),
            ("x.csv", "# ignore: salary\nname,salary\nAlpha,SECRET\n"),
        ],
    )
    def test_comments_and_undrawn_columns_reach_no_output(self, folder, name, content):
        everything = published(folder, folder.build(name, content, options=EVERY_EXPORT))
        assert "Alpha" in everything
        assert "SECRET" not in everything

    def test_exports_and_links_hold_neither_hidden_layers_nor_stamps_nor_the_diagram(self, folder):
        folder.build("x.mmd", FLOW)
        layer = '<mxCell id="h" value="SECRET" visible="0" parent="0"/>'
        note = '<mxCell id="s" value="SECRET" vertex="1" parent="h"><mxGeometry as="geometry"/></mxCell>'
        folder.edit("x.drawio", "</root>", f"{layer}{note}</root>")
        receipt = folder.build("x.mmd", options=EVERY_EXPORT)
        everything = published(folder, replace(receipt, outputs=receipt.outputs[1:]))
        assert [word for word in ("Alpha", "SECRET", "drawdBase") if word in everything] == ["Alpha"]
        assert all(b"mxfile" not in (folder / name).read_bytes() for name in ("x.svg", "x.png"))

    def test_the_history_stays_out_of_the_output_folder_and_out_of_git(self, folder, tmp_path):
        folder.build("a/x.mmd", FLOW, out=tmp_path / "site")
        files = {path.relative_to(tmp_path / "site").as_posix() for path in (tmp_path / "site").rglob("*")}
        assert files == {"a", "a/x.drawio", "a/x.svg", "a/x.link.html"}
        assert folder.text("a/.drawd/.gitignore") == "*\n"

    @pytest.mark.parametrize(("name", "code"), [("x.mmd", "source.outside"), ("x.svg", "output.not-a-file")])
    def test_a_link_out_of_the_folder_is_not_followed(self, folder, tmp_path, name, code):
        (tmp_path / "private").write_text(FLOW)
        (folder / name).symlink_to(tmp_path / "private")
        assert codes(folder.build("x.mmd", None if name == "x.mmd" else FLOW, force=True)) == [code]
        assert not (folder / "x.drawio").exists()


class TestLabelsStayText:
    LABEL = "<script>alert(1)</script> <img src=x onerror=alert(1)>"

    @pytest.mark.parametrize(
        ("name", "content"),
        [
            ("x.mmd", f'flowchart TD\n  a["{LABEL}"] --> b\n'),
            ("x.yaml", f"nodes:\n  a: '{LABEL}'\n"),
            ("x.csv", f"from,to\n{LABEL},b\n"),
            ("x.csv", f"# style: html=1;\nname\n{LABEL}\n"),
        ],
    )
    def test_markup_in_a_label_becomes_no_element(self, folder, name, content):
        assert folder.build(name, content).ok
        [page] = folder.pages("x.drawio").values()
        assert not re.search("<(script|img)", "".join(cell.value for cell in page.cells.values()))
        svg = etree.parse(folder / "x.svg")
        assert not svg.xpath("//*[local-name()='script' or local-name()='img' or @onerror]")
        assert "<script>" in "".join(svg.getroot().itertext())

    def test_a_script_link_reaches_no_output(self, folder):
        receipt = folder.build("x.mmd", FLOW + '  click a "javascript:alert(1)"\n')
        assert receipt.diagnostics
        assert "javascript" not in published(folder, receipt)

    def test_the_json_receipt_holds_no_control_character(self, folder):
        line = folder.build("x.yaml", 'nodes: {a: A}\nedges: ["a -> \\e[2J\\x9b"]\n').to_json()
        assert "[2J" in line
        assert line.isascii()
        assert line.isprintable()
