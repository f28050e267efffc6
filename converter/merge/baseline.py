"""What a generated cell was, kept on the cell itself as hashes.

    v1 id=KEY made=ENTRIES drawn=ENTRIES sum=MARK

An entry is the mark of a property's name followed by the mark of its value. `made` is what the source
said. `drawn` is what drawd wrote instead, or in addition, such as a position. A value that a person set
is in neither, so it differs from its baseline however often the page is generated.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Final, NamedTuple

from converter.merge.properties import REFERENCES
from formats.drawio.document import Cell
from formats.drawio.stamps import FORMAT_VERSION, MARK_LENGTH, STAMP_KEY, key_of, mark_of, split_keys

Marks = dict[str, str]
"""The marks of values, by the mark of their property's name."""

ABSENT: Final = "~" * MARK_LENGTH
BY_HAND: Final = "~set"  # for a person's value that happens to be the source's, and that layout would change

cached_mark: Final = lru_cache(maxsize=4096)(mark_of)
cached_key: Final = lru_cache(maxsize=4096)(key_of)

_FORM: Final = re.compile(rf"v{FORMAT_VERSION} id=(\S+) made=(\S*) drawn=(\S*) sum=")


class Baseline(NamedTuple):
    key: str  # of the cell's own id, which tells it from a copy
    made: Marks
    drawn: Marks

    def source_mark(self, name: str) -> str:
        return self.made.get(cached_mark(name), ABSENT)

    def written_mark(self, name: str) -> str:
        return self.drawn.get(cached_mark(name)) or self.source_mark(name)

    def as_text(self) -> str:
        made, drawn = format_marks(self.made), format_marks(self.drawn)
        return with_sum(f"v{FORMAT_VERSION} id={self.key} made={made} drawn={drawn} sum=")


def read_baseline(cell: Cell) -> Baseline | None:
    """None if it is missing or damaged."""
    found = _FORM.fullmatch(without_sum(cell.attributes.get(STAMP_KEY, "")))
    return Baseline(found[1], parse_marks(found[2]), parse_marks(found[3])) if found else None


def value_mark(name: str, value: str | None, key_for: Callable[[str], str] = cached_key) -> str:
    """`key_for` gives the key that a cell had when the baseline was written."""
    if value is None:
        return ABSENT
    return key_for(value)[:MARK_LENGTH] if name in REFERENCES else cached_mark(value)


def marks_of(properties: Mapping[str, str], key_for: Callable[[str], str] = cached_key) -> Marks:
    return {cached_mark(name): value_mark(name, value, key_for) for name, value in properties.items()}


def format_marks(marks: Marks) -> str:
    return "".join([name + value for name, value in marks.items()])


def parse_marks(text: str) -> Marks:
    return {entry[:MARK_LENGTH]: entry[MARK_LENGTH:] for entry in split_keys(text)}


def with_sum(text: str) -> str:
    return text + mark_of(text)


def without_sum(text: str) -> str:
    """Empty if the text is not as it was written."""
    body = text[:-MARK_LENGTH]
    return body if with_sum(body) == text else ""
