import random

import pytest

from converter.export import export_png, export_svg
from converter.export.arrowheads import DESIGNS
from formats.drawio.document import ROOT_ID, Cell
from tests.support.pictures import (
    HTML,
    colour_at,
    embedded_png,
    image_of,
    ink_box,
    line,
    page_of,
    shape,
    texts_of,
    tree_of,
    warnings_of,
)

WHITE, RED, BLUE = "#ffffff", "#ff0000", "#0000ff"


def test_labels_are_real_text_with_whole_words():
    page = page_of(shape("Check the <b>order</b> and send an invoice"), line("yes"))
    assert texts_of(page) == ["Check the order and", "send an invoice", "yes"]
    assert tree_of(page).find(".//tspan").attrib == {"font-weight": "bold"}
    assert export_svg(page).diagnostics == ()


def test_the_picture_has_a_title_and_a_description():
    page = page_of(shape(), name="Orders & <more>")
    page.root.data["description"] = "How an order is paid"
    root = tree_of(page)
    assert (root.findtext("title"), root.findtext("desc")) == ("Orders & <more>", "How an order is paid")


@pytest.mark.parametrize(("background", "expected"), [("", WHITE), ("none", WHITE), ("#102030", "#102030")])
def test_the_background_is_opaque(background, expected):
    assert colour_at(page_of(shape(), background=background), -16.5, -16.5) == expected


def test_an_empty_page_is_a_blank_picture():
    assert ink_box(image_of(page_of())) is None


@pytest.mark.parametrize(
    "cell",
    [
        shape(style="strokeWidth=60"),
        shape(style="rotation=45;shadow=1"),
        shape("a_long_word_that_overflows_its_shape_by_far"),
        shape("below", "verticalLabelPosition=bottom;verticalAlign=top;fontSize=40"),
        line(style="endArrow=circle;endSize=50;startArrow=halfCircle;startSize=60"),
    ],
)
def test_nothing_touches_the_border(cell):
    image = image_of(page_of(cell))
    left, top, right, bottom = ink_box(image)
    assert min(left, top, image.width - right, image.height - bottom) >= 16


@pytest.mark.parametrize(
    ("style", "point", "expected"),
    [
        (f"fillColor={RED}", (60, 20), RED),
        (f"fillColor=light-dark({RED},{BLUE})", (60, 20), RED),
        (f"fillColor={RED};opacity=50;fillOpacity=40", (60, 20), "#ffcccc"),
        (f"fillColor={RED};ellipse", (2, 2), WHITE),
        (f"fillColor={RED};rotation=90", (60, -30), RED),
        (f"strokeColor={BLUE};strokeWidth=4", (0, 20), BLUE),
        (f"swimlane;fillColor={RED};swimlaneFillColor={BLUE}", (60, 10), RED),
        (f"swimlane;fillColor={RED};swimlaneFillColor={BLUE}", (60, 32), BLUE),
        ("shadow=1", (60, 42), "#bfbfbf"),
        (f"shape=image;image={embedded_png()}", (60, 20), RED),
    ],
)
def test_a_style_paints_its_shape(style, point, expected):
    assert colour_at(page_of(shape(style=style)), *point) == expected


@pytest.mark.parametrize(
    ("style", "dark_side"),
    [
        ("", (60, 38)),
        ("flipV=1", (60, 2)),
        ("gradientDirection=east", (118, 20)),
        ("direction=south", (2, 20)),
    ],
)
def test_a_gradient_turns_with_its_shape(style, dark_side):
    assert colour_at(page_of(shape(style=f"gradientColor=#000000;{style}")), *dark_side) < "#202020"


@pytest.mark.parametrize(
    ("style", "on_line", "off_line"),
    [("rounded=0", (100, 0), (95, 5)), ("rounded=1", (97.5, 2.5), (100, 0)), ("curved=1", (75, 25), (90, 0))],
)
def test_corners_are_sharp_rounded_or_curved(style, on_line, off_line):
    page = page_of(line("", f"{style};endArrow=none;strokeWidth=2", ((0, 0), (100, 0), (100, 100))))
    assert (colour_at(page, *on_line), colour_at(page, *off_line)) == ("#000000", WHITE)


