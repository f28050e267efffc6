"""Edits that the real editor makes and saves, and what a change of the source does to them."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from converter.options import CheckOptions, Profile
from converter.view import view_page
from tests.support.folder import QUICK, TWO_PAGES, codes
from tests.support.hands import cells, in_editor, page, rect

SHOP = """flowchart TD
  web[Web] -->|calls| api[API]
  api --> db[(Orders)]
  api --> mail[Mail]
  subgraph back[Back]
    db
    queue[Queue]
  end
  db --> queue
"""
GROWN = SHOP + "  web --> cdn[CDN]\n"
STRICT = replace(QUICK, check=CheckOptions(Profile.STRICT))


@pytest.fixture
def hands(editor, folder):
    folder.build("x.mmd", SHOP)
    return lambda: in_editor(editor, folder, "x.drawio")


def merge_codes(receipt):
    return [code for code in codes(receipt) if not code.startswith("check.")]


def rebuild(folder, source=GROWN, name="x.mmd"):
    """In a fresh clone, which has no history. A second build must write nothing."""
    shutil.rmtree(folder / ".drawd")
    receipt = folder.build(name, source)
    before = folder.state()
    assert (receipt.status, folder.build(name).status, folder.state()) == ("built", "unchanged", before)
    return receipt


@pytest.mark.parametrize(
    ("name", "source", "more", "first", "second"),
    [
        ("x.mmd", "flowchart TD\n  a --> b\n", "  b --> {}\n", "n-a", "n-b"),
        ("x.yaml", "edges:\n  - a -> b\n", "  - b -> {}\n", "n-a", "n-b"),
        ("x.csv", "from,to\na,b\n", "b,{}\n", "n-a", "n-b"),
        ("x.csv", "name,manager\na,\nb,a\n", "{},b\n", "n-a", "n-b"),
        (
            "x.csv",
            '# identity: id\n# connect: {"from": "to", "to": "id"}\nid,to\na,b\nb,\n',
            *("{},b\n", "n-a", "n-b"),
        ),
    ],
)
def test_moves_sizes_styles_and_labels_outlast_regenerations(
    editor, folder, name, source, more, first, second
):
    folder.build(name, source)
    with in_editor(editor, folder, "x.drawio") as hand:
        hand.move(first, 300, -10)
        hand.resize(first, 170, 90)
        hand.style(second, "fillColor", "#ffcc00")
        hand.label(second, "Mine")
    placed = rect(folder, first)
    for new in "cde":
        source += more.format(new)
        assert merge_codes(rebuild(folder, source, name)) == ["merge.drift"]
        assert (rect(folder, first), f"n-{new}" in cells(folder)) == (placed, True)
        assert (cells(folder)[second].value, cells(folder)[second].style["fillColor"]) == ("Mine", "#ffcc00")
    assert editor.load(folder.text("x.drawio")).problems == []


def test_opening_and_saving_is_no_hand_edit_and_pins_nothing(hands, folder):
    generated = folder.text("x.drawio")
    rebuild(folder)
    expected = cells(folder)
    folder.write("x.drawio", generated)
    with hands():
        pass
    assert codes(rebuild(folder)) == []
    assert cells(folder) == expected


def test_bends_ports_and_a_dragged_label_stay(hands, folder):
    with hands() as hand:
        hand.bend("e-api:mail", (500, 130), (500, 300))
        hand.run(
            """const edge = cell('e-web:api');
            graph.setConnectionConstraint(edge, cell('n-web'), true,
                new mxConnectionConstraint(new mxPoint(0, 0.5), true));
            const moved = edge.geometry.clone();
            moved.x = -0.5; moved.y = 12; moved.offset = new mxPoint(3, 4);
            graph.model.setGeometry(edge, moved);"""
        )
    for source in (GROWN, GROWN + "  cdn --> api\n"):
        assert merge_codes(rebuild(folder, source)) == []
        ported = cells(folder)["e-web:api"]
        assert cells(folder)["e-api:mail"].geometry.points == ((500, 130), (500, 300))
        assert (ported.geometry.x, ported.geometry.y, ported.geometry.offset) == (-0.5, 12, (3, 4))
        web = rect(folder, "n-web")
        assert view_page(page(folder)).edges["e-web:api"].points[0] == (web.x, web.centre.y)


def test_new_nodes_overlap_nothing_and_unbent_edges_are_routed_afresh(hands, folder):
    with hands() as hand:
        hand.move("n-mail", 260, -100)
        hand.note("note", 20, 400)
    placed = [rect(folder, each) for each in ("n-mail", "note")]
    source = (
        GROWN + "  subgraph back\n    cache\n    store\n  end\n  db --> cache --> store\n  mail --> log\n"
    )
    assert codes(rebuild(folder, source)) == []
    assert [rect(folder, each) for each in ("n-mail", "note")] == placed


def test_regrouping_stays(hands, folder):
    with hands() as hand:
        hand.run("graph.moveCells([cell('n-queue')], 300, 0, false, cell('1'))")
        group = hand.run("return graph.groupCells(null, 0, [cell('n-web'), cell('n-api')]).id")
    placed = [rect(folder, each) for each in ("n-web", "n-api", "n-queue")]
    [drift] = [found for found in rebuild(folder).diagnostics if found.code.startswith("merge.")]
    assert drift.message == "`queue` was moved out of `back` by hand"
    assert [cells(folder)[each].parent for each in ("n-web", "n-api", "n-queue")] == [group, group, "1"]
    assert [rect(folder, each) for each in ("n-web", "n-api", "n-queue")] == placed


@pytest.mark.parametrize(
    "statements",
    [
        "graph.moveCells(graph.getChildCells(cell('1')), 70, 30)",
        "graph.moveCells([cell('n-api')], 0, 0, false, cell('n-back'))",
    ],
)
def test_bends_that_the_editor_carries_along_are_not_a_persons(hands, folder, statements):
    bent = {each: cell.geometry.points for each, cell in cells(folder).items() if cell.is_edge}
    with hands() as hand:
        hand.run(statements)
    assert any(cells(folder)[each].geometry.points != points for each, points in bent.items())
    dropped = folder.build("x.mmd", relayout=True).diagnostics[-1]
    assert "n-api" in dropped.evidence["cells"]
    assert bent.keys().isdisjoint(dropped.evidence["cells"])


def test_a_deletion_stays_and_is_drift_until_the_source_changes_the_node(hands, folder):
    with hands() as hand:
        hand.delete("n-mail")
        hand.delete("e-db:queue")
    saved = folder.build("x.mmd")
    merged = rebuild(folder)
    for receipt in (saved, merged):
        drift = [(each.message, each.span.line) for each in receipt.diagnostics if each.code == "merge.drift"]
        assert sorted(drift) == [
            ("`mail` was deleted by hand", 4),
            ("edge `db -> queue` was deleted by hand", 9),
        ]
    assert cells(folder).keys().isdisjoint(("n-mail", "e-db:queue"))
    assert folder.build("x.mmd", options=STRICT).status == "failed"
    assert merge_codes(rebuild(folder, GROWN.replace("Mail", "Post"))) == ["merge.drift", "merge.conflict"]
    assert (cells(folder)["n-mail"].value, cells(folder)["e-api:mail"].target) == ("Post", "n-mail")


def test_added_shapes_edges_layers_and_pages_stay(hands, folder):
    with hands() as hand:
        hand.note("note", 500, 20)
        hand.connect("pointer", "note", "n-api")
        hand.run(
            """const layer = graph.addCell(new mxCell('Review'), graph.model.root);
            graph.insertVertex(layer, 'remark', 'Later', 500, 200, 80, 30);
            graph.insertEdge(layer, 'idea', '', cell('n-web'), cell('n-mail'));
            graph.model.setVisible(layer, false);
            graph.insertVertex(cell('e-api:db'), 'rider', 'SQL', 0.2, 0, 0, 0, 'edgeLabel;', true);
            graph.setLinkForCell(cell('n-api'), 'https://example.org/');
            graph.duplicateCells([cell('n-mail')]);
            ui.renamePage && ui.editor.graph.model.execute(new RenamePage(ui, ui.currentPage, 'Shop'));
            ui.duplicatePage(ui.currentPage, 'Copy');"""
        )
    before = folder.pages("x.drawio")
    added = [each for each in before["Shop"].cells if each[:2] not in ("n-", "e-", "0")]
    assert merge_codes(rebuild(folder)) == []
    after = folder.pages("x.drawio")
    assert (list(after), after["Copy"]) == (["Shop", "Copy"], before["Copy"])
    for cell_id in added:
        before["Shop"].cells[cell_id].attributes.pop("drawdBase", None)
        assert after["Shop"].cells[cell_id] == before["Shop"].cells[cell_id]
    assert after["Shop"].cells["n-api"].data["link"] == "https://example.org/"


def test_a_file_that_was_saved_compressed_merges(hands, folder):
    with hands() as hand:
        hand.style("n-api", "fillColor", "#ffcc00")
        hand.run("ui.fileNode.setAttribute('compressed', 'true')")
    assert "mxCell" not in folder.text("x.drawio")
    assert codes(rebuild(folder)) == []
    assert cells(folder)["n-api"].style["fillColor"] == "#ffcc00"


def test_a_node_that_was_cut_and_pasted_is_still_the_sources(hands, folder):
    with hands() as hand:
        hand.style("n-mail", "fillColor", "#ffcc00")
        pasted = hand.cut_and_paste("n-mail")
        hand.move(pasted, 300, 0)
    placed = rect(folder, pasted)
    assert merge_codes(rebuild(folder, GROWN.replace("Mail", "Post"))) == []
    mail = cells(folder)["n-mail"]
    assert (mail.value, mail.style["fillColor"], rect(folder, "n-mail")) == ("Post", "#ffcc00", placed)
    assert (pasted in cells(folder), cells(folder)["e-api:mail"].target) == (False, "n-mail")


def test_so_is_a_container_with_its_content(hands, folder):
    with hands() as hand:
        hand.style("n-db", "fillColor", "#ffcc00")
        hand.cut_and_paste("n-back")
    assert merge_codes(rebuild(folder)) == []
    now = cells(folder)
    assert all(each.startswith(("n-", "e-")) for each in list(now)[2:])
    assert (now["n-db"].style["fillColor"], now["n-db"].parent) == ("#ffcc00", "n-back")
    assert (now["e-api:db"].target, now["e-db:queue"].source) == ("n-db", "n-db")


def test_the_source_wins_a_conflict_and_the_warning_says_where_the_edit_is(hands, folder):
    with hands() as hand:
        hand.label("n-api", "Gateway")
        hand.style("n-api", "fillColor", "#ffcc00")
    [found] = folder.build("x.mmd", SHOP.replace("API", "Service")).diagnostics
    assert (found.code, found.severity, found.span.line) == ("merge.conflict", "warning", 2)
    assert found.message == (
        "the label of `api` was set to `Gateway` by hand, but the source changed it to `Service`; "
        "version 2 has the edit"
    )
    assert "Gateway" in Path(found.evidence["saved_as"]).read_text()
    assert (cells(folder)["n-api"].value, cells(folder)["n-api"].style["fillColor"]) == ("Service", "#ffcc00")


def test_a_changed_id_and_a_reworded_edge_keep_their_edits(hands, folder):
    with hands() as hand:
        hand.move("n-mail", 300, 0)
        hand.style("n-web", "fillColor", "#ffcc00")
        hand.style("e-web:api", "strokeColor", "#cc0000")
        hand.connect("pointer", "n-mail", "n-web")
    placed = rect(folder, "n-mail")
    source = SHOP.replace("mail[", "post[").replace("web[Web]", "shop[Shop]").replace("calls", "asks")
    assert merge_codes(rebuild(folder, source)) == ["merge.drift"]  # the added edge
    now = cells(folder)
    assert (rect(folder, "n-post"), now["n-shop"].style["fillColor"]) == (placed, "#ffcc00")
    assert (now["e-shop:api"].value, now["e-shop:api"].style["strokeColor"]) == ("asks", "#cc0000")
    assert (now["pointer"].source, now["pointer"].target) == ("n-post", "n-shop")


def test_a_note_and_an_edge_on_a_removed_node_stay_with_a_warning(hands, folder, editor):
    with hands() as hand:
        hand.note("note", 20, 90, parent="n-back")
        hand.note("far", 500, 300)
        hand.connect("pointer", "far", "n-queue")
        hand.run("graph.insertVertex(cell('e-db:queue'), 'rider', 'async', 0, 0, 0, 0, 'edgeLabel;', true)")
    [before] = editor.load(folder.text("x.drawio")).pages
    source = SHOP.partition("  subgraph")[0]
    assert merge_codes(rebuild(folder, source)) == ["merge.stranded"] * 3
    [after] = editor.load(folder.text("x.drawio")).pages
    assert after.boxes["note"] == before.boxes["note"]
    assert after.boxes["rider"] == pytest.approx(before.boxes["rider"], abs=1)
    assert after.routes["pointer"][-1] == pytest.approx(before.routes["pointer"][-1], abs=1)
    with hands() as hand:
        hand.move("note", 300, 0)
        hand.delete("rider")
    assert merge_codes(folder.build("x.mmd")) == ["merge.stranded"]


def test_a_deleted_page_stays_deleted_and_is_drift(editor, folder):
    folder.build("x.yaml", TWO_PAGES)
    with in_editor(editor, folder, "x.drawio") as hand:
        hand.run("ui.removePage(ui.pages[1])")
    saved = folder.text("x.drawio")
    assert "merge.drift" in codes(folder.build("x.yaml"))
    assert folder.text("x.drawio") == saved
    assert codes(rebuild(folder, TWO_PAGES.replace("a -> b", "a -> e"), "x.yaml")) == ["merge.drift"]
    assert list(folder.pages("x.drawio")) == ["One"]
