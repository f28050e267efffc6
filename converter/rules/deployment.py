"""The ready set of rules for deployment diagrams."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from converter.rules.breaches import Breach, Page, breach
from converter.rules.facts import KIND, Fact, Gap, title_of
from converter.rules.model import Requirement, Selection, Selector
from converter.rules.requiring import unmet
from formats.diagram import Edge, Kind, Node
from formats.findings import listed, quoted
from formats.markup import to_text

REGION: Final = "region"
INTERNAL: Final[Selection] = (Selector(but_not=(Selector(kinds=(Kind.EXTERNAL, Kind.PERSON)),)),)
OWNED: Final = Requirement("deployment-owner", ("owner",), INTERNAL)

_SEVERAL: Final = r"[/|+&]|\band\b"
_MOST_REGIONS_NAMED: Final = 8


class _Region(NamedTuple):
    name: str
    words: frozenset[str]  # all that it may be called
    giver: Node


def find_regionless(page: Page) -> Iterator[Breach]:
    facts = page.facts

    def step(node: Node, outer: _Region | Gap | Breach | None) -> _Region | Gap | Breach | None:
        own = _own_regions(page, node)
        if isinstance(own, Gap):
            return own
        if isinstance(outer, _Region):
            own = [outer, *(region for region in own if region.words.isdisjoint(outer.words))]
        elif outer is not None:
            return outer
        return _several_regions(node, own) if own[1:] else next(iter(own), None)

    regions = facts.hand_down(step, None)
    for node_id, fit in page.picker.pick(INTERNAL).items():
        node, found = facts.nodes[node_id], regions[node_id]
        if isinstance(found, Breach):
            yield found
        elif not isinstance(found, _Region):
            fixes = (f"or {page.advice.state(each, KIND, [REGION])}" for each in _without_kind(page, node))
            yield unmet(
                page, found or Gap(node, REGION), fit, "but must be in exactly one region", (), *fixes
            )


def find_exposed(page: Page) -> Iterator[Breach]:
    """The nearest boundary that is private or public decides."""
    facts = page.facts

    def nearest(node: Node, outer: Node | None) -> Node | None:
        return node if facts.kinds[node.id] & {"private", "public"} else outer

    zones = facts.hand_down(nearest, None)
    for node in facts.things:
        kinds, zone = facts.kinds[node.id], zones[node.id]
        if Kind.EXTERNAL in kinds or (zone and "public" not in facts.kinds[zone.id]):
            continue
        if Kind.DATABASE not in kinds:
            if not node.is_container and (gap := facts.kind_gap(node)):
                yield page.lacking(gap, "so it is not known whether it is a database, which must be private")
        elif (
            node.parent is None or Kind.DATABASE not in facts.kinds[node.parent] or zone != zones[node.parent]
        ):
            yield _exposed(page, node, zone)


def find_unlabelled(page: Page) -> Iterator[Breach]:
    """Every container is a boundary here, whatever its kind."""
    facts = page.facts

    def boundary_at(node_id: str) -> str | None:
        return node_id if node_id in facts.holders else facts.nodes[node_id].parent

    for edge in facts.edges:
        start, end = boundary_at(edge.source), boundary_at(edge.target)
        if start != end and not _is_labelled(edge):
            message = f"this edge runs from {_place(start)} to {_place(end)} and has no label"
            fixes = [page.advice.label_edge()]
            yield breach("unlabelled-crossing", message, edge, fixes, source_in=start, target_in=end)


def _own_regions(page: Page, node: Node) -> list[_Region] | Gap:
    facts = page.facts
    stated = facts.own(node, REGION)
    if isinstance(stated, Gap):
        return stated
    values = stated.values if isinstance(stated, Fact) else ()
    names = {facts.word_of(name): name.strip() for value in values for name in re.split(_SEVERAL, value)}
    names.pop("", None)
    if REGION in facts.kinds[node.id] and len(names) < 2:
        words = frozenset({*names, facts.word_of(node.id), facts.word_of(title_of(node))} - {""})
        return [_Region(next(iter(names.values()), node.id), words, node)]
    return [_Region(name, frozenset({word}), node) for word, name in names.items()]


def _several_regions(node: Node, regions: list[_Region]) -> Breach:
    names, outer = [region.name for region in regions[:_MOST_REGIONS_NAMED]], regions[0].giver
    message = f"{quoted(node.id)} is in more than one region: {listed(names)}"
    fixes = ["keep one `region`, and draw a node of its own for each other"]
    if outer is not node:
        fixes = [
            f"move it out of {quoted(outer.id)}, which is {quoted(names[0])}",
            "or remove its own `region`" + ", or its kind `region`" * node.is_container,
        ]
    return breach("several-regions", message, node, fixes, regions=names)


def _exposed(page: Page, node: Node, zone: Node | None) -> Breach:
    unknown = _without_kind(page, node)
    if unknown and (gap := page.facts.kind_gap(unknown[0])) and gap.written:
        return page.lacking(gap, f"so it is not known whether the database {quoted(node.id)} is private")
    place = f"in the public boundary {quoted(zone.id)}" if zone else "in no private boundary"
    fixes = [f"if its container is private, {page.advice.state(each, KIND, ['private'])}" for each in unknown]
    fixes.append("else " * len(fixes) + page.advice.enclose(node, "private"))
    message = f"the database {quoted(node.id)} is {place}"
    return breach(
        "exposed-database", message, node, fixes, inside=[each.id for each in page.facts.around(node)]
    )


def _without_kind(page: Page, node: Node) -> list[Node]:
    """Its container, if that does not say what it is."""
    outer = next(page.facts.around(node), None)
    return [outer] if outer and not page.facts.kinds[outer.id] else []


def _is_labelled(edge: Edge) -> bool:
    labels = (edge.label, *edge.end_labels, *(extra.text for extra in edge.extra_labels))
    return any(to_text(label).strip() for label in labels)


def _place(container_id: str | None) -> str:
    return "outside" if container_id is None else f"inside {quoted(container_id)}"
