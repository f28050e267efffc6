"""Which cell of the new page is which of the old one.

Ids are evidence and no more: the editor gives new ones on cut and paste, and people renumber their sources.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from converter.diff.changes import Sort
from converter.diff.elements import Element, Elements


class _Side(NamedTuple):
    elements: Elements
    shared_ids: dict[str, str]  # the new id of each of this side's cells that is matched
    neighbours: dict[str, list[str]]

    def shared(self, cell_id: str | None) -> Hashable:
        """Equal on both sides for cells that are matched, and for loose ends."""
        return cell_id and self.shared_ids.get(cell_id, (id(self.elements), cell_id))


_Key = Callable[[Element, _Side], Hashable]  # None where it says nothing about an element


class _Rule(NamedTuple):
    key: _Key
    in_order: bool = False  # several that are alike pair up in order, rather than wait for a later rule


def _ends(edge: Element, side: _Side) -> tuple[Hashable, Hashable]:
    return side.shared(edge.cell.source), side.shared(edge.cell.target)


def _by_text(element: Element, _: _Side) -> Hashable:
    return element.text or None


def _by_company(node: Element, side: _Side) -> Hashable:
    around = [side.elements[other].text for other in side.neighbours.get(node.cell.id, ())]
    return node.text, tuple(sorted(around))


_ID = _Rule(lambda element, _: element.cell.id)
_ID_AND_TEXT = _Rule(lambda element, _: (element.cell.id, element.text))
_LAYER_RULES = (_ID, _Rule(_by_text), _Rule(lambda layer, _: layer.text, in_order=True))
_NODE_RULES = (
    _Rule(_by_text),
    _ID,
    _Rule(lambda node, _: (node.text, node.rect)),
    _Rule(_by_company),
    _Rule(lambda node, side: (node.text, side.shared(node.cell.parent), node.looks), in_order=True),
    _Rule(lambda node, _: (node.text, node.looks), in_order=True),
    _Rule(_by_text, in_order=True),
)
_EDGE_RULES = (
    _Rule(lambda edge, side: (_ends(edge, side), edge.text, edge.cell.id)),
    _Rule(lambda edge, side: (_ends(edge, side), edge.text, edge.looks), in_order=True),
    _Rule(lambda edge, side: (_ends(edge, side), edge.text), in_order=True),
    _Rule(lambda edge, side: (_ends(edge, side), edge.cell.id)),
    _Rule(lambda edge, side: _ends(edge, side) if any(_ends(edge, side)) else None, in_order=True),
    _Rule(lambda edge, side: (frozenset(_ends(edge, side)), edge.text)),
    _Rule(lambda edge, side: (_ends(edge, side)[0], edge.cell.id)),
    _Rule(lambda edge, side: (_ends(edge, side)[1], edge.cell.id)),
    _Rule(lambda edge, side: (_ends(edge, side)[0], edge.text) if edge.text else None),
    _Rule(lambda edge, side: (_ends(edge, side)[1], edge.text) if edge.text else None),
    _ID_AND_TEXT,
)
_LABEL_RULES = (
    _Rule(lambda label, side: (side.shared(label.cell.parent), label.text), in_order=True),
    _Rule(lambda label, side: (side.shared(label.cell.parent), label.cell.id)),
    _Rule(lambda label, side: (side.shared(label.cell.parent), label.geometry.x)),
)


def matchings(old: Elements, new: Elements) -> list[dict[str, str]]:
    """Each maps old ids to new ones. There are two if ids and labels disagree on which node is which."""
    by_labels = _match(old, new, _ID_AND_TEXT)
    if all(by_labels.get(cell_id) == cell_id for cell_id in old if cell_id in new):
        return [by_labels]
    return [by_labels, _match(old, new, _ID)]


def _match(old: Elements, new: Elements, first_node_rule: _Rule) -> dict[str, str]:
    before, after = _Side(old, {}, _neighbours(old)), _Side(new, {}, _neighbours(new))
    stages = {
        Sort.LAYER: _LAYER_RULES,
        Sort.NODE: (first_node_rule, *_NODE_RULES),
        Sort.EDGE: _EDGE_RULES,
        Sort.LABEL: _LABEL_RULES,
    }
    for sort, rules in stages.items():
        olds, news = ([each for each in side.values() if each.sort is sort] for side in (old, new))
        for rule in rules:
            if not (olds and news):
                break
            candidates = _grouped(news, rule.key, after)
            for key, group in _grouped(olds, rule.key, before).items():
                others = candidates.get(key, [])
                if rule.in_order or len(group) == len(others) == 1:
                    for was, now in zip(_in_order(group), _in_order(others), strict=False):
                        before.shared_ids[was.cell.id] = after.shared_ids[now.cell.id] = now.cell.id
            olds = [each for each in olds if each.cell.id not in before.shared_ids]
            news = [each for each in news if each.cell.id not in after.shared_ids]
    return before.shared_ids


def _grouped(elements: Iterable[Element], key: _Key, side: _Side) -> dict[Hashable, list[Element]]:
    groups: dict[Hashable, list[Element]] = defaultdict(list)
    for element in elements:
        groups[key(element, side)].append(element)
    groups.pop(None, None)
    return groups


def _in_order(group: list[Element]) -> list[Element]:
    """By place, which a shift of the whole drawing keeps, and then as in the file."""
    if len(group) < 2:
        return group
    return sorted(
        group, key=lambda each: (each.corner, each.geometry.source_point or (), each.geometry.points)
    )


def _neighbours(elements: Elements) -> dict[str, list[str]]:
    """Over edges, and from a container to what it holds."""
    found = defaultdict(list)
    for element in elements.values():
        cell = element.cell
        a, b = (cell.source, cell.target) if cell.is_edge else (cell.parent, cell.id)
        if a in elements and b in elements:
            found[a].append(b)
            found[b].append(a)
    return found
