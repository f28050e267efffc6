"""Which pages a source asks for, and whether earlier ones still answer to it. Nothing here lays out."""

import re
import unicodedata
from dataclasses import fields, replace
from pathlib import PurePath
from typing import Final, NamedTuple

from converter.options import DrawOptions
from formats.diagram import Reading, SourcePage
from formats.drawio.stamps import GENERATOR_REVISION, HashedDocument, HashedPage, text_hash
from formats.drawio.write import legal_text

PAGE_ID_PREFIX: Final = "page-"


class Source(NamedTuple):
    name: str  # of the file, without its folder
    reading: Reading


class PlannedPage(NamedTuple):
    id: str
    name: str
    source_name: str
    source_hash: str
    content: SourcePage
    fence: str = ""  # for the stamp of a page from Markdown
    former_id: str | None = None  # of its earlier page, where that is known

    @property
    def picture_name(self) -> str:
        return picture_name(self.id, self.name, self.fence)

    def is_met_by(self, earlier: HashedPage) -> bool:
        """Whether an earlier page was generated from this text with these settings."""
        stamp = earlier.stamp
        return (
            stamp is not None
            and stamp.source_hash == self.source_hash
            and stamp.revision >= GENERATOR_REVISION
            # A page named after its file follows a rename, unless that would cost hand edits.
            and (stamp.source_name == self.source_name or earlier.edited)
        )


def picture_name(page_id: str, name: str, fence: str) -> str:
    """Prose links to the pictures of fences, so these keep the name that their page first had."""
    return page_id.removeprefix(PAGE_ID_PREFIX) if fence else name


def in_file_name(page_name: str, max_bytes: int) -> str:
    words = "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", page_name)))
    return words.encode()[:max_bytes].decode(errors="ignore") or "page"


def plan_pages(
    source: Source, options: DrawOptions, previous: HashedDocument | None = None
) -> list[PlannedPage]:
    """A page's id comes from its name, so it stays when other pages come and go.

    Only the ids and names of fences depend on `previous`.
    """
    source_name = legal_text(source.name)
    settings = _settings_text(replace(options, own_themes=()))
    planned: dict[str, PlannedPage] = {}
    for content in source.reading.pages:
        name = " ".join(legal_text(content.name or PurePath(source_name).stem).split())
        page_id = content.id or (PAGE_ID_PREFIX + name if content.name else "page")
        while page_id in planned:
            page_id += "+"
        own_theme = options.own_theme(content.diagram.theme) or ()
        source_hash = text_hash(content.text, content.name or "", settings, *own_theme)
        planned[page_id] = PlannedPage(page_id, name, source_name, source_hash, content)
    plan = list(planned.values())
    if not any(content.is_fence for content in source.reading.pages):
        return plan
    from converter.fence_pages import fence_pages

    fences = fence_pages(source.reading.pages, [page.name for page in plan], previous)
    return [page._replace(**fence._asdict()) for page, fence in zip(plan, fences, strict=True)]


def _settings_text(options: DrawOptions) -> str:
    """Only what differs from the defaults, so that a new setting makes no existing file stale."""
    values = ((field, getattr(options, field.name)) for field in fields(options))
    return " ".join(f"{field.name}={value}" for field, value in values if value != field.default)
