import random
from itertools import pairwise

import pytest

from converter.compose.moulds import MOULDS
from converter.geometry import Rect
from converter.shapes import figure_of, resolve_style
from converter.view import vertex_label, view_page
from formats.diagram import Direction, Look, Shape
from formats.drawio.document import Document
from formats.drawio.write import write_document
from tests.support.composing import cell_of, composed, edge, node

WORDS = "a is of the order payment customer WWW retry-after OK? authentication 1,024 <T> R&D".split()  # noqa: SIM905
HARD_WORDS = ["订单已经发货了吗", "🚀", "a_very_long_identifier_that_never_breaks", "Größe", "\n"]
SENTENCE = "Check that the customer's order can be shipped today"


def random_text(chance, words):
    return " ".join(chance.choices(words, k=chance.choice([1, 1, 2, 3, 5, 8, 14, 40]))).strip() or "x"


def label_of(cell):
    rect = Rect(0, 0, cell.geometry.width, cell.geometry.height)
    return vertex_label(cell.value, resolve_style(cell), rect)


def lines_of(cell):
    return [line.text for line in label_of(cell).block.lines]


def touches_the_shape(cell):
    """Judged by the painted paths, not by the room that sizing believes in."""
    label, (width, height) = label_of(cell), (cell.geometry.width, cell.geometry.height)
    inks = []
    for line in label.block.lines:
        size = max((run.font.size for run in line.runs), default=0)
        top = label.box.y + line.baseline - 0.75 * size
        inks.append(Rect(label.box.centre.x - line.width / 2, top, line.width, 0.95 * size))
    if any(ink.x < 0 or ink.y < 0 or ink.right > width or ink.bottom > height for ink in inks):
        return True
    paths = figure_of(resolve_style(cell), width, height).paths
    if "layered" in cell.style.get("shape", ""):
        paths = paths[-1:]  # the top sheet hides the others
    dots = [
        Rect(a.x + (b.x - a.x) * step / 20, a.y + (b.y - a.y) * step / 20, 0, 0)
        for path in paths
        for a, b in pairwise(path.flattened(4))
        for step in range(20)
    ]
    return any(ink.overlaps(dot) for ink in inks for dot in dots)


def test_every_shape_has_a_mould():
    assert set(MOULDS) == set(Shape)


@pytest.mark.parametrize("shape", [shape for shape in Shape if not MOULDS[shape].is_symbol])
def test_text_clears_every_line_of_its_shape(shape):
    chance = random.Random(shape.value)
    for _ in range(20):
        text = random_text(chance, WORDS + HARD_WORDS)
        look = Look(font_size_px=chance.choice([None, None, 9, 20]), bold=chance.choice([None, True]))
        cell = cell_of(node("a", text, shape=shape, look=look))
        assert figure_of(resolve_style(cell), 100, 50).unknown_shape is None
        assert not touches_the_shape(cell), (text, look)
        assert cell.geometry.width % 10 == cell.geometry.height % 10 == 0


@pytest.mark.parametrize(
    "style",
    ["", "whiteSpace=wrap", "rhombus;whiteSpace=wrap", "ellipse;whiteSpace=wrap;spacing=6", "shape=hexagon"],
)
def test_text_fits_a_style_that_is_kept_as_written(style):
    chance = random.Random(style)
    for _ in range(30):
        size = {"width_px": chance.choice([None, 30, 200]), "height_px": chance.choice([None, 20, 90])}
        text = random_text(chance, WORDS + HARD_WORDS)
        cell = cell_of(
            node("a", text, style=style, themed=False, **size), padding_px=chance.choice([None, -30, 15])
        )
        assert not touches_the_shape(cell), (text, size)


