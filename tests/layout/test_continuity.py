"""A page that is drawn again stays close to how it was drawn before."""

import random
from dataclasses import replace
from itertools import combinations

import pytest

from converter.checks import check_page
from converter.compose import compose
from converter.geometry import Point
from converter.layout.continuity import draw_like
from converter.layout.continuity.earlier import Earlier
from converter.layout.engine import draw
from converter.layout.model import Link
from converter.layout.page import lay_out
from converter.options import CheckOptions, DrawOptions
from converter.view import view_page
from formats.drawio.document import Document
from formats.drawio.normalize import normalize
from formats.drawio.write import write_document
from formats.mermaid import read_mermaid
from tests.support.drawing import crossings, defects
from tests.support.problems import nested_problem, random_box, random_problem

SHOP = """flowchart TD
web[Web shop] --> api[Order service]
subgraph back [Back end]
  api -->|stores| db[(Orders)]
  api --> ok{Paid?}
end
ok -->|yes| ship[Ship the parcel]
ok -->|no| web
"""


def laid_out(text, earlier=None, pins=(), is_arranged=False):
    composition = compose(read_mermaid(text).pages[0].diagram, "page", "page", DrawOptions())
    page, constraints = composition.page, composition.constraints
    constraints.earlier, constraints.is_arranged = earlier, is_arranged or bool(pins)
    for key in pins:
        constraints.pinned.add(key)
        page.cells[key].geometry = replace(earlier.cells[key].geometry)
    lay_out(page, constraints)
    normalize(page)
    assert check_page(view_page(page), {}, CheckOptions()).defect_count == 0
    return page


def changed_ids(before, after):
    old = set(write_document(Document([before])).splitlines())
    return [line.split('"')[1] for line in write_document(Document([after])).splitlines() if line not in old]


def rects(page):
    return {key.removeprefix("n-"): vertex.rect for key, vertex in view_page(page).vertices.items()}


def earlier_of(problem, drawing):
    return Earlier(drawing, linked={link.id for link in problem.links})


def place_of(box, problem, drawing):
    """On the page, or in its lane: a lane may have to make way for its neighbour."""
    outermost = box
    while outermost.parent:
        outermost = problem.boxes[outermost.parent]
    x, y, *_ = drawing.rects[outermost.id] if outermost.is_lane else (0, 0)
    return drawing.rects[box.id].moved(-x, -y)[:2]


def with_leaf(problem, rng):
    host = rng.choice([box for box in problem.boxes.values() if not box.is_container])
    leaf = replace(random_box(rng, f"leaf{len(problem.boxes)}"), parent=host.parent)
    link = Link(f"to-{leaf.id}", host.id, leaf.id)
    return replace(problem, boxes=problem.boxes | {leaf.id: leaf}, links=[*problem.links, link])


@pytest.mark.parametrize("is_arranged", [False, True])
def test_the_same_source_changes_nothing(is_arranged):
    first = laid_out(SHOP)
    assert changed_ids(first, laid_out(SHOP, first, is_arranged=is_arranged)) == []


@pytest.mark.parametrize(
    ("old", "new", "cell"),
    [
        ("Ship the parcel", "Ship it", "n-ship"),
        ("stores", "saves", "e-api:db"),
        ("Back end", "Core", "n-back"),
    ],
)
def test_rewording_a_label_that_still_fits_changes_only_its_cell(old, new, cell):
    first = laid_out(SHOP)
    assert changed_ids(first, laid_out(SHOP.replace(old, new), first)) == [cell]


def test_a_label_that_no_longer_fits_gets_a_larger_box():
    first = laid_out(SHOP)
    second = laid_out(SHOP.replace("Ship the parcel", "Ship the parcel by the cheapest carrier today"), first)
    assert rects(second)["ship"].height > rects(first)["ship"].height


def test_asking_for_a_longer_link_is_heard():
    first = laid_out("flowchart TD\na --> b")
    assert rects(laid_out("flowchart TD\na ---> b", first))["b"].y > rects(first)["b"].y


def test_siblings_keep_their_sides_when_the_source_is_reordered():
    first = laid_out("flowchart TD\nhub --> a\nhub --> b")
    second = rects(laid_out("flowchart TD\nhub --> b\nhub --> a\nhub --> c", first))
    assert second["a"].x < second["b"].x


def test_a_dragged_node_stays_and_its_lines_are_routed_afresh():
    saved = laid_out(SHOP)
    saved.cells["n-ship"].geometry.x += 333.5
    second = laid_out(SHOP + "ship --> done[Delivered]\n", saved, pins=["n-ship"])
    before, after = rects(saved), rects(second)
    assert {key: after[key] for key in before} == before
    assert after["done"].y > after["ship"].bottom
    assert abs(after["done"].centre.x - after["ship"].centre.x) <= 1


