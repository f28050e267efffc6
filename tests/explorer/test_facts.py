from functools import partial

import pytest

from converter.export.explorer import export_html
from converter.options import ExportOptions, Options
from formats.drawio.document import Cell, Document
from formats.drawio.read import read_document
from tests.support.cells import edge, page_of, vertex
from tests.support.explorer import connections_of, facts_of
from tests.support.folder import Folder, codes
from tests.support.hands import in_editor, in_file

TOURED = """\
nodes: {web: {label: Web, kind: frontend}, api: API, db: {label: DB, kind: database}}
edges: [web -> api -> db]
tours:
  Größe "1":
    - web -> api: "First\\n<line> & 100%"
    - api -> db: Second
"""


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def built(folder):
    return read_document((folder / "x.drawio").read_bytes()).document


def stories(document):
    return [step["text"] for tour in facts_of(document)["tours"] for step in tour["steps"]]


def warnings_of(document):
    return [found.code for found in export_html(document, "x").diagnostics]


@pytest.mark.parametrize(
    ("holder", "part"),
    [
        ("swimlane;childLayout=stackLayout", vertex("p", 0, 26, 120, 26, "+ row", "text", "a")),
        ("shape=table;childLayout=tableLayout", vertex("p", 0, 30, 120, 30, "", "shape=tableRow", "a")),
        ("shape=umlLifeline", vertex("p", 55, 50, 10, 30, "", "", "a")),
        ("", vertex("p", 1, 0.5, 10, 10, "out", "", "a", relative=True)),
        ("", vertex("p", 115, 20, 10, 10, "", "ellipse", "a")),
    ],
    ids=["class row", "table row", "activation", "port", "dot on the border"],
)
def test_an_end_on_a_part_counts_for_its_shape(holder, part):
    cells = vertex("a", 0, 0, 120, 100, "A", holder), part, vertex("b", 300, 0, value="B")
    document = Document([page_of(*cells, edge("e", "p", "b"))])
    assert connections_of(document) == ["A -> B"]
    assert len(facts_of(document)["nodes"]) == 2


def test_shapes_in_lanes_and_groups_are_nodes_of_their_own():
    page = page_of(
        vertex("pool", 0, 0, 500, 200, "Pool", "swimlane;childLayout=stackLayout"),
        vertex("lane", 0, 20, 500, 180, "Lane", "swimlane", "pool"),
        vertex("group", 20, 40, 400, 40, "", "group", "lane"),
        vertex("a", 0, 0, value="A", parent="group"),
        vertex("b", 280, 0, value="B", parent="group"),
        vertex("end", 200, 120, 20, 20, "", "ellipse", "lane"),
        edge("e", "a", "b"),
        edge("f", "b", "end"),
    )
    assert connections_of(Document([page])) == ["A -> B", "B -> Unlabelled shape"]


def test_a_frame_holds_what_lies_on_it_and_bare_text_names_its_shape():
    page = page_of(
        vertex("frame", 0, 0, 500, 200, "Frame"),
        vertex("a", 20, 40),
        vertex("name", 30, 50, 80, 20, "A", "text"),
        vertex("b", 300, 40, value="B\n[System]\nKeeps all the orders for seven years"),
        edge("e", "a", "b"),
    )
    nodes = facts_of(Document([page]))["nodes"]
    assert [(n["name"], n.get("parent")) for n in nodes] == [("Frame", None), ("A", 0), ("B [System]", 0)]


def test_arrowheads_give_the_direction():
    styles = ("", "startArrow=block;endArrow=none", "startArrow=block", "endArrow=none", "strokeColor=none")
    edges = [edge(f"e{place}", "a", "b", style=style) for place, style in enumerate(styles)]
    page = page_of(
        vertex("a", 0, 0, value="A"), vertex("b", 300, 0, value="B"), *edges, edge("x", "a", (9, 99))
    )
    assert connections_of(Document([page])) == ["A -> B", "B -> A", "A <-> B", "A <-> B"]


