"""The values of a YAML tree. `is_empty` marks a key with nothing after it."""

from dataclasses import dataclass
from typing import ClassVar

from formats.diagnostics import Span


@dataclass(slots=True)
class Scalar:
    text: str  # as written: `no`, `null` and `1.10` are text like any other
    span: Span
    is_plain: bool = True  # without quotes
    is_cut: bool = False  # a comment follows that looks like more text, as in `step #2`

    @property
    def is_empty(self) -> bool:
        return self.is_plain and not self.text


@dataclass(slots=True)
class Items:
    items: list["Value"]
    span: Span
    is_empty: ClassVar[bool] = False


@dataclass(slots=True)
class Map:
    entries: dict[str, "Value"]  # with merge keys resolved
    key_spans: dict[str, Span]
    span: Span
    is_empty: ClassVar[bool] = False

    def get(self, key: str) -> "Value | None":
        return self.entries.get(key)

    def without(self, key: str) -> "Map":
        entries = {name: value for name, value in self.entries.items() if name != key}
        return Map(entries, {name: self.key_spans[name] for name in entries}, self.span)

    def replaced(self, key: str, value: "Value") -> "Map":
        return Map(self.entries | {key: value}, self.key_spans, self.span)


Value = Scalar | Items | Map
