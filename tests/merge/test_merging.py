"""The rules of docs/hand-edits.md, with the edits made in the file."""

import re
import zlib
from base64 import b64decode
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pytest

from converter.layout import page as layout
from converter.options import CheckOptions, DrawOptions, Profile
from tests.support.folder import FLOW, HAND_DRAWN, QUICK, TWO_PAGES, codes
from tests.support.hands import cells, in_file, rect

CHAIN = "flowchart TD\n  a[Alpha] --> b[Beta]\n  b --> c[Gamma]\n"
MORE = "  c --> d[Delta]\n"
NESTED = (
    "flowchart TD\n  subgraph s\n    a[Alpha]\n  end\n  subgraph t\n    b[Beta]\n  end\n  a --> b --> c\n"
)
YELLOW = "#ffcc00"
STRICT = replace(QUICK, check=CheckOptions(Profile.STRICT))


def edit(folder, source=CHAIN, name="x.mmd"):
    assert folder.build(name, source).ok
    return in_file(folder, "x.drawio")


def painted(folder):
    return [cell.id for cell in cells(folder).values() if YELLOW in cell.style.values()]


def messages(receipt):
    return [
        found.message.partition("; version")[0] for found in receipt.diagnostics if "merge." in found.code
    ]


class TestMatching:
    @pytest.mark.parametrize(
        ("source", "heir"),
        [
            ("a[Alpha] --> z[Beta]\nz --> c[Gamma]\nz --> new", "n-z"),  # the label
            ("a[Alpha] --> z[Other]\nz --> c[Gamma]", "n-z"),  # the neighbours
            ("a[Alpha] --> b[New]\nb --> c[Beta]\nc --> d[Gamma]", "n-c"),  # a renumbering
            ("a[Alpha] --> b[Other]\nb --> c[Gamma]\nc --> z[Beta]", "n-b"),  # an id outweighs one label
            ("a[Alpha] --> y & z --> c[Gamma]", None),  # either could be it
            ("a[Alpha] --> c[Gamma]\nz", None),
        ],
    )
    def test_which_node_takes_the_edits_of_one_that_changed(self, folder, source, heir):
        with edit(folder) as hand:
            hand.style("n-b", "fillColor", YELLOW)
        receipt = folder.build("x.mmd", f"flowchart TD\n{source}\n")
        assert (painted(folder), codes(receipt)) == (([heir], []) if heir else ([], ["merge.conflict"]))

    @pytest.mark.parametrize(
        ("labels", "heir"), [("new one two", "e-a:b#3"), ("two", "e-a:b"), ("one other", "e-a:b#2")]
    )
    def test_parallel_edges_are_known_by_label_and_then_by_order(self, folder, labels, heir):
        def source(words):
            return "flowchart TD\n" + "".join(f"a -->|{word}| b\n" for word in words.split())

        with edit(folder, source("one two")) as hand:
            hand.style("e-a:b#2", "labelBorderColor", YELLOW)
        folder.build("x.mmd", source(labels))
        assert painted(folder) == [heir]

    def test_a_deleted_node_stays_deleted_under_another_id_and_theme(self, folder):
        with edit(folder) as hand:
            hand.delete("e-b:c")
            hand.delete("n-c")
        receipt = folder.build(
            "x.mmd", CHAIN.replace("c[", "z["), options=replace(QUICK, draw=DrawOptions("dark"))
        )
        assert (messages(receipt), list(cells(folder))[2:]) == (
            ["`z` was deleted by hand"],
            ["n-a", "n-b", "e-a:b"],
        )

    def test_a_copy_is_the_persons_own_even_after_its_original_is_deleted(self, folder):
        with edit(folder) as hand:
            hand.cells["copy"] = replace(hand.cells["n-c"].copy(), id="copy")
            hand.move("copy", 300, 0)
        folder.build("x.mmd", CHAIN + "  a --> d\n")
        with in_file(folder, "x.drawio") as hand:
            hand.delete("n-c")
        folder.build("x.mmd", CHAIN + "  a --> d --> e\n")
        assert ("copy" in cells(folder), "n-c" in cells(folder)) == (True, False)


