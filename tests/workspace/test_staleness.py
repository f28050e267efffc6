from dataclasses import replace

import pytest

from converter.options import DrawOptions
from converter.workspace.batch import build_all
from converter.workspace.job import Mode
from tests.support.folder import FLOW, HAND_DRAWN, QUICK, TWO_PAGES, codes

ONE, TWO = "  One:\n    edges: [a -> b]\n", "  Two:\n    edges: [c -> d]\n"

CHANGES = {
    "source": lambda folder: folder.edit("x.yaml", "c -> d", "c -> e"),
    "page added": lambda folder: folder.edit("x.yaml", TWO, TWO + TWO.replace("Two", "Three")),
    "page removed": lambda folder: folder.edit("x.yaml", TWO, ""),
    "pages swapped": lambda folder: folder.edit("x.yaml", ONE + TWO, TWO + ONE),
    "hand edit": lambda folder: folder.edit("x.drawio", 'value="d"', 'value="e"'),
    "export edited": lambda folder: folder.edit("x.Two.svg", "</svg>", "<g/></svg>"),
    "drawing deleted": lambda folder: (folder / "x.drawio").unlink(),
    "export deleted": lambda folder: (folder / "x.link.html").unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_stale_until_it_is_built_and_checking_neither_writes_nor_lays_out(
    folder, monkeypatch, change
):
    folder.build("x.yaml", TWO_PAGES)
    assert folder.build("x.yaml", check_stale=True).status == "unchanged"
    CHANGES[change](folder)
    before = folder.state()
    with monkeypatch.context() as patch:
        patch.delattr("converter.layout.page.lay_out")
        receipt = folder.build("x.yaml", check_stale=True)
    assert (receipt.status, set(codes(receipt)), folder.state()) == ("stale", {"output.stale"}, before)
    assert {check.result for check in receipt.checks} == {"skipped"}
    assert folder.build("x.yaml").status == "built"
    assert folder.build("x.yaml", check_stale=True).status == "unchanged"


def test_other_settings_are_stale_and_a_broken_source_fails(folder):
    folder.build("x.mmd", FLOW)
    wider = replace(QUICK, draw=DrawOptions(node_gap_px=90))
    assert folder.build("x.mmd", options=wider, check_stale=True).status == "stale"
    assert folder.build("x.mmd", FLOW + "  c[open\n", check_stale=True).status == "failed"


@pytest.mark.parametrize(
    ("rule", "status"), [("*.svg", "unchanged"), ("docs/", "unchanged"), ("*.svg\n!x.svg", "stale")]
)
def test_a_missing_export_that_git_ignores_is_not_stale(folder, tmp_path, rule, status):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".gitignore").write_text(rule)
    folder.build("x.mmd", FLOW)
    (folder / "x.svg").unlink()
    assert folder.build("x.mmd", check_stale=True).status == status


def test_the_exports_of_a_hand_drawn_file_are_checked(folder):
    assert folder.build("x.drawio", HAND_DRAWN, check_stale=True).status == "stale"
    folder.build("x.drawio")
    assert folder.build("x.drawio", check_stale=True).status == "unchanged"


def test_a_generated_file_whose_source_is_gone_is_stale_but_a_copy_is_not(folder):
    folder.build("x.mmd", FLOW)
    (folder / "x.mmd").unlink()
    folder.build("mine.drawio", folder.text("x.drawio"))
    assert [codes(folder.build(name, check_stale=True)) for name in ("x.drawio", "mine.drawio")] == [
        ["output.orphan"],
        [],
    ]


def test_orphans_are_found_in_the_output_folder(folder, tmp_path):
    for name in ("x.mmd", "a/gone.mmd", "a/not-asked-for.mmd"):
        folder.build(name, FLOW, out=tmp_path / "site")
    (folder / "a/gone.mmd").unlink()
    receipts = build_all([folder.job("x.mmd", out=tmp_path / "site")], Mode(check_stale=True), 1)
    assert [(each.source.name, each.status) for each in receipts] == [
        ("x.mmd", "unchanged"),
        ("gone.drawio", "stale"),
    ]
