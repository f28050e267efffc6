"""Puts pictures, facts, styles and script into one page, under a policy that lets it load nothing else."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Final

from converter.export.explorer.addresses import addresses_of
from converter.export.explorer.facts import PageFacts
from converter.export.picture import Picture
from converter.export.svg import export_svg
from converter.export.syntax import escaped
from converter.view import view_page
from formats.diagnostics import Diagnostic
from formats.drawio.document import Document

_STYLES: Final = ("frame.css", "panels.css", "picture.css")
# They share one scope, and run in this order.
_SCRIPTS: Final = (
    *("dom.js", "sheet.js", "state.js", "camera.js", "gestures.js", "night.js", "picture.js"),
    *("culling.js", "spotlight.js", "panel.js", "search.js", "bar.js", "keys.js", "main.js"),
)


def export_html(document: Document, title: str) -> Picture:
    pages = document.pages
    places = {page.id: place for place, page in enumerate(pages)}
    addresses = addresses_of([page.name for page in pages], [page.id for page in pages])
    pictures, sheets = [], []
    diagnostics: list[Diagnostic] = []
    for page, address in zip(pages, addresses, strict=True):
        picture, facts = export_svg(page, marks=True), PageFacts(view_page(page), places)
        pictures.append(picture.content.decode())
        sheets.append({"name": page.name, "address": address, **facts.all()})
        diagnostics += (*picture.diagnostics, *facts.diagnostics)
    style = "".join(map(_asset, _STYLES))
    script = '"use strict";\n{\n' + "\n".join(map(_asset, _SCRIPTS)) + "}\n"
    own_styles = (found for picture in pictures for found in re.findall("<style>([^<]*)</style>", picture))
    html = Template(_asset("page.html")).substitute(
        title=escaped(title),
        policy=(
            f"default-src 'none'; script-src {_hashes([script])}; style-src {_hashes([style, *own_styles])}; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        ),
        style=style,
        # One at a time leaves its template, so the ids of two pictures never meet.
        pictures="\n".join(f'<template class="picture">{picture}</template>' for picture in pictures),
        sheets=json.dumps(sheets, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
    )
    return Picture(html.encode(), tuple(diagnostics))


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _hashes(texts: Iterable[str]) -> str:
    digests = (b64encode(sha256(text.encode()).digest()).decode() for text in dict.fromkeys(texts))
    return " ".join(f"'sha256-{digest}'" for digest in digests)