class TestConflicts:
    @pytest.mark.parametrize(
        ("before", "after", "message"),
        [
            (
                "label: A",
                "label: B",
                "the label of `a` was set to `Mine` by hand, but the source changed it to `B`",
            ),
            (
                "style: fillColor=#ffffff",
                "style: fillColor=#eeeeee",
                "set to `#ffcc00` by hand, .* `#eeeeee`",
            ),
            ("position: [0, 0]", "position: [9, 9]", r"position .* `\(400, 0\)` by hand, .* `\(9, 9\)`"),
            ("width: 130", "width: 140", "size .* `200 x 70` by hand, .* `140 x 40`"),
        ],
    )
    def test_the_source_wins_only_what_it_changed(self, folder, before, after, message):
        source = "nodes:\n  a: {label: A, style: fillColor=#ffffff, position: [0, 0], width: 130}\n"
        with edit(folder, source, "x.yaml") as hand:
            hand.label("n-a", "Mine")
            hand.style("n-a", "fillColor", YELLOW)
            hand.move("n-a", 400, 0)
            hand.resize("n-a", 200, 70)
        receipt = folder.build("x.yaml", source.replace(before, after))
        [found] = [each for each in receipt.diagnostics if each.code == "merge.conflict"]
        assert re.search(message, found.message)
        a = cells(folder)["n-a"]
        kept = [
            a.value == "Mine",
            a.style["fillColor"] == YELLOW,
            a.geometry.x == 400,
            a.geometry.width == 200,
        ]
        assert kept == [not before.startswith(key) for key in ("label", "style", "position", "width")]

    def test_taking_an_edit_into_the_source_ends_the_drift_and_is_no_conflict(self, folder):
        with edit(folder) as hand:
            hand.label("n-a", "Mine")
        assert codes(folder.build("x.mmd", options=STRICT)) == ["merge.drift"]
        assert codes(folder.build("x.mmd", CHAIN.replace("Alpha", "Mine"), options=STRICT)) == []
        assert codes(folder.build("x.mmd", CHAIN.replace("Alpha", "Next"), options=STRICT)) == []

    def test_two_shapes_are_not_mixed(self, folder):
        with edit(folder) as hand:
            hand.cells["n-a"].style = {"ellipse": None, **hand.cells["n-a"].style}
        assert codes(folder.build("x.mmd", CHAIN + MORE)) == []
        assert next(iter(cells(folder)["n-a"].style)) == "ellipse"
        assert codes(folder.build("x.mmd", CHAIN.replace("[Alpha]", "[(Alpha)]"))) == ["merge.conflict"]
        assert "ellipse" not in cells(folder)["n-a"].style

    def test_a_deleted_node_comes_back_with_its_edges_when_the_source_connects_it(self, folder):
        with edit(folder) as hand:
            hand.delete("e-b:c")
            hand.delete("n-c")
        receipt = folder.build("x.mmd", CHAIN + MORE)
        assert messages(receipt) == ["`c` was deleted by hand, but the source connected it, so it is back"]
        assert {"n-c", "e-b:c", "e-c:d"} <= cells(folder).keys()

    def test_containers_that_would_hold_each_other_follow_the_source(self, folder):
        with edit(folder, NESTED) as hand:
            hand.cells["n-s"].parent = "n-t"
        receipt = folder.build(
            "x.mmd", NESTED.replace("  end\n  subgraph t", "  subgraph t").replace("end", "end\nend")
        )
        assert codes(receipt) == ["merge.conflict"]
        assert (cells(folder)["n-s"].parent, cells(folder)["n-t"].parent) == ("1", "n-s")

    def test_an_edge_that_was_reconnected_to_a_removed_node_follows_the_source(self, folder):
        with edit(folder) as hand:
            hand.cells["e-a:b"].target = "n-c"
        assert messages(folder.build("x.mmd")) == ["edge `a -> b` was made to end at `c` by hand"]
        assert codes(folder.build("x.mmd", FLOW)) == ["merge.conflict"]
        assert cells(folder)["e-a:b"].target == "n-b"

    def test_a_save_from_an_older_buffer_is_merged_with_the_current_source(self, folder):
        with edit(folder) as hand:
            folder.build("x.mmd", CHAIN.replace("Beta", "Newer") + MORE)
            hand.style("n-b", "fillColor", YELLOW)
        assert codes(folder.build("x.mmd")) == []
        assert (cells(folder)["n-b"].value, painted(folder), "n-d" in cells(folder)) == (
            "Newer",
            ["n-b"],
            True,
        )


