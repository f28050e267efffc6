"""What happens after a hand edit: the source catches up, the theme changes, or an older buffer is saved."""

from dataclasses import replace

import pytest

from converter.options import CheckOptions, DrawOptions, Profile
from formats.colours import contrast_ratio
from formats.drawio.document import parse_style
from tests.support.folder import QUICK, TWO_PAGES, codes
from tests.support.hands import cells, in_editor, in_file, page, rect

FORK = "flowchart TD\n  a --> b\n  a --> c\n"
GROUPS = "flowchart LR\n  subgraph s\n    a -->|go| b\n  end\n  b --> c\n"
PINK = "#ff9999"
DARK = replace(QUICK, draw=DrawOptions("dark"))
STRICT = replace(QUICK, check=CheckOptions(Profile.STRICT))


def edit(folder, source=FORK, name="x.mmd"):
    assert folder.build(name, source).ok
    return in_file(folder, "x.drawio")


def about_edits(receipt):
    return [code for code in codes(receipt) if not code.startswith("check.")]


def edges(folder):
    return sorted(cell.id for cell in cells(folder).values() if cell.is_edge)


def draw_box(hand, cell_id, text, x=400, style="rounded=0;whiteSpace=wrap;html=1"):
    hand.note(cell_id, x, 300)
    hand.label(cell_id, text)
    hand.cells[cell_id].style = parse_style(style)


class TestTheSourceGainsWhatWasDrawn:
    def test_an_edge_from_the_real_editor_keeps_its_bends_and_style(self, editor, folder):
        folder.build("x.mmd", FORK)
        with in_editor(editor, folder, "x.drawio") as hand:
            hand.connect("mine", "n-b", "n-c")
            hand.bend("mine", (80, 220), (240, 220))
            hand.style("mine", "strokeColor", "#cc0000")
        assert about_edits(folder.build("x.mmd")) == ["merge.drift"]
        for more in ("  b --> c\n", "  b --> c\n  a --> d\n"):
            assert codes(folder.build("x.mmd", FORK + more, options=STRICT)) == []
            edge = cells(folder)["e-b:c"]
            assert ("mine" in cells(folder), edge.geometry.points) == (False, ((80, 220), (240, 220)))
            assert [edge.style.get(key) for key in ("strokeColor", "dashed", "edgeStyle", "endArrow")] == [
                *("#cc0000", "1", None, "block")
            ]

    @pytest.mark.parametrize(
        ("text", "line", "left", "found"),
        [
            ("fast", "b -->|fast| c", [], []),
            ("", "b -->|fast| c", [], []),
            ("fast", "b --> c", [], ["merge.drift"]),  # the label is still only in the drawing
            ("fast", "b -->|slow| c", ["mine"], ["merge.drift"]),
            ("", "c --> b", ["mine"], ["merge.drift"]),
        ],
    )
    def test_which_edge_is_the_same(self, folder, text, line, left, found):
        with edit(folder) as hand:
            hand.connect("mine", "n-b", "n-c")
            hand.label("mine", text)
        receipt = folder.build("x.mmd", f"{FORK}  {line}\n")
        assert (edges(folder)[3:], about_edits(receipt)) == (left, found)

    def test_a_box_keeps_its_place_its_colour_and_its_edge(self, folder):
        with edit(folder) as hand:
            draw_box(hand, "box", "Cache")
            hand.style("box", "fillColor", PINK)
            hand.connect("mine", "n-b", "box")
        placed = rect(folder, "box")
        for more in ("  b --> k[Cache]\n", "  b --> k[Cache] --> d\n"):
            assert about_edits(folder.build("x.mmd", FORK + more)) == []
            now = cells(folder)
            assert (rect(folder, "n-k"), now.keys() & {"box", "mine"}) == (placed, set())
            assert now["n-k"].style == now["n-a"].style | {"fillColor": PINK}

    def test_the_shape_and_colour_that_the_source_gives_it_win(self, folder):
        with edit(folder) as hand:
            draw_box(hand, "box", "Cache", style=f"ellipse;fillColor={PINK}")
        receipt = folder.build("x.mmd", FORK + "  k{Cache}\n  style k fill:#ccffcc\n")
        assert about_edits(receipt) == ["merge.conflict"] * 2
        assert cells(folder)["n-k"].style["fillColor"] == "#ccffcc"

    @pytest.mark.parametrize(("boxes", "line"), [(2, "k[Cache]"), (1, "k[Cache] --> m[Cache]")])
    def test_not_if_the_label_is_ambiguous(self, folder, boxes, line):
        with edit(folder) as hand:
            for number in range(boxes):
                draw_box(hand, f"box{number}", "Cache", 400 + 200 * number)
        folder.build("x.mmd", f"{FORK}  {line}\n")
        assert sum(cell.value == "Cache" for cell in cells(folder).values()) == 3


