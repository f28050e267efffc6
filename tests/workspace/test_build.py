import json
import os
import shutil
from dataclasses import replace
from hashlib import sha256

import pytest

from converter.options import DrawOptions, ExportOptions, LinkOptions, Options
from converter.workspace import files
from converter.workspace.names import legal_name, picture_stems
from formats.limits import DEFAULT_LIMITS
from tests.support.folder import FLOW, HAND_DRAWN, QUICK, TWO_PAGES, Folder, codes

DATA = "month,sales\nMay,3\n"


def test_the_receipt_describes_the_files(folder, monkeypatch):
    monkeypatch.chdir(folder.path.parent)
    receipt = json.loads(folder.build("x.mmd", FLOW, options=Options()).to_json())
    assert (receipt["source"], receipt["status"], receipt["version"]) == ("docs/x.mmd", "built", 1)
    assert receipt["source_sha256"] == sha256(FLOW.encode()).hexdigest()
    assert receipt["link"].startswith("https://app.diagrams.net/?title=x#R")
    assert [output["kind"] for output in receipt["outputs"]] == ["drawio", "svg", "link", "png"]
    for output in receipt["outputs"]:
        content = (folder.path.parent / output["path"]).read_bytes()
        assert (output["sha256"], output["bytes"]) == (sha256(content).hexdigest(), len(content))


def test_building_twice_writes_nothing_and_says_the_same(folder):
    first = folder.build("x.yaml", TWO_PAGES, options=Options())
    before = folder.state()
    assert folder.build("x.yaml", options=Options()) == replace(first, status="unchanged")
    assert folder.build("x.yaml", options=Options(), force=True).status == "unchanged"
    assert folder.state() == before


def test_the_bytes_depend_neither_on_the_folder_nor_on_line_ends(folder, tmp_path):
    other = Folder(tmp_path / "other")
    here, there = folder.build("x.mmd", FLOW), other.build("x.mmd", "\ufeff" + FLOW.replace("\n", "\r\n"))
    assert [output.sha256 for output in here.outputs] == [output.sha256 for output in there.outputs]


def test_a_checkout_with_other_line_ends_is_up_to_date(folder):
    folder.build("x.mmd", FLOW)
    for name in ("x.mmd", "x.drawio", "x.svg", "x.link.html"):
        folder.edit(name, "\n", "\r\n")
    shutil.rmtree(folder / ".drawd")
    assert [folder.build("x.mmd", check_stale=only).status for only in (True, False)] == ["unchanged"] * 2


def test_the_drawing_and_the_svg_are_on_the_disk_before_the_png_is_made(folder, monkeypatch):
    seen = []
    monkeypatch.setattr("converter.export.raster.render", lambda *_: seen.extend(folder.names()) or 1 / 0)
    receipt = folder.build("x.mmd", FLOW, options=Options())
    assert {"x.drawio", "x.svg"} <= set(seen)
    assert (codes(receipt), len(receipt.outputs)) == (["internal-error"], 3)


@pytest.mark.parametrize("name", ["x.drawio", "x.svg", "x.png", "x.link.html"])
def test_a_deleted_output_is_rebuilt_alone(folder, name):
    first = folder.build("x.mmd", FLOW, options=Options())
    (folder / name).unlink()
    before = folder.state()
    assert folder.build("x.mmd", options=Options()) == first
    assert folder.state(name) == {path: state for path, state in before.items() if path.name != name}


@pytest.mark.parametrize(
    ("changed", "rewritten"),
    [
        (Options(draw=DrawOptions(rank_gap_px=90)), {"drawio", "svg", "png", "link"}),
        (Options(export=ExportOptions(png_scale=1)), {"png"}),
        (Options(export=ExportOptions(link=LinkOptions(dark=True))), {"link"}),
        (Options(export=ExportOptions(png_scale=2.0)), set()),
    ],
)
def test_a_setting_rewrites_only_what_it_affects(folder, changed, rewritten):
    before = folder.build("x.mmd", FLOW, options=Options()).outputs
    assert {
        new.kind for new in folder.build("x.mmd", options=changed).outputs if new not in before
    } == rewritten


