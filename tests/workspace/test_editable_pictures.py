"""`drawio.svg` and `drawio.png`, opened and saved by the real editor."""

from base64 import b64decode, b64encode
from json import dumps

import pytest

from converter.options import ExportOptions, Options
from formats.drawio.editable import diagram_in
from formats.drawio.read import read_document
from formats.drawio.stamps import content_hash
from tests.support.command import drawd, watching
from tests.support.folder import FLOW, HAND_DRAWN, TWO_PAGES, codes

OPTIONS = Options(export=ExportOptions(("drawio.svg", "drawio.png")))
HIDDEN_LAYER = (
    '<mxCell id="notes" parent="0" visible="0"/><mxCell id="note" value="Secret" vertex="1" parent="notes">'
    '<mxGeometry width="80" height="20" as="geometry"/></mxCell>'
    '<mxCell id="tie" edge="1" parent="notes" source="note" target="n-b">'
    '<mxGeometry relative="1" as="geometry"/></mxCell></root>'
)
each_picture = pytest.mark.parametrize("name", ["x.drawio.svg", "x.drawio.png"])


def paint(colour):
    return f"graph.setCellStyles('fillColor', '{colour}', [cell('n-a')])"


def open_picture(editor, file):
    editor.load(HAND_DRAWN)
    is_png, content = file.suffix == ".png", file.read_bytes()
    data = f"data:image/png;base64,{b64encode(content).decode()}" if is_png else content.decode()
    name, kind = dumps(file.name), "image/png" * is_png
    editor.run(
        "ui.getCurrentFile().setModified(false); ui.fileLoaded(null, true); ui.hideDialog();"
        f"ui.openFileHandle({dumps(data)}, {name}, new File([], {name}, {{type: '{kind}'}}), true)"
    )


def save_picture(editor, file):
    if file.suffix == ".png":
        content = b64decode(editor.run("return new Promise((done, fail) => ui.getEmbeddedPng(done, fail))"))
    else:
        content = editor.run("return ui.getFileData(false, true)").encode()
    file.write_bytes(content)
    return content


def edit_picture(editor, file, statements):
    open_picture(editor, file)
    editor.run(statements)
    return save_picture(editor, file)


def fill_of(folder, name="x.drawio"):
    [page] = folder.pages(name).values()
    return page.cells["n-a"].style.get("fillColor")


@each_picture
def test_the_editor_recovers_each_page(folder, editor, name):
    source = TWO_PAGES.replace("[c -> d]", """['c -> d: 50% "<日本>" & %41', "d -> e: two\\nlines"]""")
    folder.build("x.yaml", source, options=OPTIONS)
    for file, page in zip((name, name.replace("x", "x.Two")), folder.pages("x.drawio").values(), strict=True):
        open_picture(editor, folder / file)
        [recovered] = read_document(editor.run("return ui.getFileData(true)").encode()).document.pages
        assert content_hash(recovered) == content_hash(page)


@each_picture
def test_hidden_layers_baselines_and_other_pages_stay_out(folder, name):
    folder.build("x.yaml", TWO_PAGES, options=OPTIONS)
    folder.write("x.drawio", folder.text("x.drawio").replace("</root>", HIDDEN_LAYER, 1))
    folder.build("x.yaml", options=OPTIONS)
    held = diagram_in((folder / name).read_bytes()).decode()
    assert 'id="n-a"' in held and held.count("drawdBase") == 1
    assert not [word for word in ("Secret", "x.yaml", 'id="n-c"') if word in held]


@each_picture
def test_an_edit_becomes_a_hand_edit_that_outlasts_changes_of_the_source(folder, editor, name):
    folder.build("x.mmd", FLOW, options=OPTIONS)
    folder.edit("x.drawio", "</root>", HIDDEN_LAYER)
    folder.build("x.mmd", options=OPTIONS)
    saved = edit_picture(editor, folder / name, paint("#ffeeaa"))
    before = folder.state()
    assert folder.build("x.mmd", options=OPTIONS, check_stale=True, write=False).status == "stale"
    folder.build("x.mmd", options=OPTIONS, write=False)
    assert folder.state() == before

    assert codes(folder.build("x.mmd", options=OPTIONS)) == ["picture.edit-taken"]
    assert (fill_of(folder), folder.versions("x.mmd")[-1].reason) == ("#ffeeaa", "hand-edit")
    assert saved in folder.saved() and "Secret" in folder.text("x.drawio")
    assert folder.build("x.mmd", options=OPTIONS).status == "unchanged"

    editor.run(paint("#aaeeff"))  # it is still open, and has not seen the new picture
    save_picture(editor, folder / name)
    receipt = folder.build("x.mmd", FLOW.replace("Alpha", "First"), options=OPTIONS)
    assert (codes(receipt), fill_of(folder)) == (["picture.edit-taken"], "#aaeeff")
    assert "#aaeeff" in folder.text("x.drawio.svg") and "First" in folder.text("x.drawio.svg")


