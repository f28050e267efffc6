import random
from itertools import pairwise
from pathlib import Path

import pytest

from converter.checks.measure import overhang
from converter.view import view_page
from formats.drawio.document import Document
from formats.drawio.write import write_document
from tests.support.pictures import warnings_of
from tests.support.sequences import (
    defects,
    drawn,
    is_level,
    line_x,
    messages,
    random_body,
    saying,
    with_role,
)

KINDS = ["actor", "boundary", "control", "entity", "database", "collections", "queue"]
EVERYTHING = "".join(f"participant {kind[:3]}@{{type: {kind}}} as The {kind}\n" for kind in KINDS) + (
    "autonumber\nact-|\\bou: a\nbou-//act: b\nbou()->>()con: c\ncon->>+ent: d\nent->>+ent: e\n"
    "ent-->>-ent: f\nalt g\nent--)que: h\nelse i\nnote over dat,col: j\nend\ncreate participant new\n"
    "que->>new: k\ndestroy new\nnew-xact: l"
)
LONG = "a text that goes on for a good deal longer than any sensible line would be allowed to"


def test_each_kind_of_participant_has_its_figure():
    view = drawn(EVERYTHING)
    heads = [lifeline.style.get("participant") for lifeline in with_role(view, "lifeline")]
    assert heads == [
        "umlActor",
        "umlBoundary",
        "umlControl",
        "umlEntity",
        "datastore",
        *["transparent"] * 2,
        None,
    ]
    pictures = [view.vertices[f"picture-n-{name}"].style["shape"] for name in ("col", "que")]
    assert pictures == ["mxgraph.basic.layered_rect", "cylinder3"]
    assert not warnings_of(view.page)


@pytest.mark.parametrize(
    ("line", "start", "end", "is_dashed", "is_flipped"),
    [
        ("A->B", None, "none", False, False),
        ("A-->>B", None, "block", True, False),
        ("A<<->>B", "block", "block", False, False),
        ("A-xB", None, "cross", False, False),
        ("A--)B", None, "open", True, False),
        ("A-|\\B", None, "async", False, False),
        ("B-|\\A", None, "async", False, True),
        ("A\\\\-B", "openAsync", "none", False, True),
    ],
)
def test_arrowheads(line, start, end, is_dashed, is_flipped):
    style = saying(drawn(f"actor A\nactor B\n{line}: x"), "x").cell.style
    assert (style.get("startArrow"), style["endArrow"]) == (start, end)
    assert ("dashed" in style, "flipV" in style) == (is_dashed, is_flipped)


def test_messages_end_on_the_innermost_bar():
    view = drawn("A->>+B: one\nA->>B: two\nactivate B\nB-->>-A: three\nB-->>-A: four\nA->>B: five")
    one, two, three, four, five = messages(view)
    outer, inner = with_role(view, "mark")
    assert [one.target, two.target, three.source, four.source] == [outer, inner, inner, outer]
    assert five.target is outer.parent is inner.parent is view.vertices["n-B"]
    assert (outer.rect.y, outer.rect.bottom) == (one.points[0].y, four.points[0].y)
    assert (inner.rect.x, inner.rect.y) == (outer.rect.x + 5, two.points[0].y)


def test_create_and_destroy():
    view = drawn("A->>B: x\ncreate participant C\nB->>C: make\ndestroy C\nA-xC: stop\nA->>B: y")
    lifeline, (cross,) = view.vertices["n-C"].rect, with_role(view, "mark")
    assert saying(view, "make").points[-1] == (lifeline.x, lifeline.y + 20)
    assert (cross.style["shape"], cross.rect.centre) == ("umlDestroy", (lifeline.centre.x, lifeline.bottom))
    assert saying(view, "stop").points[0].y < lifeline.bottom < saying(view, "y").points[0].y


def test_notes_stand_where_they_are_asked_to():
    view = drawn(
        f"A->>B: x\nB->>C: y\nnote left of B: {LONG}\nnote right of B: r\nnote over B: o\nnote over C,A: s"
    )
    a, b, c = (line_x(view, name) for name in "ABC")
    left, right, over, spanning = (note.rect for note in with_role(view, "note"))
    assert a < left.x < left.right < b < right.x < right.right < c
    assert over.centre.x == b
    assert spanning.x < a < c < spanning.right


def test_frames_hold_their_content_and_conditions():
    view = drawn(f"A->>B: before\nalt {LONG}\nloop\nB->>B: self\nend\nelse\nA->>B: other\nend\nA->>B: after")
    alt, loop = (saying(view, word).rect for word in ("alt", "loop"))
    assert overhang(loop, alt) < 0
    assert overhang(saying(view, "self").label.bounds, loop) < 0
    assert all(overhang(guard.label.bounds, alt) <= 0 for guard in with_role(view, "guard"))
    ys = [saying(view, text).points[0].y for text in ("before", "other", "after")]
    assert ys[0] < alt.y < loop.bottom < saying(view, "[else]").rect.y < ys[1] < alt.bottom < ys[2]