class TestColours:
    def test_they_outlast_a_theme_and_their_text_stays_readable(self, folder):
        with edit(folder) as hand:
            hand.style("n-a", "fillColor", PINK)
            hand.style("e-a:b", "strokeColor", "#cc0000")
        light = cells(folder)["n-a"].style
        for options in (DARK, QUICK):
            assert codes(folder.build("x.mmd", options=options)) == []
            style = cells(folder)["n-a"].style
            assert (style["fillColor"], cells(folder)["e-a:b"].style["strokeColor"]) == (PINK, "#cc0000")
            assert contrast_ratio(style["fontColor"], PINK) >= 4.5
        assert style == light

    def test_so_does_the_background(self, folder):
        with edit(folder, "---\ntitle: Plan\n---\n" + FORK) as hand:
            hand.page.model_attributes["background"] = "#fff8e0"
        assert codes(folder.build("x.mmd", options=DARK)) == []
        assert page(folder).model_attributes["background"] == "#fff8e0"

    def test_they_outlast_nesting_and_a_fill_around_them(self, folder):
        with edit(folder, GROUPS) as hand:
            hand.style("n-s", "strokeColor", PINK)
            hand.style("e-a:b", "labelBackgroundColor", PINK)
        nested = GROUPS.replace("  subgraph s", "  subgraph all\n  subgraph s").replace("end", "end\n  end")
        for source in (nested, nested + "  style s fill:#ddffdd\n"):
            assert about_edits(folder.build("x.mmd", source)) == []
            now = cells(folder)
            assert (now["n-s"].style["strokeColor"], now["e-a:b"].style["labelBackgroundColor"]) == (
                PINK,
                PINK,
            )

    def test_a_colour_that_the_source_gives_the_cell_wins(self, folder):
        with edit(folder) as hand:
            hand.style("n-a", "fillColor", PINK)
        assert codes(folder.build("x.mmd", FORK + "  style a fill:#ccffcc\n", options=DARK)) == [
            "merge.conflict"
        ]
        assert cells(folder)["n-a"].style["fillColor"] == "#ccffcc"


@pytest.mark.parametrize("is_buffer_edited", [True, False])
def test_a_save_from_an_older_buffer_names_the_version_with_the_edits_in_between(folder, is_buffer_edited):
    with edit(folder) as hand:
        hand.move("n-a", 20 * is_buffer_edited, 0)
    buffer = folder.text("x.drawio")
    with edit(folder, FORK + "  c --> d\n") as hand:
        hand.note("Remember", 400, 0)
    holder = folder.build("x.mmd").version
    folder.write("x.drawio", buffer)
    [found] = folder.build("x.mmd").diagnostics
    assert (found.code, found.evidence["version"]) == ("output.older-buffer", holder)
    assert "Remember" in folder.versions("x.mmd")[holder - 1].path.read_text()
    assert "n-d" in cells(folder)


def test_fixes_on_an_edited_page_speak_of_the_editor(folder):
    with edit(folder) as hand:
        hand.move("n-b", rect(folder, "n-c").x - rect(folder, "n-b").x + 10, 10)
        hand.move("n-c", 0, 5)
    for source in (FORK, FORK + "  a --> d\n"):
        [found] = [each for each in folder.build("x.mmd", source).diagnostics if each.code == "check.overlap"]
        assert found.fixes[0].startswith("in draw.io, move `")
        assert "--relayout" in found.fixes[1]
    assert "check.overlap" not in codes(folder.build("x.mmd", relayout=True))


@pytest.mark.parametrize(
    ("change", "found"),
    [
        (lambda hand: hand.label("n-a", "Mine"), ["merge.drift"]),
        (lambda hand: hand.document.pages.pop(), ["merge.drift"]),
        (lambda hand: hand.style("n-a", "fillColor", PINK), []),
    ],
)
def test_check_fails_on_drift_where_a_build_would(folder, change, found):
    with edit(folder, TWO_PAGES, "x.yaml") as hand:
        change(hand)
    folder.build("x.yaml")
    assert codes(folder.build("x.yaml", check_stale=True, write=False)) == []
    checked = folder.build("x.yaml", options=STRICT, check_stale=True, write=False)
    built = folder.build("x.yaml", options=STRICT)
    assert (codes(checked), checked.ok, checked.diagnostics) == (found, built.ok, built.diagnostics)


def test_the_loose_edges_of_a_pasted_node_are_no_drift(folder):
    with edit(folder) as hand:
        hand.cut_and_paste("n-b")
    assert about_edits(folder.build("x.mmd")) == []