def test_a_replaced_file_keeps_its_permissions(folder):
    folder.build("x.mmd", FLOW)
    (folder / "x.drawio").chmod(0o600)
    folder.build("x.mmd", FLOW + "  c\n")
    assert (folder / "x.drawio").stat().st_mode & 0o777 == 0o600


def test_exports_link_and_history_follow_a_hand_edit_and_the_file_is_left_alone(folder):
    first = folder.build("x.mmd", FLOW)
    folder.edit("x.drawio", "Alpha", "Mine")
    edited = folder.state()[folder / "x.drawio"]
    receipt = folder.build("x.mmd")
    assert (receipt.status, receipt.version, codes(receipt)) == ("built", 2, ["merge.drift"])
    assert folder.state()[folder / "x.drawio"] == edited
    assert "Mine" in folder.text("x.svg")
    assert receipt.link != first.link
    assert [version.reason for version in folder.versions("x.mmd")] == ["source", "hand-edit"]


def test_a_reworded_label_outlasts_a_new_comment_and_a_relayout(folder):
    folder.build("x.mmd", FLOW)
    folder.edit("x.drawio", "Alpha", "Mine")
    assert codes(folder.build("x.mmd", FLOW + "%% why\n")) == ["merge.drift"]
    assert "Mine" in folder.text("x.drawio")
    assert codes(folder.build("x.mmd", relayout=True)) == ["merge.drift"]
    assert "Mine" in folder.text("x.drawio")


@pytest.mark.parametrize("label", ["Alpha", "Mine"])
def test_a_drawing_that_is_renamed_with_its_source_is_adopted(folder, label):
    folder.build("x.mmd", FLOW)
    folder.edit("x.drawio", "Alpha", label)
    for suffix in (".mmd", ".drawio", ".svg"):
        (folder / f"x{suffix}").rename(folder / f"y{suffix}")
    assert codes(folder.build("y.mmd")) == ["output.adopted", *["merge.drift"] * (label == "Mine")]
    assert label in folder.text("y.drawio")
    assert folder.build("y.mmd", check_stale=True).status == "unchanged"


def test_the_paper_size_that_a_person_chose_stays(folder):
    folder.build("x.mmd", FLOW)
    folder.edit("x.drawio", "<mxGraphModel", '<mxGraphModel pageWidth="1169" pageHeight="827"')
    assert codes(folder.build("x.mmd", FLOW + "  c\n")) == []
    assert folder.pages("x.drawio")["x"].model_attributes["pageWidth"] == "1169"


def test_the_output_of_a_former_source_is_saved_when_another_takes_its_name(folder):
    folder.build("x.csv", "from,to\na,b\n")
    former = folder.text("x.drawio")
    (folder / "x.csv").unlink()
    assert folder.build("x.mmd", FLOW).version == 2
    assert folder.versions("x.mmd")[0].path.read_text() == former


def test_a_page_that_a_person_added_is_kept_and_pictured(folder):
    folder.build("x.mmd", FLOW)
    folder.edit("x.drawio", "</mxfile>", HAND_DRAWN.removeprefix("<mxfile>"))
    assert codes(folder.build("x.mmd", FLOW + "  c\n")) == []
    assert list(folder.pages("x.drawio")) == ["x", "Sketch"]
    assert "Mine" in folder.text("x.Sketch.svg")


def test_a_persons_order_of_pages_holds_and_a_new_page_follows_its_neighbour(folder):
    folder.build("x.yaml", TWO_PAGES)
    head, one, two = folder.text("x.drawio").removesuffix("</mxfile>\n").split("<diagram")
    folder.write("x.drawio", "<diagram".join([head, two, one]) + "</mxfile>")
    folder.build("x.yaml", TWO_PAGES.replace("a -> b", "a -> e"))
    assert list(folder.pages("x.drawio")) == ["Two", "One"]
    receipt = folder.build("x.yaml", TWO_PAGES + "  Three:\n    edges: [f -> g]\n")
    assert (list(folder.pages("x.drawio")), codes(receipt)) == (["Two", "Three", "One"], [])


