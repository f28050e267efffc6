import pytest

from converter.checks import check_page
from converter.options import CheckOptions
from converter.view import view_page
from tests.support.cells import edge, page_of, vertex

DARK = vertex("dark", 0, 0, 400, 400, style="fillColor=#000000")


def text(style="", value="Text", cell_id="text", x=100):
    return vertex(cell_id, x, 100, value=value, style=f"html=1;{style}")


def faint(*cells, **model_attributes):
    report = check_page(view_page(page_of(*cells, **model_attributes)), {}, CheckOptions())
    return [found for found in report.diagnostics if found.code == "check.contrast"]


@pytest.mark.parametrize(
    ("cells", "background"),
    [
        ([text("fillColor=#222222")], "#222222"),
        ([DARK, text("fillColor=none")], "#000000"),
        ([DARK, text("fillOpacity=20")], "#333333"),
        ([text("labelBackgroundColor=navy")], "#000080"),
        ([text(value='<span style="background-color:#111111">Text</span>')], "#111111"),
        ([text(value='Dark and <font color="#eeeeee">faint</font>')], "#ffffff"),
        ([text("fillColor=#000000;verticalLabelPosition=bottom;fontColor=#ffffff")], "#ffffff"),
        (
            [vertex("lane", 0, 0, 400, 400, style="swimlane;swimlaneFillColor=#101010"), text("text")],
            "#101010",
        ),
        ([DARK, edge("e", (10, 10), (300, 10), value="Text", style="labelBackgroundColor=none")], "#000000"),
    ],
)
def test_text_is_judged_on_what_is_really_behind_it(cells, background):
    assert [found.evidence["background"] for found in faint(*cells)] == [background]


@pytest.mark.parametrize(
    "cells",
    [
        [DARK, text()],
        [text("fillColor=none"), DARK],
        [vertex("lane", 0, 0, 400, 400, style="swimlane;fillColor=#000000"), text("text")],
        [text("fontColor=#888888;fontSize=24")],
        [
            vertex("photo", 0, 0, 400, 400, style="shape=image;image=night.png"),
            text("text;fontColor=#ffffff"),
        ],
    ],
    ids=["own fill", "dark shape is above", "only the header is dark", "large text", "picture"],
)
def test_readable_text_passes(cells):
    assert faint(*cells) == []


def test_the_page_colour_counts():
    (found,) = faint(text("text"), background="#181818")
    assert found.fixes == ("set the text colour to #ffffff, or change the fill",)


def test_one_pair_of_colours_is_one_finding():
    (found,) = faint(*(text("fontColor=#cccccc", cell_id=f"v{n}", x=200 * n) for n in range(8)))
    assert found.message.startswith("the text of `Text` and 7 more is #cccccc on #ffffff")