@each_picture
def test_a_save_without_a_change_is_no_edit(folder, editor, name):
    folder.build("x.mmd", FLOW, options=OPTIONS)
    made = [(folder / each).read_bytes() for each in ("x.drawio", name)]
    edit_picture(editor, folder / name, "")
    assert codes(folder.build("x.mmd", options=OPTIONS)) == []
    assert [(folder / each).read_bytes() for each in ("x.drawio", name)] == made


@each_picture
@pytest.mark.parametrize("obstacle", ["drawing changed", "page added", "hidden edge loose", "drawn by hand"])
def test_an_edit_that_cannot_be_taken_is_kept_in_history(folder, editor, name, obstacle):
    source, statements = "x.mmd", paint("#ffeeaa")
    if obstacle == "drawn by hand":
        source = "x.drawio"
        folder.write(source, HAND_DRAWN.replace('id="a"', 'id="n-a"'))
    else:
        folder.build(source, FLOW, options=OPTIONS)
        folder.edit("x.drawio", "</root>", HIDDEN_LAYER)
    folder.build(source, options=OPTIONS)
    statements += {
        "page added": ";ui.insertPage()",
        "hidden edge loose": ";graph.removeCells([cell('n-b')])",
    }.get(obstacle, "")
    saved = edit_picture(editor, folder / name, statements)
    if obstacle == "drawing changed":
        folder.edit("x.drawio", "Secret", "Changed")
    drawing = folder.text("x.drawio")
    [warning] = folder.build(source, options=OPTIONS).diagnostics
    kept = warning.evidence["saved_as"]
    assert (warning.code, (folder / kept).read_bytes()) == ("output.edit-replaced", saved)
    assert kept in warning.fixes[0] and folder.text("x.drawio") == drawing


def test_of_two_edited_pictures_one_is_taken_and_one_kept(folder, editor):
    folder.build("x.mmd", FLOW, options=OPTIONS)
    edit_picture(editor, folder / "x.drawio.png", paint("#ffeeaa"))
    second = edit_picture(editor, folder / "x.drawio.svg", paint("#aaeeff"))
    assert codes(folder.build("x.mmd", options=OPTIONS)) == ["picture.edit-taken", "output.edit-replaced"]
    assert fill_of(folder) == "#ffeeaa" and second in folder.saved()


def test_a_saved_copy_under_the_name_of_another_source_is_yours(folder, editor):
    folder.build("x.mmd", FLOW, options=OPTIONS)
    open_picture(editor, folder / "x.drawio.svg")
    saved = save_picture(editor, folder / "y.drawio.svg")
    assert codes(folder.build("y.mmd", FLOW, options=OPTIONS)) == ["output.in-the-way"]
    assert (folder / "y.drawio.svg").read_bytes() == saved


@each_picture
def test_an_edit_is_kept_when_its_source_is_renamed(folder, editor, name):
    folder.build("x.mmd", FLOW, options=OPTIONS)
    saved = edit_picture(editor, folder / name, paint("#ffeeaa"))
    (folder / "x.mmd").rename(folder / "y.mmd")
    assert "output.edit-replaced" in drawd(folder.path, "build", "--export", name[2:]).stdout
    assert diagram_in(saved) in map(diagram_in, folder.saved())


@each_picture
def test_the_watcher_takes_an_edit_at_once(folder, editor, name):
    folder.write("x.mmd", FLOW)
    with watching(folder.path, "-j1", "--export", name[2:]) as watch:
        watch.next_receipt()
        edit_picture(editor, folder / name, paint("#ffeeaa"))
        receipt = watch.next_receipt()
        assert [found["code"] for found in receipt["diagnostics"]] == ["picture.edit-taken"]
        assert (receipt["version"], receipt["outputs"][-1]["path"]) == (2, name)
        folder.write("x.mmd", FLOW + "  b --> c\n")
        assert (watch.next_receipt()["version"], fill_of(folder)) == (3, "#ffeeaa")