def test_the_editor_sets_every_label_where_it_was_measured(editor):
    chance = random.Random(1)
    shapes = [shape for shape in Shape if shape is not Shape.CONSOLE]  # its font differs between machines
    nodes = [
        node(f"{shape}{n}", random_text(chance, WORDS), shape=shape) for shape in shapes for n in range(3)
    ]
    page = composed(*nodes).page
    for number, each in enumerate(nodes):
        geometry = page.cells[f"n-{each.id}"].geometry
        geometry.x, geometry.y = number % 12 * 500, number // 12 * 400
    opened = editor.load(write_document(Document([page])))
    assert opened.problems == []
    wrong = {}
    for vertex in view_page(page).vertices.values():
        drawn, box = Rect(*opened.pages[0].text_boxes[vertex.cell.id]), vertex.label.box
        if [*drawn.centre, drawn.width, drawn.height] != pytest.approx(
            [*box.centre, box.width, box.height], abs=3
        ):
            wrong[vertex.cell.id] = (drawn, box)
    assert wrong == {}


def test_a_short_label_gets_the_usual_box():
    geometry = cell_of(node("a", "Pay")).geometry
    assert (geometry.width, geometry.height) == (120, 40)


def test_a_long_label_wraps_into_even_lines():
    cell = cell_of(node("a", SENTENCE))
    assert lines_of(cell) == ["Check that the customer's", "order can be shipped today"]
    assert cell.geometry.width <= 200


def test_the_authors_own_lines_are_kept():
    lines = ["Orders", "reads the queue and writes to the ledger"]
    assert lines_of(cell_of(node("a", "\n".join(lines)))) == lines


def test_a_paragraph_grows_both_ways():
    geometry = cell_of(node("a", " ".join([SENTENCE] * 30))).geometry
    assert 1.5 < geometry.width / geometry.height < 4


def test_a_diamond_stays_compact_and_wider_than_tall():
    geometry = cell_of(node("a", SENTENCE, shape=Shape.DECISION)).geometry
    assert geometry.height < geometry.width <= 200


def test_a_diamond_keeps_its_lines_when_layout_widens_it():
    cell = cell_of(node("a", SENTENCE, shape=Shape.DECISION))
    before = lines_of(cell)
    cell.geometry.width += 100
    assert lines_of(cell) == before


@pytest.mark.parametrize("width_px", [None, 90])
def test_a_circle_stays_round(width_px):
    geometry = cell_of(node("a", SENTENCE, shape=Shape.CIRCLE, width_px=width_px)).geometry
    assert geometry.width == geometry.height


def test_a_set_size_is_kept_if_the_text_fits_and_reported_if_not():
    kept = composed(node("a", SENTENCE, width_px=95, height_px=75))
    geometry = kept.page.cells["n-a"].geometry
    assert (geometry.width, geometry.height, kept.diagnostics) == (95, 75, ())
    grown = composed(node("a", SENTENCE, width_px=95, height_px=20))
    assert grown.page.cells["n-a"].geometry.width == 95
    assert [found.code for found in grown.diagnostics] == ["compose.enlarged"]


def test_a_shape_that_never_has_room_still_gets_a_sane_size():
    geometry = cell_of(node("a", SENTENCE, style="shape=process;size=1")).geometry
    assert max(geometry.width, geometry.height) <= 200


@pytest.mark.parametrize(("direction", "size"), [(Direction.DOWN, (80, 10)), (Direction.LEFT, (10, 80))])
def test_a_fork_lies_across_the_flow_of_its_container_with_its_label_beside_it(direction, size):
    fork = node("fork", "Split", shape=Shape.FORK, parent="box")
    cell = composed(node("box", direction=direction), fork, direction=Direction.RIGHT).page.cells["n-fork"]
    assert (cell.geometry.width, cell.geometry.height) == size
    assert not label_of(cell).box.overlaps(Rect(0, 0, *size))


@pytest.mark.parametrize("themed", [True, False])
def test_a_stick_figure_stands_above_its_name(themed):
    cell = cell_of(node("a", "Support agent", style="shape=umlActor;whiteSpace=wrap", themed=themed))
    assert label_of(cell).box.y >= cell.geometry.height > cell.geometry.width
    assert lines_of(cell) == ["Support agent"]


def test_only_long_edge_labels_wrap():
    cells = composed(node("a"), edge("a", "a", "yes"), edge("a", "a", SENTENCE)).page.cells
    assert "labelWidth" not in cells["e-a:a"].style
    assert cells["e-a:a#2"].style["whiteSpace"] == "wrap"
    assert 100 < int(cells["e-a:a#2"].style["labelWidth"]) < 180
