"""Searching and browsing the catalogue."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Final

from converter.icons.catalogue import Catalogue
from converter.icons.model import Icon, loose_key, singular, slug, squashed, words_of
from formats.diagnostics import spelling_fixes

_SYNONYMS: Final[Mapping[str, str]] = {
    "auth": "identity cognito",
    "bucket": "s3",
    "cache": "elasticache memorystore memcache",
    "cdn": "cloudfront",
    "db": "database",
    "dns": "route53",
    "docker": "container",
    "function": "lambda",
    "k8s": "kubernetes",
    "kube": "kubernetes",
    "lb": "balancer balancing",
    "login": "identity cognito",
    "ml": "learning",
    "mongo": "mongodb",
    "person": "user actor",
    "pg": "postgresql",
    "queue": "pubsub mq",
    "secret": "vault",
    "serverless": "lambda function",
    "vm": "ec2",
}
_WHOLE_NAME, _WHOLE_ALIAS = 100, 80
_IN_NAME, _STARTS_WORD, _IN_WORDS, _ENDS_WORD = 20, 10, 6, 4
_SYNONYM_SHARE: Final = 0.8
_SERVICE_BONUS: Final = 3  # for AWS's service tiles over the small icons of their parts
_SPELT_OUT_BONUS: Final = 3  # over what fits only by an alias
_MAX_QUERY_WORDS: Final = 8
_MAX_WORD_LENGTH: Final = 40
_LEAST_LIKENESS: Final = 0.8


class UnknownNameError(Exception):
    """Of a library or a category. The message says what there is instead."""


class _Entry:
    def __init__(self, icon: Icon) -> None:
        self.icon = icon
        self.names = {loose_key(name) for name in (icon.short_name, icon.title)}
        self.aliases = {loose_key(alias) for alias in icon.aliases}
        self.name_words = _stems(" ".join((icon.short_name, icon.title, *icon.aliases))) | self.aliases
        self.name_words |= {singular(squashed(icon.short_name))}
        self.other_words = _stems(f"{icon.words} {icon.category} {icon.name}")

    def score(self, word: str) -> float:
        if word in self.name_words:
            return _IN_NAME
        if len(word) > 2 and any(own.startswith(word) for own in self.name_words):
            return _STARTS_WORD
        if word in self.other_words:
            return _IN_WORDS
        return _ENDS_WORD * (len(word) > 3 and any(own.endswith(word) for own in self.name_words))


class Searcher:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._entries: dict[str | None, list[_Entry]] = {}

    def search(self, query: str, library: str | None = None) -> list[Icon]:
        """Icons that fit every word, the best first. A word that nothing has is taken for a misspelling."""
        words = [word[:_MAX_WORD_LENGTH] for word in words_of(query)[:_MAX_QUERY_WORDS]]
        if library:
            return self._within(_library_called(self._catalogue, library), words)
        if named := self._catalogue.library_called(query):
            return list(dict.fromkeys([*self._catalogue.icons(named), *self._ranked(None, words)]))
        for word in words:  # as in `aws queue`
            named = self._catalogue.library_called(word)
            if named and (found := self._within(named, [each for each in words if each != word])):
                return found if word not in ("network", "general") else self._ranked(None, words) or found
        return self._within(None, words)

    def suggestions(self, written: str, count: int = 3) -> list[Icon]:
        """For a name that means no icon."""
        library, name = self._catalogue.split(written)
        found = self.search(name, library) or (self.search(name) if library else [])
        for word in sorted(words_of(name)[:_MAX_QUERY_WORDS], key=len, reverse=True):
            found = found or self.search(word, library)
        return found[:count]

    def _within(self, library: str | None, words: list[str]) -> list[Icon]:
        if found := self._ranked(library, words):
            return found
        known = sorted({word for entry in self._entries_of(library) for word in entry.name_words})
        mended = [
            next(iter(get_close_matches(singular(word), known, 1, _LEAST_LIKENESS)), word) for word in words
        ]
        return self._ranked(library, mended)

    def _ranked(self, library: str | None, words: list[str]) -> list[Icon]:
        whole, scored = loose_key(" ".join(words)), []
        stems = [(singular(word), _SYNONYMS.get(word, _SYNONYMS.get(singular(word), ""))) for word in words]
        for entry in self._entries_of(library) if words else ():
            scores = [
                max([entry.score(stem), *(_SYNONYM_SHARE * entry.score(each) for each in others.split())])
                for stem, others in stems
            ]
            bonus = _WHOLE_NAME if whole in entry.names else _WHOLE_ALIAS * (whole in entry.aliases)
            if bonus or all(scores):
                bonus += _SERVICE_BONUS * ("resIcon" in entry.icon.style)
                bonus += _SPELT_OUT_BONUS * (words[0] in entry.icon.short_name)
                scored.append((sum(scores) + bonus - entry.icon.name.count("-"), entry.icon))
        return [icon for _, icon in sorted(scored, key=lambda pair: -pair[0])]

    def _entries_of(self, library: str | None) -> list[_Entry]:
        if library not in self._entries:
            self._entries[library] = list(map(_Entry, self._catalogue.icons(library)))
        return self._entries[library]


def library_sizes(catalogue: Catalogue) -> dict[str, int]:
    return {name: len(catalogue.icons(name)) for name in catalogue.names}


def category_sizes(icons: Iterable[Icon]) -> dict[str, int]:
    return dict(sorted(Counter(icon.category for icon in icons).items()))


def browse(catalogue: Catalogue, library: str, category: str | None = None) -> list[Icon]:
    """By category, then name. The start of a category's name is enough. Raises `UnknownNameError`."""
    icons = sorted(
        catalogue.icons(_library_called(catalogue, library)), key=lambda icon: (icon.category, icon.name)
    )
    if category is None:
        return icons
    wanted = slug(category)
    found = [icon for icon in icons if icon.category == wanted]
    if found := found or [icon for icon in icons if icon.category.startswith(wanted)]:
        return found
    raise _unknown(f"`{library}` has no category", category, list(category_sizes(icons)))


def _library_called(catalogue: Catalogue, written: str) -> str:
    if library := catalogue.library_called(written):
        return library
    raise _unknown("there is no library", written, catalogue.names)


def _unknown(start: str, written: str, known: Sequence[str]) -> UnknownNameError:
    fixes = spelling_fixes(written, known) or (f"choose one of: {', '.join(known)}",)
    return UnknownNameError(f"{start} `{written}`; {fixes[0]}")


def _stems(text: str) -> set[str]:
    return set(map(singular, words_of(text)))
