"""Rows that were edited in the real editor, and what a change of the source does to them."""

from itertools import combinations, pairwise
from math import dist

import pytest

from converter.diff import compare
from converter.view import view_page
from formats.drawio.read import read_document
from tests.support.folder import codes
from tests.support.hands import cells, in_editor, in_file, page, rect

CLASSES = (
    'classDiagram\nclass Kiln {\n+int heat\n+int load\n+fire()\n}\nKiln "1" --> "*" Pot\nPot : +int load\n'
)
TABLES = "erDiagram\nKiln {\nint heat PK\nint load\n}\nKiln ||--o{ Pot : fires\nPot {\nint load\n}\n"
BOTH = pytest.mark.parametrize("source", [CLASSES, TABLES], ids=["class", "table"])


@pytest.fixture
def hands(editor, folder, source):
    folder.build("x.mmd", source)
    return lambda: in_editor(editor, folder, "x.drawio")


def grown(source, name="glaze"):
    """With a member between the first two."""
    return source.replace("heat PK\n", f"heat PK\nint {name}\n").replace("heat\n", f"heat\n+int {name}\n")


def text_id(source, name):
    return f"r-Kiln:{name}" + (":text" if source is TABLES else "")


def rows(folder, record="n-Kiln"):
    """Their ids, once it is seen that they fill the record."""
    view = view_page(page(folder)).vertices
    found = [vertex for vertex in view.values() if vertex.cell.parent == record]
    assert all(upper.rect.bottom == lower.rect.y for upper, lower in pairwise(found))
    assert {(each.rect.x, each.rect.width) for each in found} == {
        (view[record].rect.x, view[record].rect.width)
    }
    assert 0 <= view[record].rect.bottom - found[-1].rect.bottom <= 4
    return [each.cell.id.removeprefix("r-Kiln:") for each in found]


def rebuild(folder, source):
    receipt = folder.build("x.mmd", source)
    assert receipt.status == "built"
    assert folder.build("x.mmd").status == "unchanged"
    return codes(receipt)


def add_row(hand, source):
    """A copy of the first row, below it, by the editor's own commands."""
    action = "graph.insertTableRow(cell('r-Kiln:heat'), false)"
    action = action if source is TABLES else "graph.duplicateCells([cell('r-Kiln:heat')], false)"
    return hand.run(f"{action}; return cell('n-Kiln').children[1].id")


@BOTH
def test_restacking_is_no_edit(hands, folder, source):
    with hands() as hand:
        hand.style("n-Kiln", "shadow", "1")
        hand.style("n-Kiln", "shadow", None)
    assert rebuild(folder, grown(source)) == []
    assert rows(folder)[:3] == ["heat", "glaze", "load"]
    assert "alternateBounds" not in folder.text("x.drawio")
    assert [check.result for check in folder.build("x.mmd").checks if "repair" in check.name] == ["passed"]


@BOTH
def test_edits_survive_a_member_in_the_middle(hands, folder, source):
    with hands() as hand:
        hand.style(text_id(source, "load"), "fontColor", "#aa0000")
        hand.label(text_id(source, "heat"), "temperature at the top of the chamber")
        mine = add_row(hand, source)
        hand.move("n-Kiln", 300, -40)
    corner = rect(folder, "n-Kiln")[:2]
    assert rebuild(folder, grown(source)) == ["merge.drift"]
    assert rows(folder)[:4] == ["heat", mine, "glaze", "load"]
    after = cells(folder)
    assert after[text_id(source, "load")].style["fontColor"] == "#aa0000"
    assert after[text_id(source, "glaze")].style["fontColor"] != "#aa0000"
    assert after[text_id(source, "heat")].value == "temperature at the top of the chamber"
    assert rect(folder, "n-Kiln")[:2] == corner


@BOTH
def test_a_width_holds_until_new_text_needs_more(hands, folder, source):
    with hands() as hand:
        hand.resize("n-Kiln", 205, rect(folder, "n-Kiln").height)
    assert rebuild(folder, grown(source)) == []
    assert (rect(folder, "n-Kiln").width, rows(folder)[1]) == (205, "glaze")
    assert rebuild(folder, grown(source, "glaze" * 9)) == []
    assert rect(folder, "n-Kiln").width > 260


@pytest.mark.parametrize("source", [TABLES], ids=["table"])
def test_a_column_and_a_row_keep_their_sizes(hands, folder, source):
    with hands() as hand:
        hand.run("graph.setTableColumnWidth(cell('r-Kiln:heat:keys'), 25, true)")
        hand.run("graph.setTableRowHeight(cell('r-Kiln:heat'), 16, true)")
    _, _, width, height = rect(folder, "r-Kiln:heat:keys")
    assert rebuild(folder, grown(source)) == []
    assert rect(folder, "r-Kiln:glaze:keys").width == width
    assert rect(folder, "r-Kiln:heat").height == height > rect(folder, "r-Kiln:glaze").height


