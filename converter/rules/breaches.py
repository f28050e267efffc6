"""What a rule finds, and the page that it looks at."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Final, NamedTuple

from converter.rules.advice import Advice
from converter.rules.dependencies import Arc, arcs_of
from converter.rules.facts import KIND, Facts, Gap
from converter.rules.selecting import Picker
from formats.diagnostics import Diagnostic, Severity
from formats.diagram import Edge, Node
from formats.findings import quoted

MOST_NAMED_IN_WAY: Final = 12
NEEDED_TO_PICK: Final = "so it is not known whether the rule applies"


class Breach(NamedTuple):
    diagnostic: Diagnostic
    key: Hashable  # the same for one mistake, whichever rule meets it


class Page:
    def __init__(self, facts: Facts, advice: Advice) -> None:
        self.facts = facts
        self.advice = advice
        self.picker = Picker(facts)

    @cached_property
    def arcs(self) -> list[Arc]:
        return arcs_of(self.facts)

    def lacking(self, gap: Gap, need: str, *other_fixes: str, values: Sequence[str] = ()) -> Breach:
        """`need` says what the fact is needed for. `values` are those that it may have."""
        node, field, written, meant = gap
        name = quoted(node.id)
        if meant:
            code, fixes = "misspelt-fact", [f"write {quoted(meant)} in place of {quoted(written)}"]
            message = f"{name} has {quoted(written)}, which looks like a slip for {quoted(meant)}"
            if field != KIND:
                place = "in a `require` rule" if meant == field else "in the `values` of a `require` rule"
                fixes.append(f"if it is meant so, name it {place}")
        else:
            code, message = "missing-fact", f"{name} has no {quoted(field)}"
            fixes = [self.advice.state(node, field, values), *other_fixes]
            if written:
                message = f"{name} has {quoted(written)} for its {quoted(field)}, which says nothing"
                fixes[0] = self.advice.replace(node, field, written, values)
        evidence = {"field": field} | ({"written": written[:200]} if written else {})
        found = breach(code, f"{message}, {need}", node, fixes, **evidence)
        return found._replace(key=(node.id, self.facts.word_of(field)))


def breach(code: str, message: str, at: Node | Edge, fixes: Iterable[str], **evidence: object) -> Breach:
    subject = at.id if isinstance(at, Node) else f"edge {at.source} -> {at.target}"
    found = Diagnostic(f"rule.{code}", message, at.span, Severity.ERROR, subject, evidence, tuple(fixes))
    return Breach(found, (code, id(at), message))


def shown_way(ids: Sequence[str]) -> str:
    names = [*map(quoted, ids[:MOST_NAMED_IN_WAY])]
    if len(ids) > MOST_NAMED_IN_WAY:
        names[-1:] = ["…", quoted(ids[-1])]
    return " -> ".join(names)
