"""Finds the row that a cell refers to."""

import re
from collections.abc import Iterable
from typing import Generic, TypeVar

from formats.tabular.rows import folded

Target = TypeVar("Target")


def _loose(text: str) -> str:
    """Spreadsheets turn `007` into `7`, and a column with an empty cell into `7.0`."""
    number = re.fullmatch(r"(\d{1,30})(?:[.,]0+)?", text, re.ASCII)
    return str(int(number[1])) if number else folded(text)


class Index(Generic[Target]):
    """Targets by their text: as written or, failing that, in any letter case, spacing or form of number."""

    def __init__(self, targets: Iterable[tuple[str, Target]]) -> None:
        self.exact: dict[str, list[Target]] = {}
        self._loose: dict[str, list[Target]] = {}
        for text, target in targets:
            if text:
                self.exact.setdefault(text, []).append(target)
                self._loose.setdefault(_loose(text), []).append(target)

    def find(self, text: str) -> list[Target]:
        return self.exact.get(text) or self._loose.get(_loose(text), [])
