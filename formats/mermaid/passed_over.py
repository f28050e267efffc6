"""What the statements that could not be read may hold. All else that is missing is reported with them."""

import re
from typing import Final

_MAX_CHARACTERS: Final = 2000


class PassedOver:
    def __init__(self) -> None:
        self.has_any = False
        self._is_unknown = False
        self._words: set[str] = set()
        self._most_links = 0

    def add(self, statement: str) -> None:
        if len(statement) > _MAX_CHARACTERS:
            self.add_unknown()
            return
        self.has_any = True
        self._words.update(_words_of(statement))
        arrows = len(re.findall(r"[-=~>→–—][-=~>.]*+", statement))
        self._most_links += max(arrows, 1) * (statement.count("&") + 1) ** 2

    def add_unknown(self) -> None:
        """For text that may hold anything, as what is cut off does."""
        self.has_any = self._is_unknown = True

    def may_name(self, name: str) -> bool:
        return self.has_any and (self._is_unknown or self._words.issuperset(_words_of(name)))

    def may_hold_links(self, count: int) -> bool:
        return self._is_unknown or count <= self._most_links


def _words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text[:_MAX_CHARACTERS])
