"""Outputs that separate builds, failed pages and lost stamps could spoil."""

import re
import sys

import pytest

from converter.options import ExportOptions, Options
from converter.workspace.batch import build_all
from converter.workspace.job import Mode
from converter.workspace.settings_file import read_config
from tests.support.command import drawd, json_lines, watching
from tests.support.folder import FLOW, TWO_PAGES, codes
from tests.support.hands import cells, in_file

ONLY_SVG = Options(export=ExportOptions(kinds=("svg",)))
ZERO_AND_BROKEN_ONE = TWO_PAGES.replace("  One:\n", "  Zero:\n    edges: [y -> z]\n  One:\n    colour: 1\n")


def found_by(folder, *arguments):
    [receipt] = json_lines(drawd(folder.path, "build", "--json", "--export", "svg", *arguments))
    return [found["code"] for found in receipt["diagnostics"]]


@pytest.mark.parametrize(
    ("config", "first", "second"),
    [
        ("folders: [a, b]\nout: site", "a/x.mmd", "b/x.mmd"),
        ("folders: [a, b]\nout: site", "a/in/x.mmd", "b/in/X.csv"),
        ("folders: [{path: a, out: site}, {path: b, out: site/in}]", "a/in/x.mmd", "b/x.mmd"),
        ("folders: [{path: a, out: b}, b]", "a/x.mmd", "b/x.mmd"),
    ],
)
def test_folders_that_share_an_output_both_fail_when_built_apart(folder, config, first, second):
    folder.write("watch_config.yaml", config)
    folder.write(first, FLOW)
    (folder / "b").mkdir()
    assert found_by(folder, "a") == found_by(folder, "a") == []
    folder.write(second, "from,to\nc,d\n" if second.endswith("csv") else "graph TD\nc\n")
    before = folder.state()
    assert [found_by(folder, path) for path in ("b", "a", second)] == [["output.collision"]] * 3
    assert folder.state() == before
    assert found_by(folder, "b", "--out", "elsewhere") == []


def test_the_second_source_that_is_sent_to_one_output_fails(folder):
    folder.write("a/x.mmd", FLOW)
    folder.write("b/x.mmd", "graph TD\nc\n")
    assert found_by(folder, "a", "--out", "site") == found_by(folder, "b", "--out", "other") == []
    assert found_by(folder, "b", "--out", "site") == ["output.collision"]
    assert "Alpha" in folder.text("site/x.drawio")


@pytest.mark.parametrize("text", [ZERO_AND_BROKEN_ONE, ZERO_AND_BROKEN_ONE.replace("One", "Uno")])
def test_a_failed_page_keeps_its_pictures_when_another_takes_their_name(folder, text):
    folder.build("x.yaml", TWO_PAGES, options=Options())
    svg, png = ((folder / f"x.{kind}").read_bytes() for kind in ("svg", "png"))
    folder.write("x.yaml", text)
    line, *rest = drawd(folder.path, "build").stdout.splitlines()
    assert all(word in line for word in ("failed", "x.drawio", "x.svg", "x.One.png"))
    assert ("x.Two.svg" in line, sum("output.picture-moved" in each for each in rest)) == (False, 2)
    assert (folder / "x.One.svg").read_bytes().startswith(svg.partition(b"<!-- drawd")[0])
    assert (folder / "x.One.png").read_bytes().endswith(png[png.index(b"IDAT") :])
    before = folder.state()
    assert (folder.build("x.yaml", options=Options()).written, folder.state()) == ((), before)
    mended = folder.build("x.yaml", text.replace("    colour: 1\n", ""), options=Options())
    assert set(codes(mended)) <= {"output.page-removed"}
    assert len(list(folder.path.glob("*.svg"))) == 3


@pytest.mark.parametrize("index", [0, 1])
def test_check_passes_once_a_page_that_was_deleted_by_hand_is_followed(folder, index):
    folder.build("x.yaml", TWO_PAGES)
    with in_file(folder, "x.drawio") as hand:
        del hand.document.pages[index]
    statuses = [folder.build("x.yaml", check_stale=checks).status for checks in (True, False, True)]
    assert statuses == ["stale", "built", "unchanged"]


@pytest.mark.parametrize(
    ("name", "text"), [("x.mmd", FLOW), ("x.yaml", "edges: [a -> b]"), ("x.md", f"```mermaid\n{FLOW}```")]
)
def test_a_drawing_that_lost_its_stamp_is_merged(folder, name, text):
    folder.build(name, text, options=ONLY_SVG)
    with in_file(folder, "x.drawio") as hand:
        hand.style("n-a", "fillColor", "#ffccee")
        hand.page.root.attributes.clear()
    assert "output.in-the-way" not in found_by(folder, "--include", "*.md")
    assert (cells(folder)["n-a"].style["fillColor"], len(folder.pages("x.drawio"))) == ("#ffccee", 1)
    assert folder.build(name, options=ONLY_SVG, check_stale=True).status == "unchanged"


def test_an_unstamped_copy_of_another_drawing_is_in_the_way(folder):
    folder.build("other.mmd", "graph TD\nc --> d\n")
    folder.write("x.drawio", re.sub(r' drawdBase="v1 from=[^"]*"', "", folder.text("other.drawio")))
    assert codes(folder.build("x.mmd", FLOW)) == ["output.in-the-way"]


def test_exports_that_are_no_longer_made_are_named_once_they_are_outdated(folder):
    folder.build("x.mmd", FLOW, options=Options())
    assert codes(folder.build("x.mmd", options=ONLY_SVG)) == []
    for _ in range(2):
        [note] = folder.build("x.mmd", FLOW + "  b --> c\n", options=ONLY_SVG).diagnostics
        assert (note.code, note.severity, note.fixes[0]) == (
            "output.left-behind",
            "note",
            "export `svg,png,link`",
        )
        assert [path.rpartition("/")[2] for path in note.evidence["paths"]] == ["x.png", "x.link.html"]
    (folder / "x.link.html").unlink()
    folder.write("x.png", "my own")
    assert codes(folder.build("x.mmd", options=ONLY_SVG)) == []


def test_a_config_may_name_the_arrangement_as_a_source_does(folder):
    folder.write("watch_config.yaml", "layout: Tree")
    assert read_config(folder / "watch_config.yaml").general.changes == {"draw.arrangement": "tree"}


def test_the_result_line_names_the_checks_that_failed(folder):
    folder.write("watch_config.yaml", "profile: showcase\nbudgets: {node_gap: 500}")
    folder.write("x.mmd", FLOW)
    [receipt] = json_lines(drawd(folder.path, "check", "--json"))
    failed = [check["name"] for check in receipt["checks"] if check["result"] == "failed"]
    assert f"{len(failed)} failed: {', '.join(failed)})" in drawd(folder.path, "check").stdout


def test_any_batch_prunes(folder):
    for number in range(4):
        folder.write("x.mmd", f"graph TD\nn{number}\n")
        list(
            build_all(
                [folder.job("x.mmd", options=Options(export=ONLY_SVG.export, keep_versions=2))], Mode(), 1
            )
        )
    assert [each.version for each in folder.versions("x.mmd")] == [3, 4]


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
def test_watch_prunes(folder):
    folder.write("watch_config.yaml", "keep_versions: 2")
    with watching(folder.path) as watch:
        for number in range(4):
            folder.write("x.mmd", f"graph TD\nn{number}\n")
            assert watch.next_result() == ("x.mmd", "built")
    assert [each.version for each in folder.versions("x.mmd")] == [3, 4]
