from itertools import pairwise, product
from math import dist, isfinite

import pytest

from converter.geometry import RECTANGULAR, Rect, Side
from converter.shapes import figure_of, outline_of, resolve_style
from converter.shapes.figures import FORM_KEYS, design_of, known_shapes
from formats.drawio.document import LAYER_ID, Cell, Document, Geometry, blank_page, parse_style
from formats.drawio.write import write_document

POLYGON = "shape=mxgraph.basic.polygon;polyCoords=[[0,0.2],[1,0],[0.8,1],[0.1,0.9]]"
# The shapes of further palettes are compared by their pixels, in test_palettes.py.
PLAIN = [f"shape={name}" for name in known_shapes() if "." not in name and name not in ("image", "rect")]
PLAIN += ["shape=mxgraph.basic.layered_rect", "shape=mxgraph.c4.person", "shape=mxgraph.c4.person2"]
VARIED = [
    POLYGON,
    f"{POLYGON};polyline=1",
    "rounded=1",
    "rounded=1;arcSize=50",
    "rounded=1;absoluteArcSize=1;arcSize=30",
    "rhombus;rounded=1",
    "rhombus;double=1",
    "shape=ext;double=1;rounded=1",
    "shape=hexagon;fixedSize=1;rounded=1",
    "shape=process;rounded=1;size=0.2",
    "shape=cylinder;boundedLbl=1;size=0.1",
    "shape=cylinder3;boundedLbl=1;size=10",
    "shape=cylinder3;boundedLbl=1;lid=0",
    "shape=document;boundedLbl=1",
    "shape=tape;boundedLbl=1;size=0.2",
    "shape=note2;boundedLbl=1;size=10",
    "shape=cube;boundedLbl=1",
    "shape=folder;boundedLbl=1;tabPosition=left;tabHeight=12",
    "shape=folder;rounded=1",
    "shape=curlyBracket;rounded=1",
    "shape=singleArrow;arrowWidth=0.6;arrowSize=0.3",
    "shape=doubleArrow;arrowWidth=0.6;direction=south",
    "shape=partialRectangle;left=0;top=0",
    "shape=mxgraph.basic.layered_rect;dx=10",
    "swimlane;rounded=1",
    "swimlane;horizontal=0;rounded=1;absoluteArcSize=1;swimlaneLine=0",
    "swimlane;horizontal=0;startSize=30",
]
POSES = ["", "direction=south", "direction=west", "direction=north", "flipH=1", "flipV=1"]
POSES += ["direction=south;flipH=1", "direction=north;flipV=1"]
LOPSIDED = [
    "shape=cube;boundedLbl=1",
    "shape=callout",
    "shape=cylinder3;boundedLbl=1",
    "triangle",
    "swimlane",
]
STYLES = [*PLAIN, *VARIED, *(f"{style};{pose}" for style, pose in product(LOPSIDED, POSES[1:]))]

# For each vertex: points along everything that the editor paints, and where it sets the label.
MEASURE = """
    graph.view.setScale(1); graph.view.validate();
    return graph.getChildVertices(graph.getDefaultParent()).map(vertex => {
      const state = graph.view.getState(vertex), points = [];
      const toPage = graph.view.getDrawPane().getCTM().inverse();
      for (const part of state.shape.node.querySelectorAll('path, rect, ellipse')) {
        const paints = name => !['none', 'transparent'].includes(part.getAttribute(name));
        if (part.getAttribute('visibility') == 'hidden' || !(paints('stroke') || paints('fill'))) continue;
        const matrix = toPage.multiply(part.getCTM()), length = part.getTotalLength();
        for (let step = 0; step <= 24; step++) {
          const at = part.getPointAtLength(length * step / 24).matrixTransform(matrix);
          points.push([at.x - state.x - 0.5, at.y - state.y - 0.5]);
        }
      }
      const area = state.shape.getLabelBounds(new mxRectangle(0, 0, state.width, state.height));
      return {points, area: [area.x, area.y, area.width, area.height]};
    });
"""


def resolved(text):
    return resolve_style(Cell("a", style=parse_style(text), is_vertex=True))


def distance_to(figure):
    pieces = [piece for path in figure.paths for piece in pairwise(path.flattened(24))]

    def from_piece(point, a, b):
        along = (point[0] - a.x) * (b.x - a.x) + (point[1] - a.y) * (b.y - a.y)
        share = min(1, max(0, along / (dist(a, b) ** 2 or 1)))
        return dist(point, (a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share))

    return lambda point: min(from_piece(point, a, b) for a, b in pieces)


