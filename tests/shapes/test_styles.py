import pytest

from converter.shapes import resolve_style, style_number
from formats.drawio.document import Cell, parse_style


def resolved(text, **kind):
    return resolve_style(Cell("a", style=parse_style(text), **kind))


def test_vertices_and_edges_have_their_own_defaults():
    vertex, edge = resolved("", is_vertex=True), resolved("", is_edge=True)
    assert (vertex["fontSize"], vertex["fillColor"], vertex["strokeColor"]) == ("12", "#ffffff", "#000000")
    assert (edge["fontSize"], edge["endArrow"], edge["labelBackgroundColor"]) == ("11", "classic", "#ffffff")


def test_a_named_style_applies_where_it_stands():
    assert resolved("text;align=right")["align"] == "right"
    assert resolved("align=right;text")["align"] == "left"
    assert resolved("ellipse;shape=cloud")["shape"] == "cloud"


def test_an_unknown_name_is_passed_over():
    assert resolved("nonsense") == resolved("")


@pytest.mark.parametrize(
    ("written", "number"), [("2.5", 2.5), ("0", 0), ("", 7), ("wide", 7), ("nan", 7), ("inf", 7)]
)
def test_style_numbers_are_always_finite(written, number):
    assert style_number({"size": written}, "size", 7) == number
