"""What a row of a hierarchy shows, and what other rows may call it."""

import re
from typing import Final, NamedTuple

from formats.markup import Markup, from_text
from formats.tabular.columns import Columns, Role, has_names
from formats.tabular.rows import Row
from formats.tabular.spellings import folded

_FAMILY_NAME_FIRST: Final = "[\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]+"  # Chinese, Japanese, Korean


class Caption(NamedTuple):
    name: str
    title: str = ""

    @property
    def label(self) -> Markup:
        if self.name and self.title:
            return Markup(f"<b>{from_text(self.name)}</b><br>{from_text(self.title)}")
        return from_text(self.name or self.title)


def caption_of(row: Row, columns: Columns) -> Caption:
    """An id or an address stands in for a name only in a sheet that has no names."""
    label, own_id, email, title = (
        row.cell(columns.get(role)) for role in (Role.LABEL, Role.ID, Role.EMAIL, Role.TITLE)
    )
    return Caption(label or (full_name(row, columns) if has_names(columns) else own_id or email), title)


def full_name(row: Row, columns: Columns) -> str:
    given, family = _name_parts(row, columns)
    if given and family and not given.isascii() and re.fullmatch(_FAMILY_NAME_FIRST, given + family):
        return f"{family} {given}"
    return f"{given} {family}".strip()


def other_spellings(row: Row, columns: Columns) -> list[str]:
    """Of a name that is in two columns."""
    given, family = _name_parts(row, columns)
    return [f"{family}, {given}", f"{family} {given}", family + given] if given and family else []


def _name_parts(row: Row, columns: Columns) -> tuple[str, str]:
    """Beside one part of a name, `name` may be the other part, as in `Vorname, Name`, or the whole."""
    name, given, family = (row.cell(columns.get(role)) for role in (Role.NAME, Role.GIVEN, Role.FAMILY))
    part = given or family
    if name and (not part or f" {folded(part)} " in f" {folded(name.replace(',', ' '))} "):
        return name, ""
    return given or name, family or name
