"""Images in a style: they are drawn, and reach no file or host."""

import random
import re
from base64 import b64decode, b64encode
from io import BytesIO
from urllib.parse import quote

import pytest
from PIL import Image

from converter.export import export_svg
from converter.export.embedded import safe_image
from tests.support.pictures import colour_at, page_of, shape, warnings_of

RED, BLUE = "#ff0000", "#0000ff"
BACKDROP = f'<rect width="12" height="4" fill="{BLUE}"/>'


def svg(body, prologue=""):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'{prologue}<svg {namespaces} viewBox="0 0 12 4">{body}</svg>'


def uri(text):
    return f"data:image/svg+xml,{b64encode(text.encode()).decode()}"


def red_raster(kind):
    file = BytesIO()
    Image.new("RGB", (12, 4), RED).save(file, kind)
    return file.getvalue()


def showing(source, extra=""):
    return page_of(shape(style=f"shape=image;{extra};image={source}"))


def published(page):
    """The text of the picture and of every image in it."""
    texts = [export_svg(page).content]
    for text in texts:
        texts += map(b64decode, re.findall(rb"svg\+xml;base64,([\w+/=]+)", text))
    return b"".join(texts).decode()


@pytest.mark.parametrize(
    ("source", "colour"),
    [
        (uri(svg(BACKDROP)), BLUE),
        (f"data:image/svg+xml,{quote(svg(BACKDROP))}", BLUE),
        (f"data:image/svg+xml,{svg(BACKDROP)}", BLUE),
        (uri(svg(BACKDROP, '\ufeff<?xml version="1.0" encoding="UTF-8"?><!-- made by -->')), BLUE),
        (uri(svg(f'<defs><g id="a">{BACKDROP}</g></defs><use xlink:href="#a"/>')), BLUE),
        (f"data:image/jpeg,{b64encode(red_raster('PNG')).decode()}", RED),
        (f"data:image/gif,{b64encode(red_raster('GIF')).decode().rstrip('=')}", RED),
    ],
)
def test_an_embedded_image_is_drawn(source, colour):
    page = showing(source)
    assert warnings_of(page) == {}
    assert colour_at(page, 60, 20) == colour


@pytest.mark.parametrize("source", ["data:image/png,AAAA", "data:image/png,é", uri("<html/>"), uri("<svg")])
def test_a_broken_image_is_named(source):
    assert warnings_of(showing(source)) == {"export.image-left-out": ["a"]}


@pytest.mark.parametrize(
    "reference",
    [
        '<image width="12" height="4" href="{path}"/>',
        '<image width="12" height="4" xlink:href=" {path}"/>',
        '<image width="12" height="4" href="#/../{path}"/>',
        '<filter id="f"><feImage href="{path}"/></filter>'
        '<rect width="12" height="4" fill="none" filter="url(#f)"/>',
        '<use href="{path}#a"/>',
        '<style>@import "{path}"; g {{ fill: URL( "{path}") }}</style>',
        '<g onload="fetch(\'{path}\')" content="{path}"><script>"{path}"</script><!-- {path} --></g>',
    ],
)
@pytest.mark.parametrize("is_nested", [False, True])
def test_an_embedded_svg_reaches_no_file(tmp_path, reference, is_nested):
    (path := tmp_path / "secret.png").write_bytes(red_raster("PNG"))
    body = reference.format(path=path)
    if is_nested:
        body = f'<image width="12" height="4" href="{uri(svg(body))}"/>'
    page = showing(uri(svg(BACKDROP + body)))
    assert colour_at(page, 60, 20) == BLUE
    assert "secret" not in published(page)


def test_an_entity_is_not_resolved():
    page = showing(uri(svg(BACKDROP.replace(BLUE, "&c;"), f'<!DOCTYPE svg [<!ENTITY c "{BLUE}">]>')))
    assert warnings_of(page) == {"export.image-left-out": ["a"]}


def test_an_entity_reads_no_file(tmp_path):
    (path := tmp_path / "file").write_text("secret")
    page = showing(uri(svg("<text>&x;</text>", f'<!DOCTYPE svg [<!ENTITY x SYSTEM "{path}">]>')))
    assert "secret" not in published(page)
    assert warnings_of(page) == {"export.image-left-out": ["a"]}


@pytest.mark.parametrize("clip_path", ["path(M0 0)", "inset(60% 0% 60% 0%)", "circle(0%)"])
def test_a_crop_that_cannot_be_followed_is_named(clip_path):
    page = showing(uri(svg(BACKDROP)), f"clipPath={clip_path}")
    assert warnings_of(page) == {"export.effect-left-out": ["clipPath"]}


def test_a_damaged_svg_gives_a_plain_uri_or_nothing():
    chance, whole = random.Random(8), svg(f'{BACKDROP}<style>a{{}}</style><image href="a.png"/>')
    for _ in range(300):
        at = chance.randrange(len(whole))
        found = safe_image(uri(whole[:at] + chance.choice('<>"&: \0é') + whole[at + chance.randrange(3) :]))
        assert found is None or re.fullmatch(r"data:image/svg\+xml;base64,[\w+/=]+", found)
