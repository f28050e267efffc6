"""Calling resvg, and finding fonts for it."""

import re
from io import BytesIO
from itertools import groupby
from typing import Final
from unicodedata import category

import fontpkg_arimo  # type: ignore[import-untyped]
import fontpkg_roboto_mono  # type: ignore[import-untyped]
import resvg_py
from PIL.Image import Image
from PIL.PngImagePlugin import PngImageFile

from converter.text.metrics import is_in_font

FONT_FAMILY: Final[str] = fontpkg_arimo.FAMILY
MONOSPACE_FAMILY: Final[str] = fontpkg_roboto_mono.FAMILY  # as wide as Courier New
FONT_FILES: Final = [
    str(package.ROOT / "files" / f"{stem}{face}[wght].ttf")
    for package, stem in ((fontpkg_arimo, "Arimo"), (fontpkg_roboto_mono, "RobotoMono"))
    for face in ("", "-Italic")
]
_TILE_PX: Final = 16
_NO_CHARACTER: Final = "\U0010fffd"  # private use: every font draws its "missing" box for it
_drawable: set[str] = set()  # found in an installed font before


def render(svg: str, with_system_fonts: bool) -> bytes:
    """Without system fonts the result is the same on every machine, and the first call is quicker."""
    return resvg_py.svg_to_bytes(
        svg,
        skip_system_fonts=not with_system_fonts,
        dpi=96,  # without it, an embedded image that is measured in mm or pt vanishes
        font_files=FONT_FILES,
        # Text in a family that is not loaded would vanish without a word.
        font_family=FONT_FAMILY,
        serif_family=FONT_FAMILY,
        sans_serif_family=FONT_FAMILY,
        monospace_family=MONOSPACE_FAMILY,
    )


def pixels_of(png: bytes) -> Image:
    """Unlike `Image.open`, it loads no other format's module."""
    return PngImageFile(BytesIO(png))


def with_fallback_fonts(svg: str) -> tuple[str, list[str]]:
    """`svg` made ready for system fonts, and the characters that need them."""
    foreign: set[str] = set()

    def prepared(line: re.Match[str]) -> str:
        if line[0].isascii() or not (lacking := [c for c in set(line[0]) if not is_in_font(c)]):
            return line[0]
        from converter.export.fallback import with_fonts_named

        foreign.update(lacking)
        return with_fonts_named(line[0])

    return svg if svg.isascii() else re.sub(r"(?s)<text .*?</text>", prepared, svg), sorted(foreign)


def missing_characters(characters: list[str]) -> list[str]:
    """Those that no installed font has. resvg does not tell, so they are drawn and compared with its box."""
    visible = (c for c in characters if category(c) != "Cf" and not "\ufe00" <= c <= "\ufe0f")
    unseen = [character for character in visible if character not in _drawable]
    if not unseen:
        return []
    from converter.export.fallback import families_of

    # Naming the likely font spares resvg a search through all of them for each character.
    for families, group in groupby(sorted(unseen, key=families_of), families_of):
        alike = list(group)
        box, *tiles = _tiles([_NO_CHARACTER, *alike], families or FONT_FAMILY)
        _drawable.update(character for character, tile in zip(alike, tiles, strict=True) if tile != box)
    return [character for character in unseen if character not in _drawable]


def _tiles(characters: list[str], families: str) -> list[bytes]:
    """Each character's pixels."""
    texts = "".join(f'<text y="{_TILE_PX * row - 5}">{c}</text>' for row, c in enumerate(characters, 2))
    attributes = f'width="{_TILE_PX}" height="{_TILE_PX * (len(characters) + 1)}" font-family="{families}"'
    png = render(
        f'<svg xmlns="http://www.w3.org/2000/svg" {attributes} font-size="8">{texts}</svg>',
        with_system_fonts=True,
    )
    rows = pixels_of(png).tobytes()
    step = len(rows) // (len(characters) + 1)
    return [rows[at : at + step] for at in range(step, len(rows), step)]
