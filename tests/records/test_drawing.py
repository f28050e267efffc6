"""How records, their markers and their cardinalities are drawn."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

from converter.options import CheckOptions, DrawOptions, Profile
from converter.view import view_page
from formats.colours import contrast_ratio
from tests.support.folder import QUICK, codes
from tests.support.hands import cells, page, rect
from tests.support.pictures import colour_at, page_of, shape, tree_of, warnings_of

SAMPLES = Path(__file__).parents[2] / "samples"
NAMES = ["lending_library", "ferry_bookings", "vaccine_fridge"]
STRICT = replace(QUICK, check=CheckOptions(Profile.STRICT))


def sample(name):
    return (SAMPLES / f"{name}.mmd").read_text(encoding="utf-8")


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("name", NAMES)
def test_samples_build_strictly_and_once(folder, name, theme):
    options = replace(STRICT, draw=DrawOptions(theme=theme))
    receipt = folder.build("x.mmd", sample(name), options=options)
    assert (receipt.status, codes(receipt)) == ("built", [])
    assert folder.build("x.mmd", options=options).status == "unchanged"


@pytest.mark.parametrize("name", NAMES)
def test_the_editor_keeps_the_rows_where_they_are_and_their_text_inside(editor, folder, name):
    folder.build("x.mmd", sample(name))
    opened = editor.load(folder.text("x.drawio"))
    assert opened.problems == []
    (drawn,) = opened.pages
    rows = [key for key in drawn.text_boxes if key.startswith("r-")]
    assert len(rows) > 10
    for key in rows:
        (x, y, width, height), (left, top, across, down) = drawn.boxes[key], drawn.text_boxes[key]
        assert x <= left <= left + across <= x + width, key
        assert y <= top <= top + down <= y + height, key
    editor.run(
        "const records = Object.values(graph.model.cells).filter(each => /Role=record/.test(each.style));"
        "graph.setCellStyles('shadow', '1', records)"
    )
    before = {key: vertex.rect for key, vertex in view_page(page(folder)).vertices.items()}
    folder.write("x.drawio", editor.save())
    assert "shadow=1" in folder.text("x.drawio")
    assert {key: vertex.rect for key, vertex in view_page(page(folder)).vertices.items()} == before


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("classDiagram\nA <|--* B", ("block", "0"), ("diamondThin", "1")),
        ("classDiagram\nA o--> B", ("diamondThin", "0"), ("open", "0")),
        ("classDiagram\nA ()--() B", ("circle", "0"), ("circle", "0")),
        ("erDiagram\nA ||--o{ B : x", ("ERmandOne", "0"), ("ERzeroToMany", "0")),
        ("erDiagram\nA }|--o| B : x", ("ERoneToMany", "0"), ("ERzeroToOne", "0")),
        ("requirementDiagram\nA - contains -> B", ("circlePlus", "0"), ("none", None)),
    ],
)
def test_markers_are_the_editors_own(folder, text, start, end):
    folder.build("x.mmd", text)
    style = cells(folder)["e-A:B"].style
    assert [(style[f"{side}Arrow"], style.get(f"{side}Fill")) for side in ("start", "end")] == [start, end]
    assert warnings_of(page(folder)) == {}


def test_a_subclass_is_drawn_below_its_parent(folder):
    folder.build("x.mmd", "classDiagram\nLeaf --|> Base")
    assert rect(folder, "n-Base").bottom < rect(folder, "n-Leaf").y


def test_a_table_has_only_the_columns_that_it_uses(folder):
    folder.build("x.mmd", 'erDiagram\nA {\nint x\n}\nB {\nint x PK\nint y "why"\n}\nC')
    by_row = {}
    for cell in cells(folder).values():
        by_row.setdefault(cell.parent, []).append(cell.value)
    assert [by_row[row] for row in ("r-A:x", "r-B:x", "r-B:y")] == [
        ["x", "int"],
        ["PK", "x", "int", ""],
        ["", "y", "int", "why"],
    ]
    assert "n-C" not in by_row


def test_a_chosen_fill_covers_the_body_and_its_text_stays_readable(folder):
    folder.build("x.mmd", "erDiagram\nA {\nint x\n}\nstyle A fill:#123456")
    box = rect(folder, "n-A")
    assert colour_at(page(folder), box.right - 5, box.bottom - 5) == "#123456"
    inks = [cell.style["fontColor"] for cell in cells(folder).values() if cell.value]
    assert len(inks) == 3
    assert all(contrast_ratio(ink, "#123456") >= 4.5 for ink in inks)


@pytest.mark.parametrize(
    ("style", "lines"),
    [("", [True, True]), ("rowLines=0", [False, True]), ("rowLines=0;columnLines=0", [False, False])],
)
def test_a_picture_has_the_lines_of_a_table(style, lines):
    parts = [shape("", f"shape=table;startSize=0;{style}", (0, 0, 100, 40), "t")]
    for y in (0, 20):
        parts.append(shape("", "shape=tableRow;startSize=0;strokeColor=none", (0, y, 100, 20), f"r{y}", "t"))
        for x in (0, 50):
            parts.append(
                shape("", "shape=partialRectangle;strokeColor=none", (x, 0, 50, 20), f"c{x}.{y}", f"r{y}")
            )
    stroked = "".join(path.get("d") for path in tree_of(page_of(*parts)).iter("path") if path.get("stroke"))
    assert [line in stroked for line in ("M0 20L100 20", "M50 0L50 40")] == lines
    assert warnings_of(page_of(*parts)) == {}


@pytest.mark.parametrize("direction", ["TB", "LR"])
def test_a_loop_has_room_for_its_markers_and_cardinalities(folder, direction):
    text = f'classDiagram\ndirection {direction}\nA "0..1" *--> "many" A : holds\nA "1" -- "2..*" A\nA --> B'
    assert codes(folder.build("x.mmd", text, options=STRICT)) == []
    view = view_page(page(folder))
    start, corner, *_ = view.edges["e-A:A"].points
    assert abs(start.x - corner.x) + abs(start.y - corner.y) > 22
    for key in ("e-A:A", "e-A:A#2"):
        ends = view.edges[key].points[0], view.edges[key].points[-1]
        for name, own, other in (("start", *ends), ("end", *ends[::-1])):
            x, y = view.vertices[f"{key}#{name}"].label.bounds.centre
            assert abs(x - own.x) + abs(y - own.y) < abs(x - other.x) + abs(y - other.y)


@pytest.mark.parametrize("seed", range(12))
def test_random_class_diagrams_have_no_defect(folder, seed):
    chance = random.Random(seed)
    lines = ["classDiagram", f"direction {chance.choice(['TB', 'LR', 'BT'])}"]
    lines += (f"c{chance.randrange(7)} : +{'m' * chance.randrange(1, 20)}{n}" for n in range(12))
    for _ in range(9):
        start, end = (chance.choice(["", '"1"', '"0..*"']) for _ in range(2))
        arrow, label = chance.choice(["<|--", "*--", "o--", "-->", "..>"]), chance.choice(["", ": uses"])
        lines.append(f"c{chance.randrange(7)} {start} {arrow} {end} c{chance.randrange(7)} {label}")
    assert codes(folder.build("x.mmd", "\n".join(lines))) == []