def test_namesakes_keep_their_addresses_when_they_change_places():
    cells = [vertex("a", 0, 0, value="DB"), vertex("b", 300, 0, value="db")]
    one, other = (
        [n["address"] for n in facts_of(Document([page_of(*c)]))["nodes"]] for c in (cells, cells[::-1])
    )
    assert one == other[::-1] != other


def test_what_is_not_drawn_is_not_published(folder):
    folder.build("x.yaml", "nodes: {secret1: {label: A, owner: secret2}, b: B}\nedges: [secret1 -> b]\n")
    document = built(folder)
    page = document.pages[0]
    page.cells["n-b"].data["kind"] = "secret3"
    page.cells["layer"] = Cell("layer", "0", "secret4", attributes={"visible": "0"})
    page.cells["h"] = vertex("h", 0, 0, value="secret5", parent="layer")
    clipped = "Seen" + "\nline" * 9 + "\nsecret8"
    page.cells["c"] = vertex("c", 400, 0, value=clipped, style="overflow=hidden;verticalAlign=top")
    page.root.data["drawdTours"] = '[{"tour": "secret6", "text": "secret7", "cells": ["n-b", "h"]}]'
    content = export_html(document, "x").content
    assert b"secret" not in content
    assert b"drawdBase" not in content
    assert connections_of(document) == ["A -> B"]


def test_the_page_follows_a_change_to_a_tour_alone(folder):
    options = Options(export=ExportOptions(kinds=("html",)))
    folder.build("x.yaml", TOURED, options=options)
    folder.build("x.yaml", TOURED.replace("Second", "Third"), options=options)
    assert '"text":"Third"' in folder.text("x.html")


@pytest.mark.parametrize("uses_editor", [False, True], ids=["file", "editor"])
def test_tours_and_kinds_survive_a_save_and_the_merge(folder, request, uses_editor):
    hands = partial(in_editor, request.getfixturevalue("editor")) if uses_editor else in_file
    folder.build("x.yaml", TOURED)
    with hands(folder, "x.drawio") as hand:
        hand.label("n-web", "Site")
    assert stories(built(folder)) == ["First\n<line> & 100%", "Second"]
    assert codes(folder.build("x.yaml", TOURED.replace("Second", "Third"))) == ["merge.drift"]
    assert stories(built(folder)) == ["First\n<line> & 100%", "Third"]
    kinds = {node["name"]: node.get("kind") for node in facts_of(built(folder))["nodes"]}
    assert kinds == {"Site": "frontend", "API": None, "DB": "database"}
    folder.build("x.yaml", TOURED.partition("tours")[0])
    assert "drawdTours" not in folder.text("x.drawio")


def test_a_step_whose_edge_was_deleted_by_hand_is_left_out(folder):
    folder.build("x.yaml", TOURED)
    with in_file(folder, "x.drawio") as hand:
        hand.delete("e-web:api")
    assert (stories(built(folder)), warnings_of(built(folder))) == (["Second"], ["explorer.step-left-out"])


def test_a_node_deleted_from_a_page_without_kinds_stays_deleted(folder, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("converter.compose.graph.KIND_KEY", "html")  # a key that is set anyway
        earlier.setattr("converter.compose.graph.str", lambda kind: "1", raising=False)
        folder.build("x.yaml", TOURED)
    assert "drawdKind" not in folder.text("x.drawio")
    with in_file(folder, "x.drawio") as hand:
        hand.delete("n-db")
    folder.build("x.yaml", TOURED.replace("API", "Service"))
    assert [node["name"] for node in facts_of(built(folder))["nodes"]] == ["Web", "Service"]


@pytest.mark.parametrize(
    "text", ["[", "7", "[7]", '[{"tour": "a"}]', '[{"tour": "a", "text": 1, "cells": []}]']
)
def test_damaged_tours_are_warned_of(text):
    page = page_of(vertex("a", 0, 0, value="A"))
    page.root.data["drawdTours"] = text
    assert warnings_of(Document([page])) == ["explorer.tours-damaged"]
