"""Which nodes a selection picks. Where a fact is missing the answer is that gap, never a no."""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import translate
from functools import cache

from converter.rules.facts import Facts, Gap, title_of
from converter.rules.model import Selection, Selector
from formats.diagram import CONTAINER_KINDS, Node

Fit = bool | Gap


@cache
def matcher(pattern: str) -> Callable[[str], object]:
    """Only `*` and `?` are special, and letter case is ignored."""
    return re.compile(translate(pattern.replace("[", "[[]")), re.IGNORECASE).match


def with_content(selection: Selection) -> Selection:
    """Also picks what lies in the containers that it picks."""
    named = (selector for selector in selection if _names_containers(selector))
    return (*selection, *(Selector(inside=(selector,), but_not=selector.but_not) for selector in named))


class Picker:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._picked: dict[Selection, dict[str, Fit]] = {}
        self._within: dict[Selection, dict[str, Fit]] = {}
        self._compared: dict[tuple[str, str, tuple[str, ...]], Fit] = {}

    def pick(self, selection: Selection) -> dict[str, Fit]:
        """The nodes that fit or might, in source order."""
        if selection in self._picked:
            return self._picked[selection]
        picked = self._picked[selection] = {}
        for node in self._facts.things:
            fits = (self._fit(each, node) for each in selection if self._is_about(each, node))
            if (fit := _any(fits)) is not False:
                picked[node.id] = fit
        return picked

    def _is_about(self, selector: Selector, node: Node) -> bool:
        """A container is picked only by its name or its kind. An empty one may stand for a component."""
        if not node.is_container or _names_containers(selector):
            return True
        has_kind = bool(self._facts.kinds[node.id].difference(CONTAINER_KINDS))
        return has_kind and node.id not in self._facts.holders

    def _fit(self, selector: Selector, node: Node) -> Fit:
        found: Fit = True
        for fit in self._parts(selector, node):
            if fit is False:
                return False
            if found is True:
                found = fit
        return found

    def _parts(self, selector: Selector, node: Node) -> Iterator[Fit]:
        if selector.ids:
            yield any(matcher(pattern)(node.id) for pattern in selector.ids)
        if selector.labels:
            title = title_of(node)
            yield any(matcher(pattern)(title) for pattern in selector.labels)
        if selector.names:
            yield any(
                matcher(pattern)(text) for pattern in selector.names for text in (node.id, title_of(node))
            )
        if selector.kinds:
            yield self._has_kind(node, selector.kinds)
        for field, values in selector.data:
            yield self._has_value(node, field, values)
        if selector.inside:
            yield node.parent is not None and self._fit_or_within(selector.inside)[node.parent]
        if selector.but_not:
            excepted = _any(self._fit(each, node) for each in selector.but_not)
            yield excepted if isinstance(excepted, Gap) else not excepted

    def _has_kind(self, node: Node, wanted: tuple[str, ...]) -> Fit:
        if not self._facts.kinds[node.id].isdisjoint(wanted):
            return True
        could_have = node.is_container or any(kind not in CONTAINER_KINDS for kind in wanted)
        return (could_have and self._facts.kind_gap(node)) or False

    def _has_value(self, node: Node, field: str, wanted: tuple[str, ...]) -> Fit:
        facts = self._facts
        fact = facts.find(node, field)
        if isinstance(fact, Gap):
            return fact
        key = (fact.giver.id, field, wanted)  # a container's long list is gone through only once
        if key not in self._compared:
            has_one = not set(map(facts.word_of, wanted)).isdisjoint(map(facts.word_of, fact.values))
            self._compared[key] = has_one or facts.slip_gap(fact.giver, field, fact.values, wanted) or False
        return self._compared[key]

    def _fit_or_within(self, selection: Selection) -> dict[str, Fit]:
        def step(node: Node, outer: Fit) -> Fit:
            return node.is_container and _any((*(self._fit(each, node) for each in selection), outer))

        if selection not in self._within:
            self._within[selection] = self._facts.hand_down(step, False)
        return self._within[selection]


def _names_containers(selector: Selector) -> bool:
    return bool(selector.ids or selector.labels) or any(kind in CONTAINER_KINDS for kind in selector.kinds)


def _any(fits: Iterable[Fit]) -> Fit:
    found: Fit = False
    for fit in fits:
        if fit is True:
            return True
        if found is False:
            found = fit
    return found
