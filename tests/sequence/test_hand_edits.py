import random

import pytest

from converter.view import view_page
from tests.support.command import drawd
from tests.support.folder import Folder, codes
from tests.support.hands import in_editor, in_file, page
from tests.support.sequences import HEADER, is_level, line_x, messages, saying, with_role

ORDER = f"""{HEADER}participant A
participant B
participant C
A->>+B: order
loop each line
  B->>C: reserve
  B->>B: add up
end
note right of B: in cents
B-->>-A: total
"""
GROWN = ORDER.replace("A->>+B: order", "A->>B: hello\nA->>+B: order")
RED = "#cc0000"


@pytest.fixture
def folder(tmp_path):
    folder = Folder(tmp_path)
    folder.build("x.mmd", ORDER)
    return folder


def view(folder):
    return view_page(page(folder))


def id_of(folder, text):
    return saying(view(folder), text).cell.id


def rebuild(folder, source, *expected):
    """A further build must write nothing, and a forced one change nothing."""
    assert codes(folder.build("x.mmd", source)) == list(expected)
    state, drawing = folder.state(), folder.text("x.drawio")
    assert folder.build("x.mmd").status == "unchanged"
    assert folder.state() == state
    folder.build("x.mmd", force=True)
    assert folder.text("x.drawio") == drawing
    return view(folder)


def test_open_and_save_is_no_hand_edit(editor, folder):
    with in_editor(editor, folder, "x.drawio"):
        pass
    rebuild(folder, GROWN)
    fresh = Folder(folder / "fresh")
    fresh.build("x.mmd", GROWN)
    assert {k: (c.geometry, c.style) for k, c in page(folder).cells.items()} == {
        k: (c.geometry, c.style) for k, c in page(fresh).cells.items()
    }


def test_a_dragged_lifeline_keeps_messages_level_and_takes_everything_along(editor, folder):
    before = view(folder)
    with in_editor(editor, folder, "x.drawio") as hand:
        hand.move("n-C", 200, 0)
        hand.move("n-B", 50, 0)
    (shown,) = editor.load(folder.text("x.drawio")).pages
    for text in ("order", "reserve", "total"):
        assert is_level([*shown.routes[id_of(folder, text)], saying(before, text).points[0]])
    assert shown.routes[id_of(folder, "add up")][1][0] == saying(before, "add up").points[1].x + 50

    after = rebuild(folder, GROWN + "note over C: new")
    assert [line_x(after, name) - line_x(before, name) for name in "ABC"] == [0, 50, 200]
    assert saying(after, "in cents").rect.x == saying(before, "in cents").rect.x + 50
    assert saying(after, "loop").rect.right == saying(before, "loop").rect.right + 200
    assert saying(after, "new").rect.centre.x == line_x(after, "C")
    assert after.vertices["n-B"].rect.bottom == after.vertices["n-A"].rect.bottom


@pytest.mark.parametrize("across", [-35, 35, -300])
def test_messages_keep_their_height_wherever_a_lifeline_is_dragged(editor, folder, across):
    folder.build("x.mmd", HEADER + "A->>B: a\nB->>C: b\nC->>A: c")
    before = view(folder)
    with in_editor(editor, folder, "x.drawio") as hand:
        hand.move("n-B", across, 10)
    (shown,) = editor.load(folder.text("x.drawio")).pages
    assert all(is_level([*shown.routes[edge.cell.id], edge.points[0]]) for edge in messages(before))


def test_edits_in_the_editor_move_down_with_their_rows(editor, folder):
    with in_editor(editor, folder, "x.drawio") as hand:
        hand.style(id_of(folder, "order"), "strokeColor", RED)
        hand.label(id_of(folder, "reserve"), "reserve it in the nearest warehouse")
        hand.move(id_of(folder, "in cents"), 8, -4)
        total = saying(view(folder), "total")
        hand.bend(total.cell.id, (total.points[1].x, total.points[0].y - 6))
        hand.note("mine", 600, total.points[0].y - 15)
    before, after = view(folder), rebuild(folder, GROWN, "merge.drift")
    drop = saying(after, "order").points[0].y - saying(before, "order").points[0].y
    assert drop > 0
    assert [edge.cell.value for edge in messages(after) if edge.style["strokeColor"] == RED] == ["order"]
    assert saying(after, "reserve it in the nearest warehouse").label.bounds.x > line_x(after, "B")
    for text in ("in cents", "mine"):
        assert saying(after, text).rect == saying(before, text).rect.moved(0, drop)
    assert is_level([*saying(after, "total").points, (0, saying(before, "total").points[0].y + drop)])
    again = rebuild(folder, ORDER, "merge.drift")
    assert [saying(again, text).rect for text in ("in cents", "mine")] == [
        saying(before, text).rect for text in ("in cents", "mine")
    ]


