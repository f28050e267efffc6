"""What holds for all four notations, shown on their samples."""

import random
from pathlib import Path

import pytest

from formats.diagnostics import has_errors
from tests.support.folder import codes
from tests.support.hands import cells, in_editor, rect
from tests.support.mermaid import page_of
from tests.support.notations import drawn
from tests.support.readings import damaged

SAMPLES = Path(__file__).parents[2] / "samples"
# A shape to move, one to recolour and reword, and a line to add.
EDITS = {
    "parcel_locker": ("n-Returned", "n-Waiting", "Empty --> Faulty : door jams"),
    "bike_hire_containers": ("n-payments", "n-api", 'System(maps, "Maps")\nRel(app, maps, "Shows")'),
    "clinic_booking": ("n-Vet", "n-Book", 'Owner -- Pay("Pay a bill")'),
    "book_proofing": ("n-print", "n-edit", "print --> archive[Archive]"),
}
SCRAPS = [*"{}()[]\"':;,$<>@\n", "-->", "--\n", "end\n", "[*]", "state ", "note ", ":::", "}\n"]


def sample(name):
    return (SAMPLES / f"{name}.mmd").read_text(encoding="utf-8")


@pytest.mark.parametrize("theme", ["default", "dark"])
@pytest.mark.parametrize("name", EDITS)
def test_a_sample_builds_under_the_strict_profile(folder, name, theme):
    assert drawn(folder, sample(name) + f'%%{{init: {{"theme": "{theme}"}}}}%%').edges


@pytest.mark.parametrize("name", EDITS)
def test_edits_in_the_real_editor_outlast_a_change_of_the_source(editor, folder, name):
    moved, restyled, more = EDITS[name]
    folder.build("x.mmd", sample(name))
    with in_editor(editor, folder, "x.drawio") as hand:
        hand.move(moved, 10, 10)
        hand.style(restyled, "fillColor", "#336600")
        hand.label(restyled, "By hand")
    before = cells(folder)
    receipt = folder.build("x.mmd", sample(name) + more)
    after = cells(folder)
    assert receipt.status == "built"
    assert [code for code in codes(receipt) if code.startswith("merge.")] == ["merge.drift"]
    assert after.keys() > before.keys()
    assert after[moved].geometry == before[moved].geometry
    assert (after[restyled].value, after[restyled].style["fillColor"]) == ("By hand", "#336600")
    state = folder.state()
    assert (folder.build("x.mmd").status, folder.state()) == ("unchanged", state)


def test_a_bar_keeps_its_length_when_the_source_changes_and_a_length_set_by_hand(editor, folder):
    folder.build("x.mmd", sample("parcel_locker"))
    length_px = rect(folder, "n-ready").width
    with in_editor(editor, folder, "x.drawio") as hand:
        hand.resize("n-loaded", 150, 10)
    folder.build("x.mmd", sample("parcel_locker") + "Collected --> Rated")
    assert (rect(folder, "n-loaded").width, rect(folder, "n-ready").width) == (150, length_px)


@pytest.mark.parametrize("name", EDITS)
def test_a_damaged_sample_gives_a_sound_graph_or_an_error_with_a_place(name):
    chance = random.Random(name)
    for _ in range(300):
        page = page_of(damaged(sample(name), chance, SCRAPS))
        nodes = page.diagram.nodes
        assert all(found.span for found in page.diagnostics)
        if not has_errors(page.diagnostics):
            assert all({edge.source, edge.target} <= nodes.keys() for edge in page.diagram.edges)
            assert all(node.parent is None or nodes[node.parent].is_container for node in nodes.values())
