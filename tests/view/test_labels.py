import pytest

from converter.geometry import Point, Rect
from converter.shapes import resolve_style
from converter.view import vertex_label, view_page
from tests.support.cells import edge, page_of, vertex

RECT = Rect(100, 200, 120, 60)


def label_with(style, value="Hello"):
    return vertex_label(value, resolve_style(vertex("a", *RECT, style=style)), RECT)


@pytest.mark.parametrize(
    ("style", "corner", "expected"),
    [
        ("", "centre", (160, 230)),
        ("spacingLeft=20;spacingBottom=10", "centre", (170, 225)),
        ("align=left;verticalAlign=top", "top left", (102, 207)),
        ("align=right;verticalAlign=bottom;spacing=10", "bottom right", (210, 249)),
        (
            "labelPosition=right;align=left;verticalLabelPosition=bottom;verticalAlign=top",
            "top left",
            (222, 267),
        ),
        (
            "labelPosition=left;align=right;verticalLabelPosition=top;verticalAlign=bottom",
            "bottom right",
            (98, 197),
        ),
        ("swimlane;startSize=30", "centre", (160, 215)),
        ("swimlane;startSize=30;horizontal=0", "centre", (115, 230)),
        ("align=left;verticalAlign=top;overflow=fill", "top left", (100, 200)),
    ],
)
def test_text_is_set_by_its_style(style, corner, expected):
    box = label_with(style).bounds
    found = {"centre": box.centre, "top left": (box.x, box.y), "bottom right": (box.right, box.bottom)}
    assert found[corner] == pytest.approx(expected)


def test_text_wraps_at_the_shape_or_at_its_own_width():
    words = "several short words that need more than one line"
    assert len(label_with("html=1", words).block.lines) == 1
    assert 90 < label_with("whiteSpace=wrap", words).box.width <= 118
    assert 150 < label_with("whiteSpace=wrap;labelWidth=200", words).box.width <= 202


def test_text_that_runs_up_covers_a_tall_box():
    label = label_with("horizontal=0")
    assert label.rotation_deg == -90
    assert (label.bounds.width, label.bounds.height) == (label.box.height, label.box.width)


def test_no_label_without_text_or_when_switched_off():
    assert label_with("", "") is None
    assert label_with("noLabel=1") is None


@pytest.mark.parametrize(
    ("geometry", "centre"),
    [
        ({}, (100, 100)),
        ({"x": -0.5}, (100, 0)),
        ({"x": -0.75, "y": 10}, (50, -10)),
        ({"x": 1, "offset": Point(5, 6)}, (105, 306)),
    ],
)
def test_edge_labels_and_label_cells_ride_on_the_line(geometry, centre):
    line = edge("e", (0, 0), (100, 300), (100, 0), style="", value="yes", **geometry)
    style = "edgeLabel;align=center;verticalAlign=middle"
    rider = vertex(
        "r",
        **{"x": 0, "y": 0, **geometry},
        width=0,
        height=0,
        value="no",
        style=style,
        parent="e",
        relative=True,
    )
    view = view_page(page_of(line, rider))
    assert view.edges["e"].label.box.centre == pytest.approx(centre)
    assert view.vertices["r"].label.box.centre == pytest.approx(centre)