def test_dragging_the_whole_diagram(editor, folder):
    with in_editor(editor, folder, "x.drawio") as hand:
        hand.run("graph.moveCells(graph.getChildCells(cell('1')), 100, 70)")
    before, after = view(folder), rebuild(folder, ORDER + "C->>D: more")
    for text in ("in cents", "loop"):
        assert saying(after, text).rect == saying(before, text).rect
    for text in ("order", "add up", "total"):
        assert saying(after, text).points == saying(before, text).points
    assert after.vertices["n-D"].rect.y == after.vertices["n-A"].rect.y == before.vertices["n-A"].rect.y


def test_a_lifeline_dragged_past_another_keeps_its_turn_until_a_relayout(folder):
    with in_file(folder, "x.drawio") as hand:
        hand.move("n-A", 600, 0)
    after = rebuild(folder, GROWN.replace("participant C", "participant New\nparticipant C"))
    assert sorted(["A", "B", "C", "New"], key=lambda name: line_x(after, name)) == ["B", "New", "C", "A"]
    folder.build("x.mmd", relayout=True)
    assert line_x(view(folder), "A") < line_x(view(folder), "B")


def test_a_resized_frame_keeps_its_spare_room_as_its_content_grows(folder):
    frame = saying(view(folder), "loop")
    with in_file(folder, "x.drawio") as hand:
        hand.resize(frame.cell.id, frame.rect.width + 40, frame.rect.height + 6)
    after = rebuild(folder, ORDER.replace("  B->>C", "  B->>C: look up\n  B->>C"))
    row_px = saying(after, "reserve").points[0].y - saying(after, "look up").points[0].y
    assert saying(after, "loop").rect[2:] == (frame.rect.width + 40, frame.rect.height + 6 + row_px)


def test_what_was_deleted_stays_deleted(folder):
    with in_file(folder, "x.drawio") as hand:
        hand.delete(id_of(folder, "order"))
        hand.delete("n-C")
    after = rebuild(folder, GROWN, "merge.drift", "merge.drift")
    assert [edge.cell.value for edge in messages(after)] == ["hello", "reserve", "add up", "total"]
    assert is_level(saying(after, "reserve").points)


def test_renumbering_does_not_bring_back_a_deleted_message(folder):
    folder.build("x.mmd", ORDER.replace(HEADER, HEADER + "autonumber\n"))
    with in_file(folder, "x.drawio") as hand:
        hand.delete(id_of(folder, "reserve"))
    after = rebuild(folder, GROWN.replace(HEADER, HEADER + "autonumber\n"), "merge.drift")
    numbers = [after.vertices[f"number-{edge.cell.id}"].cell.value for edge in messages(after)]
    assert numbers == ["1", "2", "4", "5"]


def test_a_deleted_lifeline_comes_back_whole_and_only_for_a_new_message(folder):
    source = HEADER + "participant Q@{type: queue}\nA->>Q: put\n"
    folder.build("x.mmd", source)
    with in_file(folder, "x.drawio") as hand:
        hand.delete("n-Q")
    source += "A->>B: x\n" * 12
    assert "n-Q" not in rebuild(folder, source, "merge.drift").vertices
    assert codes(folder.build("x.mmd", source + "B->>Q: more")) == ["merge.conflict"]
    assert {"n-Q", "picture-n-Q", "foot-n-Q"} <= view(folder).vertices.keys()