@pytest.mark.parametrize(("style", "gap_x"), [("", 18), ("fixDash=1", 4), ("dashPattern=1 1", 6)])
def test_dashes_grow_with_the_stroke(style, gap_x):
    page = page_of(line(style=f"dashed=1;strokeWidth=4;{style}"))
    assert (colour_at(page, 1, 0), colour_at(page, gap_x, 0)) == ("#000000", WHITE)


def test_every_arrowhead_looks_different():
    names = [*DESIGNS, "none"]
    pictures = {image_of(page_of(line(style=f"endArrow={name};endSize=12"))).tobytes() for name in names}
    assert len(pictures) == len(names) - 1  # filled, `circlePlus` is `circle`


def test_an_arrowhead_may_be_hollow_and_points_along_its_line():
    style, points = "startArrow=block;startSize=20;endArrow=none", ((0, 0), (0, 100))
    assert colour_at(page_of(line("", style, points)), 4, 18) == "#000000"
    assert colour_at(page_of(line("", f"{style};startFill=0", points)), 0, 15) == WHITE


def test_an_edge_label_hides_the_line_behind_it():
    assert colour_at(page_of(line("' '", "fontSize=30;strokeWidth=2")), 50, 0) == WHITE


def test_links_and_tooltips_are_kept_and_filled():
    data = {
        "link": "https://example.com/?a=%who%&b",
        "tooltip": "Ask<br>%who%",
        "who": "Ann",
        "placeholders": "1",
    }
    outer, inner = tree_of(page_of(shape("<a href='docs/a.md'>guide</a>", data=data))).iter("a")
    assert (outer.get("href"), outer.findtext("title")) == ("https://example.com/?a=Ann&b", "Ask\nAnn")
    assert inner.get("href") == "docs/a.md"


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (shape(style="shape=blob"), {"export.unknown-shape": ["blob"]}),
        (line(style="shape=rope"), {"export.unknown-shape": ["rope"]}),
        (line(style="endArrow=harpoon"), {"export.unknown-arrowhead": ["harpoon"]}),
        (shape(style="sketch=1;glass=0"), {"export.effect-left-out": ["sketch"]}),
        (shape("<input>x"), {"export.markup-simplified": ["<input>"]}),
        (shape("<font face='Verdana'>x</font>"), {"export.font-approximated": ["Verdana"]}),
        (shape("%date{yyyy}%", data={"placeholders": "1"}), {"export.effect-left-out": ["%date{yyyy}%"]}),
        (shape(style="fillColor=reddish"), {"export.unknown-colour": ["reddish"]}),
    ],
)
def test_what_is_not_drawn_faithfully_is_named(cell, expected):
    assert warnings_of(page_of(cell)) == expected


def test_many_omissions_make_one_short_warning():
    page = page_of(*(shape(style=f"shape=odd{index % 20}", id=f"n{index}") for index in range(60)))
    (warning,) = export_svg(page).diagnostics
    assert warning.message.endswith("`odd7` and 12 more")
    assert len(warning.evidence["names"]) == 20


@pytest.mark.parametrize(
    "source", ["https://example.com/secret.png", "/tmp/secret.png", "secret.png", "data:image/svg+xml,secret"]
)
def test_images_that_are_not_embedded_rasters_are_never_referred_to(source):
    page = page_of(shape(f"<img src='{source}'>x", f"{HTML}shape=image;image={source}"))
    assert b"secret" not in export_svg(page).content
    assert warnings_of(page)["export.image-left-out"] == ["a"]


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", " JavaScript:alert(1)", "data:text/html,x", "file:///x"]
)
def test_unsafe_links_are_left_out(url):
    page = page_of(shape(f'<a href="{url}">text</a>', data={"link": url}))
    assert tree_of(page).find(".//a") is None
    assert (texts_of(page), warnings_of(page)) == (["text"], {"export.unsafe-link": ["a"]})


