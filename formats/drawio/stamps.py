"""Stamps: what a generated page was made from, so that the file alone tells staleness and hand edits."""

import re
from binascii import b2a_base64
from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256
from typing import Final, NamedTuple
from urllib.parse import quote, unquote

from formats.diagnostics import Diagnostic
from formats.drawio.document import Cell, Document, Geometry, Page, format_number, format_style
from formats.drawio.normalize import in_document_order
from formats.drawio.write import legal_text

FORMAT_VERSION: Final = 1
GENERATOR_REVISION: Final = 1  # raised only when a fix should reach existing outputs

STAMP_KEY: Final = "drawdBase"
"""An attribute of `<mxCell>`, which the editor keeps and does not show."""

DRAWN_MODEL_ATTRIBUTES: Final = ("background", "backgroundImage", "math", "shadow")
"""The others are view settings, which the editor fills in by itself."""

_VERSION: Final = re.compile(r"v(\d{1,9})\b", re.ASCII)
_BACKGROUND_PAGE: Final = re.compile(r'data:page/id,[^"]*')
_HASH_DIGITS: Final = 16
_UNQUOTED: Final = bytes.maketrans(b"+/", b"._")

MARK_LENGTH: Final = 4
KEY_LENGTH: Final = 8


class NewerFormatError(Exception):
    """A stamp was written by a later drawd, whose files this one could damage."""


class PageStamp(NamedTuple):
    source_name: str
    page_id: str  # tells a page from a person's copy of it
    outline: str  # the keys of the file's generated pages, in order, with those deleted by hand
    revision: int
    source_hash: str  # of the page's source text and the settings that affect drawing
    content_hash: str  # of the page as generated; empty if it held hand edits even then
    repair_rounds: int
    composed: str = ""  # a hash of what the source draws, before layout
    layout: str = ""  # a hash of the kind of layout that the source asks for
    baseline: str = ""  # of the page's own properties, such as its name
    ledger: str = ""  # the cells that were generated
    fence: str = ""  # for a page from Markdown, what tells its fence after an edit


_PAGE_FIELDS: Final = (
    *("from", "page", "outline", "revision", "source", "content", "repairs"),
    *("composed", "layout", "base", "cells", "fence"),
)
_NUMBER_FIELDS: Final = ("revision", "repairs")


class HashedPage(NamedTuple):
    """A page as it is now, beside what it was generated as."""

    page: Page
    stamp: PageStamp | None
    content_hash: str

    @property
    def edited(self) -> bool:
        """Whether it holds hand edits, new ones or those that a merge kept."""
        return self.stamp is None or self.stamp.content_hash != self.content_hash

    def stamped(self, stamp: PageStamp) -> "HashedPage":
        if stamp == self.stamp:
            return self
        text = format_fields(dict(zip(_PAGE_FIELDS, stamp, strict=True)))
        root = replace(self.page.root, attributes=self.page.root.attributes | {STAMP_KEY: text})
        return HashedPage(
            replace(self.page, cells=self.page.cells | {root.id: root}), stamp, self.content_hash
        )


class HashedDocument(NamedTuple):
    document: Document
    pages: dict[str, HashedPage]  # by id, in order
    losses: tuple[Diagnostic, ...] = ()  # the hand edits that gave way when it was made from an earlier one

    @property
    def stamps(self) -> list[PageStamp]:
        return [page.stamp for page in self.pages.values() if page.stamp]

    @property
    def content_hash(self) -> str:
        return text_hash(*(f"{page_id} {page.content_hash}" for page_id, page in self.pages.items()))

    @property
    def outline(self) -> str:
        return outline_hash(stamp.page_id for stamp in self.stamps)

    @property
    def rearranged(self) -> bool:
        """Whether a person moved or deleted a generated page."""
        return self.outline not in {stamp.outline for stamp in self.stamps}

    @property
    def edited(self) -> bool:
        return self.rearranged or any(page.edited for page in self.pages.values())

    def lacks(self, page_id: str) -> bool:
        """Whether a page of this id was generated, and a person deleted it."""
        if page_id in self.pages:
            return False
        return any(key_of(page_id) in split_keys(stamp.outline) for stamp in self.stamps)


def hash_document(document: Document) -> HashedDocument:
    """Raises `NewerFormatError`."""
    pages = {page.id: HashedPage(page, _read_stamp(page), content_hash(page)) for page in document.pages}
    return HashedDocument(document, pages)


def outline_hash(page_ids: Iterable[str]) -> str:
    return "".join(map(key_of, page_ids))


def mark_of(text: str) -> str:
    """A very short hash, enough to tell whether one value changed."""
    return key_of(text)[:MARK_LENGTH]


def key_of(text: str) -> str:
    """A hash that tells the ids of a page apart, and that a save in the editor does not change."""
    saved = text if text.isprintable() else _as_saved(text)
    return b2a_base64(sha256(saved.encode()).digest()[:6], newline=False).translate(_UNQUOTED).decode()


def split_keys(text: str) -> list[str]:
    return [text[at : at + KEY_LENGTH] for at in range(0, len(text), KEY_LENGTH)]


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


def _read_stamp(page: Page) -> PageStamp | None:
    """None for a page that a person drew or duplicated. A damaged field reads as one that matches nothing."""
    fields = parse_fields(page.root.attributes.get(STAMP_KEY, ""))
    if "from" not in fields or fields.get("page") != page.id:
        return None
    texts = ((key, fields.get(key, "")) for key in _PAGE_FIELDS)
    return PageStamp._make(_number(text) if key in _NUMBER_FIELDS else text for key, text in texts)


def _number(text: str) -> int:
    return int(text[:9]) if text.isdecimal() else 0


def text_hash(*parts: str) -> str:
    """A short hash that ignores line ends, which git may change."""
    text = "\0".join(parts).replace("\r\n", "\n").replace("\r", "\n")
    return bytes_hash(text.encode(errors="surrogatepass"))


def bytes_hash(content: bytes) -> str:
    return sha256(content).hexdigest()[:_HASH_DIGITS]


def content_hash(page: Page) -> str:
    """A hash of all that a page says, stamps aside. Opening and saving it in the editor keeps it."""
    parts = [page.name, *drawn_settings(page).values()]
    parts += map(_cell_content, in_document_order(page.cells.values()))
    return text_hash(_as_saved("\n".join(parts)))


def drawn_settings(page: Page) -> dict[str, str]:
    return {name: _essence(page.model_attributes.get(name, "")) for name in DRAWN_MODEL_ATTRIBUTES}


def _as_saved(text: str) -> str:
    """The editor saves a tab or a carriage return unescaped, which reads back as a space."""
    return legal_text(text).replace("\t", " ").replace("\r", " ")


def _essence(setting: str) -> str:
    """Without what the editor adds or drops by itself: `off`, and the size of a background page."""
    if page := _BACKGROUND_PAGE.search(setting):
        return page[0]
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