def test_edits_follow_a_renamed_participant_and_a_frame_that_gets_a_neighbour(folder):
    with in_file(folder, "x.drawio") as hand:
        for text in ("reserve", "loop"):
            hand.style(id_of(folder, text), "strokeColor", RED)
    after = rebuild(
        folder, ORDER.replace("C", "Stock").replace("loop each", "loop first\nA->>B: x\nend\nloop each")
    )
    assert saying(after, "reserve").style["strokeColor"] == RED
    assert [frame.style["strokeColor"] == RED for frame in with_role(after, "frame")] == [False, True]


def test_the_source_wins_over_a_reworded_message(folder):
    with in_file(folder, "x.drawio") as hand:
        hand.label(id_of(folder, "total"), "sum")
    assert codes(folder.build("x.mmd", GROWN.replace("total", "amount"))) == ["merge.conflict"]
    assert messages(view(folder))[-1].cell.value == "amount"


def test_moving_only_an_end_is_drawn(folder):
    after = rebuild(folder, ORDER.replace("  B->>B: add up\nend", "end\nB->>B: add up"))
    assert saying(after, "add up").points[0].y > saying(after, "loop").rect.bottom


def marks_after(folder, old, new):
    """Gives each old message a colour of its own, and tells whose colour each new one has."""
    (folder / "x.drawio").unlink()
    folder.build("x.mmd", HEADER + "autonumber\nactor A\nactor B\n" + "\n".join(old))
    with in_file(folder, "x.drawio") as hand:
        for number, edge in enumerate(messages(view(folder))):
            hand.style(edge.cell.id, "mark", str(number))
    receipt = folder.build("x.mmd", HEADER + "autonumber\nactor A\nactor B\n" + "\n".join(new))
    marks = [edge.style.get("mark") for edge in messages(view(folder))]
    assert codes(receipt) == ["merge.conflict"] * (len(old) - len(list(filter(None, marks))))
    return [mark and int(mark) for mark in marks]


@pytest.mark.parametrize(
    ("old", "new", "marks"),
    [
        ("p a p b p", "p x p a p b p", [0, None, None, 1, 2, 3, 4]),
        ("a p b p c p", "a b p c p", [0, 2, 3, 4, 5]),
        ("p p p", "p x p", [0, 1, 2]),
        ("a p b p", "x a p b p y", [None, 0, 1, 2, 3, None]),
        ("a b c", "c a b", [2, 0, 1]),
        ("a b c", "a x y c", [0, None, None, 2]),
    ],
)
def test_edits_stay_on_their_message_among_repeats(folder, old, new, marks):
    assert marks_after(folder, *([f"A->>B: {word}" for word in text.split()] for text in (old, new))) == marks


@pytest.mark.parametrize("seed", range(30))
def test_random_changes_leave_each_edit_on_its_message(folder, seed):
    """Each stretch between two landmarks repeats the same messages, and has at most one change."""
    chance, old, new, marks = random.Random(seed), [], [], []
    for stretch in range(5):
        lines = [
            f"A->>B: landmark {stretch}",
            *chance.sample(["A->>B: p", "B->>A: p", "A->>A: p", "A->>B: q"], 3),
        ]
        pairs = [(line, len(old) + number) for number, line in enumerate(lines)]
        at, change = chance.randrange(1, 4), chance.choice(["insert", "remove", "reword", "none"])
        line, mark = pairs[at]
        pairs[at : at + 1] = {
            "insert": [("B->>A: r", None), (line, mark)],
            "remove": [],
            "reword": [(f"{line} again", mark)],
            "none": [(line, mark)],
        }[change]
        old += lines
        new += [line for line, _ in pairs]
        marks += [mark for _, mark in pairs]
    assert marks_after(folder, old, new) == marks


def test_a_diff_names_participants_and_not_their_bars(folder):
    folder.build("x.mmd", ORDER.replace("A->>+B: order", "A->>+B: hello\nB-->>-A: hi\nA->>+B: order"))
    lines = drawd(folder.path, "diff", "x.mmd").stdout.splitlines()
    assert [" ".join(line.split()) for line in lines if " edge " in line and "routed" not in line] == [
        'added edge A -> B: "hello"',
        'added edge B -> A: "hi"',
    ]
