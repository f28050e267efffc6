"""The rules about single nodes: `require` and `no_unconnected`."""

from collections.abc import Iterator

from converter.rules.breaches import NEEDED_TO_PICK, Breach, Page, breach
from converter.rules.facts import Fact, Gap
from converter.rules.model import Requirement, Selection
from converter.rules.selecting import Fit, with_content
from formats.diagram import Node
from formats.findings import listed, quoted


def find_missing(page: Page, rule: Requirement) -> Iterator[Breach]:
    facts = page.facts
    allowed = set(map(facts.word_of, rule.values))
    strays: dict[tuple[str, str], str | None] = {}  # by giver and field, as many nodes may share one
    for node_id, fit in page.picker.pick(rule.of).items():
        for field in rule.fields:
            fact = facts.find(facts.nodes[node_id], field)
            if isinstance(fact, Gap):
                yield unmet(page, fact, fit, "but the field is required", rule.values)
            elif allowed:
                key = (fact.giver.id, field)
                if key not in strays:
                    strays[key] = next((v for v in fact.values if facts.word_of(v) not in allowed), None)
                if (stray := strays[key]) and isinstance(fit, Gap):
                    yield page.lacking(fit, NEEDED_TO_PICK)
                elif stray:
                    yield _bad_value(page, fact, field, stray, rule.values)


def unmet(page: Page, gap: Gap, fit: Fit, need: str, values: tuple[str, ...] = (), *fixes: str) -> Breach:
    """A required fact is missing on a node that the rule is about, or may be about."""
    if isinstance(fit, Gap):
        if fit.written:
            return page.lacking(fit, NEEDED_TO_PICK)
        fixes += (
            f"or, if the rule is not meant for it, state the {quoted(fit.field)} of {quoted(fit.node.id)}",
        )
    return page.lacking(gap, need, *fixes, values=values)


def find_unconnected(page: Page, selection: Selection) -> Iterator[Breach]:
    facts = page.facts
    ends = {end for edge in facts.edges if edge.source != edge.target for end in (edge.source, edge.target)}

    def is_connected(node: Node, is_outer_connected: bool) -> bool:
        return is_outer_connected or node.id in ends

    connected = facts.hand_down(is_connected, False)
    for node_id, fit in page.picker.pick(with_content(selection)).items():
        if connected[node_id] or node_id in facts.holders:
            continue
        if isinstance(fit, Gap):
            yield page.lacking(fit, NEEDED_TO_PICK)
        else:
            message = f"no edge joins {quoted(node_id)} to another node"
            fixes = ("add an edge from it to what it uses, or to it from what uses it", "or remove it")
            yield breach("unconnected", message, facts.nodes[node_id], fixes)


def _bad_value(page: Page, fact: Fact, field: str, stray: str, values: tuple[str, ...]) -> Breach:
    slip = page.facts.slip_gap(fact.giver, field, [stray], values)
    meant = quoted(slip.meant) if slip else f"one of {listed(values)}"
    message = f"the {quoted(field)} of {quoted(fact.giver.id)} cannot be {quoted(stray)}"
    fixes = [f"write {meant} in place of {quoted(stray)}"]
    found = breach(
        "bad-value", message, fact.giver, fixes, field=field, written=stray[:200], known=list(values)
    )
    return found._replace(key=(fact.giver.id, page.facts.word_of(field)))