@pytest.mark.parametrize(
    ("page", "picture"),
    [("  One:\n    edges: [a -> b]\n", "x.svg"), ("  Two:\n    edges: [c -> d]\n", "x.Two.svg")],
)
def test_the_picture_of_a_removed_page_moves_into_history(folder, page, picture):
    folder.build("x.yaml", TWO_PAGES)
    content = (folder / picture).read_bytes()
    folder.write("x.copy.svg", content)
    assert folder.build("x.yaml", TWO_PAGES.replace(page, "")).status == "built"
    assert folder.names() == [".drawd", "x.copy.svg", "x.drawio", "x.link.html", "x.svg", "x.yaml"]
    assert content in folder.saved()


def test_a_hand_drawn_file_gets_versions_and_exports_and_is_never_rewritten(folder):
    assert folder.build("x.drawio", HAND_DRAWN).version == 1
    assert folder.build("x.drawio", HAND_DRAWN.replace("><", ">\n<")).status == "unchanged"
    edited = HAND_DRAWN.replace("Mine", "Ours")
    assert folder.build("x.drawio", edited, force=True, relayout=True).version == 2
    assert folder.text("x.drawio") == edited
    assert "Ours" in folder.text("x.svg")


def test_naming_a_generated_file_builds_its_source(folder):
    folder.build("x.mmd", FLOW)
    folder.write("x.mmd", FLOW + "  c\n")
    receipt = folder.build("x.drawio", named=True)
    assert (receipt.source.name, receipt.version) == ("x.mmd", 2)


@pytest.mark.parametrize(("name", "content"), [("x.mmd", FLOW), ("x.drawio", HAND_DRAWN)])
def test_without_writing_the_link_and_checks_are_those_of_a_build(folder, name, content):
    dry = folder.build(name, content, write=False)
    assert (folder.names(), dry.outputs) == ([name], ())
    built = folder.build(name)
    assert (dry.link, dry.checks) == (built.link, built.checks)
    assert folder.build("x.drawio", write=False).link == built.link


@pytest.mark.parametrize(
    ("page", "query"), [("two", "page-id=page-Two"), ("2", "page-id=page-Two"), ("Twoo", "x#R")]
)
def test_the_link_opens_a_page_by_name_or_number(folder, page, query):
    options = Options(export=ExportOptions((), link=LinkOptions(page=page)))
    receipt = folder.build("x.yaml", TWO_PAGES, options=options)
    assert query in receipt.link
    assert codes(receipt) == ["link.unknown-page"] * (page == "Twoo")


def test_a_link_too_long_for_a_browser_is_warned_of(folder, monkeypatch):
    monkeypatch.setattr("converter.workspace.exports.MAX_LINK_CHARACTERS", 100)
    assert codes(folder.build("x.mmd", FLOW)) == ["link.too-long"]


@pytest.mark.parametrize("name", ["x.drawio", "x.svg"])
def test_a_file_in_a_newer_format_is_refused_even_by_force(folder, name):
    folder.build("x.mmd", FLOW)
    folder.edit(name, "v1 ", "v2 ")
    before = folder.state()
    assert (codes(folder.build("x.mmd", force=True)), folder.state()) == (["output.newer-format"], before)


@pytest.mark.parametrize(("revision", "status"), [(0, "built"), (99, "unchanged")])
def test_only_an_older_generator_revision_is_rebuilt(folder, revision, status):
    folder.build("x.mmd", FLOW)
    folder.edit("x.drawio", "revision=1 ", f"revision={revision} ")
    assert folder.build("x.mmd").status == status


