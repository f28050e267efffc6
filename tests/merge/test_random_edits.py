"""Random edits of the source and of the drawing, in turn. A hand edit may go only with a report."""

import random
from dataclasses import dataclass
from functools import partial
from itertools import count

import pytest

from tests.support.hands import in_editor, in_file

GROUPS = ("left", "right")


@dataclass(eq=False)
class Node:
    name: str
    label: str
    group: str | None
    fill: str | None = None
    pasted_as: str | None = None

    @property
    def cell_id(self):
        return self.pasted_as or f"n-{self.name}"


@dataclass(eq=False)
class Edge:
    source: Node
    target: Node
    label: str

    @property
    def cell_id(self):
        return f"e-{self.source.name}:{self.target.name}"


READERS = {
    "place": lambda cell: (cell.parent, cell.geometry.x, cell.geometry.y),
    "size": lambda cell: (cell.geometry.width, cell.geometry.height),
    "label": lambda cell: cell.value,
    "fillColor": lambda cell: cell.style["fillColor"],
    "strokeColor": lambda cell: cell.style["strokeColor"],
    "bends": lambda cell: len(cell.geometry.points),
}


class Story:
    """The source as a model, and what the person expects to find, by rules that know nothing of baselines."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.numbers = count()
        self.nodes, self.edges = [], []
        self.wishes = {}  # by (node or edge, property)
        self.deleted, self.notes, self.pointers = set(), {}, []
        self.is_overruled = False
        for _ in range(6):
            self.add_node()

    def word(self):
        return f"w{next(self.numbers)}"

    def colour(self):
        return f"#ff{200 + next(self.numbers) % 56:02x}{self.chance.randrange(128, 256):02x}"

    def shown(self, things):
        return [thing for thing in things if thing not in self.deleted]

    def text(self):
        lines = ["flowchart TD"]
        for node in self.nodes:
            line = f"{node.name}[{node.label}]"
            lines += [f"subgraph {node.group}", line, "end"] if node.group else [line]
            lines += [f"style {node.name} fill:{node.fill}"] if node.fill else []
        lines += [f"subgraph {group}\n{group}_keeper\nend" for group in GROUPS]
        lines += [f"{edge.source.name} -->|{edge.label}| {edge.target.name}" for edge in self.edges]
        return "\n".join(lines) + "\n"

    def overrule(self, thing, name):
        self.is_overruled |= self.wishes.pop((thing, name), None) is not None

    def add_node(self):
        others = self.shown(self.nodes)
        self.nodes.append(Node(self.word(), self.word(), self.chance.choice([None, None, *GROUPS])))
        if others:
            self.edges.append(Edge(self.chance.choice(others), self.nodes[-1], self.word()))

    def add_edge(self):
        source, target = self.chance.sample(self.shown(self.nodes), 2)
        if not any((edge.source, edge.target) == (source, target) for edge in self.edges):
            self.edges.append(Edge(source, target, self.word()))

    def remove_node(self):
        if len(self.shown(self.nodes)) > 4:
            self.nodes.remove(node := self.chance.choice(self.nodes))
            self.edges = [edge for edge in self.edges if node not in (edge.source, edge.target)]
            left = {*self.nodes, *self.edges}
            for thing, name in [wish for wish in self.wishes if wish[0] not in left]:
                self.overrule(thing, name)

    def rename(self):
        self.chance.choice(self.nodes).name = self.word()

    def reword(self):
        thing = self.chance.choice(self.shown(self.nodes + self.edges))
        thing.label = self.word()
        self.overrule(thing, "label")

    def recolour(self):
        node = self.chance.choice(self.shown(self.nodes))
        node.fill = self.colour()
        self.overrule(node, "fillColor")

    def edit_by_hand(self, hand):
        """Gives the thing and the property that the person now cares about."""
        pick, spot = self.chance.choice, lambda: self.chance.randrange(-30, 90) * 10
        node, thing = pick(self.shown(self.nodes)), pick(self.shown(self.nodes + self.edges))
        match pick(["move", "move", "size", "label", "fill", "edge", "note", "delete", "paste"]):
            case "move":
                hand.move(node.cell_id, abs(spot()) + 7, abs(spot()) // 3)
                return node, "place"
            case "size":
                hand.resize(node.cell_id, 151 + next(self.numbers), 61)
                return node, "size"
            case "label":
                hand.label(thing.cell_id, self.word())
                return thing, "label"
            case "fill":
                hand.style(node.cell_id, "fillColor", self.colour())
                return node, "fillColor"
            case "edge" if isinstance(thing, Edge):
                hand.style(thing.cell_id, "strokeColor", "#aa0000")
                return thing, "strokeColor"
            case "edge" if edges := self.shown(self.edges):
                hand.bend((edge := pick(edges)).cell_id, *[(spot(), spot()) for _ in range(9)])
                return edge, "bends"
            case "note":
                note, pointer = self.word(), self.word()
                self.notes[note] = ("1", spot(), spot())
                self.pointers.append(pointer)
                hand.note(note, *self.notes[note][1:])
                hand.connect(pointer, note, node.cell_id)
            case "delete" if len(self.shown(self.nodes)) > 4:
                hand.delete(thing.cell_id)
                self.deleted.add(thing)
                self.wishes = {wish: value for wish, value in self.wishes.items() if wish[0] is not thing}
            case "paste":
                node.pasted_as = hand.cut_and_paste(node.cell_id)
                self.wishes.pop((node, "place"), None)
        return None

    def verify(self, cells):
        found = {(thing, name): READERS[name](cells[thing.cell_id]) for thing, name in self.wishes}
        assert found == self.wishes
        assert {note: READERS["place"](cells[note]) for note in self.notes} == self.notes
        assert [cells[pointer].source for pointer in self.pointers] == list(self.notes)
        for thing in self.nodes + self.edges:
            assert (thing.cell_id in cells) == (thing not in self.deleted)
            if thing.cell_id in cells and (thing, "label") not in self.wishes:
                assert cells[thing.cell_id].value == thing.label
        generated = {thing.cell_id for thing in self.nodes + self.edges}
        assert {each for each in cells if each.startswith(("n-w", "e-", "pasted"))} <= generated


def play(folder, hands, seed, turns):
    story = Story(seed)
    folder.build("x.mmd", story.text())
    changes = (story.add_node, story.add_edge, story.remove_node, story.rename, story.reword, story.recolour)
    for _ in range(turns):
        with hands(folder, "x.drawio") as hand:
            wished = [story.edit_by_hand(hand) for _ in range(story.chance.randrange(4))]
        cells = folder.pages("x.drawio")["x"].cells
        for thing, name in filter(None, wished):
            if thing not in story.deleted:
                story.wishes[thing, name] = READERS[name](cells[thing.cell_id])
        if story.chance.random() < 0.3:
            saved = folder.text("x.drawio")
            assert (folder.build("x.mmd").ok, folder.text("x.drawio")) == (True, saved)

        story.is_overruled = False
        story.chance.choice(changes)()
        receipt = folder.build("x.mmd", story.text(), force=folder.text("x.mmd") == story.text())
        assert receipt.ok, receipt.diagnostics
        for node in story.nodes:
            node.pasted_as = None
        story.verify(folder.pages("x.drawio")["x"].cells)
        assert any("version" in found.evidence for found in receipt.diagnostics) >= story.is_overruled

        before = folder.state()
        again = folder.build("x.mmd")
        assert (again.status, folder.state()) == ("unchanged", before)
        assert list(again.diagnostics) == [
            each for each in receipt.diagnostics if "version" not in each.evidence
        ]


@pytest.mark.parametrize("seed", range(12))
def test_no_hand_edit_is_lost_and_a_second_build_writes_nothing(folder, seed):
    play(folder, in_file, seed, turns=12)


def test_nor_is_one_that_the_real_editor_made(editor, folder):
    play(folder, partial(in_editor, editor), seed=100, turns=10)
