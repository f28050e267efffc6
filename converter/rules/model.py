"""The rules as the config states them."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from formats.diagram import CONTAINER_KINDS, Kind

KINDS: Final = (*map(str, Kind), *CONTAINER_KINDS)


class Selector(NamedTuple):
    """Fits a node of which all its parts hold. A part lists alternatives; an empty one asks nothing."""

    kinds: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()  # patterns, as are the labels
    labels: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # of containers: each may be an id or a label
    data: tuple[tuple[str, tuple[str, ...]], ...] = ()
    inside: tuple["Selector", ...] = ()
    but_not: tuple["Selector", ...] = ()


Selection = tuple[Selector, ...]
"""The nodes that fit any of these."""

EVERY_COMPONENT: Final[Selection] = (Selector(),)


class Requirement(NamedTuple):
    name: str  # of its check
    fields: tuple[str, ...]
    of: Selection = EVERY_COMPONENT
    values: tuple[str, ...] = ()  # all that are allowed; empty allows any
    reason: str = ""


class Prohibition(NamedTuple):
    name: str
    origin: Selection
    goal: Selection
    is_transitive: bool = False
    reason: str = ""


def selectors_in(selection: Selection) -> Iterator[Selector]:
    """With those that are nested."""
    for selector in selection:
        yield selector
        yield from selectors_in(selector.inside + selector.but_not)


def described(selection: Selection) -> str:
    """Much as the config writes it."""
    return " or ".join(map(_described, selection))


def _described(selector: Selector) -> str:
    names = (("id", selector.ids), ("label", selector.labels), ("name", selector.names))
    parts = (("kind", selector.kinds), *names, *selector.data)
    words = [f"{key}={'|'.join(values)}" for key, values in parts if values]
    nested = (("in", selector.inside), ("not", selector.but_not))
    words += [f"{key}({described(selection)})" for key, selection in nested if selection]
    return " ".join(words) or "any"
