"""The libraries that drawd knows by heart, and which icon a name means."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Final

from converter.icons.model import Icon, Library, slug

BUILT_IN: Final = ("aws", "azure", "gcp", "kubernetes", "network", "general")
_FOLDER: Final = Path(__file__).with_name("index")
_LIBRARY_BY_WORD: Final[Mapping[str, str]] = {
    "aws4": "aws",
    "amazon": "aws",
    "microsoft-azure": "azure",
    "azure2": "azure",
    "google-cloud": "gcp",
    "googlecloud": "gcp",
    "gcp2": "gcp",
    "google": "gcp",
    "k8s": "kubernetes",
    "kube": "kubernetes",
    "networks": "network",
    **{name: name for name in BUILT_IN},
}
_VENDOR: Final = r"(amazon-?aws|amazon|aws|(?:microsoft-?)?azure|google-?cloud|gcp|kubernetes|k8s)-?(.*)"


@cache
def built_in(name: str) -> Library:
    index = json.loads((_FOLDER / f"{name}.json").read_bytes())
    looks, aliases = index["looks"], _aliases().get(name, {})
    icons = (
        Icon(
            f"{name}/{key}",
            title,
            category,
            looks[look].replace("*", picture),
            width,
            height,
            words,
            tuple(aliases.get(key, "").split()),
            is_stock=True,
        )
        for key, title, category, words, width, height, look, picture in index["icons"]
    )
    return Library(name, "", tuple(icons))


@cache
def _aliases() -> dict[str, dict[str, str]]:
    return tomllib.loads((_FOLDER / "aliases.toml").read_text(encoding="utf-8"))


class Catalogue:
    """The user's libraries before the built-in ones. One that has a built-in name adds to that library."""

    def __init__(self, own: Sequence[Library] = ()) -> None:
        self._own = own
        self.names = tuple(dict.fromkeys([*(library.name for library in own), *BUILT_IN]))

    def library_called(self, written: str) -> str | None:
        name = slug(written)
        return name if name in self.names else _LIBRARY_BY_WORD.get(name)

    def icons(self, library: str | None = None) -> list[Icon]:
        by_name: dict[str, Icon] = {}
        for name in [library] if library else self.names:
            for part in self._parts(name):
                for icon in part.icons:
                    by_name.setdefault(icon.name, icon)
        return list(by_name.values())

    def split(self, written: str) -> tuple[str | None, str]:
        """The library and the rest of `aws/lambda`, `aws:lambda` or another set's `logos:aws-lambda`."""
        first, *others = re.split(r"[/:]", written.strip(), maxsplit=1)
        if others and (library := self.library_called(first)):
            return library, others[0]
        rest = others[0] if others else first
        if "/" not in written and (found := re.fullmatch(_VENDOR, slug(rest))):
            vendor = re.sub(r"amazon-?(?=aws)|microsoft-?", "", found[1])
            return _LIBRARY_BY_WORD[vendor], found[2] or vendor
        return None, rest

    def find(self, written: str, *, for_container: bool = False) -> Icon | None:
        """AWS has both an icon and a frame for some names, such as `vpc`."""
        library, name = self.split(written)
        if library is None:
            return None
        name = name.rpartition("/")[2]  # a category may stand between
        spellings = (f"group-{name}", name)[:: 1 if for_container else -1]
        found = (part.find(each) for part in self._parts(library) for each in spellings)
        return next(filter(None, found), None)

    def _parts(self, name: str) -> Iterator[Library]:
        yield from (library for library in self._own if library.name == name)
        if name in BUILT_IN:
            yield built_in(name)
