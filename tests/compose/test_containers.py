from formats.diagram import Look
from tests.support.composing import cell_of, node


def test_a_fill_that_stands_out_is_painted_in_one_piece():
    """A swimlane is painted in two, and the editor shows the seam."""
    light = node("g", is_container=True, look=Look(fill="#f5f5f5"))
    assert "swimlane" in cell_of(light).style
    assert "swimlane" not in cell_of(light, theme="dark").style