def test_only_the_picture_is_published():
    page = page_of(
        shape("shown", id="secret-id", data={"owner": "secret"}, attributes={"drawdBase": "secret"}),
        shape("also<!-- secret --><span style='display:none'>secret</span>", f"{HTML}note=secret", id="b"),
        shape("top" + "<br>" * 9 + "secret", f"{HTML}overflow=hidden;verticalAlign=top", id="clipped"),
        shape("secret", id="hidden", attributes={"visible": "0"}),
        shape(
            "folded",
            "swimlane",
            id="folded",
            attributes={"collapsed": "1"},
            data={"link": "data:page/id,secret"},
        ),
        shape("secret", id="inside", parent="folded"),
        Cell("layer", ROOT_ID, "secret", attributes={"visible": "0"}),
        shape("secret", id="on-layer", parent="layer", rect=(5000, 0, 10, 10), data={"tooltip": "secret"}),
    )
    page.root.data["author"] = page.root.attributes["drawdBase"] = "secret"
    assert b"secret" not in export_svg(page).content
    assert texts_of(page) == ["shown", "also", "top", "folded"]
    assert int(tree_of(page).get("width")) < 200


AWKWARD_VALUES = [
    '"><script>x</script>',
    '" onload="x',
    "' onload='x",
    "url(https://example.com/x)",
    "]]>&\x00\ud800",
]
AWKWARD_VALUES += ["-5", "0", "1e308", "nan", "", "1"]
STYLE_KEYS = """fillColor strokeColor gradientColor gradientDirection fontColor fontFamily fontSize
    fontStyle align labelBackgroundColor labelBorderColor dashPattern strokeWidth opacity textOpacity rotation
    linecap endArrow endSize startFillColor arcSize image imageWidth imageBorder shape overflow
    shadow direction spacing"""
SAFE_TAGS = {"svg", "title", "desc", "defs", "rect", "path", "g", "a", "text", "tspan", "clipPath", "stop"}


@pytest.mark.parametrize("value", AWKWARD_VALUES[:4])
def test_a_label_that_looks_like_markup_stays_text(value):
    assert texts_of(page_of(shape(value, style=""))) == [value]


def test_no_value_anywhere_adds_markup_or_breaks_the_picture():
    chance = random.Random(3)
    for _ in range(150):
        value = chance.choice(AWKWARD_VALUES)
        label = f"日<font face='{value}' color='{value}' style='background:{value}'>x</font>{value}"
        data = {"tooltip": value, "link": value}
        cells = shape(label, f"{HTML}dashed=1", data=data), line(label, "html=1;dashed=1", data=data)
        for cell in cells:
            cell.style |= {key: chance.choice(AWKWARD_VALUES) for key in chance.sample(STYLE_KEYS.split(), 6)}
        page = page_of(*cells, name=value, background=value)
        page.root.data["description"] = value
        for element in tree_of(page).iter():
            assert element.tag in SAFE_TAGS
            assert not any(name.startswith(("on", "style")) for name in element.attrib)
            assert not any("://" in text for name, text in element.attrib.items() if name != "href")


@pytest.mark.parametrize(
    "rect", [(1e308, -1e308, 1e308, 1e308), (0, 0, 1e9, 1), (0, 0, 0, 0), (0, 0, -5, -5)]
)
def test_extreme_geometry_still_gives_pictures(rect):
    svg = export_svg(page_of(shape("x", rect=rect), line(points=((0, 0), (0, 0))))).content.decode()
    assert export_png(svg, 1e-4).content.startswith(b"\x89PNG")


def test_the_same_page_gives_the_same_bytes():
    def drawn():
        return export_svg(page_of(shape("<b>a</b> 日本", f"{HTML}gradientColor={RED}"), line("b"))).content

    first = drawn()
    export_svg(page_of(shape("other", "fontSize=12.0")))
    assert drawn() == first