@pytest.mark.parametrize("source", [TABLES], ids=["table"])
def test_a_table_that_was_made_taller_stays_so(hands, folder, source):
    height = rect(folder, "n-Kiln").height
    with hands() as hand:
        hand.resize("n-Kiln", rect(folder, "n-Kiln").width, height + 50)
    for name in ("glaze", "colour"):
        assert rebuild(folder, grown(source, name)) == []
        assert rect(folder, "n-Kiln").height == height + 50 + rect(folder, f"r-Kiln:{name}").height


@pytest.mark.parametrize("source", [TABLES], ids=["table"])
def test_merged_cells_do_not_widen_their_column(hands, folder, source):
    width = rect(folder, "r-Kiln:heat:keys").width
    with hands() as hand:
        hand.style("r-Kiln:load:keys", "colspan", "2")
    assert rect(folder, "r-Kiln:load:keys").width > width
    rebuild(folder, grown(source))
    assert cells(folder)["r-Kiln:load:keys"].style["colspan"] == "2"
    assert rect(folder, "r-Kiln:heat:keys").width == width


@BOTH
def test_a_deleted_row_stays_away_and_the_record_closes_up(hands, folder, source):
    height = rect(folder, "n-Kiln").height
    with hands() as hand:
        hand.delete("r-Kiln:load")
    assert rebuild(folder, grown(source)) == ["merge.drift"]
    assert "load" not in rows(folder)
    assert rect(folder, "n-Kiln").height == height


@BOTH
def test_a_record_shrinks_when_the_source_removes_a_member(folder, source):
    folder.build("x.mmd", source)
    size = rect(folder, "n-Kiln")[2:]
    folder.build("x.mmd", grown(source))
    assert rebuild(folder, source) == []
    assert rect(folder, "n-Kiln")[2:] == size


@BOTH
def test_a_row_follows_a_renamed_record_and_a_changed_type(hands, folder, source):
    with hands() as hand:
        hand.style(text_id(source, "load"), "fontColor", "#aa0000")
    assert rebuild(folder, source.replace("Kiln", "Oven").replace("int load", "long load", 1)) == []
    red = [key for key, cell in cells(folder).items() if cell.style.get("fontColor") == "#aa0000"]
    assert red == [text_id(source, "load").replace("Kiln", "Oven")]


@BOTH
def test_the_source_reorders_rows_around_an_added_one(hands, folder, source):
    with hands() as hand:
        mine = add_row(hand, source)
    first, second = source.split("\n")[2:4]
    rebuild(folder, source.replace(f"{first}\n{second}", f"{second}\n{first}"))
    assert rows(folder)[:3] == ["load", "heat", mine]


@BOTH
def test_a_folded_record_stays_folded(hands, folder, source):
    with hands() as hand:
        hand.run("graph.foldCells(true, false, [cell('n-Kiln')])")
    size = rect(folder, "n-Kiln")[2:]
    assert rebuild(folder, grown(source)) == []
    assert rect(folder, "n-Kiln")[2:] == size
    assert "r-Kiln:glaze" in cells(folder)


@pytest.mark.parametrize("source", [CLASSES], ids=["class"])
def test_a_relation_that_was_attached_to_a_row_keeps_its_cardinalities(hands, folder, source):
    with hands() as hand:
        hand.run("graph.model.setTerminal(cell('e-Kiln:Pot'), cell('r-Pot:load'), false)")
    offset = cells(folder)["e-Kiln:Pot#start"].geometry.offset
    rebuild(folder, grown(source))
    assert cells(folder)["e-Kiln:Pot"].target == "r-Pot:load"
    assert cells(folder)["e-Kiln:Pot#start"].geometry.offset == offset


def test_a_relation_that_is_routed_into_an_arranged_drawing_has_room_for_its_markers(folder):
    folder.build("x.mmd", TABLES)
    with in_file(folder, "x.drawio") as hand:
        hand.move("n-Pot", 30, 0)
    assert rebuild(folder, TABLES + "Pot }o--o{ Kiln : a\nKiln }o--o{ Pot : b\nKiln }o--o{ Pot : c\n") == []
    legs = [
        leg
        for edge in view_page(page(folder)).edges.values()
        for leg in (edge.points[:2], edge.points[:-3:-1])
    ]
    assert len(legs) == 8
    assert min(dist(*leg) for leg in legs) > 22
    assert min(dist(one[0], other[0]) for one, other in combinations(legs, 2)) > 14


@BOTH
def test_a_diff_tells_of_a_new_row_once(folder, source):
    documents = []
    for text in (source, grown(source)):
        folder.build("x.mmd", text)
        documents.append(read_document((folder / "x.drawio").read_bytes()).document)
    (difference,) = compare(*documents).pages
    about_rows = [
        change for change in difference.changes if (change.new_id or change.old_id).startswith("r-")
    ]
    assert [(change.kind, change.new_id) for change in about_rows] == [("added", "r-Kiln:glaze")]