def test_a_container_grows_round_a_new_node_and_pushes_free_neighbours_aside():
    saved = laid_out(SHOP)
    grown = SHOP.replace("end\n", "  db --> copy[(Replica)] --> tape[Archive]\nend\n")
    before, after = rects(saved), rects(laid_out(grown, saved, pins=["n-web"]))
    assert after["back"].height > before["back"].height
    assert [after[key] for key in ("web", "api", "db", "ok")] == [
        before[key] for key in ("web", "api", "db", "ok")
    ]


@pytest.mark.parametrize("seed", range(60))
def test_patching_an_arranged_drawing_moves_no_pin_and_adds_no_defect(seed):
    rng = random.Random(seed)
    problem = nested_problem(seed, 6 + seed % 14)
    drawing = draw(problem)
    nodes = [box for box in problem.boxes.values() if not box.is_container]
    held = rng.choice(nodes)
    place = place_of(held, problem, drawing)
    for _ in range(2):
        x, y, *_ = drawing.rects.get(held.parent, (0, 0))
        held.pin = Point(drawing.rects[held.id].x - x, drawing.rects[held.id].y - y)
        grown = with_leaf(problem, rng)
        problem, drawing = grown, draw_like(grown, earlier_of(problem, drawing), is_arranged=True)
        assert defects(problem, drawing) == []
        assert place_of(held, problem, drawing) == place


def test_adding_a_leaf_flips_few_pairs():
    flips = pairs = 0
    for seed in range(40):
        problem = random_problem(seed, 14, extra_links=3)
        before = draw(problem)
        grown = with_leaf(problem, random.Random(seed))
        after = draw_like(grown, earlier_of(problem, before), is_arranged=False)
        assert defects(grown, after) == []
        for a, b in combinations(problem.boxes, 2):
            was, now = (
                [d.rects[a].centre[axis] - d.rects[b].centre[axis] for axis in (0, 1)]
                for d in (before, after)
            )
            flips += was[0] * now[0] < 0 or was[1] * now[1] < 0
            pairs += 1
    assert flips <= 0.01 * pairs


@pytest.mark.parametrize("seed", range(4))
def test_thirty_edits_do_not_rot_a_drawing(seed):
    rng = random.Random(seed)
    problem = random_problem(seed, 6)
    drawing = draw(problem)
    for number in range(30):
        if rng.random() < 0.6:
            grown = with_leaf(problem, rng)
        else:
            link = Link(f"new{number}", *rng.sample(list(problem.boxes), 2))
            grown = replace(problem, links=[*problem.links, link])
        problem, drawing = grown, draw_like(grown, earlier_of(problem, drawing), is_arranged=False)
    assert defects(problem, drawing) == []
    assert crossings(drawing) <= 1.25 * crossings(draw(problem)) + 1


def nudged(text, *names):
    saved = laid_out(text)
    for name in names:
        saved.cells[f"n-{name}"].geometry.x += 10
    return saved, [f"n-{name}" for name in names]


def test_wrapping_nodes_in_a_container_leaves_them_where_they_are():
    chart = "a --> b --> c & e --> g\n"
    saved, pins = nudged(f"flowchart TD\n{chart}", "e")
    before, after = rects(saved), rects(laid_out(f"flowchart TD\nsubgraph all\n{chart}end", saved, pins))
    assert {key: after[key] for key in before} == before


def test_new_steps_go_into_the_flow_if_what_follows_was_not_placed_by_hand():
    saved, pins = nudged("flowchart TD\na --> b --> c", "a")
    after = rects(laid_out("flowchart TD\na --> x --> y --> b --> c", saved, pins))
    assert sorted(after, key=lambda key: after[key].y) == ["a", "x", "y", "b", "c"]
    assert after["x"].centre.x == after["y"].centre.x == after["a"].centre.x


def test_a_new_sibling_stands_in_its_row():
    saved, pins = nudged("flowchart TD\nboss --> a & b & c", "boss")
    after = rects(laid_out("flowchart TD\nboss --> a & b & c & d", saved, pins))
    assert after["d"].y == after["a"].y


def test_a_container_shrinks_when_its_content_goes():
    saved, pins = nudged("flowchart TD\ntop --> a\nsubgraph s\na --> b --> c\nend", "top")
    after = rects(laid_out("flowchart TD\ntop --> a\nsubgraph s\na\nend", saved, pins))
    assert after["s"].bottom == after["a"].bottom + 20
