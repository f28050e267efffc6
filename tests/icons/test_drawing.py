"""Stencils, tiles and the editor's images in pictures."""

import random
import re
from base64 import b64decode
from io import BytesIO

import pytest
from lxml import etree
from PIL import Image

from converter.export.raster import render
from converter.export.svg import MARGIN_PX, export_svg
from converter.icons.catalogue import Catalogue
from converter.icons.install import install
from formats.drawio.document import LAYER_ID, Cell, Geometry, blank_page, parse_style
from tests.support.artwork import FUNCTION_APPS, SQUARE, compressed, stencil, svg_image, unpack, web_app
from tests.support.editor import web_app_folder

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
CORNER = '<rect x="0" y="0" w="30" h="30"/><fill/>'


def picture(*styles, width=100):
    page = blank_page("p", "p")
    for n, style in enumerate(styles):
        geometry = Geometry(0, 0, width, 100)
        page.cells[f"c{n}"] = Cell(f"c{n}", LAYER_ID, "", parse_style(style), True, geometry=geometry)
    return export_svg(page)


def colours(style, *points, width=100):
    png = render(picture(style, width=width).content.decode(), with_system_fonts=False)
    image = Image.open(BytesIO(png)).convert("RGB")
    return [image.getpixel((x + MARGIN_PX, y + MARGIN_PX)) for x, y in points]


def inline(body, attributes=""):
    return (
        f"shape=stencil({compressed(stencil('s', body, attributes))});fillColor=#ff0000;strokeColor=#0000ff;"
    )


def test_a_stencil_paints_in_order_and_restores_its_colours():
    body = f'<save/><fillcolor color="#00ff00"/>{SQUARE}<fill/><restore/>{CORNER}'
    body += '<fillcolor color="stroke"/><path><move x="60" y="80"/>'
    body += '<arc rx="10" ry="10" sweep-flag="1" x="90" y="80"/><close/></path><fill/>'
    assert colours(inline(body), (10, 10), (50, 50), (75, 73), (75, 87)) == [RED, GREEN, BLUE, GREEN]


@pytest.mark.parametrize(
    ("keys", "corner"),
    [("", 0), ("flipH=1", 1), ("direction=south", 1), ("direction=west", 2), ("direction=north", 3)],
)
def test_a_stencil_turns_with_its_style(keys, corner):
    found = colours(inline(CORNER) + keys, (10, 10), (190, 10), (190, 90), (10, 90), width=200)
    assert found == [RED if each == corner else WHITE for each in range(4)]


def test_a_fixed_aspect_is_centred():
    style = inline(f"{SQUARE}<fill/>", 'aspect="fixed"')
    assert colours(style, (40, 50), (60, 50), (160, 50), width=200) == [WHITE, RED, WHITE]


def test_installed_icons_are_drawn_on_their_tiles_and_held_once(tmp_path):
    install(str(unpack(web_app(), tmp_path / "app")))
    tile = "shape=mxgraph.aws4.resourceIcon;resIcon=mxgraph.aws4.lambda;fillColor=#ff0000"
    assert colours(tile, (5, 50), (50, 50)) == [RED, GREEN]
    assert colours("shape=mxgraph.aws4.group;grIcon=mxgraph.aws4.lambda", (12, 12), (50, 50)) == [
        GREEN,
        WHITE,
    ]
    assert colours(f"image;image={FUNCTION_APPS}", (50, 50)) == [GREEN]
    assert picture(tile, tile).content.count(b"#00ff00") == 1


def test_an_installed_image_refers_to_nothing_outside(tmp_path):
    Image.new("RGB", (9, 9), RED).save(tmp_path / "private.png")
    reaching = f'<image href="{tmp_path}/private.png" width="9" height="9"/><script>private()</script>'
    install(str(unpack(web_app() | {FUNCTION_APPS: svg_image("#00ff00", reaching)}, tmp_path / "app")))
    style = f"image;image={FUNCTION_APPS}"
    assert b"private" not in b64decode(re.search(rb'base64,([^"]+)', picture(style).content)[1])
    assert colours(style, (50, 50)) == [GREEN]


def test_a_stencil_that_includes_itself_ends(tmp_path):
    body = '<include-shape name="mxgraph.own.loop" w="100" h="100"/>' * 9
    files = {"stencils/own.xml": f'<shapes name="mxgraph.own">{stencil("loop", body)}</shapes>'.encode()}
    install(str(unpack(files, tmp_path / "app")))
    assert [found.code for found in picture("shape=mxgraph.own.loop").diagnostics] == [
        "export.effect-left-out"
    ]


def test_whatever_a_stencil_says_stays_a_number_a_colour_or_text():
    chance = random.Random(3)
    tags = (
        "move line arc rect roundrect ellipse text fill stroke fillstroke save restore fillcolor strokecolor"
    )
    tags += " fontcolor fontsize fontstyle strokewidth alpha dashed dashpattern linecap linejoin"
    keys = "x y w h rx color size style width alpha dashed pattern cap join str align rotation arcsize"
    values = ["1", "50", "-3", "nan", "1e999", "", "#123", "url(x)", "&quot; onload=&quot;x", "&lt;script>"]
    for _ in range(150):
        steps = [
            f"<{chance.choice(tags.split())} "
            + " ".join(f'{key}="{chance.choice(values)}"' for key in chance.sample(keys.split(), 9))
            + "/>"
            for _ in range(20)
        ]
        body = f"<path><move/>{''.join(steps[:5])}</path>{''.join(steps[5:])}"
        for element in etree.fromstring(picture(inline(body)).content).iter():
            assert not re.search(r"script|onload|url\(x|nan|inf", f"{element.tag} {element.attrib}")


def test_without_artwork_a_tile_has_the_icons_colour_and_name():
    style = Catalogue().find("aws/sqs").style
    [found] = picture(style).diagnostics
    assert (found.code, found.evidence["names"]) == ("icon.not-installed", ["mxgraph.aws4.sqs"])
    assert "drawd shapes install" in found.fixes[0]
    assert b">SQS</text>" in picture(style).content
    assert colours(style, (50, 10)) == [tuple(bytes.fromhex(parse_style(style)["fillColor"][1:]))]


@pytest.mark.skipif(web_app_folder() is None, reason="needs the editor's web app")
def test_the_real_editor_has_the_artwork_of_every_icon():
    install(str(web_app_folder()))
    assert picture(*(icon.style for icon in Catalogue().icons())).diagnostics == ()
