import random

import pytest

from converter.compose.themes import THEME_NAMES, load_theme
from converter.options import Options
from converter.pipeline import convert
from converter.plan import Source
from formats.colours import contrast_ratio
from formats.diagram import Kind, Look, Shape
from formats.structured import read_yaml
from tests.support.composing import cell_of, composed, edge, node


@pytest.mark.parametrize("name", THEME_NAMES)
def test_a_theme_covers_every_kind_with_readable_text_and_lines(name):
    theme = load_theme(name)
    assert set(theme.kinds) == set(Kind)
    tones = [
        theme.plain,
        *theme.containers,
        *theme.shapes.values(),
        *(tone for _, tone in theme.kinds.values()),
    ]
    assert all(contrast_ratio(tone.text, tone.fill) >= 4.5 for tone in tones)
    for behind in (theme.background, theme.lane_bar, *(tone.fill for tone in theme.containers)):
        assert min(contrast_ratio(theme.text, behind), contrast_ratio(theme.line_text, behind)) >= 4.5
        assert contrast_ratio(theme.line, behind) >= 3


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_text_is_readable_on_any_fill_that_the_source_chose(theme):
    chance = random.Random(theme)
    for _ in range(200):
        fill = f"#{chance.randrange(1 << 24):06x}"
        cells = composed(
            node("box", look=Look(fill=fill)),
            node("filled", parent="box", look=Look(fill=fill)),
            node("bare", parent="box", shape=Shape.TEXT),
            node("captioned", parent="box", shape=Shape.JUNCTION),
            edge("filled", "bare", "label"),
            theme=theme,
        ).page.cells
        drawn = list(cells.values())[2:]
        assert all(contrast_ratio(cell.style["fontColor"], fill) >= 4.5 for cell in drawn), fill
        assert cells["e-filled:bare"].style["labelBackgroundColor"] == fill
        assert contrast_ratio(cells["e-filled:bare"].style["strokeColor"], fill) >= 3


def test_a_faint_dark_fill_keeps_dark_text():
    style = cell_of(node("a", look=Look(fill="#000000", fill_opacity=0.1))).style
    assert style["fontColor"] == load_theme("light").plain.text


def test_colours_that_the_source_chose_are_kept():
    style = cell_of(node("a", look=Look(fill="#ffffff", text_colour="#eeeeee", stroke="#fefefe"))).style
    assert (style["fontColor"], style["strokeColor"]) == ("#eeeeee", "#fefefe")


def test_a_fill_alone_gets_a_border_of_its_own_hue():
    red, green, blue = bytes.fromhex(cell_of(node("a", look=Look(fill="#ffaaaa"))).style["strokeColor"][1:])
    assert 255 > red > max(green, blue)


def test_a_kind_gives_shape_and_colour_and_a_shape_overrules_it():
    store, box = (cell_of(node("a", kind=Kind.DATABASE, shape=shape)).style for shape in (None, Shape.BOX))
    assert (store["shape"], box.get("shape")) == ("cylinder3", None)
    assert store["fillColor"] == box["fillColor"] != cell_of(node("a")).style["fillColor"]


def test_unthemed_edges_show_on_a_dark_page():
    page = composed(node("a"), edge("a", "a", "label", themed=False), theme="dark").page
    background = page.model_attributes["background"]
    assert contrast_ratio(page.cells["e-a:a"].style["strokeColor"], background) >= 3


def test_an_unknown_theme_is_an_error_with_a_suggestion():
    reading = read_yaml("theme: drak\nnodes: {a: {shap: box}}\n")
    found = convert(Source("x.yaml", reading), None, Options()).diagnostics
    fixes = {each.code: each.fixes[0] for each in found}
    assert fixes == {"compose.unknown-theme": "write `dark`", "yaml.unknown-key": "write `shape`"}
