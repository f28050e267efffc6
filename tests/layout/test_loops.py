import pytest

from converter.geometry import Rect, Side
from converter.layout.loops import draw_loops, loop_side, make_room
from converter.layout.model import Box, Drawing, Link, Margins, Problem, Size
from formats.diagram import Direction
from tests.support.drawing import crossings, defects
from tests.support.problems import TIPPED


@pytest.mark.parametrize("side", [Side.RIGHT, Side.BOTTOM])
@pytest.mark.parametrize("labels", [[None], [Size(61, 15)], [Size(90, 44), None, Size(20, 14)]])
def test_loops_fit_the_room_made_for_them_and_the_editor_draws_them_open(side, labels):
    box = Box("a", Size(60, 40))
    loops = [Link(f"e{number}", "a", "a", label) for number, label in enumerate(labels)]
    size, beyond_px = make_room(box, loops, side)
    rect = Rect(100, 200, *size)
    drawing = Drawing({"a": rect}, draw_loops(box, rect, loops, side))

    assert defects(Problem({"a": box}, loops), drawing) == []
    assert crossings(drawing) == 0
    across, limit = (0, rect.right + beyond_px) if side is Side.RIGHT else (1, rect.bottom + beyond_px)
    for loop in loops:
        route = drawing.routes[loop.id]
        start, corner, _, end = route.points
        reach_px = corner[across] - start[across]
        assert 16 <= reach_px < (end[1 - across] - start[1 - across]) / 2
        assert corner[across] <= limit
        assert not loop.label or route.label_at[across] + loop.label[across] / 2 <= limit


def test_a_box_without_loops_needs_no_room():
    assert make_room(Box("a", Size(60, 40)), [], Side.RIGHT) == (Size(60, 40), 0)


def test_a_circle_stays_round_as_it_grows():
    (width, height), _ = make_room(Box("a", Size(30, 30), outline=TIPPED), [Link("e", "a", "a")], Side.RIGHT)
    assert width == height > 30


def test_a_loop_shrinks_on_a_box_that_could_not_grow():
    routes = draw_loops(Box("a", Size(60, 36)), Rect(0, 0, 60, 36), [Link("e", "a", "a")], Side.RIGHT)
    start, corner, _, end = routes["e"].points
    assert 0 < start.y < end.y < 36
    assert 0 < corner.x - start.x < (end.y - start.y) / 2


def test_loops_go_across_the_flow_unless_a_caption_is_there():
    box = Box("a", Size(48, 48))
    assert [loop_side(box, way) for way in (Direction.UP, Direction.LEFT)] == [Side.RIGHT, Side.BOTTOM]
    box.margins = Margins(bottom=18)
    assert loop_side(box, Direction.LEFT) is Side.RIGHT
