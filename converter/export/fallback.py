"""Text that the bundled font lacks, prepared for resvg.

Left to itself, resvg redraws a whole line in the first font that has all of it, whatever its weight, and
gives up on a line with a ligature, such as most emoji. So each script is cut out and given its own fonts.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Final
from unicodedata import bidirectional, category, east_asian_width
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from converter.export.labels import ALIGNMENTS, SANS_FAMILIES
from converter.export.syntax import number
from converter.text import Font, text_width
from converter.text.metrics import EMOJI, is_in_font

_EMOJI_FAMILIES: Final = f"Noto Color Emoji,Apple Color Emoji,Segoe UI Emoji,{SANS_FAMILIES}"
_CJK_FAMILIES: Final = f"Noto Sans CJK SC,Source Han Sans SC,PingFang SC,Microsoft YaHei,{SANS_FAMILIES}"
_OTHER_FAMILIES: Final = f"DejaVu Sans,Segoe UI,Arial Unicode MS,{SANS_FAMILIES}"
_SHARE_BY_ANCHOR: Final = dict(ALIGNMENTS.values())


def with_fonts_named(text_element: str) -> str:
    """One `<text>` of ours, as pieces that are shaped apart and follow each other from the line's start."""
    line = fromstring(text_element)
    runs = list(_runs(line))
    if any(bidirectional(character) in ("R", "AL") for text, _ in runs for character in text):
        line.set("font-family", _OTHER_FAMILIES)  # pieces would lose their order
        return tostring(line, encoding="unicode")
    width = sum(text_width(text, _font(line.attrib | look)) for text, look in runs)
    start = float(line.attrib["x"]) - width * _SHARE_BY_ANCHOR[line.get("text-anchor", "middle")]
    pieces = Element(
        "text", line.attrib | {"x": number(start), "text-anchor": "start", "xml:space": "preserve"}
    )
    y = float(line.attrib["y"])
    for text, look in runs:
        y += float(look.pop("dy", 0))
        for piece, families in _pieces(text):
            named = {"font-family": families} if families else {}
            SubElement(pieces, "tspan", look | named, y=number(y)).text = piece  # `y` starts a new chunk
    return tostring(pieces, encoding="unicode")


def _runs(element: Element) -> Iterator[tuple[str, dict[str, str]]]:
    if element.text:
        yield element.text, dict(element.attrib) if element.tag == "tspan" else {}
    for child in element:
        yield from _runs(child)
        if child.tail:
            yield child.tail, {}


def _font(attributes: dict[str, str]) -> Font:
    size = float(attributes.get("font-size", Font().size))
    return Font(
        size,
        bold="font-weight" in attributes,
        italic="font-style" in attributes,
        family=attributes.get("font-family", Font().family),
    )


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """Stretches of one script, each with its font families; none for the bundled font."""
    for index, stretch in enumerate(re.split(f"({EMOJI})", text)):
        if index % 2:
            yield stretch, _EMOJI_FAMILIES
            continue
        families: list[str] = []
        for character in stretch:
            is_attached = families and category(character) in ("Mn", "Mc", "Me", "Cf")
            families.append(families[-1] if is_attached else families_of(character))
        for name, group in groupby(zip(stretch, families, strict=True), lambda pair: pair[1]):
            yield "".join(character for character, _ in group), name


def families_of(character: str) -> str:
    if is_in_font(character):
        return ""
    if re.match(EMOJI, character):
        return _EMOJI_FAMILIES
    return _CJK_FAMILIES if east_asian_width(character) in ("W", "F", "H") else _OTHER_FAMILIES