class TestArrangement:
    @pytest.mark.parametrize(
        "source",
        [
            NESTED.replace("  subgraph t\n    b[Beta]\n  end\n", "  b[Beta]\n"),
            NESTED.replace("b[Beta]", "subgraph u\nb[Beta]\nend"),
            NESTED.replace("TD", "LR"),
            NESTED.replace("b[Beta]", "b[Beta] --> e & f & g"),
        ],
    )
    def test_a_node_placed_by_hand_stays_as_containers_come_grow_and_go(self, folder, source):
        with edit(folder, NESTED) as hand:
            hand.move("n-b", 5, 5)
        placed = rect(folder, "n-b")
        assert "merge.conflict" not in codes(folder.build("x.mmd", source))
        assert rect(folder, "n-b")[:2] == placed[:2]

    def test_a_node_that_the_source_puts_into_another_container_goes_there(self, folder):
        with edit(folder, NESTED) as hand:
            hand.move("n-c", 400, 0)
        assert codes(folder.build("x.mmd", NESTED.replace("b[Beta]", "b[Beta]\nc"))) == ["merge.conflict"]
        assert cells(folder)["n-c"].parent == "n-t"

    @pytest.mark.parametrize("shape", ["[Beta]", "{Beta}", "((Beta))"])
    def test_a_label_reworded_by_hand_gets_a_box_that_fits_unless_that_was_sized_too(self, folder, shape):
        source = CHAIN.replace("[Beta]", shape)
        with edit(folder, source) as hand:
            hand.label("n-b", "A much longer label, which goes on and on and needs several lines to itself")
        assert "check.text-fit" in codes(folder.build("x.mmd"))
        for more in (MORE, MORE + "  d --> e\n"):
            assert codes(folder.build("x.mmd", source + more)) == ["merge.drift"]
        with in_file(folder, "x.drawio") as hand:
            hand.resize("n-b", 51, 51)
        folder.build("x.mmd", source)
        assert rect(folder, "n-b")[2:] == (51, 51)

    def test_a_stacking_order_stays(self, folder):
        with edit(folder) as hand:
            hand.cells["n-a"] = hand.cells.pop("n-a")
        for more in (MORE, MORE + "  d --> e\n"):
            folder.build("x.mmd", CHAIN + more)
            assert list(cells(folder))[-1] == "n-a"

    def test_relayout_drops_places_sizes_and_bends_and_keeps_the_rest(self, folder):
        folder.build("x.mmd", CHAIN)
        generated = cells(folder)
        with in_file(folder, "x.drawio") as hand:
            hand.move("n-a", 300, 0)
            hand.resize("n-b", 200, 90)
            hand.bend("e-b:c", (400, 130), (400, 200))
            hand.style("n-a", "fillColor", YELLOW)
            hand.label("n-c", "Mine")
            hand.note("note", 600, 0)
        receipt = folder.build("x.mmd", relayout=True)
        assert codes(receipt) == ["merge.drift", "merge.arrangement-dropped"]
        assert 'width="200"' in Path(receipt.diagnostics[1].evidence["saved_as"]).read_text()
        now = cells(folder)
        assert (painted(folder), now["n-c"].value, now["note"].geometry.x) == (["n-a"], "Mine", 600)
        assert (now["n-a"].geometry.x, now["e-b:c"].geometry.points) == (now["n-b"].geometry.x, ())
        assert now["n-b"].geometry.width == generated["n-b"].geometry.width

    def test_relayout_places_an_added_shape_that_has_an_edge(self, folder):
        with edit(folder) as hand:
            hand.note("note", 900, -500)
            hand.connect("pointer", "n-c", "note")
        assert codes(folder.build("x.mmd", relayout=True)) == []
        assert 0 < rect(folder, "note").y - rect(folder, "n-c").bottom < 100

    def test_force_keeps_every_edit_and_then_has_nothing_to_write(self, folder):
        with edit(folder) as hand:
            hand.move("n-a", 300, 0)
            hand.style("n-a", "fillColor", YELLOW)
        placed = rect(folder, "n-a")
        assert codes(folder.build("x.mmd", force=True)) == []
        assert (rect(folder, "n-a"), painted(folder)) == (placed, ["n-a"])
        assert folder.build("x.mmd", force=True).status == "unchanged"

    def test_a_defect_that_a_person_made_starts_no_repair(self, folder, monkeypatch):
        with edit(folder) as hand:
            hand.move("n-a", 10, 70)
            hand.move("n-b", 1, 0)
        seeds, lay_out = [], layout.lay_out
        monkeypatch.setattr(layout, "lay_out", lambda *given: (seeds.append(given[1].seed), lay_out(*given)))
        assert any(code.startswith("check.") for code in codes(folder.build("x.mmd", CHAIN + MORE)))
        assert seeds == [0]