@pytest.mark.parametrize(
    "content", [DATA, DATA + "June,4\n" * (DEFAULT_LIMITS.source_bytes // 7)], ids=["small", "huge"]
)
def test_a_scanned_table_of_data_is_skipped_and_claims_nothing(folder, content):
    receipt = folder.build("x.csv", content)
    assert (receipt.status, [found.severity for found in receipt.diagnostics]) == ("skipped", ["note"])
    assert folder.build("x.mmd", FLOW).status == "built"
    assert folder.build("x.csv").status == "skipped"


def test_what_is_never_skipped(folder):
    folder.build("built.csv", "from,to\na,b\n")
    receipts = [
        folder.build("built.csv", DATA),
        folder.build("named.csv", DATA, named=True),
        folder.build("x.mmd", DATA),
    ]
    assert [receipt.status for receipt in receipts] == ["failed"] * 3


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("x.mmd", FLOW + "%% filler\n" * (DEFAULT_LIMITS.source_bytes // 10), "source.too-large"),
        ("x.drawio", " " * DEFAULT_LIMITS.source_bytes + HAND_DRAWN, "source.too-large"),
        ("x.mmd", FLOW.encode("utf-16"), "source.encoding"),
        ("x.md", "# Notes", "markdown.no-diagram"),
        ("x.txt", "# Notes", "source.unsupported"),
        ("x.mmd", None, "file.unusable"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_fails_with_the_cause(folder, name, content, code):
    receipt = folder.build(name, content, named=True)
    assert (receipt.status, codes(receipt)) == ("failed", [code])
    assert {check.result for check in receipt.checks} == {"skipped"}


def test_the_encoding_can_be_set(folder):
    folder.build("x.csv", "from,to\nGröße,b\n".encode("cp1252"), options=replace(QUICK, encoding="cp1252"))
    assert "Größe" in folder.text("x.drawio")


@pytest.mark.skipif(os.name != "posix", reason="needs pipes and links")
def test_special_files_fail_without_blocking(folder):
    os.mkfifo(folder / "pipe.mmd")
    (folder / "loop.mmd").symlink_to("loop.mmd")
    assert [codes(folder.build(name)) for name in ("pipe.mmd", "loop.mmd")] == [
        ["source.not-a-file"],
        ["file.unusable"],
    ]


@pytest.mark.skipif(os.name != "posix", reason="such a source cannot exist on Windows")
@pytest.mark.parametrize("name", ['a:b?<i>".MMD', "aux.mmd", "-->\n.mmd", "caf\udce9.mmd", "a.b.mmd"])
def test_any_file_name_builds_to_legal_names_and_stays_built(folder, name):
    receipt = folder.build(name, FLOW)
    assert (receipt.status, codes(receipt)) == ("built", [])
    assert all(legal_name(output.path.name) == output.path.name for output in receipt.outputs)
    assert folder.build(name).status == folder.build(name, check_stale=True).status == "unchanged"
    folder.edit(receipt.outputs[0].path.name, "Alpha", "Mine")
    assert codes(folder.build(name, FLOW + "  c\n")) == ["merge.drift"]
    assert "Mine" in receipt.outputs[0].path.read_text()


def test_names_are_legal_on_windows_and_distinct_in_any_case():
    assert [legal_name(name) for name in ("a:b", "CON", "nul.x", "end.", "console")] == [
        "a_b",
        "CON_",
        "nul_.x",
        "end_",
        "console",
    ]
    pages = ["first", "A / B", "a-b", "../..", "drawio", "流程" * 99]
    assert picture_stems("x", pages) == ["x", "x.A-B", "x.a-b-2", "x.page", "x.drawio-2", "x." + "流程" * 10]


def test_a_file_that_keeps_changing_is_given_up(folder, monkeypatch):
    def write_while_a_person_saves(path, content):
        folder.edit("x.drawio", "</mxfile>", " </mxfile>")
        path.write_bytes(content)

    folder.build("x.mmd", FLOW)
    monkeypatch.setattr(files, "write_new", write_while_a_person_saves)
    assert codes(folder.build("x.mmd", FLOW + "  c\n")) == ["output.busy"]
