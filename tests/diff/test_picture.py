from itertools import combinations

from converter.diff import compare
from converter.diff.picture import picture
from converter.export import export_svg
from converter.view import view_page
from formats.drawio.document import Cell, Document
from formats.drawio.write import write_document
from tests.support.sketches import edge, node, sketch

OLD = sketch(
    node("a", "Start", 0, 0),
    node("b", "Gone", 0, 100),
    node("c", "Also gone", 200, 100),
    node("d", "a &lt;b&gt; c", 0, 200),
    edge("e", "a", "b"),
    edge("f", "a", "c"),
)
NEW = sketch(
    node("a", "Start", 0, 0),
    node("diff-changes", "New", 0, 100),
    node("d", "End", 0, 200),
    edge("g", "a", "diff-changes"),
)


def shapes(page):
    return {vertex.label.block.text: vertex for vertex in view_page(page).vertices.values() if vertex.label}


def test_ghosts_stay_where_they_were_unless_the_place_is_taken():
    drawn = shapes(picture(compare(OLD, NEW), "1 to 2").pages[0])
    assert drawn["Also gone"].rect == (200, 100, 100, 40)
    assert drawn["Gone"].style["dashed"] == "1"
    nodes = [drawn[text].rect for text in ("Start", "Gone", "Also gone", "New", "End")]
    assert not any(a.overlaps(b) for a, b in combinations(nodes, 2))


def test_each_change_has_a_sign_that_the_legend_explains():
    page = picture(compare(OLD, NEW), "1 to 2").pages[0]
    texts = [cell.value for cell in page.cells.values()]
    assert (texts.count("+"), texts.count("−")) == (2 + 1, 4 + 1)
    assert {"added", "removed", "relabelled", "1 to 2"} <= set(texts)
    assert "moved" not in texts


def test_what_was_hidden_is_not_drawn():
    old = sketch(
        node("a", "Start", 0, 0),
        Cell("notes", "0", attributes={"visible": "0"}),
        node("s", "Secret", 0, 99, parent="notes"),
    )
    page = picture(compare(old, sketch(node("a", "Start", 0, 0))), "").pages[0]
    assert b"Secret" not in export_svg(page).content
    assert b"layer removed" in export_svg(page).content


def test_a_removed_page_is_all_ghosts():
    drawn = shapes(picture(compare(OLD, Document([])), "").pages[0])
    assert [drawn[text].style["dashed"] for text in ("Start", "Gone")] == ["1", "1"]


def test_the_editor_shows_it_with_labels_as_text(editor):
    opened = editor.load(write_document(picture(compare(OLD, NEW), "<i>1</i> to 2")))
    assert opened.problems == []
    [page] = opened.pages
    assert {"Gone", "New", "<i>1</i> to 2", "removed"} <= set(page.texts.values())
    assert any(text.endswith("was: a <b> c") for text in page.texts.values())
    assert len(page.routes) == 3


def test_the_ghost_of_a_container_stays_around_what_it_held():
    rest = [node("a", "Start", 0, 0), node("b", "End", 0, 100)]
    old = sketch(*rest, node("box", "Ops", 200, 0, 140, 100), node("log", "Logs", 20, 40, parent="box"))
    drawn = shapes(picture(compare(old, sketch(*rest, node("log", "Logs", 300, 200))), "").pages[0])
    assert drawn["Ops"].rect == (280, 160, 140, 100)