class TestDrift:
    @pytest.mark.parametrize(
        ("old", "new", "told"),
        [
            ('"Alpha"', '"&lt;b&gt;Alpha&lt;/b&gt;"', []),
            ('"Alpha"', '"Mine"', ["`a` reads `Mine` by hand, but `Alpha` in the source"]),
            ('"Alpha"', '"Alpha" visible="0"', ["`a` was hidden by hand"]),
            ('name="x"', 'name="Mine"', []),
            (
                'target="n-c"',
                'target="n-a"',
                ["edge `b -> c` was made to end at `a` by hand"],
            ),
        ],
    )
    def test_it_is_the_same_before_and_after_a_merge_and_fails_the_strict_profile(
        self, folder, old, new, told
    ):
        folder.build("x.mmd", CHAIN)
        folder.edit("x.drawio", old, new)
        assert messages(folder.build("x.mmd")) == told
        assert messages(folder.build("x.mmd", CHAIN + MORE)) == told
        assert new.split()[-1] in folder.text("x.drawio")
        assert folder.build("x.mmd", options=STRICT).ok == (not told)


class TestBaselines:
    @pytest.mark.parametrize(
        ("pattern", "replacement"),
        [
            (r'(id="n-b".*?) drawdBase="[^"]*"', r"\1"),
            (r'(id="n-b".*?made=)....', r"\1XXXX"),
            (r' drawdBase="v1 id=[^"]*"', ""),
            (r"cells=....", "cells="),
            (r' outline=[^"]*', ""),
            (r' (outline=[^"]*|drawdBase="v1 id=[^"]*")', ""),
        ],
    )
    def test_damage_costs_no_edit_and_is_told_once(self, folder, pattern, replacement):
        with edit(folder) as hand:
            hand.move("n-b", 300, 0)
            hand.style("n-b", "fillColor", YELLOW)
            hand.note("note", 600, 0)
        placed = rect(folder, "n-b")
        folder.write("x.drawio", re.sub(pattern, replacement, folder.text("x.drawio")))
        assert "merge.baseline-lost" in codes(folder.build("x.mmd", CHAIN + MORE))
        assert "merge.baseline-lost" not in codes(folder.build("x.mmd", CHAIN + MORE + "  d --> e\n"))
        assert (rect(folder, "n-b"), painted(folder)) == (placed, ["n-b"])
        assert {"note", "n-d", "n-e"} <= cells(folder).keys()

    def test_without_its_baseline_a_cell_still_follows_a_new_label(self, folder):
        with edit(folder) as hand:
            hand.cells["n-b"].attributes.clear()
            hand.style("n-b", "fillColor", YELLOW)
        folder.build("x.mmd", CHAIN.replace("Beta", "Newer"))
        assert (cells(folder)["n-b"].value, painted(folder)) == ("Newer", ["n-b"])

    def test_a_page_without_its_stamp_is_merged_by_its_cells(self, folder):
        with edit(folder, TWO_PAGES, "x.yaml") as hand:
            hand.page.root.attributes.clear()
            hand.style("n-b", "fillColor", YELLOW)
        assert codes(folder.build("x.yaml", TWO_PAGES.replace("a -> b", "e -> b"))) == ["merge.baseline-lost"]
        assert (painted(folder), "n-a" in cells(folder), "n-e" in cells(folder)) == (["n-b"], False, True)

    def test_conflict_markers_fail_the_build_and_say_what_to_do(self, folder):
        folder.build("x.mmd", CHAIN)
        folder.edit("x.drawio", "      </root>", "<<<<<<< ours\n=======\n>>>>>>> theirs\n</root>")
        conflicted = folder.text("x.drawio")
        [found] = folder.build("x.mmd", CHAIN + MORE).diagnostics
        assert (found.code, folder.text("x.drawio")) == ("drawio.conflict", conflicted)
        assert "git checkout" in found.fixes[0]

    def test_they_hold_no_text_and_no_link_holds_them(self, folder):
        receipt = folder.build("x.csv", "# label: %name%\nname,team\nSecretive,Hidden\n")
        baselines = re.findall('drawdBase="(.*?)"', folder.text("x.drawio"))
        assert len(baselines) == 2
        assert not re.search("Secretive|Hidden|team", "".join(baselines))
        linked = zlib.decompress(b64decode(unquote(receipt.link.partition("#R")[2])), -zlib.MAX_WBITS)
        assert (b"Secretive" in linked, b"drawdBase" in linked) == (True, False)

    @pytest.mark.parametrize("is_edited", [False, True])
    def test_rewording_a_label_changes_its_line_and_the_stamp(self, folder, is_edited):
        with edit(folder, NESTED) as hand:
            hand.move("n-c", 300 * is_edited, 0)
        folder.build("x.mmd", force=True)
        before = folder.text("x.drawio").splitlines()
        folder.build("x.mmd", NESTED.replace("Beta", "Bets"))
        after = folder.text("x.drawio").splitlines()
        changed = [new for old, new in zip(before, after, strict=True) if old != new]
        assert [re.search('id="(.*?)"', line)[1] for line in changed] == ["0", "n-b"]


