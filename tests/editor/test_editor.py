"""drawd's files in the real editor."""

from pathlib import Path

import pytest

from converter.options import ExportOptions, LinkOptions, Options
from formats.drawio.document import Document
from formats.drawio.stamps import hash_document
from formats.readers import SOURCE_SUFFIXES
from tests.support.folder import FLOW, HAND_DRAWN, TWO_PAGES, Folder, codes

SAMPLES = sorted(
    path
    for path in (Path(__file__).parents[2] / "samples").rglob("*")
    if path.suffix in SOURCE_SUFFIXES and ".drawd" not in path.parts
)
AWKWARD = """
title: "007"
nodes:
  a:
    label: "1.50"
    tooltip: "tab\\there\\r\\nand  on"
    data: {cost: "007.50", note: " 100% <ü> 😀 \\x85\\u2028"}
  b: "two\\nlines\\tand a bell \\a & 中文"
  c: ""
edges: [a -> b, b -> b, {from: b, to: c, label: "0"}]
"""


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def reopen(editor, folder, name):
    opened = editor.load(folder.text(name))
    assert opened.problems == []
    return opened


def assert_saving_is_no_hand_edit(editor, folder, source):
    """For the file that is open."""
    name = Path(source).with_suffix(".drawio").name
    saved = editor.save()
    assert saved != folder.text(name)
    folder.write(name, saved)
    before = folder.state()
    receipt = folder.build(source)
    assert (receipt.status, receipt.version, folder.state()) == ("unchanged", 1, before)
    assert not any(code.startswith("merge.") for code in codes(folder.build(source, relayout=True)))


def test_the_driver_notices_what_the_editor_cannot_open_or_draw(editor):
    assert editor.load(HAND_DRAWN.replace('id="a"', 'id="push"')).errors
    assert editor.load(HAND_DRAWN.replace("vertex=", 'style="shape=odd" vertex=')).problems == ["unknown odd"]
    [page] = editor.load(HAND_DRAWN).pages
    assert (page.boxes, page.texts) == ({"a": [0, 0, 120, 40]}, {"a": "Mine"})


def test_there_are_samples_of_each_format():
    assert {path.suffix for path in SAMPLES} >= {".mmd", ".csv", ".yaml"}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_a_sample_opens_whole_and_saving_it_is_no_hand_edit(editor, folder, sample):
    assert folder.build(sample.name, sample.read_bytes()).ok
    name = f"{sample.stem}.drawio"
    for drawn, page in zip(reopen(editor, folder, name).pages, folder.pages(name).values(), strict=True):
        assert drawn.boxes.keys() == {cell.id for cell in page.cells.values() if cell.is_vertex}
        assert drawn.routes.keys() == {cell.id for cell in page.cells.values() if cell.is_edge}
    assert_saving_is_no_hand_edit(editor, folder, sample.name)


@pytest.mark.parametrize("compressed", ["false", "true"])
def test_saving_awkward_text_is_no_hand_edit(editor, folder, compressed):
    assert folder.build("x.yaml", AWKWARD).ok
    folder.edit("x.drawio", "<mxfile", f'<mxfile compressed="{compressed}"')
    reopen(editor, folder, "x.drawio")
    assert_saving_is_no_hand_edit(editor, folder, "x.yaml")
    assert ("<mxCell" in folder.text("x.drawio")) == (compressed == "false")


def test_ids_that_mean_something_to_the_editor_open(editor, folder):
    names = ["0", "1", "map", "push", "constructor", "__proto__", "null"]
    folder.build("x.mmd", "flowchart LR\n  " + " --> ".join(names))
    [page] = reopen(editor, folder, "x.drawio").pages
    assert (sorted(page.texts.values()), len(page.routes)) == (sorted(names), len(names) - 1)


def test_labels_stay_text(editor, folder):
    label = "<img src=x onerror=alert(1)> List<T> &amp;"
    folder.build("x.csv", f"from,to\n{label},b\n")
    assert label in reopen(editor, folder, "x.drawio").pages[0].texts.values()


@pytest.mark.parametrize(
    "edit",
    [
        "graph.moveCells([cell('n-a')], -300, 0)",
        "graph.setCellStyles('fillColor', '#ffee00', [cell('n-a')])",
        "graph.setAttributeForCell(cell('n-a'), 'owner', 'Ann')",
        "graph.orderCells(false, [cell('n-a')])",
        "ui.setBackgroundColor('#ffee00')",
    ],
)
def test_an_edit_in_the_editor_is_noticed_from_the_file_alone(editor, folder, edit):
    folder.build("x.mmd", FLOW)
    reopen(editor, folder, "x.drawio")
    editor.run(edit)
    fresh_clone = Folder(folder / "clone")
    fresh_clone.write("x.drawio", editor.save())
    assert codes(fresh_clone.build("x.mmd", FLOW + "  c\n")) == []
    assert [version.reason for version in fresh_clone.versions("x.mmd")] == ["hand-edit", "source"]
    assert hash_document(Document([fresh_clone.pages("x.drawio")["x"]])).edited


def test_a_page_duplicated_in_the_editor_is_kept(editor, folder):
    folder.build("x.mmd", FLOW)
    reopen(editor, folder, "x.drawio")
    editor.run("ui.duplicatePage(ui.currentPage, 'Mine')")
    folder.write("x.drawio", editor.save())
    assert codes(folder.build("x.mmd", FLOW + "  c\n")) == []
    assert [len(page.boxes) for page in reopen(editor, folder, "x.drawio").pages] == [3, 2]


def test_a_link_loads_the_same_diagram(editor, folder):
    for name, content in [(SAMPLES[0].name, SAMPLES[0].read_bytes()), ("x.yaml", AWKWARD)]:
        receipt = folder.build(name, content)
        from_file = reopen(editor, folder, receipt.outputs[0].path.name).pages
        from_link = editor.load_link(receipt.link)
        assert from_link.problems == []
        assert [(page.name, page.boxes, page.routes, page.texts) for page in from_link.pages] == [
            (page.name, page.boxes, page.routes, page.texts) for page in from_file
        ]


def test_a_link_opens_a_chosen_page_in_the_lightbox(editor, folder):
    options = Options(export=ExportOptions((), link=LinkOptions(editor.address, lightbox=True, page="Two")))
    assert editor.load_link(folder.build("x.yaml", TWO_PAGES, options=options).link).problems == []
    assert editor.run("return [ui.currentPage.getName(), graph.isLightboxView()]") == ["Two", True]
