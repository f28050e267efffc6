"""Several documents as pages."""

import pytest

from converter.options import Options
from converter.pipeline import convert
from converter.plan import Source
from converter.view import view_page
from formats.structured import read_yaml
from tests.support.folder import Folder
from tests.support.hands import cells, in_file, rect
from tests.support.readings import findings_of

TODAY = "title: Today\nedges: [app -> db]\n"
LATER = "name: Later\ntitle: Next year\nedges: [app -> cache]\n"
PLAIN = "edges: [mail -> spool]\n"


def file(*documents):
    return "---\n".join(documents)


def converted(text, previous=None):
    return convert(Source("x.yaml", read_yaml(text)), previous, Options())


def test_a_page_is_named_by_its_name_its_title_or_its_first_node():
    reading = read_yaml(file("# a remark\n", TODAY, LATER, "", PLAIN, PLAIN, "pages: {P: {nodes: [a]}}\n"))
    assert [page.name for page in reading.pages] == ["Today", "Later", "mail", "mail 2", "P"]
    assert findings_of(reading) == []


@pytest.mark.parametrize("first", [PLAIN, "title: Mail\n" + PLAIN, "name: Mail\n" + PLAIN])
@pytest.mark.parametrize("is_added_above", [False, True])
def test_hand_edits_stay_when_a_second_document_is_added(tmp_path, first, is_added_above):
    folder = Folder(tmp_path)
    folder.build("x.yaml", first)
    with in_file(folder, "x.drawio") as hand:
        hand.move("n-spool", 300, 200)
        hand.style("n-mail", "fillColor", "#ffeeaa")
        hand.note("remark", 700, 20)
    moved, edited = rect(folder, "n-spool"), cells(folder)
    folder.build("x.yaml", file(LATER, first) if is_added_above else file(first, LATER))
    pages = folder.pages("x.drawio")
    assert "n-cache" in pages.pop("Later").cells
    [kept] = pages.values()
    assert view_page(kept).vertices["n-spool"].rect == moved
    assert (kept.cells["n-mail"].style, kept.cells["remark"]) == (edited["n-mail"].style, edited["remark"])


def test_a_page_keeps_its_id_and_its_cells_as_others_come_and_go():
    first = converted(file(TODAY, PLAIN)).drawing
    second = converted(file(LATER, PLAIN, TODAY), first).drawing
    assert list(second.pages) == ["page-Later", "page-mail", "page-Today"]
    before, after = (drawing.pages["page-Today"].page.cells for drawing in (first, second))
    assert [after[name] for name in ("n-app", "n-db")] == [before[name] for name in ("n-app", "n-db")]
    assert list(converted(LATER, second).drawing.pages) == ["page-Later"]


@pytest.mark.parametrize(
    ("broken", "code", "line"),
    [
        ('name: Later\nedges: ["app -> cache]\n', "syntax", 5),
        ("name: Later\nedges: [app -> cache\n", "syntax", 5),
        ("edges: *gone\n", "unknown-anchor", 4),
        ("name: Later\nnodes: {a: \x01}\n", "syntax", 5),
        ("name: Later\nnodes: {a: A, a: B}\n", "duplicate-key", 5),
        ("name: Later\nnodes: [a]\nedges: [a -> b]\n", "unknown-node", 6),
        ("title: Today\nnodes: [a]\n", "duplicate-page", 4),
        ("That was all.\n", "wrong-type", 4),
        ("direction: in\npages: {A: {nodes: [a]}, B: {nodes: [b]}}\n", "bad-choice", 4),
    ],
)
def test_an_error_costs_only_its_page(broken, code, line):
    before = converted(file(TODAY, LATER, PLAIN)).drawing
    text = file(TODAY, broken, PLAIN.replace("spool", "spool -> disk"))
    assert findings_of(read_yaml(text)) == [(code, line)]
    after = converted(text, before)
    assert [page.drawn is not None for page in after.pages] == [True, False, True]
    assert after.drawing.pages["page-Later"] is before.pages["page-Later"]
    assert after.drawing.pages["page-mail"].page.cells != before.pages["page-mail"].page.cells


def test_a_document_of_settings_holds_for_those_after_it():
    (page,) = read_yaml(file("", "title: Mail\ndirection: up\n", PLAIN)).pages
    assert (page.name, page.diagram.title, page.diagram.direction) == (None, "Mail", "up")
    pages = read_yaml(file("styles: {hot: {fill: red}}\n", TODAY, "nodes: {a: {style: hot}}\n")).pages
    assert pages[1].diagram.nodes["a"].look.fill == "#ff0000"