class TestPages:
    def test_a_page_that_the_source_renames_keeps_its_edits(self, folder):
        with edit(folder, TWO_PAGES, "x.yaml") as hand:
            hand.style("n-b", "fillColor", YELLOW)
        assert messages(folder.build("x.yaml", TWO_PAGES.replace("One", "First"))) == []
        assert (list(folder.pages("x.drawio")), painted(folder)) == (["First", "Two"], ["n-b"])

    def test_a_name_given_by_hand_yields_to_a_new_one_in_the_source(self, folder):
        with edit(folder, TWO_PAGES, "x.yaml") as hand:
            hand.page.name = "Mine"
        assert messages(folder.build("x.yaml", TWO_PAGES.replace("One", "First"))) == [
            "the name of the page was set to `Mine` by hand, but the source changed it to `First`"
        ]

    def test_an_edited_page_that_the_source_removes_is_in_a_version(self, folder):
        with edit(folder, TWO_PAGES, "x.yaml") as hand:
            hand.note("precious", 300, 0)
        receipt = folder.build("x.yaml", TWO_PAGES.replace("  One:\n    edges: [a -> b]\n", ""))
        [found] = [each for each in receipt.diagnostics if each.code == "merge.conflict"]
        assert "precious" in Path(found.evidence["saved_as"]).read_text()

    def test_an_order_given_by_hand_yields_to_a_new_one_in_the_source(self, folder):
        three = "  Three:\n    edges: [f -> g]\n"
        with edit(folder, TWO_PAGES + three, "x.yaml") as hand:
            hand.document.pages.reverse()
        receipt = folder.build("x.yaml", TWO_PAGES.replace("pages:\n", f"pages:\n{three}"))
        assert ("merge.conflict" in codes(receipt), [*folder.pages("x.drawio")]) == (
            True,
            ["Three", "One", "Two"],
        )

    def test_an_added_page_keeps_its_place(self, folder):
        folder.build("x.yaml", TWO_PAGES)
        sketch = HAND_DRAWN.removeprefix("<mxfile>").removesuffix("</mxfile>")
        folder.edit("x.drawio", '<diagram id="page-Two"', f'{sketch}<diagram id="page-Two"')
        folder.build("x.yaml", TWO_PAGES + "  Three:\n    edges: [f -> g]\n")
        assert list(folder.pages("x.drawio")) == ["One", "Sketch", "Two", "Three"]