def test_figures_are_what_the_editor_draws(editor):
    page = blank_page("p", "shapes")
    for number, text in enumerate(STYLES):
        geometry = Geometry(number % 10 * 200, number // 10 * 120, 160, 90)
        page.cells[f"v{number}"] = Cell(
            f"v{number}", LAYER_ID, "", parse_style(text), True, geometry=geometry
        )
    assert editor.load(write_document(Document([page]))).problems == []
    wrong = {}
    for text, drawn in zip(STYLES, editor.run(MEASURE), strict=True):
        figure = figure_of(resolved(text), 160, 90)
        assert bool(drawn["points"]) == bool(figure.paths), text
        if (gap := max(map(distance_to(figure), drawn["points"]), default=0)) > 0.5:
            wrong[text] = f"a line is {gap:.1f} px off"
        # For text that runs up, the editor gives the area before it turns it.
        if "horizontal=0" not in text and figure.text_area != pytest.approx(drawn["area"], abs=0.6):
            wrong[text] = f"text is set in {drawn['area']}, not {figure.text_area}"
    assert wrong == {}


@pytest.mark.parametrize("text", STYLES)
def test_ports_land_on_the_drawn_shape(text):
    style, (width, height) = resolved(text), (170, 80)
    outline = outline_of(style)
    if outline.inset is RECTANGULAR.inset:
        assert outline.spans == RECTANGULAR.spans
        return
    distance = distance_to(figure_of(style, width, height))
    for side, (low, high) in zip(Side, outline.spans, strict=True):
        assert 0 <= low < high <= 1
        for along in (low, (low + high) / 2, high):
            inset = outline.inset(side, along, width, height)
            across = (inset, width - inset, height - inset, inset)[side]
            assert distance((across, along * height) if side % 2 else (along * width, across)) < 0.3


def test_a_diamond_is_met_at_its_tips_or_along_its_slopes():
    outline = outline_of(resolved("rhombus"))
    assert outline.has_tips
    assert outline.inset(Side.TOP, 0.5, 120, 60) == 0
    assert outline.inset(Side.RIGHT, 0.25, 120, 60) == pytest.approx(30)


def test_outlines_turn_and_flip_with_their_shapes():
    upright, inverted = (outline_of(resolved(f"triangle;direction={way}")) for way in ("north", "south"))
    assert upright.spans[Side.TOP] == inverted.spans[Side.BOTTOM]
    assert upright.inset(Side.LEFT, 0.75, 120, 60) == pytest.approx(15)
    assert inverted.inset(Side.LEFT, 0.75, 120, 60) == pytest.approx(45)
    assert outline_of(resolved("shape=card;flipH=1")).inset(Side.RIGHT, 0.25, 120, 60) == pytest.approx(15)


def test_a_lane_on_its_side_has_its_title_at_the_left():
    assert figure_of(resolved("swimlane;horizontal=0;startSize=30"), 400, 100).text_area == Rect(
        0, 0, 30, 100
    )


def test_an_unknown_shape_is_a_box_and_is_named():
    figure = figure_of(resolved("shape=mxgraph.aws4.lambda"), 60, 40)
    assert figure.unknown_shape == "mxgraph.aws4.lambda"
    assert figure.paths == figure_of(resolved(""), 60, 40).paths
    assert figure_of(resolved("text"), 60, 40).unknown_shape is None


@pytest.mark.parametrize("size", [(0, 0), (1, 300), (300, 1)])
@pytest.mark.parametrize("extra", ["", "rounded=1;size=1e9;arcSize=-4", "size=x;polyCoords=[[1e999,0],3]"])
def test_odd_sizes_and_settings_give_finite_figures(size, extra):
    for name in known_shapes():
        style = resolved(f"shape={name};{extra}")
        figure = figure_of(style, *size)
        points = [point for path in figure.paths for step in path.steps for point in step.points]
        assert all(isfinite(x + y) for x, y in points)
        assert min(figure.text_area.width, figure.text_area.height) >= 0
        assert outline_of(style).inset(Side.LEFT, 0.5, *size) >= 0


def test_every_key_that_shapes_a_figure_is_part_of_its_form():
    """Figures are drawn from their form alone, so any other key would be ignored."""
    read = set()

    class Watched(dict):
        def get(self, key, default=None):
            read.add(key)
            return super().get(key, default)

    switches = dict.fromkeys(("rounded", "boundedLbl", "double", "glass"), "1")
    for name, extra in product(known_shapes(), ({}, switches, {"bpmnShapeType": "transaction"})):
        design_of(name).sketch(Watched(shape=name, **extra), 120, 80)
    assert read - FORM_KEYS == {"fillColor"}  # `form_of` adds it where it counts