def test_only_the_gaps_under_a_long_text_grow():
    view = drawn(
        "A->>B: x\nB->>C: a rather long request of some kind\nC->>D: y\nA->>D: a rather long reply too"
    )
    first, middle, last = (line_x(view, b) - line_x(view, a) for a, b in pairwise("ABCD"))
    assert first == last == 140 < middle


def test_wrapping():
    def line_count(text):
        return len(messages(drawn(f"A->>B:{text}"))[0].label.block.lines)

    assert line_count(f"nowrap: {LONG}") == 1 < line_count(LONG) < line_count(f"wrap: {LONG}")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_strong_backdrops_are_made_paler_and_mild_ones_are_not(theme):
    view = drawn("rect rgb(0, 0, 90)\nA->>B: x\nend\nrect rgb(240, 248, 255)\nA->>B: y\nend", theme=theme)
    bands = [
        (band.style["fillColor"], band.style["fillOpacity"] == "100") for band in with_role(view, "frame")
    ]
    assert bands == [("#00005a", theme == "dark"), ("#f0f8ff", theme == "light")]


def test_heads_are_repeated_below_a_long_diagram_or_on_request():
    def feet(count, config=""):
        return [foot.cell.value for foot in with_role(drawn("A->>B: x\n" * count, config=config), "foot")]

    assert feet(13) == feet(1, "{sequence: {mirrorActors: true}}") == ["A", "B"]
    assert feet(12) == feet(13, "{sequence: {mirrorActors: false}}") == []


@pytest.mark.parametrize(
    ("cell_id", "change", "code"),
    [
        ("n-B", {"x": 60}, "check.overlap"),
        ("n-B", {"width": 20}, "check.text-fit"),
        ("note", {"y": 70}, "check.edge-through-node"),
        ("note", {"width": 30}, "check.text-fit"),
    ],
)
def test_real_faults_are_still_found(cell_id, change, code):
    view = drawn("participant A\nparticipant B as Bookkeeping\nA->>B: x\nnote over A,B: Something long")
    cell = (with_role(view, "note")[0] if cell_id == "note" else view.vertices[cell_id]).cell
    for name, value in change.items():
        setattr(cell.geometry, name, value)
    assert code in defects(view_page(view.page))


@pytest.mark.parametrize("seed", range(40))
def test_random_diagrams_are_clean_level_and_legible(seed):
    view = drawn(random_body(random.Random(seed), 30), theme=["light", "dark"][seed % 2])
    lines = [lifeline.rect.centre.x for lifeline in with_role(view, "lifeline")]
    for edge in messages(view):
        is_loop = edge.cell.parent != "1"
        assert is_level(edge.points[:2]) and is_level(edge.points[-2:]) if is_loop else is_level(edge.points)
    for item in (*messages(view), *with_role(view, "guard")):
        if item.label and any(item.label.bounds.x < x < item.label.bounds.right for x in lines):
            assert item.style.get("labelBackgroundColor", "none") != "none"


@pytest.mark.parametrize("body", [EVERYTHING, random_body(random.Random(7), 40), "sample"], ids=range(3))
def test_the_editor_draws_what_drawd_expects(editor, body):
    if body == "sample":
        text = (Path(__file__).parents[2] / "samples" / "ticket_booking.mmd").read_text()
        body = text.partition("sequenceDiagram")[2]
    view = drawn(body)
    opened = editor.load(write_document(Document([view.page])))
    assert opened.problems == []
    (shown,) = opened.pages
    for cell_id, edge in view.edges.items():
        route = shown.routes[cell_id]
        assert [*route[0], *route[-1]] == pytest.approx([*edge.points[0], *edge.points[-1]], abs=1.1)
    for item in filter(lambda item: item.label, view.items):
        x, y, width, height = shown.text_boxes[item.cell.id]
        assert (x + width / 2, y + height / 2) == pytest.approx(item.label.bounds.centre, abs=4), item.cell.id


@pytest.mark.parametrize("after", ["", "\nactivate B\nB->>A: more"])
def test_a_bar_covers_the_loop_before_its_deactivation(after):
    view = drawn(f"A->>+B: call\nB->>B: work\ndeactivate B{after}")
    loop, (bar, *later) = saying(view, "work"), with_role(view, "mark")
    assert loop.source is loop.target is bar
    assert bar.rect.bottom > loop.points[-1].y
    assert all(each.rect.y >= bar.rect.bottom for each in later)


def test_a_loop_with_a_minus_returns_to_the_bar_below():
    view = drawn("A->>+B: call\nB->>+B: in\nB-->>-B: out\nB-->>-A: done")
    loop, (outer, inner) = saying(view, "out"), with_role(view, "mark")
    assert (loop.source, loop.target, inner.rect.bottom) == (inner, outer, loop.points[0].y)


@pytest.mark.parametrize(
    "calls", ["A->>+A: a\nA->>+A: b", "B->>+A: a\nA->>+A: b\nA->>A: c", "B->>+A: a\nB->>+A: b"]
)
def test_an_outer_bar_lasts_as_long_as_an_inner_one(calls):
    outer, inner = with_role(drawn(f"{calls}\ndeactivate A\ndeactivate A"), "mark")
    assert outer.rect.bottom >= inner.rect.bottom
