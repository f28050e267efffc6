import pytest

from converter.checks.measure import straightened
from converter.view import view_page
from tests.support.cells import ORTHOGONAL, edge, page_of, ports, vertex


def route(style, *points, target=(300, 200), shape="", to="b"):
    """From a shape of 120 by 60 at the origin."""
    ends = vertex("a", 0, 0, 120, 60, style=shape), vertex("b", *target, 120, 60)
    line = view_page(page_of(*ends, edge("e", "a", to, *points, style=style))).edges["e"].points
    return straightened(point._make(round(value, 1) for value in point) for point in line)


def test_fixed_ports_and_corners_are_kept_exactly():
    corners = [(40, 130), (340, 130)]
    assert route(ports((1 / 3, 1), (1 / 3, 0)), *corners) == [(40, 60), *corners, (340, 200)]


def test_a_port_may_lie_below_a_caption():
    assert route(ports((0.5, 1.4), (0.5, 0)), target=(0, 200)) == [(60, 84), (60, 200)]


@pytest.mark.parametrize(
    ("jetty_px", "expected"),
    [(15, [(120, 15), (135, 15), (135, 45), (120, 45)]), (16, [(120, 15), (120, 45)])],
)
def test_a_self_loop_sticks_out_by_its_jetty_or_goes_flat(jetty_px, expected):
    assert route(ports((1, 0.25), (1, 0.75)) + f"jettySize={jetty_px}", to="a") == expected


def test_a_self_loop_at_the_bottom_has_just_two_corners():
    style = ports((0.25, 1), (0.75, 1)) + "jettySize=20"
    assert route(style, to="a") == [(30, 60), (30, 80), (90, 80), (90, 60)]


def test_corners_follow_a_dragged_node():
    dragged = route(ports((0.5, 1), (0.5, 0)), (60, 130), (360, 130), target=(340, 220))
    assert dragged == [(60, 60), (60, 130), (360, 130), (360, 220), (400, 220)]


@pytest.mark.parametrize(
    ("style", "target", "expected"),
    [
        (ORTHOGONAL, (300, 200), [(120, 30), (360, 30), (360, 200)]),
        (ORTHOGONAL, (40, 200), [(60, 60), (60, 130), (100, 130), (100, 200)]),
        ("edgeStyle=elbowEdgeStyle", (300, 200), [(120, 30), (210, 30), (210, 230), (300, 230)]),
        ("edgeStyle=entityRelationEdgeStyle", (300, 200), [(120, 30), (150, 30), (270, 230), (300, 230)]),
        ("", (300, 300), [(90, 60), (330, 300)]),
    ],
)
def test_floating_ends(style, target, expected):
    assert route(style, target=target) == expected


@pytest.mark.parametrize(
    ("shape", "start"),
    [("", (90, 60)), ("rhombus", (90, 45)), ("ellipse", (90, 56)), ("perimeter=none", (60, 30))],
)
def test_floating_ends_land_on_the_perimeter(shape, start):
    assert route(ORTHOGONAL, (90, 130), (360, 130), shape=shape)[0] == start


@pytest.mark.parametrize(
    ("shape", "start"),
    [("flipV=1", (30, 0)), ("direction=west", (90, 0)), ("direction=west;anchorPointDirection=0", (30, 60))],
)
def test_ports_follow_flips_and_direction(shape, start):
    assert route("exitX=0.25;exitY=1;exitPerimeter=0", shape=shape)[0] == start
