"""The settings that bear on how a source is read."""

from dataclasses import dataclass
from typing import Final

from formats.limits import DEFAULT_LIMITS, Limits


@dataclass(frozen=True, slots=True)
class ReadOptions:
    limits: Limits = DEFAULT_LIMITS
    columns: tuple[tuple[str, str], ...] = ()  # a spreadsheet's own headers, each after what it means


DEFAULT_READING: Final = ReadOptions()
