"""Hand edits to the diagrams whose sources place the nodes, and changes to those places."""

import random
from pathlib import Path

import pytest

from converter.view import view_page
from formats.mermaid import read_mermaid
from tests.support.folder import codes
from tests.support.hands import cells, in_editor, in_file, page, rect
from tests.support.planned import drawn
from tests.support.readings import assert_sound, damaged

BLOCK = "block\ncolumns 2\na b\nblock:g:2\nc d\nend\na --> b\n"
ARCHITECTURE = (
    "architecture-beta\ngroup g(cloud)[G]\nservice a(server)[A]\nservice b(disk)[B]\n"
    "service c(database)[C] in g\nservice d[D] in g\na:R --> L:b\nb:R --> L:c\nc:B -- T:d\n"
)
MINDMAP = "mindmap\nRoot\n  a\n    x\n  b\n  c\n  d\n"
GROWN = {
    BLOCK: BLOCK.replace("a b", "new:2 a b"),
    ARCHITECTURE: ARCHITECTURE + "service new(server)[New]\nnew:B --> T:b\n",
    MINDMAP: MINDMAP.replace("  a\n", "  new\n    x\n  a\n"),
}
EACH_TYPE = pytest.mark.parametrize("text", GROWN, ids=("block", "architecture", "mindmap"))
SAMPLES = [
    Path(__file__).parents[2] / "samples" / f"{name}.mmd"
    for name in ("handheld_scanner", "ticket_office", "office_move")
]


def rebuild(folder, text):
    """With no defect and no lost edit, and a second build writes nothing."""
    warnings = [
        found.message for found in folder.build("x.mmd", text).diagnostics if found.severity != "note"
    ]
    assert [message for message in warnings if "Reworded by hand" not in message] == []
    before = folder.state()
    assert (folder.build("x.mmd").status, folder.state()) == ("unchanged", before)


@EACH_TYPE
def test_edits_made_in_the_editor_outlast_a_new_node(editor, folder, text):
    drawn(folder, text)
    with in_editor(editor, folder, "x.drawio") as hand:
        hand.move("n-d", 0, 130)
        hand.style("n-b", "fillColor", "#ffcccc")
        hand.style("n-b", "fontColor", "#000000")
        hand.label("n-c", "Reworded by hand")
        hand.note("mine", 900, 0)
    moved, note = rect(folder, "n-d"), rect(folder, "mine")
    rebuild(folder, GROWN[text])
    now = cells(folder)
    assert (rect(folder, "n-d")[:2], rect(folder, "mine")) == (moved[:2], note)
    assert (now["n-b"].style["fillColor"], now["n-c"].value) == ("#ffcccc", "Reworded by hand")
    assert "n-new" in now


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_the_editor_draws_the_samples_as_drawd_does_and_saving_is_no_edit(editor, folder, sample):
    text = sample.read_text(encoding="utf-8")
    view = drawn(folder, text)
    with in_editor(editor, folder, "x.drawio"):
        for key, edge in view.edges.items():
            ends = editor.run(
                f"const points = graph.view.getState(cell({key!r})).absolutePoints;"
                "const by = graph.view.translate;"
                "return [points[0], points.at(-1)].flatMap(point => [point.x - by.x, point.y - by.y])"
            )
            assert ends == pytest.approx([*edge.points[0], *edge.points[-1]], abs=1.5)
    assert codes(folder.build("x.mmd", text + "%% a comment\n")) == []


@EACH_TYPE
def test_a_moved_node_takes_no_others_along(folder, text):
    before = drawn(folder, text).vertices
    with in_file(folder, "x.drawio") as hand:
        hand.move("n-a", 0, -150)
    folder.build("x.mmd", text.replace("\n", "\naccDescr: More\n", 1))
    assert [rect(folder, key) for key in ("n-b", "n-c", "n-d")] == [
        before[key].rect for key in ("n-b", "n-c", "n-d")
    ]


@EACH_TYPE
@pytest.mark.parametrize("victim", ["n-a", "n-c"])
def test_a_deleted_node_stays_deleted(folder, text, victim):
    drawn(folder, text)
    with in_file(folder, "x.drawio") as hand:
        hand.delete(victim)
    assert folder.build("x.mmd", GROWN[text]).status == "built"
    assert victim not in cells(folder)


def test_blocks_follow_the_source_to_other_places_while_a_placed_one_stays(folder):
    drawn(folder, "block\na b c\n")
    with in_file(folder, "x.drawio") as hand:
        hand.move("n-c", 0, 200)
    placed = rect(folder, "n-c")
    rebuild(folder, "block\nb a c\n")
    assert (rect(folder, "n-b").x < rect(folder, "n-a").x, rect(folder, "n-c")) == (True, placed)
    gap_px = rect(folder, "n-a").x - rect(folder, "n-b").x
    rebuild(folder, "block\nb space a c\n")
    assert rect(folder, "n-a").x - rect(folder, "n-b").x == 2 * gap_px


def test_services_follow_a_changed_side(folder):
    drawn(folder, ARCHITECTURE)
    rebuild(folder, ARCHITECTURE.replace("a:R --> L:b", "a:B --> T:b"))
    a, b = rect(folder, "n-a"), rect(folder, "n-b")
    assert (a.x, view_page(page(folder)).edges["e-a:b"].points[-1]) == (b.x, (b.centre.x, b.y))


def test_a_bent_edge_keeps_its_bends_and_its_ends(folder):
    drawn(folder, BLOCK)
    a, b = rect(folder, "n-a"), rect(folder, "n-b")
    bends = [
        (a.right + 10, a.centre.y),
        (a.right + 10, a.y - 30),
        (b.x - 14, a.y - 30),
        (b.x - 14, b.centre.y),
    ]
    with in_file(folder, "x.drawio") as hand:
        hand.bend("e-a:b", *bends)
    folder.build("x.mmd", BLOCK + "e\n")
    assert (list(cells(folder)["e-a:b"].geometry.points), rect(folder, "n-a")) == (bends, a)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_damaged_sources_are_read_soundly(sample):
    chance, whole = random.Random(5), sample.read_text(encoding="utf-8")
    for _ in range(150):
        text = damaged(
            whole, chance, ("end\n", "block:", '"', "((", ")", "]", ":", "-->", "\n", " in ", "{group}")
        )
        assert_sound(read_mermaid(text), text)


def test_branches_keep_their_sides_once_a_topic_is_placed(folder):
    drawn(folder, MINDMAP)
    with in_file(folder, "x.drawio") as hand:
        hand.move("n-a/x", 60, 0)
    rebuild(folder, MINDMAP + "".join(f"    leaf {number}\n" for number in range(9)))
    assert rect(folder, "n-c").x < rect(folder, "n-Root").x < rect(folder, "n-b").x


@EACH_TYPE
def test_nodes_grouped_in_the_editor_stay_and_outlive_a_fresh_layout(editor, folder, text):
    drawn(folder, text)
    with in_editor(editor, folder, "x.drawio") as hand:
        hand.run("graph.setSelectionCells([cell('n-a'), cell('n-b')]); ui.actions.get('group').funct()")
    placed = rect(folder, "n-a")
    assert folder.build("x.mmd", GROWN[text]).status == "built"
    assert rect(folder, "n-a")[:2] == placed[:2]
    assert folder.build("x.mmd", relayout=True).status == "built"
    assert cells(folder)["n-a"].parent == cells(folder)["n-b"].parent != "1"
