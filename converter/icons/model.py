"""Icons and their libraries."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, NamedTuple

_FILLER: Final = ("amazon", "aws", "azure", "microsoft", "google", "gcp", "cloud", "arch", "res", "icon")


class Icon(NamedTuple):
    name: str  # with its library, as in `aws/lambda`
    title: str
    category: str
    style: str  # empty if it is made of several cells, which no one style can draw
    width: float
    height: float
    words: str = ""  # further ones that a search finds it by
    aliases: tuple[str, ...] = ()  # further names, without the library
    is_stock: bool = False  # from the built-in index, where sizes differ from palette to palette

    @property
    def short_name(self) -> str:
        return self.name.partition("/")[2]

    def as_data(self) -> dict[str, object]:
        library = self.name.partition("/")[0]
        data = {"name": self.name, "library": library, **self._asdict(), "words": self.words.split()}
        del data["is_stock"]
        return data


@dataclass(frozen=True)
class Library:
    """Its `repr` is part of the stamps of pages."""

    name: str
    digest: str  # of the files that it was read from
    icons: tuple[Icon, ...] = field(repr=False, compare=False)

    def find(self, written: str) -> Icon | None:
        """Letter case, punctuation, a plural and the vendor's name make no difference."""
        found = (icons.get(key_of(written)) for key_of, icons in self._by_key.items())
        return next(filter(None, found), None)

    @cached_property
    def _by_key(self) -> dict[Callable[[str], str], dict[str, Icon]]:
        """From the strictest way of comparing names to the loosest."""
        names = [(icon.short_name, icon) for icon in self.icons]
        aliases = [(alias, icon) for icon in self.icons for alias in icon.aliases]
        titles = [(icon.title, icon) for icon in self.icons]
        ranked = [*aliases, *names, *titles][::-1]  # the first wins
        return {
            key_of: {key_of(name): icon for name, icon in ranked} for key_of in (slug, squashed, loose_key)
        }


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def slug(text: str) -> str:
    return "-".join(words_of(text))


def squashed(text: str) -> str:
    return "".join(words_of(text))


def loose_key(text: str) -> str:
    words = words_of(text)
    while len(words) > 1 and words[0] in _FILLER:
        del words[0]
    return "".join(map(singular, words))


def singular(word: str) -> str:
    """Short words that end in `s` are mostly abbreviations: `eks` is not `ek`."""
    return re.sub(r"(?<=..[^s])s$", "", re.sub(r"(?<=..)ies$", "y", word))
