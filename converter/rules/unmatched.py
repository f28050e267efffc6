"""Names in a selector that fit nothing on a page, so that a rule may have nothing to say."""

from collections.abc import Iterable, Iterator, Sequence

from converter.rules.breaches import Breach, Page
from converter.rules.facts import Fact, title_of
from converter.rules.model import Selection, Selector, selectors_in
from converter.rules.selecting import matcher
from converter.rules.words import is_slip, word_of
from formats.diagnostics import Diagnostic, Severity
from formats.diagram import Node
from formats.findings import quoted


def find_unmatched(page: Page, selection: Selection) -> Iterator[Breach]:
    """A config serves many diagrams, so it is only a note, unless the page has nearly that name."""
    for selector in selectors_in(selection):
        yield from _unmatched_names(page, selector)
        for field, wanted in selector.data:
            found = ((node, page.facts.own(node, field)) for node in page.facts.things)
            values = [
                (value, node) for node, fact in found if isinstance(fact, Fact) for value in fact.values
            ]
            words = {page.facts.word_of(value) for value, _ in values}
            for value in wanted:  # a value that is nearly right is a gap, and reported as one
                if word_of(value) not in words and not any(
                    page.facts.is_slip(each, value) for each, _ in values
                ):
                    yield _no_match(field, value)


def _unmatched_names(page: Page, selector: Selector) -> Iterator[Breach]:
    things = page.facts.things
    ids = [(node.id, node) for node in things]
    titles = [(title_of(node), node) for node in things] if selector.labels or selector.names else []
    for key, patterns, texts in (
        ("id", selector.ids, ids),
        ("label", selector.labels, titles),
        ("name", selector.names, [each for each in ids + titles if each[1].is_container]),
    ):
        for pattern in patterns:
            if not any(matcher(pattern)(text) for text, _ in texts):
                yield next(_near_misses(key, pattern, texts), None) or _no_match(key, pattern)


def _near_misses(key: str, pattern: str, texts: Sequence[tuple[str, Node]]) -> Iterator[Breach]:
    stem = pattern.strip("*")
    for text, node in texts:
        if any(word_of(part) == word_of(stem) or is_slip(part, stem) for part in _parts_like(pattern, text)):
            message = f"no {key} here fits {quoted(pattern)}, but {quoted(text)} nearly does"
            fixes = (
                f"spell it as the rule does, or correct {quoted(pattern)} in watch_config.yaml",
                "if they are different things, leave this file out of the rule with `overrides`",
            )
            evidence = {"pattern": pattern, "written": text[:200]}
            found = Diagnostic(
                "rule.misspelt-name", message, node.span, Severity.ERROR, node.id, evidence, fixes
            )
            yield Breach(found, (key, pattern))


def _parts_like(pattern: str, text: str) -> Iterable[str]:
    """The parts of a text that a pattern with a `*` at one end would have to fit."""
    lengths = [len(pattern) + more for more in (-2, -1, 0) if len(pattern) > 4]
    if pattern.endswith("*"):
        return (text[:length] for length in lengths)
    return (text[-length:] for length in lengths) if pattern.startswith("*") else (text,)


def _no_match(key: str, wanted: str) -> Breach:
    message = f"no {key} here fits {quoted(wanted)}"
    fix = "if one should, correct the selector in watch_config.yaml"
    found = Diagnostic("rule.no-match", message, None, Severity.NOTE, wanted, {"pattern": wanted}, (fix,))
    return Breach(found, (key, wanted))
