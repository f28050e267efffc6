"""Finds the row that a cell refers to."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Final, Generic, TypeVar

from formats.tabular.spellings import folded

Target = TypeVar("Target")

_NUMBER: Final = r"(?P<whole>[1-9]\d{0,2}([,. '])\d{3}(?:\2\d{3}){0,8}|\d{1,30})(?:[.,]0+)?"


def _loose(text: str) -> list[str]:
    """Spreadsheets turn `007` into `7`, `7.0` or `7E+00`, and `1001` into `1,001`."""
    if text.isascii() and text.isdigit():
        return [text.lstrip("0") or "0"]
    text = folded(text)
    if found := "e+" in text and re.fullmatch(r"([1-9])[.,]?(\d{0,20}?)0*e\+(\d\d?)", text, re.ASCII):
        return [found[1] + found[2].ljust(int(found[3]), "0") if len(found[2]) <= int(found[3]) else text]
    if not text[:1].isdigit() or not (number := re.fullmatch(_NUMBER, text, re.ASCII)):
        return [text]
    whole = str(int(re.sub(r"\D", "", number["whole"])))
    # `7.000` is 7 or 7000.
    return [whole, str(int(text[:-4]))] if re.fullmatch(r"[1-9]\d{0,2}[.,]000", text) else [whole]


class Index(Generic[Target]):
    """Targets by their text: as written or, failing that, in any letter case, spacing or form of number."""

    def __init__(self, targets: Iterable[tuple[str, Target]]) -> None:
        self.exact: dict[str, list[Target]] = {}
        for text, target in targets:
            if text:
                self.exact.setdefault(text, []).append(target)

    @cached_property
    def _loose(self) -> dict[str, list[Target]]:
        loose: dict[str, list[Target]] = {}
        for text, targets in self.exact.items():
            for key in _loose(text):
                loose.setdefault(key, []).extend(targets)
        return loose

    def find(self, text: str) -> list[Target]:
        if text in self.exact:
            return self.exact[text]
        found = [self._loose[key] for key in _loose(text) if key in self._loose]
        is_ambiguous = len(found) == 2 and found[0][0] is not found[1][0]
        return [each[0] for each in found] if is_ambiguous else found[0] if found else []
