"""The changes among the cells of one page, once it is known which is which."""

from collections.abc import Iterator, Mapping
from typing import Final

from converter.diff.changes import Change, Facts, Kind, Sort
from converter.diff.elements import Element, Elements, name_of
from converter.diff.looks import data_of, style_of
from converter.diff.motion import Motion, label_was_moved, ports_of, route_of, was_resized

_Finding = tuple[Kind, Facts, Facts]
_TOLD_BY_ROW: Final = (Kind.ADDED, Kind.RELABELLED, Kind.REGROUPED, Kind.MOVED)


class CellChanges:
    def __init__(self, old: Elements, new: Elements, counterparts: Mapping[str, str]) -> None:
        self._old = old
        self._new = new
        self.counterparts = counterparts
        self.motion = Motion(old, new, counterparts)
        self.changes = list(self._changes())

    def _changes(self) -> Iterator[Change]:
        former_ids = {new_id: old_id for old_id, new_id in self.counterparts.items()}
        for new_id, now in self._new.items():
            old_id = former_ids.get(new_id)
            if old_id is None:
                findings: list[_Finding] = [(Kind.ADDED, {}, {"label": now.text})]
            else:
                findings = list(self._findings(self._old[old_id], now))
            for kind, before, after in findings:
                if not (now.is_table_cell and kind in _TOLD_BY_ROW):
                    name = name_of(self._new, new_id) or ""
                    yield Change(kind, now.sort, name, old_id, new_id, before, after)
        for old_id, was in self._old.items():
            if old_id not in self.counterparts and not was.is_table_cell:
                name = name_of(self._old, old_id) or ""
                yield Change(Kind.REMOVED, was.sort, name, old_id, None, {"label": was.text}, {})

    def _findings(self, was: Element, now: Element) -> Iterator[_Finding]:
        if was.text != now.text:
            yield Kind.RELABELLED, {"label": was.text}, {"label": now.text}
        if was.cell.style != now.cell.style or was.cell.value != now.cell.value:
            yield from differing(Kind.RESTYLED, *_styles(was, now))
        if was.cell.data or now.cell.data or was.cell.attributes != now.cell.attributes:
            yield from differing(Kind.EDITED, data_of(was), data_of(now))
        if now.sort is Sort.EDGE:
            yield from self._edge_findings(was, now)
        elif now.sort is not Sort.LAYER:
            yield from self._vertex_findings(was, now)

    def _vertex_findings(self, was: Element, now: Element) -> Iterator[_Finding]:
        if not self._is_same(was.cell.parent, now.cell.parent):
            yield Kind.REGROUPED, _container(self._old, was), _container(self._new, now)
        if was.record and now.record and was_resized(self._old[was.record], self._new[now.record]):
            return  # its rows were only restacked
        if was_resized(was, now):
            yield Kind.RESIZED, _size(was), _size(now)
        if self.motion.was_moved(was, now):
            yield Kind.MOVED, _place(was), _place(now)

    def _edge_findings(self, was: Element, now: Element) -> Iterator[_Finding]:
        a, b = was.cell, now.cell
        # The editor files an edge under its ends' container by itself, so only a change of layer counts.
        parents = (self._old.get(a.parent or ""), self._new.get(b.parent or ""))
        if all(each and each.sort is Sort.LAYER for each in parents) and not self._is_same(
            a.parent, b.parent
        ):
            yield Kind.REGROUPED, _container(self._old, was), _container(self._new, now)
        if not (self._is_same(a.source, b.source) and self._is_same(a.target, b.target)):
            yield Kind.RECONNECTED, _ends(self._old, was), _ends(self._new, now)
        elif (rerouted := self.motion.was_rerouted(was, now)) is True:
            yield Kind.REROUTED, _route(was), _route(now)
        elif rerouted is False and label_was_moved(was, now):
            yield Kind.MOVED, _place(was), _place(now)

    def _is_same(self, old_id: str | None, new_id: str | None) -> bool:
        if old_id is None or new_id is None:
            return old_id == new_id
        return self.counterparts.get(old_id) == new_id


def differing(kind: Kind, before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[_Finding]:
    """One finding, with the keys whose values differ, if there are any."""
    if before != after:
        keys = sorted(key for key in before.keys() | after.keys() if before.get(key) != after.get(key))
        yield kind, {key: before.get(key) for key in keys}, {key: after.get(key) for key in keys}


def _styles(was: Element, now: Element) -> tuple[dict[str, str], dict[str, str]]:
    """Formatting inside a label is style too, if the words are the same."""
    before, after = style_of(was), style_of(now)
    if was.text == now.text and _formatting(was) != _formatting(now):
        before["label"], after["label"] = was.cell.value, now.cell.value
    return before, after


def _formatting(element: Element) -> list[str]:
    """The tags of a label, without those that the editor puts around lines when it is opened for typing."""
    tags = (part.partition(">")[0].strip("/ ").lower() for part in element.cell.value.split("<")[1:])
    return [tag for tag in tags if tag not in ("br", "div", "span")] if "html" in element.cell.style else []


def _container(elements: Elements, element: Element) -> Facts:
    parent = elements.get(element.cell.parent or "")
    is_the_page = parent is None or (parent.sort is Sort.LAYER and not parent.text)
    return {"container": None if is_the_page else name_of(elements, element.cell.parent)}


def _ends(elements: Elements, edge: Element) -> Facts:
    return {"source": name_of(elements, edge.cell.source), "target": name_of(elements, edge.cell.target)}


def _size(element: Element) -> Facts:
    return {"width": _rounded(element.rect.width), "height": _rounded(element.rect.height)}


def _place(element: Element) -> Facts:
    if element.is_placed:
        return {"x": _rounded(element.rect.x), "y": _rounded(element.rect.y)}
    geometry = element.geometry
    dx, dy = geometry.offset or (0, 0)
    numbers = {"along": geometry.x, "across": geometry.y, "dx": dx, "dy": dy}
    return {name: _rounded(number) for name, number in numbers.items()}


def _route(edge: Element) -> Facts:
    return {"points": [[_rounded(x), _rounded(y)] for x, y in route_of(edge)], "ports": ports_of(edge)}


def _rounded(number: float) -> float:
    return int(number) if number == int(number) else round(number, 2)
