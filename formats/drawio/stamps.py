"""Stamps: what a generated page was made from, so that the file alone tells staleness and hand edits."""

import re
from hashlib import sha256
from typing import Final, NamedTuple
from urllib.parse import quote, unquote

from formats.drawio.document import Cell, Geometry, Page, format_number, format_style
from formats.drawio.normalize import in_document_order
from formats.drawio.write import legal_text

FORMAT_VERSION: Final = 1
GENERATOR_REVISION: Final = 1  # raised only when a fix should reach existing outputs

STAMP_KEY: Final = "drawdBase"
"""An attribute of `<mxCell>`, which the editor keeps and does not show."""

DRAWN_MODEL_ATTRIBUTES: Final = ("background", "backgroundImage", "math", "shadow")
"""The others are view settings, which the editor fills in by itself."""

_VERSION: Final = re.compile(r"v(\d{1,9})\b", re.ASCII)
_HASH_DIGITS: Final = 16


class NewerFormatError(Exception):
    """A stamp was written by a later drawd, whose files this one could damage."""


class PageStamp(NamedTuple):
    source_name: str
    page_id: str  # tells a page from a person's copy of it
    place: int  # among the source's pages, from 0
    revision: int
    source_hash: str  # of the page's source text and the settings that affect drawing
    content_hash: str  # of the page as generated
    repair_rounds: int


_PAGE_FIELDS: Final = ("from", "page", "place", "revision", "source", "content", "repairs")


def format_fields(fields: dict[str, object]) -> str:
    """`v1 key=value ...`, in characters that are safe in an attribute, a comment and a PNG chunk."""
    pairs = (f"{key}={quote(str(value), safe='', errors='replace')}" for key, value in fields.items())
    return " ".join((f"v{FORMAT_VERSION}", *pairs)).replace("--", "-%2D")


def parse_fields(text: str) -> dict[str, str]:
    """The fields of a stamp, or none if it is no stamp. Raises `NewerFormatError`."""
    version = _VERSION.match(text)
    if version is None:
        return {}
    if int(version[1]) > FORMAT_VERSION:
        raise NewerFormatError(f"format {version[1]}")
    pairs = (pair.partition("=") for pair in text.split()[1:])
    return {key: unquote(value) for key, _, value in pairs}


def read_stamp(page: Page) -> PageStamp | None:
    """None for a page that a person drew or duplicated. Raises `NewerFormatError`."""
    fields = parse_fields(page.root.attributes.get(STAMP_KEY, ""))
    try:
        name, page_id, place, revision, source, content, rounds = (fields[key] for key in _PAGE_FIELDS)
        stamp = PageStamp(name, page_id, int(place), int(revision), source, content, int(rounds))
    except (KeyError, ValueError):
        return None
    return stamp if stamp.page_id == page.id else None


def write_stamp(page: Page, stamp: PageStamp) -> None:
    page.root.attributes[STAMP_KEY] = format_fields(dict(zip(_PAGE_FIELDS, stamp, strict=True)))


def text_hash(*parts: str) -> str:
    """A short hash that ignores line ends, which git may change."""
    text = "\0".join(parts).replace("\r\n", "\n").replace("\r", "\n")
    return bytes_hash(text.encode(errors="surrogatepass"))


def bytes_hash(content: bytes) -> str:
    return sha256(content).hexdigest()[:_HASH_DIGITS]


def content_hash(page: Page) -> str:
    """A hash of all that a page says, stamps aside. Opening and saving it in the editor keeps it."""
    model = page.model_attributes
    parts = [page.name, *(_unless_off(model.get(name, "")) for name in DRAWN_MODEL_ATTRIBUTES)]
    parts += map(_cell_content, in_document_order(page.cells.values()))
    # The editor saves a tab or a carriage return unescaped, which reads back as a space.
    return text_hash(legal_text("\n".join(parts)).replace("\t", " ").replace("\r", " "))


def _unless_off(setting: str) -> str:
    return "" if setting in ("0", "none") else setting


def _cell_content(cell: Cell) -> str:
    parts = [
        cell.id,
        cell.parent or "",
        cell.value,
        format_style(cell.style),
        "vertex" if cell.is_vertex else "edge" if cell.is_edge else "",
        cell.source or "",
        cell.target or "",
        _geometry_content(cell.geometry) if cell.geometry else "",
        *(f"{name}={text}" for name, text in sorted(cell.data.items())),
        *(f"@{name}={text}" for name, text in sorted(cell.attributes.items()) if name != STAMP_KEY),
        *cell.other_xml,
        *cell.data_xml,
    ]
    return "\x7f".join(parts)


def _geometry_content(geometry: Geometry) -> str:
    groups = [
        (geometry.x, geometry.y, geometry.width, geometry.height, int(geometry.relative)),
        geometry.source_point or (),
        geometry.target_point or (),
        geometry.offset or (),
        *geometry.points,
    ]
    return ";".join([*(",".join(map(format_number, group)) for group in groups), *geometry.other_xml])
