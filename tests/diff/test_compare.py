import copy
import random
from dataclasses import replace

import pytest

from converter.diff import as_lines, compare, summary
from formats.drawio.document import Document, Point
from tests.support.sketches import edge, node, sketch


def shop():
    return sketch(
        node("web", "Web", 0, 0),
        node("back", "Backend", 200, 0, 300, 200, style="swimlane;"),
        node("api", "API", 20, 40, parent="back"),
        node("db", "Orders", 20, 120, parent="back"),
        node("mail", "Mail", 0, 300),
        node("log", "Log", 200, 300),
        edge("e1", "web", "api", "HTTPS", points=[(150, 20), (150, 60)]),
        edge("e2", "api", "db", parent="back"),
        edge("e3", "mail", "log", points=[(150, 380)]),
    )


def found(old, new):
    return [(change.kind, change.name) for change in compare(old, new).changes()]


def cells(document):
    return document.pages[0].cells


def move(cell, dx, dy):
    geometry = cell.geometry
    if cell.is_vertex:
        geometry.x, geometry.y = geometry.x + dx, geometry.y + dy
    geometry.points = tuple(Point(x + dx, y + dy) for x, y in geometry.points)


def with_new_ids(document, rename):
    page = document.pages[0]
    ids = {cell_id: rename(cell_id) for cell_id in page.cells} | {None: None}
    renamed = (
        replace(
            cell, id=ids[cell.id], parent=ids[cell.parent], source=ids[cell.source], target=ids[cell.target]
        )
        for cell in copy.deepcopy(page).cells.values()
    )
    return Document([replace(page, id="other", cells={cell.id: cell for cell in renamed})])


