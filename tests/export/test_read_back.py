"""Each fault is put into a real rendering, and reading it back must find it."""

import random

import pytest

from converter.export import export_png, export_svg
from converter.export.read_back import checked_png, read_back
from tests.support.pictures import HTML, line, page_of, shape

PAGE = page_of(shape("First"), shape("Second", rect=(200, 100, 120, 40), id="b"))


def found_after(spoil, page=PAGE, scale=2, background=None):
    svg = export_svg(page, background=background).content.decode()
    spoilt = spoil(svg)
    assert spoilt != svg
    return {found.code: found.evidence for found in read_back(export_png(spoilt, scale).content, svg, page)}


def codes_of(page, scale=2, background=None):
    picture = checked_png(export_svg(page, background=background), page, scale)
    return [found.code for found in picture.diagnostics]


@pytest.mark.parametrize("background", [None, "transparent", "#102030"])
def test_a_picture_with_nothing_in_it_is_blank(background):
    found = found_after(lambda svg: svg[: svg.index("<title>")] + "</svg>", background=background)
    assert list(found) == ["picture.blank"]


@pytest.mark.parametrize("background", [None, "transparent"])
@pytest.mark.parametrize(
    ("side", "path"),
    [("left", "M0 20h-99"), ("top", "M20 0v-99"), ("right", "M320 120h99"), ("bottom", "M260 140v99")],
)
def test_a_line_that_runs_off_the_picture_is_clipped(side, path, background):
    stray = f'<path d="{path}" stroke="#000"/></svg>'
    found = found_after(lambda svg: svg.replace("</svg>", stray), background=background)
    assert found == {"picture.clipped": {"sides": [side]}}


@pytest.mark.parametrize("scale", [0.5, 1, 3])
def test_text_that_the_renderer_drops_has_no_ink(scale):
    found = found_after(lambda svg: svg.replace("Second", ""), scale=scale)
    assert found == {"picture.no-ink": {"cells": ["b"]}}


def test_a_label_has_no_ink_though_its_own_background_is_drawn():
    page = page_of(line("Calls", "labelBackgroundColor=#ffff00;labelBorderColor=#000000"))
    assert found_after(lambda svg: svg.replace("Calls", ""), page) == {"picture.no-ink": {"cells": ["e"]}}


def test_a_covered_label_and_one_in_the_colour_of_its_shape_have_no_ink():
    assert codes_of(page_of(shape("Under"), shape(id="lid"))) == ["picture.no-ink"]
    assert codes_of(page_of(shape("Pale", f"{HTML}fontColor=#ffffff"))) == ["picture.no-ink"]


@pytest.mark.parametrize(
    "cells", [(), (shape("&nbsp;"),), (shape("Unseen", f"{HTML}textOpacity=0"),), (shape("x", "noLabel=1"),)]
)
def test_what_is_meant_to_be_empty_is_no_fault(cells):
    assert codes_of(page_of(*cells)) == []


@pytest.mark.parametrize("seed", range(20))
def test_sound_pictures_pass(seed):
    choose = random.Random(seed).choice
    cells = [
        shape(
            choose(["_", ".", "l", "-", "'", "Two<br>lines", "<b>Bold</b> words"]),
            f"{HTML}rotation={choose([0, 30, 90])};align={choose(['left', 'center', 'right'])};"
            f"fontSize={choose([8, 12, 30])};strokeWidth={choose([1, 9])};shadow={choose([0, 1])}",
            (200 * column, choose([-70, 0, 33]), 120, 80),
            id=f"n{column}",
        )
        for column in range(4)
    ]
    assert codes_of(page_of(*cells), choose([0.1, 0.5, 1, 2]), choose([None, "transparent"])) == []
