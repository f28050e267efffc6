"""Which pages a source asks for, and whether earlier ones still answer to it. Nothing here lays out."""

from dataclasses import fields
from pathlib import PurePath
from typing import NamedTuple

from converter.options import DrawOptions
from formats.diagram import Reading, SourcePage
from formats.drawio.stamps import GENERATOR_REVISION, HashedPage, text_hash
from formats.drawio.write import legal_text


class Source(NamedTuple):
    name: str  # of the file, without its folder
    reading: Reading


class PlannedPage(NamedTuple):
    id: str
    name: str
    source_name: str
    source_hash: str
    content: SourcePage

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


def plan_pages(source: Source, options: DrawOptions) -> list[PlannedPage]:
    """A page's id comes from its name, so it stays when other pages come and go."""
    source_name = legal_text(source.name)
    settings = _settings_text(options)
    planned: dict[str, PlannedPage] = {}
    for content in source.reading.pages:
        name = " ".join(legal_text(content.name or PurePath(source_name).stem).split())
        page_id = f"page-{name}" if content.name else "page"
        while page_id in planned:
            page_id += "+"
        source_hash = text_hash(content.text, content.name or "", settings)
        planned[page_id] = PlannedPage(page_id, name, source_name, source_hash, content)
    return list(planned.values())


def _settings_text(options: DrawOptions) -> str:
    """Only what differs from the defaults, so that a new setting makes no existing file stale."""
    values = ((field, getattr(options, field.name)) for field in fields(options))
    return " ".join(f"{field.name}={value}" for field, value in values if value != field.default)