EDITS = {
    "relabel": (lambda c: setattr(c["web"], "value", "Shop"), [("relabelled", "Shop")]),
    "relabel an edge": (lambda c: setattr(c["e1"], "value", "gRPC"), [("relabelled", "Web -> API")]),
    "restyle": (lambda c: c["db"].style.update(fillColor="#f00"), [("restyled", "Orders")]),
    "bold words": (lambda c: setattr(c["db"], "value", "<b>Orders</b>"), [("restyled", "Orders")]),
    "move": (lambda c: move(c["db"], 100, 0), [("moved", "Orders")]),
    "move a container": (lambda c: move(c["back"], 50, 70), [("moved", "Backend")]),
    "move two of four": (
        lambda c: [move(c[name], 0, 90) for name in ("mail", "log", "e3")],
        [("moved", "Mail"), ("moved", "Log")],
    ),
    "resize": (lambda c: setattr(c["web"].geometry, "height", 90), [("resized", "Web")]),
    "widen a container to the left": (
        lambda c: (
            [move(c[name], dx, 0) for name, dx in (("back", -30), ("api", 30), ("db", 30))],
            setattr(c["back"].geometry, "width", 330),
        ),
        [("resized", "Backend")],
    ),
    "regroup in place": (
        lambda c: (setattr(c["db"], "parent", "1"), setattr(c["e2"], "parent", "1"), move(c["db"], 200, 0)),
        [("regrouped", "Orders")],
    ),
    "reconnect": (lambda c: setattr(c["e1"], "target", "db"), [("reconnected", "Web -> Orders")]),
    "reverse": (
        lambda c: c.update(e9=replace(c.pop("e3"), id="e9", source="log", target="mail")),
        [("reconnected", "Log -> Mail")],
    ),
    "bend": (lambda c: move(c["e3"], 0, 40), [("rerouted", "Mail -> Log")]),
    "port": (lambda c: c["e2"].style.update(exitX="1", exitY="0.5"), [("rerouted", "API -> Orders")]),
    "slide a label": (lambda c: setattr(c["e1"].geometry, "x", 0.4), [("moved", "Web -> API")]),
    "link": (lambda c: c["web"].data.update(link="https://example.com"), [("edited", "Web")]),
    "hide": (lambda c: c["log"].attributes.update(visible="0"), [("edited", "Log")]),
    "replace": (
        lambda c: (c.pop("log"), c.pop("e3"), c.update(new=node("new", "Audit", 200, 300))),
        [("added", "Audit"), ("removed", "Log"), ("removed", "Mail -> Log")],
    ),
    "spelling": (
        lambda c: (
            c["web"].style.update(dashed="0", strokeWidth="1.0", fillColor="#FFF"),
            setattr(c["api"], "value", "<div>API</div>"),
        ),
        [],
    ),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_is_told_as_what_it_is_also_when_the_drawing_has_shifted(name):
    change, expected = EDITS[name]
    new = shop()
    change(cells(new))
    assert found(shop(), new) == expected
    if name != "move two of four":  # shifted, it could as well be the other two
        for cell in cells(new).values():
            if cell.parent == "1":
                move(cell, 70, -15)
        assert found(shop(), new) == expected


def test_a_node_that_is_put_between_renumbered_ones_is_the_only_one_added():
    def chain(*labels):
        nodes = [node(f"n{i}", label, 0, y) for i, (label, y) in enumerate(labels)]
        return sketch(*nodes, *(edge(f"e{i}", f"n{i}", f"n{i + 1}") for i in range(len(nodes) - 1)))

    old = chain(("Start", 0), ("Work", 200), ("End", 300))
    new = chain(("Start", 0), ("Check", 100), ("Work", 200), ("End", 300))
    assert found(old, new) == [
        ("added", "Check"),
        ("added", "Check -> Work"),
        ("reconnected", "Start -> Check"),
    ]


def test_two_labels_that_change_places_are_relabelled():
    new = shop()
    cells(new)["web"].value, cells(new)["mail"].value = "Mail", "Web"
    assert found(shop(), new) == [("relabelled", "Mail"), ("relabelled", "Web")]


@pytest.mark.parametrize("seed", range(40))
def test_new_ids_another_order_and_a_shift_change_nothing_and_hide_nothing(seed):
    chance = random.Random(seed)
    places = chance.sample([(x * 200, y * 100) for x in range(6) for y in range(6)], 12)
    nodes = [node(f"n{i}", chance.choice(["", "Yes", "No", f"Step {i}"]), *at) for i, at in enumerate(places)]
    ends = [chance.sample(range(12), 2) for _ in range(14)]
    edges = [edge(f"e{i}", f"n{a}", f"n{b}", chance.choice(["", "ok"])) for i, (a, b) in enumerate(ends)]
    old = sketch(*nodes, *edges)
    new = with_new_ids(sketch(*chance.sample(nodes + edges, 26)), lambda cell_id: f"x-{cell_id}")
    for cell in cells(new).values():
        if cell.is_vertex:
            move(cell, 35, 45)
    assert found(old, new) == []
    cells(new)["extra"] = node("extra", "Extra", -300, 0, parent="x-1")
    assert found(old, new) == [("added", "Extra")]
    assert found(new, old) == [("removed", "Extra")]


def test_pages_are_added_removed_renamed_and_reordered():
    def pages(*named):
        return Document(
            [replace(sketch(node("a", text, 0, 0)).pages[0], id=f"p{n}", name=n) for n, text in named]
        )

    old = pages(("One", "1"), ("Two", "2"), ("Three", "3"), ("Four", "4"), ("Gone", "5"))
    new = pages(("Four", "4"), ("One", "1"), ("Second", "2"), ("Three", "3"), ("New", "6"))
    assert found(old, new) == [
        ("moved", "Four"),
        ("relabelled", "Second"),
        ("added", "New"),
        ("removed", "Gone"),
    ]


def test_the_words_give_both_values():
    new = shop()
    for name in ("relabel", "restyle", "reconnect", "regroup in place", "resize"):
        EDITS[name][0](cells(new))
    assert [f"{kind} {text}" for kind, text in as_lines(compare(shop(), new))] == [
        'relabelled node "Web" to "Shop"',
        "reconnected edge Shop -> Orders: was Web -> API",
        'regrouped node "Orders": from "Backend" to the page',
        'restyled node "Orders": fillColor #ffffff to #ff0000',
        'resized node "Shop": from 100 x 40 to 100 x 90',
    ]
    assert summary(compare(shop(), new)) == "1 relabelled, 1 reconnected, 1 regrouped, 1 restyled, 1 resized"
